"""Where objects are: reading transforms into poses, and the values that put an object at a pose."""

import math
from dataclasses import replace

from scenewright.engines.unity import space
from scenewright.engines.unity.documents.data import Flow
from scenewright.engines.unity.documents.document import RECT_TRANSFORM
from scenewright.engines.unity.edits.placement import transform_of
from scenewright.engines.unity.edits.storing import store
from scenewright.engines.unity.fields.scalars import float_text
from scenewright.engines.unity.hierarchy.view import View
from scenewright.engines.unity.ui_layout import layout_of
from scenewright.engines.unity.values.links import Key
from scenewright.errors import InvalidArgument
from scenewright.values import Angles, Pose, Rotation, Vector3
from scenewright.values.scalars import NUMBER

_AXES = (Vector3(x=1), Vector3(y=1), Vector3(z=1))
_NOISE_DECIMALS = 7


def _numbers(view: View, transform: Key, field: str, default: str) -> list[float]:
    """`default` has a digit for each axis."""
    saved = view.get(transform, field)
    texts = (str(saved.get(axis)) if isinstance(saved, dict) else "" for axis in "xyzw")
    return [float(text if NUMBER.fullmatch(text) else digit) for text, digit in zip(texts, default, strict=False)]


def is_rect(view: View, key: Key | None) -> bool:
    """Whether an object has a RectTransform."""
    transform = None if key is None else view.transform(key)
    return transform is not None and view.origin(transform).class_id == RECT_TRANSFORM


def local_pose(view: View, key: Key) -> Pose:
    """A UI element's x and y are its anchored position, which is what Unity saves and the inspector shows."""
    transform = view.transform(key)
    if transform is None:
        return Pose()
    position = _numbers(view, transform, "m_LocalPosition", "000")
    if is_rect(view, key):
        position[:2] = _numbers(view, transform, "m_AnchoredPosition", "00")
    rotation = Rotation(*_numbers(view, transform, "m_LocalRotation", "0001"))
    return Pose(Vector3(*position), rotation, Vector3(*_numbers(view, transform, "m_LocalScale", "111")))


def pose_in_parent(view: View, key: Key) -> Pose:
    """`local_pose`, but a UI element is where layout puts it, from its parent's pivot."""
    pose = local_pose(view, key)
    if is_rect(view, key) and (layout := layout_of(view)) and (element := layout.element(key)):
        return replace(pose, position=Vector3(element.position.x, element.position.y, pose.position.z))
    return pose


def _screen_pose(view: View, key: Key) -> Pose | None:
    """Where the game puts a canvas that fills the screen, whatever its parents and its saved transform."""
    if not (is_rect(view, key) and (layout := layout_of(view)) and (canvas := layout.screen_canvas(key))):
        return None
    scale = Vector3(1, 1, 1) * layout.scale_factor(key)
    plane = layout.camera_plane(canvas)
    if plane is None:
        return Pose(Vector3(*layout.screen / 2), Rotation(), scale)
    eye = world_pose(view, plane.camera)
    position = eye.position + eye.rotation.normalized * Vector3(z=plane.distance)
    return Pose(position, eye.rotation, scale * (plane.height / layout.screen.y))


class _Frame:
    """The space that an object's local pose is in."""

    def __init__(self, view: View, parent: Key | None) -> None:
        self._chain: list[Pose] = []
        self.rotation = Rotation()
        for each in view.lineage(parent):
            on_screen = _screen_pose(view, each)
            pose = on_screen or pose_in_parent(view, each)
            self._chain.append(replace(pose, rotation=pose.rotation.normalized))
            if on_screen:
                break
        self._chain.reverse()
        for pose in self._chain:
            self.rotation *= pose.rotation

    def _direction(self, vector: Vector3) -> Vector3:
        for pose in reversed(self._chain):
            vector = pose.rotation * (vector * pose.scale)
        return vector

    def point_to_world(self, point: Vector3) -> Vector3:
        for pose in reversed(self._chain):
            point = pose.placed(point)
        return point

    def point_to_local(self, point: Vector3) -> Vector3:
        for pose in self._chain:
            point = _divided(pose.rotation.inverse * (point - pose.position), pose.scale)
        return point

    def stretch(self, local_rotation: Rotation) -> Vector3:
        """What the parents multiply an object's own scale by, to give Unity's lossyScale."""
        local = local_rotation.normalized
        return Vector3(*((self.rotation * local * axis).dot(self._direction(local * axis)) for axis in _AXES))


def _divided(vector: Vector3, scale: Vector3) -> Vector3:
    return Vector3(*(axis / factor if factor else 0 for axis, factor in zip(vector, scale, strict=True)))


def _denoised(vector: Vector3) -> Vector3:
    return Vector3(*(round(axis, _NOISE_DECIMALS) + 0.0 for axis in vector))


def world_pose(view: View, key: Key) -> Pose:
    if on_screen := _screen_pose(view, key):
        return on_screen
    local, parent = pose_in_parent(view, key), view.parent(key)
    if parent is None:
        return local
    frame = _Frame(view, parent)
    position = _denoised(frame.point_to_world(local.position))
    return Pose(position, frame.rotation * local.rotation, local.scale * frame.stretch(local.rotation))


def set_pose(
    view: View,
    key: Key,
    position: Vector3 | None,
    rotation: Angles | Rotation | None,
    scale: Vector3 | None,
    world: bool,
) -> None:
    transform_of(view, key)
    if not all(math.isfinite(number) for part in (position, rotation, scale) for number in part or ()):
        raise InvalidArgument("Every axis of a position, rotation or scale must be a finite number.")
    hint = rotation if isinstance(rotation, Angles) else None
    if isinstance(rotation, Angles):
        rotation = space.to_rotation(rotation)
    if world and (view.parent(key) is not None or is_rect(view, key)):
        frame, before = _Frame(view, view.parent(key)), local_pose(view, key)
        if position is not None:
            element = layout.element(key) if is_rect(view, key) and (layout := layout_of(view)) else None
            anchor = Vector3(*element.anchor) if element else Vector3()
            position = _settled(frame.point_to_local(position) - anchor, before.position)
        if rotation is not None and frame.rotation != Rotation():
            rotation, hint = frame.rotation.inverse * rotation, None
    values: dict[str, dict[str, float]] = {}
    if position is not None and is_rect(view, key):
        values = {"m_AnchoredPosition": {"x": position.x, "y": position.y}, "m_LocalPosition": {"z": position.z}}
    elif position is not None:
        values["m_LocalPosition"] = dict(zip("xyz", position, strict=True))
    if scale is not None:
        values["m_LocalScale"] = dict(zip("xyz", scale, strict=True))
    if rotation is not None and not _is_same_turn(rotation, local_pose(view, key).rotation):
        unit = rotation if abs(math.hypot(*rotation) - 1) < 1e-6 else rotation.normalized
        values["m_LocalRotation"] = {axis: round(part, 12) + 0.0 for axis, part in zip("xyzw", unit, strict=True)}
        angles = hint or Angles(*(round((angle + 180) % 360 - 180, 4) for angle in space.to_angles(unit)))
        values["m_LocalEulerAnglesHint"] = dict(zip("xyz", angles, strict=True))
    store_axes(view, key, values)


def store_axes(view: View, key: Key, values: dict[str, dict[str, float]]) -> None:
    """Set members of the fields of an object's transform. Those that are so already keep their text."""
    transform = transform_of(view, key)
    changes = []
    for field, axes in values.items():
        if isinstance(old := view.get(transform, field), dict):
            new = Flow(old | {axis: float_text(number, old.get(axis, "")) for axis, number in axes.items()})
            changes.append((field, old, new))
    for field, old, new in changes:
        if new != old:
            store(view, transform, field, old, new)


def restore_world_pose(view: View, key: Key, pose: Pose, *, keep_position: bool = True) -> None:
    """Put an object that has changed parents back where it was."""
    frame, before = _Frame(view, view.parent(key)), local_pose(view, key)
    stretch = frame.stretch(frame.rotation.inverse * pose.rotation)
    scale = _settled(_divided(pose.scale, stretch), before.scale) if all(stretch) else None
    set_pose(view, key, pose.position if keep_position else None, pose.rotation, scale, world=True)


def _settled(computed: Vector3, before: Vector3) -> Vector3:
    """A computed vector, with the axes that differ only by rounding left as they were."""
    pairs = zip(_denoised(computed), before, strict=True)
    return Vector3(*(old if math.isclose(new, old, rel_tol=3e-7, abs_tol=2e-6) else new for new, old in pairs))


def _is_same_turn(first: Rotation, second: Rotation) -> bool:
    """A quaternion and its negative are the same rotation."""
    pairs = list(zip(first.normalized, second.normalized, strict=True))
    return any(all(abs(a - sign * b) < 2e-7 for a, b in pairs) for sign in (1, -1))
