"""What the toolkit knows of one type: its schema, how a value of it is read, and how one is written.

This is not left to pydantic because importing it takes most of the time that a one-shot call has, and because its
schemas (`$ref`, nullable unions, untyped properties) are of the kinds that some clients refuse.
"""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from scenewright.errors import ToolError
from scenewright.frozen import frozen
from scenewright.values import Json

T = TypeVar("T")
Schema = dict[str, Any]


class NoSchema(TypeError):
    """A tool's signature holds something that an agent could not send."""


@frozen
class View:
    """What a schema is wanted for."""

    output: bool = False
    inside: tuple[object, ...] = ()
    """The records being described. Schemas hold no `$ref`, so a recursive one has to stop."""


class Codec:
    keeps_empty_text = False
    """Whether "" is a value. For other types it is how some clients say that an argument is absent."""
    keeps_null = False
    uses_scene = False

    def children(self) -> Iterable["Codec"]:
        return ()

    def schema(self, view: View) -> Schema:
        raise NotImplementedError

    def bind(self, value: Json, context: Any) -> Any:
        """The Python value for what an agent sent, read loosely."""
        raise NotImplementedError

    def dump(self, value: Any) -> Json:
        """JSON that fits the output schema."""
        raise NotImplementedError

    def as_argument(self, value: Any) -> Json:
        """A default, as an agent would send it."""
        return self.dump(value)

    def reaches(self, wanted: Callable[["Codec"], bool]) -> bool:
        """Whether this type, or any inside it, is as wanted."""
        seen, pending = {self}, [self]
        while pending:
            if wanted(codec := pending.pop()):
                return True
            pending.extend(fresh := set(codec.children()) - seen)
            seen |= fresh
        return False


class Misfit(Exception):
    """An error on its way out of a nested value, collecting the place where it happened."""

    def __init__(self, error: ToolError, place: str) -> None:
        self.error = error
        self.place = place

    def placed(self, lead: str) -> ToolError:
        return reworded(self.error, f"{lead} '{self.place.removeprefix('.')}': {self.error}")


def at(step: str | int, convert: Callable[..., T], *arguments: Any) -> T:
    """Convert one member or item, so that an error names it."""
    try:
        return convert(*arguments)
    except (Misfit, ToolError) as error:
        misfit = error if isinstance(error, Misfit) else Misfit(error, "")
        misfit.place = (f"[{step}]" if isinstance(step, int) else f".{step}") + misfit.place
        raise misfit from None


def reworded(error: ToolError, message: str) -> ToolError:
    """The same kind of error with another message. A subclass's own constructor may take anything, so is not run."""
    return type(error).__new__(type(error), message)


def described(schema: Schema, *sentences: str) -> Schema:
    """A schema with these sentences before its own description."""
    parts = filter(None, (*sentences, schema.get("description")))
    text = " ".join(f"{part}." if part[-1].isalnum() else part for part in parts)
    return {**schema, "description": text} if text else schema
