"""From starting `scenewright stdio` to its first answer, against an empty server on the same SDK."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks._harness import Figure, corpus_copy, medians, ratio
from tests.clients import COMMAND

_EMPTY = """
import anyio
from mcp.server import Server
from mcp.server.stdio import stdio_server

async def main():
    server = Server("empty")
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())

anyio.run(main)
"""
_HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "benchmark", "version": "1"}}


def _until_first_answer(command: list[str]) -> None:
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        server.stdin.write(
            json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": _HELLO}).encode() + b"\n"
        )
        server.stdin.flush()
        answer = server.stdout.readline()
        server.kill()
    if "result" not in json.loads(answer):
        raise RuntimeError(answer)


def run(folder: Path) -> Iterator[Figure]:
    commands = [*COMMAND, "stdio", str(corpus_copy("anyrpg", folder))], [sys.executable, "-c", _EMPTY]
    ours, empty = medians(*(lambda command=command: _until_first_answer(command) for command in commands), rounds=9)
    yield ratio("scenewright stdio on anyrpg / an empty server", ours, empty, at_most=1.3)
