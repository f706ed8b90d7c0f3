"""Whether a file is whole, and whether the links between its documents agree."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from scenewright.engines.unity.documents.document import (
    GAME_OBJECT,
    LOCAL_REFERENCE,
    MONO_BEHAVIOUR,
    PREFAB_INSTANCE,
    SCENE_ROOTS,
    TRANSFORM,
    TRANSFORMS,
    Document,
    local_id,
    references_in,
)
from scenewright.errors import BadFile
from scenewright.regexes import regex

if TYPE_CHECKING:
    from scenewright.engines.unity.documents.file import UnityFile

_STRUCTURAL_LINKS = regex(
    r"\n  (?:m_(?:Component|Children):(?:\r?\n  - [^\r\n]*)+"
    r"|(?:m_Father|m_GameObject|m_PrefabInstance|  m_TransformParent): [^\n]*)"
)
_BROKEN_OFF = regex(r"(?:\n +|:\r?\n +\w+|\n +(?:m_Prefab\w+|m_Corresponding\w+|m_GameObject|m_Father): ?)\Z")
# A scene begins with OcclusionCullingSettings (class 29), and its four settings have the ids 1 to 4.
_FIRST_SETTINGS = 29
_BEFORE_LAST_SETTINGS = {(_FIRST_SETTINGS, file_id) for file_id in (1, 2, 3)}
_TWO_WAY_LINKS = (("m_Father", "m_Children", TRANSFORMS), ("m_GameObject", "m_Component", (GAME_OBJECT,)))
_LAST_KEYS = {
    GAME_OBJECT: ("m_IsActive",),
    TRANSFORM: ("m_Father",),
    MONO_BEHAVIOUR: ("m_Name",),
    PREFAB_INSTANCE: ("m_SourcePrefab", "m_ParentPrefab"),
    SCENE_ROOTS: ("m_Roots",),
}


def refuse_cut_short(file: "UnityFile", text: str) -> None:
    """Refuse a file that is cut short. Nothing marks its end, so this goes by what a whole one could not look like."""
    if reason := _sign_of_a_cut(file, text):
        raise BadFile(f"{file.path} is cut short: {reason}. Restore it from version control, or save it again.")


def _sign_of_a_cut(file: "UnityFile", text: str) -> str | None:
    is_hierarchy = file.is_prefab or file.path.lower().endswith(".unity")
    if not file.order:
        return "it holds no object" if is_hierarchy else None
    last = file.order[-1]
    ends_cleanly = text.endswith("\n")
    breaks_off = not last.class_name or _BROKEN_OFF.search(text[-80:])
    if breaks_off or _lacks_last_key(last) or _stops_early(file, last, ends_cleanly):
        return f"it ends in the middle of &{last.file_id}"
    if not is_hierarchy or last.class_id == SCENE_ROOTS:
        return None
    if not ends_cleanly and _lacks_usual_end(last):
        return f"it ends in the middle of &{last.file_id}"
    if not ends_cleanly and lacks_scene_roots(file):
        return "it lacks the list of roots with which its editor ends a scene"
    if (file.order[0].class_id, last.file_id) in _BEFORE_LAST_SETTINGS:
        return "it ends before the last of a scene's settings"
    # A link that leads nowhere is a fault that Unity opens. Only some lead to where the file should have gone on.
    if file.is_prefab and ends_cleanly and _awaited(file) <= file.documents.keys():
        return None
    linked = {int(found) for found in LOCAL_REFERENCE.findall("".join(_STRUCTURAL_LINKS.findall(text)))}
    missing = linked.difference(file.documents)
    if not missing:
        return None
    beyond_end = not missing.isdisjoint(_awaited(file))
    if not file.is_prefab:
        beyond_end = min(missing) > last.file_id and (beyond_end or len(missing) > 1)
    return f"&{min(missing)} should follow, and does not" if beyond_end or not ends_cleanly else None


def _awaited(file: "UnityFile") -> set[int]:
    """The instances of the stripped documents, and the last component of the last object."""
    owners = (each for each in reversed(file.order) if each.class_id == GAME_OBJECT and not each.stripped)
    awaited = {each.link("m_PrefabInstance") for each in file.order if each.stripped}
    return awaited.union(last.links("m_Component")[-1:] if (last := next(owners, None)) else ())


def _lacks_last_key(last: Document) -> bool:
    keys = ("m_PrefabInstance", "m_PrefabInternal") if last.stripped else _LAST_KEYS.get(last.class_id, ())
    return bool(keys) and not any(f"\n  {key}:" in last.text for key in keys)


def lacks_scene_roots(file: "UnityFile") -> bool:
    """An editor that saves no m_RootOrder ends each scene with SceneRoots. A bad merge can lose that, too."""
    if file.is_prefab or file.order[0].class_id != _FIRST_SETTINGS or file.order[-1].class_id == SCENE_ROOTS:
        return False
    transform = next((each for each in file.order if each.class_id in TRANSFORMS and not each.stripped), None)
    is_new_shape = transform is not None and "\n  m_RootOrder:" not in transform.text
    return is_new_shape and not any(each.class_id == SCENE_ROOTS for each in file.order)


def _lacks_usual_end(last: Document) -> bool:
    """Whether it stops before a key that every editor writes for its class."""
    from scenewright.engines.unity import catalogue  # Only a file without a final line break pays for it.

    known = None if last.stripped or last.class_id == MONO_BEHAVIOUR else catalogue.native(last.class_name)
    if known is None or not known.is_described or "m_PrefabInternal" in last.text:  # That key is from before 2018.3.
        return False
    if "m_PrefabInstance" not in last.text and not known.has_defaults:
        return False  # A settings file has no key that tells its age, and an old one ends sooner.
    oldest, newest = known.template((2019, 1, 0)), known.template((6000, 3, 0))
    keys = last.field_names()
    order = list(oldest if keys[-1] in oldest else newest)
    following = order[order.index(keys[-1]) + 1 :] if keys[-1] in order else []
    return any(key in oldest and key in newest and key not in keys for key in following)


def _stops_early(file: "UnityFile", last: Document, ends_cleanly: bool) -> bool:
    """Whether the last document breaks off inside a value, or is just the beginning of another of its class."""
    try:
        keys = last.field_names() if ends_cleanly else list(last.body)
    except BadFile:
        return True
    # Scripts are whole without their fields, which then keep their defaults.
    if last.class_id == MONO_BEHAVIOUR:
        return False
    twin = next(other for other in file.order if (other.class_id, other.stripped) == (last.class_id, last.stripped))
    whole = twin.field_names()
    return not keys or (len(keys) < len(whole) and keys == whole[: len(keys)])


def link_faults(file: "UnityFile", suspects: Iterable[Document]) -> set[str]:
    """What is wrong with the links of these documents, each fault in the same words whichever end finds it."""
    documents = file.documents

    @cache
    def listed(file_id: int, key: str) -> set[int]:
        return set(documents[file_id].links(key))

    def is_own(file_id: int) -> bool:
        return file_id in documents and not documents[file_id].stripped

    def faults_of(document: Document) -> Iterator[str]:
        this = document.file_id
        try:
            targets = {local_id(found) for found in references_in(document.body)}
        except BadFile:
            return
        # A copy of a reference that already led nowhere is no new fault, so its holder is not named.
        yield from (
            f"&{target} is referred to, and is not there" for target in targets - {0} if target not in documents
        )
        if document.stripped:
            return
        for up, down, owners in _TWO_WAY_LINKS:
            owner = document.link(up)
            if is_own(owner) and this not in listed(owner, down):
                yield f"&{this} has {up} &{owner}, whose {down} lacks it"
            members = document.links(down) if document.class_id in owners else []
            if len(members) != len(set(members)):
                yield f"{down} of &{this} repeats an entry"
            for member in filter(is_own, members):
                if documents[member].link(up) != this:
                    yield f"{down} of &{this} lists &{member}, whose {up} is another"

    return {fault for document in suspects for fault in faults_of(document)}
