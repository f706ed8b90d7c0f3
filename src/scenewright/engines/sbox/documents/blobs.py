"""The `_d` file beside a scene or prefab, which holds its binary data, such as geometry, by guid."""

import struct
import uuid
from collections.abc import Mapping
from typing import NamedTuple

from scenewright.errors import BadFile

_FORMAT = 1
_HEADER = struct.Struct("<ii")
"""The format and the count of entries."""
_ENTRY = struct.Struct("<16siqi")
"""A blob's guid, version, offset and size."""


class Blob(NamedTuple):
    version: int
    content: bytes


def read_blobs(path: str, content: bytes) -> dict[str, Blob]:
    if not content:
        return {}
    format, count = _HEADER.unpack_from(content) if len(content) >= _HEADER.size else (None, 0)
    end = _HEADER.size + count * _ENTRY.size
    if format == _FORMAT and _HEADER.size <= end <= len(content):
        listed = list(_ENTRY.iter_unpack(content[_HEADER.size : end]))
        fits = all(end <= start <= start + size <= len(content) for _, _, start, size in listed)
        if fits and sum(size for *_, size in listed) <= len(content):
            return {
                str(uuid.UUID(bytes_le=id)): Blob(version, content[start : start + size])
                for id, version, start, size in listed
            }
    raise BadFile(
        f"{path} holds binary data, such as geometry, in a form that Scenewright does not understand. If it is a "
        "Git LFS pointer, run git lfs pull. Otherwise restore it, or use the s&box editor."
    )


def packed_blobs(blobs: Mapping[str, Blob]) -> bytes:
    table, start = [_HEADER.pack(_FORMAT, len(blobs))], _HEADER.size + len(blobs) * _ENTRY.size
    for id, blob in blobs.items():
        table.append(_ENTRY.pack(uuid.UUID(id).bytes_le, blob.version, start, len(blob.content)))
        start += len(blob.content)
    return b"".join([*table, *(blob.content for blob in blobs.values())])
