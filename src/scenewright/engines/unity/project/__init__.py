"""What the parts of the Unity engine share about one open project."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from scenewright.engines.unity.documents.file import UnityFile
from scenewright.engines.unity.index.asset_index import AssetIndex
from scenewright.engines.unity.index.settings import Settings
from scenewright.engines.unity.models.library import Models
from scenewright.engines.unity.project.contents import Contents
from scenewright.engines.unity.project.sources import Sources
from scenewright.engines.unity.scripts import Scripts
from scenewright.engines.unity.scripts.schemas import Schemas
from scenewright.store.files import Workspace

if TYPE_CHECKING:
    from scenewright.engines.unity.index.animated_names import AnimatedNames
    from scenewright.engines.unity.index.name_index import NameIndex


class Project:
    def __init__(self, files: Workspace, warn: Callable[[str], None]) -> None:
        self.files = files
        self.warn = warn
        self.settings = Settings(files, warn)
        self.index = AssetIndex(files)
        self.scripts = Scripts(files, self.index, self.settings, warn)
        self.models = Models(files, self.index, self.settings)
        self.schemas = Schemas(files, self.scripts, self.settings)
        self.sources = Sources(files, self.index, self.models, self.schemas)
        self.contents = Contents(files, self.sources, self.scripts)

    @cached_property
    def names(self) -> "NameIndex":
        from scenewright.engines.unity.index.name_index import NameIndex  # Most calls never ask what uses an asset.

        return NameIndex(self.files, self.index)

    @cached_property
    def animated_names(self) -> "AnimatedNames":
        from scenewright.engines.unity.index.animated_names import AnimatedNames

        return AnimatedNames(self.files, self.index)

    def build_scenes(self) -> Iterator[str]:
        """The build's scenes as Unity shows them. It goes by an entry's guid, so a moved scene keeps its place."""
        for path, guid in self.settings.build_entries:
            is_there = not guid.strip("0") or self.index.guid_of(self.index.on_disk(path)) == guid.lower()
            moved = None if is_there else self.index.path_of(guid)
            yield self.index.shown(moved) if moved and self.files.stamp(moved) else path

    def edit(self, path: str) -> UnityFile:
        """A file that is about to be changed."""
        file = self.files.edit(path, UnityFile)
        file.project_style = self.settings.style
        return file
