"""The `Live` protocol on a Unity Editor that has the package."""

import base64
import math
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from scenewright.engines.unity.engine import UnityEngine
from scenewright.engines.unity.link import commands
from scenewright.engines.unity.link.connection import PATIENCE, Connection, Refused, job_in_the_way
from scenewright.engines.unity.link.descriptor import StaleDescriptor, read_descriptor
from scenewright.engines.unity.link.group import Group
from scenewright.engines.unity.link.jobs import UnityJobs
from scenewright.engines.unity.link.play import UnityPlayer
from scenewright.engines.unity.link.scene import LiveScene
from scenewright.engines.unity.link.view import LiveView, nested_aliases
from scenewright.engines.unity.values.links import Key
from scenewright.errors import Conflict, InvalidArgument, ToolError, listing
from scenewright.values import Json

if TYPE_CHECKING:
    from scenewright.render.camera import Camera

_FARTHEST = 100_000


class UnityLink:
    def __init__(self, engine: UnityEngine, on_wait: Callable[[], None]) -> None:
        self.engine = engine
        self.project = engine.project
        self.connection = Connection(self.project.files.root, on_wait)
        self.player = UnityPlayer(self)
        self.jobs = UnityJobs(self)
        self._views: dict[str, LiveView] = {}
        self._stale = self._said = ""
        self._epoch = -1
        self._is_live = False
        # For one call:
        self._look: dict[str, Any] | None = None
        self._scenes: dict[str, LiveScene] = {}
        self._group: Group | None = None

    def is_live(self) -> bool:
        """Whether the editor is linked. It is decided once a call, so that none that loses it goes on with files."""
        if self._epoch != self.project.files.epoch:
            self._is_live = self._find_editor()
            self._epoch, self._group = self.project.files.epoch, None
            self.look_again()
        return self._is_live

    def _find_editor(self) -> bool:
        try:
            read_descriptor(self.project.files.root)
        except StaleDescriptor as stale:
            self._stale, self._views = str(stale), {}
            self.connection.close()
            return False
        self._stale = self._said = ""
        return True

    def warn_if_gone(self) -> None:
        """Warn that the editor is gone, once, in the first call that reads a scene."""
        if self._said != self._stale:
            self._said = self._stale
            self.project.warn(f"{self._stale}, so Scenewright works on the files, without any unsaved changes.")

    # What is open

    def look(self, scene: str | None = None) -> dict[str, Any]:
        """The editor's state. The first look of a call also brings the tree of `scene`, to save a round trip."""
        if self._look is None:
            self._look = look = self.connection.ask("look", scene=scene, known=self._stamps())
            self._views = {each["path"]: view for each in look["scenes"] if (view := self._views.get(each["path"]))}
            if "tree" in look:
                self._take(look.pop("tree"))
        return self._look

    def look_again(self) -> None:
        self._look, self._scenes = None, {}

    def _stamps(self) -> list[str]:
        return [view.stamp for view in self._views.values()]

    def _take(self, tree: dict[str, Any]) -> None:
        path = tree["path"]
        if "rows" in tree:
            identity = self.project.index.guid_of(path) or path
            self._views[path] = LiveView(tree, identity, self.read_bodies, self._aliases(path))
        self._views[path].unload()
        self._scenes[path] = LiveScene(self, self._views[path])

    def read_bodies(self, handles: list[int]) -> Any:
        return self.connection.ask("read", objects=handles)

    def see_written_files(self) -> None:
        """After Unity has written a file in the middle of a call."""
        self.project.files.look_again()
        self._epoch = self.project.files.epoch
        self.look_again()

    def _aliases(self, path: str) -> dict[int, Key]:
        """Play mode dissolves prefab instances, and numbers their parts as a prefab numbers its nested ones."""
        if self.player.state == "stopped" or self.project.files.stamp(path) is None:
            return {}
        return nested_aliases(self.engine.saved_scene(path).view)

    def _entry(self, path: str, tree: str | None = None) -> dict[str, Any] | None:
        return next((each for each in self.look(tree)["scenes"] if each["path"].casefold() == path.casefold()), None)

    def scene(self, path: str) -> LiveScene | None:
        """The scene at a path, or None if the editor does not have it open."""
        if path not in self._scenes:
            if (entry := self._entry(path, path)) is None:
                return None
            if (path := entry["path"]) not in self._scenes:
                self._take(self.connection.ask("tree", scene=path, known=self._stamps()))
        return self._scenes[path]

    def active_scene(self) -> str:
        look = self.look("")
        # A test run has a scene of its own open.
        return str(look["job"][1] if look["job"] else look["active"])

    def check_no_job(self) -> None:
        # Beside the main thread, which a build holds.
        if (job := self.connection.ask("job")) and job["state"] == "running":
            raise job_in_the_way(job["id"])

    def can_draw(self) -> bool:
        return bool(self.look()["draws"])

    def is_open(self, path: str) -> bool:
        return self._entry(path) is not None

    def is_unsaved(self, path: str) -> bool:
        return bool((self._entry(path) or {}).get("dirty")) or bool(self._group and path in self._group.scenes)

    def unsaved_scenes(self) -> Sequence[str]:
        return [each["path"] for each in self.look()["scenes"] if each["dirty"]]

    def warn_of_unsaved(self) -> None:
        if unsaved := self.unsaved_scenes():
            self.project.warn(
                f"This goes by the saved files, and Unity has unsaved changes to {listing(unsaved)}. save_scene "
                "brings them in."
            )

    def open(self, path: str) -> str | None:
        if self.is_open(path) or not path.lower().endswith(".unity"):
            return None
        try:
            self.connection.tell("open", scene=path, how="alone")
        except Refused as refusal:
            return f"{refusal} So it keeps its own scene open, and {path} is read and edited as a file."
        self.look_again()
        return None

    def open_beside(self, path: str) -> None:
        self.connection.tell("open", scene=path, how="stage" if path.lower().endswith(".prefab") else "beside")
        self.look_again()

    def open_instead(self, path: str) -> None:
        self.connection.tell("open", scene=path, how="instead")
        self.look_again()

    def discard(self, path: str) -> None:
        self.connection.tell("open", scene=path, how="close")
        self.look_again()

    def reload_scripts(self) -> None:
        connection = self.connection
        connection.ask("ping")
        before = connection.descriptor
        connection.tell("reload")
        if not connection.wait_for(lambda: connection.ask("ping") and connection.descriptor != before, PATIENCE):
            raise Conflict("Unity did not reload its scripts. Click into it, and see whether they compile.")

    def selection(self) -> Sequence[tuple[str, str]]:
        scenes = ((self.scene(path), handle) for path, handle in self.look("")["selection"])
        return [(scene.path, scene.ids.of(handle)) for scene, handle in scenes if scene and scene.view.exists(handle)]

    def select(self, selection: Sequence[tuple[str, str]]) -> None:
        keys = (scene.ids.key(id) for path, id in selection if (scene := self.scene(path)))
        self.connection.tell("select", objects=[key for key in keys if key is not None])

    # Edits

    def begin(self, tool: str, claim: Callable[[], None] | None, *, dry_run: bool) -> Group:
        self._group = Group(self.connection, tool, claim, dry_run)
        return self._group

    @property
    def group(self) -> Group:
        return self._group or self.begin("", None, dry_run=False)

    def check_not_dry(self) -> None:
        if self.group.is_dry_run:
            raise InvalidArgument("A dry run cannot take back what happens in play. Call this without dryRun.")

    def save_later(self, path: str) -> None:
        self.group.saves.append(path)

    def save(self, path: str) -> None:
        self.connection.tell("save", scene=path)

    def replay(self, groups: Sequence[str], *, backwards: bool, dry_run: bool) -> None:
        done = "undone" if backwards else "redone"
        if self.player.state != "stopped":
            raise InvalidArgument(f"Nothing can be {done} while Unity is playing. Call play_stop first.")
        obstacle = self.connection.tell("replay", names=groups, undo=backwards, dry=dry_run)
        self.look_again()
        if "forgotten" in obstacle:
            raise Conflict(
                f"'{obstacle['forgotten']}' cannot be {done}: Unity's undo history no longer has it, as after the "
                "scene was closed. Nothing was changed. To undo an older step, pass its number."
            )
        if "behind" in obstacle:
            whose = "another step" if obstacle["behind"].startswith("Scenewright: ") else "a person's own edit"
            raise Conflict(
                f"Nothing was {done}: {whose}, '{obstacle['behind']}', comes first in Unity's undo history. Unity "
                "goes through that in order, and Scenewright stops at a person's edit."
            )

    def held(self, paths: Sequence[str]) -> str | None:
        """Why these files must not be changed on disk."""
        if job := self.look()["job"]:
            raise job_in_the_way(job[0])
        if opened := [path for path in paths if self.is_open(path)]:
            return (
                f"Unity has {listing(opened)} open, and this call would change the file behind its back. Open another "
                "scene there first, or start Scenewright with --edit-while-open."
            )
        if unsaved := self.connection.ask("unsaved", paths=paths):
            return (
                f"Unity has unsaved changes to {listing(unsaved)}, which would be lost. Run File > Save Project there "
                "first, or start Scenewright with --edit-while-open."
            )
        return None

    def import_files(self, paths: Sequence[str]) -> None:
        self.connection.tell("import", paths=list(dict.fromkeys(path.removesuffix(".meta") for path in paths)))

    # The rest

    def picture(self, scene: str, camera: "Camera | str", width: int, height: int) -> bytes:
        opened = self.scene(scene)
        if opened is None:
            raise ToolError(f"Unity does not have {scene} open.")
        how: dict[str, Any]
        if isinstance(camera, str):
            how = {"camera": opened.key(camera)}
        else:
            how = {"position": camera.position.tolist(), "up": camera.axes[1].tolist()}
            how |= {"forward": camera.axes[2].tolist(), "near": float(camera.near)}
            how |= {"far": float(min(camera.far, camera.near + _FARTHEST))}
            half_height = float(camera.half_extent(width, height)[1])
            how["fieldOfView"] = math.degrees(2 * math.atan(half_height))
            how["size"] = None if camera.height is None else half_height
        return base64.b64decode(self.connection.ask("picture", scene=opened.path, width=width, height=height, **how))

    def compile_status(self, *, refresh: bool) -> Mapping[str, Json]:
        look = self.look()
        # Nobody will click into an editor with no window, which is when Unity notices changed scripts.
        refresh = refresh or (look["resident"] and not look["job"] and look["play"]["state"] == "stopped")
        stale = (
            {} if refresh else {"note": "This is of the scripts as Unity last saw them. Pass refresh for the latest."}
        )
        return stale | commands.compile_status(self, refresh)

    def execute_menu_item(self, path: str) -> None:
        commands.execute_menu_item(self, path)
