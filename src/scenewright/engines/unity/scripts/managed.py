"""[SerializeReference]: a field holds only an id, and the objects are listed under the document's `references`."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from scenewright.engines.unity.catalogue import Version
from scenewright.engines.unity.field_types import FieldType
from scenewright.engines.unity.yaml.data import Flow, Raw

REGISTRY = "references"
_HAS_STABLE_IDS: Version = (2021, 2, 0)
_NULL = "-2"
_ID = FieldType("int", "long", 8)
_TEXT = FieldType("string", "string")
_CLASS_KEYS = ("class", "ns", "asm")
_ENTRY = FieldType(
    "struct",
    "ManagedObject",
    members={"rid": _ID, "type": FieldType("struct", "ManagedType", members=dict.fromkeys(_CLASS_KEYS, _TEXT))},
)


def reference_to(class_name: str, version: Version) -> FieldType:
    name = f"managedReference<{class_name}>"
    if version < _HAS_STABLE_IDS:
        return FieldType("struct", name, members={"id": _ID}, default={}, default_known=False)
    return FieldType("struct", name, members={"rid": _ID}, default={"rid": _NULL})


def registry(version: Version, defaults: Raw, data_type: Callable[[str, str], FieldType | None]) -> FieldType | None:
    """`data_type` types an object by its namespace and class."""

    def entry_type(entry: Raw) -> FieldType:
        said = entry.get("type") if isinstance(entry, dict) else None
        data = data_type(str(said.get("ns")), str(said.get("class"))) if isinstance(said, dict) else None
        return replace(_ENTRY, members={**_ENTRY.members, "data": data}) if data else _ENTRY

    entries = FieldType("list", "ManagedObject[]", item=replace(_ENTRY, variant=entry_type))
    nulls = [{"rid": _NULL, "type": Flow(dict.fromkeys(_CLASS_KEYS, ""))}] if _NULL in ids_in(defaults) else []
    members = {"version": FieldType("int", "int"), "RefIds": entries}
    type = FieldType("struct", "ManagedReferencesRegistry", members=members, default={"version": "2", "RefIds": nulls})
    return type if version >= _HAS_STABLE_IDS else None


def ids_in(value: Raw) -> Iterator[str]:
    """The ids that a value refers to."""
    if isinstance(value, dict) and list(value) == ["rid"]:
        yield value["rid"]
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from ids_in(each)


def listed_ids(saved_registry: Raw) -> set[str]:
    entries = saved_registry.get("RefIds") if isinstance(saved_registry, dict) else None
    return {str(each.get("rid")) for each in entries or () if isinstance(each, dict)}
