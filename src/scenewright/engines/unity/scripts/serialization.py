"""Unity's rules for which fields of a class are saved, and as what."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from enum import Enum

from scenewright.engines.unity.catalogue import Version
from scenewright.engines.unity.catalogue.row_types import SCALARS, named_type
from scenewright.engines.unity.documents.data import Raw
from scenewright.engines.unity.scripts import engine_types
from scenewright.engines.unity.scripts.initializers import Initializers
from scenewright.engines.unity.scripts.packages import Packages
from scenewright.engines.unity.values.field_types import FieldType
from scenewright.engines.unity.values.managed_objects import REGISTRY
from scenewright.engines.unity.values.shapes import default_of
from scenewright.formats.csharp.declarations import Field, Property
from scenewright.formats.csharp.evaluation import Evaluator, set_by_constructor
from scenewright.formats.csharp.resolver import Resolver, is_interface
from scenewright.formats.csharp.symbols import ARRAY, NULLABLE, OTHER, Scope, Symbol, attributes
from scenewright.frozen import frozen
from scenewright.values import Json
from scenewright.values.scalars import json_number

_GENERICS_ARE_SAVED: Version = (2020, 1, 0)
_DICTIONARIES_ARE_SAVED: Version = (6000, 6, 0)
_DEEPEST = 10


class Untyped(Enum):
    NOT_SAVED = 0
    UNKNOWN = 1


@frozen
class SavedField:
    key: str
    member: Field | Property
    """A property stands for its backing field, and has that field's attributes."""
    declared: Symbol
    type: FieldType | None
    """None where it is not known, nor then whether Unity saves the field at all."""


class Serialization:
    """The saving rules, for one piece of work. It keeps the types that it has met, which may contain themselves."""

    def __init__(
        self,
        resolver: Resolver,
        evaluator: Evaluator,
        version: Version,
        event_name: Callable[[Symbol], str],
        managed_reference: Callable[[Symbol], FieldType],
        packages: Packages,
    ) -> None:
        self._packages = packages
        self._managed_reference = managed_reference
        self._resolver = resolver
        self._evaluator = evaluator
        self._version = version
        self._event_name = event_name
        self.initializers = Initializers(evaluator, resolver, self.source_of)
        self._structs: dict[str, FieldType] = {}
        self._sources: dict[int, tuple[Symbol, FieldType]] = {}
        self._unfinished: list[str] = []
        self.has_managed_references = False

    def fields(self, owner: Symbol) -> Iterator[SavedField]:
        """A class's fields in the order that they are saved: those of bases first."""
        lineage = self._resolver.lineage(owner)
        for key, member, scope in self.marked_fields(owner):
            marks = {each.name for each in member.attributes}
            declared = self._resolver.resolve(member.type, scope)
            type = self._managed(declared) if "SerializeReference" in marks else self.type_of(declared)
            if "SerializeField" in marks and self.entry_of(declared):
                type = self._dictionary(declared)
            if type is Untyped.UNKNOWN:
                yield SavedField(key, member, declared, None)
            elif isinstance(type, FieldType):
                is_fixed = not set_by_constructor(lineage, member.name) and not self._is_unfinished(declared)
                yield SavedField(key, member, declared, self._described(type, member, scope, is_fixed))

    def marked_fields(self, owner: Symbol) -> Iterator[tuple[str, Field | Property, Scope]]:
        """The fields that are saved if their type can be, each with its key."""
        lineage = self._resolver.lineage(owner)
        for member, scope in (found for type in reversed(lineage) for found in type.members()):
            if isinstance(member, Property) and member.is_auto and any(each.kind == "set" for each in member.accessors):
                own = tuple(each for each in member.attributes if each.target == "field")
                key = f"<{member.name}>k__BackingField"
                member = replace(member, attributes=own, modifiers=member.modifiers - {"public"})
            elif isinstance(member, Field):
                key = member.name
            else:
                continue
            marks = {each.name for each in member.attributes}
            if "NonSerialized" in marks or member.modifiers & {"static", "const", "readonly"}:
                continue
            if "public" in member.modifiers or marks & {"SerializeField", "SerializeReference"}:
                yield key, member, scope

    def type_of(self, type: Symbol) -> FieldType | Untyped:
        if item := _item_of(type):
            inner = Untyped.NOT_SAVED if _item_of(item) else self.type_of(item)
            return _list_of(inner) if isinstance(inner, FieldType) else inner
        if type.name == NULLABLE:
            inner = self.type_of(type.arguments[0])
            is_value = type.arguments[0].kind in ("struct", "enum") or not type.arguments[0].parts
            is_class = isinstance(inner, FieldType) and (inner.kind in ("reference", "list", "string") or not is_value)
            return inner if is_class or inner is Untyped.UNKNOWN else Untyped.NOT_SAVED
        if type.kind == "enum":
            return self._enum(type)
        root = self._resolver.lineage(type)[-1]
        if self._is_object(root):
            return FieldType("reference", type.name)
        if not type.parts and (value := engine_types.value_type(type.name, self._version)):
            return value
        if type.name == OTHER or is_interface(type) or (not type.parts and engine_types.is_never_saved(type)):
            return Untyped.NOT_SAVED
        packaged = self._packaged(root, root.arguments if root is type else ())
        if packaged and (not type.parts or not packaged[0].is_declared):
            return Untyped.NOT_SAVED if packaged[1] else packaged[0]
        has_unknown_base = not (
            root.parts or packaged or engine_types.is_event(root) or engine_types.is_never_saved(root)
        )
        if has_unknown_base and root.name != "List":
            return Untyped.UNKNOWN
        if type.parts and (not type.attributes("Serializable") or type.has_modifier("abstract")):
            return Untyped.NOT_SAVED
        if type.arguments and self._version < _GENERICS_ARE_SAVED:
            return Untyped.NOT_SAVED
        return self._event(type, root) if engine_types.is_event(root) else self.struct(type)

    def struct(self, type: Symbol) -> FieldType | Untyped:
        key = type.spelled(in_full=True)
        if key not in self._structs:
            if len(self._unfinished) > _DEEPEST:
                return Untyped.UNKNOWN
            members: dict[str, FieldType] = {}
            default: dict[str, Raw] = {}
            untyped: set[str] = set()
            root = self._resolver.lineage(type)[-1]
            self._structs[key] = FieldType(
                "struct",
                type.spelled(),
                members=members,
                default=default,
                is_declared=True,
                is_from_source=not self._packaged(root, ()) and self._resolver.is_settled(type),
                untyped=untyped,
            )
            self._sources[id(members)] = type, self._structs[key]
            self._unfinished.append(key)
            if inherited := self._packaged(root, root.arguments):
                members |= self.inherited(type, inherited[0].members)
                untyped.update(inherited[0].untyped)
            saved = list(self.fields(type))
            members |= {each.key: each.type for each in saved if each.type}
            untyped |= {each.key for each in saved if not each.type}
            default |= {name: member.default for name, member in members.items() if member.default_known}
            self._unfinished.pop()
        return self._structs[key]

    def entry_of(self, type: Symbol) -> dict[str, Symbol]:
        """The members of a dictionary's entries, as in the engine's `SerializedKeyValue`. Empty for any other type."""
        is_saved = type.name == "Dictionary" and not type.parts and self._version >= _DICTIONARIES_ARE_SAVED
        return dict(zip(("key", "value"), type.arguments, strict=False)) if is_saved else {}

    def _dictionary(self, type: Symbol) -> FieldType | Untyped:
        types = {name: self.type_of(each) for name, each in self.entry_of(type).items()}
        members = {name: each for name, each in types.items() if isinstance(each, FieldType)}
        if len(members) != 2:
            return Untyped.UNKNOWN
        default = {name: default_of(member) for name, member in members.items() if member.default_known}
        entry = FieldType("struct", "KeyValuePair", members=members, default=default, is_declared=True)
        return FieldType("list", type.spelled(), item=entry)

    def inherited(self, type: Symbol, fields: Mapping[str, FieldType]) -> dict[str, FieldType]:
        """The fields of a base from a package's table, as a class that derives from it starts with them."""
        lineage = self._resolver.lineage(type)
        return {
            key: replace(field, default_known=False) if set_by_constructor(lineage, key) else field
            for key, field in fields.items()
            if key != REGISTRY
        }

    def _is_object(self, root: Symbol) -> bool:
        return bool(engine_types.object_class(root) or self._packages.object_class(root))

    def _packaged(self, type: Symbol, given: Sequence[Symbol]) -> tuple[FieldType, bool] | None:
        if type.parts or engine_types.is_engines(type.name):
            return None
        arguments = [each if isinstance(each, FieldType) else None for each in map(self.type_of, given)]
        return self._packages.value_type(type, arguments)

    def source_of(self, type: FieldType) -> tuple[Symbol, FieldType] | None:
        """The class of a struct that was read here, and its plain type. All copies of a type share their members."""
        return self._sources.get(id(type.members))

    def _is_unfinished(self, type: Symbol) -> bool:
        return type.spelled(in_full=True) in self._unfinished

    def _managed(self, type: Symbol) -> FieldType | Untyped:
        item = _item_of(type)
        # Unity ignores the attribute on its own objects, which are references anyway.
        if self._is_object(self._resolver.lineage(item or type)[-1]):
            return self.type_of(type)
        self.has_managed_references = True
        reference = self._managed_reference(item or type)
        return _list_of(reference) if item else reference

    def _enum(self, type: Symbol) -> FieldType | Untyped:
        options, storage = self._evaluator.options(type), SCALARS.get(self._evaluator.storage(type))
        if storage is None or storage.size > 4:
            return Untyped.UNKNOWN
        if options is None:
            return replace(storage, name=type.name)
        return replace(storage, kind="enum", name=type.name, options=options, flags=bool(type.attributes("Flags")))

    def _event(self, type: Symbol, root: Symbol) -> FieldType:
        event = named_type("UnityEvent", self._version)
        notes = {"arguments": [each.spelled() for each in root.arguments]} if root.arguments else {}
        default = dict(event.default or {})
        if "m_TypeName" in default:
            default["m_TypeName"] = f"{self._event_name(type)}, Version=0.0.0.0, Culture=neutral, PublicKeyToken=null"
        return replace(event, default=default, notes=notes)

    def _described(self, type: FieldType, member: Field | Property, scope: Scope, is_fixed: bool) -> FieldType:
        value = self.initializers.value(member.initializer, scope, type) if is_fixed else None
        former = self._evaluator.arguments(member, "FormerlySerializedAs", scope)
        notes = {**type.notes, **self._notes(member, scope)}
        if bounds := self.initializers.bounds(member.initializer, scope, type):
            notes["range"] = {name: json_number(bound) for name, bound in bounds.items()}
        type = replace(type, notes=notes, former=tuple(map(str, former)))
        if value is None or value == {}:
            return replace(type, default={} if type.is_declared else type.default, default_known=False)
        return replace(type, default=value)

    def _notes(self, member: Field | Property, scope: Scope) -> dict[str, Json]:
        notes: dict[str, Json] = {}
        for attribute in ("Tooltip", "Header"):
            if texts := [each for each in self._evaluator.arguments(member, attribute, scope) if isinstance(each, str)]:
                notes[attribute.lower()] = texts[-1]
        for attribute in ("Min", "Range"):
            bounds = zip(("min", "max"), self._evaluator.arguments(member, attribute, scope), strict=False)
            if known := {name: json_number(bound) for name, bound in bounds if isinstance(bound, int | float)}:
                notes["range"] = known
        return notes | ({"hideInInspector": True} if attributes(member, "HideInInspector") else {})


def _item_of(type: Symbol) -> Symbol | None:
    is_list = type.name == ARRAY or (type.name == "List" and not type.parts and len(type.arguments) == 1)
    return type.arguments[0] if is_list else None


def _list_of(item: FieldType) -> FieldType:
    return FieldType("list", f"{item.name}[]", item=item)
