"""What conflicts and what does not, and what each choice makes of it."""

import re

import pytest

from scenewright import InvalidArgument
from scenewright.features.merging.markers import unmarked
from scenewright.features.merging.order import merged_order, orders_clash
from scenewright.features.merging.parts import Value
from scenewright.scene.abilities.merging import Three
from tests.features.merging import checker
from tests.features.merging.branches import add, assign, create, delete, move, patrol, pose, remove, rename
from tests.projects import sbox_guid, sbox_object, sbox_scene, unity_object, unity_scene

CONFLICTS = {
    "a value": ([patrol("speed", 3)], [patrol("speed", 4)], "property", "/Player"),
    "a rotation": ([pose("Door", rotation=[30, 0, 0])], [pose("Door", rotation=[0, 40, 0])], "property", "/Level/Door"),
    "an instance's": ([pose("Lamp", position=[1, 5, 0])], [pose("Lamp", position=[0, 5, 2])], "property", "/Lamp"),
    "a list": ([patrol("waypoints[0].wait", 7)], [patrol("waypoints[1].wait", 8)], "property", "/Player"),
    "delete, edit": ([delete("Secret")], [rename("Coin", "Gem")], "deleted", "/Level/Secret"),
    "delete, refer": ([delete("Camera")], [patrol("target", "Camera")], "deleted", "/Camera"),
    "delete, refer into": ([delete("Lamp")], [patrol("target", "Bulb")], "deleted", "/Lamp"),
    "delete, add a child": ([delete("Camera")], [create("Lens", "Camera")], "deleted", "/Camera"),
    "delete, move there": ([delete("Camera")], [move("Coin", "Camera")], "deleted", "/Camera"),
    "remove, override": (
        [remove("Bulb", "BoxCollider")],
        [assign("Bulb", "BoxCollider", "isTrigger", True)],
        "deleted",
        "/Lamp",
    ),
    "two moves": ([move("Coin", "Camera")], [move("Coin", "Player")], "moved", "/Camera/Coin"),
    "a loop": ([move("Camera", "Player")], [move("Player", "Camera")], "loop", None),
    "a unique component": (
        [add("Camera", "Rigidbody")],
        # The collider takes the next free id, so that the two bodies do not get the same one.
        [add("Camera", "SphereCollider"), add("Camera", "Rigidbody"), remove("Camera", "SphereCollider")],
        "duplicate",
        "/Camera",
    ),
    "two unpackings": ([("unpack_prefab", {"target": "Lamp"})],) * 2 + ("duplicate", "/Lamp"),
}


@pytest.mark.parametrize("name", CONFLICTS)
def test_a_conflict_is_reported_once_and_each_side_can_be_had_back(branches, name):
    ours, theirs, kind, path = CONFLICTS[name]
    versions = branches.versions(ours, theirs)
    merge = branches.merge(versions)
    if name == "two unpackings" and not merge.conflicts:  # s&box's objects keep their guids, so the edits are the same.
        assert (branches.engine, merge.content()) == ("sbox", versions.ours)
        return
    [conflict] = merge.conflicts
    assert (conflict.kind, conflict.label.object) == (kind, path or conflict.label.object)
    marked = unmarked("", merge.content())
    for side in ("ours", "theirs"):
        content = branches.resolved(merge, lambda _, side=side: side)
        assert marked.of(side) == content
        if side == "theirs" or name not in ("delete, refer", "delete, refer into"):
            assert checker.things(content) == checker.things(versions.of(side))


def test_keeping_a_component_that_the_other_side_replaced_drops_its_successor(branches):
    branches.file.write_bytes(branches.edited([add("Camera", "Rigidbody")]))
    again = [add("Camera", "SphereCollider"), remove("Camera", "Rigidbody"), add("Door", "SphereCollider")]
    again += [add("Camera", "Rigidbody"), remove("Camera", "SphereCollider"), remove("Door", "SphereCollider")]
    versions = branches.versions(again, [assign("Camera", "Rigidbody", branches.pick("mass", "LinearDamping"), 7)])
    merge = branches.merge(versions)
    [conflict] = merge.conflicts
    assert conflict.message.startswith("Ours replaced it, theirs changed")
    for side in ("ours", "theirs"):
        assert checker.things(branches.resolved(merge, lambda _, side=side: side)) == checker.things(versions.of(side))


def test_a_reference_to_what_was_deleted_is_named_by_its_property(branches):
    [conflict] = branches.merge(branches.versions([delete("Camera")], [patrol("target", "Camera")])).conflicts
    assert conflict.message.lower() == "ours deleted it, theirs refers to it in patrol.target on /player."


def test_a_move_of_an_instance_that_is_not_taken_leaves_its_pose_behind_too(unity):
    versions = unity.versions([move("Lamp", "Level")], [move("Level", "Lamp")])
    merge = unity.merge(versions)
    assert [conflict.kind for conflict in merge.conflicts] == ["loop"]
    for side in ("ours", "theirs"):
        assert checker.things(unity.resolved(merge, lambda _, side=side: side)) == checker.things(versions.of(side))


def test_an_instances_vector_takes_a_value_by_its_axes(unity):
    merge = unity.merge(unity.versions([pose("Lamp", position=[1, 5, 0])], [pose("Lamp", position=[2, 5, 0])]))
    settled = unity.resolved(merge, lambda _: Value({"x": 4, "y": 5, "z": 6}))
    assert settled == unity.edited([pose("Lamp", position=[4, 5, 6])])


def test_markers_stand_only_around_the_conflict_and_the_rest_is_merged(branches):
    ours, theirs = [patrol("speed", 3), rename("Door", "Gate")], [patrol("speed", 4), patrol("label", "day")]
    content = branches.merge(branches.versions(ours, theirs)).content().decode()
    [(mine, yours)] = re.findall(r"<{7} ours\n(.*?)={7}\n(.*?)>{7} theirs\n", content, re.S)
    assert [mine.strip(), yours.strip()] == branches.pick(["speed: 3", "speed: 4"], ['"Speed": 3,', '"Speed": 4,'])
    assert "Gate" in content and "day" in content


def test_keeping_a_deleted_object_brings_back_the_references_that_its_deletion_cleared(branches):
    branches.file.write_bytes(branches.edited([patrol("target", "Door")]))
    versions = branches.versions([("delete_game_object", {"target": "Door"})], [rename("Door", "Gate")])
    assert branches.resolved(branches.merge(versions), lambda _: "theirs") == versions.theirs


def test_taking_a_deletion_clears_the_other_sides_reference(branches):
    versions = branches.versions([delete("Camera")], [patrol("target", "Camera")])
    content = branches.resolved(branches.merge(versions), lambda _: "ours")
    assert content == branches.edited([delete("Camera"), patrol("target", None)])


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ([move("Secret", "Camera")], [rename("Coin", "Gem")]),
        ([delete("Secret")], [delete("Coin")]),
        ([delete("Door")], [delete("Secret")]),
        ([assign("Bulb", "BoxCollider", "isTrigger", True)], [rename("Lamp", "Light")]),
    ],
)
def test_a_clean_merge_is_byte_for_byte_what_making_both_edits_gives(branches, ours, theirs):
    base, mine, yours = branches.versions(ours, theirs)
    both = branches.edited([*theirs, *ours])
    assert branches.merge(Three(base, mine, yours)).content() == both
    assert branches.merge(Three(base, yours, mine)).content() == both


def test_a_value_settles_a_conflict_and_one_of_the_wrong_shape_is_refused(branches):
    merge = branches.merge(branches.versions(*([pose("Door", position=[at, 0, 0])] for at in (5, 6))))
    assert branches.resolved(merge, lambda _: Value([7, 8, 9])) == branches.edited([pose("Door", position=[7, 8, 9])])
    for wrong in ("up", [1, 2], None, {"x": 1}, ["a", "b", "c"]):
        with pytest.raises(InvalidArgument, match="no value for"):
            branches.resolved(merge, lambda _, wrong=wrong: Value(wrong))


def test_a_value_that_is_text_stays_text(branches):
    merge, text = branches.merge(branches.versions([patrol("label", "a")], [patrol("label", "b")])), 'x: "1"\n--- y'
    assert branches.resolved(merge, lambda _: Value(text)) == branches.edited([patrol("label", text)])


def scene_with(branches, *objects):
    """Each object is a number, a name and an x."""
    if branches.engine == "unity":
        documents = [unity_object(id, name, position=(x, 0, 0)) for id, name, x in objects]
        return unity_scene(documents, [id + 1 for id, _, _ in objects]).encode()
    return sbox_scene([sbox_object(id, name, Position=f"{x},0,0") for id, name, x in objects]).encode()


def test_two_objects_that_were_added_under_one_id_are_both_kept(branches):
    floor = (100, "Floor", 0)
    sides = [scene_with(branches, floor, *more) for more in ([], [(200, "Tree", 1)], [(200, "Rock", 2)])]
    merge = branches.merge(Three(*sides))
    assert not merge.conflicts and "/Rock" in merge.notes[0]
    assert checker.faults(merge.content()) == set()
    branches.file.write_bytes(merge.content())
    found = branches.call("find_game_objects")["gameObjects"]
    assert sorted(each["name"] for each in found) == ["Floor", "Rock", "Tree"]
    assert (
        checker.things(merge.content())[branches.pick("200", sbox_guid(200))][branches.pick("m_Name", "Name")] == "Tree"
    )


def test_an_object_that_both_sides_got_from_one_commit_is_not_doubled_by_a_rename(branches):
    shared = [(100, "Floor", 0), (300, "Bush", 3)]
    sides = [scene_with(branches, *shared, (200, name, x)) for name, x in (("Tree", 1), ("Oak", 2))]
    merge = branches.merge(Three(scene_with(branches, shared[0]), *sides))
    assert not merge.notes
    assert {conflict.property for conflict in merge.conflicts} >= {branches.pick("m_Name", "Name")}


def test_without_a_base_every_difference_is_a_conflict(branches):
    _, ours, theirs = branches.versions([delete("Camera")], [patrol("speed", 4)])
    merge = branches.merge(Three(b"", ours, theirs))
    assert sorted(conflict.kind for conflict in merge.conflicts) == ["deleted", "property"]
    assert branches.resolved(merge, lambda _: "theirs") == theirs
    assert not branches.merge(Three(b"", ours, ours)).conflicts


@pytest.mark.parametrize("crlf", [(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1)])
def test_line_endings_and_a_byte_order_mark_are_no_change_and_ours_stay(branches, crlf):
    def saved(content, is_crlf):
        return b"\xef\xbb\xbf" * all(crlf) + (content.replace(b"\n", b"\r\n") if is_crlf else content)

    edits = [patrol("speed", 3)], [patrol("label", "day"), move("Secret", "/")]
    merge = branches.merge(Three(*map(saved, branches.versions(*edits), crlf)))
    assert merge.content() == saved(branches.edited([*edits[0], *edits[1]]), crlf[1])


def test_the_conservation_check_stops_a_merge_that_would_lose_a_change(branches, monkeypatch):
    versions = branches.versions([patrol("speed", 3)], [patrol("label", "day")])
    monkeypatch.setattr("scenewright.features.merging.parts.RecordMerger.merged", lambda _, parts: parts.ours.text)
    merge = branches.merge(versions)
    assert "would lose a change of label" in merge.conflicts[0].message.lower()
    assert merge.content() == versions.ours
    assert checker.losses(*versions, versions.ours)


def test_the_integrity_check_stops_a_merge_that_would_break_a_link(branches, monkeypatch):
    versions = branches.versions([move("Camera", "Player")], [move("Player", "Camera")])
    monkeypatch.setattr("scenewright.features.merging.records.VersionMerger._clashes_in", lambda *_: ())
    assert [conflict.kind for conflict in branches.merge(versions).conflicts] == ["file"]


@pytest.mark.parametrize(
    ("ours", "theirs", "merged"),
    [
        ("abcdex", "abcdey", "abcdexy"),
        ("eabcd", "abcdex", "eabcdx"),
        ("bacde", "abced", "baced"),
        ("axbcde", "acde", "axcde"),
        ("bcade", "bcdae", None),
    ],
)
def test_order_follows_both_sides(ours, theirs, merged):
    for orders in (Three("abcde", ours, theirs), Three("abcde", theirs, ours)):
        assert orders_clash(orders, set(merged or ours)) == (merged is None)
        assert merged is None or "".join(merged_order(orders, set(merged))) == merged
