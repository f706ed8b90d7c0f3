"""s&box projects: where one begins, what tools may write in it, and its engine."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from scenewright.store.files import Layout, Workspace

if TYPE_CHECKING:
    from scenewright.scene.protocols import Engine


def is_project_file(name: str) -> bool:
    return name.lower().endswith(".sbproj")  # Often the whole name, which is why Path.suffix will not do.


def find_root(folder: Path) -> Path | None:
    """The project that a folder is in. A library has a project file too, but belongs to the project around it."""
    for candidate in (folder, *folder.parents):
        is_library = candidate.parent.name.lower() == "libraries" and _is_project(candidate.parent.parent)
        if not is_library and _is_project(candidate):
            return candidate
    return None


def _is_project(folder: Path) -> bool:
    try:
        return any(is_project_file(path.name) and path.is_file() for path in folder.iterdir())
    except OSError:
        return False


def layout(root: Path) -> Layout:
    return Layout(
        state_folder=".sbox/scenewright",
        is_writable=_is_writable,
        writable_hint="Assets/, a library's Assets/, ProjectSettings/ and the .sbproj file",
    )


def _is_writable(path: str) -> bool:
    match path.lower().split("/"):
        case ["assets" | "projectsettings", _, *_] | ["libraries", _, "assets", _, *_]:
            return True
        case [name]:
            return is_project_file(name)
    return False


def open_engine(files: Workspace, warn: Callable[[str], None]) -> "Engine":
    from scenewright.engines.sbox.engine import SboxEngine

    return SboxEngine(files, warn)
