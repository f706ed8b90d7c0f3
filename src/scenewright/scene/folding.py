"""Long values are shown in part, as `{items, total, offset}`, and such a part can never be written back."""

import json
from collections.abc import Mapping
from itertools import islice

from scenewright.errors import InvalidArgument
from scenewright.values import Json
from scenewright.values.scalars import unwrap

ITEMS_SHOWN = 50
MEMBER_CHARACTERS = 4_000
RESULT_CHARACTERS = 24_000
MAX_ITEMS = 1_000

_FOLD_KEYS = {"items", "total", "offset"}
_SMALLEST = 200
"""No vector, colour or reference is worth folding."""


def fold(value: Json, characters: int = MEMBER_CHARACTERS) -> Json:
    """A value, with whatever in it is over 50 items or about `characters` long folded."""
    if isinstance(value, str):
        return value if len(value) <= characters else _part(value, value[:characters], 0)
    if not _has_parts(value):
        return value
    return _window(value, 0, ITEMS_SHOWN if isinstance(value, list) else len(value), characters)


def fold_all(values: list[Json]) -> list[Json]:
    """Several values, each folded as little as lets them all fit in one result."""
    characters = MEMBER_CHARACTERS
    while True:
        folded = [fold(value, characters) for value in values]
        if characters <= _SMALLEST or _size(folded) <= RESULT_CHARACTERS:
            return folded
        characters //= 2


def unfold(value: Json, limit: int | None, offset: int) -> Json:
    """`limit` items, members or characters from `offset`; the value itself if that is all of it."""
    if isinstance(value, str):
        return _part(value, value[offset : offset + min(limit or RESULT_CHARACTERS, RESULT_CHARACTERS)], offset)
    if not _has_parts(value):
        return value
    if limit is None:
        return _window(value, offset, MAX_ITEMS, RESULT_CHARACTERS)
    return _window(value, offset, min(limit, MAX_ITEMS), None)


def refuse_folded(value: Json, property: str) -> None:
    pending = [value]
    while pending:
        member = unwrap(pending.pop())
        if isinstance(member, Mapping):
            if member.keys() == _FOLD_KEYS:
                raise InvalidArgument(
                    f"The value for {property} holds a folded part ({{items, total, offset}}); writing it would lose "
                    "the rest. Set one member, such as items[3].x, change a list with edit_list, or read all of it "
                    "with get_component's property, limit and offset."
                )
            pending.extend(member.values())
        elif isinstance(member, list):
            pending.extend(member)


def _has_parts(value: Json) -> bool:
    # An enum's options are derived, and folding them would make the enum unwritable.
    return isinstance(value, list) or (isinstance(value, dict) and not ("options" in value and "name" in value))


def _window(value: Json, offset: int, limit: int, characters: int | None) -> Json:
    """The parts from `offset`, ending early once they fill `characters`."""
    each = MEMBER_CHARACTERS if characters is None else min(characters, MEMBER_CHARACTERS)
    is_list = isinstance(value, list)
    start = min(offset, len(value))
    kept: dict[Json, Json] = {}
    used = 0
    for key in islice(range(len(value)) if is_list else value, start, start + limit):
        part = fold(value[key], each)
        used += _size(part) + (1 if is_list else _size(key) + 4)
        if kept and characters is not None and used > max(characters, 2 * _SMALLEST):
            break
        kept[key] = part
    return _part(value, list(kept.values()) if is_list else kept, offset)


def _part(whole: Json, items: Json, offset: int) -> Json:
    return (
        items if offset == 0 and len(items) == len(whole) else {"items": items, "total": len(whole), "offset": offset}
    )


def _size(value: Json) -> int:
    return len(json.dumps(value, separators=(",", ":"))) if isinstance(value, dict | list) else len(str(value))
