"""Why a body fell out of the world."""

from scenewright.errors import listing
from scenewright.physics.model import Key
from scenewright.physics.simulation import Simulation
from scenewright.scene import lookup
from scenewright.scene.protocols import Scene
from scenewright.scene.simulating.assembly import Assembly, Piece
from scenewright.values import Vector3


def why_it_fell(
    scene: Scene, assembly: Assembly, simulation: Simulation, key: Key, now: Vector3, start: Vector3
) -> str:
    body, up = assembly.bodies[key], assembly.plan.rules.up
    solids = [assembly.pieces[part.id] for part in body.parts if not part.is_trigger]
    if not solids:
        own = {body.id, *lookup.walk(scene, body.id)}
        if reason := next((each.reason for each in assembly.omissions if scene.owner(each.id) in own), None):
            return f"It has no collider that is simulated. {reason}"
        if body.parts:
            return "Its colliders are all triggers, which stop nothing."
        return f"It has no enabled {'2D' if body.is_2d else '3D'} collider."
    above = now + up * (start - now).dot(up)
    hits = simulation.hits(above, now) if above != now else []
    passed = [piece for hit in hits if (piece := assembly.pieces[hit.part]).body.kind != "dynamic"]
    if not passed:
        unknown = " Some colliders are not simulated: see play_start's notSimulated." if assembly.omissions else ""
        return f"No enabled collider is on its way down: the ground has none, or it went over an edge.{unknown}"
    return listing(dict.fromkeys(_why_through(scene, assembly, solids[0], each) for each in passed), 3, " ")


def _why_through(scene: Scene, assembly: Assembly, faller: Piece, ground: Piece) -> str:
    name, is_2d = f"The {ground.type} of {lookup.path_of(scene, ground.owner)}", faller.body.is_2d
    if ground.body.is_2d != is_2d:
        return f"{name} is {'3D' if is_2d else '2D'}, and 2D and 3D colliders pass through each other."
    if ground.part.is_trigger:
        return f"{name} is a trigger, which stops nothing."
    if assembly.reader.relation(faller.category, ground.category, is_2d) != "collide":
        return f"{name} does not stop it: {assembly.reader.why_apart(faller.category, ground.category)}"
    if not faller.body.continuous:
        return f"{name} is above it. If it passed through between two steps, it needs continuous collision detection."
    return f"{name} is above it, so it may have begun inside that or gone around."
