"""Components, their values and their references, the same on both engines."""

import json
import re

import pytest

from scenewright import NotFound, ToolError
from tests.contract.edits import numbers
from tests.contract.links import faults
from tests.projects import opened

PATROL = {"target": "Player", "componentType": "Patrol"}


@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
@pytest.mark.files_only
def test_setting_one_scalar_changes_one_line(project, ending):
    before = project.file.read_bytes().replace(b"\n", ending)
    project.file.write_bytes(before)
    result = project.set("speed", 4)
    assert (result["gameObject"], result["componentType"], result["propertyName"]) == ("Player", "Patrol", "speed")
    assert (result["oldValue"], result["newValue"]) == (2.5, 4)
    old, new = project.changed_lines(before)
    assert new[1:] == old[1:].replace("2.5", "4")
    assert new.endswith(ending.decode())


def test_writing_back_every_read_through_javascript_changes_no_byte(project, call):
    before = project.file.read_bytes()
    for found in call("find_game_objects")["gameObjects"]:
        for type in ["GameObject", *(each["id"] for each in project.object(found["id"])["components"])]:
            which = {"id": found["id"], "componentType": type}
            fields = json.loads(json.dumps(call("get_component", **which)), parse_int=float)["fields"]
            call("set_multiple_properties", **which, properties={name: each["value"] for name, each in fields.items()})
    assert project.file.read_bytes() == before
    assert project.value("seed") == "9007199254740993"


def test_zero_false_and_the_empty_string_are_stored(project):
    gravity = project.pick("useGravity", "gravity")
    project.set("speed", 0)
    project.set("label", "")
    project.set(gravity, False, type="Rigidbody")
    assert [project.value("speed"), project.value("label"), project.value(gravity, type="Rigidbody")] == [0, "", False]


@pytest.mark.parametrize(
    "text",
    ["a\n\n\nb", "$x #y k: v", "bell\x07", "a\n--- !u!1 &5\nGameObject:", "é漢🙂", "007", "true", '{"a": 1}', " it's "],
)
def test_text_stays_one_string(project, text):
    project.set("label", text)
    assert not faults(project.file.read_bytes())
    with opened(project.root) as fresh:
        (field,) = fresh("get_component", **PATROL, property="label")["fields"].values()
    assert field["value"] == text


@pytest.mark.parametrize("spelling", [("-0", "-0"), ("Infinity", '"Infinity"')])
def test_odd_numbers_are_written_back_exactly(project, spelling):
    before = project.file.read_bytes().replace(b": 2.5", f": {project.pick(*spelling)}".encode())
    project.file.write_bytes(before)
    read = project.value("speed")
    assert str(float(read)) == str(float(spelling[0]))
    if project.engine == "unity":  # In s&box such a number is only kept, and never written anew.
        project.set("speed", 1)
    project.set("speed", read)
    assert project.file.read_bytes() == before


def test_a_value_of_the_wrong_type_is_not_reported_as_a_missing_field(project):
    assert "fast" in project.refuses("set_component_property", **PATROL, propertyName="speed", value="fast")
    message = project.refuses("set_component_property", NotFound, **PATROL, propertyName="sped", value=1)
    assert "speed" in message.lower()


def test_a_list_of_text_takes_three_words_also_as_json_text(project):
    assert project.set("words", ["a", "b", "c"])["newValue"] == ["a", "b", "c"]
    assert project.set("words", '["d", "e"]')["newValue"] == ["d", "e"]


def test_one_member_of_a_struct_keeps_the_others(project):
    project.set("waypoints.Array.data[1].position.y", 7)
    project.set("waypoints[1]", {"wait": 9})
    assert (numbers(project.value("waypoints[1].position")), project.value("waypoints[1].wait")) == ([2, 7, 0], 9)


def test_a_write_says_whether_the_type_was_known(project, call):
    assert project.set("isTrigger", "true", "Door", "BoxCollider")["typeKnown"] is True
    for script in project.root.rglob("Patrol.cs"):
        script.unlink()
    type = project.object("Player")["components"][-1]["id"]
    assert project.set("speed", 3, type=type)["typeKnown"] is False
    project.set("words", [], type=type)
    assert project.set("words", ["7"], type=type, valueType="string[]")["newValue"] == ["7"]


def test_an_enum_is_set_by_name_or_value_and_a_wrong_one_lists_the_options(project, call):
    type, property, name = project.pick(
        ("Rigidbody", "interpolate", "Extrapolate"), ("ModelRenderer", "renderType", "Off")
    )
    call("add_component", target="Camera", componentType=type)
    first = project.value(property, "Camera", type)
    assert project.set(property, name.upper(), "Camera", type)["newValue"]["name"] == name
    assert project.set(property, first["value"], "Camera", type)["newValue"] == first
    wrong = {"target": "Camera", "componentType": type, "propertyName": property, "value": "Sideways"}
    assert name in project.refuses("set_component_property", **wrong)


def test_the_objects_own_properties_are_those_of_the_type_game_object(project, call):
    assert project.set("tag", "enemy", "Door", "GameObject")["componentType"] == "GameObject"
    assert [each["name"] for each in call("find_game_objects", tagFilter="enemy")["gameObjects"]] == ["Door"]
    assert "delete_game_object" in project.refuses("remove_component", target="Door", componentType="GameObject")


def test_several_properties_are_set_all_or_not_at_all(project, call):
    project.refuses("set_multiple_properties", NotFound, **PATROL, properties={"speed": 9, "nothing": 1})
    assert project.value("speed") == 2.5
    result = call("set_multiple_properties", **PATROL, properties={"speed": 9, "label": "day"})
    assert result["results"] == {"speed": "set", "label": "set"}
    assert (project.value("speed"), project.value("label")) == (9, "day")


def test_one_of_three_colliders_is_edited_by_index_or_id_and_never_guessed(project, call):
    ids = [call("add_component", target="Camera", componentType="BoxCollider")["componentId"] for _each in range(3)]
    write = {"propertyName": "isTrigger", "value": True}
    message = project.refuses("set_component_property", target="Camera", componentType="BoxCollider", **write)
    assert all(id in message for id in ids)
    project.refuses("set_component_property", target="Camera", componentType="BoxCollider", componentIndex=3, **write)
    call("set_component_property", target="Camera", componentType="BoxCollider", componentIndex=1, **write)
    assert [project.value("isTrigger", "Camera", id) for id in ids] == [False, True, False]
    call("set_component_property", id=ids[2], componentType="BoxCollider", **write)
    assert [project.value("isTrigger", "Camera", id) for id in ids] == [False, True, True]


def test_a_component_is_added_switched_off_and_removed(project, call):
    before = project.file.read_bytes()
    added = call("add_component", target="Door", componentType="spherecollider", properties={"radius": 3})
    assert (added["gameObject"], added["componentType"]) == ("Door", "SphereCollider")
    assert project.value("radius", "Door", "SphereCollider") == 3
    assert call("set_component_enabled", id=added["id"], enabled=False)["enabled"] is False
    assert call("get_component", id=added["id"])["enabled"] is False
    assert call("remove_component", id=added["id"])["removedComponent"] == "SphereCollider"
    assert project.file.read_bytes() == before


def test_a_reference_is_assigned_from_any_source_and_cleared(project, call):
    def assign(**source):
        return call(
            "assign_object_reference", targetName="Player", componentType="Patrol", propertyName="target", **source
        )

    camera = project.object("Camera")["id"]
    for source in ({"sourceId": camera}, {"sourcePath": "/Camera"}, {"sourceName": "Camera"}, {"source": "Camera"}):
        assert assign(clear=True)["assignedObject"] is None
        result = assign(**source)
        assert (result["targetGameObject"], result["assignedObject"]) == ("Player", "Camera")
        assert (result["assignedType"], project.value("target")["id"]) == ("GameObject", camera)
    assert project.set("target", "/Lamp/Bulb")["newValue"]["id"] == project.object("Bulb")["id"]
    assert not faults(project.file.read_bytes())


def test_an_asset_is_assigned_by_its_path(project, call):
    call("assign_object_reference", **PATROL, propertyName="paint", assetPath=project.paths.material)
    saved = project.pick(b"guid: " + b"f6" * 16, rb'"Paint": (\{\s+"Id": "[-\w]{36}",\s+"Path": )?"red.vmat"')
    assert re.search(saved, project.file.read_bytes())


@pytest.mark.parametrize(
    "arguments",
    [
        {"propertyName": "target", "sourcePath": "/Nowhere"},
        {"propertyName": "target", "sourceId": "12345"},
        {"propertyName": "target", "source": "Camera", "sourceComponentType": "Rigidbody"},
        {"propertyName": "target", "source": "Camera", "clear": True},
        {"propertyName": "target"},
        {"propertyName": "speed", "source": "Camera"},
        {"propertyName": "paint", "assetPath": "../outside.mat"},
    ],
)
def test_a_bad_assignment_neither_clears_nor_writes(project, arguments):
    project.refuses("assign_object_reference", ToolError, **PATROL, **arguments)


def test_a_list_is_appended_to_inserted_into_reordered_and_shortened(project, call):
    def edit(operation, **arguments):
        return call("edit_list", **PATROL, property="words", operation=operation, **arguments)["newValue"]

    assert edit("append", values=["b", "c"]) == ["halt", "b", "c"]
    assert edit("insert", index=1, values=["a"]) == ["halt", "a", "b", "c"]
    assert edit("move", index=0, toIndex=3) == ["a", "b", "c", "halt"]
    assert edit("remove", index=1, count=2) == ["a", "halt"]
    assert "2 items" in project.refuses("edit_list", **PATROL, property="words", operation="remove", index=2)
    project.refuses("edit_list", **PATROL, property="words", operation="remove", index=0, values=["halt"])
    project.refuses("edit_list", **PATROL, property="speed", operation="append", values=[1])


def test_a_long_list_is_folded_opened_in_pages_and_never_written_folded(project, call):
    words = [f"word{at}" for at in range(120)]
    folded = project.set("words", words)["newValue"]
    assert folded == {"items": words[:50], "total": 120, "offset": 0}
    assert call("get_component", **PATROL)["fields"][project.pick("words", "Words")]["value"] == folded
    assert project.value("words", limit=30, offset=100) == {"items": words[100:], "total": 120, "offset": 100}
    assert project.value("words") == words
    for value in (folded, json.dumps(folded), [{"position": folded}]):
        assert "folded" in project.refuses("set_component_property", **PATROL, propertyName="words", value=value)
    assert "folded" in project.refuses("set_multiple_properties", **PATROL, properties={"words": folded})
    assert "folded" in project.refuses("edit_list", **PATROL, property="words", operation="append", values=[folded])


def test_a_long_text_is_folded_and_opened(project):
    text = "lorem ipsum " * 1000
    folded = project.set("label", text)["newValue"]
    assert (folded["total"], text.startswith(folded["items"])) == (len(text), True)
    assert project.value("label") == text
    assert project.value("label", offset=6, limit=5)["items"] == "ipsum"
