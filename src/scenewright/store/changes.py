"""What a transaction does to the disk."""

import os
from collections.abc import Iterator
from dataclasses import field

from xxhash import xxh3_128, xxh3_128_hexdigest

from scenewright.frozen import frozen

_CHUNK = 64 << 10


def digest(content: bytes | None) -> str | None:
    """A whole file's hash; None for no file."""
    return None if content is None else xxh3_128_hexdigest(content)


def digest_of_file(real_path: str) -> str:
    hasher = xxh3_128()
    for chunk in _chunks(real_path):
        hasher.update(chunk)
    return hasher.hexdigest()


def file_holds(real_path: str, content: bytes) -> bool:
    position = 0
    for chunk in _chunks(real_path):
        if not content.startswith(chunk, position):
            return False
        position += len(chunk)
    return position == len(content)


def _chunks(real_path: str) -> Iterator[bytes]:
    """Small pieces stay in the processor's cache, which makes checking a scene several times faster."""
    with open(real_path, "rb", buffering=0) as file:
        while chunk := file.read(_CHUNK):
            yield chunk


def fingerprint(real_path: str) -> str | None:
    """Stands in for the hash of a file that is deleted without being read."""
    try:
        status = os.lstat(real_path)
    except OSError:
        return None
    return f"{status.st_size}:{status.st_mtime_ns}"


@frozen
class Change:
    """One file before and after. None is no file."""

    path: str
    old: bytes | None
    new: bytes | None
    mode: int | None = None
    """Permission bits; None leaves them to the system."""
    unkept: str | None = None
    """The fingerprint of a deleted file that goes to the system's trash and not into the history, in place of `old`."""


@frozen
class ChangeSet:
    files: list[Change] = field(default_factory=list)
    made_folders: list[str] = field(default_factory=list)
    removed_folders: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.files or self.made_folders or self.removed_folders)
