"""The object through which everything reaches an open project."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from contextvars import copy_context
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from scenewright.editor.call import Call, OnProgress, Selection
from scenewright.editor.console import Console
from scenewright.editor.options import Options
from scenewright.editor.play.mode import PlayMode
from scenewright.editor.preferences import Preferences
from scenewright.editor.project import Project
from scenewright.editor.requests import Request
from scenewright.errors import Forbidden, InvalidArgument, NotFound, ToolError
from scenewright.scene.abilities.attached import Attached
from scenewright.scene.abilities.live import Live
from scenewright.scene.assets import Assets
from scenewright.scene.handles import GameObject, SceneHandle
from scenewright.scene.protocols import Engine
from scenewright.store.project_store import Store
from scenewright.toolkit.declare import Access
from scenewright.toolkit.registry import Registry
from scenewright.toolkit.result import FullResults, Result
from scenewright.values import Json
from scenewright.values.masking import masked_text

if TYPE_CHECKING:
    from scenewright.editor.dispatch import Dispatcher

T = TypeVar("T")


class Editor:
    """An open project. `open_project` returns one to call tools with; a tool is handed one that knows its call."""

    def __init__(
        self,
        dispatcher: "Dispatcher",
        call: Call | None = None,
        access: Access = "read-only",
        scene: str | None = None,
    ) -> None:
        self._dispatcher = dispatcher
        self._project: Project = dispatcher.project
        self._call = call
        self._access = access
        self._scene_path = scene
        self._context = copy_context()

    # From any thread.

    @property
    def root(self) -> Path:
        """The project's folder."""
        return self._project.store.root

    @property
    def options(self) -> Options:
        return self._project.options

    @property
    def preferences(self) -> Preferences:
        """The user's settings for this project. A tool may read them, and cannot change them."""
        return self._project.preferences

    @property
    def console(self) -> Console:
        return self._project.console

    @property
    def full_results(self) -> FullResults:
        """What was left out of the latest results that agents got."""
        return self._project.full_results

    @property
    def tools(self) -> Registry:
        return self._project.tools

    @property
    def dry_run(self) -> bool:
        """Whether this call's edits will only be shown."""
        return self._call is not None and self._call.dry_run

    def status(self) -> dict[str, Json]:
        """What editor_status says. It never waits for a running tool."""
        return self._project.status()

    def warn(self, text: str) -> None:
        """Add a line to this call's `warnings`."""
        if call := self._live_call:
            call.warn(text)
        else:
            self.console.warning(text)

    def progress(self, done: float, total: float | None = None, message: str | None = None) -> None:
        """Tell the client how far the call has come. Raises if it was cancelled, which is how a long loop ends."""
        if self._call:
            self._call.check_wanted()
        # In a batch, progress counts calls; a tool's own figures would make it jump back.
        if (call := self._live_call) and call.on_progress and call.progress_of in (None, self):
            call.on_progress(done, total, message and masked_text(message))

    def main_thread(self, function: Callable[[], T]) -> T:
        """Run a function on the main thread, and wait for its result.

        While the tool that owns this editor is running, it is part of that call. Afterwards it can only read.
        """
        if self._project.main.is_current:
            return function()
        return self._dispatcher.visit(self._live_call, lambda: self._context.copy().run(function))

    def call(
        self,
        name: str,
        /,
        arguments: Mapping[str, Json] | str | None = None,
        *,
        client: str = "",
        dry_run: bool = False,
        on_progress: OnProgress | None = None,
        **named: Json,
    ) -> Result:
        """Run a tool, with its arguments as a dict or as keywords; the result's `data` is its JSON.

        A failure is a ToolError. Inside a tool, it joins that tool's call.
        """
        if named and arguments is not None:
            raise InvalidArgument(f"Give the arguments of {name} as a dict or as keywords, not both.")
        request = Request(name, named or arguments, dry_run)
        if call := self._live_call:
            return self.main_thread(lambda: self._dispatcher.nested(call, request, self._access, self._scene_path))
        if self._project.main.is_current:
            raise ToolError("On the main thread, only the editor that a running tool was given can call tools.")
        return self._dispatcher.call(Call(name, client, on_progress), request)

    async def call_async(
        self,
        name: str,
        arguments: Mapping[str, Json] | str | None = None,
        *,
        client: str = "",
        dry_run: bool = False,
        on_progress: OnProgress | None = None,
        transport: str = "",
    ) -> Result:
        """`call`, for a server. Cancelling the task cancels the call. `on_progress` runs on the tool's thread."""
        if self._live_call or self._project.main.is_current:
            return self.call(name, arguments, dry_run=dry_run)
        call = Call(name, client, on_progress, transport)
        return await self._dispatcher.call_async(call, Request(name, arguments, dry_run))

    def close(self) -> None:
        if self._project.recorder:
            self._project.recorder.close()
        self._project.main.close(self._project.close)
        self._project.tools.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    # On the main thread.

    @property
    def engine(self) -> Engine:
        return self._project.engine

    def ability(self, protocol: Callable[..., T]) -> T:
        """The engine's implementation of the protocol that a tool names in `needs`."""
        found = self.engine.ability(protocol)
        if found is None:
            raise ToolError(f"This {self.engine.name} project does not have {protocol.__name__}.")
        return found

    @property
    def live(self) -> Live | None:
        """The engine's editor, if it is open and linked."""
        self._check_thread()
        return self._project.live

    @property
    def attached(self) -> Attached | None:
        """The engine's editor, if it is open and is reached through tools of its own, as that of s&box is."""
        self._check_thread()
        return self._project.attached

    @property
    def store(self) -> Store:
        """The project's files. What a tool writes here is part of its undo step."""
        self._check_thread()
        return self._project.store

    @property
    def play(self) -> PlayMode:
        self._check_thread()
        return self._project.play

    @property
    def assets(self) -> Assets:
        self._check_thread()
        return self._project.assets

    @property
    def scene(self) -> SceneHandle:
        """The scene that the `scene` argument names, else the open one."""
        path = (
            self.scene_at(self._scene_path).path
            if self._scene_path
            else self._open_path(for_edit=self._access == "edits")
        )
        if path is None:
            raise NotFound("The project has no scene. Make one with create_scene, or pass a prefab's path as `scene`.")
        if call := self._live_call:
            call.scene = path
        return SceneHandle(self.engine, path)

    @property
    def open_scene_path(self) -> str | None:
        return self._open_path(for_edit=False)

    def scene_at(self, path: str) -> SceneHandle:
        """Any scene or prefab, without making it the open one."""
        return SceneHandle(self.engine, self.engine.scene(self.store.normalize(path)).path)

    def open_scene(self, path: str) -> SceneHandle:
        """Make a scene or prefab the open one, if the call succeeds."""
        call = self._live_call
        if call is None or self._access == "read-only":
            raise Forbidden("A read-only tool cannot open a scene. editor.scene_at(path) reads any scene.")
        scene = self.scene_at(path)
        if self._selected and scene.path != self.open_scene_path:
            here = {path for path in dict(self._selected) if scene.path in (path, self.store.moved_to(path))}
            call.selected = tuple((scene.path, id) for path, id in self._selected if path in here)
        call.opened = scene.path
        return scene

    @property
    def selection(self) -> list[GameObject]:
        """The selected objects that still exist, the active one first."""
        found = []
        for path, id in self._selected:
            with suppress(ToolError):  # Its scene may have gone.
                if (selected := GameObject(self.scene_at(path), id)).exists:
                    found.append(selected)
        return found

    def select(self, objects: Iterable[GameObject]) -> None:
        """Replace the selection, if the call succeeds."""
        call = self._live_call
        if call is None or self._access == "read-only":
            raise Forbidden("A read-only tool cannot change the selection. Declare it with @tool.state.")
        call.selected = tuple(dict.fromkeys((each.scene.path, each.id) for each in objects))

    @property
    def _selected(self) -> Selection:
        call = self._live_call
        return self._project.selected if call is None or call.selected is None else call.selected

    @property
    def _live_call(self) -> Call | None:
        return self._call if self._call and not self._call.finished else None

    def _open_path(self, *, for_edit: bool) -> str | None:
        self._check_thread()
        call = self._live_call
        return (call and call.opened) or self._project.start_scene(for_edit=for_edit)

    def _check_thread(self) -> None:
        if not self._project.main.is_current:
            raise ToolError("The project may only be touched on the main thread. Use editor.main_thread(function).")
