"""Reading saved values for drawing and physics, where what is malformed takes its default."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from scenewright.regexes import regex
from scenewright.render.items import WHITE, Array, Rgba
from scenewright.values import Json

_SEPARATORS = regex(r"[\s,\[\]]+")


def numbers(saved: Json, *default: float) -> Array:
    """Numbers from "1,2,3", "[1 2 3]", a list or a number. Those that it lacks are the default's."""
    parts = _SEPARATORS.split(saved.strip("[] ")) if isinstance(saved, str) else saved
    try:
        found = [float(part) for part in (parts if isinstance(parts, list) else [parts])][: len(default)]
    except (TypeError, ValueError, OverflowError):
        found = []
    return np.array([*found, *default[len(found) :]] if all(map(math.isfinite, found)) else default, float)


def number(saved: Json, default: float) -> float:
    return float(numbers(saved, default)[0])


def color(saved: Json, default: Rgba = WHITE) -> Rgba:
    red, green, blue, alpha = numbers(saved, *default).tolist()
    return red, green, blue, alpha


def members(saved: Json) -> Mapping[str, Json]:
    return saved if isinstance(saved, dict) else {}


def listed(saved: Json) -> list[Json]:
    return saved if isinstance(saved, list) else []


def model_nodes(node: Json, *classes: str) -> Iterator[Mapping[str, Json]]:
    """The enabled nodes of a .vmdl whose class starts with one of these, in order."""
    for child in map(members, listed(members(node).get("children"))):
        if child.get("disabled") is not True:
            if str(child.get("_class")).startswith(classes):
                yield child
            yield from model_nodes(child, *classes)
