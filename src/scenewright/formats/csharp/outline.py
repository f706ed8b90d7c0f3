"""The names that a C# file declares, found by pattern: far quicker than parsing, and with no parser to import."""

import re
from pathlib import PurePosixPath

from scenewright.errors import BadFile
from scenewright.formats.text import decoded
from scenewright.regexes import regex

GLOBAL_USINGS = "global using"
"""Stands among a file's names if it has such a directive."""

_DECLARATION = regex(
    r"(?:class|struct|enum|interface|record(?:\s++(?:class|struct))?)\s++@?(\w++)"
    r"(?:\s*+<[^<>]*+>)?(?:\s*+\([^()]*+\))?(?:(?:\s|//.*+|\#.*+)*+:(?:\s|//.*+|\#.*+)*+(?:\w++(?:\.|::))*+(\w++))?"
)
_DELEGATE = regex(r"delegate\s[^;{}=]{1,200}?\s@?(\w++)(?:<[^<>]*+>)?\s*+\(")
_TOKEN = regex(
    r"""//.*+|/\*(?s:.*?)\*/|^[ \t]*+\#.*+|@\$?"(?:[^"]|"")*+"|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
    r"|\bnamespace\s++(?P<namespace>[^\s{;/]++)|\bclass\s++@?(?!where\b)(?P<name>[^\s:<({/,;]++)"
    r"(?:\s*+:\s*+(?P<base>[\w.]++))?|(?P<brace>[{}])",
    re.MULTILINE,
)


def declared_names(text: str) -> dict[str, set[str]]:
    """Each type's name, with the short names of what it may derive from. Words in comments count too."""
    names: dict[str, set[str]] = {GLOBAL_USINGS: set()} if GLOBAL_USINGS in text else {}
    for name, base in _DECLARATION.findall(text):
        names.setdefault(name, set()).update([base] if base else ())
    return {name: set() for name in _DELEGATE.findall(text)} | names


def main_class(path: str, content: bytes) -> tuple[str, str, str]:
    """The namespace, name and first base of the class named as its file, or else of the first that has a base."""
    source, stem = decoded(content), PurePosixPath(path).stem
    namespace, name, base = _main_class(stem, source.text)
    if source.is_guess and not (namespace.isascii() and (name == stem or name.isascii())):
        raise BadFile(f"{path} is not UTF-8, so the name of its class cannot be read for certain. Save it as UTF-8.")
    return namespace, name, base


def _main_class(stem: str, text: str) -> tuple[str, str, str]:
    blocks: list[str | None] = []
    pending: str | None = None
    first = None
    for token in _TOKEN.finditer(text):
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
