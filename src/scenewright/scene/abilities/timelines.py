"""Playing a timeline in a scene."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from scenewright.frozen import frozen
from scenewright.scene.protocols import Scene


@frozen
class Director:
    """The component that plays a timeline."""

    id: str
    bindings: Mapping[str, str | None]
    """By each track that needs one, the id of the object or component that it plays on."""
    added: Sequence[str]
    """The ids of the components that had to be added."""


class Timelines(Protocol):
    def bind(self, scene: Scene, id: str, path: str | None, bindings: Mapping[str, str | None]) -> Director:
        """Make an object play a timeline, or keep the one that it plays. `bindings` has ids, by track."""
