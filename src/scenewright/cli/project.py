"""The flags with which commands open a project."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from scenewright.editor.editor import Editor

F = TypeVar("F", bound=Callable[..., Any])

_FOLDER = click.Path(path_type=Path)

project_argument = click.argument("project", type=_FOLDER, default=".")
project_option = click.option(
    "--project", type=_FOLDER, default=".", help="Any folder in the project. Default: the current one."
)
no_project_tools = click.option(
    "--no-project-tools", is_flag=True, help="Do not load the project's own tools, which are code, from McpTools/."
)
_FLAGS = (
    click.option("--allow-edits", is_flag=True, help="Let tools change the project. Without it they can only read."),
    click.option("--allow-commands", is_flag=True, help="Let tools run editor commands."),
    click.option("--edit-while-open", is_flag=True, help="Write files even if the engine's editor may have them open."),
    click.option("--scene", metavar="PATH", help="The scene or prefab to open. Default: the editor's last scene."),
    no_project_tools,
)


def editor_flags(command: F) -> F:
    """Add the flags that `open_editor` takes."""
    for flag in reversed(_FLAGS):
        command = flag(command)
    return command


def open_editor(project: Path, *, no_project_tools: bool = False, **flags: Any) -> "Editor":
    from scenewright.app import open_project
    from scenewright.editor.options import Options

    return open_project(project, Options(project_tools=not no_project_tools, **flags))
