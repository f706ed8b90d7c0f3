"""Reading a C# file's declarations."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from tree_sitter import Node, Parser

from scenewright.formats.csharp import members
from scenewright.formats.csharp.declarations import (
    EnumMember,
    Field,
    Method,
    Property,
    SourceFile,
    SyntaxProblem,
    TypeDeclaration,
    Using,
)
from scenewright.formats.csharp.expressions import child, parts, text_of, type_of
from scenewright.formats.csharp.grammar import LANGUAGE, LARGEST_MIB, problems_in
from scenewright.formats.csharp.guessed import without_guesses
from scenewright.formats.csharp.preprocessor import preprocess
from scenewright.formats.csharp.syntax import NamedType
from scenewright.formats.faults import Unsupported
from scenewright.formats.text import Decoded

_MOST_PROBLEMS = 20
_TYPES = {f"{kind}_declaration": kind for kind in ("class", "struct", "record", "interface", "enum", "delegate")}


@dataclass(frozen=True)
class _Scope:
    namespace: str = ""
    outer: tuple[str, ...] = ()
    usings: tuple[Using, ...] = ()


def read_csharp(source: Decoded, symbols: Iterable[str] = ()) -> SourceFile:
    """What the file declares when `symbols` are defined. Syntax errors are in the result. Call it inside `reading`."""
    if len(source.text) > LARGEST_MIB << 20:
        raise Unsupported(f"it is over {LARGEST_MIB} MiB. Split it up")
    code, problems = preprocess(source.text.replace("\r\n", "\n").replace("\r", "\n"), symbols)
    parser, encoded = Parser(LANGUAGE), code.encode(errors="replace")
    root = parser.parse(encoded).root_node
    if root.has_error and 0 < (unclosed := encoded.count(b"{") - encoded.count(b"}")) < 16:
        # Left open, a class is one error with no members.
        closed = parser.parse(encoded + b"\n}" * unclosed).root_node
        if not closed.has_error:
            problems.append(SyntaxProblem(code.rstrip().count("\n") + 1, "'}' is missing"))
        if not closed.has_error or root.is_error or any(top.is_error for top in root.children):
            root = closed
    problems += islice(problems_in(root), _MOST_PROBLEMS)
    outermost = list(_namespace(root, _Scope()))
    if source.is_guess:
        outermost = without_guesses(outermost, problems)
    types = tuple(nested for outer in outermost for nested in outer.with_nested())
    return SourceFile(_usings(root), types, tuple(sorted(problems, key=lambda found: found.line)))


def syntax_tree(source: Decoded, symbols: Iterable[str]) -> tuple[Node, bytes]:
    """The tree of the code that `symbols` leave in, and that code. Its lines are the file's."""
    code = preprocess(source.text.replace("\r\n", "\n").replace("\r", "\n"), symbols)[0].encode(errors="replace")
    return Parser(LANGUAGE).parse(code).root_node, code


def _contents(node: Node | None) -> Iterator[Node]:
    """The children, with whatever was recognised inside a syntax error."""
    for inner in node.named_children if node else ():
        yield from _contents(inner) if inner.is_error else (inner,)


def _usings(node: Node) -> tuple[Using, ...]:
    return tuple(
        Using(
            target=type_of(parts(using)[-1]),
            alias=text_of(using.child_by_field_name("name")) or None,
            is_static=child(using, "static") is not None,
            is_global=child(using, "global") is not None,
            line=members.line_of(using),
        )
        for using in _contents(node)
        if using.type == "using_directive"
    )


def _namespace(node: Node, scope: _Scope) -> Iterator[TypeDeclaration]:
    scope = replace(scope, usings=scope.usings + _usings(node))
    for inner in _contents(node):
        if inner.type in _TYPES:
            yield _type(inner, scope)
        elif inner.type.endswith("namespace_declaration"):
            name = f"{scope.namespace}.{text_of(inner.child_by_field_name('name'))}".lstrip(".")
            yield from _namespace(inner.child_by_field_name("body") or inner, replace(scope, namespace=name))


def _type(node: Node, scope: _Scope) -> TypeDeclaration:
    head, kind, body = members.head(node), _TYPES[node.type], node.child_by_field_name("body")
    bases = tuple(
        type_of(base.child_by_field_name("type") if base.type == "primary_constructor_base_type" else base)
        for base in parts(child(node, "base_list"))
        if base.type != "argument_list"
    )
    found: list[Field | Property | Method | EnumMember | TypeDeclaration] = []
    if kind == "enum":
        bases = bases or (NamedType("int"),)
        found += members.enum_members(body, head[0], bases[0].name if isinstance(bases[0], NamedType) else "")
    for inner in _contents(body):
        if inner.type == "field_declaration":
            found += members.fields(inner)
        elif inner.type == "property_declaration":
            found.append(members.property_of(inner))
        elif inner.type == "method_declaration":
            found.append(members.method(inner))
        elif inner.type in _TYPES:
            found.append(_type(inner, replace(scope, outer=(*scope.outer, head[0]))))
    return TypeDeclaration(
        *head,
        kind="record struct" if kind == "record" and child(node, "struct") else kind,
        namespace=scope.namespace,
        outer=scope.outer,
        usings=scope.usings,
        type_parameters=members.type_parameters(node),
        parameters=members.parameters(node),
        bases=bases,
        members=tuple(found),
        constructor_names=members.constructor_names(body),
        constructors=members.constructors(body),
    )
