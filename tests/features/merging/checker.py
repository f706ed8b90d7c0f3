"""A judge of merges that shares no code with them. It reads with PyYAML and json, and knows no list's keys."""

import json
import re
from collections import Counter
from functools import lru_cache

import yaml

MISSING = "(missing)"
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_HEADER = re.compile(r"^--- !u!\d+ &(-?\d+)( stripped)?\s*$", re.M)
_BOOKKEEPING = ("m_RootOrder", "serializedVersion", "__version", "m_IndirectSpecularColor")
_ROOTS = "9223372036854775807"
_LISTS = ("GameObjects", "Children", "Components")


@lru_cache(maxsize=6)
def things(content):
    """A file's objects and components by id."""
    text = content.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    return _unity_things(text) if text.startswith("%YAML") else _sbox_things(json.loads(text))


def _unity_things(text):
    pieces = _HEADER.split(text)[1:]
    found, stands_for = {}, {}
    for id, stripped, body in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        [(kind, fields)] = yaml.load(body, _LOADER).items()
        if id in found or id in stands_for:
            found[f"{id} again"] = {}
        elif stripped:
            source = fields.get("m_CorrespondingSourceObject") or fields["m_PrefabParentObject"]
            instance = fields.get("m_PrefabInstance") or fields["m_PrefabInternal"]
            stands_for[id] = f"{instance['fileID']}/{source['fileID']}"
        else:
            found[id] = {"class": kind, **fields}

    def plain(value):
        if isinstance(value, list):
            return [plain(item) for item in value if not _is_root_order(item)]
        if not isinstance(value, dict):
            return "0" if value == "-0" else value
        if value.keys() == {"fileID"}:
            return "@" + stands_for.get(value["fileID"], value["fileID"])
        return {key: plain(member) for key, member in value.items() if key not in _BOOKKEEPING}

    # Before 2022.2 the roots are numbered, and no document lists them.
    numbers = {id: _root_order(fields) for id, fields in found.items()}
    found = {id: plain(fields) for id, fields in found.items()}
    roots = sorted((int(numbers[id]), id) for id, fields in found.items() if numbers[id] and _above(fields) == "0")
    if len(roots) > 1 or "OcclusionCullingSettings" in text:
        found.setdefault(
            _ROOTS, {"class": "SceneRoots", "m_ObjectHideFlags": "0", "m_Roots": [f"@{id}" for _, id in roots]}
        )
    return found


def _root_order(fields):
    overrides = fields.get("m_Modification", {}).get("m_Modifications", ())
    return fields.get("m_RootOrder") or next((each["value"] for each in overrides if _is_root_order(each)), None)


def _is_root_order(item):
    return isinstance(item, dict) and item.get("propertyPath") == "m_RootOrder"


def _sbox_things(data):
    found = {}

    def add(id, fields, parent):
        id = f"{id} again" if id in found else id
        found[id] = own = {key: value for key, value in fields.items() if key not in _BOOKKEEPING} | {"parent": parent}
        for name in _LISTS:
            ids = [item.get("__guid") or item.get("Id") for item in fields.get(name) or ()]
            if ids and all(ids):
                own[name] = [f"@{each}" for each in ids]
                for each, item in zip(ids, fields[name], strict=True):
                    add(each, item, f"@{id}")

    add("file", {key: value for key, value in data.items() if key != "RootObject"}, None)
    if "RootObject" in data:
        add("root", data["RootObject"], None)
    return found


def losses(base, ours, theirs, merged):
    """Where a clean merge lacks a change of a side, or has one that no side made."""
    return list(_losses("", *map(things, (base, ours, theirs, merged))))


def _losses(path, base, ours, theirs, merged):
    sides = (ours, theirs, merged)
    if ours == theirs or base in (ours, theirs):
        if merged != (theirs if base == ours else ours):
            yield path
    elif all(isinstance(each, dict) for each in sides) and not {"x", "r"} & ours.keys():
        base = base if isinstance(base, dict) else {}
        for key in {*base, *ours, *theirs, *merged}:
            yield from _losses(f"{path}/{key}", *(each.get(key, MISSING) for each in (base, *sides)))
    elif all(isinstance(each, list) for each in sides):
        lists = (base if isinstance(base, list) else [], *sides)
        yield from _list_losses(path, *([json.dumps(item, sort_keys=True) for item in each] for each in lists))
    elif (
        MISSING not in (ours, theirs)
        or merged != MISSING
        or not _only_shrank(base, theirs if ours == MISSING else ours)
    ):
        yield path


def dropped(base, side, result):
    """The changes of one side that a file lacks, whatever else it has."""
    return list(_dropped("", *map(things, (base, side, result))))


def _dropped(path, base, side, result):
    # Each s&box editor makes up its own id for a prefab's new part, and either will do.
    if side in (base, result) or ("__PrefabIdToInstanceId/" in path and base == MISSING != result):
        return
    if isinstance(side, dict) and isinstance(result, dict):
        base = base if isinstance(base, dict) else {}
        for key in {*base, *side}:
            yield from _dropped(f"{path}/{key}", *(each.get(key, MISSING) for each in (base, side, result)))
    elif isinstance(side, list) and isinstance(result, list):
        lists = (base if isinstance(base, list) else [], side, result)
        was, mine, now = (Counter(json.dumps(item, sort_keys=True) for item in each) for each in lists)
        yield from (f"{path} has {now[it]} of {it[:200]}" for it in was | mine if mine[it] not in (was[it], now[it]))
    elif result != MISSING or not _only_shrank(base, side):
        yield path


def _only_shrank(base, side):
    """Both may delete a child while one also deletes its parent."""
    if isinstance(base, dict) and isinstance(side, dict):
        added = {key: side[key] for key in side.keys() - base.keys()}
        is_resaved = added in ({}, {"m_ConstrainProportionsScale": "0"}) and base.keys() <= side.keys()
        return is_resaved and all(_only_shrank(base[key], side[key]) for key in base)
    if isinstance(base, list) and isinstance(side, list):
        return side == [item for item in base if item in side]
    return base == side


def _list_losses(path, base, ours, theirs, merged):
    counts = [Counter(each) for each in (base, ours, theirs, merged)]
    for item in {*base, *ours, *theirs, *merged}:
        was, mine, yours, now = (each[item] for each in counts)
        if now != (yours if mine == was else mine):
            yield f"{path} has {now} of {item[:200]}"
    if any('"propertyPath"' in item or '"Property"' in item for item in merged):
        return  # The order of overrides means nothing.
    was, now = ({item: at for at, item in enumerate(each)} for each in (base, merged))
    for side in (ours, theirs):
        order = [item for item in side if item in was and item in now]
        for at, first in enumerate(order):
            if any(was[first] > was[later] and now[first] > now[later] for later in order[at + 1 :]):
                yield f"{path} lost a move of {first[:200]}"


def faults(content):
    """Ids that are there twice, references that lead nowhere, parents and lists that disagree, and loops."""
    found = things(content)
    problems = {id for id in found if id.endswith(" again")}
    text = json.dumps(found)
    known = {*found, "0", *re.findall(r'"(?:[-0-9a-f]{36}|__guid)": "([-0-9a-f]{36})"', text)}
    used = re.findall(r'"@([-0-9a-f]+)["/]|"(?:go|component_id)": "([-0-9a-f]{36})"', text)
    problems |= {f"{one or other} is not there" for one, other in used if (one or other) not in known}
    above = {id: _above(fields) for id, fields in found.items()}
    for id, fields in found.items():
        members = Counter(re.findall(r'"@([-0-9a-f]+)["/]', json.dumps(_members(fields))))
        problems |= {f"{id} lists {each} twice" for each, count in members.items() if count > 1}
        holder = "0" if "m_Roots" in fields else id
        problems |= {f"{id} lists {each}" for each in members if above.get(each, holder) != holder}
        parent = above[id] if above[id] != "0" or "class" not in fields else _ROOTS
        if parent in found and _lists_members(found[parent]) and f"@{id}" not in json.dumps(_members(found[parent])):
            problems.add(f"{parent} does not list {id}")
        seen = set()
        while id in above and id not in seen:
            seen.add(id)
            id = above[id]
        if id in seen:
            problems.add(f"{id} is in a loop")
    return problems


def _above(fields):
    link = fields.get("m_Father") or fields.get("m_Modification", {}).get("m_TransformParent")
    link = link or fields.get("parent") or (fields.get("m_GameObject") if fields.get("m_GameObject") != "@0" else None)
    return link[1:].partition("/")[0] if isinstance(link, str) else None


def _lists_members(fields):
    """Before 2022.2 an instance does not list what was added to it."""
    return "m_Modification" not in fields or "m_AddedComponents" in fields["m_Modification"]


def _members(fields):
    instance = fields.get("m_Modification", {})
    added = [
        each["addedObject"] for name in ("m_AddedGameObjects", "m_AddedComponents") for each in instance.get(name, ())
    ]
    saved = [fields.get(name) for name in ("m_Children", "m_Roots", *_LISTS)]
    listed = [item for items in saved for item in items or () if isinstance(item, str)]
    return [*added, *listed, *fields.get("m_Component", [])[1:]]
