"""The type of a saved property: declared by name, or guessed no further than the shape of its saved value."""

from collections.abc import Mapping
from dataclasses import field, replace
from typing import Literal

from scenewright.engines.sbox.values.asset_paths import asset_type
from scenewright.engines.sbox.values.guids import is_link, is_resource_id
from scenewright.engines.sbox.values.kinds import RESOURCE_EXTENSIONS
from scenewright.frozen import frozen
from scenewright.regexes import regex
from scenewright.values import Json

Kind = (
    Literal["bool", "int", "float", "number", "string", "enum", "vector", "tags", "struct", "list"]
    | Literal["object", "component", "resource", "reference", "varying", "curve", "json", "unknown"]
)
REFERENCE_KINDS = ("object", "component", "resource", "reference")

_NUMBER = r"-?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,3})?"
_VECTOR = regex(rf"{_NUMBER}(?:,{_NUMBER}){{1,3}}")


@frozen
class FieldType:
    kind: Kind
    """`number` is an int or a float, `reference` any of the three before it, and `json` is saved as it is given.
    `varying` is a particle value: a constant of the `item` type, or an object that describes a range or a curve."""
    name: str
    """As C# calls it."""
    known: bool = True
    nullable: bool = False
    limits: tuple[int, int] = (0, 0)
    """The least and greatest value of an int."""
    axes: tuple[str, ...] = ()
    options: Mapping[str, int] = field(default_factory=dict)
    flags: bool = False
    """Whether an enum's members may be combined."""
    saved_as_number: bool = False
    """An object's own enums are; those of components are saved by name."""
    members: Mapping[str, "FieldType"] = field(default_factory=dict)
    item: "FieldType | None" = None
    """Of a list's items. A struct that has one is a dictionary, which takes any key."""
    default: Json = None
    """As it is saved."""
    default_known: bool = True
    """False where only running the project's code would tell. Such a property is left out of a new component."""
    blank: Mapping[str, Json] = field(default_factory=dict)
    """A new value of a struct whose default is null or not known."""
    has_setter: bool = True
    """False for a property that the engine saves and cannot load."""
    extension: str = ""
    """That of the files of a resource class of the project's own."""
    notes: Mapping[str, Json] = field(default_factory=dict)
    """`tooltip`, `header` and `range`, for descriptions."""


def _integer(name: str, bits: int, *, signed: bool) -> FieldType:
    limits = (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) if signed else (0, 2**bits - 1)
    return FieldType("int", name, limits=limits, default=0)


def _vector(name: str, axes: tuple[str, ...], default: str) -> FieldType:
    return FieldType("vector", name, axes=axes, default=default)


UNKNOWN = FieldType("unknown", "unknown", known=False, nullable=True)
_FLOAT = FieldType("float", "float", default=0)
_COLOR = _vector("Color", ("r", "g", "b", "a"), "0,0,0,0")
_HANDLE_MODES = {name: number for number, name in enumerate(("Mirrored", "Split", "Flat", "Linear", "Stepped"))}
_FRAME_MEMBERS = {
    **dict.fromkeys(("x", "y", "in", "out"), _FLOAT),
    "mode": FieldType("enum", "HandleMode", options=_HANDLE_MODES, default="Mirrored"),
}
_FRAME = FieldType(
    "struct", "Frame", members=_FRAME_MEMBERS, default={key: it.default for key, it in _FRAME_MEMBERS.items()}
)
_CURVE_MEMBERS = {
    **dict.fromkeys(("rangex", "rangey"), _vector("Vector2", ("x", "y"), "0,1")),
    "frames": FieldType("list", "List<Frame>", item=_FRAME, default=[]),
}
BASIC_TYPES = {
    type.name: type
    for type in (
        FieldType("bool", "bool", default=False),
        *(_integer(name, bits, signed=True) for name, bits in (("short", 16), ("int", 32), ("long", 64))),
        *(_integer(name, bits, signed=False) for name, bits in (("byte", 8), ("uint", 32), ("ulong", 64))),
        _FLOAT,
        FieldType("float", "double", default=0),
        FieldType("string", "string", nullable=True),
        FieldType("string", "RangedFloat", default="0"),
        _vector("Vector2", ("x", "y"), "0,0"),
        _vector("Vector3", ("x", "y", "z"), "0,0,0"),
        _vector("Vector4", ("x", "y", "z", "w"), "0,0,0,0"),
        _vector("Rotation", ("x", "y", "z", "w"), "0,0,0,1"),
        _vector("Angles", ("pitch", "yaw", "roll"), "0,0,0"),
        _COLOR,
        FieldType("tags", "TagSet", nullable=True),
        FieldType("object", "GameObject", nullable=True),
        FieldType("component", "Component", nullable=True),
        FieldType("reference", "reference", known=False, nullable=True),
        FieldType("varying", "ParticleFloat", item=_FLOAT, default=0),
        FieldType("varying", "ParticleGradient", item=_COLOR, default="1,1,1,1"),
        FieldType("curve", "Curve", item=_FRAME, members=_CURVE_MEMBERS, default_known=False),
        FieldType("json", "json", known=False, nullable=True),
        FieldType("json", "Action", known=False, nullable=True),
        *(FieldType("resource", name, nullable=True) for name in (*RESOURCE_EXTENSIONS, "Resource")),
    )
}
_GUESSED = {name: replace(type, known=False) for name, type in BASIC_TYPES.items()}
_GUESSED_NUMBER = FieldType("number", "number", known=False)
_GUESSED_STRUCT = FieldType("struct", "struct", known=False, nullable=True)


def list_of(item: FieldType) -> FieldType:
    return FieldType("list", f"List<{item.name}>", known=item.known, nullable=True, item=item)


def shape_of(saved: Json) -> FieldType:
    if isinstance(saved, bool):
        return _GUESSED["bool"]
    if isinstance(saved, int | float):
        return _GUESSED_NUMBER
    if isinstance(saved, str):
        if _VECTOR.fullmatch(saved):
            return _GUESSED[f"Vector{saved.count(',') + 1}"]
        return _GUESSED[asset_type(saved) or "string"]
    if is_resource_id(saved):
        return _GUESSED[asset_type(saved["Path"] or "") or "Resource"]
    if is_link(saved):
        if saved["_type"] == "gameobject":
            return _GUESSED["GameObject"]
        return replace(_GUESSED["Component"], name=str(saved.get("component_type") or "Component"))
    if isinstance(saved, dict):
        return _GUESSED_STRUCT
    if isinstance(saved, list):
        return list_of(UNKNOWN)
    return UNKNOWN


def effective(type: FieldType, saved: Json) -> FieldType:
    """The declared type, unless there is none or the value was saved by a version in which it had another."""
    if saved is None:
        return type
    match type.kind:
        case "bool":
            fits = isinstance(saved, bool)
        case "int" | "float" | "number" | "enum":
            fits = isinstance(saved, int | float | str) and not isinstance(saved, bool)
        case "string" | "tags":
            fits = isinstance(saved, str)
        case "vector":
            fits = isinstance(saved, str) and saved.count(",") + 1 == len(type.axes) and bool(_VECTOR.fullmatch(saved))
        case "object" | "component" | "reference":
            fits = isinstance(saved, str) or is_link(saved)
        case "resource":
            fits = isinstance(saved, str | dict)
        case "struct":
            fits = isinstance(saved, dict)
        case "list":
            fits = isinstance(saved, list)
        case "curve":
            fits = isinstance(saved, list | dict | int | float)
        case kind:
            fits = kind != "unknown"
    return type if fits else shape_of(saved)


def is_embedded(saved: Json, type: FieldType) -> bool:
    """Whether a resource is saved in place, and not referred to."""
    return type.kind == "resource" and isinstance(saved, dict) and not is_resource_id(saved)
