"""A running Unity Editor: its process, and whether changing a file could cost someone their work."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from scenewright.engines.unity.project import Project
from scenewright.errors import listing

EDITOR_INSTANCE = "Library/EditorInstance.json"
LOCK_FILE = "Temp/UnityLockfile"
LINK_DESCRIPTOR = "Library/Scenewright/link.json"
LINK_PACKAGE = "Packages/com.scenewright.link"
_CLOCK_SLACK = 60


def editor_process(project: Project) -> int | None:
    """The id of the editor that has the project open."""
    if project.files.stamp(EDITOR_INSTANCE) is None:
        return None
    return running_process(project.files.root / EDITOR_INSTANCE)


def running_process(descriptor: Path, pid: int | None = None) -> int | None:
    """The process that wrote a descriptor, which, like Unity's lock file, outlives a crash."""
    import psutil  # Slow to import.

    try:
        process = psutil.Process(int(json.loads(descriptor.read_bytes())["process_id"]) if pid is None else pid)
        # A process that began after the descriptor was written has only inherited the number.
        written = descriptor.stat().st_mtime
        is_same = process.status() != psutil.STATUS_ZOMBIE and process.create_time() < written + _CLOCK_SLACK
    except psutil.AccessDenied as denied:
        return denied.pid
    except (psutil.Error, OSError, ValueError, KeyError, TypeError, OverflowError):
        return None
    return process.pid if is_same else None


def editor_paths(project: Project) -> dict[str, str]:
    """Where the editor that has the project open is installed."""
    if editor_process(project) is None:
        return {}
    saved = json.loads(project.files.read(EDITOR_INSTANCE))
    names = {"applicationPath": "app_path", "applicationContentsPath": "app_contents_path"}
    return {name: str(saved[key]) for name, key in names.items() if key in saved}


def has_editor_files(root: Path) -> bool:
    """Unity removes both as it closes. Where its process is not found, it has crashed or is out of our sight."""
    return all(os.path.lexists(root / name) for name in (EDITOR_INSTANCE, LOCK_FILE))


def _may_be_open(root: Path, path: str) -> bool:
    """Unity keeps no current list of its open scenes. It always holds the settings, and saves them over the files."""
    name = path.lower()
    return name.startswith("projectsettings/") or (name.endswith(".unity") and (root / path).exists())


def held_by_editor(project: Project, paths: Sequence[str]) -> str | None:
    root = project.files.root
    held = [path for path in paths if _may_be_open(root, path)]
    if not held:
        return None
    risk = "Changing that on disk could discard unsaved work there, or be overwritten at its next save."
    if process := editor_process(project):
        link = "Run `scenewright link` in the project, so that edits go through Unity"
        if (root / LINK_PACKAGE).is_dir():
            link = (
                "The link is installed but has not started, as when Unity is still loading, or is in Safe Mode "
                "because scripts do not compile. Mend what compile_status lists, and have a person click into Unity"
            )
        return (
            f"Unity is open on this project (process {process}) and may have {listing(held)} open. {risk} {link}; or "
            "close Unity; or start Scenewright with --edit-while-open."
        )
    if has_editor_files(root):
        return (
            f"Scenewright cannot tell whether Unity has {listing(held)} open: {LOCK_FILE} is there, and Unity's "
            f"process cannot be seen from here, as from WSL or a container. {risk} If Unity is open, close it, or run "
            f"Scenewright on the same system and link it. If Unity has crashed, have a person delete {LOCK_FILE}, or "
            "open and close the project in Unity. Or start Scenewright with --edit-while-open."
        )
    return None
