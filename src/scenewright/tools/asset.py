"""Search, read, change, create, copy, move and delete assets, and find what uses them."""

from dataclasses import replace
from pathlib import PurePosixPath
from typing import Annotated

from scenewright import Editor, InvalidArgument, Json, ToolError, tool
from scenewright.errors import listing
from scenewright.features.results import Keys, changes_keys
from scenewright.features.results.asset_uses import code_keys, unjudged_keys
from scenewright.scene.abilities.sbox_tools import SboxTools
from scenewright.scene.assets import trace
from scenewright.scene.folding import fold_all, unfold
from scenewright.store.paths import is_at_or_below
from scenewright.toolkit.result import to_json_text
from scenewright.tools._arguments import SBOX, UNITY, named_id, page
from scenewright.tools._asset_keys import (
    MOST_LISTED,
    asset_keys,
    detail_keys,
    page_keys,
    reference_keys,
    sub_asset_keys,
)
from scenewright.tools._asset_search import matching_paths, unreferenced_among, unused_report
from scenewright.values.masking import masked

_MOST = 500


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
    paths = matching_paths(editor, query, type, folder)
    if unreferenced_only:
        paths = unreferenced_among(editor, paths)
    if unused:
        return unused_report(editor, paths, limit, offset)
    found = [asset_keys(editor.assets.get(path)) for path in paths[offset : offset + limit]]
    return {"assets": found, "total": len(paths), **page_keys(len(paths), limit, offset)}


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
    paths = matching_paths(editor, name_filter or "", type, folder, label_filter)
    found = [detail_keys(editor, editor.assets.get(path)) for path in paths[offset : offset + limit]]
    return {"assets": found, "totalMatches": len(paths), **page_keys(len(paths), limit, offset)}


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
    keys = detail_keys(editor, asset)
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
        return {
            **asset_keys(asset),
            "json": unfold(to_json_text(masked(documents.read_json(asset.path))), limit, offset),
        }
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
        **asset_keys(asset),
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
        return {"success": True, **asset_keys(asset)}
    return {"success": True, **asset_keys(asset), **changes_keys(asset.update(properties, value_types).items())}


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
    return {"success": True, **asset_keys(asset), **sub_asset_keys(asset)}


@tool(scene=False)
def copy_asset(editor: Editor, path: str, new_path: str) -> Keys:
    """Duplicate an asset file or a folder. The copy has its own guid or ids, and nothing refers to it yet.

    Args:
        path: The asset or folder.
        new_path: The copy's path, or for a file a folder to copy it into. End a new folder with /.
    """
    asset = editor.assets.get(path)
    return {"success": True, **asset_keys(asset.copy(new_path)), "sourcePath": asset.path}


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
        return {"success": True, **asset_keys(asset), **sub_asset_keys(asset.move_part(new_path))}
    opened = editor.open_scene_path
    moved = asset.move(new_path)
    if opened and is_at_or_below(opened, asset.path):
        editor.open_scene(moved.path + opened[len(asset.path) :])
    return {
        "success": True,
        **asset_keys(editor.assets.get(moved.path)),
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
        **asset_keys(asset),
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
        "references": [reference_keys(each) for each in found[offset : offset + limit]],
        "total": len(found),
        "totalFiles": len({each.path for each in found}),
        **page_keys(len(found), limit, offset),
        **verdict,
    }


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
        "dependencies": [asset_keys(each) | {"name": PurePosixPath(each.path).stem} for each in shown],
        "count": len(found),
        "unresolved": unresolved[:MOST_LISTED],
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
