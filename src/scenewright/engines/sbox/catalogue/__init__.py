"""The engine's own components, resources, settings, enums and structs.

generated.json comes from the engine's C#. by_hand.json adds what only running that would tell: the defaults that code
works out, the types that save themselves, and which switches govern which values. In both, a field is its type and its
default. Without a default, a generated one's is not known, and one by hand has its type's own.
"""

from collections.abc import Mapping
from dataclasses import field, replace
from functools import cache, lru_cache
from pathlib import Path

from scenewright.engines.sbox.documents.spelling import DECODER
from scenewright.engines.sbox.values.field_types import BASIC_TYPES, UNKNOWN, FieldType, list_of
from scenewright.frozen import frozen
from scenewright.regexes import regex
from scenewright.values import Json

NAMESPACE = "Sandbox."
RESOURCE = "GameResource"
CONFIG = "ConfigData"
GENERATED = Path(__file__).with_name("generated.json")
"""Written by scripts/sbox_classes.py."""
_COMPONENT_ENDINGS = ("Component", "Renderer", "Collider", "Joint", "PostProcess", "Emitter", "ParticleController")
_LIST = regex(r"List<(.+)>|(.+)\[\]")


@frozen
class ComponentClass:
    full_name: str
    """As `__type` saves it."""
    fields: Mapping[str, FieldType] = field(default_factory=dict)
    version: int = 0
    bases: tuple[str, ...] = ()
    requires: tuple[str, ...] = ()
    had_bare_name: bool = False
    """Whether files from before the engine saved full names can hold it."""
    is_hidden: bool = False
    """Whether the editor's menu leaves it out, as obsolete or the engine's own."""
    path: str = ""
    """The file of a class of the project's own."""
    own_companions: Mapping[str, str] = field(default_factory=dict)
    """The full names of those in `requires` that are the project's too."""
    is_abstract: bool = False
    extension: str = ""
    """That of a resource's files, without its dot."""
    gap: str = ""
    """Why it may have more properties than `fields`."""

    @property
    def name(self) -> str:
        return self.full_name.rpartition(".")[2]


@cache
def _generated() -> Json:
    return DECODER.decode(GENERATED.read_text(encoding="utf-8"))


@cache
def _by_hand() -> Json:
    return DECODER.decode(Path(__file__).with_name("by_hand.json").read_text(encoding="utf-8"))


def built_in_names() -> list[str]:
    """The full names of the components that can be added."""
    every = map(_component, _generated()["components"])
    return [each.full_name for each in every if not (each.is_abstract or each.is_hidden)]


def built_in(type: str) -> ComponentClass | None:
    """By its full name, or the bare one that old files use."""
    name = type.rpartition(".")[2]
    found = _component(name) if _is_catalogued(name) else None
    return found if found and type in (name, found.full_name) else None


def saved_as(type: str) -> ComponentClass | None:
    """The class that a saved `__type` is sure to mean. Most bare names may as well be a game's own class."""
    found = built_in(type)
    return found if found and (found.had_bare_name or "." in type) else None


def _is_catalogued(name: str) -> bool:
    return name == "Component" or name in _generated()["components"]


@cache
def _component(name: str) -> ComponentClass:
    entry = _generated()["components"].get(name, {"namespace": "Sandbox", "abstract": True, "fields": {}})
    base = built_in(entry.get("base", ""))
    fields = {**(base.fields if base else {}), **_generated_members(entry)}
    fields |= _members(_by_hand()["components"].get(name, {}).get("fields", {}))
    return ComponentClass(
        f"{entry.get('namespace', '')}.{name}".lstrip("."),
        dict(sorted(fields.items(), key=lambda item: item[0].lower())),
        entry.get("version", 0),
        (base.name, *base.bases) if base else (),
        (*(base.requires if base else ()), *entry.get("requires", ())),
        had_bare_name=name in _by_hand()["hadBareName"],
        is_hidden=entry.get("hidden", False),
        is_abstract=entry.get("abstract", False),
    )


@cache
def aliases() -> dict[str, str]:
    """Today's short name for each that the engine still reads. Of several classes that claim one, the first has it."""
    entries = reversed(_generated()["components"].items())
    return {alias: name for name, entry in entries for alias in entry.get("aliases", ())}


def resource(extension: str) -> ComponentClass | None:
    """The class of the engine's JSON resources that have an extension, given with its dot."""
    found = (each for each in _generated()["resources"].items() if f".{each[1].get('extension')}" == extension)
    return next((_saved_whole(*each) for each in found), None)


def settings(name: str) -> ComponentClass:
    """The class of a file in ProjectSettings."""
    return _saved_whole(name, _generated()["settings"][name])


def _saved_whole(name: str, entry: Json) -> ComponentClass:
    return ComponentClass(name, _generated_members(entry), entry.get("version", 0))


def switches_of(type: ComponentClass) -> dict[str, list[str]]:
    """Each bool of a class, with the properties that the engine ignores while it is off."""
    own = () if type.path else (type.full_name.removeprefix(NAMESPACE),)
    entries = (_by_hand()["components"].get(name, {}) for name in (*own, *type.bases))
    return {switch: keys for entry in entries for switch, keys in entry.get("switches", {}).items()}


def is_component(name: str) -> bool:
    """Whether one of the engine's classes is catalogued as a component, or is named as only those are."""
    return _is_catalogued(name) or name.endswith(_COMPONENT_ENDINGS)


def type_names() -> list[str]:
    tables = (table[group] for table in (_by_hand(), _generated()) for group in ("enums", "structs", "components"))
    return list(dict.fromkeys((*BASIC_TYPES, *(name for table in tables for name in table))))


@lru_cache(maxsize=1024)
def named_type(name: str) -> FieldType | None:
    """A type as C# spells it: `float?`, `Vector3`, `List<Model>`, `Rigidbody`."""
    if name.endswith("?"):
        inner = named_type(name.removesuffix("?"))
        return inner and replace(inner, name=name, nullable=True, default=None)
    if listed := _LIST.fullmatch(name):
        item = named_type(listed[1] or listed[2])
        return item and list_of(item)
    if name in BASIC_TYPES:
        return BASIC_TYPES[name]
    if struct := _by_hand()["structs"].get(name):
        members = _members(struct)
        default = {key: member.default for key, member in members.items()}
        return FieldType("struct", name, members=members, default=default, blank=default)
    if enum := _by_hand()["enums"].get(name) or _generated()["enums"].get(name):
        return _enum(name.rpartition(".")[2], enum)
    if struct := _generated()["structs"].get(name):
        members = _generated_members(struct)
        blank = {key: member.default for key, member in members.items() if member.default_known}
        short, is_class = name.rpartition(".")[2] if "<" not in name else name, struct.get("isClass", False)
        return FieldType("struct", short, nullable=is_class, members=members, blank=blank)
    return FieldType("component", name, nullable=True) if _is_catalogued(name) else None


def _enum(name: str, enum: Json) -> FieldType:
    as_number = enum.get("savedAsNumber", False)
    zero = next((option for option, value in enum["options"].items() if value == 0 and not as_number), 0)
    if enum.get("readsAsText"):
        return FieldType("string", name, options=enum["options"], default=zero)
    flags = enum.get("flags", False)
    return FieldType("enum", name, options=enum["options"], flags=flags, saved_as_number=as_number, default=zero)


def members_of(struct: str) -> Mapping[str, FieldType]:
    return required_type(struct).members


def required_type(name: str) -> FieldType:
    type = named_type(name)
    assert type is not None, f"The catalogue lacks the type {name}."
    return type


def _members(declared: Mapping[str, list[Json]]) -> dict[str, FieldType]:
    return {
        key: replace(required_type(name), default=default[0], default_known=True) if default else required_type(name)
        for key, (name, *default) in declared.items()
    }


def _generated_members(entry: Json) -> dict[str, FieldType]:
    members = {}
    for key, (name, *default) in entry["fields"].items():
        type = named_type(name) or replace(BASIC_TYPES["json"] if name.startswith("Dict") else UNKNOWN, name=name)
        members[key] = replace(type, default=default[0] if default else None, default_known=bool(default))
    return members
