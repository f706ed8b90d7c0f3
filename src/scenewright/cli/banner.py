"""What a server says as it starts."""

from socket import socket

import click

from scenewright.editor.editor import Editor
from scenewright.server.port import address


def banner(editor: Editor, listener: socket | None) -> str:
    status = editor.main_thread(editor.status)  # There it waits for the project to be read, however large.
    rows = {
        "Folder": editor.root,
        "Scene": status["openScene"] or "none",
        "Edits": "allowed" if editor.options.allow_edits else "off; start with --allow-edits to allow them",
    }
    if listener is not None:
        url = address(listener)
        rows |= {
            "Agents": f"{url}/mcp",
            "Scripts": f"{url}/rpc",
            "Claude Code": f"claude mcp add --transport http scenewright {url}/mcp",
        }
    title = click.style(f"Scenewright is serving {status['projectName']}", bold=True)
    return "\n".join([title, *(f"  {label:<12} {value}" for label, value in rows.items())])


def announce_project_tools(editor: Editor) -> None:
    """Say that the project's own code is about to run."""
    folder = editor.tools.folder
    if folder is not None and folder.is_dir():
        click.echo(f"Loading the Python in {folder}, which runs unsandboxed. --no-project-tools skips it.", err=True)
