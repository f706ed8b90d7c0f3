"""How results spell objects, components and properties. The keys are those of Unity MCP's manual."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from scenewright.regexes import regex
from scenewright.scene.folding import fold, fold_all
from scenewright.scene.lookup import path_of
from scenewright.scene.protocols import Scene, Space
from scenewright.scene.records import Change, ComponentInfo, Field, ObjectInfo
from scenewright.values import Json

Keys = dict[str, Json]

_GAPS_SHOWN = 20
_DECORATION = regex(r"^m_|^_|^<|>k__BackingField$")
_WORD_START = regex(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_PROPERTY_TYPES = {
    "bool": "Boolean",
    "int": "Integer",
    "float": "Float",
    "number": "Float",
    "string": "String",
    "enum": "Enum",
    "color": "Color",
    "reference": "ObjectReference",
}
_OWN_PROPERTY_TYPES = {"LayerMask", "Rect", "RectInt", "Bounds", "BoundsInt", "AnimationCurve", "Gradient"}


def identity(space: Space, id: str, role: str = "") -> Keys:
    """`id`, and `instanceID` where ids are numbers; with a role, such as `newId` and `newInstanceID`."""
    text, number = (f"{role}Id", f"{role}InstanceID") if role else ("id", "instanceID")
    instance_id = space.instance_id(id)
    return {text: id} if instance_id is None else {text: id, number: instance_id}


def object_link(scene: Scene, space: Space, id: str) -> Keys:
    return {"name": scene.object(id).name, **identity(space, id), "path": path_of(scene, id)}


def object_keys(space: Space, info: ObjectInfo, path: str) -> Keys:
    """What every listing says of an object."""
    keys = {"name": info.name, **identity(space, info.id), **info.labels, "path": path}
    return keys | _given(prefab=info.prefab, gap=info.gap)


def component_keys(space: Space, info: ComponentInfo) -> Keys:
    keys = {"type": info.type, "fullType": info.full_type, **identity(space, info.id)}
    return keys | _given(enabled=info.enabled, gap=info.gap)


def transform_keys(scene: Scene, space: Space, id: str) -> Keys:
    local, world = scene.pose(id), scene.pose(id, world=True)
    keys = {
        "position": space.spell(world.position),
        "localPosition": space.spell(local.position),
        "rotation": space.spell(world.rotation),
        "localRotation": space.spell(local.rotation),
        "localScale": space.spell(local.scale),
        "lossyScale": space.spell(world.scale),
    }
    if not isinstance(keys["rotation"], Mapping):  # A comma string has no room for `euler`.
        keys["angles"] = space.spell(space.to_angles(world.rotation))
        keys["localAngles"] = space.spell(space.to_angles(local.rotation))
    return keys


def gap_keys(scene: Scene) -> Keys:
    """What the file holds that could not be read, if anything."""
    gaps = scene.gaps()
    return {"gaps": list(gaps[:_GAPS_SHOWN]), "totalGaps": len(gaps)} if gaps else {}


def field_keys(field: Field, value: Json) -> Keys:
    """A field's description, with its value as far as it is shown."""
    keys = {
        "name": field.name,
        "displayName": display_name(field.name),
        "type": field.type,
        "propertyType": _property_type(field),
        "isArray": field.kind == "list",
        "hasChildren": field.kind in ("list", "struct", "vector", "color"),
        "depth": field.name.count("."),
        **field.notes,
        "value": value,
    }
    return keys if field.type_known else keys | {"typeKnown": False}


def fields_keys(fields: Sequence[Field]) -> Keys:
    values = fold_all([field.shown for field in fields])
    return {field.name: field_keys(field, value) for field, value in zip(fields, values, strict=True)}


def brief_values(fields: Keys) -> Keys:
    """The values alone of described fields, still in a form that can be written back."""
    return {name: _brief(field["value"]) for name, field in fields.items()}


def _brief(value: Json) -> Json:
    if isinstance(value, list):
        return [_brief(item) for item in value]
    if not isinstance(value, dict):
        return value
    if isinstance(options := value.get("options"), list) and value.get("name") in options:
        return value["name"]
    return {key: _brief(member) for key, member in value.items()}


def change_keys(change: Change) -> Keys:
    return {
        "property": change.new.name,
        "oldValue": fold(change.old.shown),
        "newValue": fold(change.new.shown),
        "typeKnown": change.new.type_known,
        **change.notes,
    }


def changes_keys(changes: Iterable[tuple[str, Change]]) -> Keys:
    """Several writes, by the names that the caller used."""
    every = {name: change_keys(change) for name, change in changes}
    return {"results": dict.fromkeys(every, "set"), "changes": every}


def _given(**keys: Json) -> Keys:
    return {key: value for key, value in keys.items() if value is not None}


@lru_cache(maxsize=1024)
def display_name(name: str) -> str:
    """A property's or a class's name as the editors write it."""
    words = _WORD_START.sub(" ", _DECORATION.sub("", name.rpartition(".")[2]))
    return words[:1].upper() + words[1:]


def _property_type(field: Field) -> str:
    if field.kind == "vector" or field.type in _OWN_PROPERTY_TYPES:
        return field.type
    return _PROPERTY_TYPES.get(field.kind, "Generic")
