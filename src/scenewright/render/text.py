"""Text as a texture."""

from functools import lru_cache
from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from scenewright.frozen import frozen
from scenewright.render.items import Texture

_EM = 48
_MOST_CHARACTERS = 4000
_MOST_PIXELS = 2048
_LINE = 1.15
_ASCENT = 0.9


@frozen
class Lettering:
    """Text as a texture. Lengths are in ems."""

    texture: Texture
    width: float
    height: float


@lru_cache(maxsize=64)
def font_of(file: bytes | None, size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Pillow's own, which has Latin letters only, stands in for a font that is absent or unreadable."""
    try:
        return ImageFont.truetype(BytesIO(file), size) if file else ImageFont.load_default(size)
    except OSError:
        return ImageFont.load_default(size)


def wrapped(text: str, width: float | None, font: bytes | None = None) -> tuple[list[str], float, float]:
    """The lines of a text that may be `width` ems wide, and the width and height that they take."""
    measure, lines = font_of(font, _EM).getlength, []
    for paragraph in text[:_MOST_CHARACTERS].replace("\t", "    ").splitlines():
        line, *words = paragraph.split(" ")
        for word in words:
            if width is not None and line.strip() and measure(f"{line} {word}") > width * _EM:
                lines.append(line)
                line = word
            else:
                line = f"{line} {word}"
        lines.append(line)
    return lines, max(map(measure, lines), default=0) / _EM, len(lines) * _LINE


@lru_cache(maxsize=512)
def lettering(lines: tuple[str, ...], align: float, font: bytes | None = None, bold: bool = False) -> Lettering:
    """Text in white on nothing. `align` is 0 for the left, 0.5 for the middle and 1 for the right."""
    width = max(map(font_of(font, _EM).getlength, lines), default=0) / _EM + 0.1
    height = max(len(lines), 1) * _LINE
    em = max(1, min(_EM, int(_MOST_PIXELS / max(width, height))))
    ink = Image.new("L", (min(round(width * em) + 1, 2 * _MOST_PIXELS), min(round(height * em), 2 * _MOST_PIXELS)))
    pen, face = ImageDraw.Draw(ink), font_of(font, em)
    for number, line in enumerate(lines):
        at = 0.05 * em + ((width - 0.1) * em - face.getlength(line)) * align, (number * _LINE + _ASCENT) * em
        pen.text(at, line, 255, face, "ls", stroke_width=em / 48 * bold)
    pixels = np.full((ink.height, ink.width, 4), 255, np.uint8)
    pixels[..., 3] = np.asarray(ink)
    return Lettering(Texture(pixels, repeats=False), width, height)
