"""What a class offers, a line a member, read from the class itself."""

import inspect
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import Any

from scenewright.regexes import regex
from scenewright.toolkit.docs import prose

_ITEM_METHODS = ("__getitem__", "__setitem__")
_CLUTTER = regex(r"\b(?:[a-z_]+\.)+(?=[A-Z])|['\"~]")


def public_names(cls: type) -> list[str]:
    """In the order of the source, a class's own before those that it inherits."""
    bases = cls.__mro__[:-1]
    named = [field.name for field in fields(cls)] if is_dataclass(cls) else []
    return [name for name in dict.fromkeys([*named, *(n for base in bases for n in vars(base))]) if name[0] != "_"]


def outline(cls: type) -> str:
    return "\n".join([f"class {cls.__name__}{_remark(cls)}", *(f"  {line}" for line in _members(cls))])


def _members(cls: type) -> Iterator[str]:
    for name in (*public_names(cls), *(name for name in _ITEM_METHODS if hasattr(cls, name))):
        member = getattr(cls, name, None)
        if isinstance(member, property):
            settable = " (settable)" if member.fset else ""
            yield f"{name}{_returned(member.fget, ':')}{settable}{_remark(member)}"
        elif inspect.isfunction(member) or inspect.ismethod(member):
            yield f"{name}({_parameters(member)}){_returned(member, ' ->')}{_remark(member)}"
        else:
            yield name


def _parameters(function: Any) -> str:
    signature = inspect.signature(function)
    bare = [each.replace(annotation=each.empty) for each in signature.parameters.values() if each.name != "self"]
    return str(inspect.Signature(bare))[1:-1]


def _returned(function: Any, lead: str) -> str:
    returns = inspect.signature(function).return_annotation
    if returns in (None, inspect.Signature.empty):
        return ""
    return f"{lead} {_CLUTTER.sub('', inspect.formatannotation(returns))}"


def _remark(documented: Any) -> str:
    summary = prose(documented.__doc__).partition("\n")[0]
    return f"  # {summary}" if summary else ""
