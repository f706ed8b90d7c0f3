"""The materials and textures that a model names. It is searched, not parsed: its meshes are nearly all of it."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from scenewright.errors import BadFile
from scenewright.formats.faults import LFS_POINTER
from scenewright.regexes import regex

_BINARY_FBX = b"Kaydara FBX Binary"
_BINARY_MATERIAL = regex(rb"([^\0]*)\0\x01Material")
_BINARY_TEXTURE = regex(rb"(?:RelativeFilename|FileName)S(.{4})", re.S)
_IN_TEXT = {
    ".fbx": (rb'Material::([^"]*)"', rb'(?:RelativeFilename|FileName): *"([^"]+)"'),
    ".obj": (rb"usemtl[ \t]+([^\r\n]*\S)", None),
    ".dae": (rb'<material [^>]*name="([^"]*)"', rb"<init_from>\s*(?:<ref>)?([^<]+\.\w+)\s*<"),
    ".glb": (None, rb'"uri"\s*:\s*"(?!data:)([^"]+)"'),
    ".gltf": (None, None),
}


class ModelNames(NamedTuple):
    materials: list[str]
    textures: list[str]


def can_be_searched(path: str) -> bool:
    return path.lower().endswith(tuple(_IN_TEXT))


def in_model(path: str, content: bytes) -> ModelNames:
    extension = path[path.rfind(".") :].lower()
    if content.startswith(LFS_POINTER):
        raise BadFile("a Git LFS pointer: run `git lfs pull`")
    if content.startswith(_BINARY_FBX):
        ends = (found.end() for found in re.finditer(rb"\0\x01Material", content))
        materials = [name for end in ends for name in _BINARY_MATERIAL.findall(content, max(end - 300, 0), end)[-1:]]
        spans = ((found.end(), int.from_bytes(found[1], "little")) for found in _BINARY_TEXTURE.finditer(content))
        textures = [content[start : start + size] for start, size in spans if size < 1000]
    else:
        materials, textures = (re.findall(each, content) if each else [] for each in _IN_TEXT[extension])
    files = {each.decode(errors="replace") for each in textures if each}
    return ModelNames(
        sorted({each.decode(errors="replace") for each in materials}),
        sorted(files if extension == ".fbx" else map(unquote, files)),
    )
