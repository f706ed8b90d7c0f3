"""The process that runs a resident Unity, outlives whoever started it, and leaves nothing of Unity behind."""

import os
import re
import secrets
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from scenewright.engines.unity.index.settings import LAST_SCENES
from scenewright.engines.unity.link.connection import Connection
from scenewright.engines.unity.link.descriptor import read_descriptor
from scenewright.engines.unity.link.resident.record import Record
from scenewright.engines.unity.open_editor import EDITOR_INSTANCE, LINK_DESCRIPTOR, LOCK_FILE, running_process
from scenewright.errors import ToolError
from scenewright.regexes import regex

_MARK = "SCENEWRIGHT_RESIDENT"
"""An environment variable, which every process that Unity starts inherits."""
_SHARED = regex("licensing|hub", re.IGNORECASE)
"""Words in the names of those that may be serving other editors."""
_POLL = 0.1
_LOOK_SECONDS = 1
_LONGEST_JOB_SILENCE = 4 * 3600
_GRACE = 5


def supervise(record: Record) -> None:
    with record.supervising.acquire(timeout=_GRACE):
        run = record.read()
        root = Path(run["project"])
        last_scenes = (root / LAST_SCENES).read_bytes() if (root / LAST_SCENES).exists() else None
        mark = secrets.token_hex(8)
        signal.signal(signal.SIGTERM, lambda *_: record.stop_flag.touch())
        try:
            unity = psutil.Popen(run["command"], cwd=root, stdin=subprocess.DEVNULL, env=os.environ | {_MARK: mark})
        except OSError as error:
            record.write(run | {"ended": "unstartable", "error": str(error)})
            return
        ended = "exited"
        try:
            record.write(run := run | {"processId": unity.pid})
            ended = _watch(unity, record, run)
        finally:
            _end(unity, mark)
            _tidy(root, last_scenes, was_killed=ended != "exited")
            record.write(run | {"ended": ended, "exitCode": unity.returncode})


def _watch(unity: psutil.Popen, record: Record, run: dict[str, Any]) -> str:
    """Returns once Unity has `exited`, is to be `stopped`, or is `hung`."""
    root = Path(run["project"])
    connection = Connection(root, patience=1)
    last_sign = next_look = time.monotonic()
    log_size, has_job = 0, False
    while unity.poll() is None:
        if record.stop_flag.exists():
            return "stopped"
        if (now := time.monotonic()) >= next_look:
            next_look = now + _LOOK_SECONDS
            try:
                read_descriptor(root)
                last_sign = max(last_sign, now - connection.ask("ping")["sinceTick"])
                has_job = (connection.ask("job") or {}).get("state") == "running"
            except ToolError:
                pass
            # Importing and compiling hold the main thread, and show only in the log.
            with suppress(OSError):
                if log_size != (log_size := record.log.stat().st_size):
                    last_sign = now
            if now - last_sign > (_LONGEST_JOB_SILENCE if has_job else run["patience"]):
                return "hung"
        time.sleep(_POLL)
    return "exited"


def _end(unity: psutil.Popen, mark: str) -> None:
    """End Unity with its import workers and compilers, which may have lost their parent already."""
    doomed: list[psutil.Process] = []
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            is_unity = process.pid == unity.pid and unity.poll() is None
            if is_unity or (process.environ().get(_MARK) == mark and not _SHARED.search(process.name())):
                process.terminate()
                doomed.append(unity if is_unity else process)
    for process in psutil.wait_procs(doomed, timeout=_GRACE)[1]:
        with suppress(psutil.Error):
            process.kill()
    unity.wait()


def _tidy(root: Path, last_scenes: bytes | None, *, was_killed: bool) -> None:
    if running_process(root / EDITOR_INSTANCE) is not None:  # Another editor holds the project, and so these files.
        return
    with suppress(OSError):
        # A batch run empties the list as it ends, and the person would next get an untitled scene.
        if last_scenes is None:
            (root / LAST_SCENES).unlink(missing_ok=True)
        else:
            (root / LAST_SCENES).write_bytes(last_scenes)
    # What a crash leaves would make the guard refuse edits. Without our descriptor, they may be another editor's.
    if was_killed or (root / LINK_DESCRIPTOR).exists():
        for name in (LINK_DESCRIPTOR, EDITOR_INSTANCE, LOCK_FILE):
            with suppress(OSError):
                (root / name).unlink()


if __name__ == "__main__":
    supervise(Record(Path(sys.argv[1])))
