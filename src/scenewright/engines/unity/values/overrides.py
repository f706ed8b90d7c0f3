"""Between a field's value and the one-leaf overrides that a prefab instance saves for it."""

import re
from collections.abc import Iterable, Iterator, Sequence

from scenewright.engines.unity.documents.data import Raw, is_reference
from scenewright.engines.unity.values.links import is_any_reference
from scenewright.engines.unity.values.managed_objects import REGISTRY
from scenewright.frozen import frozen
from scenewright.regexes import regex
from scenewright.scene.properties import Step

SIZE = ".Array.size"
BY_ID = regex(r"managedReferences\[(-?[0-9]+)\]")
"""The start of the propertyPath by which Unity 2021.2 and later override a [SerializeReference] object."""
_ITEM = regex(r"\.Array\.data\[([0-9]{1,9})\]")
_LONGEST_LIST = 1_000_000


@frozen
class Override:
    path: str
    value: str
    reference: Raw


@frozen
class PatchedArray:
    """A hex array with overrides on it. They wait until its type is known, since the text does not give the stride."""

    digits: str
    patches: tuple[tuple[int | None, str], ...]
    """An index, or None for the size, and the number."""


def leaf_of(override: Override) -> Raw:
    """An override's reference, or else its text."""
    return override.value if override.reference == {"fileID": "0"} else override.reference


def field_of(path: str) -> str:
    """The top-level field that a propertyPath is in."""
    return REGISTRY if path.startswith("managedReferences[") else path.partition(".")[0]


def property_path(steps: Sequence[Step]) -> str:
    return "".join(f".Array.data[{step}]" if isinstance(step, int) else f".{step}" for step in steps)[1:]


def steps_of(path: str) -> list[Step]:
    steps: list[Step] = []
    for place, part in enumerate(_ITEM.split(path)):
        steps.extend([int(part)] if place % 2 else filter(None, part.split(".")))
    return steps


def list_size(text: str) -> int | None:
    return int(text) if re.fullmatch(r"[0-9]{1,7}", text) and int(text) <= _LONGEST_LIST else None


def set_leaves(value: Raw, overrides: Iterable[Override]) -> tuple[Raw, bool]:
    """A field with the overrides of leaves that it has, changed in place; and whether that was all of them."""
    top, is_whole = [value], True
    for override in overrides:
        holder: Raw = top
        step: Step = 0
        for below in steps_of(override.path)[1:]:
            holder, step = holder[step], below
            is_item = isinstance(holder, list) and isinstance(step, int) and step < len(holder)
            if not is_item and (not isinstance(holder, dict) or is_reference(holder) or step not in holder):
                is_whole = False
                break
        else:
            if is_any_reference(holder[step]):
                holder[step] = override.reference
            elif isinstance(holder[step], str):
                holder[step] = override.value
            else:
                is_whole = False
    return top[0], is_whole


def differences(path: str, old: Raw | None, new: Raw) -> Iterator[tuple[str, Raw]]:
    """The overrides that turn `old` into `new`: each a propertyPath with its text or reference."""
    if old == new:
        return
    if isinstance(new, list):
        items = old if isinstance(old, list) else None
        if items is None or len(items) != len(new):
            yield path + SIZE, str(len(new))
        for index, item in enumerate(new):
            before = items[index] if items and index < len(items) else None
            yield from differences(f"{path}.Array.data[{index}]", before, item)
    elif isinstance(new, dict) and not is_reference(new):
        for key, member in new.items():
            if key != "serializedVersion":
                yield from differences(f"{path}.{key}", old.get(key) if isinstance(old, dict) else None, member)
    else:
        yield path, new


def is_within(path: str, outer: str) -> bool:
    """Whether a propertyPath is another, or below it."""
    return path == outer or path.startswith(f"{outer}.")
