"""Starting and stopping the server for one open project."""

import asyncio
import logging
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial

import anyio
from anyio import to_thread

from scenewright.editor.activity.starting import record_activity
from scenewright.editor.editor import Editor
from scenewright.render.compiling import compile_in_background
from scenewright.server.changes import ToolChanges
from scenewright.server.guard import Guard
from scenewright.server.hosting import Hosting
from scenewright.server.port import new_token
from scenewright.server.protocol import AgentServer
from scenewright.server.routes import Routes
from scenewright.server.service import Service

_log = logging.getLogger(__name__)
_LOOK_EVERY_SECONDS = 0.5
_SETTLING_SECONDS = 2
"""A client's first requests have the machine to themselves for this long."""


@asynccontextmanager
async def serving(
    editor: Editor, listener: socket.socket | None, token: str | None = None
) -> AsyncIterator[AgentServer]:
    """Serve HTTP on the listener, if there is one, and tell clients of changed tools, until the block ends.

    With no `token` to give a person, nobody can change settings from the page.
    """
    host = Hosting(listener, token or new_token()) if listener else None
    service, changes = Service(editor, record_activity(editor, is_server=True)), ToolChanges()
    server = AgentServer(service, changes)
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(_announce_changes, editor, changes)
        tasks.start_soon(_watch_tool_list_setting, editor, changes)
        tasks.start_soon(_watch_tools, editor)
        tasks.start_soon(_compile_renderer)
        if host is not None:
            service.recorder.on_written = partial(_notify, asyncio.get_running_loop(), host)
            tasks.start_soon(_serve_http, Routes(service, server, host), host)
        yield server
        tasks.cancel_scope.cancel()


def _notify(loop: asyncio.AbstractEventLoop, host: Hosting) -> None:
    with suppress(RuntimeError):  # The server has stopped.
        loop.call_soon_threadsafe(host.notify)


async def _compile_renderer() -> None:
    await anyio.sleep(_SETTLING_SECONDS)
    if compiler := compile_in_background():
        try:
            while compiler.poll() is None:
                await anyio.sleep(_LOOK_EVERY_SECONDS)
        finally:
            compiler.kill()
            compiler.wait()


async def _announce_changes(editor: Editor, changes: ToolChanges) -> None:
    loop, changed = asyncio.get_running_loop(), asyncio.Event()

    def notice() -> None:
        loop.call_soon_threadsafe(changed.set)

    unsubscribe = editor.tools.on_change(notice)
    try:
        while await changed.wait():
            changed.clear()
            await changes.announce()
    finally:
        unsubscribe()


async def _watch_tools(editor: Editor) -> None:
    # Every call makes the same cheap check. Unlike the system's file events, it also works for a folder that is not
    # there yet, is replaced by a checkout, or lies on a network drive.
    told: list[str] = []
    while True:
        try:
            await to_thread.run_sync(lambda: editor.tools.refresh(is_asked=False), abandon_on_cancel=True)
            problems = [str(problem) for problem in editor.tools.problems]
        except Exception as error:  # The other tools go on being served.
            problems = [f"{editor.tools.folder}: {error}"]
        for problem in problems:
            if problem not in told:
                _log.warning("Not loaded: %s", problem)
        told = problems
        await anyio.sleep(_LOOK_EVERY_SECONDS)


async def _watch_tool_list_setting(editor: Editor, changes: ToolChanges) -> None:
    # `scenewright config` changes it from another process, so there is no event to wait for.
    told = editor.preferences.current.all_tools
    while True:
        await anyio.sleep(_LOOK_EVERY_SECONDS)
        if told != editor.preferences.current.all_tools:
            told = not told
            await changes.announce()


async def _serve_http(routes: Routes, host: Hosting) -> None:
    async with routes.running():
        await host.serve(Guard(routes))
