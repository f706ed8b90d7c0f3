"""diff_scene, `scenewright diff`, and the summaries of dry runs and history steps."""

import hashlib
import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from scenewright import InvalidArgument, NotFound
from scenewright.cli import scenewright
from tests.features.analysis.repositories import commit, git
from tests.projects import UNITY, contents, opened, sbox_project, unity_project


@pytest.fixture
def top(project):
    """The repository, of which the project is a subfolder."""
    commit(project.root.parent)
    return project.root.parent


def changes(project, *keys, **arguments):
    return [tuple(each.get(key) for key in keys) for each in project.call("diff_scene", **arguments)["changes"]]


def command(*arguments):
    result = CliRunner().invoke(scenewright, ["diff", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def replace_in(file, old, new):
    assert old in file.read_bytes()
    file.write_bytes(file.read_bytes().replace(old, new))


def test_each_kind_of_edit_is_named_by_path(project, call, top):
    call("delete_game_object", target="Camera")
    call("instantiate_prefab", prefabPath=project.paths.prefab, name="Spare")
    call("rename_game_object", target="Secret", newName="Vault")
    call("move_game_object", target="Coin", newParent="Door", keepWorld=False)
    call("move_game_object", target="Vault", siblingIndex=0)
    call("add_component", target="/Lamp/Bulb", componentType="Rigidbody")
    call("remove_component", target="Player", componentType="Rigidbody")
    assert changes(project, "change", "object", "component", "old", "new") == [
        ("removed", "/Camera", None, None, None),
        ("componentAdded", "/Lamp/Bulb", "Rigidbody", None, None),
        ("moved", "/Level/Door/Coin", None, "/Level/Secret/Coin", "/Level/Door/Coin"),
        ("renamed", "/Level/Vault", None, "Secret", "Vault"),
        ("reordered", "/Level/Vault", None, 3, 0),
        ("componentRemoved", "/Player", "Rigidbody", None, None),
        ("added", "/Spare", None, None, None),
    ]
    assert changes(project, "object", offset=1, limit=1) == [("/Lamp/Bulb",)]


def test_properties_show_references_by_name_and_only_the_items_that_changed(project, call, top):
    project.set("paint", project.paths.material)
    project.set("target", "Bulb")
    project.set("isTrigger", True, "Bulb", "BoxCollider")
    call("edit_list", target="Player", componentType="Patrol", property="waypoints", operation="remove", index=0)
    found = {name.lower().removeprefix("m_"): rest for name, *rest in changes(project, "property", "old", "new")}
    assert found.pop("waypoints[0]")[1] is None
    assert found == {
        "istrigger": [False, True],
        "paint": [None, project.paths.material],
        "target": ["/Level/Door", "/Lamp/Bulb"],
    }


def test_a_change_to_a_prefab_is_shown_once_under_the_prefab(project, call, top):
    project.set("isTrigger", True, "Bulb", "BoxCollider", scene=project.paths.prefab)
    call("create_game_object", name="Wire", scene=project.paths.prefab)
    call("set_game_object_active", target="Lamp", active=False)
    assert changes(project, "path", "object", path=".") == sorted(
        [(project.paths.prefab, "/Lamp/Bulb"), (project.paths.prefab, "/Lamp/Wire"), (project.paths.scene, "/Lamp")]
    )


def test_a_prefabs_part_that_an_instance_removes_is_removed(project, call, top):
    call("delete_game_object", target="Bulb")
    assert changes(project, "change", "object") == [("removed", "/Lamp/Bulb")]


def test_order_spelling_and_line_endings_are_no_change(project, top):
    text = project.file.read_text()
    if project.engine == "unity":
        head, *documents = re.split(r"(?m)^(?=--- )", text)
        text = head + "".join(reversed(documents)).replace("x: 1,", "x: 1.0,").replace("wait: 0.5", "wait: .5")
        text = text.replace("label: night watch", "label: 'night watch'").replace("Drag: 0.05", "Drag: 0.0500000007")
    else:
        text = json.dumps(json.loads(text), sort_keys=True).replace('"1,2,3"', '"1.0,2,3"').replace("2.5", "25e-1")
    project.file.write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    result = project.call("diff_scene")
    assert (result["changes"], result["respelledFiles"], result["respelled"]) == ([], 1, [project.paths.scene])
    assert command("--project", project.root).endswith(f"bookkeeping:\n  {project.paths.scene}\n")


def test_a_property_that_a_newer_unity_saves_is_a_change_only_if_it_is_not_at_its_default(tmp_path):
    root = unity_project(tmp_path)
    with opened(root) as call:
        call("add_component", target="Camera", componentType="BoxCollider")
    scene = root / UNITY.scene
    newer = scene.read_bytes()
    scene.write_bytes(re.sub(rb"  m_(ProvidesContacts|LayerOverridePriority): 0\n", b"", newer))
    commit(root)
    scene.write_bytes(newer.replace(b"m_LayerOverridePriority: 0", b"m_LayerOverridePriority: 3", 1))
    assert b"m_ProvidesContacts: 0" in newer
    assert command("--project", root).splitlines()[2:] == ["      BoxCollider.m_LayerOverridePriority: (none) -> 3"]


def test_a_checkout_with_autocrlf_shows_only_real_changes(project, top):
    git(top, "clone", "-q", "-c", "core.autocrlf=true", ".", "clone")
    root = top / "clone/game"
    assert b"\r\n" in (root / project.paths.scene).read_bytes()
    assert command("--project", root) == "No changes since HEAD.\n"
    replace_in(root / project.paths.scene, b"2.5", b"7")
    lines = command("--project", root).lower().splitlines()
    assert lines == [project.paths.scene.lower(), "  ~ /player", "      patrol.speed: 2.5 -> 7"]


def test_added_deleted_and_renamed_files_are_told_apart_staged_or_not(project, call, top):
    paths = project.paths
    moved, made = paths.other_scene.replace("Assets/", "Assets/Öld files/"), paths.scene.replace("ain", "ade")
    call("move_asset", path=paths.other_scene, newPath=moved)
    call("rename_game_object", target="Floor", newName="Ground", scene=moved)
    call("copy_asset", path=paths.scene, newPath=made)
    call("delete_asset", path=paths.material)
    for _ in range(2):
        found = changes(project, "path", "change", "old", path="Assets")
        assert {each for each in found if each[1] != "added"} == {
            (paths.material, "fileDeleted", None),
            (made, "fileAdded", None),
            (moved, "fileRenamed", paths.other_scene),
            (moved, "renamed", "Floor"),
        }
        git(top, "add", "-A")
    assert ("/Level/Secret/Coin",) in changes(project, "object", path=made)
    assert changes(project, "change", path=paths.material) == [("fileDeleted",)]


def test_an_older_revision_names_an_asset_that_has_gone_since(project, call, top):
    project.set("paint", project.paths.material)
    commit(top)
    project.set("paint", None)
    call("delete_asset", path=project.paths.material)
    commit(top)
    assert changes(project) == changes(project, revision="HEAD~2") == []
    assert changes(project, "old", "new", revision="HEAD~1") == [(project.paths.material, None)]


def test_assets_and_settings_are_compared_by_property(project, call, top):
    if project.engine == "unity":
        call("add_tag", name="boss")
    else:
        call("asset_write", path=project.paths.material, properties={"shader": "shaders/simple.shader"})
    call("set_scene_settings", properties=project.pick({"fog": True}, {"TimeScale": 2}))
    assert {new for _, new in changes(project, "property", "new", path=".")} == project.pick(
        {True, "boss"}, {2, "shaders/simple.shader"}
    )


def test_an_sbox_project_file_whose_name_is_only_its_extension_is_compared(tmp_path):
    root = sbox_project(tmp_path)
    file = next(root.glob("*.sbproj")).rename(root / ".sbproj")
    commit(root)
    file.write_text(json.dumps(json.loads(file.read_text()) | {"Note": "new"}))
    assert command("--project", root).splitlines() == [".sbproj", "  ~ Note: (none) -> new"]


def test_an_override_is_shown_though_its_prefab_is_missing(tmp_path):
    root = unity_project(tmp_path)
    (root / UNITY.prefab).unlink()
    extra = "    - target: {fileID: 77, guid: %s, type: 3}\n      propertyPath: power\n      value: 3\n"
    extra = (extra % ("b2" * 16) + "      objectReference: {fileID: 0}\n    m_RemovedComponents").encode()
    commit(root)
    replace_in(root / UNITY.scene, b"    m_RemovedComponents", extra)
    assert command("--project", root).splitlines()[1:] == ["  ~ /Lamp", "      &77.power: (none) -> 3"]


def test_an_unreadable_file_is_reported_and_the_rest_compared(project, call, top):
    call("rename_game_object", target="Floor", newName="Ground", scene=project.paths.other_scene)
    replace_in(project.file, b"\n", b"\n<<<<<<< ours\n")
    first, second = call("diff_scene", path=".")["changes"]
    assert (first["change"], second["new"]) == ("unreadable", "Ground")
    assert "conflict" in first["message"]


def test_a_scene_in_git_lfs_is_read_from_the_local_objects(project, top):
    content = project.file.read_bytes()
    name = hashlib.sha256(content).hexdigest()
    project.file.write_text(f"version https://git-lfs.github.com/spec/v1\noid sha256:{name}\nsize {len(content)}\n")
    commit(top)
    project.file.write_bytes(content.replace(b"2.5", b"7"))
    assert "LFS pointer" in changes(project, "message")[0][0]
    (stored := top / ".git/lfs/objects" / name[:2] / name[2:4] / name).parent.mkdir(parents=True)
    stored.write_bytes(content)
    assert changes(project, "old", "new") == [(2.5, 7)]


def test_bad_revisions_and_paths_are_refused_by_name(project):
    assert "not in a git repository" in project.refuses("diff_scene", NotFound)
    commit(top := project.root.parent)
    for revision in ("nowhere", "HEAD~5", "HEAD:game"):
        assert f"no revision '{revision}'" in project.refuses("diff_scene", NotFound, revision=revision)
    for revision in (f"--output={top / 'written'}", "-p", " ", "HEAD\0"):
        assert "is not a revision" in project.refuses("diff_scene", InvalidArgument, revision=revision)
    assert not (top / "written").exists()
    assert "Closest" in project.refuses("diff_scene", NotFound, path=project.paths.scene.replace("ain", "an"))


def test_the_command_writes_nothing_and_never_loads_the_projects_tools(project, call, top):
    (project.root / "McpTools").mkdir()
    (project.root / "McpTools/mark.py").write_text(f"open({str(top / 'loaded')!r}, 'w').close()")
    replace_in(project.file, b"2.5", b"7")
    (project.root / project.paths.prefab).touch()
    before = contents(top)
    result = json.loads(command("HEAD", "--project", project.file.parent, "--format", "json"))
    assert [(each["object"], each["new"]) for each in result["changes"]] == [("/Player", 7)]
    assert "/Player" in command("--textconv", project.file)
    assert contents(top) == before


def test_the_documented_driver_makes_git_show_objects(project, top):
    blocks = re.findall(r"```(\w+)\n(.*?)```", Path("docs/project-wide/diff.md").read_text(encoding="utf-8"), re.S)
    (top / ".gitattributes").write_text(next(text for kind, text in blocks if kind == "gitattributes"))
    git(top, *shlex.split(next(text for _, text in blocks if text.startswith("git config")))[1:])
    project.set("paint", project.paths.material)
    shown = git(top, "diff", "-U0").splitlines()[4:]
    name = project.pick("paint", "Paint")
    assert shown[0].endswith("@@ Object /Player")
    assert shown[1:] == [f"-  Patrol.{name}: null", f"+  Patrol.{name}: {project.paths.material}"]


def test_the_driver_needs_no_project_and_passes_on_what_it_cannot_read(project, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path_factory.mktemp("elsewhere"))
    lone = Path(project.file.name)
    lone.write_bytes(project.file.read_bytes())
    assert "Object /Level/Secret/Coin\n" in command("--textconv", lone)
    lone.write_text("half a file")
    assert command("--textconv", lone) == "half a file"


def test_a_dry_run_gives_a_summary_beside_its_diff(project, call):
    calls = [
        {"name": "rename_game_object", "arguments": {"target": "Door", "newName": "Gate"}},
        {"name": "create_game_object", "arguments": {"name": "Key", "parent": "Gate"}},
    ]
    result = call("call_tools", calls=calls, dryRun=True)
    assert result["summary"].splitlines() == [
        project.paths.scene,
        "  ~ /Level/Gate",
        "      renamed from Door",
        "  + /Level/Gate/Key",
    ]
    assert "Gate" in result["diff"]
    assert "summary" not in call("call_tools", calls=calls)


def test_any_step_of_the_history_can_be_shown_done_or_undone(project, call):
    steps = [project.set("speed", speed)["step"] for speed in (3, 4, 5, 6)]
    call("undo", steps=2)
    for step, change in zip(steps, ("2.5 -> 3", "3 -> 4", "4 -> 5", "5 -> 6"), strict=True):
        (shown,) = call("get_history", step=step)["steps"]
        assert shown["summary"].lower().endswith(f"patrol.speed: {change}")
        assert re.search(rf"\n\+.*peed\"?: {change[-1]}", shown["diff"])
    replace_in(project.file, b"night", b"day")
    assert call("get_history", step=steps[1])["steps"][0]["summary"].endswith("3 -> 4")
    later = project.set("speed", 7)["step"]
    replace_in(project.file, b"day", b"dusk")
    assert call("get_history", step=later)["steps"][0]["summary"].endswith("4 -> 7")
    # A history from an earlier release has no originals.
    shutil.rmtree(next(project.root.glob("*/?cenewright/originals")))
    assert "Another program" in call("get_history", step=steps[0])["steps"][0]["gap"]
    assert "no step 99" in project.refuses("get_history", NotFound, step=99)


def test_a_step_that_moved_a_large_file_is_shown_as_a_rename(tmp_path):
    root = unity_project(tmp_path)
    (root / "Assets/Big.bytes").write_bytes(b"\0" * (2 << 20))
    (root / "Assets/Big.bytes.meta").write_text(f"fileFormatVersion: 2\nguid: {'9' * 32}\n")
    with opened(root) as call:
        step = call("move_asset", path="Assets/Big.bytes", newPath="Assets/Huge.bytes")["step"]
        assert (
            call("get_history", step=step)["steps"][0]["summary"] == "Assets/Huge.bytes (renamed from Assets/Big.bytes)"
        )
