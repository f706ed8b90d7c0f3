"""Whether a tool's code uses the scene, judged from its bytecode and that of the helpers that it names."""

import dis
import sys
from collections.abc import Callable, Iterator
from itertools import pairwise
from types import CodeType, FunctionType, ModuleType
from typing import Any

# `editor.call` runs another tool, which works on the caller's scene.
_SCENE_ATTRIBUTES = {"scene", "call"}
_OWN_LAYERS = ("scenewright.editor", "scenewright.scene", "scenewright.toolkit", "scenewright.values")


def uses_scene(function: Callable[..., Any]) -> bool:
    home = function.__module__.partition(".")[0]
    seen: set[int] = set()
    pending: list[object] = [function]
    while pending:
        found = pending.pop()
        found = getattr(found, "__func__", found) if isinstance(found, staticmethod | classmethod) else found
        if id(found) in seen:
            continue
        seen.add(id(found))
        if isinstance(found, property):
            pending.append(found.fget)
        elif isinstance(found, type) and _is_helper(found.__module__, home):
            pending.extend((*vars(found).values(), *found.__bases__))
        elif isinstance(found, FunctionType) and _is_helper(found.__module__, home):
            codes = list(_with_nested(found.__code__))
            if any(_reads_scene(code) or _imports_helper(code, home) for code in codes):
                return True
            pending.extend(_named_by(found, {name for code in codes for name in code.co_names}, home))
        elif isinstance(found, dict | list | tuple):  # A table of handlers.
            pending.extend(filter(callable, found.values() if isinstance(found, dict) else found))
        elif callable(found):  # A cached function, a partial or a bound method.
            pending.extend(getattr(found, name, None) for name in ("__wrapped__", "func", "__func__"))
    return False


def _is_helper(module: str | None, home: str) -> bool:
    return module is not None and module.partition(".")[0] == home and not module.startswith(_OWN_LAYERS)


def _with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_nested(constant)


def _reads_scene(code: CodeType) -> bool:
    # `engine.scene(path)` names its own scene.
    return not _SCENE_ATTRIBUTES.isdisjoint(code.co_names) and any(
        this.opname in ("LOAD_ATTR", "LOAD_METHOD") and this.argval in _SCENE_ATTRIBUTES and last.argval != "engine"
        for last, this in pairwise(dis.get_instructions(code))
    )


def _imports_helper(code: CodeType, home: str) -> bool:
    """A project's helper that is imported inside a function cannot be followed, so it may use the scene."""
    if home == "scenewright" or dis.opmap["IMPORT_NAME"] not in code.co_code[::2]:
        return False
    imported = (step.argval.partition(".")[0] for step in dis.get_instructions(code) if step.opname == "IMPORT_NAME")
    return any(name not in sys.stdlib_module_names and name != "scenewright" for name in imported)


def _named_by(function: FunctionType, names: set[str], home: str) -> Iterator[object]:
    for cell in function.__closure__ or ():
        try:
            yield cell.cell_contents
        except ValueError:  # Not assigned yet.
            continue
    seen: set[str] = set()
    scopes = [function.__globals__]
    while scopes:
        scope = scopes.pop()
        for value in (scope[name] for name in names if name in scope):
            if not isinstance(value, ModuleType):
                yield from (value, type(value))
            elif _is_helper(value.__name__, home) and value.__name__ not in seen:
                seen.add(value.__name__)
                scopes.append(vars(value))
