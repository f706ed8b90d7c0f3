"""`scenewright unity`."""

import math
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from scenewright.cli.project import open_editor, project_option
from scenewright.errors import ToolError
from scenewright.scene.abilities.resident import IDLE_MINUTES, Launch, Resident

if TYPE_CHECKING:
    from scenewright.editor.editor import Editor


@click.group()
def unity() -> None:
    """Run the project's Unity with no window.

    It is the installed editor of the project's exact version, in batch mode, with the link. Through it, tools play
    with the game's scripts, run tests, bake, build, and call the project's C# tools.
    """


@unity.command()
@project_option
@click.option(
    "--idle",
    type=click.FloatRange(0, 24 * 60, min_open=True),
    default=IDLE_MINUTES,
    metavar="MINUTES",
    help=f"End after so long without a call. Default: {IDLE_MINUTES}.",
)
@click.option("--scene", metavar="PATH", help="The scene to open. Default: the project's first.")
def start(project: Path, idle: float, scene: str | None) -> None:
    """Start it, and wait until it is ready. The link's package is put into the project if it is not there."""
    with open_editor(project, project_tools=False) as editor:
        _print(start_resident(editor, idle, scene))


@unity.command()
@project_option
@click.option("--force", is_flag=True, help="Even if it is busy or has unsaved changes, which are then lost.")
def stop(project: Path, force: bool) -> None:
    """Stop it. It saves nothing."""
    with open_editor(project, project_tools=False) as editor:
        _print(resident_of(editor).stop(force=force))


@unity.command()
@project_option
def status(project: Path) -> None:
    """Say whether it runs, or why it ended. Exits with 1 if no linked Unity runs."""
    with open_editor(project, project_tools=False) as editor:
        found = resident_of(editor).status()
    _print(found)
    sys.exit(found["state"] == "stopped")


def resident_of(editor: "Editor") -> Resident:
    if (resident := editor.engine.ability(Resident)) is None:
        raise ToolError(f"{editor.root} is no Unity project. s&box's editor cannot run without its window.")
    return resident


def start_resident(editor: "Editor", idle: float = IDLE_MINUTES, scene: str | None = None) -> Mapping[str, Any]:
    def started() -> Mapping[str, Any]:
        path = editor.engine.scene(scene).path if scene else editor.engine.start_scene()
        return resident.start(Launch(editor.preferences.current.engine_path, path, idle), 0)

    resident = resident_of(editor)
    found = editor.main_thread(started)
    if found["state"] == "starting":
        click.echo(f"Starting Unity {found['version']}. A first import can take long; see {found['log']}.", err=True)
        found = resident.wait_until_ready(math.inf)
    return found


def _print(status: Mapping[str, Any]) -> None:
    for name, value in status.items():
        if value not in (None, []):
            click.echo(f"{name}: {', '.join(value) if isinstance(value, list) else value}")
