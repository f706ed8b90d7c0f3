"""What the server says of itself and its project. None of it waits for a running tool."""

from functools import cache
from importlib import metadata
from typing import Any

from scenewright.editor.editor import Editor

NAME = "scenewright"
CAPABILITIES = {"tools": {"listChanged": True}, "resources": {"subscribe": False, "listChanged": False}}

_LONGEST_NAME = 60  # Clients cut instructions at 2 KB, and the project's name must not crowd out the conventions.
_WORKFLOW = """\
Most tools are not listed: find one with search_tools, then run it with call_tool (call_read_only_tool if it only \
reads). Start with scene_tree. call_tools runs many calls as one step, all or nothing.
An edit is saved to the project's files at once. dryRun shows its diff first, and undo takes it back.
Name an object by id, path or name; ids survive renames and restarts. Scene tools take an optional scene (a scene or \
prefab path) and otherwise use the open one. Lists page with limit and offset."""


@cache
def version() -> str:
    return metadata.version(NAME)


def instructions(editor: Editor) -> str:
    name = str(editor.status()["projectName"])[:_LONGEST_NAME]
    return f'Scenewright reads and edits the game project "{name}".\n{_WORKFLOW}\n{editor.engine.conventions}'


def health(editor: Editor, sse_clients: int) -> dict[str, Any]:
    ours = {"status": "ok", "server": NAME, "version": version(), "transport": "http", "sseClients": sse_clients}
    return ours | editor.status() | ours
