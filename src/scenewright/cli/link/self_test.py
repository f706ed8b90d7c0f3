"""`scenewright link --self-test`: the `Scene` contract in a scratch scene, with the files' answers as the oracle."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial

import click
import psutil

from scenewright.cli.link.engine_checks import Check, EngineChecks, add_probe, remove_probe
from scenewright.cli.link.report import Report, expect
from scenewright.cli.link.scratch import Scratch
from scenewright.cli.unity import resident_of, start_resident
from scenewright.editor.editor import Editor
from scenewright.engines.unity.index.settings import LAST_SCENES
from scenewright.errors import ToolError
from scenewright.scene.abilities.live import Linking
from scenewright.values import Json

_BOX = {"target": "Crate", "componentType": "BoxCollider"}
_BULB = {"target": "/Lamp/Bulb", "componentType": "SphereCollider"}
_EDITS: dict[str, tuple[str, dict[str, Json]]] = {
    "rename": ("rename_game_object", {"target": "Crate", "newName": "Kiste é漢"}),
    "deactivate": ("set_game_object_active", {"target": "Crate", "active": False}),
    "set a pose": ("set_transform", {"target": "Crate", "position": [4, 5, 6], "rotation": [0, 90, 0]}),
    "set values": ("set_multiple_properties", _BOX | {"properties": {"size": [2, 3, 4], "isTrigger": True}}),
    "set an asset": (
        "set_multiple_properties",
        {"target": "Crate", "componentType": "MeshFilter", "properties": {"mesh": "builtin:Sphere"}},
    ),
    "create": ("create_game_object", {"name": "New", "parent": "Level", "position": [1, 1, 1]}),
    "duplicate": ("duplicate_game_object", {"target": "Lamp", "newName": "Twin"}),
    "move": ("move_game_object", {"target": "Crate", "newParentPath": "/", "siblingIndex": 0}),
    "delete": ("delete_game_object", {"target": "Level"}),
    "add a component": ("add_component", {"target": "Level", "componentType": "BoxCollider"}),
    "remove a component": ("remove_component", _BOX),
    "override in a prefab instance": ("set_multiple_properties", _BULB | {"properties": {"radius": 2}}),
    "delete in a prefab instance": ("delete_game_object", {"target": "/Lamp/Bulb"}),
    "unpack a prefab instance": ("unpack_prefab", {"target": "Lamp"}),
}


def _checks(scratch: Scratch) -> Iterator[Check]:
    prefab = {"prefabPath": f"{scratch.folder}/Lamp.prefab", "name": "Second", "parent": "Level"}
    edits = _EDITS | {"instantiate a prefab": ("instantiate_prefab", dict[str, Json](prefab))}
    start, on_file = scratch.state(ids=True), {}
    for name, (tool, arguments) in edits.items():
        scratch.edit(tool, arguments)
        on_file[name] = scratch.state()
        scratch.undo()

    def edit(name: str) -> None:
        tool, arguments = edits[name]
        scratch.call(tool, dry_run=True, **arguments)
        scratch.expect(start, "After a dry run", ids=True)
        scratch.edit(tool, arguments)
        scratch.expect(on_file[name], "After the edit")
        scratch.undo()
        scratch.expect(start, "After undo", ids=True)
        scratch.plain("redo")
        scratch.expect(on_file[name], "After redo")
        scratch.undo()

    def roll_back() -> None:
        calls = [{"name": tool, "arguments": arguments} for tool, arguments in (edits["create"], edits["delete"])]
        with suppress(ToolError):
            scratch.call("call_tools", calls=[*calls, calls[-1]])
        scratch.expect(start, "After a batch that failed", ids=True)

    def reload() -> None:
        scratch.edit(*edits["create"])
        before = scratch.state(ids=True)
        scratch.live(lambda live: live.reload_scripts())
        scratch.expect(before, "After the reload", ids=True)
        scratch.undo()
        scratch.expect(start, "After undo", ids=True)

    def save() -> None:
        scratch.edit(*edits["create"])
        scratch.call("save_scene")
        saved = scratch.state(ids=True)
        scratch.undo()
        scratch.close()
        scratch.expect(saved, "Compared with the saved file", ids=True)

    yield "read what the file has, with the same ids", lambda: scratch.expect(start, "Once it is open", ids=True)
    for name in edits:
        yield f"{name}: dry run, edit, undo, redo", partial(edit, name)
    yield "roll back a batch that fails", roll_back
    yield "keep ids and undo through a script reload", reload
    yield "save", save


def run_self_test(editor: Editor, linking: Linking, *, with_long: bool) -> bool:
    """In the linked Unity, or else in one with no window."""
    report, resident = Report(), resident_of(editor)
    if resident.status()["state"] != "stopped":
        _run_checks(Scratch(editor, linking), report, with_long)
        return report.finish()
    last_scenes = editor.root / LAST_SCENES
    before = last_scenes.exists() and last_scenes.read_bytes()
    try:
        process = psutil.Process(start_resident(editor)["processId"])
        _run_checks(Scratch(editor, linking), report, with_long)
    finally:
        ended = resident.stop(force=True)
    with report.check("Unity with no window ends when asked, and leaves the list of last scenes"):
        expect((ended.get("exitCode"), process.is_running()), (0, False), "Its exit code, and whether it runs")
        expect(last_scenes.exists() and last_scenes.read_bytes(), before, "That list")
    return report.finish()


def _run_checks(scratch: Scratch, report: Report, with_long: bool) -> None:
    def run(checks: Iterable[Check], prepare: Callable[[], None]) -> None:
        for name, check in checks:
            with report.check(name):
                prepare()
                check()

    if scratch.live(lambda live: live.player.state) != "stopped":
        raise ToolError("Unity is playing. Stop it, and run this again.")
    selection, status = scratch.live(lambda live: live.selection()), scratch.editor.status()
    window = "with no window" if status["link"].get("window") is False else "with its window"
    click.echo(f"Unity {status.get('engineVersion')} {window}, in {scratch.folder}. Leave Unity alone until the end.")
    try:
        scratch.build()
        run(_checks(scratch), scratch.reopen)
        with report.check("compile the self-test's scripts"):
            scratch.close()
            add_probe(scratch)
        engine = EngineChecks(scratch)
        run(engine.beside(), scratch.reopen)
        run(engine.alone(with_long=with_long), scratch.open_alone)
    finally:
        with report.cleaning_up(f"close the scene Scratch in Unity, and delete {scratch.folder}"):
            scratch.restore_scenes()
            remove_probe(scratch)
            if (scratch.editor.root / scratch.folder).exists():
                scratch.plain("delete_asset", path=scratch.folder, force=True)
            scratch.live(lambda live: live.select(selection))
