"""Narrowing a search of the whole project down to the objects that are worth reading."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol

from scenewright.scene.protocols import Scene


@dataclass(frozen=True, slots=True)
class Wanted:
    """The filters of `scene.filters.search`, and the first step of a property's path."""

    name: str | None
    tag: str | None
    component: str | None
    property: str | None


Sieve = Callable[[Scene], Mapping[str, str] | None]
"""The objects and components that may be wanted, each with its object: all that are, and few others. None for any."""


class Searching(Protocol):
    def sieve(self, wanted: Wanted) -> Sieve:
        """Good for one search, during which no file changes."""
