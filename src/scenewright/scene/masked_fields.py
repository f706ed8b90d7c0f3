"""Reading fields so that their secrets can be masked, and writing values that still hold such masks."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from scenewright.errors import InvalidArgument, NotFound
from scenewright.regexes import regex
from scenewright.scene.properties import match_member, plain_name
from scenewright.scene.records import Change, Field
from scenewright.values import Json
from scenewright.values.masking import MASK, label_of, masked, masked_text
from scenewright.values.scalars import unwrap
from scenewright.values.secret_names import may_name_secret

_HOST = regex(r"://(?:[^/\s]*@)?([^/?#\s]*)")


def placed(field: Field, read: Callable[[str], Field], in_settings: bool = False) -> Field:
    """A field with what its surroundings say of it: the kind of its file, and the secret that it is a member of."""
    parent, _, member = field.name.rpartition(".")
    is_value_of_pair = plain_name(member) == "value"
    if parent and (is_value_of_pair or may_name_secret(parent, in_settings)):
        with suppress(NotFound, InvalidArgument):
            whole = read(parent).value
            if isinstance(whole, dict) and masked(whole, parent, in_settings).get(member) != whole.get(member):
                field = replace(field, secret_name=(is_value_of_pair and label_of(whole, in_settings)) or parent)
    return replace(field, in_settings=True) if in_settings else field


def write_unmasked(
    property: str,
    value: Json,
    read: Callable[[str], Field],
    write: Callable[[Json], Change],
    in_settings: bool = False,
) -> Change:
    """Write a value in which each mask stands for the secret that is saved in its place."""
    if holds_mask(value):
        saved = placed(read(property), read, in_settings)
        value = _unmasked(value, saved.value, saved.shown, saved)
        if value == saved.value:
            return Change(saved, saved)
    change = write(value)
    return replace(change, old=placed(change.old, read, in_settings), new=placed(change.new, read, in_settings))


def refuse_masks(value: Json, property: str) -> None:
    if holds_mask(value):
        raise _misplaced(property)


def holds_mask(value: Json) -> bool:
    if isinstance(value, dict | list):
        return any(map(holds_mask, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str) and MASK in value


def _unmasked(given: Json, saved: Json, shown: Json, field: Field) -> Json:
    if not holds_mask(given):
        return given
    if given == shown:
        return saved
    if isinstance(given, str) and isinstance(saved, str):
        return _unmasked_text(given, saved, shown, field)
    given = unwrap(given)
    if isinstance(given, dict) and isinstance(saved, dict):
        keys = {key: match_member(key, saved) for key in given}
        return {key: _unmasked(given[key], saved.get(own), shown.get(own), field) for key, own in keys.items()}
    if isinstance(given, list) and isinstance(saved, list):
        places = (
            _origin(given, at, saved, shown, field) if holds_mask(item) else None for at, item in enumerate(given)
        )
        return [
            item if at is None else _unmasked(item, saved[at], shown[at], field)
            for item, at in zip(given, places, strict=True)
        ]
    raise _misplaced(field.name)


def _origin(given: list[Json], at: int, saved: list[Json], shown: list[Json], field: Field) -> int:
    """Which saved item a given one is. Items that look alike and hide different secrets must not have moved."""
    alike = [index for index, item in enumerate(shown) if item == given[at]]
    if alike and all(saved[index] == saved[alike[0]] for index in alike):
        return alike[0]
    has_moved = any(item != old and item in shown for item, old in zip(given, shown, strict=False))
    is_in_place = len(given) == len(shown) or given[: len(shown)] == shown
    if at < len(shown) and is_in_place and not has_moved:
        return at
    raise _misplaced(field.name)


def _unmasked_text(given: str, saved: str, shown: str, field: Field) -> str:
    """Text that still holds masks, such as an edited URL. Its secrets must stay masked, and not go to another host."""
    first, *rest = given.split(MASK)
    found = re.fullmatch("(.+?)".join(map(re.escape, shown.split(MASK))), saved, re.DOTALL)
    if found and len(found.groups()) == len(rest) and shown != MASK:
        whole = first + "".join(secret + after for secret, after in zip(found.groups(), rest, strict=True))
        if masked_text(whole, field.in_settings) == given and _HOST.findall(given) == _HOST.findall(shown):
            return whole
    raise _misplaced(field.name)


def _misplaced(property: str) -> InvalidArgument:
    return InvalidArgument(
        f"The value for {property} holds {MASK}, which stands for a secret only in the place where it was read. "
        "Leave it there, set single members such as items[0].name, or ask a person to enter the secret."
    )
