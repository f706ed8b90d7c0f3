"""Merge conflicts in scenes, prefabs and assets: see them in objects and properties, and settle them."""

from typing import TYPE_CHECKING, Literal, TypedDict

from scenewright import Editor, InvalidArgument, Json, ToolError, tool
from scenewright.features.results import Keys
from scenewright.scene.abilities.merging import Merging
from scenewright.tools._arguments import page

if TYPE_CHECKING:
    from scenewright.features.merging.conflicted import Decision

_MOST_CONFLICTS = 200


@tool.read_only(scene=False, needs=Merging)
def get_conflicts(editor: Editor, path: str | None = None, limit: int = 50, offset: int = 0) -> Keys:
    """List the conflicts of a git merge, rebase or cherry-pick by object and property, with base, ours and theirs.

    A version that lacks the value is left out. A file with 0 conflicts stopped only git's merge by lines:
    resolve_conflicts merges it with no choices.

    Args:
        path: Only this file. Default: all in git's index, or else those whose markers were committed.
        limit: How many conflicts to return, at most 200.
        offset: How many to skip.
    """
    from scenewright.features.merging.conflicted import ConflictedFile, conflicted_paths, marked_paths

    limit, offset = page(limit, offset, _MOST_CONFLICTS)
    stages = conflicted_paths(editor.store)
    files: list[Json] = []
    found = []
    for each in [editor.store.normalize(path)] if path else stages or marked_paths(editor.store):
        try:
            file = ConflictedFile(editor.store, editor.ability(Merging), each, stages.get(each))
            files.append(file.summary())
        except ToolError as error:
            if path:
                raise
            files.append({"path": each, "gap": str(error)})
        else:
            found += [(file, conflict) for conflict in file.conflicts if path or not file.is_settled]
    shown = [file.described(conflict) for file, conflict in found[offset : offset + limit]]
    return {"files": files, "conflicts": shown, "total": len(found), "hasMore": offset + limit < len(found)}


class ConflictChoice(TypedDict, total=False):
    """How to settle one conflict, or all those of one object."""

    id: str
    """A conflict's id, from get_conflicts."""
    object: str
    """In place of id: an object's path, for it and all below it; or an objectId or componentId."""
    take: Literal["ours", "theirs"]
    """Whose version to keep."""
    value: Json
    """In place of take, for a conflict of the kind `property`: a value of the same shape as ours or theirs."""


@tool(scene=False, needs=Merging)
def resolve_conflicts(
    editor: Editor,
    path: str,
    choices: list[ConflictChoice] | None = None,
    take: Literal["ours", "theirs"] | None = None,
    force: bool = False,
) -> Keys:
    """Settle all of a file's merge conflicts, and write it whole and without markers. Then `git add` it.

    What does not conflict is kept from both sides, whichever is taken. Taking a deletion clears the references to
    what it deleted. Nothing is written unless every conflict has a choice.

    Args:
        path: The file, from get_conflicts.
        choices: A side or a value for single conflicts, or a side for whole objects.
        take: The side for every conflict that `choices` does not settle.
        force: Go ahead even if the file was edited after the merge stopped, and drop those edits; or if committed
            markers give no valid file.
    """
    from scenewright.features.merging.conflicted import ConflictedFile, conflicted_paths

    path = editor.store.normalize(path)
    stages = conflicted_paths(editor.store)
    file = ConflictedFile(editor.store, editor.ability(Merging), path, stages.get(path))
    count = file.resolve([_decision(each) for each in choices or ()], take, force=force)
    notes = file.summary().get("notes", [])
    for note in notes:
        editor.warn(note)
    return {"path": path, "resolved": count} | ({"next": "Stage it with `git add`."} if path in stages else {})


def _decision(given: ConflictChoice) -> "Decision":
    from scenewright.features.merging.conflicted import Decision
    from scenewright.features.merging.parts import Value
    from scenewright.scene.folding import refuse_folded
    from scenewright.scene.masked_fields import holds_mask

    if ("id" in given) == ("object" in given) or ("take" in given) == ("value" in given):
        raise InvalidArgument("Each choice has either id or object, and either take or value.")
    if "take" in given:
        return Decision(given.get("id"), given.get("object"), given["take"])
    if "id" not in given:
        raise InvalidArgument("A value settles one conflict, so give its id. For a whole object, give take.")
    refuse_folded(given["value"], given["id"])
    if holds_mask(given["value"]):
        raise InvalidArgument("That value holds a masked secret, which cannot be written. Take ours or theirs.")
    return Decision(given["id"], None, Value(given["value"]))
