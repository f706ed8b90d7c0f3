"""Assets that bind named actions, such as Jump, to keys, buttons and sticks."""

from collections.abc import Mapping, Sequence
from typing import Literal, Protocol

from scenewright.frozen import frozen
from scenewright.values import Json

ActionType = Literal["Button", "Value", "PassThrough"]


@frozen
class ActionEdit:
    """What is None stays as it is, or in a new action follows from the bindings."""

    type: ActionType | None = None
    control_type: str | None = None
    interactions: str | None = None
    processors: str | None = None
    bindings: Sequence[Json] = ()
    replaces_bindings: bool = False


class InputActions(Protocol):
    """An action is named as `Map/Action`, or by its own name where that is clear."""

    def read(self, path: str) -> Mapping[str, Json]:
        """`path`, `controlSchemes`, and `actions` with bindings in the form that `set` takes."""

    def set(self, path: str, action: str, edit: ActionEdit) -> Mapping[str, Json]:
        """Add or change an action, making its file and map if need be. Returns it as `read` gives it, with `path`."""

    def remove(self, path: str, action: str) -> Mapping[str, Json]:
        """Remove an action and its bindings. Returns what it was."""
