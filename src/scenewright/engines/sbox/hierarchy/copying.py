"""The saved form of a copy of part of a hierarchy."""

from collections.abc import Iterator, Mapping
from itertools import repeat

from scenewright.engines.sbox.hierarchy.instances import ID_MAP, PATCH, PREFAB, PatchedInstance
from scenewright.engines.sbox.hierarchy.nodes import LISTS, Data, Node, put
from scenewright.engines.sbox.hierarchy.patches import entries
from scenewright.engines.sbox.values.guids import guids_in, new_id, remapped
from scenewright.errors import InvalidArgument
from scenewright.values import Json


def copy_of(top: Node) -> Data:
    """A copy with new ids, which references in it follow. Whole instances stay instances; parts of one become plain.

    Its instances must be settled, since they are copied as they are saved.
    """
    ids = {node.id: new_id() for node in top.subtree()}
    for node in top.subtree():
        if node.is_component and node.prefab_id is None:
            # Action graphs have guids of their own.
            ids.update((id, new_id()) for id in guids_in(node.data, "__guid") if id not in ids)
        elif node.is_instance_root and isinstance(node.instance, PatchedInstance):
            ids.update((id, new_id()) for id in node.instance.saved_ids().values() if id not in ids)
    return _copy(top, ids)


def with_new_ids(file: Data) -> Data:
    """A whole scene or prefab with every id that it defines replaced, and the references inside it following."""
    defined = [*guids_in(file, "__guid"), *_old_ids(file)]
    for instance in _instances(file):
        defined += guids_in(instance.get(ID_MAP))
    data: Data = _renewed(file, {id: new_id() for id in defined})
    return data


def _old_ids(file: Data) -> Iterator[str]:
    """The oldest files save an object's guid as `Id`. Anywhere else that key names something outside, as a mixer."""
    holders = [file]
    for each in holders:
        if "Id" in each and "__guid" not in each:
            yield from guids_in([part.get("Id") for part in (each, *entries(each, "Components"))])
        holders += [*entries(each, "GameObjects"), *entries(each, "Children")]
        holders += [each["RootObject"]] if isinstance(each.get("RootObject"), dict) else []


def _instances(value: Json) -> Iterator[Data]:
    if isinstance(value, dict) and PREFAB in value:
        yield value
    for member in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _instances(member)


def _renewed(value: Json, ids: Mapping[str, str]) -> Json:
    # No comprehensions: before Python 3.12 each takes a frame, and the deepest hierarchy has none to spare.
    if isinstance(value, list):
        return list(map(_renewed, value, repeat(ids)))
    if not isinstance(value, dict):
        return remapped(value, ids)
    if PATCH in value:
        return copy_instance(value, ids)
    return dict(zip(value, map(_renewed, value.values(), repeat(ids)), strict=True))


def _copy(node: Node, ids: Mapping[str, str]) -> Data:
    node.require_understood()
    if node.instance is not None and node.is_instance_root:
        data = copy_instance(node.instance.saved, ids)
    elif node.prefab is not None and node.gap is not None:
        raise InvalidArgument(f"Cannot copy {node.label}, since what it holds is not known. {node.gap}")
    else:
        lists = {} if node.is_component else dict(zip(LISTS, (node.components, node.children), strict=True))
        data = {key: [] if key in lists else remapped(value, ids) for key, value in node.data.items()}
        for key, members in lists.items():
            copies = []
            for member in members:
                copies.append(_copy(member, ids))
            if copies or "__version" in data:
                put(data, key, copies, is_component=False)
    key = "Id" if "Id" in data and "__guid" not in data and not node.is_component else "__guid"
    put(data, key, ids[node.id], is_component=node.is_component)
    return data


def copy_instance(saved: Data, ids: Mapping[str, str]) -> Data:
    data: Data = remapped(saved, ids)
    if isinstance(saved.get(PATCH), dict) and isinstance(saved.get(ID_MAP), dict):
        # The patch speaks in the prefab's ids, which are also this file's if the prefab was made from this object.
        data[PATCH] = remapped(saved[PATCH], {id: new for id, new in ids.items() if id not in saved[ID_MAP]})
        for old, new in zip(entries(saved[PATCH], "AddedObjects"), entries(data[PATCH], "AddedObjects"), strict=True):
            if isinstance(old.get("Data"), dict) and PREFAB in old["Data"]:
                new["Data"] = copy_instance(old["Data"], ids)
    return data
