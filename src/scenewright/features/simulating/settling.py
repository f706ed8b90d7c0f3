"""Dropping objects onto what is below them."""

import math
from collections.abc import Sequence
from dataclasses import replace

from scenewright.errors import InvalidArgument, listing
from scenewright.features.results import Keys
from scenewright.features.simulating.assembly import Assembly
from scenewright.features.simulating.loose import PIVOT, loose_bodies
from scenewright.features.simulating.results import omission_keys, spelt
from scenewright.physics.frames import pose_of
from scenewright.physics.model import Body, Key, Rules, State
from scenewright.physics.simulation import Simulation
from scenewright.scene import lookup
from scenewright.scene.abilities.bodies import Progress
from scenewright.scene.protocols import Engine, Scene
from scenewright.values import Pose, Vector3

_LONGEST = 20
"""Seconds."""
_STEP, _STEPS_AT_ONCE = 0.01, 25
_STILL = 1e-3
"""In metres: a body that moves less than this in a run has come to rest."""
_NOTICED_DROP, _NOTICED_SLIDE = 2e-3, 2e-2
"""In metres: a smaller move is the solver's play, and is not saved."""
_ROLLING_DRAG = 2
_ON_PIVOT = (
    "Those with the shape pivot have a model whose size is not known. They went straight down until their pivot "
    "touched, so one whose pivot is not at its base is now partly sunk or floating."
)


def settle(
    engine: Engine, scene: Scene, ids: Sequence[str], upright: bool, simulation: Simulation, progress: Progress
) -> Keys:
    bodies, stand_ins = loose_bodies(engine, scene, ids)
    on_pivot = {id for id, each in stand_ins.items() if each.type == PIVOT}
    for id, body in bodies.items():
        stays = upright or id in on_pivot
        body.continuous, body.angular_damping, body.frozen_rotation = True, _ROLLING_DRAG, (stays, stays, stays)
    assembly = Assembly(engine, scene, bodies, stand_ins)
    plan, rules = assembly.plan, assembly.plan.rules
    down = rules.up * (-9.81 * rules.metre)
    plan.rules = replace(rules, step=_STEP, gravity=rules.gravity if any(rules.gravity) else down, gravity_2d=down)
    for body in plan.bodies:
        if (upright or body.id in on_pivot) and body.kind == "dynamic":
            body.frozen_position = (not rules.up.x, not rules.up.y, not rules.up.z)
        for part in body.parts:
            part.material = replace(part.material, friction=1, bounce=0, bounce_combine="minimum")
    bottom = assembly.load_into(simulation) - 10 * rules.metre
    states, moving, runs = dict[Key, State](), set[Key](), round(_LONGEST / _STEP / _STEPS_AT_ONCE)
    for run in range(runs):
        simulation.run([None] * _STEPS_AT_ONCE)
        before, states = states, simulation.states()
        fallen = {key for key, state in states.items() if not Vector3(*state.position).dot(rules.up) > bottom}
        moving = {key for key in states.keys() - fallen if _has_moved(before.get(key), states[key], rules.metre)}
        progress(run + 1, runs, f"{len(moving)} still moving")
        if not moving:
            break
    missed = [lookup.path_of(scene, id) for id, body in bodies.items() if body.key in fallen or body.key not in states]
    unseen = omission_keys(scene, assembly.shapeless)
    if len(missed) == len(bodies):
        why = f" Some colliders are not simulated: {unseen[0]['reason']}" if unseen else ""
        raise InvalidArgument(
            f"Nothing that it collides with is below {listing(missed)}, so nothing was moved. Put it above a collider; "
            f"scene_trace finds one.{why}"
        )
    settled = []
    for key in (key for key in states if key not in fallen):
        body = assembly.bodies[key]
        pose = _saved(scene, body, pose_of(states[key]), rules)
        keys: Keys = {
            "id": body.id,
            "path": lookup.path_of(scene, body.id),
            "position": spelt(engine.space, pose.position),
        }
        keys["rotation"] = spelt(engine.space, engine.space.to_angles(pose.rotation))
        keys["moved"] = round((pose.position - body.pose.position).length, 4)
        shape = {"shape": stand_ins[body.id].type.lower()} if body.id in stand_ins else {}
        settled.append(keys | {"atRest": key not in moving} | shape)
    notes: Keys = {"note": _ON_PIVOT * bool(on_pivot), "nothingBelow": missed, "notSimulated": unseen[:5]}
    return {"objects": settled, "count": len(settled), **{key: note for key, note in notes.items() if note}}


def _has_moved(before: State | None, now: State, metre: float) -> bool:
    if before is None or math.hypot(*now.velocity) > 10 * _STILL * metre:
        return True
    return math.dist(before.position, now.position) / metre + math.dist(before.rotation, now.rotation) > _STILL


def _saved(scene: Scene, body: Body, rest: Pose, rules: Rules) -> Pose:
    is_turned = abs((rest.rotation * body.pose.rotation.inverse).normalized.w) < math.cos(math.radians(0.1))
    noticed = ((_NOTICED_DROP if up or is_turned else _NOTICED_SLIDE) * rules.metre for up in rules.up)
    axes = zip(rest.position, body.pose.position, noticed, strict=True)
    position = Vector3(*(round(new, 4) if abs(new - old) > least else old for new, old, least in axes))
    scene.set_pose(body.id, position, rest.rotation if is_turned else None, world=True)
    return scene.pose(body.id, world=True)
