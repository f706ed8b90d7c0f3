"""Tile assets: their names in a legend, and what a cell holds once one is painted on it."""

from scenewright.engines.unity import catalogue
from scenewright.engines.unity.abilities.sprites.rule_tiles import Rules, rules_of
from scenewright.engines.unity.documents.data import Raw, is_reference, reference
from scenewright.engines.unity.documents.document import file_id_of, references_in
from scenewright.engines.unity.documents.file import UnityFile
from scenewright.engines.unity.documents.shape import as_unity_saves
from scenewright.engines.unity.fields.asset_references import ANYTHING, AssetReferences
from scenewright.engines.unity.project import Project
from scenewright.engines.unity.scripts import PackageClass, is_a, may_be
from scenewright.engines.unity.values.field_types import FieldType
from scenewright.errors import InvalidArgument
from scenewright.frozen import frozen
from scenewright.regexes import regex

_UNRESOLVED = regex(r"missing:([0-9a-f]{32})?#(-?[0-9]+)")
_SPRITE_FIELDS = ("m_Sprite", "m_DefaultSprite", "m_Sprites", "m_AnimatedSprites", "Sprites")
_LOCK_TRANSFORM = 2


@frozen
class TileLook:
    sprite: Raw
    color: Raw
    matrix: Raw
    game_object: Raw
    flags: int
    collider_type: int
    is_scripted: bool
    """Whether its own code picks the sprite, as a rule tile's does from its neighbours."""
    rules: Rules | None
    """How it picks, where that can be told from its file."""


def tile_name(project: Project, saved: Raw | None) -> str:
    if not is_reference(saved):
        return "missing:#0"
    assert saved is not None
    path = project.index.path_of(saved["guid"]) if "guid" in saved else None
    found = path and project.contents.object(path, file_id_of(saved))
    if not found:
        return f"missing:{saved.get('guid', '')}#{saved['fileID']}"
    return str(path) if found.is_main else f"{path}#{found.file_id}"


def tile_reference(project: Project, name: str) -> Raw:
    if _UNRESOLVED.fullmatch(name):
        raise InvalidArgument(f"The tile {name} is not in the project, so it cannot be painted on more cells.")
    return AssetReferences(project).by_path(name, ANYTHING)


def look_of(project: Project, tile: Raw) -> TileLook:
    shown = AssetReferences(project).show(tile, FieldType("reference", ANYTHING))
    path = shown.get("path", "")
    document = None
    if tile["type"] == "2" and project.files.stamp(path):
        document = project.files.load(path, UnityFile).documents.get(file_id_of(tile))
    known = project.scripts.class_of(document) if document else None
    body = document.body if document else {}
    # Without its source, a script is taken for a tile if it saves sprites as tiles do.
    has_sprites = any(name in body for name in _SPRITE_FIELDS)
    if known is None or not (is_a(known, "TileBase") or (may_be(known, "TileBase") and has_sprites)):
        raise InvalidArgument(
            f"{path} is a {shown['type']}, not a tile. asset_search with type TileBase finds the project's tiles, "
            "and create_asset with type Tile and a sprite makes one."
        )
    is_scripted = known.name != "Tile"
    plain = catalogue.required("Tile").template(project.settings.version) | ({} if is_scripted else body)
    sprites = (each for name in _SPRITE_FIELDS for each in _in_order(body.get(name, "")) if "guid" in each)
    collider = next(
        (body[name] for name in ("m_DefaultColliderType", "m_TileColliderType", "m_ColliderType") if name in body), "1"
    )
    with as_unity_saves(f"The tile {path}"):
        return TileLook(
            next(sprites, reference()),
            plain["m_Color"],
            plain["m_Transform"],
            plain["m_InstancedGameObject"],
            _LOCK_TRANSFORM if is_scripted else int(plain["m_Flags"]),
            int(collider),
            is_scripted,
            rules_of(known.name, body) if isinstance(known, PackageClass) else None,
        )


def _in_order(value: Raw) -> list[Raw]:
    return list(references_in(value))[::-1]
