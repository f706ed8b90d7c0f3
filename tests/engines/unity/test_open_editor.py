"""Scenes that a running Unity may have open are not changed on disk."""

import json
import os
import subprocess
import sys

import pytest

from scenewright import ToolError
from tests.projects import UNITY, contents, opened, unity_project


@pytest.fixture
def root(tmp_path):
    root = unity_project(tmp_path)
    (root / "Library").mkdir(exist_ok=True)
    return root


def run_editor(root, process_id):
    (root / "Library/EditorInstance.json").write_text(json.dumps({"process_id": process_id}))


def rename(root, scene=UNITY.scene, name="Door", **options):
    with opened(root, **options) as call:
        return call("rename_game_object", scene=scene, name=name, newName="Gate")["files"]


def test_a_scene_is_refused_with_the_ways_out_and_a_prefab_is_not(root):
    run_editor(root, os.getpid())
    before = contents(root)
    with pytest.raises(ToolError, match=r"scenewright link.*close the scene.*--edit-while-open"):
        rename(root)
    assert contents(root) == before
    assert rename(root, UNITY.prefab, "Bulb") == [UNITY.prefab]
    assert rename(root, edit_while_open=True) == [UNITY.scene]


def test_what_a_closed_editor_left_behind_proves_nothing(root):
    with subprocess.Popen([sys.executable, "-c", ""]) as gone:
        run_editor(root, gone.pid)
    (root / "Temp").mkdir()
    (root / "Temp/UnityLockfile").touch()
    assert rename(root) == [UNITY.scene]


def test_a_scene_that_this_editor_lists_as_closed_is_edited(root):
    run_editor(root, os.getpid())
    listed = root / "Library/LastSceneManagerSetup.txt"
    listed.write_text(f"sceneSetups:\n- path: {UNITY.other_scene}\n  isLoaded: 1\n  isActive: 1\n")
    with pytest.raises(ToolError, match="Unity is open"):
        rename(root, UNITY.other_scene, "Floor")
    assert rename(root) == [UNITY.scene]
    os.utime(listed, (0, 0))
    with pytest.raises(ToolError, match="Unity is open"):
        rename(root, name="Camera")
