"""Keeps a project's own tools in step with the files in `McpTools/`."""

import gc
import os
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Protocol

from scenewright.frozen import frozen
from scenewright.toolkit.codec import NoSchema
from scenewright.toolkit.function_tool import FunctionTool, tools_in
from scenewright.toolkit.importer import Importer, Source
from scenewright.toolkit.names import fold
from scenewright.toolkit.tool import Tool
from scenewright.toolkit.typemap import TypeMap

LOAD_SECONDS = 20.0
# File times move in ticks. A file this fresh may be saved again and keep its stamp, so its bytes are compared.
_TICK_NS = 50_000_000
# A replaced module is a cycle of old objects, which Python would leave lying for hundreds of reloads.
_RELOADS_PER_COLLECTION = 8
_SKIPPED_FOLDERS = ("__pycache__", "site-packages", "node_modules")


class Reporter(Protocol):
    def load(self, path: str, run: Callable[[], None]) -> None:
        """Call `run`, which runs the project's code."""

    def load_failed(self, path: str, message: str) -> None: ...

    def follow_logger(self, name: str) -> Callable[[], None]:
        """Show what is logged under a name. Returns what ends that."""


@frozen
class Problem:
    path: str
    line: int | None
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}" if self.line else f"{self.path}: {self.message}"


class Loader:
    def __init__(self, folder: Path, types: TypeMap, built_in: Mapping[str, Tool], reporter: Reporter) -> None:
        self.tools: dict[str, Tool] = {}
        self.problems: list[Problem] = []
        self.outdated: dict[Tool, Problem] = {}
        """The tools that are no longer what their files say, each with the reason."""
        self._folder = folder
        self._types = types
        self._built_in = built_in
        self._reporter = reporter
        self._importer = Importer(folder)
        self._unfollow_logger = reporter.follow_logger(self._importer.package)
        self._stamps: dict[str, object] = {}
        self._sources: dict[str, Source] = {}
        self._unreadable: dict[str, Problem] = {}
        self._tools_of: dict[str, list[FunctionTool]] = {}
        self._problems_of: dict[str, list[Problem]] = {}
        self._kept_of: dict[str, dict[Tool, Problem]] = {}
        self._reloads = 0
        self._failed: set[str] = set()
        self._owners: dict[str, str] = {}

    def refresh(self) -> None:
        """Load what has changed since the last look."""
        unreadable = dict(self._unreadable)
        changed = self._read_changes()
        if not changed and unreadable == self._unreadable:
            return
        self._types.forget()
        self._reloads += 1
        if self._reloads % _RELOADS_PER_COLLECTION == 0:
            gc.collect()
        # What a failed file lacked may have come with any other.
        for name in sorted(self._importer.update(self._sources, changed) | self._failed):
            self._failed.discard(name)
            self._problems_of.pop(name, None)
            self._kept_of.pop(name, None)
            if name in self._sources:
                self._load(name)
            else:
                self._tools_of.pop(name, None)
        clashes = self._settle_names()
        unread = {tool: problem for name, problem in self._unreadable.items() for tool in self._tools_of.get(name, ())}
        self.outdated = unread | {tool: problem for kept in self._kept_of.values() for tool, problem in kept.items()}
        problems = [*self._unreadable.values(), *(p for found in self._problems_of.values() for p in found), *clashes]
        known = set(self.problems)
        self.problems = sorted(set(problems), key=str)
        for problem in self.problems:
            if problem not in known:
                self._reporter.load_failed(problem.path, str(problem))

    def close(self) -> None:
        self._unfollow_logger()
        self._importer.close()

    def _read_changes(self) -> set[str]:
        before, changed = self._sources, set()
        stamps: dict[str, object] = {}
        self._sources, self._unreadable = {}, {}
        now = time.time_ns()
        for name, entry in _python_files(str(self._folder), "", frozenset({os.path.realpath(self._folder)})):
            if name in stamps:  # A package's __init__.py has taken the name.
                continue
            source = before.get(name)
            try:
                status = entry.stat()
                stamp = (entry.path, status.st_mtime_ns, status.st_ctime_ns, status.st_size)
                if stamp == self._stamps.get(name):
                    stamps[name], self._sources[name] = stamp, before[name]
                    continue
                source = Source(Path(entry.path), Path(entry.path).read_bytes())
                stamps[name] = None if abs(now - max(status.st_mtime_ns, status.st_ctime_ns)) < _TICK_NS else stamp
            except OSError as error:
                self._unreadable[name] = Problem(self._shown(entry.path), None, f"Cannot be read: {error.strerror}.")
            if source:
                self._sources[name] = source
                if source != before.get(name):
                    changed.add(name)
        self._stamps = stamps
        return changed | (before.keys() - self._sources.keys())

    def _load(self, name: str) -> None:
        path = self._shown(self._sources[name].path)
        outcome: list[list[FunctionTool] | BaseException] = []

        def run() -> None:
            try:
                outcome.append(list(tools_in(self._importer.module(name), self._types)))
            except BaseException as error:  # sys.exit too
                outcome.append(error)

        # On a thread of its own, so that a file that never finishes holds up the others only once.
        thread = threading.Thread(target=self._reporter.load, args=(path, run), name=f"load {path}", daemon=True)
        thread.start()
        thread.join(LOAD_SECONDS)
        keeps = " Its last good tools stay in use." if self._tools_of.get(name) else ""
        match outcome:
            case [list() as tools]:
                self._accept(name, tools)
            case [BaseException() as error]:
                self._failed.add(name)
                self._reject(name, self._problem(path, error, keeps))
            case _:
                self._importer.forget(name)
                message = f"Still loading after {LOAD_SECONDS:g} s. Move slow work into a tool.{keeps}"
                self._reject(name, Problem(path, None, message))

    def _reject(self, name: str, problem: Problem) -> None:
        self._problems_of[name] = [problem]
        self._kept_of[name] = dict.fromkeys(self._tools_of.get(name, ()), problem)

    def _accept(self, name: str, tools: list[FunctionTool]) -> None:
        """Take a file's tools. One that an agent could not call is left out, or stays as it last was."""
        last = {fold(tool.name): tool for tool in self._tools_of.get(name, ())}
        good, problems = [], []
        for tool in tools:
            try:
                tool.check()
                good.append(tool)
            except Exception as error:
                reason = str(error) if isinstance(error, NoSchema) else f"{type(error).__name__}: {error}"
                problems.append(self._problem_with(name, tool, f"{tool.name} cannot be a tool. {reason}"))
                if fold(tool.name) in last:
                    good.append(last[fold(tool.name)])
                    self._kept_of.setdefault(name, {})[good[-1]] = problems[-1]
        self._tools_of[name], self._problems_of[name] = good, problems

    def _settle_names(self) -> list[Problem]:
        """A name stays with the file that had it, so that a new file cannot change what a known tool does."""
        claims = [(name, tool) for name in sorted(self._tools_of) for tool in self._tools_of[name]]
        claims.sort(key=lambda claim: self._owners.get(fold(claim[1].name)) != claim[0])
        tools: dict[str, Tool] = {}
        owners: dict[str, str] = {}
        clashes = []
        for name, tool in claims:
            key = fold(tool.name)
            if key in self._built_in or key in tools:
                other = f"one in {self._shown(self._sources[owners[key]].path)}" if key in tools else "a built-in tool"
                clashes.append(self._problem_with(name, tool, f"The name {tool.name} clashes with {other}. Rename it."))
            else:
                tools[key], owners[key] = tool, name
        self.tools, self._owners = dict(sorted(tools.items())), owners
        return clashes

    def _problem_with(self, name: str, tool: FunctionTool, message: str) -> Problem:
        code = getattr(tool.function, "__code__", None)
        return Problem(self._shown(self._sources[name].path), code.co_firstlineno if code else None, message)

    def _problem(self, path: str, error: BaseException, keeps: str) -> Problem:
        """Placed at the innermost line that is the project's own."""
        places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        message = f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno or 0))
            message = f"{type(error).__name__}: {error.msg}"
        elif isinstance(error, SystemExit):
            message = f"SystemExit: sys.exit({error.code!r}) was called while loading"
        own = [(self._shown(file), line) for file, line in places if Path(file).is_relative_to(self._folder)]
        culprit, line = own[-1] if own else (path, None)
        consequence = f" So {path} did not load." if culprit != path else ""
        return Problem(culprit, line, f"{message[:500].rstrip('.')}.{consequence}{keeps}")

    def _shown(self, path: str | Path) -> str:
        return Path(path).relative_to(self._folder.parent).as_posix()


def _python_files(folder: str, package: str, above: frozenset[str]) -> Iterator[tuple[str, "os.DirEntry[str]"]]:
    """Each file with its module's name. Folders come first, as a package does before a module of its name."""
    try:
        with os.scandir(folder) as listing:
            entries = {entry.name: entry for entry in listing if not entry.name.startswith(".")}
        folders = [entry for name, entry in entries.items() if name not in _SKIPPED_FOLDERS and entry.is_dir()]
    except OSError:
        return
    if package and "pyvenv.cfg" in entries:
        return
    for inner in folders:
        if (real := os.path.realpath(inner.path)) not in above:  # A link may lead back up.
            yield from _python_files(inner.path, f"{package}{inner.name.replace('.', '-')}.", above | {real})
    for name, entry in entries.items():
        if name[-3:].lower() == ".py" and entry not in folders:
            stem = name[:-3].replace(".", "-")
            yield package.removesuffix(".") if stem == "__init__" else package + stem, entry
