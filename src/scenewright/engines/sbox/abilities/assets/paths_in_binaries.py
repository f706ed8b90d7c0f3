"""The assets that maps, meshes and compiled files name. They are searched, not parsed."""

from scenewright.engines.sbox.values.asset_paths import asset_type, folded
from scenewright.errors import BadFile
from scenewright.formats.faults import IS_LFS_POINTER, LFS_POINTER
from scenewright.formats.models.names import can_be_searched, in_model
from scenewright.regexes import regex

_EXTENSION = regex(rb'\.[A-Za-z]\w{1,19}(?=[\0"]|\\"|\\u0022)')
_AFTER_LENGTH = regex(rb"([\x06-\xff])\0\0\0(?=([^\0-\x1f]{6,255}))")
_BACKWARDS = regex(rb'(?:(?!2200u\\)[^\0-\x1f"]){1,300}')


def strings_in(_path: str, content: bytes) -> set[str]:
    """Those that end in an extension. Raises BadFile with a phrase that says why it cannot be searched."""
    if content.startswith(LFS_POINTER):
        raise BadFile(IS_LFS_POINTER)
    found = set()
    for extension in _EXTENSION.finditer(content):
        if name := _BACKWARDS.match(content[max(extension.start() - 300, 0) : extension.start()][::-1]):
            found.add(folded((name[0][::-1] + extension[0]).decode(errors="replace")))
    return found


def paths_in_blobs(_path: str, content: bytes) -> set[str]:
    """Those in a `_d` file, such as the models of painted clutter. Each stands after its length."""
    if content.startswith(LFS_POINTER):
        raise BadFile(IS_LFS_POINTER)
    texts = (rest[: size[0]].decode(errors="replace") for size, rest in _AFTER_LENGTH.findall(content))
    return {folded(text) for text in texts if asset_type(text)}


def materials_in(path: str, content: bytes) -> set[str]:
    """The materials that a mesh file asks for, each as the path that a model's remap would give it."""
    if not can_be_searched(path):
        return {name for name in strings_in(path, content) if name.endswith(".vmat")}
    return {folded(name).removesuffix(".vmat") + ".vmat" for name in in_model(path, content).materials}
