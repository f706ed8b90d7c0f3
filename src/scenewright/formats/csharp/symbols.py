"""Types as the compiler understands them, once their names are resolved."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from scenewright.formats.csharp.declarations import Attribute, Declaration, SourceFile, TypeDeclaration
from scenewright.frozen import frozen

ARRAY, NULLABLE, OTHER = "[]", "?", "(other)"
"""The names of what is no named type. The first two have one argument; the last is a tuple, a `[,]` or the like."""


@dataclass(frozen=True, slots=True, eq=False)
class TypePart:
    """One declaration of a type."""

    path: str
    file: SourceFile
    declaration: TypeDeclaration


@dataclass(eq=False)
class Symbol:
    name: str
    """Short. A primitive's is its keyword."""
    arguments: tuple["Symbol", ...] = ()
    parts: tuple[TypePart, ...] = ()
    """Empty for a type whose source is not in the project."""
    bindings: Mapping[str, "Symbol"] = field(default_factory=dict)
    """What its type parameters, and those of the types around it, stand for."""
    homes: tuple[str, ...] = ()
    """Without a source: the namespace or class that it was said to be in, or else every namespace in scope."""
    text: str = ""
    """How an `OTHER` was written."""
    lineage: list["Symbol"] | None = None
    """Kept here by `Resolver.lineage`."""

    @property
    def kind(self) -> str:
        return self.parts[0].declaration.kind if self.parts else ""

    @property
    def namespace(self) -> str:
        return self.parts[0].declaration.namespace if self.parts else ""

    @property
    def full_name(self) -> str:
        return self.parts[0].declaration.full_name if self.parts else self.name

    @property
    def is_generic(self) -> bool:
        return any(part.declaration.type_parameters for part in self.parts)

    def has_modifier(self, modifier: str) -> bool:
        return any(modifier in part.declaration.modifiers for part in self.parts)

    def attributes(self, name: str) -> list[tuple[Attribute, "Scope"]]:
        return [(each, Scope(part, self)) for part in self.parts for each in attributes(part.declaration, name)]

    def members(self) -> Iterator[tuple[Declaration, "Scope"]]:
        for part in self.parts:
            scope = Scope(part, self)
            yield from ((member, scope) for member in part.declaration.members)

    def spelled(self, *, in_full: bool = False) -> str:
        arguments = [each.spelled(in_full=in_full) for each in self.arguments]
        if self.name in (ARRAY, NULLABLE):
            return arguments[0] + self.name
        name = self.text or (self.full_name if in_full else self.name)
        return f"{name}<{', '.join(arguments)}>" if arguments else name


@frozen
class Scope:
    """Where a name was written."""

    part: TypePart
    owner: Symbol


def attributes(declaration: Declaration, name: str) -> list[Attribute]:
    return [each for each in declaration.attributes if each.name == name]


def declaring(types: Iterable[Symbol], name: str) -> tuple[Declaration, Scope] | None:
    """The first member of this name."""
    return next((found for type in types for found in type.members() if found[0].name == name), None)
