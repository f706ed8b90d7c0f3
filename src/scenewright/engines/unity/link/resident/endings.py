"""Why a resident Unity has ended, from its exit code and its log, and what to do about it."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from scenewright.regexes import regex
from scenewright.values import Json

_LOG_TAIL = 4 << 20
_NO_LICENCE = 198
_LICENCE = regex(r"No valid Unity Editor license|has not been activated with a valid License", re.IGNORECASE)
_LOCKED = regex(r"Multiple Unity instances cannot open the same project|another Unity instance is running")
_COMPILER = regex(r"^.*\berror CS\d+.*$", re.MULTILINE)
_OURS = regex(r"^Scenewright: (the unsaved changes .*?)\s*$", re.MULTILINE)
_MOST_ERRORS = 10


def ending(run: Mapping[str, Any], log: Path) -> dict[str, Json]:
    """`reason` is one word. `problem` is there unless the end was an orderly one."""
    text, code = _tail(log), run.get("exitCode")
    errors = list(dict.fromkeys(each.strip() for each in _COMPILER.findall(text)))
    keys: dict[str, Json] = {"log": str(log)} if text else {}

    def failed(reason: str, problem: str) -> dict[str, Json]:
        return {"reason": reason, "problem": problem, "exitCode": code, **keys}

    if run["ended"] == "unstartable":
        return failed("unstartable", f"{run['command'][0]} could not be run: {run['error']}. Install that Unity again.")
    if run["ended"] == "hung":
        return failed(
            "hung",
            f"Unity neither answered nor logged anything for {run['patience']:g} s, so it was ended. An endless loop "
            f"in a script does that. The end of {log} shows what it did last.",
        )
    if run["ended"] == "stopped":
        return {"reason": "stopped"}
    if code == 0 and "Scenewright: ending because it is idle" in text:
        unsaved = [f"{each[0].upper()}{each[1:]}" for each in _OURS.findall(text)]
        return {"reason": "idle"} | ({"unsaved": unsaved} if unsaved else {})
    if code == 0 and "Scenewright: ending as asked" in text:
        return {"reason": "stopped", "exitCode": code}
    if code == _NO_LICENCE or _LICENCE.search(text):
        return failed(
            "licence",
            "Unity has no licence on this machine. A person signs in once in Unity Hub; in CI, activate one before "
            "this step. A sandbox that cuts Unity off from its licensing client has the same effect.",
        )
    if _LOCKED.search(text):
        return failed(
            "locked", "Another Unity has this project open. Link that one with `scenewright link`, or close it."
        )
    if errors and "Scripts have compiler errors" in text:
        listed = "\n".join(errors[:_MOST_ERRORS])
        return failed(
            "compile errors",
            f"Unity does not start in batch mode while scripts do not compile. Mend these first:\n{listed}",
        )
    return failed("crashed", f"Unity ended by itself with exit code {code}. The end of {log} says why.")


def _tail(log: Path) -> str:
    try:
        with log.open("rb") as file:
            file.seek(max(log.stat().st_size - _LOG_TAIL, 0))
            return file.read().decode(errors="replace")
    except OSError:
        return ""
