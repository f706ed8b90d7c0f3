"""A running s&box editor: whether changing a file could cost someone their work in it."""

import os
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from scenewright.errors import listing
from scenewright.formats.logs import below, is_project

_PROGRAMS = ("sbox-dev", "sbox-dev.exe")
_HEARTBEAT = ".sbox/project.json"
"""The editor saves its preferences for the project here once a minute, changed or not."""
_SILENCE_SECONDS = 150
_CHECKOUT_SECONDS = 30
_SEES_EVERY_EDITOR = sys.platform == "win32"
"""Elsewhere the editor may be on the host of WSL or a container, or under Wine, which spells paths its own way."""


class EditorProcess(NamedTuple):
    pid: int
    is_ours: bool
    """False if its arguments do not tell."""
    folder: Path | None
    """The engine's, if the process is this user's."""


def held_by_editor(root: Path, paths: Sequence[str]) -> str | None:
    held = [path for path in paths if may_be_open(root, path)]
    if not held:
        return None
    editors = editor_processes(root)
    process = next((editor.pid for editor in editors if editor.is_ours), None)
    is_certain = _SEES_EVERY_EDITOR and not editors
    risk = "Changing that on disk could discard unsaved work there, or be overwritten at its next save."
    ways = "use its own MCP server, or start Scenewright with --edit-while-open."
    if process:
        return (
            f"The s&box editor is open on this project (process {process}) and may have {listing(held)} open. {risk} "
            f"Close the editor, {ways}"
        )
    if not is_certain and (silence := _seconds_since_heartbeat(root)) is not None:
        return (
            f"Scenewright cannot tell whether the s&box editor has {listing(held)} open: an editor saved {_HEARTBEAT} "
            f"{silence:.0f} s ago, and its process cannot be seen from here, as from WSL or a container. {risk} If it "
            f"has closed or crashed, try again in {_SILENCE_SECONDS - silence:.0f} s. Otherwise close it, {ways}"
        )
    return None


def is_setting(path: str) -> bool:
    return path.lower().startswith("projectsettings/") or path.lower().endswith(".sbproj")


def may_be_open(root: Path, path: str) -> bool:
    """Scenes and prefabs open as tabs, of which no file keeps a current list. The editor always holds the settings."""
    return is_setting(path) or (path.lower().endswith((".scene", ".prefab")) and (root / path).exists())


def was_ever_opened(root: Path) -> bool:
    """An editor makes files in .sbox as it starts. Looking for them is far cheaper than looking for its process."""
    with suppress(OSError):
        return any(entry.name != "scenewright" for entry in (root / ".sbox").iterdir())
    return False


def editor_processes(root: Path) -> list[EditorProcess]:
    """The editors that have the project open, or may have."""
    import psutil  # Slow to import.

    found = []
    for pid in psutil.pids():
        with suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            if process.name().lower() not in _PROGRAMS or process.status() == psutil.STATUS_ZOMBIE:
                continue
            about = process.as_dict(["cmdline", "cwd", "exe", "username"])
            given = [value for flag, value in pairwise(about["cmdline"] or ()) if flag.lower() == "-project"]
            # Another user's editor, or an elevated one, hides its arguments.
            if not given or _is_ours(root, Path(about["cwd"] or "", given[0].strip('"'))):
                is_own = about["exe"] and about["username"] == psutil.Process().username()
                found.append(EditorProcess(pid, bool(given), Path(about["exe"]).parent if is_own else None))
    return found


def _is_ours(root: Path, opened: Path) -> bool:
    """The editor is given a project's folder or its file, which may also be that of one of our libraries."""
    folder = os.path.normpath(opened.parent if opened.name.lower().endswith(".sbproj") else opened)
    return is_project(root, folder) or below(root / "Libraries", folder) is not None


def _seconds_since_heartbeat(root: Path) -> float | None:
    """The seconds since an editor gave a sign of life, or None if none has of late."""
    try:
        beat = (root / _HEARTBEAT).stat().st_mtime
        oldest = min(entry.lstat().st_mtime for entry in root.iterdir())
    except OSError:
        return None
    # A checkout or a copy writes that file too, but along with all the others. A host's clock may be ahead of ours.
    silence = time.time() - beat
    return max(silence, 0) if abs(silence) < _SILENCE_SECONDS and beat - oldest > _CHECKOUT_SECONDS else None
