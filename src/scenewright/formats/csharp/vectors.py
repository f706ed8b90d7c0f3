"""Initializers of vectors and colours, as lists of numbers."""

import operator
from collections.abc import Callable

from scenewright.formats.csharp.evaluation import Evaluator
from scenewright.formats.csharp.symbols import Scope
from scenewright.formats.csharp.syntax import Constant, Expression, Name, New, Operation
from scenewright.values.scalars import single

_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_LARGEST = 1e18


def vector_of(
    expression: Expression, scope: Scope, evaluator: Evaluator, named: Callable[[Name], list[float] | None]
) -> list[float] | None:
    """A constructor's arguments, what `named` knows (`Vector3.up`), or arithmetic on those. A number is one item."""
    expression, scope = evaluator.reduce(expression, scope)
    match expression:
        case Constant(int() | float() as number):
            return [number]
        case Name():
            return named(expression)
        case New(_, arguments, (), ()) if arguments:
            numbers = [given for each in arguments if (given := evaluator.number(each, scope)) is not None]
            return numbers if len(numbers) == len(arguments) else None
        case Operation("-", (operand,)):
            inner = vector_of(operand, scope, evaluator, named)
            return inner and [-float(number) for number in inner]
        case Operation(symbol, (left, right)) if symbol in _ARITHMETIC:
            a, b = (vector_of(each, scope, evaluator, named) for each in (left, right))
            # A constructor may fill in members, as a colour's does its alpha, so only named vectors are whole.
            if a and b and not any(isinstance(evaluator.reduce(each, scope)[0], New) for each in (left, right)):
                return _combined(symbol, a * len(b) if len(a) == 1 else a, b * len(a) if len(b) == 1 else b)
    return None


def _combined(symbol: str, a: list[float], b: list[float]) -> list[float] | None:
    if len(a) != len(b) or (symbol == "/" and 0 in b) or max(map(abs, a + b)) > _LARGEST:
        return None
    return [_ARITHMETIC[symbol](single(x), single(y)) for x, y in zip(a, b, strict=True)]
