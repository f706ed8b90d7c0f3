"""What the solvers are given and what they answer, in the engine's own units and axes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from scenewright.frozen import frozen
from scenewright.physics.shapes import Shape
from scenewright.values import Pose, Vector3

Combine = Literal["average", "minimum", "multiply", "maximum", "geometric"]
Kind = Literal["static", "kinematic", "dynamic"]
Frozen = tuple[bool, bool, bool]
Triple = tuple[float, float, float]

ORIGIN = Pose()
STILL = Vector3()


@frozen
class Material:
    friction: float
    bounce: float = 0
    friction_combine: Combine = "geometric"
    bounce_combine: Combine = "maximum"
    density: float = 1
    """Mass per unit of volume, or of area in 2D."""


@dataclass(slots=True, eq=False)
class BodyPart:
    """One collider of a body."""

    id: str
    shapes: Sequence[Shape]
    material: Material
    pose: Pose = ORIGIN
    """Of its shapes' frame, in the body's."""
    is_trigger: bool = False
    group: int = 0
    """Which of the plan's `groups` it is in."""
    one_way: Vector3 | None = None
    """In 2D, the only side from which it blocks, as it faces in the world at first."""


@dataclass(slots=True)
class Body:
    id: str
    kind: Kind = "static"
    is_2d: bool = False
    pose: Pose = ORIGIN
    """In the world. Its scale is already in the shapes."""
    parts: list[BodyPart] = field(default_factory=list)
    mass: float | None = None
    """None takes it from the parts' sizes and densities."""
    center_of_mass: Vector3 | None = None
    linear_damping: float = 0
    angular_damping: float = 0
    gravity_scale: float = 1
    frozen_position: Frozen = (False, False, False)
    frozen_rotation: Frozen = (False, False, False)
    continuous: bool = False
    asleep: bool = False
    velocity: Vector3 = STILL
    angular_velocity: Vector3 = STILL
    carrier: "Key | None" = None
    """The dynamic body above one that is not, and which it moves with."""
    whole: str | None = None
    """The engine's body, where this is one object below it. Such an object is a body here so that it can be moved."""
    senses: frozenset[Kind] = frozenset()
    """Besides dynamic ones, the kinds of body whose solid parts it reports touching. Neither is pushed."""

    @property
    def key(self) -> "Key":
        return self.id, self.is_2d

    def reports(self, other: "Body", *, is_trigger: bool) -> bool:
        """Whether the engine tells of a contact between them. Moving a static body does not make it another kind."""
        kinds = {self.kind, other.kind}
        if kinds == {"static"} or (self.whole or self.id) == (other.whole or other.id):
            return False
        return is_trigger or "dynamic" in kinds or other.kind in self.senses or self.kind in other.senses


Key = tuple[str, bool]
"""A body's id and whether it is 2D: one object may have colliders of both kinds."""


class Spring(NamedTuple):
    rest: float
    stiffness: float
    damping: float
    speed: float = 0
    """At which it does not damp."""
    most: float = 1e30
    """Force or torque."""


class Freedom(NamedTuple):
    """How a joint lets its body move along one axis or about it. Angles are radians."""

    limits: tuple[float, float] | None = None
    motor: tuple[float, float] | None = None
    """Its speed, and its most force or torque."""
    spring: Spring | None = None


Axis = Literal["x", "y", "z", "turn x", "turn y", "turn z"]
HINGE: Axis = "turn x"
"""In 2D it is the only one, and about the world's z."""


@dataclass(slots=True)
class Joint:
    """Holds two frames together, except on its free axes."""

    id: str
    body: Key
    other: Key | None
    """None is the world."""
    frame: Pose
    """In the body's frame."""
    other_frame: Pose
    is_automatic: bool = True
    """Whether `other_frame` comes from where the bodies stand, so that it is kept when the plan is replaced."""
    collide: bool = False
    free: Mapping[Axis, Freedom] = field(default_factory=dict)


@frozen
class Rules:
    step: float
    """Seconds."""
    gravity: Vector3
    gravity_2d: Vector3 = STILL
    up: Vector3 = Vector3(y=1)
    metre: float = 1
    substeps: int = 1
    bounce_threshold_2d: float = 1


class Group(NamedTuple):
    """A bit for each group whose parts this one's parts..."""

    touches: int
    """...report touching."""
    blocks: int
    """...also push against."""


@dataclass(slots=True)
class Plan:
    rules: Rules
    bodies: list[Body] = field(default_factory=list)
    """Parents first."""
    joints: list[Joint] = field(default_factory=list)
    groups: Mapping[bool, Sequence[Group]] = field(default_factory=dict)
    """At most 32 each, by whether they are 2D."""


class State(NamedTuple):
    position: Triple
    rotation: tuple[float, float, float, float]
    velocity: Triple
    angular_velocity: Triple
    """Radians a second."""


class Push(NamedTuple):
    body: Key
    impulse: Vector3
    ignores_mass: bool = False
    point: Vector3 | None = None
    """In the world. None is the centre of mass."""


class Tick(NamedTuple):
    """What happens before one step."""

    moves: Sequence[tuple[Key, Pose]] = ()
    """Where bodies that are not dynamic are to be after it; those with a carrier, in its frame."""
    pushes: Sequence[Push] = ()


Event = tuple[int, bool, str, str]
"""The step of a run, from 1; whether two parts began touching or stopped; and their ids."""


class Hit(NamedTuple):
    part: str
    fraction: float
    normal: Triple


class Overlap(NamedTuple):
    part: str
    depth: float
    way_out: Triple
    """The direction in which the body that was asked about leaves the part soonest."""


class Loaded(NamedTuple):
    degenerate: list[str]
    """The parts that were left out for having no size."""
    flat: list[str]
    """The boxes that were given a thickness."""
    lowest: float
    """The least height of any part that is neither dynamic nor a trigger."""
