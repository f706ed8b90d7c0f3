"""Serving HTTP on a port that can change, as the page's `Host`."""

import asyncio
import logging
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import anyio
import uvicorn
from anyio.abc import TaskGroup
from starlette.types import ASGIApp
from uvicorn.protocols.http.auto import AutoHTTPProtocol

from scenewright.server.guard import OwnerGuard
from scenewright.server.port import address, listen

_log = logging.getLogger(__name__)
_HANDOVER_SECONDS = 4
"""The old port lasts this long, to tell open pages where to go."""


class Hosting:
    def __init__(self, listener: socket.socket, token: str) -> None:
        self.token = token
        self.address = address(listener)
        self._listener = listener
        self._news: asyncio.Event | None = None
        self._serving = anyio.CancelScope()
        self._app: ASGIApp
        self._tasks: TaskGroup

    async def serve(self, app: ASGIApp) -> None:
        """Serve until cancelled."""
        async with anyio.create_task_group() as self._tasks:
            self._app = app
            self._tasks.start_soon(_serve, app, self._listener, self._serving)

    def notify(self) -> None:
        if self._news:
            self._news.set()
            self._news = None

    async def news(self) -> None:
        self._news = self._news or asyncio.Event()
        await self._news.wait()

    def move_to(self, port: int, save: Callable[[], None]) -> None:
        if port == self._listener.getsockname()[1]:
            save()
            return
        self._listener = listen(port, way_out=f"Choose another. The server is still at {self.address}.")
        save()
        self._serving.deadline = anyio.current_time() + _HANDOVER_SECONDS
        self._serving, self.address = anyio.CancelScope(), address(self._listener)
        self._tasks.start_soon(_serve, self._app, self._listener, self._serving)
        _log.warning("The server has moved to %s. The page's token is the same.", self.address)


class _Uvicorn(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leave Ctrl+C to the event loop, which cancels all that is being served."""
        yield


class _Connection(AutoHTTPProtocol):  # type: ignore[misc, valid-type]
    """Uvicorn makes one for each connection, which ASGI itself has no word for."""

    def __init__(self, *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        self.app: ASGIApp = OwnerGuard(self.app)


async def _serve(app: ASGIApp, listener: socket.socket, scope: anyio.CancelScope) -> None:
    http = _Uvicorn(
        uvicorn.Config(
            app, http=_Connection, lifespan="off", ws="none", proxy_headers=False, log_config=None, access_log=False
        )
    )
    task = asyncio.create_task(http.serve([listener]))
    try:
        with scope:
            await asyncio.shield(task)
    finally:
        # Uvicorn would wait for ever for clients to close their streams. Hanging up also cancels their calls.
        http.should_exit = True
        with anyio.CancelScope(shield=True):
            while not task.done():  # It accepts connections for a moment yet, and an open page makes one at once.
                for connection in list(http.server_state.connections):
                    connection.transport.abort()
                await asyncio.wait([task], timeout=0.05)
            await task
