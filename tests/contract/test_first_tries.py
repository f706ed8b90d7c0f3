"""What someone tries before reading a manual works, or is told what to do instead."""

import json
import re

import pytest

from scenewright import NotFound, Vector3
from tests.projects import step


def test_a_label_follows_ids_that_later_calls_replace(project, call):
    before = call("scene_tree")
    by_number = project.pick({"instanceID": "$p.instanceID"}, {"id": "$p.id"})
    calls = [
        step("create_game_object", "p", name="Pickup", components=[{"type": "Rigidbody"}]),
        step("create_prefab", target="$p.id", savePath="Assets/pickup.prefab"),
        step("get_component", componentType=project.pick("$p.components.1.id", "$p.components.0.id")),
        step("unpack_prefab", target="$p.id"),
        step("replace_with_prefab", targets=["$p.id"], prefabPath=project.paths.prefab),
        step("delete_game_object", **by_number),
    ]
    results = call("call_tools", calls=calls)["results"]
    assert (results[2]["type"], results[-1]["deleted"]) == ("Rigidbody", "Pickup")
    assert results[-1]["id"] != results[0]["id"]
    assert call("scene_tree") == before


def test_one_number_is_a_scale_but_no_position(project, call):
    call("create_game_object", name="Big", scale=2)
    call("instantiate_prefab", prefabPath=project.paths.prefab, name="Small", scale="0.5")
    call("set_transform", target="Player", scale=3)
    scales = [project.object(name)["transform"]["localScale"] for name in ("Big", "Small", "Player")]
    assert [list(Vector3.parse(scale)) for scale in scales] == [[2] * 3, [0.5] * 3, [3] * 3]
    assert "x,y,z" in project.refuses("set_transform", target="Player", position=2)
    assert "number" in project.refuses("set_transform", target="Player", scale=True)


@pytest.mark.parametrize(
    ("tool", "word", "key"),
    [("create_game_object", "Local", "localPosition"), ("instantiate_prefab", "In the world", "position")],
)
def test_a_position_is_in_the_space_that_its_description_names(project, call, tool, word, key):
    assert call.editor.tools.find(tool).input_schema["properties"]["position"]["description"].startswith(word)
    source = {"prefabPath": project.paths.prefab} if tool == "instantiate_prefab" else {}
    made = call(tool, parent="Level", position="1,2,3", **source)
    assert list(Vector3.parse(project.object(made["id"])["transform"][key])) == pytest.approx([1, 2, 3], abs=1e-3)


def test_a_colour_can_be_named(project, call):
    light = {"target": "Player", "componentType": project.pick("Light", "PointLight")}
    color = light | {"propertyName": project.pick("color", "LightColor")}
    call("add_component", **light)
    by_hex = call("set_component_property", **color, value="#ADD8E6")["newValue"]
    assert call("set_component_property", **color, value="yellow")["newValue"] != by_hex
    assert call("set_component_property", **color, value="Light Blue")["newValue"] == by_hex
    assert re.search("#RRGGBB.*Closest: yellow", project.refuses("set_component_property", **color, value="yelow"))


@pytest.mark.parametrize(
    ("tool", "arguments", "closest"),
    [
        ("get_component_type", {"componentType": "Rigidbody"}, "type"),
        ("read_script", {"path": "Patrol.cs"}, "scriptPath"),
        ("move_asset", {"path": "a", "to": "b"}, "newPath"),
    ],
)
def test_a_wrong_argument_is_answered_with_the_one_that_was_meant(project, tool, arguments, closest):
    assert f"Closest: {closest}." in project.refuses(tool, **arguments)


def test_a_move_to_a_new_folder_is_told_about_the_slash(project, call):
    assert "/ at its end" in project.refuses("move_asset", path=project.paths.material, newPath="Assets/paints")
    moved = call("move_asset", path=project.paths.material, newPath="Assets/paints/")["path"]
    assert moved.startswith("Assets/paints/") and (project.root / moved).is_file()


def test_absent_sources_are_said_to_be_absent(project, call):
    assert "note" not in call("get_scripts", nameFilter="Nothing")
    for source in project.root.rglob("*.cs"):
        source.unlink()
    assert "absent" in call("get_scripts")["note"]
    for path in ("Assets/Patrol.cs", "Other.cs"):
        message = project.refuses("read_script", error=NotFound, scriptPath=path)
        assert "absent" in message and "get_scripts" not in message


def test_the_console_has_only_the_start_of_a_refusal(project, call):
    message = project.refuses("create_game_object", title="Door")
    (entry,) = call("read_console")["entries"]
    assert "'title'" in entry["message"] and len(entry["message"]) < len(message) * 0.6


def test_a_brief_read_has_every_value_and_can_be_written_back(project, call):
    camera = {"target": "Player", "componentType": project.pick("Camera", "CameraComponent")}
    call("add_component", **camera)
    whole, values = call("get_component", **camera), call("get_component", **camera, brief=True)["values"]
    assert list(values) == list(whole["fields"]) and len(json.dumps(values)) * 4 < len(json.dumps(whole))
    assert call("set_multiple_properties", **camera, properties=values)["files"] == []


def test_a_long_tree_folds_only_the_instances_that_repeat_another(project, call):
    lamps = step("instantiate_prefab", prefabPath=project.paths.prefab)
    call("call_tools", calls=[lamps | {"each": [{"name": f"Lamp {number}"} for number in range(30)]}])
    call("set_game_object_active", target="/Lamp 7/Bulb", active=False)
    text, first = call("scene_tree"), project.object("/Lamp")["id"]
    folded = re.findall(rf"^Lamp (\d+) #(\S+) .*\(like {first}\) \(\+1\)$", text, re.M)
    assert [int(number) for number, _id in folded] == [number for number in range(30) if number != 7]
    assert text.count("Bulb") == 2
    assert "Bulb" in call("scene_tree", target=folded[0][1])
    assert call("scene_tree", depth=9).count("Bulb") == 31
