"""A model node's place under its parent, with the pivots and extra rotations that FBX allows."""

from typing import Literal

from scenewright.frozen import frozen
from scenewright.values.rotation import Pose, Rotation
from scenewright.values.vectors import Vector3

Inheritance = Literal["matrix", "by_axis", "unscaled"]
"""How the parent's scale reaches a node: through the whole matrix, along the node's own axes, or not at all."""

_AXES = {"x": Vector3(1, 0, 0), "y": Vector3(0, 1, 0), "z": Vector3(0, 0, 1)}


def euler_rotation(degrees: Vector3, order: str = "xyz") -> Rotation:
    """Turns about fixed axes, the first letter of `order` first."""
    rotation = Rotation()
    for axis in order:
        if angle := getattr(degrees, axis):
            rotation = Rotation.around(_AXES[axis], angle) * rotation
    return rotation


@frozen
class NodeTransform:
    """The parts as they are stored. Rotations are Euler angles in degrees."""

    translation: Vector3 = Vector3()
    rotation: Vector3 = Vector3()
    scale: Vector3 = Vector3(1, 1, 1)
    rotation_order: str = "xyz"
    pre_rotation: Vector3 = Vector3()
    post_rotation: Vector3 = Vector3()
    rotation_offset: Vector3 = Vector3()
    rotation_pivot: Vector3 = Vector3()
    scaling_offset: Vector3 = Vector3()
    scaling_pivot: Vector3 = Vector3()
    inheritance: Inheritance = "matrix"

    @property
    def pose(self) -> Pose:
        """All the parts as one position, rotation and scale, which is exact."""
        rotation = (
            euler_rotation(self.pre_rotation)
            * euler_rotation(self.rotation, self.rotation_order)
            * euler_rotation(self.post_rotation).inverse
        )
        scaled_origin = self.scaling_offset + self.scaling_pivot - self.scaling_pivot * self.scale
        pivot = self.translation + self.rotation_offset + self.rotation_pivot
        return Pose(pivot + rotation * (scaled_origin - self.rotation_pivot), rotation, self.scale)
