"""The scene that is playing: a copy of its file, laid over all else and never saved."""

from scenewright.errors import Conflict
from scenewright.store.changes import Change
from scenewright.store.models import Parsed
from scenewright.store.overlay import DirtyFile


class PlayCopy:
    def __init__(self, path: str, content: bytes) -> None:
        self.path = path
        self.file = DirtyFile(content, Parsed(content))
        self.edits = 0
        """Counts the changes that tools have made, which the simulation must catch up with."""
        self.is_simulating = False
        """While true, a change is the simulation's own, and even a call that only reads may make it."""
        self._before_call: tuple[bytes, int] | None = None

    def refusal(self, what: str) -> Conflict:
        return Conflict(
            f"Play mode is on, so {what}. Only {self.path} can be edited, and those edits are dropped when play "
            "stops. Call play_stop first."
        )

    def note_edit(self) -> None:
        self._before_call = self._before_call or (self._content(), self.edits)
        self.edits += 1

    def changes(self) -> list[Change]:
        """What the running call has done to it. Raises if that broke it."""
        before = self._before_call
        return [Change(self.path, before[0], now)] if before and (now := self._content()) != before[0] else []

    def keep(self) -> None:
        self._before_call = None

    def roll_back(self) -> bool:
        """Take back the running call's edits, and say whether there were any."""
        before, self._before_call = self._before_call, None
        if before:
            self.file, self.edits = DirtyFile(self.file.old, Parsed(before[0])), before[1]
        return before is not None

    def _content(self) -> bytes:
        self.file.lagging = self.file.draft is not None
        now = self.file.current()
        assert now is not None
        return now.content
