"""Aiming the shadow map at what a picture shows."""

import numpy as np
from numpy.typing import NDArray

from scenewright.render.camera import Camera
from scenewright.render.items import Array

_SAMPLES_ACROSS = 96
_REACH = 4
"""Shadows end at this many times the distance of the middling pixel, so that the horizon does not blur them."""


def sun_camera(
    camera: Camera, nearness: NDArray[np.float32], is_drawn: NDArray[np.int32], direction: Array
) -> Camera | None:
    """The square view from the sun that just holds the surfaces that `camera` sees."""
    height, width = nearness.shape
    step = max(1, max(width, height) // _SAMPLES_ACROSS)
    rows, columns = (step * each for each in np.nonzero(is_drawn[::step, ::step] >= 0))
    if not len(rows):
        return None
    points = camera.points_at(columns + 0.5, rows + 0.5, nearness[rows, columns], width, height)
    if camera.height is None:
        distances = np.linalg.norm(points - camera.position, axis=1)
        points = points[distances <= _REACH * np.median(distances)]
    right = np.cross(np.identity(3)[np.argmin(np.abs(direction))], direction)
    right /= np.linalg.norm(right)
    axes = np.array([right, np.cross(direction, right), direction])
    seen = points @ axes.T
    if not len(seen):
        return None
    low, high = seen.min(axis=0), seen.max(axis=0)
    side = float((high - low)[:2].max()) * 1.08
    return Camera((low + high) / 2 @ axes, axes, height=side, near=-1e30) if 1e-9 < side < 1e30 else None
