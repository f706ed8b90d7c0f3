"""`scenewright config`."""

from pathlib import Path

import click

from scenewright.cli.project import project_option
from scenewright.errors import BadFile, InvalidArgument

ABOUT = {
    "allow_edits": "Tools may change the project.",
    "allow_commands": "Tools may run editor commands.",
    "project_tools": "The project's own Python in McpTools/ runs. Until you set this, it follows allow-edits.",
    "all_tools": "Agents are shown every tool, not only the entry points.",
    "port": "Where `serve` listens. 0 takes a free one.",
    "endpoints": "/mcp, /sse and /rpc answer.",
    "auto_start": "They do so as soon as `serve` starts, and a linked Unity starts a server.",
    "engine_path": "The Unity Editor that compiles the scripts. Until you set this, Unity Hub's folders are searched.",
}
_WORDS = dict.fromkeys(("on", "true", "yes", "1"), True) | dict.fromkeys(("off", "false", "no", "0"), False)


@click.command()
@click.argument("key", required=False)
@click.argument("value", required=False)
@project_option
def config(key: str | None, value: str | None, project: Path) -> None:
    """Show or change your settings for a project.

    KEY is allow-edits, allow-commands, project-tools, all-tools, endpoints or auto-start, whose VALUE is on or off, or
    it is port or engine-path. The VALUE `default` takes a setting back. They are stored in your own folders, not in
    the project, and a flag wins over them. What is allowed changes at once in a server that is running.

    \b
      scenewright config
      scenewright config allow-edits on
      scenewright config port 6500 --project path/to/project
    """
    from scenewright.app import open_project

    name = None if key is None else _name(key)
    with open_project(project) as editor:
        preferences, default_port = editor.preferences, editor.engine.default_port
    preferences.override(**dict.fromkeys(ABOUT))
    if name and value is not None:
        preferences.change(**{name: _parsed(name, value)})
    elif problem := preferences.problem:
        raise BadFile(problem)
    settings = preferences.current.in_effect
    shown = {each: "on" if getattr(settings, each) else "off" for each in ABOUT}
    shown["port"] = str(settings.port_or(default_port))
    shown["engine_path"] = settings.engine_path or "auto"
    if name is None:
        click.echo("\n".join(f"{_key(each):<15} {shown[each]:<6} {about}" for each, about in ABOUT.items()))
        click.echo(f"\nFor {editor.root}\nKept in {preferences.path}")
    elif value is None:
        click.echo(shown[name])
    else:
        click.echo(f"{_key(name)} is now {shown[name]} for {editor.root}.")


def _key(name: str) -> str:
    return name.replace("_", "-")


def _name(key: str) -> str:
    """A setting's name. allow-edits, allow_edits and allowEdits are one key."""
    letters = key.lower().replace("-", "").replace("_", "")
    for name in ABOUT:
        if letters in (name.replace("_", ""), name.removeprefix("allow_")):
            return name
    raise InvalidArgument(
        f"There is no setting {key[:80]!r}. There are {', '.join(map(_key, ABOUT))}. --project names a project."
    )


def _parsed(name: str, value: str) -> int | str | None:
    word = value.strip().lower()
    if word == "default":
        return None
    if name == "engine_path":
        if not value.strip() or not (place := Path(value).expanduser()).exists():
            raise InvalidArgument(f"There is no {value[:200]!r}. engine-path takes an editor's folder, or default.")
        return str(place.resolve())
    if name == "port" and word.isdecimal() and len(word) < 10:
        return int(word)
    if name != "port" and word in _WORDS:
        return _WORDS[word]
    takes = "a whole number from 0 to 65535" if name == "port" else "on, off"
    raise InvalidArgument(f"{_key(name)} takes {takes} or default, not {value[:80]!r}.")
