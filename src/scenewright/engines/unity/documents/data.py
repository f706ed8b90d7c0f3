"""What a parsed document is made of: dicts, lists and text. No scalar is ever retyped."""

from typing import Any, TypeAlias

from scenewright.errors import BadFile

Raw: TypeAlias = Any
"""A `str`, a `list` of Raw, or a `dict` or `Flow` of them."""

REPEAT_MARK = " #"
"""Old materials repeat a key. The second `data` is held as `data #2`, which no plain key can be."""


class Flow(dict[str, Raw]):
    """A map that is written inside braces, as vectors and references are."""

    __slots__ = ()


def reference(file_id: int | str = 0, guid: str | None = None, type: int | str = 3) -> Flow:
    """A reference: null by default, within the file without a guid."""
    if guid is None:
        return Flow(fileID=str(file_id))
    return Flow(fileID=str(file_id), guid=guid, type=str(type))


def is_reference(value: Raw) -> bool:
    return isinstance(value, dict) and "fileID" in value


def clone(value: Raw) -> Raw:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return [clone(item) for item in value]
    return type(value)({key: clone(member) for key, member in value.items()})


def maps_in(value: Raw) -> list[dict[str, Raw]]:
    """The maps in a list; none if it is absent, blank or `{}`."""
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def list_in(members: dict[str, Raw], key: str) -> list[Raw]:
    """A member that is a list, to be changed in place. One that is absent or blank becomes an empty one."""
    if not isinstance(saved := members.get(key), list):
        if saved:
            raise BadFile(f"{key} is not saved as a list, so it is left as it is. Save its file again in Unity.")
        members[key] = []
    items: list[Raw] = members[key]
    return items
