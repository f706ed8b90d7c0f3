"""Edits that reshape an instance keep its values, or say which they drop."""

import pytest

from scenewright import InvalidArgument, ToolError
from tests.engines.sbox.expander import Expander, live_values
from tests.engines.sbox.workshop import MAIN, guid, instance, link, old_instance, workshop
from tests.projects import contents, opened, sbox_object
from tests.sbox_newest import blob_file

LAMP_IDS = (100, 102, 110, 112, 120, 130)
PREFAB = "Assets/lamp.prefab"


def lamp(start=100, names=("Lamp", "Bulb", "Shade", "Tassel"), **switch):
    children = [
        sbox_object(start + 10, names[1], components=[("Sandbox.PointLight", {"Radius": 400})]),
        sbox_object(start + 20, names[2], [sbox_object(start + 30, names[3])]),
    ]
    return sbox_object(start, names[0], children, [("Switch", {"Watts": 40, **switch})])


def identifier(number):
    return number and {"Type": "Component" if number % 10 else "GameObject", "IdValue": guid(number)}


def override(number, property, value):
    return {"Target": identifier(number), "Property": property, "Value": value}


def added(data, parent, previous=None):
    return {
        "Id": {"Type": "GameObject", "IdValue": data["__guid"]},
        "Parent": identifier(parent),
        "PreviousElement": identifier(previous),
        "ContainerProperty": "Children",
        "IsContainerArray": True,
        "Data": data,
    }


def placed(*overrides, **patch):
    return instance(200, "lamp", LAMP_IDS, PropertyOverrides=list(overrides), **patch)


def loaded(project, id=None):
    return live_values(Expander(project.root).load(MAIN), id or guid(200))


def dropped(result):
    return [(each["property"], each["dead"]) for each in result.get("dropped", ())]


def but_the_name(values):
    return {key: value for key, value in values.items() if key != ("0", "Name")}


@pytest.mark.parametrize("tool", ["unpack_prefab", "apply_prefab_overrides", "duplicate_game_object", "create_prefab"])
def test_properties_that_the_prefab_was_saved_without_survive(tmp_path, tool):
    new = [override(102, "Timer", {"Steps": [1, link(110)]}), override(102, "Sound", None)]
    project = workshop(tmp_path, [placed(*new)], lamp=lamp(Owner={"_type": "gameobject", "prefab": "lamp.prefab"}))
    before = loaded(project)
    assert before["0/Components[0]", "Timer"]["Steps"][1]["go"] == "the one at 0/Children[0]"
    assert before["0/Components[0]", "Owner"]["go"] == "the one at 0"
    with opened(tmp_path) as call:
        result = call(tool, target="Lamp")
    assert but_the_name(loaded(project, result.get("id"))) == but_the_name(before)
    assert dropped(result) == []


def test_null_stays_an_override_where_the_prefabs_value_is_not_known(tmp_path):
    project = workshop(tmp_path, [placed(override(102, "Light", link(110)))], lamp=lamp())
    with project.editing() as scene:
        scene.write(guid(201), "Light", None)
    assert loaded(project)["0/Components[0]", "Light"] is None


def test_an_override_of_an_addition_is_read_and_can_be_changed(tmp_path):
    saved = placed(override(500, "Name", "Late"), AddedObjects=[added(sbox_object(500, "Moth"), 110)])
    project = workshop(tmp_path, [saved], lamp=lamp())
    with opened(tmp_path) as call:
        call("rename_game_object", target="Late", newName="Later")
    assert loaded(project)["0/Children[0]/Children[0]", "Name"] == "Later"


def test_unpacking_lists_what_the_engine_ignores_and_applying_keeps_it(tmp_path):
    stray = added(sbox_object(500, "Moth"), 770)
    saved = placed(override(772, "Hum", 3), override(102, "Watts", 60), AddedObjects=[stray])
    project = workshop(tmp_path, [saved], lamp=lamp())
    with opened(tmp_path) as call:
        assert dropped(call("apply_prefab_overrides", target="Lamp")) == []
        assert project.json()["GameObjects"][0]["__PrefabInstancePatch"]["AddedObjects"] == [stray]
        assert dropped(call("unpack_prefab", target="Lamp")) == [("Hum", True), ("addedObject", True)]


def test_the_value_of_a_variable_that_is_gone_is_listed(tmp_path):
    workshop(tmp_path, [old_instance(200, "lamp", "Old", __PrefabVariables={"power": 60})], lamp=lamp())
    with opened(tmp_path) as call:
        assert dropped(call("unpack_prefab", target="Old")) == [("power", True)]


def test_an_override_that_may_belong_to_a_nested_prefab_is_dropped_only_by_force(tmp_path):
    nested = old_instance(150, "cord", "Cord")
    cord = sbox_object(600, "Cord", components=[("Rope", {"Length": 1})])
    workshop(tmp_path, [placed(override(772, "Length", 3))], lamp=sbox_object(100, "Lamp", [nested]), cord=cord)
    before = contents(tmp_path)
    with opened(tmp_path) as call:
        with pytest.raises(InvalidArgument, match="Length = 3"):
            call("unpack_prefab", target="Lamp")
        assert contents(tmp_path) == before
        assert dropped(call("duplicate_game_object", target="Lamp")) == []
        assert dropped(call("unpack_prefab", target=guid(200), force=True)) == [("Length", False)]


def test_a_rename_names_the_file_whose_override_may_belong_to_an_unread_nested_prefab(tmp_path):
    outer = sbox_object(100, "Lamp", [instance(150, "cloud/cord", (600,))], [("Switch", {"Watts": 40})])
    workshop(tmp_path, [placed(override(772, "Watts", 3))], lamp=outer)
    with opened(tmp_path) as call:
        assert "cannot be read whole" in str(
            call("rename_serialized_field", type="Switch", oldName="Watts", newName="Power")
        )


@pytest.mark.parametrize("tool", ["unpack_prefab", "apply_prefab_overrides", "create_prefab"])
def test_binary_data_goes_to_the_file_that_now_names_it(tmp_path, tool):
    files = {f"{PREFAB}_d": blob_file({guid(801): b"prefab's"}), f"{MAIN}_d": blob_file({guid(802): b"scene's"})}
    saved = placed(override(102, "Terrain", {"$blob": guid(802)}))
    project = workshop(tmp_path, [saved], lamp=lamp(Mesh={"$blob": guid(801)}), **files)
    with opened(tmp_path) as call:
        call(tool, target="Lamp")
    values = loaded(project)
    assert [values["0/Components[0]", key] for key in ("Mesh", "Terrain")] == [b"prefab's", b"scene's"]


def test_binary_data_that_cannot_be_read_stops_the_edit(tmp_path):
    files = {f"{PREFAB}_d": b"version https://git-lfs.github.com/spec/v1\n"}
    workshop(tmp_path, [placed()], lamp=lamp(Mesh={"$blob": guid(801)}), **files)
    before = contents(tmp_path)
    with opened(tmp_path) as call, pytest.raises(ToolError, match="git lfs pull"):
        call("unpack_prefab", target="Lamp")
    assert contents(tmp_path) == before


def customise(call):
    call("set_component_property", target="Lamp/Bulb", componentType="PointLight", propertyName="Radius", value=9)
    call("rename_game_object", target="Lamp/Bulb", newName="Globe")
    moth = call("create_game_object", name="Moth", parent="Lamp/Globe")["id"]
    call("add_component", target="Lamp", componentType="Rigidbody")
    call("move_game_object", target="Tassel", newParent=moth)
    call("delete_game_object", target="Shade")
    call("assign_object_reference", target="Lamp", componentType="Switch", propertyName="Light", source="Tassel")
    return moth


@pytest.mark.parametrize("kind", ["variant", "copy"])
def test_replacing_with_a_prefab_of_the_same_parts_carries_everything_over(tmp_path, kind):
    # The variant renames a part, so that only its source tells which one it is.
    variant = instance(400, "lamp", LAMP_IDS, PropertyOverrides=[override(110, "Name", "Wick")])
    other = variant if kind == "variant" else lamp(400, Light=None)
    project = workshop(tmp_path, [placed()], lamp=lamp(Light=None), other=other)
    with opened(tmp_path) as call:
        moth = customise(call)
        before = loaded(project)
        result = call("replace_with_prefab", targets=["Lamp"], prefabPath="other.prefab")
        assert call("get_game_object", target=moth)["path"] == "/Lamp/Globe/Moth"
    assert project.json()["GameObjects"][0]["__Prefab"] == "other.prefab"
    assert loaded(project, result["newIds"][guid(200)]) == before
    assert dropped(result) == []


def test_replacing_with_another_prefab_lists_what_does_not_fit(tmp_path):
    torch = sbox_object(400, "Torch", components=[("Switch", {"Watts": 1})])
    project = workshop(tmp_path, [placed(override(102, "Watts", 60))], lamp=lamp(Light=None), torch=torch)
    with opened(tmp_path) as call:
        customise(call)
        result = call("replace_with_prefab", targets=["Lamp"], prefabPath="torch.prefab")
    values = loaded(project, result["newIds"][guid(200)])
    assert (values["0/Components[0]", "Watts"], values["0/Components[1]", "__type"]) == (60, "Sandbox.Rigidbody")
    assert {name for name, _ in dropped(result)} >= {"Radius", "Name", "addedObject", "removedObject"}


def test_deleting_inside_a_prefab_names_the_files_whose_overrides_it_orphans(tmp_path):
    untouched = sbox_object(700, "Room", [instance(710, "lamp", LAMP_IDS)])
    project = workshop(tmp_path, [placed(override(112, "Radius", 9))], lamp=lamp(), room=untouched)
    with project.editing(PREFAB) as scene:
        scene.delete(guid(120))
        assert project.warnings == []
        scene.delete(guid(110))
    assert project.warnings == [f"Overrides of /Lamp/Bulb in these files now fit nothing: {MAIN} (1)."]


def test_an_override_is_not_merged_into_a_component_that_the_engine_has_yet_to_upgrade(tmp_path):
    old = sbox_object(100, "Lamp", components=[("Sandbox.ParticleEffect", {"__version": 1, "Space": "World"})])
    workshop(
        tmp_path, [instance(200, "lamp", (100, 102), PropertyOverrides=[override(102, "LocalSpace", 1)])], lamp=old
    )
    with opened(tmp_path) as call:
        for tool in ("unpack_prefab", "apply_prefab_overrides"):
            with pytest.raises(InvalidArgument, match=r"LocalSpace = 1.*older version"):
                call(tool, target="Lamp")
        with pytest.raises(InvalidArgument, match="would not read an override"):
            call(
                "set_component_property",
                target="Lamp",
                componentType="ParticleEffect",
                propertyName="Space",
                value="Local",
            )
