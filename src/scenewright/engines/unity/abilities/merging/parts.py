"""A value in a Unity document, with the text that holds it."""

import math
import re
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple, final

from scenewright.engines.unity.abilities.merging import rules
from scenewright.engines.unity.documents.data import REPEAT_MARK, Flow, Raw, is_reference
from scenewright.engines.unity.documents.parser import Span
from scenewright.engines.unity.documents.writer import Style, spell_float, write_entry, write_item
from scenewright.errors import InvalidArgument
from scenewright.regexes import regex
from scenewright.scene.abilities.merging import Keys, Part
from scenewright.values import Json

_NUMBER = regex(r"-?(?:0|[1-9][0-9]{0,14})(\.[0-9]+)?(e[-+]?[0-9]{1,2})?")
_TEXT_FIELDS = frozenset({"m_Name", "m_Text", "m_text", "m_TagString", "guid", "bundleVersion"})
_AXIS = regex(r"\.[xyzw]\Z")


class Parsed(NamedTuple):
    """A document's text, and where each block's entries are in it."""

    text: str
    spans: dict[int, list[Span]]
    class_name: str
    style: Style


@final
class UnityPart(Part):
    def __init__(
        self, parsed: Parsed, raw: Raw, span: Span, keys: Keys, *, is_item: bool = False, opens: bool = True
    ) -> None:
        self._parsed, self._raw, self._span, self._keys = parsed, raw, span, keys
        self._is_item, self._opens = is_item, opens
        self.text = parsed.text[span[0] : span[1]]
        self._name = keys[-1] if keys else ""
        self._rule = rules.list_rule(parsed.class_name, self._name) if isinstance(raw, list) else None
        self._is_override = keys[:-1] == rules.OVERRIDES
        self.is_ordered = self._rule is not None and self._rule.is_ordered
        self.is_listing = self._rule is not None and self._rule.is_listing
        is_transform = parsed.class_name.endswith("Transform")
        is_root_order = (is_transform or self._is_override) and self._name.rpartition(" ")[2] == rules.ROOT_ORDER
        is_default = is_transform and self.text == rules.ADDED_BY_UPGRADE
        self.is_derived = is_root_order or is_default or self._name in rules.RECOMPUTED
        self.is_repeat = REPEAT_MARK in self._name
        self.header: object = None
        """What makes a whole document the kind of thing that it is."""

    @cached_property
    def value(self) -> object:
        # Unity turns 0 into -0 and back as it pleases.
        if isinstance(self._raw, Flow):
            return {key: "0" if member == "-0" else member for key, member in self._raw.items()}
        if self._is_override and self._raw.get("value") == "-0" and _AXIS.search(self._name):
            return self._raw | {"value": "0"}
        return self._raw

    @property
    def form(self) -> object:
        return self.header, isinstance(self._raw, list), self._raw.get("type") if self._is_managed_object else None

    @property
    def _is_managed_object(self) -> bool:
        return self._keys[-2:-1] == ("RefIds",)

    @property
    def format_version(self) -> int:
        number = self._raw.get("serializedVersion") if isinstance(self._raw, dict) else None
        return int(number) if isinstance(number, str) and number.isdecimal() else 0

    @cached_property
    def members(self) -> Mapping[str, Part] | None:
        if not self._opens or (keys := self._member_keys()) is None:
            return None
        spans = self._parsed.spans.get(id(self._raw), [])
        if len(spans) != len(keys):
            return None
        is_list = isinstance(self._raw, list)
        opens = not is_list or (self._rule is not None and self._rule.opens_items)
        values = self._raw if is_list else self._raw.values()
        return {
            key: UnityPart(self._parsed, raw, span, (*self._keys, key), is_item=is_list, opens=opens)
            for key, raw, span in zip(keys, values, spans, strict=True)
        }

    def _member_keys(self) -> list[str] | None:
        if isinstance(self._raw, dict):
            return None if self._keys and rules.is_one_value(self._raw) else list(self._raw)
        if isinstance(self._raw, list) and (self._parsed.class_name, self._name) in rules.SLOTTED_LISTS:
            return [str(place) for place in range(len(self._raw))]
        if self._rule is None:
            return None
        counts: dict[str, int] = {}
        keys = []
        try:
            for key in map(self._rule.key, self._raw):
                counts[key] = counts.get(key, 0) + 1
                keys.append(key if counts[key] == 1 else f"{key}{REPEAT_MARK}{counts[key]}")
        except (LookupError, TypeError, ValueError):
            return None
        return keys

    def tie(self, key: str) -> str:
        return rules.override_tie(key) if self._keys == rules.OVERRIDES else rules.field_tie(key) or "''"

    def joined(self, members: Mapping[str, str]) -> str:
        text, spans = self._parsed.text, self._parsed.spans.get(id(self._raw))
        if not spans:
            return self.text
        if not members:
            return self._written([] if isinstance(self._raw, list) else Flow())
        gaps = {
            key: text[one[1] : after[0]] for key, one, after in zip(self.members or (), spans, spans[1:], strict=False)
        }
        usual = self._parsed.style.newline + " " * self._column(spans[0][0])
        pieces = [piece for key, member in members.items() for piece in (member, gaps.get(key, usual))]
        return text[self._span[0] : spans[0][0]] + "".join(pieces[:-1]) + text[spans[-1][1] : self._span[1]]

    def _column(self, position: int) -> int:
        return position - self._parsed.text.rfind("\n", 0, position) - 1

    def _written(self, raw: Raw) -> str:
        column, style = self._column(self._span[0]), self._parsed.style
        return write_item(raw, column, style) if self._is_item else write_entry(self._name, raw, column, style)

    @property
    def _override_field(self) -> str:
        return "value" if self._raw.get("objectReference", Flow(fileID="0")) == {"fileID": "0"} else "objectReference"

    @property
    def shown(self) -> Json:
        if self._is_override:
            return _shown(self._raw.get(self._override_field, ""), self._raw["propertyPath"])
        return _shown(self._raw, self._name)

    def holding(self, value: Json) -> str:
        if not self._keys:
            raise InvalidArgument("A whole object or component takes no value. Take ours or theirs.")
        if not self._is_override:
            return self._written(_like(self._raw, value, self._name))
        field = "objectReference" if is_reference(value) else self._override_field
        return self._written(self._raw | {field: _like(self._raw.get(field, ""), value, self._raw["propertyPath"])})


def _shown(raw: Raw, name: str) -> Json:
    if isinstance(raw, dict):
        return {key: _shown(member, key) for key, member in raw.items()}
    if isinstance(raw, list):
        return [_shown(item, name) for item in raw]
    if name in _TEXT_FIELDS or not (number := _NUMBER.fullmatch(raw)):
        return raw
    return float(raw) if number[1] or number[2] else int(raw)


def _like(sample: Raw, value: Json, name: str) -> Raw:
    """A given value as Unity saves it. `sample` is a saved value of the same field, or None if there is none."""
    if is_reference(sample) or (sample is None and is_reference(value)):
        value = {"fileID": 0} if value is None else value
        is_whole = is_reference(value) and value.keys() in ({"fileID"}, {"fileID", "guid", "type"})
        if is_whole and re.fullmatch(r"-?[0-9]+(?: [0-9a-f]{32} [0-9])?", " ".join(map(str, value.values()))):
            return Flow({key: str(member) for key, member in value.items()})
    elif isinstance(sample, dict):
        is_vector = isinstance(sample, Flow) and isinstance(value, list) and len(value) == len(sample)
        members = dict(zip(sample, value, strict=True)) if is_vector else value
        if isinstance(members, dict) and members.keys() == sample.keys():
            return type(sample)({key: _like(member, members[key], key) for key, member in sample.items()})
    elif isinstance(value, list):
        if sample is None or isinstance(sample, list):
            return [_like(sample[0] if sample else None, item, name) for item in value]
    elif isinstance(value, dict):
        if sample is None:
            return {key: _like(None, member, key) for key, member in value.items()}
    elif not isinstance(sample, list) and value is not None:
        is_fraction = isinstance(value, float) and math.isfinite(value)
        text = spell_float(value, double=True) if is_fraction else str(int(value) if value in (True, False) else value)
        if sample is None or isinstance(_shown(sample, name), str) or _NUMBER.fullmatch(text):
            return text
    raise InvalidArgument(
        f"That is no value for {name}. Give one of the same shape as ours or theirs in get_conflicts."
    )
