"""m_ClipBindingConstant: a clip's curves again, as the hashes by which an Animator finds what they drive."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from scenewright.engines.unity import catalogue
from scenewright.engines.unity.abilities.animation.saved_documents import Members, flag, items, new, part, text, whole
from scenewright.engines.unity.abilities.animation.slots import (
    EULER,
    FLOATS,
    REFERENCES,
    VECTORS,
    Channel,
    script_of,
    slot_of,
)
from scenewright.engines.unity.catalogue import Version
from scenewright.engines.unity.documents.data import clone, reference
from scenewright.engines.unity.documents.document import TRANSFORM
from scenewright.engines.unity.project.played import name_hash
from scenewright.regexes import regex

CONSTANT = "m_ClipBindingConstant"
ANIMATOR = 95
MATERIAL_PROPERTY = regex(r"material(?:\[[0-9]+\])?\.(.+?)(?:\.([rgbaxyzw]))?")
BLEND_SHAPE = "blendShape."
_MATERIAL_SLOT = regex(r"m_Materials\.Array\.data\[([0-9]{1,9})\]")
_MUSCLE = regex(
    r"(Root|Motion|(Left|Right)(Foot|Hand))[TQ]\.|(Left|Right)Hand\.|.*TDOF\.|"
    r".* (Front-Back|Left-Right|Down-Up|Up-Down|In-Out|Stretch|Close)$"
)
_BLEND_SHAPE_TYPE, _MATERIAL_SLOT_TYPE, _MATERIAL_TYPE, _SPRITE_TYPE = 20, 21, 22, 23
_CUSTOM_TYPES = (
    # Properties that Unity sets through code of their own rather than straight into the component's memory.
    ("MonoBehaviour", r"m_Enabled$", 24),
    ("Light", r"m_(Color|CookieSize|DrawHalo|Intensity|Range|Shadows\.|(Inner)?SpotAngle)", 25),
    ("Renderer", r"m_(ReceiveShadows|SortingOrder)$", 26),
    ("ParticleSystem", r"", 27),
    ("RectTransform", r"m_(LocalPosition\.z|AnchoredPosition|AnchorMin|AnchorMax|SizeDelta|Pivot)", 28),
    ("LineRenderer", r"m_Parameters\.widthMultiplier$", 29),
    ("TrailRenderer", r"m_(Time|MinVertexDistance|Parameters\.widthMultiplier)$", 30),
)


class BindingHash(NamedTuple):
    """What tells one entry of genericBindings from another."""

    path: int
    attribute: int
    script: tuple[int, str] | None
    type_id: int
    is_reference: bool


def is_muscle(slot: Channel) -> bool:
    """A humanoid's curve, which is bound by its place in a table inside Unity."""
    return slot.class_id == ANIMATOR and bool(_MUSCLE.match(slot.attribute))


def hashes(body: Members) -> dict[BindingHash, int]:
    """Each binding that the curves call for, with its customType, in Unity's order: curves that never change last."""
    found = sorted(_bindings(body), key=lambda each: each[2])
    return {hashed: custom_type for hashed, custom_type, _ in found}


def update(body: Members, before: dict[BindingHash, int], version: Version) -> None:
    """Bring the bindings in step with the curves, which called for `before` until they were changed."""
    constant = part(body, CONSTANT)
    entries = items(constant, "genericBindings")
    if not constant or (flag(body, "m_Legacy") and not entries):
        return
    wanted = hashes(body)
    saved = {hashed_of(entry): entry for entry in entries}
    # One that no curve accounts for is hashed in a way that is not known here, and stays.
    if any(each not in before and each not in wanted for each in saved):
        order = [each for each in saved if each in wanted or each not in before]
        order += [each for each in wanted if each not in saved and each not in before]
    else:
        order = list(wanted)
    if set(order) != set(saved):
        like = entries[0] if entries else None
        constant["genericBindings"] = [saved.get(each) or _entry(each, wanted[each], version, like) for each in order]
    keys = [key for entry in items(body, REFERENCES) for key in items(entry, "curve")]
    constant["pptrCurveMapping"] = [clone(part(key, "value")) for key in keys]


def hashed_of(entry: Members) -> BindingHash:
    type_id = whole(entry, "typeID" if "typeID" in entry else "classID")
    return BindingHash(
        whole(entry, "path"), whole(entry, "attribute"), script_of(entry), type_id, flag(entry, "isPPtrCurve")
    )


def _entry(hashed: BindingHash, custom_type: int, version: Version, like: Members | None) -> Members:
    return new(
        "GenericBinding",
        version,
        like,
        path=hashed.path,
        attribute=hashed.attribute,
        script=reference(*hashed.script) if hashed.script else reference(),
        typeID=hashed.type_id,
        classID=hashed.type_id,
        customType=custom_type,
        isPPtrCurve=hashed.is_reference,
    )


def _bindings(body: Members) -> Iterator[tuple[BindingHash, int, bool]]:
    for vector in VECTORS:
        for entry in items(body, vector.field):
            hashed = BindingHash(name_hash(text(entry, "path")), vector.binding, None, TRANSFORM, False)
            yield hashed, TRANSFORM if vector is EULER else 0, _is_level(entry)
    for field in (FLOATS, REFERENCES):
        for entry in items(body, field):
            if not is_muscle(slot := slot_of(entry)):
                attribute, custom_type = _attribute(slot)
                hashed = BindingHash(name_hash(slot.path), attribute, slot.script, slot.class_id, field == REFERENCES)
                yield hashed, custom_type, field == FLOATS and _is_level(entry)


def _is_level(entry: Members) -> bool:
    keys = items(part(entry, "curve"), "m_Curve")
    return all(key.get("value") == keys[0].get("value") for key in keys)


def _attribute(slot: Channel) -> tuple[int, int]:
    """The `attribute` and `customType` of a curve that is not of a transform's vector."""
    known = catalogue.by_class_id(slot.class_id)
    lineage = (known.name, *known.bases) if known else ()
    name = slot.attribute
    if "SpriteRenderer" in lineage and name == "m_Sprite":
        return 0, _SPRITE_TYPE
    if "Renderer" in lineage:
        if name.startswith(BLEND_SHAPE):
            return name_hash(name.removeprefix(BLEND_SHAPE)), _BLEND_SHAPE_TYPE
        if found := _MATERIAL_SLOT.fullmatch(name):
            return int(found[1]), _MATERIAL_SLOT_TYPE
        if found := MATERIAL_PROPERTY.fullmatch(name):
            # The top four bits say which part of a vector (0 to 3) or colour (4 to 7), or 8 for a plain number.
            which = "xyzwrgba".index(found[2]) if found[2] else 8
            return name_hash(found[1]) & 0x0FFFFFFF | which << 28, _MATERIAL_TYPE
    fitting = (number for owner, pattern, number in _CUSTOM_TYPES if owner in lineage and re.match(pattern, name))
    return name_hash(name), next(fitting, 0)
