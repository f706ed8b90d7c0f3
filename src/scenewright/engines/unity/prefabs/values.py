"""Turning overridden values into values that a document can save."""

from collections.abc import Iterable

from scenewright.engines.unity.fields.arrays import unpack
from scenewright.engines.unity.hierarchy.links import Key
from scenewright.engines.unity.hierarchy.overrides import PatchedArray
from scenewright.engines.unity.scene import UnityScene
from scenewright.engines.unity.yaml.data import Raw
from scenewright.errors import InvalidArgument


def defaults(scene: UnityScene, key: Key) -> dict[str, Raw]:
    """A prefab saved before its script gained a field lacks it, and an instance can still override it."""
    return scene.class_of(key).template(scene.project.settings.version)


def settled(scene: UnityScene, key: Key, field: str, value: Raw) -> Raw:
    """With the overrides of its hex arrays worked in."""
    known = scene.class_of(key)
    value = unpack(value, known.fields.get(field))
    parts = [value]
    for part in parts:
        if isinstance(part, PatchedArray):
            raise InvalidArgument(
                f"{field} of {known.name} is an overridden array whose type is not known, so it cannot be written "
                "out. Restore its script, revert that override, or do this in Unity."
            )
        if isinstance(part, dict | list):
            parts += part.values() if isinstance(part, dict) else part
    return value


def refuse_new_managed_types(scene: UnityScene, key: Key, paths: Iterable[str]) -> None:
    if any(path.startswith("managedReferences[") and "." not in path for path in paths):
        raise InvalidArgument(
            f"An override puts a new [SerializeReference] object in {scene.class_of(key).name}, which cannot be "
            "written out from the file alone. Revert that override, or do this in Unity."
        )
