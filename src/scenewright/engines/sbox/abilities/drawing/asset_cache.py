"""The files that an s&box scene is drawn from, by the references that name them."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from scenewright.engines.sbox.documents.blobs import read_blobs
from scenewright.engines.sbox.hierarchy.nodes import Node
from scenewright.engines.sbox.hierarchy.tree import Tree
from scenewright.engines.sbox.installation import compiled_file
from scenewright.engines.sbox.project import Project
from scenewright.engines.sbox.values.asset_paths import download_of, folded, is_engine_content
from scenewright.errors import NotFound, ToolError
from scenewright.features.viewing.sources import Sources, parse_texture
from scenewright.render.items import Texture

T = TypeVar("T")


class AssetCache(Sources):
    def __init__(self, project: Project) -> None:
        super().__init__(project.files, project.assets.resolve)
        self.named_by = project.assets.named_by
        self._project = project

    def load(self, reference: str, parse: Callable[[str, bytes], T]) -> T:
        path = self.path(reference)
        if path is None:
            where = "ships with the engine" if is_engine_content(reference) else "is cloud content or missing"
            raise NotFound(f"{folded(reference)} {where}.")
        return self.parsed(path, parse)

    def compiled(self, reference: str, parse: Callable[[str, bytes], T]) -> T | None:
        """From an asset's compiled file: the project's, the editor's download of a cloud package, or the engine's."""
        name = folded(reference)
        with suppress(OSError, ToolError):
            if path := self.path(f"{name}_c") or (self.exists(cloud := download_of(name)) and cloud):
                return self.parsed(path, parse)
            if shipped := compiled_file(self.files.root, name):
                return parse(name, shipped.read_bytes())
        return None

    def blob(self, tree: Tree, component: Node, id: str) -> bytes:
        """Binary data that a component names: its own file's, or that of a prefab from which it is inherited."""
        for path in self._project.library.paths_in(tree) if component.source else [tree.file.path]:
            companion = self._project.assets.companion(path, "_d") or f"{path}_d"
            if self.exists(companion) and (blob := self.parsed(companion, read_blobs).get(id.lower())):
                return blob.content
        where = "its prefab's _d file" if component.source else f"{tree.file.path}_d"
        raise NotFound(f"The geometry of {component.label} is missing from {where}. Restore that file.")

    def texture(self, reference: str) -> Texture:
        return self.load(reference, parse_texture)
