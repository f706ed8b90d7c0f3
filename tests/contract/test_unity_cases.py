"""Mistakes that other tools made, with things that only Unity has."""

import pytest

from scenewright import InvalidArgument
from scenewright.errors import BadFile
from tests.contract.links import unity_documents
from tests.projects import UNITY, opened, unity_project

SHEET_GUID = "5e" * 16


@pytest.fixture
def root(tmp_path):
    return unity_project(tmp_path)


@pytest.fixture
def call(root):
    with opened(root) as call:
        yield call


def saved(root, wanted):
    """The id and fields of the scene's one document of a class, by the second parser."""
    ((id, fields),) = [each[::3] for each in unity_documents((root / UNITY.scene).read_text()) if each[1] == wanted]
    return id, fields


def add_picture(root, importer):
    (root / "Assets/Hero.png").write_bytes(b"")
    head = f"fileFormatVersion: 2\nguid: {SHEET_GUID}\nTextureImporter:\n  textureType: 8\n"
    (root / "Assets/Hero.png.meta").write_text(head + importer)


def test_an_anchor_takes_a_bare_list(root, call):
    call("create_game_object", name="Panel", components=[{"type": "Canvas"}])
    call("set_component_property", name="Panel", componentType="RectTransform", propertyName="anchorMax", value=[0, 1])
    assert saved(root, "RectTransform")[1]["m_AnchorMax"] == {"x": "0", "y": "1"}


def test_a_bare_id_resolves_to_the_component_that_the_field_takes(root, call):
    player = call("get_game_object", name="Player")["instanceID"]
    call("add_component", name="Door", componentType="HingeJoint", properties={"connectedBody": player})
    assert saved(root, "HingeJoint")[1]["m_ConnectedBody"] == {"fileID": "802"}


def test_a_picture_in_a_sprite_field_is_its_sprite(root, call):
    add_picture(root, "  spriteMode: 1\n")
    call("add_component", name="Door", componentType="SpriteRenderer", properties={"sprite": "Assets/Hero.png"})
    assert saved(root, "SpriteRenderer")[1]["m_Sprite"] == {"fileID": "21300000", "guid": SHEET_GUID, "type": "3"}


def test_a_sheet_in_a_sprite_field_lists_its_sprites(root, call):
    sprites = "".join(f"    - name: {name}\n      internalID: {id}\n" for name, id in (("Idle", -7), ("Run", 8)))
    add_picture(root, f"  spriteMode: 2\n  spriteSheet:\n    sprites:\n{sprites}")
    slot = {
        "target": call("add_component", name="Door", componentType="SpriteRenderer")["id"],
        "propertyName": "sprite",
    }
    with pytest.raises(InvalidArgument, match=r"(?s)Idle.*Run"):
        call("assign_object_reference", **slot, assetPath="Assets/Hero.png")
    call("assign_object_reference", **slot, assetPath="Assets/Hero.png#Idle")
    assert saved(root, "SpriteRenderer")[1]["m_Sprite"]["fileID"] == "-7"


def test_a_meta_with_an_empty_key_is_read(root, call):
    add_picture(root, "  spriteMode: 1\n  platformData:\n  - first:\n      : Any\n    second:\n      enabled: 0\n")
    call("add_component", name="Door", componentType="SpriteRenderer", properties={"sprite": "Assets/Hero.png"})
    assert saved(root, "SpriteRenderer")[1]["m_Sprite"]["guid"] == SHEET_GUID


def test_a_number_for_an_enum_is_its_value_and_not_its_place(root, call):
    # CameraClearFlags starts at 1, so the member in place 2 has the value 3.
    camera = call("add_component", name="Camera", componentType="Camera")["id"]
    assert call("set_component_property", id=camera, propertyName="clearFlags", value=2)["newValue"]["value"] == 2
    assert saved(root, "Camera")[1]["m_ClearFlags"] == "2"


def test_text_with_three_line_breaks_in_a_row_is_read_and_written_as_unity_saves_it(root, call):
    # Each line break is saved as an empty line.
    saved_text, label = "'Game\n\n\n\n    over'", {"name": "Player", "componentType": "Patrol"}
    before = (root / UNITY.scene).read_bytes().replace(b"night watch", saved_text.encode())
    (root / UNITY.scene).write_bytes(before)
    assert call("get_component", **label, property="label")["fields"]["label"]["value"] == "Game\n\n\nover"
    for text in ("other", "Game\n\n\nover"):
        call("set_component_property", **label, propertyName="label", value=text)
    assert (root / UNITY.scene).read_bytes() == before


def test_a_batch_renames_no_key_inside_a_value(root, call):
    times = "[System.Serializable] public class Times { public int wait_time, waitTime, WaitTime; }\n"
    (root / "Assets/Timer.cs").write_text(times + "public class Timer : UnityEngine.MonoBehaviour { public Times t; }")
    value = {"wait_time": 1, "waitTime": 2, "WaitTime": 3}
    arguments = {"target": "Door", "component_type": "Timer", "properties": {"t": value}}
    call("call_tools", calls=[{"name": "addComponent", "arguments": arguments}])
    assert "  t:\n    wait_time: 1\n    waitTime: 2\n    WaitTime: 3\n" in (root / UNITY.scene).read_text()


def test_a_prefab_that_stops_in_the_middle_of_its_last_component_is_refused(root, call):
    whole = (root / UNITY.prefab).read_bytes()
    for end in (b"m_IsTrigger: 0", b"m_ExcludeLayers:\n    serializedV", b"m_Size: {x: 1, y: 1, z: 1}"):
        (root / UNITY.prefab).write_bytes(whole[: whole.index(end) + len(end)])
        with pytest.raises(BadFile, match="cut short"):
            call("scene_tree", scene=UNITY.prefab)


def test_a_scene_that_has_lost_its_list_of_roots_says_that_it_may_be_cut_short(root, call):
    path = root / call("create_scene", path="Assets/New")["path"]
    cut = path.read_bytes().partition(b"--- !u!1660057539")[0]
    path.write_bytes(cut)
    assert "may be cut short" in str(call.editor.call("scene_tree", {"scene": "New"}).parts)
    path.write_bytes(cut.rstrip())
    with pytest.raises(BadFile, match="cut short"):
        call("scene_tree", scene="New")


def test_a_transform_has_its_pose_and_cannot_be_removed(call):
    transform = call("get_component", name="Door", componentType="Transform")
    assert transform["transform"] == call("get_game_object", name="Door")["transform"]
    with pytest.raises(InvalidArgument, match="Transform"):
        call("remove_component", id=transform["id"])
