"""What a C# file declares. Lines count from 1, and are those of the declared names."""

from collections.abc import Iterator

from scenewright.formats.csharp.syntax import Expression, New, Type
from scenewright.frozen import frozen

OWN_FIELD = "<field>"
"""The field that the compiler makes for a property."""


@frozen
class Using:
    target: Type
    alias: str | None
    is_static: bool
    is_global: bool
    line: int


@frozen
class Attribute:
    name: str
    """Without its namespace or its "Attribute" suffix."""
    arguments: tuple[Expression, ...]
    named: tuple[tuple[str, Expression], ...]
    target: str | None
    """`field` in `[field: SerializeField]`."""
    line: int


@frozen
class Declaration:
    name: str
    line: int
    modifiers: frozenset[str]
    attributes: tuple[Attribute, ...]
    summary: str
    """The `///` summary, as plain text on one line."""


@frozen
class Field(Declaration):
    """A field, or with the modifier `const`, a constant."""

    type: Type
    initializer: Expression | None


@frozen
class Accessor:
    kind: str
    """get, set or init."""
    modifiers: frozenset[str]
    stores: str = ""
    """The field, if all that it does is to put `value` there."""
    gives: str = ""
    """The field, if all that it does is to return that. `OWN_FIELD` if it has no body."""


@frozen
class Property(Declaration):
    type: Type
    initializer: Expression | None
    accessors: tuple[Accessor, ...]
    is_auto: bool
    returned: Expression | None
    """What follows its `=>`."""
    interface: Type | None
    """The interface that it implements explicitly."""


@frozen
class Parameter(Declaration):
    type: Type
    default: Expression | None


@frozen
class Method(Declaration):
    returns: Type
    type_parameters: tuple[str, ...]
    parameters: tuple[Parameter, ...]


@frozen
class Constructor:
    parameters: tuple[Parameter, ...]
    calls_this: bool
    """Whether it first calls another of its own class's, and not one of its base's."""
    passed: New
    """The arguments of that call."""
    assignments: tuple[tuple[str, Expression], ...]
    """Its own statements of the form `a = b`, each with its target as written."""
    only_assigns: bool


@frozen
class EnumMember(Declaration):
    value: int | None
    """None where it depends on a constant outside the enum. `initializer` then says how."""
    initializer: Expression | None


@frozen
class TypeDeclaration(Declaration):
    """One declaration: each part of a partial type is its own."""

    kind: str
    """class, struct, record, record struct, interface, enum or delegate."""
    namespace: str
    outer: tuple[str, ...]
    """The types that it is nested in, outermost first."""
    usings: tuple[Using, ...]
    """Those of this file that are in scope, outermost first."""
    type_parameters: tuple[str, ...]
    parameters: tuple[Parameter, ...]
    """Those of a primary constructor."""
    bases: tuple[Type, ...]
    """For an enum, its underlying type alone."""
    members: tuple["Field | Property | Method | EnumMember | TypeDeclaration", ...]
    """In the file's order."""
    constructor_names: frozenset[str]
    """The names in its parameterless constructor, with `*` if that calls other code."""
    constructors: tuple[Constructor, ...] = ()

    @property
    def full_name(self) -> str:
        return ".".join(filter(None, (self.namespace, *self.outer, self.name)))

    def with_nested(self) -> Iterator["TypeDeclaration"]:
        yield self
        for member in self.members:
            if isinstance(member, TypeDeclaration):
                yield from member.with_nested()


@frozen
class SyntaxProblem:
    line: int
    message: str


@frozen
class SourceFile:
    usings: tuple[Using, ...]
    """Those outside any namespace."""
    types: tuple[TypeDeclaration, ...]
    """Every type, each followed by those nested in it."""
    problems: tuple[SyntaxProblem, ...]
    """If there are any, declarations may be missing."""
