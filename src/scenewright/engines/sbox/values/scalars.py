"""Numbers, enums, vectors and tag sets, from what a tool is given to what is saved."""

import math
import re
from collections.abc import Mapping
from functools import reduce
from operator import or_

from scenewright.engines.sbox.documents.spelling import plain_digits, saved_number
from scenewright.engines.sbox.space import SboxSpace
from scenewright.engines.sbox.values.field_types import FieldType
from scenewright.errors import InvalidArgument, listing, suggest
from scenewright.regexes import regex
from scenewright.scene.properties import match_member
from scenewright.values import Angles, Color, Json, Rotation
from scenewright.values.color import channels_of
from scenewright.values.scalars import NUMBER, quoted, shortest_single, single, to_float, to_int, to_text, unwrap
from scenewright.values.vectors import members_of, to_finite

_TAG = regex(r"[a-zA-Z0-9._-]{1,32}")
_DECIMALS = {"Color": 5, "Angles": 4}


def saved_int(value: Json, type: FieldType) -> int:
    number, (least, greatest) = to_int(value), type.limits
    if not least <= number <= greatest:
        raise InvalidArgument(f"{number} does not fit in {type.name}, which holds {least} to {greatest}.")
    return number


def saved_float(value: Json, type: FieldType, old: Json) -> Json:
    number = to_float(value)
    if not math.isfinite(number):
        raise InvalidArgument(f"Expected a finite number, got {quoted(value)}.")
    if type.kind == "number" and number.is_integer() and abs(number) < 2.0**65:
        return to_int(value if not isinstance(value, str) or "." not in value else number)
    if type.kind == "number" or type.name.startswith("double"):
        return old if old == number else saved_number(number, digits=17)
    is_unchanged = isinstance(old, int | float) and abs(old) < 3e38 and single(old) == single(number)
    return old if is_unchanged else saved_number(shortest_single(number))


def saved_text(value: Json, type: FieldType) -> str:
    if type.name.startswith("RangedFloat"):
        return _saved_range(unwrap(value))
    text = to_text(value)
    if not type.options:
        return text
    if option := match_member(text, type.options):
        return option
    raise InvalidArgument(f"{type.name} has no member {quoted(text)}. All: {', '.join(type.options)}.")


def _saved_range(value: Json) -> str:
    """The engine reads any other text as 0, a number with an exponent too."""
    ends = re.split(r"[\s,;]+", value.strip()) if isinstance(value, str) else value if type(value) is list else [value]
    if not 1 <= len(ends) <= 2:
        raise InvalidArgument(f'Expected a number, or a least and a greatest as in "0.8 1.2", got {quoted(value)}.')
    return " ".join(plain_digits(to_finite(end)) for end in ends)


def enum_number(saved: Json, type: FieldType) -> int | None:
    if isinstance(saved, int):
        return saved
    numbers = [type.options.get(name.strip()) for name in str(saved).split(",")]
    return None if None in numbers else reduce(or_, filter(None, numbers), 0)


def enum_name(number: int, type: FieldType) -> str | None:
    """A value's name as .NET gives it: one member, or the fewest flags that make it up."""
    names, left = [], number
    for name, value in sorted(type.options.items(), key=lambda option: -option[1]):
        if value == number:
            return name
        if type.flags and value and left & value == value:
            names.append(name)
            left &= ~value
    return ", ".join(reversed(names)) if names and not left else None


def saved_enum(value: Json, type: FieldType, old: Json) -> Json:
    number = _given_enum(unwrap(value), type, enum_number(old, type))
    if number == enum_number(old, type):
        return old
    name = enum_name(number, type)
    if name is None and not (type.flags and number == 0):
        options = listing((f"{option} ({value})" for option, value in type.options.items()), most=20)
        raise InvalidArgument(f"{number} is no value of {type.name}. Use {options}.")
    return number if type.saved_as_number or name is None else name


def _given_enum(value: Json, type: FieldType, old: int | None) -> int:
    if isinstance(value, Mapping):
        # Where a read comes back with only its name or only its value edited, the edited one is meant.
        given = [_given_enum(value[key], type, old) for key in ("name", "value") if value.get(key) is not None]
        if not given:
            raise InvalidArgument(f"Expected a member of {type.name}: {', '.join(type.options)}.")
        return next((number for number in given if number != old), given[0])
    if not isinstance(value, str | list) or (isinstance(value, str) and NUMBER.fullmatch(value.strip())):
        return to_int(value)
    names = [to_text(name).strip() for name in (re.split("[,|]", value) if isinstance(value, str) else value)]
    if len(names) != 1 and not type.flags:
        raise InvalidArgument(f"{type.name} takes one of {', '.join(type.options)}.")
    number = 0
    for name in names:
        option = match_member(name, type.options)
        if option is None and not (type.flags and name.lower() == "none"):
            closest = suggest(name, type.options)
            raise InvalidArgument(f"{type.name} has no member '{name}'.{closest} All: {', '.join(type.options)}.")
        number |= type.options[option] if option else 0
    return number


def saved_vector(value: Json, type: FieldType, old: Json) -> str:
    """A vector as saved. Members that are left out, or are the same 32-bit float as before, keep their text."""
    texts = dict(zip(type.axes, (old or type.default or ",".join("0" * len(type.axes))).split(","), strict=True))
    name = type.name.removesuffix("?")
    given = _given_members(unwrap(value), type, name)
    # A colour without alpha keeps the opacity that is there, but is never left invisible.
    if _is_color(unwrap(value), type, name) and len(given) == 3 and (old is None or not float(texts[type.axes[3]])):
        given.setdefault(type.axes[3], 1)
    for axis, member in given.items():
        number = to_finite(member)
        if single(number) != single(float(texts[axis])):
            texts[axis] = plain_digits(round(number, _DECIMALS[name]) if name in _DECIMALS else number)
    if name == "Rotation":
        Rotation.parse(list(texts.values()))
    return ",".join(texts.values())


def _is_color(value: Json, type: FieldType, name: str) -> bool:
    """Whether a value is a colour, as four numbers of unknown type may be."""
    if name != "Vector4" or type.known:
        return name == "Color"
    if isinstance(value, Mapping):
        return not {str(key).lower() for key in value}.isdisjoint((*Color.names, "hex"))
    return isinstance(value, str) and (value.startswith("#") or value.isalpha())


def _given_members(value: Json, type: FieldType, name: str) -> dict[str, Json]:
    is_mapping = isinstance(value, Mapping)
    keys = {str(key).lower() for key in value} if is_mapping else set()
    if _is_color(value, type, name):
        channels = channels_of(value)
        return {type.axes[Color.names.index(key)]: round(to_finite(c), 9) for key, c in channels.items()}
    if name == "Rotation":
        count = len(value.split(",")) if isinstance(value, str) else len(value) if isinstance(value, list) else 0
        if count == 3 or keys & set(Angles.names):
            return dict(
                zip(type.axes, (round(m, 7) for m in SboxSpace().to_rotation(Angles.parse(value))), strict=True)
            )
        if is_mapping:
            value = {key: member for key, member in value.items() if key != "euler"}
    if name == "Vector3" and not type.known and keys & set(Angles.names):
        return {type.axes[Angles.names.index(key)]: angle for key, angle in members_of(value, Angles.names).items()}
    return members_of(value, type.axes)


def tags_in(saved: Json) -> list[str]:
    return list(dict.fromkeys(filter(None, saved.split(",")))) if isinstance(saved, str) else []


def saved_tags(value: Json, old: Json) -> Json:
    value = unwrap(value)
    given = value if isinstance(value, list) else [] if value is None else to_text(value).split(",")
    had = tags_in(old)
    tags: dict[str, None] = {}
    for tag in filter(None, (to_text(tag).strip() for tag in given)):
        if tag not in had and not _TAG.fullmatch(tag):
            raise InvalidArgument(
                f"{quoted(tag)} is not a valid tag. A tag is 1 to 32 letters (a to z), digits, dots, dashes and "
                "underscores, with no spaces. Separate several with commas."
            )
        tags[tag if tag in had else tag.lower()] = None
    return old if tags.keys() == set(had) else ",".join(tags)
