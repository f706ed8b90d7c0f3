"""Properties as rows of the inspector, under the names and in the forms that the engines' editors use."""

from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from scenewright.errors import ToolError
from scenewright.features.results import Keys, display_name
from scenewright.regexes import regex
from scenewright.scene.abilities.settings import TagsAndLayers
from scenewright.scene.protocols import Engine
from scenewright.scene.records import Field
from scenewright.values import Json, Rotation

_MOST_MEMBERS = 200
_LONGEST_TEXT = 2_000
_WHOLE_KINDS = ("enum", "vector", "color", "reference")
_NAMES = {
    "m_LocalPosition": "Position",
    "m_LocalRotation": "Rotation",
    "m_LocalScale": "Scale",
    "m_TagString": "Tag",
    "m_IsActive": "Active",
    "m_StaticEditorFlags": "Static",
    "m_SizeDelta": "Size",
    "field of view": "Field of View",
    "near clip plane": "Near",
    "far clip plane": "Far",
}
_SPLIT_PLURAL = regex(r"(?<=[A-Z]) (?!As|Is)(?=[A-Z]s\b)")
"""The gap in "U Vs" or "LO Ds", where the end of an acronym's plural is taken for a word."""


def label_of(name: str) -> str:
    return _NAMES.get(name) or _SPLIT_PLURAL.sub("", display_name(name))


class Rows:
    """Only the lists and structs whose keys are in `opened` get their members read."""

    def __init__(self, engine: Engine, opened: Container[str]) -> None:
        self._engine = engine
        self._opened = opened

    def of(self, holder: str, fields: Sequence[Field], read: Callable[[str], Field]) -> list[Keys]:
        """`holder` makes the keys of its rows unique, and `read` gives any member of its fields."""
        return [self._row(holder, each, label_of(each.name), each.shown, read) for each in fields]

    def _row(self, holder: str, field: Field, label: str, value: Json, read: Callable[[str], Field]) -> Keys:
        key = f"{holder}/{field.name}"
        row: Keys = {"key": key, "label": label, "type": field.type}
        row |= {note: field.notes[note] for note in ("overridden", "tooltip", "gap") if note in field.notes}
        if not _has_members(field, value):
            return row | self._form(field, value)
        if key in self._opened:
            members = islice(_members(field, value, read), _MOST_MEMBERS)
            row["members"] = [self._row(holder, *member, read) for member in members]
        return row | {"count": len(value), "isList": isinstance(value, list)}

    def _form(self, field: Field, value: Json) -> Keys:
        if field.type == "LayerMask" and isinstance(value, int) and (layers := self._engine.ability(TagsAndLayers)):
            return {"value": _mask_text(value, layers.layer_names()), "type": "string"}
        if field.type in ("Rotation", "Quaternion"):
            with suppress(ToolError):  # It may hold what is no number.
                given = {axis: value.get(axis) for axis in "xyzw"} if isinstance(value, dict) else value
                space = self._engine.space
                return {"value": space.spell(space.to_angles(Rotation.parse(given))), "type": "Angles"}
        if isinstance(value, str) and len(value) > _LONGEST_TEXT:
            return {"value": f"{value[:_LONGEST_TEXT]}… {len(value) - _LONGEST_TEXT:,} more characters"}
        return {"value": value}


def _has_members(field: Field, value: Json) -> bool:
    if isinstance(value, dict):
        return field.kind not in _WHOLE_KINDS and not value.keys() <= set("xyzw")
    return isinstance(value, list) and bool(value)


def _members(field: Field, value: Json, read: Callable[[str], Field]) -> Iterator[tuple[Field, str, Json]]:
    """Each member's description, label and value. The value is its parent's, in which secrets are masked."""
    for key, member in enumerate(value) if isinstance(value, list) else value.items():
        if key == "serializedVersion":
            continue
        name = f"{field.name}[{key}]" if isinstance(key, int) else f"{field.name}.{key}"
        try:
            described = replace(read(name), name=name)
        except ToolError:  # It is derived from the others, as a box's corners are.
            described = Field(name, "", "unknown", member)
        yield described, f"Element {key}" if isinstance(key, int) else label_of(key), member


def _mask_text(bits: int, names: Sequence[str]) -> str:
    if bits in (0, -1):
        return "Everything" if bits else "Nothing"
    named = [(bits >> at & 1, name) for at, name in enumerate(names) if name]
    if bits < 0 and not all(is_set for is_set, _name in named):
        return f"Everything but {', '.join(name for is_set, name in named if not is_set)}"
    return ", ".join(name or f"Layer {at}" for at, name in enumerate(names) if bits >> at & 1)
