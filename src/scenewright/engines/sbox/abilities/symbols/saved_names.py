"""Where a JSON file names C# by text: components, references to them, systems, action graphs and movie tracks."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from scenewright.engines.common.type_names import Retype, TypeName
from scenewright.engines.sbox.hierarchy.nodes import Data
from scenewright.regexes import regex
from scenewright.scene.abilities.assets import Holder
from scenewright.scene.lookup import escape
from scenewright.values import Json

SYSTEMS = "GameObjectSystems"
_CLASS = regex(r"(?<![\w.+`])(?>[^\W\d][\w.+`]*)(?!/)")
"""A graph of before 2025 puts `Assembly/` first, and a generic type has its arguments in brackets."""
_GRAPH_KEYS = frozenset(("_type", "T", "Type", "type", "TargetType", "$type"))


class Spot(NamedTuple):
    """One JSON object, and what it lies in."""

    data: Data
    holder: Holder
    property: str
    graph: bool
    """Whether it is part of an action graph."""


class SavedType(NamedTuple):
    kind: str
    spot: Spot
    holder: Data | list[Json]
    key: str | int
    text: str

    def write(self, text: str) -> None:
        if isinstance(self.holder, list):
            self.holder[int(self.key)] = text
        elif self.kind == "system":
            members = [(text if key == self.key else key, value) for key, value in self.holder.items()]
            self.holder.clear()
            self.holder.update(members)
        else:
            self.holder[str(self.key)] = text


def spots(whole: Data) -> Iterator[Spot]:
    pending: list[tuple[Json, Holder, str, bool]] = [(whole, Holder(), "", False)]
    while pending:
        data, holder, property, graph = pending.pop()
        if isinstance(data, list):
            below = [(item, holder, f"{property}[{at}]", graph) for at, item in enumerate(data)]
        elif isinstance(data, dict):
            graph = graph or ("Nodes" in data and "Links" in data)
            id = data.get("__guid") or data.get("Id")
            if not graph and id and ("Components" in data or "Children" in data or "__Prefab" in data):
                name = data.get("Name") or str(data.get("__Prefab", "")).rpartition("/")[2].removesuffix(".prefab")
                holder, property = Holder(f"{holder.object or ''}/{escape(str(name))}", str(id), None), ""
            elif not graph and id and isinstance(data.get("__type"), str):
                holder, property = Holder(holder.object, holder.id, data["__type"].rpartition(".")[2]), ""
            yield Spot(data, holder, property, graph)
            below = [(member, holder, f"{property}.{key}".lstrip("."), graph) for key, member in data.items()]
        else:
            continue
        pending += (each for each in reversed(below) if isinstance(each[0], dict | list))


def saved_types(whole: Data) -> Iterator[SavedType]:
    for spot in spots(whole):
        data = spot.data
        for key, value in data.items():
            if isinstance(value, str) and (kind := _kind_of(spot, key)):
                yield SavedType(kind, spot, data, key, value)
            elif key == "ReferencedComponentTypes" and isinstance(value, list):
                yield from (SavedType("actionGraph", spot, value, at, str(each)) for at, each in enumerate(value))
            elif key == SYSTEMS and isinstance(value, dict):
                yield from (SavedType("system", spot, value, name, name) for name in value)


def graph_members(whole: Data) -> Iterator[tuple[Spot, TypeName, str]]:
    """The settings of each node that calls a method, or reads or sets a property, with its class and name."""
    for spot in spots(whole):
        type, name = spot.data.get("_type"), spot.data.get("_name")
        if spot.graph and isinstance(type, str) and isinstance(name, str):
            yield from ((spot, each, name) for each in types_in(type)[:1])


def types_in(text: str) -> list[TypeName]:
    return [TypeName.parse(each) for each in _CLASS.findall(text)]


def retyped(text: str, change: Retype) -> str:
    def changed(found: re.Match[str]) -> str:
        old = TypeName.parse(found[0])
        return found[0] if (new := change(old)) == old else new.spelled("+")

    return _CLASS.sub(changed, text)


def _kind_of(spot: Spot, key: str) -> str | None:
    data = spot.data
    if key == "__type":
        return "component" if "__guid" in data or not spot.property.count(".") else "typeName"
    if key == "component_type":
        return "reference"
    if data.get("_type") in ("component", "gameobject"):
        return None
    if spot.graph:
        # A node's own Type is that of the node, such as `call`.
        is_node = key == "Type" and "Id" in data
        return "actionGraph" if key in _GRAPH_KEYS and not is_node else None
    return "movieTrack" if key in ("Type", "TargetType") and ("Kind" in data or "TargetType" in data) else None
