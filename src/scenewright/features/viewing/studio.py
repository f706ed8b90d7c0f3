"""Taking pictures of one project, and remembering the last for `pick`."""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from scenewright.errors import InvalidArgument, NotFound
from scenewright.features.results.hierarchy import is_active
from scenewright.features.viewing import outlines
from scenewright.features.viewing.captions import camera_keys, gap_keys, rounded
from scenewright.features.viewing.look import Look
from scenewright.features.viewing.measuring import SCREEN, drawing_of, family, with_size
from scenewright.features.viewing.shots import Panel, Shot, as_overlay, cut_open, draw_shot, editor_shot, unshaded
from scenewright.features.viewing.sources import kept_with
from scenewright.features.viewing.viewpoints import SHEET, Viewpoint, usual_view
from scenewright.render import marks
from scenewright.render.bounds import corners_of, silhouette_points, world_corners
from scenewright.render.framing import subject
from scenewright.render.items import GHOST, Array
from scenewright.render.renderer import Renderer
from scenewright.scene import lookup
from scenewright.scene.abilities.drawing import ClipPose, Stage
from scenewright.scene.abilities.live import Linking, Live
from scenewright.scene.protocols import Engine, Scene
from scenewright.values import Json

Picture = tuple[Image.Image, dict[str, Json]]
"""With its caption."""

_BY_EDITOR: dict[str, Json] = {
    "drawnBy": "The linked editor, which leaves out overlay UI: pass its canvas to viewport_screenshot to see that."
}


class Framed(NamedTuple):
    """What the last `viewport` was about."""

    stage: Stage
    points: Array
    is_flat: bool
    """Whether it is a scene of sprites."""
    shows_ui: bool


class Studio:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._renderer = Renderer()
        self._last: tuple[str, list[Panel]] | None = None
        self._asks_editor = True
        self.framed: Framed | None = None

    def apart(self, engine: Engine, *, asks_editor: bool) -> "Studio":
        """A studio with a last picture of its own, which shares the packed meshes and textures."""
        studio = Studio(engine)
        studio._renderer, studio._asks_editor = self._renderer, asks_editor
        return studio

    @property
    def last_panel(self) -> Panel | None:
        return self._last and self._last[1][0]

    def viewport(
        self,
        scene: Scene,
        target: str | None,
        viewpoint: Viewpoint,
        look: Look,
        pose: ClipPose | None,
        most_objects: int | None = None,
        *,
        prefers_ui: bool = False,
    ) -> Picture:
        viewpoint.check()
        nearest = [] if most_objects is None else list(islice(lookup.outwards(scene, target), most_objects + 1))
        only = set(nearest[:-1]) if most_objects is not None and len(nearest) > most_objects else None
        stage = drawing_of(self._engine).stage(scene, (look.width, look.height), target, pose, only)
        stage.items = [each if each.to_screen is None else as_overlay(each) for each in stage.items]
        ids = None if target is None else family(scene, target)
        wanted = [item for item in stage.items if ids is None or item.id in ids]
        in_world = [item for item in wanted if not item.on_screen]
        # Screen-space UI would cover the level, so it is shown when it is all there is to see.
        shows_ui = len(in_world) < len(wanted) and (prefers_ui or not with_size(in_world))
        items = [item for item in stage.items if item.on_screen == shows_ui]
        lines = outlines.collider_lines(self._engine, scene, stage, ids) if look.colliders else []
        framing = [item for item in in_world if item.materials[0] is not GHOST] or in_world
        if target is None:
            points = subject(framing, stage.metre)
        else:
            points = _around(stage, target, world_corners(framing), *(segments for _color, segments in lines))
        if look.colliders and ids and not shows_ui:
            lines = outlines.neighbours_lines(self._engine, scene, stage, ids, points) + lines
        usual = usual_view(framing, points, stage.axes)
        self.framed = Framed(stage, points, usual != "iso", shows_ui)

        is_real = not shows_ui and self._editor_can_draw(scene, target, pose)
        views = SHEET if viewpoint.view == "all" and not shows_ui else (viewpoint.view,)
        across = 2 if len(views) > 1 else 1
        part = replace(look, width=look.width // across, height=look.height // across)
        image, panels, cameras = Image.new("RGB", (look.width, look.height)), [], {}
        for number, view in enumerate(views):
            single = replace(viewpoint, view=None if view == "all" else view)
            camera = single.camera(stage, points, part.width / part.height, usual)
            shot = editor_shot(stage, items, camera, part, plain=shows_ui)
            shot = unshaded(shot) if viewpoint.cut else shot
            panel = self._draw(shot)
            if viewpoint.position is None and (opened := cut_open(shot, panel, points, ids, self._draw)):
                panel = opened
            panel = self._by_editor(scene, panel, None) if is_real else panel
            picture = _marked(scene, panel, part, lines)
            if across > 1:
                marks.write(picture, (4, 4), str(view))
                ImageDraw.Draw(picture).rectangle((-1, -1, part.width - 1, part.height - 1), outline="black")
            panels.append(replace(panel, left=number % 2 * part.width, top=number // 2 * part.height))
            image.paste(picture, (panels[-1].left, panels[-1].top))
            cameras[str(view)] = camera_keys(camera, stage.axes, self._engine.space)
            if panel.shot is not shot:
                cameras[str(view)]["cutAway"] = f"What is nearer than {panel.shot.camera.near:.4g} hid the subject."
        caption: dict[str, Json] = {"cameras": cameras} if across > 1 else {"camera": cameras[str(views[0])]}
        if only is not None:
            caption["drawnOnly"] = len(only)
        if not stage.items:
            caption["note"] = f"Nothing in {'the scene' if only is None else 'this part of the scene'} is visible."
        elif not shows_ui and len(items) < len(stage.items):
            caption["note"] = "Screen-space UI is left out. Use camera_screenshot, or pass its canvas as target."
        return image, self._taken(scene, panels, look) | caption | (_BY_EDITOR if is_real else gap_keys(stage))

    def framing(self, scene: Scene, field_of_view: float) -> dict[str, Json]:
        """The camera that would show the whole scene from above and aside."""
        stage = drawing_of(self._engine).stage(scene, SCREEN)
        points = subject([item for item in stage.items if not item.on_screen], stage.metre)
        camera = Viewpoint("iso", field_of_view=field_of_view).camera(stage, points, SCREEN[0] / SCREEN[1], "iso")
        return camera_keys(camera, stage.axes, self._engine.space)

    def through_camera(self, scene: Scene, id: str | None, look: Look, pose: ClipPose | None) -> Picture:
        stage = drawing_of(self._engine).stage(scene, (look.width, look.height), id, pose)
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
        lines = outlines.collider_lines(self._engine, scene, stage, None) if look.colliders else []
        panel = self._draw(Shot(items, stage.lights, environment, chosen.camera, look))
        if is_real := self._editor_can_draw(scene, chosen.id, pose):
            panel = self._by_editor(scene, panel, chosen.id)
        image = _marked(scene, panel, look, lines)
        camera = {"id": chosen.id, "path": lookup.path_of(scene, chosen.id)}
        caption = {"camera": camera | camera_keys(chosen.camera, stage.axes, self._engine.space)}
        return image, self._taken(scene, [panel], look) | caption | (_BY_EDITOR if is_real else gap_keys(stage))

    def thumbnail(self, path: str, look: Look) -> Picture:
        stage = drawing_of(self._engine).asset_stage(path, (look.width, look.height))
        in_world = [item for item in stage.items if not item.on_screen]
        items = in_world if with_size(in_world) else stage.items
        is_scene = stage.cameras or not items
        points = subject(items, stage.metre) if is_scene else _around(stage, "", silhouette_points(items))
        usual = usual_view(items, points, stage.axes)
        camera = Viewpoint("facing" if usual == "iso" else usual).camera(stage, points, look.width / look.height, usual)
        image = self._draw(editor_shot(stage, items, camera, look, plain=True)).drawn.image
        note = {} if items else {"note": "It has nothing visible."}
        return Image.fromarray(image), {"path": path, **note, **gap_keys(stage)}

    def forget_picture(self) -> None:
        """For when the last picture was not drawn here."""
        self._last = None

    def pick(self, x: int, y: int, scene_at: Callable[[str], Scene]) -> dict[str, Json]:
        if self._last is None:
            raise InvalidArgument(
                "There is no picture to pick from. Take one with viewport_screenshot or camera_screenshot."
            )
        path, panels = self._last
        height, width = panels[0].drawn.items.shape
        panel = next((each for each in panels if 0 <= x - each.left < width and 0 <= y - each.top < height), None)
        if panel is None:
            size = f"{panels[-1].left + width} x {panels[-1].top + height}"
            raise InvalidArgument(
                f"({x}, {y}) is outside the last picture, which is {size}, counted from its top left."
            )
        x, y = x - panel.left, y - panel.top
        if panel.drawn.items[y, x] < 0:
            return {"hit": False, "scene": path}
        item, scene = panel.shot.items[panel.drawn.items[y, x]], scene_at(path)
        if scene.owner(item.id) is None:
            raise NotFound("The object at that pixel has been deleted since the picture. Take another.")
        found: dict[str, Json] = {"hit": True, "scene": path, "id": item.id, "name": scene.object(item.id).name}
        found["path"] = lookup.path_of(scene, item.id)
        if not item.on_screen and all(each.blending in ("opaque", "cutout") for each in item.materials):
            point = panel.shot.camera.points_at(x + 0.5, y + 0.5, panel.drawn.nearness[y, x], width, height)
            found["point"] = self._engine.space.spell(rounded(point, 3))
        return found

    def _draw(self, shot: Shot) -> Panel:
        return draw_shot(self._renderer, shot)

    def _live(self) -> Live | None:
        linking = self._engine.ability(Linking)
        return linking.live() if linking else None

    def _editor_can_draw(self, scene: Scene, shown: str | None, pose: ClipPose | None) -> bool:
        """Whether the linked editor can take this picture. It draws a scene only as it is."""
        live = self._live() if self._asks_editor else None
        return bool(
            live
            and live.is_open(scene.path)
            and live.can_draw()
            and pose is None
            and (shown is None or is_active(scene, shown))
        )

    def _by_editor(self, scene: Scene, panel: Panel, camera: str | None) -> Panel:
        """The linked editor's picture in place of ours, which still tells what is at each pixel."""
        live, look = self._live(), panel.shot.look
        assert live is not None
        pixels = live.picture(scene.path, camera or panel.shot.camera, look.width, look.height)
        image = np.frombuffer(pixels, np.uint8).reshape(look.height, look.width, 3)[::-1]
        return replace(panel, drawn=replace(panel.drawn, image=image))

    def _taken(self, scene: Scene, panels: list[Panel], look: Look) -> dict[str, Json]:
        self._last = scene.path, panels
        seen = set().union(*(panel.seen for panel in panels))
        return {"scene": scene.path, "width": look.width, "height": look.height, "objectsInView": len(seen)}


def studio_of(engine: Engine) -> Studio:
    return kept_with(engine, Studio)


def _marked(scene: Scene, panel: Panel, look: Look, lines: outlines.Lines) -> Image.Image:
    image = Image.fromarray(panel.drawn.image)
    outlines.draw(image, panel.shot.camera, lines)
    if look.labels:
        ids, owners = np.unique([item.id for item in panel.shot.items], return_inverse=True)
        marks.label(image, np.append(owners, -1)[panel.drawn.items], lambda owner: scene.object(str(ids[owner])).name)
    return image


def _around(stage: Stage, target: str, *parts: Array) -> Array:
    """The points that frame an object: what it draws and its outlined colliders, or else just its place."""
    points: Array = np.concatenate([each.reshape(-1, 3) for each in parts])
    points = points[(np.abs(points) < 1e12).all(axis=1)]
    if len(points) and np.ptp(points, axis=0).any():
        return points
    return corners_of(
        np.nan_to_num(stage.worlds.get(target, np.identity(4))[:3, 3]) + np.array([[-2.0], [2.0]]) * stage.metre
    )
