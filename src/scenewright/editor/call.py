"""One call from a client, from the queue to its outcome."""

import threading
import time
from collections.abc import Callable
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from scenewright.errors import ToolError
from scenewright.toolkit.result import encodable
from scenewright.values.masking import masked_text

if TYPE_CHECKING:
    import asyncio

OnProgress = Callable[[float, float | None, str | None], None]

Selection = tuple[tuple[str, str], ...]
"""Each object's scene and id, the active one first."""

_MOST_WARNINGS = 20
_LONGEST_WARNING = 1_000


class Cancelled(ToolError):
    """The caller no longer waits for the call."""


class Person(str):
    """The client's name when the user calls, from the page. No name that arrives in a request has this type.

    Such a call needs no leave to edit, is not recorded, and keeps its failure out of the agents' console.
    """


class Call:
    def __init__(self, name: str, client: str = "", on_progress: OnProgress | None = None, transport: str = "") -> None:
        self.name = name
        self.client = client
        self.transport = transport
        """How it reached a server: `http` or `stdio`."""
        self.arguments: Any = None
        self.via = ""
        """The entry point that forwarded it, if any."""
        self.scene: str | None = None
        """The scene that its tools last worked on."""
        self.by_person = isinstance(client, Person)
        self.on_progress = on_progress
        self.dry_run = False
        self.progress_of: object = None
        """The one editor whose progress is passed on, if not all are."""
        self.opened: str | None = None
        """The scene that it has opened, which others see only if it succeeds."""
        self.selected: Selection | None = None
        """Likewise what it has selected."""
        self.task: asyncio.Task[Any] | None = None
        """Set while an async tool runs."""
        self.started: float | None = None
        self.cancelled = False
        self.finished = False
        self.on_finish: Callable[[], object] = lambda: None
        self.caveats: dict[str, None] = {}
        """The warnings that its error repeats, should it fail."""
        self._warnings: dict[str, None] = {}
        self._unshown_warnings = 0
        self._outcome: Any = None
        self._lock = threading.Lock()

    def start(self) -> bool:
        """Take it from the queue, unless it was withdrawn."""
        with self._lock:
            if not self.cancelled:
                self.started = time.monotonic()
            return not self.cancelled

    def withdraw(self) -> bool:
        """Make sure that it never runs, unless it already has begun to."""
        with self._lock:
            self.cancelled = self.cancelled or self.started is None
            return self.started is None

    def cancel(self) -> None:
        with self._lock:
            self.cancelled = True
        self.soon(lambda: self.task and self.task.cancel())

    def soon(self, action: Callable[[], object]) -> bool:
        """Run something at the async tool's next await. False if no async tool is running."""
        task = self.task
        try:
            return task is not None and bool(task.get_loop().call_soon_threadsafe(action))
        except RuntimeError:  # Its loop has just closed.
            return False

    def check_wanted(self) -> None:
        if self.cancelled:
            raise Cancelled(f"{self.name} was cancelled, and changed nothing.")

    def warn(self, text: str) -> None:
        text = encodable(masked_text(str(text))[:_LONGEST_WARNING])
        if len(self._warnings) < _MOST_WARNINGS:
            self._warnings[text] = None
        elif text not in self._warnings:
            self._unshown_warnings += 1

    def caution(self, text: str) -> None:
        self.warn(text)
        self.caveats[encodable(masked_text(text))] = None

    @property
    def warnings(self) -> list[str]:
        return [*self._warnings, *([f"And {self._unshown_warnings} more warnings."] if self._unshown_warnings else [])]

    def finish(self, outcome: Any) -> None:
        """End the call with a value, or with the exception that the caller is to get."""
        self._outcome, self.finished = outcome, True
        self.on_finish()

    def outcome(self) -> Any:
        outcome, self._outcome = self._outcome, None
        if isinstance(outcome, BaseException):
            raise outcome
        return outcome


current_call: ContextVar[Call | None] = ContextVar("call", default=None)
