"""What the demo's moments work with: a real MCP client, the sample's files, and the terminal."""

import base64
import difflib
import inspect
import json
import shutil
import textwrap
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import Any

import click
from mcp import Client, types

from scenewright.editor.editor import Editor
from scenewright.errors import ToolError
from scenewright.server import about
from scenewright.server.port import address, listen
from scenewright.server.running import serving

Moment = Callable[["Stage"], Awaitable[None]]
"""One part of the demo. Its docstring is its heading."""

_DIFF_COLORS = {"+": "green", "-": "red", "@": "cyan"}


class Stage:
    def __init__(self, client: Client, root: Path, listed: set[str], pictures: Path) -> None:
        self.root = root
        self._pictures = pictures
        self._image = b""
        self._client = client
        self._listed = listed
        self._original = self._seen = self._assets()

    async def call(self, tool: str, /, *, show: Callable[[Any], object] | None = None, **arguments: Any) -> Any:
        """Call a tool, and print the call and its result, or what `show` picks from that."""
        text, failed = await self._send(tool, arguments)
        if failed:
            raise ToolError(f"The demo's call of {tool} failed: {text}")
        data = json.loads(text) if text.startswith("{") else text
        shown = data if show is None else show(data)
        self.say(shown if isinstance(shown, str) else json.dumps(shown, ensure_ascii=False))
        return data

    async def picture(self, name: str, /, **arguments: Any) -> None:
        """Take a screenshot and save it. Where nothing can be drawn, say why and go on."""
        text, failed = await self._send("viewport_screenshot", arguments)
        if failed:
            self.say(text, "yellow")
            return
        self._pictures.mkdir(parents=True, exist_ok=True)
        (self._pictures / name).write_bytes(self._image)
        self.say(f"{json.loads(text)['objectsInView']} objects in view. Saved {self._pictures / name}")

    async def refused(self, tool: str, /, **arguments: Any) -> None:
        """Make a call that is a mistake, and print the error."""
        text, failed = await self._send(tool, arguments)
        if not failed:
            raise ToolError(f"The demo's call of {tool} should have been refused.")
        self.say(text, "yellow")

    def save(self, path: str, text: str) -> None:
        """Save a file in the project, as a person would from their editor."""
        (self.root / path).parent.mkdir(exist_ok=True)
        (self.root / path).write_text(text, encoding="utf-8")
        click.secho(f"  Saved {path}", bold=True)
        self.say(text.strip())

    def diff(self, most: int = 12) -> None:
        """Print how the files on disk have changed since the last diff."""
        before, self._seen = self._seen, self._assets()
        for path in sorted(before.keys() | self._seen.keys()):
            old, new = (files.get(path, b"").decode(errors="replace").splitlines() for files in (before, self._seen))
            if lines := list(difflib.unified_diff(old, new, n=2, lineterm=""))[2:]:
                click.secho(f"  On disk, {path}", bold=True)
                for line in lines[:most]:
                    self.say(line, _DIFF_COLORS.get(line[0]))
                if len(lines) > most:
                    self.say(f"... and {len(lines) - most} more lines")

    def confirm_unchanged(self) -> None:
        self._seen = self._assets()
        if self._seen != self._original:
            raise ToolError("The demo's edits were undone, but the files differ from what they were.")
        self.say(f"All {len(self._seen)} files under Assets are byte for byte as they were.", "green")

    def say(self, text: str, color: str | None = None) -> None:
        click.secho(textwrap.indent(text, "    "), fg=color)

    async def _send(self, tool: str, arguments: dict[str, Any]) -> tuple[str, bool]:
        spelt = f"{tool} {json.dumps(arguments, ensure_ascii=False) if arguments else ''}"
        width = shutil.get_terminal_size().columns - 1
        click.secho(textwrap.fill(spelt, width, initial_indent="  > ", subsequent_indent="      "), fg="cyan")
        if tool not in self._listed:
            tool, arguments = "call_tool", {"name": tool, "arguments": arguments}
        result = await self._client.call_tool(tool, arguments)
        for block in result.content:
            if isinstance(block, types.ImageContent):
                self._image = base64.b64decode(block.data)
        texts = (block.text for block in result.content if isinstance(block, types.TextContent))
        return "\n".join(texts), result.is_error

    def _assets(self) -> dict[str, bytes]:
        files = (path for path in (self.root / "Assets").rglob("*") if path.is_file())
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in files}


async def perform(editor: Editor, moments: Sequence[Moment], pictures: Path) -> None:
    """Serve the project on a free port, connect to it, and play the moments in order."""
    listener = listen(0)
    url, introduction = f"{address(listener)}/mcp", types.Implementation(name="demo", version=about.version())
    failure = None
    async with serving(editor, listener), Client(url, client_info=introduction) as client:
        listed = {tool.name for tool in (await client.list_tools()).tools}
        click.echo(f"An MCP client is connected to a copy of a small Unity project at {url}.")
        click.echo(f"It is shown {len(listed)} tools, and reaches the others through call_tool.")
        stage = Stage(client, editor.root, listed, pictures)
        try:
            for number, moment in enumerate(moments, 1):
                click.secho(f"\n{number}. {inspect.getdoc(moment)}", bold=True)
                await moment(stage)
        except ToolError as error:
            failure = error  # Raised from in here, it would arrive wrapped in an exception group.
    if failure:
        raise failure
    click.echo()
