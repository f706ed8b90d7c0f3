"""Turning an FBX record's array into numbers, within a budget that a small file cannot inflate past."""

import re
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scenewright.formats.faults import Corrupt, Unsupported
from scenewright.formats.models.fbx.records import PackedArray, Record, TextArray
from scenewright.formats.models.mesh import Doubles
from scenewright.formats.polygons import Integers
from scenewright.regexes import regex

# Real geometry deflates to a tenth or so of its size; a zip bomb, to a thousandth.
_FREE_NUMBERS, _NUMBERS_PER_BYTE, _MOST_NUMBERS = 4_000_000, 16, 250_000_000
_COMMENT = regex(rb";[^\r\n]*")
_WINDOWS_NAN = regex(rb"1\.#\w+|nan\(\w*\)", re.IGNORECASE)


class Arrays:
    def __init__(self, file_size: int):
        self._budget = self._left = min(_FREE_NUMBERS + file_size * _NUMBERS_PER_BYTE, _MOST_NUMBERS)

    def floats(self, parent: Record, name: bytes) -> Doubles:
        """A child's numbers; none if there is no such child."""
        with np.errstate(invalid="ignore"):  # Widening a signalling NaN.
            return self._numbers(parent, name).astype(np.float64, copy=False)

    def integers(self, parent: Record, name: bytes) -> Integers:
        numbers = self._numbers(parent, name)
        if numbers.size and not -(2**31) <= float(numbers.min()) <= float(numbers.max()) < 2**32:
            raise Corrupt(f"{name.decode()} holds a number that is no index")
        return numbers.astype(np.int64).astype(np.int32).astype(np.int64)  # Some exporters write -1 unsigned.

    def spend(self, count: int) -> None:
        self._left -= count
        if self._left < 0:
            raise Unsupported(f"it unpacks to over {self._budget:,} numbers, the limit for its size. Split it up")

    def _numbers(self, parent: Record, name: bytes) -> NDArray[Any]:
        record = parent.child(name)
        array = record.array() if record else ()
        try:
            if isinstance(array, PackedArray):
                self.spend(array.length)
                return _unpacked(array)
            if isinstance(array, TextArray):
                return _parsed(bytes(array.payload))
            return np.fromiter(array, np.float64)
        except (ValueError, TypeError, zlib.error):
            raise Corrupt(f"its {name.decode()} array cannot be decoded") from None


def _unpacked(array: PackedArray) -> NDArray[Any]:
    element = np.dtype("<" + array.element)
    size = array.length * element.itemsize
    packed = zlib.decompressobj().decompress(array.payload, size + 1) if array.deflated else array.payload
    if len(packed) != size:
        raise ValueError
    return np.frombuffer(packed, element)


def _parsed(text: bytes) -> Doubles:
    if b";" in text:
        text = _COMMENT.sub(b"", text)
    if b"#" in text or b"(" in text:
        text = _WINDOWS_NAN.sub(b"nan", text)
    return np.fromiter(map(float, text.replace(b",", b" ").split()), np.float64)
