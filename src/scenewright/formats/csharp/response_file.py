"""The C# compiler's response files, such as csc.rsp."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from scenewright.regexes import regex

_WORD = regex(r'#[^\n]*|((?:"[^"\n]*"?|[^\s"])+)')
_OPTION = regex(r"[-/]([a-z][a-z0-9]*[+-]?)(?::(.*))?", re.IGNORECASE)
_ITEM = regex(r'(?:"[^"]*"?|[^,;"])+')
_SHORT = {"a": "analyzer", "d": "define", "r": "reference", "w": "warn"}


class Argument(NamedTuple):
    option: str
    """The long name in lower case, with its + or -. Empty for a file."""
    values: tuple[str, ...]


def read_arguments(text: str) -> list[Argument]:
    found = []
    for word in filter(None, _WORD.findall(text)):
        is_quoted_whole = word.startswith('"') and word.count('"') == 2
        if option := _OPTION.fullmatch(word.replace('"', "") if is_quoted_whole else word):
            name, items = option[1].lower(), _ITEM.findall(option[2] or "")
            found.append(Argument(_SHORT.get(name, name), tuple(each.replace('"', "").strip() for each in items)))
        else:
            found.append(Argument("", (word.replace('"', ""),)))
    return found


def values_of(option: str, arguments: Iterable[Argument]) -> list[str]:
    return [value for each in arguments if each.option == option for value in each.values]
