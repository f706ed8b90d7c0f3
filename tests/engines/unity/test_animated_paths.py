"""Clips and masks follow an object that is renamed or moved."""

from zlib import crc32

import pytest

from tests.projects import contents, opened, unity_instance, unity_object, unity_project, unity_scene

HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
CLIP, MASK, CONTROLLER, ROBOT, ARM, TIMELINE = (digit * 32 for digit in "123456")
ANIMATOR = 95, "Animator", f"  m_Controller: {{fileID: 9100000, guid: {CONTROLLER}, type: 2}}\n"
PREFAB = "Assets/Robot.prefab"


def put(root, path, text, guid):
    (root / path).write_bytes(text.encode())
    (root / f"{path}.meta").write_bytes(f"fileFormatVersion: 2\nguid: {guid}\n".encode())


def clip(*paths):
    curves = "".join(f"  - curve:\n      m_Curve: []\n    path: {path}\n" for path in paths)
    hashes = "".join(f"    - path: {crc32(path.encode())}\n      attribute: 1\n" for path in paths)
    return (
        f"{HEADER}--- !u!74 &7400000\nAnimationClip:\n  m_Name: Wave\n  m_PositionCurves:\n{curves}"
        f"  m_ClipBindingConstant:\n    genericBindings:\n{hashes}  m_EditorCurves:\n{curves}"
    )


def mask(*paths):
    elements = "".join(f"  - m_Path: {path}\n    m_Weight: 1\n" for path in ("", *paths))
    return f"{HEADER}--- !u!319 &31900000\nAvatarMask:\n  m_Name: Upper\n  m_Elements:\n{elements}"


def robot(player=ANIMATOR):
    return (
        unity_object(1000, "Robot", children=[2000, 4000], components=[player])
        + unity_object(2000, "Arm", 1000, [3000])
        + unity_object(3000, "Hand", 2000)
        + unity_object(4000, "Armour", 1000)
    )


@pytest.fixture
def root(tmp_path):
    root = unity_project(tmp_path)
    put(root, "Assets/Wave.anim", clip("Arm", "Arm/Hand", "Armour"), CLIP)
    put(root, "Assets/Upper.mask", mask("Arm", "Arm/Hand"), MASK)
    layers = f"  m_AnimatorLayers:\n  - m_Mask: {{fileID: 31900000, guid: {MASK}, type: 2}}\n"
    state = f"--- !u!1102 &1\nAnimatorState:\n  m_Motion: {{fileID: 7400000, guid: {CLIP}, type: 2}}\n"
    put(
        root, "Assets/Robot.controller", f"{HEADER}--- !u!91 &9100000\nAnimatorController:\n{layers}{state}", CONTROLLER
    )
    put(root, PREFAB, HEADER + robot(), ROBOT)
    put(root, "Assets/Yard.unity", unity_scene([unity_instance(50, "Bob", ROBOT)], [50]), "7" * 32)
    return root


def edited(root, tool, **arguments):
    """The call's warnings, and the clip and the mask after it. Undo must bring every byte back."""
    before = contents(root)
    with opened(root) as call:
        warnings = " ".join(call(tool, **{"scene": PREFAB} | arguments).get("warnings", ()))
        texts = [(root / "Assets" / name).read_text() for name in ("Wave.anim", "Upper.mask")]
        call("undo")
    assert contents(root) == before
    return warnings, *texts


def dead(root):
    with opened(root) as call:
        return [each["message"] for each in call("validate_project", kind="dead-animation-path")["problems"]]


UNCHANGED = clip("Arm", "Arm/Hand", "Armour"), mask("Arm", "Arm/Hand")
RENAMED = "", clip("Limb", "Limb/Hand", "Armour"), mask("Limb", "Limb/Hand")


def test_a_rename_changes_paths_and_their_hashes(root):
    assert edited(root, "rename_game_object", path="/Robot/Arm", newName="Limb") == RENAMED
    assert edited(root, "rename_game_object", path="/Robot", newName="Droid") == ("", *UNCHANGED)


def test_a_move_is_followed(root):
    after = edited(root, "move_game_object", path="/Robot/Arm/Hand", newParent="/Robot/Armour")
    assert after == ("", clip("Arm", "Armour/Hand", "Armour"), mask("Arm", "Armour/Hand"))


def test_names_can_be_swapped_in_a_batch(root):
    steps = (("Arm", "Spare"), ("Armour", "Arm"), ("Spare", "Armour"))
    calls = [{"name": "rename_game_object", "arguments": {"path": f"/Robot/{a}", "newName": b}} for a, b in steps]
    assert edited(root, "call_tools", calls=calls)[1] == clip("Armour", "Armour/Hand", "Arm")


def test_what_others_share_is_left_and_named(root):
    put(root, "Assets/Twin.prefab", HEADER + robot(), "8" * 32)
    warnings, *texts = edited(root, "rename_game_object", path="/Robot/Arm", newName="Limb")
    assert tuple(texts) == UNCHANGED
    assert all(name in warnings for name in ("Assets/Wave.anim", "Assets/Upper.mask", "Assets/Twin.prefab"))
    with opened(root) as call:
        call("rename_game_object", scene="Assets/Twin.prefab", name="Arm", newName="Limb")
    assert edited(root, "rename_game_object", path="/Robot/Arm", newName="Limb") == RENAMED


def test_a_damaged_prefab_holds_clips_back_only_if_it_may_play_them(root):
    cut_short = "--- !u!1"
    put(root, "Assets/Rock.prefab", HEADER + unity_object(1000, "Rock") + cut_short, "8" * 32)
    assert edited(root, "rename_game_object", path="/Robot/Arm", newName="Limb")[1:] == RENAMED[1:]
    put(root, "Assets/Rock.prefab", HEADER + robot() + cut_short, "8" * 32)
    warnings, *texts = edited(root, "rename_game_object", path="/Robot/Arm", newName="Limb")
    assert tuple(texts) == UNCHANGED
    assert "Assets/Rock.prefab" in warnings


def test_an_instance_shares_its_clips_with_its_prefab(root):
    warnings, *texts = edited(root, "rename_game_object", scene="Assets/Yard.unity", path="/Bob/Arm", newName="Limb")
    assert tuple(texts) == UNCHANGED
    assert PREFAB in warnings


def test_a_path_that_would_lead_to_another_object_is_not_written(root):
    warnings, *texts = edited(root, "rename_game_object", path="/Robot/Armour", newName="Arm")
    assert tuple(texts) == UNCHANGED
    assert "another object there has its path" in warnings


def test_a_copy_takes_no_curves_with_it(root):
    put(root, "Assets/Wave.anim", clip("Arm (1)"), CLIP)
    assert edited(root, "duplicate_game_object", path="/Robot/Arm", newName="Leg")[:2] == ("", clip("Arm (1)"))


def nest(root, guid):
    """The robot's arm becomes an instance, and its armour goes."""
    arm = unity_instance(1 << 20, "Arm", guid, 2000).replace(
        "m_TransformParent: {fileID: 0}", "m_TransformParent: {fileID: 1001}"
    )
    put(root, PREFAB, HEADER + unity_object(1000, "Robot", components=[ANIMATOR]) + arm, ROBOT)


def test_an_animator_in_an_outer_prefab_is_followed(root):
    put(
        root,
        "Assets/Arm.prefab",
        HEADER + unity_object(2000, "Arm", children=[3000]) + unity_object(3000, "Hand", 2000),
        ARM,
    )
    nest(root, ARM)
    after = edited(root, "rename_game_object", scene="Assets/Arm.prefab", path="/Arm/Hand", newName="Claw")
    assert after == ("", clip("Arm", "Arm/Claw", "Armour"), mask("Arm", "Arm/Claw"))


def test_a_gap_hides_only_the_paths_that_lead_into_it(root):
    nest(root, "9" * 32)
    assert dead(root) == ["The clip Assets/Wave.anim animates 'Armour', which it has not below it."]
    assert edited(root, "rename_game_object", path="/Robot/Arm", newName="Limb") == RENAMED


def test_a_timelines_clips_are_followed(root):
    track = "--- !u!114 &5\nMonoBehaviour:\n  m_Clips:\n  - m_Asset: {fileID: 6}\n"
    shot = f"--- !u!114 &6\nMonoBehaviour:\n  m_Name: Shot\n  m_Clip: {{fileID: 7400000, guid: {CLIP}, type: 2}}\n"
    put(root, "Assets/Intro.playable", HEADER + track + shot, TIMELINE)
    binding = f"  m_SceneBindings:\n  - key: {{fileID: 5, guid: {TIMELINE}, type: 2}}\n    value: {{fileID: 1002}}\n"
    director = unity_object(5000, "Director", 1000, components=[(320, "PlayableDirector", binding)])
    put(root, PREFAB, HEADER + robot((95, "Animator", "  m_Controller: {fileID: 0}\n")) + director, ROBOT)
    assert edited(root, "rename_game_object", path="/Robot/Arm", newName="Limb") == (*RENAMED[:2], UNCHANGED[1])
