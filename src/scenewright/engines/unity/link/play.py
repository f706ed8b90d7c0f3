"""The `Player` protocol on Unity's own play mode, in which the game's scripts run."""

import math
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

from scenewright.engines.unity import space
from scenewright.engines.unity.link import commands
from scenewright.engines.unity.link.connection import PATIENCE
from scenewright.engines.unity.link.controls import controls_for
from scenewright.engines.unity.link.scene import LiveScene
from scenewright.engines.unity.link.tagged import as_json
from scenewright.engines.unity.scripts import is_a
from scenewright.engines.unity.values.links import Key
from scenewright.errors import Conflict, InvalidArgument
from scenewright.scene import lookup
from scenewright.scene.abilities.bodies import PlayState, Progress
from scenewright.values import Json, Vector3
from scenewright.values.scalars import to_bool, to_float, to_int

if TYPE_CHECKING:
    from scenewright.engines.unity.link.link import UnityLink

_LONGEST_STEP = 600
_LONGEST_PRESS = 30
_STALL_SECONDS = 3
_ONE_FRAME = 1e-3
_MOST_BODIES = 50
_BODIES = ("Rigidbody", "Rigidbody2D")
_CLICKED = ("Button", "Toggle", "Dropdown", "TMP_Dropdown")


class UnityPlayer:
    def __init__(self, link: "UnityLink") -> None:
        self._link = link

    @property
    def state(self) -> PlayState:
        state: PlayState = self._link.look()["play"]["state"]
        return state

    def start(self, scene: str) -> Mapping[str, Json]:
        self._link.check_not_dry()
        if self.state != "stopped":
            raise Conflict("Unity is already playing. Go on with play_step, or call play_stop first to start again.")
        if not self._link.is_open(scene) or scene.lower().endswith(".prefab"):
            raise InvalidArgument(f"Unity plays the scenes that it has open, and {scene} is none. Call open_scene.")
        commands.load_latest_code(self._link)
        note = "Unity is playing, with the game's scripts. Time runs by itself until play_pause or play_step."
        first = self._change("playing")["frame"]
        if not self._link.connection.wait_for(lambda: self._has_moved_on(first), _STALL_SECONDS):
            note = "Unity is playing, but its frames stand still. play_step moves them, or a person clicks into Unity."
        return self._keys() | {"scene": scene, "note": note}

    def _has_moved_on(self, frame: Json) -> bool:
        play = self._fresh()
        return bool(play["frame"] != frame or play["state"] != "playing")

    def pause(self, paused: bool) -> Mapping[str, Json]:
        self._check_playing()
        return self._change("paused" if paused else "playing")

    def stop(self) -> Mapping[str, Json]:
        self._check_playing()
        return {**self._keys(), "playState": self._change("stopped")["playState"]}

    def step(self, seconds: float | None, watch: Sequence[str] | None, progress: Progress) -> Mapping[str, Json]:
        self._check_playing()
        if seconds is not None and not 0 <= seconds <= _LONGEST_STEP:
            raise InvalidArgument(f"seconds must be from 0 to {_LONGEST_STEP}, not {seconds}.")
        watched = [self._find(target)[1] for target in watch or ()]
        wanted = _ONE_FRAME if seconds is None else seconds
        start = self._link.look()["play"]["time"]
        self._link.connection.tell("play", to="step", seconds=wanted)

        def is_done() -> bool:
            play = self._fresh()
            progress(min(max(play["time"] - start, 0), wanted), wanted, None)
            return not play["stepping"]

        self._link.connection.wait_for(is_done, math.inf)
        if self._link.look()["play"]["time"] < start + wanted - _ONE_FRAME:
            self._link.project.warn("The step ended early: play was stopped or resumed, or Time.timeScale is 0.")
        scene = self._scene()
        if watch is None:
            bodies = (key for key in scene.view.walk() if _component(scene, key, _BODIES))
            watched = list(islice(bodies, _MOST_BODIES))
        return self._keys() | {
            "objects": [self._object(scene, key) for key in watched if scene.view.exists(key)],
            "contacts": [],
            "note": "Unity is paused now. It does not tell its contacts; read_console has what the game logged.",
        }

    def apply_force(
        self, target: str, force: Vector3, mode: str, seconds: float | None, point: Vector3 | None
    ) -> Mapping[str, Json]:
        scene, key, body = self._running(target, _BODIES)
        if seconds is not None:
            raise InvalidArgument("In Unity a force acts for one step. Use an impulse of force times seconds instead.")
        if scene.class_of(body).name == "Rigidbody2D" and mode not in ("force", "impulse"):
            raise InvalidArgument("A Rigidbody2D takes only the modes force and impulse.")
        arguments = [list(force), *([] if point is None else [list(point)]), mode]
        self._call(body, "AddForce" if point is None else "AddForceAtPosition", arguments)
        return self._object(scene, key) | {"mode": mode, "note": "It takes effect in Unity's next physics step."}

    def set_animator_parameter(self, target: str, name: str, value: Json) -> Mapping[str, Json]:
        scene, key, animator = self._running(target, ("Animator",))
        kinds = dict(self._link.connection.ask("member", object=animator, name="parameters", of=["name", "type"]))
        match kinds.get(name):
            case "Trigger":
                self._call(animator, "SetTrigger" if value is None or to_bool(value) else "ResetTrigger", [name])
            case "Bool":
                self._call(animator, "SetBool", [name, to_bool(value)])
            case "Int":
                self._call(animator, "SetInteger", [name, to_int(value)])
            case "Float":
                self._call(animator, "SetFloat", [name, float(to_float(value))])
            case _:
                raise InvalidArgument(f"The animator has no parameter '{name}'. It has: {', '.join(kinds) or 'none'}.")
        id = scene.ids.of(key)
        return {"success": True, "id": id, "path": lookup.path_of(scene, id), "name": name, "value": value}

    def press(self, controls: Sequence[str], seconds: float) -> Mapping[str, Json]:
        self._check_playing()
        if not 0 <= seconds <= _LONGEST_PRESS:
            raise InvalidArgument(f"seconds must be from 0 to {_LONGEST_PRESS}, not {seconds}.")
        was_paused, connection = self.state == "paused", self._link.connection
        connection.tell("hold", seconds=seconds, **controls_for(self._link.project, controls))
        if not connection.wait_for(lambda: not self._fresh()["stepping"], seconds + _STALL_SECONDS * 3):
            self._change("paused")
            raise Conflict("The game's frames stand still, so it has not seen the input. It is paused now.")
        return self._change("paused") if was_paused and self.state == "playing" else self._keys()

    def click(self, target: str) -> Mapping[str, Json]:
        self._check_playing()
        scene, key = self._find(target)
        path = lookup.path_of(scene, scene.ids.of(key))
        parts = (each for each in scene.view.components(key) if any(is_a(scene.class_of(each), c) for c in _CLICKED))
        if (control := next(parts, None)) is None:
            raise InvalidArgument(f"{path} has no Button, Toggle or Dropdown.")
        if not (self._call(control, "IsActive", []) and self._call(control, "IsInteractable", [])):
            raise InvalidArgument(f"{path} is hidden or not interactable, so a player could not click it either.")
        self._call(control, "OnSubmit", [None])
        self._link.look_again()
        return self._keys() | {"clicked": path}

    def script_fields(self, scene: str, component: str) -> Mapping[str, Json]:
        self._check_playing()
        opened = self._link.scene(scene)
        if opened is None:
            raise InvalidArgument(f"Unity is not playing {scene}.")
        tagged = self._link.connection.ask("fields", object=opened.key(component))
        fields = as_json(self._link, tagged, as_fields=True)
        note = {} if fields else {"note": "It has no C# fields. get_component reads Unity's own components in play."}
        return self._keys() | {"fields": fields} | note

    def _call(self, component: Key, method: str, arguments: list[Any]) -> Any:
        return self._link.connection.tell("member", object=component, name=method, arguments=arguments)

    def _change(self, to: PlayState) -> dict[str, Json]:
        connection = self._link.connection
        connection.tell("play", to=to)
        # The game may pause itself as it starts.
        if not connection.wait_for(lambda: (self._fresh()["state"] == "stopped") == (to == "stopped"), PATIENCE):
            raise Conflict(f"Unity is still not {to}, although it was told. read_console may say why.")
        return self._keys()

    def _fresh(self) -> Any:
        self._link.look_again()
        return self._link.look()["play"]

    def _keys(self) -> dict[str, Json]:
        play = self._link.look()["play"]
        return {"playState": play["state"], "time": round(play["time"], 4), "frame": play["frame"]}

    def _check_playing(self) -> None:
        self._link.check_not_dry()
        if self.state == "stopped":
            raise Conflict("Unity is not playing. Call play_start first.")

    def _scene(self) -> LiveScene:
        scene = self._link.scene(self._link.active_scene())
        assert scene is not None
        return scene

    def _find(self, target: str) -> tuple[LiveScene, Key]:
        scene = self._scene()
        return scene, scene.key(lookup.find_object(scene, target))

    def _running(self, target: str, classes: Sequence[str]) -> tuple[LiveScene, Key, Key]:
        self._check_playing()
        scene, key = self._find(target)
        if (component := _component(scene, key, classes)) is None:
            raise InvalidArgument(f"{lookup.path_of(scene, scene.ids.of(key))} has no {classes[0]}.")
        return scene, key, component

    def _object(self, scene: LiveScene, key: Key) -> dict[str, Json]:
        id = scene.ids.of(key)
        pose = scene.pose(id, world=True)
        keys: dict[str, Json] = {"id": id, "path": lookup.path_of(scene, id), "position": space.spell(pose.position)}
        keys["rotation"] = space.spell(space.to_angles(pose.rotation))
        if (body := _component(scene, key, _BODIES)) is not None:
            name = "linearVelocity" if self._link.project.settings.version >= (6000, 0, 0) else "velocity"
            if velocity := self._link.connection.ask("member", object=body, name=name):
                keys["velocity"] = space.spell(Vector3(*(axis or 0 for axis in velocity)))
        return keys


def _component(scene: LiveScene, key: Key, classes: Sequence[str]) -> Key | None:
    return next((each for each in scene.view.components(key) if scene.view.origin(each).class_name in classes), None)
