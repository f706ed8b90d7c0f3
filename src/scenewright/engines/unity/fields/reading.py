"""Finding the properties of one saved object by name, and describing them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Protocol, cast

from scenewright.engines.unity import catalogue
from scenewright.engines.unity.catalogue import UnityClass
from scenewright.engines.unity.documents.data import Raw
from scenewright.engines.unity.fields import script_fields
from scenewright.engines.unity.fields.converting import Context
from scenewright.engines.unity.fields.evidence import LEARNED, attested, saved_examples
from scenewright.engines.unity.fields.managed_values import (
    ManagedHolder,
    ManagedValue,
    ManagedValues,
)
from scenewright.engines.unity.fields.showing import kind_of, show
from scenewright.engines.unity.scripts import ObjectClass, ScriptClass, is_a, is_open
from scenewright.engines.unity.values.arrays import HexList, unpack
from scenewright.engines.unity.values.field_types import FieldType
from scenewright.engines.unity.values.managed_objects import REGISTRY
from scenewright.engines.unity.values.overrides import property_path
from scenewright.engines.unity.values.shapes import default_of, fits, shown_names, type_of
from scenewright.errors import InvalidArgument, NotFound, suggest
from scenewright.frozen import frozen
from scenewright.scene.properties import Step, match_member, parse_property
from scenewright.scene.records import Field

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
HIDDEN = {*STRUCTURAL, "m_ObjectHideFlags", "m_EditorHideFlags", "m_EditorClassIdentifier", "m_Enabled"}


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
class Place:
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


class PropertyReader:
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

    def fields(self) -> list[Field]:
        return [self._describe(self._top(name)) for name in self._names()]

    def learned_fields(self) -> list[Field]:
        """Those that only the project's other objects of the class show it to have."""
        known = self._holder.known
        examples = saved_examples(self._context.project, known) if is_open(known) else {}
        places = (Place((key,), raw, raw, None, is_saved=False, gap=LEARNED) for key, raw in examples.items())
        return [self._describe(place) for place in places if not self._top_steps(place.steps[0])]

    def read(self, property: str) -> Field:
        return self._describe(self._find(parse_property(property), None))

    def serialized_name(self, property: str) -> str | None:
        """The top-level field that a property is in."""
        return next(map(str, self._top_steps(parse_property(property)[0])), None)

    def _names(self) -> list[str]:
        saved, known = self._holder.names(), self._holder.known
        # A script's new field has its default until the next save. Unity's own classes differ by version instead.
        if isinstance(known, UnityClass) and not all(type.default_known for type in self._types.values()):
            return list(dict.fromkeys((*saved, *known.left_out(self._context.project.settings.version))))
        return script_fields.present_names(known, saved) if isinstance(known, ScriptClass) else saved

    def _top(self, name: str) -> Place:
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
            return Place((name,), raw, raw, declared, is_saved, gap)
        read = script_fields.as_declared(raw, declared)
        if read is None:
            read, gap = unpack("", declared), script_fields.RETYPED
        return Place((name,), read, read, declared, is_saved, gap, None if read == raw else raw)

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

    def _find(self, steps: list[Step], said: FieldType | None, *, is_written: bool = False) -> Place:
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
                place = replace(place, top=replaced(place.top, place.steps[1:], opened), raw=opened)
            step, *rest = _with_indexed_key(rest, place.raw if isinstance(place.raw, dict) else ())
            place = self._below(place, step)
        return place

    def _unsaved(self, steps: list[Step], said: FieldType | None, is_written: bool) -> Place:
        name = str(steps[0])
        is_unread = is_open(self._holder.known)
        if is_unread and is_written and len(steps) == 1 and (said is None or default_of(said) is not None):
            key, example = attested(self._context.project, self._holder.known, name, said)
            raw = unpack(default_of(said), said) if said else example
            return Place((key,), raw, raw, None, is_saved=False, gap="" if said else LEARNED)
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

    def _below(self, place: Place, step: Step) -> Place:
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
                top = place.top if gap else replaced(place.top, (*place.steps[1:], key), blank)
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
        return name in HIDDEN or (name == "m_Name" and "Component" in self._holder.known.bases)

    def _is_typed(self, place: Place) -> bool:
        type = self._types.get(str(place.steps[0]))
        for step in place.steps[1:]:
            if type and type.variant:
                return place.declared is not None
            type = type and (type.item if isinstance(step, int) else type.members.get(step))
        return type is not None and fits(place.raw, type)

    def _describe(self, place: Place) -> Field:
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

    def _staleness(self, place: Place) -> str:
        name, known = str(place.steps[0]), self._holder.known
        is_field = name in self._types or name in self._untyped or name in (REGISTRY, *HIDDEN)
        if not is_field and self._instance and self._instance.is_taken_on_trust(name):
            return script_fields.UNCONFIRMED
        return "" if is_field or not isinstance(known, ScriptClass) or known.is_open else script_fields.STALE


def _with_indexed_key(steps: list[Step], keys: Collection[str]) -> list[Step]:
    """Unity saves an array of fixed length as one key for each item, such as `m_MeshMetrics[0]`."""
    if len(steps) > 1 and isinstance(steps[1], int) and (key := f"{steps[0]}[{steps[1]}]") in keys:
        return [key, *steps[2:]]
    return steps


def replaced(value: Raw, steps: Sequence[Step], new: Raw) -> Raw:
    if not steps:
        return new
    copy: Raw = HexList(list(value), value.item) if isinstance(value, HexList) else type(value)(value)
    copy[steps[0]] = replaced(value.get(steps[0], {}) if isinstance(value, dict) else value[steps[0]], steps[1:], new)
    return copy
