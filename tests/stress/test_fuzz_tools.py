"""Tools on projects in which one file is damaged at random. Each may answer or refuse, and none may crash."""

import json
import random
from collections import Counter

import pytest

from scenewright.editor.failures import Crashed
from scenewright.errors import ToolError
from tests.projects import UNITY, contents, opened, unity_project
from tests.stress.damage import JSON, YAML, damaged, seeds

OBJECTS = ("Door", "Level", "Lamp", "Bulb", "Player", "Extra", "Secret")
BOX = "--- !u!65 &1102\n"
PATROL = {"target": "Player", "componentType": "Patrol"}
SUSPECTS = [
    *((tool, {"target": "Lamp"}) for tool in ("unpack_prefab", "apply_prefab_overrides", "delete_game_object")),
    ("create_prefab", {"target": "Door", "savePath": "Assets/New.prefab"}),
    ("remove_component", {"target": "Bulb", "componentType": "BoxCollider"}),
    ("asset_info", {"path": UNITY.prefab}),
]


def enrich(call):
    """Give the scene what an instance can have: an added object and component, a removal, references to and fro."""
    call("create_game_object", name="Extra", parent="Bulb", components=[{"type": "BoxCollider"}])
    call("add_component", target="Bulb", componentType="Patrol", properties={"target": "Door"})
    call("set_component_property", **PATROL, propertyName="target", value="Bulb")
    call("remove_component", target="Bulb", componentType="BoxCollider")
    call("add_component", target="Bulb", componentType="BoxCollider")


def calls_on(paths):
    boxes = [{"target": target, "componentType": "BoxCollider"} for target in ("Door", "Bulb")]
    values = {"speed": 3, "words": ["a"], "waypoints[0].wait": 2, "target": "Extra"}
    on_an_object = {
        "get_game_object": {},
        "delete_game_object": {},
        "duplicate_game_object": {},
        "set_transform": {"position": [1, 2, 3], "rotation": [0, 9, 0]},
        "add_component": {"componentType": "BoxCollider"},
        "move_game_object": {"newParentPath": "/Camera"},
        "create_prefab": {"savePath": "Assets/New.prefab"},
        "get_bounds": {},
    }
    on_the_instance = ("get_prefab_overrides", "unpack_prefab", "apply_prefab_overrides", "revert_prefab_overrides")
    return [
        *((tool, {"target": target, **more}) for tool, more in on_an_object.items() for target in OBJECTS),
        *((tool, {"target": "Lamp"}) for tool in on_the_instance * 4),
        *((tool, box) for tool in ("get_component", "remove_component") for box in boxes),
        *(("set_component_property", {**PATROL, "propertyName": key, "value": values[key]}) for key in values),
        *(("create_game_object", {"parent": parent, "primitive": "cube"}) for parent in ("Level", "Bulb", None)),
        *((tool, {}) for tool in ("get_scene_hierarchy", "get_scene_settings", "get_project_settings", "list_scenes")),
        *((tool, {"path": paths.prefab}) for tool in ("find_references", "asset_info", "asset_read")),
        ("get_component", PATROL),
        ("find_references", {"target": "Door"}),
        ("find_game_objects", {"componentFilter": "Box"}),
        ("asset_read", {"path": paths.material}),
        ("instantiate_prefab", {"prefabPath": paths.prefab}),
        ("replace_with_prefab", {"targets": ["Door"], "prefabPath": paths.prefab}),
        ("copy_asset", {"path": paths.scene, "newPath": "Assets/"}),
        ("move_asset", {"path": paths.prefab, "newPath": "Assets/Moved.prefab"}),
        ("set_build_scenes", {"paths": [paths.other_scene]}),
        ("validate_project", {}),
    ]


def attempt(call, tool, arguments):
    """As a dry run, which does all that an edit does but the writing."""
    try:
        json.dumps(call.editor.call(tool, arguments, dry_run=True).data, allow_nan=False, ensure_ascii=False).encode()
    except ToolError as error:
        if isinstance(error, Crashed) or "Please report this" in str(error):
            raise
        return "refused"
    return "answered"


def test_no_tool_crashes_on_a_damaged_file(project):
    enrich(project.call)
    clean, calls, outcomes = contents(project.root), calls_on(project.paths), Counter()
    names = [project.paths.scene] * 24 + [project.paths.prefab] * 10 + sorted(clean)
    for seed in seeds(25):
        chance = random.Random(seed)
        name = chance.choice(names)
        (project.root / name).write_bytes(damaged(clean[name], chance, project.pick(YAML, JSON)))
        for tool, arguments in [("scene_tree", {}), *chance.sample(calls, 8)]:
            outcomes[attempt(project.call, tool, arguments)] += 1
        (project.root / name).write_bytes(clean[name])
    assert outcomes["answered"] > outcomes["refused"] > 0


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (UNITY.scene, "m_GameObject: {fileID: 300}", "m_GameObject: {fileID: 0}"),
        (UNITY.scene, "m_GameObject: {fileID: 200}", "m_GameObject: {fileID: 2}"),
        (UNITY.prefab, "m_GameObject: {fileID: 1000}", "m_GameObject: -1"),
        (UNITY.prefab, "--- !u!1 &1100", "--- !u!0 &1100"),
        (UNITY.prefab, "  - component: {fileID: 1101}\n  - component: {fileID: 1102}\n", ""),
        (UNITY.prefab, BOX, f"{BOX}BoxCollider:\n  m_GameObject: {{fileID: 1100}}\n{BOX}"),
        (UNITY.scene, "    m_Modifications:\n", "    m_Modifications:\n    - 1\n"),
        (UNITY.scene, "    m_AddedComponents:\n", "    m_AddedComponents:\n    - insertIndex: -1\n"),
    ],
    ids=[
        "a component names no object",
        "a parent names what is no object",
        "a link is no reference",
        "a class id does not fit its name",
        "an object lists no component",
        "an id is repeated",
        "an override is no map",
        "an addition names nothing",
    ],
)
def test_damage_that_fuzzing_found_crashes_no_tool(tmp_path, path, old, new):
    root = unity_project(tmp_path)
    with opened(root) as call:
        enrich(call)
        text = (root / path).read_text()
        assert old in text
        (root / path).write_bytes(text.replace(old, new, 1).encode())
        assert attempt(call, "scene_tree", {}) == "answered"
        for tool, arguments in SUSPECTS:
            attempt(call, tool, arguments)
