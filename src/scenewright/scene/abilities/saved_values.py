"""The values that a scene's file holds for its objects, as the check that an edit conserves them needs them."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from scenewright.frozen import frozen
from scenewright.values import Json


@frozen
class LocalReference:
    """A reference to an object or component of the same scene."""

    id: str


@frozen
class SavedValue:
    """A value that an edit drops, or an override that fits nothing in its prefab."""

    holder: str
    """Where it is, in words: an object's path, with the component's type if it has one."""
    property: str
    value: Json
    reason: str
    """Why it fits nothing, or has no place in the outcome. A whole sentence."""
    may_be_live: bool = True
    """False only where it is certain that the engine ignores it."""


class SavedValues(Protocol):
    """A scene's saved values. There are none for a scene that the engine's editor holds, and edits itself."""

    def values(self, scene: str, id: str) -> Mapping[str, Json | LocalReference]:
        """Each single value of a component, or an object's own, by its property path, as the engine would load it.

        Ids, and what only says where things are in the hierarchy or which prefab they come from, are left out.
        """

    def unmatched(self, scene: str, id: str) -> Sequence[SavedValue]:
        """The overrides that are not among the `values`, of every instance that has objects at or below this one."""
