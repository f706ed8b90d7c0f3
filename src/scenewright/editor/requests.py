"""What the forwarding entry points return: a request to run other tools."""

from dataclasses import field
from typing import Annotated

from scenewright.frozen import frozen
from scenewright.toolkit.limits import MaxLength
from scenewright.values import Json

MAX_CALLS = 5_000


@frozen
class Request:
    name: str
    arguments: Json
    dry_run: bool = False
    read_only: bool = False
    """Refuse a tool that is not read-only."""
    by_person: bool = False


@frozen
class BatchCall:
    name: str
    """The tool."""
    arguments: dict[str, Json] = field(default_factory=dict)
    """Its arguments."""
    as_: str | None = None
    """A label for the result, such as door: later calls can then pass "$door.id", or any other key of it. Write
    "$$door.id" for that very text."""
    each: Annotated[list[dict[str, Json]], MaxLength(MAX_CALLS)] | None = None
    """Repeat the call with each of these objects added to its arguments. "$label.0.id" is then from the first."""
    where: dict[str, Json] | None = None
    """Repeat the call on every object that find_game_objects finds with this filter, such as
    {"componentFilter":"Light"}."""


@frozen
class Batch:
    calls: list[BatchCall]
    dry_run: bool = False
    scene: str | None = None
