"""Whether a C# file has a syntax error that every compiler of it would report."""

import re
from collections.abc import Callable, Collection, Iterator
from itertools import chain, combinations, islice

import tree_sitter_c_sharp
from tree_sitter import Language, Node, Parser

from scenewright.formats.csharp.declarations import SyntaxProblem
from scenewright.formats.csharp.expressions import text_of
from scenewright.formats.csharp.members import line_of
from scenewright.formats.csharp.preprocessor import preprocess, tested_symbols
from scenewright.formats.text import Decoded
from scenewright.regexes import regex

LANGUAGE = Language(tree_sitter_c_sharp.language())
LARGEST_MIB = 8
_MOST_SETTINGS = 256
_NEAR = 6
_OPEN_END = regex(r"""(?!\s*//)(.*?[\w)\]"'+-])\s*(?://[^"]*)?$""")
_BEYOND_THE_GRAMMAR = (
    # Contextual keywords as names.
    (r"\b(async|await)\b(?=\s*(?:[^\w\s@$\"'{/]|(?:in|is|as)\b))", r"\1_"),
    (r"\b(and|or|with)\b(?=\s*(?:[),;]|in\b))", r"\1_"),
    (r"\b(nu?int)\b", r"\1_"),
    # An attribute's unknown target is only a warning.
    (r"\[[ \t]*\w+[ \t]*:(?!:)", "["),
    (r"\{(\s*),(\s*)\}", r"{\1\2}"),
    (r"[\0\x1a\ufeff]|[^\S\n]", " "),
)
"""Valid C# that the grammar refuses, and what it takes in its place."""
_GUESSED_LETTERS = regex(r"(?:[^\x00-\x7f][\\@\[\]^`{|}~]?)+")
"""In East Asian code pages, the second byte of a letter may look like punctuation."""
_TOKEN = regex(
    r"""//[^\n]*+|/\*.*?\*/|(?P<raw>"{3,}+).*?(?P=raw)|@\$?"(?:[^"]|"")*+"|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
    r"|(?P<brace>[{}])",
    re.DOTALL,
)


def syntax_error(
    source: Decoded, symbols: Callable[[], Collection[str]], is_settled: Callable[[str], bool]
) -> SyntaxProblem | None:
    """The first error. There is none if other values of the symbols that are not settled would mend the file."""
    if len(source.text) > LARGEST_MIB << 20:
        return None
    text = source.text.replace("\r\n", "\n").replace("\r", "\n")
    tested = tested_symbols(text)
    defined = tested.intersection(symbols()) if tested else tested
    if not _first_problem(*preprocess(text, defined)):
        return None
    lenient = _GUESSED_LETTERS.sub("x", text) if source.is_guess else text
    for pattern, replacement in _BEYOND_THE_GRAMMAR:
        lenient = re.sub(pattern, replacement, lenient)
    free = sorted(each for each in tested if not is_settled(each))
    flips = chain.from_iterable(combinations(free, count) for count in range(len(free) + 1))
    problems: dict[int, SyntaxProblem] = {}
    for flipped in islice(flips, _MOST_SETTINGS):
        code, faults = preprocess(lenient, defined.symmetric_difference(flipped))
        if hash(code) not in problems:
            if not (problem := _first_problem(code, faults)):
                return None
            problems[hash(code)] = problem
    # Where the errors differ, the earlier ones come from symbols that are never set so.
    return max(problems.values(), key=lambda each: each.line)


def _first_problem(code: str, in_directives: list[SyntaxProblem]) -> SyntaxProblem | None:
    if in_directives:
        return in_directives[0]
    root = _parsed(code)
    if not root.has_error:
        return None
    first = next(problems_in(root))
    return _unpaired_brace(code) or _lost_semicolon(code, first.line) or first


def _parsed(code: str) -> Node:
    return Parser(LANGUAGE).parse(code.encode(errors="replace")).root_node


def _lost_semicolon(code: str, near: int) -> SyntaxProblem | None:
    """The parser often blames a neighbour of the line whose semicolon would mend the file."""
    lines = code.split("\n")
    for at in sorted(range(max(near - _NEAR, 0), min(near + _NEAR, len(lines))), key=lambda at: abs(at + 1 - near)):
        statement = _OPEN_END.match(lines[at])
        if statement and not _parsed("\n".join([*lines[:at], f"{statement[1]};", *lines[at + 1 :]])).has_error:
            return SyntaxProblem(at + 1, "';' is missing")
    return None


def _unpaired_brace(code: str) -> SyntaxProblem | None:
    """The parser notices a lost brace far from its place, which the indentation shows better."""
    opened: list[tuple[int, int]] = []
    suspect = None
    for token in (each for each in _TOKEN.finditer(code) if each["brace"]):
        start = code.rfind("\n", 0, token.start()) + 1
        before = code[start : token.start()].expandtabs(4)
        indent = len(before) - len(before.lstrip())
        if token["brace"] == "{":
            opened.append((start, indent))
        elif not opened:
            return SyntaxProblem(code.count("\n", 0, suspect[1] if suspect else start) + 1, "This '}' has no '{'")
        elif (pair := opened.pop())[1] != indent and not before.strip():
            suspect = suspect or (pair[0], start)
    if opened:
        return SyntaxProblem(code.count("\n", 0, (suspect or opened[-1])[0]) + 1, "This '{' has no '}'")
    return None


def problems_in(root: Node) -> Iterator[SyntaxProblem]:
    waiting = [root] if root.has_error else []
    while waiting:
        node = waiting.pop()
        if faulty := [inner for inner in node.children if inner.has_error]:
            waiting += faulty[::-1]
        elif node.is_missing:
            yield SyntaxProblem(line_of(node), f"{node.type!r} is missing")
        else:
            start = text_of(node).partition("\n")[0][:40]
            yield SyntaxProblem(line_of(node), f"Syntax error at or after {start!r}")
