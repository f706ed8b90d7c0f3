"""Embedding the package in a project."""

import json
import os
import sys
from pathlib import Path

from scenewright.engines.unity.open_editor import LINK_DESCRIPTOR, LINK_PACKAGE
from scenewright.engines.unity.project import Project
from scenewright.errors import Conflict, InvalidArgument
from scenewright.store.durable import replace_file
from scenewright.store.system_trash import send_to_trash

_OLDEST = (2022, 3, 5)
_CODE = (".cs", ".asmdef", ".cs.meta", ".asmdef.meta")


def _package() -> Path:
    in_wheel = Path(__file__).with_name("package")
    return in_wheel if in_wheel.is_dir() else Path(__file__).parents[5] / "unity-package"


def _files_in(folder: Path) -> set[Path]:
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


def is_installed(project: Project) -> bool:
    """Whether the project has this version of the package. Git may have changed its line ends."""
    ours, theirs = _package(), project.files.root / LINK_PACKAGE
    return all(
        (theirs / name).is_file()
        and (theirs / name).read_bytes().splitlines() == (ours / name).read_bytes().splitlines()
        for name in _files_in(ours)
        if name.suffix != ".meta"
    )


def install(project: Project) -> str:
    root, package = project.files.root, _package()
    if project.settings.editor_version and project.settings.version < _OLDEST:
        raise InvalidArgument(
            f"The link needs Unity 2022.3.5 or later, and this project has {project.settings.editor_version}. "
            "Without it, close Unity before an agent edits a scene."
        )
    if (root / LINK_PACKAGE).resolve() != (root / "Packages").resolve() / Path(LINK_PACKAGE).name:
        raise Conflict(f"{LINK_PACKAGE} is a link to another folder, which is left alone. Remove the link first.")
    home = os.environ.get("SCENEWRIGHT_HOME")
    # -P, because Unity starts it in the project's folder, whose files must not be taken for modules.
    recorded = {
        "command": [sys.executable, "-P", "-m", "scenewright"],
        "home": str(Path(home).absolute()) if home else None,
    }
    contents = {root / LINK_PACKAGE / name: (package / name).read_bytes() for name in _files_in(package)}
    contents[(root / LINK_DESCRIPTOR).with_name("command.json")] = json.dumps(recorded).encode()
    # An older version's scripts would not compile beside these.
    leftovers = [root / LINK_PACKAGE / name for name in _files_in(root / LINK_PACKAGE) if name.name.endswith(_CODE)]
    changed = [path for path, content in contents.items() if not path.is_file() or path.read_bytes() != content]
    try:
        for path in changed:
            if path.exists() and not path.stat().st_mode & 0o200:
                raise Conflict(f"{path} is read-only, so nothing was changed. Check out {LINK_PACKAGE} first.")
        for path in changed:
            replace_file(path, contents[path])
        send_to_trash([str(path) for path in leftovers if path not in contents])
    except OSError as error:
        raise Conflict(f"The package could not be written ({error}). Mend that, and run this again.") from None
    return LINK_PACKAGE
