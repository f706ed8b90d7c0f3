"""The engine's own editor, open on the project and linked to this process."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, Protocol

from scenewright.scene.abilities.bodies import Player
from scenewright.values import Json, Vector3

if TYPE_CHECKING:
    from scenewright.render.camera import Camera

TestMode = Literal["EditMode", "PlayMode"]
Bake = Literal["navMesh", "lighting"]


class UndoGroup(Protocol):
    """What one call does to the scenes that the editor has open."""

    name: str
    """As the editor's undo history shows it. No other group has it."""
    scenes: list[str]
    """Those that were changed."""
    changes: list[Json]
    """Each change in words, if this is a dry run."""
    saves: list[str]
    """The scenes to save once it is kept."""
    written: list[str]
    """The files that the editor itself has written."""

    def keep(self) -> None: ...

    def revert(self) -> str | None:
        """Take the group's changes back. Says what stays changed, if anything does."""


class LivePlayer(Player, Protocol):
    """The editor's own play mode. Each method answers with its tool's result."""

    def apply_force(
        self, target: str, force: Vector3, mode: str, seconds: float | None, point: Vector3 | None
    ) -> Mapping[str, Json]: ...

    def set_animator_parameter(self, target: str, name: str, value: Json) -> Mapping[str, Json]: ...


class ScriptedPlayer(LivePlayer, Protocol):
    """Play mode with a player's input, and a look into the running scripts."""

    def press(self, controls: Sequence[str], seconds: float) -> Mapping[str, Json]: ...

    def click(self, target: str) -> Mapping[str, Json]: ...

    def script_fields(self, scene: str, component: str) -> Mapping[str, Json]: ...


class Jobs(Protocol):
    """Long work in the editor, one job at a time. Each start returns the job's id; None stands for the latest."""

    def start_tests(self, mode: TestMode, filter: str | None) -> str: ...

    def start_build(self, target: str | None, folder: str | None, *, development: bool) -> str: ...

    def start_bake(self, what: Bake) -> str: ...

    def outcome(self, id: str | None, seconds: float) -> Mapping[str, Json]:
        """Its result, or after `seconds` that it still runs."""

    def cancel(self, id: str | None) -> Mapping[str, Json]: ...


class Live(Protocol):
    """The linked editor, for the main thread. Its answers hold for the rest of the call; while it is away, it waits."""

    @property
    def player(self) -> ScriptedPlayer: ...

    @property
    def jobs(self) -> Jobs: ...

    def active_scene(self) -> str: ...

    def can_draw(self) -> bool:
        """False for an editor that has no graphics device."""

    def is_open(self, path: str) -> bool: ...

    def is_unsaved(self, path: str) -> bool: ...

    def unsaved_scenes(self) -> Sequence[str]: ...

    def warn_of_unsaved(self) -> None:
        """Warn of unsaved changes, for a tool that reads files, even those of scenes that are open."""

    def open(self, path: str) -> str | None:
        """Show a scene in the editor, or say why not."""

    def open_beside(self, path: str) -> None:
        """Open a scene without closing those that are open, or a prefab for editing."""

    def open_instead(self, path: str) -> None:
        """Open a scene alone, and drop the unsaved changes of those that are open."""

    def discard(self, path: str) -> None:
        """Close a scene, and drop its unsaved changes."""

    def reload_scripts(self) -> None:
        """Reload the scripts. Returns when the editor is back."""

    def selection(self) -> Sequence[tuple[str, str]]:
        """Each object's scene and id, the active one first."""

    def select(self, selection: Sequence[tuple[str, str]]) -> None: ...

    def begin(self, tool: str, claim: Callable[[], None] | None, *, dry_run: bool) -> UndoGroup:
        """Start a call's undo group. `claim` comes before each change, and may refuse it; without it, none is made."""

    def save_later(self, path: str) -> None:
        """Add an open scene to the running group's `saves`."""

    def save(self, path: str) -> None: ...

    def replay(self, groups: Sequence[str], *, backwards: bool, dry_run: bool) -> None:
        """Undo or redo groups by name, all or none."""

    def import_files(self, paths: Sequence[str]) -> None: ...

    def picture(self, scene: str, camera: "Camera | str", width: int, height: int) -> bytes:
        """A picture in RGB from the bottom row up, through a camera or an object that has one."""

    def compile_status(self, *, refresh: bool) -> Mapping[str, Json]: ...

    def execute_menu_item(self, path: str) -> None: ...


class Linking(Protocol):
    """An engine whose editor can be linked, whether or not it is now."""

    on_wait: Callable[[], None]
    """Called again and again while the editor is waited for. It raises to give up."""

    def live(self) -> Live | None:
        """The linked editor, for the main thread. It costs one stat a call."""

    def required(self) -> Live:
        """`live`, or an error that says how to link."""

    def is_linked(self) -> bool:
        """Whether an editor is linked, from any thread, without asking the editor."""

    def status(self) -> Mapping[str, Json]:
        """What editor_status adds. From any thread, and quick even if the editor is blocked."""

    def install(self) -> str:
        """Put the editor's side in the project, with the command by which it starts Scenewright. Returns its folder."""

    def announce(self, text: str) -> None:
        """Have the editor's Scenewright window say this of the server."""

    def close(self) -> None: ...
