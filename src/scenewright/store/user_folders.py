"""Where Scenewright keeps what belongs to the user, not to a project."""

import os
from pathlib import Path

from scenewright.store.changes import digest


def project_key(root: Path | str) -> str:
    """A project's name in these folders, from its real path. Stored settings are found by it, so it must not change."""
    return str(digest(os.fsencode(os.path.normcase(root))))


def cache_folder() -> Path:
    """The user's cache folder. It may not exist yet, and may be emptied at any time."""
    if home := os.environ.get("SCENEWRIGHT_HOME"):
        return Path(home, "cache")
    from platformdirs import user_cache_path  # Slow to import.

    return user_cache_path("scenewright", appauthor=False)


def settings_folder() -> Path:
    """The user's settings folder. It may not exist yet."""
    if home := os.environ.get("SCENEWRIGHT_HOME"):
        return Path(home, "settings")
    from platformdirs import user_config_path

    return user_config_path("scenewright", appauthor=False) / "settings"
