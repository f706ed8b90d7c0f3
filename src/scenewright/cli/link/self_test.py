"""`scenewright link --self-test`: the `Scene` contract in a scratch scene, with the files' answers as the oracle."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import click

from scenewright.cli.link.report import Report
from scenewright.editor.editor import Editor
from scenewright.errors import ToolError
from scenewright.scene.abilities.live import Linking, Live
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
_COMPARED = {"BoxCollider": ("m_Size", "m_IsTrigger"), "SphereCollider": ("m_Radius",), "MeshFilter": ("m_Mesh",)}


class _Scratch:
    def __init__(self, editor: Editor, linking: Linking) -> None:
        self.folder = f"Assets/ScenewrightSelfTest{secrets.token_hex(3)}"
        self.scene = f"{self.folder}/Scratch.unity"
        self._editor = editor
        self._linking = linking
        self._step: int | None = None

    def call(self, tool: str, /, dry_run: bool = False, **arguments: Json) -> Any:
        return self._editor.call(tool, {"scene": self.scene, **arguments}, client="self-test", dry_run=dry_run).data

    def plain(self, tool: str, /, **arguments: Json) -> Any:
        return self._editor.call(tool, arguments, client="self-test").data

    def edit(self, tool: str, arguments: dict[str, Json]) -> None:
        self._step = self.call(tool, **arguments)["step"]
        if self._step is None:
            raise ToolError("The edit left no step to undo.")

    def undo(self) -> None:
        """Undo a step by number, so that it is never someone else's step."""
        self.plain("undo", step=self._step)

    def live(self, act: Callable[[Live], Any]) -> Any:
        return self._editor.main_thread(lambda: act(self._linking.required()))

    def build(self) -> None:
        self.plain("create_scene", path=self.scene, empty=True)
        self.call("create_game_object", name="Level", position=[1, 2, 3])
        self.call("create_game_object", name="Crate", parent="Level", primitive="cube")
        self.call("create_game_object", name="Lamp")
        self.call("create_game_object", name="Bulb", parent="Lamp", components=[{"type": "SphereCollider"}])
        self.call("create_prefab", target="Lamp", savePath=f"{self.folder}/Lamp.prefab")

    def state(self, *, ids: bool = False) -> list[str]:
        """A line for each object and component."""
        lines = []
        for found in self.call("find_game_objects")["gameObjects"]:
            shown = self.call("get_game_object", id=found["id"])
            parts = (shown["transform"][part] for part in ("position", "rotation", "localScale"))
            pose = [round(part[axis], 3) + 0.0 for part in parts for axis in "xyz"]
            lines.append(f"{shown['path']} {shown['activeSelf']} {shown.get('prefab')} {pose} {ids and shown['id']}")
            for component in shown["components"]:
                names = _COMPARED.get(component["type"], ())
                fields = self.call("get_component", id=component["id"])["fields"] if names else {}
                values = [fields.get(name, {}).get("value") for name in names]
                lines.append(f"{shown['path']} {component['type']} {values} {ids and component['id']}")
        return lines

    def expect(self, expected: list[str], when: str, *, ids: bool = False) -> None:
        found = self.state(ids=ids)
        if found != expected:
            lacks, has = ([line for line in a if line not in b][:2] for a, b in ((expected, found), (found, expected)))
            raise ToolError(f"{when}, Unity has {has} in place of {lacks}" if has or lacks else f"{when}: wrong order")

    def reopen(self) -> None:
        self.close()
        self.live(lambda live: live.open_beside(self.scene))

    def close(self) -> None:
        if self.live(lambda live: live.is_open(self.scene)):
            self.live(lambda live: live.discard(self.scene))


def _checks(scratch: _Scratch) -> Iterator[tuple[str, Callable[[], None]]]:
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


def run_self_test(editor: Editor, linking: Linking) -> bool:
    scratch, report = _Scratch(editor, linking), Report()
    if scratch.live(lambda live: live.player.state) != "stopped":
        raise ToolError("Unity is playing. Stop it, and run this again.")
    selection = scratch.live(lambda live: live.selection())
    click.echo(f"Unity {editor.status().get('engineVersion')}, in {scratch.folder}. Leave Unity alone until the end.")
    try:
        scratch.build()
        for name, check in _checks(scratch):
            with report.check(name):
                scratch.reopen()
                check()
    finally:
        with report.cleaning_up(f"close the scene Scratch in Unity, and delete {scratch.folder}"):
            scratch.close()
            if (editor.root / scratch.folder).exists():
                scratch.plain("delete_asset", path=scratch.folder, force=True)
            scratch.live(lambda live: live.select(selection))
    return report.finish()
