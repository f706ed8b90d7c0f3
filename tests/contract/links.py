"""What is wrong with the links inside a scene or prefab, by other parsers and none of Scenewright's code."""

import json
import re
from collections import Counter
from functools import lru_cache

import yaml

_HEADER = re.compile(r"^--- !u!(\d+) &(-?\d+)( stripped)?\r?\n", re.MULTILINE)


def faults(content):
    """A set of sentences. Real files have some already, so compare before and after an edit."""
    text = content.decode("utf-8-sig")
    return set(_unity_faults(text) if text.startswith("%YAML") else _sbox_faults(json.loads(text)))


def _dicts(value):
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, dict):
            yield value
            pending.extend(value.values())
        elif isinstance(value, list):
            pending.extend(value)


@lru_cache(maxsize=20_000)
def _document(text):
    ((kind, body),) = yaml.load(text, yaml.CBaseLoader).items()
    return kind, body, {each["fileID"] for each in _dicts(body) if each.keys() == {"fileID"}} - {"0"}


def unity_documents(text):
    """Each document as its file id, its class, whether it is stripped, and its fields."""
    parts = _HEADER.split(text)[1:]
    for id, stripped, body in zip(parts[1::4], parts[2::4], parts[3::4], strict=True):
        kind, fields, _refers_to = _document(body)
        yield id, kind, bool(stripped), fields


def _unity_faults(text):
    every = list(unity_documents(text))
    yield from (f"{id} is used twice" for id, count in Counter(each[0] for each in every).items() if count > 1)
    plain = {id: fields for id, _kind, stripped, fields in every if not stripped}
    stand_ins = {id: fields for id, _kind, stripped, fields in every if stripped}
    ids = {*plain, *stand_ins}
    for body in _HEADER.split(text)[4::4]:
        yield from (f"{id} is referred to but absent" for id in _document(body)[2] if id not in ids)

    instances = {id: fields["m_Modification"] for id, kind, _stripped, fields in every if kind == "PrefabInstance"}
    sources = Counter(
        (_id(each, "m_PrefabInstance"), _id(each, "m_CorrespondingSourceObject")) for each in stand_ins.values()
    )
    yield from (f"{source} has two stand-ins" for source, count in sources.items() if count > 1)
    yield from (f"{instance} is no prefab instance" for instance, _source in sources if instance not in instances)
    for id, changes in instances.items():
        keys = Counter((_id(each, "target"), each["propertyPath"]) for each in changes["m_Modifications"])
        yield from (f"{id} overrides {key} twice" for key, count in keys.items() if count > 1)

    yield from _component_faults(plain, stand_ins, instances)
    yield from _hierarchy_faults(plain, stand_ins, instances)


def _id(fields, key):
    return fields.get(key, {}).get("fileID", "0")


def _is_listed_as_added(id, stand_in, instances, key):
    changes = instances.get(_id(stand_in, "m_PrefabInstance"), {})
    return key not in changes or id in [_id(each, "addedObject") for each in changes[key]]


def _component_faults(plain, stand_ins, instances):
    listed = {
        id: [next(iter(each.values()))["fileID"] for each in fields["m_Component"]]
        for id, fields in plain.items()
        if "m_Component" in fields
    }
    for id, components in listed.items():
        yield from (
            f"{each} does not point back" for each in components if _id(plain.get(each, {}), "m_GameObject") != id
        )
    for id, fields in plain.items():
        owner = _id(fields, "m_GameObject")
        if owner in stand_ins:
            if not _is_listed_as_added(id, stand_ins[owner], instances, "m_AddedComponents"):
                yield f"{id} is not among its instance's added components"
        elif owner != "0" and listed.get(owner, []).count(id) != 1:
            yield f"{id} is not listed once by its object"


def _hierarchy_faults(plain, stand_ins, instances):
    def placed(id):
        """What a listed Transform stands for: itself, or its prefab instance."""
        return _id(stand_ins[id], "m_PrefabInstance") if id in stand_ins else id

    fathers = {id: _id(fields, "m_Father") for id, fields in plain.items() if "m_Father" in fields}
    fathers |= {id: _id(changes, "m_TransformParent") for id, changes in instances.items()}
    children = {
        id: [placed(each["fileID"]) for each in fields["m_Children"]]
        for id, fields in plain.items()
        if "m_Father" in fields
    }
    for fields in plain.values():
        if "m_Roots" in fields:
            children["0"] = [each["fileID"] for each in fields["m_Roots"]]
    for id, listed in children.items():
        yield from (f"{each} has another father than {id}" for each in listed if fathers.get(each) != id)
    for id, father in fathers.items():
        if father in stand_ins:
            names = [id, *(each for each in stand_ins if placed(each) == id)]
            if not any(_is_listed_as_added(each, stand_ins[father], instances, "m_AddedGameObjects") for each in names):
                yield f"{id} is not among its instance's added objects"
        elif father in children:
            if children[father].count(id) != 1:
                yield f"{id} is not listed once by its father"
            elif plain[id].get("m_RootOrder", "-1") not in ("-1", str(children[father].index(id))):
                yield f"{id} has the wrong m_RootOrder"


def _sbox_faults(file):
    declared, in_prefabs = Counter(), set()
    pending = list(file["GameObjects"] if "GameObjects" in file else [file["RootObject"]])
    while pending:
        node = pending.pop()
        own = node.get("__guid", node.get("Id"))
        mapped = node.get("__PrefabIdToInstanceId", {})
        declared.update([own, *(each for each in mapped.values() if each != own)])
        declared.update(each["__guid"] for each in node.get("Components", []) if "__guid" in each)
        pending.extend(node.get("Children", []))
        in_prefabs.update(mapped)
        if mapped and own not in mapped.values():
            yield f"{own} is not in its own id map"
        if patch := node.get("__PrefabInstancePatch"):
            added = [each["Id"]["IdValue"] for each in patch["AddedObjects"]]
            declared.update(each for each in added if each not in mapped)
            yield from _patch_faults(patch, {*mapped, *added})
    yield from (f"{id} is used twice" for id, count in declared.items() if count > 1)
    for each in _dicts(file):
        if each.get("_type") in ("gameobject", "component"):
            wanted = {each.get("go"), each.get("component_id")} - {None} - in_prefabs
            yield from (f"{id} is referred to but absent" for id in wanted if id not in declared)


def _patch_faults(patch, known):
    links = [(each["Parent"], each.get("PreviousElement")) for each in patch["AddedObjects"]]
    links += [(each["NewParent"], each.get("NewPreviousElement")) for each in patch["MovedObjects"]]
    links += [(each["Target"],) for each in patch["PropertyOverrides"]]
    named = {link["IdValue"] for pair in links for link in pair if link}
    yield from (f"a patch names {id}, which its instance lacks" for id in named - known)
    keys = Counter((each["Target"]["IdValue"], each["Property"]) for each in patch["PropertyOverrides"])
    yield from (f"{key} is overridden twice" for key, count in keys.items() if count > 1)
