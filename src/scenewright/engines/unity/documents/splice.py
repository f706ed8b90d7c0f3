"""Turning changed data back into text, keeping every byte of what did not change."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence

from scenewright.engines.unity.documents.data import Raw
from scenewright.engines.unity.documents.parser import Span, parse_block
from scenewright.engines.unity.documents.writer import Style, is_block, write_block, write_entry, write_item
from scenewright.errors import ToolError
from scenewright.regexes import regex

_NAME = regex(r"[\w<>]+", re.ASCII)


def splice(text: str, start: int, wanted: dict[str, Raw], style: Style, keyframes: dict[str, Raw] | None = None) -> str:
    """`text` with the block map at `start` changed to hold `wanted`, checked by parsing it again."""
    spans: dict[int, list[Span]] = {}
    saved = parse_block(text, start, spans, keyframes)
    if saved == wanted:
        return text
    if saved:
        entries = spans[id(saved)]
        changed = text[: entries[0][0]] + _Splicer(text, spans, style).block(saved, wanted, 0) + text[entries[-1][1] :]
    else:
        changed = text + write_block(wanted, style)
    if parse_block(changed, start, None, keyframes) != wanted:
        raise ToolError("The edit would not read back as it was meant, so nothing was written. Please report this.")
    return changed


class _Splicer:
    def __init__(self, text: str, spans: dict[int, list[Span]], style: Style) -> None:
        self.text = text
        self.spans = spans
        self.style = style

    def block(self, saved: Raw, wanted: Raw, column: int) -> str:
        """The text from a container's first entry to its last."""
        spans = self.spans[id(saved)]
        keys: Sequence[str | None]
        renamed: dict[str | None, tuple[int, str]] = {}
        if isinstance(saved, list):
            keys, olds, news, origins = [None] * len(wanted), saved, wanted, _origins(saved, wanted)
        else:
            places = {key: place for place, key in enumerate(saved)}
            keys, olds, news = list(wanted), list(saved.values()), list(wanted.values())
            origins = [places.get(key) for key in wanted]
            renamed = _renamed(saved, wanted)
        parts: list[str] = []
        gap = ""
        for key, new, origin in zip(keys, news, origins, strict=True):
            kept = None if origin is None else self.keep(olds[origin], new, spans[origin])
            if key in renamed:
                origin, old_key = renamed[key]
                entry = self.text[spans[origin][0] : spans[origin][1]]
                kept = f"{key}{entry[len(old_key) :]}" if entry.startswith(f"{old_key}:") else None
            parts += gap, kept or self.write(key, new, column)
            # Reusing the gap that followed an entry keeps blank lines and mixed line endings.
            gap = self.style.newline + " " * column
            if origin is not None and origin + 1 < len(spans):
                gap = self.text[spans[origin][1] : spans[origin + 1][0]]
        return "".join(parts)

    def keep(self, old: Raw, new: Raw, span: Span) -> str | None:
        """An entry's own text with only its differences replaced, unless it must be written afresh."""
        if old == new:
            return self.text[span[0] : span[1]]
        if id(old) not in self.spans or not is_block(new) or isinstance(old, list) != isinstance(new, list):
            return None
        first = self.spans[id(old)][0][0]
        return self.text[span[0] : first] + self.block(old, new, first - self.text.rfind("\n", 0, first) - 1)

    def write(self, key: str | None, value: Raw, column: int) -> str:
        return write_item(value, column, self.style) if key is None else write_entry(key, value, column, self.style)


def _renamed(saved: dict[str, Raw], wanted: dict[str, Raw]) -> dict[str | None, tuple[int, str]]:
    """The new keys that stand where an old one did, with its value. Each gives that place and that key."""
    pairs = enumerate(zip(saved, wanted, strict=False))
    moved = ((place, old, new) for place, (old, new) in pairs if new not in saved and old not in wanted)
    return {new: (place, old) for place, old, new in moved if saved[old] == wanted[new] and _NAME.fullmatch(new)}


def _origins(saved: list[Raw], wanted: list[Raw]) -> list[int | None]:
    """For each wanted item, the saved one that it equals, else one that it replaces, else None."""
    shared = min(len(saved), len(wanted))
    head = next((index for index in range(shared) if saved[index] != wanted[index]), shared)
    tail = next((index for index in range(shared - head) if saved[-1 - index] != wanted[-1 - index]), shared - head)
    middle = range(head, len(saved) - tail)
    unused: defaultdict[str, deque[int]] = defaultdict(deque)
    for index in middle:
        unused[repr(saved[index])].append(index)
    equals = [twins.popleft() if (twins := unused[repr(item)]) else None for item in wanted[head : len(wanted) - tail]]
    replaced = iter(sorted(set(middle).difference(equals)))
    found = [next(replaced, None) if index is None else index for index in equals]
    return [*range(head), *found, *range(len(saved) - tail, len(saved))]
