"""m_RootOrder, by which Unity before 2022.2 numbers siblings. It is merged as the list that it stands for."""

from collections.abc import Iterator, Sequence

from scenewright.engines.unity.abilities.merging import rules
from scenewright.engines.unity.abilities.merging.records import UnityRecord, each_of, placed_by
from scenewright.features.merging.order import merged_order, orders_clash
from scenewright.features.merging.parts import part_at
from scenewright.regexes import regex
from scenewright.scene.abilities.merging import Clash, Slot, Three, Version

_NUMBER = regex(r"(\n  m_RootOrder: |\n      propertyPath: m_RootOrder\r?\n      value: )(-?[0-9]{1,9})\b")


def _number(record: UnityRecord) -> int | None:
    found = _NUMBER.search(record.text) if record.is_transform or record.is_instance else None
    return int(found[2]) if found else None


def _roots(version: Version) -> list[str]:
    if listing := next((each.listings["m_Roots"] for each in version.values() if "m_Roots" in each.listings), None):
        return list(listing)
    numbers = {each.id: _number(each) for each in each_of(version) if each.parent is None}
    return [id for _, id in sorted((number, id) for id, number in numbers.items() if number is not None)]


def order_clashes(versions: Three[Version]) -> Iterator[Clash]:
    if all(any("m_Roots" in each.listings for each in reversed(version.values())) for version in versions[1:]):
        return
    orders: Three[Sequence[str]] = Three(*map(_roots, versions))
    if orders_clash(orders, set(orders.ours)):
        slots: list[Slot] = []
        for id in orders.ours:
            overrides = part_at(versions.ours[id], rules.OVERRIDES)
            keys = [key for key, part in ((overrides and overrides.members) or {}).items() if part.is_derived]
            slots += [(id, (*rules.OVERRIDES, key)) for key in keys] if overrides else [(id, (rules.ROOT_ORDER,))]
        yield Clash("order", "Both sides reordered the scene's roots.", slots)


def renumbered(merged: Version, versions: Three[Version]) -> Iterator[tuple[str, str]]:
    """The new text of each record whose number is wrong in a list that both sides have changed."""
    for siblings in _blended_lists(merged, versions):
        for place, id in enumerate(siblings):
            record = placed_by(merged, id)
            if record and _number(record) not in (None, place):
                yield record.id, _NUMBER.sub(rf"\g<1>{place}", record.text, count=1)


def _blended_lists(merged: Version, versions: Three[Version]) -> Iterator[Sequence[str]]:
    for id, record in merged.items():
        if children := record.listings.get("m_Children"):
            base, ours, theirs = (each[id].listings.get("m_Children") if id in each else None for each in versions)
            if children not in (ours, theirs) or (ours != theirs and base not in (ours, theirs) and ours and theirs):
                yield children
    orders: Three[Sequence[str]] = Three(*map(_roots, versions))
    roots = _roots(merged)
    if orders.ours != orders.theirs and (orders.base not in orders[1:] or set(roots) not in map(set, orders[1:])):
        is_settled = orders_clash(orders, set(roots)) or any("m_Roots" in each.listings for each in merged.values())
        yield roots if is_settled else list(dict.fromkeys((*merged_order(orders, set(roots)), *roots)))
