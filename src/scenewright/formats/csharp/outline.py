"""The names that a C# file declares, found by pattern: far quicker than parsing, and with no parser to import."""

import re
from pathlib import PurePosixPath

GLOBAL_USINGS = "global using"
"""Stands among a file's names if it has such a directive."""

_DECLARATION = re.compile(
    r"(?:class|struct|enum|interface|record(?:\s++(?:class|struct))?)\s++@?(\w++)"
    r"(?:\s*+<[^<>]*+>)?(?:\s*+\([^()]*+\))?(?:(?:\s|//.*+|\#.*+)*+:(?:\s|//.*+|\#.*+)*+(?:\w++(?:\.|::))*+(\w++))?"
)
_TOKEN = re.compile(
    r"""//.*+|/\*(?s:.*?)\*/|^[ \t]*+\#.*+|@\$?"(?:[^"]|"")*+"|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
    r"|\bnamespace\s++(?P<namespace>[\w.]++)|\bclass\s++@?(?!where\b)(?P<name>\w++)"
    r"(?:\s*+:\s*+(?P<base>[\w.]++))?|(?P<brace>[{}])",
    re.MULTILINE,
)


def declared_names(content: bytes) -> dict[str, set[str]]:
    """Each type's name, with the short names of what it may derive from. Words in comments count too."""
    text = _rough_text(content)
    names: dict[str, set[str]] = {GLOBAL_USINGS: set()} if GLOBAL_USINGS in text else {}
    for name, base in _DECLARATION.findall(text):
        names.setdefault(name, set()).update([base] if base else ())
    return names


def main_class(path: str, content: bytes) -> tuple[str, str, str]:
    """The namespace, name and first base of the class named as its file, or else of the first that has a base."""
    stem = PurePosixPath(path).stem
    blocks: list[str | None] = []
    pending: str | None = None
    first = None
    for token in _TOKEN.finditer(_rough_text(content)):
        if token["namespace"]:
            pending = token["namespace"]
        elif token["brace"] == "{":
            blocks.append(pending)
            pending = None
        elif token["brace"]:
            del blocks[-1:]
        elif token["name"] and None not in blocks:
            if pending:  # `namespace A;` lasts to the end of the file.
                blocks, pending = [pending], None
            found = ".".join(filter(None, blocks)), token["name"], token["base"] or ""
            if token["name"] == stem:
                return found
            first = first or (found if token["base"] else None)
    return first or ("", stem, "")


def _rough_text(content: bytes) -> str:
    """Right for UTF-8, and for the ASCII names in any other encoding, UTF-16 included."""
    return content.replace(b"\0", b"").decode(errors="replace")
