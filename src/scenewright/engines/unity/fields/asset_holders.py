"""Fields that are kept outside any hierarchy: in a plain document of a file, or in a .meta's importer settings."""

from collections.abc import Mapping
from functools import partial

from scenewright.engines.unity.documents.data import Raw, reference
from scenewright.engines.unity.documents.document import Document, local_id
from scenewright.engines.unity.documents.file import UnityFile
from scenewright.engines.unity.fields.api_names.properties import ApiProperties
from scenewright.engines.unity.fields.asset_references import AssetReferences
from scenewright.engines.unity.fields.properties import Properties
from scenewright.engines.unity.fields.reading import Holder
from scenewright.engines.unity.fields.value_types import parse_value_type
from scenewright.engines.unity.index.meta import MetaFile, importer_settings
from scenewright.engines.unity.project import Project
from scenewright.engines.unity.scripts import ObjectClass, ScriptClass, may_be, native_class
from scenewright.engines.unity.values.arrays import pack
from scenewright.engines.unity.values.field_types import FieldType
from scenewright.engines.unity.values.managed_objects import ManagedBody
from scenewright.errors import InvalidArgument, NotFound
from scenewright.frozen import frozen
from scenewright.values import Json
from scenewright.values.scalars import json_number, to_int


def document_properties(project: Project, path: str, document: Document) -> Properties:
    """The fields of one document of `project.files.load(path, UnityFile)`, such as a ScriptableObject's."""
    return properties_of(project, InDocument(project, path, document, project.scripts.class_of(document)), path)


def importer_properties(project: Project, path: str) -> Properties:
    """The import settings of the asset at a path."""
    if project.files.stamp(f"{path}.meta") is None:
        raise NotFound(f"{path} has no .meta file, so it has no import settings until it is imported.")
    importer = project.files.load(f"{path}.meta", MetaFile).importer or "DefaultImporter"
    return properties_of(project, InImporter(project, path, native_class(importer)))


def properties_of(project: Project, holder: Holder, path: str | None = None) -> Properties:
    """A document's properties. `path` is the file whose other documents the fields may refer to."""
    context = _FileReferences(project, path) if path else AssetReferences(project)
    return ApiProperties(holder, context, partial(parse_value_type, scripts=project.scripts))


@frozen
class InDocument:
    project: Project
    path: str
    document: Document
    known: ObjectClass

    def label(self) -> str:
        return f"{self.known.name} in {self.path}"

    def names(self) -> list[str]:
        return list(self.document.body)

    def get(self, name: str, default: Raw | None) -> Raw | None:
        return self.document.body.get(name, default)

    def put(self, name: str, old: Raw | None, new: Raw) -> None:
        file = self.project.edit(self.path)
        body = file.change(file.documents[self.document.file_id])
        if isinstance(self.known, ScriptClass):
            self.known.make_room(body, name)
        body[name] = pack(new)

    def managed_body(self) -> ManagedBody | None:
        return ManagedBody(self.document.body, self.project.schemas.of(self.document))

    def put_body(self, body: ManagedBody) -> None:
        file = self.project.edit(self.path)
        saved = file.change(file.documents[self.document.file_id])
        saved.clear()
        saved.update(pack(body.saved()))


@frozen
class InImporter:
    project: Project
    path: str
    """The asset's, not its .meta's."""
    known: ObjectClass

    def label(self) -> str:
        return f"{self.known.name} of {self.path}"

    def names(self) -> list[str]:
        return list(self._settings())

    def get(self, name: str, default: Raw | None) -> Raw | None:
        return self._settings().get(name, default)

    def put(self, name: str, old: Raw | None, new: Raw) -> None:
        meta = self.project.files.edit(f"{self.path}.meta", MetaFile)
        meta.project_style = self.project.settings.style
        importer_settings(meta.data)[name] = pack(new)

    def _settings(self) -> dict[str, Raw]:
        return importer_settings(self.project.files.load(f"{self.path}.meta", MetaFile).data)


class _FileReferences(AssetReferences):
    """Unity saves a reference to another document of the same file without a guid."""

    def __init__(self, project: Project, path: str) -> None:
        super().__init__(project)
        self._path = path

    def show(self, raw: Raw, type: FieldType) -> Json:
        document = self._document(local_id(raw))
        if document is None:
            return super().show(raw, type)
        class_name = self.project.scripts.class_of(document).name
        return {"name": document.get("m_Name"), "type": class_name, "fileID": json_number(document.file_id)}

    def resolve(self, value: Json, old: Raw, type: FieldType) -> Raw:
        if isinstance(value, Mapping) and "guid" not in value and (file_id := to_int(value.get("fileID", 0))):
            document = self._document(file_id)
            if document is None:
                raise NotFound(f"{self._path} has nothing with the fileID {file_id}. asset_info lists what it holds.")
            if not may_be(known := self.project.scripts.class_of(document), type.name):
                raise InvalidArgument(f"The field takes a {type.name}, and &{file_id} is a {known.name}.")
            return reference(file_id)
        new = super().resolve(value, old, type)
        is_own = "guid" in new and new["guid"] == self.project.index.guid_of(self._path)
        return reference(new["fileID"]) if is_own else new

    def _document(self, file_id: int) -> Document | None:
        return self.project.files.load(self._path, UnityFile).documents.get(file_id) if file_id else None
