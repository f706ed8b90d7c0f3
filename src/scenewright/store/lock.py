"""The lock that lets one editing call at a time, of any process, into a project."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path

from scenewright.errors import Conflict, ToolError
from scenewright.store.user_folders import cache_folder, project_key

_POLL_SECONDS = 0.002

Release = Callable[[], None]


class ProjectLock:
    """The system holds it for the process, so a kill releases it."""

    def __init__(self, root: str, state_folder: Path) -> None:
        self._root = root
        self._lock_file = state_folder / "lock"

    @contextmanager
    def held(self, holder: str, timeout: float) -> Iterator[None]:
        note = cache_folder() / "locks" / f"{project_key(self._root)}.txt"
        deadline = time.monotonic() + timeout
        while (release := self._try()) is None:
            if time.monotonic() > deadline:
                other = "another Scenewright process"
                with suppress(OSError):
                    other = note.read_text("utf-8", "replace") or other
                raise Conflict(f"The project was locked for {timeout:g} s by {other}. Try again, or stop that process.")
            time.sleep(_POLL_SECONDS)
        try:
            with suppress(OSError):  # The note only words someone else's timeout.
                note.parent.mkdir(parents=True, exist_ok=True)
                note.write_text(f"process {os.getpid()}, running {holder}", "utf-8", "replace")
            yield
        finally:
            with suppress(OSError):
                note.unlink()
            release()

    def _try(self) -> Release | None:
        try:
            return _lock_folder(self._root)
        except OSError:
            return _lock_file(self._lock_file)


def _lock_folder(folder: str) -> Release | None:
    """Lock the project's folder itself, which writes nothing and outlasts a deleted history."""
    if sys.platform == "win32":
        raise OSError("Windows cannot lock a folder")
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        os.close(descriptor)
        if isinstance(error, BlockingIOError):
            return None
        raise

    def release() -> None:
        fcntl.flock(descriptor, fcntl.LOCK_UN)  # Closing is not enough if a tool has forked.
        os.close(descriptor)

    return release


def _lock_file(path: Path) -> Release | None:
    """Take the lock through a file, for Windows and network drives."""
    from filelock import FileLock, Timeout  # Slow to import.

    def release() -> None:
        lock.release()
        with suppress(OSError):  # They are empty unless the call left history, and a dry run must leave no trace.
            for folder in made:
                folder.rmdir()

    made = list(takewhile(lambda folder: not folder.exists(), path.parents))
    lock = FileLock(path, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except (Timeout, FileNotFoundError):  # The last holder may have removed the folder at this moment.
        return None
    except OSError as error:
        raise ToolError(f"The project cannot be locked at {path}: {error.strerror}. Nothing was changed.") from error
    return release
