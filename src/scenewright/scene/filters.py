"""Searching a scene by name, tag, component and layer."""

from collections.abc import Iterator

from scenewright.scene.lookup import walk
from scenewright.scene.protocols import Scene
from scenewright.scene.records import ComponentInfo


def search(
    scene: Scene, top: str | None, name: str | None, tag: str | None, component: str | None, layer: int | None
) -> Iterator[str]:
    """The objects below `top` that pass every filter that is given, in hierarchy order."""
    name_part, type_part = (name or "").casefold(), (component or "").casefold()
    for id in walk(scene, top):
        info = scene.object(id)
        if (
            name_part in info.name.casefold()
            and (not tag or tag in (info.tags or ("Untagged",)))
            and (layer is None or info.layer == layer)
            and (not type_part or any(is_like(each, type_part) for each in scene.components(id)))
        ):
            yield id


def is_like(component: ComponentInfo, part: str) -> bool:
    # Namespaces and base classes count only whole: "box" is in every `Sandbox.` type.
    return part in component.type.casefold() or part in map(str.casefold, (component.full_type, *component.bases))
