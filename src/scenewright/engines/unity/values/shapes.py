"""What a saved value is: by its declared type where that fits it, else by the look of its text."""

from collections.abc import Mapping
from dataclasses import replace

from scenewright.engines.unity.documents.data import Flow, Raw, clone, reference
from scenewright.engines.unity.values.field_types import FieldType
from scenewright.engines.unity.values.links import is_any_reference
from scenewright.engines.unity.values.overrides import PatchedArray
from scenewright.regexes import regex
from scenewright.values.scalars import NUMBER

FLOAT = FieldType("float", "float")
INT = FieldType("int", "int")
BOOL = FieldType("bool", "bool", size=1)
STRING = FieldType("string", "string")
ANY_REFERENCE = FieldType("reference", "Object")
UNTYPED_LIST = FieldType("list", "list")

INTEGER = regex(r"-?[0-9]{1,20}")
HEX_DIGITS = regex(r"(?:[0-9a-fA-F]{2})*+")
_PLAIN_NUMBER = regex(r"-?(?:(?:0|[1-9][0-9]{0,19})(?:\.[0-9]+)?|\.[0-9]+)(?:e[-+][0-9]{1,3})?|-?Infinity|NaN")
_VERSION = "serializedVersion"


def _of_floats(name: str, members: str, **defaults: str) -> FieldType:
    default = Flow({member: defaults.get(member, "0") for member in members})
    return FieldType("struct", name, members=dict.fromkeys(members, FLOAT), default=default)


def _versioned(name: str, members: Mapping[str, FieldType]) -> FieldType:
    return FieldType("struct", name, members=members, default={_VERSION: "2", **dict.fromkeys(members, "0")})


_UINT = FieldType("int", "uint", signed=False)
_VECTOR3 = _of_floats("Vector3", "xyz")
_WRAP_MODE = FieldType("enum", "WrapMode", options={"PingPong": 0, "Loop": 1, "ClampForever": 2})
_KEY_DEFAULTS = {_VERSION: "3", **dict.fromkeys(("time", "value", "inSlope", "outSlope", "tangentMode"), "0")}
_KEYFRAME = FieldType(
    "struct",
    "Keyframe",
    members=dict.fromkeys(("time", "value", "inSlope", "outSlope", "inWeight", "outWeight"), FLOAT)
    | {"tangentMode": INT, "weightedMode": INT},
    default=_KEY_DEFAULTS | {"weightedMode": "0", "inWeight": "0.33333334", "outWeight": "0.33333334"},
)
COMMON_STRUCTS = {
    each.name: each
    for each in (
        _of_floats("Vector2", "xy"),
        _VECTOR3,
        _of_floats("Vector4", "xyzw"),
        _of_floats("Quaternion", "xyzw", w="1"),
        _of_floats("Color", "rgba", a="1"),
        replace(_of_floats("Vector2Int", "xy"), members=dict.fromkeys("xy", INT)),
        replace(_of_floats("Vector3Int", "xyz"), members=dict.fromkeys("xyz", INT)),
        _versioned("Color32", {"rgba": _UINT}),
        _versioned("LayerMask", {"m_Bits": _UINT}),
        _versioned("Rect", dict.fromkeys(("x", "y", "width", "height"), FLOAT)),
        FieldType(
            "struct",
            "Bounds",
            members={"m_Center": _VECTOR3, "m_Extent": _VECTOR3},
            default={"m_Center": _VECTOR3.default, "m_Extent": _VECTOR3.default},
        ),
        FieldType(
            "struct",
            "AnimationCurve",
            members={
                "m_Curve": FieldType("list", "Keyframe[]", item=_KEYFRAME),
                "m_PreInfinity": _WRAP_MODE,
                "m_PostInfinity": _WRAP_MODE,
                "m_RotationOrder": INT,
            },
            default={_VERSION: "2", "m_Curve": [], "m_PreInfinity": "2", "m_PostInfinity": "2", "m_RotationOrder": "4"},
        ),
    )
}
# The first of a shape wins, so four axes are a Vector4 and not a Quaternion.
_STRUCT_BY_MEMBERS = {tuple(each.members): each for each in reversed(COMMON_STRUCTS.values())}
_SHOWN_NAMES = {
    "Bounds": {"m_Center": "center", "m_Extent": "extents"},
    "AnimationCurve": {"m_Curve": "keys", "m_PreInfinity": "preWrapMode", "m_PostInfinity": "postWrapMode"},
    "Keyframe": {"inSlope": "inTangent", "outSlope": "outTangent"},
    "BoundsInt": {"m_Position": "position", "m_Size": "size"},
}


def is_packed(type: FieldType | None) -> bool:
    """Whether Unity saves this list as one string of hex digits."""
    return bool(type and type.item and type.item.kind in ("int", "enum", "bool"))


def fits(raw: Raw, type: FieldType) -> bool:
    """Whether a saved value can be of a type. A file saved before the type changed may hold another."""
    if type.kind == "list":
        if is_packed(type) and type.item and isinstance(raw, str | PatchedArray):
            digits = raw if isinstance(raw, str) else raw.digits
            return bool(HEX_DIGITS.fullmatch(digits)) and len(digits) % (2 * type.item.size) == 0
        return isinstance(raw, list) or raw in ("", {})
    if type.kind == "reference":
        return is_any_reference(raw) or raw == ""
    if type.kind == "struct":
        return (isinstance(raw, dict) and not is_any_reference(raw)) or raw == ""
    if type.kind == "string":
        return isinstance(raw, str)
    return isinstance(raw, str) and bool((NUMBER if type.kind == "float" else INTEGER).fullmatch(raw))


def type_of(raw: Raw, declared: FieldType | None) -> FieldType | None:
    """A saved value's type, or None for a scalar of which only the text is known."""
    # Unity 5 packed the colours of a gradient, and a file keeps that form until it is saved again.
    is_packed_color = declared and declared.name == "Color" and isinstance(raw, dict) and "rgba" in raw
    if declared is not None and fits(raw, declared) and not is_packed_color:
        return declared.variant(raw) if declared.variant else declared
    if is_any_reference(raw):
        return ANY_REFERENCE
    if isinstance(raw, dict):
        return _STRUCT_BY_MEMBERS.get(tuple(key for key in raw if key != _VERSION)) or FieldType("struct", "struct")
    if isinstance(raw, PatchedArray):
        return FieldType("list", "int[]", item=INT) if fits(raw, FieldType("list", "", item=INT)) else _BYTES
    return UNTYPED_LIST if isinstance(raw, list) else None


_BYTES = FieldType("list", "byte[]", item=FieldType("int", "byte", size=1, signed=False))


def shown_names(raw: Mapping[str, Raw], type: FieldType) -> dict[str, str]:
    """A struct's saved members, each with the name that a read gives it."""
    renamed = _SHOWN_NAMES.get(type.name, {})
    return {key: renamed.get(key, key) for key in raw if key != _VERSION}


def may_be_hex_array(text: str) -> bool:
    """`01000000` is no number, and `10000000` is as likely the list [16] as ten million."""
    if len(text) < 2 or text != text.lower() or not HEX_DIGITS.fullmatch(text):
        return False
    whole_ints = len(text) % 8 == 0 and (not text.isdigit() or text.endswith("0000") or len(text) > 20)
    return text[0] == "0" or whole_ints


def looks_like_number(text: str) -> bool:
    return bool(_PLAIN_NUMBER.fullmatch(text)) and not may_be_hex_array(text)


def zero_of(type: FieldType) -> Raw | None:
    """A value with every number zero and all else empty, whatever the initializers in the code say."""
    if type.kind != "struct":
        return default_of(replace(type, default=None))
    shape = default_of(type)
    if type.new_object or not isinstance(shape, dict):
        return shape
    # A class that contains itself has no default of that member, and would have no end.
    members = type.members if type.is_declared else shape
    names = [name for name in members if name in shape or type.members[name].kind != "struct"]
    zeros = {name: zero_of(type.members[name]) if name in type.members else shape[name] for name in names}
    return shape.__class__({name: zero for name, zero in zeros.items() if zero is not None})


def new_item_of(type: FieldType, version: tuple[int, int, int]) -> Raw | None:
    """A list's new item as a version of Unity saves it."""
    return type.default_in(version) if type.default_in else default_of(type)


def default_of(type: FieldType) -> Raw | None:
    """A new value as it is saved; None for a struct whose members are not known."""
    if type.default is not None:
        return clone(type.default)
    if type.kind == "struct":
        members = {name: default_of(member) for name, member in type.members.items()}
        return members if members and None not in members.values() else None
    if type.kind == "list":
        return "" if is_packed(type) else []
    return reference() if type.kind == "reference" else "" if type.kind == "string" else "0"
