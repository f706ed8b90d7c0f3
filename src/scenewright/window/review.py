"""The steps as a person reviews them: what each changed on which object, and whether it can be taken back."""

import time
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, islice
from pathlib import PurePosixPath

from scenewright.editor.editor import Editor
from scenewright.errors import Conflict, ToolError
from scenewright.features.analysis import diff
from scenewright.features.analysis.diff_text import lines
from scenewright.features.results import Keys, display_name
from scenewright.scene.lookup import last_name
from scenewright.store.steps import Step
from scenewright.window.places import has_objects
from scenewright.window.properties import label_of

_SLICE_SECONDS = 0.1
_MOST_CHANGES, _MOST_NAMES, _MOST_FILES = 200, 5, 20
_MOST_UNCOMMITTED = 3_000
_MOST_REMEMBERED = 2_000
_DEEDS = {
    "added": "added",
    "removed": "deleted",
    "moved": "new parent",
    "reordered": "new order",
    "fileAdded": "new",
    "fileDeleted": "deleted",
    "fileChanged": "changed",
    "fileRenamed": "moved",
}


class Review:
    """For the main thread. A headline takes parsing two versions of a file, so each is made once, and on request."""

    def __init__(self, editor: Editor, watch: Callable[[str], None]) -> None:
        self._editor = editor
        self._watch = watch
        self._headlines: dict[tuple[int, float], Keys] = {}

    def steps(self, limit: int) -> Keys:
        """The newest steps, and those that undo and redo would take."""
        history = self._editor.store.history
        steps, redo = history.steps(limit), history.next_to_redo()
        undo = history.next_to_undo()
        every = {each.id: each for each in (*steps, undo, redo) if each}
        changed = history.changed_since(every.values())
        for path in list(dict.fromkeys(path for step in every.values() for path in step.files[:2]))[:_MOST_FILES]:
            self._watch(path)
        rows = {id: self._row(step) | {"obstacle": self._obstacle(step, changed.get(id))} for id, step in every.items()}
        return {
            "steps": [rows[step.id] for step in steps],
            "undo": undo and rows[undo.id],
            "redo": redo and rows[redo.id],
            "total": history.count(),
        }

    def headlines(self, numbers: Sequence[int]) -> dict[int, Keys]:
        """Those of the first steps, as many as fit in a moment, so that agents' calls get their turns in between."""
        found, until = {}, time.monotonic() + _SLICE_SECONDS
        for number in numbers:
            try:
                step = self._editor.store.history.step(number)
            except ToolError:  # It was undone, and a new edit has ended it.
                found[number] = _headline(self._editor, [])
                continue
            if (key := (step.id, step.time)) not in self._headlines:
                self._headlines[key] = _headline(self._editor, self._changes(step))
            found[number] = self._headlines[key]
            if len(self._headlines) > _MOST_REMEMBERED:
                del self._headlines[next(iter(self._headlines))]
            if time.monotonic() > until:
                break
        return found

    def check_next_redo(self, number: int) -> None:
        step = self._editor.store.history.next_to_redo()
        if step is None or step.id != number:
            raise Conflict(f"Step {number} is no longer the one to redo, since the history has changed meanwhile.")

    def _changes(self, step: Step) -> list[Keys]:
        try:
            changes = diff.of_step(self._editor.engine, self._editor.store.history.changes(step)).changes()
            return list(islice(changes, _MOST_CHANGES))
        except ToolError:
            return []

    def _row(self, step: Step) -> Keys:
        return {
            "step": step.id,
            "tool": step.tool,
            "client": step.client,
            "time": step.time,
            "files": step.files[:_MOST_FILES],
            "fileCount": len(step.files),
            "undone": step.undone,
            "inEditor": bool(step.mark),
            "headline": self._headlines.get((step.id, step.time)),
        }

    def _obstacle(self, step: Step, changed_file: str | None) -> str | None:
        """Why a step cannot be undone now, or if it is undone, redone."""
        editor = self._editor
        if editor.play.session:
            return "Play mode is on."
        if step.mark:
            if not editor.live:
                return "It was made in the editor, which is no longer linked."
            is_next = step.undone or step == editor.store.history.next_to_undo()
            return None if is_next else "The editor undoes its steps in order, the latest first."
        if not step.undoable:
            return "It deleted files for good."
        if changed_file:
            return f"{PurePosixPath(changed_file).name} has changed since, by a later step or another program."
        if not editor.options.edit_while_open and editor.status()["mode"] == "files":
            return editor.engine.held_by_editor(step.files) and "The engine's editor may have its files open."
        return None


def uncommitted(editor: Editor) -> Keys:
    """All that differs from git's last commit, by file."""
    notes: list[str] = []
    with diff.between(editor.engine, "HEAD", None, notes.append) as found:
        changes = list(islice(found.changes(), _MOST_UNCOMMITTED + 1))
        if found.respelled:
            notes.append(f"Files that differ only in how they are spelt are left out: {len(found.respelled):,}.")
    if changes[_MOST_UNCOMMITTED:]:
        notes.append(f"These are the first {_MOST_UNCOMMITTED:,} changes. `scenewright diff` lists them all.")
    by_file = [(path, list(own)) for path, own in groupby(changes[:_MOST_UNCOMMITTED], lambda each: each["path"])]
    files = [
        {"path": path, "count": len(own), "summary": "\n".join(lines(own)), "headline": _headline(editor, own)}
        for path, own in by_file
    ]
    return {"files": files, "notes": notes}


def _headline(editor: Editor, changes: Iterable[Keys]) -> Keys:
    """The names of what has changed, what was done to them, and where to see it."""
    names: dict[str, set[object]] = {}
    deeds: dict[str, None] = {}
    whole: set[tuple[str, str]] = set()
    places: list[tuple[str, str | None]] = []
    for change in changes:
        path, kind, inside = change["path"], change["change"], change.get("object", "")
        # What came or went with its parent, or with its file, is no news of its own.
        if not any(path == file and inside.startswith(f"{top}/") for file, top in whole):
            name = last_name(inside) if inside else PurePosixPath(path).name
            names.setdefault(name, set()).add((path, change.get("id")))
            deeds[_deed(change)] = None
            if kind in ("added", "removed", "fileAdded", "fileDeleted"):
                whole.add((path, inside))
        if has_objects(editor, path):
            places.append((path, change.get("id")))
    scene = places[0][0] if places else None
    ids = dict.fromkeys(id for path, id in places if id and path == scene)
    return {
        "names": [name + f" ×{len(alike)}" * (len(alike) > 1) for name, alike in names.items()][:_MOST_NAMES],
        "hasMore": len(names) > _MOST_NAMES,
        "deeds": list(deeds)[:_MOST_NAMES],
        "scene": scene,
        "ids": list(ids)[:_MOST_NAMES],
    }


def _deed(change: Keys) -> str:
    kind = change["change"]
    if kind in ("componentAdded", "componentRemoved"):
        return f"{display_name(change['component'])} {kind.removeprefix('component').lower()}"
    if "property" in change:
        return label_of(change["property"].replace("[", ".").partition(".")[0])
    return f"renamed from {change['old']}" if kind == "renamed" else str(_DEEDS.get(kind, kind))
