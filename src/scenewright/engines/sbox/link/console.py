"""The `EngineLog` protocol: the linked editor's console, or else its log file."""

import re
from collections.abc import Iterator, Sequence
from typing import cast, final

from scenewright.engines.sbox.abilities.editor_log import SboxLog
from scenewright.engines.sbox.engine import SboxEngine
from scenewright.engines.sbox.link.link import SboxLink
from scenewright.errors import ToolError
from scenewright.formats.logs import LogEntry, Severity
from scenewright.regexes import regex
from scenewright.scene.abilities.attached import Attaching
from scenewright.scene.abilities.log import EngineLog

_START = regex(r"^\d\d[:.]\d\d[:.]\d\d \[([^\]\n]*)\] (Trace|Info|Warn|Error): ", re.MULTILINE)
_CURSOR = regex(r"Cursor: (\d+)\s*\Z")
_LEVELS: dict[str, Severity] = {"Error": "error", "Warn": "warning"}
_MOST = 500


@final
class SboxConsole(EngineLog):
    def __init__(self, engine: SboxEngine) -> None:
        self._link = cast(SboxLink, engine.ability(Attaching))
        self._file = SboxLog(engine)
        self._pid, self._cursor = 0, 0

    def news(self) -> Sequence[LogEntry]:
        if (connection := self._link.connection()) is None:
            return self._file.news()
        if connection.pid != self._pid:
            self._pid, self._cursor = connection.pid, 0
        try:
            text = str(self._link.ask("read_console", {"limit": _MOST, "minimumLevel": "Info", "since": self._cursor}))
        except ToolError:
            if self._link.connection() is None:
                return self._file.news()
            return [LogEntry("warning", "The s&box editor is busy, so its newest entries are missing.", source="link")]
        self._file.news()  # Or they would all come again when the editor closes.
        if end := _CURSOR.search(text):
            text, self._cursor = text[: end.start()], int(end[1])
        entries = list(self._entries(text))
        full = [LogEntry("info", "Older entries of the editor may have been left out.", source="link")]
        return full * (len(entries) >= _MOST) + entries

    def _entries(self, text: str) -> Iterator[LogEntry]:
        parts = _START.split(text)[1:]
        for logger, level, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            entry = self._file.entry(body.rstrip().splitlines() or [""])
            yield entry._replace(
                level=entry.level if entry.is_from_compiler else _LEVELS.get(level, "info"), source=logger
            )
