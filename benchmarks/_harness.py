"""What the topics share: figures, timing, and a server in a process of its own."""

import http.client
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from tests.clients import COMMAND
from tests.corpus import copy_of

SCALE = float(os.environ.get("SCENEWRIGHT_SCALE", "1"))
"""The share of their full size at which the `large` topics run."""

_NOTHING = "from scenewright import tool\n\n@tool.read_only\ndef do_nothing() -> None:\n    pass\n"


@dataclass(frozen=True)
class Figure:
    what: str
    value: float
    detail: str = ""
    unit: str = "x"
    at_most: float | None = None
    at_least: float | None = None

    @property
    def is_met(self) -> bool:
        return (self.at_most is None or self.value <= self.at_most) and (
            self.at_least is None or self.value >= self.at_least
        )

    def __str__(self) -> str:
        bounds = {"at most": self.at_most, "at least": self.at_least}
        target = "".join(f" ({word} {bound:g}{self.unit})" for word, bound in bounds.items() if bound is not None)
        verdict = "" if not target else "met" if self.is_met else "MISSED"
        return f"{verdict:<7}{self.what}: {round(self.value, 2):g}{self.unit}{target}  {self.detail}".rstrip()


def ratio(what: str, seconds: float, baseline: float, **target: float) -> Figure:
    return Figure(what, seconds / baseline, f"{seconds * 1000:,.2f} ms / {baseline * 1000:,.2f} ms", **target)


def seconds_of(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def medians(*actions: Callable[[], object], rounds: int) -> list[float]:
    """Each action's median time after one warm-up. They take turns, so that other load falls on all alike."""
    times = [[seconds_of(action) for action in actions] for _ in range(rounds + 1)]
    return [statistics.median(column) for column in zip(*times[1:], strict=True)]


def corpus_copy(name: str, folder: Path) -> Path:
    if not os.environ.get("SCENEWRIGHT_CORPUS"):
        sys.exit("This topic needs SCENEWRIGHT_CORPUS, the folder of real projects.")
    return copy_of(name, folder)


def games() -> list[Path]:
    """The whole games in the folders that SCENEWRIGHT_GAMES names."""
    places = filter(None, os.environ.get("SCENEWRIGHT_GAMES", "").split(os.pathsep))
    return sorted(each.parent for place in places for each in Path(place).glob("*/ProjectSettings"))


def copy_of_game(game: Path, folder: Path) -> Path:
    return shutil.copytree(game, folder / game.name, ignore=shutil.ignore_patterns(".git", "Library"))


class PeakMemory:
    """How far a process's resident memory rose during the `with` block, sampled every 5 ms."""

    def __init__(self, process: psutil.Process) -> None:
        self._process = process
        self._done = threading.Event()
        self._watcher = threading.Thread(target=self._watch, args=[process.memory_info().rss])
        self.growth = 0

    def _watch(self, idle: int) -> None:
        while not self._done.wait(0.005):
            self.growth = max(self.growth, self._process.memory_info().rss - idle)

    def __enter__(self) -> "PeakMemory":
        self._watcher.start()
        return self

    def __exit__(self, *_exception: object) -> None:
        self._done.set()
        self._watcher.join()


class Session:
    """An MCP session over one kept-alive connection. The SDK's client would add its own time to both sides."""

    def __init__(self, connection: http.client.HTTPConnection, pid: int) -> None:
        self.pid = pid
        self._connection = connection
        self._headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
        self._requests = 0
        client = {"name": "benchmark", "version": "1"}
        self.request("initialize", {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client})
        self._post({"method": "notifications/initialized"})

    def request(self, method: str, params: dict[str, Any] | None = None) -> Any:
        self._requests += 1
        events = self._post({"id": self._requests, "method": method, "params": params or {}})
        return json.loads(events.rpartition(b"\ndata: ")[2])["result"]

    def call(self, tool: str, /, **arguments: Any) -> Any:
        result = self.request("tools/call", {"name": tool, "arguments": arguments})
        if result["isError"]:
            raise RuntimeError(result["content"][0]["text"])
        return result.get("structuredContent") or result["content"][0]["text"]

    def _post(self, message: dict[str, Any]) -> bytes:
        self._connection.request("POST", "/mcp", json.dumps({"jsonrpc": "2.0", **message}).encode(), self._headers)
        response = self._connection.getresponse()
        if session := response.headers["Mcp-Session-Id"]:
            self._headers["Mcp-Session-Id"] = session
        return response.read()


@contextmanager
def session_with(root: Path, *flags: str) -> Iterator[Session]:
    command = [*COMMAND, "serve", str(root), "--port", "0", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            address = next(found[1] for line in server.stdout if (found := re.search(r"http://(\S+)/mcp", line)))
            with closing(http.client.HTTPConnection(address)) as connection:
                yield Session(connection, server.pid)
        finally:
            server.terminate()


def warm_reads(root: Path, scene: str, component_types: list[str]) -> Iterator[Figure]:
    """`get_component` of each type against a tool that does nothing, both over MCP."""
    (root / "McpTools").mkdir(exist_ok=True)
    (root / "McpTools/nothing.py").write_text(_NOTHING)
    with session_with(root, "--project-tools", "--scene", scene) as session:
        for component in component_types:
            target = session.call("find_game_objects", componentFilter=component, limit=1)["gameObjects"][0]["id"]
            arguments = {"id": target, "componentType": component, "componentIndex": 0}
            reading, nothing = medians(
                lambda arguments=arguments: session.call("get_component", **arguments),
                lambda: session.call("do_nothing"),
                rounds=200,
            )
            yield ratio(f"warm get_component({component}) / a tool that does nothing", reading, nothing, at_most=3)
