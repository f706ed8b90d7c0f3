"""What Unity does by itself around a call, and what its serialized properties hide."""

import os
import time

import pytest

from scenewright.errors import Conflict
from tests.engines.unity.link.editor import add_probe
from tests.pictures import shoot
from tests.projects import UNITY, opened, step, unity_project
from tests.waiting import until


def test_a_light_under_urp_gets_its_data_in_our_step_and_can_be_undone(project, call, unity):
    unity("set", "IsUniversal", True)
    before = unity("names")
    call("create_game_object", name="Sun", components=[{"type": "Light"}])
    assert project.object("Sun")["components"][-1]["type"] == "UniversalAdditionalLightData"
    call("undo")
    assert unity("names") == before


def test_what_an_inspector_adds_is_ours_only_while_no_person_can_have_done_it(project, call, unity):
    unity("set", "InspectsColliders", True)
    for is_unfocused in (True, False):
        unity("set", "IsUnfocused", is_unfocused)
        call("create_game_object", name="Box", components=[{"type": "BoxCollider"}])
        until(lambda: len(project.object("Box")["components"]) == 3)
        if is_unfocused:
            call("undo")
            assert "Box" not in unity("names")
    assert "a person's own edit" in project.refuses("undo", Conflict)


def test_undo_passes_a_selection_in_a_translated_editor(call, unity):
    unity("set", "IsTranslated", True)
    call("rename_game_object", target="Door", newName="Gate")
    unity("select", "Coin")
    call("undo")
    assert "Door" in unity.listed("names")


def test_a_dry_run_leaves_a_clean_scene_clean_and_a_changed_one_changed(project, call, unity):
    for mark in ("False", "True"):
        call.editor.call("delete_game_object", {"target": "Level"}, dry_run=True)
        assert unity("dirty") == mark
        project.set("speed", 4)


def test_auto_save_waits_for_the_end_of_a_call_and_never_sees_a_dry_run(call, unity, meanwhile):
    unity("stage", UNITY.prefab)
    unity("set", "SavesStage", True)
    calls = [step("create_game_object", name="Shade"), meanwhile(lambda: time.sleep(0.1))]
    call.editor.call("call_tools", {"calls": calls}, dry_run=True)
    assert (unity("ready"), unity("get", "AutoSaves")) == ("", "0")
    call("call_tools", calls=[*calls, calls[0]])
    until(lambda: unity("get", "AutoSaves") == "1")


def test_a_missing_reference_reads_as_it_does_in_the_file(project, call, unity):
    project.set("paint", UNITY.material)
    call("save_scene")
    unity("open", UNITY.other_scene)
    call("delete_asset", path=UNITY.material, force=True)
    on_file = project.value("paint", scene=UNITY.scene)
    unity("reset", UNITY.scene)
    assert project.value("paint", scene=UNITY.scene) == on_file is not None


def test_a_game_picture_has_the_overlay_ui_and_leaves_the_canvas_as_it_was(project, call):
    def brightness():
        return shoot(call, width=64, height=64)[0][20, 40].max()

    call("add_component", target="Camera", componentType="Camera")
    without = brightness()
    call("create_ui", kind="button")
    mode = project.value("renderMode", "Canvas", "Canvas")
    assert (without, brightness(), project.value("renderMode", "Canvas", "Canvas")) == (255, 128, mode)


def test_a_kind_that_cannot_be_read_is_named_and_never_written(project, call):
    (project.root / "Assets/Novelties.cs").write_text(
        "class Novelties : UnityEngine.MonoBehaviour { public int after; }"
    )
    (project.root / "Assets/Novelties.cs.meta").write_text(f"fileFormatVersion: 2\nguid: {'7a' * 16}\n")
    call("compile_status", refresh=True)
    call("add_component", target="Door", componentType="Novelties")
    call("set_component_property", target="Door", componentType="Novelties", propertyName="after", value=8)
    read = call("get_component", target="Door", componentType="Novelties")
    values = {name: field["value"] for name, field in read["fields"].items()}
    assert (values["managed"], values["buffer"], values["after"]) == ({"speed": 1.5}, {"size": 4}, 8)
    assert {"entity", "scene", "loadable"}.isdisjoint(values)
    assert "entity (EntityId), scene (LoadableSceneId), loadable (LoadableObjectId)" in read["warnings"][0]


def test_a_hash_is_read_and_set_as_its_text(project, call):
    add_probe(call)
    project.set("hash.Hash", "0f" * 16, "Player", "ScenewrightProbe")
    assert project.value("hash.Hash", "Player", "ScenewrightProbe") == "0f" * 16


def test_the_guard_names_safe_mode_when_the_link_is_installed_and_silent(tmp_path):
    root = unity_project(tmp_path)
    (root / "Packages/com.scenewright.link").mkdir(parents=True)
    (root / "Library").mkdir()
    (root / "Library/EditorInstance.json").write_text(f'{{"process_id": {os.getpid()}}}')
    with opened(root) as call, pytest.raises(Conflict, match="Safe Mode"):
        call("create_game_object", name="Post")
