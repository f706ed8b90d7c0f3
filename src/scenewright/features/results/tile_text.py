"""Tiles as rows of characters, top row first, with a legend."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count
from string import ascii_lowercase, ascii_uppercase, digits

from scenewright.errors import InvalidArgument, listing
from scenewright.frozen import frozen
from scenewright.scene.abilities.sprites import Cell
from scenewright.values import Json
from scenewright.values.scalars import quoted, to_int
from scenewright.values.vectors import members_of

MAX_CELLS = 1_000_000
EMPTY = " "
_FARTHEST = 2**30
_FIRST_IDEOGRAPH = 0x4E00


@frozen
class Area:
    """Cells from the bottom left one, as Unity's RectInt counts them."""

    x: int
    y: int
    width: int
    height: int

    @classmethod
    def parse(cls, value: Json) -> "Area":
        members = members_of(value, ("x", "y", "width", "height"))
        if len(members) < 4 or min(to_int(members["width"]), to_int(members["height"])) < 1:
            raise InvalidArgument("rect needs x and y of its bottom left cell, and a width and height of 1 or more.")
        return cls(**{name: to_int(member) for name, member in members.items()})

    @classmethod
    def around(cls, cells: Sequence[Cell]) -> "Area":
        if not cells:
            return cls(0, 0, 0, 0)
        xs, ys, _zs = zip(*cells, strict=True)
        return cls(min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1)


def parse_cell(value: Json) -> Cell:
    members = members_of(value, ("x", "y", "z"), at_least=2)
    x, y, z = (to_int(members.get(axis, 0)) for axis in "xyz")
    if "x" not in members or "y" not in members or max(abs(x), abs(y), abs(z)) > _FARTHEST:
        raise InvalidArgument(f"origin is the top left cell's x and y, each within ±2^30; got {quoted(value)}.")
    return x, y, z


def _symbols() -> Iterator[str]:
    # No quote or backslash, which JSON would spell with two characters and so bend the columns.
    plain = "#" + ascii_lowercase + ascii_uppercase + digits + "@%&*+=~^?!:;<>()[]{}|/_-,"
    return chain(plain, map(chr, count(_FIRST_IDEOGRAPH)))


def to_rows(tiles: Mapping[Cell, str], area: Area, z: int) -> tuple[list[str], dict[str, str]]:
    """A tile keeps its character whatever part of the map is read, for as long as the map has the same tiles."""
    if area.width * area.height > MAX_CELLS:
        raise InvalidArgument(
            f"The area {area.x},{area.y},{area.width},{area.height} has more than {MAX_CELLS:,} cells, which is the "
            "limit. Pass a smaller rect."
        )
    symbols = dict(zip(sorted(set(tiles.values())), _symbols(), strict=False))
    columns = range(area.x, area.x + area.width)
    heights = reversed(range(area.y, area.y + area.height))
    rows = ["".join(symbols.get(tiles.get((x, y, z), ""), EMPTY) for x in columns) for y in heights]
    used = set("".join(rows))
    return rows, {symbol: tile for tile, symbol in symbols.items() if symbol in used}


def from_rows(
    origin: Cell, rows: Sequence[str], legend: Mapping[str, str | None], keep: str | None
) -> dict[Cell, str | None]:
    if sum(map(len, rows)) > MAX_CELLS:
        raise InvalidArgument(f"The rows hold more than {MAX_CELLS:,} cells, which is the limit. Paint in parts.")
    for symbol in (*legend, *([] if keep is None else [keep])):
        if len(symbol) != 1:
            raise InvalidArgument(f"{quoted(symbol)} is not one character. Each character of a row is one cell.")
    meanings = {EMPTY: None} | {symbol: tile or None for symbol, tile in legend.items()}
    left, top, z = origin
    cells = {}
    for down, row in enumerate(rows):
        for across, symbol in enumerate(row):
            if symbol == keep:
                continue
            if symbol not in meanings:
                raise InvalidArgument(
                    f"{quoted(symbol)}, in row {down} and column {across}, is not in the legend, which has: "
                    f"{listing(map(quoted, legend), 40) or 'nothing'}. A space is no tile."
                )
            cells[left + across, top - down, z] = meanings[symbol]
    return cells
