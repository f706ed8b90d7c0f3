"""The self-test's checks of what only Unity's native side can settle, beyond single edits."""

import base64
import io
import shutil
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from PIL import Image

from scenewright.cli.link.report import Skipped, expect
from scenewright.cli.link.scratch import Scratch
from scenewright.errors import InvalidArgument, NotFound, ToolError
from scenewright.scene.abilities.resident import Confirming
from scenewright.store.durable import write_new
from scenewright.values import Json

Check = tuple[str, Callable[[], None]]

_PROBE: dict[str, Json] = {"target": "Probe", "componentType": "ScenewrightProbe"}
_KINDS: dict[str, Json] = {
    "whole": -3,
    "flag": True,
    "number": 0.1,
    "text": "é漢",
    "color": [1, 0.5, 0, 1],
    "mask": 5,
    "choice": "Second",
    "vector2": [1, 2],
    "vector3": [1, 2, 3],
    "vector4": [1, 2, 3, 4],
    "list": [1.5, 2],
    "letter": 65,
    "rect.width": 3,
    "bounds.m_Center": [1, 2, 3],
    "turn": [0, 1, 0, 0],
    "cell2": [1, 2],
    "cell3": [1, 2, 3],
    "area.width": 3,
    "block.m_Size": [1, 2, 3],
    "gradient.key0": [1, 0, 0, 1],
    "hash.Hash": "0123456789abcdef" * 2,
    "curve.m_Curve": [{"time": 0, "value": 1}, {"time": 2, "value": 0}],
}
_INSPECTOR_SECONDS = 1
_JOB_SECONDS = 3_600


def add_probe(scratch: Scratch) -> None:
    """No tool writes code, so the scripts are copied in, and Unity makes their .meta files."""
    source, folder = Path(__file__).with_name("probe"), scratch.editor.root / scratch.folder / "Probe"
    for path in sorted(source.rglob("*.*")):
        (folder / path.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
        write_new(str(folder / path.relative_to(source)), path.read_bytes(), 0o666)
    status = scratch.plain("compile_status", refresh=True)
    expect(status["errors"], [], "The list of compiler errors")
    scratch.call("create_game_object", name="Probe", components=[{"type": "ScenewrightProbe"}])
    scratch.call("create_game_object", name="Eye", position=[0, 0, -9], components=[{"type": "Camera"}])


def remove_probe(scratch: Scratch) -> None:
    folder = scratch.editor.root / scratch.folder / "Probe"
    if folder.exists():
        shutil.rmtree(folder)
        folder.with_suffix(".meta").unlink(missing_ok=True)


class EngineChecks:
    def __init__(self, scratch: Scratch) -> None:
        self._scratch = scratch
        self._call, self._plain = scratch.call, scratch.plain
        self._lamp = f"{scratch.folder}/Lamp.prefab"

    def beside(self) -> Iterator[Check]:
        """Those that leave the person's scenes open."""
        yield "a dry run leaves a saved scene unmarked", self._dry_run_is_clean
        yield "undo a new Light once the inspector has drawn it", self._light
        yield "undo past a change of selection", self._selection
        yield "set and read each kind of field", self._kinds
        yield "a missing reference reads as missing", self._missing
        yield "apply overrides, and undo that", self._apply
        yield "make a connected prefab, and undo that", self._connect
        yield "a C# tool that waits is one undo step", self._tool
        yield "Unity reads the files as Scenewright does", self._confirm

    def alone(self, *, with_long: bool) -> Iterator[Check]:
        """Those that need the scratch scene to be the only one."""
        yield "a dry run in Prefab Mode stays off the disk", self._prefab_mode
        yield "a picture in Prefab Mode shows something", self._prefab_picture
        yield "a game picture has the overlay UI", self._overlay
        yield "play runs in the background, and puts that setting back", self._play
        yield "a script sees a key", self._key
        yield "a click reaches a button's listener", self._click
        yield "run a test, and edit straight after", self._tests
        if with_long:
            yield "bake a NavMesh", self._nav_mesh
            yield "bake lighting", self._lighting
            yield "build a player", self._build

    def _value(self, name: str, **which: Json) -> Json:
        return self._call("get_component", **which)["fields"][name]["value"]

    def _dry_run_is_clean(self) -> None:
        self._call("rename_game_object", dry_run=True, target="Crate", newName="Other")
        expect(self._scratch.live(lambda live: live.is_unsaved(self._scratch.scene)), False, "Its mark of change")

    def _light(self) -> None:
        before = self._scratch.state()
        self._scratch.edit("create_game_object", {"name": "Sun", "components": [{"type": "Light"}]})
        time.sleep(_INSPECTOR_SECONDS)
        self._scratch.undo()
        self._scratch.expect(before, "After undo")

    def _selection(self) -> None:
        before, lamp = self._scratch.state(), self._call("get_game_object", target="Lamp")["id"]
        self._scratch.edit("rename_game_object", {"target": "Crate", "newName": "Other"})
        time.sleep(_INSPECTOR_SECONDS)
        self._scratch.live(lambda live: live.select([(self._scratch.scene, lamp)]))
        self._scratch.undo()
        self._scratch.expect(before, "After undo")

    def _kinds(self) -> None:
        def read() -> dict[str, Json]:
            return {name: self._value(name.partition(".")[0], **_PROBE) for name in _KINDS}

        self._scratch.edit("set_multiple_properties", _PROBE | {"properties": dict(_KINDS)})
        in_unity = read()
        self._scratch.close()
        self._scratch.edit("set_multiple_properties", _PROBE | {"properties": dict(_KINDS)})
        for name, value in read().items():
            expect(in_unity[name], value, name)

    def _missing(self) -> None:
        self._scratch.close()
        material = self._plain("create_asset", type="Material", path=f"{self._scratch.folder}/Gone.mat")["path"]
        self._call("set_multiple_properties", **_PROBE, properties={"material": material})
        self._plain("delete_asset", path=material, force=True)
        on_file = self._value("material", **_PROBE)
        self._scratch.reopen()
        found = self._value("material", **_PROBE)
        self._scratch.close()
        self._call("set_multiple_properties", **_PROBE, properties={"material": None})
        expect(found, on_file, "The reference")

    def _apply(self) -> None:
        bulb: dict[str, Json] = {"target": "Bulb", "componentType": "SphereCollider"}

        def in_prefab() -> Json:
            return self._plain("get_component", scene=self._lamp, **bulb)["fields"]["m_Radius"]["value"]

        before = in_prefab()
        self._call("set_multiple_properties", **bulb, properties={"radius": 7})
        self._call("add_component", target="Bulb", componentType="BoxCollider")
        self._scratch.edit("apply_prefab_overrides", {"target": "Lamp"})
        expect(in_prefab(), 7, "The prefab's radius")
        self._scratch.undo()
        expect((in_prefab(), self._value("m_Radius", **bulb)), (before, 7), "After undo, the two radii")

    def _connect(self) -> None:
        before, path = self._scratch.state(), f"{self._scratch.folder}/Made/Level.prefab"
        self._scratch.edit("create_prefab", {"target": "Level", "savePath": path})
        expect(self._call("get_game_object", target="Level").get("prefab"), path, "Its prefab")
        self._scratch.undo()
        self._scratch.expect(before, "After undo")

    def _tool(self) -> None:
        before, crate = self._scratch.state(), self._call("get_game_object", target="Crate")["id"]
        self._plain("open_scene", path=self._scratch.scene)
        moved = self._plain("self_test_move", target=crate, to="4,5,6")
        expect(moved["path"], "/Level/Crate", "What it returned")
        self._plain("undo", step=moved["step"])
        self._scratch.expect(before, "After undo")

    def _confirm(self) -> None:
        editor = self._scratch.editor
        for path in (self._scratch.scene, self._lamp):
            found = editor.main_thread(partial(editor.ability(Confirming).confirm, path))
            expect([each.message for each in found.problems] if found else None, [], f"The list of problems in {path}")

    def _in_prefab_mode(self, act: Callable[[], None]) -> None:
        self._scratch.live(lambda live: live.open_beside(self._lamp))
        try:
            act()
        finally:
            self._scratch.live(lambda live: live.discard(self._lamp))

    def _prefab_mode(self) -> None:
        def act() -> None:
            written = (self._scratch.editor.root / self._lamp).stat().st_mtime_ns
            arguments: Json = {"scene": self._lamp, "name": "Shade"}
            calls = [{"name": "create_game_object", "arguments": arguments}] * 60
            self._scratch.editor.call("call_tools", {"calls": calls}, client="self-test", dry_run=True)
            time.sleep(_INSPECTOR_SECONDS)
            expect((self._scratch.editor.root / self._lamp).stat().st_mtime_ns, written, "The time of its file")

        self._in_prefab_mode(act)

    def _picture(self, tool: str, **arguments: Json) -> Any:
        if not self._scratch.live(lambda live: live.can_draw()):
            raise Skipped("this Unity has no graphics device")
        result = self._scratch.editor.call(tool, {"width": 128, "height": 128, "labels": False, **arguments})
        data = next(each["data"] for each in result.blocks if each["type"] == "image")
        return Image.open(io.BytesIO(base64.b64decode(data))).convert("RGB")

    def _prefab_picture(self) -> None:
        def act() -> None:
            self._plain("create_game_object", scene=self._lamp, name="Body", primitive="cube")
            picture = self._picture("viewport_screenshot", scene=self._lamp)
            expect(max(picture.getpixel((64, 60))) > 16, True, "Whether the cube is lit")

        self._in_prefab_mode(act)

    def _button(self) -> None:
        try:
            self._call("create_ui", kind="button", name="Go")
        except InvalidArgument as refusal:
            raise Skipped(str(refusal)) from None

    def _overlay(self) -> None:
        without = self._picture("camera_screenshot", camera="Eye").getpixel((64, 62))
        self._button()
        seen = self._picture("camera_screenshot", camera="Eye").getpixel((64, 62))
        expect(seen != without, True, "Whether a button in the middle changes the picture")

    def _in_play(self, act: Callable[[], Any], counter: str) -> int:
        self._call("play_start")
        try:
            act()
            return int(self._call("read_script_fields", **_PROBE)["fields"][counter])
        finally:
            self._plain("play_stop")

    def _play(self) -> None:
        before = self._plain("self_test_background")
        expect(self._in_play(lambda: time.sleep(2), "frames") > 20, True, "Whether 2 s had over 20 frames")
        expect(self._plain("self_test_background"), before, "Run In Background")

    def _key(self) -> None:
        expect(self._in_play(lambda: self._plain("press_keys", keys=["space"]), "presses"), 1, "The count of presses")

    def _click(self) -> None:
        self._button()
        listener: dict[str, Json] = {"receiver": "Probe", "receiverType": "ScenewrightProbe", "method": "Click"}
        self._call("add_listener", target="Go", componentType="Button", event="onClick", **listener)
        expect(self._in_play(lambda: self._plain("click_ui", target="Go"), "clicks"), 1, "The count of clicks")

    def _tests(self) -> None:
        try:
            result = self._plain("run_tests", filter="ScenewrightProbeTests", timeout=_JOB_SECONDS)
        except InvalidArgument as refusal:
            raise Skipped(str(refusal)) if "Test Framework" in str(refusal) else refusal from None
        expect((result["passed"], result["total"]), (1, 1), "Passed and total")
        self._call("create_game_object", name="After")
        time.sleep(_INSPECTOR_SECONDS)
        expect(self._scratch.live(lambda live: live.is_unsaved(self._scratch.scene)), True, "Whether the edit is there")

    def _job(self, tool: str, **arguments: Json) -> None:
        result = self._plain(tool, timeout=_JOB_SECONDS, **arguments)
        if not result.get("success"):
            raise ToolError(f"It answered {result}.")

    def _nav_mesh(self) -> None:
        try:
            self._call("add_component", target="Level", componentType="NavMeshSurface")
        except (NotFound, InvalidArgument):
            raise Skipped("the project does not have the AI Navigation package") from None
        self._job("bake", what="navMesh")

    def _lighting(self) -> None:
        if not self._scratch.live(lambda live: live.can_draw()):
            raise Skipped("this Unity has no graphics device")
        self._job("bake", what="lighting")

    def _build(self) -> None:
        folder = f"Builds/{Path(self._scratch.folder).name}"
        try:
            self._job("build_player", folder=folder)
        finally:
            shutil.rmtree(self._scratch.editor.root / folder, ignore_errors=True)
