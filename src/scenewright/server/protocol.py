"""The MCP server that agents talk to, on the official SDK."""

import logging
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from mcp import MCPError, types
from mcp.server import NotificationOptions, Server, ServerRequestContext
from mcp.server.context import CallNext, HandlerResult
from mcp.server.models import InitializationOptions
from mcp_types.version import MODERN_PROTOCOL_VERSIONS
from pydantic_core import to_json

from scenewright.errors import NotFound
from scenewright.server import about
from scenewright.server.changes import ToolChanges
from scenewright.server.guard import MAX_REQUEST_BYTES, TOO_LARGE
from scenewright.server.progress import reporting_to
from scenewright.server.service import Caller, Service, failure

Context = ServerRequestContext[Any]

_log = logging.getLogger(__name__)
_AS_SENT = "as sent"


class AgentServer(Server[Any]):
    """One server for every session and transport."""

    def __init__(self, service: Service, changes: ToolChanges) -> None:
        super().__init__(
            about.NAME,
            version=about.version(),
            instructions=about.instructions(service.editor),
            # No argument travels in a header. Without this, the SDK lists the tools on every call to find that out.
            get_tool_input_schema=lambda _name: None,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            on_list_resources=self._list_resources,
            on_list_resource_templates=self._list_resource_templates,
            on_read_resource=self._read_resource,
            on_subscriptions_listen=changes.listen,
        )
        self._service = service
        self.add_notification_handler("notifications/initialized", types.NotificationParams, changes.follow)
        self.middleware.append(_admit)

    def create_initialization_options(
        self,
        notification_options: NotificationOptions | None = None,
        experimental_capabilities: dict[str, dict[str, Any]] | None = None,
        extensions: dict[str, dict[str, Any]] | None = None,
    ) -> InitializationOptions:
        """Over HTTP the SDK asks with no options, and would tell older clients that the tools never change."""
        options = notification_options or NotificationOptions(tools_changed=True)
        return super().create_initialization_options(options, experimental_capabilities, extensions)

    async def _list_tools(self, context: Context, _params: object) -> types.ListToolsResult:
        self._service.recorder.greet(*_caller(context))
        return types.ListToolsResult.model_validate(await self._service.list_tools())

    async def _call_tool(self, context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        arguments = (params.arguments or {})[_AS_SENT]
        wants_progress = context.meta is not None and context.meta.get("progress_token") is not None
        async with reporting_to(context.session) if wants_progress else nullcontext() as on_progress:
            try:
                result = await self._service.call_tool(params.name, arguments, _caller(context), on_progress)
                return types.CallToolResult.model_validate(result)
            except Exception as error:  # The SDK would hide the message behind "Internal server error".
                _log.exception("The result of %s could not be sent", params.name)
                return types.CallToolResult.model_validate(
                    failure(f"The tool ran, but its result cannot be sent: {error}")
                )

    async def _list_resources(self, _context: Context, _params: object) -> types.ListResourcesResult:
        return types.ListResourcesResult.model_validate(self._service.list_resources())

    async def _list_resource_templates(self, _context: Context, _params: object) -> types.ListResourceTemplatesResult:
        return types.ListResourceTemplatesResult(resource_templates=[])

    async def _read_resource(
        self, context: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        try:
            return types.ReadResourceResult.model_validate(self._service.read_resource(params.uri))
        except NotFound as error:
            code = types.INVALID_PARAMS if context.protocol_version in MODERN_PROTOCOL_VERSIONS else error.code
            raise MCPError(code, str(error), {"uri": params.uri}) from None


async def _admit(ctx: Context, call_next: CallNext) -> HandlerResult:
    """Hold stdio to HTTP's size limit, and let a tool's arguments reach the editor in whatever shape they came."""
    if ctx.method != "tools/call" or not isinstance(ctx.params, Mapping):
        return await call_next(ctx)
    if ctx.request is None and len(to_json(ctx.params)) > MAX_REQUEST_BYTES:
        raise MCPError(types.INVALID_REQUEST, TOO_LARGE)
    # The SDK refuses anything but an object, while the editor also reads JSON text and explains the rest.
    wrapped = {**ctx.params, "arguments": {_AS_SENT: ctx.params.get("arguments")}}
    return await call_next(replace(ctx, params=wrapped))


def _caller(context: Context) -> Caller:
    introduction = context.session.client_params
    return Caller(introduction.client_info.name if introduction else "", "stdio" if context.request is None else "http")
