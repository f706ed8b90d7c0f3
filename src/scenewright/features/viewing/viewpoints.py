"""The editor's camera: the named views, and the light that it sees by."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from scenewright.errors import InvalidArgument
from scenewright.features.viewing.measuring import is_flat
from scenewright.formats.models.space import pose_matrix
from scenewright.frozen import frozen
from scenewright.render.bounds import box_around, world_corners
from scenewright.render.camera import Camera
from scenewright.render.framing import framed, looking
from scenewright.render.items import Array, Item
from scenewright.scene.abilities.drawing import Stage
from scenewright.values import Pose, Rotation, Vector3

SHEET = ("iso", "top", "front", "side")

# Each as right, up and forward. Looking along Unity's default sun, iso would hide every shadow behind its object.
_DIRECTIONS = {
    "front": (0, 0, 1),
    "top": (0, -1, 0),
    "side": (-1, 0, 0),
    "iso": (0.5, -0.62, 0.8),
    "facing": (-0.55, -0.4, -0.8),
}
_FIELD_OF_VIEW = 40


@frozen
class Viewpoint:
    """What was asked of the camera. The rest is found by framing."""

    view: str | None = None
    position: Vector3 | None = None
    rotation: Rotation | None = None
    field_of_view: float | None = None
    orthographic_height: float | None = None
    cut: float | None = None
    """What is nearer than this is cut away."""

    def camera(self, stage: Stage, points: Array, aspect: float, usual: str) -> Camera:
        is_placed = self.position is not None or self.rotation is not None
        view = self.view or ("iso" if is_placed else usual)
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
        if orthographic and usual != "iso":  # Among sprites, depth is only a way to sort.
            camera = replace(camera, near=-1e9)
        return replace(camera, height=self.orthographic_height or camera.height, near=self.cut or camera.near)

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


def usual_view(items: Sequence[Item], points: Array, axes: Array) -> str:
    """A view straight at a scene of sprites, whichever way they lie; else from above and aside."""
    if not is_flat(items):
        return "iso"
    corners = np.nan_to_num(world_corners([item for item in items if not item.is_solid])) @ axes.T
    # Tiles at several depths are not flat, so a tie or a doubt goes to the front.
    thinnest = (np.ptp(corners, axis=1) * [1, 1, 0.01]).argmin(axis=1)
    facing = int(np.bincount(thinnest).argmax())
    # Sprites that stand about on a solid ground are a 3D scene.
    is_deep = np.ptp(points @ axes[2]) > 3 * np.ptp(points @ axes[1]) and any(item.is_solid for item in items)
    return ("side", "top", "iso" if is_deep else "front")[facing]
