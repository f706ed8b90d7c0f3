"""What a shader declares, whichever source that was read from."""

import re
from dataclasses import dataclass, field

from scenewright.engines.unity.documents.data import Flow, Raw, reference
from scenewright.engines.unity.documents.writer import spell_float
from scenewright.frozen import frozen
from scenewright.regexes import regex

URP, HDRP = "Universal Render Pipeline/", "HDRP/"
TEXTURES, INTS, FLOATS, COLORS = "m_TexEnvs", "m_Ints", "m_Floats", "m_Colors"
LIST_OF_KIND = {
    **dict.fromkeys(("texture", "texture2d", "reference", "cubemap"), TEXTURES),
    **dict.fromkeys(("2d", "3d", "cube", "2darray", "cubearray", "any", "rect"), TEXTURES),
    # ShaderLab's old `Int` is a float.
    **dict.fromkeys(("float", "range", "int"), FLOATS),
    **dict.fromkeys(("color", "vector", "vector4"), COLORS),
    "integer": INTS,
}
USUAL_MAIN = {COLORS: "_Color", TEXTURES: "_MainTex"}
"""What `Material.color` and `mainTexture` mean where a shader marks no property as its main one."""

_NUMBER = regex(r"-?(?:[0-9]{1,20}\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9](?![0-9]))?")
_OBSOLETE = {URP: {"_Glossiness", "_GlossMapScale", "_GlossyReflections"}, HDRP: {"_EmissionColor"}}


@frozen
class ShaderProperty:
    kind: str
    """A key of `LIST_OF_KIND`."""
    default: str = ""
    """Its numbers, as ShaderLab spells them."""
    keywords: tuple[str, ...] = ()
    """For each of its values from 0, the keyword that the inspector turns on, if any."""
    is_optional: bool = False
    """Whether only some versions or settings of the shader have it."""

    @property
    def key(self) -> str:
        """Its list in a material."""
        return LIST_OF_KIND[self.kind]

    def new_value(self) -> Raw:
        if self.key == TEXTURES:
            return {"m_Texture": reference(), "m_Scale": Flow(x="1", y="1"), "m_Offset": Flow(x="0", y="0")}
        numbers = [spell_float(float(number)) for number in _NUMBER.findall(self.default)]
        if self.key == COLORS:
            return Flow(zip("rgba", [*(numbers or "000"), "1", "1", "1"], strict=False))
        return numbers[0] if numbers else "0"


@dataclass(frozen=True)
class Shader:
    name: str | None
    properties: dict[str, ShaderProperty] = field(default_factory=dict)
    main: dict[str, str] = field(default_factory=dict)
    """The main colour and texture, by their list."""
    features: set[str] = field(default_factory=set)
    """The keywords that a material can turn on."""
    labels: dict[str, str] = field(default_factory=dict)
    """Properties by the names that the inspector shows."""
    is_read: bool = True
    """False if nothing is known of its properties."""
    others: re.Pattern[str] | None = None
    """The names of properties that it may have beyond these."""

    def declare(self, name: str, property: ShaderProperty, *, is_main: bool = False, label: str = "") -> None:
        self.properties[name] = property
        if is_main:
            self.main.setdefault(property.key, name)
        if label:
            self.labels.setdefault(label, name)

    @property
    def twins(self) -> dict[str, str]:
        """A pipeline draws with its main colour and texture, and keeps copies for the lightmapper. By the copy."""
        if not (self.name or "").startswith((URP, HDRP)):
            return {}
        pairs = ((USUAL_MAIN[key], name) for key, name in self.main.items() if key in USUAL_MAIN)
        return {copy: name for copy, name in pairs if copy != name and copy in self.properties}

    def ignores(self, name: str) -> bool:
        """Whether it is sure not to draw with a property."""
        if name not in self.properties:
            return self.is_read and not (self.others and self.others.fullmatch(name))
        pipelines = (each for each in _OBSOLETE if (self.name or "").startswith(each))
        return name in self.twins or any(name in _OBSOLETE[each] for each in pipelines if self.twins)
