"""The value of a C# literal, from its spelling. Each raises ValueError on one that C# would refuse."""

import re

from scenewright.formats.csharp.constants import INTEGER_RANGES
from scenewright.formats.csharp.syntax import Constant
from scenewright.regexes import regex

_ESCAPE = regex(r"\\(?:u([\da-fA-F]{4})|U(00[\da-fA-F]{6})|x([\da-fA-F]{1,4})|(.))")
_SHORT_ESCAPES = dict(zip("0abefnrtv", "\0\a\b\x1b\f\n\r\t\v", strict=True))


def integer(text: str) -> Constant:
    spelt = text.lower().replace("_", "")
    digits = spelt.rstrip("ul")
    value, suffix = int(digits, {"0x": 16, "0b": 2}.get(digits[:2], 10)), set(spelt[len(digits) :])
    for name in ("int", "uint", "long", "ulong"):
        if suffix <= set(name) and value in INTEGER_RANGES[name]:
            return Constant(value, name)
    raise ValueError(text)


def real(text: str) -> Constant:
    spelt = text.lower().replace("_", "")
    return Constant(float(spelt.rstrip("fdm")), {"f": "float", "m": "decimal"}.get(spelt[-1], "double"))


def character(text: str) -> Constant:
    if len(value := _unescaped(text[1:-1])) != 1:
        raise ValueError(text)
    return Constant(value, "char")


def string(text: str) -> Constant:
    if text.startswith("@"):
        return Constant(text[2:-1].replace('""', '"'), "string")
    if not text.startswith('"""'):
        return Constant(_unescaped(text[1:-1]), "string")
    lines = text.strip('"').split("\n")
    # The closing quotes' indent is taken off every line.
    return Constant(
        "\n".join(line.removeprefix(lines[-1]) for line in lines[1:-1]) if lines[1:] else lines[0], "string"
    )


def _unescaped(text: str) -> str:
    def meant(escape: re.Match[str]) -> str:
        code = escape[1] or escape[2] or escape[3]
        return chr(int(code, 16)) if code else _SHORT_ESCAPES.get(escape[4], escape[4])

    # Two escapes may be the halves of one character.
    return _ESCAPE.sub(meant, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
