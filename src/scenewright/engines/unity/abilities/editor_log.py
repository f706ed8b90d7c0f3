"""The Unity Editor's log: where it is, whose it is, and the Console's messages among its other lines."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from pathlib import Path
from typing import final

from scenewright.engines.unity.engine import UnityEngine
from scenewright.formats.logs import LogEntry, LogFollower, Severity, below, is_project
from scenewright.regexes import regex
from scenewright.scene.abilities.log import EngineLog

_OPENED = "Successfully changed project path to:"
_STAMP = regex(r"^\d{4}-\d\d-\d\dT[\d:.]+Z\|(0x)?\w+\|")
_COMPILER = regex(r"(?:(?P<file>\S.*?)\((?P<line>\d{1,9}),\d+\): )?(?P<level>error|warning) [A-Z]+\d+: ")
_COMPILED = "*** Tundra build success"
_SUCCESS = LogEntry("info", "The scripts compiled.", is_from_compiler=True)
_FRAME = regex(r"\s+at \S|0x[0-9a-fA-F]{8,} \(| ?#\d+ +(0x|\()|\(wrapper |Rethrow as |[^\s:.(]+[:.][^\s(]+ ?\(.*\)$")
_LOGGED = regex(r"UnityEngine\.Debug[:.](Log\w*|Assert)")
_IN_SCRIPT = regex(r"(?:\(at |\] in )(?!\./Library/|/Users/bokken/)([^<>]+?\.cs):(\d+)\)?$")
_PLUMBING = regex(r"UnityEngine\.(Debug|Logger|DebugLogHandler|StackTraceUtility)[:.]|^0x|^ ?#\d+ ")
_EXCEPTION = regex(r"[\w.]*Exception: ")
_TROUBLE = regex(
    r"[\w.]*Exception: |Shader (error|warning) in |Scripts have compiler errors|Assertion failed|(error|warning)\b",
    re.IGNORECASE,
)
# What the editor says of its own work, with no blank line between it and the next message.
_CHATTER = regex(
    r"\t|\[(Licensing|Package Manager|ScriptCompilation|API Updater|MODES|Subsystems|Physics::)|\*\*\* |-\S|- "
    r"|Successfully changed|Refreshing native|Preloading \d|Start importing|Unloading \d|Memory consumption|Total: "
    r"|Asset Pipeline Refresh|Loaded scene|Reloading assemblies|Mono: |Domain Reload|Begin MonoManager|\(Filename: "
)
_MESSAGE_LINES = 8
_FRAMES = 12


@final
class UnityLog(EngineLog):
    def __init__(self, engine: UnityEngine) -> None:
        self._root = engine.project.files.root
        self._open_editor = engine.open_editor
        self._own = self._root / "Logs/Editor.log"
        self._follower = LogFollower(self._is_wanted, self._entries)

    def news(self) -> Sequence[LogEntry]:
        is_inside = below(self._root, os.path.realpath(self._own))
        written = self._follower.news([self._own, shared_log()] if is_inside else [shared_log()])
        linked = self._open_editor.console_news()
        # The link has the console itself, but Unity does not pass it the compiler's messages.
        return written if linked is None else [*(each for each in written if each.is_from_compiler), *linked]

    def _is_wanted(self, path: Path, head: list[str]) -> bool:
        if path == self._own:
            return True
        lines = [_STAMP.sub("", line) for line in head]
        opened = [line.removeprefix(_OPENED) for line in lines if line.startswith(_OPENED)]
        asked = [value for flag, value in pairwise(lines) if flag.lower() in ("-projectpath", "-createproject")]
        return any(is_project(self._root, folder) for folder in (opened or asked)[:1])

    def _entries(self, lines: list[str]) -> list[LogEntry]:
        lines = [_STAMP.sub("", line) for line in lines]
        blocks = (list(block) for is_text, block in groupby(lines, bool) if is_text)
        entries = [entry for block in blocks for entry in self._block(block)]
        # As in the Console, a compilation that succeeds clears the errors of those before it.
        mended = max((at for at, each in enumerate(entries) if each == _SUCCESS), default=0)
        return [e for at, e in enumerate(entries) if at >= mended or not (e.is_from_compiler and e.level == "error")]

    def _block(self, lines: list[str]) -> Iterator[LogEntry]:
        """Lines with no blank one between them. A message is known by the stack trace that follows it."""
        text: list[str] = []
        for is_stack, group in groupby(lines, lambda line: bool(_FRAME.match(line)) and not _COMPILER.match(line)):
            run = list(group)
            if not is_stack:
                text = run
                continue
            method = next((found[1] for found in map(_LOGGED.search, run) if found), "")
            first = next((at for at, frame in enumerate(run) if _PLUMBING.search(frame)), None)
            if first and method not in ("", "LogException"):  # The message itself may look like a frame.
                text, run = text + run[:first], run[first:]
            start = _message_start(text)
            if text and (first is not None or _EXCEPTION.match(text[start])):
                yield from self._lone(text[:start])
                yield self._traced(text[start:], run, method)
            else:
                yield from self._lone(text)
            text = []
        yield from self._lone(text)

    def _lone(self, lines: list[str]) -> Iterator[LogEntry]:
        """Other lines are left out: those at the log's start hold the user's access token."""
        for line in lines:
            if found := _COMPILER.match(line):
                level: Severity = "error" if found["level"] == "error" else "warning"
                file, number = (self._shown(found["file"]), int(found["line"])) if found["file"] else (None, None)
                yield LogEntry(level, line, file, number, is_from_compiler=True)
            elif line.startswith(_COMPILED):
                yield _SUCCESS
            elif found := _TROUBLE.match(line):
                yield LogEntry("warning" if "warning" in found[0].lower() else "error", line)

    def _traced(self, text: list[str], stack: list[str], method: str) -> LogEntry:
        if _COMPILER.match(text[-1]):
            return next(self._lone(text[-1:]))
        level: Severity = "info" if method in ("Log", "LogFormat") else "error"
        if method.startswith("LogWarning") or not (method or _TROUBLE.match(text[0])):
            level = "warning"
        frames = [frame for frame in stack if not _PLUMBING.search(frame)][:_FRAMES]
        place = next(filter(None, map(_IN_SCRIPT.search, frames)), None)
        message = "\n".join(text if level == "info" else text + frames)
        return LogEntry(level, message, self._shown(place[1]), int(place[2])) if place else LogEntry(level, message)

    def _shown(self, file: str) -> str:
        return below(self._root, file) or file.replace("\\", "/").removeprefix("./")


def shared_log() -> Path:
    """The one log for all projects, which was the only one before Unity 6.5."""
    folders = {
        "win32": Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData/Local", "Unity/Editor"),
        "darwin": Path.home() / "Library/Logs/Unity",
    }
    return folders.get(sys.platform, Path.home() / ".config/unity3d") / "Editor.log"


def _message_start(text: list[str]) -> int:
    """Where the message begins among the lines before a stack trace."""
    earliest = max(len(text) - _MESSAGE_LINES, 0)
    for start in range(len(text) - 1, earliest, -1):
        line, before = text[start], text[start - 1]
        if _EXCEPTION.match(line) or _COMPILER.match(line) or _CHATTER.match(before) or _COMPILER.match(before):
            return start
    return earliest
