"""Whole files that are too large for the history's database, each named by its hash."""

from contextlib import suppress
from pathlib import Path

from scenewright.regexes import regex
from scenewright.store.durable import sync_folder, write_new

_HASH = regex(r"[0-9a-f]{32}")


class Trash:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def put(self, name: str, content: bytes) -> None:
        if self.get(name) != content:
            self.folder.mkdir(exist_ok=True)
            write_new(str(self.folder / name), content)
            sync_folder(str(self.folder))

    def get(self, name: str) -> bytes | None:
        with suppress(OSError):
            if _HASH.fullmatch(name) and not (self.folder / name).is_symlink():
                return (self.folder / name).read_bytes()
        return None

    def keep_only(self, names: set[str]) -> None:
        with suppress(OSError):
            for file in self.folder.iterdir():
                if file.name not in names and _HASH.fullmatch(file.name):
                    file.unlink()
