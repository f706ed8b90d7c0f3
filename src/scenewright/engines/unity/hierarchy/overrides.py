"""Between a field's value and the one-leaf overrides that a prefab instance saves for it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from scenewright.engines.unity.hierarchy.links import is_any_reference, map_references
from scenewright.engines.unity.yaml.data import Raw, is_reference
from scenewright.scene.properties import Step

SIZE = ".Array.size"
_ITEM = re.compile(r"\.Array\.data\[([0-9]{1,9})\]")
_MANAGED = re.compile(r"managedReferences\[(-?[0-9]+)\]\.")
_LONGEST_LIST = 1_000_000


@dataclass(frozen=True, slots=True)
class Override:
    path: str
    value: str
    reference: Raw


@dataclass(frozen=True, slots=True)
class PatchedArray:
    """A hex array with overrides on it. They wait until its type is known, since the text does not give the stride."""

    digits: str
    patches: tuple[tuple[int | None, str], ...]
    """An index, or None for the size, and the number."""


def field_of(path: str) -> str:
    """The top-level field that a propertyPath is in."""
    return "references" if path.startswith("managedReferences[") else path.partition(".")[0]


def property_path(steps: Sequence[Step]) -> str:
    return "".join(f".Array.data[{step}]" if isinstance(step, int) else f".{step}" for step in steps)[1:]


def apply(value: Raw, overrides: Iterable[Override]) -> Raw:
    """A field with its overrides applied, in place where it can be. One that matches nothing is dead, and skipped."""
    holder = [value]
    # A list must have its length before its items are set, whatever the order in the file.
    for override in sorted(overrides, key=lambda each: (each.path.count(".Array."), not each.path.endswith(SIZE))):
        steps = _steps(_into_references(override.path, value).removesuffix(SIZE))
        _apply(holder, [0, *steps[1:]], override)
    return _filled(holder[0])


def _steps(path: str) -> list[Step]:
    steps: list[Step] = []
    for place, part in enumerate(_ITEM.split(path)):
        steps.extend([int(part)] if place % 2 else filter(None, part.split(".")))
    return steps


def _into_references(path: str, references: Raw) -> str:
    """A [SerializeReference] object is overridden by its rid, and saved in a list."""
    managed = _MANAGED.match(path)
    if managed and isinstance(references, dict):
        for index, entry in enumerate(references.get("RefIds") or ()):
            if isinstance(entry, dict) and entry.get("rid") == managed[1]:
                return f"references.RefIds.Array.data[{index}].data.{path[managed.end() :]}"
    return path


class _Grown(dict[str, Raw]):
    """An item that a size override added to an empty list: only further overrides say what is in it."""


def _apply(holder: Raw, steps: list[Step], override: Override) -> None:
    is_size = override.path.endswith(SIZE)
    for place, step in enumerate(steps):
        if isinstance(holder, _Grown) and isinstance(step, str):
            holder.setdefault(step, _Grown())
        in_list = isinstance(holder, list) and isinstance(step, int) and step < len(holder)
        if not in_list and (not isinstance(holder, dict) or is_reference(holder) or step not in holder):
            return
        current, rest = holder[step], steps[place + 1 :]
        if isinstance(current, str | PatchedArray) and (is_size or rest):
            if len(rest) == (not is_size) and all(isinstance(index, int) for index in rest):
                holder[step] = _patched(current, int(rest[0]) if rest else None, override.value)
            return
        if rest:
            holder = current
        else:
            holder[step] = _resized(current, override.value) if is_size else _leaf(current, override)


def _patched(array: str | PatchedArray, index: int | None, number: str) -> PatchedArray:
    if isinstance(array, str):
        array = PatchedArray(array, ())
    return PatchedArray(array.digits, (*array.patches, (index, number)))


def list_size(text: str) -> int | None:
    return int(text) if re.fullmatch(r"[0-9]{1,7}", text) and int(text) <= _LONGEST_LIST else None


def _resized(items: Raw, text: str) -> Raw:
    size = list_size(text)
    items = [] if items == {} else items  # An empty C++ map is saved as {}, and a full one as a list.
    if size is None or not isinstance(items, list):
        return items
    # Unity grows a list by repeating its last item.
    added = [map_references(items[-1], lambda same: same) if items else _Grown() for _ in range(size - len(items))]
    return items[:size] + added


def _leaf(current: Raw, override: Override) -> Raw:
    if is_any_reference(current):
        return override.reference
    if current == _Grown() or current == "":
        return override.value if override.reference == {"fileID": "0"} else override.reference
    return override.value if isinstance(current, str) else current


def _filled(value: Raw) -> Raw:
    """With the marks of growth gone. An item that nothing described is empty text."""
    if isinstance(value, list):
        return [_filled(item) for item in value]
    if isinstance(value, dict) and not is_reference(value):
        members = {key: _filled(member) for key, member in value.items()}
        return (members or "") if isinstance(value, _Grown) else type(value)(members)
    return value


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


def is_beyond(path: str, size_path: str, size: int) -> bool:
    """Whether a propertyPath is in an item that a list of this size no longer has."""
    list_path = size_path.removesuffix(SIZE)
    item = _ITEM.match(path, len(list_path)) if path.startswith(list_path) else None
    return item is not None and int(item[1]) >= size
