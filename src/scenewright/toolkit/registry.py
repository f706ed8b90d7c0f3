"""Every tool of one project, built in or its own. Safe to use from any thread."""

import re
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from scenewright.errors import NotFound, UnknownTool, suggest
from scenewright.toolkit.function_tool import tools_in
from scenewright.toolkit.names import fold
from scenewright.toolkit.supplied import Supply
from scenewright.toolkit.tool import Tool, Toolset
from scenewright.toolkit.typemap import TypeMap

if TYPE_CHECKING:
    from scenewright.toolkit.loader import Loader, Problem, Reporter
    from scenewright.toolkit.search import Index

ENTRY_TOOLSET = "entry"


class Registry:
    def __init__(
        self,
        modules: Iterable[ModuleType],
        types: TypeMap,
        folder: Path,
        why_untrusted: Callable[[], str | None],
        is_offered: Callable[[Tool], bool],
        reporter: "Reporter",
    ) -> None:
        self.folder = folder
        """Where the project's own tools are, or would be."""
        self.why_untrusted = why_untrusted
        """Says why the folder's code may not run and how to change that, or None if it may. It can change any time."""
        self.sources: list[Callable[[], Iterable[Tool]]] = [self._project_tools]
        """Each gives its tools as they are now, the same objects until they change. The first to give a name has it."""
        self.supply: Supply | None = None
        """The tools of the engine's editor. They come last, and take another name if theirs is in use."""
        self.types = types
        self._is_offered = is_offered
        self._reporter = reporter
        self._unread = iter(modules)
        self._built_in: dict[str, Tool] = {}
        self._supplied: dict[str, Tool] = {}
        self._loader: Loader | None = None
        self._index: Index | None = None
        self._listeners: list[Callable[[], None]] = []
        self._lock = threading.RLock()
        self._reading = threading.Lock()

    def refresh(self, *, is_asked: bool = True) -> bool:
        """Catch up with the sources, and say whether the tools changed. Listing and finding do this."""
        # Outside the lock, since it may wait a little.
        offers = self.supply.supplier.offers(is_asked=is_asked) if self.supply else ()
        with self._lock:
            supplied: dict[str, Tool] = {}
            for tool in (tool for source in self.sources for tool in source() if not self.built_in(tool.name)):
                supplied.setdefault(fold(tool.name), tool)
            if self.supply:
                supplied |= self.supply.tools(offers, lambda name: bool(self.built_in(name)) or fold(name) in supplied)
            if supplied == self._supplied:
                return False
            self._supplied, self._index = supplied, None
        for listener in list(self._listeners):
            listener()
        return True

    def _project_tools(self) -> Iterable[Tool]:
        if (self._loader is None and not self.folder.is_dir()) or self.why_untrusted():
            self.close()
            self._loader = None
            return ()
        if self._loader is None:
            from scenewright.toolkit.loader import Loader

            self._loader = Loader(self.folder, self.types, self._every_built_in(), self._reporter)
        self._loader.refresh()
        return self._loader.tools.values()

    @property
    def withheld(self) -> str | None:
        """What to say if the project has tools of its own that may not run."""
        reason = self.why_untrusted() if self.folder.is_dir() else None
        return reason and f"The project has tools of its own, which are not loaded. {reason}"

    def on_change(self, listener: Callable[[], None]) -> Callable[[], None]:
        """Call `listener` after each change of the tools, on the thread that noticed. Returns what unsubscribes."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def close(self) -> None:
        if self._loader:
            self._loader.close()

    @property
    def problems(self) -> "list[Problem]":
        """What was wrong with the project's tool files at the last look."""
        return loader.problems if (loader := self._loader) else []

    def outdated_by(self, tool: Tool) -> "Problem | None":
        """What keeps a project's tool at its last good version, if anything does."""
        return loader.outdated.get(tool) if (loader := self._loader) else None

    def built_in(self, name: str) -> Tool | None:
        """No other tool can take a built-in's name, so this never has to look at the disk."""
        name = fold(name)
        while name not in self._built_in and self._read_toolset():
            pass
        return self._built_in.get(name)

    def _read_toolset(self) -> bool:
        """Toolsets are imported one by one, as far as a call needs them. False once none is left."""
        with self._reading:
            module = next(self._unread, None)
            if module is not None:
                self._built_in |= {fold(tool.name): tool for tool in tools_in(module, self.types)}
            return module is not None

    def _every_built_in(self) -> dict[str, Tool]:
        while self._read_toolset():
            pass
        return self._built_in

    def find(self, name: str, *, refresh: bool = True) -> Tool:
        if not self.built_in(name) and refresh:
            self.refresh()
        if tool := self.built_in(name) or self._supplied.get(fold(name)):
            return tool
        if self.supply and any(fold(tool.name) == fold(name) for tool in self.supply.absent()):
            raise UnknownTool(f"{name} is a C# tool of the project. {self.supply.supplier.why_absent()}")
        near = suggest(name, (tool.name for tool in self._offered()))
        failures = "".join(f"\nNot loaded: {problem}" for problem in self.problems[:5])
        if withheld := self.withheld:
            failures += f"\n{withheld}"
        if (misplaced := self.folder.parent / "Assets" / self.folder.name).is_dir():
            failures += f"\nAssets/{misplaced.name} is not read. Move it beside Assets."
        raise UnknownTool(f"There is no tool '{name[:80]}'.{near} search_tools finds tools by what they do.{failures}")

    def all(self) -> list[Tool]:
        self.refresh()
        return self._offered()

    def entry_points(self) -> list[Tool]:
        self.built_in("call_tool")
        return [tool for tool in list(self._built_in.values()) if tool.toolset.name == ENTRY_TOOLSET]

    def toolsets(self) -> dict[Toolset, list[Tool]]:
        """Files and classes that give the same name make one toolset, with the first description."""
        groups: dict[str, list[Tool]] = {}
        for tool in self.all():
            groups.setdefault(fold(tool.toolset.name), []).append(tool)
        return {
            next((tool.toolset for tool in tools if tool.toolset.description), tools[0].toolset): tools
            for tools in groups.values()
        }

    def toolset(self, name: str) -> tuple[Toolset, list[Tool]]:
        toolsets = self.toolsets()
        for toolset, tools in toolsets.items():
            if fold(toolset.name) == fold(name):
                return toolset, tools
        near = suggest(name, (toolset.name for toolset in toolsets))
        withheld = f"\n{self.withheld or ''}".rstrip()
        raise NotFound(f"There is no toolset '{name[:80]}'.{near} list_toolsets lists them.{withheld}")

    def search(self, query: str) -> list[Tool]:
        """The tools that match what someone wants to do, best first. An empty query matches all."""
        from scenewright.toolkit.search import Index

        if not query.strip():
            return self.all()
        self.refresh()
        with self._lock:
            self._index = self._index or Index([tool for tool in self._offered() if not tool.declared.by_name])
            words = {fold(word) for word in (query.replace(" ", ""), *re.findall(r"\w+", query))}
            named = [tool for tool in self._offered() if tool.declared.by_name and fold(tool.name) in words]
            return [*named, *self._index.search(query)]

    def search_absent(self, query: str, among: int) -> list[Tool]:
        """The project's C# tools that would be among the first matches, if an editor offered them."""
        from scenewright.toolkit.search import Index

        absent: list[Tool] = [*self.supply.absent()] if self.supply else []
        if not absent or not query.strip():
            return absent
        return [tool for tool in Index([*self._offered(), *absent]).search(query)[:among] if tool in absent]

    def _offered(self) -> list[Tool]:
        return [tool for tool in (self._every_built_in() | self._supplied).values() if self._is_offered(tool)]
