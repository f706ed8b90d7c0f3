"""ASCII FBX. One pass finds the records, and leaves their values as spans of the file."""

import re
from collections.abc import Sequence

from scenewright.formats.faults import Corrupt
from scenewright.formats.models.fbx.records import Record, TextArray, Value
from scenewright.regexes import regex

_DEEPEST = 64
# Quantifiers are possessive, so that matching takes linear time whatever the input.
_SPACE = rb"(?:\s++|;[^\r\n]*+)*+"
_STEP = regex(
    _SPACE
    + rb"""(?: (?P<close>\}) | (?P<end>\Z) | (?P<name>[^\s:{}",;]++)[ \t]*+:
        (?P<values>(?: [-+.,\d\s]++ | "[^"]*+" | ;[^\r\n]*+ | [^\s:{}",;]++(?![ \t]*+:) )*+) (?P<open>\{)? )""",
    re.VERBOSE,
)
_ARRAY_LENGTH = regex(rb"\s*+\*\d")
_ARRAY_START = regex(_SPACE + rb"(?:a\s*+:)?")
_VALUE = regex(rb'"([^"]*+)"|;[^\r\n]*+|([^\s",;]++)')
_INTEGER = regex(rb"[-+]?\d{1,20}")


def ascii_root(data: bytes) -> Record:
    at = len(data[:3]) - len(data[:3].removeprefix(b"\xef\xbb\xbf"))
    open_records = [_AsciiRecord(data, b"", (0, 0))]
    while step := _STEP.match(data, at):
        at = step.end()
        if name := step["name"]:
            record = _AsciiRecord(data, name, step.span("values"))
            open_records[-1].inner.append(record)
            if not step["open"]:
                continue
            if _ARRAY_LENGTH.match(data, record.span[0]):
                close = data.find(b"}", at)
                if close < 0 or not (start := _ARRAY_START.match(data, at, close)):
                    break
                record.span, at = (start.end(), close), close + 1
            elif len(open_records) > _DEEPEST:
                raise Corrupt(f"its records are nested more than {_DEEPEST} deep")
            else:
                open_records.append(record)
        elif step["close"] and len(open_records) > 1:
            open_records.pop()
        elif not step["close"] and len(open_records) == 1:
            return open_records[0]
        else:
            break
    if not open_records[0].inner:
        raise Corrupt("it is neither binary nor ASCII FBX")
    line = data.count(b"\n", 0, at) + 1
    raise Corrupt(f"it is cut short or malformed after line {line}")


class _AsciiRecord(Record):
    __slots__ = ("_data", "inner", "span")

    def __init__(self, data: bytes, name: bytes, span: tuple[int, int]):
        self._data, self.name, self.span = data, name, span
        self.inner: list[Record] = []

    @property
    def children(self) -> Sequence[Record]:
        return self.inner

    @property
    def values(self) -> Sequence[Value]:
        found = _VALUE.finditer(self._data, *self.span)
        return [_bare(value[2]) if value[2] else _quoted(value[1]) for value in found if value.lastindex]

    def array(self) -> TextArray:
        return TextArray(memoryview(self._data)[slice(*self.span)])


def _quoted(text: bytes) -> str:
    return text.decode(errors="replace").replace("&quot;", '"').replace("&cr;", "\r").replace("&lf;", "\n")


def _bare(word: bytes) -> Value:
    try:
        return int(word) if _INTEGER.fullmatch(word) else float(word)
    except ValueError:
        return word.decode(errors="replace")
