"""Property values as a person reads and compares them: whatever their spelling, and references by name."""

import json
from collections.abc import Callable, Iterator
from dataclasses import field

from scenewright.frozen import frozen
from scenewright.scene.lookup import path_of
from scenewright.scene.protocols import Scene
from scenewright.values import Json
from scenewright.values.masking import masked
from scenewright.values.scalars import NUMBER, shortest_single

_DERIVED = ("euler", "hex")
_BOOKKEEPING = ("serializedVersion", "dummyAlignment")
_REFERENCE_KEYS = {"instanceID", "id", "name", "type", "path", "guid", "fileID", "referenceType", "gap"}
_REFERENCE_KEYS |= {"missing", "external"}
_LONGEST_TEXT = 200

ABSENT = object()


@frozen
class Atom:
    """A reference, enum, vector or colour: compared by what it is, and shown whole."""

    identity: object
    shown: Json = field(compare=False, repr=False)
    names: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """What else it answers to in a search."""


@frozen
class Renamed:
    old: str
    new: str


def plain(value: Json, scene: Scene | None) -> Json:
    """A field's value, in which equal things are equal."""
    if isinstance(value, float):
        # Old editors wrote 0.1 as .100000001.
        number = shortest_single(value) if float(f"{value:.9g}") == value and abs(value) < 1e38 else float(value)
        return int(number) if number.is_integer() and abs(number) < 2**53 else number
    if isinstance(value, list):
        return [plain(item, scene) for item in value]
    if isinstance(value, dict):
        return _atom(value, scene) or {
            key: plain(value[key], scene) for key in sorted(value) if key not in _BOOKKEEPING
        }
    if isinstance(value, str) and 0 < value.count(",") < 4 and all(map(NUMBER.fullmatch, value.split(","))):
        return Atom(tuple(plain(float(axis), None) for axis in value.split(",")), value)
    return value


def _atom(value: dict[str, Json], scene: Scene | None) -> Atom | None:
    if value.keys() >= {"index", "name", "value"} and len(value) == 3 + ("options" in value):
        number, name = value["value"], value["name"]
        return Atom(name if number is None else number, number if name is None else name, (str(number),))
    axes = "".join(sorted(key for key in value if key not in _DERIVED))
    if axes in ("xy", "xyz", "wxyz", "abgr") and not any(isinstance(value[axis], dict | list) for axis in axes):
        numbers = {axis: plain(value[axis], None) for axis in "xyzwrgba" if axis in value}
        names = (value["hex"], value["hex"][:7]) if "hex" in value else ()
        return Atom(tuple(numbers.values()), {"euler": value["euler"]} if "euler" in value else numbers, names)
    if "type" not in value or not value.keys() <= _REFERENCE_KEYS:
        return None
    name, path, id = str(value.get("name") or ""), value.get("path"), value.get("id")
    if isinstance(id, str) and "missing" in value:
        return Atom(id, f"missing {id}")
    if isinstance(id, str) and scene and (owner := scene.owner(id)):
        path = path_of(scene, owner)
        return Atom(id, path if owner == id else f"{path} ({value['type']})", (id, path, name))
    if isinstance(path, str):
        is_whole = name.casefold() == path.rpartition("/")[2].rsplit(".", 1)[0].casefold() or ":" in path
        identity = (value["guid"], value.get("fileID")) if "guid" in value else path.casefold()
        return Atom(identity, path if is_whole else f"{path}#{name}", (path, name, str(value.get("guid", path))))
    if "fileID" in value:
        where = f"guid {value['guid']}" if "guid" in value else f"{value['type']} {name or '&' + str(value['fileID'])}"
        return Atom((value.get("guid"), value["fileID"]), where, (str(value.get("guid", name)),))
    return None


def concealed(name: str, value: Json, in_settings: bool) -> Json:
    """A plain value whose secrets are still compared, and are shown masked."""

    def merged(saved: Json, safe: Json) -> Json:
        if saved == safe:
            return saved
        if isinstance(saved, list):
            return list(map(merged, saved, safe))
        return {key: merged(saved[key], safe[key]) for key in saved} if isinstance(saved, dict) else Atom(saved, safe)

    return merged(value, masked(value, name, in_settings))


def relinked(value: Json, change: Callable[[Atom], Atom]) -> Json:
    """A plain value in which each atom that may refer to an object is put through `change`."""
    if isinstance(value, Atom):
        return change(value) if isinstance(value.identity, str) else value
    if isinstance(value, list):
        return [relinked(item, change) for item in value]
    return {key: relinked(member, change) for key, member in value.items()} if isinstance(value, dict) else value


def shown(value: Json) -> Json:
    """A plain value as JSON."""
    if isinstance(value, Atom):
        return value.shown
    if isinstance(value, list):
        return [shown(item) for item in value]
    return {key: shown(member) for key, member in value.items()} if isinstance(value, dict) else value


def text(value: Json, longest: int | None = _LONGEST_TEXT) -> str:
    """A shown value on one line."""
    if isinstance(value, dict) and list(value) == ["euler"]:
        return f"{text(value['euler'])} degrees"
    if isinstance(value, dict) and "".join(value) in ("xy", "xyz", "xyzw", "rgba") and "rgba" not in value:
        return f"({', '.join(map(text, value.values()))})"
    is_bare = isinstance(value, str) and value.isprintable() and value == value.strip() != ""
    whole = value if is_bare else json.dumps(value, ensure_ascii=False)
    return whole if longest is None or len(whole) <= longest else f"{whole[:longest]}..."


def differences(name: str, old: Json, new: Json) -> Iterator[tuple[str, Json, Json]]:
    """The smallest members in which two plain values differ. What one of them lacks is ABSENT.

    A value that only has another key comes with a `Renamed` as its old side.
    """
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        above = f"{name}." if name else ""
        gone, came = [key for key in old if key not in new], [key for key in new if key not in old]
        is_renamed = len(gone) == len(came) == 1 and old[gone[0]] == new[came[0]]
        if is_renamed:
            yield above + came[0], Renamed(gone[0], came[0]), ABSENT
        for key in {**new, **old}:
            if not is_renamed or (key in old and key in new):
                yield from differences(above + key, old.get(key, ABSENT), new.get(key, ABSENT))
    elif isinstance(old, list) and isinstance(new, list):
        for before, after in _aligned(old, new):
            was, now = ABSENT if before is None else old[before], ABSENT if after is None else new[after]
            yield from differences(f"{name}[{before if after is None else after}]", was, now)
    else:
        yield name, old, new


def _aligned(old: list[Json], new: list[Json]) -> Iterator[tuple[int | None, int | None]]:
    """Pairs of indexes, such that an inserted item does not make all the later ones differ."""
    from rapidfuzz.distance import Levenshtein  # Slow to import.

    numbers: dict[str, int] = {}
    before, after = ([numbers.setdefault(repr(item), len(numbers)) for item in side] for side in (old, new))
    for step in Levenshtein.editops(before, after, score_hint=64):
        yield None if step.tag == "insert" else step.src_pos, None if step.tag == "delete" else step.dest_pos


def leaves(name: str, value: Json) -> Iterator[tuple[str, Json]]:
    """The smallest members of a plain value. Items are not numbered, so that one more renumbers none."""
    if isinstance(value, dict) and value:
        for key, member in value.items():
            yield from leaves(f"{name}.{key}" if name else key, member)
    elif isinstance(value, list) and value:
        for item in value:
            yield from leaves(f"{name}[]", item)
    else:
        yield name, value
