"""The engine's editor with no window, which Scenewright starts and stops."""

from collections.abc import Sequence
from typing import Protocol

from scenewright.frozen import frozen
from scenewright.scene.abilities.validation import Problem
from scenewright.values import Json

IDLE_MINUTES = 20


@frozen
class Launch:
    engine_path: str | None
    """The user's setting."""
    scene: str | None
    idle_minutes: float = IDLE_MINUTES
    why_no_edits: str = ""
    """Why the link may not be put into the project if it is missing, or nothing if it may."""


class Resident(Protocol):
    """Each method answers with the status: its `state` is stopped, starting, ready, busy, or open for a person's."""

    def start(self, launch: Launch, seconds: float) -> dict[str, Json]:
        """Start it unless it runs, and wait as `wait_until_ready` does."""

    def wait_until_ready(self, seconds: float) -> dict[str, Json]:
        """Raises if it ends instead. From any thread; Ctrl+C stops the editor too."""

    def stop(self, *, force: bool) -> dict[str, Json]:
        """Without `force`, only if nothing is lost by it."""

    def status(self) -> dict[str, Json]:
        """From any thread."""


@frozen
class Confirmation:
    problems: Sequence[Problem]
    """What the editor logs as it loads a file, and where it reads it otherwise."""
    values: int
    """How many were compared."""


class Confirming(Protocol):
    """Having the linked editor load the project's scenes and prefabs."""

    def files(self) -> Sequence[str]: ...

    def confirm(self, path: str) -> Confirmation | None:
        """None if the editor has unsaved changes to the file."""

    def finish(self) -> None:
        """Leave the editor with the scenes that it had."""
