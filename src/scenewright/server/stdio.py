"""MCP over stdin and stdout."""

import asyncio
import json

import anyio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage
from pydantic import ValidationError

_LAST_ANSWERS_SECONDS = 30


async def serve_stdio(server: Server[object]) -> None:
    """Serve one client until it closes stdin.

    The SDK would drop the requests that are still open then, and so most of a piped file. Here they are answered first.
    """
    to_server, incoming = anyio.create_memory_object_stream[SessionMessage | Exception]()
    outgoing, from_server = anyio.create_memory_object_stream[SessionMessage]()
    unanswered: set[object] = set()
    answered = asyncio.Event()

    async def read() -> None:
        async with stdin, to_server:
            async for item in stdin:
                match item.message if isinstance(item, SessionMessage) else item:
                    case types.JSONRPCRequest(id=id, method=method) if method != "subscriptions/listen":
                        unanswered.add(id)
                    case types.JSONRPCNotification(
                        method="notifications/cancelled", params={"requestId": int() | str() as id}
                    ):
                        unanswered.discard(id)
                    case ValidationError() as error if _is_broken_json(error):
                        await stdout.send(_parse_error(error))
                await to_server.send(item)
            with anyio.move_on_after(_LAST_ANSWERS_SECONDS):
                while unanswered:
                    answered.clear()
                    await answered.wait()

    async def write() -> None:
        async with stdout, from_server:
            async for item in from_server:
                await stdout.send(item)
                if isinstance(item.message, types.JSONRPCResponse | types.JSONRPCError):
                    unanswered.discard(item.message.id)
                    answered.set()

    async with stdio_server() as (stdin, stdout), anyio.create_task_group() as tasks:
        tasks.start_soon(read)
        tasks.start_soon(write)
        async with outgoing:
            await server.run(incoming, outgoing, server.create_initialization_options())


def _is_broken_json(error: ValidationError) -> bool:
    """The SDK answers what is JSON but no request, and passes over the rest in silence. An empty line is no error."""
    first = error.errors()[0]
    if first["type"] != "json_invalid" or not first["input"].strip():
        return False
    try:
        json.loads(first["input"])  # It is this parser, which takes more than pydantic's, that the SDK goes by.
    except (ValueError, RecursionError) as fault:
        return isinstance(fault, json.JSONDecodeError)
    return False


def _parse_error(error: ValidationError) -> SessionMessage:
    reason = types.ErrorData(code=types.PARSE_ERROR, message=f"{error.errors()[0]['msg']}. Send one message a line.")
    return SessionMessage(types.JSONRPCError(jsonrpc="2.0", id=None, error=reason))
