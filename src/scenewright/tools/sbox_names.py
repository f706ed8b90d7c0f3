"""The tools of s&box's own server that have other names here, for agents and skills that were written for it."""

import math
from dataclasses import dataclass
from typing import Annotated, Literal

from scenewright import Angles, Axes, Editor, GameObject, InvalidArgument, Json, Result, Vector3, tool
from scenewright.editor.requests import MAX_CALLS
from scenewright.features.results import Keys
from scenewright.features.results.asset_uses import code_keys, unjudged_keys
from scenewright.scene.abilities.graph import Uses
from scenewright.scene.abilities.prefabs import Prefabs
from scenewright.scene.abilities.sbox_tools import SboxTools
from scenewright.scene.assets import trace
from scenewright.toolkit.limits import MaxLength
from scenewright.tools import component, scene, view
from scenewright.tools._arguments import page
from scenewright.values import Scale

_MOST = 500
_FIELD_OF_VIEW = 40


@dataclass
class Spawn:
    """One model, with the fields that spawn_model takes."""

    model: str
    name: str = ""
    position: Axes | None = None
    angles: Angles | None = None
    scale: Scale | None = None
    tint: str = ""
    material: str = ""
    parent: str = ""


@tool(needs=SboxTools, by_name=True)
def spawn_model(
    editor: Editor,
    model: str,
    name: str = "",
    position: Axes | None = None,
    angles: Angles | None = None,
    scale: Scale | None = None,
    tint: str = "",
    material: str = "",
    parent: str = "",
) -> Keys:
    """Create an object that shows a model. As create_game_object with `model`, but placed in the world.

    Args:
        model: Its path, such as models/dev/box.vmdl.
        name: Default: the model's file name.
        position: In the world. Default: at its parent.
        angles: In the world.
        scale: In the world.
        tint: A colour.
        material: The path of a material for all its surfaces.
        parent: The parent's id, path or name.
    """
    return _spawn(editor, Spawn(model, name, position, angles, scale, tint, material, parent))


@tool(needs=SboxTools, by_name=True)
def spawn_models(editor: Editor, items: Annotated[list[Spawn], MaxLength(MAX_CALLS)]) -> Keys:
    """Do spawn_model for each item, as one undo step.

    Args:
        items: The models.
    """
    if not items:
        raise InvalidArgument('items is empty. Give objects such as {"model": "models/dev/box.vmdl"}.')
    return {"count": len(items), "created": [_spawn(editor, each) for each in items]}


def _spawn(editor: Editor, item: Spawn) -> Keys:
    if not item.model.strip():
        raise InvalidArgument("model is empty. asset_search with the type vmdl finds the project's models.")
    opened = editor.scene
    parent = opened.find(item.parent).id if item.parent else None
    made = opened.find(editor.ability(Prefabs).place_model(opened.path, item.model, parent))
    made.name = item.name or made.name
    _place(made, item.position, item.angles, item.scale)
    looks = {"Tint": item.tint, "MaterialOverride": item.material}
    made.components()[0].update({key: value for key, value in looks.items() if value})
    return {"id": made.id, "name": made.name}


def _place(found: GameObject, position: Axes | None, angles: Angles | None, scale: Scale | None) -> None:
    found.set_transform(position, angles, scale, world=True)
    if scale is not None and (parent := found.parent):
        given = scale.over(Vector3(math.nan, math.nan, math.nan))
        axes = zip(given, found.scale, parent.scene.raw.pose(parent.id, world=True).scale, strict=True)
        found.scale = Vector3(*(own / above if above and not math.isnan(said) else own for said, own, above in axes))


@tool(needs=SboxTools, by_name=True)
def set_game_object(
    editor: Editor,
    id: str,
    name: str = "",
    enabled: bool | None = None,
    parent: str = "",
    position: Axes | None = None,
    angles: Angles | None = None,
    scale: Scale | None = None,
) -> Keys:
    """Do any of rename_game_object, set_game_object_active, move_game_object and set_transform in one call.

    Args:
        id: The object's id, path or name.
        name: Its new name.
        enabled: Whether it is on.
        parent: Its new parent's id, or root. It keeps its place in the world.
        position: In the world.
        angles: In the world.
        scale: In the world.
    """
    opened, spell = editor.scene, editor.engine.space.spell
    found = opened.find(id)
    if name:
        found.name = name
    if enabled is not None:
        found.active = enabled
    if parent:
        editor.call("move_game_object", id=found.id, newParent="/" if parent == "root" else parent, scene=opened.path)
    _place(found, position, angles, scale)
    above = found.parent
    return {
        "id": found.id,
        "name": found.name,
        "enabled": found.active,
        "parent": above and {"id": above.id, "name": above.name},
        "position": spell(found.position),
        "angles": spell(found.angles),
        "scale": spell(opened.raw.pose(found.id, world=True).scale),
    }


@tool(needs=SboxTools, by_name=True)
def set_component(editor: Editor, id: str, properties: dict[str, Json], type: str = "") -> Keys:
    """As set_multiple_properties.

    Args:
        id: The component's id, or its object's.
        properties: New values by name.
        type: The component's class, if id is an object's.
    """
    if type:
        done = component.set_multiple_properties(editor, properties, target=id, component_type=type)
    else:
        done = component.set_multiple_properties(editor, properties, target=id)
    return {"id": done.get("componentId", id), "type": done["componentType"], "applied": list(properties), **done}


@tool.state(needs=SboxTools, by_name=True, scene=False)
def switch_scene(editor: Editor, scene_: str) -> Keys:
    """As open_scene.

    Args:
        scene_: A scene's path or name, or a prefab's path.
    """
    return scene.open_scene(editor, scene_)


@tool.read_only(needs=SboxTools, by_name=True)
def get_editor_camera(editor: Editor) -> Keys:
    """Tell where editor_camera_screenshot looks from. Until set_editor_camera moves it, it frames the whole scene."""
    return _editors_camera(editor, "get_editor_camera") or _camera_keys(editor, *_camera(editor))


@tool.state(needs=SboxTools, by_name=True)
def set_editor_camera(editor: Editor, position: Vector3 | None = None, angles: Angles | None = None) -> Keys:
    """Move the camera of editor_camera_screenshot. That is the linked editor's, or else one that the server keeps.

    Args:
        position: In the world. Default: where it is.
        angles: Default: as they are.
    """
    if not all(abs(number) < 1e12 for number in (*(position or ()), *(angles or ()))):
        raise InvalidArgument("Every axis of position and angles must be a finite number.")
    if moved := _editors_camera(editor, "set_editor_camera", position=position, angles=angles):
        return moved
    if position is None or angles is None:
        now = _camera(editor)
        position, angles = now[0] if position is None else position, now[1] if angles is None else angles
    editor.ability(SboxTools).editor_cameras[editor.scene.path] = position, angles
    return _camera_keys(editor, position, angles)


@tool.read_only(needs=SboxTools, by_name=True)
def editor_camera_screenshot(editor: Editor, width: int = 1280, height: int = 720) -> Result:
    """As viewport_screenshot, from where set_editor_camera has put the camera.

    Args:
        width: In pixels, from 16 to 4096.
        height: In pixels, from 16 to 4096.
    """
    if picture := view.drawn_by_editor(editor, "editor_camera_screenshot", {"width": width, "height": height}):
        return picture
    position, angles = _camera(editor)
    return view.viewport_screenshot(
        editor, position=position, rotation=angles, field_of_view=_FIELD_OF_VIEW, width=width, height=height
    )


def _editors_camera(editor: Editor, name: str, **given: Vector3 | Angles | None) -> Keys | None:
    if not editor.attached or not editor.attached.is_showing(editor.scene.path):
        return None
    spelt = {key: editor.engine.space.spell(value) for key, value in given.items() if value is not None}
    camera = editor.attached.forward(name, spelt).data
    return {"position": camera["Position"], "angles": camera["Angles"], "fieldOfView": camera["FieldOfView"]}


def _camera(editor: Editor) -> tuple[Vector3, Angles]:
    if placed := editor.ability(SboxTools).editor_cameras.get(editor.scene.path):
        return placed
    from scenewright.features.viewing.studio import Studio

    framing = Studio(editor.engine).framing(editor.scene.raw, _FIELD_OF_VIEW)
    return Vector3.parse(framing["position"]), Angles.parse(framing["rotation"])


def _camera_keys(editor: Editor, position: Vector3, angles: Angles) -> Keys:
    spell = editor.engine.space.spell
    return {"position": spell(position), "angles": spell(angles), "fieldOfView": _FIELD_OF_VIEW}


@tool.read_only(needs=SboxTools, by_name=True, scene=False)
def asset_dependencies(
    editor: Editor,
    path: str,
    relation: Literal["References", "Dependants"] = "References",
    deep: bool = False,
    type: str = "",
    limit: int = 100,
) -> Keys:
    """As get_asset_dependencies, or for Dependants as find_references.

    Args:
        path: The asset's path.
        relation: What it uses, or what uses it.
        deep: Follow the whole chain.
        type: Only assets of this type or extension.
        limit: How many to return, at most 500.
    """
    path = editor.assets.get(path).path
    if relation == "Dependants":
        paths, more = _users(editor, [path], deep=deep)
    else:
        found, unresolved = trace(editor.assets.graph, path, recursive=deep)
        paths, more = [each.path for each in found], {"unresolved": unresolved[:_MOST]}
    paths = [each for each in paths if not type or editor.assets.raw.is_a(each, type)]
    return {"path": path, "relation": relation, **_listed(editor, paths, limit), **more}


@tool.read_only(needs=SboxTools, by_name=True, scene=False)
def asset_files(editor: Editor, path: str) -> Keys:
    """List the meshes, images and sounds that an asset names, and its references that lead to no file of the project.

    Args:
        path: The asset's path.
    """
    path = editor.assets.get(path).path
    found, unresolved = trace(editor.assets.graph, path, recursive=False)
    return {
        "path": path,
        "sourceFile": path,
        "compiledFile": f"{path}_c" if editor.store.stamp(f"{path}_c") else None,
        "inputFiles": [each.path for each in found if editor.ability(SboxTools).is_input(each.path)],
        "unresolvedReferences": unresolved,
    }


@tool.read_only(needs=SboxTools, by_name=True, scene=False)
def asset_find_by_file(editor: Editor, file: str, limit: int = 50) -> Keys:
    """Find the assets that use a file, such as the models that are built from chair.fbx.

    Args:
        file: The end of its path, such as its name.
        limit: How many to return, at most 500.
    """
    if not (ending := file.replace("\\", "/").strip(" /").casefold()):
        raise InvalidArgument("file is empty. Give a file's name, such as chair.fbx.")
    files = [path for path in editor.assets.paths() if path.casefold().endswith(ending)]
    paths, more = _users(editor, files, deep=False)
    return {**_listed(editor, paths, limit), **more} | ({} if files else {"note": "The project has no such file."})


@tool.read_only(needs=SboxTools, by_name=True, scene=False)
def asset_types(editor: Editor) -> Keys:
    """List the kinds of asset with their extensions, the game's own resources among them."""
    return {"types": editor.ability(SboxTools).asset_types()}


def _users(editor: Editor, paths: list[str], *, deep: bool) -> tuple[list[str], Keys]:
    """The files that use any of these, and what else may."""
    graph, users, rounds = editor.assets.graph, set[str](), list[Uses]()
    waiting = set(paths)
    while waiting:
        rounds.append(graph.uses({name for path in waiting for name in graph.names(path)}))
        new = set(rounds[-1].users) - users - set(paths)
        users |= new
        waiting = new if deep else set()
    code = list(dict.fromkeys(each for uses in rounds for each in uses.code))
    unjudged = sorted({each for uses in rounds for each in uses.unjudged})
    return sorted(users), {**(code_keys(code) if code else {}), **unjudged_keys(unjudged)}


def _listed(editor: Editor, paths: list[str], limit: int) -> Keys:
    shown = paths[: page(limit, 0, _MOST)[0]]
    return {"total": len(paths), "assets": [{"path": path, "type": editor.assets.get(path).type} for path in shown]}
