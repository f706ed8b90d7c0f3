"""Undo groups, dry runs, rollback and a person's own edits."""

import threading

import pytest

from scenewright import Conflict, Forbidden, InvalidArgument, NotFound, ToolError
from tests.projects import UNITY, contents, opened, step
from tests.waiting import until

SEVERAL = [
    step("create_game_object", name="Post", parent="Level", primitive="cube"),
    step("rename_game_object", target="Door", newName="Gate"),
    step("move_game_object", target="Player", newParent="Post"),
    step("delete_game_object", target="Bulb"),
    step("duplicate_game_object", target="Secret"),
    step("add_component", target="Camera", componentType="Rigidbody"),
]
FAILING = step("delete_game_object", target="Nothing")


@pytest.fixture
def scene_text(project, unity):
    """What the editor would save."""

    def text():
        before = project.file.read_bytes()
        unity("mirror")
        try:
            return project.file.read_text()
        finally:
            project.file.write_bytes(before)

    return text


def test_an_edit_stays_in_the_editor_until_it_is_saved(project, call, unity):
    before = contents(project.root)
    result = project.set("speed", 4)
    assert (result["saved"], result["files"], contents(project.root)) == (False, [UNITY.scene], before)
    assert "save_scene" in result["unsaved"]
    assert call("get_scene_hierarchy")["scenes"][0]["isDirty"]
    call("save_scene")
    assert project.changed_lines(before[UNITY.scene]) == ["-  speed: 2.5\n", "+  speed: 4\n"]
    assert unity("dirty") == "False"


def test_one_call_is_one_ctrl_z_even_across_ticks_and_selections(call, unity, meanwhile, scene_text):
    before = scene_text()
    call("call_tools", calls=[*SEVERAL[:3], meanwhile(lambda: unity("select", "Coin")), *SEVERAL[3:]])
    after = scene_text()
    (group,) = unity.listed("history")
    assert group.startswith("Scenewright: call_tools")
    unity("undo")
    assert scene_text() == before != after
    unity("redo")
    assert scene_text() == after


def test_what_is_created_is_selected_in_the_same_group(call, unity):
    call("create_game_object", name="Post")
    assert (unity("selected"), len(unity.listed("history"))) == ("Post", 1)


def test_a_dry_run_lists_the_changes_and_leaves_nothing(project, call, unity, scene_text):
    before = scene_text()
    changes = call("call_tools", calls=SEVERAL, dryRun=True)["changes"]
    assert {"create", "set", "move", "delete", "duplicate", "add"} == {each["change"] for each in changes}
    assert any((each.get("oldValue"), each.get("newValue")) == ("Door", "Gate") for each in changes)
    assert (scene_text(), unity("history"), call("get_history")["steps"]) == (before, "", [])
    assert project.children("Level") == ["Door", "Crate", "Crate", "Secret"]


def test_a_call_that_fails_is_rolled_back(project, unity, scene_text):
    before = scene_text()
    project.refuses("call_tools", NotFound, calls=[*SEVERAL, FAILING])
    assert (scene_text(), unity("history"), project.children("Lamp")) == (before, "", ["Bulb"])


def test_an_edit_that_changes_nothing_leaves_no_group_and_a_clean_scene(project, call, unity):
    project.set("speed", 2.5)
    (project.root / "Assets/Fresh.cs").write_text("class Fresh : UnityEngine.MonoBehaviour {}")
    (project.root / "Assets/Fresh.cs.meta").write_text(f"fileFormatVersion: 2\nguid: {'9' * 32}\n")
    assert "compile_status" in project.refuses("add_component", target="Door", componentType="Fresh")
    assert (unity("history"), unity("dirty"), call("get_history")["steps"]) == ("", "False", [])


def test_undo_and_redo_go_through_the_editor_from_any_process_and_pass_selections(project, call, unity, scene_text):
    before = scene_text()
    call("call_tools", calls=SEVERAL)
    project.set("speed", 4)
    after = scene_text()
    unity("select", "Coin")
    with opened(project.root) as other:
        other("undo", steps=2)
    assert scene_text() == before
    call("redo", steps=2)
    assert scene_text() == after


def test_undo_goes_back_through_edits_of_both_kinds_in_order(project, call):
    before = contents(project.root)
    project.set("speed", 4)
    call("rename_game_object", scene=UNITY.prefab, target="Bulb", newName="Globe")
    assert project.children("Lamp") == ["Globe"]
    call("undo")
    assert (contents(project.root), project.children("Lamp"), project.value("speed")) == (before, ["Bulb"], 4)
    call("undo")
    assert project.value("speed") == 2.5


def test_undo_stops_at_a_persons_edit(project, call, unity):
    project.set("speed", 4)
    unity("rename", "Door", "Mine")
    assert "a person's own edit, 'Rename Door'" in project.refuses("undo", Conflict)
    assert (project.value("speed"), project.children("Level")[0]) == (4, "Mine")
    unity("undo")
    call("undo")
    assert project.value("speed") == 2.5


def test_a_step_that_a_person_has_undone_is_not_undone_twice(project, call, unity):
    unity("rename", "Door", "Mine")
    project.set("speed", 4)
    unity("undo")
    call("undo")
    assert (project.value("speed"), project.children("Level")[0]) == (2.5, "Mine")


def test_a_step_in_a_scene_that_was_closed_says_so(project, unity):
    project.set("speed", 4)
    unity("open", UNITY.scene)
    assert "no longer has it" in project.refuses("undo", Conflict)


@pytest.mark.parametrize("then", [SEVERAL[1], FAILING])
def test_a_persons_edit_in_the_middle_of_a_call_stops_it_and_is_never_rolled_back(project, unity, meanwhile, then):
    calls = [SEVERAL[0], meanwhile(lambda: unity("rename", "Coin", "Mine")), then]
    message = project.refuses("call_tools", ToolError, calls=calls)
    assert ("stopped at a person's own edit" in message, "nothing changed" in message) == (True, False)
    assert {"Post", "Mine", "Door"} <= set(unity.listed("names"))
    assert [name.split()[0] for name in unity.listed("history")] == ["Scenewright:", "Rename"]


def test_a_persons_ctrl_z_in_the_middle_of_a_call_takes_nothing_more_with_it(project, unity, meanwhile):
    unity("rename", "Coin", "Mine")
    before = unity("names")
    project.refuses("call_tools", ToolError, calls=[SEVERAL[0], meanwhile(lambda: unity("undo")), SEVERAL[1]])
    assert unity("names") == before


def test_a_reload_waits_for_the_call(call, unity, meanwhile):
    call("call_tools", calls=[SEVERAL[0], meanwhile(unity.reload), SEVERAL[1]])
    until(lambda: unity("get", "Reloads") == "1")
    assert len(unity.listed("history")) == 1


@pytest.mark.parametrize("order", [1, -1])
def test_one_call_changes_open_scenes_or_files_and_never_both(project, unity, order):
    on_disk = step("rename_game_object", scene=UNITY.other_scene, target="Floor", newName="Ground")
    project.refuses("call_tools", ToolError, calls=[SEVERAL[0], on_disk][::order])
    assert "Post" not in unity("names")


@pytest.mark.parametrize(
    "call_",
    [
        step("delete_asset", path=UNITY.scene, force=True),
        step("delete_asset", path="Assets/Scenes", force=True),
        step("move_asset", path="Assets/Scenes", newPath="Assets/Levels"),
        step("rename_serialized_field", type="Patrol", oldName="speed", newName="pace"),
    ],
)
def test_the_file_of_an_open_scene_is_never_changed_behind_the_editors_back(project, call_):
    assert "Unity has" in project.refuses(call_["name"], ToolError, **call_["arguments"])


def test_an_asset_with_unsaved_changes_is_left_alone(project, unity):
    unity("soil", UNITY.prefab)
    arguments = {"scene": UNITY.prefab, "target": "Bulb", "newName": "Globe"}
    assert "Save Project" in project.refuses("rename_game_object", ToolError, **arguments)


def test_nothing_is_deleted_while_an_unsaved_scene_may_use_it(project, call):
    unused = UNITY.other_scene
    call("create_game_object", name="Post")
    assert "save_scene first" in project.refuses("delete_asset", ToolError, path=unused)
    call("save_scene")
    assert unused in call("delete_asset", path=unused)["files"]


def test_a_prefab_that_is_open_in_prefab_mode_is_edited_there(project, call, unity):
    file = project.root / UNITY.prefab
    on_file = project.object("Bulb", scene=UNITY.prefab)["id"]
    unity("stage", UNITY.prefab)
    assert project.object("Bulb")["id"] == on_file
    assert call("create_game_object", name="Shade")["path"] == "/Lamp/Shade"
    project.refuses("delete_game_object", target="Lamp")
    assert "Shade" not in file.read_text()
    call("save_scene")
    assert "Shade" in file.read_text()


def test_a_scene_with_no_file_is_edited_and_not_saved(project, call, unity):
    unity("untitle")
    call("rename_game_object", target="Door", newName="Gate")
    assert "Gate" in unity("names")
    assert "Save As" in project.refuses("save_scene", InvalidArgument)


def test_one_kind_of_override_is_reverted_among_others(project, call):
    call("remove_component", target="Bulb", componentType="BoxCollider")
    call("rename_game_object", target="Bulb", newName="Globe")
    call("revert_prefab_overrides", target="Lamp", properties=["BoxCollider"])
    assert project.object("Globe")["components"][-1]["type"] == "BoxCollider"


def test_the_editor_follows_open_scene_unless_it_has_unsaved_changes(project, call, unity):
    call("open_scene", path=UNITY.other_scene)
    assert unity("names") == "Floor"
    unity("rename", "Floor", "Mine")
    assert "unsaved" in str(call("open_scene", path=UNITY.scene)["warnings"])
    assert (unity("names"), project.object("Door")["path"]) == ("Mine", "/Level/Door")


def test_the_persons_scene_and_selection_are_the_agents(project, call, unity):
    unity("select", "Coin", "Door")
    assert [each["name"] for each in call("get_selection")["gameObjects"]] == ["Coin", "Door"]
    call("set_selection", targets=["Player"])
    assert unity("selected") == "Player"
    unity("open", UNITY.other_scene)
    assert "Floor" in call("scene_tree")


def test_edits_from_before_play_are_undone_and_redone_after_it(project, call, scene_text):
    before = scene_text()
    call("call_tools", calls=SEVERAL)
    after = scene_text()
    call("play_start")
    call("delete_game_object", target="Lamp")
    call("play_stop")
    call("undo")
    assert (scene_text(), project.children("Lamp")) == (before, ["Bulb"])
    call("redo")
    assert (scene_text(), project.children("Lamp")) == (after, [])


@pytest.mark.parametrize("edit", [SEVERAL[0], step("undo")], ids=["edit", "undo"])
def test_turning_edits_off_takes_back_what_a_running_call_did_in_the_editor(project, call, meanwhile, scene_text, edit):
    project.set("speed", 4)
    before = scene_text(), call("get_history")
    person = threading.Thread(target=lambda: call.editor.preferences.override(allow_edits=False))
    with pytest.raises(Forbidden, match="turned off while"):
        call("call_tools", calls=[edit, meanwhile(lambda: (person.start(), person.join()))])
    assert (scene_text(), call("get_history")) == before
