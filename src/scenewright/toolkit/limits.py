"""Ranges, lengths and patterns, from `Annotated[T, Field(ge=...)]`."""

import operator
import re
from collections.abc import Callable, Iterable
from typing import Any

from scenewright.errors import InvalidArgument
from scenewright.frozen import frozen
from scenewright.toolkit.codec import Codec, Schema, View, described
from scenewright.toolkit.containers import Wrapper
from scenewright.values import Json
from scenewright.values.scalars import quoted


@frozen
class _Rule:
    words: str
    holds: Callable[[Any, Any], object]
    keywords: dict[str, str]
    """Its name in the schema of each JSON type."""


def _bound(words: str, holds: Callable[[Any, Any], object], keyword: str) -> _Rule:
    return _Rule(words, holds, {"integer": keyword, "number": keyword})


# By the attribute names that pydantic and annotated-types share, so that neither has to be imported.
_RULES = {
    "ge": _bound("at least {}", operator.ge, "minimum"),
    "gt": _bound("more than {}", operator.gt, "exclusiveMinimum"),
    "le": _bound("at most {}", operator.le, "maximum"),
    "lt": _bound("less than {}", operator.lt, "exclusiveMaximum"),
    "multiple_of": _bound("a multiple of {}", lambda v, step: abs(v / step - round(v / step)) < 1e-9, "multipleOf"),
    "min_length": _Rule("at least {:,} long", lambda v, n: len(v) >= n, {"string": "minLength", "array": "minItems"}),
    "max_length": _Rule("at most {:,} long", lambda v, n: len(v) <= n, {"string": "maxLength", "array": "maxItems"}),
    "pattern": _Rule("a match for {}", lambda v, pattern: re.search(pattern, v), {"string": "pattern"}),
}


@frozen
class MaxLength:
    """`Field(max_length=...)` for built-in tools, which must not import pydantic."""

    max_length: int


def limited(codec: Codec, metadata: Iterable[object]) -> Codec:
    notes = [note for item in metadata for note in (item, *getattr(item, "metadata", ()))]
    limits = {name: limit for note in notes for name in _RULES if (limit := getattr(note, name, None)) is not None}
    return _Limited(codec, limits) if limits else codec


class _Limited(Wrapper):
    def __init__(self, inner: Codec, limits: dict[str, Any]) -> None:
        super().__init__(inner)
        self._limits = limits
        self._words = " and ".join(_RULES[name].words.format(limit) for name, limit in limits.items())

    def schema(self, view: View) -> Schema:
        schema = dict(self.inner.schema(view))
        if view.output:
            return schema
        for name, limit in self._limits.items():
            if (keyword := _RULES[name].keywords.get(schema["type"])) and isinstance(limit, int | float | str):
                schema[keyword] = limit
        # Some clients drop the keywords, so the description says it too.
        return described(schema, f"Must be {self._words}.")

    def bind(self, value: Json, context: Any) -> Any:
        # A list that is too long is refused before its items are read.
        if isinstance(value, list) and len(value) > self._limits.get("max_length", len(value)):
            raise InvalidArgument(f"Must be {self._words}, got {len(value):,} items.")
        bound = self.inner.bind(value, context)
        if bound is not None and not all(_RULES[name].holds(bound, limit) for name, limit in self._limits.items()):
            raise InvalidArgument(f"Must be {self._words}, got {quoted(value)}.")
        return bound
