"""Rotations and poses. Which axis is pitch, yaw or roll is the engine's to say: see `scene.protocols.Space`."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Self, overload

from scenewright.errors import InvalidArgument
from scenewright.values.scalars import Json, unwrap
from scenewright.values.vectors import Numbers, Vector3, members_of

_ANGLE_OF_AXIS = {"x": "pitch", "y": "yaw", "z": "roll"}


@dataclass(frozen=True, slots=True)
class Angles(Numbers):
    """Euler angles in degrees. Unity calls them x, y and z."""

    names = ("pitch", "yaw", "roll")
    pitch: float = 0
    yaw: float = 0
    roll: float = 0

    @classmethod
    def parse(cls, value: Json) -> Self:
        value = unwrap(value)
        if isinstance(value, Mapping):
            value = {_ANGLE_OF_AXIS.get(str(key).lower(), key): angle for key, angle in value.items()}
        return super(Angles, cls).parse(value)


@dataclass(frozen=True, slots=True)
class Rotation(Numbers):
    """A quaternion."""

    names = ("x", "y", "z", "w")
    x: float = 0
    y: float = 0
    z: float = 0
    w: float = 1

    @classmethod
    def parse(cls, value: Json) -> Self:
        value = unwrap(value)
        if isinstance(value, Mapping):
            value = {key: member for key, member in value.items() if key != "euler"}
        rotation = super(Rotation, cls).parse(value)
        if not any(rotation):
            raise InvalidArgument("0,0,0,0 is not a rotation. No rotation at all is 0,0,0,1.")
        return rotation

    @classmethod
    def around(cls, axis: Vector3, degrees: float) -> Self:
        half = math.radians(degrees) / 2
        x, y, z = axis.normalized * math.sin(half)
        return cls(x, y, z, math.cos(half))

    @property
    def inverse(self) -> "Rotation":
        return Rotation(-self.x, -self.y, -self.z, self.w)

    @property
    def normalized(self) -> "Rotation":
        length = math.hypot(*self)
        return Rotation(*(member / length for member in self)) if length else Rotation()

    @overload
    def __mul__(self, other: "Rotation") -> "Rotation": ...
    @overload
    def __mul__(self, other: Vector3) -> Vector3: ...
    def __mul__(self, other: "Rotation | Vector3") -> "Rotation | Vector3":
        """Turn a vector, or compose: `a * b` turns by b and then by a."""
        x, y, z, w = self.x, self.y, self.z, self.w
        if isinstance(other, Vector3):
            # Twice the axis crossed with the vector. Spelt out, because every world pose does this many times.
            i, j, k = (y * other.z - z * other.y) * 2, (z * other.x - x * other.z) * 2, (x * other.y - y * other.x) * 2
            return Vector3(
                other.x + i * w + (y * k - z * j), other.y + j * w + (z * i - x * k), other.z + k * w + (x * j - y * i)
            )
        return Rotation(
            w * other.x + x * other.w + y * other.z - z * other.y,
            w * other.y - x * other.z + y * other.w + z * other.x,
            w * other.z + x * other.y - y * other.x + z * other.w,
            w * other.w - x * other.x - y * other.y - z * other.z,
        )


def parse_rotation(value: Json, from_angles: Callable[[Angles], Rotation]) -> Rotation:
    """A rotation that is given as a quaternion or as Euler angles."""
    try:
        is_quaternion = "w" in members_of(value, Rotation.names, at_least=3)
    except InvalidArgument:
        is_quaternion = isinstance(spelt := unwrap(value), dict) and "w" in spelt
    return Rotation.parse(value) if is_quaternion else from_angles(Angles.parse(value))


@dataclass(frozen=True, slots=True)
class Pose:
    """Where an object is, how it is turned and how large it is."""

    position: Vector3 = Vector3()
    rotation: Rotation = Rotation()
    scale: Vector3 = Vector3(1, 1, 1)

    def placed(self, point: Vector3) -> Vector3:
        """Where a point of the object's own space lies in the space of this pose."""
        return self.position + self.rotation * (point * self.scale)
