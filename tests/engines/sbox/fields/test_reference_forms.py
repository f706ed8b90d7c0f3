"""References that are saved as a guid and a path, and forms that are not understood."""

import json

import pytest

from scenewright import InvalidArgument, ToolError
from tests.engines.sbox.workshop import MAIN, guid, instance, workshop
from tests.projects import contents, opened, sbox_object, sbox_scene

LAMP_GUID, CRATE_GUID, BARREL_GUID = guid(901), guid(902), guid(903)
CRATE = {"Id": CRATE_GUID, "Path": "models/crate.vmdl"}
MODEL = {"target": "Prop", "componentType": "ModelRenderer", "propertyName": "Model"}
BULB = sbox_object(110, "Bulb", components=[("Sandbox.ModelRenderer", {"Model": CRATE})])
LAMP = sbox_object(100, "Lamp", [BULB])
PLACED = instance(200, "lamp", (100, 110, 112))


def meta(id):
    return json.dumps({"guid": id}, indent=2).encode()


def make(root, prefab_path="lamp.prefab", model=CRATE):
    prop = sbox_object(10, "Prop", components=[("Sandbox.ModelRenderer", {"Model": model})])
    files = {
        "Assets/lamp.prefab.meta": meta(LAMP_GUID),
        **{f"Assets/models/{name}.vmdl": b"" for name in ("crate", "barrel", "plank")},
        "Assets/models/crate.vmdl.meta": meta(CRATE_GUID),
        "Assets/models/barrel.vmdl.meta": meta(BARREL_GUID),
    }
    placed = PLACED | {"__Prefab": {"Id": LAMP_GUID, "Path": prefab_path}}
    return workshop(root, [prop, placed], lamp=LAMP, other=sbox_object(300, "Other"), **files)


def model_of(project):
    return project.json()["GameObjects"][0]["Components"][0]["Model"]


@pytest.mark.parametrize("path", ["lamp.prefab", "where/it/was.prefab", "other.prefab", None])
def test_an_instance_is_of_the_prefab_with_its_guid_and_keeps_that_form(tmp_path, path):
    project = make(tmp_path, path)
    with opened(tmp_path) as call:
        call("rename_game_object", target="Lamp/Bulb", newName="Globe")
        assert call("get_prefab_overrides", target="Lamp")["prefabPath"] == "Assets/lamp.prefab"
        call("apply_prefab_overrides", target="Lamp")
        call("duplicate_game_object", target="Lamp")
    assert project.json("Assets/lamp.prefab")["RootObject"]["Children"][0]["Name"] == "Globe"
    assert [each["__Prefab"] for each in project.json()["GameObjects"][1:]] == [{"Id": LAMP_GUID, "Path": path}] * 2


def test_a_new_instance_has_the_guid_of_a_prefab_that_has_one(tmp_path):
    project = make(tmp_path)
    with opened(tmp_path) as call:
        call("instantiate_prefab", prefabPath="lamp.prefab")
        call("instantiate_prefab", prefabPath="other.prefab")
    saved = [each["__Prefab"] for each in project.json()["GameObjects"][2:]]
    assert saved == [{"Id": LAMP_GUID, "Path": "lamp.prefab"}, "other.prefab"]


@pytest.mark.parametrize("tool", ["set_component_property", "replace_references"])
@pytest.mark.parametrize(
    ("name", "expected"),
    [("barrel", {"Id": BARREL_GUID, "Path": "models/barrel.vmdl"}), ("plank", "models/plank.vmdl")],
)
def test_another_asset_never_keeps_the_old_guid(tmp_path, tool, name, expected):
    project, new = make(tmp_path, model=CRATE | {"Path": "models/old.vmdl"}), f"models/{name}.vmdl"
    with opened(tmp_path) as call:
        if tool == "replace_references":
            call(tool, mapping={"models/crate.vmdl": new})
        else:
            call(tool, target="Prop", componentType="ModelRenderer", propertyName="Model", value=new)
    assert model_of(project) == expected


def test_a_read_follows_the_guid_and_writing_it_back_changes_nothing(tmp_path):
    project = make(tmp_path, model=CRATE | {"Path": "models/barrel.vmdl"})
    before = project.bytes()
    with project.editing() as scene:
        shown = scene.read(guid(12), "Model").value
        scene.write(guid(12), "Model", shown)
    assert (shown["path"], project.bytes()) == ("Assets/models/crate.vmdl", before)


def test_an_asset_that_is_named_only_by_its_guid_is_in_use(tmp_path):
    make(tmp_path, model={"Id": BARREL_GUID, "Path": "models/old.vmdl"})
    with opened(tmp_path) as call:
        with pytest.raises(ToolError, match=r"main\.scene"):
            call("delete_asset", path="models/barrel.vmdl")
        assert "old.vmdl" not in str(call("validate_project"))


def test_a_moved_asset_keeps_its_guid(tmp_path):
    project = make(tmp_path)
    with opened(tmp_path) as call:
        call("move_asset", path="models/crate.vmdl", newPath="props/crate.vmdl")
    assert model_of(project) == {"Id": CRATE_GUID, "Path": "props/crate.vmdl"}


def test_a_copy_has_a_guid_of_its_own_and_refers_to_the_same_assets(tmp_path):
    project = make(tmp_path)
    with opened(tmp_path) as call:
        call("copy_asset", path="lamp.prefab", newPath="torch.prefab")
    assert project.json("Assets/torch.prefab.meta")["guid"] != LAMP_GUID
    assert project.json("Assets/torch.prefab")["RootObject"]["Children"][0]["Components"][0]["Model"] == CRATE


def test_a_file_that_has_only_bare_paths_gets_no_guids(tmp_path):
    project = make(tmp_path, model="models/crate.vmdl")
    (tmp_path / MAIN).write_text(sbox_scene(project.json()["GameObjects"][:1]))
    with opened(tmp_path) as call:
        call("set_component_property", value="models/barrel.vmdl", **MODEL)
        call("instantiate_prefab", prefabPath="lamp.prefab")
    assert (model_of(project), project.json()["GameObjects"][1]["__Prefab"]) == ("models/barrel.vmdl", "lamp.prefab")


def test_a_new_reference_in_a_file_with_guids_has_one_whatever_the_case_of_the_meta_file(tmp_path):
    project = make(tmp_path, model=None)
    (tmp_path / "Assets/models/barrel.vmdl").rename(tmp_path / "Assets/models/Barrel.vmdl")
    with opened(tmp_path) as call:
        call("set_component_property", value="models/barrel.vmdl", **MODEL)
    assert model_of(project) == {"Id": BARREL_GUID, "Path": "models/barrel.vmdl"}


def test_a_string_that_only_looks_like_a_resource_stays_a_string(tmp_path):
    sign = sbox_object(10, "Sign", components=[("Sign", {"Shown": "models/plank.vmdl", "Model": CRATE})])
    project = make(tmp_path)
    (tmp_path / MAIN).write_text(sbox_scene([sign]))
    with opened(tmp_path) as call:
        call("set_component_property", target="Sign", componentType="Sign", propertyName="Shown", value=CRATE["Path"])
    assert project.json()["GameObjects"][0]["Components"][0]["Shown"] == "models/crate.vmdl"


def test_a_copied_scene_keeps_the_ids_of_what_is_outside_it(tmp_path):
    mixer = {"Name": "game", "Id": guid(950)}
    project = workshop(tmp_path, [sbox_object(10, "Bell", components=[("Speaker", {"TargetMixer": mixer})])])
    with opened(tmp_path) as call:
        call("copy_asset", path=MAIN, newPath="copy.scene")
    (bell,) = project.json("Assets/copy.scene")["GameObjects"]
    assert bell["__guid"] != guid(10) and bell["Components"][0]["TargetMixer"] == mixer


def test_two_assets_with_one_guid_are_a_problem(tmp_path):
    make(tmp_path)
    (tmp_path / "Assets/models/plank.vmdl.meta").write_bytes(meta(CRATE_GUID))
    with opened(tmp_path) as call:
        found = [each for each in call("validate_project")["problems"] if each["kind"] == "duplicate-guid"]
    assert [each["path"] for each in found] == ["Assets/models/plank.vmdl"] and "crate.vmdl" in found[0]["message"]


def test_a_model_that_code_builds_is_not_missing(tmp_path):
    make(tmp_path, model="sbox_procedural_model.vmdl")
    with opened(tmp_path) as call:
        assert "sbox_procedural" not in str(call("validate_project")["problems"])


def with_patch(**lists):
    return PLACED | {"__PrefabInstancePatch": PLACED["__PrefabInstancePatch"] | lists}


def turned(value):
    return [{"Target": {"Type": "GameObject", "IdValue": guid(100)}, "Property": "Rotation", "Value": value}]


@pytest.mark.parametrize(
    ("saved", "key"),
    [
        (PLACED | {"__Prefab": {"Package": "org.lamp"}}, "__Prefab"),
        ({key: value for key, value in PLACED.items() if key != "__Prefab"}, "__Prefab"),
        (PLACED | {"__PrefabInstancePatch": "H4sIAAAA"}, "__PrefabInstancePatch"),
        (PLACED | {"__PrefabIdToInstanceId": [[guid(100), guid(200)]]}, "__PrefabIdToInstanceId"),
        (with_patch(RenamedObjects=[{"Id": guid(110)}]), "RenamedObjects"),
        (with_patch(PropertyOverrides=[{"Target": guid(100), "Property": "Name", "Value": "A"}]), "PropertyOverrides"),
        (with_patch(PropertyOverrides=turned({"Pitch": 90})), "Rotation"),
        (sbox_object(200, "Odd", Children={"$values": [BULB]}), "Children"),
        (sbox_object(200, "Odd", Position={"x": 1, "y": 2, "z": 3}), "Position"),
    ],
)
def test_a_structural_key_in_an_unknown_form_is_a_gap_and_takes_no_edit(tmp_path, saved, key):
    workshop(tmp_path, [saved, sbox_object(10, "Fine")], lamp=LAMP)
    before, target = contents(tmp_path), {"target": guid(200)}
    with opened(tmp_path) as call:
        assert f"{key} is saved in a form" in call("get_game_object", **target)["gap"]
        assert f"{key} is saved in a form" in str(call("validate_project"))
        for tool, arguments in (
            ("set_transform", target | {"position": "1,2,3"}),
            ("add_component", target | {"componentType": "Rigidbody"}),
            ("create_game_object", {"name": "New", "parent": guid(200)}),
            ("duplicate_game_object", target),
            ("create_prefab", target),
            ("delete_game_object", target),
        ):
            with pytest.raises(InvalidArgument, match="does not understand"):
                call(tool, **arguments)
        assert contents(tmp_path) == before
        call("rename_game_object", target="Fine", newName="Finer")
    assert json.loads((tmp_path / MAIN).read_bytes())["GameObjects"][0] == json.loads(json.dumps(saved))
