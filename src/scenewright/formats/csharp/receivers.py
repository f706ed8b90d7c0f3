"""The type of an expression in a method's body, as far as declarations tell it."""

from collections.abc import Iterator

from tree_sitter import Node

from scenewright.formats.csharp.declarations import Declaration, Field, Method, Property
from scenewright.formats.csharp.expressions import parts, text_of, type_of
from scenewright.formats.csharp.resolver import Resolver
from scenewright.formats.csharp.symbols import ARRAY, NULLABLE, OTHER, Scope, Symbol, declaring
from scenewright.formats.csharp.syntax import NamedType

TYPE_DECLARATIONS = frozenset(f"{kind}_declaration" for kind in ("class", "struct", "record", "interface", "enum"))
_LOCALS = frozenset(
    {
        *("variable_declarator", "parameter", "declaration_expression", "declaration_pattern", "catch_declaration"),
        "local_function_statement",
    }
)
_OWN_SCOPES = (
    *("block", "_clause", "lambda_expression", "anonymous_method_expression"),
    *("for_statement", "foreach_statement", "using_statement", "local_function_statement"),
)
_GIVES_ITS_ARGUMENT = frozenset(
    {
        *("GetComponent", "GetComponentInChildren", "GetComponentInParent", "AddComponent", "GetOrAddComponent"),
        *("FindObjectOfType", "FindFirstObjectByType", "FindAnyObjectByType", "CreateInstance"),
    }
)
"""The engines' methods that return their type argument."""
_COLLECTIONS = frozenset((ARRAY, "List", "IList", "IReadOnlyList", "IEnumerable", "HashSet", "Queue", "Stack"))
_DEEPEST = 30


def field(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def identifier_of(name: Node) -> str:
    """A simple or generic name's text, without `@` or type arguments."""
    return text_of(name.named_children[0] if name.type == "generic_name" else name).removeprefix("@")


def as_type(node: Node | None) -> NamedType | None:
    """An expression such as `Game.Pool<T>`, read as the name of a type."""
    return found if isinstance(found := type_of(node), NamedType) else None


def supertypes(resolver: Resolver, type: Symbol) -> list[Symbol]:
    """The type, its base classes, and then all their interfaces."""
    found = list(resolver.lineage(type))
    seen = {each.full_name for each in found}
    for each in found:
        for part in each.parts:
            for base in (resolver.resolve(base, Scope(part, each)) for base in part.declaration.bases):
                if base.full_name not in seen:
                    seen.add(base.full_name)
                    found.append(base)
    return found


class Receivers:
    """Inside one type's declaration. None is a type that cannot be told."""

    def __init__(self, resolver: Resolver, scope: Scope) -> None:
        self._resolver, self.scope = resolver, scope

    def type_of(self, node: Node | None, depth: int = 0) -> Symbol | None:
        """Of a value; or the type itself, where the expression names one."""
        found = self._type_of(node, depth + 1) if node and depth < _DEEPEST else None
        found = found.arguments[0] if found and found.name == NULLABLE else found
        if found is None or found.name in (OTHER, "dynamic", "var"):
            return None
        return None if not found.parts and node and _is_type_parameter(node, found.name) else found

    def receiver(self, access: Node, depth: int = 0) -> Symbol | None:
        """The type of what stands before the dot of `a.b` or `a?.b`."""
        if access.type == "member_access_expression":
            return self.type_of(field(access, "expression"), depth)
        outer = access.parent
        while outer and not ((condition := field(outer, "condition")) and condition.end_byte <= access.start_byte):
            outer = outer.parent
        return self.type_of(field(outer, "condition"), depth)

    def local(self, name: Node) -> Node | None:
        """The declaration of the local variable or parameter that a simple name means."""
        wanted, inner = identifier_of(name), name
        while (outer := inner.parent) and outer.type not in ("declaration_list", "compilation_unit"):
            if outer.type == "foreach_statement" and text_of(field(outer, "left")) == wanted:
                if inner != field(outer, "right"):
                    return outer
            elif wanted.encode() in (outer.text or b"") and (found := next(_locals_in(outer, wanted), None)):
                return found
            inner = outer
        return None

    def member(self, name: str) -> tuple[Declaration, Scope] | None:
        """The member that a simple name means."""
        resolver = self._resolver
        return declaring(resolver.surroundings(self.scope), name) or declaring(resolver.static_usings(self.scope), name)

    def _type_of(self, node: Node, depth: int) -> Symbol | None:
        match node.type:
            case "this":
                return self.scope.owner
            case "base":
                return next(iter(self._resolver.lineage(self.scope.owner)[1:]), None)
            case "parenthesized_expression" | "postfix_unary_expression":
                return self.type_of(next(iter(parts(node)), None), depth)
            case "conditional_access_expression":
                return self.type_of(parts(node)[-1], depth)
            case "cast_expression" | "object_creation_expression" | "as_expression":
                return self._written(field(node, "right" if node.type == "as_expression" else "type"))
            case "element_access_expression":
                return _item_of(self.type_of(field(node, "expression"), depth), by_key=True)
            case "invocation_expression":
                function = field(node, "function")
                return self._named(function, depth, is_called=True) if function else None
        return self._named(node, depth, is_called=False)

    def _named(self, node: Node, depth: int, *, is_called: bool) -> Symbol | None:
        is_access = node.type in ("member_access_expression", "member_binding_expression")
        name = field(node, "name") if is_access else node
        if name is None or name.type not in ("identifier", "generic_name"):
            return None
        text = identifier_of(name)
        if is_called and name.type == "generic_name" and text in _GIVES_ITS_ARGUMENT:
            return self._written(next(iter(parts(name.named_children[-1])), None))
        if not is_access and (local := self.local(name)):
            return None if is_called else self._of_local(local, depth)
        receiver = self.receiver(node, depth) if is_access else None
        if is_access:
            found = declaring(supertypes(self._resolver, receiver), text) if receiver else None
        else:
            found = self.member(text)
        match found:
            case (Field(type=type) | Property(type=type), scope) if not is_called:
                return self._resolver.resolve(type, scope)
            case (Method(returns=type), scope) if is_called:
                overloads = [
                    each for each, _ in scope.owner.members() if isinstance(each, Method) and each.name == text
                ]
                is_sure = all(each.returns == type and not each.type_parameters for each in overloads)
                return self._resolver.resolve(type, scope) if is_sure else None
        written = None if is_called else as_type(node)
        named = self._resolver.resolve(written, self.scope) if written else None
        return named if named and named.parts else None

    def _of_local(self, local: Node, depth: int) -> Symbol | None:
        type = field(local.parent if local.type == "variable_declarator" else local, "type")
        if type is None or type.type != "implicit_type":
            return self._written(type)
        if local.type == "foreach_statement":
            return _item_of(self.type_of(field(local, "right"), depth), by_key=False)
        values = parts(local)[1:] if local.type == "variable_declarator" else []
        return self.type_of(values[-1], depth) if values else None

    def _written(self, type: Node | None) -> Symbol | None:
        return self._resolver.resolve(type_of(type), self.scope) if type else None


def _item_of(collection: Symbol | None, *, by_key: bool) -> Symbol | None:
    if collection is None or collection.parts or not collection.arguments:
        return None
    is_known = collection.name in _COLLECTIONS or (by_key and collection.name == "Dictionary")
    return collection.arguments[-1] if is_known else None


def _locals_in(node: Node, name: str) -> Iterator[Node]:
    """Those that are in scope all through a node: not those of the blocks, loops and lambdas inside it."""
    pending = list(node.named_children) if node.type not in ("field_declaration", "event_field_declaration") else []
    for inner in pending:
        declared = (
            inner if inner.type == "implicit_parameter" else field(inner, "name") if inner.type in _LOCALS else None
        )
        if declared and identifier_of(declared) == name:
            yield inner
        if not inner.type.endswith(_OWN_SCOPES):
            pending += inner.named_children


def _is_type_parameter(node: Node, name: str) -> bool:
    outer: Node | None = node
    while outer := outer and outer.parent:
        if name in map(text_of, parts(field(outer, "type_parameters"))):
            return True
    return False
