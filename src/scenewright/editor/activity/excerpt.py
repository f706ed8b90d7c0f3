"""The start of a JSON value, for a record that must stay small."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from scenewright.toolkit.result import Value, encodable, to_json_text

MOST_CHARACTERS = 8_000
"""Of an excerpt."""
_LONGEST_WHOLE = 64_000

_DEEPEST = 24
_NUMBERS, _LISTS = (int, float), (list, tuple)


def excerpt(value: Any) -> Any:
    return _Excerpt().of(value)


def excerpt_text(values: Sequence[Value]) -> str:
    """As a JSON list. Most fit whole, and a value that was sent to its client is already spelt."""
    with suppress(TypeError, ValueError, RecursionError):
        if len(text := f"[{','.join(each.text for each in values)}]") <= _LONGEST_WHOLE:
            return text
    return to_json_text(excerpt([each.json for each in values]))


def label(value: object) -> str:
    return encodable(str(value)[:80])


class _Excerpt:
    """Copies the start of a JSON value, in a time that does not depend on its size."""

    def __init__(self) -> None:
        self._room = MOST_CHARACTERS

    def of(self, value: Any, depth: int = 0) -> Any:
        self._room -= 4
        if isinstance(value, str):
            text = encodable(value if len(value) <= 80 else value[: max(self._room, 80)])
            self._room -= len(text)
            return text if len(text) >= len(value) else f"{text}… {len(value) - len(text):,} more characters"
        if isinstance(value, dict):
            members: dict[str, Any] = {}
            for key, member in value.items():
                if self._room <= 0 or depth >= _DEEPEST:
                    return members | {"…": f"{len(value) - len(members):,} more"}
                shown_key = self.of(str(key))
                members[shown_key] = self.of(member, depth + 1)
            return members
        if isinstance(value, _NUMBERS):
            # What JavaScript would round or refuse is shown as text.
            return value if abs(value) < 2**53 else label(value)
        if isinstance(value, _LISTS):
            items: list[Any] = []
            for item in value:
                if self._room <= 0 or depth >= _DEEPEST:
                    return [*items, f"… {len(value) - len(items):,} more"]
                items.append(self.of(item, depth + 1))
            return items
        return None if value is None else label(value)
