"""Each override that a file's prefab instances save, in terms that all instances of a prefab share."""

import json
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial, reduce
from hashlib import blake2b
from typing import NamedTuple

from scenewright.errors import ToolError
from scenewright.features.analysis.per_file import Answer
from scenewright.features.analysis.values import ABSENT, Atom, Renamed, concealed, differences, plain, relinked, shown
from scenewright.formats.csharp.conditional import conditional_names
from scenewright.regexes import regex
from scenewright.scene.abilities.prefabs import Override
from scenewright.scene.abilities.saved_instances import SavedInstance, SavedInstances, Unmatched
from scenewright.scene.folding import fold
from scenewright.scene.lookup import escape, lineage, path_of
from scenewright.scene.prefab_instance import key_of
from scenewright.scene.protocols import Engine, Scene
from scenewright.values import Json
from scenewright.values.masking import masked

_CONDITIONAL = "A script has this name under #if, as a former name or behind an alias, so the engine may still read it."
_LONGEST_VALUE = 200
_MEMBERS_SHOWN = 4
_LIST_STEPS = regex(r"\.Array\.(?:data\[\d+\]|size)")


class Entry(NamedTuple):
    """One override of one instance."""

    status: str
    """`differs`, `equal`, or that of an `Unmatched`."""
    part: str
    """The id in the prefab of what it is on."""
    on: str
    """That object's path from the prefab's root."""
    component: str
    property: str
    """A top-level property, or else the kind of override."""
    value: Json
    likeness: str
    """The same for equal values. It is never shown, since it may be that of a secret."""
    prefab_value: Sequence[Json] = ()
    """One value, or none if it is not known or is too long to show."""
    reason: str = ""
    key: str = ""
    """What chooses it among its instance's overrides."""
    rests_on_code: bool = False


class Held(NamedTuple):
    """One instance."""

    file: str
    root: str
    path: str
    prefab: str
    placement: int
    entries: Sequence[Entry]


def saved_instances(engine: Engine) -> SavedInstances:
    found = engine.ability(SavedInstances)
    assert found is not None
    return found


def fingerprint(value: object) -> str:
    return blake2b(ascii(value).encode(), digest_size=16).hexdigest()


def top_name(path: str) -> str:
    """The top-level property that a property's path begins with."""
    return re.split(r"[.\[]", path, maxsplit=1)[0]


def is_among(prefabs: Collection[str] | None) -> Callable[[str], bool]:
    return (lambda _path: True) if prefabs is None else frozenset(prefabs).__contains__


def held_in(engine: Engine, file: str, prefabs: Collection[str] | None) -> list[Held]:
    scene, instances = saved_instances(engine).instances(file, is_among(prefabs))
    return [
        Held(
            file,
            each.root,
            path_of(scene, each.root),
            each.prefab,
            sum(override.is_placement for override in each.overrides),
            list(_entries(scene, each)),
        )
        for each in instances
    ]


def lister(engine: Engine, prefabs: tuple[str, ...] | None) -> Callable[[str], Answer]:
    """A file's answer is its instances as JSON, in a list, or why it cannot be read."""

    def answer(file: str) -> Answer:
        try:
            return [json.dumps(held_in(engine, file, prefabs))]
        except ToolError as error:
            return str(error)

    return answer


def from_answer(answer: Answer) -> list[Held]:
    return [Held._make((*each[:-1], list(map(Entry._make, each[-1])))) for each in json.loads(answer[0])]


def doubts_from_code(engine: Engine) -> Callable[[Entry | Unmatched], str]:
    """Gives why, in view of all the project's C#, what seems dead may not be. The code is read on first need."""
    names = cache(lambda: {name for text in saved_instances(engine).code() for name in conditional_names(text)})
    import_doubt = cache(saved_instances(engine).import_doubt)

    def doubt(dead: Entry | Unmatched) -> str:
        if dead.rests_on_code:
            return "" if names().isdisjoint(_names_in(dead.property)) else _CONDITIONAL
        return import_doubt()

    return doubt


def _names_in(path: str) -> list[str]:
    return re.findall(r"\w+", _LIST_STEPS.sub("", path))


def unmatched_entry(scene: Scene, instance: SavedInstance, found: Unmatched) -> Entry:
    value = fold(reduce(masked, _names_in(found.property), found.value), _LONGEST_VALUE)
    place = _place(scene, instance, found.id) if found.id else ("", "", "")
    return Entry(found.status, *place, found.property, value, "", (), found.reason, "", found.rests_on_code)


def _entries(scene: Scene, instance: SavedInstance) -> Iterator[Entry]:
    leftovers = {(each.id, top_name(each.property)) for each in instance.unmatched if each.is_leftover}
    for each in instance.overrides:
        if not each.is_placement and (each.id, each.property) not in leftovers:
            yield (_property if each.property else _structure)(scene, instance, each)._replace(key=key_of(each))
    yield from (unmatched_entry(scene, instance, each) for each in instance.unmatched)


def _place(scene: Scene, instance: SavedInstance, id: str) -> tuple[str, str, str]:
    """An inherited object or component: its id, its object's path and its type, all as in the prefab."""
    part = instance.in_original(id)
    scene, id = (instance.original, part) if instance.original and part else (scene, id)
    owner = scene.owner(id) or id
    names = [escape(scene.object(each).name) for each in lineage(scene, owner)][-2::-1] if part else []
    type = next((each.type for each in scene.components(owner) if each.id == id), "") if owner != id else ""
    return part or "", "/".join(names) or ".", type


def _structure(scene: Scene, instance: SavedInstance, override: Override) -> Entry:
    """Additions and removals are grouped by name or type, moves by the new parent."""
    above = scene.parent(override.object) if override.kind in ("addedObject", "moved") else None
    is_added_object = override.kind == "addedObject"
    place = _place(scene, instance, (above if is_added_object else None) or override.object)
    value: Json = override.name
    if is_added_object:
        value = scene.object(override.id).prefab or override.name
    elif override.kind == "moved" and above:
        value = _place(scene, instance, above)[1] if instance.in_original(above) else path_of(scene, above)
    elif override.kind == "reordered":
        value = fold([scene.object(each).name for each in scene.children(override.id)], _LONGEST_VALUE)
    return Entry("differs", *place, override.kind, value, repr(value))


def _property(scene: Scene, instance: SavedInstance, override: Override) -> Entry:
    place, name, original = _place(scene, instance, override.id), override.property, instance.original
    try:
        value = relinked(_read(scene, override.id, name), partial(_in_prefab_terms, scene, instance))
    except ToolError as error:
        return Entry("unknown", *place, name, None, "", reason=str(error))
    was: Json = ABSENT
    own_path = instance.prefab.casefold()
    with suppress(ToolError):  # The prefab may be saved without it.
        if original and place[0] and "gap" not in original.read(place[0], name).notes:
            was = _read(original, place[0], name)
    # An engine may read a prefab's reference to its own path as one to each instance's root.
    if was == value and relinked(was, lambda each: Atom(None, None) if each.identity == own_path else each) == was:
        return Entry("equal", *place, name, _short(value), "")
    entry = Entry("differs", *place, name, _short(value), fingerprint(value), [] if was is ABSENT else [_short(was)])
    if was is ABSENT or max(len(json.dumps(shown(each))) for each in (was, value)) <= _LONGEST_VALUE:
        return entry
    changes = list(differences("", was, value))
    if not changes or changes[0][0] == "" or any(isinstance(old, Renamed) for _, old, _ in changes):
        return entry
    # Of a long list or struct, only what differs.
    members = {member: "(none)" if new is ABSENT else _short(new) for member, _, new in changes[:_MEMBERS_SHOWN]}
    more = {"moreMembers": len(changes) - _MEMBERS_SHOWN} if changes[_MEMBERS_SHOWN:] else {}
    return entry._replace(value={"differingMembers": members, **more}, prefab_value=())


def _read(scene: Scene, id: str, name: str) -> Json:
    return concealed(name, plain(scene.read(id, name).value, scene), False)


def _in_prefab_terms(scene: Scene, instance: SavedInstance, reference: Atom) -> Atom:
    """A reference to the instance's own part is the same in all instances. One to the scene is that scene's alone."""
    id = str(reference.identity)
    if scene.owner(id) is None:
        return reference
    if instance.original and (part := instance.in_original(id)):
        path, type = path_of(instance.original, instance.original.owner(part) or part), _place(scene, instance, id)[2]
        return Atom(part, f"{path} ({type})" if type else path)
    return Atom((scene.path, id), f"{reference.shown} in {scene.path}")


def _short(value: Json) -> Json:
    return fold(shown(value), _LONGEST_VALUE)
