"""What a new list item holds before the caller's value is written over it."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from scenewright.engines.unity.catalogue.row_types import named_type
from scenewright.engines.unity.catalogue.tables import NEWEST, Version
from scenewright.engines.unity.documents.data import Raw, reference
from scenewright.engines.unity.values.field_types import FieldType
from scenewright.engines.unity.values.links import is_any_reference
from scenewright.engines.unity.values.overrides import property_path
from scenewright.engines.unity.values.shapes import (
    ANY_REFERENCE,
    COMMON_STRUCTS,
    FLOAT,
    STRING,
    default_of,
    looks_like_number,
    may_be_hex_array,
    new_item_of,
    type_of,
)
from scenewright.frozen import frozen
from scenewright.scene.properties import Step
from scenewright.values import Json

Path = tuple[Step, ...]
_VERSION = "serializedVersion"
_NO_MANAGED_OBJECT = "-2"


@frozen
class BlankItem:
    raw: Raw
    type: FieldType | None
    """The declared type, with what the other items show of the members that it leaves out."""
    borrowed: Collection[Path]
    """The members whose values come from the other items."""

    def origins(self, given: Collection[Path]) -> Iterator[tuple[str, str]]:
        """Each member that a caller left out, under the result's word for where its value came from."""
        for path in self._left_out(self.raw, (), given):
            is_borrowed = any(path[: len(each)] == each for each in self.borrowed)
            yield "fromOtherItems" if is_borrowed else "defaults", property_path(path)

    def _left_out(self, raw: Raw, path: Path, given: Collection[Path]) -> Iterator[Path]:
        if path not in given and not any(each[: len(path)] == path != each for each in self.borrowed):
            yield path
        elif isinstance(raw, dict) and (path not in given or any(each[:-1] == path != each for each in given)):
            for key in raw:
                if key != _VERSION:
                    yield from self._left_out(raw[key], (*path, key), given)


def blank_item(declared: FieldType | None, others: Sequence[Raw], version: Version = NEWEST) -> BlankItem | None:
    """A type's default where it is known. Elsewhere, what most of the other items hold, or else zero."""
    if declared and declared.name == "TextureImporterPlatformSettings" and others and isinstance(others[0], dict):
        # The inspector starts a platform's entry from the default platform's, which comes first.
        return BlankItem({**others[0], "buildTarget": ""}, declared, [()])
    borrowed: list[Path] = []
    default = new_item_of(declared, version) if declared and (declared.default_known or not others) else None
    raw, type = _blank(declared, default, others, (), borrowed)
    return None if raw is None else BlankItem(raw, type, borrowed)


def origins_note(origins: Collection[tuple[str, str]]) -> dict[str, Json]:
    by_origin: dict[str, list[str]] = {}
    for origin, member in origins:
        by_origin.setdefault(origin, []).append(member)
    return {"newItems": by_origin} if by_origin else {}


def _blank(
    type: FieldType | None, default: Raw | None, others: Sequence[Raw], path: Path, borrowed: list[Path]
) -> tuple[Raw | None, FieldType | None]:
    if not others or (default is not None and (not isinstance(default, dict) or is_any_reference(default))):
        return default, type
    last = others[-1]
    if not isinstance(last, dict) or is_any_reference(last):
        return (default, type) if default is not None else _blank_leaf(type, others, path, borrowed)
    if type is None and (type := _known_by_shape(others)):
        if path and type.name in COMMON_STRUCTS and (usual := _usual(others, at_least=1)) is not None:
            borrowed.append(path)
            return usual, type
        default = default_of(type)
    type, defaults = type or FieldType("struct", "struct"), default or {}
    # The keys of Unity's own structs depend on the editor that saved the other items.
    raw, members = last.__class__(), dict(type.members)
    for key in {**defaults, **last} if type.is_declared else last:
        if key == _VERSION:
            raw[key] = last[key]
            continue
        siblings = [each[key] for each in others if isinstance(each, dict) and key in each]
        raw[key], member = _blank(members.get(key), defaults.get(key), siblings, (*path, key), borrowed)
        if member:
            members[key] = member
    return raw, replace(type, members=members)


def _blank_leaf(
    type: FieldType | None, others: Sequence[Raw], path: Path, borrowed: list[Path]
) -> tuple[Raw, FieldType | None]:
    last = others[-1]
    if path[-1:] == ("rid",):
        return _NO_MANAGED_OBJECT, type
    if isinstance(last, list):
        if type is None or type.item is None:
            inner = blank_item(None, [item for each in others if isinstance(each, list) for item in each])
            item = replace(inner.type or FLOAT, default=inner.raw) if inner else None
            type = FieldType("list", "list", item=item)
        return [], type
    texts = [each for each in others if isinstance(each, str)]
    zero: Raw = "0"
    if is_any_reference(last):
        zero, type = reference(), type or ANY_REFERENCE
    elif type.kind == "string" if type else any(map(_is_text, texts)):
        zero, type = "", STRING
    elif not all(map(looks_like_number, texts)):
        # It is empty or may be a packed list, so the text is all that is known of it.
        borrowed.append(path)
        return last, type
    # A name or a reference tells one item from another, so one item alone is no evidence for it.
    usual = _usual(others, at_least=1 if zero == "0" else max(2, len(others)))
    if usual is None or usual == zero or not path:
        return zero, type
    borrowed.append(path)
    return usual, type


def _is_text(text: str) -> bool:
    return bool(text) and not looks_like_number(text) and not may_be_hex_array(text)


def _usual(values: Sequence[Raw], *, at_least: int) -> Raw | None:
    """The value that more than half of them have."""
    leader, lead = None, 0
    for value in values:
        leader = leader if lead else value
        lead += 1 if value == leader else -1
    return leader if values.count(leader) >= max(at_least, len(values) // 2 + 1) else None


def _known_by_shape(others: Sequence[Raw]) -> FieldType | None:
    last = others[-1]
    if {"m_Target", "m_MethodName", "m_CallState"} <= last.keys():
        return named_type("UnityEvent", NEWEST).members["m_PersistentCalls"].members["m_Calls"].item
    if {"time", "value", "inSlope", "outSlope"} <= last.keys() and isinstance(last["value"], str):
        return COMMON_STRUCTS["AnimationCurve"].members["m_Curve"].item
    type = type_of(last, None)
    if type and type.name == "Vector4" and all(map(_is_unit, others)):
        return replace(type, default=COMMON_STRUCTS["Quaternion"].default)
    return type if type and type.name in COMMON_STRUCTS else None


def _is_unit(raw: Raw) -> bool:
    """Whether four axes may be a rotation, for which all zeros is no value."""
    axes = [str(axis) for axis in raw.values()] if isinstance(raw, dict) else [""]
    return all(map(looks_like_number, axes)) and math.isclose(math.hypot(*map(float, axes)), 1, abs_tol=1e-3)
