"""A member's initializer as the engine saves its value."""

import math
from dataclasses import replace

from scenewright.engines.sbox.values import scalars
from scenewright.engines.sbox.values.field_types import FieldType
from scenewright.formats.csharp.evaluation import Evaluator
from scenewright.formats.csharp.symbols import Scope
from scenewright.formats.csharp.syntax import ArrayType, Constant, Default, Expression, Name, New
from scenewright.formats.csharp.vectors import vector_of
from scenewright.regexes import regex
from scenewright.values import Json
from scenewright.values.scalars import single

NOT_KNOWN = object()
"""The value of an initializer that cannot be worked out exactly."""

_NAMED_VECTORS: dict[str, list[float]] = {
    **{f"Vector{size}.{name}": [one] * size for size in (2, 3, 4) for one, name in enumerate(("Zero", "One"))},
    "Vector3.Forward": [1, 0, 0],
    "Vector3.Left": [0, 1, 0],
    "Vector3.Up": [0, 0, 1],
    "Vector3.Backward": [-1, 0, 0],
    "Vector3.Right": [0, -1, 0],
    "Vector3.Down": [0, 0, -1],
    "Rotation.Identity": [0, 0, 0, 1],
    "Angles.Zero": [0, 0, 0],
    "Color.Transparent": [0, 0, 0, 0],
    "Color.White": [1, 1, 1, 1],
    "Color.Black": [0, 0, 0, 1],
    "Color.Gray": [0.5, 0.5, 0.5, 1],
    "Color.Red": [1, 0, 0, 1],
    "Color.Green": [0, 1, 0, 1],
    "Color.Blue": [0, 0, 1, 1],
    "Color.Yellow": [1, 1, 0, 1],
    "Color.Cyan": [0, 1, 1, 1],
    "Color.Magenta": [1, 0, 1, 1],
}
_LARGEST = 3.4e38
_HEX_COLOR = regex(r"#[0-9a-fA-F]{6}")


class Initializers:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator

    def value(self, expression: Expression | None, scope: Scope, type: FieldType) -> Json:
        if expression is not None:
            expression, scope = self._evaluator.reduce(expression, scope)
        if expression is None or expression in (Default(), Constant(None, "null")):
            return _zero(type)
        match type.kind, expression:
            case "vector", Constant(str(text)) if type.name == "Color" and _HEX_COLOR.fullmatch(text):
                return scalars.saved_vector(text, type, None)
            case "vector", _:
                return self._vector(expression, scope, type)
            case "list", New(made, arguments, (), items) if type.item and (items or not arguments):
                values = [self.value(each, scope, type.item) for each in items]
                is_copy = arguments and not isinstance(made, ArrayType)
                return NOT_KNOWN if is_copy or any(each is NOT_KNOWN for each in values) else values
            case "struct", New(_, (), named, ()) if type.blank and all(name in type.members for name, _ in named):
                given = {name: self._member(each, scope, type.members[name]) for name, each in named}
                merged = {**type.blank, **given}
                is_known = all(each is not NOT_KNOWN for each in given.values())
                return {name: merged[name] for name in type.members if name in merged} if is_known else NOT_KNOWN
            case "json", New(_, (), (), ()) if type.name.startswith("Dictionary"):
                return {}
            case "varying", _ if type.item:
                return self.value(expression, scope, type.item)
            case "string", Constant(int() | float() as number) if type.name == "RangedFloat":
                return scalars.saved_text(number, type)
            case "tags", New(_, (), (), ()):
                return ""
            case "enum", Name(name) if name.rpartition(".")[2] in type.options and type.name in name.split("."):
                return name.rpartition(".")[2]
            case _, Constant(value):
                return _scalar(value, type)
        return NOT_KNOWN

    def _member(self, expression: Expression, scope: Scope, type: FieldType) -> Json:
        """The member's type carries the member's own default, which `default` would not give."""
        return NOT_KNOWN if expression == Default() else self.value(expression, scope, replace(type, default=None))

    def _vector(self, expression: Expression, scope: Scope, type: FieldType) -> Json:
        numbers = vector_of(expression, scope, self._evaluator, lambda name: _NAMED_VECTORS.get(name.name))
        if numbers and type.name.startswith("Vector") and len(numbers) == 1:
            numbers *= len(type.axes)
        if numbers and type.name.startswith("Color") and len(numbers) == 3:
            numbers = [*numbers, 1]
        if numbers is None or len(numbers) != len(type.axes) or not all(abs(each) < _LARGEST for each in numbers):
            return NOT_KNOWN
        if type.name.startswith("Rotation") and not any(numbers):
            return NOT_KNOWN
        return scalars.saved_vector(dict(zip(type.axes, numbers, strict=True)), type, None)


def _zero(type: FieldType) -> Json:
    """What C# gives a member that nothing is assigned to."""
    if not type.default_known or type.name == "Rotation":
        return NOT_KNOWN
    if type.kind != "struct" or type.nullable or type.default is not None:
        return type.default
    # Without `new`, a struct's own initializers do not run.
    is_zero = all(value in (None, False, "0,0", "0,0,0", "0,0,0,0") for value in type.blank.values())
    return dict(type.blank) if is_zero and type.blank.keys() == type.members.keys() else NOT_KNOWN


def _scalar(value: bool | int | float | str | None, type: FieldType) -> Json:
    match type.kind, value:
        case ("bool", bool()) | ("string", str()) | ("int", int()):
            return value
        case "float", int() | float() as number if math.isfinite(number) and abs(number) < _LARGEST:
            return scalars.saved_float(number if type.name.startswith("double") else single(number), type, None)
        case "enum", int() as number:
            return scalars.enum_name(number, type) or number
    return NOT_KNOWN
