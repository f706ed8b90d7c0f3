"""`scenewright tools`."""

import shutil
import sys
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from scenewright.cli.project import no_project_tools, open_editor, project_option

if TYPE_CHECKING:
    from scenewright.toolkit.tool import Tool

_BEST = 5


@click.command()
@click.argument("query", nargs=-1)
@project_option
@no_project_tools
def tools(query: tuple[str, ...], project: Path, no_project_tools: bool) -> None:
    """List a project's tools, or search them.

    QUERY is a tool's name, or what you want to do. The best matches are shown with their arguments.

    \b
      scenewright tools
      scenewright tools make the door a child of the wall
    """
    with open_editor(project, no_project_tools=no_project_tools) as editor:
        registry = editor.tools
        lines = _matches(registry.search(" ".join(query))[:_BEST]) if query else _overview(registry.all())
        click.echo("\n".join(lines).strip() or "No tool matches. `scenewright tools` lists them all.")
        for problem in registry.problems:
            click.echo(f"Warning: {problem}", err=True)


def type_name(schema: dict[str, Any]) -> str:
    """A parameter's type in a few words."""
    if "enum" in schema:
        return " | ".join(map(str, schema["enum"]))
    if schema.get("type") == "array":
        return f"list of {type_name(schema['items'])}"
    return str(schema.get("type", "any"))


def _overview(every: Sequence["Tool"]) -> Iterator[str]:
    longest = max(len(tool.name) for tool in every)
    for toolset in dict.fromkeys(tool.toolset.name for tool in every):
        yield "\n" + click.style(toolset, bold=True)
        for tool in (tool for tool in every if tool.toolset.name == toolset):
            start = f"  {tool.name:<{longest}}  {tool.access:<9}  "
            summary = " ".join(tool.description.partition("\n\n")[0].split())
            room = max(shutil.get_terminal_size().columns - len(start), 30)
            yield start + (textwrap.shorten(summary, room, placeholder="...") if sys.stdout.isatty() else summary)


def _matches(found: Sequence["Tool"]) -> Iterator[str]:
    width = min(shutil.get_terminal_size().columns, 120)
    for tool in found:
        yield f"\n{click.style(tool.name, bold=True)} ({tool.access})"
        yield textwrap.fill(" ".join(tool.description.split()), width, initial_indent="  ", subsequent_indent="  ")
        for name, schema in tool.input_schema.get("properties", {}).items():
            required = ", required" if name in tool.input_schema.get("required", ()) else ""
            line = f"{name} ({type_name(schema)}{required})  {schema.get('description', '')}"
            yield textwrap.fill(line, width, initial_indent="    ", subsequent_indent="        ")
