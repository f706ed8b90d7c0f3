"""Making user interface elements, and wiring events to methods."""

from collections.abc import Sequence
from typing import Protocol

from scenewright.frozen import frozen
from scenewright.values import Json, Vector2


@frozen
class NewElement:
    """What is None is as the engine's editor would make it."""

    kind: str
    name: str | None
    text: str | None
    anchor: str | None
    position: Vector2 | None
    size: Vector2 | None
    legacy_text: bool | None


@frozen
class MadeElement:
    id: str
    component: str
    """The one that makes it what it is, such as a button's Button."""
    label: str | None
    """The component that shows its text."""
    is_settled: bool
    """False if it is in a layout group, where each new sibling moves it."""
    also_created: Sequence[str]
    """Objects that it needed, such as a canvas."""


@frozen
class Event:
    scene: str
    holder: str
    """The id of a component; or of an object, for whichever of its components has the event."""
    name: str | None
    """None for the only one."""


@frozen
class Listener:
    receiver: Json
    """As a read shows a reference."""
    method: str
    mode: str
    argument: Json


@frozen
class Wiring:
    """An event after a change."""

    component: str
    event: str
    listeners: Sequence[Listener]
    changed: Listener
    index: int
    checked: bool = True
    """False if the method could not be looked up."""


class UserInterface(Protocol):
    def create(self, scene: str, parent: str | None, element: NewElement) -> MadeElement: ...

    def add_listener(
        self, event: Event, receiver: str | None, receiver_type: str | None, method: str, argument: Json, force: bool
    ) -> Wiring:
        """`receiver` is an object, a component's id or an asset; None is the event's own object."""

    def remove_listener(self, event: Event, index: int | None, receiver: str | None, method: str | None) -> Wiring:
        """Remove the one listener that fits all that is given."""
