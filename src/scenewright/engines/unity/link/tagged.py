"""What the package's `Tagged` makes of a C# value, as the JSON of a result."""

import base64
import json
import math
import re
from typing import TYPE_CHECKING, Any

from scenewright.engines.unity import space
from scenewright.regexes import regex
from scenewright.scene.lookup import path_of
from scenewright.toolkit.result import Result
from scenewright.values import Json, Rotation

if TYPE_CHECKING:
    from scenewright.engines.unity.link.link import UnityLink

_BACKING_FIELD = regex(r"<(.+)>k__BackingField")


def json_name(member: str) -> str:
    """A member's name as .NET's JSON libraries write it in camel case: `URLPath` is `urlPath`."""
    return re.sub(r"^[A-Z]+(?![a-z])|^[A-Z]", lambda found: found[0].lower(), member)


def as_result(link: "UnityLink", tagged: Any) -> Result:
    """What a tool returned."""
    match tagged:
        case None:
            return Result()
        case str():
            return Result.text(tagged)
        case ["parts", parts]:
            return Result(tuple(each for part in parts for each in as_result(link, part).parts))
        case ["picture", width, height, pixels]:
            from PIL import Image  # Slow to import.

            return Result.image(Image.frombytes("RGB", (width, height), base64.b64decode(pixels), "raw", "RGB", 0, -1))
    return Result.json(as_json(link, tagged))


def as_json(link: "UnityLink | None", tagged: Any, *, as_fields: bool = False) -> Json:
    """With `as_fields`, members keep their names and none is left out. Otherwise the value fits its output schema."""

    def plain(each: Any) -> Json:
        return as_json(link, each, as_fields=as_fields)

    match tagged:
        case ["number", text]:
            if not math.isfinite(float(text)):
                return text if as_fields else None
            return int(text) if text.lstrip("-").isdigit() else float(text)
        case ["axes", "Quaternion", axes]:
            return space.spell(space.to_angles(Rotation(*(float(text) for _, text in axes))))
        case ["axes", name, axes]:
            return dict(zip("rgba" if name == "Color" else "xyzw", map(plain, axes), strict=False))
        case ["json", text]:
            return json.loads(text)
        case ["list", items, is_cut]:
            return [*map(plain, items), *["(and more)"] * is_cut]
        case ["map", entries, is_cut]:
            return {key: plain(value) for key, value in entries} | ({"(and more)": None} if is_cut else {})
        case ["record", members] if as_fields:
            return {_BACKING_FIELD.sub(r"\1", name): plain(value) for name, _, value in members}
        case ["record", members]:
            named = ((key or json_name(name), plain(value)) for name, key, value in members)
            return {name: value for name, value in named if value is not None}
        case ["object", kind, name, path, handle]:
            return {"type": kind, "name": name} | _place(link, path, handle)
    return tagged


def _place(link: "UnityLink | None", path: str | None, handle: int) -> dict[str, Json]:
    scene = link.scene(path) if link and path else None
    if scene is None or not scene.view.exists(handle):
        return {}
    owner = scene.ids.of(scene.view.owner(handle))
    keys: dict[str, Json] = {"id": scene.ids.of(handle), "path": path_of(scene, owner)}
    return keys if keys["id"] == owner else keys | {"gameObject": owner}
