"""The assets that C# names in its strings."""

import re
from collections.abc import Iterator

from scenewright.engines.unity.index.naming import Naming
from scenewright.regexes import regex

RESOURCE_TYPES = {
    **dict.fromkeys(("Sprite", "Texture", "Texture2D", "Cubemap"), "Texture2D"),
    **{name: name for name in ("AudioClip", "Material", "TextAsset", "Font", "Shader", "VideoClip", "AnimationClip")},
    **{name: name for name in ("StyleSheet", "VisualTreeAsset", "ComputeShader")},
    "GameObject": "Prefab",
}
"""The kind of asset that a typed load can give. Any other type may be in any kind."""

_LITERAL = r'"{3,}.*?"{3,}|(?:@\$?|\$@)"(?:[^"]|"")*"|\$?"(?:[^"\\\n]|\\.)*"'
_TOKEN = regex(rf"(//[^\n]*|/\*.*?\*/)|'(?:\\.[^'\n]*|[^'\\\n])'|({_LITERAL})", re.S)
_CONSTANT = regex(rf"\b(?:const|readonly)\s+string\s+(\w+)\s*=\s*({_LITERAL})\s*;")
_LOAD = regex(
    r"\bResources\s*\.\s*Load(?P<all>All)?(?:Async)?\s*(?:<\s*(?:\w+\.)*(?P<type>[^()]*?)\s*>\s*)?\(\s*"
    r"(?P<built>(?:[sS]tring\.(?:Format|Concat)|Path\.Combine)\s*\(\s*)?"
    rf"(?P<first>{_LITERAL}|\w+)?\s*(?P<ends>[,)])?"
)
_STREAMED = regex(rf'streamingAssetsPath(?:\s*[+,]\s*({_LITERAL})|\}}([^"]*))?')
_LONGEST_NAME = 300


def in_csharp(text: str) -> Iterator[Naming]:
    code = _TOKEN.sub(lambda found: " " * len(found[0]) if found[1] else found[0], text)
    for found in _TOKEN.finditer(code):
        value = _value(found[2] or "")
        if 0 < len(value) <= _LONGEST_NAME and "\n" not in value:
            yield Naming("code", f"text:{value.strip('/')}", found.start())
            if tail := re.search(r"(?:\}/*|/(?=Assets/))([^{}]+\.\w+)\Z", value):
                yield Naming("code", f"text:{tail[1]}", found.start())
            start = value.partition("{")[0]
            if re.match("(?:Assets|Packages)/.", start) and not re.search(r"\.\w+\Z", value if start == value else ""):
                yield Naming("computed", f"path:{start}", found.start())
    for found in _STREAMED.finditer(code):
        start = _value(found[1] or found[2] or "").partition("{")[0].lstrip("/")
        yield Naming("computed", f"streaming:{start}", found.start())
    constants = dict(_CONSTANT.findall(code))
    for found in _LOAD.finditer(code):
        literal: str = constants.get(found["first"]) or found["first"] or ""
        value, type = _value(literal) if '"' in literal else "", RESOURCE_TYPES.get(found["type"], "")
        if '"' in literal and found["ends"] and not found["built"] and "{" not in value:
            yield Naming("code", f"resource:{type}:{value}", found.start())
            if found["all"]:
                yield Naming("code", f"resources:{type}:{value.strip('/')}", found.start())
        else:
            yield Naming("computed", f"resource:{type}:{value.partition('{')[0]}", found.start())


def _value(literal: str) -> str:
    return re.sub(r"\\+", "/", literal.lstrip("$@").strip('"'))
