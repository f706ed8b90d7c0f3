"""How each kind of file names other assets without a guid: by path, by place or by name."""

from typing import Literal, NamedTuple

Form = Literal["url", "include", "file", "resource", "data", "code", "computed"]
REWRITABLE = ("url", "include", "file", "resource")


class Naming(NamedTuple):
    """One place where a file names an asset."""

    form: Form
    """A move rewrites the first four: a URL, a shader's include, a path beside a model, and a path in Resources.

    The others hold a name as the reference graph spells it: in data, in code, or the start of one that code computes.
    """
    text: str
    start: int
    """Where it is in the file's text."""
