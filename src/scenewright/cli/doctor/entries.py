"""Trying the entry that each client has for Scenewright."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO, cast
from urllib.parse import urlsplit

import anyio
from mcp import Client as Connection
from mcp import StdioServerParameters
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client

from scenewright.cli.client_file import ClientFile
from scenewright.clients import CLIENTS, NAME, Client, program
from scenewright.errors import BadFile
from scenewright.scene.abilities.health import Observation

_SECONDS = 30
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def client_entries(root: Path) -> Iterator[Observation]:
    found = False
    for name, client in CLIENTS.items():
        for path in dict.fromkeys((client.path(root), client.user_path())):
            is_users = path == client.user_path()
            mend = f"Run `scenewright connect {name} --write{' --user' * (is_users and bool(client.project_file))}`."
            for state, text in _observed(client, path, root, mend, is_users=is_users):
                found = True
                yield Observation(state, f"{client.title}, in {path}: {text}")
    if not found:
        yield Observation("note", "No client is set up. Run `scenewright connect CLIENT --write`.")


def _observed(client: Client, path: Path, root: Path, mend: str, *, is_users: bool) -> Iterator[Observation]:
    try:
        entry = ClientFile(client, path).entry
    except BadFile as error:
        yield Observation("fault", str(error).removeprefix(f"{path} ").replace("is", "It is", 1))
        return
    if not entry:
        return
    if entry.get("disabled") is True or entry.get("enabled") is False:
        yield Observation("note", "It is turned off there.")
        return
    command = [str(entry.get("command")), *map(str, entry.get("args") or ())]
    bridged = command[command.index("mcp-remote") + 1 :][:1] if "mcp-remote" in command else []
    if url := next(filter(None, (entry.get("url"), entry.get("serverUrl"), entry.get("httpUrl"), *bridged)), None):
        yield _at_url(str(url), root, mend)
    elif shutil.which(command[0]) is None:
        yield Observation("fault", f"{command[0]} is not there. {mend}")
    elif is_users:
        yield _started(command, entry.get("env") or {}, root, mend)
    # Whoever wrote the project's file must not get to run a program, or the project's code, by this.
    elif own := next((each for each in (program(), [NAME]) if command[: len(each) + 1] == [*each, "stdio"]), None):
        yield _started([*program(), *command[len(own) :], "--no-project-tools"], {}, root, mend)
    else:
        yield Observation("note", f"It runs {command[0]}, which is not this Scenewright, so it was not started. {mend}")


def _at_url(url: str, root: Path, mend: str) -> Observation:
    parts = urlsplit(url)
    if parts.hostname not in _LOOPBACK or parts.path not in ("/mcp", "/sse"):
        return Observation("note", "Its address is not one of a Scenewright on this machine, so it was not tried.")
    try:
        return _judged(anyio.run(_status, sse_client(url) if parts.path == "/sse" else url), root, mend)
    except Exception:  # The SDK has a kind for each way in which a connection fails.
        return Observation("fault", f"No Scenewright answers at {url}. Run `scenewright serve`, and keep it running.")


def _started(command: list[str], variables: dict[str, Any], root: Path, mend: str) -> Observation:
    home = {"SCENEWRIGHT_HOME": os.environ["SCENEWRIGHT_HOME"]} if "SCENEWRIGHT_HOME" in os.environ else {}
    environment = home | {name: str(value) for name, value in variables.items()}
    server = StdioServerParameters(command=command[0], args=command[1:], env=environment, cwd=root)
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as errors:
        try:
            return _judged(anyio.run(_status, stdio_client(server, cast(TextIO, errors))), root, mend)
        except Exception:
            errors.seek(0)
            said = errors.read().strip().rpartition("\n")[2] or f"It gave no answer in {_SECONDS} s."
            return Observation("fault", f"It does not start. {said} {mend}")


async def _status(server: Any) -> dict[str, Any]:
    with anyio.fail_after(_SECONDS):
        async with Connection(server) as connection:
            answer: Any = (await connection.call_tool("editor_status", {})).content[0]
    return dict(json.loads(answer.text))


def _judged(status: dict[str, Any], root: Path, mend: str) -> Observation:
    if Path(status["projectPath"]) != root:
        return Observation("fault", f"It serves another project, {status['projectPath']}. {mend}")
    return Observation("ok", f"It answers, and may {'edit' if status['permissions']['allowEdits'] else 'only read'}.")
