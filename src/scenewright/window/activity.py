"""Reading what every process of the user has recorded of its agents' requests."""

import json
import threading
from contextlib import suppress
from typing import Any

from scenewright.editor.activity import MOST_REQUESTS
from scenewright.editor.activity.recorder import Recorder
from scenewright.errors import NotFound
from scenewright.features.results import Keys
from scenewright.toolkit.result import to_json_text
from scenewright.window.agents import is_running, process_of, running_servers, started

_IN_A_ROW = ("id", "time", "tool", "client", "transport", "via", "dryRun", "status", "milliseconds")


class Activity:
    """The latest requests, for any thread."""

    def __init__(self, recorder: Recorder) -> None:
        self.cursor = 0
        """Counts the beginnings and ends of requests."""
        self.recorder = recorder
        self.servers: dict[str, Keys] = {}
        """Those that are running, by process."""
        self.requests: list[Keys] = []
        """Oldest first."""
        self.run: str | None = None
        """The name of the last run of play mode."""
        self._folder = recorder.folder
        self._read: set[str] = set()
        self._lock = threading.Lock()

    def catch_up(self) -> None:
        with self._lock:
            self.recorder.flush()
            self.servers = running_servers(self._folder.servers)
            # Before the records are listed, since a process that ends writes its last ones first.
            unfinished = {process_of(each) for each in self.requests if each["status"] == "running"}
            ended = {process for process in unfinished if not is_running(process)}
            self.run = next(reversed(self._folder.runs.names()), None)
            names = self._folder.requests.names()
            news = [record for name in names if name not in self._read for record in self._batch(name)]
            self._read = set(names)
            lost = [each for each in self.requests if each["status"] == "running" and process_of(each) in ended]
            if news or lost:
                self._take([*(each | {"status": "cancelled"} for each in lost), *news])

    def since(self, cursor: int) -> list[Keys]:
        """The rows of the requests that have begun or ended after a cursor."""
        return [_row(each) for each in self.requests if each["cursor"] > cursor]

    def request(self, id: str) -> Keys:
        if (found := next((each for each in self.requests if each["id"] == id), None)) is None:
            raise NotFound("This request is too old: only the latest are kept.")
        pictures = filter(None, map(self._folder.pictures.read, found.get("pictures", ())))
        shown = {"arguments": found["arguments"], "result": found["result"]}
        return _row(found) | shown | {"pictures": [each.decode() for each in pictures]}

    def last_touch(self) -> Keys | None:
        """What an agent last selected, opened or edited, unless it had left before this server started."""
        since = started(self.recorder.process)
        current = (each for each in self.requests if each["time"] >= since or process_of(each) in self.servers)
        last = max((each for each in current if each.get("touched")), key=lambda each: each["cursor"], default=None)
        return last and last["touched"] | {"request": last["id"]}

    def read_run(self) -> Keys:
        # A newer run takes the place of the one that was listed.
        for name in (self.run or "", *self._folder.runs.names()):
            with suppress(ValueError):
                return dict(json.loads(self._folder.runs.read(name) or b""))
        raise NotFound("No run has been recorded.")

    def _batch(self, name: str) -> list[Keys]:
        try:
            return list(json.loads(self._folder.requests.read(name) or b"", parse_int=_exact))
        except (ValueError, RecursionError):  # A power cut may leave a file empty.
            return []

    def _take(self, news: list[Keys]) -> None:
        requests, cursor = {each["id"]: each for each in self.requests}, self.cursor
        for cursor, record in enumerate(news, self.cursor + 1):
            requests[record["id"]] = record | {"cursor": cursor}
        self.requests = sorted(requests.values(), key=lambda each: each["time"])[-MOST_REQUESTS:]
        self.cursor = cursor


def _exact(digits: str) -> int | str:
    """What JavaScript would round is shown as text."""
    return int(digits) if abs(float(digits)) < 2**53 else digits


def _row(request: Keys) -> Keys:
    preview = _preview(request["arguments"])[:300] if request["arguments"] else ""
    row = {key: request[key] for key in _IN_A_ROW}
    return row | {"preview": preview, "pictureCount": len(request.get("pictures", ()))}


def _preview(arguments: Any) -> str:
    """Arguments as `scenewright call` takes them, which fits more in a row than JSON does."""
    if not isinstance(arguments, dict):
        return to_json_text(arguments)
    return " ".join(f"{key}={each if isinstance(each, str) else to_json_text(each)}" for key, each in arguments.items())
