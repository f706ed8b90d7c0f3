"""The sprites that a texture's .meta describes."""

from pathlib import PurePosixPath

from scenewright.engines.unity.documents.data import Raw
from scenewright.engines.unity.documents.document import file_id_of
from scenewright.engines.unity.documents.shape import as_unity_saves
from scenewright.frozen import frozen
from scenewright.values import Vector2, Vector4
from scenewright.values.scalars import to_float

SPRITE_TYPE, SINGLE, MULTIPLE = "8", "1", "2"
SINGLE_SPRITE_ID = 21300000
CUSTOM_PIVOT = 9
PIVOTS = {
    "center": (0.5, 0.5),
    "topLeft": (0, 1),
    "top": (0.5, 1),
    "topRight": (1, 1),
    "left": (0, 0.5),
    "right": (1, 0.5),
    "bottomLeft": (0, 0),
    "bottom": (0.5, 0),
    "bottomRight": (1, 0),
}
"""In the order of Unity's SpriteAlignment."""


@frozen
class Sprite:
    name: str
    file_id: int
    saved: dict[str, Raw]
    """Its entry in the sheet; for an image that is one sprite, the importer's settings."""
    settings: dict[str, Raw]

    @property
    def rect(self) -> Vector4 | None:
        """x, y, width and height in the source's pixels, from the bottom left. None for the whole image."""
        rect = self.saved.get("rect")
        return Vector4(*(to_float(rect[name]) for name in ("x", "y", "width", "height"))) if rect else None

    @property
    def pivot(self) -> Vector2:
        named = dict(zip(map(str, range(CUSTOM_PIVOT)), PIVOTS.values(), strict=True))
        custom = self.saved.get("pivot") or self.saved.get("spritePivot") or PIVOTS["center"]
        return Vector2.parse(named.get(self.saved.get("alignment", "0"), custom))

    @property
    def border(self) -> Vector4:
        """Left, bottom, right and top."""
        return Vector4.parse(self.saved.get("border") or self.saved.get("spriteBorder") or {})

    @property
    def pixels_per_unit(self) -> float:
        return to_float(self.settings.get("spritePixelsToUnits", 100)) or 100


def sprites_of(path: str, settings: dict[str, Raw]) -> list[Sprite]:
    """`settings` are the TextureImporter's."""
    if settings.get("textureType") != SPRITE_TYPE:
        return []
    if settings.get("spriteMode") != MULTIPLE:
        return [Sprite(PurePosixPath(path).stem, SINGLE_SPRITE_ID, settings, settings)]
    with as_unity_saves(f"The sprite sheet in {path}.meta"):
        # Before 2019.1 a sheet's ids are only in this table.
        recycled = {name: file_id for file_id, name in (settings.get("fileIDToRecycleName") or {}).items()}
        sprites = []
        for entry in (settings.get("spriteSheet") or {}).get("sprites") or ():
            name = str(entry.get("name", ""))
            if file_id := file_id_of({"fileID": entry.get("internalID") or recycled.get(name)}):
                sprites.append(Sprite(name, file_id, entry, settings))
    return sprites
