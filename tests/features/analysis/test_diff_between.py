"""Two revisions, the summary for a pull request, pictures, and swaps of prefab."""

import json
import re

import numpy as np
import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt
from PIL import Image

from scenewright import NotFound
from scenewright.cli import scenewright
from scenewright.features.analysis.diff_markdown import markdown
from tests.features.analysis.repositories import commit, git
from tests.features.analysis.test_diff import changes, command, replace_in
from tests.projects import contents

KEYS = ("change", "object", "component", "old", "new")


@pytest.fixture
def top(project):
    (project.root.parent / ".gitignore").write_text("Library/\n.sbox/\n")
    commit(project.root.parent)
    return project.root.parent


def test_each_revision_has_its_own_prefabs_scripts_and_names(project, call, top):
    script = project.root / project.pick("Assets/Patrol.cs", "Code/Patrol.cs")
    declared = project.pick(b"public Mood mood;", b"[Property] public Mood Mood { get; set; }")
    script.write_bytes(script.read_bytes().rstrip()[:-1] + b"public enum Mood { Calm, Angry } " + declared + b" }")
    project.set("mood", "Calm")
    project.set("mood", "Angry")
    commit(top)
    project.set("mood", "Calm")
    project.set("paint", project.paths.material)
    project.set("isTrigger", True, "Bulb", "BoxCollider")
    commit(top)
    expected = [("/Lamp/Bulb", False, True), ("/Player", "Angry", "Calm"), ("/Player", None, project.paths.material)]
    assert sorted(changes(project, "object", "old", "new", revision="HEAD~1"), key=str) == expected

    replace_in(script, b"Calm, Angry", b"Idle, Hunting")
    call("rename_game_object", target="Bulb", newName="Tube", scene=project.paths.prefab)
    project.set("isTrigger", True, "Tube", "BoxCollider", scene=project.paths.prefab)
    call("move_asset", path=project.paths.material, newPath=project.paths.material.replace("ed.", "ust."))
    commit(top)
    call("delete_game_object", target="Player")
    (project.root / project.paths.other_scene).unlink()
    before = contents(top)
    for asked in ({"revision": "HEAD~2", "toRevision": "HEAD~1"}, {"revision": "HEAD~2..HEAD~1"}):
        assert sorted(changes(project, "object", "old", "new", path=".", **asked), key=str) == expected
    assert changes(project, path=project.paths.other_scene, revision="HEAD~2", toRevision="HEAD") == []
    assert "patrol.mood: angry -> calm" in command("HEAD~2", "HEAD~1", "--project", project.root).lower()
    assert command("HEAD", "HEAD", "--project", project.root) == "No changes from HEAD to HEAD.\n"
    assert contents(top) == before


def test_three_dots_leave_out_what_the_other_branch_did_since(project, call, top):
    git(top, "branch", "work")
    git(top, "branch", "-m", "main")
    call("delete_game_object", target="Camera")
    commit(top)
    git(top, "checkout", "-q", "work")
    call("rename_game_object", target="Door", newName="Gate")
    commit(top)
    assert changes(project, "change", revision="main...work") == [("renamed",)]
    assert changes(project, "change", revision="main", toRevision="work") == [("added",), ("renamed",)]
    assert "no revision 'nowhere'" in project.refuses("diff_scene", NotFound, toRevision="nowhere")
    git(top, "checkout", "-q", "--orphan", "alone")
    commit(top)
    assert "no commit in common" in project.refuses("diff_scene", NotFound, revision="main...alone")


def test_a_scene_outside_the_assets_is_said_not_to_be_compared(project, call, top):
    name = project.paths.scene.rpartition("/")[2]
    (project.root / name).write_bytes(project.file.read_bytes())
    commit(top)
    assert name in call("diff_scene", path=".", revision="HEAD~1..HEAD")["warnings"][0]


def _lantern(project, call):
    """A copy of the Lamp prefab whose bulb is a trigger with a body, and which has a wick."""
    path = project.paths.prefab.replace("amp.", "antern.")
    call("copy_asset", path=project.paths.prefab, newPath=path)
    project.set("isTrigger", True, "Bulb", "BoxCollider", scene=path)
    call("add_component", target="Bulb", componentType="Rigidbody", scene=path)
    call("create_game_object", name="Wick", parent="Bulb", scene=path)
    return path


def _inside_the_swap(project, path):
    return [
        ("property", "/Lamp", None, project.paths.prefab, path),
        ("property", "/Lamp/Bulb", "BoxCollider", False, True),
        ("componentAdded", "/Lamp/Bulb", "Rigidbody", None, None),
        ("added", "/Lamp/Bulb/Wick", None, None, None),
    ]


def test_a_replaced_instance_shows_the_values_that_came_with_its_prefab(project, call, top):
    path = _lantern(project, call)
    project.set("target", "Bulb")
    call("create_game_object", name="Moth", parent="Bulb")
    commit(top)
    call("replace_with_prefab", targets=["Lamp"], prefabPath=path)
    whole = [(kind, "/Lamp", None, None, None) for kind in ("removed", "added")]
    assert changes(project, *KEYS) == whole + _inside_the_swap(project, path)


def test_an_instance_that_keeps_its_id_shows_a_swap_but_not_a_move_of_its_prefab(project, call, top):
    lamp = (project.root / project.paths.prefab).read_bytes()
    path = _lantern(project, call)
    commit(top)
    if project.engine == "unity":
        replace_in(
            project.file, b"b2" * 16, re.search(rb"guid: (\w+)", (project.root / f"{path}.meta").read_bytes())[1]
        )
    else:  # A copy that was made outside the editor has the guids of its original.
        ids = (re.findall(rb'"__guid": "(.*?)"', each) for each in ((project.root / path).read_bytes(), lamp))
        for new, old in zip(*ids, strict=False):
            replace_in(project.root / path, new, old)
        commit(top)
        replace_in(project.file, b"lamp.prefab", b"lantern.prefab")
        if (meta := project.root / f"{path}.meta").exists():
            guids = (json.loads(each.read_bytes())["guid"] for each in (meta.with_name("lamp.prefab.meta"), meta))
            replace_in(project.file, *map(str.encode, guids))
    assert changes(project, *KEYS) == _inside_the_swap(project, path)
    commit(top)
    call("move_asset", path=path, newPath=path.replace("antern.", "ight."))
    assert changes(project, *KEYS) == []


def test_unrelated_instances_at_the_origin_are_no_swap(project, call, top):
    path = _lantern(project, call)
    call("set_transform", target="Lamp", position=[0, 0, 0])
    commit(top)
    call("delete_game_object", target="Lamp")
    call("instantiate_prefab", prefabPath=path, name="Other")
    assert changes(project, "change", "object") == [("removed", "/Lamp"), ("added", "/Other")]


def test_names_stay_text_in_the_summary(project, call, top):
    name = "``` <img src=x> [a](b) @all #1 | *b* Ünï"
    call("rename_game_object", target="Door", newName=name)
    project.set("label", "one\n```\n# two")
    scene = project.paths.other_scene.replace("ther.", "ther `[a](b)` _c_ @all.")
    call("move_asset", path=project.paths.other_scene, newPath=scene)
    call("create_game_object", name="Rug", scene=scene)
    git(top, "tag", "<b>`v1`")
    page = command("<b>`v1`", "--format", "markdown", "--project", project.root)
    blocks = MarkdownIt().enable("table").parse(page)
    tokens = [each for block in blocks for each in block.children or [block]]
    plain = {"heading_open", "heading_close", "paragraph_open", "paragraph_close", "text", "code_inline", "fence"}
    assert {each.type for each in tokens} == plain
    spans = [each.content for each in tokens if each.type == "code_inline"]
    assert spans == ["<b>`v1`", project.paths.scene, scene, project.paths.other_scene]
    assert f"~ /Level/{name}\n" in next(each.content for each in tokens if each.type == "fence")
    assert "2 files: 1 object added, 1 object renamed or moved, 1 value changed." in page
    assert not any("@" in each.content for each in tokens if each.type == "text")


def test_a_huge_summary_fits_a_comment_and_says_what_it_leaves_out():
    added = [
        {"path": f"Assets/{file}.unity", "change": "added", "object": f"/{'x' * 99}{at}", "id": str(at)}
        for file in range(40)
        for at in range(50)
    ]
    page = markdown({"revision": "main", "changes": added, "respelledFiles": 0})
    assert len(page) < 65_536
    assert "2,000 objects added" in page
    assert "and 10 more lines" in page
    assert f"no room for {40 - page.count('### ')} more files" in page


def test_pictures_are_from_one_camera_and_of_each_revision(project, call, top, tmp_path_factory):
    (x, y), folder = project.pick((2, 0), (0, 100)), tmp_path_factory.mktemp("pictures") / "new (1)"
    for name, position in (("Still", [0, 0, 0]), ("Mover", [x, y, 0])):
        call("create_game_object", name=name, primitive="cube", position=position)
    commit(top)
    call("set_transform", target="Mover", position=[-x, -y, 0])
    call("rename_game_object", target="Floor", newName="Ground", scene=project.paths.other_scene)
    commit(top)
    call("delete_game_object", target="Still")
    arguments = ("HEAD~1", "HEAD", "--project", project.root, "--pictures", folder)
    moved, renamed = json.loads(command(*arguments, "--format", "json"))["pictures"]
    assert renamed == {"path": project.paths.other_scene, "note": "No difference shows in what can be drawn."}
    before, after = (np.asarray(Image.open(moved[side])).astype(int) for side in ("before", "after"))
    differs = np.abs(before - after).sum(axis=2) > 30
    # The cube that stays is in the middle of both, and the other goes from one side of it to the other.
    height, width = differs.shape
    assert not differs[height // 2 - 9 : height // 2 + 9, width // 2 - 9 : width // 2 + 9].any()
    assert np.abs(before[height // 2, width // 2] - before[height // 2, 0]).sum() > 30
    assert min(differs[:, : width // 2].mean(), differs[:, width // 2 :].mean()) > 0.01
    tokens = MarkdownIt().enable("table").parse(command(*arguments, "--format", "markdown"))
    assert sum(each.type == "image" for block in tokens for each in block.children or ()) == 2

    unusable = ["diff", *map(str, arguments[:-1]), f"{moved['before']}/inside"]
    assert "cannot be written" in str(CliRunner().invoke(scenewright, unusable).exception)
