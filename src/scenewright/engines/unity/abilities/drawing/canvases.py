"""What an object takes from those above it, and the items of a UI element."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from scenewright.engines.unity.abilities.drawing.asset_cache import AssetCache
from scenewright.engines.unity.abilities.drawing.graphics import graphic_looks
from scenewright.engines.unity.abilities.drawing.sorting import sorting_of
from scenewright.engines.unity.abilities.drawing.sprites import flat_rectangle
from scenewright.engines.unity.abilities.field_reading import Components, Fields
from scenewright.engines.unity.scripts import is_a
from scenewright.engines.unity.ui_layout.solver import Layout
from scenewright.engines.unity.values.links import Key
from scenewright.formats.models.space import pose_matrix
from scenewright.frozen import frozen
from scenewright.render.bounds import moved
from scenewright.render.items import Array, Item
from scenewright.scene.abilities.drawing import Gap
from scenewright.values import Pose, Vector3


@frozen
class Canvas:
    order: tuple[float, float]
    on_screen: bool
    layer: int
    enabled: bool = True
    to_screen: Array | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True, eq=False)
class Inherited:
    world: Array
    group: tuple[float, ...] = ()
    """The order of the sorting groups that it is in."""
    canvas: Canvas | None = None
    alpha: float = 1
    mask: Array | None = None


def _rectangle(layout: Layout, key: Key) -> tuple[Array, Array]:
    element = layout.element(key)
    assert element is not None
    size = np.nan_to_num(np.array([*element.size], float)).clip(-1e9, 1e9)
    return -size * [*element.pivot], size


def handed_down(library: AssetCache, layout: Layout, key: Key, parts: Components, inherited: Inherited) -> Inherited:
    """What an element's children inherit, with what its canvas, group and mask add."""
    canvas = inherited.canvas
    if own := parts.first("Canvas"):
        if canvas is None:
            screen = layout.screen_canvas(key)
            is_overlay = screen is not None and layout.camera_plane(screen) is None
            canvas = Canvas(sorting_of(library, own), is_overlay, int(Fields(own.view, key).number("m_Layer")) % 32)
            if screen is not None and not is_overlay and np.isfinite(inherited.world).all():
                overlay = Pose(Vector3(*layout.screen / 2), scale=Vector3(1, 1, 1) * layout.scale_factor(key))
                canvas = replace(canvas, to_screen=pose_matrix(overlay) @ np.linalg.pinv(inherited.world))
        elif own.number("m_OverrideSorting"):
            canvas, inherited = replace(canvas, order=sorting_of(library, own)), replace(inherited, mask=None)
        inherited = replace(inherited, canvas=replace(canvas, enabled=canvas.enabled and own.enabled))
    elif (
        canvas is None
        and parts.first("CanvasRenderer")
        and layout.root_canvas(key) is None
        and parts.every[0][1].view.file.is_prefab
    ):
        # The editor shows a prefab of loose UI on a canvas of its own.
        inherited = replace(inherited, canvas=Canvas((0, 0), False, 0))
    if group := parts.enabled("CanvasGroup"):
        above = 1 if group.number("m_IgnoreParentGroups") else inherited.alpha
        inherited = replace(inherited, alpha=above * group.number("m_Alpha", 1))
    if layout.components.enabled(key, "RectMask2D") or layout.components.enabled(key, "Mask"):
        corners = moved(flat_rectangle(*_rectangle(layout, key)).positions.astype(float), inherited.world)[None]
        inherited = replace(
            inherited, mask=corners if inherited.mask is None else np.concatenate([inherited.mask, corners])
        )
    return inherited


def element_looks(
    library: AssetCache, layout: Layout, key: Key, id: str, own: Inherited, mask: Array | None, sequence: Iterator[int]
) -> Iterator[Item | Gap]:
    graphic, stencil = (layout.components.enabled(key, name) for name in ("Graphic", "Mask"))
    if graphic is None or own.alpha <= 0 or (stencil and not stencil.number("m_ShowMaskGraphic", 1)):
        return
    canvas = own.canvas
    if is_a(graphic.known, "TextMeshPro"):
        canvas = Canvas(
            (0, graphic.number("_SortingOrder")), False, int(Fields(graphic.view, key).number("m_Layer")) % 32
        )
    if canvas is None or not canvas.enabled:
        return
    for look in graphic_looks(library, layout, graphic, *_rectangle(layout, key)):
        if isinstance(look, Gap):
            yield look
            continue
        mesh, paint = look
        faded = replace(paint, color=(*paint.color[:3], paint.color[3] * own.alpha))
        order = (*canvas.order, 0, next(sequence))
        yield Item(
            mesh,
            (faded,),
            own.world,
            id,
            order,
            layer=canvas.layer,
            on_screen=canvas.on_screen,
            mask=mask,
            to_screen=canvas.to_screen,
        )
