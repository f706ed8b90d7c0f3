"""The kinds of random edit.

To add one, write a function under `@edit`. It picks what to change, calls a tool with `run.attempt`, checks what it
can of the result, and changes `run.nodes` as the hierarchy should have changed. The test does the rest.
"""

import json
import math
from dataclasses import dataclass, field

import pytest

from scenewright import InvalidArgument

EDITS = []
TEXTS = [
    "Plain",
    "a/b",
    "é 漢字 🙂",
    "x: #1",
    "- 'q\" $1",
    "1",
    "null",
    " padded ",
    "two\n\n\nlines",
    "long word " * 12,
]
COMPONENTS = ["BoxCollider", "SphereCollider", "CapsuleCollider", "Rigidbody"]


class Passed(Exception):
    """The edit found nothing to work on, or was refused where an engine may refuse."""


@dataclass
class Node:
    name: str = ""
    active: bool = True
    types: list = field(default_factory=list)
    children: list = field(default_factory=list)


def read_nodes(call):
    """The hierarchy by id. The roots are the children of None."""
    nodes = {None: Node()}
    pending = [(None, call("get_scene_hierarchy", maxDepth=64)["scenes"][0]["rootGameObjects"])]
    while pending:
        parent, listed = pending.pop()
        for each in listed:
            assert each["id"] not in nodes
            nodes[each["id"]] = Node(each["name"], each["activeSelf"], each["componentTypes"])
            nodes[parent].children.append(each["id"])
            pending.append((each["id"], each["children"]))
    return nodes


class Run:
    """One seeded run of edits on one file."""

    def __init__(self, call, random, is_prefab):
        self.call, self.random, self.is_prefab = call, random, is_prefab
        self.nodes = read_nodes(call)
        self.touched, self.log = [], []
        self.steps = 0

    def attempt(self, tool, may_refuse=False, **arguments):
        self.log.append(f"{tool} {json.dumps(arguments)[:400]}")
        try:
            result = self.call(tool, **arguments)
        except InvalidArgument as error:
            # An old-style s&box instance can hold almost no change, and only its refusal tells it from a new one.
            if not may_refuse and "old-style prefab instance" not in str(error):
                raise
            self.log[-1] += f" refused: {error}"
            raise Passed from None
        self.steps += result.get("step") is not None
        return result

    def choose(self, choices):
        if not choices:
            raise Passed
        return self.random.choice(choices)

    def object(self):
        """Any object, but often one that was just edited or one below it, so that edits pile up."""
        recent = [id for id in self.touched[-4:] if id in self.nodes]
        near = recent and self.random.random() < 0.4
        id = self.choose(self.below(self.choose(recent)) if near else self.below(None)[1:])
        self.touched.append(id)
        return self.call("get_game_object", id=id)

    def parent(self):
        return None if not self.is_prefab and self.random.random() < 0.2 else self.object()

    def field(self, wanted):
        """A component and one of its fields that `wanted` accepts, with whether the engine may refuse to change it."""
        for _try in range(6):
            found = self.object()
            fields = [
                (component["id"], each, is_partial(found) or not each.get("typeKnown", True))
                for component in found["components"]
                if "Transform" not in component["type"]
                for each in self.call("get_component", id=component["id"])["fields"].values()
                if wanted(each) and not is_folded(each["value"])
            ]
            if fields:
                return self.choose(fields)
        raise Passed

    def value(self, component, name):
        (found,) = self.call("get_component", id=component, property=name)["fields"].values()
        return found["value"]

    def below(self, id):
        ids = [id]
        for each in ids:
            ids.extend(self.nodes[each].children)
        return ids

    def siblings(self, id):
        return next(node.children for node in self.nodes.values() if id in node.children)

    def is_fixed(self, found):
        """Whether an engine may refuse to take this object from its place."""
        return found["inPrefabInstance"] or is_partial(found) or (self.is_prefab and "parent" not in found)

    def vector(self, low=-20, high=20):
        return [round(self.random.uniform(low, high), 2) for _axis in "xyz"]


def is_partial(found):
    return found is not None and "gap" in found


def is_folded(value):
    return '"total": ' in json.dumps(value)


def numbers(spelt):
    """A vector or quaternion in either engine's spelling."""
    members = spelt.split(",") if isinstance(spelt, str) else [spelt[axis] for axis in "xyzw" if axis in spelt]
    return [float(member) for member in members]


def edit(function):
    EDITS.append(function)
    return function


@edit
def create(run):
    parent, name = run.parent(), run.choose(TEXTS)
    shape = {"primitive": run.choose(["cube", "sphere"])} if run.random.random() < 0.4 else {}
    place = {"parent": parent["id"]} if parent else {}
    made = run.attempt("create_game_object", is_partial(parent), name=name, position=run.vector(), **shape, **place)
    run.nodes[made["id"]] = Node(name, types=[each["type"] for each in made["components"]])
    run.nodes[parent and parent["id"]].children.append(made["id"])
    run.touched.append(made["id"])


@edit
def delete(run):
    found = run.object()
    gone = run.below(found["id"])
    if len(gone) > len(run.nodes) / 2:
        raise Passed
    assert run.attempt("delete_game_object", run.is_fixed(found), id=found["id"], force=True)["objectCount"] == len(
        gone
    )
    run.siblings(found["id"]).remove(found["id"])
    for id in gone:
        del run.nodes[id]


@edit
def rename(run):
    found, name = run.object(), run.choose(TEXTS)
    run.attempt("rename_game_object", is_partial(found), id=found["id"], newName=name)
    run.nodes[found["id"]].name = name


@edit
def switch(run):
    found = run.object()
    run.attempt("set_game_object_active", is_partial(found), id=found["id"], active=not found["activeSelf"])
    run.nodes[found["id"]].active = not found["activeSelf"]


@edit
def reparent(run):
    found, parent = run.object(), run.parent()
    id, parent_id = found["id"], parent and parent["id"]
    if parent_id in run.below(id):
        with pytest.raises(InvalidArgument):
            run.attempt("move_game_object", id=id, newParent=parent_id)
    if parent_id in run.below(id) or id in run.nodes[parent_id].children:
        raise Passed
    run.attempt("move_game_object", run.is_fixed(found) or is_partial(parent), id=id, newParent=parent_id)
    run.siblings(id).remove(id)
    run.nodes[parent_id].children.append(id)
    if not parent or all(0.01 < abs(axis) < 100 for axis in numbers(parent["transform"]["lossyScale"])):
        before = numbers(found["transform"]["position"])
        after = numbers(run.call("get_game_object", id=id)["transform"]["position"])
        reach = math.hypot(*before, *(numbers(parent["transform"]["position"]) if parent else []))
        assert math.dist(before, after) <= 1e-3 + reach * 1e-5


@edit
def reorder(run):
    found = run.object()
    siblings = run.siblings(found["id"])
    index = run.random.randrange(len(siblings))
    among_a_prefabs = "parent" in found and run.call("get_game_object", id=found["parent"]["id"])["inPrefabInstance"]
    run.attempt("move_game_object", run.is_fixed(found) or among_a_prefabs, id=found["id"], siblingIndex=index)
    siblings.remove(found["id"])
    siblings.insert(index, found["id"])


@edit
def duplicate(run):
    found = run.object()
    originals = run.below(found["id"])
    if len(originals) > 60:
        raise Passed
    copy = run.attempt("duplicate_game_object", run.is_fixed(found), id=found["id"], newName=found["name"])["id"]
    now, copies = read_nodes(run.call), [copy]
    for id in copies:
        copies.extend(now[id].children)
    twin = dict(zip(originals, copies, strict=True))
    assert not run.nodes.keys() & set(copies)
    for id, node in [(id, run.nodes[id]) for id in originals]:
        run.nodes[twin[id]] = Node(node.name, node.active, list(node.types), [twin[each] for each in node.children])
    run.siblings(found["id"]).append(copy)
    run.touched.append(copy)


@edit
def place(run):
    found, position, scale = run.object(), run.vector(), run.vector(0.5, 2)
    arguments = {"position": position, "rotation": run.vector(-180, 180), "scale": scale}
    now = run.attempt("set_transform", is_partial(found), id=found["id"], **arguments)["transform"]
    assert numbers(now["localPosition"]) == pytest.approx(position, abs=1e-3)
    assert numbers(now["localScale"]) == pytest.approx(scale)


@edit
def add_component(run):
    found, type = run.object(), run.choose(COMPONENTS)
    may_clash = any(each["type"] == "Rigidbody" or "2D" in each["type"] for each in found["components"])
    added = run.attempt("add_component", may_clash or is_partial(found), id=found["id"], componentType=type)
    run.nodes[found["id"]].types += [*(each["type"] for each in added["alsoAdded"]), type]


@edit
def remove_component(run):
    found = run.object()
    removable = [each for each in enumerate(found["components"]) if "Transform" not in each[1]["type"]]
    at, component = run.choose(removable)
    may_be_needed = len(removable) > 1
    run.attempt("remove_component", may_be_needed or is_partial(found), id=component["id"], force=True)
    del run.nodes[found["id"]].types[at]


@edit
def switch_component(run):
    found = run.object()
    component = run.choose([each for each in found["components"] if "enabled" in each])
    result = run.attempt(
        "set_component_enabled", is_partial(found), id=component["id"], enabled=not component["enabled"]
    )
    assert result["enabled"] is not component["enabled"]


@edit
def set_value(run):
    values = {"Float": run.random.randrange(1, 9), "String": run.choose(TEXTS), "Boolean": run.random.random() < 0.5}
    component, found, may_refuse = run.field(lambda each: each["propertyType"] in values)
    value = values[found["propertyType"]]
    may_refuse = may_refuse or "range" in found
    run.attempt("set_component_property", may_refuse, id=component, propertyName=found["name"], value=value)
    assert run.value(component, found["name"]) == value


@edit
def assign_reference(run):
    component, found, _may_refuse = run.field(lambda each: each["propertyType"] == "ObjectReference")
    source = run.object()
    given = {"clear": True} if run.random.random() < 0.2 else {"source": source["id"]}
    # The field may well take another type.
    run.attempt("assign_object_reference", True, target=component, propertyName=found["name"], **given)
    held = run.value(component, found["name"])
    if "clear" in given:
        assert held is None
    elif isinstance(held, dict):
        assert held["id"] in [source["id"], *(each["id"] for each in source["components"])]


@edit
def change_list(run):
    component, found, may_refuse = run.field(lambda each: each["isArray"] and 0 < len(each["value"] or []) < 40)
    items = list(found["value"])
    at, to = run.random.randrange(len(items)), run.random.randrange(len(items))
    operation, arguments = run.choose([("insert", {"values": [items[to]]}), ("remove", {}), ("move", {"toIndex": to})])
    run.attempt(
        "edit_list", may_refuse, id=component, property=found["name"], operation=operation, index=at, **arguments
    )
    if operation == "insert":
        items.insert(at, items[to])
    elif operation == "move":
        items.insert(to, items.pop(at))
    else:
        del items[at]
    assert run.value(component, found["name"]) == items


@edit
def write_back(run):
    found = run.object()
    pose = {key: found["transform"][key] for key in ("position", "rotation")}
    assert not run.attempt("set_transform", id=found["id"], local=False, **pose).get("files")
    for component in found["components"]:
        fields = run.call("get_component", id=component["id"])["fields"]
        if values := {name: each["value"] for name, each in fields.items() if not is_folded(each["value"])}:
            assert not run.attempt("set_multiple_properties", id=component["id"], properties=values).get("files")
