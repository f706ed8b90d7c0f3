"""Runs a project's Python files as modules of a private package.

Their imports of each other are resolved here and not through `sys.path`. So no `__pycache__` is written, a file named
`random.py` shadows nothing, two open projects can each have a `helpers.py`, and it is known who imports whom.
"""

import builtins
import itertools
import linecache
import sys
from collections.abc import Mapping, Sequence
from importlib.machinery import ModuleSpec
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any

from scenewright.frozen import frozen

_numbers = itertools.count(1)


@frozen
class Source:
    """One file as it was read. It stands as its module's loader, which is where Python looks for source text."""

    path: Path
    content: bytes

    def get_source(self, _name: str) -> str:
        return decode_source(self.content)


class Importer:
    """Modules are named from the folder down: `props.scatter`, and "" for the folder itself."""

    def __init__(self, folder: Path) -> None:
        self.package = f"scenewright_project_{next(_numbers)}"
        self._folder = folder
        self._sources: Mapping[str, Source] = {}
        self._packages = {""}
        self._modules: dict[str, ModuleType] = {}
        self._importers: dict[str, set[str]] = {}
        self._builtins = vars(builtins) | {"__import__": self._import}

    def update(self, sources: Mapping[str, Source], changed: set[str]) -> set[str]:
        """Forget the modules that changed, and all that imported them. Returns their names."""
        self._sources = sources
        self._packages = {"", *(name.rsplit(".", up)[0] for name in sources for up in range(1, name.count(".") + 1))}
        stale, pending = set(), list(changed)
        while pending:
            if (name := pending.pop()) not in stale:
                stale.add(name)
                pending.extend(self._importers.pop(name, ()))
        for name in stale:
            self.forget(name)
        return stale

    def forget(self, name: str) -> None:
        if module := self._modules.pop(name, None):
            sys.modules.pop(module.__name__, None)
            linecache.cache.pop(getattr(module, "__file__", ""), None)
            parent, _dot, last = name.rpartition(".")
            if parent in self._modules and vars(self._modules[parent]).get(last) is module:
                delattr(self._modules[parent], last)

    def close(self) -> None:
        for name in list(self._modules):
            self.forget(name)

    def module(self, name: str) -> ModuleType:
        if name in self._modules:
            return self._modules[name]
        if not self._exists(name):
            raise ModuleNotFoundError(f"No module named '{name}' in {self._folder.name}")
        parent_name, _dot, last = name.rpartition(".")
        parent = self.module(parent_name) if name else None
        if name in self._modules:  # Its package's __init__.py imported it.
            return self._modules[name]
        module = self._modules[name] = self._new_module(name)
        sys.modules[module.__name__] = module
        if source := self._sources.get(name):
            try:
                exec(compile(source.content, str(source.path), "exec", dont_inherit=True), vars(module))
            except BaseException:
                if self._modules.get(name) is module:
                    self.forget(name)
                raise
        if parent:
            self._importers.setdefault(parent_name, set()).add(name)
            setattr(parent, last, module)
        return module

    def _exists(self, name: str) -> bool:
        return name in self._sources or name in self._packages

    def _new_module(self, name: str) -> ModuleType:
        source = self._sources.get(name)
        is_package = name in self._packages or (source is not None and source.path.stem == "__init__")
        module = ModuleType(_joined(self.package, name))
        module.__spec__ = ModuleSpec(module.__name__, None, is_package=is_package)
        module.__package__ = module.__spec__.parent
        vars(module).update(__builtins__=self._builtins, __loader__=source)
        if is_package:
            module.__path__ = []
        if source:
            module.__file__ = str(source.path)
        return module

    def _import(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        importer, here = (self._local_name((globals or {}).get(key)) for key in ("__name__", "__package__"))
        found = self._locate(name, level, importer, here)
        if found is None:
            return builtins.__import__(name, globals, locals, fromlist or (), level)
        top, target = found
        for wanted in (target, *(_joined(target, item) for item in fromlist or ())):
            if wanted == target or self._exists(wanted):
                self._importers.setdefault(wanted, set()).add(importer)
                self.module(wanted)
        return self.module(target if fromlist else top)

    def _local_name(self, full_name: str | None) -> str:
        return (full_name or "").removeprefix(self.package).removeprefix(".")

    def _locate(self, name: str, level: int, importer: str, here: str) -> tuple[str, str] | None:
        """The local names of an import's first part and of all of it. None if it is not one of the project's."""
        first, _dot, rest = name.partition(".")
        if level:
            steps = here.split(".") if here else []
            if level - 1 > len(steps):
                raise ImportError(f"This relative import leads out of {self._folder.name}")
            target = _joined(*steps[: len(steps) - level + 1], name)
            return target, target
        if first == self._folder.name:
            return "", rest
        if first in sys.stdlib_module_names or first == "scenewright":
            return None
        # A neighbour first, as for a script. A file that imports its own name means the installed package.
        for top in (_joined(here, first), first):
            if top != importer and self._exists(top):
                return top, _joined(top, rest)
        return None


def _joined(*names: str) -> str:
    return ".".join(filter(None, names))
