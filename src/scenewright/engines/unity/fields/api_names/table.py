"""Reading names.txt, whose first lines describe it."""

from collections.abc import Sequence
from dataclasses import field
from functools import cache
from pathlib import Path
from typing import TypeVar

from scenewright.engines.unity.catalogue.tables import Version, is_among, words
from scenewright.engines.unity.values.field_types import FieldType
from scenewright.frozen import frozen
from scenewright.regexes import regex
from scenewright.scene.properties import plain_name

UNPREFIXED = "."
_KEYED_ITEM = regex(r"(\w+)\[(\w+)=(.+)\]")


@frozen
class Member:
    names: tuple[str, ...]
    saved: str
    enum: FieldType | None
    unit: str

    def path_in(self, place: str) -> str:
        return self.saved.lstrip("/") if self.saved[0] == "/" or not place else f"{place}.{self.saved}"


@frozen
class KeyedItem:
    """The item of a list that is known by one of its members."""

    list: str
    key: str
    spellings: dict[str, str]
    """Each value that the key may have, with the versions of Unity that write it."""

    def spelling(self, version: Version) -> str:
        return next(name for name, versions in self.spellings.items() if is_among(version, versions or ".."))


@frozen
class Group:
    """A particle module, or whatever else the API reaches several values through."""

    names: tuple[str, ...]
    saved: str
    in_step: Sequence[Sequence[str]]
    """Sets of curves that must all be in one mode."""
    members: list[Member] = field(default_factory=list)

    @property
    def item(self) -> KeyedItem | None:
        found = _KEYED_ITEM.fullmatch(self.saved)
        return found and KeyedItem(found[1], found[2], dict(each.partition("@")[::2] for each in found[3].split("/")))

    def name_of(self, member: Member) -> str:
        return member.names[0] if self.names[0] == UNPREFIXED else f"{self.names[0]}.{member.names[0]}"


Named = TypeVar("Named", Group, Member)


def named(name: object, choices: Sequence[Named]) -> Named | None:
    wanted = plain_name(str(name))
    return next((each for each in choices if wanted in map(plain_name, each.names)), None)


def groups_of(class_name: str) -> Sequence[Group]:
    return _classes().get(class_name, ())


@cache
def _classes() -> dict[str, list[Group]]:
    classes: dict[str, list[Group]] = {}
    groups: list[Group] = []
    for line in Path(__file__).with_name("names.txt").read_text("utf-8").splitlines():
        if line[:1] in ("", "#"):
            continue
        first, saved, more = (*(cell.strip() for cell in line.split("|")), "", "")[:3]
        names = words(first)
        if line.endswith(":"):
            groups = classes[line[:-1]] = []
        elif line[0] != " ":
            members = groups[-1].members if groups and not groups[-1].members else []
            groups.append(Group(names, saved, [each.split() for each in words(more)], members))
        else:
            enum = _enum(names[0], words(more)) if "," in more else None
            groups[-1].members.append(Member(names, saved or names[0], enum, "" if enum else more))
    return classes


def _enum(name: str, options: Sequence[str]) -> FieldType:
    pairs = enumerate(option.partition("=") for option in options)
    return FieldType("enum", name, options={option: int(value or place) for place, (option, _, value) in pairs})
