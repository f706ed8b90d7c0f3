"""Taking pictures of one project, and remembering the last for `pick`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from scenewright.errors import InvalidArgument, NotFound
from scenewright.formats.model_space import pose_matrix
from scenewright.render import marks
from scenewright.render.bounds import corners_of, moved, world_corners
from scenewright.render.camera import Camera
from scenewright.render.framing import subject
from scenewright.render.items import Array, Environment, Item, Light
from scenewright.render.renderer import Renderer
from scenewright.scene import lookup
from scenewright.scene.abilities.colliders import Colliders
from scenewright.scene.abilities.drawing import ClipPose, Gap, Stage
from scenewright.scene.protocols import Engine, Scene
from scenewright.scene.viewing.captions import camera_keys, gap_keys, rounded
from scenewright.scene.viewing.look import Look
from scenewright.scene.viewing.measuring import drawing_of, family, is_flat, with_size
from scenewright.scene.viewing.viewpoints import BACKDROP, SHEET, Viewpoint, working_light
from scenewright.scene.viewing.wireframes import wireframe
from scenewright.values import Json, Vector3

Picture = tuple[Image.Image, dict[str, Json]]
"""With its caption."""

_LINE_COLORS = {False: (110, 255, 110), True: (255, 210, 60)}


@dataclass(frozen=True, slots=True)
class _Panel:
    """One view of a picture."""

    left: int
    top: int
    camera: Camera
    items: Sequence[Item]
    shown: NDArray[np.int32]
    nearness: NDArray[np.float32]


class Studio:
    def __init__(self) -> None:
        self._renderer = Renderer()
        self._last: tuple[str, list[_Panel]] | None = None

    def viewport(
        self, engine: Engine, scene: Scene, target: str | None, viewpoint: Viewpoint, look: Look, pose: ClipPose | None
    ) -> Picture:
        viewpoint.check()
        stage = drawing_of(engine).stage(scene, (look.width, look.height), target, pose)
        ids = None if target is None else family(scene, target)
        wanted = [item for item in stage.items if ids is None or item.id in ids]
        in_world = [item for item in wanted if not item.on_screen]
        # Screen-space UI would cover the level, so it is shown when it is all there is to see.
        shows_ui = bool(wanted) and not with_size(in_world) and len(in_world) < len(wanted)
        items = [item for item in stage.items if item.on_screen == shows_ui]
        lines = _collider_lines(engine, scene, stage, ids) if look.colliders else {}
        framing = with_size(in_world) or in_world
        points = subject(framing, stage.metre) if target is None else _around(stage, target, framing, lines)
        flat = is_flat(framing) and not np.ptp(points @ stage.axes[2]) > 20 * np.ptp(points @ stage.axes[1])

        views = SHEET if viewpoint.view == "all" and not shows_ui else (viewpoint.view,)
        across = 2 if len(views) > 1 else 1
        part = replace(look, width=look.width // across, height=look.height // across)
        image, panels, cameras = Image.new("RGB", (look.width, look.height)), [], {}
        for number, view in enumerate(views):
            single = replace(viewpoint, view=None if view == "all" else view)
            camera = single.camera(stage, points, part.width / part.height, flat=flat)
            lights, environment = working_light(stage, camera)
            if camera.height is not None or shows_ui:
                environment = replace(environment, sky=BACKDROP)
            picture, panel = self._shoot(scene, items, lights, environment, camera, part, lines)
            if across > 1:
                marks.write(picture, (4, 4), str(view))
                ImageDraw.Draw(picture).rectangle((-1, -1, part.width - 1, part.height - 1), outline="black")
            panels.append(replace(panel, left=number % 2 * part.width, top=number // 2 * part.height))
            image.paste(picture, (panels[-1].left, panels[-1].top))
            cameras[str(view)] = camera_keys(camera, stage.axes, engine.space)
        caption: dict[str, Json] = {"cameras": cameras} if across > 1 else {"camera": cameras[str(views[0])]}
        if not stage.items:
            caption["note"] = "Nothing in the scene is visible."
        elif not shows_ui and len(items) < len(stage.items):
            caption["note"] = "Screen-space UI is left out. Use camera_screenshot, or pass its canvas as target."
        return image, self._taken(scene, stage, panels, look) | caption | gap_keys(stage)

    def through_camera(
        self, engine: Engine, scene: Scene, id: str | None, look: Look, pose: ClipPose | None
    ) -> Picture:
        stage = drawing_of(engine).stage(scene, (look.width, look.height), id, pose)
        cameras = [each for each in stage.cameras if id is None or each.id == id]
        if not cameras:
            lacking = (
                f"{scene.path} has no active camera" if id is None else f"{lookup.path_of(scene, id)} is no camera"
            )
            raise NotFound(
                f"{lacking}. Name a camera's object as `camera`, or use viewport_screenshot, which needs none."
            )
        chosen = max(cameras, key=lambda each: each.rank)
        items = [
            item
            for item in stage.items
            if item.on_screen or (chosen.layers >> item.layer & 1 and item.id not in chosen.hidden)
        ]
        environment = replace(stage.environment, sky=chosen.background or stage.environment.sky)
        lines = _collider_lines(engine, scene, stage, None) if look.colliders else {}
        image, panel = self._shoot(scene, items, stage.lights, environment, chosen.camera, look, lines)
        camera = {"id": chosen.id, "path": lookup.path_of(scene, chosen.id)}
        caption = {"camera": camera | camera_keys(chosen.camera, stage.axes, engine.space)}
        return image, self._taken(scene, stage, [panel], look) | caption | gap_keys(stage)

    def thumbnail(self, engine: Engine, path: str, look: Look) -> Picture:
        stage = drawing_of(engine).asset_stage(path, (look.width, look.height))
        in_world = with_size([item for item in stage.items if not item.on_screen])
        items = in_world or stage.items
        points = world_corners(items).reshape(-1, 3) if items else subject([], stage.metre)
        view = Viewpoint("front" if is_flat(items) else "facing")
        camera = view.camera(stage, points, look.width / look.height, flat=False)
        lights, environment = working_light(replace(stage, lights=[]), camera)
        image = self._renderer.render(
            items, lights, replace(environment, sky=BACKDROP), camera, look.width, look.height
        ).image
        note = {} if items else {"note": "It has nothing visible."}
        return Image.fromarray(image), {"path": path, **note, **gap_keys(stage)}

    def pick(self, engine: Engine, x: int, y: int, scene_at: Callable[[str], Scene]) -> dict[str, Json]:
        if self._last is None:
            raise InvalidArgument(
                "There is no picture to pick from. Take one with viewport_screenshot or camera_screenshot."
            )
        path, panels = self._last
        height, width = panels[0].shown.shape
        panel = next((each for each in panels if 0 <= x - each.left < width and 0 <= y - each.top < height), None)
        if panel is None:
            size = f"{panels[-1].left + width} x {panels[-1].top + height}"
            raise InvalidArgument(
                f"({x}, {y}) is outside the last picture, which is {size}, counted from its top left."
            )
        x, y = x - panel.left, y - panel.top
        if panel.shown[y, x] < 0:
            return {"hit": False, "scene": path}
        item, scene = panel.items[panel.shown[y, x]], scene_at(path)
        if scene.owner(item.id) is None:
            raise NotFound("The object at that pixel has been deleted since the picture. Take another.")
        found: dict[str, Json] = {"hit": True, "scene": path, "id": item.id, "name": scene.object(item.id).name}
        found["path"] = lookup.path_of(scene, item.id)
        if not item.on_screen and all(each.blending in ("opaque", "cutout") for each in item.materials):
            at = (np.array(float(each)) for each in (x + 0.5, y + 0.5, panel.nearness[y, x]))
            found["point"] = engine.space.spell(rounded(panel.camera.points_at(*at, width, height), 3))
        return found

    def _shoot(
        self,
        scene: Scene,
        items: Sequence[Item],
        lights: Sequence[Light],
        environment: Environment,
        camera: Camera,
        look: Look,
        lines: dict[bool, Array],
    ) -> tuple[Image.Image, _Panel]:
        drawn = self._renderer.render(
            items, lights, environment, camera, look.width, look.height, antialias=look.antialias
        )
        image = Image.fromarray(drawn.image)
        for is_trigger, segments in lines.items():
            marks.draw_lines(image, camera, segments, _LINE_COLORS[is_trigger])
        if look.labels:
            ids, owners = np.unique([item.id for item in items], return_inverse=True)
            marks.label(image, np.append(owners, -1)[drawn.items], lambda owner: scene.object(str(ids[owner])).name)
        return image, _Panel(0, 0, camera, items, drawn.items, drawn.nearness)

    def _taken(self, scene: Scene, stage: Stage, panels: list[_Panel], look: Look) -> dict[str, Json]:
        self._last = scene.path, panels
        seen: set[str] = set()
        for panel in panels:
            is_seen = np.zeros(len(panel.items) + 1, bool)
            is_seen[panel.shown] = True
            seen.update(panel.items[index].id for index in np.flatnonzero(is_seen[:-1]).tolist())
        return {"scene": scene.path, "width": look.width, "height": look.height, "objectsInView": len(seen)}


_studios: WeakKeyDictionary[Engine, Studio] = WeakKeyDictionary()


def studio_of(engine: Engine) -> Studio:
    if engine not in _studios:
        _studios[engine] = Studio()
    return _studios[engine]


def _around(stage: Stage, target: str, items: Sequence[Item], lines: dict[bool, Array]) -> Array:
    """The points that frame an object: what it draws and its outlined colliders, or else just its place."""
    points = np.concatenate([each.reshape(-1, 3) for each in (world_corners(items), *lines.values())])
    points = points[(np.abs(points) < 1e12).all(axis=1)]
    if len(points) and np.ptp(points, axis=0).any():
        return points
    return corners_of(np.nan_to_num(stage.worlds[target][:3, 3]) + np.array([[-2.0], [2.0]]) * stage.metre)


def _collider_lines(engine: Engine, scene: Scene, stage: Stage, ids: set[str] | None) -> dict[bool, Array]:
    """Those of solid colliders, and of triggers."""
    colliders = engine.ability(Colliders)
    assert colliders is not None
    lines: dict[bool, list[Array]] = {}
    for id in (id for id in stage.worlds if ids is None or id in ids):
        for collider in colliders.of(scene, id):
            if collider.gap:
                stage.gaps.append((id, Gap("colliders", collider.gap)))
            frame = pose_matrix(replace(scene.pose(id, world=True), scale=Vector3(1, 1, 1)))
            for shape in collider.shapes:
                lines.setdefault(collider.is_trigger, []).append(moved(wireframe(shape, collider.is_2d), frame))
    return {is_trigger: np.concatenate(parts) for is_trigger, parts in lines.items()}
