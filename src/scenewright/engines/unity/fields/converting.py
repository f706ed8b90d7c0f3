"""A caller's value as what Unity saves for a field. Whatever the value leaves out or repeats keeps its old text."""

import math
from collections.abc import Mapping, Sequence
from typing import Protocol

from scenewright.engines.unity import space
from scenewright.engines.unity.field_types import FieldType
from scenewright.engines.unity.fields.arrays import HexList, unpack
from scenewright.engines.unity.fields.scalars import scalar_text
from scenewright.engines.unity.fields.shapes import default_of, is_packed, shown_names, type_of
from scenewright.engines.unity.fields.showing import COLORS, VECTORS, show
from scenewright.engines.unity.fields.value_types import EXAMPLES
from scenewright.engines.unity.yaml.data import Raw
from scenewright.errors import InvalidArgument, ToolError, listing
from scenewright.scene.properties import match_member
from scenewright.values import Angles, Json, Rotation, Vector3
from scenewright.values.color import channels_of
from scenewright.values.scalars import NUMBER, quoted, to_float, to_int, unwrap
from scenewright.values.vectors import members_of


class Context(Protocol):
    """What a value can name in its project."""

    def show(self, raw: Raw, type: FieldType) -> Json: ...

    def resolve(self, value: Json, old: Raw, type: FieldType) -> Raw: ...

    def layer(self, layer: int | str) -> int: ...


class Converter:
    def __init__(self, context: Context) -> None:
        self._context = context

    def convert(self, value: Json, old: Raw, declared: FieldType | None) -> Raw:
        """`old` has been through `arrays.unpack`, and is not changed."""
        type = type_of(old, declared)
        if type is None or type.kind not in ("reference", "list", "struct"):
            return scalar_text(value, old, type)
        value = unwrap(value)
        if isinstance(value, list | dict | None) and value == show(old, type, self._context.show):
            return old
        if type.kind == "reference":
            return self._context.resolve(value, old, type)
        if type.kind == "list":
            return self._list(value, old, type)
        if not isinstance(old, dict):
            raise InvalidArgument(f"The members of {type.name} are not known, so it cannot be written.")
        return self._struct(self._members(value, old, type), old, type)

    def new_items(self, values: Sequence[Json], old: Raw, type: FieldType, first_index: int) -> list[Raw]:
        """Items for a list, each made from the type's default, or else from the last item as the inspector does."""
        blank = default_of(type.item) if type.item else None
        if isinstance(old, list) and old and (blank is None or isinstance(blank, dict)):
            blank = _in_shape_of(old[-1], blank)
        if blank is None and values:
            raise InvalidArgument(f"The list is empty and its items' type is not known. Pass valueType, {EXAMPLES}.")
        blank = unpack(blank, type.item)
        return [self._at(f"[{index}]", value, blank, type.item) for index, value in enumerate(values, first_index)]

    def _at(self, place: str, value: Json, old: Raw, declared: FieldType | None) -> Raw:
        try:
            return self.convert(value, old, declared)
        except ToolError as error:
            raise type(error)(f"At {place}: {error}") from None

    def _list(self, value: Json, old: Raw, type: FieldType) -> Raw:
        if not isinstance(value, list):
            raise InvalidArgument(f"Expected a list, got {quoted(value)}. To add or remove items, use edit_list.")
        saved = old if isinstance(old, list) else []
        pairs = enumerate(zip(value, saved, strict=False))
        items = [self._at(f"[{index}]", new, before, type.item) for index, (new, before) in pairs]
        return as_list(items + self.new_items(value[len(saved) :], old, type, len(saved)), old, type)

    def _struct(self, given: Mapping[str, Json], old: dict[str, Raw], type: FieldType) -> Raw:
        new = old.__class__(old)
        names = shown_names(old, type)
        unsaved = {name: name for name in type.members if name not in old and type.name not in (*VECTORS, *COLORS)}
        keys = {shown: key for key, shown in names.items()} | {key: key for key in names} | unsaved
        for name, member in given.items():
            if name == "serializedVersion" and str(member) == old.get(name):
                continue
            found = match_member(name, names.values()) or match_member(name, keys)
            if found is None:
                raise InvalidArgument(f"It has no member '{name}'. Its members are: {listing(names.values(), 30)}.")
            declared = type.members.get(keys[found])
            before = old[keys[found]] if keys[found] in old else unpack("", declared)
            if declared and before == "" and declared.kind not in ("string", "struct"):
                before = default_of(declared)
            new[keys[found]] = self._at(name, member, before, declared)
        return new

    def _members(self, value: Json, old: dict[str, Raw], type: FieldType) -> Mapping[str, Json]:
        """The members that a value gives, from any of the ways to spell this struct."""
        if type.name == "Quaternion":
            return _quaternion(value)
        if type.name in VECTORS:
            return _without_nan(members_of(value, list(type.members) or list(old)))
        if type.name == "Color":
            return _without_nan(channels_of(value))
        if type.name == "Color32" and "rgba" in old:
            return {"rgba": _packed_color(channels_of(value), int(old["rgba"]))}
        if type.name == "LayerMask" and not isinstance(value, Mapping):
            return {"m_Bits": self._mask(value)}
        if type.name == "Rect" and not isinstance(value, Mapping):
            return members_of(value, ("x", "y", "width", "height"))
        if not isinstance(value, Mapping):
            names = listing(shown_names(old, type).values(), 30)
            raise InvalidArgument(f"Expected an object with some of {names}; got {quoted(value)}.")
        return _bounds(value) if type.name == "Bounds" else value

    def _mask(self, value: Json) -> int:
        if isinstance(value, int | float) or (isinstance(value, str) and NUMBER.fullmatch(value.strip())):
            bits = to_int(value)
            return bits % 2**32 if -(2**31) <= bits < 0 else bits
        words = value if isinstance(value, list) else [word.strip() for word in str(value).split(",")]
        if words in (["Everything"], ["Nothing"]):
            return 2**32 - 1 if words == ["Everything"] else 0
        return sum({1 << self._context.layer(word) for word in words})


def as_list(items: list[Raw], old: Raw, type: FieldType) -> Raw:
    """Items as a list of this type is saved."""
    if not items and not old:
        return old
    is_hex = is_packed(type) and (isinstance(old, HexList) or not old)
    return HexList(items, type.item) if is_hex and type.item else items


def _in_shape_of(sibling: Raw, blank: Raw | None) -> Raw:
    """A default item with the keys that its list's other items have, which depend on the editor that saved them."""
    if not isinstance(sibling, dict) or not isinstance(blank, dict):
        return sibling if blank is None else blank
    if "fileID" in blank:
        return blank
    shaped = {key: _in_shape_of(member, blank.get(key)) for key, member in sibling.items()}
    return sibling.__class__(shaped | {key: sibling[key] for key in ("serializedVersion",) if key in sibling})


def _without_nan(members: Mapping[str, Json]) -> Mapping[str, Json]:
    if any(math.isnan(to_float(member)) for member in members.values()):
        raise InvalidArgument("NaN is not a usable member of a vector or colour. Give a number.")
    return members


def _quaternion(value: Json) -> Mapping[str, Json]:
    if isinstance(value, Mapping):
        if set(value) != {"euler"}:
            members = members_of({key: member for key, member in value.items() if key != "euler"}, Rotation.names)
            if set(members) == set("xyz"):
                raise InvalidArgument('Give a quaternion\'s x, y, z and w, or angles as {"euler": {x, y, z}}.')
            return _without_nan(members)
        value = list(Angles.parse(value["euler"]))
    members = members_of(value, Rotation.names, at_least=3)
    return (
        _without_nan(members)
        if "w" in members
        else dict(zip("xyzw", space.to_rotation(Angles.parse(value)), strict=True))
    )


def _packed_color(channels: Mapping[str, Json], old: int) -> int:
    packed = bytearray((old % 2**32).to_bytes(4, "little"))
    for name, channel in channels.items():
        if not 0 <= to_float(channel) <= 1:
            raise InvalidArgument(f"{name} must be from 0 to 1, got {quoted(channel)}.")
        packed["rgba".index(name)] = round(to_float(channel) * 255)
    return int.from_bytes(packed, "little")


def _bounds(value: Mapping[str, Json]) -> Mapping[str, Json]:
    """`size`, `min` and `max` are derived, so `size` counts only without `extents`."""
    if "extents" in value:
        return {name: member for name, member in value.items() if name not in ("size", "min", "max")}
    halves = {axis: to_float(size) / 2 for axis, size in members_of(value.get("size", {}), Vector3.names).items()}
    return {name: member for name, member in value.items() if name != "size"} | {"extents": halves}
