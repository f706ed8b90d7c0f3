"""Merging one record's text, member by member."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from scenewright.errors import InvalidArgument, listing
from scenewright.features.merging.order import merged_order, orders_clash
from scenewright.scene.abilities.merging import Clash, Keys, Part, Record, Side, Three
from scenewright.values import Json

Parts = Three[Part | None]


class Value(NamedTuple):
    """What settles a conflict in place of either side's value."""

    value: Json


Choice = Side | Value
_CONTAINER = object()
_LAYOUT = "\0layout"


class RecordMerger:
    def __init__(
        self, id: str, forced: Mapping[Keys, Side], choose: Callable[[Clash], Choice], name: Callable[[Keys], str]
    ) -> None:
        """`forced` are parts that a wider conflict has settled. `choose` settles the rest, and `name` names a part."""
        self._id, self._forced, self._choose, self._name = id, forced, choose, name
        self._above_forced = {keys[:length] for keys in forced for length in range(len(keys))}

    def merged(self, parts: Parts, keys: Keys = ()) -> str | None:
        """The text of a part; None if it is to be left out."""
        if keys in self._forced:
            return _text(parts.of(self._forced[keys]))
        base, ours, theirs = map(_text, parts)
        is_one_sided = ours == theirs or base in (ours, theirs)
        if (not is_one_sided or keys in self._above_forced) and _have_members_in_common(parts):
            return self._by_member(parts, keys)
        if is_one_sided:
            return theirs if base == ours else ours
        if side := _only_editor([parts]):
            return _text(parts.of(side))
        return self._settled({keys: parts})[keys]

    def _by_member(self, parts: Parts, keys: Keys) -> str:
        assert parts.ours is not None and parts.theirs is not None
        members: Three[Mapping[str, Part]] = Three(*((part and part.members) or {} for part in parts))
        ties: dict[str, dict[Keys, Parts]] = {}
        of_one_layout = _dropped_with_layout(parts)
        for key in {**members.ours, **members.theirs, **members.base}:
            tie = "" if (*keys, key) in self._forced else _LAYOUT if key in of_one_layout else parts.ours.tie(key)
            ties.setdefault(tie, {})[(*keys, key)] = Three(*(each.get(key) for each in members))
        texts = {at: self.merged(each, at) for at, each in ties.pop("", {}).items()}
        for tied in ties.values():
            texts |= self._tied(tied, has_base=parts.base is not None, is_listing=parts.ours.is_listing)
        kept = {at[-1]: text for at, text in texts.items() if text is not None}
        orders: Three[Sequence[str]] = Three(*(list(each) for each in members))
        side = None
        if parts.ours.is_ordered and orders_clash(orders, kept):
            side = side_of(self._choose(Clash("order", "Both sides reordered it.", [(self._id, keys)])))
        order = merged_order(orders, kept, side)
        template = parts.ours if members.ours else parts.theirs
        return template.joined({key: kept[key] for key in (*order, *kept)})

    def _tied(self, tied: dict[Keys, Parts], *, has_base: bool, is_listing: bool) -> dict[Keys, str | None]:
        if len(tied) == 1:
            [(keys, parts)] = tied.items()
            is_on_both = parts.ours is not None and parts.theirs is not None
            if is_listing and parts.base is not None and not is_on_both:
                return {keys: None}
            if has_base or is_on_both or is_listing or any(part and part.is_derived for part in parts):
                return {keys: self.merged(parts, keys)}
        elif side := _only_editor(tied.values(), has_base=has_base):
            return {keys: _text(parts.of(side)) for keys, parts in tied.items()}
        elif has_base and (agreed := _agreed_repeats(tied)):
            return agreed
        return self._settled(tied)

    def _settled(self, tied: dict[Keys, Parts]) -> dict[Keys, str | None]:
        differing = {keys: parts for keys, parts in tied.items() if not all(_same(parts.base, it) for it in parts)}
        clash = Clash("property", _what_happened(tied.values()), [(self._id, keys) for keys in differing])
        choice = self._choose(clash)
        if not isinstance(choice, Value):
            return {keys: _text(parts.of(choice)) for keys, parts in tied.items()}
        differing = {keys: parts for keys, parts in differing.items() if parts.ours or parts.theirs}
        texts = {keys: _text(parts.ours) for keys, parts in tied.items()}
        for keys, value in self._by_part(choice.value, tied, differing).items():
            sample = tied[keys].ours or tied[keys].theirs
            assert sample is not None
            texts[keys] = sample.holding(value)
        return texts

    def _by_part(self, value: Json, tied: dict[Keys, Parts], differing: Collection[Keys]) -> dict[Keys, Json]:
        """Each part of a value goes by its whole name, or by its last member's, such as x."""
        names = {self._name(keys): keys for keys, parts in tied.items() if parts.ours or parts.theirs}
        short = {name.partition(" ")[0].rpartition(".")[2]: keys for name, keys in names.items()}
        names |= short if len(short) == len(names) > 1 else {}
        if isinstance(value, dict) and value.keys() <= names.keys() and {names[key] for key in value} >= {*differing}:
            return {names[key]: member for key, member in value.items()}
        if len(differing) == 1:
            return dict.fromkeys(differing, value)
        wanted = listing(map(self._name, differing), 30)
        raise InvalidArgument(f"This conflict's value is an object with these keys: {wanted}.")


def side_of(choice: Choice) -> Side:
    if isinstance(choice, Value):
        raise InvalidArgument("Only a conflict of the kind `property` takes a value. Take ours or theirs for this one.")
    return choice


def _text(part: Part | None) -> str | None:
    return None if part is None else part.text


def _same(one: Part | None, other: Part | None) -> bool:
    if one is None or other is None:
        return one is other
    return one.text == other.text or (one.form == other.form and one.value == other.value)


def _have_members_in_common(parts: Parts) -> bool:
    base, ours, theirs = parts
    if ours is None or theirs is None or ours.members is None or theirs.members is None or ours.form != theirs.form:
        return False
    if base is not None and (base.members is None or base.form != ours.form):
        return False
    if ours.format_version == theirs.format_version:
        return True
    if base is None or (base.format_version > min(ours.format_version, theirs.format_version) and _both_changed(parts)):
        return False
    # A key that was added in one layout may mean nothing in the other, which the result will have.
    left, taken = sorted((ours, theirs), key=lambda it: (it.format_version != base.format_version, it.format_version))
    return set(left.members or ()) <= {*(base.members or ()), *(taken.members or ())}


def _dropped_with_layout(parts: Parts) -> set[str]:
    """The members that went when a side was saved by an older engine. They stay or go together."""
    base, *sides = parts
    if base is None:
        return set()
    older = (side for side in sides if side and side.format_version < base.format_version)
    return {key for side in older for key in base.members or () if key not in (side.members or ())}


def _both_changed(parts: Parts) -> bool:
    return len({part and part.format_version for part in parts}) == len(parts)


def _agreed_repeats(tied: dict[Keys, Parts]) -> dict[Keys, str | None]:
    """The copies of a repeated key, if the sides' changes give them all the same value."""
    if not all(any(part and part.is_repeat for part in parts) for parts in list(tied.values())[1:]):
        return {}
    taken = {keys: parts.of(side) if (side := _only_editor([parts])) else None for keys, parts in tied.items()}
    first = next(iter(taken.values()))
    is_agreed = first is not None and all(_same(first, part) for part in taken.values())
    return {keys: _text(part) for keys, part in taken.items()} if is_agreed else {}


def _only_editor(tied: Collection[Parts], *, has_base: bool = True) -> Side | None:
    """The side whose values hold all that was changed, if there is one."""
    if all(_same(parts.ours, parts.theirs) for parts in tied):
        return "ours"
    if all(part is None or part.is_derived for parts in tied for part in parts):
        return _bookkeeper(next(iter(tied)))
    if has_base and not any(is_edited(parts.base, parts.theirs) for parts in tied):
        return "ours"
    if has_base and not any(is_edited(parts.base, parts.ours) for parts in tied):
        return "theirs"
    return None


def _bookkeeper(parts: Parts) -> Side:
    """The side that has dropped a number, or else has the higher one."""
    ours, theirs = ((part is None, len(text := _text(part) or ""), text) for part in parts[1:])
    return "ours" if ours >= theirs else "theirs"


def _what_happened(tied: Collection[Parts]) -> str:
    if all(parts.ours is None for parts in tied):
        return (
            "Only theirs has it."
            if all(parts.base is None for parts in tied)
            else "Ours removed it, theirs changed it."
        )
    if all(parts.theirs is None for parts in tied):
        return (
            "Only ours has it." if all(parts.base is None for parts in tied) else "Ours changed it, theirs removed it."
        )
    if all(parts.base is None for parts in tied):
        return "The sides added it with different values."
    if any(ours and theirs and ours.format_version != theirs.format_version for _, ours, theirs in tied):
        return "Both sides changed it, and different versions of the engine saved it."
    return "Both sides changed it."


def is_edited(old: Part | None, new: Part | None) -> bool:
    if _same(old, new):
        return False
    return old is None or new is None or old.form != new.form or leaves(old, True) != leaves(new, True)


def leaves(part: Part | None, with_listings: bool = False) -> dict[Keys, object]:
    """Every value in a part that is not worked out from others."""

    def below(part: Part, keys: Keys) -> Iterator[tuple[Keys, object]]:
        if part.is_derived or (part.is_listing and not with_listings):
            return
        if part.members is None:
            yield keys, part.value
            return
        yield keys, list(part.members) if with_listings and part.is_ordered else _CONTAINER
        for key, member in part.members.items():
            yield from below(member, (*keys, key))

    return {} if part is None else dict(below(part, ()))


def part_at(record: Record | None, keys: Iterable[str]) -> Part | None:
    part = None if record is None else record.part
    for key in keys:
        part = None if part is None else (part.members or {}).get(key)
    return part


def members_at(record: Record, keys: Iterable[str]) -> Mapping[str, Part]:
    """Empty if there is no such part, or it is one value."""
    part = part_at(record, keys)
    return (part and part.members) or {}


def relinked(record: Record, old: Part, new: Part | None, ids: Collection[str], dropped: Collection[str]) -> str | None:
    """The text of `new`, with `old`'s references to these ids where it has none or one to a dropped record."""
    if not any(id in ids for id in record.references(old.text)):
        return _text(new)
    if new is None:
        return old.text
    if old.members is None or new.members is None or old.form != new.form:
        return new.text if any(id not in dropped for id in record.references(new.text)) else old.text
    texts = {key: member.text for key, member in new.members.items()}
    for key, member in old.members.items():
        if (text := relinked(record, member, new.members.get(key), ids, dropped)) is not None:
            texts[key] = text
    order = merged_order(Three(list(old.members), list(new.members), list(old.members)), texts)
    return (new if new.members else old).joined({key: texts[key] for key in order})
