"""Finding and reading, the same on both engines."""

import json
import re

import pytest

from scenewright import NotFound, ToolError
from scenewright.toolkit.cap import MAX_CHARACTERS, capped
from tests.contract.edits import numbers, read_nodes
from tests.corpus import corpus
from tests.projects import opened, sbox_object, sbox_scene, unity_object, unity_scene

NAMES = ["Camera", "Level", "Door", "Crate", "Crate", "Secret", "Coin", "Player", "Lamp", "Bulb"]


def tree_lines(text):
    """Each object's indent, name and id."""
    return re.findall(r"^( *)(.+?) #([0-9a-f-]+)", text, re.MULTILINE)


def test_the_tree_has_a_line_an_object_with_an_id_that_finds_it(project, call):
    text = call("scene_tree")
    lines = tree_lines(text)
    assert [name for _indent, name, _id in lines] == NAMES
    assert [len(indent) for indent, _name, _id in lines] == [0, 0, 1, 1, 1, 1, 2, 0, 0, 1]
    assert [project.object(id)["name"] for _indent, _name, id in lines] == NAMES
    assert re.search(r"Secret #\S+ \(inactive\)", text)
    assert "[Rigidbody,Patrol]" in call("scene_tree", components=True)


def test_the_tree_pages_and_stops_at_a_depth(call):
    page = call("scene_tree", limit=3, offset=2)
    assert [name for _indent, name, _id in tree_lines(page)] == NAMES[2:5]
    assert "offset=5" in page
    below = call("scene_tree", target="Level", depth=1)
    assert [name for _indent, name, _id in tree_lines(below)] == NAMES[1:6]
    assert "(+1)" in below.splitlines()[-1]


def test_a_name_with_a_line_break_stays_on_its_line_of_the_tree(call):
    call("rename_game_object", target="Camera", newName="two\nlines")
    assert len(call("scene_tree").splitlines()) == 1 + len(NAMES)


@pytest.mark.parametrize(
    ("name", "scene"),
    [("dodgeball", "Assets/Dodgeball/Scenes/Elimination.unity"), ("sbox-sandbox", "Assets/scenes/zoo.scene")],
)
def test_the_tree_takes_at_most_a_quarter_of_the_hierarchys_characters(name, scene):
    with opened(corpus(name), scene=scene, allow_edits=False) as call:
        hierarchy = call("get_scene_hierarchy", maxDepth=64)
        ids, text = read_nodes(call).keys() - {None}, ""
        while len(lines := tree_lines(text)) < len(ids):
            text += call("scene_tree", offset=len(lines), limit=5000) + "\n"
    assert {id for _indent, _name, id in lines} == ids
    assert len(text) * 4 <= len(json.dumps(hierarchy, separators=(",", ":")))


def test_the_hierarchy_has_the_manuals_keys(project, call):
    result = call("get_scene_hierarchy")
    (scene,) = result["scenes"]
    assert (result["activeScene"], result["totalSceneCount"]) == (scene["name"], 1)
    assert (scene["path"], scene["buildIndex"], scene["rootCount"]) == (project.paths.scene, 0, 4)
    assert (scene["isLoaded"], scene["isDirty"]) == (True, False)
    (coin,) = scene["rootGameObjects"][1]["children"][3]["children"]
    assert (coin["path"], coin["activeSelf"], coin["activeInHierarchy"]) == ("/Level/Secret/Coin", True, False)
    assert (coin["childCount"], coin["children"], coin["isStatic"]) == (0, [], False)
    player = scene["rootGameObjects"][2]
    assert player["componentTypes"][-2:] == ["Rigidbody", "Patrol"]
    assert project.pick({"tag", "layer", "layerName", "instanceID"}, {"tags"}) <= player.keys()


def test_the_hierarchy_marks_its_depth_limit_and_can_leave_out_the_inactive(call):
    level = call("get_scene_hierarchy", maxDepth=0)["scenes"][0]["rootGameObjects"][1]
    assert (level["children"], level["childCount"], level["depthLimitReached"]) == ([], 4, True)
    (level,) = call("get_scene_hierarchy", includeInactive=False, target="Level")["scenes"][0]["rootGameObjects"]
    assert [child["name"] for child in level["children"]] == ["Door", "Crate", "Crate"]


@pytest.mark.parametrize("is_nested", [True, False])
def test_a_hierarchy_past_the_size_limit_keeps_its_top_and_says_so(project, call, is_nested):
    place = {"parent": "Coin"} if is_nested else {}
    call("call_tools", calls=[{"name": "create_game_object", "arguments": {"name": "x" * 300, **place}}] * 100)
    result = capped(call.editor.call("get_scene_hierarchy", {}))
    assert len(result.blocks[0]["text"]) <= MAX_CHARACTERS
    roots = result.data["scenes"][0]["rootGameObjects"]
    if is_nested:
        (coin,) = roots[1]["children"][3]["children"]
        assert (coin["children"], coin["childCount"], coin["depthLimitReached"]) == ([], 100, True)
    else:
        assert f"offset {len(roots)}" in result.data["truncated"]


def test_the_deepest_hierarchy_is_listed_searched_and_deleted(project, call):
    depth = project.pick(1000, 250)  # s&box itself reads no deeper JSON.
    chain = [
        unity_object(10 * at, f"n{at}", 10 * at - 10 or None, [10 * at + 10] * (at < depth))
        for at in range(1, depth + 1)
    ]
    halves = [json.dumps(sbox_object(10 * at, f"n{at}")).split('"Children": [') for at in range(1, depth + 1)]
    nested = "".join(f'{start}"Children": [' for start, _end in halves) + "]}" * depth
    project.file.write_text(project.pick(unity_scene(chain, [11]), sbox_scene(["CHAIN"]).replace('"CHAIN"', nested)))

    assert f"({depth - 1}) n{depth} #" in call("scene_tree", offset=depth - 10)
    assert call("get_scene_hierarchy", maxDepth=5000)["scenes"][0]["maxDepth"] == 64
    (last,) = call("find_game_objects", nameFilter=f"n{depth}")["gameObjects"]
    assert last["path"] == "".join(f"/n{at}" for at in range(1, depth + 1))
    assert call("get_game_object", path=last["path"])["id"] == last["id"]
    assert str(depth) in project.refuses("create_game_object", ToolError, parent=last["id"]).replace(",", "")
    assert call("delete_game_object", name="n2")["objectCount"] == depth - 1


def test_an_object_has_its_world_and_local_pose(project):
    door = project.object("Door")
    pose = door["transform"]
    # A quarter turn about y takes 1,2,3 to 3,2,-1; then it is doubled, and moved by 10,0,0.
    assert numbers(pose["position"]) == pytest.approx([16, 4, -2], abs=1e-4)
    assert numbers(pose["rotation"]) == pytest.approx([0, 0.5**0.5, 0, 0.5**0.5])
    assert numbers(pose["lossyScale"]) == pytest.approx([2, 2, 2], abs=1e-4)
    assert [numbers(pose[key]) for key in ("localPosition", "localScale")] == [[1, 2, 3], [1, 1, 1]]
    assert numbers(pose["localRotation"]) == [0, 0, 0, 1]
    assert (door["parent"]["path"], door["components"][-1]["type"], door["childCount"]) == ("/Level", "BoxCollider", 0)


def test_every_way_of_naming_an_object_finds_it(project, call):
    door = project.object("Door")
    collider = door["components"][-1]["id"]
    ways = [{"id": door["id"]}, {"path": "/Level/Door"}, {"path": "Level/Door/"}, {"name": "Door"}, {"id": collider}]
    ways += [{"target": each} for each in (door["id"], "/Level/Door", collider)]
    assert [call("get_game_object", **way) for way in ways] == [door] * len(ways)


def test_an_instance_id_works_where_ids_are_numbers_and_is_explained_elsewhere(project, call):
    if project.engine == "sbox":
        assert "Closest: id" in project.refuses("get_game_object", instanceID=12)
        return
    door = project.object("Door")
    assert 0 < door["instanceID"] < 2**53
    assert call("getGameObject", instanceID=float(door["instanceID"]))["id"] == str(door["instanceID"])


def test_negative_and_nineteen_digit_file_ids_give_ids_that_survive_javascript(project, call):
    ids = (-8679921383154817045, 9223372036854775000)
    unity = unity_scene([unity_object(id, "Twin") for id in ids], [id + 1 for id in ids])
    project.file.write_text(project.pick(unity, sbox_scene([sbox_object(id, "Twin") for id in ids])))
    found = json.loads(json.dumps(call("find_game_objects")), parse_int=float)["gameObjects"]
    key = project.pick("instanceID", "id")
    assert [call("get_game_object", **{key: each[key]})["siblingIndex"] for each in found] == [0, 1]


def test_an_inactive_object_is_found_by_name(project):
    assert project.object("Secret")["activeSelf"] is False


def test_an_escaped_slash_in_a_path_is_part_of_a_name(project, call):
    assert call("rename_game_object", target="Door", newName="In/Out")["path"] == r"/Level/In\/Out"
    assert call("get_game_object", path=r"/Level/In\/Out")["name"] == "In/Out"


def test_namesakes_are_listed_with_ids_paths_and_positions(project, call):
    message = project.refuses("delete_game_object", name="Crate")
    assert "2 objects" in message
    assert all(each["id"] in message for each in call("find_game_objects", nameFilter="crate")["gameObjects"])
    assert message.count("/Level/Crate at (") == 2


def test_an_unknown_object_gets_the_closest_name(project):
    assert "Player" in project.refuses("get_game_object", NotFound, name="Palyer")
    assert "/Level/Door" in project.refuses("get_game_object", NotFound, path="/Door")
    assert "target" in project.refuses("get_game_object")


def test_filters_combine_and_matches_page(project, call):
    def names(**filters):
        return [each["name"] for each in call("find_game_objects", **filters)["gameObjects"]]

    assert names() == NAMES
    assert names(nameFilter="CR") == ["Crate", "Crate", "Secret"]
    assert names(componentFilter="box") == ["Door", "Bulb"]
    assert names(componentFilter="box", under="Lamp") == ["Bulb"]
    assert names(tagFilter=project.pick("Player", "player")) == ["Player"]
    page = call("find_game_objects", offset=5, limit=2)
    assert [(each["name"], each["active"]) for each in page["gameObjects"]] == [("Secret", False), ("Coin", False)]
    assert (page["totalMatches"], page["offset"], page["limit"], page["hasMore"]) == (10, 5, 2, True)
    assert call("find_game_objects", limit=10**6)["limit"] == 500
    assert "offset" in project.refuses("find_game_objects", offset=-1)


def test_a_layer_filters_where_there_are_layers_and_is_explained_elsewhere(project, call):
    if project.engine == "sbox":
        assert "tag" in project.refuses("find_game_objects", layerFilter=4).lower()
        assert "tag" in project.refuses("create_game_object", layer=4).lower()
        return
    made = call("create_game_object", layer=4)
    for layer in (4, "Water"):
        assert [each["id"] for each in call("find_game_objects", layerFilter=layer)["gameObjects"]] == [made["id"]]


def test_a_component_lists_its_fields_and_its_id_is_enough(project, call):
    body = call("get_component", path="/Player", componentType="rigidbody")
    assert (body["type"], body["gameObject"]) == ("Rigidbody", "Player")
    assert (body["namespace"], body["gameObjectId"]) == (
        project.pick("UnityEngine", "Sandbox"),
        project.object("Player")["id"],
    )
    gravity = body["fields"][project.pick("m_UseGravity", "Gravity")]
    assert (gravity["value"], gravity["propertyType"], gravity["isArray"]) == (True, "Boolean", False)
    assert gravity["displayName"] == project.pick("Use Gravity", "Gravity")
    ways = [{"id": body["id"]}, {"componentType": body["id"]}, {"name": "Player", "componentType": body["fullType"]}]
    assert [call("get_component", **way) for way in ways] == [body] * 3


def test_a_missing_component_or_property_names_what_there_is(project):
    assert "Rigidbody" in project.refuses("get_component", NotFound, target="Player", componentType="Light")
    assert "Patrol" in project.refuses("get_component", target="Player")
    message = project.refuses("get_component", NotFound, target="Player", componentType="Patrol", property="sped")
    assert "speed" in message.lower()


def test_a_component_type_gives_its_fields_with_their_defaults(project, call):
    fields = call("get_component_type", type="SphereCollider")["fields"]
    assert fields[project.pick("m_Radius", "Radius")]["value"] == project.pick(0.5, 32)
    assert "SphereCollider" in str(call("get_component_type")["types"])
    assert "SphereCollider" in project.refuses("get_component_type", NotFound, type="SphereColider")


@pytest.mark.files_only
def test_asset_search_takes_unitys_type_filter(project, call):
    def found(query, **more):
        return {each["path"] for each in call("asset_search", query=query, **more)["assets"]}

    assert found("t:Prefab T:material") == {project.paths.prefab, project.paths.material}
    assert found("other t:Scene") == {project.paths.other_scene}
    assert found("t:Prefab t:Material", type="Material") == {project.paths.material}
    assert "No asset here is of the type 'Tile'" in call("asset_search", query="t:Tile")["warnings"][0]
