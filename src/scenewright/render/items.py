"""What is drawn, as plain data. Colours are as an inspector shows them (sRGB); matrices act on columns."""

from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from scenewright.frozen import frozen

Array = NDArray[np.float64]
Rgb = tuple[float, float, float]
Rgba = tuple[float, float, float, float]
Blending = Literal["opaque", "cutout", "blend", "add"]

WHITE: Rgba = (1, 1, 1, 1)


class Geometry(Protocol):
    """Triangles whose front is the side that cross(b - a, c - a) points to. It never changes once drawn."""

    @property
    def positions(self) -> NDArray[np.float32]: ...
    @property
    def triangles(self) -> NDArray[np.int32]: ...
    @property
    def normals(self) -> NDArray[np.float32] | None:
        """The normals, shaped (triangles, 3, 3). Where there is none, the face is flat."""

    @property
    def uvs(self) -> NDArray[np.float32] | None:
        """The uvs, shaped (triangles, 3, 2), with v running up."""

    @property
    def slots(self) -> NDArray[np.int32]:
        """For each triangle, which of an item's materials it takes."""


@dataclass(frozen=True, eq=False)
class Texture:
    pixels: NDArray[np.uint8]
    """(height, width, 4), top row first."""
    smooth: bool = True
    repeats: bool = True


@frozen
class Material:
    color: Rgba = WHITE
    texture: Texture | None = None
    tiling: tuple[float, float, float, float] = (1, 1, 0, 0)
    """Scale, then offset."""
    emission: Rgb = (0, 0, 0)
    emission_texture: Texture | None = None
    blending: Blending = "opaque"
    cutoff: float = 0.5
    lit: bool = True
    two_sided: bool = False
    striped: bool = False
    """Marks a stand-in."""


STAND_IN = Material((0.8, 0.62, 0.82, 1), striped=True, two_sided=True)
FLAT_STAND_IN = Material((0.8, 0.62, 0.82, 0.8), blending="blend", lit=False, two_sided=True, striped=True)
GHOST = Material((0.85, 0.6, 0.9, 0.35), blending="blend", lit=False, striped=True)
"""For a stand-in that must not hide what is behind it."""


@dataclass(frozen=True, slots=True, eq=False)
class Item:
    geometry: Geometry
    materials: tuple[Material, ...]
    """At least one. The last serves any further slots."""
    matrix: Array
    id: str
    """What `pick` answers with."""
    order: tuple[float, ...] = (0, 0, 0)
    """Blended items are drawn by this, then from far to near, then as listed."""
    casts_shadow: bool = True
    layer: int = 0
    flat: bool = False
    """A sprite or tiles."""
    guessed: bool = False
    """A stand-in whose size is not known."""
    on_screen: bool = False
    """Placed in pixels from the bottom left, and drawn as listed over all else."""
    mask: Array | None = None
    """(n, 4, 3): the corners of rectangles, outside whose extent on the screen it is cut off."""
    to_screen: Array | None = None
    """Of screen-space UI that stands before a camera: the matrix from the world to its place on the screen."""

    @property
    def is_solid(self) -> bool:
        """Whether this is neither a sprite, nor text, nor UI."""
        return self.materials[0].lit or self.materials[0].blending == "opaque"


@dataclass(frozen=True, slots=True, eq=False)
class Light:
    kind: Literal["directional", "point", "spot"]
    color: Rgb
    intensity: float
    position: Array
    direction: Array
    """The way that it shines."""
    range: float = 0
    cone: tuple[float, float] = (0, 0)
    """A spot's inner and outer angle from its axis, in degrees."""
    shadow: float = 0
    """How dark its shadows are, from 0 to 1. Only the brightest directional light's are drawn."""
    id: str = ""
    """Its object's."""


@frozen
class Gradient:
    """A colour for each direction."""

    above: Rgb
    level: Rgb
    below: Rgb

    @classmethod
    def flat(cls, color: Rgb) -> "Gradient":
        return cls(color, color, color)


DAY_SKY = Gradient((0.38, 0.53, 0.76), (0.8, 0.88, 0.93), (0.41, 0.39, 0.37))
DAYLIGHT = {
    True: Gradient((0.5, 0.56, 0.66), (0.46, 0.49, 0.53), (0.36, 0.35, 0.34)),
    False: Gradient((0.4, 0.45, 0.54), (0.38, 0.41, 0.45), (0.31, 0.3, 0.29)),
}
"""The ambient light under that sky, by whether light is linear."""


@frozen
class Environment:
    up: tuple[float, float, float] = (0, 1, 0)
    sky: Gradient = DAY_SKY
    ambient: Gradient = DAYLIGHT[True]
    linear: bool = True
    """Whether light adds up physically, or on the stored values as in Unity's gamma colour space."""
