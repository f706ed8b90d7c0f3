"""Where each RectTransform ends up, after canvas scaling, layout groups, fitters and sliders.

Unity saves most values that it drives as zero, so they must be worked out. Only what an element depends on is: its
ancestors, and the children of groups. Widths never wait for heights, as in Unity.
"""

from collections.abc import Callable, Container
from dataclasses import replace
from functools import partial
from itertools import takewhile

from scenewright.engines.unity.project.expanded_file import ExpandedFile
from scenewright.engines.unity.scripts import is_a
from scenewright.engines.unity.ui_layout.canvases import SCREEN, Plane, fills_screen, plane_of, scale_factor
from scenewright.engines.unity.ui_layout.controls import driven_anchors
from scenewright.engines.unity.ui_layout.groups import Child, ChildSpan, Grid, Line
from scenewright.engines.unity.ui_layout.image_size import image_size
from scenewright.engines.unity.ui_layout.text_size import text_size
from scenewright.engines.unity.ui_layout.ui_components import WIDTH_OR_HEIGHT, Components, SavedComponent, Sizes, X, Y
from scenewright.engines.unity.values.links import Key
from scenewright.frozen import frozen
from scenewright.values import Vector2

_GRIDS_MAY_FILL, _GRIDS_SURELY_FILL = (2020, 3, 0), (6000, 0, 0)
_TEXT_ESTIMATE = "Text is measured as Liberation Sans, without kerning or auto-sizing."
_DEEPEST_GROUPS = 40
_WIDTH_SETS_HEIGHT, _HEIGHT_SETS_WIDTH, _FIT_IN_PARENT, _ENVELOP_PARENT = 1, 2, 3, 4


@frozen
class Element:
    size: Vector2
    pivot: Vector2
    position: Vector2
    """Of its pivot, from its parent's pivot."""
    anchor: Vector2
    """The point that its saved anchored position counts from, likewise."""
    stretch: Vector2
    """The part of its size that its saved anchors give it."""
    estimates: frozenset[str]


@frozen
class _Span:
    size: float = 0
    pivot: float = 0.5
    position: float = 0
    estimates: frozenset[str] = frozenset()


class Layout:
    """A layout, good until the scene changes. An inactive element is laid out as it would be once shown."""

    def __init__(self, scene: ExpandedFile, screen: Vector2 = SCREEN) -> None:
        self.screen = screen
        self.components = Components(scene)
        self._scene, self._view = scene, scene.view
        self._spans: dict[tuple[Key, int], _Span] = {}
        self._slots: dict[tuple[Key, int], tuple[dict[Key, ChildSpan], frozenset[str]]] = {}
        self._needs: dict[tuple[Key, int], tuple[Sizes, frozenset[str]]] = {}
        self._root_canvases: dict[Key | None, Key | None] = {None: None}
        self._depth = 0

    def element(self, key: Key) -> Element | None:
        """An object as laid out, or None if it has no RectTransform."""
        if (rect := self._rect(key)) is None:
            return None
        # From the top, so that a deep hierarchy needs no deep recursion.
        for each in self._unknown_lineage(key, self._spans, lambda above: (above, Y)):
            self._span(each, X)
            self._span(each, Y)
        x, y = self._span(key, X), self._span(key, Y)
        anchor, stretch = zip(*(self._anchoring(key, axis, *_anchors(rect, axis)) for axis in (X, Y)), strict=True)
        return Element(
            Vector2(x.size, y.size),
            Vector2(x.pivot, y.pivot),
            Vector2(x.position, y.position),
            Vector2(*anchor),
            Vector2(*stretch),
            x.estimates | y.estimates,
        )

    def root_canvas(self, key: Key) -> Key | None:
        """The outermost canvas that an object is on, or is."""
        for each in self._unknown_lineage(key, self._root_canvases, lambda above: above):
            own = each if self.components.all(each, "Canvas") else None
            self._root_canvases[each] = self._root_canvases[self._view.parent(each)] or own
        return self._root_canvases[key]

    def screen_canvas(self, key: Key) -> SavedComponent | None:
        """The object's Canvas, if the screen gives it its size and place."""
        canvases = self.components.all(key, "Canvas")
        return canvases[0] if canvases and fills_screen(canvases[0]) and self.root_canvas(key) == key else None

    def scale_factor(self, canvas: Key) -> float:
        """Pixels per unit of a canvas that fills the screen."""
        return scale_factor(self.components.enabled(canvas, "CanvasScaler"), self.screen)

    def camera_plane(self, canvas: SavedComponent) -> Plane | None:
        """The plane of a canvas. None for an overlay, which a canvas is too without a camera."""
        owner = canvas.object_at("m_Camera")
        # A camera on a canvas would need that canvas's place to find its own.
        cameras = self.components.all(owner, "Camera") if owner and self.root_canvas(owner) is None else []
        return plane_of(canvas, cameras[0]) if cameras else None

    def placer(self, key: Key) -> SavedComponent | None:
        """The component that decides an element's position, whatever is saved."""
        if self._rect(key) is None:
            return None
        fitter = self.components.enabled(key, "AspectRatioFitter")
        if fitter and fitter.number("m_AspectMode") >= _FIT_IN_PARENT:
            return fitter
        return self.screen_canvas(key) or self._group_of(key)

    def _unknown_lineage(self, key: Key, known: Container[object], entry: Callable[[Key], object]) -> list[Key]:
        return list(takewhile(lambda each: entry(each) not in known, self._view.lineage(key)))[::-1]

    def _rect(self, key: Key) -> SavedComponent | None:
        return next(iter(self.components.all(key, "RectTransform")), None)

    def _group_of(self, key: Key) -> SavedComponent | None:
        group = self.components.enabled(self._view.parent(key), "LayoutGroup")
        return group if group and self._is_arranged(key) else None

    def _is_arranged(self, key: Key) -> bool:
        ignores = [each.number("m_IgnoreLayout") for each in self.components.all(key, "LayoutElement")]
        is_active = self._view.text(key, "m_IsActive") != "0"
        return is_active and self._rect(key) is not None and not (ignores and all(ignores))

    # Sizes and positions

    def _span(self, key: Key, axis: int) -> _Span:
        if (key, axis) not in self._spans:
            rect = self._rect(key)
            # What an element needs can depend on its own size, which is then the saved one.
            self._spans[key, axis] = _Span(rect.along("m_SizeDelta", axis) if rect else 0)
            if self.screen_canvas(key):
                self._spans[key, axis] = _Span(tuple(self.screen)[axis] / self.scale_factor(key))
            elif rect:
                self._spans[key, axis] = self._placed(key, rect, axis)
        return self._spans[key, axis]

    def _room(self, key: Key, axis: int) -> _Span:
        parent = self._view.parent(key)
        if parent is not None:
            return self._span(parent, axis)
        is_loose = self._view.file.is_prefab and not self.components.all(key, "Canvas")
        return _Span(tuple(self.screen)[axis] if is_loose else 0)

    def _anchoring(self, key: Key, axis: int, low: float, high: float, pivot: float) -> tuple[float, float]:
        """The point that an anchored position counts from, and the size that anchors give."""
        room = self._room(key, axis)
        return room.size * (low + (high - low) * pivot - room.pivot), room.size * (high - low)

    def _placed(self, key: Key, rect: SavedComponent, axis: int) -> _Span:
        room = self._room(key, axis)
        estimates = set(room.estimates)
        low, high, pivot = _anchors(rect, axis)
        low, high = driven_anchors(self.components, self._view, key, axis, estimates) or (low, high)
        anchor, stretch = self._anchoring(key, axis, low, high, pivot)
        size, position = stretch + rect.along("m_SizeDelta", axis), anchor + rect.along("m_AnchoredPosition", axis)
        if (group := self._group_of(key)) and (slot := self._slot(group, key, axis, estimates)):
            size = slot.size
            inset = slot.start + size * slot.scale * (pivot if axis == X else 1 - pivot)
            position = (inset if axis == X else room.size - inset) - room.size * room.pivot
        span = _Span(self._fitted(key, axis, size, estimates), pivot, position, frozenset(estimates))
        return self._in_proportion(key, axis, span)

    def _fitted(self, key: Key, axis: int, size: float, estimates: set[str]) -> float:
        fitter = self.components.enabled(key, "ContentSizeFitter")
        mode = fitter.number(("m_HorizontalFit", "m_VerticalFit")[axis]) if fitter else 0
        if not mode:
            return size
        needs = self._needs_of(key, axis, estimates)
        return needs.least if mode == 1 else needs.preferred

    def _in_proportion(self, key: Key, axis: int, span: _Span) -> _Span:
        fitter = self.components.enabled(key, "AspectRatioFitter")
        if fitter is None or (ratio := fitter.number("m_AspectRatio")) <= 0:
            return span
        mode, from_other = fitter.number("m_AspectMode"), ratio if axis == X else 1 / ratio
        if mode == (_HEIGHT_SETS_WIDTH, _WIDTH_SETS_HEIGHT)[axis]:
            return replace(span, size=self._span(key, 1 - axis).size * from_other)
        if mode not in (_FIT_IN_PARENT, _ENVELOP_PARENT):
            return span
        sizes = (self._room(key, axis).size, self._room(key, 1 - axis).size * from_other)
        anchor = self._anchoring(key, axis, 0, 1, span.pivot)[0]
        return replace(span, size=min(sizes) if mode == _FIT_IN_PARENT else max(sizes), position=anchor)

    # Groups

    def _slot(self, group: SavedComponent, key: Key, axis: int, estimates: set[str]) -> ChildSpan | None:
        owner = self._view.owner(group.key)
        if (owner, axis) not in self._slots:
            own: set[str] = set()
            children, room = self._arranged(owner), self._span(owner, axis).size
            slots: list[ChildSpan] = []
            if is_a(group.known, "GridLayoutGroup"):
                grid = Grid(group, axis)
                place = partial(grid.slots, len(children), room, self._span(owner, X if grid.fills_rows else Y).size)
                version = self._scene.project.settings.version
                slots = place(fills_every_line=version >= _GRIDS_SURELY_FILL)
                if _GRIDS_MAY_FILL <= version < _GRIDS_SURELY_FILL and slots != place(fills_every_line=True):
                    own.add("Some editors of this year move a grid's last cells so that no fixed line stays empty.")
            elif is_a(group.known, "HorizontalOrVerticalLayoutGroup"):
                line = Line(group, axis)
                slots = line.slots([self._child(each, line, axis, own) for each in children], room)
            else:
                own.add(f"{group.known.name} arranges its children in code, so their saved places are shown.")
            self._slots[owner, axis] = dict(zip(children, slots, strict=False)), frozenset(own)
        found, reasons = self._slots[owner, axis]
        estimates |= reasons
        return found.get(key)

    def _arranged(self, key: Key) -> list[Key]:
        return [each for each in self._view.children(key) if self._is_arranged(each)]

    def _child(self, key: Key, line: Line, axis: int, estimates: set[str]) -> Child:
        rect = self._rect(key)
        assert rect is not None
        scale = rect.along("m_LocalScale", axis, 1) if line.uses_scale else 1
        if line.controls_size:
            return Child(self._needs_of(key, axis, estimates), scale)
        size = self._fitted(key, axis, rect.along("m_SizeDelta", axis), estimates)
        return Child(Sizes(size, size, 0), scale)

    def _needs_of(self, key: Key, axis: int, estimates: set[str]) -> Sizes:
        if self._depth > _DEEPEST_GROUPS:
            estimates.add(f"Groups nested more than {_DEEPEST_GROUPS} deep are not measured.")
            return Sizes(0, 0, 0)
        if (key, axis) not in self._needs:
            own: set[str] = set()
            self._depth += 1
            ranked = [
                (each.number("m_LayoutPriority", 1) if is_a(each.known, "LayoutElement") else 0, asked)
                for each in self.components.all(key)
                if each.is_enabled and (asked := self._asked_by(each, key, axis, own))
            ]
            self._depth -= 1
            least, preferred, flexible = (
                max(((rank, asked[part]) for rank, asked in ranked if asked[part] >= 0), default=(0, 0))[1]
                for part in range(3)
            )
            is_settled = any(rank > 0 and asked.preferred >= 0 for rank, asked in ranked)
            self._needs[key, axis] = (
                Sizes(least, max(least, preferred), flexible),
                frozenset(() if is_settled else own),
            )
        needs, reasons = self._needs[key, axis]
        estimates |= reasons
        return needs

    def _asked_by(self, component: SavedComponent, key: Key, axis: int, estimates: set[str]) -> Sizes | None:
        known = component.known
        if is_a(known, "LayoutElement"):
            side = WIDTH_OR_HEIGHT[axis]
            return Sizes(*(component.number(f"m_{part}{side}", -1) for part in ("Min", "Preferred", "Flexible")))
        if is_a(known, "HorizontalOrVerticalLayoutGroup"):
            line = Line(component, axis)
            return line.needs([self._child(each, line, axis, estimates) for each in self._arranged(key)])
        if is_a(known, "GridLayoutGroup"):
            return Grid(component, axis).needs(len(self._arranged(key)), self._span(key, X).size if axis == Y else 0)
        if is_a(known, "Text") or is_a(known, "TMP_Text"):
            estimates.add(_TEXT_ESTIMATE)
            return Sizes(0, text_size(component, self._span(key, X).size if axis == Y else None)[axis], -1)
        if is_a(known, "Image"):
            scaler = self.components.enabled(self.root_canvas(key), "CanvasScaler")
            per_unit = scaler.number("m_ReferencePixelsPerUnit", 100) if scaler else 100
            return Sizes(0, image_size(self._scene.project, component, estimates)[axis] * per_unit, -1)
        return None


def _anchors(rect: SavedComponent, axis: int) -> tuple[float, float, float]:
    return rect.along("m_AnchorMin", axis), rect.along("m_AnchorMax", axis), rect.along("m_Pivot", axis)
