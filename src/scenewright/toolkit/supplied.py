"""Tools that the engine's editor describes and runs. They are listed, permitted and shaped like any other."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import field
from typing import Any, Protocol

from scenewright.errors import InvalidArgument
from scenewright.frozen import frozen
from scenewright.toolkit.codec import Schema
from scenewright.toolkit.declare import Declaration
from scenewright.toolkit.names import fold, snake
from scenewright.toolkit.result import Origin
from scenewright.toolkit.tool import Tool, Toolset
from scenewright.values import Json

TWIN_PREFIX = "live_"
"""Goes before the name of an editor's tool when one of ours, or one in McpTools/, has that name."""

_COMMAND_WORDS = {"run", "exec", "execute", "eval", "command", "csharp", "shell"}
_COMMAND_ARGUMENTS = {"code", "command"}


@frozen
class Offer:
    """One tool, as its editor describes it. Equal offers are the same tool."""

    name: str
    toolset: Toolset
    description: str
    input_schema: Schema = field(default_factory=lambda: {"type": "object", "properties": {}})
    output_schema: Schema | None = None
    read_only: bool = False
    command: bool = False
    """Whether it is known to run code or commands. One that is named or called like such a tool counts too."""

    @property
    def declared(self) -> Declaration:
        is_like_command = bool(
            _COMMAND_WORDS & set(snake(self.name).split("_"))
            or _COMMAND_ARGUMENTS & set(map(fold, self.input_schema["properties"]))
        )
        reads = self.read_only and not self.command
        command = not reads and (self.command or is_like_command)
        return Declaration("read-only" if reads else "edits", undoable=reads, command=command)


class ToolSupplier(Protocol):
    """The ability of an engine whose editor has tools of its own."""

    def offers(self, *, is_asked: bool) -> Sequence[Offer]:
        """The editor's tools, or none without an editor. From any thread; it hardly waits, and never raises.

        A server also looks twice a second unasked, and an earlier answer will do then.
        """

    def in_source(self) -> Sequence[Offer]:
        """The tools that the project's code declares, whether or not an editor runs. From any thread."""

    def why_absent(self) -> str:
        """Why a tool of `in_source` is not on offer, and what to do about it. From any thread."""

    def run(self, offer: Offer, arguments: dict[str, Json], editor: Any) -> Any:
        """Run a tool that has been permitted, on the main thread. It may return whatever a Python tool may."""


class SuppliedTool(Tool):
    runs_in_editor = True

    def __init__(self, name: str, offer: Offer, supplier: ToolSupplier) -> None:
        self.name = name
        self.offer = offer
        self.toolset = offer.toolset
        self.declared = offer.declared
        self._supplier = supplier

    @property
    def description(self) -> str:
        twin = f" This is the open editor's own {self.offer.name}, with its arguments and its undo."
        return self.offer.description + (twin if self.name != self.offer.name else "")

    @property
    def input_schema(self) -> Schema:
        return self.offer.input_schema

    @property
    def output_schema(self) -> Schema | None:
        return self.offer.output_schema

    def run(self, arguments: Json, context_in: Callable[[str | None], Any]) -> tuple[Any, Origin]:
        editor = context_in(None)
        if editor.dry_run:
            raise InvalidArgument(f"{self.name} runs in the editor, which has no dry runs. Run it without dryRun.")
        if editor.store.touched:
            editor.warn(f"{self.name} ran in the editor, which has not seen this call's edits to files.")
        return self._supplier.run(self.offer, self.match(arguments), editor), Origin()


class Supply:
    """A supplier's offers as tools, which stay the same objects until they change."""

    def __init__(self, supplier: ToolSupplier) -> None:
        self.supplier = supplier
        self._made: dict[str, SuppliedTool] = {}

    def tools(self, offers: Sequence[Offer], is_taken: Callable[[str], bool]) -> dict[str, SuppliedTool]:
        """The tools by their folded names."""
        made = {}
        for name, offer in _named(offers, is_taken):
            known = self._made.get(fold(name))
            made[fold(name)] = known if known and known.offer == offer else SuppliedTool(name, offer, self.supplier)
        self._made = made
        return made

    def absent(self) -> list[SuppliedTool]:
        """The tools of the project's code that no editor offers now. They can be searched for, and not run."""
        offered = {fold(tool.offer.name) for tool in self._made.values()}
        declared = self.supplier.in_source()
        return [SuppliedTool(offer.name, offer, self.supplier) for offer in declared if fold(offer.name) not in offered]


def _named(offers: Sequence[Offer], is_taken: Callable[[str], bool]) -> Iterator[tuple[str, Offer]]:
    used: set[str] = set()
    for offer in offers:
        name = re.sub(r"[^A-Za-z0-9_]", "_", offer.name)[:50]  # A client drops the whole list over one odd name.
        while fold(name) in used or is_taken(name):
            name = TWIN_PREFIX + name
        used.add(fold(name))
        yield name, offer
