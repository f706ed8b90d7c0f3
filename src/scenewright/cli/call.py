"""`scenewright call`."""

import gc
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from scenewright.cli.progress import progress_bar
from scenewright.cli.project import editor_flags, open_editor, project_option
from scenewright.errors import InvalidArgument, ToolError
from scenewright.formats.text import decoded

if TYPE_CHECKING:
    from scenewright.editor.console import Console
    from scenewright.toolkit.result import Result


@click.command(add_help_option=False)
@click.argument("tool", metavar="TOOL", required=False)
@click.argument("pairs", metavar="[KEY=VALUE]...", nargs=-1)
@click.option("--json", "as_json", metavar="ARGS", help="Arguments as a JSON object; @FILE reads a file, - stdin.")
@project_option
@click.option("--dry-run", is_flag=True, help="Show the result and the diff, and change nothing.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Where to save the result's image.")
@editor_flags
@click.option("-h", "--help", "wants_help", is_flag=True, help="Show this message, or with TOOL that tool's arguments.")
def call(
    tool: str | None,
    pairs: tuple[str, ...],
    as_json: str | None,
    project: Path,
    dry_run: bool,
    out: Path | None,
    wants_help: bool,
    **flags: Any,
) -> None:
    """Run one tool, with no server.

    The result goes to stdout. An error goes to stderr, with exit code 1. `scenewright tools` lists the tools.

    \b
      scenewright call scene_tree depth=1
      scenewright call set_transform target=Door position=0,1,5 --allow-edits
      scenewright call undo --allow-edits
    """
    from scenewright.editor.activity.starting import record_activity

    if wants_help:
        click.echo(_help(tool, project, flags))
        return
    if tool is None:
        raise click.UsageError("Name a TOOL. `scenewright tools` lists them.")
    arguments = _json_arguments(as_json) | _pair_arguments(pairs)
    if out is not None and not out.parent.is_dir():
        raise InvalidArgument(f"--out names the folder {out.parent}, which does not exist.")
    with open_editor(project, **flags) as editor:
        found = editor.tools.find(tool)
        if found.access == "state":
            raise InvalidArgument(
                f"{found.name} changes only what a running process remembers, so on its own it does nothing. Put it in "
                "call_tools with the calls that need it, or use `scenewright serve`. --scene chooses a scene."
            )
        record_activity(editor, is_server=False)
        try:
            with progress_bar(found.name) as report:
                result = editor.call(tool, arguments, client="scenewright call", dry_run=dry_run, on_progress=report)
        except ToolError as error:
            _show_console(editor.console, str(error))
            raise
        _show_console(editor.console)
        _show(result, out)
    gc.freeze()


def _help(tool: str | None, project: Path, flags: dict[str, Any]) -> str:
    from scenewright.cli.tools import described

    if tool is None:
        return click.get_current_context().get_help()
    with open_editor(project, **flags) as editor:
        return described([editor.tools.find(tool)])


def _json_arguments(given: str | None) -> dict[str, Any]:
    if given is None:
        return {}
    if given == "-" or given.startswith("@"):
        name, advice = "--json's input" if given == "-" else given[1:], ""
        text = _json_text(given, name)
    else:
        name, text = "--json", given
        advice = " A file needs an @, as in --json @calls.json. If your shell drops quotes, use a file or KEY=VALUE."
    try:
        arguments = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InvalidArgument(f"{name} is not JSON: {error}.{advice}") from None
    if not isinstance(arguments, dict):
        raise InvalidArgument('--json takes an object of arguments, such as {"target": "Door"}.')
    return arguments


def _json_text(given: str, name: str) -> str:
    try:
        source = decoded(sys.stdin.buffer.read() if given == "-" else Path(given[1:]).read_bytes())
    except OSError as error:
        raise InvalidArgument(f"--json cannot read {name}: {error.strerror}.") from None
    if source.is_guess:
        raise InvalidArgument(f"{name} is not UTF-8, so its letters cannot be read for certain. Save it as UTF-8.")
    return source.text


def _pair_arguments(pairs: tuple[str, ...]) -> dict[str, str]:
    """Values stay text: the tool's parameter decides whether `1`, `true` or `[1,2]` is more than that."""
    arguments: dict[str, str] = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not key or not equals:
            raise InvalidArgument(f"{pair!r} is not KEY=VALUE. Put quotes around a value that holds spaces.")
        if key in arguments:
            raise InvalidArgument(f"{key} is given twice. Write a list as JSON: {key}=[1,2].")
        arguments[key] = value
    return arguments


def _show_console(console: "Console", failure: str = "") -> None:
    """The console ends with the process, and what a tool printed or its traceback would end with it."""
    for entry in console.read()[0]:
        # The engine's log outlives the process, and is only here as read_console's result.
        if entry.source.endswith(".log") or (entry.level == "error" and failure.startswith(entry.message.rstrip("."))):
            continue
        if text := entry.message.removeprefix(failure).strip():
            print(f"[{entry.source}] {text}" + (f" (x{entry.count})" if entry.count > 1 else ""), file=sys.stderr)


def _show(result: "Result", out: Path | None) -> None:
    from scenewright.toolkit.result import Value

    images = 0
    for part in result.parts:
        if isinstance(part, Value):
            print(json.dumps(part.json, ensure_ascii=False, indent=2 if sys.stdout.isatty() else None))
        elif part["type"] == "text":
            print(part["text"])
        elif part["type"] != "image":
            print(json.dumps(part, ensure_ascii=False))
        elif out is None:
            print("The result holds an image. Save it with --out FILE.", file=sys.stderr)
        else:
            images += 1
            _save(part["data"], out if images == 1 else out.with_stem(f"{out.stem}-{images}"))
    if out is not None and not images:
        print(f"The result holds no image, so {out} was not written.", file=sys.stderr)


def _save(encoded: str, path: Path) -> None:
    from base64 import b64decode

    try:
        path.write_bytes(b64decode(encoded))
    except OSError as error:
        raise ToolError(f"The tool ran, but its image cannot be saved as {path}: {error.strerror}.") from None
    print(f"Saved {path}", file=sys.stderr)
