"""A parser for what Unity writes: block maps and lists, flow maps, and plain and quoted scalars."""

import re
from functools import cache

from scenewright.engines.unity.documents.data import REPEAT_MARK, Flow, Raw
from scenewright.regexes import regex

Span = tuple[int, int]
"""From a map entry's key, or a list item's dash, to the end of its value."""

_DEEPEST = 150
_SINGLE = r"'(?:[^']++|'')*+'"
_DOUBLE = r'"(?:[^"\\]++|\\.)*+"'
_KEY = regex(rf"""({_SINGLE}|{_DOUBLE}|(?:[^\s'"{{\[][^\r\n]*?)?):(?:[ \t]+|(?=[\r\n]|\Z))""", re.S)
_QUOTED = regex(f"{_SINGLE}|{_DOUBLE}", re.S)
_DASH = regex(r"-(?: +|(?=[\r\n]|\Z))")
_REST_OF_LINE = regex(r"[^\r\n]*")
# Unity has no comments, and leaves `Button #4` unquoted. Only a `#` in the first column can be a person's remark.
_TO_NEXT_LINE = regex(r"(?:(?:^#[^\n]*+|[ \t\r]*+)\n)++( *)|[ \t\r]*+\Z", re.M)
_FLAT_FLOW = regex(r"\{((?:\w++: [\w.+-]++(?:,\s++|(?=\})))*+)\}")
# Most lines: one word or a flat flow map, and then the indent of a line that follows at once.
_SIMPLE_LINE = regex(r"(\w++): (?:([\w.+-]++)|\{((?:\w++: [\w.+-]++(?:, |(?=\})))++)\})()\r?\n( *+)(?=[\w-])")
_FLOW_PLAIN = regex(r"(?:[^,\[\]{}:]++|:(?![\s,\]}]))*+")
_SPACE = regex(r"\s*")
_BREAKS = regex(r"(?<![ \t])[ \t]*+((?:\r?\n[ \t]*+)++)")
_ESCAPE_OR_BREAKS = regex(
    r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}|\r?\n[ \t]*|.)"
    r"|(?:(?<![ \t])|(?<=\\[ \t]))[ \t]*+((?:\r?\n[ \t]*+)++)"
)
ESCAPES = {
    **dict(zip("0abtnvfre", "\0\a\b\t\n\v\f\r\x1b", strict=True)),
    "N": "\x85",
    "_": "\xa0",
    "L": "\u2028",
    "P": "\u2029",
    '"': '"',
    "\\": "\\",
}


class YamlError(ValueError):
    def __init__(self, position: int, reason: str) -> None:
        super().__init__(reason)
        self.position = position


def parse_block(
    text: str, start: int = 0, spans: dict[int, list[Span]] | None = None, keyframes: dict[str, Raw] | None = None
) -> dict[str, Raw]:
    """The block map that fills `text` from `start`. `spans` gains each block container's entries, by its `id`.

    `keyframes` remembers a curve's keys by their text. Those are shared, so not to be changed, and have no spans.
    """
    parser = _Parser(text, spans, keyframes)
    parser.begin(start)
    if parser.column < 0:
        return {}
    parsed = parser.block_map(0)
    if parser.column >= 0:
        raise YamlError(parser.position, "this line is indented like nothing above it")
    return parsed


def parse_entry(text: str, start: int, column: int) -> Raw:
    """The value of just the map entry or list item that begins at `start`."""
    parser = _Parser(text, None)
    parser.position, parser.column = start, column
    return parser.item(0) if _DASH.match(text, start) else parser.entry(0)[1]


class _Parser:
    """Stands at the first character of something, and knows its column; at the end the column is -1."""

    __slots__ = ("column", "end", "keyframes", "position", "spans", "text")

    def __init__(self, text: str, spans: dict[int, list[Span]] | None, keyframes: dict[str, Raw] | None = None) -> None:
        self.text = text
        self.keyframes = keyframes
        self.spans = spans
        self.position = self.column = self.end = 0

    def begin(self, start: int) -> None:
        self.position = start + self.text.startswith("\ufeff", start)
        if _TO_NEXT_LINE.match(self.text, self.position):
            self.next_line(self.position)

    def next_line(self, end: int) -> None:
        self.end = end
        gap = _TO_NEXT_LINE.match(self.text, end)
        if gap is None:
            raise YamlError(end, "there is more text after the value")
        self.position = gap.end()
        self.column = -1 if self.position == len(self.text) else len(gap[1])

    def block_map(self, depth: int) -> dict[str, Raw]:
        column = self.column
        parsed: dict[str, Raw] = {}
        spans = []
        repeats: dict[str, int] = {}
        while self.column == column:
            start = self.position
            line = _SIMPLE_LINE.match(self.text, start)
            if line and len(line[5]) <= column:
                key, value = line[1], line[2] or _flat_flow(line[3])
                self.end, self.position, self.column = line.start(4), line.end(), len(line[5])
            else:
                key, value = self.entry(depth)
            if key in parsed:
                repeats[key] = repeats.get(key, 1) + 1
                key = f"{key}{REPEAT_MARK}{repeats[key]}"
            parsed[key] = value
            spans.append((start, self.end))
        if self.spans is not None:
            self.spans[id(parsed)] = spans
        return parsed

    def block_list(self, depth: int) -> list[Raw]:
        column = self.column
        parsed = []
        spans = []
        while self.column == column and _DASH.match(self.text, self.position):
            start = self.position
            parsed.append(self.item(depth) if self.keyframes is None else self.keyframe(self.keyframes, depth))
            spans.append((start, self.end))
        if self.spans is not None:
            self.spans[id(parsed)] = spans
        return parsed

    def block(self, depth: int) -> Raw:
        if depth > _DEEPEST:
            raise YamlError(self.position, f"values are nested more than {_DEEPEST} deep")
        return self.block_list(depth + 1) if _DASH.match(self.text, self.position) else self.block_map(depth + 1)

    def entry(self, depth: int) -> tuple[str, Raw]:
        key = _KEY.match(self.text, self.position)
        if key is None:
            raise YamlError(self.position, "expected `key: value`")
        name = _unquote(key[1]) if key[1][:1] in ("'", '"') else key[1]
        return name, self.value(key.end(), depth, in_map=True)

    def item(self, depth: int) -> Raw:
        dash = _DASH.match(self.text, self.position)
        assert dash is not None
        if self.starts_block(dash.end()):
            self.position, self.column = dash.end(), self.column + len(dash[0])
            return self.block(depth)
        return self.value(dash.end(), depth, in_map=False)

    def keyframe(self, known: dict[str, Raw], depth: int) -> Raw:
        """An item, which is parsed only once if it is a curve's key."""
        found = _keyframe_at(self.column).match(self.text, self.position)
        if found is None:
            return self.item(depth)
        if (text := found[0]) not in known:
            known[text] = parse_entry(text, 0, self.column)
        self.next_line(found.end())
        return known[text]

    def starts_block(self, position: int) -> bool:
        return bool(_DASH.match(self.text, position) or _KEY.match(self.text, position))

    def value(self, start: int, depth: int, *, in_map: bool) -> Raw:
        text, column = self.text, self.column
        first = text[start : start + 1]
        if first in "\r\n":
            self.next_line(start)
            # Unity puts a list's dashes in its key's own column.
            if in_map and self.column == column and _DASH.match(text, self.position):
                return self.block(depth)
            if self.column <= column:
                return ""
            if self.starts_block(self.position):
                return self.block(depth)
            start, first = self.position, text[self.position]
        if first in "{['\"":
            parsed, end = self.flow(start, depth)
            self.next_line(end)
            return parsed
        if first in "|>":
            raise YamlError(start, "Unity does not write block scalars (`|` or `>`)")
        return self.plain(start, column)

    def plain(self, start: int, column: int) -> str:
        position = start
        while True:
            line = _REST_OF_LINE.match(self.text, position)
            assert line is not None
            words = line[0].rstrip(" \t")
            if position != start and ": " in words:
                raise YamlError(position, "this line is indented like nothing above it")
            self.next_line(position + len(words))
            if self.column <= column:
                return words if position == start else _BREAKS.sub(_unfold, self.text[start : self.end])
            position = self.position

    def flow(self, start: int, depth: int) -> tuple[Raw, int]:
        text = self.text
        if flat := _FLAT_FLOW.match(text, start):
            return _flat_flow(flat[1]), flat.end()
        first = text[start : start + 1]
        if first in ("{", "["):
            return self.flow_collection(start, depth + 1)
        scalar = (_QUOTED if first in ("'", '"') else _FLOW_PLAIN).match(text, start)
        if scalar is None:
            raise YamlError(start, "this quote is never closed")
        words = _unquote(scalar[0]) if first in ("'", '"') else _BREAKS.sub(_unfold, scalar[0].strip())
        return words, scalar.end()

    def flow_collection(self, start: int, depth: int) -> tuple[Raw, int]:
        if depth > _DEEPEST:
            raise YamlError(start, f"values are nested more than {_DEEPEST} deep")
        text = self.text
        closer = "}" if text[start] == "{" else "]"
        members = Flow()
        items = []
        position = self.skip_space(start + 1)
        while not text.startswith(closer, position):
            value, end = self.flow(position, depth)
            position = self.skip_space(end)
            if closer == "}" and isinstance(value, str) and text.startswith(":", position):
                members[value], end = self.flow(self.skip_space(position + 1), depth)
                position = self.skip_space(end)
            else:
                items.append(value)
            if (closer == "}" and items) or not text.startswith((",", closer), position):
                raise YamlError(start, f"this `{text[start]}` is not properly closed")
            position = self.skip_space(position + (text[position] == ","))
        return members if closer == "}" else items, position + 1

    def skip_space(self, position: int) -> int:
        space = _SPACE.match(self.text, position)
        assert space is not None
        return space.end()


@cache
def _keyframe_at(column: int) -> re.Pattern[str]:
    """A whole key of a curve, with one word or one flow map on each line."""
    line = rf"\r?\n {{{column + 2}}}"
    member = r"\w++: (?:[\w.+-]++|\{[\w.+:, -]++\})"
    return re.compile(
        rf"- serializedVersion: [0-9]{line}time: [\w.+-]++(?:{line}{member})++(?=\r?\n {{0,{column}}}[\w-])"
    )


def _flat_flow(members: str) -> Flow:
    words = members.replace(",", " ").replace(":", " ").split()
    return Flow(zip(words[::2], words[1::2], strict=True))


def _unfold(breaks: re.Match[str]) -> str:
    """One line break reads as a space, and each further one as a line break."""
    return "\n" * (breaks[0].count("\n") - 1) or " "


def _unescape(found: re.Match[str]) -> str:
    escape = found[1]
    if escape is None:
        return _unfold(found)
    if escape[0] in "\r\n":
        return ""
    return chr(int(escape[1:], 16)) if len(escape) > 1 else ESCAPES.get(escape, escape)


def _unquote(quoted: str) -> str:
    if quoted[0] == "'":
        return _BREAKS.sub(_unfold, quoted[1:-1]).replace("''", "'")
    text = _ESCAPE_OR_BREAKS.sub(_unescape, quoted[1:-1])
    # Some editors write a character beyond U+FFFF as two escapes.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
