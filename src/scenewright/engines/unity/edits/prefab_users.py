"""Which other files would be left pointing at nothing if something were deleted from a prefab."""

import re
from collections.abc import Collection, Iterator

from scenewright.engines.unity.hierarchy.instance import Instance
from scenewright.engines.unity.hierarchy.links import Key, nested_address
from scenewright.engines.unity.hierarchy.view import View
from scenewright.engines.unity.project import Project
from scenewright.engines.unity.yaml.document import PREFAB_INSTANCE
from scenewright.engines.unity.yaml.file import UnityFile
from scenewright.errors import InvalidArgument, ToolError, listing

# An override's target, or an entry in a list of removed things, only goes dead, which Unity takes as normal.
_HARMLESS = rb"(?<!target: )(?<!    - )"


def refuse_if_used(project: Project, view: View, doomed: Collection[Key], what: str) -> None:
    guid = project.index.guid_of(view.file.path) if view.file.is_prefab else None
    if guid is None:
        return
    addresses = {key if isinstance(key, int) else view.stand_ins.get(key) or nested_address(*key) for key in doomed}
    if users := sorted(set(_users(project, view.file.path, {guid: addresses}))):
        raise InvalidArgument(
            f"Other files refer or attach to {what}, or to something in it: {listing(users, 20)}. "
            "Change those first, or pass force to delete it anyway and leave them with missing references."
        )


def _users(project: Project, prefab: str, lost: dict[str, set[int]]) -> Iterator[str]:
    """`lost` holds addresses by guid. A prefab that nests the loser loses them too, under addresses of its own."""
    seen = set(lost)
    while lost:
        guids = "|".join(lost).encode()
        pattern = re.compile(_HARMLESS + rb"\{fileID: (-?[0-9]{1,19}),\s+guid: (" + guids + rb")")
        nesting: dict[str, set[int]] = {}
        for path in project.index.users(lost):
            if path == prefab:
                continue
            try:
                content = project.files.read(path)
                if any(int(file_id) in lost[guid.decode()] for file_id, guid in pattern.findall(content)):
                    yield path
                if path.lower().endswith(".prefab") and (outer := project.index.guid_of(path)) and outer not in seen:
                    nesting[outer] = _nested(project.files.load(path, UnityFile), lost)
            except ToolError as error:
                project.warn(f"Could not check {path} for references: {error}")
        lost = {guid: addresses for guid, addresses in nesting.items() if addresses}
        seen.update(lost)
    for reason in project.index.unreadable.values():
        project.warn(f"Could not check a file for references: {reason}")


def _nested(file: UnityFile, lost: dict[str, set[int]]) -> set[int]:
    instances = (Instance(file, document) for document in file.order if document.class_id == PREFAB_INSTANCE)
    return {nested_address(each.id, address) for each in instances for address in lost.get(each.guid, ())}
