"""Saved values as reads show them, and given values as they are saved. Nothing here changes a value in place."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Protocol

from scenewright.engines.sbox.documents.spelling import Number, saved_number
from scenewright.engines.sbox.fields import curves
from scenewright.engines.sbox.fields.neighbours import common_shape, shared_members
from scenewright.engines.sbox.values import scalars
from scenewright.engines.sbox.values.field_types import (
    BASIC_TYPES,
    REFERENCE_KINDS,
    UNKNOWN,
    FieldType,
    effective,
    is_embedded,
    shape_of,
)
from scenewright.errors import InvalidArgument, NotFound, suggest
from scenewright.scene.properties import Step, match_member
from scenewright.values import Json
from scenewright.values.scalars import json_number, quoted, to_bool, unwrap

_FOLDED = {"items", "total", "offset"}
_MOST_COMPARED = 100


class References(Protocol):
    def show(self, saved: Json, type: FieldType) -> Json: ...

    def save(self, value: Json, type: FieldType, old: Json) -> Json: ...

    def is_object(self, text: str) -> bool:
        """Whether a bare string is an object's id, which is the oldest form of a reference."""


class Converter:
    def __init__(self, references: References) -> None:
        self._references = references
        self.new_items: dict[str, None] = {}
        """For the running write: where the members that its new list items were not given came from."""

    def type_of(self, saved: Json, declared: FieldType) -> FieldType:
        if declared.kind == "unknown" and isinstance(saved, str) and self._references.is_object(saved):
            return BASIC_TYPES["reference"]
        return effective(declared, saved)

    def show(self, saved: Json, declared: FieldType) -> Json:
        type = self.type_of(saved, declared)
        if type.kind == "tags":
            return scalars.tags_in(saved)
        if saved is None:
            return None
        if type.kind in REFERENCE_KINDS and not is_embedded(saved, type):
            return self._references.show(saved, type)
        if type.kind == "enum":
            number = scalars.enum_number(saved, type)
            name = saved if isinstance(saved, str) else scalars.enum_name(saved, type) if number is not None else None
            options = list(type.options)
            index = options.index(name) if name in options else None
            return {"index": index, "name": name, "value": number, "options": options}
        if type.kind == "struct":
            return {key: self.show(member, type.members.get(key, UNKNOWN)) for key, member in saved.items()}
        if type.kind == "list":
            return [self.show(item, type.item or UNKNOWN) for item in saved]
        return _shown_json(saved)

    def save(self, value: Json, declared: FieldType, old: Json) -> Json:
        """What to save in place of `old`: `old` itself, if the value says the same."""
        type = self.type_of(old, declared)
        if _reads_as(self.show(old, type), value):
            return old
        if value == "null" and type.kind not in ("string", "tags", "unknown"):
            value = None
        if value is None and type.kind != "tags":
            if type.nullable:
                return None
            raise InvalidArgument(f"A {type.name} cannot be null.")
        if type.kind != "string" and isinstance(value := unwrap(value), Mapping) and value.keys() >= _FOLDED:
            raise InvalidArgument("That is a part of a folded list. Write single items, or use edit_list.")
        return self._save(value, type, old)

    def _save(self, value: Json, type: FieldType, old: Json) -> Json:
        match type.kind:
            case "bool":
                return to_bool(value)
            case "int":
                return scalars.saved_int(value, type)
            case "float" | "number":
                return scalars.saved_float(value, type, old)
            case "string":
                return scalars.saved_text(value, type)
            case "enum":
                return scalars.saved_enum(value, type, old)
            case "vector":
                return scalars.saved_vector(value, type, old)
            case "tags":
                return scalars.saved_tags(value, old)
            case "curve":
                whole = curves.as_object(old)
                curve = self._save_struct(curves.given_curve(value), curves.curve_type(type, whole), whole)
                return curves.saved_curve(curve)
            case "struct" if type.name == "Gradient" and type.known:
                gradient = self._save_struct(curves.given_gradient(value), type, old or type.default or type.blank)
                return curves.saved_gradient(gradient)
            case "struct":
                return self._save_struct(value, type, (type.default or type.blank) if old is None else old)
            case "list":
                return self._save_list(value, type, old or [])
            case "varying" if not isinstance(value, Mapping) or not (isinstance(old, dict) or "Type" in value):
                return self.save(value, type.item or UNKNOWN, None if isinstance(old, dict) else old)
            case "varying" if "Type" not in value:
                return self._save_struct(value, shape_of(old), old)
            case "resource" if isinstance(value, Mapping) and "$compiler" in value:
                return _saved_json(value, old)
            case "varying" | "json":
                return _saved_json(value, old)
            case "unknown":
                raise InvalidArgument(
                    "It is empty, so its type is not known. Pass valueType, such as float, string, Vector3, "
                    "GameObject, Component, Model, List<GameObject>, or json to save the value as it is given."
                )
        return self._references.save(value, type, old)

    def _save_struct(self, value: Json, type: FieldType, old: Json) -> Json:
        if not isinstance(value, Mapping):
            names = ", ".join({**type.members, **old})
            raise InvalidArgument(f"Expected an object with some of {names}, got {quoted(value)}.")
        new = dict(old)
        for name, given in value.items():
            key, saved, member_type = self.member(old, type, str(name))
            member = self.save(given, member_type, saved)
            if key in old or member is not saved or not member_type.default_known:
                new[str(key)] = member
        return new

    def _save_list(self, value: Json, type: FieldType, old: list[Json]) -> list[Json]:
        if not isinstance(value, list | tuple):
            raise InvalidArgument(f"Expected a list, got {quoted(value)}. edit_list adds or removes single items.")
        declared = type.item or UNKNOWN
        new_item = self.item_maker(declared, old)
        shown = [self.show(item, declared) for item in old]
        had, kept = set(map(_text_of, shown)), set(map(_text_of, value))
        items = []
        for at, given in enumerate(value):
            # An item that the new list holds elsewhere has moved, and lends nothing to the one in its old place.
            is_edit = (
                at < len(old)
                and old[at] is not None
                and (shown[at] == given or (_text_of(given) not in had and _text_of(shown[at]) not in kept))
            )
            items.append(self.save(given, declared, old[at]) if is_edit else new_item(given))
        return items

    def item_maker(self, declared: FieldType, old: Sequence[Json]) -> Callable[[Json], Json]:
        """Converts new items for a list. One that reads like an item that is there is saved like it."""
        saved_as = {_text_of(self.show(item, declared)): item for item in old}
        structs = [item for item in old if isinstance(item, dict)]
        type = self._item_type(declared, old)
        is_guessed = type.kind == "struct" and not type.known
        shared = shared_members(structs, type) if is_guessed and declared.kind == "unknown" else {}

        def make(value: Json) -> Json:
            if _text_of(value) in saved_as:
                return saved_as[_text_of(value)]
            item = self.save(value, type, dict(shared) if is_guessed else type.default)
            if type.kind != "struct" or not isinstance(item, dict) or not isinstance(given := unwrap(value), Mapping):
                return item
            named = {self.member(item, type, str(name))[0] for name in given}
            self._note_members([key for key in type.members if key not in named], item, type)
            return {key: item[key] for key in {**type.members, **item} if key in item}

        return make

    def _item_type(self, declared: FieldType, items: Sequence[Json]) -> FieldType:
        return declared if declared.kind != "unknown" else common_shape(items, lambda each: self.type_of(each, UNKNOWN))

    def _note_members(self, not_given: Sequence[str], item: Mapping[str, Json], type: FieldType) -> None:
        if filled := ", ".join(key for key in not_given if key in item):
            source = f"the defaults of {type.name}" if type.known else "what the list's other items have in common"
            self.new_items[f"Taken from {source}: {filled}."] = None
        if left_out := ", ".join(key for key in not_given if key not in item):
            self.new_items[f"Left out, so that the engine gives them their defaults: {left_out}."] = None

    def member(self, saved: Json, declared: FieldType, step: Step) -> tuple[Step, Json, FieldType]:
        """One step into a value: the member's key, saved value and type."""
        type = self.type_of(saved, declared)
        if type.kind == "curve":
            saved = saved if isinstance(step, int) else curves.as_object(saved)
            type = curves.curve_type(type, saved)
        if isinstance(step, int):
            items = scalars.tags_in(saved) if type.kind == "tags" else saved
            if not isinstance(items, list) and type.kind != "list":
                raise InvalidArgument(f"It is a {type.name}, not a list, so it has no [{step}].")
            if step >= len(items or ()):
                raise NotFound(f"The list has {len(items or ())} items, so there is no [{step}]. edit_list adds items.")
            item_type = BASIC_TYPES["string"] if type.kind == "tags" else type.item or UNKNOWN
            if item_type.kind == "unknown" and shape_of(items[step]).kind == "struct":
                # It may leave out members that the others have.
                item_type = self._item_type(item_type, [*items[:_MOST_COMPARED], items[step]])
            return step, items[step], item_type
        if type.kind == "vector" and saved is not None:
            members: Json = dict(zip(type.axes, map(Number, saved.split(",")), strict=True))
            types = dict.fromkeys(type.axes, replace(BASIC_TYPES["float"], known=type.known))
        elif (type.kind in REFERENCE_KINDS and not is_embedded(saved, type)) or not isinstance(saved, dict | None):
            members, types = {}, {}
        else:
            members, types = saved or {}, dict(type.members)
        names = list({**types, **members})
        key = match_member(step, names)
        if type.kind == "struct" and type.item is not None:
            return key or step, members.get(key), type.item
        if key is None:
            hint = suggest(step, names) or " Write the whole value."
            raise NotFound(f"This {type.name} has no member '{step}'.{hint}")
        member_type = types.get(key, UNKNOWN)
        return key, members.get(key, member_type.default), member_type

    def replaced(
        self, saved: Json, declared: FieldType, steps: Sequence[Step], change: Callable[[Json, FieldType], Json]
    ) -> Json:
        """A value with `change` applied to the member that the steps lead to."""
        if not steps:
            return change(saved, declared)
        type = self.type_of(saved, declared)
        key, old, member_type = self.member(saved, type, steps[0])
        new = self.replaced(old, member_type, steps[1:], change)
        if new is old:
            return saved
        if type.kind == "vector":
            return scalars.saved_vector({key: new}, type, saved)
        if type.kind == "curve" and isinstance(key, str):
            return curves.saved_curve({**curves.as_object(saved), key: new})
        if isinstance(key, str):
            return {**(saved or type.default or type.blank), key: new}
        items = scalars.tags_in(saved) if type.kind == "tags" else saved
        items = [*items[:key], new, *items[key + 1 :]]
        return scalars.saved_tags(items, saved) if type.kind == "tags" else items


def _text_of(value: Json) -> str:
    return json.dumps(value, default=str)


def _reads_as(shown: Json, value: Json) -> bool:
    """Whether a value is what a read gave, allowing for JavaScript's one kind of number."""
    return bool(shown == value) and isinstance(shown, bool) == isinstance(value, bool)


def _shown_json(saved: Json) -> Json:
    if isinstance(saved, dict):
        return {key: _shown_json(member) for key, member in saved.items()}
    if isinstance(saved, list):
        return [_shown_json(item) for item in saved]
    if isinstance(saved, float):
        return json_number(float(saved))
    return json_number(saved) if isinstance(saved, int) and not isinstance(saved, bool) else saved


def _saved_json(value: Json, old: Json) -> Json:
    if _reads_as(_shown_json(old), value):
        return old
    if isinstance(value, Mapping):
        known = old if isinstance(old, dict) else {}
        return {str(key): _saved_json(member, known.get(key)) for key, member in value.items()}
    if isinstance(value, list | tuple):
        before = old if isinstance(old, list) else []
        return [_saved_json(item, before[at] if at < len(before) else None) for at, item in enumerate(value)]
    if isinstance(value, float) and math.isfinite(value):
        return saved_number(value, digits=17)
    if not isinstance(value, str | int | None):
        raise InvalidArgument(f"{quoted(value)} cannot be saved as JSON.")
    return value
