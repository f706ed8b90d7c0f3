"""Long work in the editor: tests, builds and bakes. Unity holds the job, so any process can ask after it."""

import re
import secrets
from collections import Counter
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any

from scenewright.engines.unity.link import commands
from scenewright.engines.unity.link.connection import NotOffered
from scenewright.errors import Conflict, InvalidArgument, NotFound, ToolError, listing
from scenewright.scene.abilities.live import Bake, TestMode
from scenewright.values import Json

if TYPE_CHECKING:
    from scenewright.engines.unity.link.link import UnityLink

_MOST_FAILURES = 25
_LONGEST_TEXT = 600
_PLAYER_ENDINGS = {
    "StandaloneWindows": ".exe",
    "StandaloneWindows64": ".exe",
    "StandaloneOSX": ".app",
    "StandaloneLinux64": ".x86_64",
    "Android": ".apk",
}
"""The other targets build a folder."""
_TARGETS = {"windows": "StandaloneWindows64", "macos": "StandaloneOSX", "linux": "StandaloneLinux64", "web": "WebGL"}
_NOT_FOR_BUILDS = {"assets", "packages", "projectsettings", "usersettings", "library", "temp", "mcptools"}


class UnityJobs:
    def __init__(self, link: "UnityLink") -> None:
        self._link = link

    def start_tests(self, mode: TestMode, filter: str | None) -> str:
        self._prepare("Tests")
        try:
            return self._start("tests", mode=mode, filter=filter, pattern=filter and f"(?i){re.escape(filter)}")
        except NotOffered:
            raise InvalidArgument("The project does not have the Test Framework package, which runs tests.") from None

    def start_build(self, target: str | None, folder: str | None, *, development: bool) -> str:
        project = self._link.project
        place = project.files.normalize(folder) if folder else None
        if place is not None and (place[:1] in ("", ".") or place.partition("/")[0].lower() in _NOT_FOR_BUILDS):
            raise InvalidArgument(f"A build cannot go into '{folder}'. Give a folder of its own, such as Builds/Test.")
        self._prepare("A build")
        known = self._link.connection.ask("targets")
        wanted = _TARGETS.get(target.lower(), target) if target else known["active"]
        name = next((each for each in known["installed"] if each.lower() == wanted.lower()), None)
        if name is None:
            raise InvalidArgument(
                f"This Unity cannot build for '{wanted}'. It can for: {listing(known['installed']) or 'nothing'}. A "
                "person adds platforms in Unity Hub."
            )
        if not known["scenes"]:
            raise InvalidArgument("The build has no scenes. Add them with set_build_scenes.")
        path = PurePosixPath(place or f"Builds/{name}")
        if ending := _PLAYER_ENDINGS.get(name):
            path /= (re.sub(r"[^\w -]", "", project.settings.product_name or "").strip() or "Game") + ending
        return self._start("build", target=name, path=str(path), scenes=known["scenes"], development=development)

    def start_bake(self, what: Bake) -> str:
        self._prepare("A bake", needs_saving=False)
        look = self._link.look()
        if self._link.project.files.stamp(look["active"]) is None or not look["active"].lower().endswith(".unity"):
            raise InvalidArgument(f"A bake is kept beside a saved scene, and Unity shows {look['active']}.")
        if what == "lighting" and not look["draws"]:
            raise InvalidArgument(
                "This Unity has no graphics device, and cannot bake lighting. A person can start it where DISPLAY is "
                "set, as with `xvfb-run scenewright serve`, or bake in an open editor."
            )
        return self._start(what)

    def outcome(self, id: str | None, seconds: float) -> dict[str, Json]:
        job: Any = None

        def ended() -> Any:
            nonlocal job
            try:
                job = self._latest(id)
            except Conflict:  # A reload in the middle of a test run can take long.
                if job is None or not self._link.engine.open_editor.is_linked():
                    raise
            return job["state"] != "running"

        self._link.connection.wait_for(ended, seconds)
        keys: dict[str, Json] = {"job": job["id"], "state": job["state"]}
        if job["state"] == "running":
            keys |= {"progress": round(job["progress"], 2)} if job.get("progress") else {}
            return keys | {"note": "Unity is still at it. get_job waits for the result."}
        self._link.look_again()
        if job["state"] == "failed":
            raise ToolError(f"The job {job['id']} failed in Unity: {job['result']}")
        if job["state"] == "cancelled":
            return keys | {"success": False}
        return keys | {"seconds": round(job["seconds"], 1)} | self._result(job, job["result"])

    def cancel(self, id: str | None) -> dict[str, Json]:
        job = self._latest(id)
        self._link.connection.tell("cancel")
        if job["state"] == "running" and job["kind"] in ("tests", "navMesh"):
            self._link.project.warn("Unity cannot be made to break this off, and may go on with it for a while.")
        return self.outcome(job["id"], 0)

    def _latest(self, id: str | None) -> Any:
        job = self._link.connection.ask("job")
        if job is None:
            raise NotFound("This Unity has had no job since it started. run_tests, build_player and bake start one.")
        if id not in (None, job["id"]):
            raise NotFound(f"Unity keeps only its latest job, which is {job['id']}, not {id}.")
        return job

    def _prepare(self, work: str, *, needs_saving: bool = True) -> None:
        link = self._link
        link.check_no_job()
        if link.player.state != "stopped":
            raise InvalidArgument(f"{work} cannot start while Unity is playing. Call play_stop first.")
        if needs_saving and (unsaved := link.unsaved_scenes()):
            raise InvalidArgument(f"Unity would stop to ask about saving {listing(unsaved)}. Call save_scene first.")
        commands.load_latest_code(link)

    def _start(self, kind: str, **job: Json) -> str:
        id = f"{kind}-{secrets.token_hex(3)}"
        self._link.connection.tell("start", kind=kind, job={"id": id, **job})
        return id

    def _result(self, job: Any, result: Any) -> dict[str, Json]:
        if job["kind"] == "tests":
            return self._tests(job, result)
        if job["kind"] == "build":
            errors = [each[:_LONGEST_TEXT] for each in result["errors"]]
            keys = {"success": result["result"] == "Succeeded", "target": job["target"], "path": job["path"]}
            return keys | {"bytes": result["bytes"], "errors": errors, "warningCount": result["warnings"]}
        note = f"Unity has written the baked data. save_scene keeps {job['scene']}'s references to it."
        return {"success": all(each["data"] for each in result.get("surfaces", ())), **result, "note": note}

    def _tests(self, job: Any, result: Any) -> dict[str, Json]:
        counts = Counter(each["status"] for each in result["tests"])
        failures = [
            {"name": each["name"], **{key: (each[key] or "")[:_LONGEST_TEXT] for key in ("message", "stack")}}
            for each in result["tests"]
            if each["status"] == "Failed"
        ]
        if not counts:
            named = f" with {job['filter']!r} in its name" if job["filter"] else ""
            self._link.project.warn(f"No {job['mode']} test was found{named}.")
        return {
            "success": bool(counts) and not failures,
            "total": counts.total(),
            **{status.lower(): counts[status] for status in ("Passed", "Failed", "Skipped", "Inconclusive")},
            "seconds": round(result["seconds"], 3),
            "failures": failures[:_MOST_FAILURES],
        }
