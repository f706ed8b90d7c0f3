"""A scripted agent: it reaches tools as a model must, through the SDK's client, and counts what it reads."""

import json
from dataclasses import dataclass, field
from typing import Any

from mcp import Client


class JobFailed(Exception):
    """A call was refused, or the saved files are not what the job was for."""


@dataclass
class Agent:
    client: Client
    transcript: list[tuple[str, str]] = field(default_factory=list)
    """Each request's name and the text of its answer. The first is the instructions and the list of tools."""
    _known: dict[str, Any] = field(default_factory=dict)

    @property
    def calls(self) -> int:
        return len(self.transcript) - 1

    @property
    def characters(self) -> int:
        return sum(len(text) for _name, text in self.transcript)

    async def begin(self) -> None:
        tools = (await self.client.list_tools()).tools
        listed = [{"name": t.name, "description": t.description, "inputSchema": t.input_schema} for t in tools]
        spelt = json.dumps(listed, ensure_ascii=False, separators=(",", ":"))
        self.transcript.append(("tools/list", f"{self.client.instructions}{spelt}"))

    async def learn(self, need: str, *tools: str) -> None:
        """Search in the job's own words. A tool whose schema that does not bring costs a search by its name."""
        await self._search(need)
        for tool in tools:
            if tool not in self._known:
                await self._search(tool)

    async def look(self, **arguments: Any) -> str:
        """`scene_tree`, which the instructions name, so it takes no search."""
        return await self._ask("scene_tree", "call_read_only_tool", name="scene_tree", arguments=arguments)

    async def use(self, tool: str, /, *, dry_run: bool = False, **arguments: Any) -> Any:
        self._check_learnt(tool, arguments)
        entry = "call_read_only_tool" if self._known[tool]["readOnly"] else "call_tool"
        options = {"dryRun": True} if dry_run else {}
        return json.loads(await self._ask(tool, entry, name=tool, arguments=arguments, **options))

    async def batch(self, *calls: dict[str, Any]) -> Any:
        for call in calls:
            self._check_learnt(call["name"], call.get("arguments", {}) | call.get("each", [{}])[0])
        return json.loads(await self._ask("call_tools", "call_tools", calls=calls))

    def _check_learnt(self, tool: str, arguments: dict[str, Any]) -> None:
        if unseen := arguments.keys() - self._known[tool]["inputSchema"]["properties"].keys():
            raise JobFailed(f"The schema of {tool} does not show {', '.join(sorted(unseen))}.")

    async def _search(self, query: str) -> None:
        found = json.loads(await self._ask("search_tools", "search_tools", query=query))
        self._known |= {tool["name"]: tool for tool in found["tools"]}

    async def _ask(self, label: str, entry: str, /, **arguments: Any) -> str:
        result = await self.client.call_tool(entry, arguments)
        text = "".join(block.text for block in result.content if block.type == "text")
        self.transcript.append((label, text))
        if result.is_error:
            raise JobFailed(f"{label}: {text}")
        return text
