"""The asset paths in a JSON or KeyValues file, found and replaced without parsing it."""

import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress

from scenewright.engines.sbox.assets import folded
from scenewright.engines.sbox.jsontext.spelling import Style

NOT_TEXT = frozenset(
    {
        *("png", "jpg", "jpeg", "tga", "psd", "exr", "hdr", "tif", "tiff", "webp", "gif", "svg", "ttf", "otf"),
        *("wav", "ogg", "mp3", "mp4", "webm", "fbx", "obj", "dmx", "smd", "gltf", "glb", "vpk", "blend"),
    }
)
# A string that ends in an extension. A model's `from` names a material inside its mesh file, and is no path.
_PATH = re.compile(rb'"(?<!from = ")([^"\n]{1,500}\.[A-Za-z]\w{0,19})"(?!\s*:)')


def may_refer(name: str) -> bool:
    return name.rpartition(".")[2].lower() not in NOT_TEXT and not name.endswith("_d")


def is_json(content: bytes) -> bool:
    return re.match(rb'(?:\xef\xbb\xbf)?\s*\{\s*["}]', content) is not None


def paths_in(_name: str, content: bytes) -> bytes:
    """As the engine compares them, each between line breaks. Some are only text that looks like a path."""
    escaped = is_json(content)
    found = {_meant(each, escaped) for each in set(_PATH.findall(content))}
    return "\n".join(["", *found, ""]).encode(errors="replace") if found else b""


def replaced(
    content: bytes, new_paths: Mapping[str, str], allows: Callable[[int, str], bool] = lambda _at, _old: True
) -> bytes:
    """`new_paths` is keyed as `paths_in` spells them. `allows` is asked about each that is found, by its place."""
    style = Style.of(content.decode(errors="replace")) if is_json(content) else None

    def replacement(found: re.Match[bytes]) -> bytes:
        new = new_paths.get(old := _meant(found[1], style is not None))
        if new is None or not allows(found.start(), old):
            return found[0]
        return (style.string(new) if style else f'"{new}"').encode()

    return _PATH.sub(replacement, content)


def _meant(saved: bytes, escaped: bool) -> str:
    text = saved.decode(errors="replace")
    if escaped and "\\" in text:
        with suppress(ValueError):
            text = json.loads(f'"{text}"')
    return re.sub("/+", "/", folded(text))
