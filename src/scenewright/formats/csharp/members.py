"""Fields, properties, methods and enum members from tree-sitter's nodes."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node

from scenewright.formats.csharp.constants import INTEGER_RANGES, fold, typed
from scenewright.formats.csharp.declarations import (
    OWN_FIELD,
    Accessor,
    Attribute,
    Constructor,
    EnumMember,
    Field,
    Method,
    Parameter,
    Property,
)
from scenewright.formats.csharp.expressions import (
    arguments_of,
    child,
    expression_of,
    initializer_of,
    parts,
    text_of,
    type_of,
)
from scenewright.formats.csharp.syntax import Constant, Expression, Name, NamedType, New, Opaque
from scenewright.regexes import regex

Head = tuple[str, int, frozenset[str], tuple[Attribute, ...], str]
_PARAMETER_DOC = regex(r"""<param\s+name\s*=\s*["']@?(\w+)["']\s*>((?:(?!</?param\b).)*+)</param>""")
_REFERENCE = regex(r'<\w++\s++(?:cref|name|langword)="([^"<>]*+)"\s*+/>')


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def head(node: Node, named: Node | None = None) -> Head:
    """What every `Declaration` starts with."""
    name = (named or node).child_by_field_name("name")
    return text_of(name).lstrip("@"), line_of(name or node), _modifiers(node), tuple(_attributes(node)), _summary(node)


def _modifiers(node: Node) -> frozenset[str]:
    return frozenset(text_of(part) for part in node.children if part.type == "modifier")


def _attributes(node: Node) -> Iterator[Attribute]:
    for group in (part for part in node.children if part.type == "attribute_list"):
        target = text_of(child(group, "attribute_target_specifier")).rstrip(": ") or None
        for attribute in parts(group):
            if attribute.type == "attribute" and isinstance(name := type_of(parts(attribute)[0]), NamedType):
                arguments, named = arguments_of(parts(child(attribute, "attribute_argument_list")))
                short = name.name.rpartition(".")[2].removesuffix("Attribute")
                yield Attribute(short, arguments, named, target, line_of(attribute))


def _doc_comment(node: Node) -> str:
    lines, comment = [], node.prev_sibling
    while comment and comment.type.endswith("comment"):
        lines += text_of(comment).split("\n")[::-1]
        comment = comment.prev_sibling
    return " ".join(line.strip()[3:] for line in reversed(lines) if line.lstrip().startswith("///"))


def _summary(node: Node) -> str:
    text = _doc_comment(node)
    if "<summary>" in text or text.lstrip().startswith("<"):
        text = text.partition("<summary>")[2].partition("</summary>")[0]
    return _plain(text)


def _plain(text: str) -> str:
    return " ".join(html.unescape(re.sub(r"</?\w[^<>]*+>", "", _REFERENCE.sub(r"\1", text))).split())


def fields(node: Node) -> Iterator[Field]:
    declared = parts(child(node, "variable_declaration"))
    for declarator in declared[1:]:
        yield Field(*head(node, declarator), type_of(declared[0]), _initializer(declarator, node))


def _initializer(node: Node, declaration: Node) -> Expression | None:
    """A syntax error may have swallowed it, or a part of it, and then the type's default would be taken for it."""
    return Opaque(text_of(declaration)) if declaration.has_error else initializer_of(node)


def property_of(node: Node) -> Property:
    listed = [part for part in parts(child(node, "accessor_list")) if part.type == "accessor_declaration"]
    accessors = [
        Accessor(text_of(part.child_by_field_name("name")), _modifiers(part), _stored(part), _given(part))
        for part in listed
    ]
    bodiless = bool(listed) and not any(part.child_by_field_name("body") for part in listed)
    in_interface = node.parent and node.parent.parent and node.parent.parent.type == "interface_declaration"
    returned, interface = (
        parts(child(node, kind)) for kind in ("arrow_expression_clause", "explicit_interface_specifier")
    )
    return Property(
        *head(node),
        type=type_of(node.child_by_field_name("type")),
        initializer=_initializer(node, node),
        accessors=tuple(accessors or [Accessor("get", frozenset())]),
        is_auto=bodiless and not in_interface and not _modifiers(node) & {"abstract", "extern"},
        returned=expression_of(returned[0]) if returned else None,
        interface=type_of(interface[0]) if interface else None,
    )


def _assignments(node: Node) -> list[tuple[str, Expression] | None]:
    """Each statement of a body: its target and value if it is a plain assignment, and otherwise None."""
    found: list[tuple[str, Expression] | None] = []
    for statement in parts(node.child_by_field_name("body")):
        inner = parts(statement)[0] if statement.type == "expression_statement" and parts(statement) else statement
        is_plain = inner.type == "assignment_expression" and child(inner, "=") and not inner.has_error
        found.append((text_of(parts(inner)[0]), expression_of(parts(inner)[-1])) if is_plain else None)
    return found


def _stored(accessor: Node) -> str:
    done = _assignments(accessor) if text_of(accessor.child_by_field_name("name")) != "get" else []
    return done[0][0].removeprefix("this.") if len(done) == 1 and done[0] and done[0][1] == Name("value") else ""


def _given(accessor: Node) -> str:
    body = parts(accessor.child_by_field_name("body"))
    if len(body) > 1 or text_of(accessor.child_by_field_name("name")) != "get":
        return ""
    if not body:
        return OWN_FIELD * (accessor.child_by_field_name("body") is None)
    returned = parts(body[0]) if body[0].type == "return_statement" else body
    return text_of(returned[0]) if returned and returned[0].type == "identifier" else ""


def constructors(body: Node | None) -> tuple[Constructor, ...]:
    found = []
    for node in parts(body):
        if node.type == "constructor_declaration" and "static" not in _modifiers(node):
            first, done = child(node, "constructor_initializer"), _assignments(node)
            passed = New(None, *arguments_of(parts(child(first, "argument_list") if first else None)))
            calls_this, only_assigns = bool(first and child(first, "this")), all(done) and not node.has_error
            found.append(Constructor(parameters(node), calls_this, passed, tuple(filter(None, done)), only_assigns))
    return tuple(found)


def constructor_names(body: Node | None) -> frozenset[str]:
    waiting = [
        part
        for part in parts(body)
        if part.type == "constructor_declaration" and not parameters(part) and "static" not in _modifiers(part)
    ]
    names = set()
    while waiting:
        node = waiting.pop()
        waiting += node.named_children
        if node.type == "identifier":
            names.add(text_of(node))
        elif node.type == "invocation_expression" or (node.type == "constructor_initializer" and parts(parts(node)[0])):
            names.add("*")
    return frozenset(names)


def method(node: Node) -> Method:
    return Method(*head(node), type_of(node.child_by_field_name("returns")), type_parameters(node), parameters(node))


def type_parameters(node: Node) -> tuple[str, ...]:
    return tuple(text_of(part.child_by_field_name("name")) for part in parts(child(node, "type_parameter_list")))


def parameters(node: Node) -> tuple[Parameter, ...]:
    if not (listed := child(node, "parameter_list")):
        return ()
    found = [
        Parameter(*head(part), type_of(part.child_by_field_name("type")), initializer_of(part))
        for part in parts(listed)
        if part.type == "parameter"
    ]
    if name := listed.child_by_field_name("name"):  # The grammar gives a `params` parameter no node of its own.
        element = type_of(listed.child_by_field_name("type"))
        found.append(Parameter(text_of(name), line_of(name), frozenset({"params"}), (), "", element, None))
    said = dict(_PARAMETER_DOC.findall(_doc_comment(node)))
    return tuple(replace(each, summary=_plain(said[each.name])) if each.name in said else each for each in found)


def enum_members(body: Node | None, enum_name: str, underlying: str) -> list[EnumMember]:
    declared = [(head(part), initializer_of(part)) for part in parts(body) if part.type == "enum_member_declaration"]
    positions = {start[0]: position for position, (start, _initializer) in enumerate(declared)}
    values: dict[int, int | None] = {-1: -1}

    def value_at(position: int) -> int | None:
        if position not in values:
            values[position] = None  # What a member that depends on itself sees.
            if (initializer := declared[position][1]) is None:
                previous = value_at(position - 1)
                values[position] = None if previous is None else previous + 1
            elif isinstance(folded := fold(initializer, sibling), Constant):
                number = ord(str(folded.value)) if folded.type == "char" else folded.value
                values[position] = number if isinstance(number, int) else None
        return values[position]

    def sibling(name: str) -> Constant | None:
        position = positions.get(name.removeprefix(f"{enum_name}."))
        value = None if position is None else value_at(position)
        return None if value is None else typed(value, underlying if underlying in INTEGER_RANGES else "long")

    return [EnumMember(*start, value_at(index), initializer) for index, (start, initializer) in enumerate(declared)]
