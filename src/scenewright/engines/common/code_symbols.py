"""Which class or member a name means, and where the project's C# uses it."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, partial

from scenewright.engines.common.field_renaming import class_named
from scenewright.errors import InvalidArgument, NotFound, ToolError, listing, suggest
from scenewright.formats.csharp.codebase import Codebase
from scenewright.formats.csharp.declarations import Declaration, Field, Method, TypeDeclaration
from scenewright.formats.csharp.resolver import Resolver
from scenewright.formats.csharp.symbols import Symbol, declaring
from scenewright.formats.csharp.usages import Sought, uses_in, word_of
from scenewright.formats.faults import IS_LFS_POINTER, LFS_POINTER
from scenewright.formats.text import decoded
from scenewright.regexes import regex
from scenewright.scene.abilities.assets import Unjudged
from scenewright.scene.abilities.refactoring import SymbolUsages, Usage
from scenewright.values.masking import masked_urls

_DOTTED = regex(r"[^\W\d]\w*(?:[.+/][^\W\d]\w*)*")
_LONGEST_LINE = 200


def dotted(name: str, example: str) -> str:
    if not _DOTTED.fullmatch(name := name.strip().removeprefix("global::").removesuffix("()")):
        raise InvalidArgument(f"'{name}' is not a C# name. Give one such as {example}.")
    return name


def unjudged_file(path: str, error: ToolError | str) -> Unjudged:
    return Unjudged(path, str(error).removeprefix(f"{path} ").removeprefix("is ").rstrip("."))


class CodeSymbols:
    """For one call."""

    def __init__(self, code: Codebase, resolver: Resolver, users: Iterable[str] = ()) -> None:
        """`users` are scripts apart from `code` that may use it."""
        self.code, self.resolver = code, resolver
        self._users = cache(lambda: list(users))
        self.unjudged: dict[str, Unjudged] = {}
        self._having: dict[str, list[str]] = {}

    def class_named(self, name: str) -> Symbol | None:
        """In the letter case given, since a rename may change only that."""
        found = class_named(self.code, self.resolver, name)
        return found if found and found.name == re.split(r"[.+/]", name)[-1] else None

    def sought(self, symbol: str) -> Sought:
        """A class, `Class.member`, or a member that only one class declares. Else a name that no source has."""
        symbol = dotted(symbol, "Enemy, Enemy.Die or Game.Enemy.health")
        outer, _, name = re.sub(r"[+/]", ".", symbol).rpartition(".")
        if found := self.class_named(symbol):
            return Sought(name, True, found)
        if outer:
            owner = class_named(self.code, self.resolver, outer)
            declared = declaring(self.resolver.lineage(owner), name) if owner else None
            return Sought(name, False, declared[1].owner if declared else owner)
        owners = [type for type, member in self.declarers(name) if "override" not in member.modifiers]
        if len(owners) > 1:
            choices = listing(f"{each.full_name}.{name}" for each in owners)
            raise InvalidArgument(f"'{name}' could mean {choices}. Pass one of them.")
        return Sought(name, False, owners[0] if owners else None)

    def declarers(self, name: str) -> list[tuple[Symbol, Declaration]]:
        """Each class that declares a member of this name."""
        found = {
            part.declaration.full_name: (self.resolver.symbol(part), member)
            for path in self._files_having(name)
            for part in self.resolver.declared_in(path)
            for member in part.declaration.members
            if member.name == name and not isinstance(member, TypeDeclaration)
        }
        return list(found.values())

    def method(self, type: str, old: str, new: str) -> Sought:
        """The method that a rename is of, before or after the C# has changed."""
        if not (old.isidentifier() and new.isidentifier()):
            raise InvalidArgument("oldName and newName are each one name, such as Open, without class or parameters.")
        if old == new:
            raise InvalidArgument("oldName and newName are the same.")
        if (owner := class_named(self.code, self.resolver, dotted(type, "Door"))) is None:
            return Sought(old, False, None)
        was, now = declaring([owner], old), declaring([owner], new)
        if was and now:
            raise InvalidArgument(
                f"{owner.name} has both {old} and {new}, so saved calls could reach the wrong one. Choose another "
                f"name, or take {old} out of the C# first."
            )
        own, lineage = was or now, self.resolver.lineage(owner)
        inherited = declaring(reversed(lineage[1:]), own[0].name if own else old)
        if inherited and (own is None or "override" in own[0].modifiers):
            raise InvalidArgument(
                f"{owner.name} has {old} from {inherited[1].owner.name}. Pass that as type, to rename it for all."
            )
        if own is None:
            names = (member.name for member, _ in owner.members() if isinstance(member, Method))
            raise NotFound(f"{owner.name} has no method {old} or {new}.{suggest(old, names)}")
        if isinstance(own[0], Field):
            raise InvalidArgument(f"{own[0].name} is a field. rename_serialized_field renames those.")
        return Sought(old, False, owner)

    def is_reached(self, sought: Sought, receiver: Symbol) -> bool:
        """Whether a call by name on an object of a class arrives at the member, or at an override of it."""
        for type in self.resolver.lineage(receiver):
            if sought.owner and type.full_name == sought.owner.full_name:
                return True
            found = declaring([type], sought.name)
            if found and "override" not in found[0].modifiers:
                return False
        return False

    def uses(self, sought: Sought) -> Iterator[Usage]:
        word = word_of(sought)
        for path in (*self._files_having(word), *(each for each in self._users() if self._has(each, word))):
            try:
                for problem in self.code.parsed(path).problems:
                    self.unjudged[path] = Unjudged(path, problem.removeprefix(path).lstrip(": ").partition(". ")[0])
                key = "uses", path, sought.name, sought.is_class, sought.owner and sought.owner.full_name
                found = self.code.remembered(key, partial(self._uses_in, path, sought))
            except ToolError as error:
                self.unjudged[path] = unjudged_file(path, error)
                continue
            yield from found

    def answer(self, symbol: str, sought: Sought, in_data: Iterable[Usage]) -> SymbolUsages:
        """A name that no source declares is looked for as a member and as a class."""
        found = [*in_data, *self.uses(sought)]
        declared = declaring([sought.owner], sought.name) if sought.owner and not sought.is_class else None
        if sought.owner is None:
            taken = {(each.path, each.line) for each in found}
            found += [
                each for each in self.uses(Sought(sought.name, True, None)) if (each.path, each.line) not in taken
            ]
        if not (found or declared or self.unjudged or sought.is_class):
            members = (member.name for member, _ in sought.owner.members()) if sought.owner else ()
            classes = (name for _, names in self.code.own.outlines() for name in names)
            raise NotFound(
                f"No C# declares or uses '{symbol}', and no saved data names it."
                + suggest(sought.name, members if sought.owner else classes)
            )
        kind = "class" if sought.is_class else type(declared[0]).__name__.lower() if declared else "undeclared"
        if sought.owner:
            symbol = sought.owner.full_name + ("" if sought.is_class else f".{sought.name}")
        return SymbolUsages(symbol, kind, found, sorted(self.unjudged.values()))

    def _uses_in(self, path: str, sought: Sought) -> list[Usage]:
        for part in sought.owner.parts if sought.owner else ():
            self.code.parsed(part.path)  # The result rests on it.
        self.code.await_files()
        return [
            Usage(kind, path, by_name, line, masked_urls(text)[:_LONGEST_LINE])
            for line, kind, by_name, text in uses_in(self.code, self.resolver, path, sought)
        ]

    def _files_having(self, word: str) -> list[str]:
        if word not in self._having:
            self._having[word] = [path for path in self.code.own.paths() if self._has(path, word)]
        return self._having[word]

    def _has(self, path: str, word: str) -> bool:
        try:
            content = self.code.files.read(path)
        except ToolError as error:
            self.unjudged[path] = unjudged_file(path, error)
            return False
        if content.startswith(LFS_POINTER):
            self.unjudged[path] = Unjudged(path, IS_LFS_POINTER)
        if word.isascii() and b"\0" not in content:
            return word.encode() in content
        return word in decoded(content).text


def code_note(old: str, new: str, places: int, consequence: str) -> str:
    if not places:
        return "No C# is left to change."
    return f"C# is never changed here. Change {old} to {new} where `code` says, before {consequence}."
