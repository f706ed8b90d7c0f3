"""Types and expressions as small trees. Names are as written: nothing here is resolved."""

from scenewright.frozen import frozen


@frozen
class NamedType:
    name: str
    """Dotted if it was qualified, without `global::`. Keywords such as `int` stay keywords."""
    arguments: tuple["Type", ...] = ()
    """Type arguments, those of outer types first."""


@frozen
class ArrayType:
    element: "Type"
    rank: int = 1


@frozen
class NullableType:
    inner: "Type"


@frozen
class Opaque:
    """A type or expression of any other kind."""

    text: str


Type = NamedType | ArrayType | NullableType | Opaque


@frozen
class Constant:
    value: bool | int | float | str | None
    type: str
    """The C# keyword: int, uint, long, ulong, float, double, decimal, bool, char, string or null."""


@frozen
class Name:
    """`A` or `A.B.C`."""

    name: str


@frozen
class Operation:
    """An operator with one or two operands, not all of them constant. `constants.fold` can finish it."""

    operator: str
    operands: tuple["Expression", ...]


@frozen
class Cast:
    type: Type
    operand: "Expression"


@frozen
class TypeOf:
    type: Type


@frozen
class Default:
    """`default` or `default(T)`."""


@frozen
class New:
    """A new object, array or collection: `new T(a) { B = b }`, `new(a)`, `new T[3]`, `{ a, b }` or `[a, b]`."""

    type: Type | None = None
    arguments: tuple["Expression", ...] = ()
    """For an array, its stated lengths."""
    named: tuple[tuple[str, "Expression"], ...] = ()
    """Named arguments, then the members that the initializer sets."""
    items: tuple["Expression", ...] = ()


Expression = Constant | Name | Operation | Cast | TypeOf | Default | New | Opaque
