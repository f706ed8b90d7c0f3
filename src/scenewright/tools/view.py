"""See the scene: screenshots, thumbnails, the object at a pixel, and how large things are."""

import math
from io import BytesIO
from typing import TYPE_CHECKING, Annotated, Literal, TypedDict, Unpack

from scenewright import Angles, Asset, Editor, GameObject, InvalidArgument, Json, Result, Vector3, tool
from scenewright.features.viewing.look import Look
from scenewright.scene.abilities.colliders import Colliders
from scenewright.scene.abilities.drawing import ClipPose, Drawing
from scenewright.scene.protocols import MAX_OBJECTS
from scenewright.tools._arguments import SBOX, UNITY

if TYPE_CHECKING:
    from scenewright.features.viewing.studio import Picture, Studio

_SMALLEST, _LARGEST = 16, 4096


class HowToDraw(TypedDict, total=False):
    width: int
    """In pixels, up to 4096. Default 1280."""
    height: int
    """In pixels, up to 4096. Default 720."""
    labels: bool
    """Write the names of the most visible objects on them."""
    colliders: bool
    """Outline colliders in green, and triggers in yellow. With a target: its own, and fainter those near it."""
    antialias: bool
    """Smooth edges. Default true; false is about three times faster."""
    clip: Annotated[str, UNITY]
    """An animation clip's path, to pose an object by."""
    time: Annotated[float, UNITY]
    """Seconds into the clip."""
    animated: Annotated[str, UNITY]
    """The object that the clip plays on, if that is not `target`."""


@tool.read_only(needs=Drawing)
def viewport_screenshot(
    editor: Editor,
    target: GameObject | None = None,
    view: Literal["front", "top", "side", "iso", "all"] | None = None,
    position: Vector3 | None = None,
    rotation: Angles | None = None,
    field_of_view: float | None = None,
    orthographic_height: float | None = None,
    max_objects: int | None = None,
    **how: Unpack[HowToDraw],
) -> Result:
    """Take a screenshot of the scene from the editor's camera, to see what the level looks like.

    With no arguments it frames the whole scene. The caption gives the camera, so that you can move it, and counts
    what is not drawn as the engine would; stand-ins are striped. pick tells which object is at a pixel.

    Args:
        target: The object to frame, with its children.
        view: front, top and side are orthographic, and all is a sheet of four. Default iso, or front in a 2D scene.
        position: Where the camera is. With no rotation, it looks at the target or the scene.
        rotation: The camera's angles in degrees.
        field_of_view: The vertical angle of a perspective view. Default 40.
        orthographic_height: Make the view orthographic, and this many units high.
        max_objects: To be quick in a huge scene, draw only this many: those nearest the target in the hierarchy.
    """
    if max_objects is not None and not 1 <= max_objects <= MAX_OBJECTS:
        raise InvalidArgument(f"maxObjects must be from 1 to {MAX_OBJECTS:,}. Leave it out to draw them all.")
    look, studio = _look(how), _studio(editor)
    from scenewright.features.viewing.viewpoints import Viewpoint

    turn = None if rotation is None else editor.engine.space.to_rotation(_finite(rotation))
    viewpoint = Viewpoint(view, position, turn, field_of_view, orthographic_height)
    id = target.id if target else None
    return _result(studio.viewport(editor.scene.raw, id, viewpoint, look, _pose(editor, how, target), max_objects))


@tool.read_only(needs=Drawing)
def camera_screenshot(
    editor: Editor, camera: GameObject | None = None, include_ui: Annotated[bool, SBOX] = True, **how: Unpack[HowToDraw]
) -> Result:
    """Take a screenshot through a game camera, with the UI: the game view, as the player would see it.

    Scripts do not run, so a camera that they move is where the scene saves it. pick tells what is at a pixel. A
    linked s&box editor draws its active scene itself, playing or not, unless you ask for labels or colliders.

    Args:
        camera: The camera's object. Default the main camera.
        include_ui: Whether the linked editor draws the UI. Razor panels are not drawn from files.
    """
    look, id = _look(how), camera.id if camera else None
    if not (look.labels or look.colliders):
        asked = {"width": look.width, "height": look.height, "includeUi": include_ui} | ({"camera": id} if id else {})
        if picture := drawn_by_editor(editor, "camera_screenshot", asked):
            return picture
    return _result(_studio(editor).through_camera(editor.scene.raw, id, look, _pose(editor, how, None)))


@tool.read_only(needs=Drawing, scene=False)
def pick(editor: Editor, x: int, y: int) -> dict[str, Json]:
    """Tell which object is at a pixel of the last screenshot, as a click on that pixel would.

    Gives its id, its path, and the world point on its surface.

    Args:
        x: Pixels from the left.
        y: Pixels from the top.
    """
    return _studio(editor).pick(x, y, lambda path: editor.scene_at(path).raw)


@tool.read_only(needs=Drawing, scene=False)
def asset_thumbnail(editor: Editor, path: Asset, width: int = 512, height: int = 512) -> Result:
    """Preview a prefab, model, material, texture or scene as a thumbnail picture. Find assets with asset_search.

    Args:
        path: The asset's path.
        width: In pixels, up to 4096.
        height: In pixels, up to 4096.
    """
    look = _look({"width": width, "height": height})
    return _result(_studio(editor).thumbnail(path.path, look))


@tool.read_only(needs=Drawing)
def get_bounds(editor: Editor, target: GameObject) -> dict[str, Json]:
    """Measure how big an object is: the center and size of the world bounding box of what it and its children draw.

    Use it to place things side by side or on top of each other.

    Args:
        target: The object's id, path or name.
    """
    from scenewright.features.viewing.measuring import bounds

    return bounds(editor.engine, target)


@tool(needs=Colliders)
def fit_collider(
    editor: Editor, target: GameObject, padding: float = 0, component_type: str | None = None
) -> dict[str, Json]:
    """Resize an object's box, sphere or capsule collider to fit its meshes or sprites, children included.

    Adds a box collider if it has none. Check it with viewport_screenshot and colliders=true.

    Args:
        target: The object's id, path or name.
        padding: Room to leave on every side, in world units. Negative shrinks it.
        component_type: The collider's class or id, if there are several or another kind is to be added.
    """
    from scenewright.features.viewing import measuring

    if not math.isfinite(padding):
        raise InvalidArgument("padding must be a finite number.")
    return measuring.fit_collider(editor.engine, target, padding, component_type)


def drawn_by_editor(editor: Editor, name: str, arguments: dict[str, Json]) -> Result | None:
    """The picture of the attached editor's tool, if that editor shows the call's scene."""
    if not editor.attached or not editor.attached.is_showing(editor.scene.path):
        return None
    picture = editor.attached.forward(name, arguments)
    _studio(editor).forget_picture()
    return picture.with_json({"drawnBy": "the s&box editor", "note": "pick does not work on this picture."})


def _finite(angles: Angles) -> Angles:
    if not all(map(math.isfinite, angles)):
        raise InvalidArgument("Every angle of rotation must be a finite number.")
    return angles


def _look(how: HowToDraw) -> Look:
    width, height = how.get("width", 1280), how.get("height", 720)
    if not _SMALLEST <= min(width, height) <= max(width, height) <= _LARGEST:
        raise InvalidArgument(f"width and height must be from {_SMALLEST} to {_LARGEST}, not {width} x {height}.")
    return Look(width, height, how.get("labels", False), how.get("colliders", False), how.get("antialias", True))


def _studio(editor: Editor) -> "Studio":
    from scenewright.render.compiling import require_numba

    require_numba()
    from scenewright.features.viewing.studio import studio_of

    return studio_of(editor.engine)


def _pose(editor: Editor, how: HowToDraw, target: GameObject | None) -> ClipPose | None:
    if "clip" not in how:
        if "time" in how or "animated" in how:
            raise InvalidArgument("time and animated need clip, the path of the animation clip to pose by.")
        return None
    animated = editor.scene.find(how["animated"]) if "animated" in how else target
    if animated is None:
        raise InvalidArgument("Say which object the clip plays on, as `animated`.")
    if not math.isfinite(time := how.get("time", 0)):
        raise InvalidArgument("time must be a finite number of seconds.")
    return ClipPose(animated.id, how["clip"], time)


def _result(picture: "Picture") -> Result:
    image, caption = picture
    png = BytesIO()
    image.save(png, "PNG", compress_level=3)
    return Result.json(caption).with_image(png.getvalue())
