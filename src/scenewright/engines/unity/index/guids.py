"""The guids that a file holds, found without parsing it."""

import re

from scenewright.engines.unity.index.kinds import kind_of
from scenewright.engines.unity.index.meta import guid_in
from scenewright.regexes import regex

MAYBE = b"?"
"""Leads the guids of a binary file, some of which are only bytes that look like one."""

# As YAML, JSON, JSON inside JSON and UXML spell one. Each begins with plain letters, which is what makes it quick.
_LOWER = regex(rb"uid[\\\"':= ]{1,8}([0-9a-fA-F]{32})")
_UPPER = regex(rb"UID[\\\"':= ]{1,8}([0-9a-f]{32})")
_EXTERNAL = regex(rb"(?<=\0(.{16}))[\x02\x03]\0\0\0\0", re.S)
_BINARY_HEADER = regex(rb"\0.{7}\0\0\0[\x05-\x40]", re.S)
_NO_GUID = b"-" * 32
_WIDE_HEADER = 22


def may_refer(name: str) -> bool:
    return kind_of(name).form != "opaque"


def is_binary_serialized(content: bytes) -> bool:
    return _BINARY_HEADER.match(content) is not None


def guids_in(name: str, content: bytes) -> bytes:
    """With spaces between them. A .meta's own comes first."""
    found = _LOWER.findall(content)
    if name.endswith(".meta"):
        if len(found) == 1 and content.find(b"\nguid: " + found[0], 0, 80) > 0:
            return bytes(found[0]).lower()
        own = (guid_in(content) or "").encode()
        return b" ".join([own or _NO_GUID, *set(map(bytes.lower, found)) - {own}])
    if is_binary_serialized(content):
        return b" ".join([MAYBE, *_externals(content)])
    if b"UID" in content:
        found += _UPPER.findall(content)
    return b" ".join(set(found)).lower()


def _externals(content: bytes) -> set[bytes]:
    """Terrain and lighting data are binary in any project. Their header lists the files that they refer to."""
    version = int.from_bytes(content[8:12])
    size = int.from_bytes(content[20:24] if version >= _WIDE_HEADER else content[:4])
    # The digits of each byte are swapped.
    return {guid[::-1].hex()[::-1].encode() for guid in _EXTERNAL.findall(content, 0, size + 48) if guid.count(0) < 5}
