"""What a server says as it starts."""

from socket import socket

import click

from scenewright.clients import claude_code_command
from scenewright.editor.editor import Editor
from scenewright.server.port import address, page_address
from scenewright.tools._analysis import project_faults


def banner(editor: Editor, listener: socket | None, token: str) -> str:
    status = editor.main_thread(editor.status)  # There it waits for the project to be read, however large.
    way = "on the page" if listener else "with `scenewright config allow-edits on`"
    rows = {
        "Folder": editor.root,
        "Scene": status["openScene"] or "none",
        "Edits": "allowed" if editor.options.allow_edits else f"off; allow them {way}, or start with --allow-edits",
    }
    if listener is not None:
        url = address(listener)
        off = "" if editor.preferences.current.endpoints else " (off; turn the endpoints on in the page's Setup)"
        rows |= {
            "Page": page_address(listener, token),
            "Agents": f"{url}/mcp{off}",
            "Scripts": f"{url}/rpc{off}",
            "Claude Code": claude_code_command(url),
        }
    if faults := project_faults(editor):
        rows["Warning"] = " ".join(faults)
    title = click.style(f"Scenewright is serving {status['projectName']}", bold=True)
    return "\n".join([title, *(f"  {label:<12} {value}" for label, value in rows.items())])


def announce_project_tools(editor: Editor) -> None:
    """Say that the project's own code is about to run, or why it is not."""
    folder = editor.tools.folder
    if withheld := editor.tools.withheld:
        click.echo(withheld, err=True)
    elif folder.is_dir():
        click.echo(f"Loading the Python in {folder}, which runs unsandboxed. --no-project-tools skips it.", err=True)
