"""The console: what tools logged, printed and failed with, and what the engine's editor logged."""

import threading
import time
from collections import deque
from dataclasses import field, replace

from scenewright.editor.capture import Level, current_source
from scenewright.frozen import frozen
from scenewright.scene.protocols import Engine
from scenewright.toolkit.result import encodable
from scenewright.values.masking import masked_text

MAX_ENTRIES = 2_000
MAX_MESSAGE = 4_000


@frozen
class Entry:
    level: Level
    message: str
    source: str
    count: int
    cursor: int
    """Of its latest repeat."""
    file: str | None = None
    line: int | None = None
    time: float = field(default_factory=time.time, compare=False)
    """When its latest repeat was logged, in seconds since 1970."""


class Console:
    """The messages, for any thread. It keeps the newest entries, and folds one that repeats the last."""

    def __init__(self) -> None:
        self._entries: deque[Entry] = deque(maxlen=MAX_ENTRIES)
        self._cursor = 0
        self._lock = threading.Lock()
        self._following = threading.Lock()

    def log(
        self, level: Level, message: object, source: str | None = None, file: str | None = None, line: int | None = None
    ) -> None:
        """Log a message. `source` defaults to the running tool. `file` and `line` are in the project's code."""
        text = encodable(masked_text(str(message)))
        if len(text) > MAX_MESSAGE:  # The end of a traceback matters as much as its start.
            text = f"{text[: MAX_MESSAGE // 2]}\n[...]\n{text[-MAX_MESSAGE // 2 :]}"
        source = encodable(source or current_source())
        with self._lock:
            self._cursor += 1
            last = self._entries[-1] if self._entries else None
            repeats = last is not None and last == Entry(level, text, source, last.count, last.cursor, file, line)
            count = self._entries.pop().count + 1 if repeats else 1
            self._entries.append(Entry(level, text, source, count, self._cursor, file, line))

    def follow(self, engine: Engine) -> None:
        """Take in what the engine's editor has logged since the last time."""
        from scenewright.scene.abilities.log import EngineLog

        with self._following:
            engine_log = engine.ability(EngineLog)
            for entry in engine_log.news() if engine_log else ():
                self.log(entry.level, entry.message, entry.source, entry.file, entry.line)

    def debug(self, message: object, source: str | None = None) -> None:
        self.log("debug", message, source)

    def info(self, message: object, source: str | None = None) -> None:
        self.log("info", message, source)

    def warning(self, message: object, source: str | None = None) -> None:
        self.log("warning", message, source)

    def error(self, message: object, source: str | None = None) -> None:
        self.log("error", message, source)

    def read(self, since: int = 0) -> tuple[list[Entry], int]:
        """The entries after a cursor, oldest first, and the cursor of the newest."""
        with self._lock:
            # A cursor from the future is one from before a restart.
            since = since if since <= self._cursor else 0
            entries = [replace(e, count=min(e.count, e.cursor - since)) for e in self._entries if e.cursor > since]
            return entries, self._cursor
