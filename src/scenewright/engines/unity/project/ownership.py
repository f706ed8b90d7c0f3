"""Which object of an asset owns which: a profile its overrides, a timeline its tracks, a mixer its groups."""

from collections.abc import Iterator
from functools import partial

from scenewright.engines.unity.documents.data import Raw
from scenewright.engines.unity.documents.document import Document, local_id
from scenewright.engines.unity.documents.file import UnityFile
from scenewright.engines.unity.scripts import ObjectClass, is_a
from scenewright.frozen import frozen


@frozen
class Slot:
    """A list, or a single reference, through which an object owns others in its file."""

    owner: str
    key: str
    """With dots between members."""
    holds: str
    """The class of what it owns, or a base of that."""
    member: str = ""
    """Where the items are structs, the member that is the reference."""
    name_member: str = ""
    """The member that has the name which the editor shows."""
    back_reference: str = ""
    """The key by which what is owned refers to its owner."""
    id_list: str = ""
    """The key of a second list, which repeats the items' fileIDs."""
    hide_flags: int = 0
    one_of_each_class: bool = False
    is_fixed: bool = False
    """Nothing can be added to it."""

    def items(self, owner: Document) -> list[Raw]:
        """The saved list itself, or else a new one."""
        saved: Raw = owner.body
        for key in self.key.split("."):
            saved = saved.get(key) if isinstance(saved, dict) else None
        return saved if isinstance(saved, list) else [saved] if isinstance(saved, dict) else []

    def id_in(self, item: Raw) -> int:
        return local_id(item.get(self.member) if self.member and isinstance(item, dict) else item)


_override = partial(Slot, hide_flags=3, one_of_each_class=True)
_track = partial(Slot, back_reference="m_Parent", hide_flags=1)
CLIPS = Slot("TrackAsset", "m_Clips", "PlayableAsset", "m_Asset", "m_DisplayName", hide_flags=1)
SLOTS = {
    "VolumeProfile": (_override("VolumeProfile", "components", "VolumeComponent"),),
    "PostProcessProfile": (_override("PostProcessProfile", "settings", "PostProcessEffectSettings"),),
    "ScriptableRendererData": (
        Slot(
            "ScriptableRendererData", "m_RendererFeatures", "ScriptableRendererFeature", id_list="m_RendererFeatureMap"
        ),
    ),
    "TimelineAsset": (
        _track("TimelineAsset", "m_Tracks", "TrackAsset"),
        _track("TimelineAsset", "m_MarkerTrack", "MarkerTrack", is_fixed=True),
        _track("GroupTrack", "m_Children", "TrackAsset"),
        _track("AnimationTrack", "m_Children", "AnimationTrack"),
        CLIPS,
        Slot("TrackAsset", "m_Markers.m_Objects", "Marker", hide_flags=1),
    ),
    "AudioMixer": (
        Slot("AudioMixer", "m_MasterGroup", "AudioMixerGroup", is_fixed=True),
        Slot("AudioMixer", "m_Snapshots", "AudioMixerSnapshot"),
        Slot("AudioMixerGroup", "m_Children", "AudioMixerGroup"),
        # Only the effect's plug-in knows its parameters.
        Slot("AudioMixerGroup", "m_Effects", "AudioMixerEffectController", hide_flags=3, is_fixed=True),
    ),
}
"""By the class of a file's main object, every way in which the objects of that file own each other."""


@frozen
class Part:
    """An object of an asset, with its place among its owner's."""

    document: Document
    owner: "Part | None" = None
    slot: Slot | None = None
    index: int = 0

    @property
    def id(self) -> int:
        return self.document.file_id

    @property
    def item(self) -> Raw:
        """Its item in its owner's list."""
        assert self.owner and self.slot
        return self.slot.items(self.owner.document)[self.index]

    @property
    def name(self) -> str:
        if self.slot and self.slot.name_member:
            return str(self.item.get(self.slot.name_member, ""))
        return str(self.document.get("m_Name") or self.document.get("m_EffectName") or "")

    @property
    def address(self) -> str:
        """Its name after its owners', such as `Master/Music`. The main object's is empty."""
        if self.owner is None:
            return ""
        return f"{self.owner.address}/{self.name}" if self.owner.owner else self.name

    def is_within(self, other: "Part") -> bool:
        return self.id == other.id or (self.owner is not None and self.owner.is_within(other))


class Ownership:
    """An asset's objects as a tree. It describes the file as it was when this was made."""

    def __init__(self, file: UnityFile, main: Document, main_class: ObjectClass) -> None:
        self.file = file
        self.kind = next((name for name in SLOTS if is_a(main_class, name)), "")
        """The key of `SLOTS` that it falls under. If there is none, its slots are its script's lists."""
        self.slots = SLOTS.get(self.kind) or tuple(_lists_of(main, main_class))
        self.main = Part(main)
        self.parts = {main.file_id: self.main}
        """By fileID, each owner before what it owns. An object that nothing owns is left out."""
        waiting = [self.main]
        while waiting:
            waiting += self._adopt(waiting.pop())

    def addressed(self, text: str) -> list[Part]:
        """The parts at an address, or else those whose address ends so. A script's list may stand as an owner."""
        addresses = [(part.address, part) for part in self.parts.values() if part.owner]
        if not self.kind:
            addresses += [(f"{part.slot.key}/{part.name}", part) for part in self.parts.values() if part.slot]
        exact = [part for address, part in addresses if address == text]
        return exact or [part for address, part in addresses if address.endswith(f"/{text}")]

    def within(self, owner: Part) -> list[Part]:
        """The part itself, and all that it owns at any depth."""
        return [part for part in self.parts.values() if part.is_within(owner)]

    def _adopt(self, owner: Part) -> Iterator[Part]:
        # Keys say who owns what, since a track's class may be in a package that is not on disk.
        for slot in self.slots if self.kind or owner is self.main else ():
            for index, item in enumerate(slot.items(owner.document)):
                if (id := slot.id_in(item)) in self.file.documents and id not in self.parts:
                    self.parts[id] = Part(self.file.documents[id], owner, slot, index)
                    yield self.parts[id]


def _lists_of(main: Document, known: ObjectClass) -> Iterator[Slot]:
    """A ScriptableObject's lists of references. Where the items' class is not known, nothing can be added."""
    if known.script is None:
        return
    for key in {**known.fields, **main.body}:
        item, saved = known.fields[key].item if key in known.fields else None, main.body.get(key)
        if item and item.kind == "reference":
            yield Slot(known.name, key, item.name, is_fixed=item.name == "Object")
        elif isinstance(saved, list) and any(map(local_id, saved)):
            yield Slot(known.name, key, "Object", is_fixed=True)
