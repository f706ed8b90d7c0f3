"""Narrowing a search of the whole project down to the objects and assets that are worth reading."""

from collections.abc import Callable, Iterator, Mapping
from typing import Protocol

from scenewright.frozen import frozen
from scenewright.scene.protocols import Scene
from scenewright.scene.records import ComponentInfo


@frozen
class Wanted:
    """The filters of `scene.filters.search`, and the first step of a property's path."""

    name: str | None
    tag: str | None
    component: str | None
    property: str | None


Sieve = Callable[[Scene], Mapping[str, str] | None]
"""The objects and components that may be wanted, each with its object: all that are, and few others. None for any."""


@frozen
class DataAsset:
    name: str
    part: str | None
    """What `AssetLibrary.properties` takes for it."""
    component: ComponentInfo
    """Its class, described as a component's is."""


class Searching(Protocol):
    def sieve(self, wanted: Wanted) -> Sieve:
        """Good for one search, during which no file changes."""

    def is_data(self, path: str) -> bool:
        """Whether an asset that is no scene or prefab may hold values to search, judged without opening it."""

    def data_in(self, path: str, wanted: Wanted) -> Iterator[DataAsset]:
        """Such an asset and those inside it. Any that lack the wanted property may be left out."""
