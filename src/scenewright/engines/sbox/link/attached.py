"""The `Attached` protocol: the editor's tabs, selection and play mode during one call."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NoReturn, final

from scenewright.engines.sbox.link import status
from scenewright.engines.sbox.link.link import GLANCE_SECONDS, PATIENCE_SECONDS, SboxLink
from scenewright.engines.sbox.link.replies import Busy, Lost, result_of
from scenewright.engines.sbox.open_editor import is_setting, may_be_open
from scenewright.errors import Conflict, InvalidArgument, ToolError, listing
from scenewright.scene.abilities.attached import Attached, Tab
from scenewright.scene.abilities.bodies import PlayState, Progress
from scenewright.scene.abilities.live import LivePlayer
from scenewright.toolkit.result import Result
from scenewright.values import Json, Vector3

RELOAD_SECONDS = 0.5
"""The editor loads a compiled scene once its watcher has had 0.1 s of quiet. A tab opened sooner shows the old one."""
_OWN_TOOLS = "the editor's own tools, such as live_scene_tree and live_set_game_object"


def tell(link: SboxLink, name: str, arguments: Mapping[str, Json]) -> Result:
    """Run a tool that may change something. It is sent once."""
    if (connection := link.connection()) is None:
        raise Lost(f"{name} was not sent. {link.why_unattached()}")
    try:
        return result_of(name, connection.tell(name, arguments, link.on_wait))
    except Lost as error:
        raise Lost(
            f"No reply to {name} came from the s&box editor. {error} It may or may not have run, and was not sent "
            "again. Look at the editor's state before you repeat it."
        ) from None


@final
class SboxAttached(Attached):
    def __init__(self, link: SboxLink, *, dry_run: bool) -> None:
        self._link = link
        self._project = link.engine.project
        self._dry_run = dry_run
        self._tabs: list[Tab] | None = None
        self._has_answered = False
        self._closed: list[str] = []
        self._active_before: Tab | None = None

    def look(self) -> bool:
        """Note the tabs, unless the editor is busy. False if it has gone."""
        try:
            self._read_tabs(GLANCE_SECONDS)
        except Lost:
            return False
        except ToolError:
            self._tabs = None
        return True

    def _read_tabs(self, patience: float) -> list[Tab]:
        self._tabs = [self._tab(each) for each in self._link.ask("list_scenes", patience=patience)["Scenes"]]
        return self._tabs

    def _tab(self, scene: Json) -> Tab:
        path = None
        if resource := scene.get("ResourcePath"):
            # A file that the running call moves or deletes no longer resolves.
            known = self._link.tab_paths
            path = known[resource] = self._project.assets.resolve(resource) or known.get(resource)
        return Tab(scene.get("Name") or "", path, scene["Type"].lower(), scene["IsActive"], scene["HasUnsavedChanges"])

    def tabs(self) -> Sequence[Tab]:
        return self._read_tabs(PATIENCE_SECONDS) if self._tabs is None else self._tabs

    def seen_tabs(self) -> Sequence[Tab]:
        return self._tabs or ()

    def caveat(self) -> str | None:
        if self._has_answered:
            return None
        if self._tabs is None:
            return "The s&box editor is busy, so this goes by the saved files. It may have unsaved changes to them."
        if any(tab.kind == "game" for tab in self._tabs):
            return f"The s&box editor is playing. This goes by the saved files; the game shows in {_OWN_TOOLS}."
        if unsaved := [tab.path or f"the new scene {tab.name}" for tab in self._tabs if tab.is_unsaved]:
            return (
                f"The s&box editor has unsaved changes to {listing(unsaved)}, which this does not show: it goes by the "
                f"saved files. Call save_scene, or use {_OWN_TOOLS}."
            )
        return None

    def forward(self, name: str, arguments: Mapping[str, Json]) -> Result:
        result = self._tell(name, **arguments)
        self._has_answered = True
        return result

    def _tell(self, name: str, /, **arguments: Json) -> Result:
        if self._dry_run:
            raise InvalidArgument("This happens in the s&box editor, which has no dry runs. Call it without dryRun.")
        self.tabs()  # So that nothing is left waiting behind a dialog.
        return tell(self._link, name, arguments)

    def _reference(self, tab: Tab) -> str:
        return next(
            (resource for resource, path in self._link.tab_paths.items() if path and path == tab.path), tab.name
        )

    def _tab_of(self, path: str) -> Tab | None:
        return next((tab for tab in self.tabs() if tab.path == path and tab.kind != "game"), None)

    @property
    def player(self) -> LivePlayer:
        return _Player(self, self._link)

    def compile_status(self, *, refresh: bool) -> Mapping[str, Json]:
        self._has_answered = True
        return status.compile_status(self._link, refresh=refresh)

    def selection(self) -> Mapping[str, str]:
        if not any(tab.is_active for tab in self.tabs()):
            return {}
        selected = self._link.ask("get_selection", patience=PATIENCE_SECONDS)
        return {each["Id"]: each["Name"] for each in selected["GameObjects"]}

    def select(self, selection: Sequence[tuple[str, str]]) -> None:
        active = next((tab.path for tab in self.tabs() if tab.is_active), None)
        ids = [id for path, id in selection if path == active]
        if active and (ids or not selection):
            self._tell("set_selection", ids=ids)

    def show(self, path: str) -> None:
        tab = self._tab_of(path)
        if tab and tab.is_active:
            return
        if tab:
            self._tell("switch_scene", scene=self._reference(tab))
        elif path.lower().endswith(".prefab"):
            raise InvalidArgument("Only a person can open a prefab in the s&box editor.")
        else:
            self._tell("open_scene", path=self._project.assets.reference(path))
        self._tabs = None

    def save(self, path: str) -> None:
        tab = self._tab_of(path)
        if tab is None or not tab.is_unsaved:
            return
        if self._project.files.touched:
            raise Conflict(f"{path} has unsaved changes in the s&box editor. Call save_scene alone, and then edit.")
        if any(each.kind == "game" for each in self.tabs()):
            raise Conflict("The s&box editor is playing. Call play_stop, and then save_scene.")
        active = next((each for each in self.tabs() if each.is_active), tab)
        self.show(path)  # The editor saves only its active tab.
        try:
            saved = self.forward("save_scene", {}).data
        finally:
            self._tabs = None
            if active != tab:
                with suppress(ToolError):
                    self._tell("switch_scene", scene=self._reference(active))
        if saved["HasUnsavedChanges"] or self._project.assets.resolve(saved["Saved"]) != path:
            raise ToolError(f"The s&box editor did not save {path}. read_console may say why.")

    def release(self, paths: Sequence[str], *, forced: bool) -> None:
        if not forced and (settings := [path for path in paths if is_setting(path)]):
            raise Conflict(
                f"The s&box editor holds {listing(settings)}, and would overwrite a change on disk. Change that in "
                "its Project Settings, or close it. Nothing was changed."
            )
        # A scene's binary data lies beside it, in a file whose name ends in _d.
        changed = {name.casefold() for path in paths if may_be_open(self._link.root, name := path.removesuffix("_d"))}
        if not changed:
            return
        if self._link.connection(recount=True) is None:
            raise Conflict(f"{self._link.why_unattached()} Nothing was changed.")
        tabs = self._read_tabs(PATIENCE_SECONDS)
        held = {tab.path: tab for tab in tabs if tab.path and tab.path.casefold() in changed and tab.kind != "game"}
        if unsaved := [path for path, tab in held.items() if tab.is_unsaved]:
            self._has_answered = True
            raise Conflict(
                f"{listing(unsaved)} has unsaved changes in the s&box editor, so nothing was changed. Call save_scene "
                f"first, or edit it with {_OWN_TOOLS}."
            )
        if held and any(tab.kind == "game" for tab in tabs):
            raise Conflict(
                f"The s&box editor is playing, and has {listing(held)} open. Nothing was changed. Call play_stop."
            )
        if not forced and (prefabs := [path for path, tab in held.items() if tab.kind == "prefab"]):
            raise Conflict(
                f"{listing(prefabs)} is open in the s&box editor, where only a person could open a prefab again. "
                f"Nothing was changed. Close its tab with close_scene, or edit it with {_OWN_TOOLS}."
            )
        self._active_before = next((tab for tab in tabs if tab.is_active), None)
        for path, tab in held.items():
            if tab.kind == "scene":
                self._closed.append(path)  # First, since it may close although its reply is lost.
                try:
                    # Without discardChanges, the editor itself refuses if a person has just changed the scene.
                    self._tell("close_scene", scene=self._reference(tab))
                except Lost:
                    raise Lost("The link ended while the s&box editor closed a tab. No file was changed.") from None

    def restore(self, moved: Mapping[str, str]) -> Sequence[str]:
        closed, self._closed = self._closed, []
        paths = [path for old in closed if self._project.files.stamp(path := moved.get(old, old)) is not None]
        opened = []
        for path in paths:
            try:
                self._read_tabs(PATIENCE_SECONDS)
                if self._tab_of(path) is None:
                    self._reopen(path)
                    opened.append(path)
            except ToolError as error:
                self._project.warn(f"The tab of {path} was closed, and did not open again: call open_scene. {error}")
        if opened and (active := self._active_before):
            with suppress(ToolError):  # It may have been deleted.
                self._read_tabs(PATIENCE_SECONDS)
                active = active._replace(path=active.path and moved.get(active.path, active.path))
                self._tell("switch_scene", scene=self._reference(active))
        if closed:
            self.look()
        return opened

    def _reopen(self, path: str) -> None:
        reference = self._project.assets.reference(path)
        try:
            compiled = self._tell("asset_compile", path=reference).data
        except (Busy, Lost):
            raise
        except ToolError:  # The editor has yet to notice a file that has moved.
            time.sleep(RELOAD_SECONDS)
            compiled = self._tell("asset_compile", path=reference).data
        if not compiled["Success"]:
            raise ToolError("The editor could not compile it, and read_console says why.")
        time.sleep(RELOAD_SECONDS)
        self._tell("open_scene", path=reference)


@final
class _Player(LivePlayer):
    def __init__(self, attached: SboxAttached, link: SboxLink) -> None:
        self._attached = attached
        self._link = link

    @property
    def state(self) -> PlayState:
        return status.play_state(self._link.ask("editor_status", patience=PATIENCE_SECONDS))

    def start(self, scene: str) -> Mapping[str, Json]:
        if self.state != "stopped":
            raise Conflict("The s&box editor is already playing. Call play_stop first to start again.")
        self._attached.show(scene)
        note = f"The s&box editor plays, scripts included, and time runs by itself. The game shows in {_OWN_TOOLS}."
        return self._keys("play_start") | {"note": note}

    def pause(self, paused: bool) -> Mapping[str, Json]:
        return self._keys("play_pause", paused=paused)

    def stop(self) -> Mapping[str, Json]:
        return self._keys("play_stop")

    def _keys(self, name: str, **arguments: Json) -> dict[str, Json]:
        reply = self._attached.forward(name, arguments).data
        return {"playState": status.play_state(reply), "scene": reply.get("Scene")}

    def step(self, seconds: float | None, watch: Sequence[str] | None, progress: Progress) -> NoReturn:
        raise InvalidArgument(
            "The s&box editor cannot step: after play_start its time runs by itself. Hold it with play_pause, and "
            "look with live_get_game_object or camera_screenshot."
        )

    def apply_force(
        self, target: str, force: Vector3, mode: str, seconds: float | None, point: Vector3 | None
    ) -> NoReturn:
        raise InvalidArgument("The s&box editor has no tool that pushes a body. run_csharp can, if commands are on.")

    def set_animator_parameter(self, target: str, name: str, value: Json) -> NoReturn:
        raise InvalidArgument("The s&box editor has no tool for animators. run_csharp can, if commands are on.")
