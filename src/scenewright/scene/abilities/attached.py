"""An open editor that is reached through tools of its own. Unlike with a `Live` one, scenes are read from files."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

from scenewright.scene.abilities.live import LivePlayer
from scenewright.toolkit.result import Result
from scenewright.values import Json


class Tab(NamedTuple):
    name: str
    path: str | None
    """In the project. A scene that was never saved has none."""
    kind: str
    """scene, prefab, or game for what is playing."""
    is_active: bool
    is_unsaved: bool

    def keys(self) -> dict[str, Json]:
        states = {"isActive": self.is_active, "hasUnsavedChanges": self.is_unsaved}
        return {"name": self.name, "path": self.path, "type": self.kind, **states}


class Attached(Protocol):
    """The editor during one call, on the main thread. What needs its answer raises if it is busy or has gone."""

    @property
    def player(self) -> LivePlayer: ...

    def tabs(self) -> Sequence[Tab]: ...

    def seen_tabs(self) -> Sequence[Tab]:
        """The tabs, or none if the editor is busy. It hardly waits."""

    def is_showing(self, path: str) -> bool:
        """Whether a scene is the active tab of an editor that answers."""
        return any(tab.is_active and tab.path == path for tab in self.seen_tabs())

    def caveat(self) -> str | None:
        """What the files do not show, unless the editor has answered this call itself."""

    def selection(self) -> Mapping[str, str]:
        """The names of the selected objects in the active tab, by their ids."""

    def select(self, selection: Sequence[tuple[str, str]]) -> None:
        """Select those of some objects, each a scene and an id, that are in the active tab."""

    def show(self, path: str) -> None:
        """Make a scene the active tab."""

    def save(self, path: str) -> None: ...

    def compile_status(self, *, refresh: bool) -> Mapping[str, Json]: ...

    def forward(self, name: str, arguments: Mapping[str, Json]) -> Result:
        """Answer the call with one of the editor's own tools."""

    def release(self, paths: Sequence[str], *, forced: bool) -> None:
        """Close the tabs of files that are about to change, or refuse. Even when forced, it spares unsaved work."""

    def restore(self, moved: Mapping[str, str]) -> Sequence[str]:
        """Open again what `release` closed, whether or not the files were written. Returns those that it opened."""


class Attaching(Protocol):
    """An engine whose open editor can be attached to, whether or not it is now."""

    on_wait: Callable[[], None]
    """Called again and again while the editor is waited for. It raises to give up."""

    def attach(self, *, dry_run: bool) -> Attached | None:
        """The editor for a call that begins. It warns if one is open and cannot be reached."""

    def why_unattached(self) -> str | None:
        """Why no editor can be reached, and what to do about that."""

    def status(self) -> Mapping[str, Json]:
        """What editor_status adds. From any thread, and quick even if the editor is blocked."""

    def close(self) -> None: ...
