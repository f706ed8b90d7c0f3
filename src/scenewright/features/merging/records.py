"""Merging the records of three versions, with a choice for each conflict."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from zlib import crc32

from scenewright.features.merging.checks import Integrity
from scenewright.features.merging.order import merged_order
from scenewright.features.merging.parts import Choice, RecordMerger, members_at, relinked, side_of
from scenewright.features.merging.structure import Structure
from scenewright.scene.abilities.merging import Clash, Dialect, Keys, Record, Side, Three, Version

_Forced = dict[str, dict[Keys, Side]]


def clash_id(clash: Clash) -> str:
    """The same each time that the same three versions are merged."""
    return f"{crc32(ascii((clash.kind, clash.slots[:1])).encode()):08x}"


class VersionMerger:
    def __init__(self, dialect: Dialect, versions: Three[Version]) -> None:
        self._dialect, self._versions = dialect, versions
        self._structure = Structure(dialect, versions)
        self.integrity = Integrity(dialect, versions)
        self._wide: dict[str, Clash] = {}
        """The conflicts that reach beyond one value. Some show only in a merged version, so there may come more."""
        self._add(self._structure.evident_clashes())

    def merged(self, choose: Callable[[Clash], Choice]) -> tuple[Version, dict[str, Clash]]:
        """The merged version, and by id the conflicts that had to be settled for it."""
        met: dict[str, Clash] = {}

        def noting(clash: Clash) -> Choice:
            met[clash_id(clash)] = clash
            return choose(clash)

        while True:
            met.clear()
            forced, kept = self._forced(noting)
            merged = self._records(self._with_links_to(kept, forced), forced, noting)
            self._keep_needed_proxies(merged, forced)
            self._mend_listings(merged)
            if not self._add(self._clashes_in(merged, forced)):
                self._clear_dead_references(merged)
                return self._dialect.finished(merged, self._versions), met

    def _add(self, clashes: Iterable[Clash]) -> bool:
        count = len(self._wide)
        for clash in clashes:
            if clash.slots:
                self._wide.setdefault(clash_id(clash), clash)
        return len(self._wide) > count

    def _forced(self, choose: Callable[[Clash], Choice]) -> tuple[_Forced, set[str]]:
        """The side for each slot of the wide conflicts, and the deleted records that this keeps."""
        forced: _Forced = {}
        kept = set()
        for clash in self._wide.values():
            side = side_of(choose(clash))
            for id, keys in clash.slots:
                if id not in kept:
                    forced.setdefault(id, {})[keys] = side
                if not keys and id in self._versions.of(side) and self._structure.deleter_of(id):
                    kept.add(id)
        return forced, kept

    def _with_links_to(self, kept: set[str], forced: _Forced) -> Three[Version]:
        """The versions, as if the side that deleted these records had left the references to them as they were."""
        base = self._versions.base
        ids = {each for id in kept if id in base for each in base[id].defines}
        if not ids:
            return self._versions
        sides = [dict(version) for version in self._versions[1:]]
        users = {id: old for id, old in base.items() if not ids.isdisjoint(old.references())}
        dropped = {id for id, slots in forced.items() if () in slots and id not in self._versions.of(slots[()])}
        for version in sides:
            lacked = {each for each in ids if self.integrity.definers.get(each) not in version}
            for id, old in users.items():
                if id in version and (text := relinked(old, old.part, version[id].part, lacked, dropped)):
                    version[id] = self._dialect.record(id, text)
        return Three(base, *sides)

    def _records(self, versions: Three[Version], forced: _Forced, choose: Callable[[Clash], Choice]) -> Version:
        base, ours, theirs = versions
        merged: dict[str, Record | None] = {}
        for id in {**ours, **theirs}:
            old, mine, yours = base.get(id), ours.get(id), theirs.get(id)
            if side := forced.get(id, {}).get(()):
                merged[id] = versions.of(side).get(id)
            elif mine is None or yours is None:
                merged[id] = None if old else mine or yours
            elif mine is yours or (id not in forced and (old is mine or old is yours)):
                merged[id] = yours if old is mine else mine
            else:
                merger = RecordMerger(id, forced.get(id, {}), choose, self._dialect.property_name)
                text = merger.merged(Three(old.part if old else None, mine.part, yours.part))
                merged[id] = None if text is None else self._dialect.record(id, text)
        return self._in_order({id: record for id, record in merged.items() if record})

    def _in_order(self, records: Mapping[str, Record]) -> Version:
        return {id: records[id] for id in merged_order(Three(*map(list, self._versions)), records)}

    def _keep_needed_proxies(self, merged: Version, forced: _Forced) -> None:
        _, ours, theirs = self._versions
        dropped = {
            id: record
            for id, record in (theirs | ours).items()
            if record.is_proxy and id not in merged and id not in forced and record.parent in merged
        }
        dead = self.integrity.dead_references(merged) if dropped else ()
        if needed := {target: dropped[target] for _, target in dead if target in dropped}:
            ordered = self._in_order(merged | needed)
            merged.clear()
            merged.update(ordered)

    def _mend_listings(self, merged: Version) -> None:
        """Make lists of children, components and roots agree with the choices of what exists and where."""
        lacking, stray = self.integrity.listing_faults(merged)
        wanted: dict[tuple[str, str], dict[str, None]] = {}
        for id, name, _ in (*lacking, *stray):
            wanted[id, name] = dict.fromkeys(merged[id].listings[name])
        for id, name, member in lacking:
            wanted[id, name][member] = None
        for id, name, member in stray:
            del wanted[id, name][member]
        for (id, name), members in wanted.items():
            order: Sequence[str] = merged[id].listings[name]
            for version in self._versions[1:]:
                saved = version[id].listings.get(name, ()) if id in version else ()
                order = merged_order(Three((), order, saved), members, "ours")
            merged[id] = self._dialect.with_listing(merged, id, name, list(dict.fromkeys((*order, *members))))

    def _clashes_in(self, merged: Version, forced: _Forced) -> Iterable[Clash]:
        for loop in self.integrity.loops(merged):
            yield self._structure.loop(list(loop))
        for holder, target in self.integrity.dead_references(merged):
            definer = self.integrity.definers.get(target)
            if definer is None or () in forced.get(definer, ()):
                continue
            users = (id for id, each in merged.items() if merged[holder].is_proxy and holder in each.references())
            user_id = next(users, holder)
            user = self._dialect.label(next((it for it in self._versions[:0:-1] if user_id in it), merged), user_id)
            if side := self._structure.deleter_of(definer):
                name = " on ".join(filter(None, (user.component, user.object)))
                is_below = merged[holder].parent == definer and not merged[holder].is_proxy
                field = self._field_with(merged[user_id], holder if user_id != holder else target)
                place = " on ".join(filter(None, (".".join(filter(None, (user.component, field))), user.object)))
                deed = f"added {name} to it" if is_below else f"refers to it in {place}"
                yield self._structure.deletion(side, definer, deed)
            else:
                message = f"One side removed a part of it, to which the other refers in {user.object}."
                yield Clash("deleted", message, [(definer, ())])

    def _field_with(self, record: Record, target: str) -> str:
        """The name of the innermost part that holds a record's first reference to the target."""
        keys: Keys = ()
        while inner := [key for key, it in members_at(record, keys).items() if target in record.references(it.text)]:
            keys += (inner[0],)
        return self._dialect.property_name(keys)

    def _clear_dead_references(self, merged: Version) -> None:
        """Those that are left lead to what was deleted by choice."""
        gone: dict[str, set[str]] = {}
        for holder, target in self.integrity.dead_references(merged):
            if target in self.integrity.definers:
                gone.setdefault(holder, set()).add(target)
        for holder, targets in gone.items():
            merged[holder] = self._dialect.without_references(merged[holder], targets)
