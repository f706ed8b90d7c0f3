"""Both solvers as one world. It lives in the worker process: use `Simulation`."""

import math
from array import array
from collections.abc import Sequence
from typing import Any

from scenewright.errors import ToolError
from scenewright.physics.frames import placed, pose_of, relative
from scenewright.physics.model import Body, Event, Hit, Joint, Key, Loaded, Overlap, Plan, Push, State, Tick
from scenewright.physics.solver import Solver
from scenewright.values import Pose, Vector3


def _solver(plan: Plan, is_2d: bool) -> Solver:
    if is_2d:
        from scenewright.physics.solver2d import Solver2d  # It loads Pymunk.

        return Solver2d(plan)
    try:
        from scenewright.physics.solver3d import Solver3d  # It loads Rapier.
    except ModuleNotFoundError as error:
        raise ToolError(
            f"3D physics needs {error.name}, which is not installed: Intel Macs have no build of it."
        ) from None
    return Solver3d(plan)


class World:
    def __init__(self) -> None:
        self._solvers: dict[bool, Solver] = {}
        self._dynamic: list[Key] = []
        self._carried: dict[Key, tuple[Key, Pose]] = {}
        self._joints: dict[str, Joint] = {}
        self._touching: dict[tuple[str, str], int] = {}
        """How many shapes of two parts touch."""
        self._triggers: set[str] = set()
        self._holders: dict[str, Body] = {}
        """The body of each part."""
        self._is_new = True

    def load(self, plan: Plan) -> Loaded:
        """Replace all. Joints keep their hold, and what touched before and still does is no new event."""
        for joint in plan.joints:
            was = self._joints.get(joint.id)
            if was and joint.is_automatic and was.other == joint.other and _is_same(was.frame, joint.frame):
                joint.other_frame = was.other_frame
        self._joints = {joint.id: joint for joint in plan.joints}
        self._solvers = {is_2d: _solver(plan, is_2d) for is_2d in sorted({body.is_2d for body in plan.bodies})}
        self._dynamic = [body.key for body in plan.bodies if body.kind == "dynamic"]
        poses = {body.key: body.pose for body in plan.bodies}
        self._carried = {
            body.key: (body.carrier, relative(poses[body.carrier], body.pose)) for body in plan.bodies if body.carrier
        }
        triggers = {part.id for body in plan.bodies for part in body.parts if part.is_trigger}
        self._holders = {part.id: body for body in plan.bodies for part in body.parts}
        switched, self._triggers = triggers ^ self._triggers, triggers
        self._touching, self._is_new = {pair: 0 for pair in self._touching if switched.isdisjoint(pair)}, True
        loaded = [solver.loaded() for solver in self._solvers.values()]
        return Loaded(
            [id for each in loaded for id in each.degenerate],
            [id for each in loaded for id in each.flat],
            min((each.lowest for each in loaded), default=math.inf),
        )

    def run(self, ticks: Sequence[Tick | None], done: int) -> list[Event]:
        events: list[Event] = []
        touching = self._touching
        for step, tick in enumerate(ticks, done + 1):
            if tick or self._carried:
                self._prepare(tick or Tick())
            for solver in self._solvers.values():
                for began, first, second in solver.step():
                    pair = (first, second) if first < second else (second, first)
                    is_trigger = first in self._triggers or second in self._triggers
                    if not self._holders[first].reports(self._holders[second], is_trigger=is_trigger):
                        continue
                    if began:
                        if pair not in touching:
                            events.append((step, True, *pair))
                        touching[pair] = touching.get(pair, 0) + 1
                    elif touching.get(pair, 0) > 1:
                        touching[pair] -= 1
                    elif touching.pop(pair, None):
                        events.append((step, False, *pair))
            if self._is_new:
                self._is_new = False
                for pair in [pair for pair, count in touching.items() if not count]:
                    del touching[pair]
                    events.append((step, False, *pair))
        return events

    def film(self, ticks: Sequence[Tick | None], done: int, stops: Sequence[int]) -> tuple[list[Event], list[bytes]]:
        events, poses, start = [], [], 0
        for stop in stops:
            events += self.run(ticks[start:stop], done + start)
            states = (self._solvers[is_2d].state(id) for id, is_2d in self._dynamic)
            poses.append(array("f", [n for each in states for n in (*each.position, *each.rotation)]).tobytes())
            start = stop
        return events + self.run(ticks[start:], done + start), poses

    def states(self) -> list[tuple[Any, ...]]:
        """Each dynamic body's state, in the plan's order, as a plain tuple for speed."""
        return [tuple(self._solvers[is_2d].state(id)) for id, is_2d in self._dynamic]

    def push(self, push: Push) -> State:
        id, is_2d = push.body
        self._solvers[is_2d].push(push)
        return self._solvers[is_2d].state(id)

    def hits(self, start: Vector3, end: Vector3) -> list[Hit]:
        found = (hit for solver in self._solvers.values() for hit in solver.hits(start, end))
        return sorted(found, key=lambda hit: (hit.fraction, hit.part))

    def overlaps(self, key: Key) -> list[Overlap]:
        return list(self._solvers[key[1]].overlaps(key[0]))

    def _prepare(self, tick: Tick) -> None:
        for key, pose in tick.moves:
            if key in self._carried:
                self._carried[key] = self._carried[key][0], pose
            else:
                self._solvers[key[1]].move(key[0], pose)
        for (id, is_2d), ((carrier, carrier_is_2d), pose) in self._carried.items():
            self._solvers[is_2d].move(id, placed(pose_of(self._solvers[carrier_is_2d].state(carrier)), pose))
        for push in tick.pushes:
            self._solvers[push.body[1]].push(push)


def _is_same(first: Pose, second: Pose) -> bool:
    return math.dist([*first.position, *first.rotation], [*second.position, *second.rotation]) < 1e-2
