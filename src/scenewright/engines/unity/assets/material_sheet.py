"""A material's saved colours, numbers and textures, as if each were a field of its own."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from scenewright.engines.unity import catalogue
from scenewright.engines.unity.assets.shaders import COLORS, FLOATS, INTS, TEXTURES, Shader, shader_of
from scenewright.engines.unity.catalogue import UnityClass
from scenewright.engines.unity.field_types import FieldType
from scenewright.engines.unity.fields.arrays import pack
from scenewright.engines.unity.fields.shapes import COMMON_STRUCTS, FLOAT, INT
from scenewright.engines.unity.project import Project
from scenewright.engines.unity.yaml.data import Raw, clone, list_in
from scenewright.engines.unity.yaml.document import Document
from scenewright.errors import InvalidArgument

SAVED = "m_SavedProperties"
SCALE, OFFSET = "_Scale", "_Offset"
"""After a texture's name, its tiling."""

_TYPES = {INTS: INT, FLOATS: FLOAT, COLORS: COMMON_STRUCTS["Color"]}
_MAIN = {COLORS: ("_BaseColor", "_Color"), TEXTURES: ("_BaseMap", "_BaseColorMap", "_MainTex")}
_COMMON_NAMES = {
    "smoothness": ("_Smoothness", "_Glossiness"),
    "normalMap": ("_BumpMap", "_NormalMap"),
    "emission": ("_EmissionColor", "_EmissiveColor"),
    "emissionColor": ("_EmissionColor", "_EmissiveColor"),
}


@dataclass(frozen=True, slots=True)
class Slot:
    key: str
    """The list that it is in."""
    members: dict[str, Raw]
    member: str
    type: FieldType


@dataclass(frozen=True)
class _MaterialClass(UnityClass):
    declared: Mapping[str, FieldType] = field(default_factory=dict)
    common_names: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @cached_property
    def fields(self) -> Mapping[str, FieldType]:
        return {**catalogue.required(self.name).fields, **self.declared}

    @cached_property
    def aliases(self) -> Mapping[str, tuple[str, ...]]:
        return {**catalogue.required(self.name).aliases, **self.common_names}


class MaterialSheet:
    """The `Holder` of a material. Make another after `add`, or after its shader has changed."""

    def __init__(self, project: Project, path: str, document: Document) -> None:
        self._project = project
        self._path = path
        self._document = document
        self.shader = shader_of(project, document.body.get("m_Shader"))
        self.slots = _slots(document.body.get(SAVED))
        declared = {name: slot.type for name, slot in self.slots.items()}
        self.known = _MaterialClass("Material", "UnityEngine", 21, ("Object",), None, "", declared, _names(self.shader))

    def label(self) -> str:
        return self._path

    def names(self) -> list[str]:
        return [*(name for name in self._document.body if name != SAVED), *self.slots]

    def get(self, name: str, default: Raw | None = None) -> Raw | None:
        slot = self.slots.get(name)
        return slot.members[slot.member] if slot else self._document.body.get(name, default)

    def put(self, name: str, old: Raw | None, new: Raw) -> None:
        body, slot = self.change(), self.slots.get(name)
        members, member = (slot.members, slot.member) if slot else (body, name)
        members[member] = pack(new)

    def is_overridden(self, path: str) -> bool:
        return False

    def change(self) -> dict[str, Raw]:
        return self._project.edit(self._path).change(self._document)

    def add(self, name: str, key: str, value: Raw) -> None:
        """Save one more property, in its place by name."""
        saved = self.change().setdefault(SAVED, {"serializedVersion": "3", TEXTURES: [], FLOATS: [], COLORS: []})
        if not isinstance(saved, dict) or saved.get("serializedVersion") != "3":
            raise InvalidArgument(f"{self._path} is too old a material to gain {name}. Save it once in Unity.")
        entries = list_in(saved, key if key in saved else FLOATS if key == INTS else key)
        entries.insert(sum(next(iter(entry), "") < name for entry in entries), {name: clone(value)})


def _names(shader: Shader) -> dict[str, tuple[str, ...]]:
    """What the scripting API and the inspector call them. A material keeps the values of its earlier shaders too."""
    color, texture = ((shader.main[key],) if key in shader.main else _MAIN[key] for key in (COLORS, TEXTURES))
    names = _COMMON_NAMES | dict.fromkeys(("color", "mainColor", "baseColor"), color)
    names |= dict.fromkeys(("mainTexture", "texture", "baseMap"), texture)
    if shader.properties:
        names = {name: tuple(each for each in meant if each in shader.properties) for name, meant in names.items()}
    return names | {f"mainTexture{part[1:]}": tuple(each + part for each in texture) for part in (SCALE, OFFSET)}


def _slots(saved: Raw) -> dict[str, Slot]:
    slots = {}
    for key in (COLORS, FLOATS, INTS, TEXTURES) if isinstance(saved, dict) else ():
        entries = saved.get(key) or ()
        # Before 2017 an entry was `first` and `second`, and before 5.5 each stood under a repeated `data` key.
        for entry in entries.values() if isinstance(entries, dict) else entries:
            if not isinstance(entry, dict) or not entry:
                continue
            is_pair = isinstance(entry.get("first"), dict) and "second" in entry
            name, member = (str(entry["first"].get("name")), "second") if is_pair else (next(iter(entry)),) * 2
            if key != TEXTURES:
                slots[name] = Slot(key, entry, member, _TYPES[key])
            elif isinstance(texture := entry[member], dict) and {"m_Texture", "m_Scale", "m_Offset"} <= texture.keys():
                slots[name] = Slot(key, texture, "m_Texture", FieldType("reference", "Texture"))
                for part in (SCALE, OFFSET):
                    slots[name + part] = Slot(key, texture, f"m{part}", COMMON_STRUCTS["Vector2"])
    return slots
