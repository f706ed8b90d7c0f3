"""The strings that C# passes to calls, found by pattern: far quicker than parsing."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from scenewright.formats.csharp import literals
from scenewright.formats.csharp.preprocessor import preprocess
from scenewright.regexes import regex

_NOT_CODE = regex(
    r'''//[^\n]*+|/\*.*?(?:\*/|\Z)|"{3,}+.*?"{3,}+|(?:@\$?|\$@)"(?:[^"]|"")*+"|\$?"(?:[^"\\\n]|\\.)*+"'''
    r"|'(?:[^'\\\n]|\\.)*+'",
    re.DOTALL,
)
VALUE = r"(?:\0[0-9]+\0|\w+)"
"""In `Code.text`, a string or a name that may stand for one."""
_CONSTANT = regex(r"\b(?:const|readonly(?:\s+static)?)\s+string\s+(\w+)\s*=\s*(\0[0-9]+\0)\s*;")
_DECLARED, _ASSIGNED = r"\s*(?:[;,){]|=(?!=)|\bin\b)", r"\s*(?:\+|\?\?)?=(?![=>])"
_TYPE, _LONGEST_TYPE = regex(r"(\b\w+|[>\]])\??\s+\Z"), 100
_NO_TYPE = frozenset(("return", "in", "else", "case", "await", "throw", "is", "as", "out", "ref", "new", "and", "or"))


class Passed(NamedTuple):
    text: str
    line: int


class Code:
    def __init__(self, source: str, symbols: Iterable[str]) -> None:
        self._strings: list[str] = []
        source = source.replace("\0", " ")
        self.text = _NOT_CODE.sub(self._masked, preprocess(source, symbols)[0] if "#" in source else source)
        """Without comments and what `#if` turns off, and with a number in place of each string."""

    def passed(self, pattern: str) -> Iterator[Passed]:
        """For each match, the strings among the `VALUE`s in its last group."""
        for found in re.finditer(pattern, self.text):
            for value in re.findall(VALUE, found[found.re.groups]):
                yield from self.string(value, found.start(found.re.groups))

    def string(self, value: str, at: int) -> Iterator[Passed]:
        """Nothing unless it is a plain literal, or a constant of this file."""
        value = value if value.startswith("\0") else self._constant(value)
        spelt = self._strings[int(value[1:-1])] if value.startswith("\0") else "$"
        if "$" not in spelt.partition('"')[0] and (text := literals.string(spelt).value):
            yield Passed(str(text), self.text.count("\n", 0, at) + 1)

    def types_of(self, name: str) -> set[str]:
        """The short names of the types with which this file declares a name."""
        found = (_TYPE.search(self.text, max(at - _LONGEST_TYPE, 0), at) for at in self._places(name, _DECLARED))
        return {each[1] for each in found if each} - _NO_TYPE

    def is_assigned_once(self, name: str) -> bool:
        return len(self._places(name, _ASSIGNED)) == 1

    def _places(self, name: str, followed_by: str) -> list[int]:
        """A pattern that begins with plain text is found many times faster than one that begins with `\\b`."""
        return [each.start() for each in re.finditer(rf"{name}(?<!\w{name}){followed_by}", self.text)]

    def _constant(self, name: str) -> str:
        """A parameter or a local of the same name may hide it."""
        is_sure = name in self._constants and self.is_assigned_once(name)
        return self._constants[name] if is_sure and len(re.findall(rf"string\s+{name}\b", self.text)) == 1 else ""

    @cached_property
    def _constants(self) -> dict[str, str]:
        return dict(_CONSTANT.findall(self.text))

    def _masked(self, found: re.Match[str]) -> str:
        lines = "\n" * found[0].count("\n")
        if found[0][0] in "/'":
            return f" {lines}" if found[0][0] == "/" else "' '"
        self._strings.append(found[0])
        return f"\0{len(self._strings) - 1}\0{lines}"
