"""Resources that are saved as JSON, such as sounds, surfaces and a game's own."""

from functools import partial
from pathlib import PurePosixPath

from scenewright.engines.sbox import catalogue
from scenewright.engines.sbox.abilities.assets.usages import data_of
from scenewright.engines.sbox.catalogue import ComponentClass
from scenewright.engines.sbox.documents.document import JsonDocument
from scenewright.engines.sbox.documents.spelling import Style
from scenewright.engines.sbox.fields.conversion import Converter
from scenewright.engines.sbox.fields.examples import resource_fields
from scenewright.engines.sbox.fields.properties import Properties
from scenewright.engines.sbox.fields.references import AssetReferences
from scenewright.engines.sbox.hierarchy.new_data import version_of
from scenewright.engines.sbox.project import Project
from scenewright.engines.sbox.values.asset_paths import asset_type
from scenewright.engines.sbox.values.guids import has_resource_ids
from scenewright.errors import InvalidArgument
from scenewright.values import Json

_LAST = ("__references", "__version")


class ResourceProperties:
    """Of a KeyValues file other than a material, the values can only be read."""

    def __init__(self, project: Project, path: str, *, is_json: bool) -> None:
        data = project.files.load(path, JsonDocument).data if is_json else project.files.load(path, data_of)

        def store(key: str, value: Json) -> None:
            if not is_json:
                raise InvalidArgument(f"{path} can be read but not changed here. Change it in the s&box editor.")
            if key.startswith("__"):
                raise InvalidArgument(f"{key} is the engine's own, and cannot be written.")
            saved = project.files.edit(path, JsonDocument).data
            # The engine's own keys stay last.
            own = {} if key in saved else {each: saved.pop(each) for each in list(saved) if each in _LAST}
            saved[key] = value
            saved.update(own)

        hidden = frozenset(key for key in data if key.startswith("__"))
        with_ids = is_json and has_resource_ids(project.files.load(path, JsonDocument).text)
        converter = Converter(AssetReferences(project, lambda: with_ids))
        known, version = _class_of(project, path), version_of(data)
        declared_in = known.path if not known.gap and version == known.version else ""
        elsewhere = partial(resource_fields, project, PurePosixPath(path).suffix.lower(), version)
        properties = Properties(
            lambda: path,
            data,
            known.fields,
            converter,
            store,
            hidden,
            saved_elsewhere=elsewhere if is_json and not declared_in else None,
            declared_in=declared_in,
        )
        self.fields, self.read = properties.all, properties.read
        self.write, self.edit_list = properties.write, properties.edit_list


def new_resource(project: Project, path: str) -> bytes:
    """A property that is not saved keeps the default in its class's code."""
    known = _class_of(project, path)
    data = {key: type.default for key, type in known.fields.items() if type.default_known}
    return Style().value(data | {"__references": [], "__version": known.version}, "\n").encode()


def _class_of(project: Project, path: str) -> ComponentClass:
    extension = PurePosixPath(path).suffix.lower()
    own = None if asset_type(path) else project.classes.resource(extension)
    return own or catalogue.resource(extension) or ComponentClass(extension)
