"""The open scene as a list of rows, of which the page asks only for those that it shows."""

from collections.abc import Hashable, Set
from typing import Any

from pydantic import BaseModel, Field

from scenewright.scene import filters, lookup
from scenewright.scene.protocols import Scene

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
    """On the main thread. It keeps the last list, so that scrolling walks nothing."""

    def __init__(self) -> None:
        self._key: Hashable = None
        self._rows: list[_Row] = []

    def rows(self, scene: Scene, revision: str, wanted: RowsWanted) -> dict[str, Any]:
        reveal = wanted.reveal and scene.owner(wanted.reveal)
        above = list(lookup.lineage(scene, reveal))[1:] if reveal else []
        expanded, offset = wanted.expanded.union(above), wanted.offset
        key = scene.path, revision, wanted.filter or expanded
        # The revision lags an edit by a moment, in which the kept rows may name what has gone.
        if key != self._key or not all(scene.owner(id) for id, _depth in self._rows[offset : offset + wanted.limit]):
            self._key, self._rows = key, _matches(scene, wanted.filter) if wanted.filter else _unfolded(scene, expanded)
        index = next((at for at, (id, _depth) in enumerate(self._rows) if id == reveal), None) if reveal else None
        if index is not None:
            offset = max(index - wanted.limit // 2, 0)
        page = [row for row in self._rows[offset : offset + wanted.limit] if scene.owner(row[0])]
        return {
            "total": len(self._rows),
            "offset": offset,
            "rows": [_described(scene, id, depth, bool(wanted.filter)) for id, depth in page],
            "revealed": index,
            "above": above,
        }


def _unfolded(scene: Scene, expanded: Set[str]) -> list[_Row]:
    rows, pending = [], [(id, 0) for id in reversed(scene.children(None))]
    while pending:
        rows.append(row := pending.pop())
        if row[0] in expanded:
            pending += [(id, row[1] + 1) for id in reversed(scene.children(row[0]))]
    return rows


def _matches(scene: Scene, text: str) -> list[_Row]:
    return [(id, 0) for id in filters.search(scene, None, text, None, None, None)]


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
