"""Which HTTP request goes where."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from mcp import MCPError, types
from mcp.server import Server
from mcp.server.sse import SseServerTransport
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, MODERN_PROTOCOL_VERSIONS
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from scenewright.server import about, plain
from scenewright.server.guard import MAX_REQUEST_BYTES, refusal
from scenewright.server.service import Service, Wire
from scenewright.window.host import Host

if TYPE_CHECKING:
    from scenewright.window.page import Page

_Endpoint = Callable[[Request], Awaitable[ASGIApp]]

_SESSION_IDLE_SECONDS = 24 * 60 * 60  # An agent that is left overnight finds its session in the morning.
_FOR_CLIENTS = ("/mcp", "/rpc", "/message", "/sse", "/messages")
_TURNED_OFF = (
    "The MCP endpoints are turned off. A person can turn them on in Setup, at the address that the server printed."
)


class Routes:
    """The ASGI application. It serves only inside `running()`."""

    def __init__(self, service: Service, server: Server[object], host: Host) -> None:
        self._host = host
        self._agents = service
        self._scripts = replace(service, for_scripts=True)
        self._server = server
        self._sessions = StreamableHTTPSessionManager(
            server, session_idle_timeout=_SESSION_IDLE_SECONDS, max_request_body_size=MAX_REQUEST_BYTES
        )
        self._sse = SseServerTransport("/messages/", max_request_body_size=MAX_REQUEST_BYTES)
        self._sse_clients = 0
        self._table: dict[str, dict[str, _Endpoint]] = {
            "/mcp": {"POST": self._post_mcp, "GET": self._get_mcp, "DELETE": _handled_by(self._sessions.asgi_app)},
            "/rpc": {"POST": self._post_rpc},
            "/message": {"POST": self._post_rpc},
            "/sse": {"GET": _handled_by(self._serve_sse)},
            "/messages": {"POST": _handled_by(self._sse.handle_post_message)},
            "/health": {"GET": self._get_health, "HEAD": self._get_health},
            "": {"GET": self._get_file, "HEAD": self._get_file},
            "/static/*": {"GET": self._get_file, "HEAD": self._get_file},
            "/api/*": {"POST": self._post_api},
        }

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with self._sessions.run():
            yield

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        route = scope["path"].lower().rstrip("/")
        methods = self._table.get(route) or self._table.get(f"{route.rpartition('/')[0]}/*")
        respond: ASGIApp
        if methods is None:
            respond = refusal(404, "There is no such route. Agents use /mcp or /sse, scripts /rpc; see also /health.")
        elif route in _FOR_CLIENTS and not self._agents.editor.preferences.current.endpoints:
            with suppress(ClientDisconnect):
                request = Request(scope, receive)
                plain.note_refusal(self._agents, request, await request.body(), _TURNED_OFF)
            respond = refusal(503, _TURNED_OFF)
        elif scope["method"] not in methods and scope["method"] != "OPTIONS":
            respond = refusal(405, f"This route takes {', '.join(methods)}.")
            respond.headers["Allow"] = ", ".join(methods)
        elif scope["method"] == "OPTIONS":
            respond = Response(status_code=204, headers={"Allow": ", ".join(methods)})
        else:
            try:
                respond = await methods[scope["method"]](Request(scope, receive))
            except ClientDisconnect:
                return
        await respond(scope, receive, send)

    @cached_property
    def _page(self) -> "Page":
        from scenewright.window.page import Page

        return Page(self._agents.editor, self._host, self._agents.recorder)

    async def _get_file(self, request: Request) -> ASGIApp:
        return await self._page.file(request)

    async def _post_api(self, request: Request) -> ASGIApp:
        return await self._page.api(request)

    async def _get_health(self, _request: Request) -> ASGIApp:
        return JSONResponse(about.health(self._agents.editor, self._sse_clients))

    async def _get_mcp(self, request: Request) -> ASGIApp:
        if _in_session(request):
            return self._sessions.asgi_app
        if _takes_streams(request):
            return refusal(405, "A stream needs a session: POST initialize first, or use /sse.")
        return JSONResponse(
            {
                "name": about.NAME,
                "version": about.version(),
                "protocolVersion": plain.DEFAULT_PROTOCOL_VERSION,
                "supportedVersions": [*HANDSHAKE_PROTOCOL_VERSIONS, *MODERN_PROTOCOL_VERSIONS],
                "capabilities": about.CAPABILITIES,
            }
        )

    async def _post_mcp(self, request: Request) -> ASGIApp:
        if _in_session(request):
            return self._sessions.asgi_app
        return await self._post(request, self._agents)

    async def _post_rpc(self, request: Request) -> ASGIApp:
        return await self._post(request, self._scripts)

    async def _post(self, request: Request, service: Service) -> ASGIApp:
        body = await request.body()
        try:
            message = plain.parse(body)
        except MCPError as error:
            return plain.error_response(None, error.code, str(error))
        if service is self._agents and _takes_streams(request) and _opens_conversation(message):
            return _replaying(body, self._sessions.asgi_app)
        return await plain.answer(service, request, message)

    async def _serve_sse(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._sse_clients += 1
        try:
            async with self._sse.connect_sse(scope, receive, send) as (incoming, outgoing):
                await self._server.run(incoming, outgoing, self._server.create_initialization_options())
        finally:
            self._sse_clients -= 1


def _in_session(request: Request) -> bool:
    """Whether it names a session, or a version of the protocol in which each request is its own."""
    version = request.headers.get("mcp-protocol-version")
    return "mcp-session-id" in request.headers or (version is not None and version not in HANDSHAKE_PROTOCOL_VERSIONS)


def _takes_streams(request: Request) -> bool:
    return "text/event-stream" in request.headers.get("accept", "").lower()


def _opens_conversation(message: Wire) -> bool:
    match message:
        case {"method": "initialize"} | {"params": {"_meta": {types.PROTOCOL_VERSION_META_KEY: _}}}:
            return True
    return False


def _handled_by(app: ASGIApp) -> _Endpoint:
    async def endpoint(_request: Request) -> ASGIApp:
        return app

    return endpoint


def _replaying(body: bytes, app: ASGIApp) -> ASGIApp:
    """`app`, for a request whose body has already been read."""

    async def replay(scope: Scope, receive: Receive, send: Send) -> None:
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        await app(scope, receive_again, send)

    return replay
