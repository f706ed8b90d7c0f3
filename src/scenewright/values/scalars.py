"""Loose but never lossy reading of numbers and booleans, and single-precision rounding."""

import json
import math
import struct
from decimal import Decimal
from typing import Any, TypeAlias

from scenewright.errors import InvalidArgument
from scenewright.regexes import regex
from scenewright.values.masking import masked_text

Json: TypeAlias = Any
"""Any JSON value."""

MAX_SAFE_INTEGER = 2**53 - 1
NUMBER = regex(r"[-+]?(?:(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,4})?|Infinity|NaN)")


def quoted(value: Json) -> str:
    """A value as a message shows it: JSON, with secrets masked, cut short."""
    text = masked_text(json.dumps(value, ensure_ascii=False, default=str))
    return text if len(text) <= 80 else text[:77] + "..."


def unwrap(value: Json) -> Json:
    """The list or object that a string spells in JSON; any other value as it is."""
    if isinstance(value, str) and value.lstrip()[:1] in ("[", "{"):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            return value
    return value


def _to_decimal(value: Json, wanted: str) -> Decimal:
    is_number = isinstance(value, int | float | Decimal) and not isinstance(value, bool)
    if is_number or (isinstance(value, str) and NUMBER.fullmatch(value.strip())):
        return Decimal(value)
    raise InvalidArgument(f"Expected {wanted}, got {quoted(value)}.")


def to_float(value: Json) -> float:
    """A number, or text that spells one ("Infinity" and "NaN" too)."""
    number = _to_decimal(value, "a number")
    if number.is_finite() and math.isinf(float(number)):
        raise InvalidArgument(f"{quoted(value)} is too large for a number.")
    return float(number)


def to_int(value: Json) -> int:
    """A whole number, exact at any size, or text that spells one."""
    number = _to_decimal(value, "a whole number")
    if not number.is_finite() or number.adjusted() > 40 or number != number.to_integral_value():
        raise InvalidArgument(f"Expected a whole number, got {quoted(value)}.")
    return int(number)


def to_bool(value: Json) -> bool:
    """True or false, as a boolean, as text in any case, or as 0 or 1."""
    word = str(value).strip().lower()
    if word not in ("true", "false", "1", "0"):
        raise InvalidArgument(f"Expected true or false, got {quoted(value)}.")
    return word in ("true", "1")


def to_text(value: Json) -> str:
    """Text as it is; a number or boolean as JSON spells it."""
    if isinstance(value, bool | int | float):
        return json.dumps(value)
    if not isinstance(value, str):
        raise InvalidArgument(f"Expected text, got {quoted(value)}.")
    return value


def single(number: float) -> float:
    """The nearest 32-bit float, which is what both engines store."""
    try:
        return float(struct.unpack("<f", struct.pack("<f", number))[0])
    except OverflowError:
        raise InvalidArgument(f"{number:g} is too large: a float holds at most 3.4e38.") from None


def shortest_single(number: float) -> float:
    """The number with the fewest digits that is the same 32-bit float, so that 0.1 does not show as 0.100000001."""
    exact = single(number)
    if not math.isfinite(exact):
        return exact
    for digits in range(6, 9):
        short = float(f"{exact:.{digits}g}")
        if abs(short) <= 3.4028235e38 and single(short) == exact:
            return short
    return float(f"{exact:.9g}")


def json_number(number: float) -> int | float | str:
    """A number in a form that survives a JavaScript client: text where its JSON would change it."""
    if isinstance(number, int):
        return number if abs(number) <= MAX_SAFE_INTEGER else str(number)
    if math.isnan(number):
        return "NaN"
    if math.isinf(number):
        return "Infinity" if number > 0 else "-Infinity"
    is_negative_zero = number == 0 and math.copysign(1, number) < 0
    return int(number) if number.is_integer() and abs(number) < 1e15 and not is_negative_zero else number


def whole_characters(text: str) -> str:
    """Text that is about to be saved. Neither engine reads half of a surrogate pair, which JSON lets through."""
    if not text.isascii() and any("\ud800" <= character <= "\udfff" for character in text):
        raise InvalidArgument(
            "The text holds half of a surrogate pair or a byte that is not UTF-8, which is no character. Give whole "
            "characters in its place."
        )
    return text
