"""Any objects as dynamic bodies, whatever components they have."""

from collections.abc import Sequence

import numpy as np

from scenewright.errors import InvalidArgument
from scenewright.features.viewing.measuring import SCREEN, drawing_of, family, is_flat, with_size
from scenewright.formats.models.space import pose_matrix
from scenewright.physics.model import Body
from scenewright.physics.shapes import Box, Outline, Shape
from scenewright.render.bounds import exact_box
from scenewright.scene import lookup
from scenewright.scene.abilities.colliders import Collider, Colliders
from scenewright.scene.protocols import Engine, Scene
from scenewright.values import Pose, Vector3

PIVOT = "Pivot"
_FOOT = 0.02
"""In metres: the side of the box on which an object of unknown size stands."""


def loose_bodies(engine: Engine, scene: Scene, ids: Sequence[str]) -> tuple[dict[str, Body], dict[str, Collider]]:
    """A body for each object, and for one with no collider a box around what it draws, or one at its pivot."""
    colliders = engine.ability(Colliders)
    assert colliders is not None
    bodies, stand_ins, stage = {}, {}, None
    for id in ids:
        if not all(scene.object(each).active for each in lookup.lineage(scene, id)):
            raise InvalidArgument(f"{lookup.path_of(scene, id)} is not active, so it has no shape. Activate it first.")
        own = family(scene, id)
        shown = (each for each in sorted(own) if all(scene.object(up).active for up in lookup.lineage(scene, each)))
        solid = next((c for each in shown for c in colliders.of(scene, each) if c.shapes and not c.is_trigger), None)
        if solid is None:
            stage = stage or drawing_of(engine).stage(scene, SCREEN)
            items = with_size([item for item in stage.items if item.id in own and not item.on_screen])
            if not items and any(gap.unsized and each in own for each, gap in stage.gaps):
                foot = _FOOT * stage.metre
                stand_ins[id] = Collider(
                    id, PIVOT, [Box(Vector3(*stage.axes[1].tolist()) * foot / 2, Vector3(foot, foot, foot))]
                )
                bodies[id] = Body(id, "dynamic", False)
                continue
            if not items:
                raise InvalidArgument(
                    f"{lookup.path_of(scene, id)} has no collider and draws nothing, so it has no shape. "
                    "Add a collider."
                )
            world = scene.pose(id, world=True)
            frame = np.linalg.inv(pose_matrix(Pose(world.position, world.rotation.normalized))).astype(float)
            low, high = exact_box(items, frame)
            shape: Shape = Box(Vector3(*((low + high) / 2).tolist()), Vector3(*(high - low).tolist()))
            if flat := is_flat(items):
                shape = Outline(np.array([low[:2], [high[0], low[1]], high[:2], [low[0], high[1]]]), True)
            solid = stand_ins[id] = Collider(id, "Bounds", [shape], is_2d=flat)
        bodies[id] = Body(id, "dynamic", solid.is_2d)
    return bodies, stand_ins
