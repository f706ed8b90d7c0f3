"""What all calls on one open project share."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from types import ModuleType
from typing import TYPE_CHECKING

from scenewright.editor.adapters import adapters
from scenewright.editor.call import Call, Selection, current_call
from scenewright.editor.capture import capture_logger, capturing
from scenewright.editor.console import Console
from scenewright.editor.main_thread import MainThread
from scenewright.editor.options import Options
from scenewright.editor.play.mode import PlayMode, check_wanted
from scenewright.editor.preferences import Preferences
from scenewright.errors import CodeProblem, Conflict, NotFound, ToolError
from scenewright.scene.abilities.attached import Attached, Attaching
from scenewright.scene.abilities.live import Linking, Live
from scenewright.scene.assets import Assets
from scenewright.scene.protocols import Engine
from scenewright.store.files import Workspace
from scenewright.store.project_store import Store
from scenewright.toolkit.registry import Registry
from scenewright.toolkit.result import FullResults
from scenewright.toolkit.supplied import Supply, ToolSupplier
from scenewright.toolkit.tool import Tool
from scenewright.toolkit.typemap import TypeMap
from scenewright.values import Json

if TYPE_CHECKING:
    from scenewright.editor.activity.recorder import Recorder

TOOLS_FOLDER = "McpTools"

OpenEngine = Callable[[Workspace, Callable[[str], None]], Engine]


class Project:
    def __init__(
        self, store: Store, open_engine: OpenEngine, options: Options, toolsets: Iterable[ModuleType], editor: type
    ) -> None:
        """`editor` is the type by which tools ask for their context."""
        self.store = store
        self.given = options
        """The options as they were at the start. What a person allows may have changed since."""
        flags = {name: getattr(options, name) for name in ("allow_edits", "allow_commands", "project_tools")}
        self.preferences = Preferences(store.root, flags)
        self.console = Console()
        self.full_results = FullResults()
        self.recorder: Recorder | None = None
        store.scanner.on_progress = _report_scan
        with store.reading():
            self.engine = open_engine(store, self.warn)
        self.assets = Assets(self.engine)
        types: TypeMap = TypeMap(
            adapters(self.engine.space, lambda value: types.to_json(value)),
            {editor: lambda given: given},
            self.warn,
            self.engine.name,
        )
        self.tools = Registry(toolsets, types, store.root / TOOLS_FOLDER, self._why_untrusted, self.offers, self)
        if supplier := self.engine.ability(ToolSupplier):
            self.tools.supply = Supply(supplier)
        self.open_scene: str | None = None
        self._opened_before: dict[str, None] = {}
        """The scenes that were open earlier, the latest last."""
        self.selection: Selection = ()
        self.play = PlayMode(self)
        self.linking = self.engine.ability(Linking)
        self.attaching = self.engine.ability(Attaching)
        self.attached: Attached | None = None
        """The editor that the running call is attached to."""
        if link := self.linking or self.attaching:
            link.on_wait = check_wanted
        self._followed: str | None = None
        """The linked editor's active scene, when it was last seen."""
        self._description: dict[str, Json] | None = None
        self.main = MainThread(store.reading)

    @property
    def options(self) -> Options:
        now = self.preferences.current
        return replace(
            self.given,
            allow_edits=now.allow_edits,
            allow_commands=now.allow_commands,
            project_tools=now.runs_project_tools,
        )

    def _why_untrusted(self) -> str | None:
        now = self.preferences.current
        if now.runs_project_tools:
            return None
        if now.project_tools is None:
            why = "nobody has trusted this project, by allowing edits or project tools"
        elif "project_tools" in self.preferences.flags:
            why = "this run has --no-project-tools"
        else:
            why = "the project-tools setting is off"
        ways = self.preferences.ways_to_turn_on("project_tools")
        return f"Python in {TOOLS_FOLDER}/ is not run, because {why}. {ways}"

    def close(self) -> None:
        self.play.close()
        if link := self.linking or self.attaching:
            link.close()
        self.store.close()

    @property
    def live(self) -> Live | None:
        """The engine's editor, if it is open and linked. On the main thread."""
        return self.linking.live() if self.linking else None

    @property
    def selected(self) -> Selection:
        """The linked editor's selection comes first. On the main thread."""
        if self.attached and (active := self._active_tab()):
            shown = tuple((active, id) for id in self.attached.selection())
            return shown or tuple(each for each in self.selection if each[0] != active)
        if not (live := self.live):
            return self.selection
        return tuple(live.selection()) or tuple(each for each in self.selection if not live.is_open(each[0]))

    def offers(self, tool: Tool) -> bool:
        return tool.declared.needs is None or self.engine.ability(tool.declared.needs) is not None

    def warn(self, text: str) -> None:
        if isinstance(text, CodeProblem):
            self.console.error(text, "C#")
        if call := current_call.get():
            call.warn(text)
        elif not isinstance(text, CodeProblem):
            self.console.warning(text)

    def follow_logger(self, name: str) -> Callable[[], None]:
        return capture_logger(name, self.console.log)

    def load_failed(self, path: str, message: str) -> None:
        self.console.error(message, path)

    def load(self, path: str, run: Callable[[], None]) -> None:
        with capturing(self.console.log, path):
            run()

    def start_scene(self, *, for_edit: bool) -> str | None:
        """The open scene, which is chosen when it is first needed. On the main thread."""
        self.follow_editor()
        if self.open_scene is not None:
            if self._exists(self.open_scene):
                return self.open_scene
            gone = f"The open scene, {self.open_scene}, no longer exists"
            if for_edit:
                raise NotFound(f"{gone}. Pass `scene`, or call open_scene first. list_scenes lists the scenes.")
            if instead := self._last_open():
                self.warn(f"{gone}, so this is {instead}. open_scene chooses another.")
            return instead
        if not self.given.scene:
            return self._opened(self.engine.start_scene())
        try:
            return self._opened(self.engine.scene(self.store.normalize(self.given.scene)).path)
        except NotFound as error:
            # Reading another scene instead does no harm. Editing one would.
            if for_edit:
                raise NotFound(f"--scene: {error} Pass `scene`, or call open_scene first.") from None
            instead = self.engine.start_scene()
            self.warn(f"--scene {self.given.scene} does not exist, so this is {instead}. {error}")
            return instead

    def open(self, path: str) -> None:
        if self.open_scene is not None:
            self._opened_before.pop(self.open_scene, None)
            self._opened_before[self.open_scene] = None
        self.open_scene = path

    def leave_removed_scene(self, call: Call, changed: Collection[str]) -> None:
        """If a call that has been committed removed the open scene, open another and say so."""
        path = call.opened or self.open_scene
        if path is not None and path in changed and not self._exists(path):
            call.opened, self.open_scene = self._last_open(), None
            instead = f"{call.opened} is open now" if call.opened else "the project has no other"
            call.warn(f"The open scene, {path}, no longer exists; {instead}.")

    def _exists(self, scene: str) -> bool:
        return self.store.stamp(scene) is not None or bool((live := self.live) and live.is_open(scene))

    def _last_open(self) -> str | None:
        earlier = (*self._opened_before, self.open_scene)
        return next((path for path in reversed(earlier) if path and self._exists(path)), None) or (
            self.engine.start_scene()
        )

    def follow_editor(self) -> None:
        """When a person opens another scene in the linked editor, that becomes the open one here too."""
        before, active = self._followed, live.active_scene() if (live := self.live) else None
        if self.attaching:
            active = self._active_tab() or before
        if active != before and not (before is None and self.given.scene):
            # When the editor closes, calls go on in the same scene, if that has a file.
            stays = active is None and self.open_scene and self.store.stamp(self.open_scene)
            self.open_scene = self.open_scene if stays else active
        self._followed = active

    def _active_tab(self) -> str | None:
        return next((tab.path for tab in self.attached.seen_tabs() if tab.is_active), None) if self.attached else None

    def _opened(self, path: str | None) -> str | None:
        # A scene that the running call has made may yet be rolled back.
        if path not in self.store.touched:
            self.open_scene = path
        return path

    def follow_moves(self, call: Call) -> None:
        """Keep the open scene and the selection with their files, if the running call has moved those."""
        opened = call.opened or self.open_scene
        call.opened = (opened and self.store.moved_to(opened)) or call.opened
        selected = self.selection if call.selected is None else call.selected
        if moves := {path: new for path in {path for path, _ in selected} if (new := self.store.moved_to(path))}:
            call.selected = tuple((moves.get(path, path), id) for path, id in selected)

    def describe(self) -> None:
        """Note what `status` has to tell even while a tool is stuck. On the main thread, while reading."""
        description: dict[str, Json] = {}
        with suppress(ToolError):  # A project that cannot be read still has a status.
            description |= self.engine.describe()
            if not (self.linking and self.linking.is_linked()):  # That could mean waiting for the editor.
                description["openScene"] = self.start_scene(for_edit=False)
        self._description = description

    @property
    def is_described(self) -> bool:
        return self._description is not None

    def status(self) -> dict[str, Json]:
        """The project's status, from any thread, and without waiting for a tool."""
        running = self.main.running()
        if self.main.is_current:
            self.describe()
        elif running is None:
            with suppress(Conflict):
                self.main.run(Call("editor_status"), self.describe_now, timeout=0.25 if self.is_described else 5)
        description = self._description or {}
        options = self.options
        status: dict[str, Json] = {
            "projectName": self.store.root.name,
            "projectPath": str(self.store.root),
            "engine": self.engine.name,
            **description,
            "openScene": self.open_scene or description.get("openScene"),
            "mode": "files",
            "permissions": {
                "allowEdits": options.allow_edits,
                "allowCommands": options.allow_commands,
                "projectTools": options.project_tools,
                "editWhileOpen": options.edit_while_open,
            },
            "playState": self.play.state,
        }
        link = self.linking or self.attaching
        if linked := link.status() if link else {}:
            active = linked["link"].get("activeScene", self._followed) or (self.attaching and status["openScene"])
            is_own = active == self._followed or (self._followed is None and self.given.scene)
            status |= {**linked, "openScene": (self.open_scene or self.given.scene or active) if is_own else active}
        if running and running[0] != "editor_status":
            status["running"] = {"tool": running[0], "seconds": round(running[1], 1)}
        return status

    def describe_now(self) -> None:
        with self.store.reading():
            self.describe()


def _report_scan(files_read: int) -> None:
    if call := current_call.get():
        call.check_wanted()
        if call.on_progress and call.progress_of is None:
            call.on_progress(files_read, None, f"Indexing assets: {files_read:,} files read")
