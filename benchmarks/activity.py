"""What it costs an agent that its requests are recorded for the window."""

import itertools
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from json import dumps, loads
from pathlib import Path
from typing import Any

import psutil

from benchmarks._harness import Figure, corpus_copy, ratio
from benchmarks.unity_reads import SCENE

_UNTIL_WRITTEN = 0.55
_MAIN = "from scenewright.cli import main; main()"
_UNRECORDED = "from scenewright.editor.activity.recorder import Recorder; Recorder._queue = lambda *_: None; "
_LIGHT = {"target": "/Directional Light", "componentType": "Light"}


def _stdio_server(stack: ExitStack, root: Path, prelude: str) -> tuple[psutil.Process, Callable[..., None]]:
    """stdio is the quickest way in, so the record's share is largest there."""
    command = [sys.executable, "-c", prelude + _MAIN, "stdio", str(root), "--allow-edits", "--scene", SCENE]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    server, ids = (
        stack.enter_context(subprocess.Popen(command, bufsize=1, encoding="utf-8", **pipes)),
        itertools.count(),
    )

    def send(method: str, **params: Any) -> Any:
        print(dumps({"jsonrpc": "2.0", "id": next(ids), "method": method, "params": params}), file=server.stdin)
        return loads(server.stdout.readline())["result"]

    def call(tool: str, /, **arguments: Any) -> None:
        if (result := send("tools/call", name=tool, arguments=arguments))["isError"]:
            raise RuntimeError(result)

    send("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo={"name": "benchmark", "version": "1"})
    print(dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}), file=server.stdin)
    return psutil.Process(server.pid), call


def _costs(
    sides: list[tuple[psutil.Process, Callable[..., None]]], job: Callable[..., None], count: int
) -> list[float]:
    """Each server's processor time for a call, since another thread writes the record after the answer.

    They take turns, so that other load falls on both alike.
    """
    before = [sum(server.cpu_times()[:2]) for server, _call in sides]
    for turn in range(count):
        for _server, call in sides[:: 1 if turn % 2 else -1]:
            job(call)
    time.sleep(_UNTIL_WRITTEN)
    return [(sum(server.cpu_times()[:2]) - was) / count for (server, _call), was in zip(sides, before, strict=True)]


def run(folder: Path) -> Iterator[Figure]:
    roots, values = [corpus_copy("anyrpg", folder / side) for side in ("recorded", "unrecorded")], itertools.count(2)
    jobs = {
        "get_selection": (5000, lambda call: call("get_selection")),
        "get_component": (1200, lambda call: call("get_component", **_LIGHT)),
        "edit": (
            400,
            lambda call: call("set_component_property", **_LIGHT, propertyName="intensity", value=next(values)),
        ),
    }
    with ExitStack() as stack:
        sides = [_stdio_server(stack, root, prelude) for root, prelude in zip(roots, ("", _UNRECORDED), strict=True)]
        for name, (count, job) in jobs.items():
            _costs(sides, job, 20)
            recorded, unrecorded = _costs(sides, job, count)
            yield ratio(f"the server's time for a warm {name}, recorded / not", recorded, unrecorded, at_most=1.05)
