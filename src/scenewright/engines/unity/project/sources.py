"""The project's prefabs by guid, each expanded once and kept until it, or one inside it, changes."""

from collections.abc import Hashable
from typing import NamedTuple

from scenewright.engines.unity.documents.file import UnityFile
from scenewright.engines.unity.hierarchy.instance import Instance
from scenewright.engines.unity.hierarchy.placeholder import placeholder
from scenewright.engines.unity.hierarchy.source import Source
from scenewright.engines.unity.hierarchy.view import SchemaFinder, View
from scenewright.engines.unity.index.asset_index import AssetIndex
from scenewright.engines.unity.models.library import Models
from scenewright.errors import BadFile, ToolError
from scenewright.frozen import frozen
from scenewright.scene.protocols import MAX_PREFAB_NESTING
from scenewright.store.files import Files


@frozen
class Unavailable:
    path: str | None
    reason: str
    root: tuple[int, int] | None = None
    """The ids of its root object and Transform, where a model's .meta tells them."""


class _EndlessNesting(BadFile):
    """A cycle, or nesting past the limit. It spoils every prefab on the way to it."""


Used = dict[str, Source | Unavailable]
"""What each guid meant when a view was built."""


class SourceStamps(NamedTuple):
    stamps: dict[str, Hashable | None]
    unavailable: Used


class Sources:
    def __init__(self, files: Files, index: AssetIndex, models: Models, schemas: SchemaFinder) -> None:
        self._schemas = schemas
        self.models = models
        self._files = files
        self._index = index
        self._expanded: dict[str, tuple[Source, Used]] = files.derived()
        self._checked: Used = {}
        self._checked_version = -1
        self._opening: list[str] = []

    def expand(self, file: UnityFile) -> tuple[View, Used]:
        """A new view of a file. An instance whose source cannot be read is one object that says why."""
        used: Used = {}

        def source_of(instance: Instance) -> Source:
            found = used[instance.guid] = self.get(instance.guid)
            return found if isinstance(found, Source) else placeholder(instance, found.path, found.reason, found.root)

        return View(file, source_of, self._schemas), used

    def is_current(self, used: Used) -> bool:
        return all(self.get(guid) == found for guid, found in used.items())

    def stamps_of(self, used: Used) -> SourceStamps:
        """The stamps of all files behind these sources, however deep, to tell quickly that none has changed."""
        sources = SourceStamps({}, {})
        pending = [used]
        while pending:
            for guid, found in pending.pop().items():
                if isinstance(found, Unavailable):
                    sources.unavailable[guid] = found
                elif found.path not in sources.stamps:
                    sources.stamps[found.path] = self._files.stamp(found.path)
                    # A model's .meta says how it is imported. A prefab's has only its guid, which stays with the file.
                    if found.path in self._expanded:
                        pending.append(self._expanded[found.path][1])
                    else:
                        sources.stamps[f"{found.path}.meta"] = self._files.stamp(f"{found.path}.meta")
        return sources

    def is_unchanged(self, sources: SourceStamps) -> bool:
        return self._files.stamps_stand(sources.stamps) and self.is_current(sources.unavailable)

    def get(self, guid: str) -> Source | Unavailable:
        if self._checked_version != self._files.version:
            self._checked, self._checked_version = {}, self._files.version
        if guid not in self._checked:
            self._checked[guid] = self._look_up(guid)
        return self._checked[guid]

    def _look_up(self, guid: str) -> Source | Unavailable:
        path = self._index.path_of(guid)
        if path is not None and not path.lower().endswith(".prefab"):
            return self._model(path)
        if path is None or self._files.stamp(path) is None:
            return Unavailable(path, f"Its prefab ({path or f'guid {guid}'}) is missing, so its contents are unknown.")
        try:
            return self.prefab(path)
        except ToolError as error:
            if isinstance(error, _EndlessNesting) and self._opening:
                raise
            return Unavailable(path, f"Its prefab cannot be read: {error}")

    def _model(self, path: str) -> Source | Unavailable:
        try:
            return self.models.source(path)
        except ToolError as error:
            is_missing = self._files.stamp(path) is None
            why = f"({path}) is missing, so its contents are unknown." if is_missing else f"cannot be read: {error}"
            return Unavailable(path, f"Its model {why}", self.models.remembered_root(path))

    def prefab(self, path: str) -> Source:
        if path in self._opening:
            raise _EndlessNesting(f"prefabs contain each other in a cycle: {' > '.join([*self._opening, path])}.")
        too_deep = _EndlessNesting(f"prefabs are nested more than {MAX_PREFAB_NESTING} deep, which is the limit.")
        if len(self._opening) >= MAX_PREFAB_NESTING:
            raise too_deep
        file = self._files.load(path, UnityFile)
        file.refuse_unknown_forms()
        self._opening.append(path)
        try:
            source, used = self._expanded.get(path, (None, {}))
            if not (source and source.view.file is file and source.revision == file.revision and self.is_current(used)):
                view, used = self.expand(file)
                source = Source(view, path)
                self._expanded[path] = source, used
        finally:
            self._opening.pop()
        if source.nesting > MAX_PREFAB_NESTING:
            raise too_deep
        return source
