"""Jobs across the whole project: check it, search every scene and prefab, compare with git, and refactor."""

from typing import TYPE_CHECKING, Annotated, Literal, TypedDict, Unpack

from scenewright import Editor, InvalidArgument, Json, tool
from scenewright.errors import listing
from scenewright.features.results import Keys
from scenewright.store.paths import is_at_or_below
from scenewright.tools._analysis import compilation, per_file
from scenewright.tools._arguments import UNITY, page, place_of

if TYPE_CHECKING:
    from scenewright.scene.abilities.refactoring import Outcome


@tool.read_only(scene=False)
def validate_project(
    editor: Editor,
    folder: str | None = None,
    kind: str | None = None,
    severity: Literal["error", "warning"] | None = None,
    limit: int = 25,
    offset: int = 0,
    compile: bool = False,
) -> Keys:
    """Check the whole project for what is broken: missing scripts, references and prefabs, merge damage, bad metas.

    Each problem has its file, line, object and a fix; errors come first. References that may lead into a package,
    the engine or the cloud are counted under `unverified`, and are no problem.

    Args:
        folder: Check only the files below this folder, or this one file.
        kind: Only this kind, such as missing-script. `byKind` counts the kinds that were found.
        severity: Only errors, or only warnings.
        limit: How many problems to return. Default 25; those that only repeat a message come last.
        offset: How many to skip.
        compile: Also compile the C#, as compile_status does with no editor, and count its errors.
    """
    from scenewright.features.analysis.compiling import coverage, problems
    from scenewright.features.analysis.validation import report

    limit, offset = page(limit, offset, limit)
    place = editor.store.normalize(folder or "")
    place = place and editor.assets.raw.location(editor.assets.get(place).path)
    if editor.live:
        editor.live.warn_of_unsaved()
    compiled = compilation(editor) if compile else None
    found = report(per_file(editor), place, kind, severity, list(problems(compiled)) if compiled else ())
    found |= {"compile": coverage(compiled)} if compiled else {}
    shown = found["problems"][offset : offset + limit]
    return found | {"problems": shown, "offset": offset, "hasMore": offset + limit < found["total"]}


class WhichValue(TypedDict, total=False):
    value: Json
    """What the property holds: a number, text, an enum's name, a vector, an asset's or object's path, or null."""


@tool.read_only(scene=False)
def find_in_project(
    editor: Editor,
    name_filter: str | None = None,
    tag_filter: str | None = None,
    component_filter: str | None = None,
    layer_filter: Annotated[int | str | None, UNITY] = None,
    property: str | None = None,
    comparison: Literal["equals", "differs", "contains", "less", "greater"] = "equals",
    folder: str | None = None,
    offset: int = 0,
    limit: int = 100,
    within: Literal["all", "objects", "assets"] = "all",
    columns: list[str] | None = None,
    **which: Unpack[WhichValue],
) -> Keys:
    """Search every scene, prefab and data asset of the project by name, tag, layer, component or property value.

    Prefab instances are searched as the editor shows them. Returns each object's scene, id and path; pass the scene
    as `scene` to any other tool. ScriptableObjects, materials and s&box resources follow, under `assets`.

    Args:
        name_filter: Part of the name, in any case.
        tag_filter: An exact tag.
        component_filter: Part of a component's or an asset's class name, in any case.
        layer_filter: A layer's index or name.
        property: A property that the object, one of those components or the asset has, such as mass or size.x.
        comparison: How the property compares with value. contains takes part of a text or an item of a list.
        folder: Search only this folder or file.
        offset: How many matches to skip.
        limit: How many matches. Default 100, max 500.
        within: Search only the objects of scenes and prefabs, or only data assets.
        columns: Properties to return as a table, such as ["price", "icon"], with a row for each match.
    """
    from scenewright.features.analysis.finding import Query, find
    from scenewright.features.analysis.property_filter import property_filter

    limit, offset = page(limit, offset, 500)
    by_value = property_filter(property, which.get("value", ...), comparison)
    layer = None if layer_filter is None else editor.engine.layer(layer_filter)
    query = Query(name_filter, tag_filter, component_filter, layer, by_value)
    top, answers = place_of(editor, folder), per_file(editor)
    paths = [each for each in editor.assets.paths() if not top or is_at_or_below(each, top)]
    return find(answers, paths, query, within, columns or (), range(offset, offset + limit), top or "")


@tool.read_only
def diff_scene(
    editor: Editor,
    path: str | None = None,
    revision: str = "HEAD",
    offset: int = 0,
    limit: int = 200,
    to_revision: str | None = None,
) -> Keys:
    """Show what changed in a scene, prefab or asset since a git commit, or between two, for review.

    Lists objects added, removed, moved and renamed, and properties with their old and new values. The order and
    spelling of the file's text do not count. A prefab's own changes are shown under the prefab.

    Args:
        path: A scene, prefab, asset or folder; "." is the whole project. Default: the open scene.
        revision: A branch, tag or commit to compare with. Default HEAD. main...HEAD is what this branch changed.
        offset: How many changes to skip.
        limit: How many changes. Default 200, max 2000.
        to_revision: The later revision. Default: the files as they are now.
    """
    from scenewright.features.analysis.diff import between, report, revision_keys

    limit, offset = page(limit, offset, 2000)
    if editor.live:
        editor.live.warn_of_unsaved()
    with between(editor.engine, revision, to_revision, editor.warn) as diff:
        result = report(editor.engine, diff, path or editor.scene.path, editor.progress)
    result = revision_keys(revision, to_revision) | result
    return result | {"changes": result["changes"][offset : offset + limit], "offset": offset, "limit": limit}


@tool.read_only(scene=False)
def find_usages(editor: Editor, symbol: str, kind: str | None = None, offset: int = 0, limit: int = 50) -> Keys:
    """Find the usages of a C# class, method or field, in code and in saved data: who calls it, what derives from it.

    One list has calls, subclasses, components, listeners, animation events, curves and prefab overrides. `byName`
    marks a match by name alone, and `notJudged` lists the files that could not be read.

    Args:
        symbol: Such as Enemy, Enemy.Die or Game.Enemy.health.
        kind: Only this kind, such as listener or call. `byKind` counts the kinds that were found.
        offset: How many to skip.
        limit: How many to return. Default 50, max 500.
    """
    from scenewright.features.results.usages import usages_keys
    from scenewright.scene.abilities.refactoring import Symbols

    limit, offset = page(limit, offset, 500)
    if editor.live:
        editor.live.warn_of_unsaved()
    return usages_keys(editor.ability(Symbols).usages(symbol), kind, offset, limit)


@tool(scene=False)
def rename_serialized_field(editor: Editor, type: str, old_name: str, new_name: str) -> Keys:
    """Rename a script's field in the saved data of every scene, prefab and asset, so that no value is lost.

    Covers subclasses, serializable types inside other fields and lists, prefab overrides and animation clips, in one
    undo step. The C# is yours to change, before or after this call: `code` lists the lines.

    Args:
        type: The class or struct that declares the field, such as Enemy or Patrol.Waypoint.
        old_name: The field as it is saved now. For a member of a field, its path, such as waypoints.wait.
        new_name: The field's new name.
    """
    from scenewright.scene.abilities.refactoring import Refactoring, Symbols

    outcome = editor.ability(Refactoring).rename_field(type, old_name, new_name, editor.progress)
    if not outcome.member:  # An empty `code` would say that no line is left to change.
        return _outcome_keys(editor, outcome, "renamed") | outcome.counts | {"note": outcome.note}
    outcome.code = editor.ability(Symbols).in_code(outcome.member)
    return _renamed_keys(editor, outcome)


@tool(scene=False)
def rename_class(editor: Editor, old_name: str, new_name: str) -> Keys:
    """Rename a C# class, or change its namespace or assembly, in the saved data of every scene, prefab and asset.

    Covers [SerializeReference] types, listeners' types, s&box components and action graphs, in one undo step. The C#
    is yours to change, before or after this call: `code` lists the lines.

    Args:
        old_name: The class as it is saved now, such as Enemy or Game.Enemy.
        new_name: A bare name keeps the namespace. Else Game.AI.Foe, global::Foe, or in Unity "Game.Foe, Assembly".
    """
    from scenewright.scene.abilities.refactoring import Symbols

    return _renamed_keys(editor, editor.ability(Symbols).rename_class(old_name, new_name, editor.progress))


@tool(scene=False)
def rename_method(editor: Editor, type: str, old_name: str, new_name: str) -> Keys:
    """Rename a C# method in the saved data that calls it: event listeners, animation events and action graphs.

    Covers subclasses and prefab overrides, in one undo step. The C# is yours to change, before or after this call:
    `code` lists the lines.

    Args:
        type: The class that declares the method.
        old_name: The method as it is saved now, or a property that listeners set.
        new_name: Its new name.
    """
    from scenewright.scene.abilities.refactoring import Symbols

    outcome = editor.ability(Symbols).rename_method(type, old_name.strip(), new_name.strip(), editor.progress)
    return _renamed_keys(editor, outcome)


@tool(scene=False)
def replace_references(editor: Editor, mapping: dict[str, str], folder: str | None = None) -> Keys:
    """Swap assets for others everywhere they are used, in all scenes, prefabs and assets.

    Points every reference to a material, sprite, sound, script or prefab at its replacement, in one undo step.
    Prefab instances keep their prefab; replace_with_prefab swaps those.

    Args:
        mapping: Each old asset with its replacement: paths, path#subAsset or builtin:Name. A missing asset is named
            by its guid (Unity) or its saved path (s&box).
        folder: Change only the files in this folder, or only this file.
    """
    from scenewright.scene.abilities.refactoring import Refactoring

    if not mapping:
        raise InvalidArgument('mapping is empty. Give it as {"Assets/Old.mat": "Assets/New.mat"}.')
    top = place_of(editor, folder)
    outcome = editor.ability(Refactoring).replace_references(
        mapping, top and editor.assets.raw.location(top), editor.progress
    )
    return _outcome_keys(editor, outcome, "replaced")


def _outcome_keys(editor: Editor, outcome: "Outcome", total: str) -> Keys:
    skipped = [{"path": path, "reason": reason} for path, reason in sorted(outcome.skipped.items())]
    if skipped:
        editor.warn(f"Something was left as it is in {listing(outcome.skipped, 3)}: see skipped.")
    return {total: sum(outcome.counts.values()), **({"skipped": skipped} if skipped else {})}


def _renamed_keys(editor: Editor, outcome: "Outcome") -> Keys:
    from scenewright.features.results.usages import code_keys

    return _outcome_keys(editor, outcome, "renamed") | outcome.counts | code_keys(outcome.code) | {"note": outcome.note}
