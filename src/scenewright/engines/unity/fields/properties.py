"""The properties of one saved object, whatever holds it, with the ways to write them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from scenewright.engines.unity.documents.data import Raw
from scenewright.engines.unity.fields import script_fields
from scenewright.engines.unity.fields.converting import Converter, as_list
from scenewright.engines.unity.fields.evidence import LEARNED, refuse_borrowed
from scenewright.engines.unity.fields.following import followed
from scenewright.engines.unity.fields.managed_values import (
    ManagedConverter,
    ManagedHolder,
    ManagedValue,
    holds_objects,
)
from scenewright.engines.unity.fields.reading import HIDDEN, STRUCTURAL, Place, PropertyReader, replaced
from scenewright.engines.unity.fields.value_types import EXAMPLES
from scenewright.engines.unity.scripts import ScriptClass
from scenewright.engines.unity.scripts.managed import TYPE_KEY
from scenewright.engines.unity.values.arrays import unpack
from scenewright.engines.unity.values.field_types import FieldType
from scenewright.engines.unity.values.managed_objects import REGISTRY
from scenewright.engines.unity.values.overrides import property_path
from scenewright.engines.unity.values.shapes import default_of, fits, new_item_of, type_of
from scenewright.errors import InvalidArgument, ToolError, suggest
from scenewright.scene.properties import Step, edited_list, parse_property
from scenewright.scene.records import Change, ListEdit
from scenewright.values import Json
from scenewright.values.scalars import NUMBER, to_int

_FINITE = ("m_LocalPosition", "m_LocalRotation", "m_LocalScale", "m_AnchoredPosition", "m_SizeDelta")
_LONGEST_RESIZE = 100_000


class Properties(PropertyReader):
    def _converter(self) -> Converter:
        return ManagedConverter(self._context, self._managed) if self._managed else Converter(self._context)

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

        def convert(place: Place) -> Raw:
            if place.gap and place.declared:
                script_fields.refuse_partial(value, place.declared)
            if place.gap == LEARNED:
                refuse_borrowed(value, place.raw)
            converter.place_in(place.top, place.steps[1:])
            return converter.convert(value, place.raw, place.declared)

        return self._followed(self._change(property, value_type, convert), converter)

    def edit_list(self, property: str, edit: ListEdit) -> Change:
        converter, value_type = self._converter(), edit.value_type

        def edited(place: Place) -> Raw:
            type, items = _list_at(place)
            added = converter.new_items(edit.values, place.raw, type, len(items) if edit.index is None else edit.index)
            return as_list(edited_list(items, edit, added), place.raw, type)

        is_item_type = value_type is not None and self._parse_type(value_type).kind != "list"
        change = self._change(property, f"{value_type}[]" if is_item_type else value_type, edited)
        return self._followed(change, converter)

    def _followed(self, change: Change, converter: Converter) -> Change:
        return followed(self, self._holder.known, replace(change, notes=converter.notes), converter.given)

    def _resize(self, property: str, size: int, value_type: str | None) -> Change:
        def resize(place: Place) -> Raw:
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

    def _change(self, property: str, value_type: str | None, make: Callable[[Place], Raw]) -> Change:
        said = self._parse_type(value_type) if value_type else None
        found = self._find(parse_property(property), said, is_written=True)
        name = str(found.steps[0])
        try:
            place = _with_type(found, said) if said else found
            new = make(place)
            # What a class has and the file does not is stored only once it differs from its default.
            is_unknown = bool(place.gap) or (not place.is_saved and name not in self._types)
            if new != place.raw or is_unknown:
                top = replaced(place.top, place.steps[1:], new)
                if not self._is_own_field(name):
                    _refuse_harmful(place.steps, top)
                if (stale := self._staleness(place)) == script_fields.STALE:
                    raise InvalidArgument(f"{stale}{suggest(name, self._types.keys() - HIDDEN)}")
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


def _list_at(place: Place) -> tuple[FieldType, list[Raw]]:
    type = type_of(place.raw, place.declared)
    if place.gap:
        raise InvalidArgument(f"{place.gap} Set the whole list first.")
    if type is None or type.kind != "list":
        raise InvalidArgument(
            f"It is a {type.name}, not a list." if type else f"If it is a list, pass valueType, {EXAMPLES}."
        )
    return type, place.raw if isinstance(place.raw, list) else []


def _with_type(place: Place, said: FieldType) -> Place:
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
    return replace(place, top=replaced(place.top, place.steps[1:], raw), raw=raw, declared=said)


def _refuse_harmful(steps: Sequence[Step], top: Raw) -> None:
    for step in (steps[0], "serializedVersion" if "serializedVersion" in steps else None):
        if step in STRUCTURAL:
            raise InvalidArgument(f"It holds the file together and cannot be written: {STRUCTURAL[str(step)]}.")
    axes = map(str, top.values()) if steps[0] in _FINITE and isinstance(top, dict) else ()
    if not all(NUMBER.fullmatch(axis) and math.isfinite(float(axis)) for axis in axes):
        raise InvalidArgument("Every axis must be a finite number.")
