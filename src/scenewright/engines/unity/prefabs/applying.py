"""Moving an instance's overrides into its prefab."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from scenewright.engines.unity.edits.placement import update_insert_indexes
from scenewright.engines.unity.edits.storing import drop_unused_stand_ins, store, writable
from scenewright.engines.unity.engine import UnityEngine
from scenewright.engines.unity.hierarchy import overrides as leaves
from scenewright.engines.unity.hierarchy.instance import ADDED_COMPONENTS, ADDED_OBJECTS, Instance
from scenewright.engines.unity.hierarchy.links import Key, Link
from scenewright.engines.unity.prefabs.adoption import adopt, ids_behind
from scenewright.engines.unity.prefabs.cutting import Cutting
from scenewright.engines.unity.prefabs.overriding import refuse_clash, remove_all
from scenewright.engines.unity.prefabs.planting import Planting
from scenewright.engines.unity.prefabs.relinking import Relinking, reference_to
from scenewright.engines.unity.prefabs.values import defaults, refuse_new_managed_types, settled
from scenewright.engines.unity.scene import UnityScene
from scenewright.engines.unity.yaml.data import reference
from scenewright.engines.unity.yaml.document import file_id_of, local_id
from scenewright.errors import InvalidArgument
from scenewright.scene.abilities.prefabs import Override


def apply(
    engine: UnityEngine, scene: UnityScene, instance: Instance, overrides: Sequence[Override], force: bool
) -> dict[Key, Key]:
    """Returns what the added objects and components have become."""
    source, project = instance.source, scene.project
    if source.gap:
        raise InvalidArgument(f"Nothing can be applied to {source.path}. {source.gap}")
    if not source.path.lower().endswith(".prefab"):
        raise InvalidArgument(
            f"{source.path} is a model, which Unity imports and never writes. To keep these changes in an asset, "
            "save the instance with create_prefab, which makes a variant of the model."
        )

    def in_prefab(key: Key) -> Key | None:
        return source.key(key[1]) if isinstance(key, tuple) and key[0] == instance.id and source.has(key[1]) else None

    cutting = Cutting(scene, [each.where for each in overrides if each.kind.startswith("added")])
    removed = {each.where[1]: source.key(each.where[1]) for each in overrides if each.kind.startswith("removed")}

    # The scene goes first: its view of the prefab holds only until that changes.
    project.edit(scene.path)
    values = [
        (
            source.key(each.where[1]),
            each.property,
            _give_up(scene, each, lambda key: key in cutting.members or in_prefab(key)),
        )
        for each in overrides
        if each.kind == "property"
    ]
    relinking = Relinking.uprooting(scene.view, cutting.tops)
    for address in removed:
        instance.restore(address)

    prefab = engine.scene(source.path)
    project.edit(prefab.path)
    remove_all(prefab, list(removed.values()), force)
    planting = Planting(prefab, cutting, in_prefab, ids_behind(scene, instance.id))
    for key in (planting.keys[top] for top in cutting.tops):
        if prefab.view.owner(key) != key:
            refuse_clash(prefab, key)
    for key, field, changes in values:
        _write(prefab, key, field, changes, planting.find)

    scene = engine.scene(scene.path)
    project.edit(scene.path)
    instance = scene.view.instances[instance.id]
    heirs = adopt(scene.view, instance, planting, relinking)
    for name, lists in ((ADDED_OBJECTS, cutting.children), (ADDED_COMPONENTS, cutting.components)):
        for holder, order in lists.items():
            if holder not in heirs:
                update_insert_indexes(scene.view, instance, name, [heirs.get(key, key) for key in order])
    return heirs


def _give_up(scene: UnityScene, override: Override, can_go: Callable[[Key], object]) -> list[leaves.Override]:
    """Take one field's overrides off the instance, but for references to what the prefab will not have."""
    view = scene.view
    instance, address = view.inside(override.where)
    changes, gone, stand_ins = [], set(), set()
    for path in override.parts:
        change = instance.override(address, path)
        assert change is not None
        file_id = local_id(change.reference)
        if not file_id or can_go(view.key_of(file_id)):
            changes.append(replace(change, reference=Link(view.key_of(file_id))) if file_id else change)
            gone.add(path)
            stand_ins.add(file_id)
        elif ".Array." in path:
            # Or a new item would repeat the one before it.
            changes.append(replace(change, reference=reference()))
    instance.drop_overrides([address], gone.__contains__)
    drop_unused_stand_ins(view, stand_ins)
    return changes


def _write(
    prefab: UnityScene, key: Key, field: str, changes: list[leaves.Override], find: Callable[[Key], Key | None]
) -> None:
    view = prefab.view
    linked = [
        replace(each, reference=Link(find(each.reference.key) or 0)) if isinstance(each.reference, Link) else each
        for each in changes
    ]
    if isinstance(key, tuple):
        instance, address = writable(view, key)
        for each in linked:
            before = instance.override(address, each.path)
            saved = reference_to(view, each.reference.key) if isinstance(each.reference, Link) else each.reference
            instance.set_override(address, each.path, saved if file_id_of(saved) else each.value)
            drop_unused_stand_ins(view, [local_id(before.reference)] if before else [])
    elif linked:
        refuse_new_managed_types(prefab, key, (each.path for each in linked))
        value = view.get(key, field) if field in view.field_names(key) else defaults(prefab, key)[field]
        store(view, key, field, None, settled(prefab, key, field, leaves.apply(value, linked)))
