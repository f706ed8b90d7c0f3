import json
import re

import pytest

from scenewright import NotFound
from tests.clients import served
from tests.contract.edits import numbers
from tests.contract.links import faults, unity_documents
from tests.contract.prefab_edits import shown
from tests.corpus import corpus
from tests.projects import UNITY, contents, opened, sbox_project, unity_project


@pytest.fixture(autouse=True)
def every_file_stays_whole(tmp_path):
    yield
    for file in tmp_path.rglob("*"):
        if file.suffix in (".unity", ".prefab", ".scene"):
            assert not faults(file.read_bytes()), file


def kinds(call, target, **more):
    listed = call("get_prefab_overrides", target=target, **more)["overrides"]
    return sorted(each["kind"] for each in listed if "placement" not in each)


def test_an_instance_is_placed_in_the_world_under_its_parent(project, call):
    made = call("instantiate_prefab", prefabPath="LAMP.prefab", parentPath="/Level", position="1,2,3", name="Torch")
    found = project.object(made["id"])
    assert (found["path"], found["prefab"], project.children(made["id"])) == (
        "/Level/Torch",
        project.paths.prefab,
        ["Bulb"],
    )
    assert numbers(found["transform"]["position"]) == pytest.approx([1, 2, 3], abs=1e-4)
    assert kinds(call, made["id"]) == []


def test_references_to_and_from_the_scene_survive_create_and_unpack(project, call):
    call("create_prefab", target="Level")
    assert project.value("target")["id"] == project.object("/Level/Door")["id"]
    path = call("create_prefab", target="Player")["prefabPath"]
    assert (
        project.value(
            "target",
            scene=path,
            target=call("get_scene_hierarchy", scene=path)["scenes"][0]["rootGameObjects"][0]["id"],
        )
        is None
    )
    assert kinds(call, "Player") == ["property"]
    for target in ("Level", "Player"):
        assert project.value("target")["id"] == project.object("/Level/Door")["id"]
        call("unpack_prefab", target=target)
    assert project.value("target")["id"] == project.object("/Level/Door")["id"]
    assert not project.object("Door")["inPrefabInstance"]


def test_a_taken_name_is_numbered_and_without_connect_the_scene_is_untouched(project, call):
    before = contents(project.root)
    path = call("create_prefab", target="Door", savePath="Assets/LAMP.prefab", connect=False)["prefabPath"]
    assert path == project.pick("Assets/LAMP 1.prefab", "Assets/LAMP_1.prefab")
    assert before.items() <= contents(project.root).items()


@pytest.mark.beyond_the_stand_in
def test_nested_instances_stay_instances_until_unpacked_completely(project, call):
    call("move_game_object", target="Lamp", newParent="Level", keepWorld=False)
    project.set("center", [1, 1, 1], "Bulb", "BoxCollider")
    path = call("create_prefab", target="Level")["prefabPath"]
    project.set("isTrigger", True, "Bulb", "BoxCollider")
    second = call("instantiate_prefab", prefabPath=path, name="Second")["id"]
    call("unpack_prefab", target="Level")
    assert project.object("/Level/Lamp")["prefab"] == project.paths.prefab
    assert kinds(call, "/Level/Lamp") == ["property", "property"]
    call("unpack_prefab", target=second, completely=True)
    assert not project.object("/Second/Lamp/Bulb")["inPrefabInstance"]
    assert numbers(project.value("center", "/Second/Lamp/Bulb", "BoxCollider")) == [1, 1, 1]


@pytest.fixture
def changed(project, call):
    """Lamp with an override of each kind, and a second instance with none."""
    call("instantiate_prefab", prefabPath=project.paths.prefab, name="Other")
    call("remove_component", target="/Lamp/Bulb", componentType="BoxCollider")
    call("add_component", target="/Lamp", componentType="Rigidbody")
    call("rename_game_object", target="/Lamp/Bulb", newName="Globe")
    call("create_game_object", name="Shade", parent="/Lamp")
    project.set("target", "Shade")
    assert kinds(call, "/Lamp") == ["addedComponent", "addedObject", "property", "removedComponent"]


@pytest.mark.beyond_the_stand_in
def test_apply_reaches_other_instances_and_leaves_the_root_where_it_is(project, call, changed):
    call("apply_prefab_overrides", target="/Lamp")
    assert kinds(call, "/Lamp") == []
    assert project.children("Other") == ["Globe", "Shade"]
    assert "BoxCollider" not in [each["type"] for each in project.object("/Other/Globe")["components"]]
    assert project.value("target")["id"] == project.object("/Lamp/Shade")["id"]
    assert numbers(project.object("Lamp", scene=project.paths.prefab)["transform"]["position"]) == [0, 0, 0]
    assert "never applied" in project.refuses("apply_prefab_overrides", target="/Lamp", properties=["position"])


def test_revert_brings_back_the_prefab_and_keeps_the_placement(project, call, changed):
    assert call("revert_prefab_overrides", target="/Lamp")["revertedCount"] == 4
    assert project.children("/Lamp") == ["Bulb"]
    assert numbers(project.value("center", "/Lamp/Bulb", "BoxCollider")) == [0, 0, 0]
    assert numbers(project.object("/Lamp")["transform"]["position"]) == [0, 5, 0]
    call("revert_prefab_overrides", target="/Lamp", properties=["position"])
    assert numbers(project.object("/Lamp")["transform"]["position"]) == [0, 0, 0]


def test_properties_choose_among_the_overrides(project, call, changed):
    call("apply_prefab_overrides", target="/Lamp", properties=["Rigidbody"])
    call("revert_prefab_overrides", target="Globe", properties=["name"])
    assert kinds(call, "/Lamp") == ["addedObject", "removedComponent"]
    assert "Shade" in project.refuses("revert_prefab_overrides", NotFound, target="/Lamp", properties=["mass"])


@pytest.mark.beyond_the_stand_in
def test_a_reference_to_the_scene_is_never_applied(project, call):
    path = call("create_prefab", target="Player")["prefabPath"]
    project.set("speed", 9)
    (speed,) = [each for each in call("get_prefab_overrides", target="Player")["overrides"] if each.get("value") == 9]
    assert speed["prefabValue"] == 2.5
    result = call("apply_prefab_overrides", target="Player")
    assert [[each["property"].lower() for each in result[key]] for key in ("applied", "kept")] == [
        ["speed"],
        ["target"],
    ]
    copy = call("instantiate_prefab", prefabPath=path, name="Copy")["id"]
    assert (project.value("speed", copy), project.value("target", copy)) == (9, None)
    assert project.value("target")["name"] == "Door"


def test_a_removal_that_another_file_depends_on_needs_force(project, call):
    other = {"scene": project.paths.other_scene}
    call("instantiate_prefab", prefabPath=project.paths.prefab, **other)
    call("create_game_object", name="Moth", parent="Bulb", **other)
    call("delete_game_object", target="Bulb")
    assert project.paths.other_scene in project.refuses("apply_prefab_overrides", target="Lamp")
    call("revert_prefab_overrides", target="Lamp")
    call("delete_game_object", target="Bulb")
    call("apply_prefab_overrides", target="Lamp", force=True)
    assert project.children("Lamp", scene=project.paths.prefab) == []


@pytest.mark.beyond_the_stand_in
def test_a_prefab_cannot_be_put_inside_itself(project, call):
    lamp = project.paths.prefab
    assert "inside itself" in project.refuses("instantiate_prefab", prefabPath=lamp, scene=lamp)
    call("instantiate_prefab", prefabPath=lamp, parent="Door", name="Inner")
    outer = call("create_prefab", target="Door")["prefabPath"]
    assert "inside itself" in project.refuses("instantiate_prefab", prefabPath=outer, scene=lamp)
    call("move_game_object", target="Door", newParent="/Lamp")
    assert "inside itself" in project.refuses("apply_prefab_overrides", target="/Lamp")


def test_what_a_scene_says_of_a_prefabs_objects_survives_create_and_unpack_inside_that_prefab(project, call):
    project.set("target", "Bulb")
    project.set("isTrigger", True, "Bulb", "BoxCollider")
    ids = [project.object(name)["id"] for name in ("Player", "Bulb")]
    before = shown(call, ids)
    for tool in ("create_prefab", "unpack_prefab"):
        call(tool, target="Bulb", scene=project.paths.prefab)
        assert shown(call, ids) == before


def test_a_replacement_takes_the_objects_place_and_references(project, call):
    result = call("replace_with_prefab", targets=["Door"], prefabPath=project.paths.prefab)
    found = project.object(result["replaced"][0]["id"])
    assert (found["path"], found["siblingIndex"], found["prefab"]) == ("/Level/Door", 0, project.paths.prefab)
    assert numbers(found["transform"]["localPosition"]) == [1, 2, 3]
    assert (project.value("target")["id"], result["referencesCleared"]) == (found["id"], 0)


@pytest.mark.files_only
def test_a_model_is_shown_and_is_never_written(project, call):
    path = project.pick("Assets/Rock.obj", "Assets/rock.vmdl")
    (project.root / path).write_text("o Stone\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    if project.engine == "unity":
        (project.root / f"{path}.meta").write_text(f"fileFormatVersion: 2\nguid: {'7' * 32}\nModelImporter:\n  a: 1\n")
    made = call("create_game_object", model=path, position="0,1,0")
    if project.engine == "sbox":
        assert b'"Model": "rock.vmdl"' in project.file.read_bytes()
        return
    assert (made["name"], project.object(made["id"])["prefab"]) == ("Rock", path)
    call("add_component", target=made["id"], componentType="Rigidbody")
    assert "is a model" in project.refuses("apply_prefab_overrides", target=made["id"])
    assert project.object(call("unpack_prefab", target=made["id"])["id"])["inPrefabInstance"] is False


def test_a_variant_follows_its_base(tmp_path):
    with opened(unity_project(tmp_path)) as call:
        path = call("create_prefab_variant", prefabPath=UNITY.prefab)["prefabPath"]
        assert path == "Assets/Lamp Variant.prefab"
        assert [kind for _id, kind, *_ in unity_documents((tmp_path / path).read_text())] == ["PrefabInstance"]
        call("rename_game_object", target="Bulb", newName="Globe", scene=UNITY.prefab)
        call("instantiate_prefab", prefabPath=path)
        assert call("unpack_prefab", target="Lamp Variant")
        assert call("get_game_object", target="Lamp Variant")["prefab"] == UNITY.prefab
        assert call("get_game_object", target="/Lamp Variant/Globe")["inPrefabInstance"]


def test_the_manuals_two_tools_work_over_http_as_it_spells_them(tmp_path):
    with served(unity_project(tmp_path)) as server:

        def call(name, /, **arguments):
            return json.loads(
                server.rpc("tools/call", {"name": name, "arguments": arguments})["result"]["content"][0]["text"]
            )

        door, level = (call("getGameObject", name=name)["instanceID"] for name in ("Door", "Level"))
        saved = call("createPrefab", instanceID=door, path="Assets/Prefabs/MyPrefab.prefab")
        assert (saved["prefabPath"], saved["prefabName"]) == ("Assets/Prefabs/MyPrefab.prefab", "MyPrefab")
        assert f"guid: {saved['guid']}\nPrefabImporter:" in (tmp_path / f"{saved['prefabPath']}.meta").read_text()
        assert call("createPrefab", path="/Camera")["prefabPath"] == "Assets/Camera.prefab"
        made = call(
            "instantiatePrefab",
            prefabPath=saved["prefabPath"],
            parentInstanceID=level,
            position={"x": 1, "y": 2, "z": 3},
        )
        assert (made["name"], made["path"]) == ("MyPrefab", "/Level/MyPrefab")
        position = call("getGameObject", instanceID=made["instanceID"])["transform"]["position"]
        assert numbers(position) == pytest.approx([1, 2, 3], abs=1e-4)
        missing = server.rpc(
            "tools/call", {"name": "instantiatePrefab", "arguments": {"prefabPath": "Assets/No.prefab"}}
        )
        assert "Prefab not found at 'Assets/No.prefab'" in missing["error"]["message"]


@pytest.mark.parametrize("name", ["harbour-2019", "harbour-6", "portals", "dodgeball", "anyrpg"])
def test_a_new_instance_has_the_overrides_and_keys_of_one_that_this_editor_wrote(tmp_path, name):
    def shape(text):
        return re.findall(r"\n {2,4}(\w+):", text), [
            each for each in re.findall(r"propertyPath: (.*)", text) if each != "m_Name"
        ]

    root = unity_project(tmp_path)
    (root / "ProjectSettings/ProjectVersion.txt").write_bytes(
        (corpus(name) / "ProjectSettings/ProjectVersion.txt").read_bytes()
    )
    with opened(root) as call:
        scene = "Assets/New.unity"
        call("create_scene", path=scene)
        call("instantiate_prefab", prefabPath=UNITY.prefab, scene=scene)
    (ours,) = [each for each in (root / scene).read_text().split("\n--- ") if each.startswith("!u!1001 ")]
    files = (file for pattern in ("*.unity", "*.prefab") for file in corpus(name).rglob(pattern))
    theirs = (each for file in files for each in file.read_text(errors="replace").split("\n--- "))
    assert shape(ours) in (shape(each) for each in theirs if each.startswith("!u!1001 "))


def test_an_sbox_prefab_and_instance_have_the_keys_of_those_that_the_editor_wrote(tmp_path):
    real = json.loads((corpus("sbox-sandbox") / "Assets/entities/thruster/roof_vent_metal_wide.prefab").read_text())
    pending = [real["RootObject"]]
    for node in pending:
        pending += node.get("Children", [])
    instance = next(node for node in pending if "__Prefab" in node)
    with opened(sbox_project(tmp_path)) as call:
        call("create_prefab", target="Level", savePath="Assets/Big/Level.prefab")
    prefab = json.loads((tmp_path / "Assets/Big/Level.prefab").read_text())
    ours = json.loads((tmp_path / "Assets/scenes/main.scene").read_text())["GameObjects"][1]
    assert (list(prefab), list(prefab["RootObject"])) == (list(real), list(real["RootObject"]))
    assert (list(ours), list(ours["__PrefabInstancePatch"])) == (
        list(instance),
        list(instance["__PrefabInstancePatch"]),
    )
    assert ours["__Prefab"] == "big/level.prefab"
    assert list(ours["__PrefabIdToInstanceId"]) == re.findall(r'"__guid": "(.*?)"', json.dumps(prefab))


@pytest.mark.beyond_the_stand_in
def test_a_users_tool_places_applies_and_saves_through_the_handles(project):
    (project.root / "McpTools").mkdir()
    (project.root / "McpTools/street.py").write_text(f'''
from scenewright import Editor, tool

@tool
def light_street(editor: Editor) -> str:
    """Place a lamp."""
    lamp = editor.scene.instantiate({project.paths.prefab!r}, "Camera", name="Post", position=(0, 1, 0))
    box = lamp.children[0].component("BoxCollider")
    box.update({{"isTrigger": True, "center": (1, 2, 3)}})
    box.prefab_instance.apply(["isTrigger"])
    asset, camera = lamp.parent.save_as_prefab("Assets")
    return f"{{asset.path == camera.info.prefab}} {{camera.children[0].name}}"
''')
    with opened(project.root) as call:
        assert call("light_street") == "True Post"
    assert project.value("isTrigger", "/Lamp/Bulb", "BoxCollider") is True
    assert numbers(project.value("center", "/Lamp/Bulb", "BoxCollider")) == [0, 0, 0]
    assert numbers(project.value("center", "/Camera/Post/Bulb", "BoxCollider")) == [1, 2, 3]
