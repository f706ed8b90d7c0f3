"""Conflicts that no line shows: deleting what the other side needs, moves that disagree, and rival additions."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property

from scenewright.errors import listing
from scenewright.features.merging.parts import leaves
from scenewright.scene.abilities.merging import Clash, Dialect, Label, Record, Side, Slot, Three, Version

SIDES: tuple[Side, Side] = ("ours", "theirs")


def other(side: Side) -> Side:
    return "theirs" if side == "ours" else "ours"


class Structure:
    def __init__(self, dialect: Dialect, versions: Three[Version]) -> None:
        self._dialect, self._versions = dialect, versions

    def evident_clashes(self) -> Iterator[Clash]:
        """Those that can be told from the three versions, whatever is chosen."""
        for side in SIDES:
            yield from self._edited_deletions(side)
        yield from self._moves()
        yield from self._rivals()
        yield from self._dialect.clashes(self._versions)

    def deleter_of(self, id: str) -> Side | None:
        return next((side for side in SIDES if id in self._deleted[side]), None)

    @cached_property
    def _deleted(self) -> dict[Side, dict[str, Record]]:
        """What each side lacks and the other still has. Without a base, that is all that only the other has."""
        base = self._versions.base
        return {
            side: {
                id: record
                for id, record in self._versions.against(side).items()
                if id not in (own := self._versions.of(side))
                and (id in base or not base)
                and not (record.is_proxy and record.parent in own)
            }
            for side in SIDES
        }

    @cached_property
    def _children(self) -> dict[Side, dict[str | None, list[Record]]]:
        found: dict[Side, dict[str | None, list[Record]]] = {"ours": {}, "theirs": {}}
        for side in SIDES:
            for record in self._versions.of(side).values():
                found[side].setdefault(record.parent, []).append(record)
        return found

    def _top(self, side: Side, id: str) -> str:
        """The highest record that was deleted with this one."""
        deleted, seen = self._deleted[side], {id}
        while (parent := deleted[id].parent) is not None and parent in deleted and parent not in seen:
            seen.add(id := parent)
        return id

    def _edited_deletions(self, side: Side) -> Iterator[Clash]:
        edits: dict[str, list[str]] = {}
        for id, record in self._deleted[side].items():
            if (old := self._versions.base.get(id)) is None:
                edits.setdefault(self._top(side, id), [])
            elif old is not record and not _is_same_proxy(old, record) and (names := self._edits(old, record)):
                edits.setdefault(self._top(side, id), []).extend(names)
        for top, names in edits.items():
            what = f"changed {listing(dict.fromkeys(names), 4)}" if names else ""
            yield self.deletion(side, top, what)

    def _edits(self, old: Record, new: Record) -> list[str]:
        if old.part.form != new.part.form:
            return ["what it is"]
        before, after = leaves(old.part), leaves(new.part)
        changed = [keys for keys in after | before if before.get(keys) != after.get(keys)]
        outermost = set(changed)
        names = [self._dialect.property_name(keys) for keys in changed if keys[:-1] not in outermost or not keys]
        for name, members in new.listings.items():
            shared = set(members).intersection(was := old.listings.get(name, ()))
            if [id for id in members if id in shared] != [id for id in was if id in shared]:
                names.append(f"the order of {name}")
        component = self._dialect.label(self._version_with(new), new.id).component
        return [".".join(filter(None, (component, name))) or "it" for name in names]

    def _version_with(self, record: Record) -> Version:
        return next(version for version in self._versions if version.get(record.id) is record)

    def deletion(self, side: Side, id: str, what: str) -> Clash:
        """The conflict over all that a side deleted together with this record. `what` is the other side's deed."""
        slots = self._subtree(other(side), self._top(side, id))
        deleted = self._deleted[side]
        for each, keys in list(slots):
            # The other side has made it into an instance, which goes with it.
            if not keys and each in deleted and deleted[each].is_proxy and (instance := deleted[each].parent):
                is_new = instance not in self._versions.base and (instance, ()) not in slots
                slots += self._subtree(other(side), instance) if is_new else ()
        seen = {id for id, _ in slots}
        for each, _ in slots:  # The list grows: what is kept needs the likes of its transitions and meshes.
            for target in deleted[each].references() if each in deleted else ():
                if target in deleted and target not in seen and not deleted[target].is_in_hierarchy:
                    seen.add(target)
                    slots.append((target, ()))
        successors = self._successors(side, deleted[self._top(side, id)])
        slots += (slot for each in successors for slot in self._subtree(side, each.id))
        deed = "replaced" if successors else "deleted"
        message = f"{side.title()} {deed} it, {other(side)} {what}." if what else f"Only {other(side)} has it."
        return Clash("deleted", message, slots)

    def _successors(self, side: Side, old: Record) -> list[Record]:
        """What a side has put in the place of a record that it deleted, and that cannot stand beside it."""
        versions = self._versions
        return [
            new
            for new in self._children[side].get(old.parent, ())
            if versions.base and new.id not in versions.base and new.id not in versions.against(side)
            if self._dialect.are_rivals(versions, *((new, old) if side == "ours" else (old, new)))
        ]

    def _subtree(self, side: Side, top: str) -> list[Slot]:
        """All below a record that only this side has, and the places of what it has moved there."""
        without = self._versions.against(side)
        slots: list[Slot] = [(top, ())]
        for id, keys in slots:
            for child in () if keys else self._children[side].get(id, ()):
                if child.id in without and not child.is_proxy:
                    slots += _placement([child])
                elif child.id != top:
                    slots.append((child.id, ()))
        return slots

    def _moves(self) -> Iterator[Clash]:
        base, ours, theirs = self._versions
        for id, mine in ours.items():
            yours, old = theirs.get(id), base.get(id)
            if yours is None or yours is mine or mine.parent == yours.parent or not mine.placement:
                continue
            if old is None or old.parent not in (mine.parent, yours.parent):
                yield Clash("moved", "The sides moved it to different parents.", _placement([mine]))

    def loop(self, ids: Sequence[str]) -> Clash:
        _, ours, theirs = self._versions
        moved = [ours[id] for id in sorted(ids) if id in ours and id in theirs and ours[id].parent != theirs[id].parent]
        names = listing(self._dialect.label(ours, record.id).object for record in moved)
        return Clash(
            "loop", f"Together, the sides' moves of {names} would make it its own ancestor.", _placement(moved)
        )

    def _rivals(self) -> Iterator[Clash]:
        base, ours, theirs = self._versions
        by_them: dict[str | None, list[Record]] = {}
        for record in _only_in(theirs, base, ours):
            by_them.setdefault(record.parent, []).append(record)
        for mine in _only_in(ours, base, theirs):
            candidates = by_them.get(mine.parent, ())
            if rivals := [each for each in candidates if self._are_rivals(mine, each)]:
                slots = self._subtree("ours", mine.id)
                slots += (slot for each in rivals for slot in self._subtree("theirs", each.id))
                yield Clash("duplicate", "Each side added one, and they may not both belong there.", slots)

    def _are_rivals(self, mine: Record, yours: Record) -> bool:
        """Two objects are, too, if each side has put one in the place of the same object, as unpacking it does."""
        if self._dialect.are_rivals(self._versions, mine, yours):
            return True
        path = self._path_of(self._versions.ours, mine) if self._replaced_paths else None
        return path in self._replaced_paths and path == self._path_of(self._versions.theirs, yours)

    @cached_property
    def _replaced_paths(self) -> set[str]:
        base, ours, theirs = self._versions
        gone = (self._path_of(base, record) for id, record in base.items() if id not in ours and id not in theirs)
        return set(filter(None, gone))

    def _path_of(self, version: Version, record: Record) -> str | None:
        """Of an object; None for any other record."""
        if record.is_proxy or not record.is_in_hierarchy:
            return None
        label = outer_label(self._dialect, version, record.id)
        return None if label.component else label.object


def outer_label(dialect: Dialect, version: Version, id: str) -> Label:
    """A component from which its own object hangs, as a Transform is, stands for that object."""
    label = dialect.label(version, id)
    is_object = label.object_id in version and version[label.object_id].parent == id
    return Label(label.object, label.object_id) if is_object else label


def _is_same_proxy(old: Record, new: Record) -> bool:
    return old.is_proxy and new.is_proxy and old.parent == new.parent


def _only_in(version: Version, base: Collection[str], opposite: Collection[str]) -> Iterator[Record]:
    return (record for id, record in version.items() if base and id not in base and id not in opposite)


def _placement(records: Iterable[Record]) -> list[Slot]:
    return [(record.id, keys) for record in records for keys in record.placement]
