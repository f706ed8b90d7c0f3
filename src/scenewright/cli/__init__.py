"""The `scenewright` command. Each command imports what it needs only when it runs, so that all of them start fast."""

import gc
import io
import os
import sys
from importlib import import_module

import click

from scenewright.errors import ToolError

_MODULES = {
    "demo": "demo",
    "connect": "connect",
    "config": "config",
    "link": "link.command",
    "unity": "unity",
    "serve": "serve",
    "stdio": "serve",
    "call": "call",
    "tools": "tools",
    "check": "check",
    "diff": "diff",
    "merge": "merge",
}
"""The module that has each command, in the order that --help lists them."""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        # Click suggests the closest of the commands that it holds, so a wrong name loads them all.
        for name in [cmd_name] if cmd_name in _MODULES else _MODULES:
            self.add_command(getattr(import_module(f"{__name__}.{_MODULES[name]}"), name))
        return super().get_command(ctx, cmd_name)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(package_name="scenewright", message="scenewright %(version)s")
def scenewright() -> None:
    """Let AI agents read and edit a Unity or s&box project, with no engine running.

    \b
    See it work:            scenewright demo
    Then, in your project's folder:
      Connect an agent:     scenewright connect claude-code --write
      Let it edit:          scenewright config allow-edits on
      Or use it yourself:   scenewright call scene_tree
    """


def collect_garbage_seldom() -> None:
    """What is imported and parsed lives long. By default Python would go through it again and again as it grows."""
    gc.set_threshold(500_000, 20, 20)


def main() -> None:
    collect_garbage_seldom()
    # Windows would look for a program such as git in the current folder first, which is often the project's.
    os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
    for stream in (sys.stdout, sys.stderr):
        # On Windows a pipe gets the system's code page, which cannot hold most object names.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        # An argument such as value=*.png is the user's text, not a pattern for Click to expand.
        scenewright(prog_name="scenewright", windows_expand_args=False)
    except ToolError as error:
        sys.exit(f"Error: {error}")
