"""An animator controller: parameters, and layers of state machines."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import field
from typing import NamedTuple

from scenewright.frozen import frozen
from scenewright.values import Json


class Parameter(NamedTuple):
    name: str
    type: str
    """Float, Int, Bool or Trigger."""
    default: float | bool


class Condition(NamedTuple):
    parameter: str
    mode: str
    """If, IfNot, Greater, Less, Equals or NotEqual."""
    threshold: float


class ClipLink(NamedTuple):
    name: str
    path: str | None
    """What `Animation.clip` takes. None if the asset is missing."""


@frozen
class BlendChild:
    motion: "Motion"
    threshold: float
    position: tuple[float, float]
    time_scale: float
    cycle_offset: float
    mirror: bool
    parameter: str
    """Its weight, in a Direct tree."""


@frozen
class BlendTree:
    name: str
    type: str
    """Simple1D, SimpleDirectional2D, FreeformDirectional2D, FreeformCartesian2D or Direct."""
    parameter: str
    parameter_y: str
    children: Sequence[BlendChild]


Motion = ClipLink | BlendTree | None


@frozen
class Timing:
    has_exit_time: bool
    exit_time: float
    """In lengths of the source's motion."""
    duration: float
    has_fixed_duration: bool
    """Whether `duration` is in seconds, rather than in lengths of the source's motion."""
    offset: float
    can_transition_to_self: bool
    interruption_source: str
    ordered_interruption: bool = True
    """Whether only transitions of a higher priority may interrupt it."""


@frozen
class Transition:
    destination: "Place | None"
    """None for Exit, and for a transition that leads nowhere."""
    is_exit: bool
    conditions: Sequence[Condition]
    timing: Timing | None
    """None from Entry and from a state machine, which take no time."""
    mute: bool
    solo: bool


class Place(NamedTuple):
    """A state or a state machine."""

    id: int
    name: str
    path: str
    """Its name after those of the sub-state machines around it; empty for a layer's own machine."""
    is_machine: bool


@frozen
class State:
    place: Place
    motion: Motion
    speed: float
    speed_parameter: str
    """The parameter that multiplies its speed, or empty."""
    cycle_offset: float
    tag: str
    write_defaults: bool
    transitions: Sequence[Transition]
    details: Mapping[str, Json]
    """The engine's other settings, as results spell them."""


@frozen
class StateMachine:
    place: Place
    default_state: Place | None = None
    states: Sequence[State] = ()
    machines: "Sequence[StateMachine]" = ()
    any_state_transitions: Sequence[Transition] = ()
    entry_transitions: Sequence[Transition] = ()
    transitions: Sequence[Transition] = ()
    """Where it goes when a state inside it exits."""
    details: Mapping[str, Json] = field(default_factory=dict)

    def walk(self) -> "Iterator[StateMachine]":
        """This machine and every machine inside it."""
        yield self
        for machine in self.machines:
            yield from machine.walk()


@frozen
class Layer:
    name: str
    weight: float
    """As saved. The first layer plays at 1 whatever this says."""
    blending: str
    """Override or Additive."""
    machine: StateMachine
    """Of a synced layer, that of the layer it follows, with its own motions."""
    details: Mapping[str, Json]


@frozen
class Controller:
    name: str
    path: str
    parameters: Sequence[Parameter] = ()
    layers: Sequence[Layer] = ()
    """Of an override controller, its base's, with the clips replaced."""
    base: str | None = None
    overrides: Sequence[tuple[Motion, Motion]] = ()
    gap: str | None = None

    def clips(self) -> list[ClipLink]:
        """Every clip that it plays, once."""
        machines = (machine for layer in self.layers for machine in layer.machine.walk())
        motions = (state.motion for machine in machines for state in machine.states)
        return list(dict.fromkeys(clip for motion in motions for clip in _clips_in(motion)))


def _clips_in(motion: Motion) -> Iterator[ClipLink]:
    if isinstance(motion, BlendTree):
        for child in motion.children:
            yield from _clips_in(child.motion)
    elif motion:
        yield motion
