"""The page's pictures, with what the page needs to move the camera and to show the selection."""

import base64
from io import BytesIO
from itertools import islice
from typing import Annotated, Literal

import anyio
import numpy as np
from anyio import to_thread
from PIL import Image, ImageFilter
from pydantic import BaseModel, Field, FiniteFloat

from scenewright.editor.editor import Editor
from scenewright.features.results import Keys
from scenewright.features.viewing.look import Look
from scenewright.features.viewing.measuring import family
from scenewright.features.viewing.shots import Panel
from scenewright.features.viewing.studio import Framed, Studio, studio_of
from scenewright.features.viewing.viewpoints import Viewpoint
from scenewright.render.bounds import box_around
from scenewright.render.renderer import Renderer
from scenewright.scene.lookup import walk
from scenewright.scene.protocols import Scene
from scenewright.values import Angles, Vector3
from scenewright.window.person import read
from scenewright.window.versions import Version, Versions

HUGE = 15_000
"""Reading more objects than this for a picture that nobody asked for would keep agents waiting."""
PART_OF_A_HUGE_SCENE = 3_000

_OUTLINE = (255, 176, 32)
_MOST_LIGHTS = 100
_Triple = tuple[FiniteFloat, FiniteFloat, FiniteFloat]
_Side = Annotated[int, Field(ge=16, le=4096)]


class Shot(BaseModel):
    """A picture that the page asks for. With no position, the camera frames the target or the scene."""

    scene: str
    version: Version | None = None
    target: str | None = None
    view: Literal["front", "top", "side", "ui"] | None = None
    position: _Triple | None = None
    rotation: _Triple | None = None
    field_of_view: float | None = Field(None, alias="fieldOfView")
    orthographic_height: float | None = Field(None, alias="orthographicHeight")
    cut: FiniteFloat | None = None
    width: _Side
    height: _Side
    labels: bool = False
    colliders: bool = False
    antialias: bool = True
    draws_all: bool = Field(False, alias="drawsAll")


class Viewport:
    """Several tabs share one last picture, so every request says which picture it means."""

    def __init__(self, editor: Editor, versions: Versions) -> None:
        self._editor = editor
        self._versions = versions
        self._turn = anyio.Lock()
        self._key: object = None
        self._studio: Studio
        self._picture: Keys = {}
        self._was_huge: dict[tuple[str, str], bool] = {}
        self._outliner = Renderer()

    async def picture(self, shot: Keys, revision: str, selection: list[str]) -> Keys:
        wanted = Shot.model_validate(shot)
        async with self._turn:
            await self._take(wanted, revision)
            ids = await read(self._editor, lambda: self._selected(wanted, revision, selection)) if selection else set()
            return self._picture | {"outline": await to_thread.run_sync(self._outline, ids) if ids else None}

    async def pick(self, shot: Keys, revision: str, x: int, y: int) -> Keys:
        wanted = Shot.model_validate(shot)
        async with self._turn:
            await self._take(wanted, revision)
            return await read(
                self._editor, lambda: self._studio.pick(x, y, lambda path: self._editor.scene_at(path).raw)
            )

    async def thumbnail(self, path: str) -> str:
        def draw() -> Image.Image:
            engine = self._editor.engine
            return studio_of(engine).thumbnail(self._editor.assets.get(path).path, Look(256, 256))[0]

        return _png(await read(self._editor, draw))

    async def _take(self, shot: Shot, revision: str) -> None:
        if self._key != (shot, revision):
            self._key = None
            image, keys = await read(self._editor, lambda: self._draw(shot, revision))
            self._key, self._picture = (shot, revision), keys | {"image": await to_thread.run_sync(_png, image)}

    def _draw(self, shot: Shot, revision: str) -> tuple[Image.Image, Keys]:
        engine, scene = self._versions.scene(shot.scene, shot.version, revision)
        studio = self._studio = studio_of(self._editor.engine).apart(engine, asks_editor=shot.version is None)
        viewpoint = Viewpoint(
            None if shot.view == "ui" else shot.view,
            shot.position and Vector3(*shot.position),
            shot.rotation and engine.space.to_rotation(Angles(*shot.rotation)),
            shot.field_of_view,
            shot.orthographic_height,
            shot.cut,
        )
        look = Look(shot.width, shot.height, shot.labels, shot.colliders, shot.antialias)
        target = scene.owner(shot.target) if shot.target else None  # What was framed may have been deleted.
        most = PART_OF_A_HUGE_SCENE if not shot.draws_all and self._is_huge(scene, revision) else None
        image, caption = studio.viewport(scene, target, viewpoint, look, None, most, prefers_ui=shot.view == "ui")
        panel, framed = studio.last_panel, studio.framed
        assert panel is not None
        assert framed is not None
        return image, {
            "caption": caption,
            "orbit": _orbit(panel, framed, is_cut="cutAway" in caption["camera"]),
            "showsUi": framed.shows_ui,
            "hasUi": any(item.on_screen for item in framed.stage.items),
            "lights": [] if framed.shows_ui else _lights(scene, panel),
        }

    def _is_huge(self, scene: Scene, revision: str) -> bool:
        if (key := (scene.path, revision)) not in self._was_huge:
            self._was_huge = {key: any(islice(walk(scene), HUGE, None))}
        return self._was_huge[key]

    def _selected(self, shot: Shot, revision: str, selection: list[str]) -> set[str]:
        scene = self._versions.scene(shot.scene, shot.version, revision)[1]
        return set().union(*(family(scene, id) for id in filter(None, map(scene.owner, selection))))

    def _outline(self, ids: set[str]) -> str | None:
        """A picture that is clear but for a line around these objects. They are drawn alone, so nothing hides them."""
        panel = self._studio.last_panel
        assert panel is not None
        shot, look = panel.shot, panel.shot.look
        if not (items := [item for item in shot.items if item.id in ids]):
            return None
        drawn = self._outliner.render(
            items, [], shot.environment, shot.camera, look.width, look.height, antialias=False
        )
        # A blur is halfway between the two sides only at the edge, and leaves the line smooth.
        blurred = Image.fromarray(drawn.items >= 0).convert("L").filter(ImageFilter.GaussianBlur(1.1))
        image = Image.new("RGBA", blurred.size, _OUTLINE)
        image.putalpha(blurred.point([max(min(min(at, 255 - at) * 5, 255), at // 10) for at in range(256)]))
        return _png(image)


def _orbit(panel: Panel, framed: Framed, *, is_cut: bool) -> Keys:
    camera = panel.shot.camera
    distance = float((box_around(framed.points).mean(axis=0) - camera.position) @ camera.axes[2])
    return {
        "axes": framed.stage.axes.tolist(),
        "pivot": (camera.position + camera.axes[2] * distance).tolist(),
        "distance": distance,
        "cut": float(camera.near) if is_cut else None,
        "isFlat": framed.is_flat and camera.height is not None,
    }


def _lights(scene: Scene, panel: Panel) -> list[Keys]:
    """Each light in view, at a share of the picture's width and height."""
    look, found = panel.shot.look, []
    projection = panel.shot.camera.projection(look.width, look.height)
    for light in (each for each in panel.shot.lights if each.id):
        x, y, _nearness, w = (projection @ np.append(light.position, 1)).tolist()
        if 0 < x < look.width * w and 0 < y < look.height * w:
            place = {"x": x / w / look.width, "y": y / w / look.height}
            found.append({"id": light.id, "name": scene.object(light.id).name, **place})
    return found[:_MOST_LIGHTS]


def _png(image: Image.Image) -> str:
    png = BytesIO()
    image.save(png, "PNG", compress_level=1)
    return base64.b64encode(png.getvalue()).decode()
