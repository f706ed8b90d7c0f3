"""A material's colours, numbers and textures, as if each were a field of its own."""

from collections.abc import Iterator, Mapping
from dataclasses import field, replace
from functools import cache, cached_property, lru_cache

from scenewright.engines.unity import catalogue
from scenewright.engines.unity.abilities.assets.shader_model import COLORS, FLOATS, INTS, TEXTURES, Shader
from scenewright.engines.unity.abilities.assets.shaders import shader_of
from scenewright.engines.unity.catalogue import UnityClass
from scenewright.engines.unity.documents.data import Raw, clone, list_in
from scenewright.engines.unity.documents.document import Document, file_id_of
from scenewright.engines.unity.documents.file import UnityFile
from scenewright.engines.unity.index.kinds import MODELS
from scenewright.engines.unity.project import Project
from scenewright.engines.unity.values.arrays import pack
from scenewright.engines.unity.values.field_types import FieldType
from scenewright.engines.unity.values.shapes import COMMON_STRUCTS, FLOAT, INT
from scenewright.errors import InvalidArgument, ToolError
from scenewright.frozen import frozen
from scenewright.scene.properties import plain_name

SAVED, PARENT = "m_SavedProperties", "m_Parent"
SCALE, OFFSET = "_Scale", "_Offset"
"""After a texture's name, its tiling."""
OVERRIDE_BITS = {"m_LightmapFlags": 2, "m_EnableInstancingVariants": 4, "m_DoubleSidedGI": 8, "m_CustomRenderQueue": 16}
"""A variant saves these settings always, but takes its parent's unless their bit is set."""

_OVERRIDDEN = "m_ModifiedSerializedProperties"
_TYPES = {INTS: INT, FLOATS: FLOAT, COLORS: COMMON_STRUCTS["Color"]}
_MAIN = {
    COLORS: ("_BaseColor", "_UnlitColor", "_Color", "_TintColor", "_Tint", "_MainColor", "_FaceColor"),
    TEXTURES: ("_BaseMap", "_BaseColorMap", "_MainTex", "_MainTexture"),
}
_COLOR_NAMES, _TEXTURE_NAMES = ("color", "mainColor", "baseColor"), ("mainTexture", "texture", "baseMap")
_COMMON_NAMES = {
    "smoothness": ("_Smoothness", "_Glossiness"),
    "normalMap": ("_BumpMap", "_NormalMap"),
    "emission": ("_EmissiveColor", "_EmissionColor"),
    "emissionColor": ("_EmissiveColor", "_EmissionColor"),
}
_MOST_PARENTS = 64


@frozen
class Slot:
    name: str
    """The shader's property, of which a texture's tiling is a part."""
    key: str
    """The list that it is in."""
    whole: Raw
    members: dict[str, Raw]
    member: str
    type: FieldType
    source: str | None = None
    """None if this material saves it. Else the path of the parent that does, or empty for the shader's default."""


@frozen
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
    """The `Holder` of a material. Make another after `add`, or after its shader or parent has changed."""

    def __init__(self, project: Project, path: str, document: Document, children: tuple[Document, ...] = ()) -> None:
        self._project = project
        self._path = path
        self._document = document
        self.is_variant = bool(file_id_of(document.body.get(PARENT)))
        self.parent = self._read_parent((*children, document)) if self.is_variant else None
        self.has_unread_parent: bool = self.parent.has_unread_parent if self.parent else self.is_variant
        self.shader: Shader = self.parent.shader if self.parent else shader_of(project, document.body.get("m_Shader"))
        self.locks: dict[str, str] = {}
        """The properties that its parents keep it from overriding, each with that parent's path."""
        if self.parent:
            locked = str(self.parent.get("m_LockedProperties", "")).split()
            self.locks = dict.fromkeys(locked, self.parent.label()) | self.parent.locks
        self.slots: dict[str, Slot] = self._all_slots()
        declared = {name: slot.type for name, slot in self.slots.items()}
        self.known = _MaterialClass("Material", "UnityEngine", 21, ("Object",), None, "", declared, self._names())

    def label(self) -> str:
        return self._path

    def names(self) -> list[str]:
        return [*(name for name in self._document.body if name != SAVED), *self.slots]

    def get(self, name: str, default: Raw | None = None) -> Raw | None:
        if slot := self.slots.get(name):
            return slot.members[slot.member]
        if self.parent and self.inherited_from(name):
            return self.parent.get(name, default)
        return self._document.body.get(name, default)

    def put(self, name: str, old: Raw | None, new: Raw) -> None:
        body, slot = self.change(), self.slots.get(name)
        if slot and slot.name in self.locks:
            raise InvalidArgument(f"Its parent {self.locks[slot.name]} locks {slot.name}, so change it there.")
        if slot and slot.source is not None:
            self.add(slot.name, slot.key, slot.whole)
            slot = self.slots[name]
        if self.is_variant and name in OVERRIDE_BITS:
            body[_OVERRIDDEN] = str(self._override_bits() | OVERRIDE_BITS[name])
        members, member = (slot.members, slot.member) if slot else (body, name)
        members[member] = pack(new)

    def inherited_from(self, name: str) -> str:
        """The path of the parent that gives a value, if one does."""
        if slot := self.slots.get(name):
            return slot.source or ""
        is_inherited = name == "m_Shader" or (name in OVERRIDE_BITS and not self._override_bits() & OVERRIDE_BITS[name])
        return (self.parent.inherited_from(name) or self.parent.label()) if self.parent and is_inherited else ""

    def is_leftover(self, name: str) -> bool:
        """Whether it is saved, as a material keeps the values of its earlier shaders, but is not drawn with."""
        return name in self.slots and self.shader.ignores(self.slots[name].name)

    def change(self) -> dict[str, Raw]:
        return self._project.edit(self._path).change(self._document)

    def add(self, name: str, key: str, value: Raw) -> None:
        """Save one more property, in its place by name."""
        saved = self.change().setdefault(SAVED, {"serializedVersion": "3", TEXTURES: [], FLOATS: [], COLORS: []})
        if not isinstance(saved, dict) or saved.get("serializedVersion") != "3":
            raise InvalidArgument(f"{self._path} is too old a material to gain {name}. Save it once in Unity.")
        key = FLOATS if key == INTS and key not in saved else key
        entries, entry = list_in(saved, key), {name: clone(value)}
        entries.insert(sum(next(iter(each), "") < name for each in entries), entry)
        self.slots |= _slots_of(name, key, entry, name)

    def _override_bits(self) -> int:
        bits = str(self._document.body.get(_OVERRIDDEN))
        return int(bits) if bits.isdecimal() else 0

    def _read_parent(self, children: tuple[Document, ...]) -> "MaterialSheet | None":
        """None for one that is missing, is part of a model or of the editor, or leads in a circle."""
        saved = self._document.body[PARENT]
        path = self._project.index.path_of(str(saved["guid"])) if "guid" in saved else self._path
        if not path or path.lower().endswith(MODELS) or len(children) > _MOST_PARENTS:
            return None
        try:
            parent = self._project.files.load(path, UnityFile).documents.get(file_id_of(saved))
        except ToolError:
            return None
        if parent is None or parent.class_name != "Material" or any(parent is each for each in children):
            return None
        return MaterialSheet(self._project, path, parent, children)

    def _all_slots(self) -> dict[str, Slot]:
        slots: dict[str, Slot] = {}
        for name, key, entry, member in _entries(self._document.body.get(SAVED)):
            # An earlier shader may have had a property of the same name and another kind.
            declared = self.shader.properties.get(name)
            is_its_kind = not declared or declared.key == key or (key, declared.key) == (FLOATS, INTS)
            if is_its_kind and name not in self.locks:
                slots |= _slots_of(name, key, entry, member)
        if self.parent:
            for name, slot in self.parent.slots.items():
                source = self.parent.label() if slot.source is None else slot.source
                slots.setdefault(name, replace(slot, source=source))
        elif not self.is_variant:
            for name, declared in self.shader.properties.items():
                if name not in slots and not declared.is_optional:
                    defaults = _slots_of(name, declared.key, {name: declared.new_value()}, name)
                    slots |= {part: replace(slot, source="") for part, slot in defaults.items()}
        return slots

    def _names(self) -> dict[str, tuple[str, ...]]:
        """What the scripting API and the inspector call them."""
        shader = self.shader
        color, texture = ((shader.main[key],) if key in shader.main else _MAIN[key] for key in (COLORS, TEXTURES))
        names = _COMMON_NAMES | dict.fromkeys(_COLOR_NAMES, color)
        names |= dict.fromkeys(_TEXTURE_NAMES, texture)
        if "_GlossMapScale" in shader.properties and self._takes_smoothness_from_a_map():
            names["smoothness"] = ("_Smoothness", "_GlossMapScale")
        if shader.is_read:
            live = shader.properties.keys() - filter(shader.ignores, shader.properties)
            names = {name: tuple(each for each in meant if each in live) for name, meant in names.items()}
        tilings = {f"mainTexture{part[1:]}": part for part in (SCALE, OFFSET)}
        return names | {name: tuple(each + part for each in names["texture"]) for name, part in tilings.items()}

    def _takes_smoothness_from_a_map(self) -> bool:
        maps = (name for name in ("_MetallicGlossMap", "_SpecGlossMap") if name in self.shader.properties)
        return self.get("_SmoothnessTextureChannel") == "1" or any(file_id_of(self.get(name)) for name in maps)


def may_have(project: Project, material: Document, property: str) -> bool:
    """False only if no property of the material goes by this name. It is far quicker than a sheet."""
    wanted = plain_name(property)
    stem = wanted.removesuffix(plain_name(SCALE)).removesuffix(plain_name(OFFSET))
    if not stem.isascii() or stem in material.text.replace(" ", "").replace("_", "").lower() or stem in _aliases():
        return True
    if file_id_of(material.get(PARENT)):
        return True
    shader = shader_of(project, material.get("m_Shader") or "")
    return any(stem in name for name in _plain_names((*shader.properties, *shader.labels)))


@cache
def _aliases() -> str:
    names = (*catalogue.required("Material").aliases, *_COMMON_NAMES, *_COLOR_NAMES, *_TEXTURE_NAMES)
    return " ".join(map(plain_name, names))


@lru_cache(256)
def _plain_names(names: tuple[str, ...]) -> list[str]:
    return list(map(plain_name, names))


def _entries(saved: Raw) -> Iterator[tuple[str, str, dict[str, Raw], str]]:
    """Each saved property's name and list, and the map and key that hold its value."""
    for key in (COLORS, FLOATS, INTS, TEXTURES) if isinstance(saved, dict) else ():
        entries = saved.get(key) or ()
        # Before 2017 an entry was `first` and `second`, and before 5.5 each stood under a repeated `data` key.
        for entry in entries.values() if isinstance(entries, dict) else entries:
            if not isinstance(entry, dict) or not entry:
                continue
            is_pair = isinstance(entry.get("first"), dict) and "second" in entry
            name, member = (str(entry["first"].get("name")), "second") if is_pair else (next(iter(entry)),) * 2
            yield name, key, entry, member


def _slots_of(name: str, key: str, entry: dict[str, Raw], member: str) -> dict[str, Slot]:
    whole = entry[member]
    if key != TEXTURES:
        return {name: Slot(name, key, whole, entry, member, _TYPES[key])}
    if not isinstance(whole, dict) or not {"m_Texture", "m_Scale", "m_Offset"} <= whole.keys():
        return {}
    pair = COMMON_STRUCTS["Vector2"]
    tiling = {name + part: Slot(name, key, whole, whole, f"m{part}", pair) for part in (SCALE, OFFSET)}
    return {name: Slot(name, key, whole, whole, "m_Texture", FieldType("reference", "Texture")), **tiling}
