"""Calls that change an open scene and a prefab's file together."""

import pytest

from scenewright import ToolError
from tests.projects import UNITY, contents, step


def kinds(call, target="Lamp"):
    """Without the root's name and place, which stay."""
    found = call("get_prefab_overrides", target=target)["overrides"]
    return sorted(
        each["kind"] for each in found if each.get("property") not in ("m_Name", "m_LocalPosition", "m_LocalRotation")
    )


def test_a_connected_prefab_keeps_references_and_can_be_used_in_the_same_batch(project, call):
    project.set("target", "Door")
    path = "Assets/New/Folder/Hero.prefab"
    calls = [
        step("create_prefab", target="Player", savePath=path),
        step("instantiate_prefab", prefabPath=path, name="B"),
    ]
    assert path in call("call_tools", calls=calls)["files"]
    assert (project.object("Player")["prefab"], project.value("target")["name"]) == (path, "Door")
    assert project.value("target", "Hero", scene=path) is None
    call("undo")
    assert not project.object("Player").get("prefab")


def test_a_dry_run_or_a_failed_batch_leaves_no_prefab(project, call, unity):
    before = contents(project.root)
    create = {"target": "Level", "savePath": "Assets/New/Level.prefab"}
    shown = call.editor.call("create_prefab", create, dry_run=True).data
    assert (shown["result"]["prefabPath"], shown["changes"][0]["change"]) == (create["savePath"], "createPrefab")
    project.refuses(
        "call_tools", ToolError, calls=[step("create_prefab", **create), step("delete_game_object", target="No")]
    )
    assert (contents(project.root), unity("dirty"), (project.root / "Assets/New").exists()) == (before, "False", False)
    assert "part of an instance" in project.refuses("create_prefab", target="Bulb")


@pytest.fixture
def overridden(project, call):
    project.set("isTrigger", True, "Bulb", "BoxCollider")
    call("create_game_object", name="Shade", parent="Lamp")
    call("add_component", target="Bulb", componentType="Rigidbody")


def test_overrides_are_applied_by_unity_and_undone_with_the_file(project, call, overridden):
    def prefab():
        bulb = project.object("Bulb", scene=UNITY.prefab)
        trigger = project.value("isTrigger", "Bulb", "BoxCollider", scene=UNITY.prefab)
        return project.children("Lamp", scene=UNITY.prefab), [each["type"] for each in bulb["components"]], trigger

    before, files = prefab(), contents(project.root)
    dry = call.editor.call("apply_prefab_overrides", {"target": "Lamp"}, dry_run=True).data
    assert (dry["result"]["appliedCount"], len(dry["changes"]), contents(project.root)) == (3, 3, files)
    applied = call("apply_prefab_overrides", target="Lamp")
    assert (applied["appliedCount"], UNITY.prefab in applied["files"], kinds(call)) == (3, True, [])
    assert prefab() == (["Bulb", "Shade"], ["Transform", "BoxCollider", "Rigidbody"], True)
    assert UNITY.prefab in call("undo")["undone"][0]["files"]
    assert (prefab(), kinds(call)) == (before, ["addedComponent", "addedObject", "property"])


def test_a_removal_is_applied(project, call):
    call("remove_component", target="Bulb", componentType="BoxCollider")
    call("apply_prefab_overrides", target="Lamp")
    assert (len(project.object("Bulb", scene=UNITY.prefab)["components"]), kinds(call)) == (1, [])


def test_a_reference_to_the_scene_stays_on_the_instance_with_no_dialog(project, call):
    path = call("create_prefab", target="Player")["prefabPath"]
    project.set("target", "Door")
    project.set("speed", 9)
    applied = call("apply_prefab_overrides", target="Player")
    assert [[each["property"] for each in applied[key]] for key in ("applied", "kept")] == [["speed"], ["target"]]
    assert project.value("speed", scene=path) == 9


def test_an_instance_of_the_prefab_itself_is_not_applied_to_it(project, call):
    call("instantiate_prefab", prefabPath=UNITY.prefab, parent="Lamp", name="Inner")
    assert "inside itself" in project.refuses("apply_prefab_overrides", target="/Lamp")
