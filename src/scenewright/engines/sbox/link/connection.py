"""One MCP session with the editor, through `sbox-cli --connect`. It never sends anything twice."""

import os
import tempfile
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError, Future, wait
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TextIO, cast

import anyio
from anyio.from_thread import start_blocking_portal
from mcp import ClientSession, MCPError, StdioServerParameters, stdio_client, types

from scenewright.engines.sbox.link.finding import is_editor_of
from scenewright.engines.sbox.link.replies import Busy, Lost, Unreachable
from scenewright.errors import ToolError
from scenewright.values import Json

_STARTUP_SECONDS = 5
_HANDSHAKE_SECONDS = 15
_SLICE_SECONDS = 0.05


class Connection:
    """For any thread. The editor answers a connection's requests in order."""

    def __init__(self, cli: Path, pid: int, root: Path) -> None:
        self.pid = pid
        self.is_open = True
        self._waiting: dict[Future[types.CallToolResult], float] = {}
        """The requests that have no reply yet, with the time at which each was sent."""
        self._lock = threading.Lock()
        # Never --project: that mode may start an editor, and later end it with unsaved work.
        arguments = ["--connect", str(pid), "--startup-timeout", str(_STARTUP_SECONDS)]
        program = StdioServerParameters(command=str(cli), args=arguments, env=dict(os.environ), cwd=cli.parent)
        self._stack = ExitStack()
        self._errors = self._stack.enter_context(tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace"))  # noqa: SIM115
        try:
            self._portal = portal = self._stack.enter_context(start_blocking_portal())
            transport = stdio_client(program, cast(TextIO, self._errors))
            streams = self._stack.enter_context(portal.wrap_async_context_manager(transport))
            session = portal.call(lambda: ClientSession(*streams))
            self._session = self._stack.enter_context(portal.wrap_async_context_manager(session))
            instance = portal.call(self._initialize).meta or {}
        except (OSError, MCPError, ValueError, RuntimeError) as error:
            said = self._last_words() or error
            self.close()
            raise Unreachable(f"sbox-cli could not attach to the s&box editor (process {pid}): {said}") from None
        if isinstance(exchange := instance.get("exchangeDirectory"), str):
            self._stack.callback(_remove_if_empty, Path(exchange))
        if not is_editor_of(root, instance):
            self.close()
            raise Unreachable(f"Process {pid} is not this project's editor: it has {instance.get('project')} open.")

    async def _initialize(self) -> types.InitializeResult:
        with anyio.fail_after(_HANDSHAKE_SECONDS):
            return await self._session.initialize()

    def ask(self, name: str, arguments: Mapping[str, Json], patience: float) -> Json:
        """Call a tool that only reads. After `patience` seconds, an earlier request's included, the editor is busy."""
        deadline = min([time.monotonic(), *list(self._waiting.values())]) + patience
        if (
            time.monotonic() >= deadline
            or not wait([reply := self._send(name, arguments)], deadline - time.monotonic())[0]
        ):
            raise Busy
        return self._outcome(reply)

    def tell(self, name: str, arguments: Mapping[str, Json], on_wait: Callable[[], None]) -> Json:
        """Call a tool, and wait for as long as it runs."""
        reply = self._send(name, arguments)
        try:
            while not wait([reply], _SLICE_SECONDS)[0]:
                on_wait()
        except ToolError:
            self.close()  # Which makes the editor drop the request, unless it has begun.
            raise Lost("The call was cancelled.") from None
        return self._outcome(reply)

    def wait_for_replies(self, patience: float) -> None:
        wait(list(self._waiting), patience)

    def _send(self, name: str, arguments: Mapping[str, Json]) -> Future[types.CallToolResult]:
        # Not the session's call_tool, which would list the tools and hold results to their schemas.
        request = types.CallToolRequest(params=types.CallToolRequestParams(name=name, arguments=dict(arguments)))
        with self._lock:
            if not self.is_open:
                raise Lost("The connection had closed.")
            reply = self._portal.start_task_soon(self._session.send_request, request, types.CallToolResult)
        self._waiting[reply] = time.monotonic()
        reply.add_done_callback(lambda done: self._waiting.pop(done, None))
        return reply

    def _outcome(self, reply: Future[types.CallToolResult]) -> Json:
        try:
            return reply.result().model_dump(by_alias=True, mode="json", exclude_none=True)
        except MCPError as error:
            if error.code == types.CONNECTION_CLOSED:
                said = self._last_words()
                self.close()
                raise Lost(said or "The connection closed.") from None
            # The editor cancels a request that its main thread has not begun in 30 s.
            if "timed out" in error.message:
                raise Busy from None
            raise ToolError(f"The s&box editor refused the request: {error.message}") from None
        except CancelledError:
            raise Lost("The connection closed.") from None
        except ValueError:
            raise Lost("Its reply could not be read.") from None

    def _last_words(self) -> str:
        with suppress(ValueError):  # Another thread has closed the file.
            self._errors.seek(0)
            lines = [line for line in self._errors.read().splitlines() if not line.startswith("sbox-cli: connect")]
            return lines[-1].removeprefix("sbox-cli: ")[:300] if lines else ""
        return ""

    def close(self) -> None:
        """End sbox-cli. The editor goes on."""
        with self._lock:
            was_open, self.is_open = self.is_open, False
        if was_open:
            for reply in list(self._waiting):
                reply.cancel()
            self._stack.close()


def _remove_if_empty(folder: Path) -> None:
    """The editor makes a folder for each session, and leaves it to the client."""
    with suppress(OSError):
        folder.rmdir()
