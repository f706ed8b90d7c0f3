"""An imported file's settings, with those that the inspector shows as one kept in step."""

from collections.abc import Sequence
from contextlib import suppress

from scenewright.engines.unity.fields.asset_holders import importer_properties
from scenewright.engines.unity.project import Project
from scenewright.errors import NotFound
from scenewright.scene.properties import plain_name
from scenewright.scene.records import Change, Field
from scenewright.values import Json

_SPRITE, _SINGLE = 8, 1


class ImportSettings:
    def __init__(self, project: Project, path: str) -> None:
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
        is_sprite = changed.name == "textureType" and changed.kind == "enum" and changed.value["value"] == _SPRITE
        if is_sprite and self._properties.read("spriteMode").value["value"] == 0:
            self._properties.write("spriteMode", _SINGLE, None)

    def _is_wrap_mode(self, property: str) -> bool:
        return plain_name(property) == "wrapmode" and self._properties.serialized_name("wrapModeU") is not None
