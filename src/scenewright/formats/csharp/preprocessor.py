"""Deciding `#if`. Directives and the code that they turn off become empty lines, so line numbers hold."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from scenewright.formats.csharp.declarations import SyntaxProblem
from scenewright.regexes import regex

_DIRECTIVE = r"^[^\S\n]*+#[ \t]*+(?P<word>\w*+)(?P<rest>[^\n]*+)"
_IN_SKIPPED_CODE = regex(_DIRECTIVE, re.MULTILINE)
# A line inside a comment or string is no directive, so those are stepped over.
_IN_CODE = regex(
    _DIRECTIVE + r"""|//[^\n]*+|/\*.*?(?:\*/|\Z)|(?P<raw>"{3,}+).*?(?:(?P=raw)|\Z)"""
    r"""|\$"(?:[^"\\{\n]|\\[^\n]|\{\{|\{(?:[^"}\n]|"(?:[^"\\\n]|\\[^\n])*+")*+\})*+\""""
    r"""|@\$?"(?:[^"]|"")*+"?|"(?:[^"\\\n]|\\[^\n])*+"?|'(?:[^'\\\n]|\\[^\n])*+'?""",
    re.MULTILINE | re.DOTALL,
)
_CONDITION = regex(r"#[ \t]*+(?:el)?if\b([^\n/]*+)")
_LOOSEST_FIRST = (("||",), ("&&",), ("==", "!="))


@dataclass
class _Branch:
    line: int
    active: bool
    decided: bool


def tested_symbols(text: str) -> set[str]:
    """The symbols that the text's conditions name."""
    conditions = _CONDITION.findall(text) if "endif" in text else []
    return set(re.findall(r"\w+", " ".join(conditions))) - {"true", "false"}


def preprocess(text: str, symbols: Iterable[str]) -> tuple[str, list[SyntaxProblem]]:
    if "#" not in text:
        return text, []
    defined = {*symbols, "true"}
    kept: list[str] = []
    problems: list[SyntaxProblem] = []
    branches = [_Branch(0, active=True, decided=True)]
    at, line = 0, 1
    while True:
        active = branches[-1].active
        found = (_IN_CODE if active else _IN_SKIPPED_CODE).finditer(text, at)
        directive = next((match for match in found if match["word"] is not None), None)
        code = text[at : directive.start() if directive else None]
        kept.append(code if active else "\n" * code.count("\n"))
        if directive is None:
            return "".join(kept), problems + [SyntaxProblem(left.line, "#if has no #endif") for left in branches[1:]]
        at, line = directive.end(), line + code.count("\n")
        try:
            _obey(directive["word"], directive["rest"].partition("//")[0].strip(), line, branches, defined)
        except (ValueError, IndexError):
            problems.append(SyntaxProblem(line, f"#{directive['word']} is malformed or has no #if"))


def turned_off(text: str, symbols: Iterable[str]) -> str:
    """The lines that `preprocess` leaves out, apart from the directives."""
    lines = zip(text.split("\n"), preprocess(text, symbols)[0].split("\n"), strict=False)
    return "\n".join(line for line, kept in lines if not kept and not line.lstrip().startswith("#"))


def _obey(word: str, rest: str, line: int, branches: list[_Branch], defined: set[str]) -> None:
    if word == "if":
        branches.append(_Branch(line, active=False, decided=not branches[-1].active))
    elif word in ("elif", "else", "endif") and len(branches) == 1:
        raise ValueError
    branch = branches[-1]
    if word in ("if", "elif", "else"):
        branch.active = not branch.decided and (word == "else" or _holds(rest, defined))
        branch.decided |= branch.active
    elif word == "endif":
        branches.pop()
    elif word in ("define", "undef") and branch.active:
        (defined.add if word == "define" else defined.discard)(rest)


def _holds(condition: str, defined: set[str]) -> bool:
    tokens = re.findall(r"\w+|&&|\|\||[=!]=|\S", condition)[::-1]

    def binary(level: int) -> bool:
        if level == len(_LOOSEST_FIRST):
            return operand()
        left = binary(level + 1)
        while tokens and tokens[-1] in _LOOSEST_FIRST[level]:
            symbol, right = tokens.pop(), binary(level + 1)
            left = {"||": left or right, "&&": left and right, "==": left == right, "!=": left != right}[symbol]
        return left

    def operand() -> bool:
        token = tokens.pop()
        if token == "!":
            return not operand()
        if token.isidentifier():
            return token in defined
        value = token == "(" and binary(0)
        if token != "(" or tokens.pop() != ")":
            raise ValueError
        return value

    value = binary(0)
    if tokens:
        raise ValueError
    return value
