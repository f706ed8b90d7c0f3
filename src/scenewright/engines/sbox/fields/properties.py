"""Reading and writing the named properties of anything that is saved as a JSON object."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import field, replace

from scenewright.engines.sbox import catalogue
from scenewright.engines.sbox.documents.spelling import same
from scenewright.engines.sbox.fields.conversion import Converter
from scenewright.engines.sbox.fields.curves import curve_type
from scenewright.engines.sbox.values import scalars
from scenewright.engines.sbox.values.field_types import REFERENCE_KINDS, UNKNOWN, FieldType, effective, is_embedded
from scenewright.errors import InvalidArgument, NotFound, suggest
from scenewright.frozen import frozen
from scenewright.scene.properties import Step, edited_list, match_member, parse_property
from scenewright.scene.records import Change, Field, FieldKind, ListEdit
from scenewright.values import Json

_FIELD_KINDS: dict[str, FieldKind] = {
    **dict.fromkeys(REFERENCE_KINDS, "reference"),
    "bool": "bool",
    "int": "int",
    "float": "float",
    "number": "number",
    "string": "string",
    "enum": "enum",
    "vector": "vector",
    "tags": "list",
    "struct": "struct",
    "list": "list",
}
_JSON_FORMS = {
    **dict.fromkeys(("int", "float", "number"), "number"),
    **dict.fromkeys(("object", "component", "reference"), "link"),
    **dict.fromkeys(("string", "tags", "resource", "vector"), "text"),
    **{kind: kind for kind in ("bool", "struct", "list")},
}
"""The kinds that are left out are saved in several forms."""

_NOT_EVALUATED = "It is not saved yet, and its value in the class's code cannot be worked out without running that."


@frozen
class Properties:
    label: Callable[[], str]
    """What they belong to, for messages."""
    values: Mapping[str, Json]
    """As saved. A declared property that is missing here has its default."""
    types: Mapping[str, FieldType]
    converter: Converter
    store: Callable[[str, Json], None]
    """Saves a changed top-level property."""
    hidden: frozenset[str] = frozenset()
    overridden: frozenset[str] = frozenset()
    aliases: Mapping[str, str] = field(default_factory=dict)
    saved_elsewhere: Callable[[], Mapping[str, FieldType]] | None = None
    """If it may have properties that are neither declared nor saved: those that others of its class have saved."""
    declared_in: str = ""
    """The C# file, if `types` are certain to be all that the engine loads."""

    def all(self) -> list[Field]:
        return [self._field(key, key, *self._top(key)) for key in {**self.values, **self.types}]

    def read(self, property: str) -> Field:
        key, steps = self._locate(property)
        return self._read(key, steps, *self._top(key))

    def serialized_name(self, property: str) -> str | None:
        """The top-level key that a property is in."""
        return match_member(str(parse_property(property)[0]), {**self.values, **self.types})

    def write(self, property: str, value: Json, value_type: str | None = None) -> Change:
        stated = _stated(value_type)

        def change(old: Json, declared: FieldType) -> Json:
            if self._is_retyped(old, declared) and self.converter.show(old, declared) != value:
                old = declared.default
            is_partial = isinstance(value, Mapping) and len(value) < min(len(declared.axes), 3)
            if is_partial and old is None and not declared.default_known:
                raise InvalidArgument(f"{_NOT_EVALUATED} Give all of {', '.join(declared.axes)}.")
            if old is None and not declared.default_known and (lacking := _members_left_out(value, declared)):
                raise InvalidArgument(f"{_NOT_EVALUATED} Give all of its members: {', '.join(lacking)} too.")
            new = self.converter.save(value, *self._settle(old, declared, stated))
            if stated is not None and stated.kind == "json":
                self._require_fit(old, declared, self.converter.type_of(new, UNKNOWN))
            return new

        return self._with_evidence(property)._change(property, change)

    def edit_list(self, property: str, edit: ListEdit) -> Change:
        stated, values = _stated(edit.value_type), edit.values

        def change(old: Json, declared: FieldType) -> Json:
            old = None if self._is_retyped(old, declared) else old
            type = self.converter.type_of(old, declared)
            if type.kind == "tags":
                return scalars.saved_tags(edited_list(scalars.tags_in(old), edit, values), old)
            if type.kind not in ("list", "unknown") and not isinstance(old, list):
                raise InvalidArgument(f"It is a {type.name}, not a list.")
            if old is None and not type.default_known:
                raise InvalidArgument(f"{_NOT_EVALUATED} Set the whole list first.")
            item = type.item or UNKNOWN
            if stated is not None and not item.known:
                wanted = stated.item or UNKNOWN if stated.kind == "list" else stated
                item, _ = self._settle(next((each for each in old or () if each is not None), None), item, wanted)
            added = list(map(self.converter.item_maker(item, old or ()), values)) if values else []
            return edited_list(old or [], edit, added)

        return self._with_evidence(property)._change(property, change)

    def _with_evidence(self, property: str) -> "Properties":
        """These properties with what other files tell. Not for reads: a search asks for a property that most lack."""
        if self.saved_elsewhere is None:
            return self
        key = self.serialized_name(property)
        if key is not None and (key in self.types or self.values[key] is not None):
            return self
        found = {key: type for key, type in self.saved_elsewhere().items() if self.values.get(key) is None}
        found = {key: replace(type, nullable=True) if key in self.values else type for key, type in found.items()}
        return replace(self, types={**found, **self.types})

    def _is_retyped(self, old: Json, declared: FieldType) -> bool:
        """Whether a value was saved when its property had another type, so that the engine no longer reads it."""
        # The engine reads vectors and tag sets in more forms than it writes.
        may_be_read = declared.kind in ("vector", "tags") and isinstance(old, str | list | dict)
        return (
            bool(self.declared_in) and declared.known and not may_be_read and effective(declared, old) is not declared
        )

    def _require_fit(self, old: Json, declared: FieldType, stated: FieldType) -> None:
        """The engine skips a value that is not of its property's type, and what is saved shows that type's form."""
        type = self.converter.type_of(old, declared)
        forms = [_JSON_FORMS.get(each.kind) for each in (type, stated)]
        is_empty = old == "" and stated.kind in REFERENCE_KINDS
        if None not in forms and forms[0] != forms[1] and not is_empty and not type.known:
            raise InvalidArgument(f"It is saved as a {type.name}, so the engine would not read a {stated.name} there.")

    def _settle(self, old: Json, declared: FieldType, stated: FieldType | None) -> tuple[FieldType, Json]:
        """The type to convert to, given what the caller says that it is, and the old value if it is of that type."""
        type = self.converter.type_of(old, declared)
        if stated is None:
            return type, old
        if stated.kind == "reference" and type.kind != "unknown":
            if type.kind not in REFERENCE_KINDS and old != "":
                raise InvalidArgument(f"It is a {type.name}, not a reference.")
            return (type, old) if type.kind in REFERENCE_KINDS or type.known else (stated, None)
        if type.known:
            return type, old
        self._require_fit(old, declared, stated)
        return stated, old if self.converter.type_of(old, stated) is stated else None

    def _change(self, property: str, change: Callable[[Json, FieldType], Json]) -> Change:
        key, steps = self._locate(property)
        old, type = self._top(key)
        if steps and self._is_unset(key):
            raise InvalidArgument(f"{key} of {self.label()} can only be set as a whole. {_NOT_EVALUATED}")
        before = self._read(key, steps, old, type)
        self.converter.new_items.clear()
        try:
            new = self.converter.replaced(old, type, steps, change)
        except (InvalidArgument, NotFound) as error:
            raise error.__class__(f"Cannot set {before.name} of {self.label()}. {error}") from None
        if same(new, old):
            return Change(before, before)
        self._require_loaded(key)
        self.store(key, new)
        is_gone = steps and type.kind == "tags" and len(scalars.tags_in(new)) < len(scalars.tags_in(old))
        notes = {"newItems": " ".join(self.converter.new_items)} if self.converter.new_items else {}
        return Change(before, self._read(key, () if is_gone else steps, new, type), notes)

    def _require_loaded(self, key: str) -> None:
        if not self.types.get(key, UNKNOWN).has_setter:
            raise InvalidArgument(f"{key} of {self.label()} has no setter, so the engine would not read a new value.")
        if self.declared_in and key not in self.types and key not in self.hidden:
            raise InvalidArgument(
                f"{key} of {self.label()} is a leftover: {self.declared_in} no longer has such a property, so the "
                f"engine would not read it.{suggest(key, self.types)}"
            )

    def _locate(self, property: str) -> tuple[str, list[Step]]:
        name, *steps = parse_property(property)
        names = {**self.values, **self.types}
        # A property that implements an interface explicitly has a dot in its name.
        for dotted in names if steps else ():
            if "." in dotted and f"{property}.".startswith((f"{dotted}.", f"{dotted}[")):
                return dotted, steps[dotted.count(".") :]
        key = match_member(str(name), names) or self.aliases.get(str(name).lower())
        if key is not None:
            return key, steps
        hint = (
            " Without its C#, only the properties that some file has saved are known. Set another once in the s&box "
            "editor, and it can be written from then on."
        )
        shown = [other for other in names if other not in self.hidden]
        # A renderer's colour is its Tint, which no spelling leads to.
        colours = [key for key in shown if self.types.get(key, UNKNOWN).name == "Color"]
        near = suggest(str(name), colours if colours and "colo" in str(name).lower() else shown)
        raise NotFound(f"{self.label()} has no property '{name}'.{near}{hint if self.saved_elsewhere else ''}")

    def _is_unset(self, key: str) -> bool:
        return key not in self.values and not self.types.get(key, UNKNOWN).default_known

    def _top(self, key: str) -> tuple[Json, FieldType]:
        type = self.types.get(key, UNKNOWN)
        return self.values.get(key, type.default), type

    def _read(self, key: str, steps: Sequence[Step], saved: Json, type: FieldType) -> Field:
        name = key
        for step in steps:
            try:
                found, saved, type = self.converter.member(saved, type, step)
            except (InvalidArgument, NotFound) as error:
                raise error.__class__(f"{name} of {self.label()}: {error}") from None
            name += f"[{found}]" if isinstance(found, int) else f".{found}"
        return self._field(name, key, saved, type)

    def _field(self, name: str, key: str, saved: Json, declared: FieldType) -> Field:
        type = self.converter.type_of(saved, declared)
        is_idle_hook = saved is None and (type.name == "Action" or key.startswith("OnComponent"))
        notes = {**declared.notes, **({"overridden": True} if key in self.overridden else {})}
        if saved is None and self._is_unset(key):
            notes["gap"] = _NOT_EVALUATED
        return Field(
            name,
            type.name,
            _kind(type, saved, self.converter),
            self.converter.show(saved, type),
            type_known=type.known,
            hidden=key in self.hidden or is_idle_hook,
            notes=notes,
        )


def _members_left_out(value: Json, type: FieldType) -> list[str]:
    """Of a struct, unless the rest has an evident default, as a transform's and a gradient's does."""
    if type.kind != "struct" or type.name in ("Transform", "Gradient") or not isinstance(value, Mapping):
        return []
    given = {match_member(str(name), type.members) for name in value}
    return [name for name, member in type.members.items() if name not in given and member.has_setter]


def _kind(type: FieldType, saved: Json, converter: Converter) -> FieldKind:
    if type.kind in ("varying", "json"):
        type = converter.type_of(saved, type.item or UNKNOWN)
    if type.kind == "curve":
        type = curve_type(type, saved)
    if is_embedded(saved, type):
        return "struct"
    return "color" if type.name == "Color" else _FIELD_KINDS.get(type.kind, "unknown")


def _stated(value_type: str | None) -> FieldType | None:
    if value_type is None:
        return None
    names = catalogue.type_names()
    type = catalogue.named_type(match_member(value_type, names) or value_type[:100])
    if type is None:
        raise InvalidArgument(
            f"'{value_type}' is not a valueType.{suggest(value_type, names)} Use Component for a component of the "
            "project's own, Resource for any asset, List<T> for a list, and json to save a value as it is given."
        )
    return type
