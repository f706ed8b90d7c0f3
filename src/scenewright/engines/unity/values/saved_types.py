"""The ways in which Unity spells a C# class in saved data."""

from typing import Literal

from scenewright.engines.common.type_names import Retype, TypeName
from scenewright.engines.unity.documents.data import Flow, Raw
from scenewright.engines.unity.values.managed_objects import ManagedType
from scenewright.regexes import regex

Form = Literal["qualified", "registry", "override", "identifier", "pair"]
"""`Ns.Class, Assembly`; `{class, ns, asm}`; `Assembly Ns.Class`; `Assembly::Ns.Class` or `Assembly:Ns:Class`;
`{m_AssemblyName, m_ClassName}`, as Addressables has it.
"""
PAIR = "m_ClassName", "m_AssemblyName"

_CLASS, _ASSEMBLY = r"[^\W\d][\w.+/`]*", r"\w[\w.-]*(?: [\w.-]+)*"
QUALIFIED = regex(rf"({_CLASS})(\[.*\])?(, ?)({_ASSEMBLY})(, ?Version=.*)?")
OVERRIDE = regex(rf"{_ASSEMBLY} {_CLASS}(\[.*\])?")
_ARGUMENT = regex(rf"(?<=\[)({_CLASS})(?=[\[,])")
_ITS_ASSEMBLY = regex(rf", ?({_ASSEMBLY})")
_IDENTIFIER = regex(r"([^:]*):([^:]*):(.+)")


def retyped(form: Form, saved: Raw, change: Retype) -> Raw:
    """The saved value with each class in it, type arguments included, put through `change`."""
    if form in ("registry", "override"):
        type = ManagedType.of_entry({"type": saved}) if form == "registry" else ManagedType.parse(saved)
        name, bracket, arguments = type.name.partition("[")
        new = change(TypeName(type.namespace, tuple(name.split("/")), type.assembly))
        name = "/".join(new.classes) + _in_arguments(bracket + arguments, "/", change)
        if (result := ManagedType(name, new.namespace, new.assembly)) == type:
            return saved
        return result.as_override if form == "override" else Flow(result.as_saved)
    if form == "qualified" and (found := QUALIFIED.fullmatch(saved)):
        name, arguments, comma, assembly, version = found.groups("")
        name, assembly = _changed(name, assembly, "+", change)
        return name + _in_arguments(arguments, "+", change) + comma + assembly + version
    if form == "pair":
        (name, _, arguments), (assembly, comma, version) = saved[PAIR[0]].partition("["), saved[PAIR[1]].partition(",")
        name, assembly = _changed(name, assembly, "+", change)
        name += _in_arguments(f"[{arguments}", "+", change) if arguments else ""
        return {**saved, PAIR[0]: name, PAIR[1]: assembly + comma + version}
    if form == "identifier" and (found := _IDENTIFIER.fullmatch(saved)):
        if found[2]:
            new = change(TypeName(found[2], tuple(found[3].split("/")), found[1]))
            return f"{new.assembly}:{new.namespace}:{'/'.join(new.classes)}"
        name, assembly = _changed(found[3], found[1], "/", change)
        return f"{assembly}::{name}"
    return saved


def types_in(form: Form, saved: Raw) -> list[TypeName]:
    """The class, and then its type arguments."""
    found: list[TypeName] = []

    def note(type: TypeName) -> TypeName:
        found.append(type)
        return type

    retyped(form, saved, note)
    return found


def _changed(name: str, assembly: str, nesting: str, change: Retype) -> tuple[str, str]:
    old = TypeName.parse(name, assembly)
    new = change(old)
    return name if new[:2] == old[:2] else new.spelled(next(filter(name.count, "+/"), nesting)), new.assembly


def _in_arguments(text: str, nesting: str, change: Retype) -> str:
    """In `[[Ns.A, Assembly],[Ns.B`1[[Ns.C, Assembly]], Assembly]]`, from the end so that positions hold."""
    for argument in reversed(list(_ARGUMENT.finditer(text))):
        end, depth = argument.end(), 0
        while end < len(text) and (depth or text[end] == "["):
            depth, end = depth + (text[end] == "[") - (text[end] == "]"), end + 1
        if its := _ITS_ASSEMBLY.match(text, end):
            name, assembly = _changed(argument[1], its[1], nesting, change)
            text = text[: argument.start()] + name + text[argument.end() : its.start(1)] + assembly + text[its.end() :]
    return text
