"""What one user has chosen for one project. It is kept in the user's folders, so no project can bring it along."""

import json
import os
from collections.abc import Mapping
from dataclasses import fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from scenewright.errors import BadFile, InvalidArgument, ToolError
from scenewright.frozen import frozen
from scenewright.store.durable import replace_file
from scenewright.store.user_folders import project_key, settings_folder

VERSION = 1
_LOCK_SECONDS = 5


@frozen
class UserSettings:
    port: int | None = None
    """None is the engine's usual one."""
    endpoints: bool = True
    auto_start: bool = True
    all_tools: bool = False
    allow_edits: bool = False
    allow_commands: bool = False
    project_tools: bool | None = None
    """None follows `allow_edits`."""
    engine_path: str | None = None
    """Where the engine's editor is installed. None looks in the usual places."""

    def port_or(self, engines_default: int) -> int:
        return engines_default if self.port is None else self.port

    @property
    def runs_project_tools(self) -> bool:
        """Whether a person has trusted the project enough for its own Python to run."""
        return self.allow_edits if self.project_tools is None else self.project_tools

    @property
    def in_effect(self) -> "UserSettings":
        """The settings as a person is shown them, with each switch on or off."""
        return replace(self, project_tools=self.runs_project_tools)


KEYS = {field.name: field.name[0] + field.name.title().replace("_", "")[1:] for field in fields(UserSettings)}
"""Each setting's key in the file."""


def check_values(values: Mapping[str, object]) -> None:
    """Check the values of settings. None stands for the default."""
    for name, value in values.items():
        if name not in KEYS:
            raise InvalidArgument(f"There is no setting {name[:80]!r}. There are {', '.join(KEYS)}.")
        if name == "port":
            if value is not None and (type(value) is not int or not 0 <= value <= 65535):
                raise InvalidArgument(f"port is a whole number from 0 to 65535, not {value!r:.80}.")
        elif name == "engine_path":
            if value is not None and not (isinstance(value, str) and os.path.isabs(value) and "\0" not in value):
                raise InvalidArgument(f"enginePath is an absolute path, not {value!r:.80}.")
        elif not isinstance(value, bool | None):
            raise InvalidArgument(f"{KEYS[name]} is true or false, not {value!r:.80}.")


class SettingsFile:
    def __init__(self, root: Path) -> None:
        """`root` is the project's real path."""
        self._root = root

    @cached_property
    def path(self) -> Path:
        return settings_folder().resolve() / f"{project_key(self._root)}.json"

    def read(self) -> dict[str, Any]:
        """The settings that the file holds, by their names in `UserSettings`."""
        return _chosen(self._document())

    def update(self, values: Mapping[str, object]) -> None:
        """Store some settings, and keep the rest. None takes one out."""
        from filelock import FileLock, Timeout  # Slow to import.

        check_values(values)
        self._document()  # A refusal makes no folder.
        try:
            with FileLock(self.path.with_name("lock"), timeout=_LOCK_SECONDS):
                document = self._document() | {KEYS[name]: value for name, value in values.items()}
                kept = {key: value for key, value in document.items() if value is not None}
                replace_file(self.path, json.dumps(kept, indent=2).encode() + b"\n")
        except Timeout:
            raise ToolError(f"Another Scenewright is saving {self.path}. Try again.") from None
        except OSError as error:
            raise ToolError(f"The settings cannot be saved in {self.path}: {error.strerror}.") from None

    def _document(self) -> dict[str, Any]:
        if self.path.is_relative_to(self._root):
            raise BadFile(
                f"The settings in {self.path.parent} are not used: they lie in the project, whose files must not be "
                "able to allow edits. Point SCENEWRIGHT_HOME outside it."
            )
        try:
            content = self.path.read_bytes()
        except FileNotFoundError:
            content = b""
        except OSError as error:
            raise self._unusable(f"cannot be read: {error.strerror}.") from None
        if not content.strip():
            return {"version": VERSION, "project": str(self._root)}
        try:
            document = json.loads(content)
        except (ValueError, RecursionError) as error:
            raise self._unusable(f"is not JSON: {error}.") from None
        version = document.get("version") if isinstance(document, dict) else None
        if type(version) is not int or version < 1:
            raise self._unusable(f'is not an object with a "version", such as {VERSION}.')
        if version > VERSION:
            reason = f"has format version {version}, and this Scenewright reads up to {VERSION}."
            raise self._unusable(reason, "Upgrade Scenewright")
        try:
            check_values(_chosen(document))
        except InvalidArgument as error:
            raise self._unusable(f"has a wrong value: {error}") from None
        return dict(document)

    def _unusable(self, reason: str, way_out: str = "Mend it") -> BadFile:
        return BadFile(
            f"The settings file {self.path} {reason} It is left untouched and not used. {way_out}, or delete it."
        )


def _chosen(document: Mapping[str, Any]) -> dict[str, Any]:
    return {name: document[key] for name, key in KEYS.items() if document.get(key) is not None}
