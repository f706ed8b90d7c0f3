"""The project's models, each imported once and kept until it or its .meta changes.

The readers are imported on first use, so that a call which meets no model does not pay for them.
"""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from scenewright.engines.unity import catalogue
from scenewright.engines.unity.documents.data import Raw, reference
from scenewright.engines.unity.hierarchy.source import Source
from scenewright.engines.unity.hierarchy.view import View
from scenewright.engines.unity.index.asset_index import AssetIndex
from scenewright.engines.unity.index.meta import parse_meta
from scenewright.engines.unity.index.settings import Settings
from scenewright.engines.unity.models.ids import ROOT_NAME, ModelIds, SubAsset
from scenewright.engines.unity.models.import_settings import IDS_PER_CLASS, ImportSettings
from scenewright.errors import BadFile, NotFound, ToolError
from scenewright.regexes import regex
from scenewright.store.bounded import BoundedCache
from scenewright.store.files import Files

if TYPE_CHECKING:
    from scenewright.engines.unity.models.imported import ImportedModel
    from scenewright.formats.models.mesh import Mesh
    from scenewright.formats.models.model import Material

_SUB_ASSET_CLASSES = {43: "Mesh", 21: "Material", 74: "AnimationClip", 90: "Avatar"}
_MOST_MESHED_BYTES = 256 << 20
"""Of the model files whose geometry is kept."""
_MATERIAL = 21 * IDS_PER_CLASS
_NOT_IN_FILE_NAMES = regex(r'[\\/:*?"<>|\0]')
_BY_TEXTURE, _WITH_MODEL_NAME = "0", "2"
_SEARCH_LOCALLY, _SEARCH_EVERYWHERE = "0", "2"


@dataclass(slots=True)
class _Kept:
    stamps: Hashable
    imported: ImportedModel | BadFile
    source: Source | None = None
    meshes: dict[int, Mesh] = field(default_factory=dict)


class Models:
    """A model that cannot be read raises a ToolError that says why."""

    def __init__(self, files: Files, index: AssetIndex, settings: Settings) -> None:
        self._files = files
        self._index = index
        self._settings = settings
        self._kept: dict[str, _Kept] = BoundedCache(5_000)
        self._meshed_bytes = 0

    def imported(self, path: str) -> ImportedModel:
        stamps = self._files.stamp(path), self._files.stamp(f"{path}.meta")
        if path not in self._kept or self._kept[path].stamps != stamps:
            self._kept[path] = _Kept(stamps, self._import(path))
        imported = self._kept[path].imported
        if isinstance(imported, BadFile):
            raise imported.with_traceback(None)
        return imported

    def source(self, path: str) -> Source:
        from scenewright.engines.unity.models.documents import Documents

        imported, kept = self.imported(path), self._kept[path]
        if kept.source is None:
            documents = Documents(imported, partial(self._material_reference, imported), partial(self.mesh, path))
            file = documents.file(self._settings.version)
            kept.source = Source(View(file, lambda inner: inner.source), path)
        return kept.source

    def sub_assets(self, path: str) -> list[SubAsset]:
        """A model's sub-assets. Of a model that cannot be read, those that its .meta names."""
        with suppress(ToolError):
            return self.imported(path).sub_assets
        named = self._import_settings(path).named_ids()
        return [SubAsset(name, _SUB_ASSET_CLASSES[kind], id) for kind, name, id in named if kind in _SUB_ASSET_CLASSES]

    def remembered_root(self, path: str) -> tuple[int, int] | None:
        """The ids of the root object and its Transform, if the .meta names them."""
        with suppress(ToolError):
            ids = ModelIds(self._import_settings(path))
            root, transform = ids.remembered("GameObject", ROOT_NAME), ids.remembered("Transform", ROOT_NAME)
            if root and transform:
                return root, transform
        return None

    def mesh(self, path: str, file_id: int) -> Mesh:
        """A mesh in Unity's axes and scale. Slots are sub-mesh indices, and clusters follow the renderer's bones."""
        from scenewright.engines.unity.models.geometry import imported_meshes  # It loads numpy.

        imported, kept = self.imported(path), self._kept[path]
        if file_id not in imported.mesh_nodes:
            raise NotFound(f"{path} has no mesh with the id {file_id}. It may have been renamed or removed.")
        if not kept.meshes:
            content = self._files.read(path)
            self._meshed_bytes += len(content)
            if self._meshed_bytes > _MOST_MESHED_BYTES:
                self._meshed_bytes = len(content)
                for other in self._kept.values():
                    other.meshes = {}
            kept.meshes = imported_meshes(imported, content)
        return kept.meshes[file_id]

    def material(self, path: str, file_id: int) -> Material:
        """An embedded one, as the model's file describes it."""
        from scenewright.formats.models.model import Material
        from scenewright.formats.models.obj.materials import read_material_library

        imported = self.imported(path)
        name = next((name for name, id in imported.material_ids.items() if id == file_id), None)
        if name is None:
            raise NotFound(f"{path} has no material with the id {file_id}. It may have been renamed or remapped.")
        described = list(imported.model.materials)
        for library in imported.model.material_libraries:
            with suppress(ToolError):
                beside = self._files.normalize(f"{PurePosixPath(path).parent}/{library}")
                described[:0] = read_material_library(self._files.read(beside), beside)
        return next((each for each in described if each.name == name), Material(name))

    def _import(self, path: str) -> ImportedModel | BadFile:
        from scenewright.engines.unity.models.imported import ImportedModel
        from scenewright.formats.models.files import MODEL_SUFFIXES, read_model

        # The file's bytes are not kept, and those of a format that is not read are not even fetched.
        content = self._files.read(path) if path.lower().endswith(MODEL_SUFFIXES) else b""
        try:
            return ImportedModel(path, read_model(content, path), self._import_settings(path))
        except BadFile as error:
            return error

    def _import_settings(self, path: str) -> ImportSettings:
        meta = f"{path}.meta"
        return ImportSettings(self._files.load(meta, parse_meta) if self._files.stamp(meta) else {})

    def _material_reference(self, imported: ImportedModel, material: Material | None) -> Raw:
        if material is not None:
            if remapped := imported.settings.remapped_material(material.name):
                return remapped
            if material.name in imported.material_ids:
                return reference(imported.material_ids[material.name], imported.settings.guid)
            if guid := self._external_material(imported, material):
                return reference(_MATERIAL, guid, 2)
        return next(each for each in catalogue.builtin_assets() if each.name == "Default-Material").reference()

    def _external_material(self, imported: ImportedModel, material: Material) -> str | None:
        """The legacy way: a .mat file found by its name, in the nearest Materials folder."""
        settings, file = imported.settings, PurePosixPath(imported.path)
        texture = next((PurePosixPath(each.file).stem for each in material.textures if each.use == "DiffuseColor"), "")
        names = {_BY_TEXTURE: texture, _WITH_MODEL_NAME: f"{file.stem}-{material.name}"}
        name = _NOT_IN_FILE_NAMES.sub("_", names.get(settings.material_naming) or material.name) + ".mat"
        folders = file.parents[:1] if settings.material_search == _SEARCH_LOCALLY else file.parents[:-1]
        paths = [f"{folder}/Materials/{name}" for folder in folders]
        if settings.material_search == _SEARCH_EVERYWHERE:
            paths += [path for path in self._index.paths() if path.endswith(f"/{name}")]
        return next(filter(None, map(self._index.guid_of, paths)), None)
