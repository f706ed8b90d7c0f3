"""The `SboxTools` ability: resources as whole JSON documents, and the kinds of asset."""

from collections.abc import Mapping
from typing import final

from scenewright.engines.sbox import catalogue
from scenewright.engines.sbox.abilities.assets.json_resources import ResourceProperties
from scenewright.engines.sbox.abilities.assets.paths_in_text import is_json
from scenewright.engines.sbox.documents.document import JsonDocument
from scenewright.engines.sbox.engine import SboxEngine
from scenewright.engines.sbox.folders import is_project_file
from scenewright.engines.sbox.hierarchy.scene_file import SceneFile
from scenewright.engines.sbox.values.kinds import KINDS, kind_of
from scenewright.errors import BadFile, InvalidArgument
from scenewright.scene.abilities.sbox_tools import SboxTools
from scenewright.scene.folding import refuse_folded
from scenewright.scene.masked_fields import refuse_masks
from scenewright.values import Json

_WITH_OBJECTS = (".scene", ".prefab")


@final
class SboxServerTools(SboxTools):
    def __init__(self, engine: SboxEngine) -> None:
        self._engine = engine
        self._project = engine.project
        self._files = engine.project.files
        self.editor_cameras = {}

    def read_json(self, path: str) -> Json:
        return JsonDocument(path, self._content(path)).data

    def write_json(self, path: str, text: str) -> None:
        has_objects = path.lower().endswith(_WITH_OBJECTS)
        document = SceneFile if has_objects else JsonDocument
        saved = document(path, self._content(path))
        try:
            given = document(path, text.encode(errors="replace")).data
        except BadFile as error:
            raise InvalidArgument(f"json was not written. As given, {str(error).partition(' Correct')[0]}") from None
        refuse_masks(given, "json")
        refuse_folded(given, "json")
        if not has_objects:
            self._write_resource(path, saved.data, given)
            return
        gaps = set(self._engine.scene(path).gaps())
        saved.data = given
        self._files.write(path, saved.to_bytes())
        if new := [gap for gap in self._engine.scene(path).gaps() if gap not in gaps]:
            raise InvalidArgument(f"json was not written, as a part of it cannot be read. {new[0]}")

    def _write_resource(self, path: str, saved: Json, given: Json) -> None:
        """Each changed value is checked as any other write is."""
        own = {key: value for key, value in given.items() if key.startswith("__")}
        data = self._files.edit(path, JsonDocument).data
        for key in saved.keys() - given.keys():
            if not key.startswith("__"):  # Without its version, the engine would upgrade the file again.
                del data[key]
        data.update(own)
        for key, value in given.items():
            if key not in own and (key not in saved or saved[key] != value):
                ResourceProperties(self._project, path, is_json=True).write(key, value)

    def _content(self, path: str) -> bytes:
        is_asset = self._project.assets.reference(path) and not is_project_file(path)
        if is_asset and kind_of(path).form in ("json", "unknown") and not self._files.is_folder(path):
            content = self._files.read(path)
            if kind_of(path).form == "json" or is_json(content):
                return content
        raise InvalidArgument(f"{path} is no scene, prefab or JSON resource. Use properties in place of json.")

    def asset_types(self) -> list[Mapping[str, Json]]:
        extensions: dict[str, list[str]] = {}
        for kind in KINDS:
            if name := kind.type or next(iter(kind.other_names), None):
                extensions.setdefault(name, []).extend(kind.extensions)
        own = self._project.classes.analysis.derived(catalogue.RESOURCE.__eq__)
        every = [*extensions.items(), *((each.name, [f".{each.extension}"]) for each in own if each.extension)]
        return [
            {
                "name": name,
                "extension": endings[0][1:],
                "allExtensions": [each[1:] for each in endings],
                "isGameResource": kind_of(endings[0]).form == "json" or extensions.get(name) != endings,
            }
            for name, endings in sorted(every)
        ]

    def is_input(self, path: str) -> bool:
        return kind_of(path).form in ("mesh", "opaque")
