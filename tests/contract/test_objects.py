"""Creating, deleting, moving and copying objects, the same on both engines."""

import pytest

from scenewright import NotFound, ToolError
from tests.contract.edits import numbers
from tests.contract.links import faults
from tests.projects import contents, opened


@pytest.fixture(autouse=True)
def links_agree_afterwards(project):
    yield
    assert not faults(project.file.read_bytes())


def test_a_new_object_starts_at_its_parents_origin(project, call):
    made = call("create_game_object", parentPath="/Level")
    assert (made["success"], made["path"], made["files"]) == (True, "/Level/New GameObject", [project.paths.scene])
    assert numbers(project.object(made["id"])["transform"]["position"]) == [10, 0, 0]
    assert project.children("Level")[-1] == "New GameObject"


def test_an_object_is_created_with_its_pose_tag_and_components_in_one_step(project, call):
    size = project.pick("size", "scale")
    collider = {"type": "BoxCollider", "properties": {size: [4, 5, 6]}}
    pose = {"position": "1,2,3", "rotation": {"y": 90}, "scale": {"x": 2}}
    made = call("create_game_object", name="Wall", primitive="cube", tag="enemy", components=[collider], **pose)
    assert [each["type"] for each in made["components"]].count("BoxCollider") == 1
    assert numbers(project.value(size, "Wall", "BoxCollider")) == [4, 5, 6]
    pose = project.object("Wall")["transform"]
    assert (numbers(pose["position"]), numbers(pose["localScale"])) == ([1, 2, 3], [2, 1, 1])
    # The second angle is yaw, which turns about the axis that is up.
    half = 0.5**0.5
    assert numbers(pose["rotation"]) == pytest.approx(project.pick([0, half, 0, half], [0, 0, half, half]))
    assert call("find_game_objects", tagFilter="enemy")["totalMatches"] == 1
    call("undo")
    assert call("find_game_objects", nameFilter="Wall")["totalMatches"] == 0


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"components": [{"type": "BoxCollider", "properties": {"center": "big"}}]}, "big"),
        ({"components": [{"type": "BoxColider"}]}, "BoxCollider"),
        ({"parentPath": "/Nowhere"}, "Nowhere"),
        ({"primitive": "cuboid"}, "sphere"),
        ({"tag": "No Such Tag!"}, "tag"),
        ({"position": "NaN,0,0"}, "NaN"),
        ({"rotation": "sideways"}, "sideways"),
    ],
)
def test_nothing_is_created_if_any_part_is_wrong(project, arguments, said):
    assert said.lower() in project.refuses("create_game_object", ToolError, **arguments).lower()


def test_deleting_takes_the_children_and_clears_references(project, call):
    result = call("delete_game_object", path="/Level")
    assert (result["deleted"], result["path"]) == ("Level", "/Level")
    assert (result["objectCount"], result["referencesCleared"]) == (6, 1)
    assert project.value("target") is None
    assert b"Coin" not in project.file.read_bytes()


def test_an_id_survives_a_rename_a_move_and_a_restart(project, call):
    id = project.object("Door")["id"]
    renamed = call("rename_game_object", id=id, newName="Gate")
    assert (renamed["oldName"], renamed["newName"], renamed["id"]) == ("Door", "Gate", id)
    call("move_game_object", id=id, newParentId=project.object("Player")["id"])
    with opened(project.root) as fresh:
        assert fresh("get_game_object", id=id)["path"] == "/Player/Gate"


def test_moving_by_sibling_index_keeps_the_parent(project, call):
    moved = call("move_game_object", target="Secret", siblingIndex=0)
    assert (moved["newPath"], moved["newParent"], moved["siblingIndex"]) == ("/Level/Secret", "Level", 0)
    assert project.children("Level") == ["Secret", "Door", "Crate", "Crate"]


@pytest.mark.parametrize("root", [{"newParentPath": "/"}, {"newParentInstanceID": None}, {"newParentId": None}])
def test_a_slash_or_a_null_moves_to_the_root_and_keeps_the_world_pose(project, call, root):
    if project.engine == "sbox" and "newParentInstanceID" in root:
        root = {"newParent": None}
    moved = call("move_game_object", target="Door", **root)
    assert (moved["newPath"], moved["newParent"]) == ("/Door", "(root)")
    pose = project.object("Door")["transform"]
    assert numbers(pose["localPosition"]) == pytest.approx([16, 4, -2], abs=1e-4)
    assert numbers(pose["localScale"]) == pytest.approx([2, 2, 2], abs=1e-4)


def test_a_move_can_keep_the_local_pose_instead(project, call):
    call("move_game_object", target="Door", newParent="Camera", keepWorld=False)
    assert numbers(project.object("Door")["transform"]["position"]) == [1, 2, 3]


def test_a_move_that_cannot_be_made_changes_nothing(project):
    assert "itself" in project.refuses("move_game_object", target="Level", newParent="Coin")
    project.refuses("move_game_object", target="Level", newParent="Level")
    project.refuses("move_game_object", NotFound, target="Door", newParentPath="/Nowhere")
    assert "siblingIndex" in project.refuses("move_game_object", target="Door")


def test_a_copy_refers_inside_itself_and_keeps_its_references_to_the_outside(project, call):
    outer = call("duplicate_game_object", target="Player")
    assert (outer["name"], outer["originalId"]) == ("Player (Copy)", project.object("Player")["id"])
    assert project.value("target", outer["newId"])["id"] == project.object("Door")["id"]
    call("move_game_object", target="Player", newParent="Level")
    assert call("duplicate_game_object", target="Level", newName="Twin")["path"] == "/Twin"
    assert project.value("target", "/Twin/Player")["id"] == project.object("/Twin/Door")["id"]
    assert project.value("target", "/Level/Player")["id"] == project.object("/Level/Door")["id"]


def test_a_disabled_object_is_still_addressed_by_name(call):
    assert call("set_game_object_active", name="Door", active=False)["active"] is False
    assert call("set_game_object_active", name="Door", active="true")["active"] is True


def test_one_axis_changes_one_line_and_keeps_the_others(project, call):
    before = project.file.read_bytes()
    pose = call("set_transform", target="Level", scale={"x": 3})["transform"]
    assert numbers(pose["localScale"]) == [3, 2, 2]
    assert len(project.changed_lines(before)) == 2


def test_one_angle_keeps_the_others(project, call):
    call("set_transform", target="Camera", rotation=[10, 20, 30])
    pose = call("set_transform", target="Camera", rotation={"yaw": 45})["transform"]
    angles = pose["localAngles"] if "localAngles" in pose else pose["localRotation"]["euler"]
    assert numbers(angles) == pytest.approx([10, 45, 30], abs=1e-3)


def test_a_world_position_is_stored_relative_to_the_parent(call):
    pose = call("set_transform", target="Door", position=[10, 2, -2], local=False)["transform"]
    assert numbers(pose["localPosition"]) == pytest.approx([1, 1, 0], abs=1e-4)


@pytest.mark.parametrize("target", ["Door", "Level", "Bulb"])
def test_writing_back_a_pose_in_any_form_changes_no_byte(project, call, target):
    call("set_transform", target="Level", rotation="12.3,-45.6,78.9", scale="1.1,2.2,3.3")
    call("set_transform", target="Door", position="0.1,1234.567,-0.003", rotation="89,1,-170")
    before, pose = project.file.read_bytes(), project.object(target)["transform"]
    for local, position, rotation, angles in (
        (True, "localPosition", "localRotation", "localAngles"),
        (False, "position", "rotation", "angles"),
    ):
        for turn in (pose[rotation], pose[angles] if angles in pose else pose[rotation]["euler"]):
            parts = {"position": pose[position], "rotation": turn, "scale": pose["localScale"]}
            call("set_transform", target=target, local=local, **parts)
    assert project.file.read_bytes() == before


@pytest.mark.parametrize(
    "part",
    [{"position": [float("nan"), 0, 0]}, {"scale": "1,2"}, {"position": "1e39,0,0"}, {"rotation": "0,0,0,0"}, {}],
)
def test_a_pose_that_is_no_pose_is_refused(project, part):
    project.refuses("set_transform", target="Door", **part)


def test_edits_inside_an_instance_stay_in_the_scene(project, call):
    prefab = (project.root / project.paths.prefab).read_bytes()
    call("rename_game_object", target="Bulb", newName="Globe")
    call("set_transform", target="Globe", position=[0, 1, 0])
    call("create_game_object", name="Moth", parent="Globe")
    call("add_component", target="Globe", componentType="SphereCollider")
    call("remove_component", target="Globe", componentType="BoxCollider")
    with opened(project.root) as fresh:
        globe = fresh("get_game_object", path="/Lamp/Globe")
    assert numbers(globe["transform"]["position"]) == [0, 6, 0]
    assert [each["type"] for each in globe["components"] if "Collider" in each["type"]] == ["SphereCollider"]
    assert [each["name"] for each in globe["children"]] == ["Moth"]
    call("delete_game_object", target="Globe")
    assert project.children("Lamp") == []
    assert b"Moth" not in project.file.read_bytes()
    assert (project.root / project.paths.prefab).read_bytes() == prefab


def test_an_object_is_taken_out_of_its_instance_only_where_the_engine_allows_it(project, call):
    if project.engine == "unity":
        assert "prefab" in project.refuses("move_game_object", target="Bulb", newParent="Level").lower()
    assert call("move_game_object", target="Lamp", newParent="Level")["newPath"] == "/Level/Lamp"
    assert numbers(project.object("Bulb")["transform"]["position"]) == pytest.approx([0, 5, 0], abs=1e-4)


def test_a_change_to_a_prefab_shows_in_the_scene_unless_it_is_overridden(project):
    def set_center(value, **scene):
        project.set("center", value, "Bulb", "BoxCollider", **scene)
        return numbers(project.value("center", "Bulb", "BoxCollider"))

    assert set_center([1, 1, 1], scene=project.paths.prefab) == [1, 1, 1]
    assert set_center([2, 2, 2]) == [2, 2, 2]
    assert set_center([3, 3, 3], scene=project.paths.prefab) == [2, 2, 2]


def test_a_component_added_to_a_prefab_is_there_after_a_restart_and_only_that_file_changes(project, call):
    before = contents(project.root)
    call("add_component", scene=project.paths.prefab, target="Lamp", componentType="Rigidbody")
    assert [name for name, now in contents(project.root).items() if now != before[name]] == [project.paths.prefab]
    with opened(project.root) as fresh:
        assert fresh("get_component", target="Lamp", componentType="Rigidbody")["gameObject"] == "Lamp"


def test_a_prefab_keeps_its_one_root(project, call):
    prefab = project.paths.prefab
    assert call("create_game_object", scene=prefab, name="Shade")["path"] == "/Lamp/Shade"
    project.refuses("delete_game_object", scene=prefab, target="Lamp")
    project.refuses("duplicate_game_object", scene=prefab, target="Lamp")


def test_deleting_from_a_prefab_what_a_scene_refers_to_needs_force(project, call):
    project.set("target", "/Lamp/Bulb")
    arguments = {"scene": project.paths.prefab, "target": "Bulb"}
    assert project.paths.scene in project.refuses("delete_game_object", ToolError, **arguments)
    call("delete_game_object", force=True, **arguments)
    assert project.children("Lamp") == []


def test_a_component_with_no_values_is_given_as_just_its_class(call):
    made = call("create_game_object", components=["BoxCollider", {"type": "Rigidbody"}])
    assert [each["type"] for each in made["components"]][-2:] == ["BoxCollider", "Rigidbody"]


def test_a_primitive_without_a_collider_says_so(project, call):
    assert ("no collider" in call("create_game_object", primitive="cube").get("note", "")) == project.pick(False, True)
    assert "note" not in call("create_game_object", primitive="cube", components=["BoxCollider"])
