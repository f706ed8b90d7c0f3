"""From the package's description of a C# type to its codec. Binding gives what `ToolTypes.Make` takes."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from scenewright.engines.unity import space
from scenewright.engines.unity.documents.data import reference
from scenewright.engines.unity.edits.storing import to_saved
from scenewright.engines.unity.link.scene import LiveScene, sent_leaf
from scenewright.engines.unity.link.tagged import json_name
from scenewright.engines.unity.link.tools.comments import Comments
from scenewright.engines.unity.values.field_types import FieldType
from scenewright.errors import InvalidArgument
from scenewright.toolkit import scalars
from scenewright.toolkit.codec import Codec, NoSchema, Schema, View, described
from scenewright.toolkit.containers import DictOf, ListOf, Nullable, Wrapper, as_mapping
from scenewright.toolkit.members import Member, Members
from scenewright.values import Color, Json, Vector2, Vector2Int, Vector3, Vector3Int, Vector4
from scenewright.values.rotation import parse_rotation
from scenewright.values.scalars import quoted, to_text, unwrap
from scenewright.values.vectors import Numbers

Described = Mapping[str, Any]

_BITS = {"SByte": 8, "Byte": 8, "Int16": 16, "UInt16": 16, "Int32": 32, "UInt32": 32, "Int64": 64, "UInt64": 64}
_SPELT = {"Guid": UUID, "DateTime": datetime, "TimeSpan": timedelta}
_AXES: dict[str, type[Numbers]] = {
    each.__name__: each for each in (Vector2, Vector3, Vector4, Vector2Int, Vector3Int, Color)
}
_LARGEST_FLOAT = 3.4028234e38
_TICK = timedelta(microseconds=1)


class _Then(Wrapper):
    """Another codec, whose bound value is checked or respelt for C#."""

    def __init__(self, inner: Codec, finish: Callable[[Any], Json]) -> None:
        super().__init__(inner)
        self._finish = finish

    def bind(self, value: Json, context: Any) -> Any:
        return self._finish(self.inner.bind(value, context))


@dataclass(eq=False)
class _Text(Codec):
    """What an agent sends as text with some meaning, and gets back in another shape."""

    hint: str
    read: Callable[[Json, Any], Json]
    output: Schema

    def schema(self, view: View) -> Schema:
        return self.output if view.output else {"type": "string", "description": self.hint}

    def bind(self, value: Json, context: Any) -> Any:
        return self.read(value, context)

    def dump(self, value: Any) -> Json:
        return ",".join(map(str, value.values())) if isinstance(value, dict) else value


class _Record(Codec):
    members: Members

    def __init__(self, name: str, summary: str, is_makeable: bool) -> None:
        self.name = name
        self.is_makeable = is_makeable
        self._summary = summary

    def children(self) -> Iterable[Codec]:
        return (codec for member, codec in self.members.typed if member.settable)

    def schema(self, view: View) -> Schema:
        if self in view.inside:
            return {"type": "object", "description": f"Another {self.name}, with the same fields."}
        schema = self.members.schema(replace(view, inside=(*view.inside, self)), {})
        if view.output:  # Any member may be null, and is then left out.
            schema.pop("required", None)
        return described(schema, self._summary)

    def bind(self, value: Json, context: Any) -> Any:
        return self.members.bind(self.members.match(as_mapping(value)), context)


@dataclass(eq=False)
class _Unsupported(Codec):
    """No argument can be of it. In a result it may turn out as anything."""

    name: str

    def schema(self, view: View) -> Schema:
        return scalars.Anything(lambda value: value).schema(view)


class Codecs:
    def __init__(self, records: Mapping[str, Described], comments: Comments) -> None:
        self._records = records
        self._comments = comments
        self._made: dict[str, _Record] = {}

    def for_argument(self, type: Described) -> Codec:
        def refuse(codec: Codec) -> bool:
            if isinstance(codec, _Unsupported):
                raise NoSchema(f"no agent can send a {codec.name}")
            if isinstance(codec, _Record) and not codec.is_makeable:
                raise NoSchema(f"{codec.name} has no public constructor without parameters")
            return False

        codec = self.of(type)
        codec.reaches(refuse)
        return codec

    def of(self, type: Described) -> Codec:
        name = type["name"]
        match type["kind"]:
            case "scalar":
                return _scalar(name)
            case "enum":
                return _enum(type["names"], type["flags"])
            case "axes":
                return _axes(name)
            case "object":
                return _engine_object(name)
            case "any" | "json":
                return _Then(scalars.Anything(lambda value: value), lambda value: _raw_json(name, value))
            case "nullable":
                return Nullable(self.of(type["of"]))
            case "list":
                return ListOf(self._item(type["of"]))
            case "map":
                return DictOf(scalars.TEXT, self._item(type["of"]))
            case "record":
                return self._record(type)
        return _Unsupported(type["id"])

    def _item(self, type: Described) -> Codec:
        is_value = type["kind"] in ("enum", "axes") or type["name"] in ("Boolean", *_BITS)
        return self.of(type) if is_value else Nullable(self.of(type))

    def _record(self, type: Described) -> _Record:
        if (id := type["id"]) not in self._made:
            found = self._records[id]
            record = self._made[id] = _Record(type["name"], self._comments.of_type(id), found["makeable"])
            record.members = Members([], "field")  # Until its own, which may be of this type, are known.
            record.members = Members(
                [(self._member(each), self.of(each["type"])) for each in found["members"]], "field"
            )
        return self._made[id]

    def _member(self, found: Described) -> Member:
        name, summary = found["name"], self._comments.of_member(found["in"], found["name"])
        key = found["key"] or json_name(name)
        return Member(name, key, None, found["required"], description=summary, settable=found["settable"])


def _scalar(name: str) -> Codec:
    if bits := _BITS.get(name):
        low = -(2 ** (bits - 1)) if name[0] in "SI" else 0
        return _Then(scalars.INTEGER, lambda number: str(_within(number, low, low + 2**bits - 1)))
    if cls := _SPELT.get(name):
        spelt = scalars.Spelt(cls, scalars.SPELT_TYPES[cls.__module__, cls.__name__])
        return _Then(spelt, lambda value: value // _TICK * 10 if isinstance(value, timedelta) else spelt.dump(value))
    return {
        "Boolean": scalars.BOOLEAN,
        "String": scalars.TEXT,
        "Char": _Then(scalars.TEXT, _one_character),
        "Single": _Then(scalars.FLOAT, lambda number: repr(_within(number, -_LARGEST_FLOAT, _LARGEST_FLOAT))),
        "Double": _Then(scalars.FLOAT, lambda number: repr(_within(number, -1.79e308, 1.79e308))),
        "Decimal": _Then(scalars.DECIMAL, str),
    }[name]


def _within(number: float, low: float, high: float) -> float:
    if not low <= number <= high:
        raise InvalidArgument(f"{number} is not from {low} to {high}.")
    return number


def _one_character(text: str) -> str:
    if len(text.encode("utf-16-le", "surrogatepass")) != 2:
        raise InvalidArgument(f"Expected one character, got {quoted(text)}.")
    return text


def _enum(names: list[str], is_flags: bool) -> Codec:
    choice = scalars.Choice({name: name for name in names})

    def combined(value: Json, _context: Any) -> str:
        given = unwrap(value)
        parts = given if isinstance(given, list) else re.split("[,|]", to_text(given))
        return ", ".join(choice.bind(to_text(part).strip(), None) for part in parts)

    return (
        _Text(f"Any of {', '.join(names)}, with commas between.", combined, {"type": "string"}) if is_flags else choice
    )


def _axes(name: str) -> Codec:
    if cls := _AXES.get(name):
        hint = 'As "r,g,b,a" from 0 to 1, "#RRGGBB", or a name.' if cls is Color else f'As "{",".join(cls.names)}".'
        return _Text(hint, lambda value, _context: list(cls.parse(value)), {"type": "object"})
    hint = 'Euler degrees as "x,y,z", or a quaternion as "x,y,z,w".'
    return _Text(hint, lambda value, _context: list(parse_rotation(value, space.to_rotation)), {"type": "object"})


def _engine_object(name: str) -> Codec:
    def referred(value: Json, editor: Any) -> Json:
        scene = editor.scene.raw
        found = scene.references.resolve(unwrap(value), reference(0), FieldType("reference", name))
        if not isinstance(scene, LiveScene) and not isinstance(found, dict):
            raise InvalidArgument(f"The tool runs in Unity, which does not have {scene.path} open. Call open_scene.")
        return sent_leaf(to_saved(scene.view, found))

    hint = f"A {name}: an object's id, path or name, or an asset's path."
    return _Text(hint, referred, {"anyOf": [{"type": "object"}, {"type": "string"}]})


def _raw_json(type_name: str, value: Json) -> str:
    value = unwrap(value)
    for ending, kind in (("Object", dict), ("Array", list)):
        if type_name.startswith("J") and type_name.endswith(ending) and not isinstance(value, kind):
            raise InvalidArgument(f"Expected a JSON {ending.lower()}, got {quoted(value)}.")
    return json.dumps(value)
