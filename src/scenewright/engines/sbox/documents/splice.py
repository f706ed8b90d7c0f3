"""Bringing JSON text up to date with its data by replacing only the spans that differ."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from scenewright.engines.sbox.documents.spelling import DECODER, Style, members, same
from scenewright.frozen import frozen
from scenewright.regexes import regex
from scenewright.values import Json

_SPACE = regex(r"[ \t\r\n]*")
_MARGIN = regex(r"\r?\n[ \t]*\Z")
_LINE_BREAK = regex(r"\r?\n")

_Edit = tuple[int, int, str]


@frozen
class Span:
    """A saved value and where it is."""

    key: str | None
    value: Json
    start: int
    """Of its key, if it has one."""
    value_start: int
    end: int
    margin: str
    """The line break and indent before it; empty if it shares its line."""


def splice(text: str, data: Json) -> str:
    style = Style.of(text)
    start = _skip_space(text, 0)
    saved, end = DECODER.raw_decode(text, start)
    line_break = _LINE_BREAK.search(text, start, end)
    pending = [(Span(None, saved, start, start, end, line_break[0] if line_break else ""), data)]
    edits: list[_Edit] = []
    while pending:
        span, new = pending.pop()
        if same(span.value, new):
            continue
        if isinstance(new, dict | list) and type(new) is type(span.value) and new and span.value:
            spans, wanted = list(scan(text, span.value_start)), members(new)
            if kept := _pair(spans, wanted):
                pending += [(spans[old], wanted[place][1]) for old, place in kept]
                edits += _between(spans, wanted, kept, style)
                continue
        edits.append((span.value_start, span.end, style.value(new, span.margin)))
    return _apply(text, edits)


def _skip_space(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    assert space is not None
    return space.end()


def scan(text: str, opening: int) -> Iterator[Span]:
    """The members of the object or list that opens here, which is valid and not empty."""
    at = opening
    while text[at] not in "]}":
        start = value_start = _skip_space(text, at + 1)
        margin = _MARGIN.search(text, at + 1, start)
        key = None
        if text[opening] == "{":
            key, key_end = DECODER.raw_decode(text, start)
            value_start = _skip_space(text, _skip_space(text, key_end) + 1)
        value, end = DECODER.raw_decode(text, value_start)
        yield Span(key, value, start, value_start, end, margin[0] if margin else "")
        at = _skip_space(text, end)


def _identity(key: str | None, value: Json) -> str:
    if key is not None:
        return key
    if isinstance(value, dict):
        return repr(value.get("__guid") or value.get("Id") or value)
    return repr(value)


def _pair(spans: Sequence[Span], wanted: Sequence[tuple[str | None, Json]]) -> list[tuple[int, int]]:
    """The saved members that stay where they are, each with the index of what it becomes."""
    old = [_identity(span.key, span.value) for span in spans]
    new = [_identity(key, value) for key, value in wanted]
    is_list = spans[0].key is None
    if not is_list:
        # Of a repeated key the last one counts, so the others go when their object changes.
        last = {key: index for index, key in enumerate(old)}
        old = [key if last[key] == index else f"\0{index}" for index, key in enumerate(old)]
    pairs: list[tuple[int, int]] = []
    for change, old_from, old_to, new_from, new_to in SequenceMatcher(None, old, new).get_opcodes():
        if change == "equal" or (change == "replace" and is_list):
            pairs += zip(range(old_from, old_to), range(new_from, new_to), strict=False)
    return pairs


def _between(
    spans: Sequence[Span], wanted: Sequence[tuple[str | None, Json]], kept: Sequence[tuple[int, int]], style: Style
) -> Iterator[_Edit]:
    """The removals and insertions around the members that stay."""
    bounds = [(-1, -1), *kept, (len(spans), len(wanted))]
    for (old_before, new_before), (old_after, new_after) in pairwise(bounds):
        added = wanted[new_before + 1 : new_after]
        if not added and old_after == old_before + 1:
            continue
        margin = spans[max(old_before, 0)].margin
        comma = f",{margin or ' '}"
        texts = [style.label(key) + style.value(value, margin) for key, value in added]
        if old_before < 0:
            yield spans[0].start, spans[old_after].start, "".join(text + comma for text in texts)
        else:
            yield spans[old_before].end, spans[old_after - 1].end, "".join(comma + text for text in texts)


def _apply(text: str, edits: list[_Edit]) -> str:
    pieces: list[str] = []
    at = 0
    for start, end, replacement in sorted(edits):
        pieces += text[at:start], replacement
        at = end
    return "".join(pieces) + text[at:]
