"""The tables that kernels read and the buffers that they write."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

OPAQUE, CUTOUT, BLEND, ADD = range(4)
LIGHTS_PER_ITEM = 12
ENCODING_STEPS = 4095


def _record(**fields: Any) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


ITEM = _record(
    projection=("f8", (4, 4)),
    world=("f8", (3, 4)),
    normals=("f8", (3, 3)),
    facing="f8",  # The sign of a front face's area on the screen.
    **dict.fromkeys(("first_vertex", "vertices", "first_triangle", "triangles", "first_material", "materials"), "i8"),
    **dict.fromkeys(("left", "top", "right", "bottom", "light_count"), "i8"),
    lights=("i4", LIGHTS_PER_ITEM),
    on_screen="?",
)
MATERIAL = _record(
    color=("f8", 4),
    emission=("f8", 3),
    tiling=("f8", 4),
    cutoff="f8",
    texture="i8",
    emission_texture="i8",
    blending="i8",
    lit="?",
    two_sided="?",
    striped="?",
)
TEXTURE = _record(starts=("i8", 16), width="i8", height="i8", levels="i8", smooth="?", repeats="?")
LIGHT = _record(position=("f8", 3), direction=("f8", 3), color=("f8", 3), range="f8", inner="f8", outer="f8")
"""With no range, it is directional. `inner` and `outer` are cosines."""
SETTINGS = _record(
    near="f8",  # The least w.
    nearest="f8",
    up=("f8", 3),
    rays=("f8", (3, 3)),  # From (x, y, 1) to the direction seen there.
    sky=("f8", (3, 3)),
    ambient=("f8", (3, 3)),
    sun=("f8", 3),
    to_sun=("f8", 3),
    shadow="f8",
    to_shadow=("f8", (4, 4)),
    shadow_texel="f8",
    stripe="i8",
    plain_sky="?",
)


class Frame(NamedTuple):
    settings: NDArray[Any]
    items: NDArray[Any]
    materials: NDArray[Any]
    lights: NDArray[Any]
    positions: NDArray[np.float32]
    triangles: NDArray[np.int32]
    """Three vertices, counted from the item's first, and a material slot."""
    corners: NDArray[np.float32]
    """For each corner of each triangle, its normal and uv."""
    textures: NDArray[Any]
    texels: NDArray[np.uint8]
    decoding: NDArray[np.float32]
    """From a stored byte to the space in which light is added."""
    shadows: NDArray[np.float32]


class Band(NamedTuple):
    """Rows of the picture, which one thread has to itself."""

    top: int
    nearness: NDArray[np.float32]
    item: NDArray[np.int32]
    """In a shadow map, this and `triangle` have no columns."""
    triangle: NDArray[np.int32]
    color: NDArray[np.float32]
