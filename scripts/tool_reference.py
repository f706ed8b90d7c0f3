"""Writes docs/tools.md from the tools themselves: `uv run python -m scripts.tool_reference`."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from scenewright import open_project
from scenewright.cli.tools import type_name
from scenewright.toolkit.tool import Tool, Toolset
from tests.projects import sbox_project, unity_project

PAGE = Path(__file__).parent.parent / "docs/tools.md"

_ENGINES = {"Unity": unity_project, "s&box": sbox_project}
_HEAD = """\
# Tools

<!-- Generated from the tools' signatures and docstrings by `uv run python -m scripts.tool_reference`. -->

Agents are shown the `entry` toolset and find the rest with `search_tools`. Any tool can be called by name, listed or
not. Names of tools and arguments match in any case, with or without underscores. A tool is *read-only*, changes the
process's *state*, or *edits* the project, which needs `--allow-edits`. Required arguments are in bold.
"""


def render(folder: Path) -> str:
    toolsets: dict[Toolset, dict[str, Tool]] = {}
    schemas: dict[str, dict[str, dict]] = {}
    for engine, make_project in _ENGINES.items():
        with open_project(make_project(folder / engine)) as editor:
            for toolset, tools in editor.tools.toolsets().items():
                for tool in tools:
                    toolsets.setdefault(toolset, {}).setdefault(tool.name, tool)
                    schemas.setdefault(tool.name, {})[engine] = tool.input_schema
    lines = [_HEAD, "| Toolset | Tools |", "|---|---|"]
    for toolset, tools in toolsets.items():
        lines.append(f"| {toolset.name} | {', '.join(f'[{name}](#{name})' for name in tools)} |")
    for toolset, tools in toolsets.items():
        lines += ["", f"## {toolset.name}", "", _as_text(toolset.description)]
        for name, tool in tools.items():
            lines += _section(tool, schemas[name])
    return "\n".join(lines) + "\n"


def _section(tool: Tool, schemas: dict[str, dict]) -> Iterator[str]:
    only = "" if len(schemas) == len(_ENGINES) else f", {next(iter(schemas))} only"
    properties = {}
    for engine, schema in schemas.items():
        for name, member in schema["properties"].items():
            is_shared = all(name in other["properties"] for other in schemas.values())
            marked = member | {"description": f"*{engine} only.* {member.get('description', '')}"}
            properties.setdefault(name, member if is_shared else marked)
    yield from ["", f"### {tool.name}", "", f"*{tool.access}{only}.* {_as_text(tool.description)}"]
    if rows := list(_rows(tool.input_schema | {"properties": properties})):
        yield from ["", "| Argument | Type | Meaning |", "|---|---|---|", *rows]


def _rows(schema: dict, prefix: str = "") -> Iterator[str]:
    for name, member in schema.get("properties", {}).items():
        shown = f"**`{prefix}{name}`**" if name in schema.get("required", ()) else f"`{prefix}{name}`"
        cells = (shown, type_name(member), " ".join(_as_text(member.get("description", "")).split()))
        yield "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
        if "items" in member:
            yield from _rows(member["items"], f"{prefix}{name}[].")


def _as_text(text: str) -> str:
    """Keep Markdown from reading `<name>` as a tag, outside code spans."""
    return "`".join(part if at % 2 else part.replace("<", "&lt;") for at, part in enumerate(text.split("`")))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        PAGE.write_bytes(render(Path(temporary)).encode())
