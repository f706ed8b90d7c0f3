"""The project as it was or would be: some files replaced, and the rest as they are now."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from pathlib import Path
from typing import Any, NoReturn

from scenewright.errors import Forbidden, NotFound
from scenewright.store import paths
from scenewright.store.files import Entry, Scanner, T, Workspace
from scenewright.store.models import Parsed

Contents = Mapping[str, Callable[[], bytes] | None]
"""How to read each replaced file. None is no file."""


class Snapshot:
    """A `Workspace` that refuses writes. It lasts for one call.

    To a survey the replaced files look like a call's unsaved writes, so what is known of the disk is used again.
    """

    def __init__(self, present: Workspace, replaced: Contents) -> None:
        self._present = present
        self._replaced = replaced
        self._parsed: dict[str, Parsed] = {}
        self._names: dict[str, dict[str, bool | None]] = {}
        """By folder: whether a name is a folder, or None for a file that is taken out."""
        for path, read in replaced.items():
            folder, name = paths.split(path)
            self._names.setdefault(folder, {}).setdefault(name, False if read else None)
            while read and folder:
                folder, name = paths.split(folder)
                self._names.setdefault(folder, {})[name] = True
        self.touched = list(dict.fromkeys((*present.touched, *replaced)))

    @property
    def root(self) -> Path:
        return self._present.root

    @property
    def epoch(self) -> int:
        return self._present.epoch

    @property
    def version(self) -> int:
        return self._present.version

    @property
    def scanner(self) -> Scanner:
        return self._present.scanner

    def look_again(self) -> None:
        """A snapshot never changes."""

    def normalize(self, path: str) -> str:
        return path if self._replaced.get(path) else self._present.normalize(path)

    def stamp(self, path: str) -> Hashable | None:
        return self._replaced[path] if path in self._replaced else self._present.stamp(path)

    def derived(self) -> dict[str, Any]:
        return {}

    def stamps_stand(self, stamps: Mapping[str, Hashable | None]) -> bool:
        return all(self.stamp(path) == stamp for path, stamp in stamps.items())

    def is_folder(self, path: str) -> bool:
        folder, name = paths.split(path)
        return self._names.get(folder, {}).get(name) or self._present.is_folder(path)

    def entries(self, folder: str) -> list[Entry]:
        names = {each.name: each.is_folder for each in self._present.entries(folder)} | self._names.get(folder, {})
        return [Entry(name, is_folder) for name in sorted(names) if (is_folder := names[name]) is not None]

    def listing(self, folder: str) -> Mapping[str, bool]:
        return {each.name: each.is_folder for each in self.entries(folder)}

    def walk(self, folder: str, skip: Callable[[str], bool]) -> Iterator[str]:
        found = {path for path in self._present.walk(folder, skip) if path not in self._replaced}
        prefix = paths.join(folder, "")
        below = (path for path, read in self._replaced.items() if read and path.startswith(prefix))
        found.update(path for path in below if not any(map(skip, path[len(prefix) :].split("/"))))
        return iter(sorted(found))

    def read(self, path: str) -> bytes:
        return self._file(path).content if path in self._replaced else self._present.read(path)

    def load(self, path: str, parse: Callable[[str, bytes], T]) -> T:
        return self._file(path).model(path, parse, 0) if path in self._replaced else self._present.load(path, parse)

    def _file(self, path: str) -> Parsed:
        if path not in self._parsed:
            read = self._replaced[path]
            if read is None:
                raise NotFound(f"There is no file {path}.")
            self._parsed[path] = Parsed(read())
        return self._parsed[path]

    def _refuse(self, *_arguments: object, **_options: object) -> NoReturn:
        raise Forbidden("Another version of the project can only be read.")

    edit = write = delete = move_unwritable = make_folder = _refuse
