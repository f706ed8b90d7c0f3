"""Carries a tool's progress from its thread to the client that asked for it."""

import asyncio
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import anyio
from mcp.server.session import ServerSession

from scenewright.server.service import OnProgress

_Report = tuple[float, float | None, str | None]
_BACKLOG = 64


@asynccontextmanager
async def reporting_to(session: ServerSession) -> AsyncIterator[OnProgress]:
    """A callback for any thread. What it was told has been sent when the block ends, and so before the result."""
    loop = asyncio.get_running_loop()
    sender, reports = anyio.create_memory_object_stream[_Report](_BACKLOG)

    def queue(report: _Report) -> None:
        # A tool never waits for a slow client, and one that was cancelled may go on reporting.
        with suppress(anyio.WouldBlock, anyio.ClosedResourceError, anyio.BrokenResourceError):
            sender.send_nowait(report)

    def on_progress(done: float, total: float | None, message: str | None) -> None:
        if not loop.is_closed():
            loop.call_soon_threadsafe(queue, (done, total, message))

    async def forward() -> None:
        last = -math.inf
        with reports:
            async for done, total, message in reports:
                if done > last:  # The protocol demands it, and each call of a batch counts from zero.
                    last = done
                    await session.report_progress(done, total, message)

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(forward)
        with sender:
            yield on_progress
