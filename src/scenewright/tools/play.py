"""Play mode: run physics and animators with no engine, push things, trace rays and drop objects into place."""

from contextlib import closing
from typing import Annotated, Literal

from scenewright import Editor, InvalidArgument, Json, Vector3, tool
from scenewright.editor.play.mode import check_wanted
from scenewright.features.results import Keys
from scenewright.scene.abilities.animation import Animation
from scenewright.scene.abilities.bodies import Bodies, Player
from scenewright.scene.abilities.live import Linking
from scenewright.toolkit.limits import MaxLength

_MOST_WATCHED = 1_000
_MOST_PRESSED = 16
_MOST_SETTLED = 5_000


def _player(editor: Editor) -> Player:
    return linked.player if (linked := editor.live or editor.attached) else editor.play


@tool.state(needs=Bodies)
def play_start(editor: Editor) -> Keys:
    """Enter play mode, to test the scene: physics and animators run, and game scripts do not.

    Time moves only in play_step. Until play_stop, reads and screenshots show the simulated state, scene edits take
    effect but are not saved, and other edits are refused. Returns what in this scene is not simulated. With the
    engine's editor linked (in Unity, start_unity does that), it plays, scripts included, and time runs by itself.
    """
    return dict(_player(editor).start(editor.scene.path))


@tool.state(needs=Bodies, scene=False)
def play_step(
    editor: Editor, seconds: float | None = None, watch: Annotated[list[str], MaxLength(_MOST_WATCHED)] | None = None
) -> Keys:
    """Simulate physics for some seconds, after play_start: see where objects fall, land, collide and come to rest.

    Returns positions and velocities, the collisions and trigger events with their times, and what fell out of the
    world with the likely cause. The same calls give the same run.

    Args:
        seconds: How long, at most 600; rounded to whole fixed steps. Default: one step.
        watch: Ids, paths or names of the objects to report. Default: the dynamic bodies; of many, those that moved.
    """
    return dict(_player(editor).step(seconds, watch, editor.progress))


@tool.state(needs=Bodies, scene=False)
def play_pause(editor: Editor, paused: bool = True) -> Keys:
    """Pause play mode, or resume it. play_step still moves time while it is paused.

    Args:
        paused: False resumes.
    """
    return dict(_player(editor).pause(paused))


@tool.state(needs=Bodies, scene=False)
def play_stop(editor: Editor) -> Keys:
    """Exit play mode. The simulation, and the edits that were made while playing, are dropped."""
    return dict(_player(editor).stop())


@tool.state(needs=Bodies, scene=False)
def apply_force(
    editor: Editor,
    target: str,
    force: Vector3,
    mode: Literal["force", "impulse", "acceleration", "velocityChange"] = "force",
    seconds: float | None = None,
    point: Vector3 | None = None,
) -> Keys:
    """Push, throw or launch a rigid body in play mode. Then see where it goes with play_step.

    Args:
        target: The object's id, path or name.
        force: In world axes and the engine's units.
        mode: An impulse, or a velocityChange (which ignores mass), acts at once. A force, or an acceleration (which
            ignores mass), acts during the next fixed step.
        seconds: Keep a force or acceleration on for this long.
        point: Where in the world to push. Default: the centre of mass.
    """
    if linked := editor.live or editor.attached:
        return dict(linked.player.apply_force(target, force, mode, seconds, point))
    from scenewright.editor.play.forces import apply

    return apply(editor.play.running(), target, force, mode, seconds, point)


@tool.state(needs=Animation, scene=False)
def set_animator_parameter(editor: Editor, target: str, name: str, value: Json = None) -> Keys:
    """Fire a trigger, or set a bool, float or int, on a running animator in play mode, as a game script would.

    It takes effect in the next play_step. Watch the object there to see its state; events go to read_console.

    Args:
        target: The id, path or name of the object that has the Animator.
        name: The parameter.
        value: A number, or true or false. A trigger needs none, and false resets it.
    """
    if live := editor.live:
        return dict(live.player.set_animator_parameter(target, name, value))
    from scenewright.editor.play.animators import set_parameter

    return set_parameter(editor.play.running(), target, name, value)


@tool.state(needs=Linking, scene=False, undoable=False)
def press_keys(editor: Editor, keys: Annotated[list[str], MaxLength(_MOST_PRESSED)], seconds: float = 0.1) -> Keys:
    """Hold keys, mouse buttons or gamepad controls together while Unity plays, as a player would, and release them.

    The game runs meanwhile, even if it was paused. Then see what it did with read_script_fields or a screenshot.

    Args:
        keys: Such as w, space, leftShift, <Mouse>/leftButton, <Gamepad>/buttonSouth or <Gamepad>/leftStick/up.
        seconds: How long, at most 30.
    """
    if not keys:
        raise InvalidArgument('keys is empty. Give some, such as ["w", "space"].')
    return dict(editor.ability(Linking).required().player.press(keys, seconds))


@tool.state(needs=Linking, scene=False, undoable=False)
def click_ui(editor: Editor, target: str) -> Keys:
    """Click a UI Button, Toggle or Dropdown while Unity plays. It does not check whether something covers it.

    Args:
        target: The object's id, path or name.
    """
    return dict(editor.ability(Linking).required().player.click(target))


@tool.read_only(needs=Linking)
def read_script_fields(editor: Editor, target: str, component_type: str) -> Keys:
    """Read a running script's variables while Unity plays: private, static and unsaved fields too, such as a score.

    Auto-properties are among them. No getter is run, and nested values and long lists are cut short.

    Args:
        target: The object's id, path or name.
        component_type: The script's class.
    """
    player, found = editor.ability(Linking).required().player, editor.scene.find(target)
    if (component := found.component(component_type)) is None:
        has = ", ".join(each.type for each in found.components())
        raise InvalidArgument(f"{found.path} has no {component_type}. It has: {has}.")
    return {"id": component.id, "path": found.path, **player.script_fields(editor.scene.path, component.id)}


@tool.read_only(needs=Bodies)
def scene_trace(
    editor: Editor, from_: Vector3, to: Vector3, ignore: list[str] | None = None, triggers: bool = False
) -> Keys:
    """Raycast: find the first collider on a line, such as the ground below a point or what blocks a line of sight.

    Works in and out of play mode. Returns hit, and the object's path, the point, the normal and the distance. A
    collider that the line starts inside is not hit.

    Args:
        from_: Where the line starts, in the world.
        to: Where it ends.
        ignore: Objects to pass through, with all below them.
        triggers: Whether triggers count.
    """
    from scenewright.features.simulating.tracing import check_line, trace

    check_line(from_, to)
    scene = editor.scene
    ignored = {scene.find(each).id for each in ignore or ()}
    assembly, simulation = editor.play.world_of(scene.path)
    return trace(scene.raw, editor.engine.space, assembly, simulation, (from_, to), ignored, triggers)


@tool.read_only(needs=Bodies)
def find_overlaps(editor: Editor, target: str) -> Keys:
    """Check whether an object intersects a wall, the floor or any other solid collider, in or out of play mode.

    Returns each, deepest first: moving the object by depth along wayOut frees it from that one. Touching does not
    count, nor do triggers. An object with no collider is judged by its bounds, and a concave mesh by its hull.

    Args:
        target: The object's id, path or name. Its children are part of it.
    """
    from scenewright.features.simulating.overlapping import overlaps
    from scenewright.physics.simulation import Simulation

    editor.play.show()
    with closing(Simulation(check_wanted)) as simulation:
        return overlaps(editor.engine, editor.scene.raw, editor.scene.find(target).id, simulation)


@tool(needs=Bodies)
def settle_objects(
    editor: Editor, targets: Annotated[list[str], MaxLength(_MOST_SETTLED)], upright: bool = False
) -> Keys:
    """Drop objects onto the ground, or whatever collider is below them, and keep where they come to rest.

    One undoable edit, for placing props so that they neither float nor sink in. They need no rigid body, and one
    with no collider rests on its bounds, or on its pivot if those are not known. Nothing else moves.

    Args:
        targets: Ids, paths or names.
        upright: Drop them straight down, without tipping or sliding.
    """
    from scenewright.features.simulating.settling import settle
    from scenewright.physics.simulation import Simulation

    if not targets:
        raise InvalidArgument("targets is empty. Name the objects to drop.")
    scene = editor.scene
    ids = list(dict.fromkeys(scene.find(each).id for each in targets))
    with closing(Simulation(check_wanted)) as simulation:
        return settle(editor.engine, scene.raw, ids, upright, simulation, editor.progress)
