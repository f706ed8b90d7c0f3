from datetime import UTC, datetime, timedelta
from pathlib import PurePosixPath

import pytest

from scenewright.errors import Conflict, InvalidArgument, NotFound
from tests.projects import contents, opened, sbox_project, unity_project


@pytest.fixture(params=[unity_project, sbox_project])
def root(request, tmp_path):
    return request.param(tmp_path / "game")


def test_undo_restores_every_byte_even_after_a_restart_and_redo_brings_the_edit_back(root):
    before = contents(root)
    with opened(root) as call:
        edit = call("create_game_object", name="Windmill")
    after = contents(root)
    with opened(root) as call:
        result = call("undo")
        assert contents(root) == before != after
        assert [(step["step"], step["tool"]) for step in result["undone"]] == [(edit["step"], "create_game_object")]
        assert result["files"] == edit["files"]
        assert "Windmill" not in call("scene_tree")
        assert call("redo")["redone"] == result["undone"]
        assert contents(root) == after
        assert "Windmill" in call("scene_tree")


@pytest.mark.parametrize("moved", ["scene", "folder"])
def test_the_open_scene_and_the_selection_follow_a_move_that_is_undone_and_redone(root, moved):
    with opened(root) as call:
        first = call("editor_status")["openScene"]
        call("set_selection", targets=["Door"])
        path = PurePosixPath(first)
        old, new = (path, path.with_stem("Renamed")) if moved == "scene" else (path.parent, "Assets/Levels")
        call("move_asset", path=str(old), newPath=str(new))
        second = call("editor_status")["openScene"]
        call("rename_game_object", target="Door", newName="Gate")
        for tool, scene, name in (("undo", first, "Door"), ("redo", second, "Gate")):
            call(tool, steps=2)
            assert call("editor_status")["openScene"] == scene
            assert name in call("scene_tree") and name in str(call("get_selection"))
        assert first != second


def test_history_lists_the_newest_first_and_pages(root):
    with opened(root) as call:
        assert call("get_history") == {"steps": [], "total": 0}
        for name in "ABC":
            files = call.editor.call("create_game_object", {"name": name}, client=f"agent {name}").data["files"]
        call("undo")
        page = call("get_history", limit=2)
        assert [(step["step"], step["client"], step["undone"], step["files"]) for step in page["steps"]] == [
            (3, "agent C", True, files),
            (2, "agent B", False, files),
        ]
        assert page["total"] == 3
        assert datetime.now(UTC) - datetime.fromisoformat(page["steps"][0]["time"]) < timedelta(hours=1)
        assert [step["step"] for step in call("get_history", offset=2)["steps"]] == [1]


def test_undoing_more_steps_than_there_are_says_so(root):
    with opened(root) as call:
        call("create_game_object", name="Windmill")
        assert call("undo", steps=5)["warnings"] == ["There was only 1 to undo, not 5."]
        with pytest.raises(NotFound, match="nothing to undo"):
            call("undo")
        with pytest.raises(InvalidArgument, match="1 or more"):
            call("redo", steps=0)


def test_undo_refuses_a_scene_that_someone_saved_since(root):
    with opened(root) as call:
        (scene,) = call("create_game_object", name="Windmill")["files"]
        saved = (root / scene).read_bytes().replace(b"Windmill", b"Gate")
        (root / scene).write_bytes(saved)
        with pytest.raises(Conflict, match=f"{scene} changed since"):
            call("undo")
    assert (root / scene).read_bytes() == saved
