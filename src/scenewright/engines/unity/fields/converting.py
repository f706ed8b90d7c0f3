"""A caller's value as what Unity saves for a field. Whatever the value leaves out or repeats keeps its old text."""

import math
from collections.abc import Mapping, Sequence
from typing import Protocol

from scenewright.engines.unity import space
from scenewright.engines.unity.documents.data import Raw
from scenewright.engines.unity.fields import volume_parameters
from scenewright.engines.unity.fields.api_names import addressable_references
from scenewright.engines.unity.fields.api_names.forms import form_of
from scenewright.engines.unity.fields.new_items import Path, blank_item, origins_note
from scenewright.engines.unity.fields.scalars import scalar_text
from scenewright.engines.unity.fields.showing import VECTORS, show
from scenewright.engines.unity.fields.value_types import EXAMPLES
from scenewright.engines.unity.project import Project
from scenewright.engines.unity.values.arrays import HexList, unpack
from scenewright.engines.unity.values.field_types import FieldType
from scenewright.engines.unity.values.shapes import default_of, is_packed, shown_names, type_of
from scenewright.errors import InvalidArgument, ToolError, listing
from scenewright.scene.properties import Step, match_member
from scenewright.values import Angles, Json, Rotation, Vector3
from scenewright.values.color import channels_of
from scenewright.values.scalars import NUMBER, quoted, to_float, to_int, unwrap
from scenewright.values.vectors import members_of

_SAVED_MEMBERS = {"screenRelativeTransitionHeight": "screenRelativeHeight"}
"""By their names in the scripting API."""
_MAIN_MEMBERS = {"renderer": {"renderer"}, "m_Text": {"m_Text", "m_Image", "m_Color"}}
"""A LOD's renderer and a dropdown's option take a bare value for their first member. This has all their members."""


class Context(Protocol):
    """What a value can name in its project."""

    @property
    def project(self) -> Project: ...

    def show(self, raw: Raw, type: FieldType) -> Json: ...

    def resolve(self, value: Json, old: Raw, type: FieldType) -> Raw: ...

    def layer(self, layer: int | str) -> int: ...


class Converter:
    """Converts the values of one write."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._path: Path = ()
        self._origins: dict[tuple[str, str], None] = {}
        self.given: dict[Path, bool] = {}
        """Each member and item that the value gave, and whether it changed."""
        self._gradient_keys: set[Path] = set()

    @property
    def notes(self) -> dict[str, Json]:
        return origins_note(self._origins)

    def place_in(self, top: Raw, steps: Sequence[Step]) -> None:
        """Say where in its top-level field the value that is to be converted stands."""
        for step in steps[:-1]:
            top = top.get(step) if isinstance(top, dict) else top[int(step)] if isinstance(top, list) else None
        if steps and steps[-1] in _alpha_keys(top):
            self._gradient_keys.add(())

    def convert(self, value: Json, old: Raw, declared: FieldType | None) -> Raw:
        """Convert a value. `old` has been through `arrays.unpack`, and is not changed."""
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
        new = self._struct(self._members(value, old, type), old, type)
        volume_parameters.refuse_out_of_range(old, new, type)
        return new

    def new_items(self, values: Sequence[Json], old: Raw, type: FieldType, first_index: int) -> list[Raw]:
        """Items for a list, of which the first will stand at `first_index`."""
        if not values:
            return []
        blank = blank_item(type.item, old if isinstance(old, list) else [], self._context.project.settings.version)
        if blank is None:
            raise InvalidArgument(f"The list is empty and its items' type is not known. Pass valueType, {EXAMPLES}.")
        items, raw = [], unpack(blank.raw, blank.type)
        for index, value in enumerate(values, first_index):
            before, self.given = self.given, {}
            items.append(self._at(index, value, raw, blank.type))
            inside = {path[len(self._path) + 1 :] for path in self.given}
            self._origins |= dict.fromkeys(blank.origins(inside))
            before |= self.given
            self.given = before
        return items

    def _at(self, step: Step, value: Json, old: Raw, declared: FieldType | None, name: str = "") -> Raw:
        above, self._path = self._path, (*self._path, step)
        try:
            new = self.convert(value, old, declared)
            self.given[self._path] = new != old
            return new
        except ToolError as error:
            raise type(error)(f"At {name or f'[{step}]'}: {error}") from None
        finally:
            self._path = above

    def _list(self, value: Json, old: Raw, type: FieldType) -> Raw:
        if not isinstance(value, list):
            raise InvalidArgument(f"Expected a list, got {quoted(value)}. To add or remove items, use edit_list.")
        saved = old if isinstance(old, list) else []
        pairs = enumerate(zip(value, saved, strict=False))
        items = [self._at(index, new, before, type.item) for index, (new, before) in pairs]
        return as_list(items + self.new_items(value[len(saved) :], old, type, len(saved)), old, type)

    def _struct(self, given: Mapping[str, Json], old: dict[str, Raw], type: FieldType) -> Raw:
        new = old.__class__(old)
        self._gradient_keys.update((*self._path, key) for key in _alpha_keys(old))
        names = shown_names(old, type)
        # A member that one of Unity's own structs lacks is another version's.
        unsaved = {name: name for name in type.members if name not in old and type.is_declared}
        keys = {shown: key for key, shown in names.items()} | {key: key for key in names} | unsaved
        for name, member in given.items():
            if name == "serializedVersion" and str(member) == old.get(name):
                continue
            found = match_member(name, names.values()) or match_member(name, keys)
            found = found or match_member(_SAVED_MEMBERS.get(name, name), keys)
            if found is None:
                raise InvalidArgument(f"It has no member '{name}'. Its members are: {listing(names.values(), 30)}.")
            declared = type.members.get(keys[found])
            before = old[keys[found]] if keys[found] in old else unpack("", declared)
            if declared and before == "" and declared.kind not in ("string", "struct"):
                before = default_of(declared)
            new[keys[found]] = self._at(keys[found], member, before, declared, name)
        return new

    def _members(self, value: Json, old: dict[str, Raw], type: FieldType) -> Mapping[str, Json]:
        """The members that a value gives, from any of the ways to spell this struct."""
        if wrapped := volume_parameters.as_members(value, old, type):
            return wrapped
        if addressable_references.is_meant(value, old):
            context = self._context
            return addressable_references.saved_members(context.project, context.resolve, value, old, type.name)
        if form := form_of(old):
            value = form.saved(value, old)
        if type.name == "Quaternion":
            return _quaternion(value)
        if type.name in VECTORS:
            return _without_nan(members_of(value, list(type.members) or list(old)))
        if type.name == "Color":
            before = [float(old[name]) if NUMBER.fullmatch(str(old.get(name))) else 0 for name in "rgba"]
            return self._channels(value, before)
        if type.name == "Color32" and "rgba" in old:
            packed = bytearray((int(old["rgba"]) % 2**32).to_bytes(4, "little"))
            return {"rgba": _packed_color(self._channels(value, packed), packed)}
        if type.name == "LayerMask" and not isinstance(value, Mapping):
            return {"m_Bits": self._mask(value)}
        if type.name == "Rect" and not isinstance(value, Mapping):
            return members_of(value, ("x", "y", "width", "height"))
        if not isinstance(value, Mapping) and (main := _MAIN_MEMBERS.get(next(iter(old), ""))) and main >= old.keys():
            return {next(iter(old)): value}
        if not isinstance(value, Mapping):
            names = listing(shown_names(old, type).values(), 30)
            raise InvalidArgument(f"Expected an object with some of {names}; got {quoted(value)}.")
        return _bounds(value) if type.name == "Bounds" else value

    def _channels(self, value: Json, old: Sequence[float]) -> Mapping[str, Json]:
        """A colour keeps its alpha where none is given, unless that would leave a new colour invisible."""
        channels = _without_nan(channels_of(value))
        if not channels or "a" in channels or old[3] or self._path in self._gradient_keys:
            return channels
        return {**channels, "a": 1} if len(channels) == 3 or not any(old) else channels

    def _mask(self, value: Json) -> int:
        if isinstance(value, int | float) or (isinstance(value, str) and NUMBER.fullmatch(value.strip())):
            bits = to_int(value)
            return bits % 2**32 if -(2**31) <= bits < 0 else bits
        words = value if isinstance(value, list) else [word.strip() for word in str(value).split(",")]
        if words in (["Everything"], ["Nothing"]):
            return 2**32 - 1 if words == ["Everything"] else 0
        return sum({1 << self._context.layer(word) for word in words})


def _alpha_keys(raw: Raw) -> list[str]:
    """A gradient's colours whose alpha is one of its alpha keys, which have times of their own."""
    count = str(raw.get("m_NumAlphaKeys")) if isinstance(raw, dict) else ""
    return [f"key{index}" for index in range(min(int(count), 8))] if count.isdecimal() else []


def as_list(items: list[Raw], old: Raw, type: FieldType) -> Raw:
    """Items as a list of this type is saved."""
    if not items and not old:
        return old
    if items and isinstance(items[0], dict) and "inSlope" in items[0]:
        items = sorted(items, key=_time_of)  # Unity searches a curve's keys as if they were in order.
    is_hex = is_packed(type) and (isinstance(old, HexList) or not old)
    return HexList(items, type.item) if is_hex and type.item else items


def _time_of(key: Raw) -> float:
    time = str(key.get("time")) if isinstance(key, dict) else ""
    return float(time) if NUMBER.fullmatch(time) else 0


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


def _packed_color(channels: Mapping[str, Json], packed: bytearray) -> int:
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
