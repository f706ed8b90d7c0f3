"""Long paths, letter case and drive letters, through the tools."""

import os
import sys
from pathlib import Path

import pytest

from scenewright import ToolError
from scenewright.store.long_paths import extended
from tests.projects import contents
from tests.systems import IS_WINDOWS, windows_only

DEEP = "Assets/" + "/".join(["a rather long name of a folder"] * 9)


@pytest.fixture
def limited(monkeypatch):
    """Refuses what Windows does with its long paths off, as they are by default. Wine has no such limit."""

    def limiting(act):
        def limited_act(*paths, **options):
            for path in (os.fspath(each) for each in paths[:2] if isinstance(each, str | os.PathLike)):
                if len(path) >= 260 and not path.startswith("\\\\?\\"):
                    raise FileNotFoundError(2, "The path is too long", path)
            return act(*paths, **options)

        return limited_act

    for name in ("stat", "lstat", "scandir", "listdir", "open", "mkdir", "rmdir", "replace", "unlink") * IS_WINDOWS:
        monkeypatch.setattr(os, name, limiting(getattr(os, name)))
    monkeypatch.setattr("builtins.open", limiting(open) if IS_WINDOWS else open)


def test_a_path_past_260_characters_is_written_found_checked_and_undone(project, call, limited):
    before, problems = contents(project.root), call("validate_project")["total"]
    moved = f"{DEEP}/lamp.prefab"
    call("move_asset", path=project.paths.prefab, newPath=moved)
    assert Path(extended(str(project.root / moved))).is_file()
    call("rename_game_object", scene=moved, target="Bulb", newName="Globe")
    assert (project.children("Lamp"), call("validate_project")["total"]) == (["Globe"], problems)
    assert project.paths.scene in str(call("find_references", path=moved))
    call("undo", steps=2)
    assert contents(project.root) == before


def test_a_rename_that_changes_only_the_letter_case_goes_through_a_third_name(project, call):
    before, folder = contents(project.root), project.root / "Assets"
    assert "third name" in project.refuses("move_asset", path=project.paths.prefab, newPath="Assets/LAMP.prefab")
    call("move_asset", path=project.paths.prefab, newPath="Assets/third.prefab")
    call("move_asset", path="Assets/third.prefab", newPath="Assets/LAMP.prefab")
    assert [each.name for each in folder.iterdir() if each.name.lower() == "lamp.prefab"] == ["LAMP.prefab"]
    assert project.children("Lamp") == ["Bulb"]
    project.refuses("undo", ToolError, steps=2)  # As one step, that too would change only the case.
    call("undo")
    call("undo")
    assert contents(project.root) == before


@windows_only
def test_a_path_may_have_its_drive_and_its_names_in_any_case(project, call):
    whole = str(project.file)
    for spelling in (whole.swapcase(), whole.replace("\\", "/"), extended(whole), project.paths.scene.upper()):
        assert call("create_game_object", name="Post", scene=spelling)["files"] == [project.paths.scene]
    assert project.paths.scene in contents(project.root)
    for elsewhere in ("Y:\\Assets\\Main.unity", "Y:Main.unity", sys.executable):
        project.refuses("scene_tree", ToolError, scene=elsewhere)


@windows_only
def test_a_scene_that_another_program_holds_is_read_and_its_edit_is_refused_whole(project, call):
    with project.file.open("rb"):
        assert project.children("Lamp") == ["Bulb"]
        assert "Close the program that holds it" in project.refuses("create_game_object", ToolError, name="Post")
    assert call("create_game_object", name="Post")["step"]
