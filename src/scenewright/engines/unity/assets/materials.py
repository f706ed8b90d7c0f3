"""A material's properties by name."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from scenewright.engines.unity.assets.material_rules import URP_TWINS, follow
from scenewright.engines.unity.assets.material_sheet import OFFSET, SCALE, MaterialSheet
from scenewright.engines.unity.assets.shaders import LIST_OF_KIND, TEXTURES, URP, find_shader, new_value
from scenewright.engines.unity.fields.asset_holders import properties_of
from scenewright.engines.unity.fields.properties import Properties
from scenewright.engines.unity.project import Project
from scenewright.engines.unity.yaml.data import clone
from scenewright.engines.unity.yaml.document import Document, file_id_of
from scenewright.errors import InvalidArgument, NotFound, suggest
from scenewright.scene.properties import match_member, parse_property
from scenewright.scene.records import Change, Field
from scenewright.values import Json

_BOOKKEEPING = ("m_ModifiedSerializedProperties", "m_LockedProperties", "m_BuildTextureStacks", "m_AllowLocking")
_UNTILED = {SCALE: {"x": 1, "y": 1}, OFFSET: {"x": 0, "y": 0}}


class MaterialProperties:
    def __init__(self, project: Project, path: str, document: Document) -> None:
        self._project = project
        self._path = path
        self._document = document
        self._look()

    def _look(self) -> None:
        self.sheet = MaterialSheet(self._project, self._path, self._document)
        self._properties: Properties = properties_of(self._project, self.sheet, self._path)
        self.edit_list = self._properties.edit_list

    def fields(self) -> Sequence[Field]:
        return [self._described(each) for each in self._properties.fields()]

    def read(self, property: str) -> Field:
        return self._described(self._properties.read(property))

    def write(self, property: str, value: Json, value_type: str | None) -> Change:
        name = self._saved_name(property, value_type)
        if name == "m_Shader":
            return self._write_shader(value)
        change = self._properties.write(property, value, None if name in self.sheet.slots else value_type)
        if change.new.value != change.old.value:
            follow(self.sheet, name)
            if self._is_unused(name) or ((self.sheet.shader.name or "").startswith(URP) and name in URP_TWINS.values()):
                self._project.warn(
                    f"{self.sheet.shader.name} does not draw with {name}. color and mainTexture suit any shader."
                )
        return change

    def complete(self) -> None:
        """Save the default of each property that the shader has and the material lacks, as Unity does."""
        if not file_id_of(self.sheet.get("m_Parent")):  # A variant saves only what it overrides.
            for name, (key, default) in self.sheet.shader.properties.items():
                if name not in self.sheet.slots:
                    self.sheet.add(name, key, default)
            self._look()

    def _write_shader(self, value: Json) -> Change:
        before = self.sheet
        if value in (None, "") and file_id_of(before.get("m_Shader")):
            raise InvalidArgument("A material needs a shader. Give its name, such as Standard, or its path.")
        if isinstance(value, str) and value:
            found = find_shader(self._project, value)
            value = {"guid": found["guid"], "fileID": found["fileID"], "referenceType": found["type"]}
        change = self._properties.write("m_Shader", value, None)
        if change.new.value != change.old.value:
            self._look()
            self.complete()
            # The colour and the texture stay, though another pipeline has other names for them.
            for key, name in self.sheet.shader.main.items():
                old_name = before.shader.main.get(key, name)
                for part in ("", SCALE, OFFSET) if key == TEXTURES else ("",):
                    if old_name + part in before.slots and name + part in self.sheet.slots:
                        self.sheet.put(name + part, None, clone(before.get(old_name + part)))
        return Change(change.old, self._described(change.new))

    def _saved_name(self, property: str, value_type: str | None) -> str:
        """The top-level name that a property is under. One that the shader has is saved first, if it was not."""
        given = str(parse_property(property)[0])
        declared, aliases = self.sheet.shader.properties, self.sheet.known.aliases
        # An exact name is never taken for a saved one that differs by an underscore.
        if given not in self.sheet.slots and given in declared:
            return self._added(given, *declared[given])
        meant = next((each for each in aliases.get(match_member(given, aliases) or "", ()) if each in declared), None)
        if meant and meant not in self.sheet.slots and given not in self.sheet.slots:
            return self._added(meant, *declared[meant])
        if name := self._properties.serialized_name(property):
            return name
        if name := match_member(given, declared):
            return self._added(name, *declared[name])
        if (key := LIST_OF_KIND.get((value_type or "").lower())) and given.isidentifier():
            return self._added(given, key, new_value(key))
        raise NotFound(
            f"{self._path} has no property '{given}'.{suggest(given, [*self.sheet.slots, *declared, *aliases])} "
            "asset_read lists them. To add one that its shader has, give its exact name and a valueType: Color, "
            "Vector4, float or Texture."
        )

    def _added(self, name: str, key: str, value: Json) -> str:
        self.sheet.add(name, key, value)
        self._look()
        return name

    def _is_unused(self, name: str) -> bool:
        """Whether it is left over from an earlier shader."""
        shader, slot = self.sheet.shader, self.sheet.slots.get(name)
        if slot is None or slot.member in ("m_Scale", "m_Offset"):
            return False
        return shader.is_complete and name not in shader.properties

    def _described(self, field: Field) -> Field:
        slot = self.sheet.slots.get(field.name)
        if field.name == "m_Shader" and isinstance(field.value, Mapping) and self.sheet.shader.name:
            return replace(field, notes={"shaderName": self.sheet.shader.name})
        is_untiled = slot is not None and field.value == _UNTILED.get(slot.member[1:])
        if field.name in _BOOKKEEPING or is_untiled:
            return replace(field, hidden=True)
        return replace(field, notes={"unusedByShader": True}) if self._is_unused(field.name) else field
