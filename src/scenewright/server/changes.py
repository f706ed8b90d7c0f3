"""Telling connected clients that the tools have changed, in old and new versions of the protocol."""

from contextlib import suppress
from typing import Any

import anyio
from mcp import types
from mcp.server import ServerRequestContext
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ToolsListChanged


class ToolChanges:
    def __init__(self) -> None:
        self._bus = InMemorySubscriptionBus()
        self.listen = ListenHandler(self._bus)
        """Serves `subscriptions/listen`, by which clients ask for changes from 2026-07-28 on."""

    async def announce(self) -> None:
        await self._bus.publish(ToolsListChanged())

    async def follow(self, context: ServerRequestContext[Any], _params: types.NotificationParams) -> None:
        """Serves `notifications/initialized`, for as long as the session lives: older clients are told unasked."""
        # One waiting notice says all, so a client that reads slowly holds up nobody else.
        sender, notices = anyio.create_memory_object_stream[object](1)

        def note(event: object) -> None:
            with suppress(anyio.WouldBlock):
                sender.send_nowait(event)

        unsubscribe = self._bus.subscribe(note)
        with sender, notices:
            try:
                async for _ in notices:
                    await context.session.send_tool_list_changed()
            finally:
                unsubscribe()
