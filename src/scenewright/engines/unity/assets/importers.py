"""An imported file's settings, with those that the inspector shows as one kept in step."""

from collections.abc import Sequence
from contextlib import suppress

from scenewright.engines.unity.assets.meta import MetaFile, importer_settings
from scenewright.engines.unity.fields.asset_holders import importer_properties
from scenewright.engines.unity.project import Project
from scenewright.engines.unity.sprites.importing import make_sprite
from scenewright.engines.unity.sprites.sheet import SPRITE_TYPE
from scenewright.errors import NotFound
from scenewright.scene.properties import plain_name
from scenewright.scene.records import Change, Field
from scenewright.values import Json


class ImportSettings:
    def __init__(self, project: Project, path: str) -> None:
        self._project = project
        self._path = path
        self._properties = importer_properties(project, path)
        self.edit_list = self._properties.edit_list

    def fields(self) -> Sequence[Field]:
        return self._properties.fields()

    def read(self, property: str) -> Field:
        return self._properties.read("wrapModeU" if self._is_wrap_mode(property) else property)

    def write(self, property: str, value: Json, value_type: str | None) -> Change:
        write = self._properties.write
        if self._is_wrap_mode(property):
            for axis in "VW":
                write(f"textureSettings.wrap{axis}", value, value_type)
            property = "wrapModeU"
        change = write(property, value, value_type)
        if change.new.value != change.old.value:
            with suppress(NotFound):  # An older .meta lacks the second of a pair.
                self._follow(change.new)
        return change

    def _follow(self, changed: Field) -> None:
        if changed.name == "maxTextureSize":
            # The importer reads the default platform's, which comes first.
            self._properties.write("platformSettings[0].maxTextureSize", changed.value, None)
        meta = f"{self._path}.meta"
        settings = importer_settings(self._project.files.load(meta, MetaFile).data)
        if (
            changed.name == "textureType"
            and settings["textureType"] == SPRITE_TYPE
            and settings.get("spriteMode") == "0"
        ):
            make_sprite(importer_settings(self._project.files.edit(meta, MetaFile).data))

    def _is_wrap_mode(self, property: str) -> bool:
        return plain_name(property) == "wrapmode" and self._properties.serialized_name("wrapModeU") is not None
