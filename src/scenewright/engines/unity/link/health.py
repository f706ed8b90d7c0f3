"""The `Health` protocol on a Unity project."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import final

from scenewright.engines.unity.engine import UnityEngine
from scenewright.engines.unity.index.guids import is_binary_serialized
from scenewright.engines.unity.open_editor import LINK_PACKAGE, LOCK_FILE, editor_process, has_editor_files
from scenewright.errors import NotFound
from scenewright.regexes import regex
from scenewright.scene.abilities.health import Health, Observation

_NOT_FORCE_TEXT = regex(rb"^ *m_SerializationMode: *[01]\b", re.M)
_OLDEST = (2019, 1, 0)
_SETTINGS_HEAD = 4 << 10


@final
class UnityHealth(Health):
    """editor_status asks `project` too, so what only the others need is imported in them."""

    def __init__(self, engine: UnityEngine) -> None:
        self._engine, self._project = engine, engine.project

    def project(self) -> Iterator[Observation]:
        if _may_save_as_binary(self._project.files.root):
            yield Observation(
                "fault",
                "Unity may save scenes as binary files, which cannot be read. In Project Settings > Editor, set Asset "
                "Serialization to Force Text.",
            )

    def installation(self, engine_path: str | None) -> Iterator[Observation]:
        from scenewright.engines.unity.installation import find_installation

        if self._project.settings.version < _OLDEST:
            yield Observation(
                "note",
                f"Scenewright is made for Unity {_OLDEST[0]} and later, and this project is older. Some edits are "
                "refused, and others may be too new for its editor. Upgrade it in Unity first.",
            )
        try:
            found = find_installation(self._project.settings.editor_version, engine_path)
        except NotFound as reason:
            lost = "Until then, C# is checked only for syntax, and Unity cannot be started."
            yield Observation("fault" if engine_path else "note", f"{reason} {lost}")
            return
        if found.program.is_file():
            yield Observation("ok", f"Unity {found.version} is {found.program}.")
        else:
            yield Observation("fault", f"{found.program} is missing. Install Unity {found.version} again.")
        if found.compiler() is None:
            yield Observation(
                "note", "It has no compiler where Unity 2021 and later keep it, so only syntax is checked."
            )

    def link(self) -> Iterator[Observation]:
        from scenewright.engines.unity.link.installing import is_installed
        from scenewright.engines.unity.link.resident.control import UnityResident

        root = self._project.files.root
        has_package, process = (root / LINK_PACKAGE).is_dir(), editor_process(self._project)
        if has_package and not is_installed(self._project):
            yield Observation("fault", f"{LINK_PACKAGE} is of another version. Run `scenewright link`.")
        elif process:
            way = "Click into Unity, and mend any compile errors." if has_package else "Run `scenewright link`."
            yield Observation("fault", f"Unity is open and not linked, so edits to scenes are refused. {way}")
        elif has_editor_files(root):
            yield Observation(
                "fault",
                f"Unity has crashed or runs out of sight, so edits to scenes are refused. If it is closed, delete "
                f"{LOCK_FILE}.",
            )
        elif has_package:
            yield Observation("ok", "The link is installed, and Unity is not open.")
        else:
            yield Observation("note", "The link is not installed. To edit while Unity is open, run `scenewright link`.")
        if problem := UnityResident(self._engine).status().get("problem"):
            yield Observation("note", f"The last Unity with no window failed. {problem}")


def _may_save_as_binary(root: Path) -> bool:
    """It reads past the store, which only the main thread may use. The settings may be binary themselves."""
    settings = root / "ProjectSettings/EditorSettings.asset"
    with suppress(OSError):
        if settings.is_file():
            with settings.open("rb") as file:
                head = file.read(_SETTINGS_HEAD)
            return is_binary_serialized(head) or bool(_NOT_FORCE_TEXT.search(head))
    return False
