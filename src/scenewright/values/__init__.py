"""Vectors, rotations and colours, and how they are read from what an agent sends."""

from scenewright.values.color import Color
from scenewright.values.rotation import Angles, Pose, Rotation
from scenewright.values.scalars import Json
from scenewright.values.vectors import Axes, Scale, Vector2, Vector2Int, Vector3, Vector3Int, Vector4

__all__ = [
    "Angles",
    "Axes",
    "Color",
    "Json",
    "Pose",
    "Rotation",
    "Scale",
    "Vector2",
    "Vector2Int",
    "Vector3",
    "Vector3Int",
    "Vector4",
]
