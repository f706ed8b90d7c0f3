"""Curves and gradients: the short forms that a write takes, and the order that the engine needs their keys in."""

from collections.abc import Mapping
from dataclasses import replace

from scenewright.engines.sbox.values.field_types import FieldType
from scenewright.errors import InvalidArgument
from scenewright.values import Json
from scenewright.values.scalars import quoted
from scenewright.values.vectors import to_finite

_RANGES, _WHOLE = ("rangex", "rangey"), "0,1"


def curve_type(type: FieldType, saved: Json) -> FieldType:
    """A curve is saved as its list of frames, or with ranges as an object."""
    return replace(type, kind="list") if isinstance(saved, list) else replace(type, kind="struct", item=None)


def as_object(saved: Json) -> Json:
    return saved if isinstance(saved, dict) else {"frames": saved if isinstance(saved, list) else []}


def given_curve(value: Json) -> Json:
    """As an object with frames. Points are `[time, value]` in real units, and are joined by straight lines."""
    if isinstance(value, Mapping):
        return value
    if isinstance(value, list) and all(isinstance(each, Mapping) for each in value):
        return {**dict.fromkeys(_RANGES, _WHOLE), "frames": value}
    points = value if isinstance(value, list) else [[0.5, value]]
    if not all(isinstance(each, list) and len(each) == 2 for each in points):
        raise InvalidArgument(f"A Curve is a number, [[time, value], ...] or frames as read, not {quoted(value)}.")
    axes = [[to_finite(number) for number in axis] for axis in zip(*points, strict=True)]
    ranges = [(min(0, *axis), max(1, *axis)) for axis in axes]
    xs, ys = ([(each - low) / (high - low) for each in axis] for axis, (low, high) in zip(axes, ranges, strict=True))
    frames = [{"x": x, "y": y, "in": 0, "out": 0, "mode": "Linear"} for x, y in zip(xs, ys, strict=True)]
    return {**dict(zip(_RANGES, map(list, ranges), strict=True)), "frames": frames}


def saved_curve(curve: Mapping[str, Json]) -> Json:
    """The engine leaves out a range of 0 to 1."""
    if not curve["frames"]:
        raise InvalidArgument("A Curve needs at least one frame. For a flat one, give a number.")
    frames = sorted(curve["frames"], key=lambda frame: frame.get("x", 0))
    ranges = {key: curve[key] for key in _RANGES if curve.get(key, _WHOLE) != _WHOLE}
    return ranges | {"frames": frames} if ranges else frames


def given_gradient(value: Json) -> Json:
    """One colour, or a list of colours at even steps, replaces all the keys."""
    if isinstance(value, Mapping):
        return value
    if isinstance(value, list) and value and all(isinstance(each, Mapping) and "t" in each for each in value):
        return {"color": value}
    colors = value if isinstance(value, list) and not all(isinstance(each, int | float) for each in value) else [value]
    steps = len(colors) - 1
    return {"color": [{"t": at / steps if steps else 0.5, "c": each} for at, each in enumerate(colors)], "alpha": []}


def saved_gradient(gradient: Mapping[str, Json]) -> Json:
    keys = {name: gradient[name] for name in ("color", "alpha") if gradient.get(name)}
    if not all(0 <= key.get("t", 0) <= 1 for listed in keys.values() for key in listed):
        raise InvalidArgument("A Gradient's key has a t from 0 to 1.")
    return {**gradient, **{name: sorted(listed, key=lambda key: key.get("t", 0)) for name, listed in keys.items()}}
