"""Tests, builds and bakes, which go on in the editor between calls."""

import pytest

from scenewright import Forbidden, InvalidArgument, NotFound, ToolError
from scenewright.errors import Conflict
from tests.projects import UNITY, opened


@pytest.mark.parametrize("is_unfocused", [False, True])
def test_tests_run_across_a_reload_and_end_only_once_the_scenes_are_back(project, call, unity, is_unfocused):
    unity("set", "IsUnfocused", is_unfocused)
    result = call("run_tests", filter="doors.itfail")
    assert (result["success"], result["total"], result["failures"][0]["name"]) == (False, 1, "Doors.ItFailed")
    assert project.set("speed", 4)["saved"] is False
    assert "save_scene" in project.refuses("run_tests", InvalidArgument)


def test_a_long_run_is_polled_from_any_process_and_nothing_changes_meanwhile(project, call, unity):
    with unity.holding(reloads=False):
        started = call("run_tests", timeout=0.5)
        assert (started["state"], "success" in started) == ("running", False)
        assert project.object("Door")["path"] == "/Level/Door"
        assert call("editor_status")["job"] == started["job"]
        for tool, arguments in [("rename_game_object", {"target": "Door", "newName": "Gate"}), ("run_tests", {})]:
            assert started["job"] in project.refuses(tool, Conflict, **arguments)
    with opened(project.root, allow_edits=False) as other:
        assert other("get_job", job=started["job"])["total"] == 2
    assert "only its latest" in project.refuses("get_job", NotFound, job="tests-0")


def test_a_build_holds_the_editor_and_is_still_polled(project, call, unity):
    with unity.holding():
        assert call("build_player", target="windows", development=True, timeout=0.2)["state"] == "running"
        assert call("get_job", timeout=0)["state"] == "running"
    built = call("get_job")
    assert (built["success"], built["path"].rpartition("/")[0]) == (True, "Builds/StandaloneWindows64")
    assert built["path"].endswith(".exe")
    assert (project.root / built["path"]).read_text() == f"Development {UNITY.scene}"


def test_a_build_that_cannot_be_made_says_why(project, call):
    assert "StandaloneLinux64" in project.refuses("build_player", target="web")
    for folder in ("Assets/Build", "assets", ".", ".git", "../Out"):
        project.refuses("build_player", ToolError, folder=folder)
    with opened(project.root) as other, pytest.raises(Forbidden, match="--allow-commands"):
        other("build_player")
    settings = project.root / "ProjectSettings/EditorBuildSettings.asset"
    settings.write_text(settings.read_text().replace("Main", "Gone"))
    failed = call("build_player")
    assert (failed["success"], "incorrect path" in failed["errors"][0]) == (False, True)


def test_a_lighting_bake_shows_progress_and_can_be_cancelled(project, call, unity):
    with unity.holding():
        assert call("bake", what="lighting", timeout=0.3)["progress"] == 0.5
        assert call("cancel_job")["state"] == "cancelled"
    baked = call("bake", what="lighting")
    assert (baked["success"], baked["lightmaps"], unity("dirty")) == (True, 1, "True")


def test_a_navmesh_bake_needs_a_surface_and_names_its_data(project, call):
    assert "NavMeshSurface" in project.refuses("bake", ToolError, what="navMesh")
    (project.root / "Packages").mkdir(exist_ok=True)
    (project.root / "Packages/manifest.json").write_text('{"dependencies": {"com.unity.ai.navigation": "1.1.5"}}')
    call("add_component", target="Level", componentType="NavMeshSurface")
    (surface,) = call("bake", what="navMesh")["surfaces"]
    assert (surface["object"], (project.root / surface["data"]).exists()) == ("Level", True)


def test_changed_scripts_are_compiled_before_a_job(project):
    (project.root / "Assets/Broken.cs").write_text("#error no")
    assert "compile_status" in project.refuses("run_tests")
