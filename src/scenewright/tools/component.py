"""Read, add, remove and switch components, set their properties, and wire up their references."""

from typing import Annotated, Unpack

from scenewright import Component, Editor, GameObject, InvalidArgument, Json, tool
from scenewright.features.results import (
    Keys,
    brief_values,
    change_keys,
    changes_keys,
    component_keys,
    field_keys,
    fields_keys,
    identity,
    transform_keys,
)
from scenewright.scene.folding import unfold
from scenewright.scene.records import RIGID_BODY
from scenewright.tools._arguments import (
    UNITY,
    WhichComponent,
    WhichObject,
    component_of,
    holder_at,
    holder_of,
    named_id,
    object_of,
    page,
)


def holder_keys(holder: Component | GameObject) -> Keys:
    """How an edit's result names the component, or the object, that it changed."""
    if isinstance(holder, GameObject):
        return {"success": True, "gameObject": holder.name, "componentType": "GameObject"}
    owner = holder.game_object
    return {"success": True, "gameObject": owner.name, "componentType": holder.type, "componentId": holder.id}


@tool.read_only
def get_component(
    editor: Editor,
    property: str | None = None,
    limit: int | None = None,
    offset: int = 0,
    brief: bool = False,
    **which: Unpack[WhichComponent],
) -> Keys:
    """Read a component's or script's current values, as the Inspector shows them: each field's name, type and value.

    With brief it is a fraction of the text. Change them with set_component_property. A long list or large member comes
    folded as {items, total, offset}: open it with property, limit and offset.

    Args:
        property: Read only this field or member, such as mass or items[3].name.
        limit: How many of that property's items, members or characters. Default: what fits; max 1000 items.
        offset: How many of them to skip.
        brief: Give only `values`, by name, without the fields' types and enum options.
    """
    holder, space = holder_of(editor, editor.scene, which), editor.engine.space
    raw = holder.scene.raw
    if property is not None:
        page(1 if limit is None else limit, offset, 1)
        field = holder.field(property)
        fields = {field.name: field_keys(field, unfold(field.shown, limit, offset))}
    elif limit is not None or offset:
        raise InvalidArgument("limit and offset page through one property. Name it with property.")
    else:
        fields = fields_keys(holder.fields())
    if brief:
        return {**holder_keys(holder), "values": brief_values(fields)}
    if isinstance(holder, GameObject):
        owner, extras = holder, {}
        described = {"type": "GameObject", "fullType": "GameObject", **identity(space, holder.id)}
    else:
        owner, info = holder.game_object, holder.info
        described = component_keys(space, info)
        extras = {} if property is not None else dict(raw.summary(holder.id))
        if RIGID_BODY in extras:
            extras[RIGID_BODY] |= editor.play.motion_keys(raw.path, owner.id)
        if property is None and info.holds_pose:
            extras["transform"] = transform_keys(raw, space, owner.id)
    return {
        **described,
        "namespace": described["fullType"].rpartition(".")[0],
        "gameObject": owner.name,
        **identity(space, owner.id, "gameObject"),
        "fields": fields,
        **extras,
    }


@tool(aliases={"type": "componentType"})
def add_component(
    editor: Editor, component_type: str, properties: dict[str, Json] | None = None, **which: Unpack[WhichObject]
) -> Keys:
    """Add a component or attach a script to an object: give it physics, a collider, a light, a sound or a behaviour.

    Components that it requires are added too, and named under alsoAdded. Returns its id. get_component_type lists the
    classes and their fields.

    Args:
        component_type: The class, such as Rigidbody or BoxCollider.
        properties: Values to set on it, by name.
    """
    found, space = object_of(editor, editor.scene, which), editor.engine.space
    had = set(found.components())
    added = found.add_component(component_type, properties)
    companions = [component_keys(space, each.info) for each in found.components() if each not in {*had, added}]
    return {**holder_keys(added), **identity(space, added.id, "component"), "id": added.id, "alsoAdded": companions}


@tool(aliases={"type": "componentType"})
def remove_component(editor: Editor, force: bool = False, **which: Unpack[WhichComponent]) -> Keys:
    """Remove a component or detach a script from an object, and clear references to it. The object stays.

    To keep it but switch it off, use set_component_enabled.

    Args:
        force: In a prefab, remove it even though other files refer to it.
    """
    found = component_of(editor, editor.scene, which)
    described = {"gameObject": found.game_object.name, "removedComponent": found.type, "componentId": found.id}
    return {"success": True, **described, "referencesCleared": found.remove(force=force)}


@tool
def set_component_enabled(editor: Editor, enabled: bool, **which: Unpack[WhichComponent]) -> Keys:
    """Enable or disable one component or script, like its checkbox: turn a light, collider or renderer on or off.

    For the whole object, use set_game_object_active.

    Args:
        enabled: Whether it is on.
    """
    found = component_of(editor, editor.scene, which)
    found.enabled = enabled
    return {**holder_keys(found), "enabled": found.enabled}


@tool
def set_component_property(
    editor: Editor, property_name: str, value: Json, value_type: str | None = None, **which: Unpack[WhichComponent]
) -> Keys:
    """Set one value on a component or script: change a field such as mass, speed, color, intensity or text.

    With componentType GameObject it sets the object's own tag, layer or flags. Inside a prefab instance the change
    becomes an override. Returns oldValue and newValue. get_component lists the fields.

    Args:
        property_name: As serialized (m_Mass) or as said (mass), or a member: center.y, items[0].name.
        value: The new value. A vector or struct keeps the members that it leaves out. An enum is a name or number. A
            reference is an object's id or path, an asset's path, or null.
        value_type: The value's type, such as int, string or int[]. Needed only when an error asks for it.
    """
    holder = holder_of(editor, editor.scene, which)
    change = holder.set(property_name, value, value_type=value_type)
    return {**holder_keys(holder), "propertyName": property_name, **change_keys(change)}


@tool
def set_multiple_properties(
    editor: Editor,
    properties: dict[str, Json],
    value_types: dict[str, str] | None = None,
    **which: Unpack[WhichComponent],
) -> Keys:
    """Set several fields of one component at once. All or nothing: if one fails, none is changed.

    Returns each old and new value under changes. Names and values are as for set_component_property.

    Args:
        properties: New values by name, such as {"mass": 2.5, "useGravity": false}.
        value_types: Types by the same names. Needed only when an error asks for a valueType.
    """
    if not properties:
        raise InvalidArgument("properties is empty. get_component lists what can be set.")
    types = value_types or {}
    if stray := types.keys() - properties.keys():
        raise InvalidArgument(f"valueTypes names {', '.join(sorted(stray))}, which properties does not.")
    holder = holder_of(editor, editor.scene, which)
    changes = [(name, holder.set(name, value, value_type=types.get(name))) for name, value in properties.items()]
    return {**holder_keys(holder), **changes_keys(changes)}


@tool
def assign_object_reference(
    editor: Editor,
    property_name: str,
    component_type: str | None = None,
    component_index: int | None = None,
    target: str | None = None,
    target_id: str | None = None,
    target_instance_id: Annotated[int | None, UNITY] = None,
    target_path: str | None = None,
    target_name: str | None = None,
    source: str | None = None,
    source_id: str | None = None,
    source_instance_id: Annotated[int | None, UNITY] = None,
    source_path: str | None = None,
    source_name: str | None = None,
    source_component_type: str | None = None,
    source_component_index: int | None = None,
    asset_path: str | None = None,
    clear: bool = False,
    value_type: str | None = None,
) -> Keys:
    """Point a reference field at an object, component or asset, like dragging it into a slot in the Inspector.

    Use it to wire up or link a script's target, assign a material, sprite, mesh or prefab, or clear the slot. The
    target has the field; the source or asset goes into it, as the type that the field takes. Returns what it now holds.

    Args:
        property_name: The reference field, or an item such as materials[0].
        component_type: The class or id of the component that has the field.
        component_index: Which one, from 0, if the target has several of that class.
        target: The object that has the field: its id, path or name.
        target_id: The target's id.
        target_instance_id: The target's id as a number.
        target_path: The target's path in the hierarchy.
        target_name: The target's exact name.
        source: The object to refer to: its id, path or name, or a component's id.
        source_id: The source's id.
        source_instance_id: The source's id as a number.
        source_path: The source's path in the hierarchy.
        source_name: The source's exact name.
        source_component_type: Refer to this component of the source, not the object itself.
        source_component_index: Which one, from 0, if the source has several of that class.
        asset_path: An asset to refer to: its path, path#subAsset or builtin:Name.
        clear: Empty the field.
        value_type: The field's class, such as GameObject or Component. Needed only when an error asks for it.
    """
    scene = editor.scene
    owner = named_id(
        editor, scene, instance_id=target_instance_id, id=target_id, target=target, path=target_path, name=target_name
    )
    holder = holder_at(scene, owner, component_type, component_index)
    chosen = named_id(
        editor, scene, instance_id=source_instance_id, id=source_id, target=source, path=source_path, name=source_name
    )
    if (chosen is not None) + (asset_path is not None) + clear != 1:
        raise InvalidArgument(
            "Give exactly one of: a source object (source, sourceId, sourcePath...), assetPath, clear."
        )
    if source_component_type is not None:
        if chosen is None:
            raise InvalidArgument("sourceComponentType needs a source object. For an asset, the field's type decides.")
        chosen = holder_at(scene, chosen, source_component_type, source_component_index).id
    value = None if clear else {"path": asset_path} if chosen is None else {"id": chosen}
    change = holder.set(property_name, value, value_type=value_type or "reference")
    if value_type is not None and change.new.kind != "reference":
        raise InvalidArgument(f"{change.new.name} would hold a {change.new.type}, which is not a reference.")
    held = change.new.value if isinstance(change.new.value, dict) else {"name": change.new.value}
    described = holder_keys(holder)
    return {
        **described,
        "targetGameObject": described["gameObject"],
        "propertyName": property_name,
        "assignedObject": held.get("name", held.get("path")),
        "assignedType": None if clear else held.get("type", change.new.type),
        **change_keys(change),
    }
