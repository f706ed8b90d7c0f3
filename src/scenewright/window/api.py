"""What the page can ask for. Each public method is `POST /api/<name>`, and its arguments are the body's keys."""

from dataclasses import asdict
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any

import anyio
from anyio import to_thread
from pydantic import Field, validate_call

from scenewright import clients
from scenewright.editor.activity.recorder import Recorder
from scenewright.editor.capture import Level
from scenewright.editor.editor import Editor
from scenewright.errors import Forbidden, InvalidArgument, ToolError
from scenewright.features.results import Keys
from scenewright.render.compiling import require_numba
from scenewright.store.user_settings import KEYS, check_values
from scenewright.window import agents, console, inspector, places, replay, review
from scenewright.window.activity import Activity
from scenewright.window.hierarchy import Hierarchy, RowsWanted
from scenewright.window.host import Host
from scenewright.window.person import PERSON, read
from scenewright.window.versions import Versions
from scenewright.window.watching import Watcher

if TYPE_CHECKING:
    from scenewright.window.viewport import Viewport

OPEN_TO_ALL = (
    *("state", "call", "request", "connections", "messages", "scenes", "locate", "rows", "inspect", "asset"),
    *("picture", "pick", "thumbnail", "steps", "headlines", "uncommitted", "run"),
)
"""These do nothing that /rpc would not, and read the agents' requests."""
NEED_THE_TOKEN = ("undo", "redo", "settings")

_TOOLS = ("get_history", "search_tools", "set_selection", "validate_project")
_LONGEST_WAIT_SECONDS = 1
_NAMES = {key: name for name, key in KEYS.items()}


class Api:
    def __init__(self, editor: Editor, host: Host, recorder: Recorder) -> None:
        self._editor = editor
        self._host = host
        self._activity = Activity(recorder)
        self._watcher = Watcher(editor, self._activity)
        self._review = review.Review(editor, self._watcher.watch)
        self._hierarchy = Hierarchy()

    @validate_call
    async def state(self, cursor: int | None = None) -> Keys:
        """The page's state. With the cursor of the last answer, it waits a moment for news."""
        activity, preferences = self._activity, self._editor.preferences
        await to_thread.run_sync(activity.catch_up)
        if cursor == activity.cursor:
            with anyio.move_on_after(_LONGEST_WAIT_SECONDS):
                await self._host.news()
            await to_thread.run_sync(activity.catch_up)
        # Before the look, so that the page is not sent to what the look has yet to see.
        news = {"cursor": activity.cursor, "requests": activity.since(cursor or 0), "touched": activity.last_touch()}
        stored, server = preferences.stored, activity.recorder.process
        return {
            **await self._watcher.look(),
            **news,
            "server": server,
            "address": self._host.address,
            "command": clients.claude_code_command(self._host.address),
            "settings": {KEYS[name]: value for name, value in asdict(preferences.current.in_effect).items()},
            "settingsProblem": preferences.problem,
            "permissions": agents.permissions(stored, preferences.flags),
            "storedPermissions": agents.permissions(stored, {}),
            "endpointsAtStart": stored.get("auto_start", True) and stored.get("endpoints", True),
            "agents": agents.agents(activity.servers, activity.requests, stored, server),
            "recordingProblem": activity.recorder.problem,
            "run": activity.run,
        }

    @validate_call
    async def call(self, name: str, arguments: Keys) -> Any:
        if name not in _TOOLS:
            raise Forbidden(f"The page calls only {', '.join(_TOOLS)}. Scripts use /rpc.")
        result = await self._editor.call_async(name, arguments, client=PERSON)
        if name == "set_selection":
            self._host.notify()
        return result.data

    @validate_call
    async def request(self, id: str) -> Keys:
        return await to_thread.run_sync(self._activity.request, id)

    @validate_call
    async def messages(self, mildest: Level = "info", text: str = "", after: float = 0) -> Keys:
        return await to_thread.run_sync(console.messages, self._editor, mildest, text, after)

    # Scenes and what is in them

    @validate_call
    async def scenes(self) -> list[Keys]:
        return await read(self._editor, lambda: places.scenes_and_prefabs(self._editor))

    @validate_call
    async def locate(self, path: str, object: str | None = None) -> Keys:
        return await read(self._editor, lambda: places.locate(self._editor, path, object))

    @validate_call
    async def rows(self, scene: str, revision: str, wanted: RowsWanted) -> Keys:
        def listed() -> Keys:
            self._watcher.watch(self._editor.store.normalize(scene))
            return self._hierarchy.rows(self._editor.scene_at(scene).raw, revision, wanted)

        return await read(self._editor, listed)

    @validate_call
    async def inspect(self, scene: str, id: str, opened: frozenset[str] = frozenset()) -> Keys | None:
        return await read(self._editor, lambda: inspector.inspect_object(self._editor, scene, id, opened))

    @validate_call
    async def asset(self, path: str, opened: frozenset[str] = frozenset()) -> Keys:
        return await read(self._editor, lambda: inspector.inspect_asset(self._editor, path, opened))

    @validate_call
    async def picture(self, shot: Keys, revision: str, selection: list[str]) -> Keys:
        return await self._viewport.picture(shot, revision, selection)

    @validate_call
    async def pick(self, shot: Keys, revision: str, x: int, y: int) -> Keys:
        return await self._viewport.pick(shot, revision, x, y)

    @validate_call
    async def thumbnail(self, path: str) -> str:
        return await self._viewport.thumbnail(path)

    @validate_call
    async def run(self) -> Keys:
        return await read(self._editor, lambda: replay.outline(self._editor, self._activity.read_run()))

    # History

    @validate_call
    async def steps(self, limit: Annotated[int, Field(ge=0)]) -> Keys:
        return await read(self._editor, lambda: self._review.steps(limit))

    @validate_call
    async def headlines(self, steps: list[int]) -> dict[int, Keys]:
        return await read(self._editor, lambda: self._review.headlines(steps))

    @validate_call
    async def uncommitted(self) -> Keys:
        return await read(self._editor, lambda: review.uncommitted(self._editor))

    @validate_call
    async def undo(self, step: int) -> Any:
        """The page names the step that it shows, since an agent may have made another meanwhile."""
        return await self._replay("undo", {"step": step})

    @validate_call
    async def redo(self, step: int) -> Any:
        await read(self._editor, lambda: self._review.check_next_redo(step))
        return await self._replay("redo", {})

    # Setup

    @validate_call
    async def connections(self) -> list[Keys]:
        root, address = self._editor.root, self._host.address
        return [
            {"id": id, "title": each.title, "file": str(each.path(root)), "texts": each.configurations(root, address)}
            for id, each in clients.CLIENTS.items()
        ]

    @validate_call
    async def settings(self, values: Keys) -> Keys:
        chosen = {_NAMES.get(key, key): value for key, value in values.items()}
        check_values(chosen)
        preferences, unsaved = self._editor.preferences, None

        def save() -> None:
            nonlocal unsaved
            try:
                preferences.change(**chosen)
            except ToolError as error:  # A broken file must not keep anyone from turning edits off.
                preferences.override(**chosen)
                unsaved = str(error)

        if "port" not in chosen:
            save()
        elif chosen["port"]:
            self._host.move_to(chosen["port"], save)
        else:
            raise InvalidArgument("A port is a whole number from 1 to 65535.")
        self._host.notify()
        return {"address": self._host.address, "unsaved": unsaved}

    async def _replay(self, name: str, arguments: Keys) -> Any:
        result = await self._editor.call_async(name, arguments, client=PERSON)
        self._host.notify()
        return result.data

    @cached_property
    def _viewport(self) -> "Viewport":
        require_numba()
        from scenewright.window.viewport import Viewport  # It loads numpy.

        return Viewport(self._editor, Versions(self._editor, self._activity))
