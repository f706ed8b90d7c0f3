"""The methods that a UnityEvent can call on a class, and how a call to one is saved."""

from collections.abc import Iterator, Sequence
from functools import cache

from scenewright.engines.unity.catalogue import UnityClass
from scenewright.engines.unity.catalogue.tables import table
from scenewright.engines.unity.documents.data import Raw, reference
from scenewright.engines.unity.fields.converting import Context
from scenewright.engines.unity.fields.scalars import scalar_text
from scenewright.engines.unity.scripts import ObjectClass, ScriptClass, ScriptMethod, Scripts, full_name, native_class
from scenewright.engines.unity.values.field_types import FieldType
from scenewright.errors import InvalidArgument, ToolError
from scenewright.frozen import frozen
from scenewright.regexes import regex
from scenewright.values import Json
from scenewright.values.scalars import quoted, unwrap

MODES = ("dynamic", "void", "object", "int", "float", "string", "bool")
"""PersistentListenerMode, in order."""
SETTER = "set_"
_ENTRY = regex(r"(\w+)([(=])(\w*)")
_SIGNATURE = regex(r"([^\W\d]\w*)(?: *\(([\w, ]*)\))?")
_SCALARS = {
    "bool": FieldType("bool", "bool", 1),
    "int": FieldType("int", "int"),
    "float": FieldType("float", "float"),
    "string": FieldType("string", "string"),
}


@frozen
class Binding:
    method: ScriptMethod
    mode: str
    arguments: dict[str, Raw]
    """The members of m_Arguments that it uses."""


def argument_field(mode: str) -> str:
    return f"m_{mode.capitalize()}Argument"


def type_name(known: ObjectClass) -> str:
    """A type's name as Unity saves it, with every engine module as UnityEngine. Empty if the assembly is not known."""
    if isinstance(known, UnityClass | ScriptClass):
        return f"{full_name(known)}, {known.assembly or 'UnityEngine'}"
    return ""


@cache
def _built_in() -> dict[str, str]:
    return {name: " ".join(rest) for name, *rest in table("methods")}


def methods_of(known: ObjectClass) -> list[ScriptMethod]:
    """The nearest class's first."""
    methods = list(known.methods()) if isinstance(known, ScriptClass) else []
    for name in (known.name, *known.bases) if isinstance(known, UnityClass) else known.bases:
        for member, mark, parameter in _ENTRY.findall(_built_in().get(name, "")):
            method = SETTER + member if mark == "=" else member
            methods.append(
                ScriptMethod(method, "void", (parameter,) if parameter else (), type_name(native_class(name)))
            )
    return methods


def is_listed_whole(known: ObjectClass) -> bool:
    """Whether a method that `methods_of` lacks can be taken not to exist."""
    if isinstance(known, ScriptClass):
        theirs = (name for name in known.bases if isinstance(native_class(name), UnityClass))
        return not known.is_open and all(name in _built_in() for name in theirs)
    return isinstance(known, UnityClass) and known.name in _built_in()


def named_exactly(methods: Sequence[ScriptMethod], name: str) -> list[ScriptMethod]:
    return [each for each in methods if name in (each.name, shown_name(each))]


def named(methods: Sequence[ScriptMethod], name: str) -> list[ScriptMethod]:
    """The methods of this name in this letter case, or else in any."""
    alike = (each for each in methods if name.casefold() in (each.name.casefold(), shown_name(each).casefold()))
    return named_exactly(methods, name) or list(alike)


def shown_name(method: ScriptMethod) -> str:
    return method.name.removeprefix(SETTER)


def spelled(method: ScriptMethod) -> str:
    return f"{method.name}({', '.join(method.parameters)})"


def parse_signature(text: str) -> tuple[str, tuple[str, ...] | None]:
    """`Load(int)` as a name and its parameters' types, which a bare name leaves open."""
    found = _SIGNATURE.fullmatch(text.strip())
    if found is None:
        raise InvalidArgument(f"{quoted(text)} is not a method. Give a name such as Resume, or one like Load(int).")
    return found[1], None if found[2] is None else tuple(found[2].replace(",", " ").split())


def assumed(
    known: ObjectClass, name: str, parameters: tuple[str, ...] | None, argument: Json, passed: Sequence[str] | None
) -> ScriptMethod:
    """What a method that cannot be looked up must be, going by its argument unless `parameters` say."""
    if parameters is None:
        parameters = tuple(passed or ()) if argument is None else (_fitting_types(argument)[0],)
    return ScriptMethod(name, "void", parameters, type_name(known))


def _fitting_types(argument: Json) -> tuple[str, ...]:
    """The likeliest first. Some clients send every value as text."""
    value = unwrap(argument)
    if isinstance(value, bool) or str(value).lower() in ("true", "false"):
        return ("bool", "string") if isinstance(value, str) else ("bool",)
    if isinstance(value, str):
        return ("string", "int", "float")
    if isinstance(value, int | float):
        return ("int", "float", "string") if isinstance(value, int) else ("float", "int", "string")
    return ("Object",)


def _takes(method: ScriptMethod, passed: Sequence[str]) -> bool:
    """A type whose source is not here is spelt as the script has it, with or without what holds it."""
    return [each.rpartition(".")[2] for each in method.parameters] == [each.rpartition(".")[2] for each in passed]


class Binder:
    def __init__(self, scripts: Scripts, context: Context) -> None:
        self._scripts, self._context = scripts, context

    def bind(self, overloads: Sequence[ScriptMethod], argument: Json, passed: Sequence[str] | None) -> Binding:
        """Bind a method to an event. `passed` is what the event hands to its listeners; None if that is not known."""
        usable = [each for each in overloads if each.returns == "void"]
        reasons: list[str] = []
        found = self._plain(usable, passed) if argument is None else self._fixed(usable, argument, reasons)
        if binding := next(found, None):
            return binding
        if not usable:
            reasons.append("A UnityEvent can only call a method that returns void.")
        elif any(type.endswith("InputValue") for each in usable for type in each.parameters):
            reasons.append(
                "A PlayerInput in SendMessages mode calls such a method by itself, with no listener. A listener takes "
                "an InputAction.CallbackContext."
            )
        elif not reasons and argument is not None and not any(each.parameters for each in usable):
            reasons.append("It takes no argument, so leave that out.")
        elif not reasons:
            own = f" Without one it must take nothing, or the event's own {', '.join(passed)}." if passed else ""
            reasons.append(f"Pass `argument`, which can be one bool, int, float, string or Unity object.{own}")
        signatures = dict.fromkeys(f"{each.returns} {spelled(each)}" for each in overloads)
        raise InvalidArgument(f"That does not fit {' or '.join(signatures)}. {' '.join(dict.fromkeys(reasons))}")

    def _plain(self, overloads: Sequence[ScriptMethod], passed: Sequence[str] | None) -> Iterator[Binding]:
        yield from (Binding(each, "dynamic", {}) for each in overloads if passed and _takes(each, passed))
        yield from (Binding(each, "void", {}) for each in overloads if not each.parameters)
        yield from (Binding(each, "dynamic", {}) for each in overloads if passed is None)

    def _fixed(self, overloads: Sequence[ScriptMethod], argument: Json, reasons: list[str]) -> Iterator[Binding]:
        fitting = _fitting_types(argument)
        single = [each for each in overloads if len(each.parameters) == 1]
        for method in sorted(single, key=lambda each: (*fitting, each.parameters[0]).index(each.parameters[0])):
            wanted = method.parameters[0]
            try:
                if wanted not in _SCALARS:
                    yield self._with_object(method, argument)
                elif wanted in fitting:
                    yield Binding(
                        method, wanted, {argument_field(wanted): scalar_text(argument, "0", _SCALARS[wanted])}
                    )
                else:
                    reasons.append(f"The argument is no {wanted}.")
            except ToolError as error:
                reasons.append(str(error))

    def _with_object(self, method: ScriptMethod, argument: Json) -> Binding:
        wanted = method.parameters[0]
        known = native_class(wanted)
        try:
            known = known if isinstance(known, UnityClass) else self._scripts.find(wanted)
        except ToolError:
            raise InvalidArgument(
                f"A UnityEvent cannot save a {wanted}: only a bool, int, float, string or Unity object."
            ) from None
        saved = {"m_ObjectArgument": self._context.resolve(argument, reference(), FieldType("reference", wanted))}
        if name := type_name(known):
            saved["m_ObjectArgumentAssemblyTypeName"] = name
        return Binding(method, "object", saved)
