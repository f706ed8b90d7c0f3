"""Teaches the toolkit our own types: vectors, rotations, colours and the handles of a scene."""

from collections.abc import Callable
from dataclasses import astuple, dataclass
from typing import TYPE_CHECKING, Any

from scenewright.errors import InvalidArgument
from scenewright.scene.assets import Asset
from scenewright.scene.handles import Component, GameObject, SceneHandle
from scenewright.scene.protocols import Space
from scenewright.toolkit.codec import Codec, Schema, View
from scenewright.toolkit.result import encodable
from scenewright.values import Angles, Axes, Color, Json, Rotation, Vector2, Vector2Int, Vector3, Vector3Int, Vector4
from scenewright.values.rotation import parse_rotation
from scenewright.values.scalars import json_number, quoted, to_text, unwrap
from scenewright.values.vectors import Numbers, Scale

if TYPE_CHECKING:
    from scenewright.editor.editor import Editor


def adapters(space: Space, to_json: Callable[[Any], Json]) -> dict[type, Codec]:
    vectors = (Vector2, Vector3, Vector4, Vector2Int, Vector3Int)
    return {
        **{cls: _Numbers(cls, space, f'As "{",".join(cls.names)}".') for cls in vectors},
        Angles: _Numbers(Angles, space, 'Degrees, as "pitch,yaw,roll".'),
        Rotation: _Rotation(Rotation, space, 'Degrees as "pitch,yaw,roll", or a quaternion as "x,y,z,w".'),
        Color: _Numbers(Color, space, 'As "r,g,b,a" from 0 to 1, "#RRGGBB", or a name such as yellow.'),
        Axes: _Axes(Axes, 'As "x,y,z", or {"y":1} to keep the other axes.'),
        Scale: _Axes(Scale, 'One number, "x,y,z", or {"y":1} to keep the other axes.'),
        GameObject: _Handle(
            GameObject, "An object's id, path or name.", lambda editor, text: editor.scene.find(text), to_json
        ),
        Component: _Handle(Component, "A component's id.", _find_component, to_json),
        Asset: _Path(Asset, "An asset's path.", lambda editor, path: editor.assets.get(path)),
        SceneHandle: _Path(SceneHandle, "A scene or prefab path.", lambda editor, path: editor.scene_at(path)),
    }


@dataclass(eq=False)
class _Numbers(Codec):
    cls: type[Numbers]
    space: Space
    hint: str

    def schema(self, view: View) -> Schema:
        if not view.output:
            # Clients that check types allow only one of the three spellings.
            return {"type": "string", "description": self.hint}
        return {"type": "string" if isinstance(self.dump(self.cls()), str) else "object"}

    def bind(self, value: Json, context: Any) -> Any:
        return self.cls.parse(value)

    def dump(self, value: Any) -> Json:
        return self.space.spell(value if isinstance(value, self.cls) else self.cls.parse(value))

    def as_argument(self, value: Any) -> Json:
        return ",".join(str(json_number(member)) for member in self.cls.parse(value))


class _Rotation(_Numbers):
    def bind(self, value: Json, context: Any) -> Any:
        return parse_rotation(value, self.space.to_rotation)


@dataclass(eq=False)
class _Axes(Codec):
    cls: type[Axes]
    hint: str

    def schema(self, view: View) -> Schema:
        if view.output:
            return {"type": "object"}
        return {"type": "string", "description": self.hint}

    def bind(self, value: Json, context: Any) -> Any:
        return value if isinstance(value, Axes) else self.cls.parse(value)

    def dump(self, value: Any) -> Json:
        return {name: json_number(axis) for name, axis in zip("xyz", astuple(value), strict=True) if axis is not None}

    def as_argument(self, value: Any) -> Json:
        return quoted(self.dump(value))


def _named_by(value: Json, key: str) -> str:
    """Text, or the reference that an earlier result gave."""
    reference = unwrap(value)
    return to_text(reference[key] if isinstance(reference, dict) and key in reference else value)


@dataclass(eq=False)
class _Handle(Codec):
    cls: type[GameObject] | type[Component]
    hint: str
    find: Callable[["Editor", str], Any]
    to_json: Callable[[Any], Json]
    uses_scene = True

    def schema(self, view: View) -> Schema:
        if view.output:
            return {"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]}
        return {"type": "string", "description": self.hint}

    def bind(self, value: Json, context: Any) -> Any:
        return value if isinstance(value, self.cls) else self.find(context, _named_by(value, "id"))

    def dump(self, value: Any) -> Json:
        if not isinstance(value, self.cls):
            raise InvalidArgument(f"Expected a {self.cls.__name__}, got {quoted(value)}.")
        return self.to_json(value.reference())


def _find_component(editor: "Editor", id: str) -> Component:
    owner = editor.scene.find(id)
    components = owner.components()
    for component in components:
        if component.id == id:
            return component
    choices = ", ".join(f"{component.id} ({component.type})" for component in components)
    raise InvalidArgument(f"{owner.path} is an object. Pass the id of one of its components: {choices}.")


@dataclass(eq=False)
class _Path(Codec):
    cls: type[Asset] | type[SceneHandle]
    hint: str
    find: Callable[["Editor", str], Any]

    def schema(self, view: View) -> Schema:
        return {"type": "string", "description": self.hint}

    def bind(self, value: Json, context: Any) -> Any:
        return value if isinstance(value, self.cls) else self.find(context, _named_by(value, "path"))

    def dump(self, value: Any) -> Json:
        return encodable(value.path if isinstance(value, self.cls) else to_text(value))
