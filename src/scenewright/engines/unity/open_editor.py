"""Whether a running Unity Editor may have a file open, so that changing it on disk could cost someone their work."""

import json
from collections.abc import Sequence

from scenewright.engines.unity.project import Project
from scenewright.engines.unity.settings import LAST_SCENES
from scenewright.errors import ToolError, listing

_DESCRIPTOR = "Library/EditorInstance.json"
_CLOCK_SLACK = 60
_WRITE_SLACK = 2


def editor_process(project: Project) -> int | None:
    """The id of the editor that has the project open. Its descriptor, like its lock file, outlives a crash."""
    if project.files.stamp(_DESCRIPTOR) is None:
        return None
    import psutil

    try:
        process = psutil.Process(int(json.loads(project.files.read(_DESCRIPTOR))["process_id"]))
        # A process that began after the descriptor was written has only inherited the number.
        written = (project.files.root / _DESCRIPTOR).stat().st_mtime
        is_same = process.status() != psutil.STATUS_ZOMBIE and process.create_time() < written + _CLOCK_SLACK
    except psutil.AccessDenied as denied:
        return denied.pid
    except (psutil.Error, ToolError, OSError, ValueError, KeyError, TypeError, OverflowError):
        return None
    return process.pid if is_same else None


def editor_paths(project: Project) -> dict[str, str]:
    """Where the editor that has the project open is installed."""
    if editor_process(project) is None:
        return {}
    saved = json.loads(project.files.read(_DESCRIPTOR))
    names = {"applicationPath": "app_path", "applicationContentsPath": "app_contents_path"}
    return {name: str(saved[key]) for name, key in names.items() if key in saved}


def _may_be_open(project: Project, scenes: list[str]) -> list[str]:
    """The editor's list of its scenes counts only if this editor wrote it; an older one says nothing about now."""
    root = project.files.root
    listed = project.settings.last_open_scenes
    if listed is None or (root / LAST_SCENES).stat().st_mtime < (root / _DESCRIPTOR).stat().st_mtime - _WRITE_SLACK:
        return scenes
    return [path for path in scenes if path.casefold() in map(str.casefold, listed)]


def held_by_editor(project: Project, paths: Sequence[str]) -> str | None:
    saved = [path for path in paths if path.lower().endswith(".unity") and (project.files.root / path).exists()]
    process = editor_process(project) if saved else None
    scenes = _may_be_open(project, saved) if process else []
    if not scenes:
        return None
    return (
        f"Unity is open on this project (process {process}) and may have {listing(scenes)} open. Changing the file "
        "would raise a dialog there and could discard unsaved work, so nothing was changed. Close the scene or "
        "Unity, or start Scenewright with --edit-while-open."
    )
