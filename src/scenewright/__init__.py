"""Scenewright: read and edit Unity and s&box projects through tools.

These are the names that tools are written with. Each is imported on first use, so a command pays only for its own.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pydantic import Field as Field

    from scenewright.app import open_project as open_project
    from scenewright.editor.editor import Editor as Editor
    from scenewright.editor.options import Options as Options
    from scenewright.errors import Conflict as Conflict
    from scenewright.errors import Forbidden as Forbidden
    from scenewright.errors import InvalidArgument as InvalidArgument
    from scenewright.errors import NotFound as NotFound
    from scenewright.errors import ToolError as ToolError
    from scenewright.scene.assets import Asset as Asset
    from scenewright.scene.assets import Assets as Assets
    from scenewright.scene.handles import Component as Component
    from scenewright.scene.handles import GameObject as GameObject
    from scenewright.scene.handles import SceneHandle as SceneHandle
    from scenewright.toolkit.declare import UNSET as UNSET
    from scenewright.toolkit.declare import Unset as Unset
    from scenewright.toolkit.declare import tool as tool
    from scenewright.toolkit.declare import toolset as toolset
    from scenewright.toolkit.result import Result as Result
    from scenewright.values import Angles as Angles
    from scenewright.values import Axes as Axes
    from scenewright.values import Color as Color
    from scenewright.values import Json as Json
    from scenewright.values import Rotation as Rotation
    from scenewright.values import Vector2 as Vector2
    from scenewright.values import Vector2Int as Vector2Int
    from scenewright.values import Vector3 as Vector3
    from scenewright.values import Vector3Int as Vector3Int
    from scenewright.values import Vector4 as Vector4

_NAMES_BY_MODULE = {
    "pydantic": "Field",
    ".app": "open_project",
    ".editor.editor": "Editor",
    ".editor.options": "Options",
    ".errors": "Conflict Forbidden InvalidArgument NotFound ToolError",
    ".scene.assets": "Asset Assets",
    ".scene.handles": "Component GameObject SceneHandle",
    ".toolkit.declare": "UNSET Unset tool toolset",
    ".toolkit.result": "Result",
    ".values": "Angles Axes Color Json Rotation Vector2 Vector2Int Vector3 Vector3Int Vector4",
}
_MODULES = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names.split()}

if not TYPE_CHECKING:  # Hidden from type checkers, which would otherwise accept any name at all.
    __all__ = sorted(_MODULES)

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'scenewright' has no attribute '{name}'")
        globals()[name] = getattr(import_module(_MODULES[name], __name__), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
