"""Initializers and attribute arguments, as far as they can be known without running the code."""

from collections.abc import Callable, Iterable

from scenewright.formats.csharp.constants import INTEGER_RANGES, fold, typed
from scenewright.formats.csharp.declarations import Declaration, EnumMember, Field, Property
from scenewright.formats.csharp.resolver import Resolver
from scenewright.formats.csharp.symbols import Scope, Symbol, attributes, declaring
from scenewright.formats.csharp.syntax import Cast, Constant, Expression, Name, NamedType, Operation

_DEEPEST = 32
_BEYOND_REACH = "*"


class Evaluator:
    def __init__(self, resolver: Resolver, engine_constant: Callable[[str], Constant | None]) -> None:
        self._resolver = resolver
        self._engine_constant = engine_constant
        self._following: list[Declaration] = []

    def reduce(self, expression: Expression, scope: Scope) -> tuple[Expression, Scope]:
        """An expression with constants followed and folded. What is left belongs to the scope that comes with it."""
        match expression:
            case Name(name) if found := self._member(name, scope):
                member, home = found
                if len(self._following) < _DEEPEST and not any(member is each for each in self._following):
                    self._following.append(member)
                    try:
                        return self._value_of(member, home) or (expression, scope)
                    finally:
                        self._following.pop()
            case Name(name):
                return fold(expression, self._engine_constant), scope
            case Cast(NamedType(name), operand) if name not in (*INTEGER_RANGES, "float", "double", "decimal"):
                return self.reduce(operand, scope)
            case Cast(type, operand):
                return fold(Cast(type, self.reduce(operand, scope)[0])), scope
            case Operation(operator, operands):
                return fold(Operation(operator, tuple(self.reduce(each, scope)[0] for each in operands))), scope
        return expression, scope

    def constant(self, expression: Expression, scope: Scope) -> bool | int | float | str | None:
        reduced = self.reduce(expression, scope)[0]
        return reduced.value if isinstance(reduced, Constant) else None

    def number(self, expression: Expression, scope: Scope) -> int | float | None:
        value = self.constant(expression, scope)
        return value if isinstance(value, int | float) and not isinstance(value, bool) else None

    def arguments(self, member: Declaration, attribute: str, scope: Scope) -> list[bool | int | float | str | None]:
        """The arguments of each such attribute on a member, one after the other."""
        given = (each.arguments or [value for _, value in each.named] for each in attributes(member, attribute))
        return [self.constant(argument, scope) for arguments in given for argument in arguments]

    def options(self, enum: Symbol) -> dict[str, int] | None:
        """An enum's members; None unless all their values are known."""
        options: dict[str, int] = {}
        value: int | float | None = -1
        for member, scope in enum.members():
            assert isinstance(member, EnumMember) and value is not None
            value = member.value if member.initializer or member.value is not None else value + 1
            value = self.number(member.initializer, scope) if value is None and member.initializer else value
            if not isinstance(value, int):
                return None
            options[member.name] = value
        return options

    def storage(self, enum: Symbol) -> str:
        """The keyword of an enum's underlying type."""
        part = enum.parts[0]
        return self._resolver.resolve(part.declaration.bases[0], Scope(part, enum)).name

    def _member(self, name: str, scope: Scope) -> tuple[Declaration, Scope] | None:
        owner, _, last = name.rpartition(".")
        if owner:
            return declaring(self._resolver.lineage(self._resolver.resolve(NamedType(owner), scope)), last)
        around = declaring(self._resolver.surroundings(scope), last)
        return around or declaring(self._resolver.static_usings(scope), last)

    def _value_of(self, member: Declaration, scope: Scope) -> tuple[Expression, Scope] | None:
        if isinstance(member, EnumMember):
            value: int | float | None = member.value
            if value is None:
                own = member.initializer
                value = self.number(own, scope) if own else (self.options(scope.owner) or {}).get(member.name)
            storage = self.storage(scope.owner)
            return None if value is None or storage not in INTEGER_RANGES else (typed(value, storage), scope)
        is_fixed = "const" in member.modifiers or member.modifiers >= {"static", "readonly"}
        if isinstance(member, Field) and member.initializer and is_fixed:
            # The cast makes `const float Half = 1` divide as a float.
            return self.reduce(Cast(member.type, member.initializer), scope)
        if isinstance(member, Property) and member.returned and "static" in member.modifiers:
            return self.reduce(Cast(member.type, member.returned), scope)
        is_constant = isinstance(member, Property) and "static" in member.modifiers and len(member.accessors) == 1
        if is_constant and isinstance(member, Property) and member.is_auto and member.initializer:
            return self.reduce(Cast(member.type, member.initializer), scope)
        return None


def set_by_constructor(lineage: Iterable[Symbol], member: str) -> bool:
    """Whether a constructor without parameters may give a member another value than its initializer does."""
    touched = (part.declaration.constructor_names for type in lineage for part in type.parts)
    return any(member in names or _BEYOND_REACH in names for names in touched)
