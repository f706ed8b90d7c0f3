"""`scenewright serve` and `scenewright stdio`."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from scenewright.cli.project import editor_flags, open_editor, project_argument

if TYPE_CHECKING:
    from socket import socket

    from scenewright.editor.editor import Editor

PORT = click.IntRange(0, 65535)

_all_tools = click.option("--all-tools", is_flag=True, help="List every tool to agents, not only the entry points.")


@click.command()
@project_argument
@click.option("--port", type=PORT, metavar="N", help="Default: 6400 for Unity, 7269 for s&box. 0 takes a free one.")
@editor_flags
@_all_tools
def serve(project: Path, port: int | None, all_tools: bool, **flags: Any) -> None:
    """Serve a project to agents over HTTP on 127.0.0.1.

    PROJECT is any folder in a Unity or s&box project; the default is the current one. Agents connect to /mcp (or
    /sse), and scripts post JSON-RPC to /rpc.
    """
    from scenewright.server.port import listen

    with open_editor(project, **flags) as editor:
        run_server(editor, listen(editor.engine.default_port if port is None else port), all_tools=all_tools)


@click.command()
@project_argument
@click.option("--port", type=PORT, metavar="N", help="Also serve HTTP on this port.")
@editor_flags
@_all_tools
def stdio(project: Path, port: int | None, all_tools: bool, **flags: Any) -> None:
    """Serve a project over stdio, to the client that starts this.

    PROJECT is any folder in a Unity or s&box project; the default is the current one. Give its full path in a client's
    configuration, since clients start programs in folders of their own choosing.
    """
    import signal

    from scenewright.server.port import listen

    # A read from stdin cannot be cancelled, so an orderly stop would wait for the next line. Commits survive a kill.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with open_editor(project, **flags) as editor:
        run_server(editor, None if port is None else listen(port), all_tools=all_tools, over_stdio=True)


def run_server(editor: "Editor", listener: "socket | None", *, all_tools: bool, over_stdio: bool = False) -> None:
    """Serve until Ctrl+C, or until the stdio client leaves."""
    import anyio

    from scenewright.cli.banner import announce_project_tools, banner
    from scenewright.server.running import serving
    from scenewright.server.stdio import serve_stdio

    async def run() -> None:
        async with serving(editor, listener, all_tools=all_tools) as server:
            await (serve_stdio(server) if over_stdio else anyio.sleep_forever())

    with suppress(KeyboardInterrupt):
        click.echo(banner(editor, listener), err=over_stdio)
        announce_project_tools(editor)
        anyio.run(run)
