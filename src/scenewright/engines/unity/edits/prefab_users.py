"""Which other files refer to, attach to or override the objects of a prefab."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator

from scenewright.engines.unity.documents.document import PREFAB_INSTANCE
from scenewright.engines.unity.documents.file import UnityFile
from scenewright.engines.unity.hierarchy.instance import Instance
from scenewright.engines.unity.hierarchy.view import View
from scenewright.engines.unity.index.kinds import kind_of
from scenewright.engines.unity.project import Project
from scenewright.engines.unity.values.links import Key, nested_address
from scenewright.errors import InvalidArgument, ToolError, listing
from scenewright.scene.abilities.assets import Unjudged
from scenewright.scene.abilities.graph import Uses
from scenewright.scene.asset_uses import unjudged_text

# An override's target, or an entry in a list of removed things, only goes dead, which Unity takes as normal.
_REFERENCE = rb"(?<!target: )(?<!    - )\{fileID: (-?[0-9]{1,19}),\s+guid: (%s)()"
_OVERRIDE = rb"target: \{fileID: (-?[0-9]{1,19}),\s+guid: (%s)[^}]*\}\s+propertyPath: '?([^\r\n']*)"

_KeptBy = Callable[[str], Iterable[int]]
"""The addresses that an outer prefab has all the same, as after an undo that gives it its additions back."""


def refuse_if_used(project: Project, view: View, doomed: Collection[Key], what: str) -> None:
    uses = uses_of(project, view.file.path, addresses(view, doomed))
    if users := uses.users:
        raise InvalidArgument(
            f"Other files refer or attach to {what}, or to something in it: {listing(users, 20)}. "
            "Change those first, or pass force to go on and leave them with missing references."
        )
    if unread := uses.unjudged:
        raise InvalidArgument(
            f"Files that could not be read may refer or attach to {what}: {unjudged_text(unread)}. "
            "Settle those first, or pass force to go on."
        )


def overriding_files(project: Project, view: View, keys: Collection[Key], is_meant: Callable[[str], bool]) -> list[str]:
    """The files that override these objects of a prefab at a propertyPath that `is_meant` accepts."""
    if unread := _unread(project, view.file.path):
        project.warn(f"Files that could not be read may have overrides that this affects: {unjudged_text(unread)}.")
    return sorted(set(_users(project, view.file.path, addresses(view, keys), _OVERRIDE, is_meant)))


def addresses(view: View, keys: Iterable[Key]) -> set[int]:
    """The fileIDs by which other files refer to these objects of a prefab."""
    return set(map(view.address, keys))


def uses_of(project: Project, prefab: str, file_ids: set[int], kept_by: _KeptBy = lambda _path: ()) -> Uses:
    users = sorted(set(_users(project, prefab, file_ids, _REFERENCE, lambda _path: True, kept_by)))
    return Uses(users, unjudged=_unread(project, prefab))


def _guid_of(project: Project, prefab: str) -> str | None:
    return project.index.guid_of(prefab) if kind_of(prefab).type == "Prefab" else None


def _users(
    project: Project,
    prefab: str,
    file_ids: set[int],
    form: bytes,
    is_meant: Callable[[str], bool],
    kept_by: _KeptBy = lambda _path: (),
) -> Iterator[str]:
    """A prefab that nests this one has the objects too, under addresses of its own."""
    guid = _guid_of(project, prefab)
    if guid is None:
        return
    lost = {guid: file_ids}
    seen = set(lost)
    while lost:
        pattern = re.compile(form % "|".join(lost).encode())
        nesting: dict[str, set[int]] = {}
        for path in project.index.users(lost):
            if path == prefab:
                continue
            try:
                content = project.files.read(path)
                found = (at for file_id, of, at in pattern.findall(content) if int(file_id) in lost[of.decode()])
                if any(is_meant(at.decode(errors="replace")) for at in found):
                    yield path
                if path.lower().endswith(".prefab") and (outer := project.index.guid_of(path)) and outer not in seen:
                    nested = _nested(project.files.load(path, UnityFile), lost)
                    nesting[outer] = nested and nested.difference(kept_by(path))
            except ToolError:
                continue  # `_unread` has it.
        lost = {guid: nested for guid, nested in nesting.items() if nested}
        seen.update(lost)


def _unread(project: Project, prefab: str) -> list[Unjudged]:
    """Those that could hold a reference into the prefab."""
    if not _guid_of(project, prefab):
        return []
    kinds = ((each, kind_of(each.path)) for each in project.names.unread())
    return [each for each, kind in kinds if kind.type not in ("MonoScript", "TextAsset") and not kind.uses_only]


def _nested(file: UnityFile, lost: dict[str, set[int]]) -> set[int]:
    instances = (Instance(file, document) for document in file.order if document.class_id == PREFAB_INSTANCE)
    return {nested_address(each.id, address) for each in instances for address in lost.get(each.guid, ())}
