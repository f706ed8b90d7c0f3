"""A particle system's MinMaxCurve and MinMaxGradient: one value or a random one between two, fixed or changing."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from scenewright.engines.unity.documents.data import Raw
from scenewright.engines.unity.documents.numbers import whole
from scenewright.engines.unity.fields.api_names.gradients import is_gradient
from scenewright.engines.unity.fields.scalars import scalar_text
from scenewright.engines.unity.values.field_types import FieldType
from scenewright.errors import InvalidArgument
from scenewright.scene.properties import match_member
from scenewright.values import Json
from scenewright.values.scalars import quoted, to_float, unwrap

MODE = "minMaxState"
CONSTANT, CURVE, TWO_CURVES, TWO_CONSTANTS = range(4)
CURVE_MODES = FieldType(
    "enum", "ParticleSystemCurveMode", options={"Constant": 0, "Curve": 1, "TwoCurves": 2, "TwoConstants": 3}
)
COLOR, GRADIENT, TWO_COLORS, TWO_GRADIENTS, RANDOM_COLOR = range(5)
GRADIENT_MODES = FieldType(
    "enum",
    "ParticleSystemGradientMode",
    options={"Color": 0, "Gradient": 1, "TwoColors": 2, "TwoGradients": 3, "RandomColor": 4},
)
CURVE_MEMBERS = {
    **dict.fromkeys(("constant", "constantMax", "max", "curveMultiplier", "multiplier"), "scalar"),
    **dict.fromkeys(("constantMin", "min"), "minScalar"),
    **dict.fromkeys(("curve", "curveMax"), "maxCurve"),
    "curveMin": "minCurve",
    "mode": MODE,
}
GRADIENT_MEMBERS = {
    **dict.fromkeys(("color", "colorMax"), "maxColor"),
    "colorMin": "minColor",
    **dict.fromkeys(("gradient", "gradientMax"), "maxGradient"),
    "gradientMin": "minGradient",
    "mode": MODE,
}
_CURVE_FORMS = "a number, {min, max}, {curve: [{time, value}], multiplier} or {curveMin, curveMax, multiplier}"


def shown_curve(saved: Mapping[str, Json]) -> Json:
    mode, scalar = mode_of(saved), saved["scalar"]
    if mode == CONSTANT:
        return scalar
    if mode == TWO_CONSTANTS:
        return dict(zip(("min", "max"), _constants(saved), strict=True))
    curves = {"curve": "maxCurve"} if mode == CURVE else {"curveMin": "minCurve", "curveMax": "maxCurve"}
    return {name: shown_keys(saved[key]) for name, key in curves.items()} | {"multiplier": scalar}


def _constants(saved: Mapping[str, Json]) -> tuple[float, float]:
    """Unity 5 saved the two as flat curves that the scalar multiplies. A file keeps that until it is saved again."""
    if "minScalar" in saved:
        return saved["minScalar"], saved["scalar"]
    low, high = (next(iter(saved[key]["keys"]), {"value": 0})["value"] for key in ("minCurve", "maxCurve"))
    return float(f"{low * saved['scalar']:.6g}"), float(f"{high * saved['scalar']:.6g}")


def _as_unity_5_saves(members: dict[str, Json]) -> dict[str, Json]:
    if members.get(MODE) not in (CONSTANT, TWO_CONSTANTS):
        return members
    if members[MODE] == CONSTANT:
        return members | {"maxCurve": _curve([[0, 1]])}
    if not members.keys() >= {"minScalar", "scalar"}:
        raise InvalidArgument("It is in the form that Unity 5 saved, so give both min and max.")
    low, high = to_float(members.pop("minScalar")), to_float(members["scalar"])
    scale = max(abs(low), abs(high)) or 1
    return members | {"scalar": scale, "minCurve": _curve([[0, low / scale]]), "maxCurve": _curve([[0, high / scale]])}


def shown_keys(curve: Mapping[str, Json]) -> list[Json]:
    plain = ("time", "value", "inTangent", "outTangent")
    return [key if key.get("weightedMode") else {name: key[name] for name in plain} for key in curve["keys"]]


def saved_curve(value: Json, old: Mapping[str, Raw]) -> Json:
    if isinstance(value, list) and value and all(isinstance(each, list | Mapping) for each in value):
        value = {"curve": value, "multiplier": 1}
    elif isinstance(value, list) and len(value) == 2:
        value = {"min": value[0], "max": value[1]}
    elif isinstance(value, Mapping) and value.keys() == {"keys"}:
        value = {"curve": value["keys"], "multiplier": 1}
    elif not isinstance(value, Mapping):
        try:
            value = {"constant": to_float(value)}
        except InvalidArgument:
            raise InvalidArgument(f"Expected {_CURVE_FORMS}, got {quoted(value)}.") from None
    given, members = _split(value, CURVE_MEMBERS, old, _CURVE_FORMS)
    was = whole(old[MODE])
    if not given:
        return members
    if given.keys() & {"curve", "curveMax", "curveMin"}:
        if given.keys() & {"constant", "constantMin", "constantMax", "min", "max"}:
            raise InvalidArgument(f"It is constants or curves, not both. Give {_CURVE_FORMS}.")
        is_pair = "curveMin" in given or ("curveMax" in given and was == TWO_CURVES)
        members |= {MODE: TWO_CURVES if is_pair else CURVE} | ({} if was in (CURVE, TWO_CURVES) else {"scalar": 1})
    elif given.keys() & {"constantMin", "min", "constantMax", "max"}:
        is_pair = was == TWO_CONSTANTS or bool(given.keys() & {"constantMin", "min"})
        members[MODE] = TWO_CONSTANTS if is_pair else CONSTANT
    elif "constant" in given:
        members[MODE] = CONSTANT
    for name, member in given.items():
        key = CURVE_MEMBERS[name]
        members[key] = _mode(member, was, CURVE_MODES) if key == MODE else _curve(member) if "Curve" in key else member
    members = members if "minScalar" in old else _as_unity_5_saves(members)
    for name in members.keys() & {"minCurve", "maxCurve"} - value.keys():
        if any(
            "weightedMode" not in key for key in old[name].get("m_Curve") or ()
        ):  # Keys had no weights before Unity 2018.
            for key in members[name].get("keys", ()):
                key.pop("weightedMode", None)
    return members


def shown_gradient(saved: Mapping[str, Json]) -> Json:
    """Its gradients are still in their saved form."""
    mode = mode_of(saved)
    if mode == RANDOM_COLOR:
        return {"mode": "RandomColor", "gradient": saved["maxGradient"]}
    part = "Color" if mode in (COLOR, TWO_COLORS) else "Gradient"
    return (
        saved[f"max{part}"] if mode in (COLOR, GRADIENT) else {"min": saved[f"min{part}"], "max": saved[f"max{part}"]}
    )


def saved_gradient(value: Json, old: Mapping[str, Raw]) -> Json:
    was = whole(old[MODE])
    if is_gradient(value):
        return {MODE: GRADIENT, "maxGradient": value}
    if not isinstance(value, Mapping) or (value and value.keys() <= {*"rgba", "hex"}):
        return {MODE: COLOR, "maxColor": value}
    value = {
        f"{'gradient' if is_gradient(unwrap(each)) else 'color'}{name.title()}"
        if name in ("min", "max")
        else name: each
        for name, each in value.items()
    }
    given, members = _split(value, GRADIENT_MEMBERS, old, "a colour, {colorKeys, alphaKeys}, or {min, max} of either")
    kinds = {name.removesuffix("Min").removesuffix("Max") for name in given} - {"mode"}
    if len(kinds) > 1:
        raise InvalidArgument("It is colours or gradients, not one of each.")
    for kind in kinds:
        one, two = (COLOR, TWO_COLORS) if kind == "color" else (GRADIENT, TWO_GRADIENTS)
        members[MODE] = two if f"{kind}Min" in given or (f"{kind}Max" in given and was == two) else one
    for name, member in given.items():
        members[GRADIENT_MEMBERS[name]] = _mode(member, was, GRADIENT_MODES) if name == "mode" else member
    return members


def in_one_mode(axes: Sequence[Mapping[str, Json]], wanted: int) -> list[Json]:
    """Saved curves as values of one mode that mean the same: `wanted`, or a richer one if some axis needs that."""
    ranges = [_range(axis) for axis in axes]
    is_random = wanted in (TWO_CONSTANTS, TWO_CURVES) or any(low != high for low, high, _ in ranges)
    changes = wanted in (CURVE, TWO_CURVES) or any(isinstance(end, list) for each in ranges for end in each)
    if not changes:
        return [{"min": low, "max": high} if is_random else high for low, high, _ in ranges]
    values: list[Json] = []
    for low, high, scale in ranges:
        lower, upper = (end if isinstance(end, list) else _flat(end, scale) for end in (low, high))
        values.append(
            ({"curveMin": lower, "curveMax": upper} if is_random else {"curve": upper}) | {"multiplier": scale}
        )
    return values


def _range(saved: Mapping[str, Json]) -> tuple[Json, Json, float]:
    """The lower and upper end, each a number or the keys of a curve that changes, and the multiplier for curves."""
    mode, scalar = mode_of(saved), saved["scalar"]
    if mode in (CONSTANT, TWO_CONSTANTS):
        low, high = _constants(saved) if mode == TWO_CONSTANTS else (scalar, scalar)
        return low, high, max(abs(low), abs(high))

    def end(curve: Mapping[str, Json]) -> Json:
        keys = shown_keys(curve)
        shapes = {(key["value"], key["inTangent"], key["outTangent"]) for key in keys}
        is_flat = len(shapes) == 1 and next(iter(shapes))[1:] == (0, 0)
        return keys[0]["value"] * scalar if is_flat else keys

    return end(saved["minCurve" if mode == TWO_CURVES else "maxCurve"]), end(saved["maxCurve"]), scalar


def _flat(number: float, scale: float) -> list[Json]:
    return [[time, number / scale if scale else 0] for time in (0, 1)]


def mode_of(saved: Mapping[str, Json]) -> int:
    return int(saved[MODE]["value"] if isinstance(saved[MODE], Mapping) else saved[MODE])


def _mode(value: Json, was: int, modes: FieldType) -> int:
    return int(scalar_text(value, str(was), modes))


def _split(
    value: Mapping[str, Json], names: Mapping[str, str], old: Mapping[str, Raw], forms: str
) -> tuple[dict[str, Json], dict[str, Json]]:
    """The members that have the API's names, and those that have their saved names."""
    given, saved = {}, {}
    for name, member in value.items():
        if match_member(name, old):
            saved[name] = member
        elif found := match_member(name, names):
            given[found] = member
        else:
            raise InvalidArgument(f"It has no member '{name}'. Give {forms}.")
    return given, saved


def _curve(value: Json) -> Json:
    """Keys without tangents are joined by straight lines, since the old keys' tangents belong to another shape."""
    value = unwrap(value)
    keys = value.get("keys") if isinstance(value, Mapping) else value
    if not isinstance(keys, list) or not keys:
        raise InvalidArgument(f"A curve is a list of keys, each {{time, value}} or [time, value]; got {quoted(value)}.")
    keys = sorted(map(_key, keys), key=lambda key: to_float(key["time"]))
    points = [(to_float(key["time"]), to_float(key["value"])) for key in keys]
    slopes = [(y - b) / (x - a) if x > a else 0 for (a, b), (x, y) in pairwise(points)] or [0]
    for index, key in enumerate(keys):
        if not key.keys() & {"inTangent", "outTangent", "inSlope", "outSlope"}:
            key |= {"inTangent": slopes[max(index - 1, 0)], "outTangent": slopes[min(index, len(slopes) - 1)]}
            key.setdefault("tangentMode", 0)
        key.setdefault("weightedMode", 0)
    return {**value, "keys": keys} if isinstance(value, Mapping) else {"keys": keys}


def _key(key: Json) -> dict[str, Json]:
    if isinstance(key, list) and len(key) == 2:
        return {"time": key[0], "value": key[1]}
    if isinstance(key, Mapping) and key.keys() >= {"time", "value"}:
        return dict(key)
    raise InvalidArgument(f"A curve's key is {{time, value}} or [time, value], got {quoted(key)}.")
