"""An object's colliders, as plain data."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from scenewright.frozen import frozen
from scenewright.physics.shapes import Shape
from scenewright.scene.protocols import Scene
from scenewright.values import Json, Vector3


@frozen
class Collider:
    id: str
    """The component's."""
    type: str
    shapes: Sequence[Shape]
    is_trigger: bool = False
    is_2d: bool = False
    in_composite: bool = False
    """Whether a composite collider takes it over, which gives no shapes of its own but is their sum."""
    gap: str | None = None
    """Why its shapes are unknown."""
    is_unreadable: bool = False
    """Whether the engine does have shapes for it, despite the gap."""


class Colliders(Protocol):
    def of(self, scene: Scene, id: str) -> Sequence[Collider]:
        """An object's enabled colliders, whether or not it is active."""

    def box_type(self, *, flat: bool) -> str:
        """The component to add around something solid, or around sprites."""

    def fitting(self, type: str, center: Vector3, size: Vector3) -> Mapping[str, Json] | None:
        """The properties that fit a type of component to a box in its object's space; None if it has no such shape."""
