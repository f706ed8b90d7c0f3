"""The shapes of colliders, which outlines draw and the solvers collide.

A shape is in its object's frame of position and rotation. The object's scale is already in it, by the engine's rules.
"""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from scenewright.frozen import frozen
from scenewright.values import Rotation, Vector3

if TYPE_CHECKING:
    from numpy.typing import NDArray


@frozen
class Box:
    center: Vector3
    size: Vector3
    rotation: Rotation = field(default_factory=Rotation)


@frozen
class Sphere:
    """A sphere, which in 2D is a circle."""

    center: Vector3
    radius: float


@frozen
class Capsule:
    start: Vector3
    """The centre of one cap."""
    end: Vector3
    radius: float


@dataclass(frozen=True, slots=True, eq=False)
class Surface:
    points: "NDArray[Any]"
    """(n, 3)"""
    triangles: "NDArray[Any]"
    """(n, 3). A hull that was given as points has none."""
    convex: bool
    """Whether what collides is the hull around the points."""


@dataclass(frozen=True, slots=True, eq=False)
class Outline:
    """A 2D line through some points."""

    points: "NDArray[Any]"
    """(n, 2)"""
    solid: bool
    """Whether it is a closed polygon, which may be concave, rather than a chain of edges."""
    radius: float = 0
    is_nested: bool = False
    """Of a collider's polygons that are nested, what lies inside an even number is a hole."""


Shape = Box | Sphere | Capsule | Surface | Outline
