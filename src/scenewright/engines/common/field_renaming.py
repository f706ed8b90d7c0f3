"""Where a renamed field is in saved data, going by the C# classes that the data was saved from."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from scenewright.errors import Forbidden, InvalidArgument, NotFound, ToolError, listing, suggest
from scenewright.formats.csharp.codebase import Codebase
from scenewright.formats.csharp.resolver import Resolver
from scenewright.formats.csharp.symbols import Symbol
from scenewright.frozen import frozen
from scenewright.regexes import regex
from scenewright.scene.abilities.refactoring import Outcome, Progress
from scenewright.store.files import Workspace
from scenewright.values import Json

_ITEM = regex(r"\.Array\.(?:data\[[^\]]*\]|size)|\[[0-9]*\]")
_BACKING = "<{}>k__BackingField"
MARK = "_the_field_sought_"
"""A field is found by renaming it to this in a copy, so that a search and a rename reach the same places."""


class Clash(InvalidArgument):
    """The new name is taken."""


@frozen
class Shape:
    """A class, as far as the rename goes. A list has the shape of its items."""

    has_field: bool
    member: Callable[[str], "Shape | None"] = lambda _key: None


class SavedFields(NamedTuple):
    types: Mapping[str, Symbol]
    """By key, the type of what is saved below it."""
    former: Mapping[str, str]
    """The keys that old files may still use, each with today's."""


def bare(key: str) -> str:
    """An auto-property's name, for the key of its backing field."""
    return key.removeprefix("<").removesuffix(">k__BackingField")


def class_named(code: Codebase, resolver: Resolver, name: str) -> Symbol | None:
    """A class or struct of the project by its name, with as much of what is around it as is given."""
    wanted = re.sub(r"[+/]", ".", name.strip())
    paths = code.declaring(wanted.rpartition(".")[2], everywhere=False)
    declared = [part for path in paths for part in resolver.declared_in(path)]
    for is_meant in (wanted.__eq__, lambda full: f".{full}".casefold().endswith(f".{wanted}".casefold())):
        found = {part.declaration.full_name: part for part in declared if is_meant(part.declaration.full_name)}
        if len(found) > 1:
            raise InvalidArgument(f"'{name}' could mean {' or '.join(found)}. Use the full name.")
        if found:
            return resolver.symbol(found.popitem()[1])
    return None


class Renaming:
    """One field of one class."""

    def __init__(
        self,
        name: str,
        owner: Symbol | None,
        old: str,
        new: str,
        resolver: Resolver,
        fields: Callable[[Symbol], SavedFields],
    ) -> None:
        """`owner` is None for a class without a source."""
        self.name = name
        *self.above, self.old = _ITEM.sub("", old.strip()).split(".")
        self.new = new.strip()
        for each in (*self.above, self.old, self.new):
            if not bare(each).isidentifier() or each not in (bare(each), _BACKING.format(bare(each))):
                raise InvalidArgument(f"'{each}' is not the name of a C# field. newName is one name, such as maxSpeed.")
        if self.old == self.new:
            raise InvalidArgument("oldName and newName are the same.")
        self._resolver, self._fields, self._owner = resolver, cache(fields), owner
        self._shapes: dict[str, Shape] = {}
        self._keys = {self.old: self.new, _BACKING.format(self.old): _BACKING.format(bare(self.new))}
        self._declared = self._declared_keys()
        if is_declared := next((key for key in self._declared if bare(key) == self.new), None):
            self._keys = dict.fromkeys(self._keys, is_declared)
        self._seen: set[str] = set()
        self.counts: Counter[str] = Counter()
        """Of the file that is being worked on."""
        self.unread: set[str] = set()
        """The classes without a source that save a field of the old name."""
        self.left_alone: dict[str, str] = {}
        """By file, why something in it was not renamed."""
        self._check_code()

    def shape_of(self, type: Symbol) -> Shape:
        key = type.spelled(in_full=True)
        if key not in self._shapes:
            if type.name == "Dictionary" and not type.parts and type.arguments:
                entry = self._fields(type).types  # Empty where it is saved as a mapping of its keys to its values.
                self._shapes[key] = Shape(False, lambda name: self.shape_of(entry.get(name, type.arguments[-1])))
            elif not type.parts and len(type.arguments) == 1:
                self._shapes[key] = self.shape_of(type.arguments[0])
            else:
                self._shapes[key] = self._class_shape(type)
        return self._shapes[key]

    def own_shape(self, depth: int = 0) -> Shape:
        """The shape of the class itself, known only from the path to the field."""
        if depth == len(self.above):
            return Shape(True)
        return Shape(False, lambda key: self.own_shape(depth + 1) if bare(key) == bare(self.above[depth]) else None)

    def in_data(self, value: Json, shape: Shape | None, kind: str = "values") -> None:
        """Rename the key in place, keeping its position."""
        if shape and isinstance(value, list):
            for item in value:
                self.in_data(item, shape, kind)
        elif shape and isinstance(value, dict):
            members = list(value.items())
            for key, member in members:
                if isinstance(member, dict | list):
                    self.in_data(member, shape.member(key), kind)
            keys = [self._key(key, shape) for key, _ in members]
            if keys != list(value):
                self.refuse_clash(zip(value, keys, strict=True))
                value.clear()
                value.update(zip(keys, (member for _, member in members), strict=True))
                self.counts[kind] += 1

    def in_path(self, path: str, shape: Shape | None) -> str:
        """A path of keys such as `items.Array.data[0].x`, with the field renamed."""
        steps = path.split(".")
        for at, step in enumerate(steps):
            is_list = steps[at - 1 : at] == ["Array"] or (step == "Array" and _ITEM.match(f".{'.'.join(steps[at:])}"))
            if shape and not is_list:
                steps[at], shape = self._key(step, shape), shape.member(step)
        return ".".join(steps)

    def refuse_clash(self, pairs: Iterable[tuple[Hashable, Hashable]]) -> None:
        """Refuse a clash among the names in one place, each before and after."""
        names = dict(pairs)
        if len(set(names.values())) < len(names):
            raise Clash(f"saves both {self.old} and {self.new} on one {self.name}")

    def run(
        self,
        files: Workspace,
        paths: Sequence[str],
        rewrite: Callable[[str, bytes], bytes],
        progress: Progress,
        warn: Callable[[str], None],
    ) -> Outcome:
        """Rewrite those of the files that have the name in them."""

        def renamed(path: str, content: bytes) -> tuple[bytes, Mapping[str, int]]:
            self.counts = Counter()
            name = bare(self.old)
            try:
                return rewrite(
                    path, content
                ) if name.encode() in content or not name.isascii() else content, self.counts
            except Clash as clash:
                raise Clash(f"{path} {clash}, so one of them would be lost. Choose another name.") from None

        outcome = rewrite_files(files, paths, renamed, progress)
        is_old_declared = not self._keys.keys().isdisjoint(self._declared)
        listed = listing(sorted(self.unread))
        unread = listed and (
            f"{listed} also saves '{self.old}', and was left alone: without its source it cannot "
            f"be told whether it derives from {self.name}. If it does, rename the field for it too."
        )
        if not (outcome.counts or outcome.skipped or is_old_declared):
            raise NotFound(
                f"No scene, prefab or asset saves '{self.old}' for {self.name}."
                f"{suggest(self.old, map(bare, (*self._declared, *sorted(self._seen))))} get_component lists them."
                + (unread and f" {unread}")
            )
        if unread:
            warn(unread)
        outcome.skipped |= self.left_alone
        outcome.member = f"{self._owner.full_name}.{bare(self.old)}" if self._owner and not self.above else ""
        source = self._owner.parts[0].path if self._owner else "its source"
        outcome.note = (
            f"The C# already calls it {self.new}."
            if not is_old_declared and not set(self._keys.values()).isdisjoint(self._declared)
            else f"C# is never changed here. Unless you have, rename {self.old} to {self.new} in {source} and where it "
            "is used, before the editor next saves these files: it drops a value whose name the code does not have."
        )
        return outcome

    def _key(self, key: str, shape: Shape) -> str:
        if not shape.has_field:
            return key
        self._seen.add(key)
        return self._keys.get(key, key)

    def _is_owner(self, type: Symbol) -> bool:
        return type.full_name == self._owner.full_name if self._owner else not type.parts and type.name == self.name

    def _class_shape(self, type: Symbol) -> Shape:
        own = self.own_shape() if any(map(self._is_owner, self._resolver.lineage(type))) else Shape(False)
        if own.has_field and type.parts:
            self._refuse_both(type)

        def member(key: str) -> Shape | None:
            fields, former = self._fields(type) if type.parts else SavedFields({}, {})
            below = (
                fields.get(key)
                or fields.get(former.get(key, ""))
                or (fields.get(self._keys.get(key, key)) if own.has_field else None)
            )
            return own.member(key) or (self.shape_of(below) if below else None)

        return Shape(own.has_field, member)

    def _declared_keys(self) -> list[str]:
        type = self._owner
        for step in self.above:
            type = self._fields(type).types.get(step) if type and type.parts else None
            while type and not type.parts and type.arguments:
                type = type.arguments[-1]
        return list(self._fields(type).types) if type and type.parts else []

    def _refuse_both(self, type: Symbol) -> None:
        keys = self._fields(type).types.keys()
        inherited = self._declared if self._owner else keys
        if not keys.isdisjoint(self._keys.values()) and (
            not keys.isdisjoint(self._keys) or set(inherited).isdisjoint(self._keys.values())
        ):
            raise Clash(f"has a {type.name}, which already has a field {self.new}")

    def _check_code(self) -> None:
        has_old = not self._keys.keys().isdisjoint(self._declared)
        if has_old and not set(self._keys.values()).isdisjoint(self._declared):
            raise Clash(f"{self.name} already has a field {self.new} beside {self.old}. Choose another name.")
        lineage = self._resolver.lineage(self._owner) if self._owner and not self.above else []
        if bases := [
            each.name for each in lineage[1:] if each.parts and self._keys.keys() & self._fields(each).types.keys()
        ]:
            raise InvalidArgument(
                f"{self.name} has {self.old} from {bases[-1]}. Pass that as type, to rename it for all."
            )


def rewrite_files(
    files: Workspace,
    paths: Sequence[str],
    rewrite: Callable[[str, bytes], tuple[bytes, Mapping[str, int]]],
    progress: Progress,
) -> Outcome:
    """A file that cannot be read or written is skipped. An InvalidArgument ends the job before any is written."""
    outcome = Outcome()
    rewritten: dict[str, tuple[bytes, Mapping[str, int]]] = {}
    for done, path in enumerate(paths):
        progress(done, len(paths))
        try:
            content = files.read(path)
            if (result := rewrite(path, content))[0] != content:
                rewritten[path] = result
        except InvalidArgument:
            raise
        except ToolError as error:
            outcome.skipped[path] = str(error)
    for path, (content, counts) in rewritten.items():
        try:
            files.write(path, content)
            outcome.add(counts)
        except Forbidden as error:
            outcome.skipped[path] = str(error)
    return outcome
