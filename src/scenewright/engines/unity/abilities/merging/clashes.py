"""Changes that Unity cannot hold together, though they are to different values."""

import re
from collections import Counter
from collections.abc import Iterator

from scenewright.engines.unity.abilities.merging import rules
from scenewright.engines.unity.abilities.merging.records import UnityRecord, each_of, unity
from scenewright.engines.unity.documents.document import MONO_BEHAVIOUR
from scenewright.engines.unity.documents.parser import parse_entry
from scenewright.features.merging.parts import is_edited, members_at
from scenewright.features.merging.structure import SIDES, other
from scenewright.regexes import regex
from scenewright.scene.abilities.merging import Clash, Side, Slot, Three, Version

_CONTROLLER, _STATE = 91, 1102
_REMOVALS = (("m_Modification", "m_RemovedComponents"), ("m_Modification", "m_RemovedGameObjects"))
_PARAMETERS = ("m_AnimatorParameters",)
_PARAMETER_USE = regex(r"^[ -]+m_(?:ConditionEvent|\w+ParameterY?): ([^\r\n]+)", re.M)
_MANAGED_ID = regex(r"\brid: ([0-9]+)")


def clashes(versions: Three[Version]) -> Iterator[Clash]:
    for old in each_of(versions.base):
        if old.id not in versions.ours or old.id not in versions.theirs:
            continue
        for side in SIDES:
            if versions.of(side)[old.id] is old:
                continue
            if old.is_instance:
                yield from _used_removals(versions, side, old.id)
            elif old.class_id == _CONTROLLER:
                yield from _used_parameters(versions, side, old.id)
            elif old.class_id == MONO_BEHAVIOUR and "RefIds:" in old.text:
                yield from _used_managed_objects(versions, side, old.id)


def _used_removals(versions: Three[Version], side: Side, id: str) -> Iterator[Clash]:
    """A side removes a part of an instance that the other overrides, refers to or adds to."""
    base, user = versions.base, versions.against(side)
    for keys in _REMOVALS:
        if not versions.of(side)[id].text.partition(f"{keys[1]}:")[2].lstrip().startswith("-"):
            continue
        for target in members_at(versions.of(side)[id], keys):
            if target in members_at(base[id], keys) or target in members_at(user[id], keys):
                continue
            old, new = (members_at(version[id], rules.OVERRIDES) for version in (base, user))
            overrides = [key for key in {**old, **new} if key.startswith(f"{target} ")]
            proxies = [
                each.id for each in each_of(user) if each.is_proxy and (each.parent, each.source) == (id, target)
            ]
            is_overridden = any(key in new and is_edited(old.get(key), new[key]) for key in overrides)
            if is_overridden or _uses(user, proxies) - _uses(base, proxies):
                slots: list[Slot] = [(id, (*keys, target)), *((id, (*rules.OVERRIDES, key)) for key in overrides)]
                slots += ((each, ()) for each in _only_below(user, proxies, versions.of(side)))
                deed = "overrides" if is_overridden else "refers to"
                yield Clash(
                    "deleted", f"{side.title()} removed a part of the instance that {other(side)} {deed}.", slots
                )


def _uses(version: Version, ids: list[str]) -> Counter[str]:
    return Counter(id for id, record in version.items() for target in record.references() if target in ids)


def _only_below(version: Version, tops: list[str], without: Version) -> list[str]:
    found = list(tops)
    for id in found:
        found += (each.id for each in version.values() if each.parent == id and each.id not in without)
    return found


def _used_parameters(versions: Three[Version], side: Side, id: str) -> Iterator[Clash]:
    """A side removes or renames a controller's parameter that the other begins to use."""
    base, user = versions.base, versions.against(side)
    for name in members_at(base[id], _PARAMETERS):
        if name in members_at(versions.of(side)[id], _PARAMETERS) or name not in members_at(user[id], _PARAMETERS):
            continue
        users = [
            each
            for each, record in user.items()
            if _parameter_uses(record.text, name) > _parameter_uses(base[each].text if each in base else "", name)
        ]
        if users:
            message = f"{side.title()} removed the parameter, and {other(side)} uses it."
            yield Clash("deleted", message, [(id, (*_PARAMETERS, name)), *((each, ()) for each in users)])


def _parameter_uses(text: str, name: str) -> int:
    return sum(parse_entry(f"name: {saved}", 0, 0) == name for saved in _PARAMETER_USE.findall(text))


def _used_managed_objects(versions: Three[Version], side: Side, id: str) -> Iterator[Clash]:
    """A side removes a [SerializeReference] object to which the other refers from a new place."""
    old, own, user = (
        Counter(_MANAGED_ID.findall(version[id].text))
        for version in (versions.base, versions.of(side), versions.against(side))
    )
    if any(rid not in own and user[rid] > count for rid, count in old.items()):
        message = f"{side.title()} removed a [SerializeReference] object to which {other(side)} refers."
        yield Clash("deleted", message, [(id, ())])


def are_rivals(versions: Three[Version], ours: UnityRecord, theirs: UnityRecord, *, is_prefab: bool) -> bool:
    if ours.is_proxy or theirs.is_proxy:
        return False
    if all(each.is_transform or each.is_instance for each in (ours, theirs)):
        return (is_prefab and ours.parent is None) or (ours.owner is not None and ours.owner == theirs.owner)
    if ours.class_id == theirs.class_id == _STATE:
        machines = _uses(versions.ours, [ours.id]).keys() & _uses(versions.theirs, [theirs.id]).keys()
        return ours.name == theirs.name and any(unity(versions.base, each) for each in machines)
    if ours.owner is None or ours.owner != theirs.owner:
        return False
    from scenewright.engines.unity import catalogue  # Only a merge in which both sides add to one object needs it.

    guid_and_id = (each.script.partition(":") for each in (ours, theirs))
    mine, yours = (
        catalogue.by_script(guid, int(file_id)) if file_id else catalogue.by_class_id(each.class_id)
        for each, (guid, _, file_id) in zip((ours, theirs), guid_and_id, strict=True)
    )
    if (ours.class_id, ours.script) == (theirs.class_id, theirs.script):
        # Whether a project's script allows two cannot be told from this file.
        return mine is None or mine.unique or bool(ours.script)
    if mine is None or yours is None:
        return False
    pairs = ((mine, yours), (yours, mine))
    return any(name in (second.name, *second.bases) for first, second in pairs for name in first.conflicts)
