"""Undo and redo obey the guard of the delete or move that they amount to."""

from scenewright.errors import listing
from scenewright.scene.abilities.graph import PrefabGraph, ReferenceGraph, Uses
from scenewright.scene.asset_uses import refuse_in_use
from scenewright.scene.protocols import Engine
from scenewright.store.project_store import Store


class ReplayGuard:
    """Notes what can be referred to before a replay, and judges the project as the replay has left it."""

    def __init__(self, engine: Engine, store: Store, verb: str) -> None:
        self._engine, self._store, self._verb = engine, store, verb
        self._names: dict[str, set[str]] = {}
        self._parts: dict[str, set[str]] = {}

    def note(self, written: set[str], removed: set[str]) -> None:
        self._names = {path: self._graph.names(path) for path in sorted(removed) if self._store.stamp(path)}
        prefabs = [path for path in sorted(written) if path.lower().endswith(".prefab") and self._store.stamp(path)]
        if prefabs and (graph := self._engine.ability(PrefabGraph)):
            self._parts = {path: graph.parts(path) for path in prefabs}

    def judge(self) -> None:
        store = self._store
        if gone := [path for path in self._names if not store.stamp(path)]:
            # A folder that only loses its .meta still holds its files.
            staying = (*filter(store.stamp, store.touched), *filter(self._is_of_folder, gone))
            kept = {name for path in staying for name in self._graph.names(path)}
            moved = set(filter(store.moved_to, gone))
            if deleted := [path for path in gone if path not in moved]:
                self._refuse(f"delete {listing(deleted, 5)}", self._uses(deleted, kept))
            if moved:  # A move is never refused for code or unread files, but it would have rewritten the data.
                self._refuse(f"move {listing(sorted(moved), 5)}", Uses(self._uses(list(moved), kept).users))
        for path, parts in self._parts.items():
            graph = self._engine.ability(PrefabGraph)
            # A file with no parts is one that cannot be read, as when a merge's markers are put back.
            if graph and store.stamp(path) and (left := graph.parts(path)) and (lost := parts - left):
                self._refuse(f"delete an object or component in {path}", graph.uses(path, lost))

    @property
    def _graph(self) -> ReferenceGraph:
        graph = self._engine.ability(ReferenceGraph)
        assert graph is not None
        return graph

    def _is_of_folder(self, path: str) -> bool:
        return path.endswith(".meta") and self._store.is_folder(path.removesuffix(".meta"))

    def _uses(self, paths: list[str], kept: set[str]) -> Uses:
        lost = {name for path in paths for name in self._names[path]} - kept
        return self._graph.uses(lost) if lost else Uses()

    def _refuse(self, deed: str, uses: Uses) -> None:
        forced = f"to {self._verb} it anyway and leave them with missing references. Nothing was changed."
        refuse_in_use(f"This {self._verb} would {deed}, which", uses, forced)
