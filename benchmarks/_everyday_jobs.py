"""Twelve everyday jobs. Each finds its tools, reads, edits, and checks the saved files without Scenewright."""

import json
import re
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks._agent import Agent, JobFailed
from benchmarks.unity_reads import SCENE as ANYRPG_ZONE

Script = Callable[[Agent, Path], Awaitable[None]]

RECURSION = "Assets/Scenes/Recursion.unity"
SHOOTER = "Assets/Mirror/Examples/TopDownShooter/Scenes/MirrorTopDownShooter.unity"
ORCHARD = "Assets/CrashKonijn/GOAP/Demos/Simple/Scenes/SimpleDemoScene.unity"
MINIMAL = "Assets/Scenes/minimal.scene"
ZOO = "Assets/scenes/zoo.scene"


@dataclass(frozen=True)
class Job:
    title: str
    project: str
    scene: str
    script: Script


JOBS: list[Job] = []


def job(title: str, project: str, scene: str) -> Callable[[Script], None]:
    return lambda script: JOBS.append(Job(title, project, scene, script))


def expect(is_so: object, what: str) -> None:
    if not is_so:
        raise JobFailed(f"It is not so that {what}.")


def text_of(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig")


def documents(path: Path, unity_class: str) -> list[str]:
    return [each for each in text_of(path).split("\n--- ") if f"\n{unity_class}:\n" in each]


def guid_of(path: Path) -> str:
    return re.findall(r"guid: (\w+)", text_of(Path(f"{path}.meta")))[0]


def sbox_objects(path: Path) -> Iterator[dict[str, Any]]:
    saved = json.loads(text_of(path))
    waiting = list(saved.get("GameObjects") or [saved["RootObject"]])
    while waiting:
        yield (found := waiting.pop())
        waiting += found.get("Children", [])


@job("Unity: dim the sun", "portals", RECURSION)
async def dim_the_sun(agent: Agent, root: Path) -> None:
    await agent.look()
    light = {"target": "Directional Light", "componentType": "Light"}
    await agent.learn("read a component's values", "get_component")
    await agent.use("get_component", **light)
    await agent.learn("change a light's intensity", "set_component_property")
    await agent.use("set_component_property", **light, propertyName="intensity", value="0.35")
    expect("m_Intensity: 0.35\n" in documents(root / RECURSION, "Light")[0], "the light is dimmed")


@job("Unity: add a crate that falls", "portals", RECURSION)
async def add_a_crate(agent: Agent, root: Path) -> None:
    await agent.look()
    await agent.learn("get an object's position", "get_game_object")
    await agent.use("get_game_object", target="/Forest World/Level/Ground")
    await agent.learn("create a cube with a rigidbody", "create_game_object")
    body = {"type": "Rigidbody", "properties": {"mass": 12}}
    place = {"parent": "/Forest World/Level", "position": "0,3,0"}
    crate = await agent.use("create_game_object", name="Crate", primitive="cube", components=[body], **place)
    await agent.use("get_game_object", target=crate["id"])
    expect("m_Name: Crate\n" in text_of(root / RECURSION), "the crate is saved")
    expect(any("m_Mass: 12\n" in each for each in documents(root / RECURSION, "Rigidbody")), "it weighs 12")


@job("Unity: plant twenty trees", "goap-demo", ORCHARD)
async def plant_trees(agent: Agent, root: Path) -> None:
    before = len(documents(root / ORCHARD, "PrefabInstance"))
    await agent.look()
    await agent.learn("find a prefab by name", "asset_search")
    found = await agent.use("asset_search", query="Tree", type="prefab")
    tree = next(asset["path"] for asset in found["assets"] if "/Simple/" in asset["path"])
    await agent.learn("place a prefab in the scene", "instantiate_prefab")
    rows = ({"prefabPath": tree, "name": f"Tree {at}", "position": f"{at * 2},0,8"} for at in range(20))
    await agent.batch(*({"name": "instantiate_prefab", "arguments": row} for row in rows))
    expect(len(documents(root / ORCHARD, "PrefabInstance")) == before + 20, "there are twenty more instances")


@job("Unity: recolour the floor's material", "mirror", SHOOTER)
async def recolour_the_floor(agent: Agent, root: Path) -> None:
    material = "Assets/Mirror/Examples/TopDownShooter/Materials/Floor.mat"
    await agent.look()
    await agent.learn("read a component's values", "get_component")
    renderer = await agent.use("get_component", target="/Map/Floor", componentType="MeshRenderer")
    expect(material in json.dumps(renderer), "the renderer names its material")
    await agent.learn("change a material's color", "asset_read", "asset_write")
    await agent.use("asset_read", path=material)
    await agent.use("asset_write", path=material, properties={"_Color": "0.25,0.5,0.75,1"})
    expect("_Color: {r: 0.25, g: 0.5, b: 0.75, a: 1}" in text_of(root / material), "the colour is saved")


@job("Unity: add a button to a menu", "mirror", SHOOTER)
async def add_a_button(agent: Agent, root: Path) -> None:
    await agent.look()
    await agent.learn("inspect a UI element's rect", "get_game_object")
    await agent.use("get_game_object", target="StartClientButton")
    await agent.learn("add a button to the canvas", "create_ui")
    look = {"text": "Quit game", "position": "0,-200", "legacyText": True}
    await agent.use("create_ui", kind="button", name="QuitButton", parent="Start Buttons", **look)
    saved = text_of(root / SHOOTER)
    expect("m_Name: QuitButton\n" in saved and "m_Text: Quit game\n" in saved, "the button and its text are saved")


@job("Unity: move a prefab to another folder", "portals", RECURSION)
async def move_a_prefab(agent: Agent, root: Path) -> None:
    old, new = "Assets/Prefabs/Player.prefab", "Assets/Characters/Player.prefab"
    content, guid = (root / old).read_bytes(), guid_of(root / old)
    await agent.learn("find a prefab by name", "asset_search")
    await agent.use("asset_search", query="Player")
    await agent.learn("move an asset to another folder", "move_asset")
    expect(new in (await agent.use("move_asset", path=old, newPath=new, dry_run=True))["files"], "the preview names it")
    await agent.use("move_asset", path=old, newPath=new)
    expect((root / new).read_bytes() == content and guid_of(root / new) == guid, "it keeps its bytes and guid")
    expect(not (root / old).exists(), "the old file is gone")


@job("Unity: delete an unused material", "portals", RECURSION)
async def delete_a_material(agent: Agent, root: Path) -> None:
    await agent.learn("find unused assets", "asset_search")
    path = (await agent.use("asset_search", type="material", unused=True))["assets"][0]["path"]
    guid = guid_of(root / path)
    await agent.learn("delete an asset", "delete_asset")
    expect(path in (await agent.use("delete_asset", path=path, dry_run=True))["files"], "the preview names it")
    await agent.use("delete_asset", path=path)
    expect(not (root / path).exists() and not (root / f"{path}.meta").exists(), "it is gone with its .meta")
    users = (file for kind in ("unity", "prefab") for file in root.rglob(f"*.{kind}"))
    expect(not any(guid in text_of(file) for file in users), "nothing refers to it")


@job("Unity: turn off every light's shadows in a large scene", "anyrpg", ANYRPG_ZONE)
async def turn_off_shadows(agent: Agent, root: Path) -> None:
    await agent.look()
    await agent.learn("find all lights in the scene", "find_game_objects")
    lights = (await agent.use("find_game_objects", componentFilter="Light"))["gameObjects"]
    await agent.learn("read and set a component's property", "get_component", "set_component_property")
    await agent.use("get_component", target=lights[0]["id"], componentType="Light")
    arguments = {"componentType": "Light", "propertyName": "m_Shadows.m_Type", "value": "0"}
    each = [{"target": light["id"]} for light in lights]
    await agent.batch({"name": "set_component_property", "arguments": arguments, "each": each})
    saved = documents(root / ANYRPG_ZONE, "Light")
    expect(saved and all("m_Shadows:\n    m_Type: 0\n" in light for light in saved), "no light casts shadows")


@job("s&box: tune a value in a prefab", "sbox-walker", MINIMAL)
async def tune_the_player(agent: Agent, root: Path) -> None:
    await agent.learn("find a prefab by name", "asset_search")
    prefab = (await agent.use("asset_search", query="player", type="prefab"))["assets"][0]["path"]
    await agent.look(scene=prefab, components=True)
    body = {"scene": prefab, "target": "/player", "componentType": "PlayerController"}
    await agent.learn("read and set a component's property", "get_component", "set_component_property")
    await agent.use("get_component", **body)
    await agent.use("set_component_property", **body, propertyName="RunSpeed", value="400")
    components = (component for each in sbox_objects(root / prefab) for component in each.get("Components", []))
    expect(any(component.get("RunSpeed") == 400 for component in components), "the speed is saved")


@job("s&box: add a lamp", "sbox-walker", MINIMAL)
async def add_a_lamp(agent: Agent, root: Path) -> None:
    await agent.look()
    await agent.learn("list a component type's fields", "get_component_type")
    await agent.use("get_component_type", type="PointLight")
    await agent.learn("create a point light", "create_game_object")
    light = {"type": "PointLight", "properties": {"Radius": 512}}
    await agent.use("create_game_object", name="Lamp", position="0,0,128", components=[light])
    lamp = next(each for each in sbox_objects(root / MINIMAL) if each.get("Name") == "Lamp")
    expect(lamp["Position"] == "0,0,128" and lamp["Components"][0]["Radius"] == 512, "the lamp is saved")


@job("s&box: rename a prefab that others use", "sbox-sandbox", ZOO)
async def rename_a_prefab(agent: Agent, root: Path) -> None:
    old, new = "Assets/weapons/Glock/glock_wm.prefab", "Assets/weapons/Glock/glock_world.prefab"
    await agent.learn("find what uses an asset", "find_references")
    await agent.use("find_references", path=old)
    await agent.learn("rename an asset", "move_asset")
    expect(new in (await agent.use("move_asset", path=old, newPath=new, dry_run=True))["files"], "the preview names it")
    await agent.use("move_asset", path=old, newPath=new)
    user = text_of(root / "Assets/weapons/Glock/glock.prefab")
    expect((root / new).exists() and not (root / old).exists(), "the file is renamed")
    expect("glock_world.prefab" in user and "glock_wm.prefab" not in user, "its user follows")


@job("s&box: remove an object from a scene", "sbox-space-game", "assets/Scenes/main_menu.scene")
async def remove_an_object(agent: Agent, root: Path) -> None:
    scene = root / "assets/Scenes/main_menu.scene"
    doomed = re.findall(r"^\S.* #(\S+)", await agent.look(), re.MULTILINE)[-1]
    await agent.learn("inspect an object", "get_game_object")
    await agent.use("get_game_object", target=doomed)
    await agent.learn("delete an object", "delete_game_object")
    await agent.use("delete_game_object", target=doomed, dry_run=True)
    expect(doomed in text_of(scene), "the preview changed nothing")
    await agent.use("delete_game_object", target=doomed)
    expect(doomed not in text_of(scene) and any(sbox_objects(scene)), "it is gone, and the others stay")
