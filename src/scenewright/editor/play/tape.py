"""What happened in one run, kept so that a person can watch it afterwards."""

from array import array
from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from scenewright.physics.model import Event, Key
from scenewright.values import Pose

_MOST_FRAMES, _FEWEST_FRAMES = 100, 10
_MOST_POSES = 10_000
"""Over all frames. Fetching the bodies' poses costs more than a step does, so a crowd gets fewer frames."""
_MOST_CONTACTS = 300


class Tape:
    """Frames at even steps, and at the latest. Whenever there would be too many, every other one is dropped."""

    def __init__(self) -> None:
        self._stride = 2
        self._last_step = 0
        self._frames: dict[int, dict[str, Any]] = {}
        self._awaited: dict[int, dict[str, Any]] = {}
        """Drivers run ahead of physics, so these frames still lack their bodies."""
        self._casts: dict[tuple[str, ...], int] = {}
        """The lists of ids that frames name by number. They change only with an edit."""
        self._driven: dict[str, Pose] = {}
        self._contacts: list[dict[str, Any]] = []
        self._contact_count = 0

    def plan(self, first_step: int, last_step: int, objects: int) -> None:
        """Make room for the frames between two steps."""
        room = max(min(_MOST_FRAMES, _MOST_POSES // max(objects + len(self._driven), 1)), _FEWEST_FRAMES)
        while last_step // self._stride > room:
            self._stride *= 2
        self._last_step, self._awaited = last_step, {}
        self._frames = {at: each for at, each in self._frames.items() if at <= first_step and at % self._stride == 0}

    def note_step(self, step: int, time: float, driven: Mapping[str, Pose]) -> None:
        """Begin a frame, if one is due. A driven object has ten floats: its local position, rotation and scale."""
        if step % self._stride == 0 or step == self._last_step:
            self._driven |= driven
            poses = array(
                "f", [n for each in self._driven.values() for n in (*each.position, *each.rotation, *each.scale)]
            )
            self._awaited[step] = {"time": time, "driven": self._part(self._driven, poses.tobytes())}

    @property
    def awaited(self) -> list[int]:
        return list(self._awaited)

    def add_bodies(self, keys: Sequence[Key], poses: Iterable[bytes]) -> None:
        """Finish the awaited frames. A body has seven floats: its world position and rotation."""
        ids = [id for id, _is_2d in keys]
        for (step, frame), packed in zip(self._awaited.items(), poses, strict=True):
            self._frames[step] = frame | {"bodies": self._part(ids, packed)}
        self._awaited = {}

    def add_contacts(self, events: Sequence[Event], described: Callable[[Event], dict[str, Any] | None]) -> None:
        self._contact_count += len(events)
        self._contacts += filter(None, map(described, events[: _MOST_CONTACTS - len(self._contacts)]))

    def so_far(self) -> dict[str, Any]:
        """As JSON that shares nothing which will change."""
        return {
            "casts": list(self._casts),
            "frames": list(self._frames.values()),
            "contacts": list(self._contacts),
            "contactCount": self._contact_count,
        }

    def _part(self, ids: Iterable[str], packed: bytes) -> tuple[int, str]:
        return self._casts.setdefault(tuple(ids), len(self._casts)), b64encode(packed).decode()
