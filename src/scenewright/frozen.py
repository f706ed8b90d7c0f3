"""`@frozen`: an immutable dataclass, at a quarter of the cost of defining one.

`dataclass` compiles six methods for each such class, which was a fifth of a whole one-shot edit. This compiles only
`__init__`, and leaves it to the type checker to refuse assignments. Classes that users' tools hold stay real ones.
"""

from dataclasses import dataclass, field, fields
from functools import cached_property
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[T]) -> type[T]:
    doc, cls.__doc__ = cls.__doc__, cls.__doc__ or cls.__name__  # Or one would be made from its signature.
    has_cache = any(isinstance(member, cached_property) for member in vars(cls).values())
    made: Any = dataclass(cls, slots=not has_cache, eq=False, repr=False)
    every = fields(made)
    compared = attrgetter("__class__", *(each.name for each in every if each.compare))
    hashed = attrgetter("__class__", *(each.name for each in every if each.compare and each.hash is not False))

    def is_equal(self: object, other: object) -> bool:
        return bool(compared(self) == compared(other)) if type(other) is type(self) else NotImplemented

    def spelt(self: object) -> str:
        members = (f"{each.name}={getattr(self, each.name)!r}" for each in every if each.repr)
        return f"{type(self).__qualname__}({', '.join(members)})"

    methods = {"__eq__": is_equal, "__hash__": lambda self: hash(hashed(self)), "__repr__": spelt}
    for name, method in methods.items():
        if vars(made).get(name) is None:
            setattr(made, name, method)
    made.__doc__ = doc
    return made  # type: ignore[no-any-return]
