"""Two versions of a file, narrowed down to the parts that they save differently."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import field
from typing import Any, Protocol

from scenewright.frozen import frozen
from scenewright.scene.protocols import Engine, Scene
from scenewright.scene.records import Field
from scenewright.store.files import Workspace


@frozen
class ComparedPart:
    """An object, a component, or something outside the hierarchy, such as a material or a section of settings."""

    type: str
    fields: Callable[[], Sequence[Field]]
    owner: str | None = None
    """The id of its object, which is its own if it is one."""
    name: str = ""
    """Outside the hierarchy."""
    is_fixed: bool = False
    """Whether it only holds values, so that it is not itself added or removed."""
    defaults: Callable[[], Sequence[Field]] = tuple
    """What the engine gives the properties that an older file does not save."""


@frozen
class FileVersion:
    """One version of a file. What is saved differently and is in both versions is in both sides, under one id."""

    scene: Scene | None = None
    parts: Mapping[str, ComparedPart] = field(default_factory=dict)
    in_settings: bool = False
    """Whether it is a file of settings, where a plain `password` or `token` is a secret."""
    entire: Callable[[str], Sequence[Field]] = lambda _id: ()
    """All properties of any object or component of the scene, also those that only its prefab saves."""


class Comparing(Protocol):
    files: Workspace

    def on(self, files: Workspace) -> "Comparing":
        """This ability for another version of the project."""

    def opened(self) -> Engine:
        """A new engine on this version, which asks no linked editor."""

    def asset_of(self, path: str) -> str | None:
        """The asset or settings file that a file is, or holds the settings of; None if it is neither."""

    def identity(self, path: str) -> str | None:
        """What stays with an asset when it is renamed, if anything does."""

    def sides(self, path: str | None, earlier: Any, old_path: str | None) -> tuple[FileVersion, FileVersion] | None:
        """A file in `earlier`, which `on` gave, and here. No path is no file. None if such files are not read.

        What only a prefab's change brings about in its instances is left out.
        """
