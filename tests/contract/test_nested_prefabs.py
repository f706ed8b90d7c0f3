"""The prefab Lamp inside the prefab Street, which is in the scene."""

import json

import pytest

from tests.contract.edits import numbers
from tests.contract.links import faults, unity_documents
from tests.projects import opened, sbox_instance, sbox_object, sbox_scene, unity_instance, unity_object

STREET_GUID = "9d" * 16
INNER_INSTANCE = 5500


@pytest.fixture
def street(project):
    """The outer prefab's path. The scene's instance of Lamp is replaced with one of it."""
    path = project.pick("Assets/Street.prefab", "Assets/street.prefab")
    file, lamp = project.root / path, (project.root / project.paths.prefab).read_text()
    if project.engine == "unity":
        guid, stand_in = "b2" * 16, 1001 ^ INNER_INSTANCE
        inner = unity_instance(INNER_INSTANCE, "Lamp").replace("Parent: {fileID: 0}", "Parent: {fileID: 5001}")
        file.write_text(
            lamp[: lamp.index("--- ")]
            + unity_object(5000, "Street", children=[stand_in - 1])
            + f"{inner}--- !u!4 &{stand_in} stripped\nTransform:\n"
            + f"  m_CorrespondingSourceObject: {{fileID: 1001, guid: {guid}, type: 3}}\n"
            + f"  m_PrefabInstance: {{fileID: {INNER_INSTANCE}}}\n  m_PrefabAsset: {{fileID: 0}}\n"
        )
        (project.root / f"{path}.meta").write_text(f"fileFormatVersion: 2\nguid: {STREET_GUID}\n")
        outer = unity_instance(900, "Street", STREET_GUID, 5000)
        project.file.write_text(project.file.read_text().replace(unity_instance(900, "Lamp"), outer))
    else:
        root = sbox_object(5000, "Street", [sbox_instance(INNER_INSTANCE, "Lamp")])
        file.write_text(json.dumps(json.loads(lamp) | {"RootObject": root}, indent=2))
        outer = sbox_instance(900, "Street", "street.prefab", (5000, 5500, 5501, 5502))
        project.file.write_text(sbox_scene([*json.loads(project.file.read_text())["GameObjects"][:-1], outer]))
    return path


def test_a_change_to_the_inner_prefab_shows_in_the_scene_and_the_outermost_override_wins(project, street):
    def set_center(axis, **scene):
        project.set("center", [axis] * 3, "Bulb", "BoxCollider", **scene)
        return numbers(project.value("center", "/Street/Lamp/Bulb", "BoxCollider"))[0]

    assert set_center(1, scene=project.paths.prefab) == 1
    assert set_center(2, scene=street) == 2
    assert set_center(3, scene=project.paths.prefab) == 2
    assert set_center(4) == 4
    assert set_center(5, scene=street) == 4


def test_a_prefab_that_was_placed_after_the_scene_was_opened_is_followed_too(project, call, street):
    call("delete_game_object", target="Street")
    project.file.write_bytes(project.file.read_bytes() + b"\n")  # It is read again, and now rests on no prefab.
    call("instantiate_prefab", prefabPath=street)
    call("rename_game_object", scene=project.paths.prefab, target="Bulb", newName="Tube")
    assert project.children("/Street/Lamp") == ["Tube"]


def test_references_inside_a_copied_prefab_stay_inside_it(project, call):
    prefab = project.paths.prefab
    call("add_component", scene=prefab, target="Lamp", componentType="Patrol", properties={"target": "Bulb"})
    copy = call("copy_asset", path=prefab, newPath="Assets/Other.prefab")["path"]
    bulbs = [project.object("Bulb", scene=path)["id"] for path in (prefab, copy)]
    root = project.object(bulbs[1], scene=copy)["path"].removesuffix("/Bulb")
    assert project.value("target", root, scene=copy)["id"] == bulbs[1] != bulbs[0]


def test_an_object_two_prefabs_deep_is_referred_to_and_overridden(project, call, street):
    project.set("target", "/Street/Lamp/Bulb")
    call("rename_game_object", target="Bulb", newName="Globe")
    assert not faults(project.file.read_bytes())
    with opened(project.root) as fresh:
        (held,) = fresh("get_component", target="Player", componentType="Patrol", property="target")["fields"].values()
        assert fresh("get_game_object", id=held["value"]["id"])["path"] == "/Street/Lamp/Globe"
    if project.engine == "unity":
        chained = {"fileID": str(1100 ^ INNER_INSTANCE), "guid": STREET_GUID, "type": "3"}
        documents = {
            (kind, stripped): (id, each) for id, kind, stripped, each in unity_documents(project.file.read_text())
        }
        id, stand_in = documents["GameObject", True]
        assert list(stand_in.values()) == [chained, {"fileID": "900"}, {"fileID": "0"}]
        assert documents["MonoBehaviour", False][1]["target"] == {"fileID": id}
        changes = documents["PrefabInstance", False][1]["m_Modification"]["m_Modifications"]
        assert [each["target"] for each in changes if each["value"] == "Globe"] == [chained]
