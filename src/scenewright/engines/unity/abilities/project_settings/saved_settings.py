"""A section's document as typed properties."""

import re
from collections.abc import Mapping
from dataclasses import field, replace

from scenewright.engines.unity import catalogue
from scenewright.engines.unity.abilities.project_settings.sections import QUALITY_LEVEL, Section, types_of
from scenewright.engines.unity.documents.data import Raw
from scenewright.engines.unity.documents.document import Document
from scenewright.engines.unity.documents.file import UnityFile
from scenewright.engines.unity.documents.numbers import number, whole
from scenewright.engines.unity.documents.writer import spell_float
from scenewright.engines.unity.fields.asset_holders import InDocument, properties_of
from scenewright.engines.unity.fields.properties import Properties
from scenewright.engines.unity.project import Project
from scenewright.engines.unity.scripts.classes import UnreadClass
from scenewright.engines.unity.values.field_types import FieldType
from scenewright.errors import BadFile, InvalidArgument, NotFound
from scenewright.frozen import frozen
from scenewright.values import Json

TIMESTEP, IDENTIFIER = "Fixed Timestep", "applicationIdentifier"
_PER_PLATFORM = (IDENTIFIER, "scriptingBackend", "apiCompatibilityLevelPerPlatform")
_DESKTOP = "Standalone"
_TIMESTEPS = (0.0001, 10)


@frozen
class _Manager(UnreadClass):
    types: Mapping[str, FieldType] = field(default_factory=dict)

    @property
    def fields(self) -> Mapping[str, FieldType]:
        return self.types


def document_of(project: Project, section: Section) -> Document:
    if project.files.stamp(section.path) is None:
        raise NotFound(f"{section.path} is missing. Unity writes it when it opens the project.")
    documents = project.files.load(section.path, UnityFile).order
    if not documents:
        raise BadFile(f"{section.path} holds no settings. Restore it from version control.")
    return documents[0]


def _refined(generated: Mapping[str, FieldType], named: Mapping[str, FieldType]) -> dict[str, FieldType]:
    """The type tree's types, with the enums and names that a section gives some of them."""

    def refine(old: FieldType | None, new: FieldType) -> FieldType:
        if old and old.item and new.item:
            return replace(new, item=refine(old.item, new.item))
        if old and old.members and new.members:
            return replace(old, name=new.name, members=_refined(old.members, new.members))
        return new

    return {**generated, **{key: refine(generated.get(key), type) for key, type in named.items()}}


def properties(project: Project, section: Section) -> Properties:
    """The current quality level's settings can be named as if they were the section's own."""
    document = document_of(project, section)
    body = document.body
    native = catalogue.by_class_id(document.class_id)
    types = _refined(native.fields if native else {}, types_of(section.named) | dict(section.other_types))
    aliases = {name: setting.keys for name, setting in section.named.items()}
    for key in types.keys() & _PER_PLATFORM:
        saved = body.get(key)
        platforms = [_DESKTOP, *(saved if isinstance(saved, dict) else ())]
        types[key] = FieldType("struct", "PerPlatform", members=dict.fromkeys(platforms, types[key]))
    levels, current = body.get("m_QualitySettings"), whole(body.get("m_CurrentQuality"))
    if isinstance(levels, list) and 0 <= current < len(levels):
        level = {key: (key,) for key in levels[current]} | {name: each.keys for name, each in QUALITY_LEVEL.items()}
        for name, keys in level.items():
            aliases[name] = tuple(f"m_QualitySettings[{current}].{key}" for key in keys if key in levels[current])
        aliases["levels"] = ("m_QualitySettings",)
    known = _Manager(document.class_name, class_id=document.class_id, bases=("Object",), aliases=aliases, types=types)
    return properties_of(project, _InManager(project, section.path, document, known))


def saved_name(section: Section, property: str, value: Json = None) -> str:
    """The desktop's entry, where the bare name of a setting that each platform has is given with one value."""
    if isinstance(value, Mapping) and _DESKTOP in value:
        return property
    for name, setting in section.named.items():
        if name.casefold() == property.casefold() and setting.keys[0] in _PER_PLATFORM:
            return f"{setting.keys[0]}.{_DESKTOP}"
    return property


class _InManager(InDocument):
    """Shows the few values that Unity saves in a roundabout way as what they mean."""

    def names(self) -> list[str]:
        # The saved key of this name is only what platforms without a level of their own fall back on.
        return [name for name in super().names() if name != "apiCompatibilityLevel"]

    def get(self, name: str, default: Raw | None) -> Raw | None:
        saved = super().get(name, default)
        if name == TIMESTEP and isinstance(saved, dict):
            return spell_float(whole(saved.get("m_Count")) / _ticks_per_second(saved))
        if name in _PER_PLATFORM and isinstance(saved, dict) and _DESKTOP not in saved:
            return _sorted({**saved, _DESKTOP: self._unsaved(name)})
        return saved

    def put(self, name: str, old: Raw | None, new: Raw) -> None:
        body = self.document.body
        if name == "m_CurrentQuality" and not 0 <= whole(new) < (count := len(body.get("m_QualitySettings") or ())):
            raise InvalidArgument(f"The project has {count} quality levels, numbered from 0.")
        if name == "m_LayerCollisionMatrix" and not _is_symmetric([whole(row) for row in new]):
            raise InvalidArgument(
                "It is 32 masks, and bit j of mask i must equal bit i of mask j. Write the whole list, "
                "or one pair of layers as collisionMatrix.Player.Enemy."
            )
        if name == TIMESTEP:
            if not _TIMESTEPS[0] <= number(new, 0) <= _TIMESTEPS[1]:
                raise InvalidArgument(f"Unity takes from {_TIMESTEPS[0]} to {_TIMESTEPS[1]} seconds.")
            if isinstance(saved := body[name], dict):
                new = saved | {"m_Count": str(round(float(new) * _ticks_per_second(saved)))}
        if name == IDENTIFIER and "overrideDefaultApplicationIdentifier" in body:
            # Without this Unity derives the identifier afresh from the company's and the product's names.
            super().put("overrideDefaultApplicationIdentifier", None, "1")
        super().put(name, old, new)

    def _unsaved(self, name: str) -> str:
        body = self.document.body
        if name == IDENTIFIER:
            names = (re.sub(r"[^A-Za-z0-9-]", "", str(body.get(key))) for key in ("companyName", "productName"))
            return ".".join(("com", *names))
        return "0" if name == "scriptingBackend" else str(body.get("apiCompatibilityLevel", "6"))


def _sorted(members: dict[str, Raw]) -> dict[str, Raw]:
    return dict(sorted(members.items())) if list(members)[:-1] == sorted(list(members)[:-1]) else members


def _ticks_per_second(time: dict[str, Raw]) -> float:
    rate = time["m_Rate"] if isinstance(time.get("m_Rate"), dict) else {}
    return (whole(rate.get("m_Numerator")) or 1) / (whole(rate.get("m_Denominator")) or 1)


def _is_symmetric(masks: list[int]) -> bool:
    return len(masks) == 32 and all(masks[i] >> j & 1 == masks[j] >> i & 1 for i in range(32) for j in range(i))
