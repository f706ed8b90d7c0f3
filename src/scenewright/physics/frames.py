"""Composing poses."""

from scenewright.physics.model import State
from scenewright.values import Pose, Rotation, Vector3


def placed(frame: Pose, local: Pose) -> Pose:
    """A pose that is given in a rigid frame, in the world."""
    return Pose(frame.position + frame.rotation * local.position, frame.rotation * local.rotation)


def relative(frame: Pose, world: Pose) -> Pose:
    back = frame.rotation.inverse
    return Pose(back * (world.position - frame.position), back * world.rotation)


def pose_of(state: State) -> Pose:
    return Pose(Vector3(*state[0]), Rotation(*state[1]))


def facing(axis: Vector3) -> Rotation:
    """The least turn that takes x to an axis."""
    axis = axis.normalized
    return Rotation(0, 1, 0, 0) if axis.x < -0.999999 else Rotation(0, -axis.z, axis.y, 1 + axis.x).normalized
