"""What follows in a scene when some of its objects have moved into a prefab that it instantiates."""

from collections.abc import Callable, Collection

from scenewright.engines.unity.edits.planting import Planting
from scenewright.engines.unity.edits.relinking import Relinking, reference_to
from scenewright.engines.unity.hierarchy.instance import Instance
from scenewright.engines.unity.hierarchy.source import Source
from scenewright.engines.unity.hierarchy.view import View
from scenewright.engines.unity.scene import UnityScene
from scenewright.engines.unity.values.links import Key, nested_address


def ids_behind(scene: UnityScene, instance_id: int) -> Callable[[int, bool], int | None]:
    """Ids in the prefab by which, seen through this instance, the objects keep the addresses that other files use."""
    return lambda number, _is_own: nested_address(instance_id, number) if scene.view.file.is_prefab else None


def has_id_clash(scene: UnityScene, instance: Instance, keys: Collection[Key]) -> bool:
    """Whether `ids_behind` would give one of these objects an address that the prefab, or a prefab around it, has.

    A copy of this file does, since it has the same instance with the same additions.
    """
    project, source = scene.project, instance.source
    wanted = [nested_address(instance.id, scene.view.address(key)) for key in keys if scene.view.file.is_prefab]
    if any(map(source.has, wanted)):
        return True
    for path in project.index.users([instance.guid]) if wanted else ():
        outer = project.sources.get(project.index.guid_of(path) or "") if path.lower().endswith(".prefab") else None
        for other in outer.view.instances.values() if isinstance(outer, Source) else ():
            is_other = other.guid == instance.guid and (path, other.id) != (scene.path, instance.id)
            if isinstance(outer, Source) and is_other and any(outer.has(nested_address(other.id, at)) for at in wanted):
                return True
    return False


def adopt(view: View, instance: Instance, planting: Planting, relinking: Relinking) -> dict[Key, Key]:
    """Restore the references to and from the rest of the scene. Returns what each object and component has become."""
    addresses = {old: instance.source.address(new) for old, new in planting.keys.items()}
    for holder, path, target in planting.loose:
        instance.set_override(addresses[holder], path, reference_to(view, target))
    heirs: dict[Key, Key] = {old: (instance.id, address) for old, address in addresses.items()}
    relinking.finish(view, heirs)
    return heirs
