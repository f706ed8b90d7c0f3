"""Drop 1,000 boxes as 100 stacks of ten for 500 steps, through play_step and in bare Rapier."""

from collections.abc import Iterator
from pathlib import Path

import rapier3d as rapier

from benchmarks._harness import Figure, ratio, seconds_of
from scenewright import Options, open_project
from tests.projects import unity_project

_PLACES = [(x * 2 - 9, 0.55 + level * 1.1, z * 2 - 9) for x in range(10) for z in range(10) for level in range(10)]
_STEPS, _STEP = 500, 0.02


def _bare() -> tuple[float, int]:
    """With Rapier's own settings, but on one thread, which at this size is its faster way."""
    world = rapier.PhysicsWorld(gravity=(0, -9.81, 0))
    world.integration_parameters.dt = _STEP
    world.set_num_threads(1)
    world.event_handler = collector = rapier.ChannelEventCollector()
    events = []

    def box(*half: float) -> rapier.ColliderBuilder:
        return rapier.Collider.cuboid(*half).friction(0.6).active_events(rapier.ActiveEvents.COLLISION_EVENTS)

    def play() -> None:
        for _ in range(_STEPS):
            world.step()
            events.extend(collector.drain_collision_events())

    world.add_collider(box(50, 0.5, 50).translation((0, -0.5, 0)))
    for place in _PLACES:
        world.add_body(rapier.RigidBody.dynamic().translation(place).angular_damping(0.05), [box(0.5, 0.5, 0.5)])
    return seconds_of(play), len(events)


def run(folder: Path) -> Iterator[Figure]:
    with open_project(unity_project(folder / "game"), Options(allow_edits=True)) as editor:
        editor.call("create_scene", {"path": "Assets/Boxes.unity", "empty": True})
        editor.call("open_scene", {"path": "Assets/Boxes.unity"})
        floor = {"position": [0, -0.5, 0], "scale": [100, 1, 100], "components": [{"type": "BoxCollider"}]}
        box = {"name": "Box", "components": [{"type": "BoxCollider"}, {"type": "Rigidbody"}]}
        each = [floor, *({"position": place} for place in _PLACES)]
        editor.call("call_tools", {"calls": [{"name": "create_game_object", "arguments": box, "each": each}]})

        def played() -> tuple[float, int]:
            results = []
            editor.call("play_start", {})
            seconds = seconds_of(lambda: results.append(editor.call("play_step", {"seconds": _STEPS * _STEP}).data))
            editor.call("play_stop", {})
            return seconds, results[0]["totals"]["contacts"]

        (ours, our_events), (bare, bare_events) = map(min, zip(*((played(), _bare()) for _ in range(7)), strict=True))
    yield ratio(f"play_step, 1,000 boxes ({our_events:,} events) / Rapier ({bare_events:,})", ours, bare, at_most=1.5)
