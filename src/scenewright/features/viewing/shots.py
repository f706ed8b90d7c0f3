"""One view: what the editor's camera adds to a scene, and seeing into what is closed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from scenewright.features.viewing.look import Look
from scenewright.frozen import frozen
from scenewright.render.bounds import moved
from scenewright.render.camera import Camera
from scenewright.render.items import DAYLIGHT, Array, Environment, Gradient, Item, Light
from scenewright.render.renderer import Renderer, Rendering
from scenewright.scene.abilities.drawing import Stage

_BACKDROP = (0.25, 0.27, 0.31)
_DIMMEST = 0.3
_FILL = 0.15
_PROBE = 4
"""How many times smaller than the picture a trial of a cut is."""


@frozen
class Shot:
    items: Sequence[Item]
    lights: Sequence[Light]
    environment: Environment
    camera: Camera
    look: Look


@dataclass(frozen=True)
class Panel:
    """A shot that has been drawn, and its place in the picture."""

    shot: Shot
    drawn: Rendering
    left: int = 0
    top: int = 0

    @cached_property
    def seen(self) -> dict[str, int]:
        """How many pixels each object covers."""
        counts = np.bincount(self.drawn.items.ravel() + 1)[1:]
        pixels: dict[str, int] = {}
        for index in np.flatnonzero(counts).tolist():
            id = self.shot.items[index].id
            pixels[id] = pixels.get(id, 0) + int(counts[index])
        return pixels


def draw_shot(renderer: Renderer, shot: Shot) -> Panel:
    scenery, look = (shot.items, shot.lights, shot.environment), shot.look
    return Panel(shot, renderer.render(*scenery, shot.camera, look.width, look.height, antialias=look.antialias))


def editor_shot(stage: Stage, items: Sequence[Item], camera: Camera, look: Look, *, plain: bool) -> Shot:
    """A shot in the scene's own light, raised where that would be too dark to work by."""
    lights, environment = stage.lights, stage.environment
    if not any(light.kind == "directional" and light.intensity * max(light.color) > _DIMMEST for light in lights):
        over_the_shoulder = np.array([-0.45, -0.4, 0.6]) @ camera.axes - stage.axes[1] * 0.6
        direction = over_the_shoulder / np.linalg.norm(over_the_shoulder)
        lights = [*lights, Light("directional", (1, 1, 1), 0.75, camera.position, direction, shadow=0.6)]
    else:  # Faces that the sun meets at the same angle would run together.
        lights = [*lights, Light("directional", (1, 1, 1), _FILL, camera.position, stage.axes[2])]
    if max(environment.ambient.level) < _DIMMEST:
        environment = replace(environment, ambient=DAYLIGHT[environment.linear])
    sky = Gradient.flat(_BACKDROP) if plain or camera.height is not None else replace(environment.sky, below=_BACKDROP)
    return Shot(items, lights, replace(environment, sky=sky), camera, look)


def cut_open(
    shot: Shot, whole: Panel, points: Array, ids: set[str] | None, draw: Callable[[Shot], Panel]
) -> Panel | None:
    """A view with the near walls and roof cut away, if they hide the objects `ids` or most of the scene."""
    depths, look = (points - shot.camera.position) @ shot.camera.axes[2], shot.look
    solids = [item for item in shot.items if item.is_solid]

    def shown(panel: Panel) -> float:
        if ids is None:
            return len(panel.seen)
        return sum(pixels for id, pixels in panel.seen.items() if id in ids) / panel.drawn.items.size

    if not solids or shown(whole) >= (0.06 if ids else 0.4 * len({item.id for item in solids})):
        return None
    shares = (-0.01,) if ids else (0.25, 0.4, 0.55)
    cuts = [replace(shot.camera, near=max(depths.min() + np.ptp(depths) * share, shot.camera.near)) for share in shares]
    small = Look(max(look.width // _PROBE, 16), max(look.height // _PROBE, 16), antialias=False)
    uncut, *trials = (shown(draw(replace(shot, lights=[], camera=each, look=small))) for each in (shot.camera, *cuts))
    if max(trials) <= 1.5 * uncut:
        return None
    return draw(unshaded(replace(shot, camera=cuts[trials.index(max(trials))])))


def unshaded(shot: Shot) -> Shot:
    """For a view that is cut open: the roof that is cut away would still cast its shadow."""
    return replace(shot, lights=[replace(light, shadow=0) for light in shot.lights])


def as_overlay(item: Item) -> Item:
    """UI that stands before a game camera, as that camera shows it. From anywhere else it is a slab in the level."""
    if item.to_screen is None:
        return item
    mask = None if item.mask is None else moved(item.mask, item.to_screen)
    return replace(item, matrix=item.to_screen @ item.matrix, mask=mask, on_screen=True, to_screen=None)
