"""Compiling and menu items."""

from typing import TYPE_CHECKING

from scenewright.engines.unity.link.connection import PATIENCE
from scenewright.errors import Conflict, InvalidArgument, NotFound
from scenewright.values import Json

if TYPE_CHECKING:
    from scenewright.engines.unity.link.link import UnityLink

_MOST_SHOWN = 50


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


def load_latest_code(link: "UnityLink") -> None:
    """An editor in the background does not notice changed scripts, and would run the old ones."""
    status = compile_status(link, refresh=True)
    link.look_again()
    if status["isCompiling"]:
        raise Conflict("Unity is still compiling the scripts. Call again.")
    if status["failed"]:
        raise InvalidArgument("The project's scripts do not compile. compile_status lists the errors.")


def execute_menu_item(link: "UnityLink", path: str) -> None:
    if not link.connection.tell("menu", path=path):
        raise NotFound(f"Unity has no menu item '{path}', or it is greyed out. Give it whole, as in Assets/Refresh.")
    link.look_again()
