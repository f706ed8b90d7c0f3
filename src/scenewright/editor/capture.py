"""Sends what tools print to the console. Standard output may be a protocol stream, or a command's result."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Literal, TextIO, get_args

Level = Literal["debug", "info", "warning", "error"]
LEVELS: tuple[Level, ...] = get_args(Level)
_LONGEST_LINE = 4_000


class _Sink:
    """Gathers one tool's writes into lines."""

    def __init__(self, log: Callable[[Level, str, str], None], source: str) -> None:
        self.source = source
        self._log = log
        self._unfinished: dict[Level, str] = {}

    def write(self, level: Level, text: str) -> None:
        lines, newline, rest = (self._unfinished.pop(level, "") + text).rpartition("\n")
        if newline and lines.strip():
            self._log(level, lines, self.source)
        self._unfinished[level] = rest
        if len(rest) > _LONGEST_LINE:
            self.flush()

    def flush(self) -> None:
        for level in list(self._unfinished):
            if (text := self._unfinished.pop(level, "")).strip():
                self._log(level, text, self.source)


_current: ContextVar[_Sink | None] = ContextVar("sink", default=None)
_running: list[_Sink] = []


class _Router:
    """Stands in for stdout or stderr, and passes on whatever is not a tool's."""

    def __init__(self, stream: TextIO, level: Level) -> None:
        self._stream = stream
        self._level = level

    def write(self, text: str) -> int:
        sink = _current.get()
        # A thread that a tool started has no context. Nothing else prints to stdout from a side thread.
        if sink is None and self._level == "info" and threading.current_thread() is not threading.main_thread():
            sink = next(reversed(_running), None)
        if sink is None:
            return self._stream.write(text)
        sink.write(self._level, text)
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.write(line)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def capturing(log: Callable[[Level, str, str], None], source: str) -> Iterator[None]:
    """Log what this thread or task prints. Unlike `redirect_stdout`, it leaves the others alone."""
    if not isinstance(sys.stdout, _Router):
        sys.stdout = _Router(sys.stdout, "info")
    if not isinstance(sys.stderr, _Router):
        sys.stderr = _Router(sys.stderr, "warning")
    sink = _Sink(log, source)
    token = _current.set(sink)
    _running.append(sink)
    try:
        yield
    finally:
        _running.remove(sink)
        _current.reset(token)
        sink.flush()


def capture_logger(name: str, log: Callable[[Level, str], None]) -> Callable[[], None]:
    """Send a logger's records, and those of the loggers below it, to `log`. Returns what ends that."""
    import logging  # Only a project with tools of its own needs it.

    class Handler(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            log(LEVELS[min(max(record.levelno // 10 - 1, 0), len(LEVELS) - 1)], self.format(record))

    logger, handler = logging.getLogger(name), Handler()
    logger.setLevel(logging.DEBUG)
    logger.propagate = False
    logger.addHandler(handler)
    return lambda: logger.removeHandler(handler)


def current_source() -> str:
    sink = _current.get()
    return sink.source if sink else "scenewright"
