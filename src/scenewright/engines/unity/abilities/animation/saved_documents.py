"""Reading the members of saved clips and controllers, and making new ones in the right shape."""

import math
from collections.abc import Mapping

from scenewright.engines.unity.catalogue import Version, required
from scenewright.engines.unity.documents.data import Raw, maps_in
from scenewright.engines.unity.documents.writer import spell_float
from scenewright.errors import BadFile, InvalidArgument
from scenewright.values.scalars import quoted, shortest_single, single

Members = dict[str, Raw]

_ITEMS_OF = {
    "AnimationEvent": ("AnimationClip", "m_Events"),
    "GenericBinding": ("AnimationClip", "m_ClipBindingConstant.genericBindings"),
    "PropertyCurve": ("AnimationClip", "m_FloatCurves"),
    "Layer": ("AnimatorController", "m_AnimatorLayers"),
    "Parameter": ("AnimatorController", "m_AnimatorParameters"),
    "ChildMotion": ("BlendTree", "m_Childs"),
}


def items(members: Members, key: str) -> list[Members]:
    return maps_in(members.get(key))


def part(members: Members, key: str) -> Members:
    found = members.get(key)
    return found if isinstance(found, dict) else {}


def text(members: Members, key: str) -> str:
    return str(members.get(key, ""))


def flag(members: Members, key: str) -> bool:
    return members.get(key) == "1"


def number(members: Members, key: str, default: float = 0) -> float:
    try:
        return float(members.get(key, default))
    except (ValueError, TypeError):
        raise _damaged(members, key) from None


def whole(members: Members, key: str, default: int = 0) -> int:
    try:
        return int(members.get(key, default))
    except (ValueError, TypeError):
        raise _damaged(members, key) from None


def _damaged(members: Members, key: str) -> BadFile:
    return BadFile(
        f"The file is damaged: `{key}` is {quoted(members[key])}, which is no number. "
        "Mend that line, or restore the file from version control."
    )


def named(members: Members, key: str, names: Mapping[int, str]) -> str:
    """An enum member's name, or its number if it has none."""
    return names.get(whole(members, key), text(members, key))


def spelt(value: Raw | float) -> Raw:
    if isinstance(value, float):
        return spell_float(value)
    return str(int(value)) if isinstance(value, int) else value


def put(members: Members, key: str, value: float) -> None:
    """Set a number, but leave the spelling of one that is the same already."""
    if key not in members or ((old := number(members, key)) != value and single(old) != single(value)):
        members[key] = spelt(value)


def new(name: str, version: Version, like: Members | None = None, **values: Raw | float) -> Members:
    """A document or an item of one of its lists, with the keys of `like` or else those that `version` writes."""
    owner, path = _ITEMS_OF.get(name, (name, ""))
    known = required(owner)
    members: Members = known.new_item(path, version, like) if path else known.template(version, like)
    return members | {key: spelt(value) for key, value in values.items() if key in members}


def checked(name: str, value: float, least: float = -math.inf, most: float = math.inf) -> float:
    """An argument as the 32-bit float that will be saved."""
    if not math.isfinite(value) or not least <= value <= most:
        bounds = f" from {least:g} to {most:g}" if most < math.inf else f" of {least:g} or more"
        raise InvalidArgument(
            f"{name} must be a {'number' + bounds if least > -math.inf else 'finite number'}, not {value:g}."
        )
    return shortest_single(value)
