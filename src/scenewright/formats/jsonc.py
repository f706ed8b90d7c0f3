"""JSON with comments and trailing commas: reading it, and changing one member while all other text stays."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from scenewright.regexes import regex

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_COMMENT = regex(rf"{_STRING}|(//[^\r\n]*|/\*.*?\*/)", re.DOTALL)
_LAST_COMMA = regex(rf"{_STRING}|[{{\[]\s*+,|(,)(?=\s*+[}}\]])")
_BETWEEN = regex(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: str
    start: int
    value: int
    end: int


def loads(text: str) -> Any:
    """A text with no value in it is an empty object. An error gives its place in `text`."""
    plain = _blanked(_LAST_COMMA, _blanked(_COMMENT, text))
    return json.loads(plain) if plain.strip() else {}


def with_member(text: str, keys: Sequence[str], value: object) -> str:
    """Set the member that `keys` lead to through objects, in a text that `loads` reads."""
    newline = "\r\n" if "\r\n" in text else "\n"
    if not _blanked(_COMMENT, text).strip():
        text = (text + newline if text.strip() and not text.endswith("\n") else text) + "{}" + newline
    plain = _blanked(_COMMENT, text)
    step = found[1] if (found := re.search(r'^([ \t]+)"', plain, re.MULTILINE)) else "  "

    def spelt(value: object, indent: str) -> str:
        return json.dumps(value, ensure_ascii=False, indent=step).replace("\n", newline + indent)

    opening, depth = _deepest_object(plain, keys)
    members, closing = _members(plain, opening)
    for key in reversed(keys[depth + 1 :]):
        value = {key: value}
    if old := _named(members, keys[depth]):
        return text[: old.value] + spelt(value, _indent_at(text, old.start)) + text[old.end :]
    outer = _indent_at(text, opening)
    indent = _indent_at(text, members[-1].start) if members and "\n" in text[opening : members[-1].start] else None
    indent = outer + step if indent is None else indent
    added = f"{newline}{indent}{json.dumps(keys[depth])}: {spelt(value, indent)}"
    last = members[-1].end if members else opening + 1
    comma = "," if members and "," not in plain[last:closing] else ""
    end = last + len(text[last:closing].rstrip())  # After any comment, which so stays beside what it speaks of.
    if "\n" not in text[end:closing]:
        added += newline + outer
    return text[:last] + comma + text[last:end] + added + text[end:]


def without_member(text: str, keys: Sequence[str]) -> str:
    """Take out a member that is there. Comments around it stay."""
    plain = _blanked(_COMMENT, text)
    members, closing = _members(plain, _deepest_object(plain, keys)[0])
    place = max(place for place, member in enumerate(members) if member.key == keys[-1])
    gone = members[place]
    start = len(text[: gone.start].rstrip(" \t"))
    if re.match(r"[ \t,]*\r?\n", text[gone.end :]):  # Its line goes with it, unless something follows on it.
        start = len(text[:start].removesuffix("\n").removesuffix("\r"))
    comma = plain.find(",", gone.end, closing)
    if comma >= 0:
        return text[:start] + text[gone.end : comma] + text[comma + 1 :]
    if place == 0:
        return text[:start] + text[gone.end :]
    comma = plain.index(",", members[place - 1].end)
    return text[:comma] + text[comma + 1 : start] + text[gone.end :]


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """The text with spaces for what the pattern's group finds, so that all else keeps its place."""
    return pattern.sub(lambda found: re.sub(r"[^\r\n]", " ", found[0]) if found[1] else found[0], text)


def _deepest_object(plain: str, keys: Sequence[str]) -> tuple[int, int]:
    """Where the innermost object on the way to the last key opens, and how many keys lead to it."""
    opening = plain.index("{")
    for depth, key in enumerate(keys[:-1]):
        member = _named(_members(plain, opening)[0], key)
        if member is None or plain[member.value] != "{":
            return opening, depth
        opening = member.value
    return opening, len(keys) - 1


def _members(plain: str, opening: int) -> tuple[list[_Member], int]:
    """An object's members, and where it closes."""
    strict = _blanked(_LAST_COMMA, plain)

    def after(position: int) -> int:
        return found.end() if (found := _BETWEEN.match(strict, position)) else position

    members, start = [], after(opening + 1)
    while strict[start] != "}":
        key, end = _DECODER.raw_decode(strict, start)
        members.append(_Member(key, start, after(end), _DECODER.raw_decode(strict, after(end))[1]))
        start = after(members[-1].end)
    return members, start


def _named(members: Sequence[_Member], key: str) -> _Member | None:
    """The last member of that name, which is the one that readers go by."""
    return next((member for member in reversed(members) if member.key == key), None)


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]
