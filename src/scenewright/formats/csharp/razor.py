"""The class that a .razor file stands for, as C#."""

import re
from pathlib import PurePosixPath

from scenewright.regexes import regex

_DIRECTIVE = regex(r"^[ \t]*+@(using|namespace|inherits)[ \t]++([^;\r\n(]++)", re.MULTILINE)
_CODE = regex(r"^[ \t]*+@code\s*+\{", re.MULTILINE)
_TOKEN = regex(r"""//.*+|/\*(?s:.*?)\*/|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)'|(\{)|(\})""")


def as_csharp(path: str, content: str) -> str:
    """A .razor file as C#. Its `@code` blocks stay on their lines."""
    directives = [(word, rest.strip()) for word, rest in _DIRECTIVE.findall(content)]
    said = dict(directives)
    source = "".join(f"using {rest};" for word, rest in directives if word == "using")
    source += f"namespace {said['namespace']};" if "namespace" in said else ""
    source += "public partial class " + PurePosixPath(path).stem
    source += f" : {said['inherits']} {{" if "inherits" in said else " {"
    at = 0
    while block := _CODE.search(content, at):
        end = _closing_brace(content, block.end())
        source += "\n" * content.count("\n", at, block.end()) + content[block.end() : end]
        at = end
    return source + "}"


def _closing_brace(content: str, start: int) -> int:
    depth = 1
    for token in _TOKEN.finditer(content, start):
        depth += bool(token[1]) - bool(token[2])
        if not depth:
            return token.start()
    return len(content)
