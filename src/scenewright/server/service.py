"""The editor's tools and resources in MCP's terms, whatever the transport."""

import json
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from anyio import to_thread

from scenewright.editor.activity.recorder import Recorder
from scenewright.editor.call import Call
from scenewright.editor.editor import Editor
from scenewright.errors import Forbidden, NotFound, ToolError
from scenewright.toolkit.brief import brief
from scenewright.toolkit.cap import capped
from scenewright.toolkit.result import Result
from scenewright.toolkit.tool import Tool

Wire = dict[str, Any]
"""An object as MCP spells it."""
OnProgress = Callable[[float, float | None, str | None], None]

DEEPEST = 90 if sys.platform == "win32" else 190
"""The SDK's clients reject a whole message that is nested 200 deep, and on Windows pydantic writes none past 99."""


class Caller(NamedTuple):
    name: str
    transport: str = "http"


@dataclass(frozen=True)
class Service:
    editor: Editor
    recorder: Recorder
    for_scripts: bool = False
    """All tools, in camelCase, whole results, and a failure raised. Agents get capped results, failures as text."""

    async def list_tools(self) -> Wire:
        # Listing may load a project's tool files, which must not hold up other requests.
        return {"tools": await to_thread.run_sync(self._definitions, abandon_on_cancel=True)}

    async def run_tool(
        self, name: str, arguments: Any, caller: Caller, on_progress: OnProgress | None = None
    ) -> Result:
        self.recorder.greet(*caller)
        result = await self.editor.call_async(
            name, arguments, client=caller.name, on_progress=on_progress, transport=caller.transport
        )
        return result if self.for_scripts else capped(brief(result, self.editor.full_results.keep))

    def note_refusal(self, name: str, arguments: Any, caller: Caller, reason: str) -> None:
        """Record a request that was turned away before it reached the editor."""
        call = Call(name, caller.name, transport=caller.transport)
        call.arguments = arguments
        with suppress(Forbidden), self.recorder.recording(call):
            raise Forbidden(reason)

    async def call_tool(self, name: str, arguments: Any, caller: Caller, on_progress: OnProgress | None = None) -> Wire:
        try:
            result = await self.run_tool(name, arguments, caller, on_progress)
        except ToolError as error:
            if self.for_scripts:
                raise
            return failure(str(error))
        is_sendable = result.structured is not None and (self.for_scripts or _is_shallow(result.structured))
        structured = {"structuredContent": result.structured} if is_sendable else {}
        return {"content": result.blocks, **structured, "isError": False}

    def list_resources(self) -> Wire:
        about = "The project's name, engine and version, the open scene, and what a person has allowed."
        resource = {"uri": self._info_uri, "name": "Project Info", "description": about, "mimeType": "application/json"}
        return {"resources": [resource]}

    def read_resource(self, uri: str) -> Wire:
        if uri != self._info_uri:
            raise NotFound(f"There is no resource {uri[:200]!r}. The only one is {self._info_uri}.")
        text = json.dumps(self.editor.status(), ensure_ascii=False)
        return {"contents": [{"uri": uri, "mimeType": "application/json", "text": text}]}

    @property
    def _info_uri(self) -> str:
        return f"{self.editor.engine.name}://project/info"

    def _definitions(self) -> list[Wire]:
        tools, lists_all = self.editor.tools, self.for_scripts or self.editor.preferences.current.all_tools
        return [self._definition(tool) for tool in (tools.all() if lists_all else tools.entry_points())]

    def _definition(self, tool: Tool) -> Wire:
        return {
            "name": tool.camel_name if self.for_scripts else tool.name,
            "description": tool.description,
            "inputSchema": tool.input_schema,
            **({} if tool.output_schema is None else {"outputSchema": tool.output_schema}),
            "annotations": {"readOnlyHint": tool.read_only},
        }


def _is_shallow(value: object) -> bool:
    """A deeper result still arrives, as text."""
    level = [value]
    for _ in range(DEEPEST):
        level = [
            member
            for item in level
            if isinstance(item, (dict, list))
            for member in (item.values() if isinstance(item, dict) else item)
        ]
        if not level:
            return True
    return False


def failure(message: str) -> Wire:
    """A failed call as an agent reads it: text only, since clients check `structuredContent` even on errors."""
    return {"content": [{"type": "text", "text": message}], "isError": True}
