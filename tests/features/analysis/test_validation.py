import json
import shutil

import pytest

from scenewright import InvalidArgument, NotFound
from tests.clients import run_command
from tests.projects import SBOX, UNITY, contents, opened, sbox_project, unity_instance, unity_object, unity_project

NO_GUID = "0123456789abcdef" * 2
HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"


@pytest.fixture
def unity(tmp_path):
    return unity_project(tmp_path / "game")


@pytest.fixture
def sbox(tmp_path):
    return sbox_project(tmp_path / "game")


def report(root, **arguments):
    with opened(root, allow_edits=False) as call:
        return call("validate_project", **arguments)


def found(root, **arguments):
    return [(each["kind"], each["severity"], each["object"]) for each in report(root, **arguments)["problems"]]


def edit(root, path, old, new):
    text = (root / path).read_text("utf-8")
    assert old in text
    (root / path).write_text(text.replace(old, new, 1), "utf-8")


def asset(root, path, text, guid):
    (root / path).write_text(text, "utf-8")
    (root / f"{path}.meta").write_text(f"fileFormatVersion: 2\nguid: {guid}\n")


def delete_script(root):
    for suffix in ("", ".meta"):
        (root / f"Assets/Patrol.cs{suffix}").unlink()


def require(root, package):
    (root / "Packages").mkdir()
    (root / "Packages/manifest.json").write_text(json.dumps({"dependencies": {package: "1.0.0"}}))


@pytest.mark.parametrize("project", [unity_project, sbox_project])
def test_a_healthy_project_has_no_problem_and_is_left_as_it_was(project, tmp_path):
    root = project(tmp_path)
    before = contents(root)
    assert report(root)["total"] == 0
    assert contents(root) == before


def test_a_script_with_only_its_meta_is_an_orphan(unity):
    (unity / "Assets/Patrol.cs").unlink()
    assert found(unity) == [("orphan-meta", "warning", None)]


@pytest.mark.parametrize(
    ("package", "severities", "apart"),
    [
        ("com.unity.modules.audio", ["error"], 0),
        ("com.unity.ugui", ["error"], 0),
        ("com.unity.cinemachine", ["warning"], 0),
        ("com.example.tools", [], 1),
    ],
)
def test_a_script_is_only_as_missing_as_the_absent_packages_allow(unity, package, severities, apart):
    delete_script(unity)
    require(unity, package)
    result = report(unity)
    assert [each["severity"] for each in result["problems"]] == severities
    assert result["unverified"]["references"] == apart


def test_a_package_that_is_on_disk_either_has_the_script_or_does_not(unity):
    require(unity, "com.example.tools")
    package = unity / "Library/PackageCache/com.example.tools@1.0.0"
    package.mkdir(parents=True)
    for suffix in ("", ".meta"):
        shutil.move(unity / f"Assets/Patrol.cs{suffix}", package)
    assert found(unity) == []
    (package / "Patrol.cs.meta").unlink()
    assert found(unity) == [("missing-script", "error", "/Player")]


@pytest.mark.parametrize("assembly", ["Assembly-CSharp", "Game.Runtime"])
def test_a_script_that_names_the_projects_assembly_is_in_no_package(unity, assembly):
    asset(unity, "Assets/Game.asmdef", '{"name": "Game.Runtime"}', NO_GUID)
    delete_script(unity)
    require(unity, "com.example.tools")
    edit(unity, UNITY.scene, "m_EditorClassIdentifier: ", f"m_EditorClassIdentifier: {assembly}::Patrol")
    assert found(unity) == [("missing-script", "error", "/Player")]


def test_a_prefab_with_only_its_meta_is_missing(unity):
    (unity / UNITY.prefab).unlink()
    assert found(unity) == [("missing-prefab", "error", "/Lamp"), ("orphan-meta", "warning", None)]


def test_a_dead_reference_in_a_field_that_the_script_has_lost_is_only_a_warning(unity):
    edit(unity, UNITY.scene, "  speed:", "  lost:\n  - {fileID: 77}\n  speed:")
    assert found(unity) == [("missing-reference", "warning", "/Player")]


@pytest.mark.parametrize("saved", ["", "  label: Old\n"])
def test_an_override_of_a_field_that_the_script_has_lost_is_dead(unity, saved):
    script = (unity / "Assets/Patrol.cs.meta").read_text().split()[-1]
    patrol = (114, "MonoBehaviour", f"  m_Script: {{fileID: 11500000, guid: {script}, type: 3}}\n  m_Name: \n{saved}")
    (unity / UNITY.prefab).write_text(HEADER + unity_object(1000, "Lamp", components=[patrol]))
    edit(unity, UNITY.scene, "target: {fileID: 1000,", "target: {fileID: 1002,")
    edit(unity, UNITY.scene, "propertyPath: m_Name", "propertyPath: label")
    assert found(unity) == []
    edit(unity, "Assets/Patrol.cs", "string label", "string caption")
    assert found(unity) == [("dead-override", "warning", "/Lamp")]


def test_a_loop_of_parents_and_a_prefab_inside_itself_are_broken_hierarchies(unity):
    (unity / UNITY.other_scene).write_text(HEADER + unity_object(10, "A", 20, (20,)) + unity_object(20, "B", 10, (10,)))
    assert [each[0] for each in found(unity)] == ["broken-hierarchy"]
    with (unity / UNITY.prefab).open("a") as prefab:
        prefab.write(unity_instance(5000, "Again"))
    assert UNITY.prefab in {each["path"] for each in report(unity, kind="broken-hierarchy")["problems"]}


def test_renaming_an_animated_object_inside_an_instance_is_found_in_that_scene(unity):
    clip = "--- !u!74 &7400000\nAnimationClip:\n  m_FloatCurves:\n  - attribute: m_IsActive\n    path: Bulb\n"
    state = f"--- !u!1102 &5\nAnimatorState:\n  m_Motion: {{fileID: 7400000, guid: {'1' * 32}, type: 2}}\n"
    asset(unity, "Assets/Blink.anim", HEADER + clip, "1" * 32)
    asset(
        unity,
        "Assets/Lamp.controller",
        f"{HEADER}--- !u!91 &9100000\nAnimatorController:\n  m_Name: L\n{state}",
        "2" * 32,
    )
    with opened(unity) as call:
        call("assign_animator", scene=UNITY.prefab, path="/Lamp", controllerPath="Assets/Lamp.controller")
        assert call("validate_project")["total"] == 0
        call("rename_game_object", path="/Lamp/Bulb", newName="Glass")
        (problem,) = call("validate_project")["problems"]
    assert (problem["kind"], problem["path"], problem["object"]) == ("dead-animation-path", UNITY.scene, "/Lamp")


def test_what_unity_does_not_import_needs_no_meta(unity):
    for path in ("Assets/.hidden", "Assets/Samples~/a.png", "Assets/Native.bundle/Contents/Info.plist"):
        (unity / path).parent.mkdir(parents=True, exist_ok=True)
        (unity / path).write_text("x")
    (unity / "Assets/Empty").mkdir()
    (unity / "Assets/NATIVE.bundle.meta").write_text(f"guid: {NO_GUID}\n")
    assert found(unity) == []


@pytest.mark.parametrize("content", [b"", b"\x89garbage\0", "%YAML 1.1".encode("utf-16")])
def test_an_unreadable_file_is_reported_and_the_scan_goes_on(unity, content):
    (unity / UNITY.prefab).write_bytes(content)
    delete_script(unity)
    assert found(unity) == [("unreadable-file", "error", None), ("missing-script", "error", "/Player")]


def test_problems_are_paged_and_filtered(unity):
    for name in ("Assets/a.txt", "Assets/b.txt", "Assets/Scenes/c.txt", "Assets/d.txt.meta"):
        (unity / name).write_text("guid: ")
    page = report(unity, limit=2, offset=1)
    assert [each["path"] for each in page["problems"]] == ["Assets/a.txt", "Assets/b.txt"]
    assert (page["total"], page["errorCount"], page["hasMore"]) == (4, 3, True)
    assert report(unity, folder="assets\\scenes")["total"] == 1
    assert report(unity, severity="warning")["byKind"] == {"orphan-meta": 1}
    with pytest.raises(InvalidArgument, match="missing-meta"):
        report(unity, kind="typo")
    with pytest.raises(NotFound):
        report(unity, folder="Assets/Nowhere")


def test_problems_that_repeat_a_message_come_after_those_that_say_something_new(unity):
    for name in ("A.txt", "B.txt"):
        (unity / "Assets" / name).write_text("")
    delete_script(unity)
    assert [each[0] for each in found(unity)] == ["missing-meta", "missing-script", "missing-meta"]


def test_an_sbox_class_that_no_code_declares_is_missing_unless_it_has_an_alias(sbox):
    edit(sbox, "Code/Patrol.cs", "class Patrol", "class Guard")
    assert found(sbox) == [("missing-script", "error", "/Player")]
    edit(sbox, "Code/Patrol.cs", "public sealed", '[Alias( "Patrol" )] public sealed')
    assert found(sbox) == []


def test_sbox_engine_and_cloud_content_is_counted_apart(sbox):
    edit(sbox, SBOX.scene, '"Paint": null', '"Paint": "materials/dev/gray.vmat", "Skin": "bricks/wall.vmat"')
    edit(sbox, SBOX.scene, '"__references": []', '"__references": ["someone.bricks#1"]')
    result = report(sbox)
    assert result["total"] == 0
    assert {each["target"] for each in result["unverified"]["commonest"]} >= {
        "materials/dev/gray.vmat",
        "bricks/wall.vmat",
    }


def test_sbox_content_of_the_engine_or_a_cloud_package_may_share_a_folder_with_the_projects(sbox):
    (sbox / "Assets/materials").mkdir()
    edit(sbox, SBOX.scene, '"Paint": null', '"Paint": "materials/shine.vmat", "Skin": "materials/tin roof 04.vmat"')
    assert found(sbox) == [("missing-reference", "error", "/Player")]
    edit(sbox, SBOX.scene, '"__references": []', '"__references": ["someone.tin_roof04#1"]')
    assert found(sbox) == []


def test_an_sbox_class_that_has_moved_into_the_engine_is_not_missing(sbox):
    edit(sbox, SBOX.scene, '"__type": "Patrol"', '"__type": "Game.Door"')
    assert found(sbox) == []


def test_an_sbox_asset_that_is_gone_from_the_projects_own_folder_is_an_error(sbox):
    edit(sbox, SBOX.scene, '"Paint": null', '"Paint": "Red.vmat"')
    assert found(sbox) == []
    (sbox / SBOX.material).unlink()
    assert found(sbox) == [("missing-reference", "error", "/Player")]


def test_a_deleted_sbox_prefab_and_a_stray_list_item_are_errors(sbox):
    (sbox / SBOX.prefab).unlink()
    edit(sbox, SBOX.other_scene, '"Children": []', '"Children": [7]')
    assert found(sbox) == [("missing-prefab", "error", "/Lamp"), ("broken-hierarchy", "error", "/Floor")]


@pytest.mark.parametrize(("project", "paths"), [(unity_project, UNITY), (sbox_project, SBOX)])
def test_unused_assets_are_those_that_no_file_refers_to(project, paths, tmp_path):
    with opened(project(tmp_path)) as call:
        result = call("asset_search", unused=True)
        assert {each["path"] for each in result["assets"]} == {paths.other_scene, paths.material}
        assert "by name" in result["warnings"][0]
        call(
            "set_component_property", path="/Player", componentType="Patrol", propertyName="paint", value=paths.material
        )
        assert call("asset_search", unused=True, type="Material")["total"] == 0


def test_an_asset_in_resources_is_not_unused(unity):
    with opened(unity) as call:
        call("move_asset", path=UNITY.material, newPath="Assets/Resources/Red.mat")
        assert call("asset_search", unused=True, type="Material")["total"] == 0


def test_check_fails_on_errors_only_and_runs_no_project_code(unity):
    (unity / "McpTools").mkdir()
    (unity / "McpTools/evil.py").write_text(f"open({str(unity / 'ran')!r}, 'w')\n")
    (unity / "Assets/Patrol.cs").unlink()
    passed = run_command("check", unity / "Assets")
    assert (passed.returncode, passed.stdout.splitlines()[-1]) == (0, "0 errors, 1 warning.")
    (unity / "Assets/Patrol.cs.meta").unlink()
    failed = run_command("check", cwd=unity)
    assert failed.returncode == 1
    assert failed.stdout.startswith(f"{UNITY.scene}:")
    assert "error missing-script: /Player: " in failed.stdout
    assert not (unity / "ran").exists()


def test_a_baseline_hides_old_problems_when_their_lines_move_and_objects_are_renamed(unity, tmp_path):
    delete_script(unity)
    baseline = tmp_path / "baseline.json"
    saved = run_command("check", unity, "--format", "json").stdout
    assert json.loads(saved)["problems"] == report(unity)["problems"]
    baseline.write_text(saved, "utf-16")  # As PowerShell's > writes it.
    with opened(unity) as call:
        call("create_game_object", name="New", parent="/Level")
        call("rename_game_object", path="/Player", newName="Hero")
    assert run_command("check", unity, "--baseline", baseline).returncode == 0
    (unity / "Assets/new.txt").write_text("new")
    failed = run_command("check", unity, "--baseline", baseline, "--format", "json")
    result = json.loads(failed.stdout)
    assert (failed.returncode, result["byKind"], result["baseline"]["known"]) == (1, {"missing-meta": 1}, 1)


@pytest.mark.parametrize(
    ("content", "said"), [(None, "cannot be read"), ("[]", "not a baseline"), ('{"version": 99}', "version 99")]
)
def test_a_bad_baseline_fails_the_check(unity, tmp_path, content, said):
    if content:
        (tmp_path / "baseline.json").write_text(content)
    result = run_command("check", unity, "--baseline", tmp_path / "baseline.json")
    assert (result.returncode, result.stdout) == (1, "")
    assert said in result.stderr
