"""What agents ask of a project, left where the window of any of the user's processes finds it."""

import time
from contextlib import suppress
from pathlib import Path

from scenewright.store.spool import Spool
from scenewright.store.user_folders import cache_folder, project_key

MOST_REQUESTS = 500
MOST_PICTURE_BYTES = 16 * 1024 * 1024
KEPT_SECONDS = 24 * 60 * 60


class ActivityFolder:
    """One project's activity. It lies in the user's cache, so a read writes nothing in the project."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.requests = Spool(self.path / "requests", MOST_REQUESTS, KEPT_SECONDS)
        """JSON lists of requests. One that takes a while is there twice: running, and ended."""
        self.pictures = Spool(self.path / "pictures", MOST_PICTURE_BYTES, KEPT_SECONDS)
        """Data URLs."""
        self.runs = Spool(self.path / "runs", 1, KEPT_SECONDS)
        """The last run of play mode."""
        self.servers = self.path / "servers"
        """A JSON file for each running server, with its flags and clients."""

    @classmethod
    def of(cls, root: Path) -> "ActivityFolder":
        return cls(cache_folder() / "activity-1" / project_key(root))

    def sweep(self) -> None:
        """Remove what has grown old in every project's folder, since a project may never be opened again."""
        with suppress(OSError):
            for each in map(ActivityFolder, list(self.path.parent.iterdir())):
                for spool in (each.requests, each.pictures, each.runs):
                    spool.prune()
                with suppress(OSError):  # Only empty folders go, and none that a process is just filling.
                    if time.time() - each.path.stat().st_mtime > KEPT_SECONDS:
                        for folder in (*each.path.iterdir(), each.path):
                            folder.rmdir()
