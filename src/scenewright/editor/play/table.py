"""The simulated poses and values. Writing a scene is slow, so they go into it only when something reads it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial

from scenewright.physics.frames import pose_of
from scenewright.physics.model import Body, Key, State
from scenewright.scene.protocols import Scene
from scenewright.values import Json, Pose, Rotation, Vector3


def _at_rest(body: Body) -> State:
    (x, y, z), (i, j, k, w) = body.pose.position, body.pose.rotation
    velocity, spin = body.velocity, body.angular_velocity
    return State((x, y, z), (i, j, k, w), (velocity.x, velocity.y, velocity.z), (spin.x, spin.y, spin.z))


class StateTable:
    def __init__(self) -> None:
        self.states: dict[Key, State] = {}
        """Of the dynamic bodies, parents first."""
        self.driven: dict[str, Pose] = {}
        """The local poses that drivers have set."""
        self.values: dict[tuple[str, str], Json] = {}
        self.is_shown = True
        self._shown: dict[object, object] = {}
        self._saved: dict[str, tuple[str | None, Pose]] = {}
        """Objects' parents and local poses as the scene has them."""

    def restart(self, bodies: Mapping[Key, Body]) -> None:
        """Start again from a scene that shows all so far, and may have been edited."""
        self.states = {key: _at_rest(body) for key, body in bodies.items() if body.kind == "dynamic"}
        self._shown = {key: state[:2] for key, state in self.states.items()}
        self.driven, self.values, self._saved = {}, {}, {}

    def forget_shown(self) -> None:
        self._shown, self.is_shown = {}, False

    def lineage(self, scene: Scene, id: str | None) -> Iterator[str]:
        while id is not None:
            yield id
            id = self._saved_of(scene, id)[0]

    def local(self, scene: Scene, id: str) -> Pose:
        return self.driven.get(id) or self._saved_of(scene, id)[1]

    def world(self, scene: Scene, id: str, instead: Mapping[str, Pose] | None = None) -> Pose:
        """An object's world pose. `instead` has local poses to use in place of the table's."""
        pose = Pose()
        for each in reversed(list(self.lineage(scene, id))):
            local = (instead and instead.get(each)) or self.local(scene, each)
            scale = pose.scale * local.scale
            if state := self.state_of(each):
                pose = replace(pose_of(state), scale=scale)
            else:
                position = pose.placed(local.position)
                pose = Pose(position, pose.rotation * local.rotation.normalized, scale)
        return pose

    def state_of(self, id: str) -> State | None:
        return self.states.get((id, False)) or self.states.get((id, True))

    def writes(self, scene: Scene) -> Iterator[tuple[str, Callable[[], object]]]:
        """What makes a scene show the table, each with the object or component that it changes."""
        moved = set()
        for id, pose in self.driven.items():
            if self._is_news(id, pose):
                moved.add(id)
                position, rotation = (None, None) if self.state_of(id) else (pose.position, pose.rotation)
                yield id, partial(scene.set_pose, id, position, rotation, pose.scale)
        for (id, property), value in self.values.items():
            if self._is_news((id, property), value):
                yield id, partial(scene.write, id, property, value)
        for key, state in self.states.items():
            id = key[0]
            if self._is_news(key, state[:2]) or not moved.isdisjoint(self.lineage(scene, id)):
                moved.add(id)
                yield id, partial(scene.set_pose, id, Vector3(*state.position), Rotation(*state.rotation), world=True)

    def _is_news(self, key: object, value: object) -> bool:
        is_news = key not in self._shown or self._shown[key] != value
        self._shown[key] = value
        return is_news

    def _saved_of(self, scene: Scene, id: str) -> tuple[str | None, Pose]:
        if id not in self._saved:
            self._saved[id] = scene.parent(id), scene.pose(id)
        return self._saved[id]
