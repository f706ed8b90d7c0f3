"""`scenewright link --self-test` in s&box: each thing that the link relies on, tried in a scratch scene."""

import secrets
from contextlib import suppress
from typing import Any

import click

from scenewright.cli.link.report import Report, expect
from scenewright.editor.editor import Editor
from scenewright.errors import Conflict, ToolError
from scenewright.scene.abilities.attached import Attaching
from scenewright.values import Json


class _Scratch:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self.path = self.call("create_scene", path=f"scenewright_self_test_{secrets.token_hex(3)}")["path"]
        self.crate = self.call("create_game_object", name="Crate", primitive="cube", scene=self.path)["id"]

    def call(self, tool: str, /, **arguments: Json) -> Any:
        return self._editor.call(tool, arguments, client="self-test").data

    def tab(self) -> Json:
        return next((tab for tab in self.call("list_scenes").get("tabs", ()) if tab["path"] == self.path), None)

    def expect_name(self, saved: str, shown: str) -> None:
        expect(self.call("get_game_object", id=self.crate, scene=self.path)["name"], saved, "The name in the file")
        expect(self.call("live_get_game_object", id=self.crate)["Name"], shown, "The name in the editor")

    def rename(self, name: str) -> None:
        self.call("rename_game_object", id=self.crate, newName=name, scene=self.path)


def _check_all(editor: Editor, scratch: _Scratch, report: Report) -> None:
    call = scratch.call
    with report.check("list the editor's tools"):
        expect(bool(editor.tools.search("close_scene")[0].runs_in_editor), True, "Having close_scene")
    with report.check("read the compile status and the console"):
        call("compile_status")["errorCount"]
        call("log_info", message=scratch.path)
        expect(len(call("read_console", filter=scratch.path)["entries"]) > 0, True, "Finding a logged line")
    with report.check("open a scene that was written on disk"):
        call("asset_compile", path=scratch.path.partition("/")[2])
        call("open_scene", path=scratch.path)
        expect((scratch.tab() or {}).get("isActive"), True, "Its tab's isActive")
        scratch.expect_name("Crate", "Crate")
    with report.check("edit a clean tab by closing and opening it, with no dialog"):
        scratch.rename("Kiste é漢")
        scratch.expect_name("Kiste é漢", "Kiste é漢")
    with report.check("refuse to write under unsaved work, and save that"):
        call("live_set_game_object", id=scratch.crate, name="Unsaved")
        with suppress(Conflict):
            scratch.rename("Lost")
        scratch.expect_name("Kiste é漢", "Unsaved")
        call("save_scene", scenePath=scratch.path)
        scratch.expect_name("Unsaved", "Unsaved")
    with report.check("select"):
        call("set_selection", targets=[scratch.crate], scene=scratch.path)
        expect([each["Id"] for each in call("live_get_selection")["GameObjects"]], [scratch.crate], "The selection")
    for tool in ("camera_screenshot", "editor_camera_screenshot"):
        with report.check(f"take a picture with {tool}"):
            picture = editor.call(tool, {"width": 64, "height": 64, "scene": scratch.path}, client="self-test")
            expect(picture.data["drawnBy"], "the s&box editor", "What drew it")
    with report.check("play, pause and stop"):
        try:
            expect(call("play_start", scene=scratch.path)["playState"], "playing", "The state")
            expect(call("play_pause")["playState"], "paused", "The state")
        finally:
            call("play_stop")


def run_self_test(editor: Editor) -> bool:
    attaching, report = editor.engine.ability(Attaching), Report()
    assert attaching is not None
    if why := attaching.why_unattached():
        raise ToolError(why)
    status = editor.status()
    if status["playState"] != "stopped":
        raise ToolError("The s&box editor is playing. Stop it, and run this again.")
    scratch = _Scratch(editor)
    click.echo(f"s&box {status.get('engineVersion')}, in {scratch.path}. Leave the editor alone until the end.")
    try:
        _check_all(editor, scratch, report)
    finally:
        with report.cleaning_up(f"close the tab of {scratch.path}, and delete that file"):
            if tab := scratch.tab():
                scratch.call("close_scene", scene=tab["name"], discardChanges=True)
            scratch.call("delete_asset", path=scratch.path, force=True)
            if active := status["link"].get("activeScene"):
                scratch.call("open_scene", path=active)
    return report.finish()
