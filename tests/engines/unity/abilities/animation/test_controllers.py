"""Controllers through the tools."""

import re
from itertools import combinations

import pytest

from tests.engines.unity.abilities.animation.files import documents, excerpt, only, refused
from tests.projects import contents, opened, step

PATH = "Assets/Hero.controller"
TO = {"controllerPath": PATH}
WALK = {"sourceState": "Idle", "destinationState": "Walk"}
CHILDREN = [{"clipPath": "Assets/Walk.anim", "threshold": 2}, {"clipPath": "Assets/Idle.anim", "threshold": 0}]


@pytest.fixture
def hero(call):
    """`call` on a controller with the states Idle and Walk, and a parameter of each type."""
    calls = [{"name": "create_animator_controller", "arguments": {"savePath": PATH}}]
    for name in ("Idle", "Walk"):
        calls.append({"name": "create_animation_clip", "arguments": {"name": name}})
        calls.append({"name": "add_animator_state", "arguments": TO | {"stateName": name, "clipPath": f"{name}.anim"}})
    kinds = {"Speed": "float", "Lives": "int", "Armed": "bool", "Hit": "trigger"}
    each = [{"parameterName": name, "parameterType": kind} for name, kind in kinds.items()]
    call("call_tools", calls=[*calls, {"name": "add_animator_parameter", "arguments": TO, "each": each}])

    def on_hero(tool, /, **arguments):
        return call(tool, **TO | arguments)

    on_hero.editor = call.editor
    return on_hero


def layer(hero, index=0):
    return hero("get_animator_controller_info")["layers"][index]


def bodies(root, kind):
    return [body for each, body in documents(root / PATH).values() if each == kind]


def test_any_state_entry_and_exit_are_saved_where_unity_keeps_them(hero, root):
    tests = [{"parameter": "hit"}, {"parameter": "Lives", "mode": "NotEqual", "threshold": 3}]
    hero("add_animator_transition", sourceState="any state", destinationState="walk", conditions=tests)
    hero("add_animator_transition", sourceState="Entry", destinationState="Walk", conditions=[{"parameter": "Armed"}])
    hero("add_animator_transition", sourceState="Walk", destinationState="Exit")
    saved = documents(root / PATH)
    (machine,) = bodies(root, "AnimatorStateMachine")
    (any_kind, anywhere), (entry_kind, _) = (
        saved[machine[key][0]["fileID"]] for key in ("m_AnyStateTransitions", "m_EntryTransitions")
    )
    assert (any_kind, entry_kind) == ("AnimatorStateTransition", "AnimatorTransition")
    assert [tuple(each.values()) for each in anywhere["m_Conditions"]] == [("1", "Hit", "0"), ("7", "Lives", "3")]
    leaving = saved[saved[anywhere["m_DstState"]["fileID"]][1]["m_Transitions"][0]["fileID"]][1]
    assert (leaving["m_IsExit"], leaving["m_DstState"], leaving["m_HasExitTime"]) == ("1", {"fileID": "0"}, "1")
    assert [each["m_Type"] for each in bodies(root, "AnimatorController")[0]["m_AnimatorParameters"]] == list("1349")
    assert layer(hero)["anyStateTransitions"][0]["conditions"][1] == tests[1]


def test_new_states_overlap_no_node(hero, root):
    text = (root / PATH).read_text().replace("{x: 300, y: 200, z: 0}", "{x: 431.5, y: 333, z: 0}")
    (root / PATH).write_text(text)
    each = [{"stateName": f"S{number}"} for number in range(30)]
    hero.editor.call("call_tools", {"calls": [{"name": "add_animator_state", "arguments": TO, "each": each}]})
    (machine,) = bodies(root, "AnimatorStateMachine")
    places = [each["m_Position"] for each in machine["m_ChildStates"]]
    places += [machine[f"m_{node}Position"] for node in ("AnyState", "Entry", "Exit")]
    for one, other in combinations(places, 2):
        assert abs(float(one["x"]) - float(other["x"])) >= 200 or abs(float(one["y"]) - float(other["y"])) >= 50


def test_a_blend_tree_lists_its_clips_by_threshold(hero, root):
    hero("add_blend_tree", stateName="Move", parameter="Speed", children=CHILDREN)
    tree = layer(hero)["states"][2]["blendTree"]
    assert [(each["motion"], each["threshold"]) for each in tree["children"]] == [("Idle", 0), ("Walk", 2)]
    (saved,) = bodies(root, "BlendTree")
    assert [saved[f"m_{key}"] for key in ("BlendParameter", "MaxThreshold", "UseAutomaticThresholds")] == [
        "Speed",
        "2",
        "0",
    ]
    assert "Move" in refused(hero, "remove_animator_parameter", parameterName="Speed", force=True)


def test_a_blend_tree_that_is_an_asset_of_its_own_is_read_too(hero, root):
    hero("add_blend_tree", stateName="Move", parameter="Speed", children=CHILDREN)
    inside, text = layer(hero), (root / PATH).read_text()
    tree = re.search(r"--- !u!206 &(-?\d+)\n.*?(?=^--- |\Z)", text, re.S | re.M)
    (root / "Assets/Move.asset").write_text(text[: text.index("--- ")] + tree[0].replace(tree[1], "20600000"))
    (root / "Assets/Move.asset.meta").write_text(f"fileFormatVersion: 2\nguid: {'ab' * 16}\n")
    (root / PATH).write_text(text.replace(tree[0], "").replace(tree[1], f"20600000, guid: {'ab' * 16}, type: 2"))
    assert layer(hero) == inside


def test_a_blend_tree_rebuilt_from_a_read_is_the_one_that_unity_wrote(tmp_path):
    root = excerpt("anyrpg", tmp_path, "**/AnyRPGCharacterAnimationController.controller")
    to = {"controllerPath": only(root, "*.controller")}
    trees = {key: body for key, (kind, body) in documents(root / to["controllerPath"]).items() if kind == "BlendTree"}
    saved = next(body for body in trees.values() if body["m_BlendType"] == "3")
    with opened(root) as call:
        clip = call("create_animation_clip")["clipPath"]
        children = [
            {"clipPath": clip, "position": each["m_Position"], "timeScale": each["m_TimeScale"]}
            for each in saved["m_Childs"]
        ]
        parameters = {"parameter": saved["m_BlendParameter"], "parameterY": saved["m_BlendParameterY"]}
        call(
            "add_blend_tree", **to, stateName="Again", children=children, blendType="FreeformCartesian2D", **parameters
        )
    after = documents(root / to["controllerPath"])
    (made,) = (body for key, (kind, body) in after.items() if kind == "BlendTree" and key not in trees)
    assert list(made) == list(saved)
    for key in ("m_BlendType", "m_BlendParameter", "m_BlendParameterY"):
        assert made[key] == saved[key]
    unused = dict.fromkeys(("m_Motion", "m_Threshold", "m_DirectBlendParameter"))
    assert [list((each | unused).items()) for each in made["m_Childs"]] == [
        list((each | unused).items()) for each in saved["m_Childs"]
    ]


def test_removing_what_was_added_gives_back_the_same_bytes(hero, root):
    before = contents(root)
    hero("add_blend_tree", stateName="Move", parameter="Speed", children=CHILDREN, isDefault=True)
    hero("add_animator_state", stateName="Swing", stateMachine="Combat/Melee", createStateMachine=True)
    hero("add_animator_layer", layerName="Arms")
    hero("add_blend_tree", stateName="Aim", parameter="Speed", children=CHILDREN, layerIndex=1)
    hero("add_animator_parameter", parameterName="Extra", defaultValue="1.5")
    pairs = "Idle>Move Move>Walk AnyState>Move Entry>Move Idle>Combat Combat>Walk Swing>Exit Walk>Swing Idle>Walk"
    for source, destination in (pair.split(">") for pair in pairs.split()):
        hero("add_animator_transition", sourceState=source, destinationState=destination)
    (combat,) = layer(hero)["stateMachines"]
    assert combat["transitions"][0]["destinationState"] == "Walk"
    assert combat["stateMachines"][0]["states"][0]["path"] == "Combat/Melee/Swing"
    removed = hero("remove_animator_state", stateName="Move")
    assert (removed["transitionsRemoved"], removed["defaultState"]) == (4, "Idle")
    assert hero("remove_animator_state", stateName="Combat")["transitionsRemoved"] == 4
    hero("remove_animator_transition", **WALK)
    hero("remove_animator_layer", layerName="arms")
    hero("remove_animator_parameter", parameterName="Extra")
    assert contents(root) == before


def test_a_parameter_in_use_is_removed_only_by_force_and_with_its_conditions(hero):
    hero("add_animator_transition", **WALK, conditions=[{"parameter": "Speed"}])
    hero("add_animator_transition", **WALK, conditions=[{"parameter": "Speed"}, {"parameter": "Armed"}])
    hero("add_animator_state", stateName="Run", speedParameter="Speed")
    assert "1 (Speed Greater 0 and Armed If 0)" in refused(hero, "remove_animator_transition", **WALK)
    message = refused(hero, "remove_animator_parameter", parameterName="Speed")
    assert "Idle -> Walk" in message
    assert "SpeedParameter of Run" in message
    hero("remove_animator_parameter", parameterName="Speed", force=True)
    idle, _, run = layer(hero)["states"]
    assert [[test["parameter"] for test in each["conditions"]] for each in idle["transitions"]] == [["Armed"]]
    assert run["speedMultiplier"] == ""


def test_a_synced_layer_follows_its_source_and_keeps_pointing_at_it(hero, root):
    for name in ("Gone", "Source", "Follower"):
        hero("add_animator_layer", layerName=name)
    hero("add_animator_state", stateName="Wave", layerIndex=2)
    head, _, tail = (root / PATH).read_text().rpartition("m_SyncedLayerIndex: -1")
    (root / PATH).write_text(f"{head}m_SyncedLayerIndex: 2{tail}")
    assert "Follower" in refused(hero, "remove_animator_layer", layerIndex=2)
    assert "layer 2" in refused(hero, "add_animator_state", stateName="X", layerIndex=3)
    hero("remove_animator_layer", layerIndex=1)
    assert (layer(hero, 2)["syncedLayerIndex"], layer(hero, 2)["states"][0]["name"]) == (1, "Wave")


def test_an_override_controller_reads_as_its_base_with_other_clips(hero, root):
    base, idle, walk = (
        re.search(r"guid: (\w+)", (root / f"Assets/{name}.meta").read_text())[1]
        for name in ("Hero.controller", "Idle.anim", "Walk.anim")
    )
    (root / "Assets/Orc.overrideController").write_text(
        "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!221 &22100000\nAnimatorOverrideController:\n  m_Name: Orc\n"
        f"  m_Controller: {{fileID: 9100000, guid: {base}, type: 2}}\n  m_Clips:\n"
        f"  - m_OriginalClip: {{fileID: 7400000, guid: {idle}, type: 2}}\n"
        f"    m_OverrideClip: {{fileID: 7400000, guid: {walk}, type: 2}}\n"
    )
    orc = {"controllerPath": "Assets/Orc.overrideController"}
    read = hero("get_animator_controller_info", **orc)
    assert (read["baseController"], read["overrides"][0]["original"]) == (PATH, "Idle")
    assert [state["motion"] for state in read["layers"][0]["states"]] == ["Walk", "Walk"]
    assert PATH in refused(hero, "add_animator_state", **orc, stateName="Roar")


def test_a_clip_inside_a_model_can_be_played_and_not_changed(tmp_path):
    root = excerpt("mappers-peak", tmp_path, "**/Player.controller", "Assets/Features/Player/**/*.fbx")
    path = only(root, "Player.controller")
    with opened(root) as call:
        states = call("get_animator_controller_info", controllerPath=path)["layers"][0]["states"]
        state = next(each for each in states if ".fbx#" in (each["motionPath"] or ""))
        clip = f"{state['motionPath'].partition('#')[0]}#{state['motion']}"
        call("add_animator_state", controllerPath=path, stateName="Again", clipPath=clip)
        assert call("get_animation_clip_info", clipPath=clip)["readOnly"]
        assert "read-only" in refused(call, "set_clip_settings", clipPath=clip, loopTime=True)
    motions = {
        body["m_Name"]: body["m_Motion"] for kind, body in documents(root / path).values() if kind == "AnimatorState"
    }
    assert motions["Again"] == motions[state["name"]]


def test_assigning_warns_of_what_the_clips_would_not_find(hero, call):
    for path, type, name in (
        ("Door", "Transform", "position.x"),
        ("Dor", "Transform", "position.x"),
        ("Door", "Light", "range"),
    ):
        call(
            "add_animation_keyframe",
            clipPath="Walk.anim",
            relativePath=path,
            type=type,
            propertyName=name,
            time=0,
            value=1,
        )
    result = hero("assign_animator", name="Level", applyRootMotion=True)
    assert (result["controller"], result["avatar"]) == ("Hero", "None")
    assert result["warnings"] == ["Under Level, for the clip Walk: 'Dor' matches no object, 'Door' has no Light."]
    assert hero("assign_animator", name="Level")["componentId"] == result["componentId"]
    assert call("get_component", id=result["componentId"])["fields"]["m_ApplyRootMotion"]["value"] is True


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("add_animator_parameter", {"parameterName": "Speed"}, "Speed, Lives, Armed, Hit"),
        ("add_animator_parameter", {"parameterName": "X", "parameterType": "text"}, "float, int, bool, trigger"),
        ("add_animator_parameter", {"parameterName": "X", "parameterType": "int", "defaultValue": 1.5}, "whole number"),
        ("add_animator_state", {"stateName": "Idle"}, "Idle, Walk"),
        ("add_animator_state", {"stateName": "Exit"}, "its own Exit"),
        ("add_animator_state", {"stateName": "X", "layerIndex": -1}, "0 Base Layer"),
        ("add_animator_state", {"stateName": "X", "layerIndex": 1}, "0 Base Layer"),
        ("add_animator_state", {"stateName": "X", "clipPath": "Assets/Wakl.anim"}, "Assets/Walk.anim"),
        ("add_animator_state", {"stateName": "X", "stateMachine": "Combat"}, "createStateMachine"),
        ("add_animator_layer", {"layerName": "Base Layer"}, "already"),
        ("add_animator_layer", {"layerName": "X", "defaultWeight": 2}, "from 0 to 1"),
        ("add_animator_transition", WALK | {"sourceState": "Run"}, "Idle, Walk"),
        ("add_animator_transition", WALK | {"destinationState": "Entry"}, "No transition can lead to Entry"),
        ("add_animator_transition", WALK | {"sourceState": "Entry", "duration": 1}, "only conditions"),
        ("add_animator_transition", WALK | {"conditions": [{"parameter": "Armed", "threshold": 0}]}, "ifnot (false)"),
        ("add_animator_transition", WALK | {"conditions": [{"mode": "if"}]}, "parameter"),
        ("add_animator_transition", WALK | {"conditions": [{"parameter": "Sped"}]}, "Speed (float), Lives (int)"),
        ("add_animator_transition", WALK | {"conditions": [{"parameter": "Speed", "mode": "more"}]}, "greater, less"),
        (
            "add_animator_transition",
            WALK | {"conditions": [{"parameter": "Speed", "mode": "equals"}]},
            "greater, less.",
        ),
        ("add_animator_transition", WALK | {"conditions": [{"parameter": "Hit", "mode": "ifnot"}]}, "are: if."),
        ("add_blend_tree", {"stateName": "X", "parameter": "Armed", "children": CHILDREN}, "float parameter: Speed"),
        ("remove_animator_transition", WALK, "no transition to Walk"),
        ("remove_animator_layer", {"layerIndex": 0}, "needs one layer"),
        ("assign_animator", {"name": "Door", "controllerPath": "Assets/Heor.controller"}, PATH),
        ("assign_animator", {"name": "Door", "avatarPath": "Assets/Red.mat"}, "Avatar"),
    ],
)
def test_bad_input_names_the_choices_and_writes_nothing(hero, tool, arguments, words):
    assert words in refused(hero, tool, **arguments)


def test_one_batch_builds_a_door_that_one_undo_removes(call, root):
    folder, to = "Assets/Gate/Animation", {"controllerPath": "$gate.controllerPath"}
    swing = {"type": "Transform", "propertyName": "localEulerAngles.y", "relativePath": "Leaf"}
    calls = [
        step("create_game_object", "door", name="Gate"),
        step("create_game_object", name="Leaf", parent="$door.id", primitive="Cube"),
        step("add_component", target="$door.id", componentType="BoxCollider", properties={"isTrigger": True}),
        step("create_animator_controller", "gate", name="Gate", savePath=folder),
        step("add_animator_parameter", **to, parameterName="Use", parameterType="trigger"),
    ]
    for name, angles in (("Close", (90, 0)), ("Open", (0, 90))):
        keys = [{"time": time, "value": angle} for time, angle in enumerate(angles)]
        calls += [
            step("create_animation_clip", name, name=name, savePath=folder),
            step("set_animation_curve", clipPath=f"${name}.clipPath", **swing, keyframes=keys),
            step("add_animator_state", **to, stateName=name, clipPath=f"${name}.clipPath"),
        ]
    for source, destination in (("Close", "Open"), ("Open", "Close")):
        ends = {"sourceState": source, "destinationState": destination}
        calls.append(step("add_animator_transition", **to, **ends, conditions=[{"parameter": "Use"}]))
    calls += [
        step("assign_animator", target="$door.id", **to),
        step("create_prefab", target="$door.id", savePath="Assets/Gate"),
    ]
    before, folders = contents(root), set((root / "Assets").rglob("*"))
    assert "warnings" not in call("call_tools", calls=calls)
    animator = call("get_component", scene="Assets/Gate/Gate.prefab", target="Gate", componentType="Animator")
    assert animator["fields"]["m_Controller"]["value"]["path"] == f"{folder}/Gate.controller"
    assert call("sample_animation", clipPath=f"{folder}/Open.anim", time=0.5)["values"][1]["value"] == 45
    call("undo")
    assert contents(root) == before
    assert set((root / "Assets").rglob("*")) == folders


@pytest.mark.parametrize(
    ("query", "tool"),
    [
        ("make the door swing open over time", "set_animation_curve"),
        ("keyframe the sprites of a flipbook", "set_animation_curve"),
        ("make the walk animation loop", "set_clip_settings"),
        ("fire the jump trigger while playing", "set_animator_parameter"),
        ("footstep callback", "add_animation_event"),
        ("mix walk and run by speed", "add_blend_tree"),
        ("go from idle to jump when a trigger fires", "add_animator_transition"),
        ("attach an animator to the player", "assign_animator"),
        ("evaluate a clip at half a second", "sample_animation"),
        ("what states does the controller have", "get_animator_controller_info"),
    ],
)
def test_a_search_by_intent_finds_the_tool(call, query, tool):
    assert tool in [each["name"] for each in call("search_tools", query=query, limit=3)["tools"]]
