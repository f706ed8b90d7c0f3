"""[SerializeReference]: a field holds only an id, and the objects are listed under the document's `references`.

Unity 2021.2 and later give each object a lasting id (`rid`). Earlier editors number them afresh at each save (`id`).
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from scenewright.engines.unity.documents.data import Flow, Raw, is_reference
from scenewright.engines.unity.values.field_types import FieldType
from scenewright.frozen import frozen

REGISTRY = "references"
NULL = "-2"
HAS_LASTING_IDS = (2021, 2, 0)


class ManagedType(NamedTuple):
    name: str = ""
    """`Outer/Inner` for a nested class. Empty for null."""
    namespace: str = ""
    assembly: str = ""

    @classmethod
    def parse(cls, text: str) -> "ManagedType":
        """Read an override's `Assembly Namespace.Class`. Type arguments follow in brackets, with dots and spaces."""
        head, bracket, arguments = text.partition("[")
        assembly, _, full_name = head.rpartition(" ")
        namespace, _, name = full_name.rpartition(".")
        return cls(name + bracket + arguments, namespace, assembly)

    @classmethod
    def of_entry(cls, entry: Raw) -> "ManagedType":
        saved = entry.get("type") if isinstance(entry, dict) else None
        return cls(*(str(saved.get(key, "")) for key in ("class", "ns", "asm"))) if isinstance(saved, dict) else cls()

    @property
    def full_name(self) -> str:
        return f"{self.namespace}.{self.name}" if self.namespace else self.name

    @property
    def as_override(self) -> str:
        return f"{self.assembly} {self.full_name}" if self.name else ""

    @property
    def as_saved(self) -> Flow:
        return Flow(zip(("class", "ns", "asm"), self, strict=True))


@frozen
class Slot:
    """What a [SerializeReference] field holds. It takes the place of `{rid: N}` or `{id: N}`."""

    rid: str


@dataclass(slots=True)
class ManagedObject:
    type: ManagedType
    data: dict[str, Raw]


@frozen
class Schema:
    """What is known of the fields of a component or asset."""

    type: FieldType
    """A struct whose members are the fields."""
    managed_type: Callable[[ManagedType], FieldType | None]
    has_lasting_ids: bool
    is_from_source: bool
    """Whether the types are those of today's code, so that a saved value which does not fit is outdated."""


class ManagedBody:
    """A copy of a document's fields with a Slot for each id, beside the objects that the ids name."""

    def __init__(self, body: Mapping[str, Raw], schema: Schema) -> None:
        self.schema = schema
        self._registry = body.get(REGISTRY)
        self._entries = registry_entries(self._registry)
        self._is_numbered = _is_numbered(self._registry) if self._registry else not schema.has_lasting_ids
        self.objects = {NULL: ManagedObject(ManagedType(), {})}
        for rid, entry in self._entries.items():
            type, data = ManagedType.of_entry(entry), entry.get("data")
            data = self.with_slots(data, schema.managed_type(type)) if isinstance(data, dict) else {}
            self.objects[rid] = ManagedObject(type, data)
        members = schema.type.members
        self.fields = {name: self.with_slots(raw, members.get(name)) for name, raw in body.items() if name != REGISTRY}
        self._first_structure = self.structure()

    def with_slots(self, raw: Raw, type: FieldType | None) -> Raw:
        """A copy of a saved or default value."""
        if raw.__class__ is list:
            return [self.with_slots(item, type and type.item) for item in raw]
        if not isinstance(raw, dict) or is_reference(raw):
            return raw
        members = type.members if type and not type.new_object else {}
        if len(raw) == 1 and raw.keys().isdisjoint(members):
            [(key, rid)] = raw.items()
            if isinstance(rid, str) and (key == "rid" or (key == "id" and self._is_numbered and rid in self._entries)):
                return Slot(rid)
        return raw.__class__({key: self.with_slots(member, members.get(key)) for key, member in raw.items()})

    def structure(self) -> list[tuple[str, str, ManagedType | None]]:
        """Each slot that can be reached, nearest first as Unity numbers them: its path, its id and its class."""
        found = [(path, slot.rid) for name, raw in self.fields.items() for path, slot in slots_in(name, raw)]
        seen = set()
        for path, rid in found:
            if rid not in seen and rid in self.objects:
                seen.add(rid)
                # A long chain of objects would make paths of ever greater length.
                above = path if len(path) < _LONGEST_PATH else f"managedReferences[{rid}]"
                found += [(below, slot.rid) for below, slot in slots_in(above, self.objects[rid].data)]
        return [(path, rid, self.objects[rid].type if rid in self.objects else None) for path, rid in found]

    def paths(self) -> dict[str, str]:
        """By id, the first propertyPath that leads to each object."""
        paths: dict[str, str] = {}
        for path, rid, _type in self.structure():
            paths.setdefault(rid, path)
        return paths

    def saved(self) -> dict[str, Raw]:
        """The fields as a document saves them. Ids change only if objects have come, gone or moved."""
        is_restructured = self.structure() != self._first_structure
        is_numbered = self._is_numbered and not (is_restructured and self.schema.has_lasting_ids)
        ids = self._new_ids(is_numbered) if is_restructured else {rid: rid for rid in self._entries}

        def saved(raw: Raw) -> Raw:
            return map_slots(raw, lambda slot: {"id" if is_numbered else "rid": ids.get(slot.rid, slot.rid)})

        entries = {}
        for old, new in ids.items():
            found, entry = self.objects[old], self._entries.get(old, {})
            entry = {"rid": new} | entry | {"rid": new}
            if "type" not in entry or ManagedType.of_entry(entry) != found.type:
                entry = {"rid": new, "type": found.type.as_saved}
            entries[new] = entry | ({"data": saved(found.data)} if found.data else {})
        body = {name: saved(raw) for name, raw in self.fields.items()}
        if is_numbered and (entries or self._registry):
            listed = {
                f"{int(rid):08X}": {key: entry[key] for key in entry if key != "rid"} for rid, entry in entries.items()
            }
            body[REGISTRY] = {"version": "1", **listed}
        elif entries or self._registry:
            body[REGISTRY] = {"version": "2", "RefIds": list(entries.values())}
        return body

    def _new_ids(self, is_numbered: bool) -> dict[str, str]:
        reached = [rid for rid in self.paths() if rid in self.objects]
        if is_numbered:
            return {rid: str(number) for number, rid in enumerate(reached)}
        # What nothing referred to before is left for Unity to judge.
        unreached = self._entries.keys() - {rid for _path, rid, _type in self._first_structure}
        ids = {rid: rid if self.objects[rid].type.name else NULL for rid in (*reached, *unreached)}
        return dict(sorted(ids.items(), key=lambda pair: (not pair[1].startswith("-"), len(pair[1]), pair[1])))


_LONGEST_PATH = 1_000


def _is_numbered(registry: Raw) -> bool:
    return isinstance(registry, dict) and registry.get("version") == "1"


def registry_entries(registry: Raw) -> dict[str, dict[str, Raw]]:
    """A registry's entries by id. They are the registry's own."""
    if not isinstance(registry, dict):
        return {}
    if _is_numbered(registry):
        return {str(id): entry for id, entry in enumerate(each for each in registry.values() if isinstance(each, dict))}
    return {str(entry.get("rid")): entry for entry in registry.get("RefIds") or () if isinstance(entry, dict)}


def slots_in(path: str, raw: Raw) -> Iterator[tuple[str, Slot]]:
    """Each slot in a value, with its propertyPath."""
    if isinstance(raw, Slot):
        yield path, raw
    elif isinstance(raw, dict):
        for key, member in raw.items():
            if not isinstance(member, str):
                yield from slots_in(f"{path}.{key}", member)
    elif isinstance(raw, list):
        for index, item in enumerate(raw):
            if not isinstance(item, str):
                yield from slots_in(f"{path}.Array.data[{index}]", item)


def map_slots(raw: Raw, change: Callable[[Slot], Raw]) -> Raw:
    if isinstance(raw, Slot):
        return change(raw)
    if isinstance(raw, dict):
        return raw.__class__({key: map_slots(member, change) for key, member in raw.items()})
    return [map_slots(item, change) for item in raw] if type(raw) is list else raw
