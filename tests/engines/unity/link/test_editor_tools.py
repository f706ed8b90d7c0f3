"""Play mode, the console, pictures, compiling, tests and menu items."""

import base64
import io

import pytest
from PIL import Image

from scenewright import Forbidden, NotFound
from tests.contract.edits import numbers
from tests.projects import contents, opened


@pytest.mark.parametrize("keeps_domain", [False, True])
def test_play_runs_in_the_editor_keeps_ids_and_leaves_nothing(project, call, unity, keeps_domain):
    unity("set", "KeepsDomain", keeps_domain)
    call("add_component", target="Door", componentType="Animator")
    before, tree = contents(project.root), call("find_game_objects")["gameObjects"]
    assert call("play_start")["playState"] == "playing"
    assert unity("get", "Reloads") == str(int(not keeps_domain))
    assert [each["id"] for each in call("find_game_objects")["gameObjects"]] == [each["id"] for each in tree]
    first = call("play_pause")["frame"]
    call("apply_force", target="Player", force=[2, 0, 0], mode="impulse")
    stepped = call("play_step", seconds=0.1)
    (player,) = stepped["objects"]
    assert (stepped["frame"] - first, numbers(player["velocity"])) == (5, [2, 0, 0])
    assert numbers(player["position"]) == pytest.approx([0.2, 0, 0])
    call("set_animator_parameter", target="Door", name="Speed", value=3)
    assert "Speed is 3" in str(call("read_console"))
    spark = call("create_game_object", name="Spark")
    assert (spark["saved"], "unsaved" in spark) == (False, False)
    assert "dropped at play_stop" in spark["playMode"]
    for tool in ("undo", "save_scene"):
        assert "play_stop" in project.refuses(tool)
    assert call("play_stop")["playState"] == "stopped"
    assert (call("find_game_objects")["gameObjects"], contents(project.root)) == (tree, before)
    call("undo")
    assert len(project.object("Door")["components"]) == 2


def test_the_console_has_the_editors_messages_once_also_across_a_reload(call, unity):
    cursor = call("read_console")["cursor"]
    unity("log", "Error", "Boom é")
    unity.reload()
    unity("log", "Warning", "Careful")
    read = call("read_console", since=cursor)
    assert [(each["level"], each["message"].split("\n")[0]) for each in read["entries"]] == [
        ("error", "Boom é"),
        ("warning", "Careful"),
    ]
    assert call("read_console", since=read["cursor"])["entries"] == []


def test_a_picture_is_the_editors_and_the_right_way_up(call, unity):
    result = call.editor.call("viewport_screenshot", {"width": 64, "height": 64, "labels": False})
    (block,) = [each for each in result.blocks if each["type"] == "image"]
    picture = Image.open(io.BytesIO(base64.b64decode(block["data"]))).convert("RGB")
    assert [picture.getpixel((40, y)) for y in (20, 44)] == [(0, 0, 255), (255, 0, 0)]
    assert (unity("dirty"), unity.listed("names")[-1]) == ("False", "Bulb")


def test_compiler_errors_are_listed_and_stop_play_until_they_are_mended(project, call):
    (script := project.root / "Assets/Broken.cs").write_text("#error no")
    status = call("compile_status", refresh=True)
    assert (status["failed"], status["errors"]) == (
        True,
        [{"file": "Assets/Broken.cs", "line": 1, "message": "#error no"}],
    )
    assert "compile_status" in project.refuses("play_start")
    script.unlink()
    assert call("compile_status", refresh=True)["errorCount"] == 0


def test_a_menu_item_needs_a_persons_leave_and_must_exist(project, call):
    assert call("execute_menu_item", path="Window/Scenewright")["success"]
    project.refuses("execute_menu_item", NotFound, path="Window/Nothing")
    with opened(project.root) as other, pytest.raises(Forbidden, match="--allow-commands"):
        other("execute_menu_item", path="Window/Scenewright")


def test_a_button_is_built_and_wired_in_one_undo_group_each(project, call, unity):
    made = call("create_ui", kind="button", name="Go", text="Start")
    assert (made["path"], project.value("text", "/Canvas/Go/Text (Legacy)", "Text")) == ("/Canvas/Go", "Start")
    listener = {"receiver": "Door", "receiverType": "GameObject", "method": "SetActive", "argument": True}
    call("add_listener", target="Go", componentType="Button", event="onClick", **listener)
    (wired,) = project.value("m_OnClick.m_PersistentCalls.m_Calls", "Go", "Button")
    assert (wired["m_Target"]["name"], wired["m_MethodName"]) == ("Door", "SetActive")
    call("undo", steps=2)
    assert unity.listed("names")[-1] == "Bulb"


def test_what_is_not_saved_is_measured_and_seen_through(call):
    call("viewport_screenshot", width=64, height=64)
    call("create_game_object", name="Cube", primitive="cube", position=[0, 0, 5], scale=[2, 2, 2])
    call("add_component", target="Camera", componentType="Camera")
    assert numbers(call("get_bounds", target="Cube")["size"]) == [2, 2, 2]
    assert call("camera_screenshot", width=64, height=64)["objectsInView"] == 1
    call("set_transform", target="Cube", position=[0, 0, -5])
    assert call("camera_screenshot", width=64, height=64)["objectsInView"] == 0


def test_tools_that_go_by_the_files_say_what_they_miss(project, call):
    assert "warnings" not in call("validate_project")
    project.set("speed", 4)
    references = call("find_references", path=project.paths.prefab)
    assert [each["object"] for each in references["references"]] == ["/Lamp"]
    assert all("unsaved changes" in str(each["warnings"]) for each in (references, call("validate_project")))


def test_a_project_search_sees_what_is_not_saved_beside_the_files_that_are_not_open(project, call):
    call("create_game_object", name="Flower")
    found = call("find_in_project", nameFilter="Flo")["gameObjects"]
    expected = [(project.paths.scene, "Flower"), (project.paths.other_scene, "Floor")]
    assert [(each["scene"], each["name"]) for each in found] == expected
