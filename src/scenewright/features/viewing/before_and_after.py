"""Pictures of two versions of a scene or prefab, from one camera that frames what looks different."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path, PurePosixPath
from zlib import crc32

import numpy as np
from PIL import Image

from scenewright.errors import ToolError
from scenewright.features.results import Keys
from scenewright.features.viewing.look import Look
from scenewright.features.viewing.measuring import drawing_of, with_size
from scenewright.features.viewing.shots import Panel, cut_open, draw_shot, editor_shot, unshaded
from scenewright.features.viewing.viewpoints import Viewpoint, usual_view
from scenewright.render.bounds import box_around, corners_of
from scenewright.render.framing import subject
from scenewright.render.items import GHOST, Array, Geometry, Item, Texture
from scenewright.render.renderer import Renderer
from scenewright.scene.abilities.drawing import Stage
from scenewright.scene.protocols import Engine

_LOOK = Look(960, 540)
_SURROUNDINGS = 0.5
"""How much is shown on each side of what has changed, as a share of its size."""
_LONGEST_NAME = 80


def save_pictures(
    old: Engine, new: Engine, changes: Sequence[Keys], folder: Path, progress: Callable[[int, int], None]
) -> list[Keys]:
    """For each changed scene and prefab, its pictures' files or a note on why it has none."""
    old_paths: dict[str, str | None] = {}
    absent = {each["path"] for each in changes if each["change"] == "fileDeleted"}
    for each in changes:
        path, kind = each["path"], each["change"]
        if path.lower().endswith((new.scene_extension, new.prefab_extension)) and kind != "unreadable":
            old_paths.setdefault(path, None if kind == "fileAdded" else each["old"] if kind == "fileRenamed" else path)
    found: list[Keys] = []
    for done, (path, old_path) in enumerate(old_paths.items()):
        progress(done, len(old_paths))
        try:
            stages = _stages((old, old_path), (new, None if path in absent else path))
            pairs = list(_pairs(*stages))
        except ToolError as error:
            found.append({"path": path, "failed": True, "note": f"It could not be drawn. {error}"})
            continue
        found += [{"path": path, **_save(folder, path, view, images), **_gaps(stages)} for view, images in pairs]
        if not pairs:
            note = f"No difference shows in what can be drawn. {_gaps(stages).get('note', '')}"
            found.append({"path": path, "note": note.rstrip()})
    return found


def _stages(*sides: tuple[Engine, str | None]) -> tuple[Stage, Stage]:
    """A version that lacks the file has the other's light and nothing in it."""
    screen = _LOOK.width, _LOOK.height
    before, after = (drawing_of(engine).asset_stage(path, screen) if path else None for engine, path in sides)
    either = before or after
    assert either is not None
    empty = replace(either, items=[], gaps=[])
    return before or empty, after or empty


def _pairs(before: Stage, after: Stage) -> Iterator[tuple[str, list[Image.Image]]]:
    """The world, and the screen-space UI, each if it looks different."""
    draw = partial(draw_shot, Renderer())
    for view, on_screen in (("", False), ("ui", True)):
        sides = [[item for item in stage.items if item.on_screen == on_screen] for stage in (before, after)]
        every = [*sides[0], *sides[1]]
        if not every:
            continue
        unlike = [] if on_screen else _unlike(*sides)
        changed = with_size(unlike) or unlike
        points = _frame(every, changed, after.metre)
        usual = usual_view(changed or every, points, after.axes)
        camera = Viewpoint().camera(after, points, _LOOK.width / _LOOK.height, usual)
        shots = [
            editor_shot(stage, items, camera, _LOOK, plain=on_screen)
            for stage, items in zip((before, after), sides, strict=True)
        ]
        panels = list(map(draw, shots))
        ids = {item.id for item in changed}
        fuller = int(sum(item.id in ids for item in sides[1]) >= sum(item.id in ids for item in sides[0]))
        if ids and _differing(panels) < 0.002 and (cut := cut_open(shots[fuller], panels[fuller], points, ids, draw)):
            opened = [draw(unshaded(replace(shot, camera=cut.shot.camera))) for shot in shots]
            panels = max(panels, opened, key=_differing)
        if _differing(panels):
            yield view, [Image.fromarray(panel.drawn.image) for panel in panels]


def _differing(panels: Sequence[Panel]) -> float:
    """The share of the pixels that differ."""
    return float((panels[0].drawn.image != panels[1].drawn.image).any(axis=2).mean())


def _unlike(old: Sequence[Item], new: Sequence[Item]) -> list[Item]:
    """The items of which the other version has none with the same shape, place and paint."""
    sums: dict[int, int] = {}

    def shape(geometry: Geometry) -> int:
        if id(geometry) not in sums:
            sums[id(geometry)] = crc32(geometry.positions.tobytes())
        return sums[id(geometry)]

    @cache
    def pixels(texture: Texture | None) -> int:
        return crc32(texture.pixels.tobytes()) if texture else 0

    def looks(item: Item) -> Hashable:
        paints = ((replace(each, texture=None, emission_texture=None), pixels(each.texture)) for each in item.materials)
        return shape(item.geometry), (item.matrix.round(4) + 0.0).tobytes(), *paints

    sides = [[(looks(item), item) for item in side] for side in (old, new)]
    was, now = (Counter(key for key, _item in side) for side in sides)
    return [item for side in sides for key, item in side if was[key] != now[key]]


def _frame(every: Sequence[Item], changed: Sequence[Item], metre: float) -> Array:
    """What has changed with some of what is around it, or else the whole scene."""
    real = [item for item in changed or every if item.materials[0] is not GHOST]
    points = subject(real or changed or every, metre)
    if not changed:
        return points
    box = box_around(points)
    room = box + np.array([[-1.0], [1.0]]) * _SURROUNDINGS * np.ptp(box, axis=0).max()
    whole = box_around(np.concatenate([points, subject(every, metre)]))
    return corners_of(np.clip(room, *whole))


def _gaps(stages: Sequence[Stage]) -> Keys:
    count = max(len({id for id, _gap in stage.gaps}) for stage in stages)
    return {"note": f"Objects not drawn as the engine would: {count:,}."} if count else {}


def _save(folder: Path, path: str, view: str, images: Sequence[Image.Image]) -> Keys:
    """The name has a sum of the whole path, since files of one name are common."""
    stem = re.sub(r"[^\w-]+", "_", PurePosixPath(path).stem)[:_LONGEST_NAME]
    name = "-".join(filter(None, (stem, f"{crc32(path.encode(errors='replace')):08x}", view)))
    files = {side: folder / f"{name}-{side}.png" for side in ("before", "after")}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for file, image in zip(files.values(), images, strict=True):
            image.save(file, "PNG")
    except OSError as error:
        raise ToolError(f"The pictures cannot be written to {folder}: {error.strerror}. Give another folder.") from None
    return {side: file.as_posix() for side, file in files.items()}
