"""Scenes as a whole: list, open, create and save them, see their hierarchy, and change their settings and lists."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Annotated, Unpack

from scenewright import Asset, Editor, InvalidArgument, Json, NotFound, SceneHandle, tool
from scenewright.errors import suggest
from scenewright.features.results import Keys, change_keys, changes_keys, gap_keys, hierarchy, object_link
from scenewright.features.results.class_outline import class_keys
from scenewright.scene.abilities.settings import ProjectSettings
from scenewright.scene.folding import fold_all, refuse_folded
from scenewright.scene.lookup import walk
from scenewright.scene.masked_fields import refuse_masks
from scenewright.scene.properties import match_member
from scenewright.scene.records import Change, ListEdit, ListOperation
from scenewright.tools._arguments import SBOX, WhichComponent, holder_of, page, section_named
from scenewright.tools.component import holder_keys

_TREE_LINES = 300


@tool.read_only
def scene_tree(
    editor: Editor,
    target: str | None = None,
    depth: int | None = None,
    limit: int | None = None,
    offset: int | None = None,
    components: bool | None = None,
    max_depth: Annotated[int | None, SBOX] = None,
) -> str:
    """Show what is in a scene or prefab: the cheap first look at its objects and their children.

    Returns plain text, a line an object, indented by one space a level: `Name #id [components]`. Pass an id to
    get_game_object for details, or to any tool as target. With no depth, limit or offset it shows as many levels as
    fit in 300 lines, and in a long list folds the prefab instances that repeat an earlier one.

    Args:
        target: Show only this object and what is below it: its id, path or name.
        depth: How many levels to go below the roots or the target. 0 is only those.
        limit: How many lines. Default 300; a page also ends at 37,000 characters.
        offset: How many lines to skip.
        components: Whether to name each object's components. Default: yes in Unity, no in s&box, whose ids are long.
        max_depth: In place of depth: 1 is only the roots, and 0 is every level.
    """
    if max_depth is not None and depth is not None:
        raise InvalidArgument("Give depth or maxDepth, not both.")
    if _checked_depth(max_depth) is not None:
        depth, limit = max_depth - 1 if max_depth else None, 5_000 if limit is None else limit
    scene = editor.scene
    top = None if target in (None, "", "/") else scene.find(str(target)).id
    fit = depth is None and limit is None and offset is None
    limit, offset = page(_TREE_LINES if limit is None else limit, offset or 0, 5_000)
    return hierarchy.outline(scene.raw, top, _checked_depth(depth), limit, offset, fit=fit, components=components)


@tool.read_only
def get_scene_hierarchy(
    editor: Editor,
    max_depth: int = 8,
    include_inactive: bool = True,
    target: str | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> Keys:
    """Get the full scene hierarchy as nested JSON: each GameObject's id, path, tag, layer and component types.

    It is large; scene_tree shows the same objects in a fraction of the text. An object whose children lie past
    maxDepth, or past the size limit, has depthLimitReached: pass its id as target to go on.

    Args:
        max_depth: How many levels to go below the roots. Max 64.
        include_inactive: Whether to list objects that are switched off, and what is below them.
        target: Start from this object instead of the roots: its id, path or name.
        limit: How many roots to list. Default all.
        offset: How many roots to skip.
    """
    scene, engine = editor.scene, editor.engine
    raw = scene.raw
    tops = raw.children(None) if target is None else [scene.find(target).id]
    limit, offset = page(len(tops) + 1 if limit is None else limit, offset, len(tops) + 1)
    depth = min(_checked_depth(max_depth) or 0, hierarchy.MAX_NESTING)
    parent = raw.parent(tops[0]) if tops else None
    build_index = next((entry.build_index for entry in engine.scenes() if entry.path == raw.path), None)
    described = {
        "name": scene.name,
        "path": raw.path,
        "buildIndex": -1 if build_index is None else build_index,
        "isLoaded": True,
        "isDirty": _is_unsaved(editor, raw.path),
        "rootCount": len(raw.children(None)),
        "maxDepth": depth,
        **gap_keys(raw),
        "rootGameObjects": hierarchy.nested(
            raw, engine.space, tops[offset : offset + limit], parent, depth, include_inactive
        ),
    }
    return {"scenes": [described], "activeScene": scene.name, "totalSceneCount": 1}


def _is_unsaved(editor: Editor, path: str) -> bool:
    if editor.attached:
        return any(tab.is_unsaved for tab in editor.attached.seen_tabs() if tab.path == path)
    return bool(editor.live and editor.live.is_unsaved(path))


def _checked_depth(depth: int | None) -> int | None:
    if depth is not None and depth < 0:
        raise InvalidArgument(f"A depth is 0 or more, not {depth}.")
    return depth


@tool.read_only(scene=False)
def list_scenes(editor: Editor, limit: int = 100, offset: int = 0) -> Keys:
    """List the project's scenes (its levels and maps), their sizes in bytes, which is open, and the build's order.

    Pass a path to open_scene, or to any scene tool as its scene argument.

    Args:
        limit: How many scenes. Default 100, max 500.
        offset: How many to skip.
    """
    limit, offset = page(limit, offset, 500)
    every, open_path = editor.engine.scenes(), editor.open_scene_path
    scenes = [
        {
            "name": PurePosixPath(entry.path).stem,
            "path": entry.path,
            "buildIndex": -1 if entry.build_index is None else entry.build_index,
            "isOpen": entry.path == open_path,
            "size": _size_of(editor, entry.path),
        }
        for entry in every[offset : offset + limit]
    ]
    paging = {"total": len(every), "offset": offset, "limit": limit, "hasMore": offset + limit < len(every)}
    tabs = {"tabs": [tab.keys() for tab in seen]} if editor.attached and (seen := editor.attached.seen_tabs()) else {}
    return {"scenes": scenes, "openScene": open_path, **tabs, **paging}


def _size_of(editor: Editor, path: str) -> int | None:
    try:
        return len(editor.store.read(path)) if path in editor.store.touched else (editor.root / path).stat().st_size
    except OSError:
        return None


@tool.state(scene=False)
def open_scene(editor: Editor, path: str) -> Keys:
    """Open, load or switch to another scene or prefab, so that the other tools work on it by default.

    Nothing is lost: a linked Unity Editor follows only if it has nothing unsaved. Returns the scene's object count;
    look at it with scene_tree.

    Args:
        path: A scene's path or name from list_scenes, or a prefab's path.
    """
    scene = SceneHandle(editor.engine, path)
    described = _scene_keys(scene)
    editor.open_scene(scene.path)
    return described | {"isOpen": True}


@tool(scene=False)
def create_scene(editor: Editor, path: str, empty: bool = False, open: bool = False) -> Keys:
    """Create a new scene file (a new level) with a camera and a light, as the editor's New Scene does.

    In a 2D Unity project it has an orthographic camera and no light. Pass open to work on it next; otherwise the
    other tools stay on the scene that is open now.

    Args:
        path: Where to save it, under Assets/.
        empty: Leave out the camera and the light.
        open: Also make it the open scene.
    """
    scene = SceneHandle(editor.engine, editor.engine.create_scene(path, empty=empty))
    if open:
        editor.open_scene(scene.path)
    open_path = editor.open_scene_path
    described = _scene_keys(scene) | {"isOpen": open_path == scene.path, "openScene": open_path}
    if open_path != scene.path:
        described["note"] = (
            f"The new scene is not open: tools still work on {open_path}. Call open_scene with {scene.path}, or pass "
            "that as scene."
        )
    return described


def _scene_keys(scene: SceneHandle) -> Keys:
    raw = scene.raw
    counts = {"rootCount": len(raw.children(None)), "objectCount": sum(1 for _id in walk(raw))}
    return {"success": True, "name": scene.name, "path": raw.path, **counts, **gap_keys(raw)}


@tool
def save_scene(editor: Editor, scene_path: str | None = None) -> Keys:
    """Save the scene, if the linked editor has it open: edits there stay unsaved until this.

    Any other edit is written to disk at once, and then this only confirms that the file is current.

    Args:
        scene_path: Which scene; the open one by default. This is not Save As.
    """
    if session := editor.play.session:
        raise session.copy.refusal("nothing can be saved")
    scene = SceneHandle(editor.engine, scene_path) if scene_path else editor.scene
    if (live := editor.live) and live.is_open(scene.path):
        live.save_later(scene.path)
    if editor.attached:
        editor.attached.save(scene.path)
    return {"success": True, "sceneName": scene.name, "scenePath": scene.path}


@tool.read_only
def get_scene_settings(editor: Editor, section: str | None = None) -> Keys:
    """Read a scene's own settings: fog, skybox, ambient light, lightmapping, navmesh, time scale.

    Returns values by section. Change them with set_scene_settings.

    Args:
        section: Only this section, such as RenderSettings, with nothing in it folded.
    """
    raw = editor.scene.raw
    sections = raw.settings()
    if section is not None:
        if (name := match_member(section, sections)) is None:
            raise NotFound(f"{raw.path} has no settings section '{section}'.{suggest(section, sections)}")
        sections = {name: sections[name]}
    settings = {}
    for name, fields in sections.items():
        shown = {field.name.removeprefix(f"{name}."): field.shown for field in fields if not field.hidden}
        values = list(shown.values())
        settings[name] = dict(zip(shown, fold_all(values) if section is None else values, strict=True))
    return {"scene": raw.path, "settings": settings}


@tool
def set_scene_settings(editor: Editor, properties: dict[str, Json]) -> Keys:
    """Change a scene's own settings: turn on fog, set the skybox, ambient light, navmesh or time scale.

    All or nothing. Returns each old and new value. get_scene_settings lists what there is.

    Args:
        properties: New values by name, such as {"RenderSettings.fog": true}. The section may be left out where only
            one has the name, or hold its values as get_scene_settings gives them.
    """
    scene = editor.scene
    if not properties:
        raise InvalidArgument("properties is empty. get_scene_settings lists what can be set.")
    changes = [(name, scene.set_setting(name, value)) for name, value in _by_full_name(scene, properties)]
    return {"success": True, "scene": scene.path, **changes_keys(changes)}


def _by_full_name(scene: SceneHandle, properties: Mapping[str, Json]) -> Iterator[tuple[str, Json]]:
    sections = scene.raw.settings()
    for name, value in properties.items():
        if isinstance(value, Mapping) and (section := match_member(name, sections)):
            yield from ((f"{section}.{member}", each) for member, each in value.items())
        else:
            yield name, value


@tool.read_only(scene=False, aliases={"name": "type"})
def get_component_type(editor: Editor, type: str | None = None, property: str | None = None) -> Keys:
    """Describe a component class before using it: its fields, their types, enum options and defaults.

    Also names the components that it requires. Use the field names with add_component and set_component_property.
    A large class comes as an outline of names: open a part with property.

    Args:
        type: The class, such as Rigidbody. Leave it out to list the classes that can be added.
        property: Describe only this part of the outline, such as emission.
    """
    if type is None:
        types = sorted(editor.engine.component_types())
        return {"types": types, "total": len(types)}
    found = editor.engine.component_type(type)
    return {
        "type": found.type,
        "fullType": found.full_type,
        "requires": list(found.requires),
        **found.notes,
        **class_keys(found, property),
    }


@tool
def edit_list(
    editor: Editor,
    property: str,
    operation: ListOperation,
    index: int | None = None,
    values: list[Json] | None = None,
    to_index: int | None = None,
    count: int = 1,
    value_type: str | None = None,
    asset_path: str | None = None,
    section: str | None = None,
    **which: Unpack[WhichComponent],
) -> Keys:
    """Add, insert, remove or reorder the elements of an array or list on a component, such as waypoints or materials.

    It also takes a list in an asset or in the settings. The other items are left as they are. Returns the old and new
    list and its length. To change one item in place, set a name like items[2].

    Args:
        property: The list's name, such as materials or waves[0].enemies.
        operation: append adds values at the end, insert adds them before index, remove takes out the item at index,
            and move takes it to toIndex.
        index: The item's place, from 0.
        values: The items to append or insert.
        to_index: For move, the place where the item ends up.
        count: For remove and move, how many items from index.
        value_type: The items' type, such as int or string. Needed only when an error asks for it.
        asset_path: In place of a component, an asset, path#name, or an imported file for its import settings.
        section: In place of a component, a section of get_project_settings.
    """
    if values and operation in ("remove", "move"):
        raise InvalidArgument(f"{operation} takes no values. Say which item with index, and for move also toIndex.")
    if index is not None and operation == "append":
        raise InvalidArgument("append takes no index. Use insert to add items at a place.")
    if (asset_path is not None) + (section is not None) + any(each is not None for each in which.values()) > 1:
        raise InvalidArgument("Give only one of: an object's component, assetPath, section.")
    if section is not None:
        edit = ListEdit(operation, index, values or [], to_index, count, value_type)
        keys, change = _edit_settings_list(editor, section, property, edit)
    else:
        holder = holder_of(editor, editor.scene, which) if asset_path is None else editor.assets.get(asset_path)
        keys = {"success": True, "path": holder.path} if isinstance(holder, Asset) else holder_keys(holder)
        change = holder.edit_list(
            property, operation, index, values or (), to=to_index, count=count, value_type=value_type
        )
    return {**keys, **change_keys(change), "length": len(change.new.value)}


def _edit_settings_list(editor: Editor, section: str, property: str, edit: ListEdit) -> tuple[Keys, Change]:
    settings = editor.ability(ProjectSettings)
    name = section_named(settings, section)
    refuse_folded(list(edit.values), property)
    refuse_masks(list(edit.values), property)
    change = settings.edit_list(name, property, edit)
    old, new = (replace(each, in_settings=True) for each in (change.old, change.new))
    return {"success": True, "section": name}, replace(change, old=old, new=new)


@tool.read_only(scene=False)
def get_selection(editor: Editor) -> Keys:
    """List the selected objects, the active one first, with their ids, paths and scenes.

    The selection is what set_selection chose, or what was last created, duplicated or instantiated. With the engine's
    editor linked, it is what the person has selected there.
    """
    keys = _selection_keys(editor)
    if editor.attached:
        saved = {each["id"] for each in keys["gameObjects"]}
        if unsaved := [{"id": id, "name": name} for id, name in editor.attached.selection().items() if id not in saved]:
            keys["onlyInEditor"] = unsaved
    return keys


@tool.state(aliases={"ids": "targets"})
def set_selection(editor: Editor, targets: list[str]) -> Keys:
    """Select objects, in place of those that are selected now, or deselect all. No file changes.

    Args:
        targets: Each object's id, path or name, the active one first. An empty list clears the selection.
    """
    editor.select([editor.scene.find(target) for target in targets])
    return {"success": True, **_selection_keys(editor)}


def _selection_keys(editor: Editor) -> Keys:
    space, selected = editor.engine.space, editor.selection
    described = [object_link(each.scene.raw, space, each.id) | {"scene": each.scene.path} for each in selected]
    return {"gameObjects": described, "count": len(described)}
