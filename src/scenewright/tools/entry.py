"""The entry points: the few tools that a client lists, through which it finds and runs all others."""

from typing import Annotated, Literal

from scenewright import Editor, InvalidArgument, Json
from scenewright.editor.capture import LEVELS, Level
from scenewright.editor.requests import MAX_CALLS, Batch, BatchCall, Request
from scenewright.toolkit.cap import MAX_CHARACTERS
from scenewright.toolkit.declare import Marker
from scenewright.toolkit.limits import MaxLength
from scenewright.toolkit.result import to_json_text
from scenewright.toolkit.tool import Tool

# These need nothing of the main thread, so they answer even while a tool is stuck.
beside_main_thread = Marker("read-only", "anywhere")
forwarding = Marker("edits", "forwards")
forwarding_reads = Marker("read-only", "forwards")

# A page that the size cap had to cut would lose its newest entries, and its cursor would skip them.
_CONSOLE_CHARACTERS = MAX_CHARACTERS - 1_000
_MOST_ABSENT = 20


@beside_main_thread(scene=False)
def search_tools(editor: Editor, query: str = "", limit: int = 5, offset: int = 0) -> dict[str, Json]:
    """Find the tools for a job. Start here: most tools are not listed, and a project adds its own.

    Returns the best first, each with the schema of the arguments to give call_tool. If the job is one that no tool
    does, noTool says so.

    Args:
        query: What you want to do, in your own words. Empty lists all.
        limit: How many tools with schemas, max 100. Default 2 for agents, else 5.
        offset: How many to skip.
    """
    from scenewright.toolkit.search import unoffered  # A one-shot call does not load the stemmer.

    if limit < 0 or offset < 0:
        raise InvalidArgument("limit and offset cannot be negative.")
    found = editor.tools.search(query)
    page = found[offset : offset + min(limit, 100)]
    result: dict[str, Json] = {
        "tools": [_described(tool) for tool in page],
        "total": len(found),
        "offset": offset,
        "hasMore": offset + len(page) < len(found),
    }
    absent = editor.tools.search_absent(query, offset + limit)
    if absent and (supply := editor.tools.supply):
        named = [{"name": tool.name, "description": tool.description} for tool in absent[:_MOST_ABSENT]]
        result = {"needsEditor": {"tools": named, "why": supply.supplier.why_absent()}, **result}
    if answer := unoffered(query, [*found, *absent]):
        result = {"noTool": answer, **result}
    elif not found and not absent:
        result["hint"] = "Nothing matches. Try other words, or browse with list_toolsets."
    return result | _not_loaded(editor)


@beside_main_thread(scene=False)
def list_toolsets(editor: Editor) -> dict[str, Json]:
    """List the groups of tools, with the names of the tools in each. describe_toolset shows one in full."""
    toolsets = [
        {"name": toolset.name, "description": toolset.description, "tools": [tool.name for tool in tools]}
        for toolset, tools in editor.tools.toolsets().items()
    ]
    return {"toolsets": toolsets} | _not_loaded(editor)


@beside_main_thread(scene=False)
def describe_toolset(editor: Editor, name: str, offset: int = 0) -> dict[str, Json]:
    """Show every tool of one toolset, with its description and the schema of its arguments.

    Args:
        name: The toolset, from list_toolsets.
        offset: How many of its tools to skip.
    """
    toolset, tools = editor.tools.toolset(name)
    described = [_described(tool) for tool in tools[max(offset, 0) :]]
    return {"name": toolset.name, "description": toolset.description, "tools": described, "total": len(tools)}


@forwarding
def call_tool(name: str, arguments: dict[str, Json] | None = None, dry_run: bool = False) -> Request:
    """Run any tool that search_tools finds, and return its result. An edit is one undo step.

    It is saved at once, unless its result says saved: false.

    Args:
        name: The tool.
        arguments: Its arguments.
        dry_run: Change nothing, and return {result, diff}; in a linked editor, {result, changes}. Default false.
    """
    return Request(name, arguments, dry_run)


@forwarding_reads
def call_read_only_tool(name: str, arguments: dict[str, Json] | None = None) -> Request:
    """Run a tool that is marked readOnly, such as scene_tree, without needing approval. Refuses any other tool.

    Args:
        name: The tool.
        arguments: Its arguments.
    """
    return Request(name, arguments, read_only=True)


@forwarding
def call_tools(
    calls: Annotated[list[BatchCall], MaxLength(MAX_CALLS)], dry_run: bool = False, scene: str | None = None
) -> Batch:
    """Run many tools in order, as one transaction and one undo step: if a call fails, nothing changes.

    Returns {results}, one for each call. Use it for bulk edits, and for steps that need each other's ids.

    Args:
        calls: The calls. Repeats count towards the limit.
        dry_run: Change nothing, and return {result, diff}; in a linked editor, {result, changes}. Default false.
        scene: The scene or prefab path for calls that name none. Default: the open scene.
    """
    if not calls:
        raise InvalidArgument(f"calls is empty. Give from 1 to {MAX_CALLS:,} objects of the form {{name, arguments}}.")
    return Batch(calls, dry_run, scene)


@beside_main_thread(scene=False)
def editor_status(editor: Editor) -> dict[str, Json]:
    """Show the project, its engine, the open scene, whether edits are allowed, and any tool that is still running."""
    from scenewright.tools._analysis import project_faults

    for fault in project_faults(editor):
        editor.warn(fault)
    return editor.status()


@beside_main_thread(scene=False)
def read_console(
    editor: Editor,
    limit: int = 50,
    minimum_level: Literal[Level, "trace", "warn"] = "info",
    filter: str = "",
    since: int | None = None,
) -> dict[str, Json]:
    """Read the log: the engine's compile errors and messages, animation events, tools' errors and what they printed.

    Returns the newest entries, oldest first, with repeats folded, and a cursor. A compile error has its file and line.

    Args:
        limit: How many entries. Default 50, max 500.
        minimum_level: Leave out anything milder.
        filter: Only entries whose message or source contains this, in any case.
        since: The cursor of an earlier read, to get what came after it.
    """
    if limit < 0:
        raise InvalidArgument("limit cannot be negative.")
    editor.tools.refresh(is_asked=False)
    editor.console.follow(editor.engine)
    entries, cursor = editor.console.read(max(since or 0, 0))
    least: Level = "debug" if minimum_level == "trace" else "warning" if minimum_level == "warn" else minimum_level
    levels, wanted = LEVELS[LEVELS.index(least) :], filter.casefold()
    found = [e for e in entries if e.level in levels and wanted in f"{e.message}\n{e.source}".casefold()]
    # Reading on from a cursor must skip nothing; otherwise the newest matter most.
    page: list[Json] = []
    room = _CONSOLE_CHARACTERS
    for entry in reversed(found) if since is None else found:
        shown = {"level": entry.level, "message": entry.message, "source": entry.source, "count": entry.count}
        if entry.file:
            shown |= {"file": entry.file, "line": entry.line}
        room -= len(to_json_text(shown)) + 1
        if len(page) >= min(limit, 500) or room < 0:
            break
        page.append(shown)
    has_more = since is not None and 0 < len(page) < len(found)
    return {
        "entries": page[::-1] if since is None else page,
        "cursor": found[len(page) - 1].cursor if has_more else cursor,
        "total": len(found),
    } | ({"hasMore": True} if has_more else {})


def _described(tool: Tool) -> dict[str, Json]:
    return {
        "name": tool.name,
        "description": tool.description,
        "inputSchema": tool.input_schema,
        "readOnly": tool.read_only,
        "toolset": tool.toolset.name,
    } | ({"outputSchema": tool.output_schema} if tool.output_schema else {})


def _not_loaded(editor: Editor) -> dict[str, Json]:
    if withheld := editor.tools.withheld:
        return {"projectTools": withheld}
    problems = [str(problem) for problem in editor.tools.problems]
    more = [f"And {len(problems) - 10} more, in read_console."] if len(problems) > 10 else []
    return {"loadErrors": problems[:10] + more} if problems else {}
