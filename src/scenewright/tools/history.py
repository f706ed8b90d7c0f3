"""Undo, redo and the list of edits. History outlasts the server, and all clients of a project share it."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

from scenewright import Editor, Json, Result, tool
from scenewright.errors import Conflict, InvalidArgument, NotFound, listing
from scenewright.scene.replay_guard import ReplayGuard
from scenewright.store.history import Watcher
from scenewright.store.steps import Step

_MOST_STEPS = 200
_MOST_FILES = 20
_PAGE_CHARACTERS = 30_000


@tool(scene=False)
def undo(editor: Editor, steps: int = 1, step: int | None = None, force: bool = False) -> dict[str, Json]:
    """Undo the latest edits, whichever client made them, and restore their files byte for byte.

    Refuses, naming the file, if that has changed since. get_history lists the steps; redo reverts an undo.

    Args:
        steps: How many of the latest steps to take back.
        step: Take back only the step with this number, from an edit's result or get_history.
        force: Go ahead even if that removes an asset, or a part of a prefab, that is or may be in use.
    """
    replay = partial(editor.store.history.undo, steps, step)
    return {"undone": _replayed(editor, _guarded(editor, replay, "undo", force), steps, "undo")}


@tool(scene=False)
def redo(editor: Editor, steps: int = 1, force: bool = False) -> dict[str, Json]:
    """Redo what undo took back. Any new edit ends the chance to.

    Args:
        steps: How many undone steps to apply again, the last undone first.
        force: Go ahead even if that removes an asset, or a part of a prefab, that is or may be in use.
    """
    replay = partial(editor.store.history.redo, steps)
    return {"redone": _replayed(editor, _guarded(editor, replay, "redo", force), steps, "redo")}


@tool.read_only(scene=False)
def get_history(editor: Editor, limit: int = 20, offset: int = 0, step: int | None = None) -> dict[str, Json]:
    """List recent edits, newest first: each step's number, tool, client, time and changed files.

    Pass a step's number to undo to take back that one alone.

    Args:
        limit: How many steps to list, at most 200.
        offset: How many of the newest to skip.
        step: Show only this step, with a summary of the objects and properties that it changed, and its diff.
    """
    if limit < 0 or offset < 0:
        raise InvalidArgument("limit and offset cannot be negative.")
    history = editor.store.history
    if step is not None:
        return {"steps": [_in_detail(editor, history.step(step))], "total": history.count()}
    steps = history.steps(min(limit, _MOST_STEPS), offset)
    return {"steps": [_described(step) | {"undone": step.undone} for step in steps], "total": history.count()}


@tool.read_only(scene=False, by_name=True)
def get_full_result(editor: Editor, id: str, key: str, offset: int = 0) -> Result:
    """Read the whole of a diff or list that an edit's or a dry run's result says was shortened.

    Args:
        id: The id that the result gives under shortened.
        key: Which part, such as diff.
        offset: How many characters to skip.
    """
    if (texts := editor.full_results.get(id)) is None:
        raise NotFound(f"No result '{id[:80]}' is kept. Repeat a dry run; for a saved edit, give get_history its step.")
    if key not in texts:
        raise NotFound(f"'{key[:80]}' was not shortened in that result. These were: {', '.join(texts)}.")
    if not 0 <= offset <= (total := len(texts[key])):
        raise InvalidArgument(f"offset must be from 0 to {total}.")
    page = Result.text(texts[key][offset : (end := offset + _PAGE_CHARACTERS)])
    return page.with_text(f"It has {total:,} characters. Go on with offset {end}.") if end < total else page


def _in_detail(editor: Editor, step: Step) -> dict[str, Json]:
    from scenewright.features.analysis.diff import summary
    from scenewright.store.diff import unified_diff

    described = _described(step) | {"undone": step.undone}
    try:
        changes = editor.store.history.changes(step)
    except Conflict as error:
        return described | {"gap": str(error)}
    return described | {"summary": summary(editor.engine, changes), "diff": unified_diff(changes)}


def _guarded(editor: Editor, replay: Callable[[Watcher | None], list[Step]], verb: str, force: bool) -> list[Step]:
    guard = ReplayGuard(editor.engine, editor.store, verb)
    steps = replay(None if force else guard.note)
    guard.judge()
    return steps


def _replayed(editor: Editor, steps: list[Step], asked: int, verb: str) -> list[Json]:
    if len(steps) < asked:
        editor.warn(f"There {'was' if len(steps) == 1 else 'were'} only {len(steps)} to {verb}, not {asked}.")
    trashed = [path for step in steps for path in step.trashed if not editor.store.stamp(path)]
    if trashed and verb == "undo":
        editor.warn(f"undo cannot bring back {listing(trashed, 3)}. Ask a person to restore from the system's trash.")
    return [_described(step) for step in steps]


def _described(step: Step) -> dict[str, Json]:
    described: dict[str, Json] = {
        "step": step.id,
        "tool": step.tool,
        "client": step.client,
        "time": datetime.fromtimestamp(step.time, UTC).isoformat(timespec="seconds"),
        "files": [*step.files[:_MOST_FILES]],
    }
    if len(step.files) > _MOST_FILES:
        described["fileCount"] = len(step.files)
    if step.mark:
        described["inEditor"] = step.mark
    if step.trashed:
        described["trashed"] = [*step.trashed[:_MOST_FILES]]
    if not step.undoable:
        described["undoable"] = False
    return described
