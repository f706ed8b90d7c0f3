"""Reversible byte patches, found at about the speed of comparing the two files."""

import struct
from collections.abc import Callable, Iterator

_HEADER = struct.Struct("<III")  # The bytes kept since the last hunk, the old length, the new length.
_SMALL = 1024
_PROBES = ((4, 2048), (2, 2048), (6, 2048), (4, 256), (3, 256), (5, 256))  # Eighths of the way in, and length.
_REACH = 16 << 10
_LARGEST_STRIDE = 64 << 10


def make_patch(old: bytes, new: bytes) -> bytes:
    """The hunks in which two files differ, each with both of its sides."""
    parts: list[bytes] = []
    position = 0
    for old_start, old_end, new_start, new_end in _hunks(old, new):
        header = _HEADER.pack(old_start - position, old_end - old_start, new_end - new_start)
        parts += header, old[old_start:old_end], new[new_start:new_end]
        position = old_end
    return b"".join(parts)


def apply_patch(content: bytes, patch: bytes, *, backwards: bool) -> bytes:
    """The other side of a patch. A damaged patch gives wrong bytes, so the caller checks their hash."""
    source = memoryview(content)
    parts: list[bytes | memoryview] = []
    position = cursor = 0
    while cursor + _HEADER.size <= len(patch):
        kept, old_size, new_size = _HEADER.unpack_from(patch, cursor)
        start = cursor + _HEADER.size
        middle, cursor = start + old_size, start + old_size + new_size
        parts += source[position : position + kept], patch[start:middle] if backwards else patch[middle:cursor]
        position += kept + (new_size if backwards else old_size)
    parts.append(source[position:])
    return b"".join(parts)


def _hunks(old: bytes, new: bytes) -> Iterator[tuple[int, int, int, int]]:
    """Trim what a region's two sides share at both ends, split it at a stretch that both hold, and repeat."""
    view = memoryview(new)
    regions = [(0, len(old), 0, len(new))]
    while regions:
        old_start, old_end, new_start, new_end = region = _trimmed(old, view, *regions.pop())
        if anchor := _anchor(old, new, *region):
            regions += (anchor[0], old_end, anchor[1], new_end), (old_start, anchor[0], new_start, anchor[1])
        elif old_start < old_end or new_start < new_end:
            yield region


def _trimmed(
    old: bytes, new: memoryview, old_start: int, old_end: int, new_start: int, new_end: int
) -> tuple[int, int, int, int]:
    most = min(old_end - old_start, new_end - new_start)
    # startswith compares in place, where == would need copies of both sides.
    head = _run(most, lambda at, size: old.startswith(new[new_start + at : new_start + at + size], old_start + at))
    tail = _run(most - head, lambda at, size: old.endswith(new[new_end - at - size : new_end - at], 0, old_end - at))
    return old_start + head, old_end - tail, new_start + head, new_end - tail


def _run(most: int, agree: Callable[[int, int], bool]) -> int:
    """How many bytes agree, in strides that halve at each miss."""
    length, stride = 0, _LARGEST_STRIDE
    while stride := min(stride, most - length):
        if agree(length, stride):
            length += stride
        else:
            stride //= 2
    return length


def _anchor(
    old: bytes, new: bytes, old_start: int, old_end: int, new_start: int, new_end: int
) -> tuple[int, int] | None:
    old_size, new_size = old_end - old_start, new_end - new_start
    if min(old_size, new_size) < _SMALL:
        return None
    for eighths, length in _PROBES:
        offset = old_size * eighths // 8
        probe = old[old_start + offset : min(old_end, old_start + offset + length)]
        low, high = sorted((new_start + offset, new_end - old_size + offset))
        # Scenes repeat themselves, so the places where the stretch would be if it had not moved come first.
        for start, end in ((low, low), (high, high), (low, high), (low - _REACH, high + _REACH)):
            found = new.find(probe, max(new_start, start), max(new_start, min(new_end, end + len(probe))))
            if found >= 0:
                return old_start + offset, found
    return None
