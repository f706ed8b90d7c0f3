"""An s&box file's objects and components as records: each taken out of its parent's text, and put back afterwards."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import final

from scenewright.engines.sbox.abilities.merging.parts import (
    ID_MAP,
    LISTINGS,
    PARENT,
    PATCH,
    JsonPart,
    is_listing,
    marked_id,
)
from scenewright.engines.sbox.documents.spelling import DECODER, Style
from scenewright.engines.sbox.documents.splice import Span, scan
from scenewright.engines.sbox.values.guids import GUID, GUID_PATTERN
from scenewright.errors import BadFile
from scenewright.regexes import regex
from scenewright.scene.abilities.merging import Keys, Part, Record
from scenewright.values import Json

FILE, ROOT = "file", "root"
"""The ids of what is left of the file, and of a prefab's root, whose guid some editors change as they save."""
_POSE = ("Position", "Rotation", "Scale")
_RAGGED = " "
"""Begins the text of a record whose lines are not indented as one block, and so keep their own indent."""
_PARENT_MEMBER = regex(r'"\\u0000parent":"([^"]*)",')
_MARKED = regex(r'"\\u0000record ([^"]*)"')
_LINE_START = regex(r"\n(?![\r\n])")
_DEFINED = regex(rf'"(?:__guid|Id|{GUID_PATTERN})"\s*:\s*"({GUID_PATTERN})"(?!,\s*"Path")')
_USED = regex(rf'(?:(?<!"\$blob": )"|\\u0000record )({GUID_PATTERN})"(?!\s*:)')


@final
class SboxRecord(Record):
    def __init__(self, id: str, text: str, style: Style) -> None:
        self.id, self.text, self._style = id, text, style

    @cached_property
    def data(self) -> dict[str, Json]:
        data: dict[str, Json] = DECODER.decode(self.text.lstrip("\ufeff"))
        return data

    @cached_property
    def part(self) -> Part:
        whole = Span(None, self.data, 0, self.text.index("{"), len(self.text), "")
        return JsonPart(self.text, whole, (), self._style, in_file=self.id == FILE)

    @property
    def parent(self) -> str | None:
        parent: str | None = self.data.get(PARENT)
        return parent

    @property
    def is_component(self) -> bool:
        return self.id != FILE and "__type" in self.data

    @property
    def placement(self) -> Sequence[Keys]:
        ids = self.data.get(ID_MAP)
        roots = [key for key, id in ids.items() if id == self.data.get("__guid")] if isinstance(ids, dict) else []
        overrides = [(PATCH, "PropertyOverrides", f"{root} {key}") for root in roots for key in _POSE]
        return [*((key,) for key in ([PARENT] if self.is_component else (PARENT, *_POSE))), *overrides]

    @property
    def is_in_hierarchy(self) -> bool:
        return self.id != FILE

    @cached_property
    def defines(self) -> Collection[str]:
        return {self.id, *_DEFINED.findall(self.text)}

    @cached_property
    def listings(self) -> Mapping[str, Sequence[str]]:
        """A list that the engine left out counts as empty."""
        names = ["GameObjects"] if self.id == FILE else [] if self.is_component else ["Components", "Children"]
        saved = {name: self.data.get(name) or [] for name in names}
        return {
            name: [marked_id(each) or "" for each in items] for name, items in saved.items() if is_listing(name, items)
        }

    @cached_property
    def _references(self) -> Sequence[str]:
        return self.references(self.text)

    def references(self, text: str | None = None) -> Sequence[str]:
        if text is None:
            return self._references
        return [id for id in _USED.findall(text) if id not in self.defines]


def taken_apart(path: str, text: str) -> dict[str, str]:
    """The text of each record by id, without the indent that its depth gives it."""
    texts: dict[str, str] = {}

    def without_members(id: str, start: int, opening: int, end: int) -> str:
        pieces: list[str] = []
        done = start
        for span in scan(text, opening) if text[opening + 1 : end].strip() != "}" else ():
            for member_id, member in _records_in(text, span, id):
                if member_id in texts:
                    raise BadFile(f"{path} has the id {member_id} twice.")
                texts[member_id] = ""
                own = text[member.value_start + 1 : member.end]
                if span.key != "Components":
                    own = without_members(member_id, member.value_start + 1, member.value_start, member.end)
                texts[member_id] = _outdented(f'{{"\\u0000parent":"{id}",{own}', _indent_at(text, member.start))
                pieces += text[done : member.value_start], f'"\\u0000record {member_id}"'
                done = member.end
        return "".join(pieces) + text[done:end]

    if '"\\u0000' in text:
        raise BadFile(f"{path} holds text that begins with the null character.")
    texts[FILE] = ""
    texts[FILE] = without_members(FILE, 0, text.index("{"), len(text))
    return texts


def _records_in(text: str, span: Span, holder: str) -> list[tuple[str, Span]]:
    """Old components have no guid, so their list stays a value of its object."""
    if holder == FILE and span.key == "RootObject" and isinstance(span.value, dict) and span.value:
        return [(ROOT, span)]
    is_own = span.key in (LISTINGS[:1] if holder == FILE else LISTINGS[1:])
    if not is_own or not isinstance(span.value, list) or not span.value:
        return []
    ids = [_own_id(item, span.key) for item in span.value]
    return list(zip(ids, scan(text, span.value_start), strict=True)) if all(ids) else []


def _own_id(item: Json, listing: str | None) -> str:
    is_component = listing == "Components"
    if not isinstance(item, dict) or ("__type" in item) != is_component:
        return ""
    id = item.get("__guid", None if is_component else item.get("Id"))
    return id if isinstance(id, str) and GUID.fullmatch(id) else ""


def _indent_at(text: str, position: int) -> str:
    """Of something that begins its line; else nothing."""
    before = text[max(0, position - 2000) : position]
    indent = before[len(before.rstrip(" \t")) :]
    return indent if before.removesuffix(indent).endswith("\n") else ""


def _outdented(text: str, indent: str) -> str:
    outdented = text.replace(f"\n{indent}", "\n")
    return outdented if _indented(outdented, indent) == text else _RAGGED + text


def _indented(text: str, indent: str) -> str:
    return _LINE_START.sub(f"\n{indent}", text) if indent else text


def put_together(records: Mapping[str, Record], id: str = FILE, indent: str = "") -> str:
    text = records[id].text
    if id != FILE:
        text = _PARENT_MEMBER.sub("", text[1:] if text.startswith(_RAGGED) else _indented(text, indent), count=1)

    def member(found: re.Match[str]) -> str:
        if found[1] not in records:
            raise BadFile(f"In the merged file, {id} lists {found[1]}, which is not there.")
        start = text.rfind('"RootObject"', 0, found.start()) if found[1] == ROOT else found.start()
        return put_together(records, found[1], _indent_at(text, start))

    return _MARKED.sub(member, text)
