"""Which editor has the project open, and where the engine's sbox-cli is."""

import json
import os
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from scenewright.engines.sbox.installation import usual_folders
from scenewright.engines.sbox.link.replies import Unreachable
from scenewright.engines.sbox.open_editor import EditorProcess
from scenewright.errors import listing
from scenewright.formats.logs import is_local, is_project
from scenewright.values import Json

_CLI = "bin/managed/sbox-cli" + ".exe" * (os.name == "nt")
_LIST_SECONDS = 10


def two_editors(pids: Sequence[int]) -> Unreachable:
    return Unreachable(
        f"Several s&box editors have this project or its libraries open (processes {listing(map(str, pids))}), so "
        "Scenewright links to none. Close all but one.",
        "several editors",
    )


def find_cli(root: Path, editors: Sequence[EditorProcess]) -> Path:
    """It is run, so no file of the project has a say in where it is."""
    folders = [*(editor.folder for editor in editors if editor.folder), *usual_folders()]
    folders = [folder for folder in dict.fromkeys(folders) if is_local(folder) and not folder.is_relative_to(root)]
    for folder in folders:
        if (folder / _CLI).is_file():
            return folder / _CLI
    looked = f" in {listing(map(str, folders))}" if folders else ""
    raise Unreachable(
        f"The s&box editor is open, but there is no {_CLI}{looked} to link to it with. Update s&box, or set "
        "FACEPUNCH_ENGINE to its folder.",
        "no sbox-cli",
    )


def editor_of(root: Path, cli: Path) -> int | None:
    """The process id of the one editor that says that it has the project open."""
    try:
        listed = subprocess.run(
            [cli, "--list"], stdin=subprocess.DEVNULL, capture_output=True, timeout=_LIST_SECONDS, check=True
        )
        pids = [int(each["pid"]) for each in json.loads(listed.stdout) if is_editor_of(root, each)]
    except subprocess.CalledProcessError as error:
        said = error.stderr.decode(errors="replace").strip()[-300:]
        raise Unreachable(f"{cli} --list failed: {said} Verify s&box's files in Steam.") from None
    except (OSError, subprocess.TimeoutExpired, ValueError, LookupError, TypeError) as error:
        raise Unreachable(f"{cli} --list gave no list of editors: {error}. Verify s&box's files in Steam.") from None
    if len(pids) > 1:
        raise two_editors(pids)
    return pids[0] if pids else None


def is_editor_of(root: Path, instance: Json) -> bool:
    """Whether what an instance says of itself makes it this project's editor, and no game or other project's."""
    with suppress(LookupError, TypeError, AttributeError):
        folder = instance["project"].replace("\\", "/").rpartition("/")[0]
        return bool(instance["kind"] == "editor" and is_project(root, folder))
    return False
