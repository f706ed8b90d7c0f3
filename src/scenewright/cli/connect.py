"""`scenewright connect`."""

import json
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from scenewright.cli.project import open_editor, project_argument, project_tools_option
from scenewright.errors import InvalidArgument

if TYPE_CHECKING:
    from scenewright.clients import Client, Transport
    from scenewright.store.user_settings import UserSettings

# Spelt out here, so that other commands start without the clients' table.
NAMES = ("claude-code", "claude-desktop", "cursor", "windsurf", "devin", "vscode", "cline", "codex", "gemini")
_TRUST_FLAGS = {True: "--project-tools", False: "--no-project-tools"}


@click.command()
@click.argument("name", metavar="CLIENT", type=click.Choice(NAMES, case_sensitive=False))
@project_argument
@click.option("--write", is_flag=True, help="Put it in the client's file, keeping all else that is there.")
@click.option("--user", is_flag=True, help="Use your own file, even if the client also reads one in the project.")
@click.option(
    "--transport",
    type=click.Choice(["stdio", "http", "sse"]),
    default="stdio",
    help="With stdio, the default, the client starts Scenewright. With the others it connects to `scenewright serve`.",
)
@click.option(
    "--port",
    type=click.IntRange(1, 65535),
    metavar="N",
    help="With http or sse, where `scenewright serve` listens. Default: the setting, else the engine's usual one.",
)
@click.option("--skill", is_flag=True, help="Install the shell guide as a skill of the client's. It needs no --write.")
@project_tools_option
def connect(
    name: str,
    project: Path,
    write: bool,
    user: bool,
    skill: bool,
    transport: "Transport",
    port: int | None,
    project_tools: bool | None,
) -> None:
    """Set up an MCP client for a project.

    CLIENT is claude-code, claude-desktop, cursor, windsurf, devin, vscode, cline, codex or gemini. PROJECT is any
    folder in the project; the default is the current one. Without --write, the configuration is only printed.
    --project-tools and --no-project-tools are passed on to the server that the client starts.

    \b
      scenewright connect claude-code --write
      scenewright connect cursor path/to/project --transport http
    """
    from scenewright.clients import CLIENTS, stdio_command

    client = CLIENTS[name]
    if transport not in client.transports:
        raise InvalidArgument(f"{client.title} has no {transport} transport. Use {' or '.join(client.transports)}.")
    if transport != "stdio" and project_tools is not None:
        raise InvalidArgument(
            f"With {transport} the client starts no server, so it cannot pass {_TRUST_FLAGS[project_tools]} on. Give "
            "that flag to `scenewright serve`, or use `scenewright config project-tools`."
        )
    if transport == "stdio" and port:
        raise InvalidArgument("With stdio the client connects to no port. Add --transport http, or leave out --port.")
    with open_editor(project) as editor:
        root, settings, has_tools = editor.root, editor.preferences.current, editor.tools.folder.is_dir()
        usual_port = settings.port_or(editor.engine.default_port)
    port = port or usual_port
    if transport != "stdio" and not port:
        raise InvalidArgument(
            "The port is set to 0, so it differs at each start. Give --port, or fix one: scenewright config port N"
        )
    if skill:
        from scenewright.cli.skill import install_skill

        if client.skills is None:
            raise InvalidArgument(f"{client.title} has no shell, and so no use for the skill. Leave out --skill.")
        click.echo(
            f"The skill is in {install_skill(Path.home() / client.skills[1] if user else root / client.skills[0])}."
        )
        if not write:
            return
    path = client.user_path() if user else client.path(root)
    address = f"http://127.0.0.1:{port}"
    command = stdio_command(root, _with_trust([], project_tools))
    awaited = {} if user else client.awaited
    entry = {**client.stdio_entry(command), **awaited} if transport == "stdio" else client.url_entry(transport, address)
    if not write:
        click.echo(client.text(entry), nl=False)
        click.echo(f"\n{client.title} reads this from {path}. --write puts it there.", err=True)
        return

    from scenewright.cli.client_file import ClientFile

    file = ClientFile(client, path)
    if transport == "stdio":
        entry |= client.stdio_entry(stdio_command(root, _with_trust(_flags_in(file.entry, root), project_tools)))
    if not file.write(entry):
        click.echo(f"{path} is already set up for {root}.")
    elif file.entry:
        click.echo(f"Updated scenewright in {path}. It was: {_way_to_connect(file.entry)}")
    else:
        click.echo(f"Added scenewright to {path}.")
    if transport != "stdio":
        flag = "" if port == usual_port else f" --port {port}"
        click.echo(f"  Run `scenewright serve{flag}` in the project's folder, and keep it running.")
    for step in _next_steps(client, transport, settings, entry, is_shared=path.is_relative_to(root)):
        click.echo(f"  {step}")
    if has_tools:
        click.echo(f"  {_about_project_tools(settings, entry)}")


def _with_trust(flags: list[str], project_tools: bool | None) -> list[str]:
    if project_tools is None:
        return flags
    return [*(flag for flag in flags if flag not in _TRUST_FLAGS.values()), _TRUST_FLAGS[project_tools]]


def _about_project_tools(settings: "UserSettings", entry: dict[str, Any]) -> str:
    """An entry's flags win over the settings, and some may have been in the file before."""
    arguments = entry.get("args", ())
    for flag in arguments:
        if (name := flag.removeprefix("--").removeprefix("no-").replace("-", "_")) in ("allow_edits", "project_tools"):
            chosen: dict[str, Any] = {name: not flag.startswith("--no-")}
            settings = replace(settings, **chosen)
    if settings.runs_project_tools:
        return "The Python in McpTools/ will run, unsandboxed."
    if _TRUST_FLAGS[False] in arguments:
        return "The Python in McpTools/ will not run, because the entry has --no-project-tools."
    return "The Python in McpTools/ will not run. If you trust it, run `scenewright config project-tools on`."


def _flags_in(old: dict[str, Any], root: Path) -> list[str]:
    """Flags that the user has added by hand stay, but never pass to another project."""
    arguments = old.get("args")
    if isinstance(arguments, list) and "stdio" in arguments:
        match arguments[arguments.index("stdio") + 1 :]:
            case [str(folder), *flags] if Path(folder) == root:
                return [str(flag) for flag in flags]
    return []


def _way_to_connect(entry: dict[str, Any]) -> str:
    """An entry's way to connect, without the rest of it, which may hold secrets."""
    shown = {key: entry[key] for key in ("command", "args", "url", "serverUrl", "httpUrl") if key in entry}
    return json.dumps(shown, ensure_ascii=False, default=str)


def _next_steps(
    client: "Client", transport: "Transport", settings: "UserSettings", entry: dict[str, Any], *, is_shared: bool
) -> Iterator[str]:
    yield f"Restart {client.title}, and approve the server or trust the folder if it asks."
    if client.title == "Windsurf":
        yield "That is for Cascade. For Devin Desktop's default agent, run `scenewright connect devin --write`."
    if not settings.allow_edits and "--allow-edits" not in entry.get("args", ()):
        yield "Agents can only read. To let them edit, run `scenewright config allow-edits on` in the project's folder."
    if transport == "stdio":
        yield "To watch its edits and undo them, run `scenewright serve --open` in the project's folder."
    if transport == "stdio" and is_shared:
        yield "That file now names paths of this machine. If it is in version control, --user may suit you better."
    # uvx unpacks a program under a folder of this name in its cache.
    if transport == "stdio" and Path(sys.prefix).parent.name.startswith("archive-v"):
        yield "This copy lives in uv's cache, which may be emptied. Use `uv tool install`, then connect again."
