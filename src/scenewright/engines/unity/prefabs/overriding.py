"""How an instance differs from its prefab, and taking that back."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from scenewright.engines.unity.edits import deletion
from scenewright.engines.unity.edits.storing import drop_unused_stand_ins, store
from scenewright.engines.unity.hierarchy.ids import public_id
from scenewright.engines.unity.hierarchy.instance import Instance
from scenewright.engines.unity.hierarchy.links import Key
from scenewright.engines.unity.hierarchy.overrides import field_of
from scenewright.engines.unity.prefabs.instancing import PLACEMENT
from scenewright.engines.unity.prefabs.values import defaults
from scenewright.engines.unity.scene import UnityScene
from scenewright.engines.unity.scripts import is_a
from scenewright.engines.unity.yaml.data import Raw
from scenewright.engines.unity.yaml.document import local_id, references_in
from scenewright.errors import InvalidArgument
from scenewright.scene.abilities.prefabs import Differences, Override, OverrideKind


def differences(scene: UnityScene, instance: Instance) -> Differences:
    view, source = scene.view, instance.source
    found: list[Override] = []
    pending = [source.root]
    while pending:
        address = pending.pop()
        key = (instance.id, address)
        components, children = view.components(key), view.children(key)
        for each in (key, *components):
            if isinstance(each, tuple):
                found += _properties(scene, instance, each)
        gone = [each for each in source.components(address) if each in instance.removed]
        found += [_whole(scene, "removedComponent", (instance.id, each), key) for each in gone]
        found += [_whole(scene, "addedComponent", each, key) for each in components if isinstance(each, int)]
        gone = [each for each in source.children(address) if each in instance.removed]
        found += [_whole(scene, "removedObject", (instance.id, each), key) for each in gone]
        found += [_whole(scene, "addedObject", each, each) for each in children if each in view.placed]
        pending += [each for each in reversed(source.children(address)) if each not in instance.removed]
    unmatched = sum(
        not source.has(target) or not _is_field(scene, (instance.id, target), field_of(path))
        for target, paths in instance.overrides.items()
        for path in paths
        if path != "m_RootOrder"
    )
    return Differences(source.path, found, unmatched)


def _whole(scene: UnityScene, kind: OverrideKind, key: Key, shown_on: Key) -> Override:
    name = scene.view.text(key, "m_Name") if kind.endswith("Object") else scene.class_of(key).name
    return Override(kind, scene.ids.of(key), scene.ids.of(shown_on), name, where=key)


def _is_field(scene: UnityScene, key: Key, field: str) -> bool:
    return field in scene.view.field_names(key) or field in defaults(scene, key)


def _properties(scene: UnityScene, instance: Instance, key: tuple[int, int]) -> Iterator[Override]:
    view, source, address = scene.view, instance.source, key[1]
    by_field: dict[str, list[str]] = {}
    for path in instance.overrides.get(address, ()):
        by_field.setdefault(field_of(path), []).append(path)
    placement = {source.root: ("m_Name",), source.transform(source.root): PLACEMENT}.get(address, ())
    opens = source.path.lower().endswith(".prefab") and not source.gap
    for field, paths in by_field.items():
        is_placement = field in placement
        if field == "m_RootOrder" or not _is_field(scene, key, field):
            continue
        if is_placement and (
            field == "m_LocalEulerAnglesHint" or view.get(key, field) == _placed(instance, key, field)
        ):
            continue
        yield Override(
            "property",
            scene.ids.of(key),
            scene.ids.of(view.owner(key)),
            scene.class_of(key).name,
            field,
            tuple(paths),
            is_placement,
            public_id(instance.guid.lower(), source.key(address)) if opens else None,
            key,
        )


def _placed(instance: Instance, key: tuple[int, int], field: str) -> Raw:
    """What a new instance has. Unity names a prefab's root after its file."""
    return PurePosixPath(instance.source.path).stem if field == "m_Name" else instance.source.get(key[1], field)


def revert(scene: UnityScene, instance: Instance, overrides: Sequence[Override], force: bool) -> None:
    view = scene.view
    for each in overrides:
        if each.is_placement:
            store(view, each.where, each.property, None, _placed(instance, each.where, each.property))
        elif each.kind == "property":
            dropped = instance.drop_overrides([each.where[1]], set(each.parts).__contains__)
            drop_unused_stand_ins(view, set(map(local_id, references_in(dropped))))
    remove_all(scene, [each.where for each in overrides if each.kind.startswith("added")], force)
    for each in overrides:
        if each.kind.startswith("removed"):
            instance.restore(each.where[1])
        if each.kind == "removedComponent":
            refuse_clash(scene, each.where)


def remove_all(scene: UnityScene, keys: Sequence[Key], force: bool) -> None:
    """Objects and components, each component before those that it requires."""
    pending = []
    for key in keys:
        if scene.view.owner(key) == key:
            deletion.delete(scene, key, force)
        else:
            pending.append(key)
    while pending:
        needed = {name for key in pending for name in scene.class_of(key).requires}
        free = [key for key in pending if not any(is_a(scene.class_of(key), name) for name in needed)] or pending
        for key in free:
            deletion.remove_component(scene, key, force)
        pending = [key for key in pending if key not in free]


def refuse_clash(scene: UnityScene, component: Key) -> None:
    """A removal and the addition that took its place go together."""
    view, known = scene.view, scene.class_of(component)
    owner = view.owner(component)
    for other in (scene.class_of(each) for each in view.components(owner) if each != component):
        if (known.unique and other.name == known.name) or any(is_a(other, name) for name in known.conflicts):
            raise InvalidArgument(
                f"'{view.text(owner, 'm_Name')}' in {scene.path} cannot have a {known.name} beside its {other.name}. "
                "Choose the overrides of both components together."
            )
