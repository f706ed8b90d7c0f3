"""The objects inside an asset that a reference can point at."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import PurePosixPath

from scenewright.engines.unity import catalogue
from scenewright.engines.unity.documents.data import Raw
from scenewright.engines.unity.documents.document import file_id_of
from scenewright.engines.unity.documents.file import UnityFile
from scenewright.engines.unity.hierarchy.source import Source
from scenewright.engines.unity.index.kinds import MODELS, kind_of
from scenewright.engines.unity.index.meta import importer_settings, parse_meta
from scenewright.engines.unity.index.sprite_sheet import sprites_of
from scenewright.engines.unity.project.ownership import Ownership
from scenewright.engines.unity.project.sources import Sources
from scenewright.engines.unity.scripts import ObjectClass, Scripts, native_class
from scenewright.errors import BadFile, ToolError
from scenewright.frozen import frozen
from scenewright.store.files import Files

NATIVE, IMPORTED = 2, 3
"""A reference's `type`."""

_CUBEMAP, _FOLDER = 8900000, 102900000
_IDS_PER_CLASS = 100000


@frozen
class AssetObject:
    name: str
    file_id: int
    reference_type: int
    find_class: Callable[[], ObjectClass]
    """Put off until needed: a script's class may take a sweep of the project."""
    is_main: bool = False
    """The asset itself, rather than something inside it."""


def _fixed(name: str, file_id: int, class_name: str, *, is_main: bool = False) -> AssetObject:
    return AssetObject(name, file_id, IMPORTED, partial(native_class, class_name), is_main)


class Contents:
    def __init__(self, files: Files, sources: Sources, scripts: Scripts) -> None:
        self._files = files
        self._sources = sources
        self._scripts = scripts

    def objects(self, path: str) -> list[AssetObject]:
        """The main one first. Empty where they cannot be known."""
        stem, kind = PurePosixPath(path).stem, kind_of(path)
        if self._files.is_folder(path):
            return [_fixed(stem, _FOLDER, "DefaultAsset", is_main=True)]
        if kind.type == "Texture2D":
            return list(self._texture(path, stem))
        if kind.main_id:
            find_class = partial(self._imported_class, (*kind.other_types, kind.type)[0])
            return [AssetObject(stem, kind.main_id, IMPORTED, find_class, is_main=True), *self._actions(path)]
        if kind.type == "Prefab":
            return self._roots(self._sources.prefab(path))
        if kind.type == "Model":
            with suppress(ToolError):
                return self._roots(self._sources.models.source(path)) + self._in_model(path)
            return self._in_model(path)
        return self._native(path, stem)

    def object(self, path: str, file_id: int) -> AssetObject | None:
        """What a saved reference points at, if that can be told."""
        try:
            if path.lower().endswith(MODELS):
                return self._model_object(path, file_id)
            if path.lower().endswith(".prefab") and (source := self._sources.prefab(path)).has(file_id):
                return self._in_prefab(source, file_id)
            every = (*self.objects(path), *self._actions(path, are_former=True))
            return next((each for each in every if each.file_id == file_id), None)
        except ToolError:
            return None

    def named(self, path: str, every: list[AssetObject], part: str) -> list[AssetObject]:
        """Those of an asset's objects that `path#part` may mean: by name, id, or address such as `Track/Clip`."""
        named = [each for each in every if part in (each.name, str(each.file_id))]
        if sum(not each.is_main for each in named) == 1 or not every or every[0].reference_type != NATIVE:
            return named
        addressed = {each.id for each in self.ownership(path).addressed(part)}
        return [each for each in every if each.file_id in addressed] or named

    def ownership(self, path: str) -> Ownership:
        """How the objects of an asset that Unity saves itself own each other."""
        if not (objects := self.objects(path)):
            raise BadFile(f"{path} holds no object. Restore it from version control.")
        file = self._files.load(path, UnityFile)
        return Ownership(file, file.documents[objects[0].file_id], objects[0].find_class())

    def type_of(self, path: str) -> str:
        if self._files.is_folder(path):
            return "Folder"
        if (type := kind_of(path).type) not in ("", "Texture2D"):  # A texture may be a Cubemap.
            return type
        try:
            return next((each.find_class().name for each in self.objects(path)), "DefaultAsset")
        except ToolError:
            return "DefaultAsset"

    def _imported_class(self, name: str) -> ObjectClass:
        return catalogue.native(name) or next(iter(self._scripts.packages.named(name)), None) or native_class(name)

    def _actions(self, path: str, *, are_former: bool = False) -> list[AssetObject]:
        """The InputActionReferences of an .inputactions file. A damaged one can still be referred to as a whole."""
        if kind_of(path).type != "InputActionAsset":
            return []
        from scenewright.engines.unity.project.actions_file import ActionsFile

        try:
            actions = [each for each in self._files.load(path, ActionsFile).actions() if each.saved.get("id")]
        except ToolError:
            return []
        find_class = partial(self._imported_class, "InputActionReference")
        return [
            AssetObject(each.name, each.former_reference_id if are_former else each.reference_id, IMPORTED, find_class)
            for each in actions
        ]

    def _settings(self, path: str) -> dict[str, Raw]:
        meta = f"{path}.meta"
        return importer_settings(self._files.load(meta, parse_meta)) if self._files.stamp(meta) else {}

    def _texture(self, path: str, stem: str) -> Iterator[AssetObject]:
        settings = self._settings(path)
        is_cube = settings.get("textureShape") == "2"
        class_name, file_id = ("Cubemap", _CUBEMAP) if is_cube else ("Texture2D", kind_of(path).main_id)
        yield _fixed(stem, file_id, class_name, is_main=True)
        for sprite in sprites_of(path, settings):
            yield _fixed(sprite.name, sprite.file_id, "Sprite")

    def _in_model(self, path: str) -> list[AssetObject]:
        return [_fixed(each.name, each.file_id, each.class_name) for each in self._sources.models.sub_assets(path)]

    def _model_object(self, path: str, file_id: int) -> AssetObject | None:
        if found := next((each for each in self._in_model(path) if each.file_id == file_id), None):
            return found
        source = self._sources.models.source(path)
        return self._in_prefab(source, file_id) if source.has(file_id) else None

    def _roots(self, source: Source) -> list[AssetObject]:
        return [self._in_prefab(source, each) for each in (source.root, *source.components(source.root))]

    def _in_prefab(self, source: Source, address: int) -> AssetObject:
        owner = source.owner(address)
        name = PurePosixPath(source.path).stem if owner == source.root else str(source.get(owner, "m_Name"))
        find_class = partial(self._scripts.class_of, source.origin(address))
        return AssetObject(name, address, IMPORTED, find_class, address == source.root)

    def _native(self, path: str, stem: str) -> list[AssetObject]:
        settings = self._settings(path)
        if kind_of(path).form == "opaque":
            return []  # A library or an archive, which may be huge.
        if settings and "mainObjectFileID" not in settings and "script" in settings:
            return []  # A scripted importer makes up its objects and their ids.
        documents = self._files.load(path, UnityFile).order
        named_main = file_id_of({"fileID": settings.get("mainObjectFileID")})
        # The .meta's own word is often 0 or stale, so the usual id of a main object comes first.
        main = max(
            documents,
            key=lambda each: (each.file_id == each.class_id * _IDS_PER_CLASS, each.file_id == named_main),
            default=None,
        )
        return [
            AssetObject(
                stem if each is main else str(each.get("m_Name") or ""),
                each.file_id,
                NATIVE,
                partial(self._scripts.class_of, each),
                each is main,
            )
            for each in sorted(documents, key=lambda each: each is not main)
        ]
