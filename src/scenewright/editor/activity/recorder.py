"""Recording agents' calls. A call only leaves a note, and another thread writes the notes in batches."""

import json
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from scenewright.editor.activity import MOST_REQUESTS, ActivityFolder
from scenewright.editor.activity.excerpt import excerpt, excerpt_text, label
from scenewright.editor.call import Call, Cancelled
from scenewright.errors import ToolError
from scenewright.store.spool import write_privately
from scenewright.toolkit.result import Result, Value
from scenewright.values.masking import masked, masked_text
from scenewright.values.scalars import unwrap

_BATCH_SECONDS, _WATCHED_BATCH_SECONDS = 0.5, 0.1
"""Each write costs as much as dozens of records. The page of another process looks only once a second."""
_CHARACTERS_PER_REQUEST = 32_000
"""A record that has more characters counts as several, which bounds the size of them all."""
_MOST_CLIENTS = 20
_MOST_SELECTED = 100


class Note:
    """A call from its arrival on, as a context around it."""

    __slots__ = ("_queue", "call", "ended", "number", "outcome", "started", "time")

    def __init__(self, number: int, call: Call, queue: Callable[["Note"], None]) -> None:
        self.number, self.call, self._queue = number, call, queue
        self.time, self.started = time.time(), time.perf_counter()
        self.ended: float | None = None
        self.outcome: Result | BaseException | None = None

    def __enter__(self) -> Callable[[Result], Result]:
        self._queue(self)
        return self._keep

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        self.outcome, self.ended = error or self.outcome, time.perf_counter()
        self._queue(self)

    def _keep(self, result: Result) -> Result:
        self.outcome = result
        return result


class Recorder:
    """For any thread. A failure to write costs the record, and never the call."""

    def __init__(self, root: Path, flags: Callable[[], Mapping[str, Any]], *, is_server: bool) -> None:
        self.folder = ActivityFolder.of(root)
        self.process = f"{os.getpid()}-{time.time_ns()}"
        self.problem: str | None = None
        """Why the last batch could not be written."""
        self.on_written: Callable[[], object] | None = None
        """Tells the page of this process, if it has one."""
        self._flags = flags
        self._is_server = is_server
        self._clients: dict[tuple[str, str], None] = {}
        self._announced = b""
        self._notes: deque[Note] = deque(maxlen=2 * MOST_REQUESTS)
        self._numbers = count(1)
        self._run: Mapping[str, Any] | None = None
        self._writing = threading.Lock()
        self._has_news, self._closed = threading.Event(), threading.Event()
        self._has_news.set()
        threading.Thread(target=self._keep_writing, name="activity", daemon=True).start()

    def greet(self, client: str, transport: str) -> None:
        """Show a client that has connected, whether or not it has called a tool."""
        if (key := (label(client), transport)) not in self._clients:
            self._clients = dict.fromkeys([*self._clients, key][-_MOST_CLIENTS:])
            self._has_news.set()

    def recording(self, call: Call) -> Note:
        return Note(next(self._numbers), call, self._queue)

    def keep_run(self, run: Mapping[str, Any]) -> None:
        self._run = run
        self._has_news.set()

    def flush(self) -> None:
        with self._writing:
            if self._closed.is_set():
                return
            notes = dict.fromkeys(self._notes.popleft() for _ in range(len(self._notes)))
            run, self._run = self._run, None
            try:
                self._announce()
                if run:
                    self.folder.runs.add(json.dumps(run).encode(), 1)
                if notes:
                    text = f"[{','.join(map(self._record, notes))}]"
                    self.folder.requests.add(
                        text.encode(errors="replace"), max(len(notes), len(text) // _CHARACTERS_PER_REQUEST)
                    )
                    self.problem = None
            except OSError as error:
                self.problem = f"Requests cannot be recorded in {self.folder.path}: {error.strerror}."

    def close(self) -> None:
        self.flush()
        with self._writing:
            self._closed.set()
        self._has_news.set()
        with suppress(OSError):
            (self.folder.servers / self.process).unlink()

    def _queue(self, note: Note) -> None:
        self._notes.append(note)
        if not self._has_news.is_set():
            self._has_news.set()

    def _keep_writing(self) -> None:
        if self._is_server:
            self.folder.sweep()
        while self._has_news.wait() and not self._closed.wait(
            _WATCHED_BATCH_SECONDS if self.on_written else _BATCH_SECONDS
        ):
            self._has_news.clear()
            self.flush()
            if self.on_written:
                self.on_written()

    def _announce(self) -> None:
        content = json.dumps({"flags": dict(self._flags()), "clients": list(self._clients)}).encode()
        if self._is_server and content != self._announced:
            write_privately(self.folder.servers / self.process, content)
            self._announced = content

    def _record(self, note: Note) -> str:
        call, ended = note.call, note.ended
        outcome = None if ended is None else note.outcome
        record: dict[str, Any] = {
            "id": f"{self.process}-{note.number}",
            "time": note.time,
            "tool": label(call.name),
            "client": label(call.client),
            "transport": call.transport,
            "via": label(call.via),
            "dryRun": call.dry_run,
            # The arguments may be bound for settings, so every name that is a secret's there counts.
            "arguments": masked(excerpt(unwrap(call.arguments)), in_settings=True),
            "status": _status(outcome),
            "milliseconds": None if ended is None else (ended - note.started) * 1000,
        }
        if not self._is_server:
            record["flags"] = dict(self._flags())
        shown: list[Value] = []
        if isinstance(outcome, Result):
            shown, record["pictures"] = self._parts(outcome)
            record["touched"] = _touched(call, outcome)
        elif outcome:
            shown = [Value(masked_text(str(outcome) if isinstance(outcome, ToolError) else repr(outcome)))]
        return f'{json.dumps(record)[:-1]},"result":{excerpt_text(shown)}}}'

    def _parts(self, result: Result) -> tuple[list[Value], list[str]]:
        """A result's JSON and text, and the names of its pictures."""
        shown, pictures = [], []
        for part in result.parts:
            if isinstance(part, Value):
                shown.append(part)
            elif part.get("type") == "image":
                url = f"data:{part.get('mimeType')};base64,{part.get('data')}".encode(errors="replace")
                pictures.append(self.folder.pictures.add(url, len(url)))
            else:
                shown.append(Value(part.get("text", part)))
        return shown, pictures


def _status(outcome: Result | BaseException | None) -> str:
    if outcome is None:
        return "running"
    if isinstance(outcome, Result):
        return "ok"
    return "error" if isinstance(outcome, Exception) and not isinstance(outcome, Cancelled) else "cancelled"


def _touched(call: Call, result: Result) -> dict[str, Any] | None:
    """The scene and objects that a call selected, opened or edited. A read touches nothing."""
    if call.dry_run:
        return None
    if call.selected:
        scene = call.selected[0][0]
        ids = [id for path, id in call.selected[:_MOST_SELECTED] if path == scene]
        return {"scene": scene, "ids": ids, "isSelection": True}
    if call.opened:
        return {"scene": call.opened, "ids": []}
    return {"scene": call.scene, "ids": _named_in(result.data)} if call.scene and result.origin.is_edit else None


def _named_in(result: Any) -> list[str]:
    """The id of the object or component that an edit's result is about. Of a batch, its last call's."""
    while isinstance(result, list | dict) and result:
        for key in ("gameObjectId", "id", "componentId"):
            if isinstance(result, dict) and isinstance(result.get(key), str):
                return [label(result[key])]
        result = result.get("results") if isinstance(result, dict) else result[-1]
    return []
