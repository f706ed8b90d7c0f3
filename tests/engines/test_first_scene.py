"""The scene that calls default to when nobody has opened one."""

import json
import shutil

import pytest

from tests.projects import SBOX, UNITY, opened, sbox_project, unity_project

LFS_POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n"


def move(root, path, new_path):
    for ending in ("", ".meta"):
        (root / f"{path}{ending}").rename(root / f"{new_path}{ending}")


def test_the_builds_scene_is_found_by_guid_even_if_another_has_taken_its_path(tmp_path):
    root = unity_project(tmp_path)
    move(root, UNITY.scene, "Assets/Scenes/Start.unity")
    move(root, UNITY.other_scene, UNITY.scene)
    with opened(root) as call:
        assert call("editor_status")["openScene"] == "Assets/Scenes/Start.unity"
        assert {each["name"]: each["buildIndex"] for each in call("list_scenes")["scenes"]} == {"Main": -1, "Start": 0}


def test_the_builds_path_counts_when_no_scene_has_its_guid(tmp_path):
    root = unity_project(tmp_path)
    shutil.copy(root / UNITY.scene, root / "Assets/A.unity")
    (root / f"{UNITY.scene}.meta").write_text(f"fileFormatVersion: 2\nguid: {'ab' * 16}\n")
    with opened(root) as call:
        assert call("editor_status")["openScene"] == UNITY.scene


@pytest.mark.parametrize(("make", "paths"), [(unity_project, UNITY), (sbox_project, SBOX)])
def test_without_a_start_scene_it_is_the_projects_own_and_one_that_can_be_read(tmp_path, make, paths):
    root, extension = make(tmp_path), paths.scene.rpartition(".")[2]
    (root / "ProjectSettings/EditorBuildSettings.asset").unlink(missing_ok=True)
    for file in root.glob("*.sbproj"):
        file.write_text(json.dumps(json.loads(file.read_text()) | {"Metadata": {}}))
    for folder in ("Assets/Plugins/Tween", "Assets/Kit/Examples & Extras", "Assets/Samples/Input/1.0"):
        (root / folder).mkdir(parents=True)
        shutil.copy(root / paths.scene, root / folder / f"Show.{extension}")
    (root / f"Assets/Arena.{extension}").write_text(LFS_POINTER)
    with opened(root) as call:
        assert call("editor_status")["openScene"] == paths.scene
