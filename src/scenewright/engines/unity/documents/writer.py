"""New text, spelt as Unity spells it."""

import math
import re
from collections.abc import Iterable
from decimal import Decimal

from scenewright.engines.unity.documents.data import REPEAT_MARK, Flow, Raw
from scenewright.engines.unity.documents.parser import ESCAPES
from scenewright.frozen import frozen
from scenewright.regexes import regex
from scenewright.values.scalars import json_number, shortest_single, whole_characters

_HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
WIDTH = 80

_NEEDS_ESCAPES = regex(r"[^\n -~]| \n|\n ")
_NEEDS_QUOTES = regex(r"""\n|: | #|[ :]\Z|\A(?:[ #,\[\]{}&*!|>'"%@`]|[-?](?: |\Z))""")
_NEEDS_QUOTES_IN_FLOW = regex(r"[,\[\]{}]")
_TO_ESCAPE = regex(r'[^ -~]|["\\]')
_ESCAPE_OF = {character: letter for letter, character in ESCAPES.items()}
_FOLD_POINT = regex(r"(?<=[^ ]) (?=[^ ])")
_REPEATED = regex(rf"{REPEAT_MARK}[0-9]+\Z")


@frozen
class Style:
    """The habits that differ from file to file."""

    newline: str = "\n"
    folds_flow: bool = True
    """Whether a long reference or vector goes on in the next line."""
    quotes_brackets: bool = False
    """Unity 6 quotes plain text that ends in `]`."""


def spell_float(number: float, *, double: bool = False) -> str:
    if not math.isfinite(number):
        return str(json_number(number))
    digits = Decimal(repr(float(number) if double else shortest_single(number))).normalize()
    return format(digits, "f" if -10 < digits.adjusted() < (16 if double else 9) else "e")


def write_file(documents: Iterable[tuple[int, int, str, dict[str, Raw]]], style: Style) -> bytes:
    """A whole new file, from each document's class id, fileID, class name and body."""
    text = _HEADER.replace("\n", style.newline)
    for class_id, file_id, class_name, body in documents:
        text += f"--- !u!{class_id} &{file_id}{style.newline}{write_block({class_name: body}, style)}"
    return text.encode()


def write_block(members: dict[str, Raw], style: Style) -> str:
    """A whole unindented map, such as a document's body or a .meta file."""
    return "".join(write_entry(key, value, 0, style) + style.newline for key, value in members.items())


def write_entry(key: str, value: Raw, column: int, style: Style) -> str:
    """`key: value` for a key that stands at `column`, with neither the first indent nor the last line break."""
    head = f"{_one_line(_REPEATED.sub('', key)) or chr(39) * 2}:"
    if not is_block(value):
        return f"{head} {_inline(value, column + len(head) + 1, column + 2, style)}"
    inner = column if isinstance(value, list) else column + 2
    return f"{head}{style.newline}{' ' * inner}{_block(value, inner, style)}"


def write_item(value: Raw, column: int, style: Style) -> str:
    """`- value` for an item of a list, with neither the first indent nor the last line break."""
    if is_block(value):
        return f"- {_block(value, column + 2, style)}"
    return f"- {_inline(value, column + 2, column + 2, style)}"


def is_block(value: Raw) -> bool:
    return bool(value) and not isinstance(value, str | Flow)


def _block(value: Raw, column: int, style: Style) -> str:
    if isinstance(value, list):
        parts = [write_item(item, column, style) for item in value]
    else:
        parts = [write_entry(key, member, column, style) for key, member in value.items()]
    return (style.newline + " " * column).join(parts)


def _inline(value: Raw, column: int, indent: int, style: Style) -> str:
    if isinstance(value, str):
        return _scalar(value, column, indent, style)
    return _flow(value, column, indent, style)


def _flow(value: Raw, column: int, indent: int, style: Style) -> str:
    if isinstance(value, str):
        text = _one_line(value)
        return _single_quoted(value) if text == value and _NEEDS_QUOTES_IN_FLOW.search(value) else text
    if isinstance(value, list):
        return f"[{', '.join(_flow(item, column, indent, style) for item in value)}]"
    text = "{"
    for index, (key, member) in enumerate(value.items()):
        if index:
            too_long = style.folds_flow and _column_after(text, column) + 1 > WIDTH
            text += f",{style.newline}{' ' * indent}" if too_long else ", "
        text += f"{key}: "
        text += _flow(member, _column_after(text, column), indent + 2, style)
    return text + "}"


def _column_after(text: str, column: int) -> int:
    line_break = text.rfind("\n")
    return column + len(text) if line_break < 0 else len(text) - line_break - 1


def _one_line(text: str) -> str:
    if "\n" in text or _NEEDS_ESCAPES.search(text):
        return f'"{_TO_ESCAPE.sub(_escape, text)}"'
    return _single_quoted(text) if _NEEDS_QUOTES.search(text) else text


def _single_quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _escape(found: re.Match[str]) -> str:
    code = ord(whole_characters(found[0]))
    if found[0] in _ESCAPE_OF:
        return "\\" + _ESCAPE_OF[found[0]]
    return f"\\x{code:02X}" if code <= 0xFF else f"\\u{code:04X}" if code <= 0xFFFF else f"\\U{code:08X}"


def _scalar(text: str, column: int, indent: int, style: Style) -> str:
    margin = style.newline + " " * indent
    if _NEEDS_ESCAPES.search(text):
        return '"' + _fold(_TO_ESCAPE.sub(_escape, text), column + 1, indent, margin) + '"'
    if not _NEEDS_QUOTES.search(text) and not (style.quotes_brackets and text.endswith("]")):
        return _fold(text, column, indent, margin)
    # Inside single quotes, n line breaks are written as n blank lines.
    parts = re.split(r"(\n+)", text.replace("'", "''"))
    quoted = _fold(parts[0], column + 1, indent, margin)
    for breaks, line in zip(parts[1::2], parts[2::2], strict=True):
        quoted += style.newline * len(breaks)
        quoted += margin + _fold(line, indent, indent, margin) if line else style.newline
    return f"'{quoted}'"


def _fold(text: str, column: int, indent: int, margin: str) -> str:
    """Break at the first lone space that comes once a line is full."""
    lines = []
    start = 0
    while space := _FOLD_POINT.search(text, start + max(0, WIDTH - column)):
        lines.append(text[start : space.start()])
        start, column = space.end(), indent
    return margin.join([*lines, text[start:]])
