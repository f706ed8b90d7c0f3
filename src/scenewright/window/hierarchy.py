"""A scene as a list of rows, of which the page asks only for those that it shows."""

import time
from collections.abc import Hashable, Set
from typing import Any

from pydantic import BaseModel, Field

from scenewright.scene import lookup
from scenewright.scene.protocols import Scene

_SLICE_SECONDS = 0.2

_Row = tuple[str, int]
"""An id and its depth."""


class RowsWanted(BaseModel):
    expanded: frozenset[str] = frozenset()
    filter: str = ""
    offset: int = Field(0, ge=0)
    limit: int = Field(100, ge=0, le=500)
    reveal: str | None = None
    """An object to unfold the way to. The rows are then those around it."""


class Hierarchy:
    """The rows, for the main thread. It keeps the last list, so that scrolling walks nothing."""

    def __init__(self) -> None:
        self._key: Hashable = None
        self._rows: list[_Row] = []
        self._names = _Names()

    def rows(self, scene: Scene, revision: str, wanted: RowsWanted) -> dict[str, Any]:
        reveal = wanted.reveal and scene.owner(wanted.reveal)
        above = list(lookup.lineage(scene, reveal))[1:] if reveal else []
        expanded, offset = wanted.expanded.union(above), wanted.offset
        if wanted.filter:
            self._key, self._rows = None, [(id, 0) for id in self._names.search(scene, revision, wanted.filter)]
        elif self._key != (key := (scene.path, revision, expanded)):
            self._key, self._rows = key, _unfolded(scene, expanded)
        index = next((at for at, (id, _depth) in enumerate(self._rows) if id == reveal), None) if reveal else None
        if index is not None:
            offset = max(index - wanted.limit // 2, 0)
        page = self._rows[offset : offset + wanted.limit]
        return {
            "total": len(self._rows),
            "offset": offset,
            # The revision lags an edit by a moment, in which a kept row may name what has gone.
            "rows": [_described(scene, *row, bool(wanted.filter)) if scene.owner(row[0]) else None for row in page],
            "revealed": index,
            "above": above,
            "isSearching": bool(wanted.filter and self._names.unread),
        }


class _Names:
    """Every object's name, read a slice at a time so that agents' calls get their turns in between."""

    def __init__(self) -> None:
        self.unread: list[str] = []
        self._key: tuple[str, str] | None = None
        self._names: dict[str, str] = {}
        self._earlier: dict[str, str] = {}
        """The last whole reading, which answers until the one after an edit is whole."""

    def search(self, scene: Scene, revision: str, text: str) -> list[str]:
        if self._key != (scene.path, revision):
            self._earlier = self._earlier if self._key and self._key[0] == scene.path else {}
            self._key, self._names, self.unread = (scene.path, revision), {}, list(reversed(scene.children(None)))
        until = time.monotonic() + _SLICE_SECONDS
        while self.unread and time.monotonic() < until:
            if scene.owner(id := self.unread.pop()):
                self._names[id] = scene.object(id).name.casefold()
                self.unread += reversed(scene.children(id))
        if not self.unread:
            self._earlier = self._names
        part = text.casefold()
        return [id for id, name in (self._earlier or self._names).items() if part in name]


def _unfolded(scene: Scene, expanded: Set[str]) -> list[_Row]:
    rows, pending = [], [(id, 0) for id in reversed(scene.children(None))]
    while pending:
        rows.append(row := pending.pop())
        if row[0] in expanded:
            pending += [(id, row[1] + 1) for id in reversed(scene.children(row[0]))]
    return rows


def _described(scene: Scene, id: str, depth: int, is_match: bool) -> dict[str, Any]:
    info, parent = scene.object(id), scene.parent(id)
    return {
        "id": id,
        "name": info.name,
        "depth": depth,
        "parent": parent,
        "place": lookup.path_of(scene, parent) if is_match and parent else None,
        "children": 0 if is_match else len(scene.children(id)),
        "active": all(scene.object(each).active for each in lookup.lineage(scene, id)),
        "isPrefab": info.prefab is not None,
        "inPrefab": info.in_prefab,
        "gap": info.gap,
        "components": [component.type for component in scene.components(id)],
    }
