"""The classes that tools are written with, and what to tell an author who has misused one."""

import traceback
from dataclasses import FrozenInstanceError

from scenewright.editor.console import Console
from scenewright.editor.editor import Editor
from scenewright.errors import closest
from scenewright.regexes import regex
from scenewright.scene.assets import Asset, Assets
from scenewright.scene.handles import Component, GameObject, SceneHandle
from scenewright.scene.prefab_instance import PrefabInstance
from scenewright.toolkit.outline import public_names
from scenewright.toolkit.result import Result
from scenewright.values import Angles, Color, Rotation, Vector2, Vector3
from scenewright.values.vectors import Numbers

MAIN_CLASSES = (Editor, SceneHandle, GameObject, Component, Vector3)
OTHER_CLASSES = (Assets, Asset, PrefabInstance, Result, Console, Vector2, Angles, Rotation, Color)
CLASSES: dict[str, type] = {cls.__name__: cls for cls in (*MAIN_CLASSES, *OTHER_CLASSES)}

# Python gives the object and the name only in the message, unless it was an attribute that was read.
_CLASS_NAMED = regex(rf"""(?:^|['"])({"|".join(CLASSES)})(?:['"]|\.\w+\(\))""")
_NAME_MISSING = regex(r"has no attribute '(\w+)'")


def advice(error: BaseException) -> str:
    """Sentences to append to the message of an exception in a project's tool, if it is about one of our classes."""
    if isinstance(error, FrozenInstanceError):
        *_outer, (innermost, _line) = traceback.walk_tb(error.__traceback__)
        if isinstance(value := innermost.f_locals.get("self"), Numbers):
            return (
                f" A {type(value).__name__} never changes, so assign a new one: `item.position += Vector3(0, 1, 0)`, "
                'or `item.position = {"y": 2}` to keep the other axes.'
            )
    if not isinstance(error, AttributeError | TypeError):
        return ""
    if "'NoneType' object" in str(error):
        return " If that is from `component(type)`: it gives None when the object has none. `components()` lists them."
    if not (named := _CLASS_NAMED.search(str(error))):
        return ""
    cls, missing = CLASSES[named[1]], _NAME_MISSING.search(str(error))
    near = f" Closest: {', '.join(_closest_members(cls, missing[1]))}." if missing else ""
    if missing and cls is GameObject and missing[1].lower() == "transform":
        near = " The object itself has `position`, `local_position`, `rotation` and `scale`."
    elif missing and cls in (GameObject, Component):
        near += f' Saved properties are items: `item["{missing[1]}"]`.'
    elif cls is Result:
        near += " Its `data` is the JSON."
    return f"{near} describe_tool_api with name={cls.__name__} lists what it has."


def _closest_members(cls: type, wrong: str) -> list[str]:
    """What is sought on the editor is often on its scene or its assets."""
    owners = {"": cls} | ({"scene.": SceneHandle, "assets.": Assets} if cls is Editor else {})
    members = [(prefix, name) for prefix, owner in owners.items() for name in public_names(owner)]
    best = closest(wrong, (name for _prefix, name in members))
    return [prefix + name for near in best for prefix, name in members if name == near]
