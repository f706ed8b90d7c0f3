"""From a model file's right-handed axes and units to Unity's."""

from functools import cache

from scenewright.engines.unity.models.import_settings import ImportSettings
from scenewright.formats.models.model import Model, Node
from scenewright.values.rotation import Pose, Rotation
from scenewright.values.vectors import Vector3

_X, _Y, _Z = Vector3(x=1), Vector3(y=1), Vector3(z=1)
_DIRECTIONS = {"+x": _X, "+y": _Y, "+z": _Z, "-x": -_X, "-y": -_Y, "-z": -_Z}
_NO_TURN = Rotation()


@cache
def _upright(up: str, front: str) -> Rotation:
    """The turn that takes a file's up to y and its front to z."""
    if (up, front) == ("+y", "+z"):
        return _NO_TURN
    tilts = [Rotation.around(_X, angle) for angle in (0, 90, -90, 180)] + [
        Rotation.around(_Z, 90),
        Rotation.around(_Z, -90),
    ]
    turns = (Rotation.around(_Y, angle) * tilt for tilt in tilts for angle in (0, 90, -90, 180))
    return max(turns, key=lambda turn: 2 * (turn * _DIRECTIONS[up]).y + (turn * _DIRECTIONS[front]).z)


def _turned_scale(turn: Rotation, scale: Vector3) -> Vector3:
    """The same stretch along axes that are turned by quarters."""
    return Vector3(*(scale.dot(axis * axis) for axis in (turn.inverse * each for each in (_X, _Y, _Z))))


class Axes:
    """Unity mirrors x and turns the top-level nodes upright. Baking instead turns every node's axes and mirrors z."""

    def __init__(self, model: Model, settings: ImportSettings) -> None:
        self.scale = settings.scale * (model.metres_per_unit if settings.uses_file_scale else 1)
        upright = _upright(*model.axes[1:])
        self._top_turn = _NO_TURN if settings.bakes_axes else upright
        self._baked_turn = Rotation.around(_Y, 180) * upright if settings.bakes_axes else _NO_TURN
        self._model = model
        self._settings = settings

    def direction(self, vector: Vector3) -> Vector3:
        x, y, z = vector if self._baked_turn is _NO_TURN else self._baked_turn * vector
        return Vector3(-x, y, z)

    def local_pose(self, node: Node) -> Pose:
        """An object stands at its rotation pivot, as the first take starts. A camera or light looks along z."""
        pose = (node.first_frame if node.first_frame and self._settings.imports_clips else node.transform).pose
        position = pose.placed(node.transform.rotation_pivot)
        parent = None if node.parent is None else self._model.nodes[node.parent]
        rotation, scale = pose.rotation, pose.scale
        if parent is not None:
            position -= parent.transform.rotation_pivot
        elif self._top_turn is not _NO_TURN:
            position, rotation = self._top_turn * position, self._top_turn * rotation
        if self._baked_turn is not _NO_TURN:
            rotation = self._baked_turn * rotation * self._baked_turn.inverse
            scale = _turned_scale(self._baked_turn, scale)
        position, rotation = (
            self.direction(position) * self.scale,
            Rotation(rotation.x, -rotation.y, -rotation.z, rotation.w),
        )
        if parent is not None and (aim := self._aim(parent)):
            position, rotation = aim.inverse * position, aim.inverse * rotation
        if aim := self._aim(node):
            rotation, scale = rotation * aim, _turned_scale(aim.inverse, scale)
        return Pose(position, rotation, scale)

    def _aim(self, node: Node) -> Rotation | None:
        """The turn that aims a camera or light. In FBX a camera looks along x, and a light down y."""
        if node.lens and self._settings.imports_cameras:
            forward, up = _X, _Y
        elif node.lamp and self._settings.imports_lights:
            forward, up = -_Y, -_Z
        else:
            return None
        return _upright(_name_of(self.direction(up)), _name_of(self.direction(forward))).inverse


def _name_of(direction: Vector3) -> str:
    return max(_DIRECTIONS, key=lambda name: _DIRECTIONS[name].dot(direction))
