"""The reasons for which a call is refused."""

from collections.abc import Sequence

from scenewright.editor.call import Call
from scenewright.editor.project import Project
from scenewright.editor.requests import Request
from scenewright.errors import Conflict, Forbidden, InvalidArgument, ToolError
from scenewright.toolkit.declare import Access
from scenewright.toolkit.tool import Tool

_RANK: dict[Access, int] = {"read-only": 0, "state": 1, "edits": 2}


def check_offered(project: Project, tool: Tool) -> None:
    if not project.offers(tool):
        ability = getattr(tool.declared.needs, "__name__", "an ability")
        raise ToolError(
            f"{tool.name} is not available: it needs {ability}, which this {project.engine.name} project does not "
            "have. search_tools finds the tools that work here."
        )


def check_allowed(project: Project, tool: Tool) -> None:
    if tool.declared.command and not project.options.allow_commands:
        ways = project.preferences.ways_to_turn_on("allow_commands")
        raise Forbidden(f"{tool.name} is a command, and commands are disabled. {ways}")
    if tool.access == "edits" and not project.options.allow_edits:
        raise Forbidden(
            f"{tool.name} edits the project, and edits are disabled, dry runs included. "
            + project.preferences.ways_to_turn_on("allow_edits")
        )


def check_still_allowed(project: Project, call: Call) -> None:
    """Refuse an edit that is about to be kept, if a person turned edits off while it ran."""
    if not call.by_person and not project.options.allow_edits:
        raise Forbidden(
            f"Edits were turned off while {call.name} was running, so nothing was changed. Only a person can turn "
            "them on again."
        )


def check_read_only(request: Request, tool: Tool) -> None:
    if request.read_only and not tool.read_only:
        raise Forbidden(f"{tool.name} is not read-only. Run it with call_tool.")


def check_nested(access: Access, tool: Tool) -> None:
    if _RANK[tool.access] > _RANK[access]:
        raise Forbidden(f"A {access} tool cannot call {tool.name}, which changes more. Declare it with @tool.")


def check_undoable(tool: Tool) -> None:
    if not tool.declared.undoable and tool.runs_in_editor:
        raise InvalidArgument(f"{tool.name} runs in the editor, in no dry run or batch. Run it alone with call_tool.")
    if not tool.declared.undoable:
        raise InvalidArgument(
            f"{tool.name} has effects that cannot be undone, so it runs in no dry run or batch. "
            "Run it alone with call_tool."
        )


def check_not_held(project: Project, paths: Sequence[str]) -> None:
    if not project.given.edit_while_open and (reason := project.engine.held_by_editor(paths)):
        way_out = "" if "--edit-while-open" in reason else " Close it there, or have a person pass --edit-while-open."
        raise Conflict(f"{reason}{way_out} Nothing was changed.")
