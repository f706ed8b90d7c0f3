"""What a name means where it was written: through type parameters, nesting, bases, namespaces, usings and aliases."""

import posixpath
from collections.abc import Callable, Iterator, Mapping, Sequence

from scenewright.formats.csharp.codebase import Codebase
from scenewright.formats.csharp.declarations import TypeDeclaration, Using
from scenewright.formats.csharp.outline import GLOBAL_USINGS
from scenewright.formats.csharp.symbols import ARRAY, NULLABLE, OTHER, Scope, Symbol, TypePart
from scenewright.formats.csharp.syntax import ArrayType, NamedType, NullableType, Type
from scenewright.regexes import regex

_SYSTEM_NAMES = {
    "Boolean": "bool",
    "Byte": "byte",
    "SByte": "sbyte",
    "Char": "char",
    "String": "string",
    "Decimal": "decimal",
    "Int16": "short",
    "UInt16": "ushort",
    "Int32": "int",
    "UInt32": "uint",
    "Int64": "long",
    "UInt64": "ulong",
    "Single": "float",
    "Double": "double",
}
KEYWORDS = frozenset({*_SYSTEM_NAMES.values(), "object", "void", "dynamic"})
_INTERFACE = regex(r"I[A-Z][a-z]")
_DEEPEST = 64


def is_interface(type: Symbol) -> bool:
    """Whether a type is an interface. Without its source, only the naming convention tells."""
    return type.kind == "interface" if type.parts else bool(_INTERFACE.match(type.name))


class Resolver:
    def __init__(self, code: Codebase, is_engines: Callable[[str], bool]) -> None:
        """`is_engines` knows the short names for which downloaded packages need not be searched."""
        self._code = code
        self._is_engines = is_engines
        self._deriving: list[str] = []

    def declared_in(self, path: str) -> list[TypePart]:
        file = self._code.parsed(path).file
        return [TypePart(path, file, declaration) for declaration in file.types]

    def symbol(self, part: TypePart, arguments: Sequence[Symbol] = (), outer: Mapping[str, Symbol] = {}) -> Symbol:
        """The whole type that a declaration is a part of."""
        own, parts = part.declaration, [part]
        if "partial" in own.modifiers:
            self._code.await_files()
            parts = [
                each
                for each in self._parts_named(own.name, self._is_downloaded(part))
                if (each.declaration.full_name, len(each.declaration.type_parameters))
                == (own.full_name, len(own.type_parameters))
                and "partial" in each.declaration.modifiers
            ] or parts
        given = [*arguments, *(Symbol(OTHER, text=name) for name in own.type_parameters[len(arguments) :])]
        bindings = {**outer, **dict(zip(own.type_parameters, given, strict=False))}
        return Symbol(own.name, tuple(given[: len(own.type_parameters)]), tuple(parts), bindings)

    def is_settled(self, type: Symbol) -> bool:
        """Whether the sources of a type and its bases hold all of their members, whatever is defined or generated."""
        for each in self.lineage(type):
            files = [self._code.parsed(part.path) for part in each.parts]
            if any(file.problems or each.name in file.conditional_types for file in files):
                return False
            if len(files) == 1 and each.has_modifier("partial"):  # A source generator may write the rest.
                return False
        return True

    def resolve(self, type: Type, scope: Scope) -> Symbol:
        match type:
            case ArrayType(element, 1):
                return Symbol(ARRAY, (self.resolve(element, scope),))
            case ArrayType(element, rank):
                return Symbol(OTHER, text=f"{self.resolve(element, scope).spelled()}[{',' * (rank - 1)}]")
            case NullableType(inner):
                return Symbol(NULLABLE, (self.resolve(inner, scope),))
            case NamedType(name, arguments):
                return self._named(name, tuple(self.resolve(each, scope) for each in arguments), scope)
        return Symbol(OTHER, text=type.text)

    def by_full_name(self, name: str) -> Symbol | None:
        short = name.rpartition(".")[2]
        for everywhere in (False, True):
            for part in self._parts_named(short, everywhere):
                if part.declaration.full_name == name:
                    return self.symbol(part)
        self._code.await_files()
        return None

    def lineage(self, type: Symbol) -> list[Symbol]:
        """The type and its base classes, nearest first. The last may have no source."""
        if type.lineage is None:
            key = f"{type.full_name}`{len(type.arguments)}"
            if key in self._deriving or len(self._deriving) > _DEEPEST:
                return [type]
            self._deriving.append(key)
            try:
                type.lineage = [type, *(self.lineage(base) if (base := self._base(type)) else ())]
            finally:
                self._deriving.pop()
        return type.lineage

    def surroundings(self, scope: Scope) -> Iterator[Symbol]:
        """The types whose members can be named without a prefix, nearest first."""
        yield from self.lineage(scope.owner)
        part, own = scope.part, scope.part.declaration
        for depth in reversed(range(len(own.outer))):
            place = own.namespace, own.outer[:depth], own.outer[depth]
            outer = next(each for each in part.file.types if (each.namespace, each.outer, each.name) == place)
            known = [scope.owner.bindings[name] for name in outer.type_parameters if name in scope.owner.bindings]
            yield from self.lineage(self.symbol(TypePart(part.path, part.file, outer), known, scope.owner.bindings))

    def static_usings(self, scope: Scope) -> list[Symbol]:
        targets = (each.target for each in self._usings(scope) if each.is_static and isinstance(each.target, NamedType))
        return [found for each in targets if (found := self._in_namespaces(each.name.split("."), (), scope, True))]

    def _base(self, type: Symbol) -> Symbol | None:
        for part in type.parts if type.kind in ("class", "record") else ():
            if part.declaration.bases:
                base = self.resolve(part.declaration.bases[0], Scope(part, type))
                if base.name != "object" and not is_interface(base):
                    return base
        return None

    def _named(self, name: str, arguments: tuple[Symbol, ...], scope: Scope) -> Symbol:
        if name in KEYWORDS:
            return Symbol(name)
        if name in scope.owner.bindings:
            return scope.owner.bindings[name]
        steps = name.split(".")
        if found := self._nested(self.surroundings(scope), steps, arguments):
            return found
        target = next((each.target for each in reversed(self._usings(scope)) if each.alias == steps[0]), None)
        if isinstance(target, NamedType):
            steps = [*target.name.split("."), *steps[1:]]
            # An alias cannot use another, so one among its arguments is a plain name.
            named = (each for each in target.arguments if each != NamedType(name))
            arguments = (*(self.resolve(each, scope) for each in named), *arguments)
        is_engines = steps[-1] in _SYSTEM_NAMES or self._is_engines(steps[-1])
        found = self._in_namespaces(steps, arguments, scope, self._is_downloaded(scope.part))
        if found is None and not is_engines:
            found = self._in_namespaces(steps, arguments, scope, True)
            found = found or self._nested(self.static_usings(scope), steps, arguments)
        if found is None and not is_engines and not _INTERFACE.match(steps[-1]):
            self._code.await_files()
        return found or self._external(steps, arguments, scope)

    def _external(self, steps: list[str], arguments: tuple[Symbol, ...], scope: Scope) -> Symbol:
        if steps[:-1] in ([], ["System"]) and (steps[-1] in _SYSTEM_NAMES or steps == ["System", "Object"]):
            return Symbol(_SYSTEM_NAMES.get(steps[-1], "object"))
        homes = [".".join(steps[:-1])] if steps[1:] else filter(None, self._namespaces(scope))
        return Symbol(steps[-1], arguments, homes=tuple(homes))

    def _nested(
        self, types: Iterator[Symbol] | list[Symbol], steps: Sequence[str], arguments: Sequence[Symbol]
    ) -> Symbol | None:
        for type in types:
            parts = [
                TypePart(part.path, part.file, member)
                for part in type.parts
                for member in part.declaration.members
                if member.name == steps[0] and isinstance(member, TypeDeclaration)
            ]
            if found := self._descend(parts, steps[1:], arguments, type.bindings):
                return found
        return None

    def _descend(
        self, parts: list[TypePart], steps: Sequence[str], arguments: Sequence[Symbol], outer: Mapping[str, Symbol]
    ) -> Symbol | None:
        """One of some namesakes, or the type that `steps` name inside it."""
        for part in parts:
            count = len(part.declaration.type_parameters)
            if count == len(arguments) or (steps and count < len(arguments)):
                type = self.symbol(part, arguments[:count], outer)
                if found := self._nested(self.lineage(type), steps, arguments[count:]) if steps else type:
                    return found
        return None

    def _in_namespaces(
        self, steps: list[str], arguments: Sequence[Symbol], scope: Scope, everywhere: bool
    ) -> Symbol | None:
        for at, name in enumerate(steps):
            parts = [each for each in self._parts_named(name, everywhere) if not each.declaration.outer]
            # Two assemblies may declare the same name, and the nearer is the likelier.
            parts.sort(key=lambda each: -len(posixpath.commonpath([each.path, scope.part.path])))
            for namespace in self._namespaces(scope) if parts else ():
                wanted = ".".join(filter(None, (namespace, *steps[:at])))
                there = [each for each in parts if each.declaration.namespace == wanted]
                if found := self._descend(there, steps[at + 1 :], arguments, {}):
                    return found
        return None

    def _namespaces(self, scope: Scope) -> list[str]:
        """A scope's namespaces, in the order that the compiler tries them."""
        own = scope.part.declaration
        steps = own.namespace.split(".") if own.namespace else []
        enclosing = [".".join(steps[:length]) for length in range(len(steps), -1, -1)]
        inner, outer = [], []
        for using in self._usings(scope):
            if isinstance(using.target, NamedType) and not using.alias and not using.is_static:
                if using in own.usings and using not in scope.part.file.usings:
                    inner += [f"{around}.{using.target.name}".lstrip(".") for around in enclosing]
                else:
                    outer.append(using.target.name)
        return [enclosing[0], *inner, *enclosing[1:], *outer]

    def _usings(self, scope: Scope) -> list[Using]:
        files = (self._code.parsed(path).file for path in self._code.declaring(GLOBAL_USINGS, everywhere=False))
        return [*(each for file in files for each in file.usings if each.is_global), *scope.part.declaration.usings]

    def _parts_named(self, name: str, everywhere: bool) -> list[TypePart]:
        paths = self._code.declaring(name, everywhere=everywhere)
        return [part for path in paths for part in self.declared_in(path) if part.declaration.name == name]

    def _is_downloaded(self, part: TypePart) -> bool:
        return part.path not in self._code.own.declaring(part.declaration.name)
