"""Running one C# tool in the editor."""

import json
import secrets
from typing import TYPE_CHECKING, Any

from scenewright.engines.unity.link.connection import Thrown
from scenewright.engines.unity.link.tagged import as_result
from scenewright.engines.unity.link.tools.catalogue import MarkedMethod
from scenewright.errors import Conflict, InvalidArgument, ToolError
from scenewright.regexes import regex
from scenewright.toolkit.codec import Misfit
from scenewright.toolkit.result import Result
from scenewright.values import Json

if TYPE_CHECKING:
    from scenewright.engines.unity.link.link import UnityLink

_LONGEST_WAIT = 600
_PLACE = regex(r"(?:Assets|Packages)[/\\][^:\n]+\.cs:\d+")
_MEANT_FOR_THE_AGENT = ("Exception", "ArgumentException", "InvalidOperationException")


def run(link: "UnityLink", method: MarkedMethod, arguments: dict[str, Json], editor: Any) -> Result:
    name, call = method.offer.name, secrets.token_hex(8)
    if method.problem:
        raise InvalidArgument(f"{name} cannot be called: {method.problem}")
    try:
        bound = method.parameters.bind(method.parameters.match(arguments), editor)
    except Misfit as misfit:
        raise misfit.placed("Argument") from None

    def send(op: str, **fields: Any) -> Any:
        if method.offer.read_only:
            return link.connection.tell(op, call=call, **fields)
        return link.group.edit(scene, op, call=call, **fields)

    scene = link.active_scene()
    try:
        reply = send("tool", id=method.id, arguments=bound)
        reply = reply or link.connection.wait_for(lambda: send("resume"), _LONGEST_WAIT)
    except Thrown as thrown:
        raise ToolError(_worded(name, *json.loads(str(thrown)))) from None
    finally:
        link.look_again()
    if reply is None:
        raise Conflict(f"{name} has not ended after {_LONGEST_WAIT} s. It goes on in Unity, and its result is lost.")
    return as_result(link, reply["value"])


def _worded(tool: str, kind: str, message: str, stack: str | None) -> str:
    """A tool's own message as it is. Any other exception is a fault in the tool, so it comes with its place."""
    if kind in _MEANT_FOR_THE_AGENT:
        return message
    place = _PLACE.search(stack or "")
    return f"{tool} failed with {kind}: {message}" + (f" ({place[0]})".replace("\\", "/") if place else "")
