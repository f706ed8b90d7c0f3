"""Types and expressions as small trees. Names are as written: nothing here is resolved."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class NamedType:
    name: str
    """Dotted if it was qualified, without `global::`. Keywords such as `int` stay keywords."""
    arguments: tuple["Type", ...] = ()
    """Type arguments, those of outer types first."""


@dataclass(frozen=True, slots=True)
class ArrayType:
    element: "Type"
    rank: int = 1


@dataclass(frozen=True, slots=True)
class NullableType:
    inner: "Type"


@dataclass(frozen=True, slots=True)
class Opaque:
    """A type or expression of any other kind."""

    text: str


Type = NamedType | ArrayType | NullableType | Opaque


@dataclass(frozen=True, slots=True)
class Constant:
    value: bool | int | float | str | None
    type: str
    """The C# keyword: int, uint, long, ulong, float, double, decimal, bool, char, string or null."""


@dataclass(frozen=True, slots=True)
class Name:
    """`A` or `A.B.C`."""

    name: str


@dataclass(frozen=True, slots=True)
class Operation:
    """An operator with one or two operands, not all of them constant. `constants.fold` can finish it."""

    operator: str
    operands: tuple["Expression", ...]


@dataclass(frozen=True, slots=True)
class Cast:
    type: Type
    operand: "Expression"


@dataclass(frozen=True, slots=True)
class TypeOf:
    type: Type


@dataclass(frozen=True, slots=True)
class Default:
    """`default` or `default(T)`."""


@dataclass(frozen=True, slots=True)
class New:
    """A new object, array or collection: `new T(a) { B = b }`, `new(a)`, `new T[3]`, `{ a, b }` or `[a, b]`."""

    type: Type | None = None
    arguments: tuple["Expression", ...] = ()
    """For an array, its stated lengths."""
    named: tuple[tuple[str, "Expression"], ...] = ()
    """Named arguments, then the members that the initializer sets."""
    items: tuple["Expression", ...] = ()


Expression = Constant | Name | Operation | Cast | TypeOf | Default | New | Opaque
