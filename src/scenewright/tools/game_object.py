"""Find, inspect, create, delete, rename, parent, copy and place the objects of a scene or prefab."""

from dataclasses import dataclass, field
from typing import Annotated, ClassVar, Unpack

from scenewright import UNSET, Axes, Editor, GameObject, InvalidArgument, Json, Unset, tool
from scenewright.features.results import (
    Keys,
    brief_values,
    component_keys,
    fields_keys,
    gap_keys,
    identity,
    object_keys,
    object_link,
    transform_keys,
)
from scenewright.features.results.hierarchy import is_active
from scenewright.scene.abilities.prefabs import Prefabs
from scenewright.tools._arguments import SBOX, UNITY, WhichObject, object_of, page, parent_of
from scenewright.values import Scale


@dataclass
class NewComponent:
    """A component to give the new object."""

    type: str
    """Its class, such as BoxCollider."""
    properties: dict[str, Json] = field(default_factory=dict)
    """Values to set on it, by name."""

    text_member: ClassVar[str] = "type"


@tool.read_only
def get_game_object(
    editor: Editor,
    limit: int = 200,
    offset: int = 0,
    include_component_properties: bool = False,
    **which: Unpack[WhichObject],
) -> Keys:
    """Inspect one GameObject: where it is (position, rotation, scale), its tag, layer, components, parent and children.

    A UI element also has its computed rect on the canvas. Pass a component's id to get_component for its values.

    Args:
        limit: How many children to list. Default 200, max 5000.
        offset: How many children to skip.
        include_component_properties: Also give each component's values.
    """
    found = object_of(editor, editor.scene, which)
    raw, space, info = found.scene.raw, editor.engine.space, found.info
    limit, offset = page(limit, offset, 5_000)
    parent, children = raw.parent(found.id), raw.children(found.id)
    components = [component_keys(space, component) for component in raw.components(found.id)]
    for keys, component in zip(components, found.components(), strict=True) if include_component_properties else ():
        keys["properties"] = brief_values(fields_keys(component.fields()))
    return {
        **object_keys(space, info, found.path),
        "activeSelf": info.active,
        "activeInHierarchy": found.active_in_hierarchy,
        **info.flags,
        "inPrefabInstance": info.in_prefab,
        "scene": found.scene.name,
        "scenePath": raw.path,
        "transform": transform_keys(raw, space, found.id),
        **raw.summary(found.id),
        "components": components,
        **({} if parent is None else {"parent": object_link(raw, space, parent)}),
        "siblingIndex": raw.children(parent).index(found.id),
        "children": [
            {"name": child.name, **identity(space, child.id), "active": child.active}
            for child in map(raw.object, children[offset : offset + limit])
        ],
        "childCount": len(children),
        "hasMore": offset + limit < len(children),
    }


@tool.read_only(aliases={"name": "nameFilter", "tag": "tagFilter", "component": "componentFilter"})
def find_game_objects(
    editor: Editor,
    name_filter: str | None = None,
    tag_filter: str | None = None,
    component_filter: str | None = None,
    layer_filter: Annotated[int | str | None, UNITY] = None,
    under: str | None = None,
    offset: int = 0,
    limit: int = 100,
) -> Keys:
    """Search a scene for all objects with a name, tag, layer or component, such as every light or enemy.

    Inactive objects are found too. Returns each match's id and path, which get_game_object and the editing tools
    take, and totalMatches.

    Args:
        name_filter: Part of the name, in any case.
        tag_filter: An exact tag.
        component_filter: Part of a component's class name, in any case.
        layer_filter: A layer's index or name.
        under: Search only below this object: its id, path or name.
        offset: How many matches to skip.
        limit: How many matches. Default 100, max 500.
    """
    limit, offset = page(limit, offset, 500)
    scene, space = editor.scene, editor.engine.space
    found = scene.find_all(
        name_filter, tag=tag_filter or None, component=component_filter, layer=layer_filter, under=under
    )
    raw = scene.raw
    return {
        "gameObjects": [
            object_keys(space, each.info, each.path) | {"active": is_active(raw, each.id)}
            for each in found[offset : offset + limit]
        ],
        "totalMatches": len(found),
        "offset": offset,
        "limit": limit,
        "hasMore": offset + limit < len(found),
        **gap_keys(raw),
    }


@tool(aliases={"angles": "rotation"})
def create_game_object(
    editor: Editor,
    name: str | None = None,
    parent: str | None = None,
    parent_id: str | None = None,
    parent_instance_id: Annotated[int | None, UNITY] = None,
    parent_path: str | None = None,
    position: Axes | None = None,
    rotation: Json = None,
    scale: Scale | None = None,
    tag: str | None = None,
    layer: Annotated[int | str | None, UNITY] = None,
    primitive: str | None = None,
    model: str | None = None,
    components: list[NewComponent] | None = None,
    prefab: Annotated[str, SBOX] = "",
) -> Keys:
    """Create a new object in the scene: an empty, a primitive (cube, sphere, plane), or a light, camera or trigger.

    Give it components and their values in the same call; if any part fails, nothing is created. Returns its id and
    path, and its components' ids.

    Args:
        name: Its name. Default: New GameObject, or the model's.
        parent: The parent's id, path or name. Without a parent it is a root.
        parent_id: The parent's id.
        parent_instance_id: The parent's id as a number.
        parent_path: The parent's path in the hierarchy.
        position: Local: relative to the parent, so in the world only for a root.
        rotation: Euler angles in degrees, such as 0,90,0, relative to the parent.
        scale: Relative to the parent.
        tag: Its tag; in s&box, several joined by commas.
        layer: Its layer's index or name.
        primitive: A shape to give it: cube, sphere or plane; in Unity also capsule, cylinder or quad. In s&box it
            has no collider.
        model: The path of a model for it to show, instead of a primitive.
        components: Components to add, each with its values or as just its class. One that the primitive already has
            is only given the values.
        prefab: The path of a prefab to make it an instance of.
    """
    scene, space = editor.scene, editor.engine.space
    above = parent_of(editor, scene, parent_instance_id, parent_id, parent, parent_path)
    if prefab and (model or primitive):
        raise InvalidArgument("Give only one of a primitive, a model and a prefab.")
    if prefab:
        made = scene.instantiate(prefab, above, name=name or None)
    elif model is None:
        made = scene.create("New GameObject" if name is None else name, above, primitive=primitive)
    elif primitive is None:
        made = scene.find(editor.ability(Prefabs).place_model(scene.path, model, above.id if above else None))
        made.update({} if name is None else {"name": name})
    else:
        raise InvalidArgument("Give a primitive or a model, not both.")
    made.set_transform(position, None if rotation == "" else rotation, scale)
    made.update({key: value for key, value in (("tag", tag), ("layer", layer)) if value is not None})
    _add_components(made, components or [])
    editor.select([made])
    described = [component_keys(space, component) for component in scene.raw.components(made.id)]
    result = {"success": True, **object_link(scene.raw, space, made.id), "components": described}
    if above is not None and position is not None:
        result["worldPosition"] = space.spell(made.position)
    if primitive is not None and not made.components("Collider"):
        result["note"] = "Like the editor's own, it has no collider. To make it solid, add one such as a BoxCollider."
    return result


def _add_components(made: GameObject, wanted: list[NewComponent]) -> None:
    claimed = set()
    for type, properties in ((type.strip(), each.properties) for each in wanted for type in each.type.split(",")):
        # What came with the primitive, or as another's companion, is the one that is meant.
        there = (component for component in made.components(type) if component not in claimed)
        component = next(there, None) or made.add_component(type)
        component.update(properties)
        claimed.add(component)


@tool
def delete_game_object(editor: Editor, force: bool = False, **which: Unpack[WhichObject]) -> Keys:
    """Delete (remove, destroy) an object and all its children from the scene, and clear references to them.

    Returns how many objects went and how many references were cleared. undo brings it back.

    Args:
        force: In a prefab, delete it even though other files refer or attach to it.
    """
    found = object_of(editor, editor.scene, which)
    described = {"deleted": found.name, "id": found.id, "path": found.path, "objectCount": 1 + len(found.descendants)}
    return {"success": True, **described, "referencesCleared": found.delete(force=force)}


@tool
def rename_game_object(editor: Editor, new_name: str, **which: Unpack[WhichObject]) -> Keys:
    """Rename an object: change its name. Its id stays the same; its path, which is returned, changes.

    Args:
        new_name: What to call it.
    """
    found = object_of(editor, editor.scene, which)
    old_name, found.name = found.name, new_name
    ids = identity(editor.engine.space, found.id)
    return {"success": True, "oldName": old_name, "newName": found.name, **ids, "path": found.path}


@tool
def move_game_object(
    editor: Editor,
    new_parent: str | Unset | None = UNSET,
    new_parent_id: str | Unset | None = UNSET,
    new_parent_instance_id: Annotated[int | Unset | None, UNITY] = UNSET,
    new_parent_path: str | Unset | None = UNSET,
    sibling_index: int | None = None,
    keep_world: bool = True,
    **which: Unpack[WhichObject],
) -> Keys:
    """Reparent an object (make it a child of another, attach it, or unparent it) or reorder it among its siblings.

    Returns its new path. To change where it stands in the world, use set_transform instead.

    Args:
        new_parent: The new parent's id, path or name; / for the root. With no parent given, it keeps its parent.
        new_parent_id: The new parent's id.
        new_parent_instance_id: The new parent's id as a number.
        new_parent_path: The new parent's path; / for the root.
        sibling_index: Its place among its siblings, from 0. Under a new parent the default is last.
        keep_world: Keep its place in the world. If false, it keeps its local position, rotation and scale.
    """
    scene = editor.scene
    found = object_of(editor, scene, which)
    given = (new_parent_instance_id, new_parent_id, new_parent, new_parent_path)
    if any(each is not UNSET for each in given):
        named: list[Json] = [None if each is UNSET else each for each in given]
        parent = parent_of(editor, scene, *named)
    elif sibling_index is None:
        raise InvalidArgument('Say where to: newParent ("/" for the root), siblingIndex or both.')
    else:
        parent = found.parent
    if sibling_index is not None and sibling_index < 0:
        editor.warn(f"siblingIndex {sibling_index} was ignored: places count from 0.")
        sibling_index = None
    if parent != found.parent or sibling_index is not None:
        found.move_to(parent, sibling_index, keep_world=keep_world)
    parent = found.parent
    return {
        "success": True,
        "name": found.name,
        **identity(editor.engine.space, found.id),
        "newPath": found.path,
        "newParent": "(root)" if parent is None else parent.name,
        "siblingIndex": (scene.roots if parent is None else parent.children).index(found),
    }


@tool
def duplicate_game_object(
    editor: Editor, new_name: str | None = None, force: bool = False, **which: Unpack[WhichObject]
) -> Keys:
    """Duplicate (copy, clone) an object with its children and components, under the same parent.

    References inside the copy point inside the copy. Returns the copy's id; place it with set_transform.

    Args:
        new_name: The copy's name. Default: the original's with " (Copy)".
        force: Copy a part of a prefab instance even if some of its overrides cannot be written out.
    """
    found, space = object_of(editor, editor.scene, which), editor.engine.space
    copy = found.duplicate(f"{found.name} (Copy)" if new_name is None else new_name, force=force)
    editor.select([copy])
    ids = identity(space, found.id, "original") | identity(space, copy.id, "new")
    return {"success": True, **ids, "id": copy.id, "name": copy.name, "path": copy.path}


@tool
def set_game_object_active(editor: Editor, active: bool, **which: Unpack[WhichObject]) -> Keys:
    """Activate or deactivate a whole object: show or hide it, turn it on or off with all its children.

    For one component, use set_component_enabled.

    Args:
        active: Whether it is on.
    """
    found = object_of(editor, editor.scene, which)
    found.active = active
    state = {"active": found.active, "activeInHierarchy": found.active_in_hierarchy}
    return {"success": True, "name": found.name, **identity(editor.engine.space, found.id), **state}


@tool
def set_transform(
    editor: Editor,
    position: Axes | None = None,
    rotation: Json = None,
    scale: Scale | None = None,
    local: bool = True,
    **which: Unpack[WhichObject],
) -> Keys:
    """Move, rotate or scale an object: set its position, turn it, or resize it.

    Parts and axes that are left out keep their values, so {"y": 2} only changes y. Returns the new transform.

    Args:
        position: Where to put it.
        rotation: Euler angles in degrees, such as 0,90,0, or a quaternion as a read gave it.
        scale: Its size, always relative to its parent.
        local: Whether position and rotation are relative to the parent. If false, they are in the world.
    """
    if position is None and rotation is None and scale is None:
        raise InvalidArgument("Give a position, a rotation or a scale. get_game_object reads them.")
    found, space = object_of(editor, editor.scene, which), editor.engine.space
    found.set_transform(position, rotation, scale, world=not local)
    transform = transform_keys(found.scene.raw, space, found.id)
    return {"success": True, "name": found.name, **identity(space, found.id), "transform": transform}
