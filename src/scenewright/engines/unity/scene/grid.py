"""Where a Grid puts its cells."""

import json
import math
from typing import TYPE_CHECKING

from scenewright.engines.unity.hierarchy.view import View
from scenewright.engines.unity.values.links import Key
from scenewright.frozen import frozen
from scenewright.scene.lookup import path_of
from scenewright.values import Vector3

if TYPE_CHECKING:
    from scenewright.engines.unity.scene import UnityScene

RECTANGLE, HEXAGON, ISOMETRIC, ISOMETRIC_Z_AS_Y = "0123"
_SWIZZLES = dict(zip("012345", ("xyz", "xzy", "yxz", "yzx", "zxy", "zyx"), strict=True))
_HEXAGON_ROW = 0.75
NO_GRID = "A Tilemap has no Grid above it, so Unity neither draws it nor collides with it."


@frozen
class Grid:
    cell_size: Vector3 = Vector3(1, 1, 0)
    gap: Vector3 = Vector3()
    layout: str = RECTANGLE
    swizzle: str = "xyz"

    @classmethod
    def above(cls, view: View, key: Key) -> "Grid":
        """The nearest Grid on an object or its parents."""
        for owner in view.lineage(key):
            for each in view.components(owner):
                if view.origin(each).class_name == "Grid":
                    size, gap = (Vector3.parse(view.get(each, name) or {}) for name in ("m_CellSize", "m_CellGap"))
                    swizzle = _SWIZZLES.get(view.text(each, "m_CellSwizzle"), "xyz")
                    return cls(size, gap, view.text(each, "m_CellLayout"), swizzle)
        return cls()

    def position(self, cell: Vector3) -> Vector3:
        """A point given in cells, such as a cell plus the tilemap's anchor, in the tilemap's own space."""
        x, y, z = cell
        if self.layout == HEXAGON:
            x, y = x + math.floor(y) % 2 / 2, y * _HEXAGON_ROW
        elif self.layout in (ISOMETRIC, ISOMETRIC_Z_AS_Y):
            lift = z * self.cell_size.z if self.layout == ISOMETRIC_Z_AS_Y else 0
            x, y = (x - y) / 2, (x + y + lift) / 2
        point = Vector3(x, y, z) * (self.cell_size + self.gap)
        return Vector3(*(getattr(point, axis) for axis in self.swizzle))


def has_own_grid(view: View, key: Key) -> bool:
    return any(view.origin(each).class_name == "Grid" for each in view.components(key))


def lacks_grid(view: View, key: Key) -> bool:
    """Whether a tilemap has no Grid. Never so in a prefab, which may be meant to go under a scene's Grid."""
    return not view.file.is_prefab and not any(has_own_grid(view, owner) for owner in view.lineage(key))


def warn_if_gridless(scene: "UnityScene", key: Key) -> None:
    view = scene.view
    if not lacks_grid(view, key) or any(map(scene.source_gap, view.lineage(key))):
        return
    grid = next((scene.ids.of(each) for each in view.walk() if has_own_grid(view, each)), None)
    make = "" if grid else 'create_game_object {"name": "Grid", "components": ["Grid"]}, then '
    move = json.dumps({"target": scene.ids.of(key), "newParent": grid or "/Grid"})
    scene.project.warn(
        f"{path_of(scene, scene.ids.of(key))} has no Grid above it, so Unity neither draws its tiles nor collides "
        f"with them. To mend that, call {make}move_game_object {move}."
    )
