"""An object of a prefab instance as Unity loads it: the prefab's fields, read into its class, then the overrides."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, NamedTuple

from scenewright.engines.unity.documents.data import Raw, is_reference, reference
from scenewright.engines.unity.values.field_types import FieldType
from scenewright.engines.unity.values.links import is_any_reference, map_references
from scenewright.engines.unity.values.managed_objects import (
    NULL,
    REGISTRY,
    ManagedBody,
    ManagedObject,
    ManagedType,
    Schema,
    Slot,
)
from scenewright.engines.unity.values.overrides import (
    BY_ID,
    SIZE,
    Override,
    PatchedArray,
    list_size,
    property_path,
    steps_of,
)
from scenewright.engines.unity.values.shapes import COMMON_STRUCTS, HEX_DIGITS, default_of, fits, is_packed, zero_of
from scenewright.regexes import regex
from scenewright.scene.properties import Step

_NOTHING = reference()
_ID = regex(r"-?[0-9]{1,19}")
_TYPE = regex(r"[\w.-]+ [\w./`]+(\[.*)?", re.S)
NO_SUCH_FIELD = "The class has no such field."
_OTHER_TYPE = "The field has another type now."
_PAST_THE_END = "The list is not that long."
_NO_SUCH_OBJECT = "No field refers to that [SerializeReference] object."
_SUPERSEDED = "Another override sets the same value, under its present name."
_UNKNOWN_SHAPE = "It does not fit what the prefab saves, and the field's type is not known."
_UNKNOWN_STRIDE = "It is in a packed array whose type is not known."
_UNKNOWN_DEFAULT = "The prefab does not save this list, and its items in the script's code cannot be worked out."

_Want = Literal["member", "item", "leaf"]


class EnteredObject(NamedTuple):
    rid: str
    type: ManagedType
    rest: str
    """The propertyPath from there on, as it is saved."""


@dataclass(slots=True)
class OverrideOutcome:
    """What became of one override."""

    path: str
    """What it sets, by the present names, and through the field that holds a [SerializeReference] object."""
    dead: str = ""
    """Why Unity ignores it."""
    doubt: str = ""
    """Why it cannot be told what Unity makes of it."""
    is_placed: bool = False
    is_unsaved: bool = False
    """Whether it is taken on trust: neither the prefab nor any source that is here has its field."""
    defines: str = ""
    """The id of the [SerializeReference] object whose class it gives."""
    objects: list[EnteredObject] = field(default_factory=list)
    """The [SerializeReference] objects that it goes through."""

    @property
    def is_bookkeeping(self) -> bool:
        """Whether it is no value: an object's place among its siblings, or the entry for null objects."""
        return self.path == "m_RootOrder" or self.defines == NULL

    @property
    def is_past_the_end(self) -> bool:
        return self.dead == _PAST_THE_END

    @property
    def is_retyped(self) -> bool:
        return self.dead == _OTHER_TYPE

    @property
    def is_applied(self) -> bool:
        return self.is_placed and not self.dead


class _Undescribed(dict[str, Raw]):
    """A value that the prefab does not save and no type describes: only overrides say what is in it."""


class _Misfit(Exception):
    def __init__(self, reason: str, *, is_certain: bool = True) -> None:
        self.reason, self.is_certain = reason, is_certain


@dataclass(slots=True)
class _Place:
    holder: Raw
    step: Step
    type: FieldType | None
    former_names: int
    index: int | None = None
    """Of an item in the hex array that is here."""


class Loading:
    def __init__(self, body: Mapping[str, Raw], schema: Schema, overrides: Iterable[Override]) -> None:
        overrides = list(overrides)
        self._schema = schema
        self._body = ManagedBody(body, schema)
        self._has_registry = REGISTRY in body or any(BY_ID.match(each.path) for each in overrides)
        self._parents = {each.path.rpartition(".")[0] for each in overrides}
        self._set: dict[tuple[int, Step, int | None, bool], Raw] = {}
        self._inside: dict[str, tuple[str, str]] = {}
        self.fates = {each.path: OverrideOutcome(each.path) for each in overrides}
        self.unnamed: set[str] = set()
        """The ids given here to objects that an override makes by its path, which have none of their own."""
        # What fits only the shape of an outdated value is kept with that value, if it outlasts the rest.
        self._apply(self._apply(overrides, is_typed=True), is_typed=False)
        paths = self._body.paths() if self._inside else {}
        for path, (rid, rest) in self._inside.items():
            fate = self.fates[path]
            fate.path = paths[rid] + rest if rid in paths else path
            fate.dead = fate.dead or ("" if rid in paths else _NO_SUCH_OBJECT)
        self.fields = {name: _described(raw) for name, raw in self._body.saved().items()}

    def _apply(self, overrides: list[Override], *, is_typed: bool) -> list[Override]:
        """Apply overrides. Returns those that the types have no place for."""
        misfits = []
        for _, group in groupby(sorted(overrides, key=_turn), key=_turn):
            found = []
            for override in group:
                made: list[tuple[Raw, Step]] = []
                fate = self.fates[override.path] = OverrideOutcome(override.path)
                try:
                    if place := self._find(override, fate, made, is_typed):
                        found.append((place, override))
                except _Misfit as misfit:
                    for holder, step in made:
                        del holder[step]
                    if is_typed and misfit.reason == _OTHER_TYPE:
                        misfits.append(override)
                    elif not is_typed:
                        fate.dead = _OTHER_TYPE
                    elif not misfit.is_certain:
                        fate.doubt = misfit.reason
                    elif not fate.doubt:
                        fate.dead = misfit.reason
            for place, override in sorted(found, key=lambda pair: pair[0].former_names):
                self._put(place, override, self.fates[override.path])
        return misfits

    def _find(
        self, override: Override, fate: OverrideOutcome, made: list[tuple[Raw, Step]], is_typed: bool
    ) -> _Place | None:
        """Where an override goes. What the prefab was saved without is made on the way, and noted in `made`."""
        is_size = override.path.endswith(SIZE)
        path, suffix = override.path.removesuffix(SIZE), SIZE if is_size else ""
        holder: Raw = self._body.fields
        type: FieldType | None = self._schema.type
        if by_id := BY_ID.match(path):
            self._inside[override.path] = by_id[1], override.path[by_id.end() :]
            if by_id.end() == len(path):
                self._define(by_id[1], ManagedType.parse(override.value))
                fate.is_placed, fate.defines = True, by_id[1]
                return None
            holder, path = Slot(by_id[1]), path[by_id.end() :]
        steps, named, former_names = steps_of(path), list[Step](), 0
        for at, step in enumerate(steps):
            if isinstance(holder, Slot):
                found = self._body.objects.get(holder.rid)
                if found is None or not found.type.name:
                    raise _Misfit(_NO_SUCH_OBJECT)
                fate.objects.append(EnteredObject(holder.rid, found.type, property_path(steps[at:]) + suffix))
                holder, type, named = found.data, self._schema.managed_type(found.type), []
            want: _Want = "leaf" if at + 1 == len(steps) else "item" if isinstance(steps[at + 1], int) else "member"
            want = "item" if is_size and want == "leaf" else want
            if isinstance(step, str):
                name, declared = self._member(holder, step, type, is_typed)
                former_names += name != step
                step = name
            else:
                declared = type.item if type else None
            named.append(step)
            present = property_path([*named, *steps[at + 1 :]]) + suffix
            if fate.objects:
                self._inside[override.path] = fate.objects[-1].rid, f".{present}"
            else:
                fate.path = present
            if isinstance(holder, list) and isinstance(step, int):
                if step >= len(holder):
                    raise _Misfit(_PAST_THE_END)
            elif not isinstance(holder, dict) or is_reference(holder) or isinstance(step, int):
                raise _Misfit(_UNKNOWN_SHAPE, is_certain=False)
            declared = self._prepare(holder, step, type, declared if is_typed else None, want, override, fate, made)
            if not is_typed and made:
                raise _Misfit(_OTHER_TYPE)
            current = holder[step]
            if isinstance(current, str | PatchedArray) and want == "item":
                return _in_hex_array(_Place(holder, step, declared, former_names), steps[at + 1 :], is_size, fate)
            if at + 1 == len(steps):
                _check_leaf(current, is_size)
                return _Place(holder, step, declared, former_names)
            holder, type = current, declared
        raise _Misfit(NO_SUCH_FIELD)

    @staticmethod
    def _member(holder: Raw, step: str, type: FieldType | None, is_typed: bool) -> tuple[str, FieldType | None]:
        """A member's present name, which takes over what the prefab saves under a former one."""
        if type is None or not isinstance(holder, dict) or (not is_typed and step in holder):
            return step, None
        members = type.members
        name = step if step in members else next((each for each in members if step in members[each].former), step)
        declared = members.get(name)
        if declared and name not in holder:
            former = next((each for each in declared.former if each in holder and each not in members), None)
            for key in list(holder) if former else ():
                holder[name if key == former else key] = holder.pop(key)
        return name, declared

    def _prepare(
        self,
        holder: Raw,
        step: Step,
        outer: FieldType | None,
        declared: FieldType | None,
        want: _Want,
        override: Override,
        fate: OverrideOutcome,
        made: list[tuple[Raw, Step]],
    ) -> FieldType | None:
        """Give a member the value that it has before any override. Returns its type, as far as that holds."""
        is_absent = isinstance(holder, dict) and step not in holder
        if declared and not (is_absent or self._schema.is_from_source or fits(holder[step], declared)):
            declared = None  # Unity converts what another version of it saved.
        is_linked = (want == "leaf" and override.reference != _NOTHING) or (
            not is_absent and is_any_reference(holder[step])
        )
        if declared and declared.new_object and is_linked:
            # The field's class has no source here, and turns out to be one of Unity's objects.
            holder[step] = holder[step] if not is_absent and is_any_reference(holder[step]) else reference()
            return None
        if declared and not _takes(declared, want, override):
            raise _Misfit(_OTHER_TYPE)
        if declared is None:
            if is_absent and outer and _is_closed(outer, step):
                raise _Misfit(NO_SUCH_FIELD)
            if is_absent:
                fate.is_unsaved = fate.is_unsaved or not isinstance(holder, _Undescribed)
                holder[step] = _Undescribed()
                made.append((holder, step))
            return None
        if is_absent or not _is_of(holder[step], declared):
            defaults = outer.default if outer and isinstance(outer.default, dict) else {}
            default = defaults.get(step, default_of(declared) if declared.default_known else None)
            if default is None and declared.kind == "list":
                fate.doubt = _UNKNOWN_DEFAULT
                default = default_of(declared)
            if default is None and declared.new_object:
                default = {"rid": NULL}
            if is_absent:
                made.append((holder, step))
            holder[step] = _Undescribed() if default is None else self._body.with_slots(default, declared)
        return declared

    def _put(self, place: _Place, override: Override, fate: OverrideOutcome) -> None:
        holder, step, is_size = place.holder, place.step, override.path.endswith(SIZE)
        key = id(holder), step, place.index, is_size
        if key in self._set:
            fate.dead = _SUPERSEDED
            return
        self._set[key] = holder  # Kept, so that no other holder gets its id.
        current, fate.is_placed = holder[step], True
        if is_size and list_size(override.value) is None:
            fate.dead = "It is no length that a list can have."
        elif place.index is not None or (is_size and isinstance(current, str | PatchedArray)):
            array = PatchedArray(current, ()) if isinstance(current, str) else current
            holder[step] = PatchedArray(array.digits, (*array.patches, (place.index, override.value)))
        elif is_size:
            holder[step] = self._resized(current or [], int(override.value), place.type)
        elif isinstance(current, Slot) and override.reference != _NOTHING:
            fate.is_placed, fate.doubt = False, _UNKNOWN_SHAPE
        elif isinstance(current, Slot) or (current == {} and self._is_slot(override, place.type, fate)):
            holder[step] = self._slot(current, override.value, fate)
        elif is_any_reference(current) or (place.type and place.type.kind == "reference"):
            holder[step] = override.reference
        else:
            is_reference = current in ({}, "") and override.reference != _NOTHING
            holder[step] = override.reference if is_reference else override.value

    def _resized(self, items: list[Raw], size: int, type: FieldType | None) -> list[Raw]:
        """Unity grows a list by repeating its last item, and an empty one with zeros."""
        last = items[-1] if items else zero_of(type.item) if type and type.item else None
        last = _Undescribed() if last is None else last if items else self._body.with_slots(last, type and type.item)
        return items[:size] + [map_references(last, lambda same: same) for _ in range(size - len(items))]

    def _is_slot(self, override: Override, type: FieldType | None, fate: OverrideOutcome) -> bool:
        """Whether an override of what nothing describes gives a [SerializeReference] field its object."""
        if type is not None or override.reference != _NOTHING:
            return bool(type and type.new_object)
        if override.path in self._parents:
            return True
        if self._has_registry and _TYPE.fullmatch(override.value):
            fate.doubt = "It may be text or the class of a [SerializeReference] object."
        return f"managedReferences[{override.value}]" in self.fates

    def _slot(self, current: Raw, value: str, fate: OverrideOutcome) -> Slot:
        """A field is overridden with an object's id or, before Unity 2021.2, with the class of a new object."""
        objects = self._body.objects
        if _ID.fullmatch(value):
            fate.dead = "" if value in objects else "No [SerializeReference] object has that id."
            return Slot(value if value in objects else NULL)
        type = ManagedType.parse(value)
        if not type.name:
            return Slot(NULL)
        rid = next(str(number) for number in range(len(objects), 2 * len(objects) + 1) if str(number) not in objects)
        if isinstance(current, Slot) and current.rid in objects and objects[current.rid].type == type:
            objects[rid] = ManagedObject(type, map_references(objects[current.rid].data, lambda same: same))
        self._define(rid, type)
        self.unnamed.add(rid)
        return Slot(rid)

    def _define(self, rid: str, type: ManagedType) -> None:
        objects = self._body.objects
        if rid != NULL and (rid not in objects or objects[rid].type != type):
            described = self._schema.managed_type(type)
            data = self._body.with_slots(described.default or {}, described) if described else _Undescribed()
            objects[rid] = ManagedObject(type, data)


def _turn(override: Override) -> tuple[bool, float]:
    """Whatever the order in the file: objects by id come first, and what holds a value comes before the value."""
    is_size = override.path.endswith(SIZE)
    return not BY_ID.match(override.path), len(steps_of(override.path.removesuffix(SIZE))) + is_size / 2


def _is_closed(type: FieldType, name: Step) -> bool:
    return (type.is_declared or type.name in COMMON_STRUCTS) and name not in type.untyped


def _takes(type: FieldType, want: _Want, override: Override) -> bool:
    if want != "leaf":
        return type.kind == ("list" if want == "item" else "struct")
    if type.kind == "reference":
        return override.value == ""
    return (type.kind not in ("list", "struct") or bool(type.new_object)) and override.reference == _NOTHING


def _is_of(raw: Raw, type: FieldType) -> bool:
    if isinstance(raw, Slot) or type.new_object:
        return isinstance(raw, Slot) and bool(type.new_object)
    return fits(raw, type) and (raw != "" or type.kind == "string" or is_packed(type))


def _check_leaf(current: Raw, is_size: bool) -> None:
    # An empty C++ map is saved as {}, and a full one as a list.
    is_leaf = isinstance(current, str | Slot) or is_any_reference(current)
    if current != {} and not (isinstance(current, list) if is_size else is_leaf):
        raise _Misfit(_UNKNOWN_SHAPE, is_certain=False)


def _in_hex_array(place: _Place, rest: list[Step], is_size: bool, fate: OverrideOutcome) -> _Place:
    array = place.holder[place.step]
    array = PatchedArray(array, ()) if isinstance(array, str) else array
    if len(rest) != (not is_size) or not HEX_DIGITS.fullmatch(array.digits):
        raise _Misfit(_UNKNOWN_SHAPE, is_certain=False)
    place.index = int(rest[0]) if rest else None
    sizes = [int(text) for index, text in array.patches if index is None]
    if place.type and place.type.item:
        sizes.insert(0, len(array.digits) // (2 * place.type.item.size))
    else:
        fate.doubt = _UNKNOWN_STRIDE
    if place.index is not None and sizes and place.index >= sizes[-1]:
        raise _Misfit(_PAST_THE_END)
    return place


def _described(raw: Raw) -> Raw:
    """A value with the marks of growth gone. What nothing described is empty text."""
    if isinstance(raw, list):
        return [_described(item) for item in raw]
    if isinstance(raw, dict) and not is_reference(raw):
        members = {key: _described(member) for key, member in raw.items()}
        return (members or "") if isinstance(raw, _Undescribed) else raw.__class__(members)
    return raw
