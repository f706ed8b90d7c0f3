"""Numbers, strings and containers as the engine's JSON writer spells them."""

import json
import math
import re
from decimal import Decimal
from typing import Self

from scenewright.frozen import frozen
from scenewright.regexes import regex
from scenewright.values import Json
from scenewright.values.scalars import shortest_single, whole_characters

_SHORT_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t", "\b": "\\b", "\f": "\\f"}
_NOT_PLAIN = regex(r"""["\\<>&'+`]|[^ -~]""")
_ESCAPE = regex(r"\\(?:u([0-9A-Fa-f]{4})|.)")
_INDENT = regex(r"\n([ \t]+)\S")


class Number(float):
    """A number that remembers its text, so that a copy of it is spelled like the original."""

    __slots__ = ("text",)

    def __init__(self, text: str) -> None:
        self.text = text

    def __repr__(self) -> str:
        return self.text


def _integer(text: str) -> int | Number:
    return Number(text) if text == "-0" else int(text)


DECODER = json.JSONDecoder(parse_float=Number, parse_int=_integer)


def same(a: Json, b: Json) -> bool:
    """Whether values are equal as saved text would be. Python's == takes true for 1 and ignores the order of keys."""
    return a is b or (a == b and repr(a) == repr(b))


def plain_digits(number: float) -> str:
    """A member of a vector: the shortest text of the 32-bit float, with no exponent."""
    return f"{Decimal(repr(shortest_single(number) + 0.0)).normalize():f}"


def saved_number(number: float, *, digits: int = 9) -> int | Number:
    """A finite number as .NET writes it. It turns to an exponent at `digits` digits: 9 in a float, 17 in a double."""
    exact = Decimal(repr(number + 0.0)).normalize()
    power = exact.adjusted()
    if -5 < power < digits:
        return int(exact) if number == math.floor(number) else Number(f"{exact:f}")
    return Number(f"{exact.scaleb(-power):f}E{power:+03d}")


@frozen
class Style:
    """How one file is written."""

    indent: str = "  "
    escapes_all: bool = False
    """Older editors write quotes, `<>&'+`, the backtick and all that is not ASCII as \\uXXXX."""

    @classmethod
    def of(cls, text: str) -> Self:
        indent = _INDENT.search(text)
        escaped = {chr(int(code, 16)) for code in _ESCAPE.findall(text) if code}
        return cls(indent[1] if indent else "  ", any(character.isprintable() for character in escaped))

    def string(self, text: str) -> str:
        return f'"{_NOT_PLAIN.sub(self._character, text)}"'

    def _character(self, found: re.Match[str]) -> str:
        character = found[0]
        if character in _SHORT_ESCAPES and not (self.escapes_all and character == '"'):
            return _SHORT_ESCAPES[character]
        if not self.escapes_all and character.isprintable() and character <= "\uffff":
            return character
        units = whole_characters(character).encode("utf-16-be").hex(" ", 2).upper().split()
        return "".join(f"\\u{unit}" for unit in units)

    def value(self, value: Json, margin: str) -> str:
        """`margin` is the line break and indent of the line that the value starts on; with none, it stays on it."""
        if isinstance(value, str):
            return self.string(value)
        if isinstance(value, Number):
            return value.text
        if not value or not isinstance(value, dict | list):
            return json.dumps(value)
        inner = margin and margin + self.indent
        parts = []
        for key, member in members(value):
            parts.append(self.label(key) + self.value(member, inner))
        opening, closing = "{}" if isinstance(value, dict) else "[]"
        return opening + inner + f",{inner or ' '}".join(parts) + margin + closing

    def label(self, key: str | None) -> str:
        return "" if key is None else f"{self.string(key)}: "


def members(container: dict[str, Json] | list[Json]) -> list[tuple[str | None, Json]]:
    """An object's keys and values, or a list's items with no key."""
    return list(container.items()) if isinstance(container, dict) else [(None, item) for item in container]
