"""What follows a write, so that Unity uses the value: see `governors`."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Protocol

from scenewright.engines.unity.fields.governors import ANY, CHOICES, DERIVED, GOVERNORS, Choices, Derived, Governor
from scenewright.engines.unity.scripts import ObjectClass, PackageClass, ScriptClass, is_a
from scenewright.engines.unity.values.overrides import property_path
from scenewright.errors import InvalidArgument, NotFound, suggest
from scenewright.scene.properties import Step, parse_property
from scenewright.scene.records import Change, Field
from scenewright.values import Json

Path = tuple[Step, ...]
_CHANNELS = ("r", "g", "b")
_OWNERS = {each.owner for each in GOVERNORS} | {each.owner for each in DERIVED} | {each.owner for each in CHOICES}


class Writable(Protocol):
    def read(self, property: str) -> Field: ...

    def write(self, property: str, value: Json, value_type: str | None) -> Change: ...


def followed(properties: Writable, known: ObjectClass, change: Change, given: Mapping[Path, bool]) -> Change:
    """`given` has each member that the caller gave, below the written property, and whether it changed."""
    root = tuple(parse_property(change.new.name))
    is_changed = change.new.value != change.old.value
    written = {root[:length]: is_changed for length in range(1, len(root) + 1)}
    written |= {(*root, *path): has_changed for path, has_changed in given.items() if path}
    following = _Following(properties, written)
    owners = frozenset(each for each in _OWNERS if each == ANY or is_a(known, each))
    for path, has_changed in written.items():
        if has_changed and len(path) > 1:
            _refuse_lost_member(known, path)
        governors, derived, choices = _rules(
            owners, ".".join(f"[{min(s, 1)}]" if isinstance(s, int) else s for s in path)
        )
        for each in derived:
            if has_changed and (not each.while_set or following.is_set(each.while_set)):
                raise InvalidArgument(f"Unity takes {property_path(path)} from elsewhere. {each.instead}.")
        for allowed in (each.allowed for each in choices if has_changed):
            if properties.read(property_path(path)).value not in allowed:
                raise InvalidArgument(f"Unity takes only {', '.join(map(str, allowed))} for {path[-1]}.")
        answered = set()
        for governor in governors:
            if governor.key not in answered:
                answered.add(governor.key)
                following.answer(governor, path, is_asked=has_changed or len(path) <= len(root))
    if change.new.kind == "float" and root[-1] in _CHANNELS and len(root) > 1:
        following.mention_alpha(root[:-1])
    elif change.new.kind == "color" and ("a",) not in given and given.keys() & {(each,) for each in _CHANNELS}:
        following.mention_alpha(root)
    notes = {key: value for key, value in (("alsoSet", following.also_set), ("needs", following.needs)) if value}
    new = replace(change.new, value=properties.read(change.new.name).value) if following.also_set else change.new
    return Change(change.old, new, {**change.notes, **notes})


def _refuse_lost_member(known: ObjectClass, path: Path) -> None:
    """A member that is still saved, though its [Serializable] class no longer has it."""
    if isinstance(known, PackageClass) and known.doubt:
        return
    type = known.contents.fields.get(str(path[0])) if isinstance(known, ScriptClass) else None
    for step in path[1:-1]:
        type = None if not type or type.variant else type.item if isinstance(step, int) else type.members.get(step)
    if type and type.is_declared and not type.variant and path[-1] not in (*type.members, *type.untyped):
        raise InvalidArgument(
            f"{type.name} has no serialized member {path[-1]}, so Unity ignores {property_path(path)}."
            f"{suggest(str(path[-1]), type.members)}"
        )


@lru_cache(maxsize=4096)
def _rules(
    owners: frozenset[str], dotted: str
) -> tuple[Collection[Governor], Collection[Derived], Collection[Choices]]:
    path = dotted.replace(".[", "[")
    owned = [each for each in GOVERNORS if each.owner in owners]
    governors = [each for each in owned if re.fullmatch(each.values, path)]
    lengths = (each for each in owned if each.kind == "length" and path.endswith(f".{each.key}"))
    derived = [each for each in DERIVED if each.owner in owners and re.fullmatch(each.values, path)]
    choices = [each for each in CHOICES if each.owner in owners and re.fullmatch(each.values, path)]
    return [*governors, *lengths], derived, choices


class _Following:
    def __init__(self, properties: Writable, written: Mapping[Path, bool]) -> None:
        self._properties = properties
        self._written = written
        self.also_set: dict[str, Json] = {}
        self.needs: dict[str, Json] = {}

    def answer(self, governor: Governor, path: Path, *, is_asked: bool) -> None:
        """`is_asked` is false for a member that was only repeated in a larger value."""
        place = (*path[:-1], governor.key)
        if (field := self._field(place)) is None:
            return
        now = field.value["value"] if field.kind == "enum" else field.value
        has_changed, is_given = self._written[path], place in self._written
        if governor.kind == "copy":
            value = self._properties.read(property_path(path)).value
            if has_changed and not is_given and (field.kind != "color" or value.get("hex") != now.get("hex")):
                self._set(place, value)
        elif governor.kind == "pair":
            if (lacking := len(self._properties.read(property_path(path)).value) - len(now)) > 0:
                self._set(place, [*now, *[[0, 0, 0]] * lacking])
        elif not isinstance(now, int | float):
            return
        elif governor.kind == "length":
            self._count(governor, place, now, has_changed)
        elif governor.kind == "index":
            key = str(path[-1])
            if now <= int(key[-1]) and is_asked and not is_given:
                # A key with no time of its own yet would stand before the others.
                if key.startswith("key") or not has_changed:
                    self.needs[property_path((*path[:-1], key.replace("key", "ctime")))] = "a time from 1 to 65535"
                else:
                    self._set(place, int(key[-1]) + 1)
        elif now not in governor.allows:
            follows = governor.kind == "override" or (governor.kind == "switch" and has_changed)
            if follows and not is_given:
                self._set(place, governor.allows[0])
            elif is_asked and self._written.get(place) is not True:
                self.needs[field.name] = _spelt(field, governor.allows[0])

    def is_set(self, key: str) -> bool:
        return bool((field := self._field((key,))) and field.value)

    def mention_alpha(self, color: Path) -> None:
        """One channel, or a key of a gradient, is written without the alpha."""
        if (alpha := self._field((*color, "a"))) and alpha.value == 0:
            self.needs[alpha.name] = "more than 0"

    def _count(self, governor: Governor, place: Path, now: float, has_changed: bool) -> None:
        items = self._field((*place[:-1], governor.values.rpartition(".")[2]))
        if items is None or not has_changed or now == len(items.value):
            return
        if self._written.get(place):
            raise InvalidArgument(f"{governor.key} counts {items.name}, and follows it. Use edit_list on that list.")
        self._set(place, len(items.value))

    def _set(self, place: Path, value: Json) -> None:
        change = self._properties.write(property_path(place), value, None)
        if change.new.value != change.old.value:
            self.also_set[change.new.name] = _spelt(change.new, value)
            self.needs.pop(change.new.name, None)

    def _field(self, path: Path) -> Field | None:
        """A field by its exact name only, since a script may have one of its own with a name like it."""
        try:
            field = self._properties.read(property_path(path))
        except (NotFound, InvalidArgument):
            return None
        return field if field.name == property_path(path) else None


def _spelt(field: Field, number: Json) -> Json:
    return bool(number) if field.kind == "bool" else number
