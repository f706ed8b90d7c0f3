"""A project's C# files: which declares what, and what was worked out from them. Only what is asked for is parsed."""

import json
import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from scenewright.errors import CodeProblem, ToolError
from scenewright.formats.csharp.conditional import types_with_conditional_bases
from scenewright.formats.csharp.declarations import SourceFile
from scenewright.formats.csharp.outline import declared_names
from scenewright.formats.csharp.razor import as_csharp
from scenewright.formats.faults import reading
from scenewright.formats.text import Decoded, decoded
from scenewright.frozen import frozen
from scenewright.store.bounded import BoundedCache
from scenewright.store.files import Files

T = TypeVar("T")

_TRUSTED_SECONDS = 2
"""How long a result that rests only on unchanged files goes without a look for new files that hide its types."""


@frozen
class Parsed:
    stamp: Hashable
    symbols: frozenset[str] | None
    """None for a file that has no `#if`."""
    file: SourceFile
    problems: tuple[str, ...]
    conditional_types: frozenset[str] = frozenset()
    """The types whose bases `#if` chooses."""


@dataclass
class _Result:
    """Something worked out, with all that it rests on."""

    epoch: int
    checked_at: float
    value: Any = None
    sources: dict[str, Parsed] = field(default_factory=dict)
    lookups: dict[tuple["FileSet", str], list[str]] = field(default_factory=dict)
    awaits_files: bool = False


class FileSet:
    """A set of files, searched by the names that they declare."""

    def __init__(self, files: Files, paths: Callable[[], Iterable[str]]) -> None:
        self._files = files
        self._list = paths
        self._paths: list[str] = []
        self._outlines: dict[str, tuple[Hashable, dict[str, set[str]]]] = {}
        self._by_name: dict[str, list[str]] = {}
        self._listed_epoch = self._read_epoch = -1
        self.surveyed: Callable[[], Mapping[str, bytes]] = dict
        """Each file's current `packed_outline`, where that is known without reading it."""

    def paths(self) -> list[str]:
        if self._listed_epoch != self._files.epoch:
            self._paths, self._listed_epoch = sorted(self._list(), key=str.casefold), self._files.epoch
        return self._paths

    def declaring(self, name: str) -> list[str]:
        """The files that may declare a type of this name, in any letter case."""
        self._refresh()
        return self._by_name.get(name.casefold(), [])

    def outlines(self) -> Iterable[tuple[str, dict[str, set[str]]]]:
        """Each file with its `declared_names`."""
        self._refresh()
        return ((path, names) for path, (_, names) in self._outlines.items())

    def _refresh(self) -> None:
        if self._read_epoch == self._files.epoch:
            return
        surveyed = self.surveyed()
        outlines = {path: self._outline(path, surveyed.get(path)) for path in self.paths()}
        if outlines != self._outlines:
            self._outlines, self._by_name = outlines, {}
            for path, (_, names) in outlines.items():
                for name in {name.casefold() for name in names}:
                    self._by_name.setdefault(name, []).append(path)
        self._read_epoch = self._files.epoch

    def _outline(self, path: str, packed: bytes | None) -> tuple[Hashable, dict[str, set[str]]]:
        stamp, known = self._files.stamp(path), self._outlines.get(path)
        if known and known[0] == stamp:
            return known
        if packed:
            return stamp, {name: set(bases) for name, bases in json.loads(packed).items()}
        try:
            return stamp, declared_names(source_of(path, self._files.read(path)).text)
        except ToolError:
            return stamp, {}


class Codebase:
    def __init__(
        self,
        files: Files,
        warn: Callable[[str], None],
        own: Callable[[], Iterable[str]],
        downloaded: Callable[[], Iterable[str]],
        symbols: Callable[[str], frozenset[str]],
    ) -> None:
        """`downloaded` lists the many files that are searched last. `symbols` gives those defined for a file."""
        self.files = files
        self.own = FileSet(files, own)
        self.downloaded = FileSet(files, downloaded)
        self._warn = warn
        self._symbols = symbols
        self._parsed: dict[str, Parsed] = BoundedCache(20_000)
        self._results: dict[Hashable, _Result] = BoundedCache(20_000)
        self._working: list[_Result] = []
        self._trail: dict[Hashable, _Result] | None = None

    def keep_trail(self) -> None:
        """From now on, note what is asked for. Only for a codebase that is used for one job."""
        self._trail = {None: _Result(0, 0)}

    def take_trail(self) -> Iterator[tuple[Hashable, str]]:
        """The key of each result that was asked for, or None, with each path and folded name that it rests on."""
        trail = self._trail or {}
        self.keep_trail()
        for key, result in trail.items():
            names = (each for (_, name), paths in result.lookups.items() for each in (name.casefold(), *paths))
            yield from ((key, each) for each in (*result.sources, *names))

    @property
    def _askers(self) -> list[_Result]:
        return self._working or ([self._trail[None]] if self._trail else [])

    def parsed(self, path: str) -> Parsed:
        """A file that cannot be read declares nothing, and has that as its problem."""
        parsed = self._current(path)
        if parsed is None:
            parsed = self._parsed[path] = self._parse(path)
            for problem in parsed.problems:
                self._warn(CodeProblem(problem))
        for result in self._askers:
            result.sources[path] = parsed
        return parsed

    def declaring(self, name: str, *, everywhere: bool) -> list[str]:
        found = []
        for shelf in (self.own, self.downloaded) if everywhere else (self.own,):
            found += (paths := shelf.declaring(name))
            for result in self._askers:
                result.lookups[shelf, name] = paths
        return found

    def derived_from(self, is_root: Callable[[str], bool]) -> list[tuple[str, str]]:
        """The path and name of each class that may derive from a root, judging by short names alone."""
        every = [
            (path, name, bases)
            for shelf in (self.own, self.downloaded)
            for path, names in shelf.outlines()
            for name, bases in names.items()
            if bases
        ]
        reached = set(filter(is_root, {base for _, _, bases in every for base in bases}))
        while more := {name for _, name, bases in every if name not in reached and not reached.isdisjoint(bases)}:
            reached |= more
        return [(path, name) for path, name, bases in every if not reached.isdisjoint(bases)]

    def await_files(self) -> None:
        """Say that a new file could change what is being worked out: a type was not found, or is partial."""
        for result in self._working:
            result.awaits_files = True

    def remembered(self, key: Hashable, work: Callable[[], T]) -> T:
        """`work()`, done again only when the code that it looked at has changed."""
        result = self._results.get(key)
        if result is None or not self._holds(result):
            result = _Result(self.files.epoch, time.monotonic())
            self._working.append(result)
            try:
                result.value = work()
            finally:
                self._working.pop()
            self._results[key] = result
        if self._trail and not self._working:
            self._trail[key] = result
        for outer in self._working:
            outer.sources |= result.sources
            outer.lookups |= result.lookups
            outer.awaits_files |= result.awaits_files
        return cast(T, result.value)

    def _holds(self, result: _Result) -> bool:
        if result.epoch != self.files.epoch:
            if any(self._current(path) is not parsed for path, parsed in result.sources.items()):
                return False
            if result.awaits_files or time.monotonic() - result.checked_at > _TRUSTED_SECONDS:
                if any(shelf.declaring(name) != paths for (shelf, name), paths in result.lookups.items()):
                    return False
                result.checked_at = time.monotonic()
            result.epoch = self.files.epoch
            for parsed in result.sources.values():
                for problem in parsed.problems:
                    self._warn(problem)
        return True

    def _current(self, path: str) -> Parsed | None:
        parsed = self._parsed.get(path)
        if parsed is None or parsed.stamp != self.files.stamp(path):
            return None
        return parsed if parsed.symbols is None or parsed.symbols == self._symbols(path) else None

    def _parse(self, path: str) -> Parsed:
        from scenewright.formats.csharp.reader import read_csharp  # It loads tree-sitter.

        stamp, symbols = self.files.stamp(path), None
        try:
            content = self.files.read(path)
            with reading(content, path, "script"):
                source = source_of(path, content)
                symbols = self._symbols(path) if "endif" in source.text else None
                file = read_csharp(source, symbols or ())
        except ToolError as error:
            return Parsed(stamp, symbols, SourceFile((), (), ()), (str(error),))
        # Later errors mostly follow from the first.
        outcome = "Fields may be missed." + " The file is not UTF-8: save it as UTF-8." * source.is_guess
        problems = (f"{path}:{each.line}: {each.message}. {outcome}" for each in file.problems[:1])
        conditional = frozenset[str]() if symbols is None else types_with_conditional_bases(source.text)
        return Parsed(stamp, symbols, file, tuple(problems), conditional)


def packed_outline(name: str, content: bytes) -> bytes:
    """A file's `declared_names`, as the fact of a survey."""
    return json.dumps(declared_names(source_of(name, content).text), default=sorted).encode()


def source_of(path: str, content: bytes) -> Decoded:
    source = decoded(content)
    return source._replace(text=as_csharp(path, source.text)) if path.lower().endswith(".razor") else source
