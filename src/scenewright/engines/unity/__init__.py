"""Unity projects, read and edited straight from their files."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from scenewright.engines.unity.index.packages import MANIFEST, folders_named, parse_manifest
from scenewright.regexes import regex
from scenewright.scene.protocols import Engine
from scenewright.store.files import Layout, Workspace

_NOT_COMPILED = regex(
    r"^(projectsettings|assets/(streamingassets|webgltemplates))/|\.(bundle|(xc)?framework|plugin|androidlib)/", re.I
)


def find_root(folder: Path) -> Path | None:
    roots = (folder, *folder.parents)
    return next((root for root in roots if (root / "Assets").is_dir() and _has_settings(root)), None)


def _has_settings(root: Path) -> bool:
    # An s&box project has Assets and ProjectSettings too, with .config files in it.
    settings = root / "ProjectSettings"
    is_bare = settings.is_dir() and not any(root.glob("*.sbproj")) and not any(settings.glob("*.config"))
    return (settings / "ProjectVersion.txt").is_file() or (root / MANIFEST).is_file() or is_bare


def is_own_text(content: bytes) -> bool:
    return b"%YAML" in content[:20]


def make_empty_project(root: Path) -> None:
    for name in ("Assets", "ProjectSettings"):
        (root / name).mkdir()


def layout(root: Path) -> Layout:
    hint = "Assets/, a package embedded in Packages/, or ProjectSettings/"
    return Layout(
        "Library/Scenewright", _is_writable, hint, partial(_outside_folders, root), partial(_script_area, root)
    )


def _outside_folders(root: Path) -> list[Path]:
    manifest = root / MANIFEST
    named = folders_named(parse_manifest(MANIFEST, manifest.read_bytes())) if manifest.is_file() else []
    return [root / folder for folder in named if (root / folder / "package.json").is_file()]


def _is_writable(path: str) -> bool:
    # The manifest is left out: it can make Unity fetch and run code.
    return path.startswith(("Assets/", "ProjectSettings/")) or (path.startswith("Packages/") and path.count("/") > 1)


def _script_area(root: Path, path: str) -> str | None:
    from scenewright.engines.unity.index.asset_index import is_ignored

    if not _is_writable(path):
        return None
    names = path.split("/")
    is_skipped = (
        any(map(is_ignored, names))
        or _NOT_COMPILED.search(path)
        or (names[0] == "Packages" and not Path(root, *names[:2], "package.json").is_file())
    )
    return "where Unity compiles nothing" if is_skipped else "where Unity compiles scripts"


def open_engine(files: Workspace, warn: Callable[[str], None]) -> Engine:
    from scenewright.engines.unity.engine import UnityEngine

    return UnityEngine(files, warn)
