"""An animation clip, and what it sets at a given time."""

import math
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import field
from operator import attrgetter
from typing import NamedTuple

from scenewright.frozen import frozen
from scenewright.scene.abilities.animation import Binding, Event
from scenewright.scene.animation.curves import SAME_TIME, Key, Wrap, evaluate, wrapped
from scenewright.values import Json


@frozen
class Curve:
    binding: Binding
    keys: Sequence[Key]
    before: Wrap = "clamp"
    after: Wrap = "clamp"
    is_quaternion: bool = False
    """Whether it is one of a rotation's four, which are normalised together."""

    def at(self, time: float) -> float:
        first, last = self.keys[0].time, self.keys[-1].time
        return evaluate(self.keys, wrapped(time, first, last, self.before if time < first else self.after))


class ReferenceKey(NamedTuple):
    time: float
    value: Json
    """A reference as reads show it, which a property takes as it is; or None."""


@frozen
class ReferenceCurve:
    binding: Binding
    keys: Sequence[ReferenceKey]

    def at(self, time: float) -> Json:
        return self.keys[max(bisect_right(self.keys, time + SAME_TIME / 10, key=attrgetter("time")) - 1, 0)].value


@frozen
class Clip:
    name: str
    path: str
    frame_rate: float = 60
    start: float = 0
    stop: float = 1
    loops: bool = False
    """Whether a controller's state repeats it."""
    wrap: Wrap = "clamp"
    """What it does past its end when it is sampled on its own."""
    cycle_offset: float = 0
    curves: Sequence[Curve] = ()
    reference_curves: Sequence[ReferenceCurve] = ()
    events: Sequence[Event] = ()
    details: Mapping[str, Json] = field(default_factory=dict)
    """The engine's other settings, as results spell them."""
    is_read: bool = True
    """False if its curves and events are not known."""
    gap: str | None = None
    """What could not be read of it, and why."""

    @property
    def length(self) -> float:
        return self.stop - self.start

    def local_time(self, seconds: float) -> float:
        """Where on its curves it is after playing this long."""
        offset = self.cycle_offset * self.length if self.loops else 0
        return wrapped(self.start + offset + seconds, self.start, self.stop, self.wrap)

    def values_at(self, time: float) -> dict[Binding, Json]:
        """Every number and reference that it sets, at a time on its curves."""
        values: dict[Binding, Json] = {}
        rotations: dict[str, list[Binding]] = {}
        for curve in self.curves:
            if curve.keys:
                values[curve.binding] = curve.at(time)
                if curve.is_quaternion:
                    rotations.setdefault(curve.binding.path, []).append(curve.binding)
        for parts in rotations.values():
            length = math.hypot(*(values[part] for part in parts)) or 1
            values.update({part: values[part] / length for part in parts})
        return values | {curve.binding: curve.at(time) for curve in self.reference_curves if curve.keys}
