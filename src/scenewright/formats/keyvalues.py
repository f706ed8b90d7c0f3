"""Valve's text formats: KeyValues (.vmat) and KeyValues3 (.vmdl), as JSON-like data."""

import re

from scenewright.formats.faults import Corrupt, Unsupported, reading
from scenewright.formats.text import decoded
from scenewright.regexes import regex
from scenewright.values.scalars import Json

# KeyValues has no escapes: a backslash is a Windows path's. `[$WIN32]` is a platform condition.
_TOKEN_1 = regex(r'(?:\s++|//[^\n]*+|\[!?\$[^\]\n]{0,80}\])*+("[^"]*+"|[^\s{}"]++|.|\Z)', re.DOTALL)
_TOKEN_3 = regex(
    r'(?:\s++|//[^\n]*+|/\*.*?\*/|<!--.*?-->)*+(""".*?"""|"(?:[^"\\]|\\.)*+"|#\[[^\]]*+\]|[-+.\w|]++:?|.|\Z)', re.DOTALL
)
_WORDS: dict[str, Json] = {"true": True, "false": False, "null": None}
_ESCAPES = {"n": "\n", "t": "\t", '"': '"', "'": "'", "\\": "\\"}


class _Tokens:
    def __init__(self, pattern: re.Pattern[str], data: bytes):
        self._text = decoded(data).text.replace("\r\n", "\n")
        self._matches = pattern.finditer(self._text)
        self._at = 0

    def take(self) -> str:
        """The next token; nothing at the end."""
        if not (match := next(self._matches, None)):
            return ""
        self._at = match.start(1)
        return match[1]

    def unexpected(self, token: str) -> Corrupt:
        line = self._text.count("\n", 0, self._at) + 1
        return Corrupt(f"{token[:40]!r} is not expected on line {line}" if token else "it is cut short")


def read_keyvalues(data: bytes, name: str) -> dict[str, Json]:
    """Blocks are dictionaries and every other value is text. Of a repeated key, the last counts."""
    with reading(data, name, "KeyValues file"):
        if not (block := _block(_Tokens(_TOKEN_1, data), "")):
            raise Corrupt("it has no keys")
        return block


def _block(tokens: _Tokens, closer: str) -> dict[str, Json]:
    block: dict[str, Json] = {}
    while (key := tokens.take()) != closer:
        value = tokens.take()
        if key in ("", "{", "}", '"') or value in ("", "}", '"'):
            raise tokens.unexpected(value)
        block[key.strip('"')] = _block(tokens, "}") if value == "{" else value.strip('"')
    return block


def read_keyvalues3(data: bytes, name: str) -> dict[str, Json]:
    """Flags such as `resource:` are dropped, and a binary blob is its hexadecimal text."""
    with reading(data, name, "KeyValues3 file"):
        if data[:4] == b"VKV\x03" or data[1:4] == b"3VK":
            raise Unsupported("it is binary. Save it as text")
        tokens = _Tokens(_TOKEN_3, data)
        if (token := tokens.take()) == "{":
            root = _object(tokens)
            if not (token := tokens.take()):
                return root
        raise tokens.unexpected(token)


def _object(tokens: _Tokens) -> dict[str, Json]:
    members: dict[str, Json] = {}
    while (key := tokens.take()) != "}":
        if key != ",":
            if (token := tokens.take()) != "=":
                raise tokens.unexpected(token)
            members[key.strip('"')] = _value(tokens, tokens.take())
    return members


def _value(tokens: _Tokens, token: str) -> Json:
    if token.endswith(":"):
        return _value(tokens, tokens.take())
    if token == "{":
        return _object(tokens)
    if token == "[":
        return [_value(tokens, item) for item in iter(tokens.take, "]") if item != ","]
    if token.startswith('"""'):
        return token[3:-3].removeprefix("\n").removesuffix("\n")
    if token.startswith('"') and len(token) > 1:
        return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), token[1:-1])
    if token.startswith("#["):
        return "".join(token[2:-1].split())
    if token in _WORDS:
        return _WORDS[token]
    try:
        return int(token) if token.lstrip("+-").isdigit() else float(token)
    except ValueError:
        raise tokens.unexpected(token) from None
