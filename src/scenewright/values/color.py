"""Colours."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from scenewright.errors import InvalidArgument, suggest
from scenewright.regexes import regex
from scenewright.values.scalars import Json, quoted, unwrap
from scenewright.values.vectors import Numbers, members_of, to_finite

_HEX = regex(r"#?((?:[0-9a-fA-F]{2}){3,4})|#([0-9a-fA-F]{3,4})")
_SPELLINGS = 'Expected a colour as "#RRGGBB", a name such as yellow, or "r,g,b,a", [r,g,b,a] or {r,g,b,a} from 0 to 1'


def channels_of(value: Json) -> dict[str, Json]:
    """The channels that a value gives: "#RRGGBB[AA]", "#RGB[A]", a CSS name, or a vector of r, g, b and perhaps a."""
    value = unwrap(value)
    if isinstance(value, Mapping):
        # A read adds `hex` to the channels. It is derived, so it counts only where it stands alone.
        value = {key: channel for key, channel in value.items() if key != "hex"} or value.get("hex", {})
    if isinstance(value, str) and (digits := _HEX.fullmatch(value.strip())):
        value = [byte / 255 for byte in bytes.fromhex(digits[1] or "".join(digit * 2 for digit in digits[2]))]
    elif isinstance(value, str) and "," not in value:
        value = _named(value)
    elif not isinstance(value, str | Mapping | list | tuple | Numbers) or str(value).lower().startswith("rgb"):
        raise InvalidArgument(f"{_SPELLINGS}, got {quoted(value)}.")
    return members_of(value, Color.names, at_least=3)


def _named(text: str) -> list[float]:
    from PIL import ImageColor  # Slow to import.

    name = text.replace(" ", "").lower()
    if name in ("clear", "transparent"):
        return [0, 0, 0, 0]
    if name not in ImageColor.colormap:
        near = suggest(name, ImageColor.colormap) if name.isalpha() else ""
        raise InvalidArgument(f"{_SPELLINGS}, got {quoted(text)}.{near}")
    return [byte / 255 for byte in ImageColor.getrgb(name)]


@dataclass(frozen=True, slots=True)
class Color(Numbers):
    """Red, green, blue and opacity, from 0 to 1; more than 1 for bright light."""

    names = ("r", "g", "b", "a")
    r: float = 0
    g: float = 0
    b: float = 0
    a: float = 1

    @classmethod
    def parse(cls, value: Json) -> Self:
        return cls(**{name: to_finite(channel) for name, channel in channels_of(value).items()})

    @property
    def hex(self) -> str:
        """The colour as RRGGBBAA."""
        return bytes(round(min(1, max(0, channel)) * 255) for channel in self).hex().upper()
