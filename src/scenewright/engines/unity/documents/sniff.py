"""Telling Unity's text files from the other things that carry their extensions."""

from scenewright.errors import BadFile
from scenewright.formats.faults import LFS_POINTER
from scenewright.regexes import regex

_CONFLICT = regex(r"\n(?:<{7}|>{7})(?: |\r?\n)")


def decode(content: bytes) -> str:
    """Text that encodes back to the same bytes, even where they are not UTF-8."""
    return content.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def unity_text(path: str, content: bytes) -> str:
    """The text of a file of `--- !u!` documents, or an error that says what the file is instead."""
    if content.startswith(LFS_POINTER):
        raise BadFile(f"{path} is a Git LFS pointer, not the file itself. Run `git lfs pull` and try again.")
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise BadFile(f"{path} was saved as UTF-16, which Unity does not write. Save it as UTF-8.")
    if b"\0" in content[:200]:
        may_be_baked = path.endswith(".asset") and not path.startswith("ProjectSettings/")
        exception = " Baked lighting, NavMesh and terrain data stay binary even then." * may_be_baked
        raise BadFile(
            f"{path} is in Unity's binary format. In Unity, set Project Settings > Editor > Asset Serialization "
            f"to Force Text, which saves it as text.{exception}"
        )
    text = decode(content)
    if "\n" not in text and text.count("\r") > 1:
        raise BadFile(f"{path} ends its lines with a bare CR, which Unity does not write. Save it with LF or CRLF.")
    refuse_conflict(path, text)
    if not text[:200].lstrip("\ufeff \t\r\n").startswith("%YAML"):
        what = "does not begin with %YAML, so it is not a file that Unity saved" if text.strip() else "is empty"
        raise BadFile(f"{path} {what}. Restore it from version control.")
    return text


def refuse_conflict(path: str, text: str) -> None:
    # Most files have neither character, and one is found far sooner than a pattern.
    if ("<" in text or ">" in text) and (conflict := _CONFLICT.search(text)):
        line = text.count("\n", 0, conflict.start()) + 2
        raise BadFile(f"{path} holds merge-conflict markers, at line {line}. Resolve the merge conflict first.")
