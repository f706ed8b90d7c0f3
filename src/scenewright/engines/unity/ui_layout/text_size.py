"""An estimate of the room that text takes, with the metrics of Liberation Sans whatever its font."""

import unicodedata

from scenewright.engines.unity.scripts import is_a
from scenewright.engines.unity.ui_layout.ui_components import SavedComponent
from scenewright.regexes import regex

# In thousandths of the font size, from the space to the tilde.
_ADVANCES = """
278 278 355 556 556 889 667 191 333 333 389 584 278 333 278 278 556 556 556 556 556 556 556 556 556 556 278 278 584 584
584 556 1015 667 667 722 722 667 611 778 722 278 500 667 556 833 722 778 667 778 722 667 611 722 667 944 667 667 611 278
278 278 469 556 333 556 556 500 556 556 278 556 556 222 222 500 222 833 556 556 556 556 333 500 278 556 500 722 500 500
500 334 260 334 584
"""
_ADVANCE_OF = {chr(code): int(advance) / 1000 for code, advance in enumerate(_ADVANCES.split(), ord(" "))}
_USUAL_ADVANCE = 0.556
_LINE_HEIGHT = 1.149
_TAG = regex(r"</?[a-zA-Z#][^<>]*>")
# A line may break after a space, and between any two ideographs.
_WORD = regex(r"[^ \u2e80-\u9fff]+ *|.")


def text_size(label: SavedComponent, width: float | None) -> tuple[float, float]:
    """The size of a Text or a TextMeshPro text, wrapped at `width` if it wraps."""
    if is_a(label.known, "TMP_Text"):
        text, is_rich = label.raw("m_text"), label.number("m_isRichText")
        size, spacing = label.number("m_fontSize"), _LINE_HEIGHT + label.number("m_lineSpacing") / 100
        wraps = label.number("m_TextWrappingMode", label.number("m_enableWordWrapping")) in (1, 2)
        left, top, right, bottom = (max(label.number(f"m_margin.{side}"), 0) for side in "xyzw")
        if not text:
            return 0, 0
    else:
        text, is_rich = label.raw("m_Text"), label.number("m_FontData.m_RichText")
        size, spacing = label.number("m_FontData.m_FontSize"), _LINE_HEIGHT * label.number("m_FontData.m_LineSpacing")
        wraps = not label.number("m_FontData.m_HorizontalOverflow")
        left = top = right = bottom = 0
    text = _TAG.sub("", str(text or "")) if is_rich else str(text or "")
    room = (width - left - right) / size if wraps and width is not None and size > 0 else float("inf")
    lines = [line for paragraph in text.split("\n") for line in _line_widths(paragraph, room)]
    return max(lines) * size + left + right, (_LINE_HEIGHT + spacing * (len(lines) - 1)) * size + top + bottom


def _line_widths(paragraph: str, room: float) -> list[float]:
    lines = [0.0]
    for word in _WORD.findall(paragraph):
        if lines[-1] and lines[-1] + _width(word.rstrip()) > room + 1e-6:
            lines.append(0)
        lines[-1] += _width(word)
    return lines


def _width(text: str) -> float:
    return sum(
        _ADVANCE_OF.get(each) or (1 if unicodedata.east_asian_width(each) in "WF" else _USUAL_ADVANCE) for each in text
    )
