"""A scene as an animation clip would leave it, without changing the scene."""

from collections import defaultdict
from typing import TYPE_CHECKING

from scenewright.engines.unity import poses, space
from scenewright.engines.unity.field_types import FieldType
from scenewright.engines.unity.fields.asset_references import AssetReferences
from scenewright.engines.unity.hierarchy.links import Key
from scenewright.engines.unity.hierarchy.overrides import Override, apply, field_of
from scenewright.engines.unity.hierarchy.view import View
from scenewright.engines.unity.scene import UnityScene
from scenewright.engines.unity.scripts import is_a
from scenewright.engines.unity.yaml.data import Raw, reference
from scenewright.errors import InvalidArgument, ToolError, listing
from scenewright.scene.abilities.animation import Animation
from scenewright.scene.abilities.drawing import ClipPose
from scenewright.scene.animation.clips import Binding
from scenewright.values import Angles

if TYPE_CHECKING:
    from scenewright.engines.unity.engine import UnityEngine

ClipValues = dict[Key, list[Override]]


class PosedView(View):
    """Shares all with a view, but shows some values over it."""

    def __init__(self, view: View, values: ClipValues) -> None:
        vars(self).update(vars(view))
        self._values = values

    def get(self, key: Key, field: str, default: Raw | None = None) -> Raw | None:
        value = View.get(self, key, field, default)
        if key not in self._values or value is None:
            return value
        return apply(value, [each for each in self._values[key] if field_of(each.path) == field])


def clip_values(engine: "UnityEngine", scene: UnityScene, pose: ClipPose) -> ClipValues:
    animation = engine.ability(Animation)
    assert animation is not None
    clip = animation.clip(pose.clip)
    if not clip.is_read:
        raise InvalidArgument(f"{clip.path} cannot be sampled. {clip.gap}")
    values: ClipValues = defaultdict(list)
    angles: dict[Key, dict[str, float]] = defaultdict(dict)
    unmatched = []
    for binding, value in clip.values_at(clip.local_time(pose.time)).items():
        key = _bound(scene, scene.key(pose.target), binding)
        if key is None:
            unmatched.append(f"{binding.type} on '{binding.path}'")
        elif "EulerAngles" in binding.property:
            angles[key][binding.property[-1]] = value
        elif isinstance(value, int | float):
            values[key].append(Override(binding.property, repr(float(value)), reference()))
        else:
            values[key].append(Override(binding.property, "", _saved_reference(scene, value)))
    for key, turned in angles.items():
        saved = space.to_angles(poses.local_pose(scene.view, scene.view.owner(key)).rotation)
        rotation = space.to_rotation(Angles(*map(turned.get, "xyz", saved)))
        values[key] += [
            Override(f"m_LocalRotation.{axis}", repr(part), reference())
            for axis, part in zip("xyzw", rotation, strict=True)
        ]
    if unmatched:
        scene.project.warn(f"The clip also animates what the object lacks: {listing(dict.fromkeys(unmatched), 5)}.")
    if clip.gap:
        scene.project.warn(clip.gap)
    return dict(values)


def _bound(scene: UnityScene, root: Key, binding: Binding) -> Key | None:
    view, key = scene.view, root
    for name in filter(None, binding.path.split("/")):
        child = next((each for each in view.children(key) if view.text(each, "m_Name") == name), None)
        if child is None:
            return None
        key = child
    if binding.type == "GameObject":
        return key
    return next((each for each in view.components(key) if is_a(scene.class_of(each), binding.type)), None)


def _saved_reference(scene: UnityScene, shown: object) -> Raw:
    try:
        return AssetReferences(scene.project).resolve(shown, reference(), FieldType("reference", "Object"))
    except ToolError as error:
        scene.project.warn(str(error))
        return reference()
