"""Applying an instance's overrides to its prefab in the editor, in such a way that Unity raises no dialog."""

from collections.abc import Callable, Collection, Iterator, Sequence

from scenewright.engines.unity.documents.data import Raw, is_reference
from scenewright.engines.unity.edits.cutting import members_of
from scenewright.engines.unity.edits.prefab_users import refuse_if_used
from scenewright.engines.unity.hierarchy.source import Source
from scenewright.engines.unity.link.scene import LiveScene
from scenewright.engines.unity.scripts import ObjectClass, is_a
from scenewright.engines.unity.values.links import Key
from scenewright.errors import Conflict, InvalidArgument
from scenewright.scene.abilities.prefabs import Override


def apply(
    scene: LiveScene, top: Key, source: Source, chosen: Sequence[Override], others: Sequence[Override], force: bool
) -> list[Override]:
    """Returns those that were applied. One that refers to the rest of the scene stays on the instance."""
    if not source.path.lower().endswith(".prefab"):
        raise InvalidArgument(f"{source.path} is a model, which Unity imports and never writes. Use create_prefab.")
    if reason := scene.link.held([source.path]):
        raise Conflict(reason)

    def class_of(each: Override) -> ObjectClass:
        if each.kind == "addedComponent":
            return scene.class_of(scene.key(each.id))
        return scene.project.scripts.class_of(source.origin(dict(each.where)["fileID"]))

    def needs(one: Override, other: Override) -> bool:
        """Whether `other` has to be applied first."""
        if (one.kind, one.object) != (other.kind, other.object) or not one.kind.endswith("Component") or one is other:
            return False
        user, used = (one, other) if one.kind == "addedComponent" else (other, one)
        return any(is_a(class_of(used), name) for name in class_of(user).requires)

    for each in chosen:
        if first := next((other for other in others if needs(each, other)), None):
            raise InvalidArgument(f"{each.name} cannot be applied without {first.name}. Add that to `properties`.")
    removed = [source.key(dict(each.where)["fileID"]) for each in chosen if each.kind.startswith("removed")]
    if removed and not force:
        doomed = [part for key in removed for part in members_of(source.view, key)]
        refuse_if_used(scene.project, source.view, doomed, "what the instance removes")
    inside = _in_prefab(scene, top, chosen)
    applied = []
    for each in _in_order(chosen, needs):
        how: dict[str, object] = {"object": scene.key(each.object if each.kind.startswith("removed") else each.id)}
        if each.kind == "property":
            if any(key not in inside for key in links_in(scene.view.document(scene.key(each.id)).body[each.property])):
                continue
            how["path"] = each.property
        elif each.kind.startswith("removed"):
            how["part"] = dict(each.where)
        scene.note("apply", scene.key(each.object), name=each.name, property=each.property or None, to=source.path)
        if not scene.link.group.is_dry_run:
            scene.restructure("apply", prefab=source.path, **how)
        applied.append(each)
    return applied


def links_in(raw: Raw) -> Iterator[int]:
    """The handles of the scene's objects that a saved value refers to."""
    if is_reference(raw):
        if "guid" not in raw and int(raw["fileID"]):
            yield int(raw["fileID"])
    elif isinstance(raw, dict | list):
        for each in raw.values() if isinstance(raw, dict) else raw:
            yield from links_in(each)


def _in_prefab(scene: LiveScene, top: Key, chosen: Sequence[Override]) -> Collection[Key]:
    """What of the instance will be in the prefab."""
    view = scene.view
    inside = {key for key in view.members(top) if view.document(key).instance == top}
    for key in (scene.key(each.id) for each in chosen if each.kind.startswith("added")):
        inside.update(view.members(key) if key in view.placed else [key])
    return inside


def _in_order(chosen: Sequence[Override], needs: Callable[[Override, Override], bool]) -> Iterator[Override]:
    """Removals make room for additions, and values may refer to those."""
    for stage in ("removed", "added", "property"):
        pending = [each for each in chosen if each.kind.startswith(stage)]
        while pending:
            free = [each for each in pending if stage == "property" or not any(needs(each, other) for other in pending)]
            yield from free or pending
            pending = [each for each in pending if free and each not in free]
