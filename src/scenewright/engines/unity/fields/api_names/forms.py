"""Structs that the scripting API shapes differently from how they are saved. Each is known by its saved keys."""

from collections.abc import Callable, Mapping
from dataclasses import field

from scenewright.engines.unity.documents.data import Raw
from scenewright.engines.unity.fields.api_names import gradients, min_max
from scenewright.engines.unity.values.field_types import FieldType
from scenewright.frozen import frozen
from scenewright.scene.properties import match_member, plain_name
from scenewright.values import Json

_BURST_MEMBERS = {"count": "countCurve", "cycles": "cycleCount", "interval": "repeatInterval"}


@frozen
class Form:
    keys: frozenset[str]
    shown: Callable[[Mapping[str, Json]], Json]
    """The API's value, from what a read of the saved struct gives."""
    saved: Callable[[Json, Mapping[str, Raw]], Json]
    """The saved members that a caller's value stands for. Those that it gives by their saved names pass through."""
    members: Mapping[str, str] = field(default_factory=dict)
    """The API's members, each with the saved one that holds it. Empty for one that only `shown` has."""
    modes: FieldType | None = None


def _shown_burst(saved: Mapping[str, Json]) -> Json:
    return {"count" if name == "countCurve" else name: member for name, member in saved.items()}


def _saved_burst(value: Json, _old: Mapping[str, Raw]) -> Json:
    if not isinstance(value, Mapping):
        return value
    return {_BURST_MEMBERS.get(match_member(name, _BURST_MEMBERS) or "", name): each for name, each in value.items()}


FORMS = (
    Form(
        frozenset((min_max.MODE, "scalar", "minScalar", "maxCurve", "minCurve")),
        min_max.shown_curve,
        min_max.saved_curve,
        min_max.CURVE_MEMBERS,
        min_max.CURVE_MODES,
    ),
    # As Unity 5 saved it, where no one key holds a constant.
    Form(frozenset((min_max.MODE, "scalar", "maxCurve", "minCurve")), min_max.shown_curve, min_max.saved_curve),
    Form(
        frozenset((min_max.MODE, "minColor", "maxColor", "minGradient", "maxGradient")),
        min_max.shown_gradient,
        min_max.saved_gradient,
        min_max.GRADIENT_MEMBERS | dict.fromkeys(("min", "max", gradients.COLOR_KEYS, gradients.ALPHA_KEYS), ""),
        min_max.GRADIENT_MODES,
    ),
    Form(
        frozenset(("key0", "key7", "ctime7", "atime7", "m_NumColorKeys", "m_NumAlphaKeys")),
        gradients.shown,
        gradients.saved_members,
        dict.fromkeys((gradients.COLOR_KEYS, gradients.ALPHA_KEYS), ""),
    ),
    Form(frozenset(("time", "countCurve", "cycleCount")), _shown_burst, _saved_burst, _BURST_MEMBERS),
)
MEMBER_NAMES = frozenset(plain_name(name) for form in FORMS for name in form.members)


def form_of(saved: Json) -> Form | None:
    return next((form for form in FORMS if form.keys <= saved.keys()), None) if isinstance(saved, dict) else None


def api_value(saved: Json) -> Json:
    """A value as a read gives it, with every struct in it that has a form shown in that form."""
    if form := form_of(saved):
        return api_value(form.shown(saved))
    if isinstance(saved, dict):
        return {name: api_value(member) for name, member in saved.items()}
    return [api_value(item) for item in saved] if isinstance(saved, list) else saved
