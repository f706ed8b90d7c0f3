"""The `Resident` protocol: starting and stopping the project's Unity with no window."""

import math
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any, final

from scenewright.engines.unity.engine import UnityEngine
from scenewright.engines.unity.installation import find_installation
from scenewright.engines.unity.link.connection import Connection, wait_for
from scenewright.engines.unity.link.installing import install, is_installed
from scenewright.engines.unity.link.resident.endings import ending
from scenewright.engines.unity.link.resident.record import Record
from scenewright.engines.unity.open_editor import LINK_PACKAGE, LOCK_FILE, editor_process, has_editor_files
from scenewright.errors import Conflict, Forbidden, ToolError, listing
from scenewright.scene.abilities.resident import Launch, Resident
from scenewright.values import Json

SILENCE_SECONDS = 600.0
"""How long Unity may neither answer nor log before it counts as hung."""
_GLANCE = 1.5
_SPAWN_SECONDS = 30
_SETTLE_SECONDS = 15
_QUIT_SECONDS = 20


@final
class UnityResident(Resident):
    def __init__(self, engine: UnityEngine) -> None:
        self._engine = engine
        self._root = engine.project.files.root
        self._record = Record.of(self._root)

    def start(self, launch: Launch, seconds: float) -> dict[str, Json]:
        self._record.folder.mkdir(parents=True, exist_ok=True)
        added_package = False
        with self._record.starting:
            if not self._record.is_supervised():
                if self._engine.open_editor.is_linked():
                    return {"state": "open", "note": "Unity already has this project open, and is linked."}
                added_package = self._launch(launch)
        return self.wait_until_ready(seconds) | ({"installed": LINK_PACKAGE} if added_package else {})

    def wait_until_ready(self, seconds: float) -> dict[str, Json]:
        try:
            self._wait(lambda: self.status()["state"] != "starting", seconds)
        except KeyboardInterrupt:
            self._kill()
            raise
        status = self.status()
        if status["state"] == "stopped":
            raise ToolError(status.get("problem") or "Unity was stopped while it was starting.")
        return status

    def stop(self, *, force: bool) -> dict[str, Json]:
        is_supervised = self._record.is_supervised()
        look = self._look(patience=_SETTLE_SECONDS if self._record.ready_flag.exists() else _GLANCE)
        if look is None and not is_supervised:
            return self.status()
        if look and not look["resident"]:
            raise Conflict("A person has this Unity open, and only they close it.")
        if not force:
            self._check_nothing_is_lost(look)
        if look:
            with closing(Connection(self._root)) as connection, suppress(ToolError):
                connection.tell("quit")
                self._wait(lambda: self.status()["state"] == "stopped", _QUIT_SECONDS)
        self._kill()
        return self.status()

    def status(self) -> dict[str, Json]:
        is_supervised, run = self._record.is_supervised(), self._record.read()
        look = self._look(patience=_GLANCE)
        if look and not look["resident"]:
            return {"state": "open", "note": "A person has this project open in Unity, and it is linked."}
        if not is_supervised and look is None:
            return {"state": "stopped", **(ending(run, self._record.log) if "ended" in run else {})}
        keys = {"version": run.get("version"), "processId": run.get("processId"), "log": str(self._record.log)}
        if look is None:
            return {"state": "busy" if self._record.ready_flag.exists() else "starting", **keys}
        self._record.ready_flag.touch()
        unsaved = [each["path"] for each in look["scenes"] if each["dirty"]]
        keys |= {"scene": look["active"], "unsaved": unsaved, "idleMinutes": run.get("idleMinutes")}
        return {"state": "ready", **keys, "graphics": look["draws"]}

    def _launch(self, launch: Launch) -> bool:
        """Returns whether it had to put the link's package into the project."""
        project = self._engine.project
        if process := editor_process(project):
            raise Conflict(
                f"Unity already has this project open (process {process}), and is not linked. Run `scenewright link` "
                "and click into it, or close it."
            )
        if has_editor_files(self._root):
            raise Conflict(
                f"Another Unity may have this project open: {LOCK_FILE} is there, and its process cannot be seen from "
                f"here. If it has crashed, have a person delete {LOCK_FILE}."
            )
        installation = find_installation(project.settings.editor_version, launch.engine_path)
        if lacks_package := not is_installed(project):
            if launch.why_no_edits:
                raise Forbidden(f"{LINK_PACKAGE} has to be put into the project first. {launch.why_no_edits}")
            install(project)
        has_display = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
        command = [installation.program, "-batchmode", *([] if has_display else ["-nographics"])]
        command += ["-projectPath", self._root, "-logFile", self._record.log]
        command += ["-scenewrightIdle", f"{launch.idle_minutes * 60:f}"]
        command += ["-scenewrightScene", launch.scene] if launch.scene else []
        for leftover in (self._record.log, self._record.stop_flag, self._record.ready_flag):
            leftover.unlink(missing_ok=True)
        run = {"project": str(self._root), "command": list(map(str, command)), "version": installation.version}
        self._record.write(run | {"idleMinutes": launch.idle_minutes, "patience": SILENCE_SECONDS})
        _detach([sys.executable, "-P", "-m", f"{__package__}.supervisor", str(self._record.folder)], self._record)
        if not self._wait(lambda: bool({"processId", "ended"} & self._record.read().keys()), _SPAWN_SECONDS):
            raise ToolError(f"The process that runs Unity did not start. {self._record.folder} has its output.")
        return lacks_package

    def _check_nothing_is_lost(self, look: Any) -> None:
        if look is None:
            if self.status()["state"] == "busy":
                raise Conflict("Unity is busy, and cannot say whether it has unsaved changes. Wait, or use force.")
        elif look["job"]:
            raise Conflict(f"Unity is in the middle of {look['job'][0]}. Wait for it with get_job, or use force.")
        elif look["play"]["state"] != "stopped":
            raise Conflict("Unity is playing, which hides unsaved changes. Call play_stop first, or use force.")
        elif unsaved := [each["path"] for each in look["scenes"] if each["dirty"]]:
            raise Conflict(f"Unity has unsaved changes to {listing(unsaved)}. Call save_scene, or force to drop them.")

    def _kill(self) -> None:
        if self._record.is_supervised():
            self._record.stop_flag.touch()
            wait_for(lambda: not self._record.is_supervised(), math.inf)

    def _look(self, patience: float) -> Any:
        """The editor's state, or None if none answers in time."""
        with closing(Connection(self._root, patience=patience)) as connection, suppress(ToolError):
            return connection.ask("look", glance=True)
        return None

    def _wait(self, is_done: Callable[[], bool], seconds: float) -> bool:
        return bool(wait_for(is_done, seconds, self._engine.open_editor.on_wait))


def _detach(command: list[str], record: Record) -> None:
    """Start a process that neither a closed terminal nor Ctrl+C reaches, and that holds none of our pipes."""
    apart: dict[str, Any] = {"start_new_session": True}
    if sys.platform == "win32":
        apart = {"creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP}
    with (record.folder / "output.txt").open("wb") as output:
        started = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **apart)
    threading.Thread(target=started.wait, daemon=True).start()
