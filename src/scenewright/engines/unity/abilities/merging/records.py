"""A Unity document as a record of the merge. Its place in the hierarchy is read without parsing the rest."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import final

from scenewright.engines.unity.abilities.merging import rules
from scenewright.engines.unity.abilities.merging.parts import Parsed, UnityPart
from scenewright.engines.unity.documents.data import Raw
from scenewright.engines.unity.documents.document import (
    GAME_OBJECT,
    LOCAL_REFERENCE,
    MONO_BEHAVIOUR,
    PREFAB_INSTANCE,
    SCENE_ROOTS,
    TRANSFORMS,
    Document,
    local_id,
)
from scenewright.engines.unity.documents.parser import Span, YamlError, parse_block
from scenewright.engines.unity.documents.writer import Style
from scenewright.errors import BadFile
from scenewright.features.merging.parts import members_at
from scenewright.regexes import regex
from scenewright.scene.abilities.merging import Keys, Part, Record

PRELUDE = "0"
"""The id of the lines before the first document."""
ADDED_OBJECTS, ADDED_COMPONENTS = ADDITIONS = ("m_AddedGameObjects", "m_AddedComponents")
_TRANSITIONS = (1101, 1109)
_POSE = (
    "m_Father",
    "m_LocalPosition",
    "m_LocalRotation",
    "m_LocalEulerAnglesHint",
    "m_LocalScale",
    "m_AnchoredPosition",
)
_ALWAYS_OVERRIDDEN = {"m_LocalRotation.w", "m_LocalPosition.z"}
"""Unity saves these for an instance's root, changed or not."""
_LISTINGS = {GAME_OBJECT: "m_Component", SCENE_ROOTS: "m_Roots"} | dict.fromkeys(TRANSFORMS, "m_Children")
_NUMBERED_MANAGED_OBJECTS = regex(r"\n  references:\s+version: 1\s")


@final
class UnityRecord(Record):
    def __init__(self, id: str, document: Document, style: Style) -> None:
        self.id, self.text, self.document, self._style = id, document.text, document, style
        self.class_id, self.is_proxy = document.class_id, document.stripped
        self.is_transform = self.class_id in TRANSFORMS and not self.is_proxy
        self.is_instance = self.class_id == PREFAB_INSTANCE

    @cached_property
    def part(self) -> Part:
        name, whole = self.document.class_name, (0, len(self.text))
        spans: dict[int, list[Span]] = {}
        parsed = Parsed(self.text, spans, name, self._style)
        if self.id == PRELUDE:
            return UnityPart(parsed, self.text.lstrip("\ufeff").split(), whole, (), opens=False)
        try:
            body = parse_block(self.text, self.text.find("\n") + 1, spans)
        except YamlError as error:
            raise BadFile(f"The {name} &{self.id} is damaged: {error}.") from None
        # Before Unity 2021.2, the objects of [SerializeReference] fields are known only by their place.
        opens = name not in rules.WHOLE_CLASSES and not _NUMBERED_MANAGED_OBJECTS.search(self.text)
        part = UnityPart(parsed, body.get(name, "") if len(body) == 1 else [body], whole, (), opens=opens)
        part.header = self.class_id, self.is_proxy, self.source
        return part

    @property
    def source(self) -> str:
        """An instance's prefab, or the object in it that a stripped document stands for."""
        keys = ("m_CorrespondingSourceObject", "m_PrefabParentObject") if self.is_proxy else ()
        for key in ("m_SourcePrefab", "m_ParentPrefab") if self.is_instance else keys:
            if target := self._target(key):
                return target
        return ""

    @property
    def script(self) -> str:
        return self._target("m_Script") if self.class_id == MONO_BEHAVIOUR else ""

    def _target(self, key: str) -> str:
        link = self.document.get(key)
        return rules.target_of(link) if isinstance(link, dict) and "fileID" in link else ""

    @property
    def name(self) -> str:
        return name if isinstance(name := self.document.get("m_Name"), str) else ""

    @cached_property
    def owner(self) -> str | None:
        """A component's object."""
        return _id(self.document.link("m_GameObject")) if "\n  m_GameObject:" in self.text else None

    @cached_property
    def parent(self) -> str | None:
        """A GameObject hangs from its Transform, and a transition from the state that it leads to."""
        document = self.document
        if self.is_proxy:
            return _id(document.link("m_PrefabInstance") or document.link("m_PrefabInternal"))
        if self.is_transform:
            return _id(document.link("m_Father"))
        if self.is_instance:
            return _id(local_id(document.get_below("m_Modification", "m_TransformParent")))
        if self.class_id == GAME_OBJECT:
            return next(iter(self.listings.get("m_Component", ())), None)
        if self.class_id in _TRANSITIONS:
            return _id(document.link("m_DstState") or document.link("m_DstStateMachine"))
        return self.owner

    @property
    def placement(self) -> Sequence[Keys]:
        if self.is_instance:
            poses = (f"{root} {name}.{axis}" for root in self._root() for name in _POSE[1:] for axis in "xyzw")
            return [("m_Modification", "m_TransformParent"), *((*rules.OVERRIDES, key) for key in poses)]
        if self.class_id in _TRANSITIONS:
            return [("m_DstState",), ("m_DstStateMachine",)]
        if self.class_id == GAME_OBJECT and not self.is_proxy:
            return []
        return [(key,) for key in (_POSE if self.is_transform else ["m_GameObject"] if self.owner else ())]

    def _root(self) -> list[str]:
        """The target of the overrides that place an instance. Of several that could be, it has the most of them."""
        paths: dict[str, set[str]] = {}
        for target, _, path in (key.partition(" ") for key in members_at(self, rules.OVERRIDES)):
            if path.partition(".")[0] in (*_POSE, rules.ROOT_ORDER) and not path.startswith("m_LocalScale"):
                paths.setdefault(target, set()).add(path)
        whole = [target for target, own in paths.items() if own >= _ALWAYS_OVERRIDDEN]
        return sorted(whole, key=lambda target: len(paths[target]))[-1:]

    @property
    def is_in_hierarchy(self) -> bool:
        return self.is_proxy or self.is_instance or self.class_id == GAME_OBJECT or self.owner is not None

    @property
    def defines(self) -> Collection[str]:
        return (self.id,)

    @cached_property
    def listings(self) -> Mapping[str, Sequence[str]]:
        if self.is_instance:
            saved = {name: self.document.get_below("m_Modification", name) for name in ADDITIONS}
            return {name: _added(items) for name, items in saved.items() if isinstance(items, list)}
        name = None if self.is_proxy else _LISTINGS.get(self.class_id)
        return {name: [str(each) for each in self.document.links(name)]} if name else {}

    @cached_property
    def _references(self) -> Sequence[str]:
        return LOCAL_REFERENCE.findall(self.text)

    def references(self, text: str | None = None) -> Sequence[str]:
        return self._references if text is None else LOCAL_REFERENCE.findall(text)


def _id(file_id: int) -> str | None:
    return str(file_id) if file_id else None


def _added(entries: list[Raw]) -> list[str]:
    ids = (local_id(entry.get("addedObject")) for entry in entries if isinstance(entry, dict))
    return [str(each) for each in ids if each]


def unity(version: Mapping[str, Record], id: str | None) -> UnityRecord | None:
    record = version.get(id or "")
    return record if isinstance(record, UnityRecord) else None


def each_of(version: Mapping[str, Record]) -> list[UnityRecord]:
    return [record for record in version.values() if isinstance(record, UnityRecord)]


def placed_by(version: Mapping[str, Record], id: str) -> UnityRecord | None:
    """The document that says where an entry of m_Children is: that Transform, or the instance whose root it is."""
    record = unity(version, id)
    return unity(version, record.parent) if record and record.is_proxy else record
