"""Where s&box may be installed, and the compiled content that it ships."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from scenewright.formats.logs import is_local

_LAUNCH_SETTINGS = "[Cc]ode/Properties/launchSettings.json"
_CONTENT = ("addons/base/Assets", "addons/citizen/Assets", "core")


def usual_folders() -> list[Path]:
    """Those that no file of a project has a say in, so that a program in them may be run."""
    steams = Path(os.environ.get("PROGRAMFILES(X86)", ""), "Steam/steamapps/common/sbox")
    return [folder for folder in (Path(os.environ.get("FACEPUNCH_ENGINE", "")), steams) if is_local(folder)]


def engine_folders(root: Path) -> Iterator[Path]:
    """For reading only."""
    yield from usual_folders()
    # The editor tells the IDE where it is, whichever drive Steam put it on.
    for settings in root.glob(_LAUNCH_SETTINGS):
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            saved = json.loads(settings.read_bytes(), object_hook=lambda o: {k.lower(): v for k, v in o.items()})
            if is_local(folder := Path(saved["profiles"]["editor"]["executablepath"].replace("\\", "/")).parent):
                yield folder


def compiled_file(root: Path, reference: str) -> Path | None:
    """The engine's own compiled form of an asset, if it is installed and has one."""
    if ".." in reference.split("/") or ":" in reference:
        return None
    places = (folder / content / f"{reference}_c" for folder in engine_folders(root) for content in _CONTENT)
    return next((path for path in places if path.is_file()), None)
