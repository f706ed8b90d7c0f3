"""What is asked of the editor beside the main thread, on a connection of its own: its status and its console."""

import threading
from pathlib import Path
from typing import Any

from scenewright.engines.unity.link.connection import Connection
from scenewright.engines.unity.link.descriptor import PROTOCOL, StaleDescriptor, check_protocol, read_descriptor
from scenewright.errors import ToolError
from scenewright.formats.logs import LogEntry, Severity
from scenewright.regexes import regex
from scenewright.values import Json

_PATIENCE = 1.5
_LEVELS: dict[str, Severity] = {"Log": "info", "Warning": "warning"}
_IN_SCRIPT = regex(r"\(at ((?:Assets|Packages)/[^:]+\.cs):(\d+)\)")


class SideChannel:
    """Asks the editor for its status and console, from any thread."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._connection = Connection(root, patience=_PATIENCE)
        self._lock = threading.Lock()
        self._last_entries: dict[int, int] = {}

    def is_linked(self) -> bool:
        try:
            read_descriptor(self._root)
        except ToolError as error:
            return not isinstance(error, StaleDescriptor)
        return True

    def status(self) -> dict[str, Json]:
        status: dict[str, Json] = {"mode": "linked"}
        link: dict[str, Json] = {"state": "unreachable"}
        try:
            found = read_descriptor(self._root)
            link = {"state": "wrong version" if found.protocol != PROTOCOL else found.state, "processId": found.pid}
            check_protocol(found.protocol)
            if found.state == "ready":
                with self._lock:
                    link["state"] = "unreachable"
                    ping = self._connection.ask("ping")
                    link |= {"state": "blocked or busy", "secondsSinceLastTick": round(ping["sinceTick"], 1)}
                    status["playState"] = ping["playState"]
                    job = self._connection.ask("job")
                    if job and job["state"] == "running":
                        status["job"] = job["id"]
                    look = self._connection.ask("look", glance=True)
                scenes = [{"path": each["path"], "isDirty": each["dirty"]} for each in look["scenes"]]
                link = {"state": "ready", "processId": found.pid, "activeScene": look["active"], "scenes": scenes}
                link |= {"window": False} if look["resident"] else {}
        except StaleDescriptor as stale:
            return {"link": {"state": "gone", "problem": f"{stale}. Open the project in Unity to link it."}}
        except ToolError as error:
            link["problem"] = str(error)
        return status | {"link": link}

    def news(self) -> list[LogEntry] | None:
        """The console's entries since the last time; None if no editor is linked."""
        with self._lock:
            try:
                found = read_descriptor(self._root)
                after = self._last_entries.get(found.pid, 0)
                entries = self._connection.ask("logs", after=after) if found.state == "ready" else []
            except ToolError:
                return None
            if entries:
                self._last_entries = {found.pid: entries[-1]["number"]}
        return [_entry(each["type"], each["message"], each["stack"]) for each in entries]

    def tools_since(self, load: str | None) -> tuple[str, Any] | None:
        """The project's C# tools, with a name for this load of the scripts. None if that is still `load`."""
        with self._lock:
            found = read_descriptor(self._root)
            if found.token == load or found.state != "ready":
                return None
            listed = self._connection.ask("tools", glance=True)
            assert self._connection.descriptor is not None
            return self._connection.descriptor.token, listed

    def close(self) -> None:
        with self._lock:
            self._connection.close()


def _entry(type: str, message: str, stack: str) -> LogEntry:
    level = _LEVELS.get(type, "error")
    text = f"{message}\n{stack}".rstrip() if level == "error" else message
    place = _IN_SCRIPT.search(stack)
    return LogEntry(level, text, place[1], int(place[2])) if place else LogEntry(level, text)
