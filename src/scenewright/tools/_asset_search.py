"""Finding assets by name, type and label, and picking out those that nothing uses."""

from pathlib import PurePosixPath

from scenewright import Editor
from scenewright.errors import listing
from scenewright.features.results import Keys
from scenewright.features.results.asset_uses import folder_keys, unjudged_keys
from scenewright.scene.asset_uses import unjudged_text, unused_among
from scenewright.tools._asset_keys import MOST_LISTED, asset_keys, page_keys


def matching_paths(
    editor: Editor, query: str, type: str | None, folder: str | None, label: str | None = None
) -> list[str]:
    """As in Unity's search field, t:Type and l:label are filters, and of several of one kind any may match."""
    filters: dict[str, list[str | None]] = {"t:": [], "l:": []}
    for word in query.split():
        filters.get(word[:2].lower(), []).append(word[2:])
    words = " ".join(word for word in query.split() if word[:2].lower() not in filters)
    found = {
        path
        for each_type in filters["t:"] or [type]
        for each_label in filters["l:"] or [label]
        for path in _of_type(editor, words, each_type, folder, each_label)
    }
    if type and filters["t:"]:
        found.intersection_update(editor.assets.paths(words, type=type, folder=folder))
    return sorted(found)


def _of_type(editor: Editor, query: str, type: str | None, folder: str | None, label: str | None) -> list[str]:
    assets = editor.assets
    paths = assets.paths(query, type=type, folder=folder, label=label)
    if type and not paths and not assets.paths(type=type, folder=folder):
        examples = {PurePosixPath(path).suffix.lower(): path for path in assets.paths(folder=folder)}
        types = sorted({assets.get(path).type for path in examples.values()})
        editor.warn(f"No asset here is of the type '{type}'. There are: {listing(types, 30) or 'none'}.")
    return paths


def unreferenced_among(editor: Editor, paths: list[str]) -> list[str]:
    whole = editor.assets.graph.whole()
    found = [path for path in paths if path in whole.users and set(whole.users[path]) <= {path}]
    if doubted := [path for path in found if whole.unjudged.get(path)]:
        causes = unjudged_text(sorted({each for path in doubted for each in whole.unjudged[path]}))
        editor.warn(f"{len(doubted)} more are not listed, as these may use them: {causes}.")
    return [path for path in found if not whole.unjudged.get(path)]


def unused_report(editor: Editor, paths: list[str], limit: int, offset: int) -> Keys:
    whole = editor.assets.graph.whole()
    unused = unused_among(whole, paths)
    editor.warn("Unused means that the build cannot reach it. A tool or a library may still find one by name or type.")
    if unused.undecided:
        causes = unjudged_text(unused.unjudged)
        editor.warn(f"{len(unused.undecided)} more are not listed, as these may use them: {causes}.")
    written = set(editor.store.touched)

    def size_of(place: str) -> int:
        return len(editor.store.read(place)) if place in written else (editor.root / place).stat().st_size

    def described(path: str) -> Keys:
        users = sorted(set(unused.users[path]) - {path})[:3]
        return (
            asset_keys(editor.assets.get(path)) | {"size": sizes[path]} | ({"usedOnlyByUnused": users} if users else {})
        )

    def apart(kept: list[str]) -> Keys:
        by_size = {path: size_of(editor.assets.raw.location(path)) for path in kept}
        largest = sorted(kept, key=lambda path: -by_size[path])[:MOST_LISTED]
        return {"total": len(kept), "totalSize": sum(by_size.values()), "largest": largest}

    sizes = {path: size_of(editor.assets.raw.location(path)) for path in unused.paths}
    return {
        "assets": [described(path) for path in unused.paths[offset : offset + limit]],
        "total": len(sizes),
        **page_keys(len(sizes), limit, offset),
        **folder_keys(sizes),
        "rule": whole.rule,
        **({"editorOnly": apart(unused.editor_only)} if unused.editor_only else {}),
        **({"shippedButUnused": apart(unused.only_shipped)} if unused.only_shipped else {}),
        **({"undecided": len(unused.undecided)} if unused.undecided else {}),
        **unjudged_keys(unused.unjudged),
    }
