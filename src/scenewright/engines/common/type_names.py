"""A C# class's name as saved data holds it."""

import re
from collections.abc import Callable
from typing import NamedTuple

from scenewright.formats.csharp.declarations import TypeDeclaration
from scenewright.regexes import regex

_ARITY = regex(r"`[0-9]+")


class TypeName(NamedTuple):
    namespace: str
    classes: tuple[str, ...]
    """The class, after those that it is nested in. A generic one may end in its arity, as in Box`1."""
    assembly: str = ""

    @classmethod
    def parse(cls, full_name: str, assembly: str = "") -> "TypeName":
        """From `Namespace.Outer+Inner`, or the same with a slash."""
        namespace, _, classes = full_name.rpartition(".")
        return cls(namespace, tuple(re.split(r"[+/]", classes)), assembly)

    @classmethod
    def declared(cls, declaration: TypeDeclaration, assembly: str = "") -> "TypeName":
        return cls(declaration.namespace, (*declaration.outer, declaration.name), assembly)

    def spelled(self, nesting: str = ".") -> str:
        return f"{self.namespace}.{nesting.join(self.classes)}".lstrip(".")

    @property
    def full_name(self) -> str:
        """As the C# would write it, without type parameters."""
        return _ARITY.sub("", self.spelled())

    def with_outer(self) -> list["TypeName"]:
        """Itself and each class around it, without arities."""
        plain = tuple(_ARITY.sub("", each) for each in self.classes)
        return [self._replace(classes=plain[:depth]) for depth in range(len(plain), 0, -1)]

    def renamed(self, old: "TypeName", new: "TypeName") -> "TypeName":
        """With `old`, which is itself or a class around it, replaced. Arities stay."""
        depth = len(old.classes)
        own = self.classes[:depth]
        if len(new.classes) == depth:
            classes = [name + "".join(_ARITY.findall(was)) for name, was in zip(new.classes, own, strict=True)]
        else:
            classes = [*new.classes[:-1], new.classes[-1] + "".join(_ARITY.findall(own[-1]))]
        return TypeName(new.namespace, (*classes, *self.classes[depth:]), new.assembly or self.assembly)


Retype = Callable[[TypeName], TypeName]
