"""The class that a .razor file stands for, as C#."""

import re
from pathlib import PurePosixPath

_DIRECTIVE = re.compile(rb"^(?:\xef\xbb\xbf)?[ \t]*+@(using|namespace|inherits)[ \t]++([^;\r\n(]++)", re.MULTILINE)
_CODE = re.compile(rb"^[ \t]*+@code\s*+\{", re.MULTILINE)
_TOKEN = re.compile(rb"""//.*+|/\*(?s:.*?)\*/|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)'|(\{)|(\})""")


def as_csharp(path: str, content: bytes) -> bytes:
    """Its `@code` blocks stay on their lines."""
    directives = [(word, rest.strip()) for word, rest in _DIRECTIVE.findall(content)]
    said = dict(directives)
    source = b"".join(b"using %s;" % rest for word, rest in directives if word == b"using")
    source += b"namespace %s;" % said[b"namespace"] if b"namespace" in said else b""
    source += b"public partial class " + PurePosixPath(path).stem.encode(errors="replace")
    source += b" : %s {" % said[b"inherits"] if b"inherits" in said else b" {"
    at = 0
    while block := _CODE.search(content, at):
        end = _closing_brace(content, block.end())
        source += b"\n" * content.count(b"\n", at, block.end()) + content[block.end() : end]
        at = end
    return source + b"}"


def _closing_brace(content: bytes, start: int) -> int:
    depth = 1
    for token in _TOKEN.finditer(content, start):
        depth += bool(token[1]) - bool(token[2])
        if not depth:
            return token.start()
    return len(content)
