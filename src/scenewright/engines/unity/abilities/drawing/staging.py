"""Walking a Unity scene into a stage. What an object draws is kept until one of its documents changes."""

from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from scenewright.engines.unity.abilities.drawing.asset_cache import AssetCache
from scenewright.engines.unity.abilities.drawing.canvases import Inherited, element_looks, handed_down
from scenewright.engines.unity.abilities.drawing.looks import IDENTITY, Look, Marker, Skin, looks, lower_lods, marker
from scenewright.engines.unity.abilities.drawing.meshes import skinned
from scenewright.engines.unity.abilities.drawing.posing import ClipValues, posed_view
from scenewright.engines.unity.abilities.drawing.scenery import camera_of, environment_of, light_of, render_settings
from scenewright.engines.unity.abilities.drawing.sorting import sort_axis, sorting_of
from scenewright.engines.unity.abilities.field_reading import Components, Fields
from scenewright.engines.unity.edits import poses
from scenewright.engines.unity.scene import UnityScene
from scenewright.engines.unity.ui_layout.solver import Layout
from scenewright.engines.unity.values.links import Key
from scenewright.formats.models.space import pose_matrix
from scenewright.render.items import Array, Item, Light
from scenewright.scene.abilities.drawing import Gap, Stage
from scenewright.scene.protocols import Scene
from scenewright.values import Vector2

_TOP = Inherited(IDENTITY)


@dataclass(slots=True)
class _Node:
    id: str
    active: bool
    is_ui: bool
    parts: Components | None = None
    """With all below, filled in once it is shown."""
    local: Array | None = None
    looks: list[Look] = field(default_factory=list)
    gaps: list[tuple[str, Gap]] = field(default_factory=list)
    lower_lods: set[Key] = field(default_factory=set)
    above: Inherited | None = None
    below: Inherited = _TOP
    items: list[Item] = field(default_factory=list)
    light: Light | None = None
    is_special: bool = False
    """Whether it has a light, camera, skin or levels of detail."""
    skins: dict[int, tuple[Array, Item]] = field(default_factory=dict)


class Stager:
    def __init__(self, library: AssetCache, scene: UnityScene) -> None:
        self.scene, self.generation = scene, library.generation
        self._library = library
        self._nodes: dict[Key, _Node] = {}
        self._owners: dict[int, Key] = {}
        """The object of each of the file's own documents that has been read."""
        self._revision = scene.view.file.revision
        self._screen = (0, 0)
        self._was_wrapped = False
        self._sequence = count()
        self._axis = sort_axis(library, scene.view)

    def stage(
        self,
        screen: tuple[int, int],
        shown: Key | None,
        posed: ClipValues,
        wrapper: Scene | None,
        only: set[str] | None = None,
    ) -> Stage:
        self._forget_changed(screen)
        if wrapper or self._was_wrapped:
            for node in self._nodes.values():
                node.local = node.above = None
        self._was_wrapped = wrapper is not None
        # A scene of our own, in which the clip's values show and UI is laid out for this screen.
        scene = copy(self.scene)
        scene.view = posed_view(self.scene.view, posed)
        layout = Layout(scene, Vector2(*screen))
        scene.view.layout = lambda: layout
        animated = [scene.view.owner(key) for key in posed]
        self._forget(animated)
        try:
            with np.errstate(all="ignore"):
                return self._walk(scene, layout, shown, wrapper, only)
        finally:
            self._forget(animated)

    def _forget_changed(self, screen: tuple[int, int]) -> None:
        view = self.scene.view
        changed = {file_id for file_id, revision in view.file.changed_at.items() if revision > self._revision}
        keys = [self._owners[file_id] for file_id in changed if file_id in self._owners]
        keys += [view.owner(each) for each in changed if (own := view.own(each)) and own.link("m_GameObject")]
        if not changed.isdisjoint(view.instances):
            keys += [key for key in self._nodes if isinstance(key, tuple) and key[0] in changed]
        self._forget(keys, all_ui=screen != self._screen)
        self._revision, self._screen = view.file.revision, screen

    def _forget(self, keys: Iterable[Key], *, all_ui: bool = False) -> None:
        view = self.scene.view
        for key in keys:
            node = self._nodes.pop(key, None)
            all_ui |= node.is_ui if node else view.exists(key) and poses.is_rect(view, key)
            if node and node.parts and node.parts.first("Grid") and view.exists(key):
                self._forget(view.walk(key))
        if all_ui:  # One element's size can move any other.
            self._nodes = {key: node for key, node in self._nodes.items() if not node.is_ui}

    def _walk(
        self, scene: UnityScene, layout: Layout, shown: Key | None, wrapper: Scene | None, only: set[str] | None
    ) -> Stage:
        view, nodes, settings = scene.view, self._nodes, render_settings(scene.view)
        stage = Stage(np.identity(3), 1, environment_of(self._library, settings))
        forced, special = set(view.lineage(shown)), []
        wanted = None if only is None else set(map(scene.key, only))
        pending = [(key, _TOP) for key in reversed(view.children(None))]
        while pending:
            key, above = pending.pop()
            if wanted is not None and key not in wanted:
                continue
            node = nodes.get(key) or self._meet(scene, key)
            if not (node.active or key in forced):
                continue
            if node.above is not above or (node.is_ui and above.canvas is None):
                self._place(scene, layout, key, node, above, wrapper)
            stage.items += node.items
            stage.gaps += node.gaps
            stage.worlds[node.id] = node.below.world
            if node.is_special:
                special.append(node)
            if children := view.children(key):
                pending += [(child, node.below) for child in reversed(children)]

        def world_of(key: Key) -> Array:
            known = stage.worlds.get(nodes[key].id) if key in nodes else None
            return pose_matrix(poses.world_pose(view, key)) if known is None else known

        has_sky = settings is None or settings.target("m_SkyboxMaterial") is not None
        for node in special:
            stage.lights += [replace(node.light, id=node.id)] if node.light else []
            if node.parts and (camera := node.parts.first("Camera")):
                stage.cameras.append(camera_of(node.id, camera, node.below.world, has_sky))
            stage.items += self._skins(node, world_of)
        if distant := {scene.ids.of(key) for node in special for key in node.lower_lods if key != shown}:
            stage.items = [item for item in stage.items if item.id not in distant]
        return stage

    def _meet(self, scene: UnityScene, key: Key) -> _Node:
        if isinstance(key, int):
            self._owners[key] = key
        is_active = Fields(scene.view, key).number("m_IsActive", 1) != 0
        node = self._nodes[key] = _Node(scene.ids.of(key), is_active, poses.is_rect(scene.view, key))
        return node

    def _read(self, scene: UnityScene, key: Key, node: _Node) -> Components:
        parts = node.parts = Components(scene.view, key)
        self._owners.update((each.key, key) for _name, each in parts.every if isinstance(each.key, int))
        layer = int(Fields(scene.view, key).number("m_Layer")) % 32
        node.looks = [_on_layer(each, layer) for each in looks(self._library, node.id, parts)]
        if cause := scene.source_gap(key):
            node.looks += [Gap("prefabs and models", cause, unsized=True), marker(node.id)]
        node.lower_lods = lower_lods(parts)
        has_skin = any(isinstance(each, Skin) for each in node.looks)
        node.is_special = bool(has_skin or node.lower_lods or parts.first("Light") or parts.first("Camera"))
        return parts

    def _place(
        self, scene: UnityScene, layout: Layout, key: Key, node: _Node, above: Inherited, wrapper: Scene | None
    ) -> None:
        parts = node.parts or self._read(scene, key, node)
        if node.local is None:
            pose = wrapper.pose(node.id) if wrapper and not node.is_ui else poses.pose_in_parent(scene.view, key)
            node.local = pose_matrix(replace(pose, rotation=pose.rotation.normalized))
        is_screen = node.is_ui and parts.first("Canvas") and layout.screen_canvas(key)
        world = pose_matrix(poses.world_pose(scene.view, key)) if is_screen else above.world @ node.local
        if node.above is above and np.array_equal(world, node.below.world):
            return
        below, axis = replace(above, world=world), self._axis
        if group := parts.enabled("SortingGroup"):
            below = replace(below, group=(*above.group, *sorting_of(self._library, group), -float(world[:3, 3] @ axis)))
        node.items, found = [], node.looks
        for look in found:
            if isinstance(look, Item):
                matrix = world if look.matrix is IDENTITY else world @ look.matrix
                order = (*below.group, *look.order[:2], -float(matrix[:3, 3] @ axis))
                node.items.append(replace(look, matrix=matrix, order=order))
            elif isinstance(look, Marker):
                node.items.append(
                    replace(look.item, matrix=look.item.matrix + np.outer([*world[:3, 3], 0], IDENTITY[3]))
                )
        if node.is_ui:
            below = handed_down(self._library, layout, key, parts, below)
            drawn = list(element_looks(self._library, layout, key, node.id, below, above.mask, self._sequence))
            node.items += [each for each in drawn if isinstance(each, Item)]
            found = [*found, *drawn]
        node.gaps = [(node.id, each) for each in found if isinstance(each, Gap)]
        light = parts.enabled("Light")
        node.above, node.below, node.light = above, below, light_of(self._library, light, world) if light else None

    def _skins(self, node: _Node, world_of: Callable[[Key], Array]) -> list[Item]:
        own = node.below.world
        for index, skin in enumerate(node.looks):
            if isinstance(skin, Skin):
                pairs = zip(skin.bones, skin.mesh.clusters, strict=True)
                bones = np.array(
                    [world_of(key) if key else own @ np.linalg.pinv(each.mesh_to_bone) for key, each in pairs]
                )
                if index not in node.skins or not np.array_equal(node.skins[index][0], bones):
                    node.skins[index] = bones, replace(skin.item, geometry=skinned(skin.mesh, bones, own))
        return [item for _bones, item in node.skins.values()]


def _on_layer(look: Look, layer: int) -> Look:
    if not layer or isinstance(look, Gap):
        return look
    return replace(look, layer=layer) if isinstance(look, Item) else replace(look, item=replace(look.item, layer=layer))
