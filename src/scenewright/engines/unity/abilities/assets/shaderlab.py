"""The Properties block and the keywords of a .shader file."""

import re
from pathlib import PurePosixPath

from scenewright.engines.unity.abilities.assets.shader_model import LIST_OF_KIND, USUAL_MAIN, Shader, ShaderProperty
from scenewright.formats.text import decoded
from scenewright.regexes import regex

_TEXT = r'"(?:[^"\\\n]|\\.)*+"'
_COMMENT = regex(rf"({_TEXT})|//[^\n]*|/\*.*?\*/", re.S)
_NAME = regex(r'\bShader\s*"([^"\n]+)"', re.I)
_BLOCK = regex(rf"\bProperties\s*\{{((?:{_TEXT}|\[[^\]]*+\]|\{{[^{{}}]*+\}}|[^{{}}])*+)\}}", re.I)
_PROPERTY = regex(
    rf"((?:\[[^\]]*+\]\s*)*+)\b(\w++)\s*\(\s*({_TEXT})\s*,\s*(\w+)[^=]*+=\s*(\([^)]*\)|[-+.0-9]*(?:e-?[0-9]+)?)"
)
_DRAWER = regex(r"\[\s*(?:Material)?(Toggle|ToggleOff|KeywordEnum)(?:Drawer)?\s*(?:\(([^)]*)\))?\s*\]")
_FEATURES = regex(r"#pragma[ \t]+shader_feature\w*([ \t\w]*)")


def parse_shaderlab(path: str, content: bytes) -> Shader:
    source = _COMMENT.sub(r"\1", decoded(content).text)
    name, block = _NAME.search(source), _BLOCK.search(source)
    is_read = bool(name and (block or not re.search(r"\bProperties\s*\{", source, re.I)))
    shader = Shader(name[1] if name else PurePosixPath(path).stem, is_read=is_read)
    for attributes, property, label, kind, default in _PROPERTY.findall(block[1] if block else ""):
        if kind.lower() in LIST_OF_KIND:
            declared = ShaderProperty(kind.lower(), default, _keywords(property, attributes))
            is_main = bool(re.search(r"\[\s*Main(Color|Texture)\s*\]", attributes))
            shader.declare(property, declared, is_main=is_main, label=label[1:-1])
    for key, usual in USUAL_MAIN.items():
        # A pipeline's shader, or a copy of one, keeps the usual name only for the lightmapper.
        is_superseded = shader.properties.keys() & {"_BaseColor" if usual == "_Color" else "_BaseMap"}
        if usual in shader.properties and shader.properties[usual].key == key and not is_superseded:
            shader.main.setdefault(key, usual)
    shader.features.update(word for line in _FEATURES.findall(source) for word in line.split() if word.strip("_"))
    return shader


def _keywords(property: str, attributes: str) -> tuple[str, ...]:
    """As Unity's MaterialPropertyDrawers name them."""
    drawer, argument = found.groups("") if (found := _DRAWER.search(attributes)) else ("", "")
    if drawer == "KeywordEnum":
        return tuple(f"{property}_{each.strip()}".replace(" ", "_").upper() for each in argument.split(","))
    if drawer == "Toggle":
        return "", argument.strip() or f"{property.upper()}_ON"
    return (argument.strip() or f"{property.upper()}_OFF", "") if drawer else ()
