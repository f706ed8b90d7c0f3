"""Ids that repeat, and the links between objects, parents and components, which Unity saves at both ends."""

from collections.abc import Iterator
from functools import cache

from scenewright.engines.unity.validation.places import Places
from scenewright.engines.unity.yaml.document import (
    GAME_OBJECT,
    PREFAB_INSTANCE,
    SCENE_ROOTS,
    TRANSFORMS,
    Document,
    local_id,
)
from scenewright.scene.abilities.validation import Problem

STRUCTURE = frozenset(
    {"m_Father", "m_Children", "m_GameObject", "m_Component", "component", "m_TransformParent", "m_Roots"}
    | {"m_PrefabInstance", "m_PrefabInternal"}
)
"""The keys whose links are judged here."""

_FIX = "This is usually left by a merge. Correct the link at both ends, or restore the file from version control."
_Fault = tuple[str, int, str]
"""A key, the id that it holds, and what is wrong with that."""


def repeated_ids(places: Places) -> Iterator[Problem]:
    for document in places.file.order:
        if (first := places.file.documents[document.file_id]) is not document:
            message = f"The id &{document.file_id} is also that of the {first.class_name} at line {places.line(first)}."
            fix = "Delete the copy that a merge left, or give one of the two an unused id, in its links too."
            yield places.problem("duplicate-id", "error", document, 0, "", message, fix)


def broken_links(places: Places) -> Iterator[Problem]:
    documents = places.file.documents

    @cache
    def listed(file_id: int, key: str) -> set[int]:
        return set(documents[file_id].links(key))

    def upward(document: Document, up: str, down: str, owners: tuple[int, ...]) -> Iterator[_Fault]:
        target = document.link(up)
        if target and target not in documents:
            yield up, target, "which is not in the file"
        elif target and not documents[target].stripped:
            if documents[target].class_id not in owners:
                yield up, target, f"which is a {documents[target].class_name}"
            elif document.file_id not in listed(target, down):
                yield up, target, f"whose {down} does not list it"

    def downward(document: Document, down: str, up: str | None) -> Iterator[_Fault]:
        seen = set()
        for member in document.links(down):
            if member not in documents:
                yield down, member, "which is not in the file"
            elif member in seen:
                yield down, member, "twice"
            elif up and not documents[member].stripped and documents[member].link(up) != document.file_id:
                yield down, member, f"whose {up} is &{documents[member].link(up)}"
            seen.add(member)

    def faults(document: Document) -> Iterator[_Fault]:
        if document.stripped or document.class_id == PREFAB_INSTANCE:
            key = "m_PrefabInstance" if document.stripped else "m_TransformParent"
            target = document.link(key) if document.stripped else local_id(document.get_below("m_Modification", key))
            if target and target not in documents:
                yield key, target, "which is not in the file"
        elif document.class_id == SCENE_ROOTS:
            yield from downward(document, "m_Roots", None)
        elif document.class_id == GAME_OBJECT:
            yield from downward(document, "m_Component", "m_GameObject")
        elif document.class_id in TRANSFORMS:
            yield from upward(document, "m_GameObject", "m_Component", (GAME_OBJECT,))
            yield from upward(document, "m_Father", "m_Children", TRANSFORMS)
            yield from downward(document, "m_Children", "m_Father")
        else:
            yield from upward(document, "m_GameObject", "m_Component", (GAME_OBJECT,))

    for document in places.file.order:
        for key, target, why in faults(document):
            message = f"{key} of the {document.class_name} &{document.file_id} holds &{target}, {why}."
            yield places.problem("broken-hierarchy", "error", document, f"{{fileID: {target}}}", target, message, _FIX)
    for document in _own_ancestors(places):
        yield places.problem("broken-hierarchy", "error", document, "m_Father:", "", "It is its own ancestor.", _FIX)


def _own_ancestors(places: Places) -> Iterator[Document]:
    """One Transform of each loop."""
    fathers = {each.file_id: each.link("m_Father") for each in places.file.order if each.class_id in TRANSFORMS}
    reached_from: dict[int, int] = {}
    for start in fathers:
        current = start
        while current in fathers and current not in reached_from:
            reached_from[current] = start
            current = fathers[current]
        if reached_from.get(current) == start:
            yield places.file.documents[current]
