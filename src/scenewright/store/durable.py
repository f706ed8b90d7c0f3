"""Writes that outlast a power cut."""

import os
from contextlib import suppress


def write_new(real_path: str, content: bytes, mode: int | None = None) -> None:
    """Make a file afresh, never through a link that lies in its place."""
    with suppress(FileNotFoundError):
        os.unlink(real_path)
    with open(real_path, "xb") as file:
        file.write(content)
        file.flush()
        if mode is not None:
            with suppress(PermissionError):  # FAT and some shares have no modes.
                os.chmod(real_path, mode)
        os.fsync(file.fileno())


def sync_folder(real_path: str) -> None:
    with suppress(OSError):  # Windows can neither open a folder nor needs to.
        descriptor = os.open(real_path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
