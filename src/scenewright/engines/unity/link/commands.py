"""Compiling, running tests and menu items."""

import re
from collections import Counter
from typing import TYPE_CHECKING

from scenewright.engines.unity.link.connection import PATIENCE, NotOffered
from scenewright.errors import Conflict, InvalidArgument, NotFound, ToolError, listing
from scenewright.scene.abilities.live import TestMode
from scenewright.values import Json

if TYPE_CHECKING:
    from scenewright.engines.unity.link.link import UnityLink

_MOST_SHOWN = 50
_LONGEST_TEXT = 600


def compile_status(link: "UnityLink", refresh: bool) -> dict[str, Json]:
    connection = link.connection
    if refresh:
        link.import_files([])
        connection.wait_for(lambda: not connection.ask("compilation")["compiling"], PATIENCE)
    found = connection.ask("compilation")
    status: dict[str, Json] = {"isCompiling": found["compiling"], "failed": found["failed"]}
    for kind, key in (("Error", "errors"), ("Warning", "compilerWarnings")):
        # A script that was deleted leaves its errors behind, since nothing is compiled in its place.
        messages = [each for each in found["messages"] if each["type"] == kind and (found["failed"] or kind != "Error")]
        shown = [{name: each[name] for name in ("file", "line", "message")} for each in messages[:_MOST_SHOWN]]
        status |= {key: shown, f"{kind.lower()}Count": len(messages)}
    if found["failed"] and not status["errors"]:
        status["note"] = "The errors are from before the link started. read_console has them."
    return status


def run_tests(link: "UnityLink", mode: TestMode, filter: str | None, seconds: float) -> dict[str, Json]:
    connection = link.connection
    if link.player.state != "stopped":
        raise InvalidArgument("Tests cannot start while Unity is playing. Call play_stop first.")
    if unsaved := [each["path"] for each in link.look()["scenes"] if each["dirty"]]:
        raise InvalidArgument(f"Unity would stop to ask about saving {listing(unsaved)}. Call save_scene first.")
    if connection.ask("compilation")["failed"]:
        raise InvalidArgument("The project's scripts do not compile. compile_status lists the errors.")
    try:
        connection.tell("test", play=mode == "PlayMode", filter=filter and f"(?i){re.escape(filter)}")
    except NotOffered:
        raise InvalidArgument("The project does not have the Test Framework package, which runs tests.") from None

    def outcome() -> Json:
        try:
            return connection.ask("tested")
        except Conflict:  # A long test keeps the editor busy.
            if link.engine.open_editor.is_linked():
                return None
            raise

    found = connection.wait_for(outcome, seconds)
    if found is None:
        raise Conflict(f"The tests still run after {seconds:g} s. Unity's Test Runner window will have the results.")
    if "error" in found:
        raise ToolError(f"Unity could not run the tests: {found['error']}")
    counts = Counter(each["status"] for each in found["tests"])
    failures = [
        {"name": each["name"], **{key: (each[key] or "")[:_LONGEST_TEXT] for key in ("message", "stack")}}
        for each in found["tests"]
        if each["status"] == "Failed"
    ]
    if not counts:
        link.project.warn(f"No {mode} test was found{f' with {filter!r} in its name' if filter else ''}.")
    return {
        "success": bool(counts) and not failures,
        "total": counts.total(),
        **{status.lower(): counts[status] for status in ("Passed", "Failed", "Skipped", "Inconclusive")},
        "seconds": round(found["seconds"], 3),
        "failures": failures[: _MOST_SHOWN // 2],
    }


def execute_menu_item(link: "UnityLink", path: str) -> None:
    if not link.connection.tell("menu", path=path):
        raise NotFound(f"Unity has no menu item '{path}', or it is greyed out. Give it whole, as in Assets/Refresh.")
    link.look_again()
