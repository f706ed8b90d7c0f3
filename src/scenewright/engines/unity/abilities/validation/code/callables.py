"""The methods that Unity can find by name on a script: any of its own and its bases', private or static too."""

import re
from functools import partial
from typing import NamedTuple

from scenewright.engines.unity.abilities.ui.methods import SETTER, methods_of
from scenewright.engines.unity.project import Project
from scenewright.engines.unity.scripts import ScriptClass, engine_types, native_class
from scenewright.errors import ToolError
from scenewright.formats.csharp.declarations import Method, Property
from scenewright.formats.csharp.preprocessor import turned_off
from scenewright.formats.csharp.resolver import KEYWORDS
from scenewright.formats.csharp.symbols import Symbol
from scenewright.formats.text import decoded
from scenewright.frozen import frozen

_PLAIN_BASES = ("MonoBehaviour", "ScriptableObject")
_NOT_IN_INSPECTOR = (
    "Destroy DestroyImmediate DestroyObject DontDestroyOnLoad Instantiate print Invoke InvokeRepeating IsInvoking "
    "StartCoroutine CompareTag GetComponent SetDirty ToString set_hideFlags set_active set_didStart set_didAwake"
)
"""What those two have beside the catalogue's methods."""


class Signature(NamedTuple):
    parameters: tuple[Symbol, ...]
    returns: str = "void"

    def spelled(self, name: str) -> str:
        return f"{self.returns} {name}({', '.join(each.spelled() for each in self.parameters)})"


@frozen
class Callables:
    declared: dict[str, list[Signature]]
    unjudged: frozenset[str]
    """Names that the engine's base class has, or that stand in code which `#if` turns off."""


def callables(project: Project, known: ScriptClass) -> Callables | None:
    """None if any part of the class cannot be seen."""
    return project.scripts.code.remembered(("check", known.path), partial(_callables, project, known))


def is_keyword(type: Symbol) -> bool:
    return type.name in KEYWORDS


def turned_off_in(project: Project, path: str) -> str:
    try:
        text = decoded(project.files.read(path)).text
    except ToolError:
        return ""
    return turned_off(text, project.scripts.assemblies.symbols(path)) if "endif" in text else ""


def _callables(project: Project, known: ScriptClass) -> Callables | None:
    code, analysis = project.scripts.code, project.scripts.analysis
    symbol = analysis.symbol(known)
    if symbol is None:
        return None
    *own, root = analysis.resolver.lineage(symbol)
    if root.name not in _PLAIN_BASES or not engine_types.object_class(root):
        return None
    unjudged = {*_NOT_IN_INSPECTOR.split(), *(each.name for each in methods_of(native_class(root.name)))}
    declared: dict[str, list[Signature]] = {}
    for type in own:
        paths = {part.path for part in type.parts}
        if type.has_modifier("partial"):
            if len(type.parts) == 1:  # A source generator may write the rest.
                return None
            paths.update(code.declaring(type.name, everywhere=False))
        for path in paths:
            off = turned_off_in(project, path)
            if code.parsed(path).problems or re.search(rf"\bclass\s+{type.name}\b|^\s*:", off, re.M):
                return None
            unjudged.update(each for word in re.findall(r"\w+", off) for each in (word, SETTER + word))
        for member, scope in type.members():
            resolve = partial(analysis.resolver.resolve, scope=scope)
            if isinstance(member, Method) and member.type_parameters:
                unjudged.add(member.name)
            elif isinstance(member, Method):
                parameters = tuple(resolve(each.type) for each in member.parameters)
                declared.setdefault(member.name, []).append(Signature(parameters, resolve(member.returns).spelled()))
            elif isinstance(member, Property):
                unjudged.add(f"get_{member.name}")
                if any(each.kind != "get" for each in member.accessors):
                    declared.setdefault(SETTER + member.name, []).append(Signature((resolve(member.type),)))
    return Callables(declared, frozenset(unjudged))
