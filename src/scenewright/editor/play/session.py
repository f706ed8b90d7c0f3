"""One run of a scene, from play_start to play_stop."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from scenewright.editor.play.driver import Driver, MakeDriver, drivers_of
from scenewright.editor.play.mode import check_wanted
from scenewright.editor.play.table import StateTable
from scenewright.editor.play.tape import Tape
from scenewright.editor.project import Project
from scenewright.errors import InvalidArgument, ToolError
from scenewright.features.simulating.assembly import Assembly
from scenewright.physics.frames import pose_of, relative
from scenewright.physics.model import Body, Event, Key, Push, Tick
from scenewright.physics.simulation import Simulation
from scenewright.scene import lookup
from scenewright.scene.abilities.bodies import Bodies, Omission, Progress
from scenewright.scene.protocols import Scene
from scenewright.store.play_copy import PlayCopy
from scenewright.values import Json, Pose, Rotation, Vector3

D = TypeVar("D")

MAX_SECONDS = 600
MAX_STEPS = 100_000
_MOST_FORCES = 10_000
_RUN_TIME = 0.2
"""About how long the solver runs between reports of progress."""
_FEWEST_AT_ONCE = 10


@dataclass(slots=True)
class _Force:
    push: Push
    """What it does in one step."""
    last_step: int


class PlaySession:
    assembly: Assembly

    def __init__(self, project: Project, path: str) -> None:
        self.engine, self.console = project.engine, project.console
        self.copy = PlayCopy(path, project.store.read(path))
        self.table = StateTable()
        self.tape = Tape() if project.recorder else None
        self.simulation = Simulation(check_wanted)
        self.is_paused = False
        self.steps = 0
        self.step_length = 0.0
        self.omissions: dict[Omission, None] = {}
        """The drivers'."""
        self.lowest = math.inf
        """The least height of anything solid as the scene was made."""
        self.starts: dict[Key, Vector3] = {}
        """Where each dynamic body was at first."""
        self._last_moves: dict[str, Pose] = {}
        """The local poses that drivers changed in the latest step, as they were before it."""
        self._drivers: dict[MakeDriver, Driver] = {}
        self._forces: list[_Force] = []
        self._edits_seen: int | None = None
        self._is_outdated = False
        self._riders: dict[str, list[Body]] | None = None
        self._physical: dict[str, bool] = {}
        """Whether a component is one of physics, or an object has such at or below it."""
        self._unshowable: set[str] = set()

    @property
    def scene(self) -> Scene:
        """The playing scene, which lags behind the table until `show`."""
        return self.engine.scene(self.copy.path)

    @property
    def time(self) -> float:
        return self.time_at(self.steps)

    @property
    def drivers(self) -> list[Driver]:
        return list(self._drivers.values())

    def time_at(self, step: int) -> float:
        return round(step * self.step_length, 6)

    def find(self, target: str) -> str:
        return lookup.find_object(self.scene, target)

    def motion(self, id: str) -> tuple[Vector3, Vector3]:
        """An object's velocity and angular velocity, whether physics moves it or a driver."""
        scene, table = self.scene, self.table
        state = next(filter(None, map(table.state_of, table.lineage(scene, id))), None)
        if state:
            return Vector3(*state.velocity), Vector3(*state.angular_velocity)
        now, before = table.world(scene, id), table.world(scene, id, self._last_moves)
        *half_turn, w = now.rotation * before.rotation.inverse
        return (now.position - before.position) / self.step_length, Vector3(*half_turn) * math.copysign(
            2 / self.step_length, w
        )

    def close(self) -> None:
        self.simulation.close()

    # For drivers

    def driver(self, cls: type[D]) -> D | None:
        self.catch_up()
        return next((each for each in self._drivers.values() if isinstance(each, cls)), None)

    def omit(self, id: str, reason: str) -> None:
        self.omissions[Omission(id, reason)] = None

    def set_pose(
        self, id: str, position: Vector3 | None = None, rotation: Rotation | None = None, scale: Vector3 | None = None
    ) -> None:
        """Set a local pose. Physics keeps its say over where a dynamic body is."""
        was = self.table.driven.get(id) or self.table.local(self.scene, id)
        pose = Pose(position or was.position, rotation or was.rotation, scale or was.scale)
        if pose != was:
            self.table.driven[id], self.table.is_shown = pose, False
            self._last_moves.setdefault(id, was)

    def set_property(self, id: str, property: str, value: Json) -> None:
        key = id, property
        if key not in self.table.values or self.table.values[key] != value:
            self.table.values[key], self.table.is_shown = value, False
            self._is_outdated = self._is_outdated or self._changes_physics(id, property, value)

    def _changes_physics(self, id: str, property: str, value: Json) -> bool:
        scene = self.scene
        owner = scene.owner(id)
        if id not in self._physical:
            below = (id, *lookup.walk(scene, id)) if owner == id else [owner] if owner else []
            types = (each.type for part in below for each in scene.components(part) if id in (owner, each.id))
            words = bodies.class_words if (bodies := self.engine.ability(Bodies)) else ()
            self._physical[id] = any(word in type for type in types for word in words)
        if not self._physical[id]:
            return False
        try:
            saved = scene.read(id, property).value
        except ToolError:
            return False
        return not (math.isclose(saved, value, abs_tol=1e-6) if isinstance(saved, float) else saved == value)

    # The scene and the simulation

    def show(self) -> None:
        """Write the table into the scene."""
        if self.table.is_shown:
            return
        self.table.is_shown, self.copy.is_simulating = True, True
        try:
            scene = self.scene
            for id, write in self.table.writes(scene):
                try:
                    write()
                except ToolError as error:
                    if id not in self._unshowable and scene.owner(id):
                        self.console.warning(f"Reads do not show what play does to {id}. {error}", "play")
                    self._unshowable.add(id)
        finally:
            self.copy.is_simulating = False

    def roll_back(self) -> None:
        if self.copy.roll_back():
            self.table.forget_shown()
            if self._edits_seen is not None and self._edits_seen > self.copy.edits:
                self._edits_seen = -1

    def catch_up(self) -> None:
        """Assemble the bodies again if the scene was edited. They keep their velocities."""
        is_edited = self._edits_seen != self.copy.edits
        if not (is_edited or self._is_outdated or not self.simulation.is_loaded):
            return
        self.show()
        assembly, is_first = Assembly(self.engine, self.scene), self._edits_seen is None
        for key, body in assembly.bodies.items():
            if body.kind == "dynamic" and (state := self.table.states.get(key)):
                body.velocity, body.angular_velocity = Vector3(*state.velocity), Vector3(*state.angular_velocity)
                body.asleep = body.asleep and not self.steps
        lowest = assembly.load_into(self.simulation)
        self.assembly, self._edits_seen, self._is_outdated, self._riders = assembly, self.copy.edits, False, None
        self.step_length = self.step_length or assembly.plan.rules.step
        up = assembly.plan.rules.up
        dynamic = (body for body in assembly.bodies.values() if body.kind == "dynamic")
        placed = (body for body in dynamic if is_first or body.key not in self.table.states)
        self.lowest = min(self.lowest, lowest, *(body.pose.position.dot(up) for body in placed))
        self.table.restart(assembly.bodies)
        self._physical = {} if is_edited else self._physical
        self.starts = {key: self.starts.get(key) or assembly.bodies[key].pose.position for key in self.table.states}
        self._forces = [each for each in self._forces if each.push.body in self.table.states]
        for make in drivers_of() if is_edited else ():
            if make in self._drivers:
                self._drivers[make].scene_edited()
            elif driver := make(self):
                self._drivers[make] = driver

    def push(self, push: Push, steps: int | None) -> None:
        """Apply a push at once, or before each of the next steps."""
        if steps is None:
            self.table.states[push.body] = self.simulation.push(push)
        elif len(self._forces) < _MOST_FORCES:
            self._forces.append(_Force(push, self.steps + steps))
        else:
            raise InvalidArgument(f"{_MOST_FORCES:,} forces are waiting, which is the limit. Call play_step first.")

    # Time

    def steps_in(self, seconds: float | None) -> int:
        if seconds is None:
            return 1
        most = min(MAX_SECONDS, MAX_STEPS * self.step_length)
        if not 0 <= seconds <= most:
            raise InvalidArgument(f"seconds must be from 0 to {most:g}, not {seconds:g}. For longer, call again.")
        return max(round(seconds / self.step_length), int(seconds > 0))

    def advance(self, steps: int, note: Callable[[int, Sequence[Event]], None], progress: Progress) -> None:
        """Step the simulation. `note` is given each run's events, with the step before its first."""
        self.catch_up()
        first, end, tape = self.steps, self.steps + steps, self.tape
        if tape and steps:
            tape.plan(first, end, len(self.table.states))
            tape.note_step(first, self.time, self.table.driven)
        while self.steps < end:
            before = self.steps
            try:
                events = self._run(end)
                self.table.states = self.simulation.states()
            except BaseException:
                self.steps, self._is_outdated = before, True  # The solver may be ahead of the table.
                raise
            self.table.is_shown = False
            note(before, events)
            if tape:
                tape.add_contacts(events, partial(self._contact, before))
            self.catch_up()
            progress(self.steps - first, steps, f"Played to {self.time:g} s")

    def _contact(self, before: int, event: Event) -> dict[str, Json] | None:
        step, began, *parts = event
        first, second = map(self.assembly.pieces.get, parts)
        if not (first and second):
            return None
        is_trigger = self.assembly.is_trigger(first, second)
        ids = [each.owner for each in sorted((first, second), key=lambda each: each.body.kind != "dynamic")]
        return {"time": self.time_at(before + step), "began": began, "isTrigger": is_trigger, "ids": ids}

    def _run(self, end: int) -> list[Event]:
        """Step for about `_RUN_TIME`, in batches that grow. How time is cut into runs changes no result."""
        before, deadline = self.steps, time.perf_counter() + _RUN_TIME
        events: list[Event] = []
        while True:
            done = self.steps - before
            ticks = self._ticks(min(max(done, _FEWEST_AT_ONCE), end - self.steps))
            stops = [step - before - done for step in self.tape.awaited] if self.tape else []
            news, poses = self.simulation.film(ticks, done, stops)
            events += news
            if self.tape:
                self.tape.add_bodies(self.simulation.dynamic, poses)
            if self.steps == end or self._is_outdated or time.perf_counter() > deadline:
                return events

    def _ticks(self, count: int) -> list[Tick | None]:
        """Drivers do not depend on physics, so they run ahead of it until they change what it is made of."""
        ticks: list[Tick | None] = []
        while len(ticks) < count and not self._is_outdated:
            self.steps += 1
            self._last_moves = {}
            for driver in self._drivers.values():
                driver.advance(self.step_length)
            if self.tape:
                self.tape.note_step(self.steps, self.time, self.table.driven)
            pushes = [each.push for each in self._forces]
            self._forces = [each for each in self._forces if each.last_step > self.steps]
            moves = self._moves() if self._last_moves else []
            ticks.append(Tick(moves, pushes) if moves or pushes else None)
        return ticks

    def _moves(self) -> list[tuple[Key, Pose]]:
        scene, table = self.scene, self.table
        if self._riders is None:
            self._riders = {}
            for body in self.assembly.bodies.values():
                for id in table.lineage(scene, body.id) if body.kind != "dynamic" else ():
                    self._riders.setdefault(id, []).append(body)
        bodies = {body.key: body for id in self._last_moves for body in self._riders.get(id, ())}
        moves = []
        for key, body in bodies.items():
            pose = table.world(scene, body.id)
            moves.append((key, relative(pose_of(table.states[body.carrier]), pose) if body.carrier else pose))
        return moves
