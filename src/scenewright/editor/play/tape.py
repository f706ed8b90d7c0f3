"""What happened in one run, kept so that a person can watch it afterwards."""

from array import array
from base64 import b64encode
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

from scenewright.editor.play.table import StateTable
from scenewright.values import Pose

_MOST_FRAMES, _FEWEST_FRAMES = 200, 10
_MOST_POSES = 10_000
"""Over all frames. Fetching the bodies' poses costs more than a step does, so a crowd gets fewer frames."""
_MOST_CONTACTS = 300


class Tape:
    """Frames at even steps. Whenever there would be too many, every other one is dropped."""

    def __init__(self) -> None:
        self._stride = 1
        self._frames: list[tuple[int, dict[str, Any]]] = []
        self._numbers: dict[str, int] = {}
        """Frames name an object by its place here."""
        self._driven: dict[str, Pose] = {}
        self._contacts: list[dict[str, Any]] = []
        self._contact_count = 0

    def plan(self, last_step: int, table: StateTable) -> None:
        """Make room for the frames up to a step."""
        room = min(_MOST_FRAMES, _MOST_POSES // max(len(table.states) + len(self._driven), 1))
        while last_step // self._stride > max(room, _FEWEST_FRAMES):
            self._stride *= 2
        self._frames = [each for each in self._frames if each[0] % self._stride == 0]

    def steps_to_frame(self, step: int) -> int:
        return self._stride - step % self._stride

    def add_frame(self, step: int, time: float, table: StateTable) -> None:
        """Floats in rows: a body's number, world position and rotation; a driven object's number and local pose."""
        self._driven |= table.driven
        bodies = ((self._number(id), *state.position, *state.rotation) for (id, _), state in table.states.items())
        driven = ((self._number(id), *pose.position, *pose.rotation, *pose.scale) for id, pose in self._driven.items())
        packed = (b64encode(array("f", chain.from_iterable(rows))).decode() for rows in (bodies, driven))
        if self._frames and self._frames[-1][0] == step:
            self._frames.pop()
        self._frames.append((step, {"time": time, **dict(zip(("bodies", "driven"), packed, strict=True))}))

    def add_contacts(self, events: Sequence[Any], described: Callable[[Any], dict[str, Any] | None]) -> None:
        self._contact_count += len(events)
        self._contacts += filter(None, map(described, events[: _MOST_CONTACTS - len(self._contacts)]))

    def so_far(self) -> dict[str, Any]:
        """As JSON that shares nothing which will change."""
        return {
            "ids": list(self._numbers),
            "frames": [frame for _step, frame in self._frames],
            "contacts": list(self._contacts),
            "contactCount": self._contact_count,
        }

    def _number(self, id: str) -> int:
        return self._numbers.setdefault(id, len(self._numbers))
