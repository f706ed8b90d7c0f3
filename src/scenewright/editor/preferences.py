"""The settings that hold for an open project: the defaults, then what the user has stored, then this run's flags."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from scenewright.editor.call import current_call
from scenewright.errors import BadFile, Forbidden
from scenewright.store.user_settings import SettingsFile, UserSettings, check_values


class Preferences:
    """The settings, for any thread. The file is read at each use, so what another process stores applies at once."""

    def __init__(self, root: Path, flags: Mapping[str, Any]) -> None:
        """A flag that is None was not given."""
        self._file = SettingsFile(root)
        self._flags = {name: value for name, value in flags.items() if value is not None}

    @property
    def path(self) -> Path:
        return self._file.path

    @property
    def current(self) -> UserSettings:
        return UserSettings(**self.stored | self._flags)

    @property
    def stored(self) -> dict[str, Any]:
        """What holds for every process that has no flag of its own."""
        try:
            return self._file.read()
        except BadFile:
            return {}

    @property
    def problem(self) -> str | None:
        """Why the stored settings are not used, if they are not."""
        try:
            self._file.read()
        except BadFile as error:
            return str(error)
        return None

    @property
    def flags(self) -> Mapping[str, Any]:
        """The settings that this run has its own value for."""
        return self._flags

    def ways_to_turn_on(self, name: str) -> str:
        """What to tell an agent that a setting has stopped."""
        key, problem = name.replace("_", "-"), self.problem
        ways = [f"start Scenewright with --{key}"]
        if not problem:
            what = name.removeprefix("allow_").replace("_", " ")
            ways.append(f"switch {what} on in the page that `scenewright serve` prints")
            if name not in self._flags:
                ways.append(f"run `scenewright config {key} on` in the project's folder, which applies at once")
        return f"Only a person can turn them on: ask them to {', or '.join(ways)}. {problem or ''}".rstrip()

    def change(self, **values: Any) -> None:
        """Store a person's choice and apply it, in place of any flag. None goes back to the default."""
        _check_person()
        self._file.update(values)
        self._flags = {name: value for name, value in self._flags.items() if name not in values}

    def override(self, **values: Any) -> None:
        """Apply values to this run alone, as flags do."""
        _check_person()
        check_values(values)
        self._flags = {name: value for name, value in (self._flags | values).items() if value is not None}


def _check_person() -> None:
    if current_call.get() is not None:
        raise Forbidden("No tool can change the user's settings. A person does, with `scenewright config`.")
