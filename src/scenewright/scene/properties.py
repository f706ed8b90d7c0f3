"""How properties are named, and the list operations, the same in every engine."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import TypeVar

from scenewright.errors import InvalidArgument
from scenewright.regexes import regex
from scenewright.scene.records import ListEdit

T = TypeVar("T")
Step = str | int
"""A member's name, or an index into a list."""

_STEP = regex(r"\.?([^.\[\]]+)|\[([0-9]{1,10})\]")
_DECORATION = regex(r"^m_|^<|>k__BackingField$|[_ ]")


def parse_property(property: str) -> list[Step]:
    """`items[0].x` or `items.Array.data[0].x` as ["items", 0, "x"]."""
    text = property.replace(".Array.data[", "[")
    found = list(_STEP.finditer(text))
    if not found or sum(len(step[0]) for step in found) != len(text):
        raise InvalidArgument(f"'{property}' is not a property name. Write it like mass, center.x or items[0].name.")
    return [step[1] or int(step[2]) for step in found]


@lru_cache(maxsize=1024)
def plain_name(name: str) -> str:
    """A name without what people leave out or vary: `m_`, a backing field's brackets, case, spaces, underscores."""
    return _DECORATION.sub("", name).casefold()


def match_member(name: str, members: Collection[str]) -> str | None:
    """The member that a name means, as serialized or as a person would say it."""
    if name in members:
        return name
    for simplify in (str.casefold, plain_name):
        wanted = simplify(name)
        found = [member for member in members if simplify(member) == wanted]
        if len(found) > 1:
            raise InvalidArgument(f"'{name}' could mean {' or '.join(found)}. Use the exact name.")
        if found:
            return found[0]
    return None


def edited_list(items: Sequence[T], edit: ListEdit, added: Sequence[T]) -> list[T]:
    """`items` after an edit. `added` are the edit's values, as the engine saves them."""
    operation, index, count = edit.operation, edit.index, edit.count
    if operation in ("append", "insert"):
        if not added:
            raise InvalidArgument(f"{operation} needs values: the items to add.")
        at = len(items) if operation == "append" else _checked(index, "index", len(items), len(items))
        return [*items[:at], *added, *items[at:]]
    if not 1 <= count <= len(items):
        raise InvalidArgument(f"Cannot {operation} {count} of the list's {len(items)} items.")
    at = _checked(index, "index", len(items) - count, len(items))
    rest = [*items[:at], *items[at + count :]]
    if operation == "remove":
        return rest
    place = _checked(edit.to, "toIndex", len(rest), len(items))
    return [*rest[:place], *items[at : at + count], *rest[place:]]


def _checked(index: int | None, name: str, highest: int, total: int) -> int:
    if index is None or not 0 <= index <= highest:
        raise InvalidArgument(f"{name} must be from 0 to {highest}: the list has {total} items.")
    return index
