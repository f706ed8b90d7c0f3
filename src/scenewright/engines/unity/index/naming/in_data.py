"""Paths and names in UI Toolkit's files, shaders, assembly definitions, models and saved strings."""

import re
from collections.abc import Iterator

from scenewright.engines.unity.documents.parser import YamlError, parse_block
from scenewright.engines.unity.index.naming import Naming
from scenewright.regexes import regex

_QUOTE = r"""(?:["']|&apos;|&quot;|&\#3[49];)"""
_STYLE = regex(
    rf"""/\*.*?\*/
    | (?:\b(?P<call>url|resource)\(\s*(?P<open>{_QUOTE})?|@import\s+(?P<bare>["']))
      (?P<path>[^\r\n]*?)(?(open)(?P=open)|(?(bare)(?P=bare)|\s*\)))""",
    re.X | re.S,
)
_TAG = regex(r"""<!--.*?-->|<(?:[\w.]+:)?([\w.]+)((?:\s+[\w:.-]+\s*=\s*(?:"[^"]*"|'[^']*'))*)""", re.S)
_ATTRIBUTE = regex(r"""([\w:.-]+)\s*=\s*(["'])(.*?)\2""", re.S)
_SHOWN_ATTRIBUTES = ("text", "label", "tooltip", "name", "placeholder-text")
_SHADER = regex(
    r"""//[^\n]*|/\*.*?\*/
    | \#[ \t]*include(?:_with_pragmas)?[ \t]*["<](?P<include>[^">\r\n]+)
    | \b(?:fallback|dependency\s*"[^"]*"\s*=)\s*"(?P<shader>[^"\r\n]+)"
    | \busepass\s*"(?P<owner>[^"\r\n]+)/[^"/\r\n]*"
    | "[^"\r\n]*" """,
    re.X | re.S | re.I,
)
_ASSEMBLIES = regex(r'"(references?|precompiledReferences)"\s*:\s*(\[[^\]]*\]|"[^"]*")')
_STRING = regex(r'"([^"\r\n]+)"')
_JSON_PATH = regex(r'"((?:Assets|Packages)/[^"\\\r\n]+)"')
_URI = regex(r'"uri"\s*:\s*"(?!data:)([^"]+)"')
_LIBRARY = regex(r"mtllib[ \t]+([^\r\n]*\S)")
_MAP = regex(
    r"^[ \t]*(?:map_\w+|bump|norm|disp|decal|refl)[ \t]+"
    r"(?:-(?:imfchan|type)[ \t]+\w+[ \t]+|-[a-z]+[ \t]+(?:(?:[-+.\d]+|on|off)[ \t]+)+)*+([^\r\n]*\S)",
    re.M | re.I,
)
# Each begins with plain letters, which is what makes it quick.
_SAVED_PATHS = regex(r"Assets/"), regex(r"Packages/")
_SAVED_SCENES = (
    regex(r"cene\w*(?:\.Array\.data\[\d+\])?(?::|\r?\n +value:) (?=[^\s{\[])"),
    regex(r"evel\w*(?::|\r?\n +value:) (?=[A-Za-z])"),
    regex(r"m_StringArgument(?::|\r?\n +value:) (?=\S)"),
)
_SAVED_SCENE_LIST = regex(r"cene\w*:((?:\r?\n +- [^{:\r\n]+(?=[\r\n]))+)")
_ENTRY = regex(r"( *)(- )?(?:(\w+): )?")
_KEY_ABOVE = regex(r"propertyPath: (?:\S*\.)?(\w+)\r?\n\Z|(enabled): \d\r?\n\Z")
_NO_REFERENCE = ("m_name", "m_text", "m_address", "templatedefaultscene")
"""These hold a label or a key, whatever it looks like."""
_LONGEST_ENTRY = 1000


def in_style_sheet(text: str, start: int = 0, end: int | None = None) -> Iterator[Naming]:
    for found in _STYLE.finditer(text, start, end or len(text)):
        if found["path"]:
            yield Naming("resource" if found["call"] == "resource" else "url", found["path"], found.start("path"))


def in_ui_document(text: str) -> Iterator[Naming]:
    for tag in _TAG.finditer(text):
        for found in _ATTRIBUTE.finditer(text, *tag.span(2)) if tag[1] else ():
            name, value = found[1], found[3]
            if name == "style":
                yield from in_style_sheet(text, *found.span(3))
            elif name == "src" or (value.startswith("project:/") and name not in _SHOWN_ATTRIBUTES):
                yield Naming("url", value, found.start(3))
            elif name == "path" and tag[1] in ("Style", "Template"):
                yield Naming("resource", value, found.start(3))


def in_shader(text: str) -> Iterator[Naming]:
    for found in _SHADER.finditer(text):
        if found["include"]:
            yield Naming("include", found["include"], found.start("include"))
        elif name := found["shader"] or found["owner"]:
            yield Naming("data", f"shader:{name}", found.start())


def in_assembly_definition(text: str) -> Iterator[Naming]:
    for found in _ASSEMBLIES.finditer(text):
        yield from (Naming("data", f"assembly:{name}", found.start()) for name in _STRING.findall(found[2]))


def in_json(text: str) -> Iterator[Naming]:
    return (Naming("code", f"text:{found[1]}", found.start()) for found in _JSON_PATH.finditer(text))


def in_gltf(text: str) -> Iterator[Naming]:
    return (Naming("url", found[1], found.start(1)) for found in _URI.finditer(text))


def in_obj(text: str) -> Iterator[Naming]:
    return (Naming("file", found[1], found.start(1)) for found in _LIBRARY.finditer(text))


def in_material_library(text: str) -> Iterator[Naming]:
    return (Naming("file", found[1], found.start(1)) for found in _MAP.finditer(text))


def in_documents(text: str) -> Iterator[Naming]:
    """Only a build's list is known to hold paths. What any other string means is up to a script."""
    for at in (found.start() for pattern in _SAVED_PATHS for found in pattern.finditer(text)):
        key, value = _entry_at(text, at) if text[at - 1] in " '\"" else ("", "")
        if key not in _NO_REFERENCE and value.startswith(("Assets/", "Packages/")):
            yield Naming("data", f"path:{value}", at) if key == "enabled" else Naming("code", f"text:{value}", at)
    for at in (found.end() for pattern in _SAVED_SCENES for found in pattern.finditer(text)):
        key, value = _entry_at(text, at)
        if key and key not in _NO_REFERENCE and value.strip("-.0123456789"):
            yield Naming("code", f"scene:{value}", at)
    for found in _SAVED_SCENE_LIST.finditer(text):
        for item in re.compile("- ").finditer(text, *found.span(1)):
            yield Naming("code", f"scene:{_entry_at(text, item.end())[1]}", item.end())


def _entry_at(text: str, at: int) -> tuple[str, str]:
    """The key, in lower case, and the string of the entry on a line. An override's key is its property's."""
    start = text.rfind("\n", 0, at) + 1
    head = _ENTRY.match(text, start)
    assert head is not None
    depth = len(head[1]) + 2 * bool(head[2] and head[3])
    first, *others = text[head.end() : head.end() + _LONGEST_ENTRY].split("\n")
    ends = (index for index, line in enumerate(others) if not line.startswith(" " * (depth + 1)))
    try:
        value = parse_block("\n".join([f"key: {first}", *others[: next(ends, 0)], ""]))["key"]
    except YamlError:
        return "", ""
    above = head[3] in ("value", "path", "m_path") and _KEY_ABOVE.search(text, max(start - 300, 0), start)
    key = (above[1] or above[2]) if above else head[3] or ""
    return key.lower(), value if isinstance(value, str) else ""
