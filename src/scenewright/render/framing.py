"""Placing a camera so that it shows what matters."""

import math
from collections.abc import Sequence

import numpy as np

from scenewright.render.bounds import box_around, corners_of, world_corners
from scenewright.render.camera import Camera
from scenewright.render.items import Array, Item

_MARGIN = 1.08
_BACKDROP = 4
"""What is this many times larger than all smaller things together is ground or sky."""
_STRAY = 5
"""What is this many times further from the middle than most things has been parked out of the way."""


def subject(items: Sequence[Item], metre: float) -> Array:
    """The corners of the items that make the scene, without a huge ground, a sky dome or a far-off stray."""
    corners = world_corners(items)
    corners = corners[(np.abs(corners) < 1e12).all(axis=(1, 2))]
    if not len(corners):
        return corners_of(np.array([[-5.0] * 3, [5.0] * 3]) * metre)
    low, high = corners.min(axis=1), corners.max(axis=1)
    sizes = np.linalg.norm(high - low, axis=1)
    if len(corners) > 4:
        centers = (low + high) / 2
        distances = np.linalg.norm(centers - np.median(centers, axis=0), axis=1)
        near = distances - sizes / 2 <= _STRAY * max(np.quantile(distances, 0.8, method="lower"), np.median(sizes))
        corners, low, high, sizes = corners[near], low[near], high[near], sizes[near]
    order = np.argsort(sizes, kind="stable")
    spans = np.linalg.norm(np.maximum.accumulate(high[order]) - np.minimum.accumulate(low[order]), axis=1)
    # A small thing or two beside many large ones is not the scene.
    is_backdrop = (sizes[order][1:] > _BACKDROP * spans[:-1]) & (np.arange(1, len(order)) >= len(order) / 2)
    if not (first := np.flatnonzero(is_backdrop & (spans[:-1] > 0))).size:
        return corners.reshape(-1, 3)
    kept = corners[order[: first[0] + 1]].reshape(-1, 3)
    box = box_around(kept)
    room = corners_of(box + np.array([[-0.25], [0.25]]) * (box[1] - box[0]).max())
    return np.concatenate([kept, np.clip(room, *box_around(corners))])


def looking(forward: Array, engine_axes: Array) -> Array:
    """The axes of a level camera that looks one way. Straight up or down, the engine's forward is at the top."""
    forward = forward / np.linalg.norm(forward)
    level = engine_axes[1] if abs(forward @ engine_axes[1]) < 0.99999 else engine_axes[2]
    up = level - forward * (level @ forward)
    up /= np.linalg.norm(up)
    return np.array([np.cross(up, forward) * np.sign(np.linalg.det(engine_axes)), up, forward])


def framed(points: Array, axes: Array, aspect: float, field_of_view: float | None) -> Camera:
    """The camera with these axes that just holds all the points. With no field of view, it is orthographic."""
    seen = points @ axes.T
    low, high = box_around(seen)
    size = max(float(np.linalg.norm(high - low)), 1e-3)
    middle = (low + high) / 2
    if field_of_view is None:
        height = max(high[1] - low[1], (high[0] - low[0]) / aspect, size / 100) * _MARGIN
        return Camera(np.array([*middle[:2], low[2] - size]) @ axes, axes, height=height, near=-size * 1e3)
    slopes = math.tan(math.radians(field_of_view) / 2) / _MARGIN * np.array([aspect, 1])
    # On each axis the two sides of the view close in until they touch a point.
    most, least = (seen[:, :2] - seen[:, 2:] * slopes).max(axis=0), (seen[:, :2] + seen[:, 2:] * slopes).min(axis=0)
    depth = min(((least - most) / (2 * slopes)).min(), low[2] - size / 10)
    return Camera(np.array([*(most + least) / 2, depth]) @ axes, axes, field_of_view, near=size / 1000)
