"""The `Attaching` protocol: keeping a connection to the editor that has the project open."""

import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, final

from scenewright.engines.sbox.engine import SboxEngine
from scenewright.engines.sbox.link.replies import Lost, Unreachable, result_of
from scenewright.engines.sbox.open_editor import editor_processes, was_ever_opened
from scenewright.scene.abilities.attached import Attached, Attaching
from scenewright.values import Json

if TYPE_CHECKING:
    from scenewright.engines.sbox.link.connection import Connection

GLANCE_SECONDS = 2.0
"""How long a read waits for the editor, before it goes on without."""
PATIENCE_SECONDS = 15.0
"""How long a call waits that cannot go on without the editor."""
_RETRY_SECONDS = 3.0
_CLOSED = "No s&box editor has this project open. A person opens it there, and Scenewright then links by itself."


@final
class SboxLink(Attaching):
    """Nothing else of the link is imported until an editor runs."""

    def __init__(self, engine: SboxEngine) -> None:
        self.on_wait: Callable[[], None] = lambda: None
        self.engine = engine
        self.root = engine.project.files.root
        self.tab_paths: dict[str, str | None] = {}
        """The project paths that calls have found for the editor's resource paths."""
        self._connection: Connection | None = None
        self._problem: Unreachable | None = None
        self._tried: tuple[list[int], float] = [], 0
        self._is_closed = False
        self._lock = threading.Lock()

    def connection(self, *, recount: bool = False) -> "Connection | None":
        """The connection, made if need be. `recount` also looks for an editor that was started after the linked one."""
        with self._lock:
            known = self._connection if self._connection and self._connection.is_open else None
            if self._is_closed or (known and not recount) or not (known or was_ever_opened(self.root)):
                return known
            try:
                self._connection = self._connect(known)
            except Unreachable as error:
                self._connection, self._problem = None, error
            if known and known is not self._connection:
                known.close()
            return self._connection

    def _connect(self, known: "Connection | None") -> "Connection | None":
        editors = editor_processes(self.root)
        if not editors:
            self._problem = None
            return known
        from scenewright.engines.sbox.link import finding

        ours = [editor.pid for editor in editors if editor.is_ours]
        if len(holders := sorted({*ours, *([known.pid] if known else [])})) > 1:
            raise finding.two_editors(holders)
        pids = [editor.pid for editor in editors]
        if known or (self._tried[0] == pids and time.monotonic() < self._tried[1]):
            return known
        self._problem = None
        try:
            cli = finding.find_cli(self.root, editors)
            if (pid := finding.editor_of(self.root, cli)) is not None:
                from scenewright.engines.sbox.link.connection import Connection

                return Connection(cli, pid, self.root)
        except Unreachable:
            self._tried = pids, time.monotonic() + _RETRY_SECONDS
            raise
        self._tried = pids, time.monotonic() + _RETRY_SECONDS
        if ours:
            raise Unreachable(
                f"The s&box editor (process {ours[0]}) does not answer for this project. It may still be starting, "
                "have only a library open, or have MCP Communication off in Project Settings > AI."
            )
        return None

    def ask(self, name: str, arguments: Mapping[str, Json] | None = None, patience: float = GLANCE_SECONDS) -> Json:
        """The value of a tool that only reads, and may therefore be asked again: sbox-cli ends when it is idle."""
        for is_last in (False, True):
            if (connection := self.connection()) is None:
                break
            if patience > GLANCE_SECONDS:
                connection.wait_for_replies(patience)
            with suppress(*(() if is_last else (Lost,))):
                return result_of(name, connection.ask(name, arguments or {}, patience)).data
        raise Lost(f"The link to the s&box editor has ended. {self.why_unattached()}")

    def attach(self, *, dry_run: bool) -> Attached | None:
        was_linked = self._connection is not None
        if self.connection():
            from scenewright.engines.sbox.link.attached import SboxAttached

            attached = SboxAttached(self, dry_run=dry_run)
            if attached.look():
                return attached
        if self._problem:
            self.engine.project.warn(f"{self._problem} Until then, tools see only the saved files.")
        elif was_linked:
            self.engine.project.warn("The s&box editor has closed, so tools work on the saved files again.")
        return None

    def why_unattached(self) -> str | None:
        return None if self.connection() else str(self._problem or _CLOSED)

    def status(self) -> Mapping[str, Json]:
        if self.connection(recount=True):
            from scenewright.engines.sbox.link.status import status

            if linked := status(self):
                return linked
        return {"link": {"state": self._problem.state, "problem": str(self._problem)}} if self._problem else {}

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            if self._connection:
                self._connection.close()
