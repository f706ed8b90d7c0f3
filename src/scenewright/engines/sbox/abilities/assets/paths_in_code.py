"""The assets that C#, Razor, style sheets, shaders and plain text name: a function of a file's text alone."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Literal, NamedTuple

from scenewright.engines.sbox.values.asset_paths import folded
from scenewright.engines.sbox.values.kinds import Form, extension_of, kind_of
from scenewright.errors import BadFile
from scenewright.formats.faults import IS_LFS_POINTER, LFS_POINTER
from scenewright.formats.text import decoded
from scenewright.regexes import regex


class Naming(NamedTuple):
    form: Literal["name", "link", "built", "type", "class"]
    """A link is looked for beside its file first. A built path has a * for each part that is worked out as it runs."""
    text: str
    start: int
    end: int = 0
    """Only of what stands in the file as a whole path, so that another can take its place."""
    line: int = 0


_STRING = r'"{3,}.*?"{3,}|(?:@\$?|\$@)"(?:[^"]|"")*"|\$?"(?:[^"\\\n]|\\.)*"'
_COMMENT = regex(rf"((?<!:)//[^\n]*|/\*.*?\*/|@\*.*?\*@|<!--.*?-->)|'(?:\\.|[^'\\\n])'|url\([^)\n]*\)|{_STRING}", re.S)
_LITERAL = regex(rf"'(?:\\.|[^'\\\n])'|({_STRING})", re.S)
# Razor's attributes and interpolated strings have strings within strings.
_INNER = regex(r"""["']([^"'\n]{1,300})(?=["'])""")
_CONSTANT = regex(r'\b(?:const|readonly)\s+string\s+(\w+)\s*=\s*@?"([^"\n]*)"\s*;')
_OPERAND = r"[\w.?]+(?:\([^()\n]*\)[\w.?]*)*"
_JOINED = regex(rf"\s*\+\s*(?:({_STRING})|({_OPERAND}|\([^()\n]*\)))")
_JOINED_TO = regex(r"(?:(\w+)|[)\]])\s*\+\s*\Z")
_HOLE = regex(r"#?\{\s*([^{}]*?)\s*(?:\}|\Z)|@.*|\$[\w-]+")
_TAKES_FOLDER = regex(r"\b(?:FindFile|FindDirectory|Combine|Join)\s*\(\s*\Z")
_EVERY = regex(r'\bResourceLibrary\s*\.\s*GetAll\s*<\s*(?:\w+\.)*(\w+)\s*>\s*\(\s*(?:"([^"{\n]*)"\s*[,)])?')
_MAY_LOAD = {
    "shader": regex(r"shader|material\s*\.\s*create", re.I),
    "file": regex(r"load|clone|prefab|resource", re.I),
}
_DECLARES_STRING = regex(r"\bstring\b[^();]*(?:=>?|\breturn)[\s\[{]*(?:\"[^\"]*\"\s*,\s*)*\Z")
_CLASS = regex(r"\bclass\s+(\w+)")
_REGISTERS = regex(r"\boverride\s+void\s+PostLoad\b")
_URL = regex(r"""url\(\s*["']?([^"')\n]*[^"')\s])""")
_IMPORT = regex(r"@import\s+([^;\n]+)")
_STYLE_NAME = regex(r"(?:sound-in|sound-out|font-family|\$[\w-]+)\s*:([^;{}\n]+)")
_ITEM = regex(r"""[^\s,"'](?:[^,"']*[^\s,"'])?""")
_IN_SHADER = regex(r'#\s*include\s*["<]([^">\n]+)|"([^"\n]+\.[A-Za-z]\w*)"')
_BARE_PATH = regex(r"(?<![\w./\\-])[\w./\\-]{1,300}\.[A-Za-z]\w*")


def namings_in(path: str, content: bytes) -> list[Naming]:
    """Raises BadFile with a phrase that says why it cannot be searched."""
    if content.startswith(LFS_POINTER):
        raise BadFile(IS_LFS_POINTER)
    text, found = decoded(content).text, []
    line, at = 1, 0
    for naming in sorted(_READERS[kind_of(path).form](text), key=lambda each: each.start):
        line, at = line + text.count("\n", at, naming.start), naming.start
        found.append(naming._replace(line=line))
    return found


def _in_code(text: str) -> Iterator[Naming]:
    code = _without_comments(text)
    constants = dict(_CONSTANT.findall(code))
    joined_until = 0
    for found in _LITERAL.finditer(code):
        if not found[1] or found.start() < joined_until:
            continue
        value, joined_until = _value(found[1]), found.end()
        before = code[max(found.start() - 80, 0) : found.start()]
        if first := _JOINED_TO.search(before):
            value = f"{{{first[1] or ''}}}{value}"
        while more := _JOINED.match(code, joined_until):
            value, joined_until = value + (_value(more[1]) if more[1] else f"{{{more[2]}}}"), more.end()
        yield from _named(value + "/*" if _TAKES_FOLDER.search(before) else value, found.start(), constants)
        yield from _as_word(value, code, found.start())
    for found in _INNER.finditer(code):
        # A piece of a longer expression has been dealt with above.
        if "@" in found[1] or re.fullmatch(r"[\w./\\ :-]*[\w-]", found[1]):
            yield from _named(found[1], found.start(), constants)
    for found in _URL.finditer(code):
        yield from _named(found[1], found.start(), constants)
    for found in _EVERY.finditer(code):
        yield Naming("type", f"{found[1]}:{folded(found[2] or '')}", found.start())
    classes = list(_CLASS.finditer(code))
    yield from (Naming("class", each[1], each.start()) for each in classes)
    # The engine loads every resource at start-up, and one that hears of it usually puts itself in a list.
    for found in _REGISTERS.finditer(code):
        yield from (Naming("type", f"{each[1]}:", found.start()) for each in classes if each.start() < found.start())


def _as_word(value: str, code: str, start: int) -> Iterator[Naming]:
    """One word is mostly a tag or a title. It names a file only where it is loaded, or is kept for later."""
    if re.fullmatch(r"/?[\w. -]{1,100}", value):
        before = code[max(start - 200, 0) : start]
        statement = re.split(r"[;{}]", before)[-1]
        is_kept = _DECLARES_STRING.search(re.sub(r"\{[\w\s;]*\}", "", before))
        kinds = (kind for kind, pattern in _MAY_LOAD.items() if is_kept or pattern.search(statement))
        yield from (Naming("name", f"{kind}:{folded(value)}", start) for kind in kinds)


def font_name(family: str) -> str:
    """What a family's name and its file's name have in common."""
    return "font:" + re.sub(r"[\W_]", "", family.lower())


def _in_styles(text: str) -> Iterator[Naming]:
    code = _without_comments(text)
    for found in _URL.finditer(code):
        for naming in _named(found[1], found.start(1), {}):
            yield naming._replace(end=found.end(1)) if naming.text == folded(found[1]) else naming
    for found in _IMPORT.finditer(code):
        for item in _ITEM.finditer(code, *found.span(1)):
            up, name = re.findall(r"((?:\.\.?[/\\])*)(.*)", item[0])[0]
            yield Naming("link", item[0] if extension_of(name) else f"{up}_{name}.scss", *item.span())
    for found in _STYLE_NAME.finditer(code):
        for item in _ITEM.finditer(code, *found.span(1)):
            name = folded(item[0].removesuffix("!important").strip())
            yield Naming("name", name, item.start())
            if not found[0].startswith("sound"):
                yield Naming("name", font_name(name), item.start())


def _in_shader(text: str) -> Iterator[Naming]:
    for found in _IN_SHADER.finditer(_without_comments(text)):
        yield Naming("link", found[1], *found.span(1)) if found[1] else Naming("name", folded(found[2]), *found.span(2))


def _in_text(text: str) -> Iterator[Naming]:
    return (Naming("name", folded(found[0]), found.start()) for found in _BARE_PATH.finditer(text))


def _named(value: str, start: int, constants: Mapping[str, str]) -> Iterator[Naming]:
    if len(value) > 300 or "\n" in value or "://" in value:
        return
    value = _HOLE.sub(lambda hole: constants.get(hole[1], "*"), value)
    # Panels take `thumb:` before a path, and a query after it.
    value = re.sub(r"\*+", "*", re.sub(r"[/\\]+", "/", re.sub(r"\A\w+:|\?.*", "", value)))
    name = folded(value)
    if "*" in name:
        if re.fullmatch(r"[^*]+/.*|[\w.-]{3}.*|.*\w{3}/.*|.*\.[a-z]\w+", name):
            yield Naming("built", name, start)
    elif name.endswith(".scss"):
        yield Naming("link", value, start)
    elif name:
        yield Naming("name", name, start)
        if "/" in value.lstrip("/") and not extension_of(name):
            yield Naming("built", f"{name}/*", start)


def _without_comments(text: str) -> str:
    return _COMMENT.sub(lambda found: " " * len(found[0]) if found[1] else found[0], text)


def _value(literal: str) -> str:
    return literal.lstrip("$@").strip('"')


_READERS: dict[Form, Callable[[str], Iterator[Naming]]] = {
    "code": _in_code,
    "styles": _in_styles,
    "shader": _in_shader,
    "text": _in_text,
}
