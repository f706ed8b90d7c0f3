"""Where one C# file uses a class or a member. What declarations cannot settle is a match by name."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from tree_sitter import Node

from scenewright.formats.csharp.codebase import Codebase, source_of
from scenewright.formats.csharp.declarations import TypeDeclaration
from scenewright.formats.csharp.expressions import text_of
from scenewright.formats.csharp.members import line_of
from scenewright.formats.csharp.reader import syntax_tree
from scenewright.formats.csharp.receivers import (
    TYPE_DECLARATIONS,
    Receivers,
    as_type,
    field,
    identifier_of,
    supertypes,
)
from scenewright.formats.csharp.resolver import Resolver
from scenewright.formats.csharp.symbols import Scope, Symbol, declaring
from scenewright.formats.csharp.syntax import NamedType
from scenewright.formats.text import decoded

_ACCESSES = ("member_access_expression", "member_binding_expression")
_TYPE_LISTS = ("type_argument_list", "base_list", "qualified_name", "alias_qualified_name", "using_directive")
_MEMBERS = ("method_declaration", "property_declaration", "event_declaration", "enum_member_declaration")
_NO_CODE = ("//", "/*", "*", "#", "@*")


@dataclass(frozen=True)
class Sought:
    name: str
    is_class: bool
    owner: Symbol | None
    """The class itself, or the one that has the member. None if no source declares it."""


class CodeUse(NamedTuple):
    line: int
    kind: str
    """declaration, subclass, override, call, code or string."""
    by_name: bool
    text: str = ""


_Verdict = tuple[str, bool] | None
"""A use's kind, and whether it matches by name alone."""


def word_of(sought: Sought) -> str:
    """What every file that uses it holds. An attribute is written without the end of its name."""
    return (sought.name.removesuffix("Attribute") if sought.is_class else "") or sought.name


def uses_in(code: Codebase, resolver: Resolver, path: str, sought: Sought) -> list[CodeUse]:
    """At most one for each line. Razor's markup, and code that `#if` leaves out, match by name."""
    content, word = code.files.read(path), word_of(sought)
    lines = re.split(r"\r\n?|\n", decoded(content).text)
    root, compiled = syntax_tree(source_of(path, content), code.parsed(path).symbols or ())
    judge, found = _Judge(resolver, path, sought), dict[int, tuple[str, bool]]()
    for match in re.finditer(rb"(?<!\w)" + re.escape(word.encode()) + rb"(?:Attribute)?(?!\w)", compiled):
        node = root.named_descendant_for_byte_range(*match.span())
        if node and (verdict := judge.of(node)):
            line = line_of(node)
            found[line] = min(found.get(line, verdict), verdict, key=lambda each: (each[1], each[0] == "code"))
    whole, compiled_lines = re.compile(rf"\b{re.escape(sought.name)}\b"), compiled.split(b"\n")
    for line, text in enumerate(lines, 1):
        is_left_out = word in text and word.encode() not in b"".join(compiled_lines[line - 1 : line])
        if is_left_out and whole.search(text) and not text.lstrip().startswith(_NO_CODE):
            found[line] = "code", True
    return [CodeUse(line, *found[line], "".join(lines[line - 1 : line]).strip()) for line in sorted(found)]


class _Judge:
    def __init__(self, resolver: Resolver, path: str, sought: Sought) -> None:
        self._resolver, self._name, self._owner = resolver, sought.name, sought.owner
        self._is_class = sought.is_class
        self._parts = resolver.declared_in(path)

    def of(self, node: Node) -> _Verdict:
        if node.type in ("string_literal_content", "verbatim_string_literal"):
            text = text_of(node).strip('@"').partition(",")[0] if self._is_class else text_of(node).strip('@"')
            is_name = re.fullmatch(rf"(?:\w+[.+])*{re.escape(self._name)}", text)
            return ("string", True) if is_name else None
        if node.type != "identifier" or node.parent is None:
            return None
        name = node.parent if node.parent.type == "generic_name" else node
        parent = name.parent or name
        is_short = identifier_of(node) != self._name
        if is_short and not (parent.type == "attribute" and f"{identifier_of(node)}Attribute" == self._name):
            return None
        if (receivers := self._receivers(node)) is None:
            return "code", True
        return self._class(name, parent, receivers) if self._is_class else self._member(name, parent, receivers)

    def _receivers(self, node: Node) -> Receivers | None:
        outer: Node | None = node
        while outer and outer.type not in TYPE_DECLARATIONS:
            outer = outer.parent
        name = field(outer, "name")
        place = (identifier_of(name), line_of(name)) if name else None
        part = next(
            (each for each in self._parts if place in (None, (each.declaration.name, each.declaration.line))), None
        )
        return Receivers(self._resolver, Scope(part, self._resolver.symbol(part))) if part else None

    def _is_owner(self, type: Symbol) -> bool:
        return bool(self._owner and type.parts) and type.full_name == (self._owner or type).full_name

    def _class(self, name: Node, parent: Node, receivers: Receivers) -> _Verdict:
        whole, is_named = name, field(parent, "name") == name
        if is_named and (parent.type in TYPE_DECLARATIONS or parent.type.endswith("structor_declaration")):
            if self._owner is None or self._owner.name != self._name:
                return ("declaration", True) if parent.type not in TYPE_DECLARATIONS else None
            return ("declaration", False) if self._is_owner(receivers.scope.owner) else None
        if is_named and parent.type in ("qualified_name", "alias_qualified_name", "member_access_expression"):
            whole = parent
        elif is_named and parent.type != "attribute":
            return None
        above = whole.parent or whole
        if not _is_type_position(whole) and not self._may_name_type(whole, above, receivers):
            return None
        written = NamedType(self._name) if parent.type == "attribute" else as_type(whole)
        if written is None or "namespace_declaration" in above.type:
            return None
        type = self._resolver.resolve(written, receivers.scope)
        kind = "subclass" if above.type in ("base_list", "primary_constructor_base_type") else "code"
        if type.parts:
            return (kind, False) if self._is_owner(type) and type.name == self._name else None
        is_declared = self._owner is not None and self._owner.name == self._name
        # With its source here, a name that does not resolve to it is another's, unless the resolver gave up.
        return (kind, True) if not is_declared or written.arguments or above.type == "using_directive" else None

    def _may_name_type(self, whole: Node, above: Node, receivers: Receivers) -> bool:
        """Of a name in an expression, where a variable or member of that name comes first."""
        if above.type == "invocation_expression" or field(above, "left") == whole:
            return False
        if whole.type == "member_access_expression":
            outer = receivers.receiver(whole)
            found = declaring(supertypes(self._resolver, outer), self._name) if outer else None
            return found is None or isinstance(found[0], TypeDeclaration)
        found = receivers.member(self._name)
        if not receivers.local(whole) and (found is None or isinstance(found[0], TypeDeclaration)):
            return True
        # In `Health Health`, the name is the class before a static member.
        after = field(above, "name") if above.type == "member_access_expression" else None
        found = declaring([self._owner], identifier_of(after)) if after and self._owner else None
        return bool(found and (found[0].modifiers & {"static", "const"} or isinstance(found[0], TypeDeclaration)))

    def _member(self, name: Node, parent: Node, receivers: Receivers) -> _Verdict:
        is_named, whole = field(parent, "name") == name, name
        if is_named and (parent.type in _MEMBERS or _declares_field(parent)):
            return self._declaration(parent, receivers.scope.owner)
        if is_named and parent.type in _ACCESSES:
            whole = parent
            by_name = self._through(receivers.receiver(parent))
        elif is_named or _is_type_position(name):
            return None
        elif (made := _initialized(name)) is not None:
            by_name = self._through(receivers.type_of(made))
        elif receivers.local(name):
            return None
        elif found := receivers.member(self._name):
            is_inherited = any(map(self._is_owner, self._resolver.lineage(receivers.scope.owner)))
            by_name = self._through(receivers.scope.owner if is_inherited else found[1].owner)
        else:  # The member has its new name already, or has no source.
            around = self._resolver.surroundings(receivers.scope)
            by_name = False if any(map(self._is_owner, around)) else True if self._owner is None else None
        is_call = whole.parent is not None and field(whole.parent, "function") == whole
        return None if by_name is None else ("call" if is_call else "code", by_name)

    def _declaration(self, member: Node, type: Symbol) -> _Verdict:
        if self._owner is None or self._is_owner(type):
            return "declaration", self._owner is None
        is_override = self._owner.kind == "interface" or any(
            text_of(each) == "override" for each in member.children[:8]
        )
        return (
            ("override", False) if is_override and any(map(self._is_owner, supertypes(self._resolver, type))) else None
        )

    def _through(self, type: Symbol | None) -> bool | None:
        """Whether the member, when reached through a type, matches by name alone. None if it is another's."""
        if type is None or self._owner is None:
            return True
        for each in supertypes(self._resolver, type):
            if self._is_owner(each):
                return False
            found = declaring([each], self._name)
            if found and "override" not in found[0].modifiers and self._owner.kind != "interface":
                # A namesake in a subclass hides it, or is only another overload.
                if any(map(self._is_owner, self._resolver.lineage(each))):
                    return None if "new" in found[0].modifiers else True
                break
        own = declaring([self._owner], self._name)
        may_extend = own is not None and "static" in own[0].modifiers and self._owner.has_modifier("static")
        if may_extend and not declaring(supertypes(self._resolver, type), self._name):
            return True
        # A call through a base class or an interface may arrive here.
        return True if type.full_name in {each.full_name for each in supertypes(self._resolver, self._owner)} else None


def _is_type_position(node: Node) -> bool:
    parent = node.parent or node
    is_cast = parent.type in ("as_expression", "is_expression") and field(parent, "right") == node
    is_listed = parent.type in _TYPE_LISTS or parent.type == "attribute"
    return is_cast or is_listed or node in (field(parent, "type"), field(parent, "returns"))


def _declares_field(declarator: Node) -> bool:
    statement = declarator.parent.parent if declarator.type == "variable_declarator" and declarator.parent else None
    return statement is not None and statement.type.endswith("field_declaration")


def _initialized(name: Node) -> Node | None:
    """For the `a` of `new T { a = 1 }`, the whole expression."""
    assignment = name.parent
    if assignment is None or assignment.type != "assignment_expression" or field(assignment, "left") != name:
        return None
    return (
        assignment.parent.parent if assignment.parent and assignment.parent.type == "initializer_expression" else None
    )
