"""Who works on the project, what each may do, and why."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from scenewright.features.results import Keys
from scenewright.store.user_settings import KEYS, UserSettings

_PERMISSIONS = ("allow_edits", "allow_commands", "project_tools")
_CLOCK_SLACK_SECONDS = 5


def process_of(request: Keys) -> str:
    return str(request["id"]).rpartition("-")[0]


def started(process: str) -> float:
    return int(process.partition("-")[2]) / 1e9


def is_running(process: str) -> bool:
    """A process that is younger than the record has only inherited the number."""
    try:
        found = psutil.Process(int(process.partition("-")[0]))
        return found.status() != psutil.STATUS_ZOMBIE and found.create_time() < started(process) + _CLOCK_SLACK_SECONDS
    except (psutil.Error, ValueError):
        return False


def running_servers(folder: Path) -> dict[str, Keys]:
    """What each server says of itself. The file of one that was killed is removed."""
    servers = {}
    for file in sorted(folder.glob("[0-9]*")):
        with suppress(OSError, ValueError):
            if is_running(file.name):
                servers[file.name] = json.loads(file.read_bytes())
            else:
                file.unlink()
    return servers


def permissions(stored: Mapping[str, Any], flags: Mapping[str, Any]) -> Keys:
    """Each permission, and whether a flag, the setting or the leave to edit decides it."""
    settings = UserSettings(**{name: value for name, value in {**stored, **flags}.items() if name in _PERMISSIONS})

    def described(name: str) -> Keys:
        is_on = getattr(settings.in_effect, name)
        if name in flags:
            return {"isOn": is_on, "by": "flag", "flag": f"--{'' if is_on else 'no-'}{name.replace('_', '-')}"}
        return {"isOn": is_on, "by": "edits" if getattr(settings, name) is None else "setting"}

    return {KEYS[name]: described(name) for name in _PERMISSIONS}


def agents(servers: Mapping[str, Keys], requests: Sequence[Keys], stored: Mapping[str, Any], own: str) -> list[Keys]:
    """The clients of every running server, then `scenewright call` with each set of flags that it was given."""
    found: dict[object, Keys] = {}
    for process, server in servers.items():
        about = {"isThisServer": process == own, "process": int(process.partition("-")[0])}
        # A server of another process shows even before a client has spoken to it.
        for client, transport in server["clients"] or [("", "server")] * (process != own):
            found[process, client, transport] = about | _agent(client, transport, stored, server["flags"])
    for request in requests:
        key: object = process_of(request), request["client"], request["transport"]
        if "flags" in request:
            key = json.dumps(request["flags"], sort_keys=True)
            found.setdefault(key, _agent(request["client"], "call", stored, request["flags"]))
        if agent := found.get(key):
            agent |= {"requests": agent["requests"] + 1, "lastTime": request["time"]}
    return list(found.values())


def _agent(client: str, transport: str, stored: Mapping[str, Any], flags: Mapping[str, Any]) -> Keys:
    return {"client": client, "transport": transport, "permissions": permissions(stored, flags), "requests": 0}
