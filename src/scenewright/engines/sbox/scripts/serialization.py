"""The engine's rules for which members of a class are saved, and as what."""

from collections.abc import Iterator
from dataclasses import replace

from scenewright.engines.sbox import catalogue
from scenewright.engines.sbox.catalogue import RESOURCE, is_component
from scenewright.engines.sbox.scripts.initializers import NOT_KNOWN, Initializers
from scenewright.engines.sbox.values.field_types import BASIC_TYPES, UNKNOWN, FieldType, list_of
from scenewright.engines.sbox.values.scalars import enum_name
from scenewright.formats.csharp.declarations import OWN_FIELD, Field, Property
from scenewright.formats.csharp.evaluation import Evaluator, set_by_constructor
from scenewright.formats.csharp.resolver import Resolver
from scenewright.formats.csharp.symbols import ARRAY, NULLABLE, Scope, Symbol, attributes
from scenewright.frozen import frozen
from scenewright.values import Json
from scenewright.values.scalars import json_number

_DEEPEST = 10
_LISTS = (ARRAY, "List", "IList", "IReadOnlyList", "IEnumerable", "HashSet", "ImmutableList")
_SET_WHOLE = ("bool", "int", "float", "string", "enum", "vector", "object", "component", "resource")
_NO_CLASSES = ("NavMesh", "SceneProperties", "ObjectProperties", "PrefabMenu", "CollisionPair")
"""The catalogue's names for parts of files."""
_NOTES = {"Description": "tooltip", "Header": "header", "Group": "header", "Category": "header"}


@frozen
class SavedMember:
    key: str
    member: Field | Property
    declared: Symbol
    type: FieldType


class Serialization:
    """The saving rules, for one piece of work. It keeps the types that it has met, which may contain themselves."""

    def __init__(self, resolver: Resolver, evaluator: Evaluator) -> None:
        self._resolver = resolver
        self._evaluator = evaluator
        self._initializers = Initializers(evaluator)
        self._structs: dict[str, FieldType] = {}
        self._depth = 0

    def members(self, owner: Symbol) -> Iterator[SavedMember]:
        """A component saves what is marked [Property]; anything else, its public properties."""
        lineage = self._resolver.lineage(owner)
        needs_mark = not lineage[-1].parts and lineage[-1].name != RESOURCE
        found: dict[str, tuple[Field | Property, Scope]] = {}
        for member, scope in (each for type in reversed(lineage) for each in type.members()):
            if isinstance(member, Field | Property) and not member.modifiers & {"static", "const"}:
                key = self._key(member, scope, needs_mark)
                if attributes(member, "JsonIgnore"):
                    found.pop(key, None)
                elif _is_saved(member, needs_mark) or (key in found and "override" in member.modifiers):
                    found[key] = member, scope
        for key, (member, scope) in found.items():
            declared = self._resolver.resolve(member.type, scope)
            type = replace(self.type_of(declared), notes=self._notes(member, scope))
            # The engine fills a tag set or the like in place, and an override may add only its getter.
            if isinstance(member, Property) and type.kind in _SET_WHOLE and "override" not in member.modifiers:
                type = replace(type, has_setter=any(each.kind != "get" for each in member.accessors))
            kept, home = _storage(member, scope)
            is_fixed = kept and not any(set_by_constructor(lineage, each.name) for each in (member, kept))
            value = self._initializers.value(kept.initializer, home, type) if kept and is_fixed else NOT_KNOWN
            is_known = value is not NOT_KNOWN
            yield SavedMember(
                key, member, declared, replace(type, default=value if is_known else None, default_known=is_known)
            )

    def extension(self, resource: Symbol) -> str:
        """A resource's extension, from `[AssetType(Extension = "x")]` or `[GameResource("Title", "x", ...)]`."""
        for attribute, scope in (*resource.attributes("AssetType"), *resource.attributes(RESOURCE)):
            named = [value for name, value in attribute.named if name.lower() == "extension"]
            for said in named or attribute.arguments[1:2]:
                return str(self._evaluator.constant(said, scope) or "").lower()
        return ""

    def type_of(self, type: Symbol) -> FieldType:
        if type.name == NULLABLE:
            inner = self.type_of(type.arguments[0])
            name = inner.name if inner.nullable else f"{inner.name}?"
            return replace(inner, name=name, nullable=True, default=None, default_known=True)
        if type.name in _LISTS and not type.parts and len(type.arguments) == 1:
            return list_of(self.type_of(type.arguments[0]))
        if type.kind == "enum":
            return self._enum(type)
        root = self._resolver.lineage(type)[-1]
        if not root.parts and is_component(root.name):
            return FieldType("component", type.name, nullable=True)
        if type.parts and root.name == RESOURCE:
            return FieldType("resource", type.name, nullable=True, extension=self.extension(type))
        if not type.parts:
            return _engines(type)
        is_plain = root.parts and type.kind not in ("interface", "delegate") and not type.has_modifier("abstract")
        return self._struct(type) if is_plain and not self._converts_itself(type) else _unknown(type)

    def _converts_itself(self, type: Symbol) -> bool:
        bases = (
            self._resolver.resolve(base, Scope(part, type)) for part in type.parts for base in part.declaration.bases
        )
        return bool(type.attributes("JsonConverter")) or any(base.name.startswith("IJson") for base in bases)

    def _struct(self, type: Symbol) -> FieldType:
        key = type.spelled(in_full=True)
        if key not in self._structs:
            if self._depth > _DEEPEST or type.parts[0].declaration.parameters:
                return _unknown(type)
            members: dict[str, FieldType] = {}
            blank: dict[str, Json] = {}
            is_class = "struct" not in type.kind
            self._structs[key] = FieldType("struct", type.spelled(), nullable=is_class, members=members, blank=blank)
            self._depth += 1
            members |= {each.key: each.type for each in self.members(type)}
            blank |= {name: member.default for name, member in members.items() if member.default_known}
            self._depth -= 1
        return self._structs[key]

    def _enum(self, type: Symbol) -> FieldType:
        options = self._evaluator.options(type)
        if options is None:
            return _unknown(type)
        enum = FieldType("enum", type.name, options=options, flags=bool(type.attributes("Flags")))
        return replace(enum, default=enum_name(0, enum) or 0)

    def _key(self, member: Field | Property, scope: Scope, is_of_component: bool) -> str:
        if isinstance(member, Property) and member.interface:
            return f"{self._resolver.resolve(member.interface, scope).full_name}.{member.name}"
        renamed = [] if is_of_component else self._evaluator.arguments(member, "JsonPropertyName", scope)
        return str(renamed[0]) if renamed and renamed[0] else member.name

    def _notes(self, member: Field | Property, scope: Scope) -> dict[str, Json]:
        notes: dict[str, Json] = {"tooltip": member.summary} if member.summary else {}
        for attribute, note in _NOTES.items():
            if (texts := self._evaluator.arguments(member, attribute, scope)) and isinstance(texts[0], str):
                notes[note] = texts[0]
        bounds = zip(("min", "max"), self._evaluator.arguments(member, "Range", scope), strict=False)
        if known := {name: json_number(bound) for name, bound in bounds if isinstance(bound, int | float)}:
            notes["range"] = known
        return notes | ({"hideInInspector": True} if attributes(member, "Hide") else {})


def _storage(member: Field | Property, scope: Scope) -> tuple[Field | Property | None, Scope]:
    """What holds a member's value: itself, or the field of the same type that its getter only returns."""
    if isinstance(member, Field) or member.is_auto:
        return member, scope
    given = next((each.gives for each in member.accessors if each.kind == "get"), "")
    if given in (OWN_FIELD, "field"):
        return member, scope
    for each, home in scope.owner.members() if given else ():
        if (
            isinstance(each, Field)
            and (each.name, each.type) == (given, member.type)
            and "static" not in each.modifiers
        ):
            return each, home
    return None, scope


def _is_saved(member: Field | Property, needs_mark: bool) -> bool:
    if needs_mark:
        return bool(attributes(member, "Property"))
    return bool(attributes(member, "JsonInclude")) or (isinstance(member, Property) and "public" in member.modifiers)


def _engines(type: Symbol) -> FieldType:
    if type.name in ("Action", "Func"):
        return BASIC_TYPES["Action"]
    if type.name == "Dictionary":
        return replace(BASIC_TYPES["json"], name=type.spelled())
    known = catalogue.named_type(type.name)
    if known is None or type.name in _NO_CLASSES:
        return _unknown(type)
    # Without `new`, a struct is all zeros and a class is null.
    return replace(known, default=None) if known.kind == "struct" else known


def _unknown(type: Symbol) -> FieldType:
    return replace(UNKNOWN, name=type.spelled(), default_known=False)
