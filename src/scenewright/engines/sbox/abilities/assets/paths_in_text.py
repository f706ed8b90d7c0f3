"""The asset paths in a JSON or KeyValues file, found and replaced without parsing it."""

import codecs
import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Literal

from xxhash import xxh3_64_hexdigest

from scenewright.engines.sbox.documents.spelling import Style
from scenewright.engines.sbox.values.asset_paths import AssetPaths, folded
from scenewright.engines.sbox.values.guids import GUID_PATTERN
from scenewright.engines.sbox.values.kinds import extension_of, kind_of
from scenewright.errors import BadFile
from scenewright.formats.faults import IS_LFS_POINTER, LFS_POINTER
from scenewright.formats.keyvalues import read_keyvalues, read_keyvalues3
from scenewright.regexes import regex

TEXT_KEYS = ("Name", "Title", "Description", "Text", "Label", "Tags", "Comment", "Notes", "MenuPath", "note")
"""The keys whose values are words for people, whatever they look like."""

OWN_BLOBS = "blobs:"
"""Among the ids of a file that keeps binary data beside it."""

# A string that ends in an extension. A model's `from` names a material inside its mesh file, and is no path.
_PATH = rb'"(?<!from = ")(?P<path>[^"\n]{1,500}\.[A-Za-z]\w{0,19})"'
_PATH_OR_ID = regex(
    rb'(?P<head>\{\s*"Id"\s*:\s*")(?P<guid>%s)(?P<middle>"\s*,\s*"Path"\s*:\s*)' % GUID_PATTERN.encode()
    + rb'(?:"(?P<beside>[^"\n]{1,500}\.[A-Za-z]\w{0,19}|)"|null)(?P<tail>\s*\})|'
    + _PATH
)
_KEY = regex(rb"\s*:")
_AFTER_TEXT_KEY = regex(rb'(?:"(?:%s)"\s*(?::|,\s*"Value"\s*:)|\snote =)\s*\Z' % "|".join(TEXT_KEYS).encode())
_AFTER_OBJECT_NAME = regex(
    rb'(?:\{\s*"(?:__guid|Id)"\s*:\s*"[^"]*"\s*,(?:\s*"(?:__version|Flags)"\s*:\s*\d+\s*,)*\s*"Name"'
    rb'|"GameObject"\s*,\s*"IdValue"\s*:\s*"[^"]*"\s*\}\s*,\s*"Property"\s*:\s*"Name"\s*,\s*"Value")\s*:\s*\Z'
)
# The engine finds sounds, surfaces and fonts by a bare name, and most assets without their extension.
_SHORT_NAME = regex(
    rb'(?:(?:ound|urface|usic|Font)\w*"?[ \t:=]+|event_keys\s*=\s*\{\s*name = )"([\w. -]{1,100})"'
    rb'|"(/?[\w-]{1,60}(?:/[\w-]{1,60}){1,9})"'
)
_CLASS = regex(rb'"__type"\s*:\s*"(?:[\w.]*[.+])?(\w+)"')
_OBJECT_ID = regex(rb'"(go|__guid)"\s*:\s*"(%s)"' % GUID_PATTERN.encode())

# What starts a line of `paths_in` that is no plain path.
_BY_GUID = "\0"
"""A guid, and then the path beside it."""
_ID = "\1"
_TEXT = "\2"
_UNREAD = "\3"


def may_refer(name: str) -> bool:
    return kind_of(name).form not in ("mesh", "opaque")


def is_json(content: bytes) -> bool:
    return re.match(rb'(?:\xef\xbb\xbf)?\s*\{\s*["}]', content) is not None


def paths_in(name: str, content: bytes) -> bytes:
    """What a file's bytes alone tell of the assets that it names, in lines that the functions below read."""
    escaped, lines, texts = is_json(content), set(), []
    if reason := _fault(name, content):
        lines.add(_UNREAD + reason)
    for found in _PATH_OR_ID.finditer(content):
        role = _role(found, escaped)
        if guid := found["guid"]:
            lines.add(f"{_BY_GUID}{guid.decode()}{_meant(found['beside'] or b'', escaped)}")
            lines.add(f"{_ID}guid:{guid.decode().lower()}")
        elif role == "path":
            lines.add(_meant(found["path"], escaped))
        elif role == "text":
            texts.append((found.start(), found["path"]))
    for found in _SHORT_NAME.finditer(content):
        if not found[1] or not kind_of(found[1].decode()).extensions:
            texts += [] if _is_object_name(content, found.start()) else [(found.end(), found[1] or found[2])]
    line, at, first_lines = 1, 0, dict[bytes, int]()
    for start, text in sorted(texts):
        line, at = line + content.count(b"\n", at, start), start
        first_lines.setdefault(text, line)
    lines.update(f"{_TEXT}{hashed(_meant(text, escaped))} {line}" for text, line in first_lines.items())
    lines.update(f"{_ID}class:{each.decode().lower()}" for each in set(_CLASS.findall(content)))
    if b'"$blob"' in content:
        lines.add(_ID + OWN_BLOBS)
    ids = set(_OBJECT_ID.findall(content)) if b'"go"' in content else set()
    lines.update(f"{_ID}guid:{id.decode().lower()}" for _, id in ids if (b"__guid", id) not in ids)
    return "\n".join(["", *sorted(lines), ""]).encode(errors="replace") if lines or escaped else b""


def names_in(assets: AssetPaths, paths: bytes) -> set[str]:
    """The paths as the engine compares them."""
    lines = (line for line in paths.decode().split("\n") if line[:1] not in (_ID, _TEXT, _UNREAD))
    return {_current(assets, line[1:37], line[37:]) if line[:1] == _BY_GUID else line for line in lines} - {""}


def ids_in(paths: bytes) -> list[str]:
    """The guids of assets and of other files' objects, and the classes of components."""
    return _marked(paths, _ID)


def texts_in(paths: bytes) -> list[tuple[str, int]]:
    """The strings that only code can give a meaning, `hashed`, each with its first line."""
    return [(text, int(line)) for text, line in map(str.split, _marked(paths, _TEXT))]


def why_unread(paths: bytes) -> str | None:
    return next(iter(_marked(paths, _UNREAD)), None)


def hashed(name: str) -> str:
    """Facts are kept on disk, and any string may be a secret."""
    return f"#{xxh3_64_hexdigest(name.encode(errors='replace'))}"


def replaced(
    content: bytes,
    new_paths: Mapping[str, str],
    allows: Callable[[int, str], bool] = lambda _at, _old: True,
    others: AssetPaths | None = None,
) -> bytes:
    """`new_paths` is keyed as `names_in` spells them. `allows` is asked about each that is found, by its place.

    With `others` the new paths are those of other assets, whose guids they take. Without it the assets are moving.
    """
    style = Style.of(content.decode(errors="replace")) if is_json(content) else None

    def replacement(found: re.Match[bytes]) -> bytes:
        guid, old = found["guid"], _meant(found["path"] or found["beside"] or b"", style is not None)
        if guid and others:
            old = _current(others, guid.decode(), old)
        new = new_paths.get(old)
        if new is None or _role(found, style is not None) != "path" or not allows(found.start(), old):
            return found[0]
        text = (style.string(new) if style else f'"{new}"').encode()
        if guid and others:
            saved = others.resource_id(new)
            guid = saved["Id"].encode() if isinstance(saved, dict) else b""
        return found["head"] + guid + found["middle"] + text + found["tail"] if guid else text

    return _PATH_OR_ID.sub(replacement, content)


def _marked(paths: bytes, mark: str) -> list[str]:
    return [rest.partition("\n")[0] for rest in paths.decode().split(f"\n{mark}")[1:]]


def _role(found: re.Match[bytes], is_in_json: bool) -> Literal["path", "text"] | None:
    """None for an object's name or a comment, which nothing loads."""
    content, start = found.string, found.start()
    if found["guid"]:
        return "path"
    if not is_in_json and content[content.rfind(b"\n", 0, start) + 1 : start].lstrip().startswith(b"//"):
        return None
    if _AFTER_TEXT_KEY.search(content, max(start - 120, 0), start):
        return None if _is_object_name(content, start) else "text"
    return "text" if _KEY.match(content, found.end()) else "path"


def _is_object_name(content: bytes, start: int) -> bool:
    return _AFTER_OBJECT_NAME.search(content, max(start - 600, 0), start) is not None


def _fault(name: str, content: bytes) -> str | None:
    """Why a file may name more than can be found in it."""
    if content.startswith(LFS_POINTER):
        return IS_LFS_POINTER
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "saved as UTF-16: save it as UTF-8"
    form = kind_of(name).form
    try:
        if form == "keyvalues":
            # Parsing is slow, so it is kept for a file that looks cut short or merged.
            if not 0 < content.count(b"{") == content.count(b"}") or b"\n<<<<<<< " in content:
                (read_keyvalues3 if b"<!--" in content[:20] else read_keyvalues)(content, name)
        elif (form == "json" or is_json(content)) and extension_of(name) != ".json":
            json.loads(content)
    except (BadFile, ValueError, RecursionError):
        return "damaged: validate_project says how"
    return None


def _current(assets: AssetPaths, guid: str, path: str) -> str:
    return folded(assets.named_by({"Id": guid, "Path": path}) or "")


def _meant(saved: bytes, escaped: bool) -> str:
    text = saved.decode(errors="replace")
    if escaped and "\\" in text:
        with suppress(ValueError):
            text = json.loads(f'"{text}"')
    return re.sub("/+", "/", folded(text))
