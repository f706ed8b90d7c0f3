"""How objects are named inside an expanded scene, and values whose references use those names."""

from collections.abc import Callable
from dataclasses import field
from typing import TypeAlias

from scenewright.engines.unity.documents.data import Raw, is_reference
from scenewright.frozen import frozen

Key: TypeAlias = int | tuple[int, int]
"""The fileID of the file's own object; or a PrefabInstance's fileID and the object's address in its source."""

_SIGN_CLEARED = 2**63 - 1


@frozen
class Link:
    """A reference to an object of the same expanded scene. It takes the place of `{fileID: N}`."""

    key: Key
    saved_as: int = field(default=0, compare=False)
    """The fileID that this file has for it, where the reference was read from this file."""


def nested_address(instance_id: int, address: int) -> int:
    """The id by which other files know an object inside a prefab's own instance. Applying it again undoes it."""
    return (instance_id ^ address) & _SIGN_CLEARED


def is_any_reference(value: Raw) -> bool:
    return isinstance(value, Link) or is_reference(value)


def map_references(value: Raw, change: Callable[[Raw], Raw]) -> Raw:
    """A copy of a value in which each reference, saved or a Link, has gone through `change`."""
    if is_any_reference(value):
        return change(value)
    if isinstance(value, dict):
        return type(value)({key: map_references(member, change) for key, member in value.items()})
    if type(value) is list:
        return [map_references(item, change) for item in value]
    return value
