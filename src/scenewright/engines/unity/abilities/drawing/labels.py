"""Text, TextMeshPro and TextMesh as textured quads."""

from dataclasses import replace

import numpy as np

from scenewright.engines.unity.abilities.drawing.asset_cache import AssetCache
from scenewright.engines.unity.abilities.drawing.sprites import flat_rectangle
from scenewright.engines.unity.abilities.field_reading import Address, Fields, Target
from scenewright.errors import ToolError
from scenewright.features.viewing.sources import remembered
from scenewright.formats.models.mesh import Mesh
from scenewright.frozen import frozen
from scenewright.regexes import regex
from scenewright.render.items import Array, Material, Rgba
from scenewright.render.text import lettering, wrapped

_TAG = regex(r"</?[a-zA-Z#][^<>]{0,200}>")
_BOLD, _UPPER_CASE = 1, 16
_UNSET = 65535


@frozen
class Label:
    text: str
    color: Rgba
    size: float
    align: tuple[float, float]
    """From the left, and from the bottom."""
    font: Target | None
    bold: bool = False
    wraps: bool = False
    truncates: bool = False
    smallest: float | None = None
    """How far it may shrink to fit."""

    def drawn(self, library: AssetCache, low: Array, room: Array) -> tuple[Mesh, Material] | None:
        if not self.text.strip() or not 0 < self.size < 1e9:
            return None
        font, size = _font_file(library, self.font), self.size
        for _attempt in range(40):
            lines, width, height = wrapped(self.text, room[0] / size if self.wraps else None, font)
            if self.smallest is None or size <= self.smallest or (np.array([width, height]) * size <= room).all():
                break
            size = max(size * 0.92, self.smallest)
        if self.truncates:
            lines = lines[: max(int(room[1] / (size * height / len(lines)) + 0.2), 1)]
        letters = lettering(tuple(lines), self.align[0], font, self.bold)
        extent = np.array([letters.width, letters.height]) * size
        paint = Material(self.color, letters.texture, blending="blend", lit=False, two_sided=True)
        return flat_rectangle(low + (room - extent) * self.align, extent), paint


def _plain(text: object, is_rich: float) -> str:
    return _TAG.sub("", str(text or "").replace("<br>", "\n")) if is_rich else str(text or "")


def _anchored(anchor: float) -> tuple[float, float]:
    row, column = divmod(int(anchor) % 9, 3)
    return column / 2, 1 - row / 2


def text_label(text: Fields) -> Label:
    def setting(name: str, default: float = 0) -> float:
        return text.number(f"m_FontData.m_{name}", default)

    label = Label(
        _plain(text.raw("m_Text"), setting("RichText")),
        text.color("m_Color"),
        setting("FontSize") or 14,
        _anchored(setting("Alignment")),
        text.target("m_FontData.m_Font"),
        bold=bool(int(setting("FontStyle")) & _BOLD),
        wraps=not setting("HorizontalOverflow"),
        truncates=not setting("VerticalOverflow"),
    )
    return (
        replace(label, size=setting("MaxSize", 40), smallest=max(setting("MinSize"), 1))
        if setting("BestFit")
        else label
    )


def mesh_pro_label(text: Fields, scale: float) -> Label:
    """The label of a TextMeshPro text. Its saved size is the one that auto-sizing found."""
    bits, style = int(text.number("m_textAlignment", _UNSET)), int(text.number("m_fontStyle"))
    if bits == _UNSET:
        bits = int(text.number("m_HorizontalAlignment", 1)) | int(text.number("m_VerticalAlignment", 256))
    words, size = _plain(text.raw("m_text"), text.number("m_isRichText", 1)), text.number("m_fontSize", 36) * scale
    return Label(
        words.upper() if style & _UPPER_CASE else words.replace("\u200b", ""),
        text.color("m_fontColor"),
        size,
        (1 if bits & 4 else 0.5 if bits & (2 | 32) else 0, 1 if bits & 256 else 0 if bits & 1024 else 0.5),
        text.target("m_fontAsset"),
        bold=bool(style & _BOLD),
        wraps=text.number("m_TextWrappingMode", text.number("m_enableWordWrapping")) in (1, 2),
        truncates=text.number("m_overflowMode") in (1, 3),
        smallest=max(text.number("m_fontSizeMin"), 1) * scale if text.number("m_enableAutoSizing") else None,
    )


def text_mesh_label(text: Fields) -> Label:
    size = (text.number("m_FontSize") or 13) * text.number("m_CharacterSize", 1) / 10
    words = _plain(text.raw("m_Text"), text.number("m_RichText"))
    return Label(words, text.color("m_Color"), size, _anchored(text.number("m_Anchor")), text.target("m_Font"))


@remembered
def _font_file(library: AssetCache, font: Target | None) -> bytes | None:
    """A font in the project, or the one that a TextMeshPro font was made from."""
    if not isinstance(font, Address) or font.guid.startswith("0" * 16):
        return None
    try:
        path = library.file(font, "font")
        if path.lower().endswith(".asset"):
            guid = library.document(font, "font").get("m_SourceFontFileGUID")
            path = library.file(font._replace(guid=str(guid)), "font")
        return library.files.read(path) if path.lower().endswith((".ttf", ".otf")) else None
    except ToolError:
        return None
