"""The shapes of colliders, as plain data.

A shape is in its object's frame of position and rotation. The object's scale is already in it, by the engine's rules.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

from scenewright.scene.protocols import Scene
from scenewright.values import Json, Rotation, Vector3

if TYPE_CHECKING:
    from scenewright.formats.mesh import Doubles, Indices


@dataclass(frozen=True, slots=True)
class Box:
    center: Vector3
    size: Vector3
    rotation: Rotation = field(default_factory=Rotation)


@dataclass(frozen=True, slots=True)
class Sphere:
    """In 2D, a circle."""

    center: Vector3
    radius: float


@dataclass(frozen=True, slots=True)
class Capsule:
    start: Vector3
    """The centre of one cap."""
    end: Vector3
    radius: float


@dataclass(frozen=True, slots=True, eq=False)
class Surface:
    points: "Doubles"
    """(n, 3)"""
    triangles: "Indices"
    """(n, 3). A hull that was given as points has none."""
    convex: bool
    """Whether what collides is the hull around the points."""


@dataclass(frozen=True, slots=True, eq=False)
class Outline:
    """A 2D line through some points."""

    points: "Doubles"
    """(n, 2)"""
    solid: bool
    """Whether it is a closed polygon, which may be concave, rather than a chain of edges."""
    radius: float = 0


Shape = Box | Sphere | Capsule | Surface | Outline


@dataclass(frozen=True, slots=True)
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


class Colliders(Protocol):
    def of(self, scene: Scene, id: str) -> Sequence[Collider]:
        """An object's enabled colliders, whether or not it is active."""

    def box_type(self, *, flat: bool) -> str:
        """The component to add around something solid, or around sprites."""

    def fitting(self, type: str, center: Vector3, size: Vector3) -> Mapping[str, Json] | None:
        """The properties that fit a type of component to a box in its object's space; None if it has no such shape."""
