"""The materials of a .mtl file."""

import math
from dataclasses import replace

from scenewright.formats.faults import Corrupt, reading
from scenewright.formats.models.model import Material, Rgb, Texture
from scenewright.formats.models.obj.tree import statements
from scenewright.regexes import regex

_USES = {
    "map_kd": "DiffuseColor",
    "map_ke": "EmissiveColor",
    "map_ks": "SpecularColor",
    "map_d": "TransparentColor",
    "map_bump": "Bump",
    "bump": "Bump",
    "norm": "NormalMap",
}
_MAP_OPTIONS = regex(r"(?:-(?:imfchan|type)\s+\w+\s+|-[a-z]+\s+(?:(?:[-+.\d]+|on|off)\s+)+)*+")


def read_material_library(data: bytes, name: str) -> tuple[Material, ...]:
    materials: list[Material] = []
    with reading(data, name, "material library"):
        for line in statements(data).decode(errors="replace").split("\n"):
            keyword, rest = [*line.strip().split(maxsplit=1), "", ""][:2]
            if keyword == "newmtl":
                materials.append(Material(rest))
            elif materials:
                materials[-1] = _with(materials[-1], keyword.lower(), rest)
    return tuple(materials)


def _with(material: Material, keyword: str, rest: str) -> Material:
    match keyword:
        case "kd":
            return replace(material, color=_numbers(rest))
        case "ke":
            return replace(material, emission=_numbers(rest))
        case "d":
            return replace(material, opacity=_numbers(rest.removeprefix("-halo"))[0])
        case _ if keyword in _USES and rest:
            texture = Texture(_USES[keyword], _MAP_OPTIONS.sub("", rest, count=1).replace("\\", "/"))
            return replace(material, textures=(*(old for old in material.textures if old.use != texture.use), texture))
    return material


def _numbers(text: str) -> Rgb:
    """Three numbers; one stands for all three."""
    try:
        red, green, blue = map(float, (text.partition("#")[0].split() * 3)[:3])
    except ValueError:
        red = green = blue = math.nan
    if not math.isfinite(red + green + blue):
        raise Corrupt(f"{text[:40]!r} is not a number or colour")
    return red, green, blue
