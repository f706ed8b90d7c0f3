"""The editor's camera: the named views, and the light that it sees by."""

from dataclasses import dataclass, replace

import numpy as np

from scenewright.errors import InvalidArgument
from scenewright.formats.model_space import pose_matrix
from scenewright.render.bounds import box_around
from scenewright.render.camera import Camera
from scenewright.render.framing import framed, looking
from scenewright.render.items import DAYLIGHT, Array, Environment, Gradient, Light
from scenewright.scene.abilities.drawing import Stage
from scenewright.values import Pose, Rotation, Vector3

SHEET = ("iso", "top", "front", "side")
BACKDROP = Gradient.flat((0.22, 0.23, 0.26))

# Each as right, up and forward.
_DIRECTIONS = {
    "front": (0, 0, 1),
    "top": (0, -1, 0),
    "side": (-1, 0, 0),
    "iso": (-0.5, -0.62, 0.8),
    "facing": (-0.55, -0.4, -0.8),
}
_FIELD_OF_VIEW = 40
_DIMMEST = 0.3


@dataclass(frozen=True, slots=True)
class Viewpoint:
    """What was asked of the camera. The rest is found by framing."""

    view: str | None = None
    position: Vector3 | None = None
    rotation: Rotation | None = None
    field_of_view: float | None = None
    orthographic_height: float | None = None

    def camera(self, stage: Stage, points: Array, aspect: float, *, flat: bool) -> Camera:
        is_placed = self.position is not None or self.rotation is not None
        view = self.view or ("front" if flat and not is_placed else "iso")
        middle = box_around(points).mean(axis=0)
        if self.rotation is not None:
            axes = stage.axes @ pose_matrix(Pose(rotation=self.rotation.normalized))[:3, :3].T
        elif self.position is not None and self.view is None and not np.allclose(middle, [*self.position]):
            axes = looking(middle - [*self.position], stage.axes)
        else:
            axes = looking(_DIRECTIONS[view] @ stage.axes, stage.axes)
        orthographic = self.orthographic_height is not None or (
            view in ("front", "top", "side") and self.field_of_view is None
        )
        angle = self.field_of_view or _FIELD_OF_VIEW
        camera = framed(points, axes, aspect, None if orthographic else angle)
        if self.position is not None:
            camera = replace(camera, position=np.array([*self.position], float), near=stage.metre / 100)
        return replace(camera, height=self.orthographic_height or camera.height)

    def check(self) -> None:
        numbers = [*(self.position or ()), *(self.rotation or ())]
        if not all(abs(number) < 1e12 for number in numbers):
            raise InvalidArgument("Every axis of position and rotation must be a finite number.")
        if self.field_of_view is not None and not 1 <= self.field_of_view <= 170:
            raise InvalidArgument("fieldOfView must be from 1 to 170 degrees.")
        if self.orthographic_height is not None and not 0 < self.orthographic_height < 1e12:
            raise InvalidArgument("orthographicHeight must be more than 0.")
        if self.view == "all" and numbers:
            raise InvalidArgument("view=all places its own four cameras. Leave out position and rotation, or view.")


def working_light(stage: Stage, camera: Camera) -> tuple[list[Light], Environment]:
    """The scene's own light, raised where it would be too dark to work by."""
    lights, environment = stage.lights, stage.environment
    if not any(light.kind == "directional" and light.intensity * max(light.color) > _DIMMEST for light in lights):
        over_the_shoulder = np.array([0.45, -0.4, 0.6]) @ camera.axes - stage.axes[1] * 0.6
        direction = over_the_shoulder / np.linalg.norm(over_the_shoulder)
        strength = 0.35 if any(light.kind != "directional" for light in lights) else 0.7
        lights = [*lights, Light("directional", (1, 1, 1), strength, camera.position, direction, shadow=0.6)]
    if max(environment.ambient.level) < _DIMMEST:
        environment = replace(environment, ambient=DAYLIGHT[environment.linear])
    return lights, environment
