"""Naming the other files whose overrides an edit inside a prefab leaves with nothing, or the wrong thing, to fit."""

from collections.abc import Callable, Collection, Iterator

from scenewright.engines.unity.documents.data import Raw
from scenewright.engines.unity.hierarchy.view import View
from scenewright.engines.unity.project import Project
from scenewright.engines.unity.values.links import Key, is_any_reference
from scenewright.engines.unity.values.managed_objects import ManagedBody
from scenewright.engines.unity.values.overrides import is_within
from scenewright.errors import listing
from scenewright.regexes import regex

_INDEX = regex(r"\.Array\.data\[([0-9]+)\]")


def warn_of_deleted(project: Project, view: View, doomed: Collection[Key], what: str) -> None:
    if files := _overriding_files(project, view, doomed, bool):
        project.warn(f"Overrides of {what}, or of something in it, now fit nothing in {listing(files, 20)}.")


def warn_of_shifted_items(project: Project, view: View, key: Key, field: str, old: Raw | None, new: Raw) -> None:
    firsts = dict(_shifted(field, old, new)) if view.file.is_prefab else {}

    def is_shifted(path: str) -> bool:
        items = ((first, _INDEX.match(path, len(each))) for each, first in firsts.items() if is_within(path, each))
        return any(item and int(item[1]) >= first for first, item in items)

    if firsts and (files := _overriding_files(project, view, [key], is_shifted)):
        project.warn(
            f"Items of {listing(firsts, 3)} are overridden by their position in {listing(files, 20)}. "
            "Those overrides now fit another item, or none."
        )


def warn_of_changed_objects(project: Project, view: View, key: Key, old: ManagedBody, new: ManagedBody) -> None:
    """Warn of orphaned overrides after a change of fields that hold [SerializeReference] objects."""
    if not view.file.is_prefab:
        return
    kept = {(rid, type) for _path, rid, type in new.structure()}
    gone = [(path, rid) for path, rid, type in old.structure() if type and type.name and (rid, type) not in kept]
    starts = [start for path, rid in gone for start in (f"{path}.", f"managedReferences[{rid}].")]
    if starts and (files := _overriding_files(project, view, [key], lambda path: path.startswith(tuple(starts)))):
        project.warn(f"Overrides of the object that {gone[0][0]} held now fit nothing in {listing(files, 20)}.")
    for name, raw in new.fields.items():
        warn_of_shifted_items(project, view, key, name, old.fields.get(name), raw)


def _overriding_files(
    project: Project, view: View, keys: Collection[Key], is_meant: Callable[[str], bool]
) -> list[str]:
    from scenewright.engines.unity.edits.prefab_users import overriding_files  # Most edits start without it.

    return overriding_files(project, view, keys, is_meant)


def _shifted(path: str, old: Raw | None, new: Raw) -> Iterator[tuple[str, int]]:
    """Each list in which items have gone or moved, with the first index that is another item now."""
    if old == new or is_any_reference(new):
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for name, member in new.items():
            yield from _shifted(f"{path}.{name}", old.get(name), member)
    elif isinstance(old, list) and isinstance(new, list):
        changed = [index for index, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]]
        first = changed[0] if changed else len(new)
        if len(old) != len(new) or (len(changed) > 1 and new[first] in old and old[first] in new):
            yield from [(path, first)] if first < len(old) else ()
        else:
            for index in changed:
                yield from _shifted(f"{path}.Array.data[{index}]", old[index], new[index])
