"""Conflict markers: putting them around the lines in which two texts differ, and reading the sides back from them."""

import re
from collections import Counter
from collections.abc import Iterator

from scenewright.errors import BadFile
from scenewright.features.longest_run import longest_rising_run
from scenewright.regexes import regex
from scenewright.scene.abilities.merging import Three

_MARKER = regex(rb"^(?:(<{7,}|\|{7,}|>{7,})(?: [^\n]*)?|(={7,})\r?)\r?(?:\n|\Z)", re.M)
_OPENING = regex(rb"^<{7,}(?: |\r?$)", re.M)


def newline_of(content: bytes) -> bytes:
    return b"\r\n" if content.count(b"\r\n") * 2 > content.count(b"\n") else b"\n"


def with_newline(content: bytes, newline: bytes) -> bytes:
    """Text that mostly has this line ending is left as it is, and so is what is not text."""
    if newline_of(content) == newline or b"\0" in content:
        return content
    return content.replace(b"\r\n", b"\n").replace(b"\n", newline)


def has_markers(content: bytes) -> bool:
    return _OPENING.search(content) is not None


def marked(ours: bytes, theirs: bytes, size: int = 7) -> bytes:
    """One text from which either comes back by keeping its half of every marked place."""
    newline = newline_of(ours)
    mine, yours = ours.splitlines(keepends=True), theirs.splitlines(keepends=True)
    parts: list[bytes] = []
    done = 0
    for start, end, their_start, their_end in _differences(mine, yours) if mine != yours else ():
        halves = b"".join(mine[start:end]), b"".join(yours[their_start:their_end])
        first, second = (half + newline if half and not half.endswith(b"\n") else half for half in halves)
        parts += mine[done:start]
        parts += b"<" * size, b" ours", newline, first, b"=" * size, newline, second, b">" * size, b" theirs", newline
        done = end
    return b"".join(parts + mine[done:])


def _differences(mine: list[bytes], yours: list[bytes]) -> Iterator[tuple[int, int, int, int]]:
    """Patience diff: the lines that each text has once, such as ids, hold the two in step."""
    pending = [(0, len(mine), 0, len(yours))]
    while pending:
        start, end, their_start, their_end = pending.pop()
        while start < end and their_start < their_end and mine[start] == yours[their_start]:
            start, their_start = start + 1, their_start + 1
        while start < end and their_start < their_end and mine[end - 1] == yours[their_end - 1]:
            end, their_end = end - 1, their_end - 1
        anchors = _anchors(mine[start:end], yours[their_start:their_end])
        if not anchors and (start < end or their_start < their_end):
            yield start, end, their_start, their_end
        for at, their_at in anchors:
            if start + at + 1 < end or their_start + their_at + 1 < their_end:
                pending.append((start + at + 1, end, their_start + their_at + 1, their_end))
            end, their_end = start + at, their_start + their_at
        if anchors:
            pending.append((start, end, their_start, their_end))


def _anchors(mine: list[bytes], yours: list[bytes]) -> list[tuple[int, int]]:
    """The longest run of lines that each has once and in the same order, the last first."""
    counts, their_counts = Counter(mine), Counter(yours)
    places = {line: at for at, line in enumerate(yours) if their_counts[line] == 1 and counts[line] == 1}
    shared = {places[line]: at for at, line in enumerate(mine) if line in places}
    return [(shared[their_at], their_at) for their_at in longest_rising_run(shared)]


def unmarked(path: str, content: bytes) -> Three[bytes]:
    """The versions that markers stand for. The base is empty unless every marked place shows it."""
    texts = Three(bytearray(), bytearray(), bytearray())
    receivers = {b">": texts, b"<": [texts.ours], b"|": [texts.base], b"=": [texts.theirs]}
    state, done, has_base = b">", 0, True
    for marker in _MARKER.finditer(content):
        sign = marker[0][:1]
        if state == b">" and sign == b"=":
            continue
        if state + sign not in (b"><", b"<|", b"<=", b"|=", b"=>"):
            break
        for text in receivers[state]:
            text += content[done : marker.start()]
        has_base &= state + sign != b"<="
        state, done = sign, marker.end()
    if state != b">" or has_markers(content[done:]):
        raise BadFile(f"The conflict markers in {path} are nested or incomplete. Restore it from version control.")
    base, ours, theirs = (bytes(text) + content[done:] for text in texts)
    return Three(base if has_base else b"", ours, theirs)


def without_markers(content: bytes) -> bytes:
    return _MARKER.sub(b"", content)
