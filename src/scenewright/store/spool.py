"""A folder of small files that any of the user's processes adds to, and that keeps only the newest."""

import os
import time
from contextlib import suppress
from pathlib import Path

from scenewright.regexes import regex

_NAME = regex(r"([0-9]{20})-[0-9a-f]{8}-([0-9]+)")


class Spool:
    """Each entry is a file of its own that appears whole, so writers need no lock and readers see no torn line."""

    def __init__(self, folder: Path, budget: int, seconds: float) -> None:
        """It keeps the newest entries whose weights add up to `budget`, and none that is older than `seconds`."""
        self._folder = folder
        self._budget = budget
        self._nanoseconds = int(seconds * 1e9)
        self._latest = 0

    def add(self, content: bytes, weight: int) -> str:
        """Returns the entry's name. Names sort by age."""
        self._latest = max(time.time_ns(), self._latest + 1)  # Windows' clock moves in ticks.
        name = f"{self._latest:020}-{os.urandom(4).hex()}-{weight}"
        write_privately(self._folder / name, content)
        self.prune()
        return name

    def names(self) -> list[str]:
        """Oldest first."""
        try:
            return sorted(filter(_NAME.fullmatch, os.listdir(self._folder)))
        except OSError:
            return []

    def read(self, name: str) -> bytes | None:
        with suppress(OSError):
            if _NAME.fullmatch(name):
                return (self._folder / name).read_bytes()
        return None

    def prune(self) -> None:
        room, oldest = self._budget, f"{time.time_ns() - self._nanoseconds:020}"
        for name in reversed(self.names()):
            if room <= 0 or name < oldest:
                with suppress(OSError):  # Another process was first, or on Windows is reading it.
                    os.unlink(self._folder / name)
            room -= int(name.rpartition("-")[2])


def write_privately(file: Path, content: bytes) -> None:
    """Replace a file whole, in a folder that only this user may open."""
    staged = file.with_name(f".{file.name}")
    if not file.parent.is_dir():
        file.parent.mkdir(0o700, parents=True, exist_ok=True)
    try:
        with open(staged, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as opened:
            opened.write(content)
        os.replace(staged, file)
    except OSError:
        staged.unlink(missing_ok=True)
        raise
