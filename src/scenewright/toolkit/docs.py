"""Descriptions, from docstrings."""

import ast
import inspect
import re
from functools import lru_cache
from itertools import pairwise
from types import ModuleType

from scenewright.regexes import regex

# A line break inside a paragraph, unless a list item follows it.
_WRAP = regex(r"(?<!\n)\n(?!\n|\s*(?:[-*]|\d+\.) )[ \t]*")


def prose(docstring: str | None) -> str:
    """A docstring without the line breaks that only keep its source narrow."""
    return _WRAP.sub(" ", inspect.cleandoc(docstring or "")).strip()


def read_docstring(docstring: str | None) -> tuple[str, dict[str, str]]:
    """The description, and what `Args:` or `Attributes:` says of each name."""
    if not docstring or ":\n" not in docstring:
        return prose(docstring), {}
    import griffe

    paragraphs: list[str] = []
    named: dict[str, str] = {}
    # griffe takes a heading for one only after an empty line, and people leave that out.
    spaced = re.sub(r"(?<!\n)\n(?=(?:Args|Attributes|Returns):\n)", "\n\n", inspect.cleandoc(docstring))
    for section in griffe.Docstring("\n" + spaced).parse("google", warnings=False, returns_multiple_items=False):
        match section.kind.value:
            case "text":
                paragraphs.append(section.value)
            case "parameters" | "other parameters" | "attributes":
                named.update((item.name, prose(item.description)) for item in section.value)
            case "returns":
                paragraphs.extend(f"Returns: {item.description}" for item in section.value)
            case "admonition":
                paragraphs.append(f"{section.title}: {section.value.description}")
    return "\n\n".join(map(prose, paragraphs)), named


def attribute_docs(module: ModuleType | None, class_name: str) -> dict[str, str]:
    """The strings that stand under a class's fields. Python keeps none of them, so they come from the source."""
    get_source = getattr(getattr(module, "__loader__", None), "get_source", None)
    source = get_source(module.__name__) if module and get_source else None
    return _attribute_docs(source).get(class_name, {}) if source else {}


@lru_cache(maxsize=16)
def _attribute_docs(source: str) -> dict[str, dict[str, str]]:
    found: dict[str, dict[str, str]] = {}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ClassDef):
            for pair in pairwise(node.body):
                match pair:
                    case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str() as text)):
                        found.setdefault(node.name, {})[name] = prose(text)
    return found
