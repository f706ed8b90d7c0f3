"""Ids that the two sides chose apart: the same one for two things, or two for the same thing."""

from collections.abc import Mapping

from scenewright.engines.unity.abilities.merging.records import UnityRecord, each_of, unity
from scenewright.regexes import regex
from scenewright.scene.abilities.merging import Three, Version

_ID = regex(r"(\A--- !u![0-9]+ &|\{fileID: (?=-?[0-9]+\}))(-?[0-9]+)")
_NAME = regex(r"m_Name(?:\s+value)?: [^\n]*")
_TOO_WIDE_FOR_CHANCE = 2**40


def with_ids(text: str, ids: Mapping[str, str]) -> str:
    return _ID.sub(lambda found: found[1] + ids.get(found[2], found[2]), text)


def new_ids(versions: Three[Version]) -> tuple[dict[str, str], list[str]]:
    """The ids that change in their version, and those of them that ours has given to something else."""
    base, ours, theirs = versions
    added = [each for each in each_of(theirs) if each.id not in base]
    taken = _taken(versions, added)
    used = {*base, *ours, *theirs}
    ids = {}
    for id in taken:
        free = int(id)
        while str(free) in used:
            free += 1 if int(id) < 2**62 else -1
        used.add(str(free))
        ids[id] = str(free)
    # Each side makes a stripped document of its own when it first refers to an object in an instance.
    our_proxies = {
        (each.parent, each.source): each.id for each in each_of(ours) if each.is_proxy and each.id not in base
    }
    for each in added:
        twin = our_proxies.get((each.parent, each.source)) if each.is_proxy and each.parent not in ids else None
        if twin and twin != each.id and (twin not in theirs or twin in taken):
            ids[each.id] = twin
            taken = [id for id in taken if id != each.id]
    return ids, taken


def _taken(versions: Three[Version], added: list[UnityRecord]) -> list[str]:
    """The ids that both sides added and that did not come from one edit, as they do after a cherry-pick or a squash."""
    pairs = {each.id: (mine, each) for each in added if (mine := unity(versions.ours, each.id))}
    alike = {id: pair for id, pair in pairs.items() if _kind(pair[0]) == _kind(pair[1])}
    named = {id: (mine, yours) for id, (mine, yours) in alike.items() if _name(mine) or _name(yours)}
    renamed = {id for id, (mine, yours) in named.items() if _name(mine) != _name(yours)}
    taken = pairs.keys() - alike.keys()
    # One object of the same id and name shows that the sides share edits. Then another name is only a rename.
    if len(renamed) == len(named):
        taken |= {id for id in renamed if abs(int(id)) < _TOO_WIDE_FOR_CHANCE or not _only_renamed(versions, id)}
    return [id for id, (_, yours) in pairs.items() if id in taken or _holder(yours) in taken]


def _holder(record: UnityRecord) -> str | None:
    return record.parent if record.is_proxy else record.owner


def _kind(record: UnityRecord) -> object:
    return record.class_id, record.is_proxy, record.source, record.script, _holder(record)


def _name(record: UnityRecord) -> str:
    return instance_name(record) if record.is_instance else "" if _holder(record) else record.name


def _only_renamed(versions: Three[Version], id: str) -> bool:
    ours, theirs = (
        [_NAME.sub("", each.text) for each in each_of(version) if id in (each.id, each.owner)]
        for version in versions[1:]
    )
    return ours == theirs


def instance_name(record: UnityRecord) -> str:
    overrides = record.document.get_below("m_Modification", "m_Modifications") or ()
    names = (each.get("value") for each in overrides if isinstance(each, dict) and each.get("propertyPath") == "m_Name")
    return str(next(names, ""))
