"""The `ToolSupplier` protocol: the editor's own tools, and those of the project's C#."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, cast, final

from scenewright.engines.sbox.engine import SboxEngine
from scenewright.engines.sbox.link.link import GLANCE_SECONDS, PATIENCE_SECONDS, SboxLink
from scenewright.errors import Conflict, ToolError, UnknownTool
from scenewright.scene.abilities.attached import Attaching
from scenewright.toolkit.names import fold
from scenewright.toolkit.supplied import Offer, ToolSupplier
from scenewright.toolkit.tool import Toolset
from scenewright.values import Json

# Ours stand for these. The editor's call_tool and call_tools would run any tool past our permissions.
_ENTRY_POINTS = {"searchtools", "listtoolsets", "describetoolset", "calltool", "calltools"}
_COMMANDS = {
    "run_csharp",
    "console_command",
    "instance_console_command",
    "hammer_run_command",
    "install_package",
    "network_start_hosting",
    "network_spawn_instance",
    "network_migrate_to_new_instance",
}
_UNASKED_SECONDS = 10
"""How often the tools are listed while nobody asks for them. Each time costs the editor part of a frame."""


@final
class SboxEditorTools(ToolSupplier):
    def __init__(self, engine: SboxEngine) -> None:
        self._link = cast(SboxLink, engine.ability(Attaching))
        self._offers: list[Offer] = []
        self._toolsets: dict[str, Toolset] = {}
        self._next_look = 0.0

    def offers(self, *, is_asked: bool) -> Sequence[Offer]:
        if is_asked or time.monotonic() >= self._next_look:
            self._next_look = time.monotonic() + _UNASKED_SECONDS
            if self._link.connection():
                with suppress(ToolError):  # A busy editor keeps the tools that it had.
                    self._list(GLANCE_SECONDS)
            if self._offers and not self._link.connection():
                self._offers = []
        return self._offers

    def _list(self, patience: float) -> list[Offer]:
        found = self._link.ask("search_tools", {"query": ""}, patience)
        try:
            tools = [tool for tool in found["tools"] if fold(tool["name"]) not in _ENTRY_POINTS]
            if any(tool["toolset"].casefold() not in self._toolsets for tool in tools):
                self._toolsets = {
                    each["name"].casefold(): Toolset(each["name"], each.get("description") or "")
                    for each in self._link.ask("list_toolsets", patience=patience)["toolsets"]
                }
            self._offers = [self._offer(tool) for tool in tools]
        except (LookupError, TypeError, AttributeError):
            raise ToolError("The s&box editor lists its tools in a form that Scenewright does not know.") from None
        return self._offers

    def _offer(self, tool: Json) -> Offer:
        output = tool.get("outputSchema")
        return Offer(
            tool["name"],
            self._toolsets.get(tool["toolset"].casefold()) or Toolset(tool["toolset"], ""),
            " ".join((tool.get("description") or tool["name"]).split()),
            {"properties": {}, **tool["inputSchema"]},
            output and _with_nulls(output) | {"type": "object"},
            read_only=tool.get("annotations", {}).get("readOnlyHint") is True,
            command=tool["name"].lower() in _COMMANDS,
        )

    def in_source(self) -> Sequence[Offer]:
        from scenewright.engines.common.csharp_tools import tools_in_folders

        root = self._link.root
        owners = [root, *root.glob("[Ll]ibraries/*")]
        return tools_in_folders(
            each for owner in owners for name in ("[Ee]ditor", "[Cc]ode") for each in owner.glob(name)
        )

    def why_absent(self) -> str:
        if why := self._link.why_unattached():
            return f"It needs the s&box editor. {why}"
        return "The s&box editor has not loaded it: it is busy, or the code does not compile. compile_status tells."

    def run(self, offer: Offer, arguments: dict[str, Json], editor: Any) -> Any:
        if editor.attached is None:
            raise Conflict(f"{offer.name} was not sent. {self.why_absent()}")
        # It was permitted as it was last seen, and the editor may have been too busy to show a change.
        now = next((each for each in self._list(PATIENCE_SECONDS) if each.name == offer.name), None)
        if now is None:
            raise UnknownTool(f"The s&box editor no longer has {offer.name}. search_tools finds the tools that it has.")
        if now.declared != offer.declared:
            raise Conflict(f"{offer.name} has just changed in the s&box editor, and was not run. Call it again.")
        return editor.attached.forward(offer.name, arguments)


def _with_nulls(schema: Json) -> Json:
    """The editor sends null for a member that its schema calls text or an object, and clients check."""
    widened = dict(schema)
    if isinstance(schema.get("type"), str):
        widened["type"] = [schema["type"], "null"]
    if "enum" in schema:
        widened["enum"] = [*schema["enum"], None]
    if "properties" in schema:
        widened["properties"] = {name: _with_nulls(each) for name, each in schema["properties"].items()}
    return widened | {key: _with_nulls(schema[key]) for key in ("items", "additionalProperties") if schema.get(key)}
