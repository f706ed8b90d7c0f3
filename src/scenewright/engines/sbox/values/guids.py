"""Guids: new ones, stable ones for what has none saved, and finding and replacing them in saved values."""

import hashlib
import uuid
from collections.abc import Callable, Iterator, Mapping

from scenewright.regexes import regex
from scenewright.values import Json

GUID_PATTERN = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
GUID = regex(GUID_PATTERN)
_RESOURCE_ID = regex(rf'"Id"\s*:\s*"{GUID_PATTERN}"\s*,\s*"Path"\s*:\s*"[^"]+\.\w+"\s*\}}')


def new_id() -> str:
    return str(uuid.uuid4())


def derived_id(scope: str, name: str) -> str:
    """A guid that is the same every time it is worked out."""
    digits = hashlib.blake2s(f"{scope}/{name}".encode(errors="replace"), digest_size=16).hexdigest()
    return f"{digits[:8]}-{digits[8:12]}-8{digits[13:16]}-8{digits[17:20]}-{digits[20:]}"


def remapped(value: Json, ids: Mapping[str, str]) -> Json:
    """A deep copy with ids replaced. Like the engine, it takes any string that is one of them for a reference."""
    if isinstance(value, str):
        return ids.get(value, value)
    if isinstance(value, dict):
        return {key: remapped(member, ids) for key, member in value.items()}
    if isinstance(value, list):
        return [remapped(item, ids) for item in value]
    return value


def guids_in(value: Json, only_key: str | None = None) -> Iterator[str]:
    """The guids at any depth of a value: all of them, or those saved under one key."""
    pending: list[tuple[str | None, Json]] = [(None, value)]
    while pending:
        key, current = pending.pop()
        if isinstance(current, dict):
            pending += () if is_resource_id(current) else current.items()
        elif isinstance(current, list):
            pending += ((None, item) for item in current)
        elif isinstance(current, str) and len(current) == 36 and only_key in (None, key) and GUID.fullmatch(current):
            yield current


def is_resource_id(value: Json) -> bool:
    """Whether a saved value names an asset by the guid in its .meta file, with its path to fall back on."""
    if not isinstance(value, dict) or value.keys() != {"Id", "Path"} or not isinstance(value["Id"], str):
        return False
    path = value["Path"] or "."
    return GUID.fullmatch(value["Id"]) is not None and isinstance(path, str) and "." in path


def has_resource_ids(text: str) -> bool:
    """Whether a file was saved by an editor that names assets by guid. New references follow the file."""
    return _RESOURCE_ID.search(text) is not None


def is_link(value: Json) -> bool:
    """Whether a saved value is a reference to an object, a component or a prefab."""
    return isinstance(value, dict) and value.get("_type") in ("gameobject", "component")


def rooted(value: Json, prefab: str, root_id: str) -> Json:
    """A value of a prefab as its instances get it: a reference to the prefab's own path leads to their root."""
    if isinstance(value, list):
        return [rooted(item, prefab, root_id) for item in value]
    if not isinstance(value, dict):
        return value
    if is_link(value) and isinstance(path := value.get("prefab"), str):
        is_own = f"/{prefab}".lower().endswith("/assets/" + path.replace("\\", "/").strip("/").lower())
        return {"_type": "gameobject", "go": root_id} if is_own else value
    return {key: rooted(member, prefab, root_id) for key, member in value.items()}


def without_links(value: Json, is_dead: Callable[[Json], bool]) -> tuple[Json, int]:
    """A copy with null for each dead reference (a bare string is the oldest form of one), and how many there were."""
    if is_link(value) or isinstance(value, str):
        return (None, 1) if is_dead(value) else (value, 0)
    if not isinstance(value, dict | list):
        return value, 0
    results = [without_links(member, is_dead) for member in (value.values() if isinstance(value, dict) else value)]
    kept = [member for member, _ in results]
    return dict(zip(value, kept, strict=True)) if isinstance(value, dict) else kept, sum(count for _, count in results)
