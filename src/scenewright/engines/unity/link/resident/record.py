"""What is kept of a project's resident editor. It is in the user's cache, so that no project can forge it."""

import json
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from scenewright.store.durable import replace_file
from scenewright.store.user_folders import cache_folder, project_key


class Record:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.log = folder / "Editor.log"
        self.stop_flag = folder / "stop"
        """While it exists, the supervisor is to end Unity by force."""
        self.ready_flag = folder / "ready"
        """It exists once this run of Unity has answered."""
        self.supervising = FileLock(folder / "supervising.lock")
        self.starting = FileLock(folder / "starting.lock")

    @classmethod
    def of(cls, root: Path) -> "Record":
        return cls(cache_folder() / "resident" / project_key(root))

    def read(self) -> dict[str, Any]:
        try:
            return dict(json.loads((self.folder / "run.json").read_bytes()))
        except (OSError, ValueError):
            return {}

    def write(self, run: dict[str, Any]) -> None:
        replace_file(self.folder / "run.json", json.dumps(run).encode())

    def is_supervised(self) -> bool:
        if not self.folder.is_dir():
            return False
        try:
            with self.supervising.acquire(timeout=0):
                return False
        except Timeout:
            return True
