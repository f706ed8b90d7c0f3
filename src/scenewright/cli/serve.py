"""`scenewright serve` and `scenewright stdio`."""

import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from scenewright.cli.project import editor_flags, open_editor, project_argument

if TYPE_CHECKING:
    from socket import socket

    from scenewright.editor.editor import Editor

PORT = click.IntRange(0, 65535)

open_option = click.option("--open", "open_page", is_flag=True, help="Open the page in your browser.")
_all_tools = click.option(
    "--all-tools/--no-all-tools",
    default=None,
    help="List every tool to agents, or only the entry points. Default: the setting, which is off at first.",
)


@click.command()
@project_argument
@click.option(
    "--port",
    type=PORT,
    metavar="N",
    help="Default: the setting, else 6400 (Unity) or 7269 (s&box). 0 takes a free one.",
)
@open_option
@editor_flags
@_all_tools
def serve(project: Path, open_page: bool, **flags: Any) -> None:
    """Serve a project to agents over HTTP on 127.0.0.1.

    PROJECT is any folder in a Unity or s&box project; the default is the current one. Agents connect to /mcp (or
    /sse), and scripts post JSON-RPC to /rpc. The page at the printed address shows what they do, takes it back, and
    has the settings.
    """
    from scenewright.server.port import listen

    with open_editor(project, **flags) as editor:
        settings = editor.preferences.current
        if not settings.auto_start:
            editor.preferences.override(endpoints=False)
        listener = listen(settings.port_or(editor.engine.default_port))
        run_server(editor, listener, open_page=open_page)


@click.command()
@project_argument
@click.option("--port", type=PORT, metavar="N", help="Also serve the page, and HTTP, on this port.")
@editor_flags
@_all_tools
def stdio(project: Path, port: int | None, **flags: Any) -> None:
    """Serve a project over stdio, to the client that starts this.

    PROJECT is any folder in a Unity or s&box project; the default is the current one. Give its full path in a client's
    configuration, since clients start programs in folders of their own choosing.
    """
    import signal

    from scenewright.server.port import listen

    # A read from stdin cannot be cancelled, so an orderly stop would wait for the next line. Commits survive a kill.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with open_editor(project, **flags) as editor:
        run_server(editor, None if port is None else listen(port), over_stdio=True)


def run_server(
    editor: "Editor", listener: "socket | None", *, open_page: bool = False, over_stdio: bool = False
) -> None:
    """Serve until Ctrl+C, or until the stdio client leaves."""
    import anyio

    from scenewright.cli.banner import announce_project_tools, banner
    from scenewright.server.port import new_token, page_address
    from scenewright.server.running import serving
    from scenewright.server.stdio import serve_stdio

    token = new_token()

    async def run() -> None:
        async with serving(editor, listener, token) as server:
            await (serve_stdio(server) if over_stdio else anyio.sleep_forever())

    with suppress(KeyboardInterrupt):
        click.echo(banner(editor, listener, token), err=over_stdio)
        announce_project_tools(editor)
        if open_page and listener:
            import webbrowser

            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[page_address(listener, token)], daemon=True).start()
        anyio.run(run)
