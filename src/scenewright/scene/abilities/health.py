"""What `scenewright doctor` asks of an engine."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, Protocol


class Observation(NamedTuple):
    state: Literal["ok", "note", "fault"]
    """A note is about something that the user may not need."""
    text: str
    """Unless all is well, it says what to do."""


class Health(Protocol):
    def project(self) -> Iterator[Observation]:
        """`editor_status` asks this too, from any thread, so it must be quick and not use the store."""

    def installation(self, engine_path: str | None) -> Iterator[Observation]: ...

    def link(self) -> Iterator[Observation]:
        """Why no editor is linked. It is asked only then."""
