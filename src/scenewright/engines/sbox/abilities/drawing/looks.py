"""What each kind of component draws, in its object's space."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from scenewright.engines.sbox.abilities.drawing.asset_cache import AssetCache
from scenewright.engines.sbox.abilities.drawing.materials import material
from scenewright.engines.sbox.abilities.drawing.models import ModelMesh, compiled_box, pieces
from scenewright.engines.sbox.abilities.drawing.polygon_mesh import polygon_mesh
from scenewright.engines.sbox.abilities.field_reading import color, listed, members, number, numbers
from scenewright.engines.sbox.hierarchy.nodes import Data, Node
from scenewright.engines.sbox.hierarchy.tree import Tree
from scenewright.errors import ToolError
from scenewright.features.viewing.sources import remembered
from scenewright.formats import shapes
from scenewright.formats.models.mesh import Mesh
from scenewright.render.items import GHOST, STAND_IN, WHITE, Item, Material, Rgba
from scenewright.render.text import lettering, wrapped
from scenewright.scene.abilities.drawing import Gap

IDENTITY = np.identity(4)

_MODEL_RENDERERS = ("ModelRenderer", "SkinnedModelRenderer")
_MARKER = shapes.sphere(6)
_UNKNOWN_MODEL = shapes.transformed(shapes.box((16, 16, 16)), IDENTITY + np.outer([0, 0, 8, 0], [0, 0, 0, 1]))
_CITIZEN = shapes.transformed(
    shapes.capsule(12, 72), np.array([[0.0, 0, 1, 0], [1, 0, 0, 0], [0, 1, 0, 36], [0, 0, 0, 1]])
)
_NOT_DRAWN = {
    **dict.fromkeys(("ParticleEffect", "LegacyParticleSystem"), "particle systems"),
    **dict.fromkeys(("Decal", "DecalRenderer"), "decals"),
    **dict.fromkeys(("ScreenPanel", "WorldPanel"), "UI panels"),
    **dict.fromkeys(("LineRenderer", "TrailRenderer"), "lines and trails"),
    "SpriteRenderer": "sprites",
    "Terrain": "terrains",
    "MapInstance": "maps",
}


def looks(library: AssetCache, tree: Tree, node: Node, components: Sequence[Node]) -> Iterator[Item | Gap]:
    """What an object draws. `components` are the object's enabled ones."""
    if node.gap:
        yield Gap("prefabs", node.gap, unsized=True)
        yield Item(_UNKNOWN_MODEL, (STAND_IN,), IDENTITY, node.id, guessed=True)
    has_renderer = any(each.current_type in _MODEL_RENDERERS for each in node.components)
    for component in components:
        kind, data = component.current_type, component.data
        # A Prop makes its own renderer when it has none.
        if kind in _MODEL_RENDERERS or (kind == "Prop" and not has_renderer and data.get("Model")):
            yield from model_looks(library, node.id, data, components)
        elif kind == "MeshComponent" and data.get("Mesh"):
            yield from _mapped(library, tree, component)
        elif kind == "TextRenderer":
            yield _text(node.id, data)
        elif kind in _NOT_DRAWN:
            yield Gap(_NOT_DRAWN[kind])
            if _NOT_DRAWN[kind] in ("particle systems", "sprites"):
                yield Item(_MARKER, (GHOST,), IDENTITY, node.id, guessed=True)


def model_looks(library: AssetCache, id: str, data: Data, beside: Sequence[Node] = ()) -> Iterator[Item | Gap]:
    if data.get("RenderType") == "ShadowsOnly":
        return
    tint, override = color(data.get("Tint")), library.named_by(data.get("MaterialOverride"))
    reference = library.named_by(data.get("Model")) or str(data.get("Model") or "models/dev/box.vmdl")
    try:
        found = pieces(library, reference, str(data.get("MaterialGroup") or ""))
    except ToolError as error:
        box = compiled_box(library, reference)
        sized = box or _sized_like(reference, beside)
        yield Gap("models", str(error) + " It shows as a box of its compiled size." * bool(box), unsized=box is None)
        yield Item(sized or _UNKNOWN_MODEL, _tinted((STAND_IN,), tint), IDENTITY, id, guessed=sized is None)
        return
    for piece in found:
        worn = ModelMesh(piece.mesh, (override,)) if override else piece
        yield from _dressed(library, id, worn, tint, data.get("RenderType") != "Off")


def _sized_like(reference: str, components: Sequence[Node]) -> Mesh | None:
    """A stand-in as large as the object's collider."""
    for each in components:
        at = IDENTITY + np.outer([*numbers(each.data.get("Center"), 0, 0, 0), 0], [0, 0, 0, 1])
        if each.current_type == "BoxCollider":
            return shapes.transformed(shapes.box(np.abs(numbers(each.data.get("Scale"), 50, 50, 50))), at)
        if each.current_type == "SphereCollider":
            return shapes.transformed(shapes.sphere(abs(number(each.data.get("Radius"), 32))), at)
    return _CITIZEN if reference.lower().startswith(("models/citizen/", "models/citizen_human/")) else None


def _dressed(library: AssetCache, id: str, piece: ModelMesh, tint: Rgba, casts_shadow: bool) -> Iterator[Item | Gap]:
    materials, gaps = _materials(library, piece.materials, tint)
    yield from gaps
    yield Item(piece.mesh, materials, IDENTITY, id, casts_shadow=casts_shadow)


@remembered
def _materials(library: AssetCache, references: tuple[str, ...], tint: Rgba) -> tuple[tuple[Material, ...], list[Gap]]:
    dressings = [material(library, reference) for reference in references]
    return _tinted([each for each, _gaps in dressings], tint), [gap for _each, gaps in dressings for gap in gaps]


def _tinted(materials: Sequence[Material], tint: Rgba) -> tuple[Material, ...]:
    if tint == WHITE:
        return tuple(materials)
    return tuple(
        replace(
            each,
            color=color((np.array(each.color) * tint).tolist()),
            blending="blend" if tint[3] < 1 and each.blending != "add" else each.blending,
        )
        for each in materials
    )


def _mapped(library: AssetCache, tree: Tree, component: Node) -> Iterator[Item | Gap]:
    id, data = component.object.id, component.data
    saved = members(data.get("Mesh"))
    try:
        mesh = polygon_mesh(library, tree, component)
    except ToolError as error:
        yield Gap("meshes", str(error), unsized=True)
        yield Item(_UNKNOWN_MODEL, (STAND_IN,), IDENTITY, id, guessed=True)
        return
    materials = tuple(
        library.named_by(each) or "materials/default.vmat" for each in listed(saved.get("Materials")) or [None]
    )
    if len(mesh.triangles):
        yield from _dressed(library, id, ModelMesh(mesh, materials), color(data.get("Color")), True)


def _text(id: str, data: Data) -> Item:
    scope = members(data.get("TextScope")) or data
    letters = lettering(tuple(wrapped(str(scope.get("Text") or ""), None)[0]), 0.5)
    em = number(scope.get("FontSize"), 32) * number(data.get("Scale"), 1)
    ink = color(scope.get("TextColor") or data.get("Color"))
    paint = Material(ink, letters.texture, blending="blend", lit=False, two_sided=True)
    return Item(shapes.rectangle((0, -letters.width * em, 0), (0, 0, letters.height * em)), (paint,), IDENTITY, id)
