"""Changing part of a pose, such that what a read showed and comes back unchanged is not written."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias, TypeVar

from scenewright.errors import InvalidArgument
from scenewright.scene.protocols import Scene, Space
from scenewright.values import Angles, Axes, Json, Rotation, Scale, Vector3
from scenewright.values.scalars import quoted, single, to_float, unwrap
from scenewright.values.vectors import Numbers

Place: TypeAlias = Vector3 | Axes | Sequence[float] | Mapping[str, float] | str
"""A position or scale in any spelling. Axes that it leaves out stay as they are."""
Turn: TypeAlias = Rotation | Angles | Place
"""Three Euler angles in degrees, or a quaternion's four numbers."""

_AXIS_OF_ANGLE = {"pitch": "x", "yaw": "y", "roll": "z"}
_Three = TypeVar("_Three", Vector3, Angles)


def change_pose(
    scene: Scene,
    space: Space,
    id: str,
    position: Place | None,
    rotation: Turn | None,
    scale: Place | float | None,
    world: bool,
) -> None:
    now = scene.pose(id, world=world)
    new_position = None if position is None else _changed(space, _axes(position), now.position)
    new_rotation = None if rotation is None else _turned(space, rotation, now.rotation)
    new_scale = None if scale is None else _changed(space, _axes(scale, Scale), scene.pose(id).scale)
    if new_position or new_rotation or new_scale:
        scene.set_pose(id, new_position, new_rotation, new_scale, world=world)


def _axes(value: Json, kind: type[Axes] = Axes) -> Axes:
    if isinstance(value, Axes):
        value = {name: axis for name in Vector3.names if (axis := getattr(value, name)) is not None}
    return kind.parse(value)


def _shown(space: Space, value: Numbers) -> list[float]:
    """The numbers as a result spells them, which may be rounded."""
    spelt = space.spell(value)
    members = spelt.values() if isinstance(spelt, Mapping) else spelt.split(",")
    return [to_float(member) for member, _name in zip(members, value.names, strict=False)]


def _is_same(given: float, exact: float, shown: float) -> bool:
    return given in (exact, shown) or single(given) == single(shown)


def _changed(space: Space, given: Axes, current: _Three) -> _Three | None:
    members = zip(given.over(current), current, _shown(space, current), strict=True)
    new = type(current)(*(exact if _is_same(wanted, exact, shown) else wanted for wanted, exact, shown in members))
    return None if new == current else new


def _turned(space: Space, given: Json, current: Rotation) -> Angles | Rotation | None:
    given = unwrap(given)
    if isinstance(given, Mapping):
        given = {_AXIS_OF_ANGLE.get(str(key).lower(), str(key).lower()): member for key, member in given.items()}
        if list(given) == ["euler"]:
            return _turned(space, given["euler"], current)
    if _is_quaternion(given):
        wanted = Rotation.parse(given)
        return None if all(map(_is_same, wanted, current, _shown(space, current))) else wanted
    angles = space.to_angles(current)
    try:
        axes = _axes(given)
    except InvalidArgument as error:
        raise InvalidArgument(
            f"rotation takes three angles in degrees or a quaternion's x,y,z,w, not {quoted(given)}. {error}"
        ) from None
    # The angles that stay are taken as shown: 30, not the 29.999998 that the quaternion gives.
    return _changed(space, axes, angles) and axes.over(Angles(*_shown(space, angles)))


def _is_quaternion(value: Json) -> bool:
    if isinstance(value, Mapping):
        return "w" in value
    parts = value.split(",") if isinstance(value, str) else value
    return isinstance(parts, Rotation) or (isinstance(parts, list | tuple) and len(parts) == 4)
