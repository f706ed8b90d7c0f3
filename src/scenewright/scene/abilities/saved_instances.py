"""The prefab instances that a file holds, with all that they save: what fits the prefab, and what fits nothing."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import field
from typing import Any, Literal, Protocol

from scenewright.frozen import frozen
from scenewright.scene.abilities.prefabs import Override
from scenewright.scene.protocols import Scene
from scenewright.values import Json


@frozen
class Unmatched:
    """An override that sets nothing which can be seen."""

    status: Literal["dead", "unknown", "orphaned"]
    """`dead` only where the engine certainly ignores it. `orphaned` is an addition that has lost its parent."""
    property: str
    """As it is saved, or else the kind of override."""
    value: Json
    reason: str
    """A whole sentence, which is the same for all with one cause."""
    id: str | None = None
    """The object or component that it names, if the instance has that."""
    rests_on_code: bool = False
    """Whether it is dead only because of what a class's C# declares."""
    is_leftover: bool = False
    """Whether the class has lost its whole top-level property, which can still be read as it is saved."""
    where: Any = field(default=None, repr=False)
    """The engine's own name for it."""


@frozen
class SavedInstance:
    root: str
    prefab: str
    overrides: Sequence[Override]
    unmatched: Sequence[Unmatched]
    original: Scene | None
    """The prefab or model itself, if it can be read."""
    in_original: Callable[[str], str | None]
    """The id there of an object or component of the scene, if this instance inherits it."""


class SavedInstances(Protocol):
    """Always of the saved file, whatever a linked editor has open. `scene` is the path of a scene or prefab."""

    def holders(self, prefabs: Collection[str] | None) -> Sequence[str]:
        """The scenes and prefabs that may hold instances of these or of any prefab, and those that cannot be read."""

    def instances(self, scene: str, is_wanted: Callable[[str], bool]) -> tuple[Scene, Iterable[SavedInstance]]:
        """The instances that the file itself holds, of the prefabs whose path is wanted."""

    def code(self) -> Iterator[str]:
        """The text of each C# file that may declare saved fields."""

    def import_doubt(self) -> str:
        """Why any prefab of the project may hold more than its file says, if there is a reason."""

    def remove(self, scene: str, dead: Sequence[Unmatched]) -> None:
        """Take dead overrides out of the file. A refusal comes before any change."""
