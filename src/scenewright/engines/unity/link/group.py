"""The edits of one call, as one undo group in the editor."""

import secrets
from collections.abc import Callable
from typing import Any

from scenewright.engines.unity.link.connection import Connection
from scenewright.errors import Conflict, Forbidden, ToolError
from scenewright.values import Json


class Group:
    def __init__(self, connection: Connection, tool: str, claim: Callable[[], None] | None, is_dry_run: bool) -> None:
        self.name = f"Scenewright: {tool} ({secrets.token_hex(4)})"
        self.scenes: list[str] = []
        self.changes: list[Json] = []
        self.saves: list[str] = []
        self.written: list[str] = []
        self.as_if_applied: set[str] = set()
        """The keys of the overrides that this dry run would have applied."""
        self.is_dry_run = is_dry_run
        self._claim = claim
        self._connection = connection
        self._is_open = False

    def edit(self, scene: str, op: str, /, **fields: Any) -> Any:
        if self._claim is None:
            raise Forbidden("A read-only tool cannot change the project. Declare it with @tool, not @tool.read_only.")
        self._claim()
        is_first, self._is_open = not self._is_open, True
        if scene not in self.scenes:
            self.scenes.append(scene)
        return self._connection.tell(op, group=self.name, first=is_first, dryRun=self.is_dry_run, **fields)

    def keep(self) -> None:
        outcome = self._connection.tell("end", name=self.name, keep=True) if self._is_open else "empty"
        if outcome not in ("kept", "empty"):
            raise Conflict("The connection was lost during the call, and Unity has closed its undo group. Call again.")
        self._is_open = False
        if outcome == "empty":  # Such as a number that rounds to what it was.
            self.scenes.clear()

    def revert(self) -> str | None:
        if not self._is_open:
            return None
        self._is_open = False
        try:
            outcome = self._connection.tell("end", name=self.name, keep=False)
        except ToolError:
            self._connection.close()
            return f"Unity could not be told to take back '{self.name}', and does so by itself once it gets to it."
        if outcome == "reverted":
            return None
        return (
            "Taking back what the call had done stopped at a person's own edit, which came after it. That part stays, "
            f"as '{self.name}' in Unity's undo history."
        )
