"""Noticing what has changed in the project, whoever changed it."""

import asyncio
import time
from collections.abc import Hashable
from contextlib import suppress
from typing import Any

from anyio import to_thread

from scenewright.editor.editor import Editor
from scenewright.errors import ToolError
from scenewright.window import console
from scenewright.window.activity import Activity

_PATIENCE_SECONDS = 0.3
_STUCK_SECONDS = 1
_LINKED_SECONDS = 3
_MOST_FILES = 64


class Watcher:
    """Watches the project. Each value under `revisions` differs once that part of the page is out of date."""

    def __init__(self, editor: Editor, activity: Activity) -> None:
        self._editor = editor
        self._activity = activity
        self._looking: asyncio.Future[None] | None = None
        self._seen: dict[str, Any] = {"project": None, "revisions": {}, "selected": [], "lastErrors": []}
        self._stamps: dict[str, Hashable] = {}
        self._saves = 0

    def watch(self, path: str) -> None:
        """Notice when a file that a page shows is saved. On the main thread."""
        self._stamps[path] = self._stamps.pop(path) if path in self._stamps else self._editor.store.stamp(path)
        if len(self._stamps) > _MOST_FILES:
            del self._stamps[next(iter(self._stamps))]

    async def look(self) -> dict[str, Any]:
        """The project's present state or, while a tool has the main thread, what was seen before it."""
        if self._looking is None or self._looking.done():
            self._looking = asyncio.ensure_future(to_thread.run_sync(self._look, abandon_on_cancel=True))
        await asyncio.wait([self._looking], timeout=_PATIENCE_SECONDS)
        return self._seen

    def _look(self) -> None:
        editor, tools = self._editor, self._editor.tools
        entries, every = console.entries(editor), tools.all()
        revisions = self._seen["revisions"] | {
            "console": _revision(len(entries), entries and entries[-1].cursor),
            "tools": _revision(*map(id, every), tools.withheld, tools.problems),
        }
        seen: dict[str, Any] = self._seen | {
            "project": editor.status(),
            "lastErrors": [each.time for each in entries if each.level == "error"][-100:],
            "ownTools": [tool.name for tool in every if not tools.built_in(tool.name)],
            "revisions": revisions,
        }
        # Waiting behind a stuck tool would hold back the console.
        if seen["project"].get("running", {}).get("seconds", 0) < _STUCK_SECONDS:
            with suppress(ToolError):
                editor.main_thread(lambda: self._look_inside(seen))
        self._seen = seen

    def _look_inside(self, seen: dict[str, Any]) -> None:
        editor, project = self._editor, seen["project"]
        steps = [(step.id, step.time, step.undone) for step in editor.store.history.steps(50)]
        stamps = {path: editor.store.stamp(path) for path in self._stamps}
        self._saves += stamps != self._stamps
        self._stamps = stamps
        files = _revision(steps, self._saves, project["playState"], project["mode"])
        # Play and a linked editor change the scene and no file.
        calls = self._activity.cursor if project["playState"] != "stopped" or project["mode"] != "files" else None
        clock = time.monotonic() // _LINKED_SECONDS if project["mode"] != "files" else None
        seen["revisions"] |= {"scene": _revision(files, calls, clock), "files": files}
        seen["selected"] = [(each.scene.path, each.id) for each in editor.selection]
        seen["playTime"] = editor.play.session and editor.play.session.time


def _revision(*parts: object) -> str:
    return f"{hash(repr(parts)):x}"
