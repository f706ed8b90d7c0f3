"""The properties of one saved object, whatever holds it: finding them by name, reading and writing them."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Protocol, cast

from scenewright.engines.unity import catalogue
from scenewright.engines.unity.catalogue import UnityClass
from scenewright.engines.unity.documents.data import Raw
from scenewright.engines.unity.fields import script_fields
from scenewright.engines.unity.fields.converting import Context, Converter, as_list
from scenewright.engines.unity.fields.evidence import LEARNED, attested, refuse_borrowed, saved_examples
from scenewright.engines.unity.fields.following import followed
from scenewright.engines.unity.fields.managed_values import (
    ManagedConverter,
    ManagedHolder,
    ManagedValue,
    ManagedValues,
    holds_objects,
)
from scenewright.engines.unity.fields.showing import kind_of, show
from scenewright.engines.unity.fields.value_types import EXAMPLES
from scenewright.engines.unity.scripts import ObjectClass, ScriptClass, is_a, is_open
from scenewright.engines.unity.scripts.managed import TYPE_KEY
from scenewright.engines.unity.values.arrays import HexList, unpack
from scenewright.engines.unity.values.field_types import FieldType
from scenewright.engines.unity.values.managed_objects import REGISTRY
from scenewright.engines.unity.values.overrides import property_path
from scenewright.engines.unity.values.shapes import default_of, fits, new_item_of, shown_names, type_of
from scenewright.errors import InvalidArgument, NotFound, ToolError, suggest
from scenewright.frozen import frozen
from scenewright.scene.properties import Step, edited_list, match_member, parse_property
from scenewright.scene.records import Change, Field, ListEdit
from scenewright.values import Json
from scenewright.values.scalars import NUMBER, to_int

STRUCTURAL = {
    "m_GameObject": "duplicate or add the component on the other object",
    "m_Component": "use add_component and remove_component",
    "m_Father": "use move_game_object",
    "m_Children": "use move_game_object",
    "m_RootOrder": "use move_game_object",
    "m_Script": "remove the component and add the other",
    **dict.fromkeys(("m_CorrespondingSourceObject", "m_PrefabInstance", "m_PrefabAsset"), "it is Unity's own"),
    **dict.fromkeys(("m_PrefabParentObject", "m_PrefabInternal", "serializedVersion"), "it is Unity's own"),
}
"""Fields that hold the file together, and what to do instead of writing them."""
_OF_TRANSFORMS = ("m_Father", "m_Children", "m_RootOrder")
_HIDDEN = {*STRUCTURAL, "m_ObjectHideFlags", "m_EditorHideFlags", "m_EditorClassIdentifier", "m_Enabled"}
_FINITE = ("m_LocalPosition", "m_LocalRotation", "m_LocalScale", "m_AnchoredPosition", "m_SizeDelta")
_LONGEST_RESIZE = 100_000


class Holder(Protocol):
    """Where an object's fields are kept: a document, or a prefab's with an instance's overrides."""

    @property
    def known(self) -> ObjectClass: ...

    def label(self) -> str:
        """What messages call it."""

    def names(self) -> list[str]: ...

    def get(self, name: str, default: Raw | None) -> Raw | None: ...

    def put(self, name: str, old: Raw | None, new: Raw) -> None:
        """Store an unpacked value that differs from the old one."""


class InInstance(Protocol):
    def is_overridden(self, path: str) -> bool: ...

    def is_taken_on_trust(self, name: str) -> bool:
        """Whether an override is all that speaks for a field."""


@frozen
class _Place:
    """A property, found."""

    steps: tuple[Step, ...]
    top: Raw
    """The whole top-level field, unpacked."""
    raw: Raw
    declared: FieldType | None
    is_saved: bool = True
    gap: str = ""
    """Why its value is not known, so that `raw` is only a blank."""
    outdated: Raw | None = None
    """The top-level field as it is saved, if some of it no longer fits the script's types."""


class Properties:
    def __init__(self, holder: Holder, context: Context, parse_type: Callable[[str], FieldType]) -> None:
        self._holder = holder
        self._instance = cast(InInstance, holder) if hasattr(holder, "is_overridden") else None
        self._context = context
        self._parse_type = parse_type

    @cached_property
    def _types(self) -> Mapping[str, FieldType]:
        return self._holder.known.fields

    @cached_property
    def _untyped(self) -> Mapping[str, str]:
        known = self._holder.known
        return known.contents.untyped if isinstance(known, ScriptClass) else {}

    @cached_property
    def _managed(self) -> ManagedValues | None:
        known = self._holder.known
        has_objects = REGISTRY in self._holder.names() or (
            isinstance(known, ScriptClass) and known.has_managed_references
        )
        body = self._holder.managed_body() if has_objects and isinstance(self._holder, ManagedHolder) else None
        return ManagedValues(body) if body else None

    @property
    def _unknown_default(self) -> str:
        is_native = isinstance(self._holder.known, UnityClass)
        return script_fields.LEFT_TO_UNITY if is_native else script_fields.NOT_EVALUATED

    def _converter(self) -> Converter:
        return ManagedConverter(self._context, self._managed) if self._managed else Converter(self._context)

    def fields(self) -> list[Field]:
        return [self._describe(self._top(name)) for name in self._names()]

    def learned_fields(self) -> list[Field]:
        """Those that only the project's other objects of the class show it to have."""
        known = self._holder.known
        examples = saved_examples(self._context.project, known) if is_open(known) else {}
        places = (_Place((key,), raw, raw, None, is_saved=False, gap=LEARNED) for key, raw in examples.items())
        return [self._describe(place) for place in places if not self._top_steps(place.steps[0])]

    def read(self, property: str) -> Field:
        return self._describe(self._find(parse_property(property), None))

    def serialized_name(self, property: str) -> str | None:
        """The top-level field that a property is in."""
        return next(map(str, self._top_steps(parse_property(property)[0])), None)

    def write(self, property: str, value: Json, value_type: str | None) -> Change:
        if property.endswith(".Array.size"):
            return self._resize(property.removesuffix(".Array.size"), to_int(value), value_type)
        above, _, last = property.rpartition(".")
        if (
            above
            and last in ("rid", TYPE_KEY)
            and isinstance(self._find(parse_property(above), None).raw, ManagedValue)
        ):
            return self.write(above, {last: value}, value_type)
        if value is None and (field := self.read(property)).value is None:
            return Change(field, field)

        converter = self._converter()

        def convert(place: _Place) -> Raw:
            if place.gap and place.declared:
                script_fields.refuse_partial(value, place.declared)
            if place.gap == LEARNED:
                refuse_borrowed(value, place.raw)
            converter.place_in(place.top, place.steps[1:])
            return converter.convert(value, place.raw, place.declared)

        return self._followed(self._change(property, value_type, convert), converter)

    def edit_list(self, property: str, edit: ListEdit) -> Change:
        converter, value_type = self._converter(), edit.value_type

        def edited(place: _Place) -> Raw:
            type, items = _list_at(place)
            added = converter.new_items(edit.values, place.raw, type, len(items) if edit.index is None else edit.index)
            return as_list(edited_list(items, edit, added), place.raw, type)

        is_item_type = value_type is not None and self._parse_type(value_type).kind != "list"
        change = self._change(property, f"{value_type}[]" if is_item_type else value_type, edited)
        return self._followed(change, converter)

    def _followed(self, change: Change, converter: Converter) -> Change:
        return followed(self, self._holder.known, replace(change, notes=converter.notes), converter.given)

    def _resize(self, property: str, size: int, value_type: str | None) -> Change:
        def resize(place: _Place) -> Raw:
            type, items = _list_at(place)
            filler = (
                items[-1] if items else type.item and new_item_of(type.item, self._context.project.settings.version)
            )
            if not 0 <= size <= max(len(items), _LONGEST_RESIZE if filler is not None else 0):
                raise InvalidArgument(f"It cannot be given {size} items this way. Use edit_list.")
            return as_list(items[:size] + [unpack(filler, type.item)] * (size - len(items)), place.raw, type)

        change = self._change(property, value_type, resize)
        if size > len(change.old.value or ()) > 0:
            change = replace(change, notes={"newItems": {"copiesOf": len(change.old.value) - 1}})
        return followed(self, self._holder.known, change, {})

    def _change(self, property: str, value_type: str | None, make: Callable[[_Place], Raw]) -> Change:
        said = self._parse_type(value_type) if value_type else None
        found = self._find(parse_property(property), said, is_written=True)
        name = str(found.steps[0])
        try:
            place = _with_type(found, said) if said else found
            new = make(place)
            # What a class has and the file does not is stored only once it differs from its default.
            is_unknown = bool(place.gap) or (not place.is_saved and name not in self._types)
            if new != place.raw or is_unknown:
                top = _replaced(place.top, place.steps[1:], new)
                if not self._is_own_field(name):
                    _refuse_harmful(place.steps, top)
                if (stale := self._staleness(place)) == script_fields.STALE:
                    raise InvalidArgument(f"{stale}{suggest(name, self._types.keys() - _HIDDEN)}")
                saved = place.top if place.outdated is None else place.outdated
                self._put(name, saved, script_fields.with_unread(saved, place.top, top), is_unknown)
                place = replace(place, top=top, raw=new, is_saved=True, gap="")
        except ToolError as error:
            raise type(error)(f"Cannot set {property_path(found.steps)} of {self._holder.label()}. {error}") from None
        after = self._describe(place)
        return Change(self._describe(found), replace(after, type_known=self._is_typed(found)))

    def _put(self, name: str, old: Raw, new: Raw, is_unknown: bool) -> None:
        holder, managed = self._holder, self._managed
        del self._managed
        if not managed or not (name == REGISTRY or holds_objects([old, new])):
            holder.put(name, None if is_unknown else old, new)
            return
        assert isinstance(holder, ManagedHolder)
        if name == REGISTRY:
            script_fields.refuse_changed_ids(old, new)
            managed.take_registry(new)
        else:
            if isinstance(holder.known, ScriptClass):
                holder.known.make_room(managed.body.fields, name)
            managed.take(name, old, new)
        holder.put_body(managed.body)

    def _names(self) -> list[str]:
        saved, known = self._holder.names(), self._holder.known
        # A script's new field has its default until the next save. Unity's own classes differ by version instead.
        if isinstance(known, UnityClass) and not all(type.default_known for type in self._types.values()):
            return list(dict.fromkeys((*saved, *known.left_out(self._context.project.settings.version))))
        return script_fields.present_names(known, saved) if isinstance(known, ScriptClass) else saved

    def _top(self, name: str) -> _Place:
        declared = self._types.get(name)
        raw, gap = self._holder.get(name, None), ""
        is_saved = raw is not None
        if not is_saved:
            raw, gap = self._not_saved(name, declared)
        if self._managed and name != REGISTRY:
            raw = self._managed.shown(self._managed.body.with_slots(raw, declared))
        raw = unpack("" if raw is None else raw, declared)
        known = self._holder.known
        if name == REGISTRY or not isinstance(known, ScriptClass) or name not in known.contents.fields:
            return _Place((name,), raw, raw, declared, is_saved, gap)
        read = script_fields.as_declared(raw, declared)
        if read is None:
            read, gap = unpack("", declared), script_fields.RETYPED
        return _Place((name,), read, read, declared, is_saved, gap, None if read == raw else raw)

    def _not_saved(self, name: str, declared: FieldType | None) -> tuple[Raw | None, str]:
        """What Unity loads: what a former name holds, or else the default."""
        for former in declared.former if declared else ():
            if former not in self._types and (raw := self._holder.get(former, None)) is not None:
                return raw, ""
        blank = default_of(declared) if declared else "" if name in self._untyped else None
        raw = self._holder.get(name, blank)
        if raw != blank or (declared.default_known if declared else name not in self._untyped):
            return raw, ""
        return raw, self._unknown_default if declared else script_fields.NOT_TYPED

    def _top_steps(self, name: Step) -> list[Step]:
        if isinstance(name, int):
            return []
        names = self._names()
        if name in names:
            return [name]
        aliases = self._holder.known.aliases
        for path in aliases.get(match_member(name, aliases) or "", ()):
            if (steps := parse_property(path))[0] in names:
                return steps
        # A script's own `name` or `script` comes before the header's m_Name and m_Script.
        found = match_member(name, [each for each in names if not self._is_hidden(each)]) or match_member(name, names)
        known = self._holder.known
        standing = known.contents.properties if not found and isinstance(known, ScriptClass) else {}
        if (meant := match_member(name, standing)) and (steps := parse_property(standing[meant]))[0] in names:
            return steps
        return [found] if found else []

    def _find(self, steps: list[Step], said: FieldType | None, *, is_written: bool = False) -> _Place:
        steps = _with_indexed_key(steps, self._holder.names() if len(steps) > 1 else ())
        first = self._top_steps(steps[0])
        if not first:
            return self._unsaved(steps, said, is_written)
        place = self._top(str(first[0]))
        if place.gap == script_fields.NOT_TYPED and said and default_of(said) is not None:
            blank = unpack(default_of(said), said)
            place = replace(place, top=blank, raw=blank)
        rest = [*first[1:], *steps[1:]]
        while rest:
            if self._managed and isinstance(place.raw, ManagedValue):
                opened = unpack(self._managed.opened(place.raw), place.declared)
                place = replace(place, top=_replaced(place.top, place.steps[1:], opened), raw=opened)
            step, *rest = _with_indexed_key(rest, place.raw if isinstance(place.raw, dict) else ())
            place = self._below(place, step)
        return place

    def _unsaved(self, steps: list[Step], said: FieldType | None, is_written: bool) -> _Place:
        name = str(steps[0])
        is_unread = is_open(self._holder.known)
        if is_unread and is_written and len(steps) == 1 and (said is None or default_of(said) is not None):
            key, example = attested(self._context.project, self._holder.known, name, said)
            raw = unpack(default_of(said), said) if said else example
            return _Place((key,), raw, raw, None, is_saved=False, gap="" if said else LEARNED)
        if reason := self._why_not_saved(name):
            raise NotFound(f"{self._holder.label()} has no property '{name}'. {reason}")
        shown = [each for each in self._names() if not self._is_hidden(each)]
        hint = "get_component or asset_read lists them all."
        if is_unread:
            hint = "Not all of its script is known. A field that another of its class saves can be set, as a whole."
        raise NotFound(f"{self._holder.label()} has no property '{name}'.{suggest(name, shown)} {hint}")

    def _why_not_saved(self, name: str) -> str:
        """A sentence, if some version of Unity saves such a field of a native class."""
        known = self._holder.known
        if not isinstance(known, UnityClass) or known.script or self._is_hidden(name):
            return ""
        meant = (*known.aliases.get(match_member(name, known.aliases) or "", ()), match_member(name, self._types))
        key = next((each for each in meant if each in catalogue.required(known.name).fields), None)
        return known.why_not_saved(key, self._context.project.settings.version) if key else ""

    def _below(self, place: _Place, step: Step) -> _Place:
        type, raw, path = type_of(place.raw, place.declared), place.raw, property_path(place.steps)
        if place.gap and not (type and type.is_declared):
            raise InvalidArgument(f"{path} of {self._holder.label()} can only be set as a whole. {place.gap}")
        if isinstance(step, int) and type and type.kind == "list":
            if step >= len(raw):
                raise NotFound(f"{path} has {len(raw)} items, so no [{step}]. Add items with edit_list.")
            return replace(place, steps=(*place.steps, step), raw=raw[step], declared=type.item)
        if isinstance(step, str) and type and type.kind == "struct" and isinstance(raw, dict):
            keys = {shown: key for key, shown in shown_names(raw, type).items()}
            key = keys.get(match_member(step, keys) or "") or match_member(step, raw)
            if key is None and type.is_declared and (key := match_member(step, type.members)):
                member = type.members[key]
                gap = "" if member.default_known and not place.gap else self._unknown_default
                blank = unpack(default_of(member), member)
                # A write to one of its parts keeps the others' initial values.
                top = place.top if gap else _replaced(place.top, (*place.steps[1:], key), blank)
                return replace(place, steps=(*place.steps, key), top=top, raw=blank, declared=member, gap=gap)
            if key is None:
                raise NotFound(f"{path} of {self._holder.label()} has no member '{step}'.{suggest(step, keys)}")
            return replace(place, steps=(*place.steps, key), raw=raw[key], declared=type.members.get(key))
        what = f"a {type.name}" if type else "one value"
        raise NotFound(f"{path} of {self._holder.label()} is {what}, which has no '{step}'.")

    def _is_own_field(self, name: str) -> bool:
        """Whether it only shares its name with a transform's, as a mixer group's `m_Children` does."""
        return name in _OF_TRANSFORMS and not is_a(self._holder.known, "Transform")

    def _is_hidden(self, name: str) -> bool:
        if self._is_own_field(name):
            return False
        return name in _HIDDEN or (name == "m_Name" and "Component" in self._holder.known.bases)

    def _is_typed(self, place: _Place) -> bool:
        type = self._types.get(str(place.steps[0]))
        for step in place.steps[1:]:
            if type and type.variant:
                return place.declared is not None
            type = type and (type.item if isinstance(step, int) else type.members.get(step))
        return type is not None and fits(place.raw, type)

    def _describe(self, place: _Place) -> Field:
        type = type_of(place.raw, place.declared)
        kind = kind_of(place.raw, type)
        path = property_path(place.steps)
        notes = dict(type.notes) if type else {}
        if self._instance and self._instance.is_overridden(path):
            notes["overridden"] = True
        if path == REGISTRY and self._managed and self._managed.are_all_shown():
            notes["shownInFields"] = True
        if gap := place.gap or self._staleness(place):
            notes["gap"] = gap
        value = None if place.gap else show(place.raw, type, self._context.show)
        hidden = self._is_hidden(str(place.steps[0]))
        type_name = type.name if type and place.declared else self._untyped.get(path, type.name if type else kind)
        return Field(path, type_name, kind, value, self._is_typed(place), hidden, notes)

    def _staleness(self, place: _Place) -> str:
        name, known = str(place.steps[0]), self._holder.known
        is_field = name in self._types or name in self._untyped or name in (REGISTRY, *_HIDDEN)
        if not is_field and self._instance and self._instance.is_taken_on_trust(name):
            return script_fields.UNCONFIRMED
        return "" if is_field or not isinstance(known, ScriptClass) or known.is_open else script_fields.STALE


def _with_indexed_key(steps: list[Step], keys: Collection[str]) -> list[Step]:
    """Unity saves an array of fixed length as one key for each item, such as `m_MeshMetrics[0]`."""
    if len(steps) > 1 and isinstance(steps[1], int) and (key := f"{steps[0]}[{steps[1]}]") in keys:
        return [key, *steps[2:]]
    return steps


def _list_at(place: _Place) -> tuple[FieldType, list[Raw]]:
    type = type_of(place.raw, place.declared)
    if place.gap:
        raise InvalidArgument(f"{place.gap} Set the whole list first.")
    if type is None or type.kind != "list":
        raise InvalidArgument(
            f"It is a {type.name}, not a list." if type else f"If it is a list, pass valueType, {EXAMPLES}."
        )
    return type, place.raw if isinstance(place.raw, list) else []


def _with_type(place: _Place, said: FieldType) -> _Place:
    """The place with the type that the caller gave it, which counts only where none is known."""
    declared = place.declared if place.declared and fits(place.raw, place.declared) else None
    if (
        declared
        and (declared.kind, declared.name) != ("reference", "Object")
        and (declared.kind != "list" or declared.item)
    ):
        if said.kind == "reference" != declared.kind:
            raise InvalidArgument(f"It is a {declared.name}, not a reference.")
        return place
    raw = "" if place.raw == [] and said.kind == "list" and default_of(said) == "" else place.raw
    if not fits(raw, said) and raw != "":
        raise InvalidArgument(f"What it holds now is not a {said.name}. Check valueType against the script.")
    if raw == "" and said.kind not in ("string", "list"):
        raise InvalidArgument(f"It is empty, which Unity saves only for text and lists, never for a {said.name}.")
    raw = unpack(raw, said)
    return replace(place, top=_replaced(place.top, place.steps[1:], raw), raw=raw, declared=said)


def _replaced(value: Raw, steps: Sequence[Step], new: Raw) -> Raw:
    if not steps:
        return new
    copy: Raw = HexList(list(value), value.item) if isinstance(value, HexList) else type(value)(value)
    copy[steps[0]] = _replaced(value.get(steps[0], {}) if isinstance(value, dict) else value[steps[0]], steps[1:], new)
    return copy


def _refuse_harmful(steps: Sequence[Step], top: Raw) -> None:
    for step in (steps[0], "serializedVersion" if "serializedVersion" in steps else None):
        if step in STRUCTURAL:
            raise InvalidArgument(f"It holds the file together and cannot be written: {STRUCTURAL[str(step)]}.")
    axes = map(str, top.values()) if steps[0] in _FINITE and isinstance(top, dict) else ()
    if not all(NUMBER.fullmatch(axis) and math.isfinite(float(axis)) for axis in axes):
        raise InvalidArgument("Every axis must be a finite number.")
