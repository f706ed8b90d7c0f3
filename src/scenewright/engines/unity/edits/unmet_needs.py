"""What a new component needs before it does anything, and Unity does not add by itself."""

from scenewright.engines.unity.project.expanded_file import ExpandedFile
from scenewright.engines.unity.scripts import ObjectClass, is_a
from scenewright.engines.unity.values.links import Key


def say_what_is_needed(scene: ExpandedFile, key: Key, known: ObjectClass) -> None:
    view = scene.view

    def has(holder: Key, class_name: str) -> bool:
        return any(is_a(scene.class_of(each), class_name) for each in view.components(holder))

    if known.name == "WheelCollider" and not any(has(each, "Rigidbody") for each in view.lineage(key)):
        scene.project.warn("A WheelCollider works only with a Rigidbody on its object or above it.")
    if known.name == "Cloth" and has(key, "MeshRenderer"):
        scene.project.warn(
            "Cloth moves the mesh of its SkinnedMeshRenderer. Give that the mesh and materials, and remove the "
            "MeshRenderer."
        )
