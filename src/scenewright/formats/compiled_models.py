"""The size of a compiled s&box model. Its mesh blocks are binary KeyValues3, of which s&box writes version 2."""

import struct
from collections.abc import Iterator

import lz4.block  # type: ignore[import-untyped]
import numpy as np
from numpy.typing import NDArray

from scenewright.formats.faults import Corrupt, Unsupported, reading
from scenewright.values import Json

_BLOCK = struct.Struct("<4sII")
_HEADER = struct.Struct("<4s16xI4xIIII4xII8x")
"""Signature, compression, the counts of 1-, 4- and 8-byte values, the size of strings and types, and both sizes."""
_SIGNATURE, _LZ4 = b"\x023VK", 1
_MOST_BYTES = 64 << 20
_STRING, _BLOB, _LIST, _OBJECT, _TYPED_LIST = 6, 7, 8, 9, 10
_CONSTANTS = {1: None, _BLOB: None, 13: True, 14: False, 15: 0, 16: 1, 17: 0.0, 18: 1.0}
_NUMBERS = {2: "?", 3: "q", 4: "Q", 5: "d", 11: "i", 12: "I", 19: "f"}
_HAS_FLAG = 0x80


def model_box(path: str, content: bytes) -> NDArray[np.float64]:
    """The least and greatest corner of the first level of detail, with the first choice of each body group."""
    with reading(content, path, "compiled model"):
        try:
            blocks = list(_blocks(content))
            model = _KeyValues(dict(blocks)[b"DATA"]).root()
            meshes = [block for name, block in blocks if name == b"MDAT"]
            corners = [
                each[corner]
                for index, block in enumerate(meshes)
                if _is_shown(model, index)
                for each in _KeyValues(block).root()["m_sceneObjects"]
                for corner in ("m_vMinBounds", "m_vMaxBounds")
            ]
            points = np.array(corners, float).reshape(-1, 3)
        except (struct.error, lz4.block.LZ4BlockError, LookupError, TypeError, ValueError, StopIteration):
            raise Corrupt("its blocks do not fit together") from None
        if not len(points) or not (np.abs(points) < 1e12).all():
            raise Unsupported("it has no mesh with a size")
    return np.array([points.min(axis=0), points.max(axis=0)])


def _is_shown(model: Json, mesh: int) -> bool:
    levels, groups = (model.get(key) or () for key in ("m_refLODGroupMasks", "m_refMeshGroupMasks"))
    is_nearest = mesh >= len(levels) or levels[mesh] & 1
    return bool(is_nearest and (mesh >= len(groups) or groups[mesh] & model["m_nDefaultMeshGroupMask"]))


def _blocks(content: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Each offset counts from the place where it is saved."""
    offset, count = struct.unpack_from("<II", content, 8)
    for at in range(8 + offset, 8 + offset + count * _BLOCK.size, _BLOCK.size):
        name, start, size = _BLOCK.unpack_from(content, at)
        yield name, content[at + 4 + start : at + 4 + start + size]


class _KeyValues:
    """Values of each width lie together, and so do the types that say which to take next."""

    def __init__(self, block: bytes) -> None:
        signature, compression, ones, fours, eights, text_size, size, packed_size = _HEADER.unpack_from(block)
        if signature != _SIGNATURE or compression > _LZ4 or size > _MOST_BYTES:
            raise Unsupported("it is compiled in a form that is not known")
        packed = block[_HEADER.size : _HEADER.size + packed_size]
        self._data: bytes = lz4.block.decompress(packed, size) if compression else packed
        self._at = {1: 0, 4: -(-ones // 4) * 4}
        self._at[8] = -(-(self._at[4] + 4 * fours) // 8) * 8
        text = self._data[self._at[8] + 8 * eights :][:text_size]
        *strings, types = text.split(b"\0", self._number("I"))
        self._strings = [each.decode(errors="replace") for each in strings]
        self._types = iter(types)
        self._values_left = 8 * len(self._data)

    def root(self) -> Json:
        return self._value(self._type())

    def _type(self) -> int:
        type = next(self._types)
        if type & _HAS_FLAG:
            next(self._types)
        return type & ~_HAS_FLAG

    def _number(self, format: str) -> Json:
        width = struct.calcsize(format)
        self._at[width] += width
        return struct.unpack_from(f"<{format}", self._data, self._at[width] - width)[0]

    def _string(self) -> str:
        index: int = self._number("i")
        return self._strings[index] if index >= 0 else ""

    def _value(self, type: int) -> Json:
        self._values_left -= 1
        if self._values_left < 0:  # A list of constants takes no room, whatever length it claims.
            raise Corrupt("a list is longer than the file can hold")
        if type in _CONSTANTS:
            return _CONSTANTS[type]
        if type == _STRING:
            return self._string()
        if type not in (_LIST, _OBJECT, _TYPED_LIST):
            return self._number(_NUMBERS[type])
        count = range(self._number("I"))
        if type == _OBJECT:
            return {self._string(): self._value(self._type()) for _ in count}
        shared = self._type() if type == _TYPED_LIST else None
        return [self._value(shared or self._type()) for _ in count]
