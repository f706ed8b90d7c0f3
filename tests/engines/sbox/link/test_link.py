"""The link to an open s&box editor, over real child processes."""

import json

import pytest

from scenewright import Conflict, Forbidden, ToolError
from scenewright.engines.sbox.link import attached, link, status, tools
from tests.clients import run_command, served, text_of
from tests.projects import SBOX, contents, opened, sbox_guid, sbox_project

DOOR = sbox_guid(300)
CAR_TOOLS = """\
namespace Editor.Mcp;

[McpToolset( "car", "Everything about the cars in the scene" )]
public static class CarTools
{
    /// <summary>
    /// Find cars by name.
    /// </summary>
    [McpTool( "find_cars" )]
    public static object FindCars( string query = "", int limit = 20 ) => null;
}
"""


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(attached, "RELOAD_SECONDS", 0)
    for module in (attached, link, status, tools):
        monkeypatch.setattr(module, "PATIENCE_SECONDS", 3)


def write_car_tools(root, code=CAR_TOOLS):
    (root / "Editor").mkdir(exist_ok=True)
    (root / "Editor/CarTools.cs").write_text(code)


@pytest.mark.anyio
async def test_a_csharp_tool_comes_and_goes_with_its_code_and_runs_through_mcp(sbox, root):
    async def found(client):
        tools = json.loads(text_of(await client.call_tool("search_tools", {"query": "find cars"})))["tools"]
        return next((tool for tool in tools if tool["name"] == "find_cars"), None)

    with served(root) as server:
        async with server.client() as client:
            assert await found(client) is None
            write_car_tools(root)
            assert (await found(client))["inputSchema"]["properties"]["limit"] == {"type": "integer"}
            asked = {"name": "find_cars", "arguments": {"query": "crate", "limit": 1}}
            assert json.loads(text_of(await client.call_tool("call_tool", asked))) == {"Total": 2, "Cars": ["Crate"]}
            write_car_tools(root, "")
            assert await found(client) is None
            assert (await client.call_tool("call_tool", asked)).is_error


def test_with_no_editor_a_search_says_that_a_csharp_tool_needs_one(engine, root):
    write_car_tools(root)
    with opened(root) as call:
        needs = call("search_tools", query="find cars")["needsEditor"]
    assert [each["name"] for each in needs["tools"]] == ["find_cars"] and "No s&box editor" in needs["why"]
    assert not (engine / "cli.log").exists()


def test_our_permissions_and_dry_runs_hold_for_the_editors_tools(sbox, root):
    write_car_tools(root)
    with opened(root, allow_edits=False) as call:
        assert call("live_get_game_object", id=DOOR)["Name"] == "Door"
        with pytest.raises(Forbidden):
            call("find_cars")
        write_car_tools(root, CAR_TOOLS.replace("McpTool(", "McpTool.ReadOnly("))
        assert call("find_cars", query="door")["Total"] == 1
    with opened(root) as call:
        with pytest.raises(Forbidden, match="allow-commands"):
            call("run_csharp", code="1")
        with pytest.raises(ToolError):
            call("live_call_tool", name="run_csharp", arguments={"code": "1"})
        with pytest.raises(ToolError, match="dry"):
            call.editor.call("live_set_game_object", {"id": DOOR, "name": "Gate"}, dry_run=True)
    assert sbox.calls_of("run_csharp") == sbox.calls_of("call_tool") == sbox.calls_of("set_game_object") == 0
    with opened(root, allow_commands=True) as call:
        assert call("run_csharp", code="1") == "ran"


def test_it_attaches_by_process_id_and_leaves_nothing_behind(sbox, root, engine):
    with opened(root) as call:
        status = call("editor_status")
    assert (status["mode"], status["link"]["processId"], status["openScene"]) == (
        "linked",
        sbox.process.pid,
        SBOX.scene,
    )
    started = [line.split()[:2] for line in (engine / "cli.log").read_text().splitlines()]
    assert started == [["--list"], ["--connect", str(sbox.process.pid)]]
    assert sbox.process.poll() is None and not list(engine.glob("exchange*"))


def test_a_clean_tab_is_closed_for_an_edit_and_its_undo_and_shows_each(sbox, call):
    sbox.person("open_scene", path=SBOX.other_scene.removeprefix("Assets/"))
    assert call("rename_game_object", id=DOOR, newName="Gate", scene=SBOX.scene)["reopened"] == [SBOX.scene]
    assert sbox.person("get_game_object", id=DOOR)["Name"] == "Gate"
    call("undo")
    assert sbox.person("get_game_object", id=DOOR)["Name"] == "Door"
    assert [tab["path"] for tab in call("list_scenes")["tabs"] if tab["isActive"]] == [SBOX.other_scene]
    assert sbox.dialogs_raised() == []


def test_a_tab_follows_its_scene_when_that_moves(sbox, call):
    sbox.person("open_scene", path=SBOX.other_scene.removeprefix("Assets/"))
    call("move_asset", path=SBOX.other_scene, newPath="Assets/levels/two.scene")
    assert {tab["path"] for tab in call("list_scenes")["tabs"]} == {SBOX.scene, "Assets/levels/two.scene"}
    assert sbox.dialogs_raised() == []


@pytest.mark.parametrize("forced", [False, True])
def test_unsaved_work_is_named_by_reads_and_never_written_under(sbox, root, forced):
    sbox.person("set_game_object", id=DOOR, name="Unsaved")
    before = contents(root)
    with opened(root, edit_while_open=forced) as call:
        read = call("get_game_object", id=DOOR)
        assert read["name"] == "Door" and "unsaved changes" in read["warnings"][0]
        with pytest.raises(Conflict, match="unsaved changes"):
            call("set_transform", target="Camera", position="1,2,3")
        assert contents(root) == before
        call("save_scene")
        call("set_transform", target="Camera", position="1,2,3")
        assert call("get_game_object", id=DOOR)["name"] == sbox.person("get_game_object", id=DOOR)["Name"] == "Unsaved"
    assert sbox.dialogs_raised() == []


def test_files_that_are_not_open_are_edited_on_disk_but_settings_and_open_prefabs_are_not(sbox, call):
    assert "reopened" not in call("rename_game_object", target="Bulb", newName="Globe", scene=SBOX.prefab)
    sbox.person("_open", resource=SBOX.prefab.removeprefix("Assets/"))
    with pytest.raises(Conflict, match="close_scene"):
        call("undo")
    with pytest.raises(Conflict, match="Project Settings"):
        call("set_project_setting", section="player", property="Title", value="Big")
    assert sbox.calls_of("close_scene") == 0


def test_play_is_the_editors_and_keeps_its_scene_from_being_written(sbox, call):
    assert call("play_start")["playState"] == call("editor_status")["playState"] == "playing"
    assert "is playing" in call("get_game_object", id=DOOR)["warnings"][0]
    with pytest.raises(Conflict, match="play_stop"):
        call("rename_game_object", id=DOOR, newName="Gate")
    assert [call(tool)["playState"] for tool in ("play_pause", "play_stop")] == ["paused", "stopped"]


def test_the_console_and_the_compile_status_are_the_editors(sbox, call, root):
    sbox.fail_to_compile(str(root / "Code/Patrol.cs"), 7, "; expected")
    assert call("compile_status")["errors"] == [{"file": "Code/Patrol.cs", "line": 7, "message": "CS1002: ; expected"}]
    read = call("read_console")
    assert [(each["level"], each["file"], each["line"]) for each in read["entries"]] == [("error", "Code/Patrol.cs", 7)]
    sbox.person("log_info", message="hello")
    assert [each["message"] for each in call("read_console", since=read["cursor"])["entries"]] == ["hello"]


def test_the_selection_is_shared_both_ways(sbox, call):
    sbox.person("set_selection", ids=[DOOR])
    assert [each["path"] for each in call("get_selection")["gameObjects"]] == ["/Level/Door"]
    made = call("create_game_object", name="New")
    assert sbox.person("get_selection")["GameObjects"] == [{"Id": made["id"], "Name": "New"}]


def test_the_editor_draws_its_active_scene_and_no_pixel_of_that_is_picked(sbox, call):
    call.editor.call("viewport_screenshot", width=32, height=32)
    assert call("set_editor_camera", position=[1, 2, 3]) == {"position": "1,2,3", "angles": "0,0,0", "fieldOfView": 80}
    for tool in ("camera_screenshot", "editor_camera_screenshot"):
        assert call(tool, width=32, height=32)["drawnBy"] == "the s&box editor"
    with pytest.raises(ToolError, match="screenshot"):
        call("pick", x=1, y=1)
    assert "drawnBy" not in call("editor_camera_screenshot", width=32, height=32, scene=SBOX.other_scene)


def test_a_busy_editor_lets_reads_go_by_the_files_and_is_sent_no_edit(sbox, call, root):
    call("live_get_game_object", id=DOOR)
    before = contents(root)
    sbox.block(True)
    assert "busy" in call("get_game_object", id=DOOR)["warnings"][0]
    assert call("editor_status")["link"]["state"] == "blocked or busy"
    for tool, arguments in (("rename_game_object", {"newName": "Gate"}), ("live_set_game_object", {"name": "Gate"})):
        with pytest.raises(Conflict, match="busy"):
            call(tool, id=DOOR, **arguments)
    sbox.block(False)
    assert call("live_get_game_object", id=DOOR)["Name"] == "Door" and contents(root) == before


def test_an_edit_whose_reply_is_lost_is_not_sent_again(sbox, call):
    sbox.lose_reply_to("set_game_object")
    with pytest.raises(Conflict, match="may or may not have run"):
        call("live_set_game_object", id=DOOR, name="Gate")
    assert call("live_get_game_object", id=DOOR)["Name"] == "Gate"
    assert sbox.calls_of("set_game_object") == 1


def test_a_tab_whose_closing_is_not_confirmed_opens_again_and_nothing_is_written(sbox, call, root):
    before = contents(root)
    sbox.lose_reply_to("close_scene")
    with pytest.raises(Conflict, match="No file was changed"):
        call("rename_game_object", id=DOOR, newName="Gate")
    assert contents(root) == before and [tab["path"] for tab in call("list_scenes")["tabs"]] == [SBOX.scene]


def test_when_the_editor_has_gone_its_tools_go_and_files_are_edited_again(sbox, call):
    call("live_get_game_object", id=DOOR)
    sbox.close()
    assert "has closed" in call("rename_game_object", id=DOOR, newName="Gate")["warnings"][0]
    with pytest.raises(ToolError):
        call("live_get_game_object", id=DOOR)


@pytest.mark.parametrize("fault", ["no sbox-cli", "several editors", "unreachable"])
def test_an_editor_that_cannot_be_linked_is_named_and_its_scenes_are_not_written(
    sbox, start_editor, engine, root, fault
):
    if fault == "no sbox-cli":
        (engine / "bin/managed/sbox-cli").unlink()
    elif fault == "several editors":
        start_editor()
    else:
        sbox.claim("/elsewhere/other.sbproj")
    with opened(root) as call:
        assert call("editor_status")["link"]["state"] == fault
        assert "only the saved files" in call("get_game_object", id=DOOR)["warnings"][0]
        with pytest.raises(Conflict, match="editor"):
            call("rename_game_object", id=DOOR, newName="Gate")
    assert sbox.calls_of("list_scenes") == 0


def test_another_projects_editor_is_left_alone(start_editor, root, tmp_path):
    other = start_editor(sbox_project(tmp_path / "other"))
    (root / ".sbox").mkdir()
    (root / ".sbox/cloud.db").touch()
    with opened(root) as call:
        assert "warnings" not in call("rename_game_object", id=DOOR, newName="Gate")
    assert other.calls_of("list_scenes") == 0


def test_the_self_test_passes_and_leaves_the_project_and_the_tabs_as_they_were(sbox, root):
    before = contents(root)
    done = run_command("link", root, "--self-test")
    assert (done.returncode, done.stdout.count("ok  ")) == (0, 9), done.stdout + done.stderr
    assert contents(root) == before and sbox.dialogs_raised() == []
    assert [(tab["Name"], tab["IsActive"]) for tab in sbox.person("list_scenes")["Scenes"]] == [("main", True)]


def test_the_self_test_names_what_fails_and_says_when_there_is_no_editor(sbox, root):
    sbox.lose_reply_to("camera_screenshot")
    done = run_command("link", root, "--self-test")
    assert done.returncode == 1 and "FAILED  take a picture with camera_screenshot" in done.stdout
    sbox.close()
    assert "No s&box editor has this project open" in run_command("link", root, "--self-test").stderr
