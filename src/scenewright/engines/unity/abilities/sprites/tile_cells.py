"""A Tilemap's saved form: sorted cells, each with indexes into reference-counted arrays."""

from collections import Counter
from contextlib import AbstractContextManager

from scenewright.engines.unity import catalogue
from scenewright.engines.unity.catalogue.tables import Version
from scenewright.engines.unity.documents.data import Flow, Raw, is_reference, reference
from scenewright.engines.unity.documents.shape import as_unity_saves
from scenewright.engines.unity.hierarchy.view import View
from scenewright.engines.unity.values.links import Key
from scenewright.engines.unity.values.shapes import INTEGER
from scenewright.frozen import frozen
from scenewright.scene.abilities.sprites import Cell

TILE, SPRITE, MATRIX, COLOR, OBJECT = (
    "m_TileIndex",
    "m_TileSpriteIndex",
    "m_TileMatrixIndex",
    "m_TileColorIndex",
    "m_TileObjectToInstantiateIndex",
)
ARRAYS = {
    TILE: "m_TileAssetArray",
    SPRITE: "m_TileSpriteArray",
    MATRIX: "m_TileMatrixArray",
    COLOR: "m_TileColorArray",
    OBJECT: "m_TileObjectToInstantiateArray",
}
"""By a cell's key, the array that it indexes."""
COLLIDER_SHIFT = 30
_NO_INDEX = {SPRITE: 2**32 - 1, OBJECT: 2**16 - 1}
_TILES, _ANIMATED, _ORIGIN, _SIZE = "m_Tiles", "m_AnimatedTiles", "m_Origin", "m_Size"


@frozen
class PlacedTile:
    """What a cell shows, each part as it is saved."""

    cell: Cell
    sprite: Raw | None
    color: Raw | None
    matrix: Raw | None
    collider_type: int
    """0 for none, 1 for the sprite's outline, 2 for the whole cell."""


def _whole(text: Raw) -> int:
    return int(text) if isinstance(text, str) and INTEGER.fullmatch(text) else 0


def cell_of(vector: Raw) -> Cell:
    return _whole(vector.get("x")), _whole(vector.get("y")), _whole(vector.get("z"))


def _vector_of(cell: Cell) -> Flow:
    return Flow(zip("xyz", map(str, cell), strict=True))


class TileCells:
    """A working copy. `changes` gives the fields to store."""

    def __init__(self, view: View, key: Key) -> None:
        self._view, self._key = view, key
        with self.trusted():
            self.cells, self.animated = (
                {cell_of(pair["first"]): dict(pair["second"]) for pair in view.get(key, name) or ()}
                for name in (_TILES, _ANIMATED)
            )
            saved = {index: view.get(key, name) for index, name in ARRAYS.items()}
            self.arrays = {
                index: [slot["m_Data"] for slot in slots or ()] for index, slots in saved.items() if slots is not None
            }

    def trusted(self) -> AbstractContextManager[None]:
        return as_unity_saves(f"A Tilemap in {self._view.file.path}")

    def value(self, data: dict[str, Raw], index: str) -> Raw | None:
        slots, place = self.arrays.get(index, ()), _whole(data.get(index, "-1"))
        return slots[place] if 0 <= place < len(slots) else None

    def placed(self) -> list[PlacedTile]:
        return [
            PlacedTile(
                cell,
                self.value(data, SPRITE),
                self.value(data, COLOR),
                self.value(data, MATRIX),
                _whole(data.get("m_ColliderType")) or _whole(data.get("m_AllTileFlags")) >> COLLIDER_SHIFT,
            )
            for cell, data in self.cells.items()
        ]

    def index_of(self, index: str, value: Raw, in_use: set[int]) -> str:
        """A value's place in an array: where it is, else a slot that no cell uses, else a new one."""
        if index in _NO_INDEX and value == reference():
            return str(_NO_INDEX[index])
        slots = self.arrays[index]
        place = next((place for place, slot in enumerate(slots) if slot == value), None)
        if place is None:
            place = next((place for place in range(len(slots)) if place not in in_use), len(slots))
            slots[place : place + 1] = [value]
        in_use.add(place)
        return str(place)

    def counts(self, index: str) -> Counter[int]:
        return Counter(_whole(data.get(index, "-1")) for data in self.cells.values())

    def changes(self, painted: list[Cell], version: Version) -> dict[str, Raw]:
        fields = {_TILES: self._pairs(self.cells), _ANIMATED: self._pairs(self.animated)}
        for index, slots in self.arrays.items():
            counts = self.counts(index)
            like = next(iter(self._view.get(self._key, ARRAYS[index]) or ()), None)
            form = like or catalogue.required("Tilemap").new_item(ARRAYS[index], version)
            # Unity keeps a slot that falls out of use, and lets go of the asset in it.
            fields[ARRAYS[index]] = [
                {
                    **form,
                    "m_RefCount": str(counts[place]),
                    "m_Data": reference() if is_reference(slot) and not counts[place] else slot,
                }
                for place, slot in enumerate(slots)
            ]
        return fields | (self._bounds(painted) if painted else {})

    def _pairs(self, by_cell: dict[Cell, dict[str, Raw]]) -> Raw:
        cells = sorted(by_cell, key=lambda cell: (cell[1], cell[0], cell[2]))
        # An empty map is saved as {}, but an override can only say that a list has no items.
        empty = Flow() if isinstance(self._key, int) else []
        return [{"first": _vector_of(cell), "second": by_cell[cell]} for cell in cells] or empty

    def _bounds(self, painted: list[Cell]) -> dict[str, Raw]:
        """The map's bounds. Like Unity's, they grow to take new tiles in and never shrink."""
        origin, size = (cell_of(self._view.get(self._key, name) or {}) for name in (_ORIGIN, _SIZE))
        far = (origin[0] + size[0] - 1, origin[1] + size[1] - 1, origin[2] + size[2] - 1)
        xs, ys, zs = zip(*painted, *((origin, far) if all(size) else ()), strict=True)
        low = (min(xs), min(ys), min(zs))
        return {
            _ORIGIN: _vector_of(low),
            _SIZE: _vector_of((max(xs) - low[0] + 1, max(ys) - low[1] + 1, max(zs) - low[2] + 1)),
        }
