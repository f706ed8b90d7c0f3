"""Walking an s&box scene into a stage. What an object draws is kept until its saved data changes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from scenewright.engines.sbox.abilities.drawing.asset_cache import AssetCache
from scenewright.engines.sbox.abilities.drawing.looks import IDENTITY, looks, model_looks
from scenewright.engines.sbox.abilities.field_reading import color, number
from scenewright.engines.sbox.edits import poses
from scenewright.engines.sbox.engine import SboxEngine
from scenewright.engines.sbox.hierarchy.nodes import Data, Node
from scenewright.engines.sbox.hierarchy.tree import Tree
from scenewright.engines.sbox.space import to_world
from scenewright.engines.sbox.values.asset_paths import asset_type
from scenewright.engines.sbox.values.scalars import tags_in
from scenewright.errors import InvalidArgument
from scenewright.features.viewing.sources import image_item
from scenewright.formats.models.space import pose_matrix
from scenewright.render.camera import Camera
from scenewright.render.items import Array, Environment, Gradient, Item, Light
from scenewright.scene import lookup
from scenewright.scene.abilities.drawing import GameCamera, Gap, Stage
from scenewright.scene.protocols import Scene
from scenewright.values import Pose

_AXES = np.array([[0.0, -1, 0], [0, 0, 1], [1, 0, 0]])
_METRE = 39.37
_ORIGIN = Pose()
_SCENERY = ("DirectionalLight", "PointLight", "SpotLight", "AmbientLight", "SkyBox2D", "CameraComponent")


@dataclass(slots=True)
class _Kept:
    saved: list[Data]
    """Copies of the object's data and its components'."""
    active: bool
    looks: list[Item | Gap] | None = None
    scenery: list[Node] = field(default_factory=list)
    above: Pose | None = None
    world: Pose = _ORIGIN
    matrix: Array = field(default_factory=IDENTITY.copy)
    items: list[Item] = field(default_factory=list)
    gaps: list[tuple[str, Gap]] = field(default_factory=list)


class Stager:
    def __init__(self, engine: SboxEngine) -> None:
        self._engine = engine
        self.library = AssetCache(engine.project)
        self._kept: dict[str, _Kept] = {}
        self._kept_for: tuple[Tree | None, int, bool] = None, 0, False

    def stage(self, scene: Scene, shown: str | None, only: set[str] | None = None) -> Stage:
        self.library.refresh()
        tree, is_own = self._engine.project.library.tree(scene.path), scene is self._engine.scene(scene.path)
        if self._kept_for != (tree, self.library.generation, is_own):
            self._kept, self._kept_for = {}, (tree, self.library.generation, is_own)
        stage, scenery = _empty_stage(), []
        forced = set(lookup.lineage(scene, shown)) if shown else set()
        pending = [(root, _ORIGIN) for root in reversed(tree.roots)]
        while pending:
            node, above = pending.pop()
            if only is not None and node.id not in only:
                continue
            kept = self._current(scene, node)
            if not (kept.active or node.id in forced):
                continue
            if kept.above is not above or not is_own:
                self._place(kept, tree, node, above, scene.pose(node.id))
            stage.items += kept.items
            stage.gaps += kept.gaps
            stage.worlds[node.id] = kept.matrix
            scenery += [(component, kept.world) for component in kept.scenery]
            pending += [(child, kept.world) for child in reversed(node.children)]
        _add_scenery(stage, tree, scenery)
        return stage

    def _current(self, scene: Scene, node: Node) -> _Kept:
        # Values are replaced and never changed in place, so comparing with a shallow copy is quick and enough.
        saved, kept = [node.data, *(each.data for each in node.components)], self._kept.get(node.id)
        if (
            kept is None
            or kept.saved != saved
            or any(a is not b for a, b in zip(kept.scenery, _scenery(node), strict=False))
        ):
            kept = self._kept[node.id] = _Kept([dict(each) for each in saved], scene.object(node.id).active)
        return kept

    def _place(self, kept: _Kept, tree: Tree, node: Node, above: Pose, local: Pose) -> None:
        if kept.looks is None:
            enabled = [each for each in node.components if each.data.get("__enabled") is not False]
            kept.looks, kept.scenery = list(looks(self.library, tree, node, enabled)), list(_scenery(node))
            kept.gaps = [(node.id, each) for each in kept.looks if isinstance(each, Gap)]
        world = to_world(_ORIGIN if poses.is_absolute(node) else above, local)
        kept.above, kept.world = above, replace(world, rotation=world.rotation.normalized)
        kept.matrix = pose_matrix(kept.world)
        kept.items = [replace(each, matrix=kept.matrix) for each in kept.looks if isinstance(each, Item)]

    def asset_stage(self, path: str) -> Stage:
        self.library.refresh()
        kind, reference = asset_type(path), self._engine.project.assets.reference(path) or path
        if kind in ("PrefabFile", "SceneFile"):
            scene = self._engine.scene(path)
            return self.stage(scene, scene.children(None)[0] if kind == "PrefabFile" else None)
        stage = _empty_stage()
        if kind == "Texture":
            stage.items.append(image_item(self.library.texture(reference), _AXES))
        elif kind in ("Model", "Material"):
            data = {"Model": "models/dev/sphere.vmdl", "MaterialOverride": reference}
            found = list(model_looks(self.library, "", {"Model": reference} if kind == "Model" else data))
            stage.items += [each for each in found if isinstance(each, Item)]
            stage.gaps += [("", each) for each in found if isinstance(each, Gap)]
        else:
            raise InvalidArgument(f"{path} has no thumbnail. Prefabs, scenes, .vmdl models, materials and images do.")
        return stage


def _scenery(node: Node) -> list[Node]:
    return [each for each in node.components if each.current_type in _SCENERY]


def _empty_stage() -> Stage:
    return Stage(_AXES, _METRE, Environment(up=(0, 0, 1)))


def _add_scenery(stage: Stage, tree: Tree, scenery: Sequence[tuple[Node, Pose]]) -> None:
    has_sky = any(
        each.current_type == "SkyBox2D" and each.data.get("__enabled") is not False for each, _pose in scenery
    )
    ambient = np.zeros(3)
    for component, pose in scenery:
        kind, data = component.current_type, component.data
        position, axes = np.array([*pose.position], float), _AXES @ pose_matrix(Pose(rotation=pose.rotation))[:3, :3].T
        if kind == "CameraComponent":
            stage.cameras.append(_camera(stage, tree, component, position, axes, has_sky))
        elif data.get("__enabled") is False:
            continue
        elif kind == "SkyBox2D":
            if "skybox_day" not in str(data.get("SkyMaterial") or "skybox_day"):
                stage.gaps.append((component.object.id, Gap("skies", "A plain day sky stands in for the scene's own.")))
        elif kind == "AmbientLight":
            ambient += color(data.get("Color"), (0.5, 0.5, 0.5, 1))[:3]
        else:
            ambient += color(data.get("SkyColor"), (0, 0, 0, 1))[:3]
            stage.lights.append(replace(_light(kind, data, position, axes[2]), id=component.object.id))
    if not has_sky and ambient.any():
        # The engine adds its probes' light to this, which is not known here.
        red, green, blue = np.maximum(ambient, 0.3).tolist()
        stage.environment = replace(stage.environment, ambient=Gradient.flat((red, green, blue)))


def _light(kind: str, data: Data, position: Array, direction: Array) -> Light:
    *channels, _alpha = color(data.get("LightColor"))
    strength = max(*channels, 1)
    rgb = channels[0] / strength, channels[1] / strength, channels[2] / strength
    if kind == "DirectionalLight":
        return Light(
            "directional", rgb, 1.3 * min(strength, 2), position, direction, shadow=data.get("Shadows") is not False
        )
    cone = number(data.get("ConeInner"), 15), number(data.get("ConeOuter"), 45)
    reach = number(data.get("Radius"), 400 if kind == "PointLight" else 500)
    return Light(
        "point" if kind == "PointLight" else "spot", rgb, 2 * min(strength, 4), position, direction, reach, cone
    )


def _camera(stage: Stage, tree: Tree, component: Node, position: Array, axes: Array, has_sky: bool) -> GameCamera:
    data = component.data
    near = max(number(data.get("ZNear"), 10), 0.01)
    camera = Camera(
        position,
        axes,
        min(max(number(data.get("FieldOfView"), 60), 1), 179),
        horizontal=data.get("FovAxis") != "Vertical",
        height=max(number(data.get("OrthographicHeight"), 1204), 0.01) if data.get("Orthographic") else None,
        near=near,
        far=max(number(data.get("ZFar"), 10_000), near),
    )
    only, never = set(tags_in(data.get("RenderTags"))), set(tags_in(data.get("RenderExcludeTags")))
    hidden = set()
    for id in stage.worlds if only or never else ():
        tags = {tag for each in tree[id].lineage() for tag in tags_in(each.data.get("Tags"))}
        if tags & never or (only and not tags & only):
            hidden.add(id)
    rank = data.get("__enabled") is not False, data.get("IsMainCamera") is not False, -number(data.get("Priority"), 1)
    background = None if has_sky else Gradient.flat(color(data.get("BackgroundColor"), (0.33, 0.46, 0.52, 1))[:3])
    return GameCamera(component.object.id, camera, rank, background, frozenset(hidden))
