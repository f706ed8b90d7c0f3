"""The s&box editor's log, which lies in the engine's folder and does not record how grave an entry is."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import final

from scenewright.engines.sbox.engine import SboxEngine
from scenewright.engines.sbox.installation import engine_folders
from scenewright.formats.logs import LogEntry, LogFollower, Severity, below, is_project
from scenewright.regexes import regex
from scenewright.scene.abilities.log import EngineLog

_START = regex(r"\d{4}[/.-]\d\d[/.-]\d\d [\d:.]+\t\[[^\]]*\] ?")
_OPENED = regex(r"\] Opening (.+)[\\/][^\\/]*\.sbproj$", re.IGNORECASE)
_COMPILER = regex(r"(Error|Warning) \| (.*) - (.*):(\d+),(\d+)$")
_IN_SCRIPT = regex(r" in (.+\.(?:cs|razor)):line (\d+)$")
_ERROR = regex(r"\wException\b|^(Exception|Error|Failed|Compile of .* Failed)\b", re.IGNORECASE)
_WARNING = regex(r"(Warning|Couldn't|Could not|Unable to|Missing)\b", re.IGNORECASE)
_LINES = 14


@final
class SboxLog(EngineLog):
    def __init__(self, engine: SboxEngine) -> None:
        self._root = engine.project.files.root
        self._follower = LogFollower(self._is_wanted, self._entries)

    def news(self) -> Sequence[LogEntry]:
        return self._follower.news(folder / "logs/sbox-dev.log" for folder in engine_folders(self._root))

    def _is_wanted(self, _path: Path, head: list[str]) -> bool:
        if opened := next(filter(None, map(_OPENED.search, head)), None):
            return is_project(self._root, opened[1])
        # The log starts afresh at midnight, with no word of what is open. Its errors still name the project's files.
        files = [found[3] for line in head if (found := _COMPILER.match(_START.sub("", line, 1)))]
        files += [found[1] for found in map(_IN_SCRIPT.search, head) if found]
        return any(below(self._root, file) for file in files)

    def _entries(self, lines: list[str]) -> Iterator[LogEntry]:
        records: list[list[str]] = []
        for line in lines:
            if start := _START.match(line):
                records.append([line[start.end() :]])
            elif records and line and len(records[-1]) < _LINES:
                records[-1].append(line)
        return (self.entry(record) for record in records if any(record))

    def entry(self, lines: list[str]) -> LogEntry:
        level: Severity
        if found := _COMPILER.match(lines[0]):
            level = "error" if found[1] == "Error" else "warning"
            if not found[3]:
                return LogEntry(level, f"{level}: {found[2]}", is_from_compiler=True)
            # The compiler counts lines and columns from 0.
            file, line, column = self._shown(found[3]), int(found[4]) + 1, int(found[5]) + 1
            return LogEntry(level, f"{file}({line},{column}): {level}: {found[2]}", file, line, is_from_compiler=True)
        level = "error" if _ERROR.search(lines[0]) else "warning" if _WARNING.match(lines[0]) else "info"
        message = "\n".join(lines).replace("\t", "\n", 1).strip()
        places = [place for place in map(_IN_SCRIPT.search, lines) if place and below(self._root, place[1])]
        return (
            LogEntry(level, message, self._shown(places[0][1]), int(places[0][2]))
            if places
            else LogEntry(level, message)
        )

    def _shown(self, file: str) -> str:
        return below(self._root, file) or file.replace("\\", "/")
