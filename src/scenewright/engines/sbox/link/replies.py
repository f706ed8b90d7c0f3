"""What the editor's tools answer with, and the ways in which an answer fails to come."""

import json
from contextlib import suppress

from scenewright.errors import Conflict, ToolError
from scenewright.toolkit.result import Result, Value
from scenewright.values import Json


class Busy(Conflict):
    def __init__(self, message: str = "") -> None:
        super().__init__(
            message
            or "The s&box editor is busy: a dialog, a compile or a long tool holds it. Nothing was changed. Close the "
            "dialog or wait, and call again."
        )


class Unreachable(Conflict):
    """An editor has the project open, or may have, and cannot be attached to."""

    def __init__(self, message: str, state: str = "unreachable") -> None:
        super().__init__(message)
        self.state = state


class Lost(Conflict):
    """The connection ended before the reply."""


def result_of(name: str, reply: Json) -> Result:
    """A reply as our own result, or its failure as an error."""
    blocks = reply.get("content", [])
    if reply.get("isError"):
        said = "\n".join(block.get("text", "") for block in blocks)
        raise ToolError(f"The s&box editor's {name} failed. {said}")
    if "structuredContent" in reply and all(block["type"] == "text" for block in blocks):
        return Result.json(reply["structuredContent"])
    return Result(tuple(map(_part, blocks)))


def _part(block: dict[str, Json]) -> Value | dict[str, Json]:
    """A tool that declares no type of result sends its object as text."""
    if block["type"] == "text" and block["text"].startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return Value(json.loads(block["text"], parse_constant=str))
    return block
