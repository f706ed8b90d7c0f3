"""Writes that outlast a power cut."""

import errno
import os
import stat
import time
from collections.abc import Callable
from contextlib import suppress

RETRY_SECONDS = (0.01, 0.03, 0.06, 0.1, 0.2, 0.3, 0.3)
"""On Windows an editor or a virus scanner holds a file for a moment, so a refusal is tried again after these."""


def write_new(real_path: str, content: bytes, mode: int | None = None) -> None:
    """Make a file afresh, never through a link that lies in its place."""
    with suppress(FileNotFoundError):
        os.unlink(real_path)
    with open(real_path, "xb") as file:
        if mode is not None:  # First, since the content may be for its owner's eyes only.
            with suppress(PermissionError):  # FAT and some shares have no modes.
                os.chmod(real_path, mode)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def replace_file(path: os.PathLike[str], content: bytes) -> None:
    """Write one of the user's own files whole or not at all. It keeps its mode, and a link stays a link."""
    target = os.path.realpath(path)
    mode = None
    with suppress(FileNotFoundError):
        mode = stat.S_IMODE(os.stat(target).st_mode)
        if not mode & stat.S_IWUSR:
            raise PermissionError(errno.EACCES, "it is read-only")
    os.makedirs(os.path.dirname(target), exist_ok=True)
    staged = f"{target}.{os.getpid()}.tmp"
    try:
        write_new(staged, content, mode)
        patiently(os.replace, staged, target)
    finally:
        with suppress(OSError):
            os.unlink(staged)


def patiently(act: Callable[..., None], *real_paths: str) -> None:
    """Replace or remove a file that another program may be holding."""
    for pause in RETRY_SECONDS:
        with suppress(PermissionError):
            return act(*real_paths)
        time.sleep(pause)
    return act(*real_paths)


def sync_folder(real_path: str) -> None:
    with suppress(OSError):  # Windows can neither open a folder nor needs to.
        descriptor = os.open(real_path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
