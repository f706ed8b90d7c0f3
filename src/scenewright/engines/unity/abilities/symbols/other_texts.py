"""Classes and members that text other than Unity's own YAML names: UXML, and what is only reported."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from scenewright.engines.common.type_names import Retype, TypeName
from scenewright.engines.unity.values.saved_types import retyped, types_in
from scenewright.regexes import regex

OTHER_TEXTS = (".uxml", "/link.xml", ".shader", ".shadergraph")

_NAME = r"[^\W\d][\w.+/]*"
_TAG = regex(r"(?<=<)(/?)(?:([\w.-]+):)?([^\W\d][\w.+]*)")
_PREFIX = regex(r"""\bxmlns(?::([\w.-]+))?\s*=\s*["']([^"']*)["']""")
_TYPE_ATTRIBUTE = regex(r"""(\b(?:[\w-]*-)?type\s*=\s*["'])([^"']*)""")
_IN_LINK = regex(rf"""<type\s[^>]*?fullname\s*=\s*["']({_NAME})""")
_IN_SHADER = regex(rf'CustomEditor\w*"?[\s:]+"({_NAME})"')
_IN_ODIN = regex(rf"[0-9]\|({_NAME})(?:`[^,]*)?,")
_IN_GRAPH = regex(rf'"(?:\$type|targetType|type)\\?":\\?"({_NAME})')
_MEMBER_IN_GRAPH = regex(r'"name\\?":\\?"(\w+)\\?",[^{}]*?"targetType\\?":\\?"([\w.+]+)')


class Spelling(NamedTuple):
    full_name: str
    line: int
    owner: str
    """What keeps it, in words."""
    has_assembly: bool = False

    def as_reason(self, name: str) -> str:
        return f"{self.owner} names {name} in line {self.line}, in a form that is not rewritten. Change it there."


def classes_in(path: str, text: str) -> Iterator[Spelling]:
    """Those that no rename rewrites, since each format has rules of its own."""
    patterns = [(_IN_ODIN, "Odin's data", True), (_IN_GRAPH, "JSON, such as a visual script's,", False)]
    if path.lower().endswith("/link.xml"):
        patterns = [(_IN_LINK, "The list of code to keep in builds", True)]
    elif path.lower().endswith((".shader", ".shadergraph")):
        patterns = [(_IN_SHADER, "The shader's custom editor", False)]
    for pattern, owner, has_assembly in patterns:
        for found in pattern.finditer(text):
            yield Spelling(_dotted(found[1]), _line(found), owner, has_assembly)


def members_in(text: str, name: str) -> Iterator[Spelling]:
    """The class of each of a visual script's nodes that uses a member of this name."""
    for found in _MEMBER_IN_GRAPH.finditer(text) if "targetType" in text else ():
        if found[1] == name:
            yield Spelling(_dotted(found[2]), _line(found), "A visual script")


def types_in_uxml(text: str) -> Iterator[tuple[TypeName, int]]:
    """With their lines. An element's class has no assembly."""
    namespaces = dict(_PREFIX.findall(text))
    yield from ((_element(each, namespaces)[1], _line(each)) for each in _TAG.finditer(text) if not each[1])
    for each in _TYPE_ATTRIBUTE.finditer(text):
        yield from ((type, _line(each)) for type in types_in("qualified", each[2]))


def retyped_uxml(text: str, change: Retype) -> str:
    namespaces = dict(_PREFIX.findall(text))

    def tag(found: re.Match[str]) -> str:
        (namespace, old), (slash, prefix, _) = _element(found, namespaces), found.groups("")
        if (spelled := change(old).spelled("+")) == old.spelled("+"):
            return found[0]
        if namespace and spelled.startswith(f"{namespace}."):
            return slash + f"{prefix}:" * bool(prefix) + spelled.removeprefix(f"{namespace}.")
        return slash + spelled

    return _TYPE_ATTRIBUTE.sub(lambda each: f"{each[1]}{retyped('qualified', each[2], change)}", _TAG.sub(tag, text))


def _element(tag: re.Match[str], namespaces: Mapping[str, str]) -> tuple[str, TypeName]:
    """The namespace that its prefix stands for, and its class."""
    namespace = namespaces.get(tag[2] or "", "") if tag[2] or "." not in tag[3] else ""
    return namespace, TypeName.parse(f"{namespace}.{tag[3]}".lstrip("."))


def _dotted(name: str) -> str:
    return re.sub(r"[+/]", ".", name)


def _line(found: re.Match[str]) -> int:
    return found.string.count("\n", 0, found.start()) + 1
