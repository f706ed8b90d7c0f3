"""What a C# file may declare under other `#if` symbols than ours. Each answer errs to more."""

import re
from bisect import bisect_left

from scenewright.regexes import regex

_NESTING = regex(r"^[^\S\n]*+#[ \t]*+(if|endif)\b", re.MULTILINE)
_SAVED = regex(r"(?:\bpublic\b|Serialize(?:Field|Reference)|\bNonSerialized|\bProperty\b)[^;{}]*+")
_FORMER = regex(r"(?:FormerlySerializedAs|Alias)(?:Attribute)?\s*\(([^)]*+)")
_MARK_ALIAS = regex(r"\busing\s+(\w+)\s*=\s*[\w.:]*Serialize(?:Field|Reference)\s*;")
_ALIAS = regex(r"\busing\s+(\w+)\s*=")
_HEADER = regex(r"\b(?:class|struct)\s+(\w+)\s*+(?=[:<{#/])([^;{}]*+)")
_WORD = regex(r"\w+")


def conditional_names(text: str) -> set[str]:
    """The names that may be a saved field's though no class lists them.

    They are former names, declarations that `#if` touches, and those marked through an alias of the attribute.
    """
    found = _FORMER.findall(text)
    for alias in _MARK_ALIAS.findall(text):
        found += re.findall(rf"\b{alias}\b[^;{{}}]*+", text)
    regions = _regions(text)
    ends = [region.stop for region in regions]
    for declaration in _SAVED.finditer(text) if regions else ():
        at = bisect_left(ends, declaration.start())
        if at < len(regions) and regions[at].start < declaration.end():
            # A mark before the `#if` holds for each of its branches.
            is_before = declaration.start() < regions[at].start
            found.append(text[declaration.start() : max(declaration.end(), ends[at] * is_before)])
    return set(_WORD.findall(" ".join(found)))


def types_with_conditional_bases(text: str) -> frozenset[str]:
    """The classes and structs whose bases `#if` chooses."""
    aliases = {alias for region in _regions(text) for alias in _ALIAS.findall(text, region.start, region.stop)}
    headers: dict[str, set[str]] = {}
    for name, header in _HEADER.findall(text):
        headers.setdefault(name, set()).add(header.strip())
    return frozenset(
        name
        for name, own in headers.items()
        if len(own) > 1
        or any(_NESTING.search(f"\n{each}") or aliases.intersection(_WORD.findall(each)) for each in own)
    )


def _regions(text: str) -> list[range]:
    """From each outermost `#if` to its `#endif`."""
    regions, depth, start = list[range](), 0, 0
    for directive in _NESTING.finditer(text) if "endif" in text else ():
        if directive[1] == "if":
            depth, start = depth + 1, start if depth else directive.start()
        elif depth and not (depth := depth - 1):
            regions.append(range(start, directive.start()))
    return regions
