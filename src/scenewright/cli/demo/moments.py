"""What the demo shows. To add a moment, write an async function whose docstring is its heading, and list it below."""

from typing import Any

from scenewright.cli.demo.stage import Moment, Stage

_CARGO_TOOLS = '''\
from scenewright import Editor, tool


@tool.read_only
def weigh_cargo(editor: Editor, under: str = "Crates") -> str:
    """Add up the mass of an object's children."""
    crates = editor.scene.find(under).children
    total = sum(crate.component("Rigidbody")["mass"] for crate in crates)
    return f"{len(crates)} crates weigh {total:g} kg."
'''


_VIEW = {"position": "-3,7,-11", "rotation": "31,15,0"}


def _old_and_new(change: dict[str, Any]) -> str:
    return f"{change['oldValue']} -> {change['newValue']}"


async def look(stage: Stage) -> None:
    """Look at the scene, prefab instances included"""
    await stage.call("scene_tree")
    stage.say("The first picture ever compiles the renderer, which takes some seconds.")
    await stage.picture("before.png", **_VIEW)


async def edit(stage: Stage) -> None:
    """Find a tool by intent and use it: one value changes one line"""
    await stage.call(
        "search_tools", query="change a script's speed", limit=3, show=lambda found: [t["name"] for t in found["tools"]]
    )
    await stage.call(
        "set_component_property",
        target="Door",
        componentType="SlidingDoor",
        propertyName="speed",
        value=4,
        show=_old_and_new,
    )
    stage.diff()


async def mistake(stage: Stage) -> None:
    """A mistake changes nothing, and the answer says what to do"""
    await stage.refused("set_transform", target="Strap", position="0,1,0")


async def override(stage: Stage) -> None:
    """Inside a prefab instance, a change becomes an override, as in the editor"""
    await stage.call(
        "set_component_property",
        target="Crate (1)",
        componentType="Rigidbody",
        propertyName="mass",
        value=25,
        show=_old_and_new,
    )
    stage.diff()


async def batch(stage: Stage) -> None:
    """Several calls as one step, all or nothing"""
    calls = [
        {"name": "create_game_object", "arguments": {"name": "Lamp", "parent": "Door"}, "as": "lamp"},
        {"name": "add_component", "arguments": {"target": "$lamp.id", "componentType": "Light"}},
    ]
    await stage.call("call_tools", calls=calls, show=lambda result: {key: result[key] for key in ("files", "step")})
    stage.diff()


async def rearrange(stage: Stage) -> None:
    """Build something, and look at the result"""
    places = ((-3.6, 0.5, -2), (-2.4, 0.5, -2.2), (-1.2, 0.5, -2), (-3, 1.5, -2.1), (-1.8, 1.5, -2.3), (-2.4, 2.5, -2))
    stack = [{"position": place} for place in places]
    calls = [
        {"name": "instantiate_prefab", "arguments": {"prefabPath": "Assets/Prefabs/Crate.prefab"}, "each": stack},
        {"name": "set_transform", "arguments": {"target": "Panel", "position": {"x": 1.7}}},
    ]
    await stage.call("call_tools", calls=calls, show=lambda result: {key: result[key] for key in ("files", "step")})
    await stage.picture("after.png", **_VIEW)


async def undo(stage: Stage) -> None:
    """Take it all back"""
    await stage.call("undo", steps=4, show=lambda result: {"files": result["files"]})
    stage.confirm_unchanged()


async def check(stage: Stage) -> None:
    """Find what a careless delete breaks, as `scenewright check` does in CI"""
    await stage.call("delete_asset", path="Assets/Materials/Wood.mat", force=True, show=lambda result: result["files"])
    await stage.call(
        "validate_project",
        show=lambda found: "\n".join(f"{p['path']}:{p['line']} {p['object']}: {p['kind']}" for p in found["problems"]),
    )
    await stage.call("undo", show=lambda result: {"files": result["files"]})


async def play(stage: Stage) -> None:
    """Play with no engine: why does the crate fall through the floor?"""
    floor = {"target": "Floor", "componentType": "BoxCollider", "propertyName": "isTrigger"}
    stage.say("First, a mistake to find.")
    await stage.call("set_component_property", **floor, value=True, show=_old_and_new)
    await stage.call("play_start", show=lambda result: {key: result[key] for key in ("bodies", "scriptsNotRun")})
    await stage.call("play_step", seconds=2, show=lambda result: result["fellOut"][0]["likelyCause"])
    await stage.call("play_stop")
    await stage.call("undo", show=lambda result: {"files": result["files"]})
    calls = [
        {"name": "play_start"},
        {"name": "play_step", "arguments": {"seconds": 2}},
        {"name": "play_stop"},
    ]
    await stage.call("call_tools", calls=calls, show=lambda result: {"fellOut": result["results"][1]["fellOut"]})


async def own_tool(stage: Stage) -> None:
    """Write your own tool: save the file, and the agent can call it"""
    stage.save("McpTools/cargo_tools.py", _CARGO_TOOLS)
    await stage.call("weigh_cargo")


MOMENTS: list[Moment] = [look, edit, mistake, override, batch, rearrange, undo, check, play, own_tool]
