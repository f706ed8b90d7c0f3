"""Tools that meet a damaged file or an odd argument. Each may answer or refuse, and none may crash."""

import json
import random
import re
from collections import Counter

import pytest

from scenewright.editor.failures import Crashed
from scenewright.errors import BadFile, ToolError
from tests.projects import UNITY, contents, opened, unity_project
from tests.stress.damage import damaged, odd_arguments, seeds, ways_for
from tests.stress.tour import CLIP, IN_PLAY, SHEET, asset_calls, enrich, furnish, project_calls, scene_calls

BOX = "--- !u!65 &1102\n"
SUSPECTS = [
    *((tool, {"target": "Lamp"}) for tool in ("unpack_prefab", "apply_prefab_overrides", "delete_game_object")),
    ("create_prefab", {"target": "Door", "savePath": "Assets/New.prefab"}),
    ("remove_component", {"target": "Bulb", "componentType": "BoxCollider"}),
    ("asset_info", {"path": UNITY.prefab}),
]


def answer(call, tool, arguments):
    """An edit is a dry run, which does all but the writing."""
    if tool not in IN_PLAY:
        return call.editor.call(tool, arguments, dry_run=True).data
    call("play_start")
    try:
        return [call.editor.call(tool, arguments).data, call("play_step", seconds=0.04)]
    finally:
        call("play_stop")


def attempt(call, tool, arguments):
    try:
        json.dumps(answer(call, tool, arguments), allow_nan=False, ensure_ascii=False).encode()
    except ToolError as error:
        if isinstance(error, Crashed) or "Please report this" in str(error):
            raise
        return "refused"
    return "answered"


def calls_on_damage(project, seeds):
    """Calls to make, each while one file of the project is damaged."""
    clean, in_scene, others = contents(project.root), scene_calls(project), project_calls(project)
    names = [project.paths.scene] * 12 + [project.paths.prefab] * 5 + [name for name in clean if "." in name]
    names += [name for name in clean if name.endswith((".anim", ".controller", ".png.meta"))] * 2
    for seed in seeds:
        chance = random.Random(seed)
        name = chance.choice(names)
        (project.root / name).write_bytes(damaged(clean[name], chance, ways_for(name)))
        naming_it = [each for each in others if name.removesuffix(".meta") in str(each)] + asset_calls(name)
        yield from chance.sample(in_scene, 5) + chance.sample(others, 2) + chance.sample(naming_it, 3)
        (project.root / name).write_bytes(clean[name])


def odd_calls(project, seeds):
    calls = scene_calls(project) + project_calls(project) + asset_calls(project.paths.material)
    tools = {tool.name: tool for tool in project.call.editor.tools.all()}
    names = sorted(tools.keys() & dict(calls).keys())
    for seed in seeds:
        chance = random.Random(seed)
        name = chance.choice(names)
        sound = chance.choice([arguments for tool, arguments in calls if tool == name])
        yield name, odd_arguments(sound, tools[name].input_schema, chance)


def test_no_tool_crashes_on_a_damaged_file(project):
    furnish(project)
    outcomes = Counter(attempt(project.call, *each) for each in calls_on_damage(project, seeds(15)))
    assert outcomes["answered"] > outcomes["refused"] > 0


def test_no_tool_crashes_on_an_odd_argument(project):
    furnish(project)
    before = contents(project.root)
    outcomes = Counter(attempt(project.call, *each) for each in odd_calls(project, seeds(200)))
    assert min(outcomes["answered"], outcomes["refused"]) > 20
    assert contents(project.root) == before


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


@pytest.mark.parametrize("project", ["unity"], indirect=True)
def test_a_value_of_the_wrong_shape_is_refused_with_its_files_name_or_passed_over(project):
    furnish(project)
    clean, calls, meta = contents(project.root), dict(scene_calls(project) + project_calls(project)), f"{SHEET}.meta"
    for path, key, value, tool, is_refused in [
        (UNITY.scene, "m_TileIndex", "{x: 1}", "get_tiles", True),
        (UNITY.scene, "m_Origin", "[1]", "set_tiles", True),
        (UNITY.scene, "m_Arguments", "[1]", "add_listener", True),
        (UNITY.scene, "m_Arguments", "[1]", "remove_listener", True),
        (UNITY.scene, "m_Target", "[1]", "add_listener", False),
        (UNITY.scene, "m_Controller", "[1]", "play_step", False),
        (CLIP, "curve", "[1]", "set_animation_curve", True),
        ("Assets/Grass.asset", "m_Flags", "{x: 1}", "set_tiles", True),
        (meta, "internalIDToNameTable", "[1]", "slice_sprite", True),
        (meta, "rect", "[1]", "slice_sprite", True),
        (meta, "sprites", "[1]", "import_asset", True),
    ]:
        text = clean[path].decode()
        start = re.search(rf"(?m)^( *(?:- )?){key}:", text)
        end = re.compile(rf".*(?:\n {{{len(start[1])}}}[ -].*)*").match(text, start.end()).end()
        (project.root / path).write_bytes(f"{text[: start.end()]} {value}{text[end:]}".encode())
        if is_refused:
            assert path in project.refuses(tool, BadFile, **calls[tool]), key
        else:
            assert attempt(project.call, tool, calls[tool]) == "answered", key
        (project.root / path).write_bytes(clean[path])
