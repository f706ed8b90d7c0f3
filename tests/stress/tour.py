"""A tiny project furnished with every kind of asset, and sound calls to every tool that reads or edits them."""

from PIL import Image

from tests.engines.unity.addressable_settings import add_addressables
from tests.formats.samples import as_ascii, scene
from tests.tools.asset.sub_assets.saved import add_packages

CLIP, CONTROLLER, SHEET, MODEL = "Assets/Walk.anim", "Assets/Guard.controller", "Assets/Sheet.png", "Assets/Arm.fbx"
ACTIONS = "Assets/Controls.inputactions"
MIXER, TIMELINE = "Assets/Main.mixer", "Assets/Intro.playable"
PATROL = {"target": "Player", "componentType": "Patrol"}
IN_PLAY = ("play_step", "apply_force", "set_animator_parameter")
OBJECTS = ("Door", "Level", "Lamp", "Bulb", "Player", "Extra", "Secret")
_SMALL = {"width": 32, "height": 32}
_IN_CLIP, _IN_CONTROLLER = {"clipPath": CLIP}, {"controllerPath": CONTROLLER}
_CURVE = {**_IN_CLIP, "propertyName": "m_LocalPosition.x", "type": "Transform"}
_KEYS = [{"time": 0, "value": 0}, {"time": 1, "value": 2}]
_BLEND = {**_IN_CONTROLLER, "parameter": "Pace", "children": [{**_IN_CLIP, "threshold": at} for at in (0, 1)]}
_IDLE_TO_WALK = {**_IN_CONTROLLER, "sourceState": "Idle", "destinationState": "Walk"}
_WHEN_FAST = {"conditions": [{"parameter": "Pace", "mode": "greater", "threshold": 0.5}]}
_TILES = {"target": "Ground", "origin": [0, 0], "rows": ["a ", "aa"], "legend": {"a": "Assets/Grass.asset"}}
_PACKAGES = {
    "com.unity.addressables": "1.21.19",
    "com.unity.inputsystem": "1.7.0",
    "com.unity.timeline": "1.7.6",
    "com.unity.ugui": "1.0.0",
}
_JUMP = {"path": ACTIONS, "action": "Player/Jump"}
_LISTENER = {"target": "Quit", "receiver": "Door", "method": "SetActive", "argument": False}


def enrich(call):
    """Give the scene what an instance can have: an added object and component, a removal, references to and fro."""
    call("create_game_object", name="Extra", parent="Bulb", components=[{"type": "BoxCollider"}])
    call("add_component", target="Bulb", componentType="Patrol", properties={"target": "Door"})
    call("set_component_property", **PATROL, propertyName="target", value="Bulb")
    call("remove_component", target="Bulb", componentType="BoxCollider")
    call("add_component", target="Bulb", componentType="BoxCollider")


def furnish(project):
    call = project.call
    enrich(call)
    script = project.root / project.pick("Assets/Patrol.cs", "Code/Patrol.cs")
    script.write_bytes(script.read_bytes().rstrip().removesuffix(b"}") + b"    public void Halt() { }\n}\n")
    call("add_component", target="Camera", componentType=project.pick("Camera", "CameraComponent"))
    floor = project.pick(
        {"position": [0, -2, 0], "scale": [99, 1, 99]}, {"position": [0, 0, -99], "scale": [99, 99, 1]}
    )
    call("create_game_object", name="Slab", primitive="cube", components=[{"type": "BoxCollider"}], **floor)
    call("add_component", target="Player", componentType="SphereCollider")
    if project.engine == "sbox":
        return
    Image.new("RGBA", (8, 4), "green").save(project.root / SHEET)
    add_packages(project.root, _PACKAGES)
    add_addressables(project.root)
    (project.root / MODEL).write_bytes(as_ascii(scene()))
    for tool, arguments in [
        ("import_asset", {"paths": [MODEL]}),
        ("import_asset", {"paths": [SHEET], "settings": {"textureType": "Sprite"}}),
        ("slice_sprite", {"path": SHEET, "cellSize": [4, 4]}),
        ("create_asset", {"path": "Assets/Grass.asset", "type": "Tile", "properties": {"sprite": f"{SHEET}#Sheet_0"}}),
        ("create_game_object", {"name": "Grid", "components": [{"type": "Grid"}]}),
        ("create_game_object", {"name": "Ground", "parent": "Grid", "components": [{"type": "TilemapRenderer"}]}),
        ("set_tiles", _TILES),
        ("create_ui", {"kind": "vertical_layout", "name": "Menu"}),
        ("create_ui", {"kind": "button", "name": "Quit", "parent": "Menu", "text": "Quit"}),
        ("add_listener", _LISTENER),
        ("set_input_action", {**_JUMP, "bindings": ["<Keyboard>/space"]}),
        ("create_animation_clip", {"savePath": CLIP}),
        ("set_animation_curve", {**_CURVE, "keyframes": _KEYS}),
        ("add_animation_event", {**_IN_CLIP, "functionName": "Step", "time": 0.5}),
        ("create_animator_controller", {"savePath": CONTROLLER}),
        ("add_animator_parameter", {**_IN_CONTROLLER, "parameterName": "Pace"}),
        ("add_animator_parameter", {**_IN_CONTROLLER, "parameterName": "Spare", "parameterType": "bool"}),
        ("add_animator_state", {**_IN_CONTROLLER, **_IN_CLIP, "stateName": "Idle"}),
        ("add_blend_tree", {**_BLEND, "stateName": "Walk"}),
        ("add_animator_transition", _IDLE_TO_WALK | _WHEN_FAST),
        ("add_animator_layer", {**_IN_CONTROLLER, "layerName": "Arms"}),
        ("assign_animator", {**_IN_CONTROLLER, "target": "Door"}),
        ("create_asset", {"path": MIXER, "type": "AudioMixer"}),
        ("create_asset", {"path": f"{MIXER}#Music", "type": "AudioMixerGroup", "properties": {"exposedVolume": "Hum"}}),
        ("create_asset", {"path": TIMELINE, "type": "TimelineAsset"}),
        ("create_asset", {"path": f"{TIMELINE}#Gate", "type": "AnimationTrack"}),
        ("create_asset", {"path": f"{TIMELINE}#Gate/Open", "type": "Clip", "properties": {"clip": CLIP}}),
    ]:
        call(tool, **arguments)


def scene_calls(project):
    paths, lamp = project.paths, {"target": "Lamp"}
    boxes = [{"target": target, "componentType": "BoxCollider"} for target in ("Door", "Bulb")]
    values = {"speed": 3, "words": ["a"], "waypoints[0].wait": 2, "target": "Extra", "seed": 1, "label": "a"}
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
    calls = [
        *((tool, {"target": target, **more}) for tool, more in on_an_object.items() for target in OBJECTS),
        *((tool, lamp) for tool in on_the_instance * 2),
        *((tool, box) for tool in ("get_component", "remove_component") for box in boxes),
        *(("set_component_property", {**PATROL, "propertyName": key, "value": values[key]}) for key in values),
        *(("create_game_object", {"parent": parent, "primitive": "cube"}) for parent in ("Level", "Bulb", None)),
        *((tool, {}) for tool in ("scene_tree", "get_scene_hierarchy", "get_scene_settings", "save_scene")),
        ("set_multiple_properties", {**PATROL, "properties": {"waypoints": [{"position": [1, 2, 3], "wait": 1}]}}),
        ("edit_list", {**PATROL, "property": "waypoints", "operation": "move", "index": 0, "toIndex": 1}),
        ("assign_object_reference", {**PATROL, "propertyName": "paint", "assetPath": paths.material}),
        ("set_component_enabled", {**PATROL, "enabled": False}),
        ("get_component", PATROL),
        ("rename_game_object", {"target": "Bulb", "newName": "Tube"}),
        ("set_game_object_active", {"target": "Bulb", "active": False}),
        ("find_references", {"target": "Door"}),
        ("find_game_objects", {"componentFilter": "Box"}),
        ("instantiate_prefab", {"prefabPath": paths.prefab}),
        ("replace_with_prefab", {"targets": ["Door"], "prefabPath": paths.prefab}),
        ("copy_asset", {"path": paths.scene, "newPath": "Assets/"}),
        ("viewport_screenshot", {**_SMALL, "colliders": True, "labels": True}),
        ("camera_screenshot", _SMALL),
        ("fit_collider", {"target": "Slab"}),
        ("scene_trace", {"from": [0, 9, 0], "to": [0, -9, 0]}),
        ("settle_objects", {"targets": ["Player"]}),
        ("play_step", {"seconds": 0.1, "watch": ["Player"]}),
        ("apply_force", {"target": "Player", "force": [1, 0, 0]}),
    ]
    unity = [
        ("set_scene_settings", {"properties": {"fog": True}}),
        ("get_tiles", {"target": "Ground"}),
        ("set_tiles", _TILES | {"origin": [1, 1]}),
        ("create_ui", {"kind": "slider", "parent": "Menu"}),
        ("get_game_object", {"target": "Quit"}),
        ("add_listener", _LISTENER | {"receiver": "Level"}),
        ("remove_listener", {"target": "Quit", "index": 0}),
        ("bind_timeline", {"target": "Level", "timelinePath": TIMELINE, "bindings": {"Gate": "Door"}}),
        ("set_animator_parameter", {"target": "Door", "name": "Pace", "value": 1}),
    ]
    box = {"model": "models/dev/box.vmdl", "parent": "Bulb", "scale": 2, "tint": "red"}
    sbox = [
        ("set_scene_settings", {"properties": {"TimeScale": 2}}),
        ("spawn_model", box),
        ("spawn_models", {"items": [box]}),
        ("set_game_object", {"id": "Door", "parent": "root", "position": "1,2,3", "angles": "0,9,0", "scale": 2}),
        ("set_component", {"id": "Door", "type": "BoxCollider", "properties": {"IsTrigger": True}}),
        ("set_editor_camera", {"position": "1,2,3"}),
        ("get_editor_camera", {}),
        ("editor_camera_screenshot", _SMALL),
        ("switch_scene", {"scene": paths.scene}),
    ]
    return calls + project.pick(unity, sbox)


def project_calls(project):
    paths = project.paths
    plain = ("get_project_settings", "get_project_info", "list_scenes", "get_assets", "get_folder_structure")
    calls = [
        *((tool, {}) for tool in (*plain, "get_packages", "get_scripts", "validate_project", "compile_status")),
        ("asset_search", {"unused": True}),
        ("get_conflicts", {"path": paths.scene}),
        ("resolve_conflicts", {"path": paths.scene, "choices": [], "take": "theirs"}),
        ("find_in_project", {"componentFilter": "Patrol", "property": "speed", "comparison": "less", "value": "9"}),
        *((tool, {}) for tool in ("audit_prefab_overrides", "remove_unused_overrides")),
        ("get_component_type", {"type": "Patrol"}),
        ("read_script", {"scriptPath": project.pick("Assets/Patrol.cs", "Code/Patrol.cs")}),
        ("create_scene", {"path": "Assets/New"}),
        ("set_build_scenes", {"paths": [paths.other_scene]}),
        ("rename_serialized_field", {"type": "Patrol", "oldName": project.pick("speed", "Speed"), "newName": "pace"}),
        ("find_usages", {"symbol": "Patrol"}),
        ("rename_class", {"oldName": "Patrol", "newName": "Guard"}),
        ("rename_method", {"type": "Patrol", "oldName": "Halt", "newName": "Stop"}),
        ("asset_thumbnail", {**_SMALL, "path": paths.prefab}),
    ]
    unity = [
        ("import_asset", {"paths": [SHEET], "like": SHEET}),
        ("create_animation_clip", {"name": "Run"}),
        ("get_input_actions", {"path": ACTIONS}),
        ("set_input_action", {**_JUMP, "bindings": [{"composite": "1DAxis", "negative": "<Keyboard>/a"}]}),
        ("remove_input_action", _JUMP),
        ("get_addressables", {}),
        ("set_addressable", {"path": paths.prefab, "address": "lamp", "labels": ["light"]}),
        ("add_tag", {"name": "gate"}),
        ("set_layer", {"name": "Last", "index": 31}),
        ("create_prefab_variant", {"prefabPath": paths.prefab}),
        ("create_asset", {"path": "Assets/New.mat", "type": "Material"}),
        ("create_asset", {"path": f"{TIMELINE}#Gate/Shut", "type": "Clip", "properties": {"clip": CLIP}}),
        ("delete_asset", {"path": f"{MIXER}#Music"}),
        ("asset_write", {"path": paths.material, "properties": {"m_Name": "Pink"}}),
        ("asset_write", {"path": f"{SHEET}.meta", "properties": {"spritePixelsToUnits": 4}}),
        ("slice_sprite", {"path": SHEET, "cellSize": [2, 2]}),
        ("instantiate_prefab", {"prefabPath": MODEL}),
        ("asset_thumbnail", {**_SMALL, "path": MODEL}),
        ("replace_references", {"mapping": {f"{SHEET}#Sheet_0": f"{SHEET}#Sheet_1"}}),
        ("get_animation_clip_info", _IN_CLIP),
        ("sample_animation", {**_IN_CLIP, "time": 0.3}),
        ("set_animation_curve", {**_CURVE, "keyframes": _KEYS[::-1]}),
        ("add_animation_keyframe", {**_CURVE, "time": 0.5, "value": 3}),
        ("remove_animation_curve", _CURVE),
        ("add_animation_event", {**_IN_CLIP, "functionName": "Stop", "time": 1}),
        ("remove_animation_event", {**_IN_CLIP, "index": 0}),
        ("set_clip_settings", {**_IN_CLIP, "loopTime": True}),
        ("viewport_screenshot", {**_SMALL, "clip": CLIP, "time": 0.5, "animated": "Door"}),
        ("get_animator_controller_info", _IN_CONTROLLER),
        ("add_animator_parameter", {**_IN_CONTROLLER, "parameterName": "Jump"}),
        ("remove_animator_parameter", {**_IN_CONTROLLER, "parameterName": "Spare", "force": True}),
        ("add_animator_state", {**_IN_CONTROLLER, **_IN_CLIP, "stateName": "Run"}),
        ("add_blend_tree", {**_BLEND, "stateName": "Turn"}),
        ("remove_animator_state", {**_IN_CONTROLLER, "stateName": "Walk"}),
        ("add_animator_transition", _IDLE_TO_WALK | _WHEN_FAST),
        ("remove_animator_transition", _IDLE_TO_WALK),
        ("add_animator_layer", {**_IN_CONTROLLER, "layerName": "Legs"}),
        ("remove_animator_layer", {**_IN_CONTROLLER, "layerName": "Arms"}),
        ("assign_animator", {**_IN_CONTROLLER, "target": "Bulb"}),
    ]
    sbox = [
        ("set_project_setting", {"section": "player", "property": "Title", "value": "Small"}),
        ("asset_dependencies", {"path": paths.prefab, "relation": "Dependants", "deep": True}),
        ("asset_files", {"path": paths.material}),
        ("asset_find_by_file", {"file": ".prefab"}),
        ("asset_types", {}),
        ("create_asset", {"path": "hum", "type": "sound", "json": '{"Volume": "0.5"}'}),
    ]
    return calls + project.pick(unity, sbox)


def asset_calls(path):
    """What works on an asset of any kind."""
    path = path.removesuffix(".meta")
    reads = ("asset_info", "asset_read", "find_references", "get_asset_dependencies")
    moves = [
        (tool, {"path": path, "newPath": f"Assets/Far/{path.rpartition('/')[2]}"})
        for tool in ("copy_asset", "move_asset")
    ]
    return [*((tool, {"path": path}) for tool in reads), *moves, ("delete_asset", {"path": path, "force": True})]
