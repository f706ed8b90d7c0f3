"""The log that the engine's own editor writes."""

from collections.abc import Sequence
from typing import Protocol

from scenewright.formats.logs import LogEntry


class EngineLog(Protocol):
    def news(self) -> Sequence[LogEntry]:
        """What the editor has logged for this project since the last call. From any one thread at a time."""
