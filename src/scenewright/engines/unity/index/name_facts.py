"""What a file says of other assets besides the guids that are marked as such: a function of its name and bytes."""

from collections.abc import Iterator
from typing import NamedTuple

from scenewright.engines.unity.documents.file import UnityFile
from scenewright.engines.unity.documents.sniff import decode
from scenewright.engines.unity.index.guids import is_binary_serialized
from scenewright.engines.unity.index.kinds import SERIALIZED, kind_of
from scenewright.engines.unity.index.meta import guid_in
from scenewright.engines.unity.index.naming import REWRITABLE, Naming
from scenewright.errors import BadFile
from scenewright.formats.faults import LFS_POINTER
from scenewright.formats.text import decoded
from scenewright.regexes import regex
from scenewright.store.changes import digest
from scenewright.store.paths import folded

DAMAGED = "damaged: validate_project says how"
UNREAD, ROOT, BUNDLE, MODEL = "unread", "root", "bundle", "model"
PLAIN = b"@"
"""Leads a fact's lines that are not hashed."""

_UTF16 = (b"\xff\xfe", b"\xfe\xff")
_HEX_AS_X = bytes(ord("x" if chr(byte) in "0123456789abcdefABCDEF" else " ") for byte in range(256))
_GUID_SHAPE = b" " + b"x" * 32 + b" "
_FOUND_BY_TYPE = ((b"\n  m_OverrideGlobalSceneList:",), (b"\n  m_SharedTableData:", b"\n  m_Tables:"))
"""The keys of a build profile and of a collection of localized tables, which the editor finds wherever they are."""
_NO_MATERIALS = regex(rb" (?:materialImportMode|importMaterials): 0")
_IN_BUNDLE = regex(rb"assetBundleName: \S")


class Fact(NamedTuple):
    form: str
    """A `Naming`'s, or what the file is: UNREAD, a ROOT, in a BUNDLE, or a MODEL that imports materials."""
    text: str
    """For data and code, the name's `hashed` form."""
    line: int


def hashed(name: str) -> str:
    """Facts are kept on disk, and any string may be a secret."""
    return (digest(folded(name).encode(errors="replace")) or "")[:16]


def may_name(name: str) -> bool:
    kind = kind_of(name)
    return kind.form != "opaque" or kind.names is not None


def facts_in(name: str, content: bytes) -> bytes:
    lines = (
        f"{text} {line}" if form in ("data", "code") else f"@{form} {line} {text}"
        for form, text, line in _facts(name, content)
    )
    return "\n".join(dict.fromkeys(lines)).encode(errors="replace")


def read_facts(saved: bytes) -> Iterator[Fact]:
    for entry in saved.decode().split("\n"):
        head, line, *text = entry.split(" ", 2)
        yield Fact(head[1:], text[0], int(line)) if text else Fact("data" if line == "0" else "code", head, int(line))


def namings_in(name: str, content: bytes) -> Iterator[tuple[Naming, int]]:
    """Each with its line."""
    kind = kind_of(name)
    if kind.names is None:
        return
    text = decode(content) if kind.form in SERIALIZED else decoded(content).text
    line, at = 1, 0
    for naming in sorted(kind.names(text), key=lambda each: each.start):
        line, at = line + text.count("\n", at, naming.start), naming.start
        if "\n" not in naming.text:
            yield naming, line


def _facts(name: str, content: bytes) -> Iterator[Fact]:
    if reason := _why_unread(name, content):
        yield Fact(UNREAD, reason, 0)
    is_wide = content.startswith(_UTF16)
    if b"\0" in content[:200] and not is_wide:
        return
    if name.endswith(".meta"):
        if _IN_BUNDLE.search(content):
            yield Fact(BUNDLE, "", 0)
        if kind_of(name.removesuffix(".meta")).type == "Model" and not _NO_MATERIALS.search(content):
            yield Fact(MODEL, "", 0)
        if b"generateWrapperCode: 1" in content:
            yield Fact(ROOT, "", 0)
    elif name.lower().endswith(".asset") and any(all(key in content for key in keys) for keys in _FOUND_BY_TYPE):
        yield Fact(ROOT, "", 0)
    if kind_of(name).form != "opaque":
        # The index of guids has those that follow `guid: `.
        bare = decoded(content).text.encode() if is_wide else content.replace(b"guid: ", b"guid:0")
        yield from (Fact("data", hashed(f"guid:{guid}"), 0) for guid in _hex_words(bare.replace(b"teID: ", b"teID:0")))
    for (form, text, _), line in namings_in(name, content):
        if form in REWRITABLE or form == "computed":
            yield Fact(form, text, line)
        else:
            yield Fact(form, hashed(text), line if form == "code" else 0)


def _hex_words(content: bytes) -> Iterator[str]:
    shapes = b" " + content.translate(_HEX_AS_X) + b" "
    at = shapes.find(_GUID_SHAPE)
    while at >= 0:
        yield content[at : at + 32].decode()
        at = shapes.find(_GUID_SHAPE, at + 33)


def _why_unread(name: str, content: bytes) -> str | None:
    kind, is_meta = kind_of(name), name.endswith(".meta")
    if content.startswith(LFS_POINTER):
        return "a Git LFS pointer: run `git lfs pull`"
    if (kind.form not in SERIALIZED and not is_meta) or is_binary_serialized(content):
        return None
    if content.startswith(_UTF16):
        return "saved as UTF-16: save it as UTF-8"
    if is_meta:
        return None if guid_in(content) else DAMAGED
    if kind.shares_extension and content.strip(b"\0 \r\n") and b"%YAML" not in content[:200] and b"!u!" not in content:
        return None
    try:
        UnityFile(name, content)
    except BadFile:
        return DAMAGED
    return DAMAGED if b"\0" in content else None
