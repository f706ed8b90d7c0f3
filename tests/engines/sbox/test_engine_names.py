"""The engine's components and flags under the names that old and new editors give them."""

import json

import pytest

from tests.engines.sbox.workshop import workshop
from tests.projects import opened, sbox_object
from tests.projects import sbox_guid as guid


def old_object(*components):
    return {"Id": guid(1), "Name": "Brick", "Enabled": True, "Position": "0,0,0", "Components": list(components)}


def new_object(*components, **keys):
    return {"__guid": guid(1), "__version": 2, "Name": "Brick", "Enabled": True, "Components": list(components), **keys}


def saved(root):
    return json.loads((root / "Assets/main.scene").read_bytes())["GameObjects"][0]


@pytest.mark.parametrize(
    ("old", "asked"),
    [
        ("ModelRenderer", "Sandbox.ModelRenderer"),
        ("FixedJoint", "Sandbox.FixedJoint"),
        ("ModelComponent", "ModelRenderer"),
        ("PhysicsComponent", "Sandbox.Rigidbody"),
    ],
)
def test_an_old_component_answers_to_todays_name(tmp_path, old, asked):
    workshop(tmp_path, [old_object({"__type": old})])
    with opened(tmp_path) as call:
        assert call("get_component", target="Brick", componentType=asked)["type"] == old
        assert call("find_game_objects", componentFilter=asked)["totalMatches"] == 1


def test_in_a_new_file_an_old_name_is_the_games_own_class(tmp_path):
    workshop(tmp_path, [new_object({"__type": "PhysicsComponent", "__guid": guid(2)})])
    with opened(tmp_path) as call:
        assert call("find_game_objects", componentFilter="Rigidbody")["totalMatches"] == 0


def test_renamed_components_are_drawn_and_hit(tmp_path):
    model = {"__type": "ModelComponent", "Model": "models/dev/box.vmdl"}
    brick = old_object(model, {"__type": "ColliderBoxComponent", "Scale": "50,50,80"})
    workshop(tmp_path, [brick], brick=old_object(model))
    with opened(tmp_path) as call:
        assert "nothing visible" not in str(call("asset_thumbnail", path="brick.prefab"))
        assert call("scene_trace", **{"from": "0,0,100", "to": "0,0,-100"})["distance"] == pytest.approx(60)


@pytest.mark.parametrize(
    ("asked", "types"),
    [
        ("FixedJoint", ["Sandbox.FixedJoint"]),
        ("networkhelper", ["Sandbox.NetworkHelper"]),
        ("Sandbox.TriggerHurt", ["Sandbox.TriggerHurt"]),
        ("VRHand", ["Sandbox.SkinnedModelRenderer", "Sandbox.VR.VRHand"]),
    ],
)
def test_any_of_the_engines_components_can_be_added(tmp_path, asked, types):
    workshop(tmp_path, [new_object()])
    with opened(tmp_path) as call:
        call("add_component", target="Brick", componentType=asked)
    assert [each["__type"] for each in saved(tmp_path)["Components"]] == types


@pytest.mark.parametrize("version", [2, 3])
def test_a_new_object_has_the_version_and_keys_of_its_neighbours(tmp_path, version):
    project = workshop(tmp_path, [sbox_object(10, "Brick", __version=version)])
    with opened(tmp_path) as call:
        call("create_game_object", name="New")
    old, new = project.json()["GameObjects"]
    assert (list(new), new["__version"]) == (list(old), version)


def test_the_static_flag_is_one_bit_of_flags(tmp_path):
    workshop(tmp_path, [new_object(Flags=2048)])
    flag = {"target": "Brick", "componentType": "GameObject", "propertyName": "isStatic"}
    with opened(tmp_path) as call:
        assert "warnings" not in call("set_component_property", value=True, **flag)
        assert (saved(tmp_path)["Flags"], call("get_game_object", target="Brick")["isStatic"]) == (2048 + 32768, True)
        call("set_component_property", value=False, **flag)
    assert saved(tmp_path)["Flags"] == 2048
