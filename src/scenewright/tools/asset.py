"""Search, read, change, create, copy, move and delete assets, and find what uses them."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Annotated

from scenewright import Asset, Editor, InvalidArgument, Json, ToolError, tool
from scenewright.errors import listing
from scenewright.features.results import Keys, changes_keys
from scenewright.features.results.asset_uses import code_keys, folder_keys, unjudged_keys
from scenewright.scene.abilities.sbox_tools import SboxTools
from scenewright.scene.asset_uses import unjudged_text, unused_among
from scenewright.scene.assets import trace
from scenewright.scene.folding import fold_all, unfold
from scenewright.scene.records import AssetInfo
from scenewright.store.paths import is_at_or_below
from scenewright.toolkit.result import to_json_text
from scenewright.tools._arguments import SBOX, UNITY, named_id, page
from scenewright.values.masking import masked

if TYPE_CHECKING:
    from scenewright.scene.abilities.assets import Reference

_MOST = 500
_MOST_LISTED = 50


def _named(asset: Asset | AssetInfo) -> Keys:
    return {"path": asset.path, "type": asset.type} | ({"guid": asset.guid} if asset.guid else {})


def _part_keys(asset: Asset) -> Keys:
    """Of a sub-asset that is held by its id."""
    part = next((each for each in (asset.sub_assets() if asset.part else ()) if each.id == asset.part), None)
    return {"subAsset": {"name": part.name, "type": part.type, "id": part.id}} if part else {}


def _described(editor: Editor, asset: Asset) -> Keys:
    library = editor.assets.raw
    keys = {"name": asset.name, **_named(asset), "extension": PurePosixPath(asset.path).suffix}
    file = editor.root / library.location(asset.path)
    if file.is_file():
        status = file.stat()
        modified = datetime.fromtimestamp(max(status.st_mtime, 0), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        keys |= {"size": status.st_size, "sizeFormatted": _size_text(status.st_size), "lastModified": modified}
    if labels := library.labels(asset.path):
        keys["labels"] = labels
    dependencies = editor.assets.graph.dependencies(asset.path).found
    return keys | {"directDependencyCount": len(dependencies), **library.details(asset.path)}


def _size_text(size: float) -> str:
    power = min(max(int(size).bit_length() - 1, 0) // 10, 3)
    return f"{round(size / 1024**power, 2):g} {('B', 'KB', 'MB', 'GB')[power]}"


def _search(editor: Editor, query: str, type: str | None, folder: str | None, label: str | None = None) -> list[str]:
    """As in Unity's search field, t:Type and l:label are filters, and of several of one kind any may match."""
    filters: dict[str, list[str | None]] = {"t:": [], "l:": []}
    for word in query.split():
        filters.get(word[:2].lower(), []).append(word[2:])
    words = " ".join(word for word in query.split() if word[:2].lower() not in filters)
    found = {
        path
        for each_type in filters["t:"] or [type]
        for each_label in filters["l:"] or [label]
        for path in _of_type(editor, words, each_type, folder, each_label)
    }
    if type and filters["t:"]:
        found.intersection_update(editor.assets.paths(words, type=type, folder=folder))
    return sorted(found)


def _of_type(editor: Editor, query: str, type: str | None, folder: str | None, label: str | None) -> list[str]:
    assets = editor.assets
    paths = assets.paths(query, type=type, folder=folder, label=label)
    if type and not paths and not assets.paths(type=type, folder=folder):
        examples = {PurePosixPath(path).suffix.lower(): path for path in assets.paths(folder=folder)}
        types = sorted({assets.get(path).type for path in examples.values()})
        editor.warn(f"No asset here is of the type '{type}'. There are: {listing(types, 30) or 'none'}.")
    return paths


def _page_keys(total: int, limit: int, offset: int) -> Keys:
    return {"offset": offset, "limit": limit, "hasMore": offset + limit < total}


@tool.read_only(scene=False)
def asset_search(
    editor: Editor,
    query: str = "",
    type: str | None = None,
    folder: str | None = None,
    limit: int = 100,
    offset: int = 0,
    unused: bool = False,
    unreferenced_only: Annotated[bool, SBOX] = False,
    project_only: Annotated[bool, SBOX] = True,
) -> Keys:
    """Find assets by name or type: materials, textures, models, prefabs, sounds or any other file of the project.

    Returns each one's path and type. Pass a path to asset_info, asset_read or find_references.

    Args:
        query: Words that must all be in the path, in any case. Unity's filters t:Type and l:label work too.
        type: Such as Material, Texture, Model, Prefab, Scene, a script's class, or an extension like png.
        folder: Look only below this folder. Packages that are only cached are searched when it names one.
        limit: How many to return, at most 500.
        offset: How many to skip.
        unused: Only those that the build cannot reach, with their sizes summed by folder.
        unreferenced_only: Only those that no file or code names.
        project_only: Engine and cloud content is not searched, whichever this is.
    """
    limit, offset = page(limit, offset, _MOST)
    paths = _search(editor, query, type, folder)
    if unreferenced_only:
        paths = _unreferenced(editor, paths)
    if unused:
        return _unused(editor, paths, limit, offset)
    found = [_named(editor.assets.get(path)) for path in paths[offset : offset + limit]]
    return {"assets": found, "total": len(paths), **_page_keys(len(paths), limit, offset)}


def _unreferenced(editor: Editor, paths: list[str]) -> list[str]:
    whole = editor.assets.graph.whole()
    found = [path for path in paths if path in whole.users and set(whole.users[path]) <= {path}]
    if doubted := [path for path in found if whole.unjudged.get(path)]:
        causes = unjudged_text(sorted({each for path in doubted for each in whole.unjudged[path]}))
        editor.warn(f"{len(doubted)} more are not listed, as these may use them: {causes}.")
    return [path for path in found if not whole.unjudged.get(path)]


def _unused(editor: Editor, paths: list[str], limit: int, offset: int) -> Keys:
    whole = editor.assets.graph.whole()
    unused = unused_among(whole, paths)
    editor.warn("Unused means that the build cannot reach it. A tool or a library may still find one by name or type.")
    if unused.undecided:
        causes = unjudged_text(unused.unjudged)
        editor.warn(f"{len(unused.undecided)} more are not listed, as these may use them: {causes}.")
    written = set(editor.store.touched)

    def size_of(place: str) -> int:
        return len(editor.store.read(place)) if place in written else (editor.root / place).stat().st_size

    def described(path: str) -> Keys:
        users = sorted(set(unused.users[path]) - {path})[:3]
        return _named(editor.assets.get(path)) | {"size": sizes[path]} | ({"usedOnlyByUnused": users} if users else {})

    def apart(kept: list[str]) -> Keys:
        by_size = {path: size_of(editor.assets.raw.location(path)) for path in kept}
        largest = sorted(kept, key=lambda path: -by_size[path])[:_MOST_LISTED]
        return {"total": len(kept), "totalSize": sum(by_size.values()), "largest": largest}

    sizes = {path: size_of(editor.assets.raw.location(path)) for path in unused.paths}
    return {
        "assets": [described(path) for path in unused.paths[offset : offset + limit]],
        "total": len(sizes),
        **_page_keys(len(sizes), limit, offset),
        **folder_keys(sizes),
        "rule": whole.rule,
        **({"editorOnly": apart(unused.editor_only)} if unused.editor_only else {}),
        **({"shippedButUnused": apart(unused.only_shipped)} if unused.only_shipped else {}),
        **({"undecided": len(unused.undecided)} if unused.undecided else {}),
        **unjudged_keys(unused.unjudged),
    }


@tool.read_only(scene=False)
def get_assets(
    editor: Editor,
    type: str | None = None,
    folder: str | None = None,
    name_filter: str | None = None,
    label_filter: Annotated[str | None, UNITY] = None,
    offset: int = 0,
    limit: int = 100,
) -> Keys:
    """List assets with their metadata: file size, texture dimensions, audio length, vertex count, material shader.

    It opens each file that it lists, so asset_search is quicker when paths are enough.

    Args:
        type: Such as Texture2D, Material, Prefab, AudioClip or AnimationClip.
        folder: Look only below this folder, such as Assets/Textures.
        name_filter: Part of the name or path, in any case.
        label_filter: An asset label.
        offset: How many to skip.
        limit: How many to return, at most 500.
    """
    limit, offset = page(limit, offset, _MOST)
    paths = _search(editor, name_filter or "", type, folder, label_filter)
    found = [_described(editor, editor.assets.get(path)) for path in paths[offset : offset + limit]]
    return {"assets": found, "totalMatches": len(paths), **_page_keys(len(paths), limit, offset)}


@tool.read_only(scene=False)
def asset_info(editor: Editor, path: str, limit: int = 100, offset: int = 0) -> Keys:
    """Describe one asset: its type, guid, size, a texture's dimensions or a sound's length, and its sub-assets.

    Refer to a sub-asset, such as a sprite in a sheet or a mesh in a model, as path#name. asset_read gives the values.

    Args:
        path: The asset's path, from asset_search.
        limit: How many sub-assets to return, at most 500.
        offset: How many of them to skip.
    """
    limit, offset = page(limit, offset, _MOST)
    asset = editor.assets.get(path)
    keys = _described(editor, asset)
    try:
        parts = asset.sub_assets()
    except ToolError as error:
        return {"gap": str(error)} | keys
    shown = [{"name": each.name, "type": each.type, "id": each.id} for each in parts[offset : offset + limit]]
    return keys | {"subAssets": shown, "totalSubAssets": len(parts)}


@tool.read_only(scene=False)
def asset_read(
    editor: Editor,
    path: str,
    property: str | None = None,
    limit: int | None = None,
    offset: int = 0,
    json: Annotated[bool, SBOX] = False,
) -> Keys:
    """Read an asset's values: a material's shader, colors and textures, a ScriptableObject's or resource's data.

    Of a texture, model or sound it reads the import settings. asset_write takes `properties` as they are returned.
    A long list comes folded as {items, total, offset}: open it with property, limit and offset.

    Args:
        path: The asset's path, or path#name for a sub-asset.
        property: Read only this value or member, such as color or items[3].name.
        limit: How many of that property's items, members or characters. Default: what fits; max 1000 items.
        offset: How many of them to skip.
        json: Give the whole file as JSON text, for asset_write's json. A scene or prefab always comes so.
    """
    asset = editor.assets.get(path)
    has_objects = asset.path.lower().endswith((editor.engine.scene_extension, editor.engine.prefab_extension))
    if (json or has_objects) and property is None and (documents := editor.engine.ability(SboxTools)):
        page(1 if limit is None else limit, offset, 1)
        return {**_named(asset), "json": unfold(to_json_text(masked(documents.read_json(asset.path))), limit, offset)}
    if property is not None:
        page(1 if limit is None else limit, offset, 1)
        fields = [asset.field(property)]
        values = [unfold(fields[0].shown, limit, offset)]
    elif limit is not None or offset:
        raise InvalidArgument("limit and offset page through one property. Name it with property.")
    else:
        fields = asset.fields()
        values = fold_all([field.shown for field in fields])
    extras = {
        "notes": {field.name: field.notes for field in fields if field.notes},
        "typeUnknown": [field.name for field in fields if not field.type_known],
    }
    return {
        **_named(asset),
        "properties": {field.name: value for field, value in zip(fields, values, strict=True)},
        "types": {field.name: field.type for field in fields if field.type_known},
        **{key: extra for key, extra in extras.items() if extra},
    }


@tool(scene=False)
def asset_write(
    editor: Editor,
    path: str,
    properties: dict[str, Json] | None = None,
    value_types: dict[str, str] | None = None,
    json: Annotated[str, SBOX] = "",
) -> Keys:
    """Change an asset: a material's color, texture or shader, a ScriptableObject's data, or import settings.

    All or nothing. Returns each old and new value under changes. asset_read lists the names.

    Args:
        path: The asset's path, or path#name for a sub-asset.
        properties: New values by name, such as {"color": "#ff0000", "mainTexture": "Assets/Brick.png"}. A vector or
            struct keeps the members that it leaves out.
        value_types: Types by the same names. Needed only when an error asks for a valueType.
        json: In place of properties, the whole new text of a scene, prefab or JSON resource.
    """
    if json and properties:
        raise InvalidArgument("Give properties or json, not both.")
    if not properties and not json:
        raise InvalidArgument("properties is empty. asset_read lists what can be set.")
    asset = editor.assets.get(path)
    if not properties:
        editor.ability(SboxTools).write_json(asset.path, json)
        return {"success": True, **_named(asset)}
    return {"success": True, **_named(asset), **changes_keys(asset.update(properties, value_types).items())}


@tool(scene=False)
def create_asset(
    editor: Editor,
    path: str,
    type: str,
    properties: dict[str, Json] | None = None,
    value_types: dict[str, str] | None = None,
    json: Annotated[str, SBOX] = "",
) -> Keys:
    """Create a new material, physics material, ScriptableObject, s&box resource or folder.

    A material gets the shader of the project's render pipeline unless properties names one. Put it to use with
    assign_object_reference. In Unity, path#Name adds a sub-asset: a post-processing effect such as Bloom to a
    VolumeProfile, an AudioMixerGroup (with volume, exposedVolume) to an AudioMixer, an AnimationTrack, ActivationTrack
    or AudioTrack to a TimelineAsset, and at path#Track/Name a Clip (with clip, start, duration).

    Args:
        path: Where to save it. The extension may be left out, and missing folders are made.
        type: Material or Folder. In Unity also PhysicsMaterial, PhysicsMaterial2D, AudioMixer or a ScriptableObject's
            class; in s&box SoundEvent, Surface, prefab or a resource's extension.
        properties: Values to set on it, as for asset_write.
        value_types: Types by the same names. Needed only when an error asks for a valueType.
        json: In place of properties, its whole text.
    """
    if json and properties:
        raise InvalidArgument("Give properties or json, not both.")
    asset = editor.assets.create(path, type, properties, value_types)
    if json:
        editor.ability(SboxTools).write_json(asset.path, json)
    return {"success": True, **_named(asset), **_part_keys(asset)}


@tool(scene=False)
def copy_asset(editor: Editor, path: str, new_path: str) -> Keys:
    """Duplicate an asset file or a folder. The copy has its own guid or ids, and nothing refers to it yet.

    Args:
        path: The asset or folder.
        new_path: The copy's path, or for a file a folder to copy it into. End a new folder with /.
    """
    asset = editor.assets.get(path)
    return {"success": True, **_named(asset.copy(new_path)), "sourcePath": asset.path}


@tool(scene=False)
def move_asset(editor: Editor, path: str, new_path: str) -> Keys:
    """Move or rename an asset file, a script or a folder without breaking references to it.

    Paths in data are rewritten, and so are saved type names when a script changes assembly. Code that loads it by its
    old path is listed under namedInCode, for you to change.

    Args:
        path: The asset or folder, or path#name for a sub-asset, which stays in its file.
        new_path: Its new path, or for a file a folder to move it into. End a new folder with /.
    """
    asset = editor.assets.get(path)
    if asset.part is not None:
        return {"success": True, **_named(asset), **_part_keys(asset.move_part(new_path))}
    opened = editor.open_scene_path
    moved = asset.move(new_path)
    if opened and is_at_or_below(opened, asset.path):
        editor.open_scene(moved.path + opened[len(asset.path) :])
    return {
        "success": True,
        **_named(editor.assets.get(moved.path)),
        "oldPath": asset.path,
        "rewritten": moved.rewritten,
        **code_keys(moved.named_in_code),
        **({"brokenReferencesIn": moved.broken} if moved.broken else {}),
        **unjudged_keys(moved.unjudged),
    }


@tool(scene=False)
def delete_asset(editor: Editor, path: str, force: bool = False) -> Keys:
    """Delete an asset file or a folder. undo brings it back.

    What other files or code use is refused, with a list of them. So is what a file that cannot be read might use.

    Args:
        path: The asset or folder, or path#name for a sub-asset with the parts that it owns.
        force: Delete it even though it is or may be in use, or holds what undo cannot bring back: code, links or
            very large files. Those go to the system's trash, and are listed under trashed.
    """
    asset = editor.assets.get(path)
    if not force and (unsaved := _unsaved_scenes(editor)):
        raise ToolError(
            f"The editor has unsaved changes to {listing(unsaved)}, which may use {asset.path}, so nothing was "
            "deleted. Call save_scene first, or pass force."
        )
    uses = asset.uses_at_stake()
    return {
        "success": True,
        **_named(asset),
        **({"deletedSubAsset": asset.part} if asset.part is not None else {}),
        "brokenReferencesIn": asset.delete(force=force),
        **code_keys(uses.code),
        **unjudged_keys(uses.unjudged),
    }


@tool.read_only
def find_references(
    editor: Editor, path: str | None = None, target: str | None = None, limit: int = 100, offset: int = 0
) -> Keys:
    """Find what uses an asset, script or prefab anywhere in the project, or what refers to an object in its scene.

    Returns the file, object and property of each usage. Code that loads the asset is under namedInCode, and files
    that could not be read under notJudged. `used` is yes, no or unknown. For the other direction, use
    get_asset_dependencies.

    Args:
        path: An asset, path#name for a sub-asset, or a folder.
        target: Instead, an object's id, path or name, or a component's id.
        limit: How many to return, at most 500.
        offset: How many to skip.
    """
    limit, offset = page(limit, offset, _MOST)
    verdict: Keys = {}
    if path is not None and target is None:
        if editor.live:
            editor.live.warn_of_unsaved()
        asset = editor.assets.get(path)
        uses = asset.uses()
        found = list(editor.assets.graph.references(asset.path, asset.part, uses.users))
        answer = replace(uses, users=[each.path for each in found]).answer
        verdict = {"used": answer, **(code_keys(uses.code) if uses.code else {}), **unjudged_keys(uses.unjudged)}
        if uses.unjudged:
            editor.warn("The list may be incomplete: what is under notJudged may use it too.")
    elif target is not None and path is None:
        from scenewright.features.analysis.object_references import references_to

        scene = editor.scene
        found = references_to(scene.raw, named_id(editor, scene, target=target) or target)
        if scene.path.lower().endswith(editor.engine.prefab_extension):
            editor.warn("Only this prefab was searched. Pass its path to find the files that use it.")
    else:
        raise InvalidArgument("Give one of path (an asset) and target (an object in a scene).")
    return {
        "references": [_reference_keys(each) for each in found[offset : offset + limit]],
        "total": len(found),
        "totalFiles": len({each.path for each in found}),
        **_page_keys(len(found), limit, offset),
        **verdict,
    }


def _reference_keys(reference: "Reference") -> Keys:
    holder = reference.holder()
    known = {"id": holder.id, "componentType": holder.component_type}
    keys = {"path": reference.path, "object": holder.object, "property": reference.property}
    return keys | {key: value for key, value in known.items() if value}


@tool.read_only(scene=False)
def get_asset_dependencies(
    editor: Editor, path: str, recursive: bool = False, limit: int | None = None, offset: int = 0
) -> Keys:
    """List the assets that an asset depends on: a prefab's materials, meshes and scripts, a material's textures.

    References that lead to no file of the project are under unresolved. find_references looks the other way.

    Args:
        path: The asset's path.
        recursive: Also what those depend on, all the way down.
        limit: How many to return. Default: all.
        offset: How many to skip.
    """
    asset = editor.assets.get(path)
    found, unresolved = trace(editor.assets.graph, asset.path, recursive=recursive)
    limit, offset = page(len(found) + 1 if limit is None else limit, offset, len(found) + 1)
    shown = found[offset : offset + limit]
    return {
        "assetPath": asset.path,
        "recursive": recursive,
        "dependencies": [_named(each) | {"name": PurePosixPath(each.path).stem} for each in shown],
        "count": len(found),
        "unresolved": unresolved[:_MOST_LISTED],
        "totalUnresolved": len(unresolved),
    }


@tool.read_only(scene=False)
def get_folder_structure(editor: Editor, path: str = "Assets", max_depth: int = 3) -> Keys:
    """Show the project's folder tree, with the number of assets directly in each folder.

    asset_search lists the files of one.

    Args:
        path: The folder to start from.
        max_depth: How many levels of folders to show below it.
    """
    top = editor.assets.get("Assets" if path in ("", ".") else path)
    if top.type != "Folder":
        raise InvalidArgument(f"{top.path} is a file, not a folder. asset_info describes it.")
    if max_depth < 0:
        raise InvalidArgument(f"maxDepth must be 0 or more, not {max_depth}.")
    seen: set[str | None] = set()

    def described(folder: str, depth: int) -> Keys:
        below, count = editor.assets.raw.entries(folder)
        keys: Keys = {"name": PurePosixPath(folder).name, "path": folder, "assetCount": count}
        identity = editor.store.scanner.identity(editor.assets.raw.location(folder))
        if depth < max_depth and (identity is None or identity not in seen):  # A link may lead back up.
            seen.add(identity)
            keys |= {"subfolders": [described(each, depth + 1) for each in below], "subfolderCount": len(below)}
        return keys

    return described(top.path, 0)


@tool.read_only(scene=False)
def get_packages(editor: Editor) -> Keys:
    """List the installed packages or libraries, with their versions and where they come from.

    One that is not on disk has only what the project's manifest says of it.
    """
    packages = editor.assets.raw.packages()
    return {"packages": packages, "count": len(packages), "status": "complete"}


def _unsaved_scenes(editor: Editor) -> list[str]:
    if editor.attached:
        return [tab.path or tab.name for tab in editor.attached.tabs() if tab.is_unsaved]
    return [*editor.live.unsaved_scenes()] if editor.live else []
