"""Searching a scene by name, tag, component and layer."""

from collections.abc import Iterator

from scenewright.scene.lookup import walk
from scenewright.scene.protocols import Scene
from scenewright.scene.records import ComponentInfo


def search(
    scene: Scene, top: str | None, name: str | None, tag: str | None, component: str | None, layer: int | None
) -> Iterator[str]:
    """The objects below `top` that pass every filter that is given, in hierarchy order."""
    return (id for id in walk(scene, top) if passes(scene, id, name, tag, component, layer))


def passes(scene: Scene, id: str, name: str | None, tag: str | None, component: str | None, layer: int | None) -> bool:
    if name or tag or layer is not None:
        info = scene.object(id)
        if not (
            (name or "").casefold() in info.name.casefold()
            and (not tag or tag in (info.tags or ("Untagged",)))
            and (layer is None or info.layer == layer)
        ):
            return False
    return not component or any(is_like(each, component.casefold()) for each in scene.components(id))


def is_like(component: ComponentInfo, part: str) -> bool:
    # Namespaces and base classes count only whole: "box" is in every `Sandbox.` type.
    return part in component.type.casefold() or part in map(str.casefold, (component.full_type, *component.bases))
