"""Files as they were before a run of steps. They let a step be shown after another program has saved its file."""

import os
from contextlib import suppress
from pathlib import Path

from scenewright.store.spool import write_privately
from scenewright.store.trash import Trash

_MOST_FILES = 200
_MOST_BYTES = 256 << 20


class Originals:
    """Each is named by its hash. Undo never needs them, so they are not flushed, and the oldest are dropped."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def put(self, name: str, content: bytes) -> None:
        with suppress(OSError):
            if len(content) > _MOST_BYTES or self._folder.is_symlink():
                return
            (self._folder / f".{name}").unlink(missing_ok=True)  # The project may have brought a link of that name.
            write_privately(self._folder / name, content)
            with os.scandir(self._folder) as entries:
                sizes = sorted((each.stat().st_mtime_ns, each.stat().st_size, each.path) for each in entries)
            room = _MOST_BYTES
            for count, (_time, size, path) in enumerate(reversed(sizes)):
                room -= size
                if room < 0 or count >= _MOST_FILES:
                    os.unlink(path)

    def get(self, name: str) -> bytes | None:
        return None if self._folder.is_symlink() else Trash(self._folder).get(name)
