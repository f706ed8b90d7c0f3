"""How the asset tools describe an asset, a usage and a page of a list."""

from datetime import UTC, datetime
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from scenewright import Asset, Editor
from scenewright.features.results import Keys
from scenewright.scene.records import AssetInfo

if TYPE_CHECKING:
    from scenewright.scene.abilities.assets import Reference

MOST_LISTED = 50
"""In a list that has no paging of its own."""


def asset_keys(asset: Asset | AssetInfo) -> Keys:
    return {"path": asset.path, "type": asset.type} | ({"guid": asset.guid} if asset.guid else {})


def sub_asset_keys(asset: Asset) -> Keys:
    """Of a sub-asset that is held by its id."""
    part = next((each for each in (asset.sub_assets() if asset.part else ()) if each.id == asset.part), None)
    return {"subAsset": {"name": part.name, "type": part.type, "id": part.id}} if part else {}


def detail_keys(editor: Editor, asset: Asset) -> Keys:
    library = editor.assets.raw
    keys = {"name": asset.name, **asset_keys(asset), "extension": PurePosixPath(asset.path).suffix}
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


def page_keys(total: int, limit: int, offset: int) -> Keys:
    return {"offset": offset, "limit": limit, "hasMore": offset + limit < total}


def reference_keys(reference: "Reference") -> Keys:
    holder = reference.holder()
    known = {"id": holder.id, "componentType": holder.component_type}
    keys = {"path": reference.path, "object": holder.object, "property": reference.property}
    return keys | {key: value for key, value in known.items() if value}
