"""The forms in which Unity has saved a hierarchy. Any other would read as an object without parts, so it is named.

Every document of a file is judged, so this matches text and parses nothing.
"""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from scenewright.engines.unity.documents.document import (
    GAME_OBJECT,
    PREFAB_INSTANCE,
    RECT_TRANSFORM,
    SCENE_ROOTS,
    TRANSFORM,
    Document,
    local_id,
)
from scenewright.regexes import regex

_END = r"(?>\s*\n|\s*\Z)"
_LOCAL = r"\{fileID: -?[0-9]{1,19}\}"
_ANY = r"\{fileID: -?[0-9]{1,19}(?:,\s++guid: \w++,\s++type: [0-9])?\}"
_LISTED_BY_CLASS = ("3", "4")
"""The versions of GameObject, up to Unity 5.4, whose m_Component has class ids for keys."""


class _Key(NamedTuple):
    name: str
    start: str
    value: re.Pattern[str]
    is_required: bool


def _key(name: str, value: str, *, indent: int = 2, is_required: bool = True) -> _Key:
    """`value` ends with its last line, after which nothing more may belong to the key."""
    nothing_more = rf"(?! {{{indent}}}[ -])"
    return _Key(name, f"\n{' ' * indent}{name}:", regex(value + nothing_more), is_required)


def _one(value: str) -> str:
    return f" (?:{value}){_END}"


def _list(item: str, indent: int = 2) -> str:
    return rf"(?: \[\]{_END}|{_END}(?: {{{indent}}}- {item}{_END})*+)"


def _version(known: str, indent: int = 2) -> _Key:
    return _key("serializedVersion", _one(known), indent=indent, is_required=False)


def _vector(name: str, axes: str) -> _Key:
    members = r",\s++".join(rf"{axis}: [^\s,{{}}]++" for axis in axes)
    return _key(name, _one(rf"\{{{members}\}}"), is_required=False)


_OWNER = _key("m_GameObject", _one(_LOCAL))
_PLACE = (
    _OWNER,
    _key("m_Children", _list(_LOCAL)),
    _key("m_Father", _one(_LOCAL)),
    _version("[12]"),
    *(_vector("m_LocalRotation", "xyzw"), _vector("m_LocalPosition", "xyz"), _vector("m_LocalScale", "xyz")),
)
_OVERRIDE = rf"target: {_ANY}{_END} {{6}}propertyPath:[^\n]*+(?:\n(?: {{6}}[^\n]*+|\r?(?=\n)|'[^\n]*+))*+"
_ADDITION = (
    rf"targetCorrespondingSourceObject: {_ANY}{_END}(?: {{6}}insertIndex: -?[0-9]++{_END})? {{6}}addedObject: {_LOCAL}"
)
_MODIFICATION = (
    _version("[23]", 4),
    _key("m_TransformParent", _one(_LOCAL), indent=4),
    _key("m_Modifications", _list(_OVERRIDE, 4), indent=4),
    _key("m_RemovedComponents", _list(_ANY, 4), indent=4, is_required=False),
    _key("m_RemovedGameObjects", _list(_ANY, 4), indent=4, is_required=False),
    _key("m_AddedGameObjects", _list(_ADDITION, 4), indent=4, is_required=False),
    _key("m_AddedComponents", _list(_ADDITION, 4), indent=4, is_required=False),
)
_OTHER_MODIFICATION = regex(
    rf"\n    (?=\w)(?!(?:{'|'.join(key.name for key in _MODIFICATION)}|guid|type):)(\w++):(?! \[\])"
)
_KEYS = {
    GAME_OBJECT: (_version("[3-6]"), _key("m_Component", _list(rf"(?:component|[0-9]++): {_LOCAL}"))),
    TRANSFORM: _PLACE,
    RECT_TRANSFORM: _PLACE,
    SCENE_ROOTS: (_version("1"), _key("m_Roots", _list(_LOCAL))),
    PREFAB_INSTANCE: (_version("2"), *_MODIFICATION),
}
_OTHER_CLASSES = (_OWNER._replace(is_required=False),)
_SOURCE = regex(rf"\n  m_(?:SourcePrefab|ParentPrefab):{_one(_ANY)}")


def unknown_forms(documents: Iterable[Document]) -> dict[int, str]:
    """By fileID, a sentence on each document that says where it stands in a way that is not understood."""
    found = {}
    for document in documents:
        if not document.stripped and (what := _unknown_part(document)):
            found[document.file_id] = (
                f"{document.path} has the {document.class_name} &{document.file_id} in a form that is not understood "
                f"({what}), so its objects may be shown incomplete or out of place, and it cannot be edited."
            )
    return found


def _unknown_part(document: Document) -> str | None:
    text = document.text
    for name, start, value, is_required in _KEYS.get(document.class_id, _OTHER_CLASSES):
        at = text.find(start)
        if at < 0 and is_required:
            return f"it has no {name}"
        if at >= 0 and not (found := value.match(text, at + len(start))):
            return name
        if name == "m_Modifications" and found:  # Nearly all of an instance, which the other searches need not cross.
            text = text[: at + 1] + text[found.end() :]
    if document.class_id != PREFAB_INSTANCE:
        return None
    if other := _OTHER_MODIFICATION.search(text):
        return other[1]
    if "\n  m_IsExploded: 1" in text and "\n  m_IsPrefabParent: 0" in text:
        return "an instance that Unity 4 saved with all its objects"
    return None if _SOURCE.search(text) else "m_SourcePrefab"


def list_components_in_own_form(document: Document, documents: Mapping[int, Document]) -> None:
    """Edits list a component as `component:`. In an old object that becomes the component's class id."""
    if document.class_id != GAME_OBJECT or document.get("serializedVersion") not in _LISTED_BY_CLASS:
        return
    for entry in document.body.get("m_Component") or ():
        for key, link in list(entry.items()):
            if component := documents.get(local_id(link)):
                entry[str(component.class_id)] = entry.pop(key)
