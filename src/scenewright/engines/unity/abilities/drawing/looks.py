"""What each kind of renderer draws, in its object's space."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from scenewright.engines.unity.abilities.drawing.asset_cache import AssetCache
from scenewright.engines.unity.abilities.drawing.labels import text_mesh_label
from scenewright.engines.unity.abilities.drawing.materials import dressed
from scenewright.engines.unity.abilities.drawing.meshes import mesh_of, primitive
from scenewright.engines.unity.abilities.drawing.sorting import sorting_of
from scenewright.engines.unity.abilities.drawing.sprites import art_at, flat_rectangle, whole_quad
from scenewright.engines.unity.abilities.drawing.terrain import terrain_at
from scenewright.engines.unity.abilities.drawing.tiles import tilemap_looks
from scenewright.engines.unity.abilities.field_reading import Address, Components, Fields, listed, member
from scenewright.engines.unity.values.links import Key, Link
from scenewright.errors import ToolError
from scenewright.formats.models.mesh import Mesh
from scenewright.frozen import frozen
from scenewright.render.items import FLAT_STAND_IN, GHOST, STAND_IN, Array, Item, Material
from scenewright.scene.abilities.drawing import Gap

IDENTITY = np.identity(4)

_SHADOWS_ONLY, _TILED = 3, 2
_UNSEEN = Material((0, 0, 0, 0), blending="blend")
_BARE_GROUND = Material((0.5, 0.56, 0.42, 1), striped=True)
_NOT_DRAWN = {
    **dict.fromkeys(("LineRenderer", "TrailRenderer"), "lines and trails"),
    "VisualEffect": "particle systems",
    "SpriteShapeRenderer": "sprite shapes",
    "SpriteMask": "sprite masks",
    "Projector": "projectors",
    **dict.fromkeys(("UIDocument", "PanelRenderer"), "UI Toolkit documents"),
}
_UI_DOCUMENT = Address("0000000000000000e000000000000000", 19102)


@frozen
class Marker:
    """A stand-in of no known size, which keeps its own whatever its object's scale."""

    item: Item


@frozen
class Skin:
    item: Item
    mesh: Mesh
    bones: list[Key | None]
    """For each of the mesh's clusters, the object that moves it."""


Look = Item | Gap | Marker | Skin


def marker(id: str, material: Material = STAND_IN) -> Marker:
    return Marker(
        Item(primitive("Cube" if material is STAND_IN else "Sphere"), (material,), _box(0, 0.4), id, guessed=True)
    )


def _box(center: Array | float, size: Array | float) -> Array:
    box = IDENTITY.copy()
    box[:3, :3] *= size
    box[:3, 3] = center
    return box


def looks(library: AssetCache, id: str, parts: Components) -> Iterator[Look]:
    for saved_as, component in parts.every:
        is_document = saved_as == "MonoBehaviour" and component.target("m_Script") == _UI_DOCUMENT
        name = "UIDocument" if is_document else saved_as
        if (name.endswith("Renderer") or name == "Terrain" or name in _NOT_DRAWN) and component.enabled:
            try:
                yield from _looks_of(library, id, name, component, parts)
            except ToolError as error:
                yield from _stand_in(id, name, component, parts, str(error))


def _looks_of(library: AssetCache, id: str, name: str, renderer: Fields, parts: Components) -> Iterator[Look]:
    holder = (
        renderer if name == "SkinnedMeshRenderer" else parts.first("MeshFilter") if name == "MeshRenderer" else None
    )
    if name == "MeshRenderer" and (text := parts.first("TextMesh")):
        if drawn := text_mesh_label(text).drawn(library, np.zeros(2), np.zeros(2)):
            yield Item(drawn[0], drawn[1:], IDENTITY, id, sorting_of(library, renderer))
    elif holder and (mesh := mesh_of(library, holder, parts)) and len(mesh.triangles):
        yield from _mesh(library, id, mesh, renderer)
    elif name == "SpriteRenderer":
        yield from _sprite(library, id, renderer)
    elif name == "TilemapRenderer" and (tilemap := parts.first("Tilemap")):
        yield from tilemap_looks(library, id, tilemap, renderer)
    elif name == "Terrain" and isinstance(data := renderer.target("m_TerrainData"), Address):
        yield Item(terrain_at(library, data), (_BARE_GROUND,), IDENTITY, id)
        yield Gap("terrains", "A terrain is drawn without its textures, trees and grass.")
    elif name == "ParticleSystemRenderer" and (system := parts.first("ParticleSystem")):
        yield Gap("particle systems")
        if system.number("playOnAwake") and system.number("looping"):
            yield marker(id, GHOST)
    elif name in _NOT_DRAWN:
        yield Gap(_NOT_DRAWN[name])


def _mesh(library: AssetCache, id: str, mesh: Mesh, renderer: Fields) -> Iterator[Look]:
    shadows, targets = renderer.number("m_CastShadows", 1), listed(renderer.raw("m_Materials"))
    if shadows == _SHADOWS_ONLY or not targets:
        return
    materials, gaps = dressed(library, tuple(map(renderer.resolve, targets)))
    yield from gaps
    if mesh.slots.max() >= len(materials):  # Unity leaves out a submesh that has no material.
        materials = (*materials, _UNSEEN)
    item = Item(mesh, materials, IDENTITY, id, sorting_of(library, renderer), casts_shadow=shadows != 0)
    view, links = renderer.view, listed(renderer.raw("m_Bones")) if mesh.clusters else []
    bones = [view.owner(each.key) if isinstance(each, Link) and view.exists(each.key) else None for each in links]
    yield Skin(item, mesh, bones) if any(bones) and len(bones) == len(mesh.clusters) else item


def _sprite(library: AssetCache, id: str, renderer: Fields) -> Iterator[Item]:
    if target := renderer.target("m_Sprite"):
        art, mode = art_at(library, target), renderer.number("m_DrawMode")
        size = renderer.vector("m_Size", 1, 1)
        mesh = art.quads(-art.pivot * size, size, tiled=mode == _TILED) if mode else whole_quad(library, art)
        flip = np.diag([-1 if renderer.number(name) else 1.0 for name in ("m_FlipX", "m_FlipY")] + [1, 1])
        if len(mesh.triangles):
            yield Item(
                mesh, (art.paint(renderer.color("m_Color")),), flip, id, sorting_of(library, renderer), flat=True
            )


def _stand_in(id: str, name: str, renderer: Fields, parts: Components, cause: str) -> Iterator[Look]:
    if name == "SpriteRenderer":
        size = renderer.vector("m_Size", 1, 1)
        yield Gap("sprites", cause, unsized=True)
        paint = replace(FLAT_STAND_IN, color=tuple(np.array(FLAT_STAND_IN.color) * renderer.color("m_Color")))
        yield Item(
            flat_rectangle(-size / 2, size), (paint,), IDENTITY, id, (0, renderer.number("m_SortingOrder")), flat=True
        )
        return
    yield Gap({"Terrain": "terrains", "TilemapRenderer": "tilemaps"}.get(name, "meshes"), cause, unsized=True)
    if box := parts.first("BoxCollider"):
        yield Item(
            primitive("Cube"), (STAND_IN,), _box(box.vector("m_Center", 0, 0, 0), box.vector("m_Size", 1, 1, 1)), id
        )
    else:
        yield marker(id)


def lower_lods(parts: Components) -> set[Key]:
    """The objects that a LODGroup shows only from afar."""
    group = parts.enabled("LODGroup")
    if group is None:
        return set()
    levels = [
        {
            group.view.owner(link.key)
            for each in listed(member(level, "renderers"))
            if isinstance(link := member(each, "renderer"), Link) and group.view.exists(link.key)
        }
        for level in listed(group.raw("m_LODs"))
    ]
    return set().union(*levels[1:]).difference(*levels[:1])
