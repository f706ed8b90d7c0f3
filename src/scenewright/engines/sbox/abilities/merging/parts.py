"""A value in an s&box file, with the text that holds it."""

import json
from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import pairwise
from typing import final

from scenewright.engines.sbox.documents.spelling import Style
from scenewright.engines.sbox.documents.splice import Span, scan
from scenewright.engines.sbox.values.guids import GUID, is_resource_id
from scenewright.errors import InvalidArgument
from scenewright.regexes import regex
from scenewright.scene.abilities.merging import Keys, Part
from scenewright.values import Json
from scenewright.values.scalars import shortest_single

MARK = "\0record "
"""A string that begins like this stands for a record that was taken out of its parent's text."""
PARENT = "\0parent"
LISTINGS = ("GameObjects", "Components", "Children")
PATCH, ID_MAP = "__PrefabInstancePatch", "__PrefabIdToInstanceId"

_KEYS_OF_ONE_VALUE = frozenset({"_type", "$blob", "$reference_type", "Topology", "Links", "frames"})
"""A reference, a mesh, an action graph or a curve has one of these."""
_MEMBERS_OF_ONE_VALUE = (set("xyzw"), set("rgba"), {"pitch", "yaw", "roll"}, {"color", "alpha", "blend"})
_VECTOR = regex(r"-?[0-9]{1,30}(?:\.[0-9]+)?(?:,-?[0-9]{1,30}(?:\.[0-9]+)?){1,3}")


def _entry(item: Json) -> str:
    return str(item["Id"]["IdValue"])


def _guid(item: Json) -> str:
    id: str = item["__guid"] if "__guid" in item else item["Id"]
    if not GUID.fullmatch(id):
        raise LookupError(id)
    return id


_ITEM_KEYS: dict[str, Callable[[Json], str]] = {
    "PropertyOverrides": lambda item: f"{item['Target']['IdValue']} {item['Property']}",
    "AddedObjects": _entry,
    "RemovedObjects": _entry,
    "Components": lambda item: str(item["__guid"] if "__guid" in item else item["__type"]),
}
_FILES_ITEM_KEYS: dict[str, Callable[[Json], str]] = {
    "__references": str,
    "PackageReferences": str,
    "Actions": lambda item: str(item["Name"]),
}
_UNORDERED = frozenset({"PropertyOverrides", "AddedObjects", "RemovedObjects", "__references", "PackageReferences"})


def marked_id(value: Json) -> str | None:
    return value.removeprefix(MARK) if isinstance(value, str) and value.startswith(MARK) else None


def is_listing(name: str | None, value: Json) -> bool:
    return name in LISTINGS and isinstance(value, list) and all(map(marked_id, value))


@final
class JsonPart(Part):
    def __init__(self, source: str, span: Span, keys: Keys, style: Style, *, in_file: bool = False) -> None:
        """`in_file` says that its record is the file itself, and no object or component."""
        self._source, self._span, self._keys, self._style, self._in_file = source, span, keys, style, in_file
        self._data = span.value
        self.text = source[span.start : span.end]
        self.is_listing = len(keys) == 1 and is_listing(span.key, self._data)
        self.is_ordered = isinstance(self._data, list) and span.key not in _UNORDERED
        self.is_derived = span.key == "__version" or (in_file and keys == ("LastSaved",))
        self._is_override = keys[-2:-1] == ("PropertyOverrides",)

    @cached_property
    def value(self) -> object:
        return json.dumps(_respelled(self._data), sort_keys=True)

    @property
    def form(self) -> object:
        prefab = self._data.get("__Prefab") if isinstance(self._data, dict) else None
        path = prefab.get("Path") if isinstance(prefab, dict) else prefab
        return type(self._data) is list, self.is_listing, str(path).lower()

    @property
    def format_version(self) -> int:
        number = self._data.get("__version") if isinstance(self._data, dict) else None
        return number if isinstance(number, int) else 0

    @cached_property
    def _spans(self) -> list[Span]:
        return list(scan(self._source, self._span.value_start)) if self._data else []

    @cached_property
    def members(self) -> Mapping[str, Part] | None:
        keys = self._member_keys()
        if keys is None or not len(keys) == len(set(keys)) == len(self._spans):
            return None
        return {
            key: JsonPart(self._source, span, (*self._keys, key), self._style, in_file=self._in_file)
            for key, span in zip(keys, self._spans, strict=True)
        }

    def _member_keys(self) -> list[str] | None:
        data, name = self._data, self._span.key or ""
        if isinstance(data, dict):
            return None if self._keys and (self._is_override or _is_one_value(data)) else list(data)
        if not isinstance(data, list):
            return None
        if self.is_listing:
            return [item.removeprefix(MARK) for item in data]
        of_file = _FILES_ITEM_KEYS.get(name) if self._in_file and len(self._keys) == 1 else None
        try:
            return list(map(of_file or _ITEM_KEYS.get(name, _guid), data))
        except (LookupError, TypeError):
            return None

    def tie(self, key: str) -> str:
        return key or '""'

    def joined(self, members: Mapping[str, str]) -> str:
        source, whole, spans = self._source, self._span, self._spans
        if not spans:
            return self.text
        if not members:
            return source[whole.start : whole.value_start] + ("[]" if isinstance(self._data, list) else "{}")
        between = [source[one.end : after.start] for one, after in pairwise(spans)]
        gaps = dict(zip(self.members or (), between, strict=False))
        usual = between[-1] if between else f",{spans[0].margin or ' '}"
        pieces = [piece for key, member in members.items() for piece in (member, gaps.get(key, usual))]
        return source[whole.start : spans[0].start] + "".join(pieces[:-1]) + source[spans[-1].end : whole.end]

    @property
    def shown(self) -> Json:
        data = self._data.get("Value") if self._is_override else self._data
        if isinstance(data, dict):
            data = {key: member for key, member in data.items() if key != PARENT and not is_listing(key, member)}
        return json.loads(json.dumps(data))

    def holding(self, value: Json) -> str:
        if not self._keys or self._span.key in LISTINGS:
            raise InvalidArgument("A whole object or component takes no value. Take ours or theirs.")
        sample = self.shown
        if isinstance(sample, str) and _VECTOR.fullmatch(sample):
            value = ",".join(map(str, value)) if isinstance(value, list) else value
            fits = isinstance(value, str) and _VECTOR.fullmatch(value) and value.count(",") == sample.count(",")
        else:
            fits = sample is None or _kind(value) is _kind(sample) or (value is None and isinstance(sample, dict | str))
        text = self._style.value(self._data | {"Value": value} if self._is_override else value, self._span.margin)
        if not fits or "\\u0000" in text or not _is_finite(value):
            raise InvalidArgument(
                f"That is no value for {self._keys[-1]}. Give one of the same shape as ours or theirs in get_conflicts."
            )
        return self._source[self._span.start : self._span.value_start] + text


def _kind(value: Json) -> type:
    return float if type(value) is int else type(value)


def _is_finite(value: Json) -> bool:
    try:
        return bool(json.dumps(value, allow_nan=False))
    except ValueError:
        return False


def _is_one_value(data: dict[str, Json]) -> bool:
    is_vector = bool(data) and any({key.lower() for key in data} <= names for names in _MEMBERS_OF_ONE_VALUE)
    return is_vector or is_resource_id(data) or not _KEYS_OF_ONE_VALUE.isdisjoint(data)


def _respelled(value: Json) -> Json:
    """Editors differ in how many digits they write for the same 32-bit vector, and in 1 and 1.0."""
    if isinstance(value, dict):
        return {key: _respelled(member) for key, member in value.items()}
    if isinstance(value, list):
        return [_respelled(item) for item in value]
    if isinstance(value, str) and _VECTOR.fullmatch(value):
        return ",".join(_single(number) for number in value.split(","))
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _single(number: str) -> str:
    return repr(shortest_single(float(number))) if "." in number else "0" if number == "-0" else number
