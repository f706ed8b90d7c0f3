"""JSON-RPC with no handshake, session or required header: one POST, one JSON answer."""

import codecs
import logging
from contextlib import suppress
from typing import Any

import anyio
from mcp import MCPError, types
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS
from pydantic_core import from_json
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from scenewright.errors import InvalidArgument, ToolError
from scenewright.server import about
from scenewright.server.service import Caller, Service, Wire

DEFAULT_PROTOCOL_VERSION = "2024-11-05"

_log = logging.getLogger(__name__)
_DIRECT = "unity/"
_EXAMPLE = '{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}'


def parse(body: bytes) -> Wire:
    """The message in a POST's body."""
    try:
        message = from_json(body.removeprefix(codecs.BOM_UTF8))
    except ValueError as error:
        raise MCPError(types.PARSE_ERROR, f"The body is not JSON in UTF-8: {error}.") from None
    if isinstance(message, list):
        raise MCPError(types.INVALID_REQUEST, "Send one request a POST. The tool call_tools runs many calls as one.")
    if not isinstance(message, dict) or type(message.get("id")) not in (str, int, type(None)):
        raise MCPError(types.INVALID_REQUEST, f"A request is an object whose id is text or an integer: {_EXAMPLE}.")
    return message


def error_response(id: object, code: int, text: str) -> Response:
    return JSONResponse({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": text}})


async def answer(service: Service, request: Request, message: Wire) -> Response:
    """Answer a parsed message. A caller who hangs up first cancels the call, as an MCP client's cancellation does."""
    if "id" not in message and str(message.get("method")).startswith("notifications/"):
        return Response(status_code=202)
    response = Response(status_code=499)

    async def cancel_on_disconnect() -> None:
        await request.receive()
        tasks.cancel_scope.cancel()

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(cancel_on_disconnect)
        response = await _response(service, message, _caller(request))
        tasks.cancel_scope.cancel()
    return response


def note_refusal(service: Service, request: Request, body: bytes, reason: str) -> None:
    """Record what a request that is turned away was for, as far as that can be read."""
    with suppress(MCPError):
        match parse(body):
            case {"method": "tools/call", "params": {"name": name} as params}:
                service.note_refusal(str(name), params.get("arguments"), _caller(request), reason)
            case {"method": str(method)} as message:
                service.note_refusal(method.removeprefix(_DIRECT), message.get("params"), _caller(request), reason)


def _caller(request: Request) -> Caller:
    return Caller(request.headers.get("user-agent", "").partition("/")[0])


async def _response(service: Service, message: Wire, caller: Caller) -> Response:
    id = message.get("id")
    try:
        return JSONResponse({"jsonrpc": "2.0", "id": id, "result": await _result(service, message, caller)})
    except (ToolError, MCPError) as error:
        return error_response(id, error.code, str(error))
    except Exception as error:
        _log.exception("A request failed")
        return error_response(id, types.INTERNAL_ERROR, f"Internal error: {error!r}")


async def _result(service: Service, message: Wire, caller: Caller) -> Any:
    method, params = message.get("method"), message.get("params")
    if not isinstance(method, str) or message.get("jsonrpc", "2.0") != "2.0":
        raise MCPError(types.INVALID_REQUEST, f"A request is JSON-RPC 2.0 and names a method: {_EXAMPLE}.")
    if params is None:
        params = {}
    if not isinstance(params, dict):
        raise InvalidArgument("params must be an object.")
    match method:
        case "initialize":
            return _introduction(service, params.get("protocolVersion"))
        case "ping":
            return {}
        case "tools/list":
            return await service.list_tools()
        case "tools/call":
            return await service.call_tool(_text(params, "name"), params.get("arguments"), caller)
        case "resources/list":
            return service.list_resources()
        case "resources/templates/list":
            return {"resourceTemplates": []}
        case "resources/read":
            return service.read_resource(_text(params, "uri"))
    if method.startswith(_DIRECT):
        params.pop("_meta", None)
        result = await service.run_tool(method.removeprefix(_DIRECT), params, caller)
        return result.data if len(result.parts) == 1 and result.data is not None else {"content": result.blocks}
    raise MCPError(
        types.METHOD_NOT_FOUND,
        f"Method not found: {method[:200]}. Run a tool with tools/call or {_DIRECT}<tool>; tools/list names them.",
    )


def _introduction(service: Service, wanted_version: object) -> Wire:
    return {
        "protocolVersion": wanted_version
        if isinstance(wanted_version, str) and wanted_version in HANDSHAKE_PROTOCOL_VERSIONS
        else DEFAULT_PROTOCOL_VERSION,
        # There is no stream on which a change could be told.
        "capabilities": {**about.CAPABILITIES, "tools": {"listChanged": False}},
        "serverInfo": {"name": about.NAME, "version": about.version()},
        "instructions": about.instructions(service.editor),
    }


def _text(params: Wire, key: str) -> str:
    value = params.get(key)
    if not isinstance(value, str) or not value:
        raise InvalidArgument(f"params needs {key}, as text.")
    return value
