"""Placing a camera so that it shows what matters."""

import math
from collections.abc import Sequence

import numpy as np

from scenewright.render.bounds import box_around, corners_of, world_corners
from scenewright.render.camera import Camera
from scenewright.render.items import Array, Item

_MARGIN = 1.08
_FEW = 0.08
"""The share of the items, at each end of each axis, that do not mark out the heart of a scene."""
_LEAST_HEART = 6
"""In metres, so that one detailed prop is not taken for the level."""
_ALL_FITS = 3.5
"""A scene that is at most this many times as large as its heart is shown whole."""
_STRAY = 1.5
"""As a multiple of the heart's size. A small item further than this from its middle is never framed."""
_LARGEST, _FURTHEST = 1.6, 0.8
"""As multiples of the heart's size. Past these, an item is ground, sky or scenery, or is parked out of the way."""


def subject(items: Sequence[Item], metre: float) -> Array:
    """The corners of the items that make the scene, without a huge ground, a sky dome or a far-off stray."""
    corners = world_corners(items)
    is_sound = (np.abs(corners) < 1e12).all(axis=(1, 2))
    corners = corners[is_sound]
    if not len(corners):
        return corners_of(np.array([[-5.0] * 3, [5.0] * 3]) * metre)
    low, high = corners.min(axis=1), corners.max(axis=1)
    sizes, few = np.linalg.norm(high - low, axis=1), int(len(corners) * _FEW)
    # The largest never marks out the heart, however few there are.
    usual = np.argsort(sizes, kind="stable")[: max(len(corners) - 1 - few, 1)]
    heart = np.array([np.sort(low[usual], axis=0)[few], np.sort(high[usual], axis=0)[-1 - few]])
    span = max(float(np.linalg.norm(heart[1] - heart[0])), _LEAST_HEART * metre)
    distances = np.linalg.norm((low + high) / 2 - heart.mean(axis=0), axis=1)
    # Among a handful of items, none is a stray.
    belongs = (distances <= _STRAY * span) | (sizes > span) | (few == 0)
    if np.linalg.norm(high[belongs].max(axis=0) - low[belongs].min(axis=0)) <= _ALL_FITS * span:
        return np.reshape(corners[belongs], (-1, 3))
    is_level = np.array([_is_level(item, len(items)) for item in items])[is_sound] & (sizes > span)
    is_huge = (sizes > _LARGEST * span) & ~is_level
    kept = corners[is_level | (~is_huge & ((distances <= _FURTHEST * span) | (few == 0)))].reshape(-1, 3)
    if not len(kept) or not is_huge.any():
        return kept if len(kept) else corners.reshape(-1, 3)
    # A little of the ground shows where things stand.
    room = box_around(kept)
    room += np.array([[-0.5], [0.5]]) * np.maximum(0, _LEAST_HEART * metre / 2 - (room[1] - room[0]))
    return np.concatenate([kept, np.clip(corners_of(room), *box_around(np.concatenate([kept, *corners[is_huge]])))])


def _is_level(item: Item, among: int) -> bool:
    """Whether something large is the level itself: a tilemap, or a detailed mesh with little else about."""
    triangles = len(item.geometry.triangles)
    return len(item.materials) > 1 or triangles > 18 if item.flat else triangles > 1000 and among < 20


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
        return Camera(np.array([*middle[:2], low[2] - size]) @ axes, axes, height=height, near=0)
    slopes = math.tan(math.radians(field_of_view) / 2) / _MARGIN * np.array([aspect, 1])
    # On each axis the two sides of the view close in until they touch a point.
    most, least = (seen[:, :2] - seen[:, 2:] * slopes).max(axis=0), (seen[:, :2] + seen[:, 2:] * slopes).min(axis=0)
    depth = min(((least - most) / (2 * slopes)).min(), low[2] - size / 10)
    return Camera(np.array([*(most + least) / 2, depth]) @ axes, axes, field_of_view, near=size / 1000)
