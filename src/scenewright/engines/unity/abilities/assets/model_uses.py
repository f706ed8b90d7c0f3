"""The materials and textures that Unity finds by name when it imports a model."""

import posixpath
from collections.abc import Hashable, Iterator
from pathlib import PurePosixPath

from scenewright.engines.unity.index.asset_index import META
from scenewright.engines.unity.index.meta import parse_meta
from scenewright.engines.unity.models.import_settings import ImportSettings
from scenewright.engines.unity.project import Project
from scenewright.errors import BadFile, ToolError
from scenewright.formats.models.names import ModelNames, can_be_searched, in_model
from scenewright.regexes import regex
from scenewright.scene.abilities.assets import Unjudged
from scenewright.store.bounded import BoundedCache

_NOT_IN_FILE_NAMES = regex(r'[<>:"/\\|?*]')
_SEARCH_EVERYWHERE = "2"


class ModelUses:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._searched: dict[str, tuple[Hashable, ModelNames]] = BoundedCache(20_000)

    def of(self, path: str) -> Iterator[tuple[str, Unjudged | None]]:
        """The names that a model holds. With a doubt, the start of those that it may hold."""
        files = self._project.files
        try:
            settings = ImportSettings(files.load(path + META, parse_meta) if files.stamp(path + META) else {})
        except ToolError:
            return  # Its .meta counts as unread.
        if not settings.imports_materials:
            return
        is_legacy = (
            not settings.embeds_materials and bool(settings.guid) and not path.lower().endswith((".glb", ".gltf"))
        )
        try:
            names = self._names(path)
        except ToolError as error:
            doubt = Unjudged(self._project.index.shown(path), str(error).removeprefix(f"{path} ").rstrip("."))
            yield "texture:", doubt
            if is_legacy:
                yield "material:", doubt
            return
        own = [name for name in names.materials if not settings.remapped_material(name)]
        if own or not names.materials:
            yield from ((self.texture(path, file), None) for file in names.textures)
        if is_legacy and own:
            stems = [*own, *(f"{PurePosixPath(path).stem}-{name}" for name in own)]
            stems += [PurePosixPath(file.replace("\\", "/")).stem for file in names.textures]
            for stem in (_NOT_IN_FILE_NAMES.sub("_", each) for each in stems):
                # Those nearer than the one that is there count too, as one of them may just have been taken away.
                for candidate in self._searched_paths(path, "Materials", f"{stem}.mat"):
                    yield f"path:{candidate}", None
                    if self._project.names.existing(candidate):
                        break
                else:
                    if settings.material_search == _SEARCH_EVERYWHERE:
                        yield f"material:{stem}", None

    def texture(self, holder: str, file: str) -> str:
        """The file at the saved path, else the one in the nearest Textures folder, else any of its name."""
        named, folder = PurePosixPath(file.replace("\\", "/")), posixpath.dirname(self._project.index.shown(holder))
        paths = [posixpath.normpath(f"{folder}/{named}"), *self._searched_paths(holder, "Textures", named.name)]
        found = next(filter(None, map(self._project.names.existing, paths)), None)
        return f"path:{found}" if found else f"texture:{named.stem}"

    def _searched_paths(self, holder: str, folder: str, name: str) -> list[str]:
        return [f"{parent}/{folder}/{name}" for parent in PurePosixPath(self._project.index.shown(holder)).parents[:-1]]

    def _names(self, path: str) -> ModelNames:
        if not can_be_searched(path):
            raise BadFile("a model whose format is not read")
        stamp = self._project.files.stamp(path)
        if path not in self._searched or self._searched[path][0] != stamp:
            self._searched[path] = stamp, in_model(path, self._project.files.read(path))
        return self._searched[path][1]
