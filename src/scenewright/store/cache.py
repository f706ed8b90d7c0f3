"""What was worked out from a project's files, kept for later processes. Losing it only costs time."""

import hmac
import marshal
import os
import sys
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from scenewright.store.changes import digest
from scenewright.store.user_folders import cache_folder, project_key

_MOST_ENTRIES = 20
_MOST_BYTES = 1 << 30
_SEAL_SIZE = _KEY_SIZE = 32
_STARTED = time.time_ns()


class Cache:
    """Plain data by name.

    A project's folder may come from anyone, so each entry is sealed with a key that only this user has. One that is
    damaged, or is from another machine, project or build of Scenewright, is never decoded.
    """

    def __init__(self, root: str, state_folder: Path) -> None:
        self._root = root
        self._state_folder = state_folder

    def get(self, name: str) -> Any:
        """None if there is no such entry, or it cannot be trusted."""
        with suppress(OSError):
            file = self._folder() / name
            if file.is_file() and file.stat().st_size <= _MOST_BYTES:
                content = memoryview(file.read_bytes())
                if hmac.compare_digest(content[:_SEAL_SIZE], self._seal(name, content[_SEAL_SIZE:])):
                    with suppress(OSError):
                        os.utime(file)  # What was used longest ago goes first.
                    return marshal.loads(content[_SEAL_SIZE:])
        return None

    def put(self, name: str, value: Any) -> None:
        """Readers see the old entry or the new one, whole. Of two writers, the last wins."""
        content = marshal.dumps(value)
        with suppress(OSError):
            folder = self._folder()
            folder.mkdir(parents=True, exist_ok=True)
            with suppress(FileExistsError), (folder / ".gitignore").open("xb") as ignore:
                ignore.write(b"*\n")
            _replace(folder / name, self._seal(name, content), content)
            entries = sorted(folder.glob("[!.]*"), key=lambda each: each.lstat().st_mtime_ns)
            for old in entries[:-_MOST_ENTRIES]:
                old.unlink()

    def _folder(self) -> Path:
        """Reading must not make the state folder, nor write through a link that came with the project."""
        folder = self._state_folder / "cache"
        if self._state_folder.is_dir() and os.path.realpath(folder) == str(folder):
            return folder
        return cache_folder() / "projects" / project_key(self._root)

    def _seal(self, name: str, content: bytes | memoryview) -> bytes:
        seal = hmac.new(_user_key(), os.fsencode(f"{_build()}\n{self._root}\n{name}\n"), "sha256")
        seal.update(content)
        return seal.digest()


def _replace(file: Path, *parts: bytes) -> None:
    staged = file.with_name(f"{file.name}.{os.urandom(8).hex()}")
    try:
        with open(staged, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as opened:
            opened.writelines(parts)
        staged.replace(file)
    finally:
        staged.unlink(missing_ok=True)


def _user_key() -> bytes:
    file = cache_folder() / "seal"
    with suppress(FileNotFoundError):
        if len(key := file.read_bytes()) == _KEY_SIZE:
            return key
    file.parent.mkdir(parents=True, exist_ok=True)
    _replace(file, key := os.urandom(_KEY_SIZE))
    return key


@cache
def _build() -> str:
    """Changes with the interpreter, and with any file of Scenewright's own, its catalogues included."""
    marks, pending = [], [os.path.dirname(os.path.dirname(__file__))]
    for folder in pending:
        with os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_file():
                    marks.append((entry.stat().st_mtime_ns, entry.stat().st_size, entry.path))
                elif entry.name != "__pycache__":
                    pending.append(entry.path)
    # After an upgrade under a running process, nobody knows which code that process has.
    is_mixed = any(_STARTED < mark[0] <= time.time_ns() for mark in marks)
    return f"{sys.version} {digest(os.urandom(16) if is_mixed else ascii(sorted(marks)).encode())}"
