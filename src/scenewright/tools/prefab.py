"""Create and place prefabs, see how an instance differs from its prefab, and apply, revert or unpack that."""

from contextlib import suppress
from functools import partial
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Annotated, Literal, Unpack

from scenewright import Axes, Editor, GameObject, InvalidArgument, Json, ToolError, tool
from scenewright.features.replacing import replace_with
from scenewright.features.results import Keys, identity, object_link
from scenewright.scene import lookup
from scenewright.scene.abilities.prefabs import NewIds, Override, Prefabs, PrefabVariants
from scenewright.scene.folding import fold
from scenewright.scene.masked_fields import placed
from scenewright.scene.prefab_instance import PrefabInstance, key_of, save_as_prefab
from scenewright.tools._analysis import per_file
from scenewright.tools._arguments import UNITY, WhichObject, object_of, page, parent_of, place_of
from scenewright.values import Scale

if TYPE_CHECKING:
    from scenewright.features.analysis.override_audit import Group

_MOST_LISTED = 50


@tool(needs=Prefabs)
def create_prefab(
    editor: Editor,
    save_path: str | None = None,
    connect: bool = True,
    force: bool = False,
    **which: Unpack[WhichObject],
) -> Keys:
    """Save an object and its children as a new prefab asset, to reuse with instantiate_prefab.

    The object becomes an instance of it, and references to and from the scene are kept. Returns prefabPath, and
    newIds (old id to new) where ids changed. No file is overwritten: a name that is taken gets a number.

    Args:
        save_path: The new file, such as Assets/Prefabs/Door.prefab, or a folder. Default: Assets. A `path` that
            ends in .prefab means the same.
        connect: Turn the object into an instance of the prefab. If false, the scene is left as it is.
        force: Go on even if values that the engine may still use cannot be written out.
    """
    path = which.get("path", "")
    is_named_otherwise = any(value is not None for name, value in which.items() if name != "path")
    is_prefab = path.lower().endswith(editor.engine.prefab_extension)
    if save_path is None and (is_prefab or (is_named_otherwise and path.startswith("Assets"))):
        save_path = which.pop("path")
    found = object_of(editor, editor.scene, which)
    saved = save_as_prefab(
        editor.engine, found.scene.path, found.id, save_path or "Assets", connect=connect, force=force
    )
    if saved.scene_references:
        kept = "; the instance keeps them as overrides" if connect else ""
        editor.warn(f"References to the scene ({saved.scene_references}) are empty in the prefab{kept}.")
    now = object_link(found.scene.raw, editor.engine.space, saved.new_ids.get(found.id, found.id))
    # A linked editor writes the file itself, and so in a dry run there is none.
    asset = _asset_keys(editor, saved.path) if editor.store.stamp(saved.path) else {"prefabPath": saved.path}
    return {"success": True, **asset, **now, "newIds": dict(saved.new_ids)}


@tool(needs=Prefabs)
def instantiate_prefab(
    editor: Editor,
    prefab_path: str,
    name: str | None = None,
    parent: str | None = None,
    parent_id: str | None = None,
    parent_instance_id: Annotated[int | None, UNITY] = None,
    parent_path: str | None = None,
    position: Axes | None = None,
    rotation: Json = None,
    scale: Scale | None = None,
) -> Keys:
    """Place (spawn) an instance of a prefab in the scene. Returns its id and path, and selects it.

    It stays linked to the prefab, and what is changed on it becomes an override. To place many, use call_tools with
    `each`.

    Args:
        prefab_path: The prefab's path, from asset_search.
        name: Its name. Default: the prefab's.
        parent: The parent's id, path or name. Without a parent it is a root.
        parent_id: The parent's id.
        parent_instance_id: The parent's id as a number.
        parent_path: The parent's path in the hierarchy.
        position: In the world, even under a parent. Default: the prefab's own, relative to the parent.
        rotation: Euler angles in degrees, such as 0,90,0, in the world.
        scale: Relative to the parent.
    """
    scene = editor.scene
    above = parent_of(editor, scene, parent_instance_id, parent_id, parent, parent_path)
    made = scene.instantiate(prefab_path, above, name=name, position=position, rotation=rotation, scale=scale)
    editor.select([made])
    return {"success": True, **object_link(scene.raw, editor.engine.space, made.id), "prefabPath": made.info.prefab}


@tool.read_only(needs=Prefabs)
def get_prefab_overrides(editor: Editor, target: str, limit: int = 100, offset: int = 0) -> Keys:
    """List how a prefab instance differs from its prefab: changed values, added and removed objects and components.

    Each override has a key, which apply_prefab_overrides and revert_prefab_overrides take in `properties`. The root's
    name, position and rotation are marked `placement`.

    Args:
        target: The instance's id, path or name; or one object or component in it, for just that part.
        limit: How many overrides. Default 100, max 1000.
        offset: How many to skip.
    """
    limit, offset = page(limit, offset, 1_000)
    instance, raw = _instance(editor, target), editor.scene.raw
    found = instance.differences()
    listed = found.overrides[offset : offset + limit]
    notes = {"unmatched": found.unmatched, "gap": raw.object(instance.root_id).gap}
    return {
        "instance": object_link(raw, editor.engine.space, instance.root_id),
        "prefabPath": found.prefab,
        "overrides": [_described(editor, each) | _values(editor, each, found.prefab) for each in listed],
        "total": len(found.overrides),
        "hasMore": offset + limit < len(found.overrides),
        **{key: note for key, note in notes.items() if note},
    }


@tool.read_only(needs=Prefabs, scene=False)
def audit_prefab_overrides(
    editor: Editor,
    prefab: str | None = None,
    folder: str | None = None,
    status: Literal["differs", "equal", "dead", "unknown", "orphaned"] | None = None,
    group: str | None = None,
    limit: int = 25,
    offset: int = 0,
) -> Keys:
    """Audit how all instances of a prefab, or of every prefab, have drifted: overrides grouped by property and value.

    Gives counts, the largest groups first, and leaves out placement. A group is marked `equal` if it only repeats the
    prefab's value, `dead` if the engine ignores it, and `unknown` if that cannot be told. apply_prefab_overrides and
    revert_prefab_overrides take `groups`; remove_unused_overrides removes the dead.

    Args:
        prefab: Only the instances of this prefab or model, or of those in this folder. Default: all.
        folder: Only the instances in this scene or prefab file, or in the files below this folder.
        status: Only the groups with this status.
        group: A group's key, to list its instances with their values.
        limit: How many groups, or instances of a group. Default 25, max 200.
        offset: How many to skip.
    """
    from scenewright.features.analysis.override_audit import Audit
    from scenewright.features.override_edits import audit_of

    limit, offset = page(limit, offset, 200)
    if editor.live:
        editor.live.warn_of_unsaved()
    shown, top = range(offset, offset + limit), place_of(editor, folder)
    if group is not None:
        return audit_of(per_file(editor), [group], top).details(group, shown)
    return Audit(per_file(editor), _prefabs(editor, prefab), top).summary(status, shown)


@tool(needs=Prefabs, scene=False)
def remove_unused_overrides(editor: Editor, prefab: str | None = None, folder: str | None = None) -> Keys:
    """Remove (clean up) the dead overrides of prefab instances: those of deleted objects, fields and list items.

    Only what the engine certainly ignores goes, in one undo step, and `kept` counts what could not be judged. If a
    field was only renamed, call rename_serialized_field first, which brings its overrides back to life.

    Args:
        prefab: Only from the instances of this prefab or model, or of those in this folder. Default: all.
        folder: Only in this scene or prefab file, or in the files below this folder.
    """
    from scenewright.features.override_edits import remove_dead

    return remove_dead(per_file(editor), _prefabs(editor, prefab), place_of(editor, folder))


@tool(needs=Prefabs)
def apply_prefab_overrides(
    editor: Editor,
    target: str | None = None,
    properties: list[str] | None = None,
    force: bool = False,
    groups: list[str] | None = None,
    folder: str | None = None,
) -> Keys:
    """Apply (push, save) an instance's changes to its prefab, so that every other instance gets them.

    The root's name, position and rotation, and references to the rest of the scene, stay on the instance. Returns
    what was applied, what was `kept`, and newIds (old id to new) where ids changed.

    Args:
        target: The instance's id, path or name; or one object or component in it, for just that part.
        properties: Only these: keys from get_prefab_overrides, or names such as mass or Rigidbody.mass.
        force: Remove from the prefab even what other files refer or attach to, and drop values that cannot be
            written out.
        groups: In place of target: keys from audit_prefab_overrides, each of one value. The prefab takes the value,
            and all instances in the group lose their override.
        folder: With groups, the `folder` of that audit.
    """
    if chosen_groups := _groups(editor, target, properties, groups, folder):
        from scenewright.features.override_edits import apply_groups

        return apply_groups(editor.engine, chosen_groups, force=force)
    instance = _instance(editor, target or "")
    chosen = {key_of(each): each for each in instance.overrides(properties)}
    described = {key: _described(editor, each) for key, each in chosen.items()}
    new_ids = instance.apply(properties, force=force)
    after = PrefabInstance(editor.engine, editor.scene.path, instance.root_id, instance.root_id).differences()
    kept = [each for each in after.overrides if _is_left_of(each, chosen.get(key_of(each)), new_ids)]
    if any(not each.is_placement for each in kept):
        editor.warn("A prefab cannot refer to the scene, so such references stay on the instance: see `kept`.")
    for each in kept:
        described.pop(key_of(each), None)
    return {
        "success": True,
        "prefabPath": after.prefab,
        "applied": list(described.values())[:_MOST_LISTED],
        "appliedCount": len(described),
        "kept": [_described(editor, each) for each in kept],
        "newIds": dict(new_ids),
    }


def _is_left_of(now: Override, chosen: Override | None, new_ids: NewIds) -> bool:
    if chosen is None:
        return now.id in new_ids.values()
    return not chosen.parts or not set(chosen.parts).isdisjoint(now.parts)


@tool(needs=Prefabs)
def revert_prefab_overrides(
    editor: Editor,
    target: str | None = None,
    properties: list[str] | None = None,
    force: bool = False,
    groups: list[str] | None = None,
    folder: str | None = None,
) -> Keys:
    """Revert (reset, discard) an instance's changes, so that it matches its prefab again.

    What was added is deleted and what was removed comes back. The root keeps its name, position and rotation unless
    `properties` names them. Returns what was reverted.

    Args:
        target: The instance's id, path or name; or one object or component in it, for just that part.
        properties: Only these: keys from get_prefab_overrides, or names such as mass or Rigidbody.mass.
        force: In a prefab, delete even what other files refer or attach to.
        groups: In place of target: keys from audit_prefab_overrides, to revert in all their instances and files.
        folder: With groups, the `folder` of that audit.
    """
    if chosen_groups := _groups(editor, target, properties, groups, folder):
        from scenewright.features.override_edits import revert_groups

        return revert_groups(editor.engine, chosen_groups, force=force)
    instance = _instance(editor, target or "")
    chosen = instance.overrides(properties)
    described = [_described(editor, each) for each in chosen[:_MOST_LISTED]]
    instance.revert(properties, force=force)
    return {"success": True, "reverted": described, "revertedCount": len(chosen)}


@tool(needs=Prefabs)
def unpack_prefab(editor: Editor, target: str, completely: bool = False, force: bool = False) -> Keys:
    """Unpack a prefab instance: break (disconnect) its link, leaving plain objects that can be rearranged freely.

    Values and references stay as they are. Returns the object, newIds (old id to new) where ids changed, and as
    `dropped` the overrides that fit nothing. If the engine may still use one of those, it is refused.

    Args:
        target: The instance's id, path or name.
        completely: Also unpack the instances inside it. By default they stay instances.
        force: Drop even overrides that the engine may still use.
    """
    instance = _instance(editor, target)
    new_ids = instance.unpack(completely=completely, force=force)
    now = object_link(editor.scene.raw, editor.engine.space, new_ids.get(instance.root_id, instance.root_id))
    return {"success": True, **now, "newIds": dict(new_ids)}


@tool(needs=PrefabVariants, scene=False)
def create_prefab_variant(editor: Editor, prefab_path: str, save_path: str | None = None) -> Keys:
    """Create a variant: a prefab that inherits from another prefab, or from a model, and overrides some of it.

    Returns its prefabPath. Pass that as `scene` to the editing tools to make it differ.

    Args:
        prefab_path: The prefab or model to inherit from.
        save_path: The new file, or a folder. Default: beside the original.
    """
    base = editor.assets.get(prefab_path).path
    path = editor.ability(PrefabVariants).create_variant(base, save_path or str(PurePosixPath(base).parent))
    return {"success": True, **_asset_keys(editor, path), "basePath": base}


@tool(needs=Prefabs)
def replace_with_prefab(editor: Editor, targets: list[str], prefab_path: str, force: bool = False) -> Keys:
    """Replace (swap) objects, such as placeholders, with instances of a prefab. Their children go with them.

    Each instance takes the object's name, place in the hierarchy, transform and active state. References move to
    it, and to its children and components of the same name or type; the rest are cleared. An instance's overrides
    and additions are carried over where they fit, and the rest are listed as `dropped`. Returns old and new ids.

    Args:
        targets: The objects' ids, paths or names.
        prefab_path: The prefab to put in their places.
        force: In a prefab, replace even what other files refer or attach to.
    """
    scene, space = editor.scene, editor.engine.space
    olds = {found.id: found for found in map(scene.find, targets)}
    if not olds:
        raise InvalidArgument("targets is empty. find_game_objects gives the ids of the objects to replace.")
    for old in olds.values():
        if any(above in olds for above in lookup.lineage(scene.raw, old.id) if above != old.id):
            raise InvalidArgument(f"{old.path} is inside another of the targets, and would go with it. Leave one out.")
    replaced, cleared = [], 0
    for id in olds:
        new, lost = replace_with(editor.engine, scene.path, id, prefab_path, force=force)
        replaced.append(identity(space, id, "old") | object_link(scene.raw, space, new))
        cleared += lost
    new_ids = {each["oldId"]: each["id"] for each in replaced}
    return {"success": True, "replaced": replaced, "newIds": new_ids, "referencesCleared": cleared}


def _instance(editor: Editor, target: str) -> PrefabInstance:
    scene = editor.scene
    found = scene.find(target)
    components = (each for each in found.components() if each.id == target)
    instance = next(components, found).prefab_instance
    if instance is None:
        raise InvalidArgument(f"{found.path} is not part of a prefab instance. create_prefab makes it one.")
    return instance


def _groups(
    editor: Editor, target: str | None, properties: list[str] | None, keys: list[str] | None, folder: str | None
) -> "list[Group]":
    """The groups that apply or revert is to work on; none if it is given a target."""
    if keys is None and target is not None and folder is None:
        return []
    if keys is None or target is not None or properties is not None:
        raise InvalidArgument(
            "Give either target, with any properties, or groups from audit_prefab_overrides, with that audit's folder."
        )
    from scenewright.features.override_edits import chosen_groups

    if editor.live:
        editor.live.warn_of_unsaved()
    return chosen_groups(per_file(editor), keys, place_of(editor, folder))


def _prefabs(editor: Editor, given: str | None) -> list[str] | None:
    """The paths of one prefab or model, or of all in a folder; None for any."""
    if (top := place_of(editor, given)) is None:
        return None
    library = editor.assets.raw
    if editor.store.is_folder(library.location(top)):
        return editor.assets.paths(folder=top)
    if not any(library.is_a(top, type) for type in ("Prefab", "Model")):
        raise InvalidArgument(
            f"{top} is no prefab, model or folder. For the instances in a scene, pass it as `folder`."
        )
    return [top]


def _asset_keys(editor: Editor, path: str) -> Keys:
    asset = editor.assets.get(path)
    return {"prefabPath": asset.path, "prefabName": asset.name} | ({"guid": asset.guid} if asset.guid else {})


def _described(editor: Editor, override: Override) -> Keys:
    keys = {
        "key": key_of(override),
        "kind": override.kind,
        "path": GameObject(editor.scene, override.object).path,
        "id": override.id,
        "name": override.name if override.kind == "removedObject" else None,
        "componentType": override.name if override.id != override.object and override.kind != "removedObject" else None,
        "property": override.property,
        "parts": None if override.parts == (override.property,) else list(override.parts[:_MOST_LISTED]),
        "placement": override.is_placement,
    }
    return {key: value for key, value in keys.items() if value}


def _values(editor: Editor, override: Override, prefab: str) -> Keys:
    values: Keys = {}
    for key, path, id in (("value", editor.scene.path, override.id), ("prefabValue", prefab, override.prefab_id)):
        # Either side may lack a property that the other saves.
        with suppress(ToolError):
            if id and override.property:
                read = partial(editor.engine.scene(path).read, id)
                values[key] = fold(placed(read(override.property), read).shown)
    return values
