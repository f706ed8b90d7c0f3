"""Constant arithmetic as C# does it: integers wrap at their width, and divide toward zero."""

import math
import operator
from collections.abc import Callable
from typing import Any

from scenewright.formats.csharp.syntax import Cast, Constant, Expression, Name, NamedType, Operation

INTEGER_RANGES = {
    name: range(-(2 ** (bits - 1)), 2 ** (bits - 1)) if signed else range(2**bits)
    for bits, names in ((8, "byte sbyte"), (16, "ushort short"), (32, "uint int"), (64, "ulong long"))
    for signed, name in enumerate(names.split())
}
_REALS = ("decimal", "double", "float")
_PROMOTIONS = (*_REALS, "ulong", "long", "uint", "int")
_LIMITS = {
    **{f"{name}.MinValue": Constant(values[0], name) for name, values in INTEGER_RANGES.items()},
    **{f"{name}.MaxValue": Constant(values[-1], name) for name, values in INTEGER_RANGES.items()},
    "float.MaxValue": Constant(3.4028235e38, "float"),
    "float.MinValue": Constant(-3.4028235e38, "float"),
    "float.PositiveInfinity": Constant(math.inf, "float"),
    "float.NegativeInfinity": Constant(-math.inf, "float"),
    "string.Empty": Constant("", "string"),
}
_UNARY: dict[str, Callable[[Any], Any]] = {"-": operator.neg, "+": operator.pos, "~": operator.invert}
_BINARY = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_BINARY |= {"|": operator.or_, "&": operator.and_, "^": operator.xor}


def fold(expression: Expression, lookup: Callable[[str], Constant | None] = lambda _name: None) -> Expression:
    """A `Constant` if the expression and the names that `lookup` knows give one, or else the expression itself."""
    match expression:
        case Name(name):
            return _LIMITS.get(name) or lookup(name) or expression
        case Cast(NamedType(name), operand) if name in INTEGER_RANGES or name in _REALS:
            inner = fold(operand, lookup)
            if isinstance(inner, Constant) and isinstance(number := _number(inner), int | float):
                return typed(number, name) if math.isfinite(number) else expression
        case Operation(symbol, operands):
            folded = [inner for operand in operands if isinstance(inner := fold(operand, lookup), Constant)]
            if len(folded) == len(operands):
                try:
                    return (_unary if len(folded) == 1 else _binary)(symbol, *folded)
                except (ArithmeticError, LookupError, TypeError, ValueError):
                    pass  # Not an operation that is understood, or not valid C#.
    return expression


def typed(number: float, type_name: str) -> Constant:
    if type_name in _REALS:
        return Constant(float(number), type_name)
    values = INTEGER_RANGES[type_name]
    return Constant((int(number) - values.start) % (values.stop - values.start) + values.start, type_name)


def _number(constant: Constant) -> Any:
    return ord(str(constant.value)) if constant.type == "char" else constant.value


def _promoted(*constants: Constant) -> str:
    types = {constant.type for constant in constants}
    if types & {"bool", "string", "null"}:
        raise TypeError
    widest = next((name for name in _PROMOTIONS if name in types), "int")
    return "long" if widest == "uint" and any(_number(constant) < 0 for constant in constants) else widest


def _unary(symbol: str, operand: Constant) -> Constant:
    if symbol == "!" and operand.type == "bool":
        return Constant(not operand.value, "bool")
    type_name = _promoted(operand)
    if symbol == "-" and type_name in ("uint", "ulong"):
        type_name = "long"
    return typed(_UNARY[symbol](_number(operand)), type_name)


def _binary(symbol: str, left: Constant, right: Constant) -> Constant:
    if symbol == "+" and "string" in (left.type, right.type) and {left.type, right.type} <= {"string", "char"}:
        return Constant(f"{left.value}{right.value}", "string")
    a, b, type_name = _number(left), _number(right), _promoted(left, right)
    if symbol in ("<<", ">>"):
        type_name = _promoted(left)
        b &= 63 if type_name.endswith("long") else 31
        return typed(a << b if symbol == "<<" else a >> b, type_name)
    if symbol in ("/", "%"):
        if type_name in _REALS:
            return typed(a / b if symbol == "/" else math.fmod(a, b), type_name)
        quotient = abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)
        return typed(quotient if symbol == "/" else a - quotient * b, type_name)
    return typed(_BINARY[symbol](a, b), type_name)
