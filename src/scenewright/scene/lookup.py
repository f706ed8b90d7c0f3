"""Finding the one object that an id, a path or a name means."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from scenewright.errors import InvalidArgument, NotFound, listing, suggest
from scenewright.regexes import regex
from scenewright.scene.protocols import Scene

_SEPARATOR = regex(r"(?<!\\)/")
_CANDIDATES_SHOWN = 10


def scene_named(ending: str, paths: Iterable[str]) -> str | None:
    """The one scene file whose path ends with this name, or these folders and name, in any letter case."""
    named = [path for path in paths if f"/{path}".casefold().endswith(f"/{ending}".casefold())]
    if len(named) > 1:
        name = ending.rpartition(".")[0]
        raise InvalidArgument(f"Several scenes are named '{name}': {listing(named)}. Pass the path of one.")
    return next(iter(named), None)


def walk(scene: Scene, top: str | None = None) -> Iterator[str]:
    """Every object below `top` (or in the scene), parents first, in hierarchy order."""
    pending = list(reversed(scene.children(top)))
    while pending:
        id = pending.pop()
        yield id
        pending.extend(reversed(scene.children(id)))


def lineage(scene: Scene, id: str) -> Iterator[str]:
    """An object, its parent, and so on up to its root."""
    current: str | None = id
    while current is not None:
        yield current
        current = scene.parent(current)


def outwards(scene: Scene, id: str | None) -> Iterator[str]:
    """Every object, parents first, beginning with one and going on to its nearest relatives."""
    line = [] if id is None else list(lineage(scene, id))
    yield from reversed(line)
    yield from walk(scene, id)
    for step in line:
        siblings = scene.children(scene.parent(step))
        at = siblings.index(step)
        for pair in zip_longest(siblings[at + 1 :], reversed(siblings[:at])):
            for sibling in filter(None, pair):
                yield sibling
                yield from walk(scene, sibling)


def escape(name: str) -> str:
    """A name as one step of a path."""
    return name.replace("/", "\\/")


def path_of(scene: Scene, id: str) -> str:
    return "".join(f"/{escape(scene.object(step).name)}" for step in reversed(list(lineage(scene, id))))


def last_name(path: str) -> str:
    """The name of the object that a path leads to."""
    return _SEPARATOR.split(path)[-1].replace("\\/", "/")


def at_path(scene: Scene, path: str) -> list[str]:
    """Every object with this path from a root. The outer slashes are optional."""
    inner = path.removeprefix("/")
    # A last slash is either decoration or stands before an object with no name.
    for spelling in dict.fromkeys((inner, re.sub(r"(?<!\\)/$", "", inner))):
        names = [step.replace("\\/", "/") for step in reversed(_SEPARATOR.split(spelling))]
        if found := [id for id in scene.named(names[0], len(names)) if _has_lineage(scene, id, names)]:
            return found
    return []


def _has_lineage(scene: Scene, id: str, names: Sequence[str]) -> bool:
    current: str | None = id
    for name in names:
        if current is None or scene.object(current).name != name:
            return False
        current = scene.parent(current)
    return current is None


def matches(scene: Scene, target: str) -> Sequence[str]:
    """What a target means: tried as an id, then as an exact path, then as an exact name."""
    if (owner := scene.owner(target)) is not None:
        return [owner]
    # A bare name is not taken for a root's path: that would hide its namesakes further down.
    return (at_path(scene, target) if "/" in target else []) or scene.named(target)


def find_object(scene: Scene, target: str) -> str:
    return only(scene, target, matches(scene, target))


def only(scene: Scene, target: str, found: Sequence[str]) -> str:
    """The one match, or an error that helps to name one."""
    if len(found) == 1:
        return found[0]
    if not found:
        raise NotFound(
            f"{scene.path} has no object '{target}'.{_similar(scene, target)} "
            "scene_tree and find_game_objects list objects with their ids."
        )
    lines = [_candidate(scene, id) for id in found[:_CANDIDATES_SHOWN]]
    which = f"The first {_CANDIDATES_SHOWN}" if len(found) > len(lines) else "They are"
    raise InvalidArgument(f"{len(found)} objects match '{target}'. Pass the id of one. {which}:\n" + "\n".join(lines))


def _similar(scene: Scene, target: str) -> str:
    if target.isdigit():
        return ""
    last = _SEPARATOR.split(target.rstrip("/"))[-1]
    if namesakes := scene.named(last):
        return f" There is {path_of(scene, namesakes[0])}."
    return suggest(last, (scene.object(id).name for id in walk(scene)))


def _candidate(scene: Scene, id: str) -> str:
    position = ", ".join(f"{axis:.6g}" for axis in scene.pose(id, world=True).position)
    return f"  {id} {path_of(scene, id)} at ({position})"


def matched(old: list[tuple[str, str]], new: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """The ids of two lists of names and ids, paired by name. Namesakes pair in their order."""
    free: dict[str, list[str]] = {}
    for name, id in reversed(new):
        free.setdefault(name, []).append(id)
    return [(id, free[name].pop()) for name, id in old if free.get(name)]
