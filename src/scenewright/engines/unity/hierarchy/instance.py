"""One PrefabInstance document: its source, and what it overrides, removes and adds."""

from collections.abc import Callable, Collection, Mapping
from itertools import pairwise
from typing import TYPE_CHECKING

from scenewright.engines.unity.documents.data import Flow, Raw, is_reference, list_in, maps_in, reference
from scenewright.engines.unity.documents.document import Document, file_id_of, local_id
from scenewright.engines.unity.documents.file import UnityFile
from scenewright.engines.unity.values.links import is_any_reference
from scenewright.engines.unity.values.overrides import Override
from scenewright.errors import BadFile
from scenewright.regexes import regex

if TYPE_CHECKING:
    from scenewright.engines.unity.hierarchy.source import Source

REMOVED_COMPONENTS = "m_RemovedComponents"
REMOVED_OBJECTS = "m_RemovedGameObjects"
ADDED_COMPONENTS = "m_AddedComponents"
ADDED_OBJECTS = "m_AddedGameObjects"

_ADDITION = (("targetCorrespondingSourceObject", dict), ("addedObject", dict))
_ENTRY_SHAPES: dict[str, tuple[tuple[str, type], ...]] = {
    "m_Modifications": (("target", dict), ("propertyPath", str)),
    ADDED_COMPONENTS: _ADDITION,
    ADDED_OBJECTS: _ADDITION,
}
_ENTRY = regex(
    r"\n    - target: \{fileID: (-?[0-9]{1,19})[^}]*\}\r?\n      propertyPath: '?([^\r\n']*)(?<![ \t])'?\r?\n      v"
)
_PLAIN_ENTRY = regex(r"[^}]*\}\r?\n[^\n]*\n +value: ([\w-](?:[\w ().+-]*[\w)])?)\r?\n +objectReference: \{fileID: 0\}")


class Instance:
    __slots__ = ("_is_sound", "_overrides", "document", "file", "guid", "id", "removed", "source")

    source: "Source"

    def __init__(self, file: UnityFile, document: Document) -> None:
        self.file = file
        self.document = document
        self.id = document.file_id
        prefab = document.get("m_SourcePrefab") or document.get("m_ParentPrefab")
        self.guid = str(prefab.get("guid", "")) if isinstance(prefab, dict) else ""
        self.removed = {file_id_of(gone) for key in (REMOVED_COMPONENTS, REMOVED_OBJECTS) for gone in self.listed(key)}
        """The addresses of removed components, and of the topmost removed objects."""
        self._overrides: dict[int, dict[str, Raw]] | None = None
        self._is_sound = False

    @property
    def parent_id(self) -> int:
        return local_id(self.document.get_below("m_Modification", "m_TransformParent"))

    @property
    def lists_additions(self) -> bool:
        """Whether it has the shape of Unity 2022.2 and later, which can also remove objects."""
        return self.document.get_below("m_Modification", ADDED_OBJECTS) is not None

    def listed(self, key: str) -> list[Raw]:
        return maps_in(self.document.get_below("m_Modification", key))

    @property
    def overrides(self) -> Mapping[int, Mapping[str, Raw]]:
        """By target, the overridden propertyPaths. Read one with `override`."""
        if self._overrides is None:
            self._overrides = {}
            for target, path, entry in self._entries():
                self._overrides.setdefault(target, {})[path] = entry
        return self._overrides

    def _entries(self) -> list[tuple[int, str, Raw]]:
        # Overrides are most of a large scene, so only their places are noted until one is needed.
        text = self.document.text
        if not self.document.is_parsed:
            places = [(int(found[1]), found[2], found.start() + 5) for found in _ENTRY.finditer(text)]
            if len(places) == text.count("- target:"):
                return places
        entries = self.listed("m_Modifications")
        return [(file_id_of(entry.get("target")), str(entry.get("propertyPath")), entry) for entry in entries]

    def override(self, target: int, path: str) -> Override | None:
        entry = self.overrides.get(target, {}).get(path)
        if entry is None:
            return None
        if isinstance(entry, int):
            if plain := _PLAIN_ENTRY.match(self.document.text, entry):
                return Override(path, plain[1], reference())
            entry = self.document.entry_at(entry, 4)
        value, linked = entry.get("value"), entry.get("objectReference")
        return Override(path, value if isinstance(value, str) else "", linked if is_reference(linked) else reference())

    def reference_to(self, address: int) -> Flow:
        """How the file names an object of the source."""
        return reference(address, self.guid)

    def change(self) -> dict[str, Raw]:
        """The instance's m_Modification, to be changed in place."""
        if not self.document.is_parsed or self._holds_places():
            self._overrides = None
        if not self._is_sound:
            _refuse_damaged(self.document)
            self._is_sound = True
        modification: dict[str, Raw] = self.file.change(self.document)["m_Modification"]
        return modification

    def _holds_places(self) -> bool:
        paths = next(iter(self._overrides.values()), {}) if self._overrides else {}
        return isinstance(next(iter(paths.values()), None), int)

    def set_override(self, target: int, path: str, value: Raw) -> None:
        """Set an override. `value` is text, or a reference as this file saves it."""
        modification = self.change()
        text, linked = ("", value) if is_any_reference(value) else (value, reference())
        entry = self.overrides.get(target, {}).get(path)
        if entry is None:
            entry = {"target": self.reference_to(target), "propertyPath": path}
            entries = list_in(modification, "m_Modifications")
            entries.insert(_place(entries, target, path), entry)
            assert self._overrides is not None
            self._overrides.setdefault(target, {})[path] = entry
        entry.update(value=text, objectReference=linked)

    def drop_overrides(self, targets: Collection[int], is_dropped: Callable[[str], bool] = bool) -> list[Raw]:
        """Take out the targets' overrides whose propertyPath `is_dropped` accepts. Returns their entries."""
        if not any(is_dropped(path) for target in targets for path in self.overrides.get(target, ())):
            return []
        modification = self.change()
        kept: list[Raw] = []
        dropped: list[Raw] = []
        for entry in modification["m_Modifications"]:
            goes = file_id_of(entry["target"]) in targets and is_dropped(entry["propertyPath"])
            (dropped if goes else kept).append(entry)
        modification["m_Modifications"] = kept
        self._overrides = None
        return dropped

    def remove(self, key: str, address: int) -> None:
        list_in(self.change(), key).append(self.reference_to(address))
        self.removed.add(address)

    def restore(self, address: int) -> None:
        """Take back a removal."""
        modification = self.change()
        for key in {REMOVED_COMPONENTS, REMOVED_OBJECTS}.intersection(modification):
            modification[key] = [gone for gone in self.listed(key) if file_id_of(gone) != address]
        self.removed.discard(address)

    def add(self, key: str, target: int, file_id: int, place: int | None = None) -> None:
        """List an added object or component, where this shape of document lists them."""
        if self.lists_additions:
            entries = list_in(self.change(), key)
            entry = {"targetCorrespondingSourceObject": self.reference_to(target), "insertIndex": "-1"}
            entries.insert(len(entries) if place is None else place, entry | {"addedObject": reference(file_id)})


def _refuse_damaged(document: Document) -> None:
    """Refuse a list with an entry that makes no sense. Reading skips it, but a rewrite would lose or misplace it."""
    modification = document.body.get("m_Modification")
    for key, shape in _ENTRY_SHAPES.items():
        entries = modification.get(key) or [] if isinstance(modification, dict) else None
        if not isinstance(entries, list) or not all(
            isinstance(entry, dict) and isinstance(entry.get(name), kind) for entry in entries for name, kind in shape
        ):
            raise BadFile(
                f"{document.path} is damaged in {key} of the prefab instance &{document.file_id}. "
                "Mend that list, or restore the file from version control."
            )


def _place(entries: list[Raw], target: int, path: str) -> int:
    """Entries ascend by target. Within one, Unity 2020.2 and later sort by path, and older editors append."""
    targets = [file_id_of(entry.get("target")) for entry in entries]
    ours = [index for index, other in enumerate(targets) if other == target]
    if not ours:
        return next((index for index, other in enumerate(targets) if other > target), len(entries))
    orders = [path_order(str(entries[index].get("propertyPath"))) for index in ours]
    if all(earlier <= later for earlier, later in pairwise(orders)):
        wanted = path_order(path)
        return next((index for index, order in zip(ours, orders, strict=True) if order > wanted), ours[-1] + 1)
    return ours[-1] + 1


def path_order(path: str) -> list[tuple[int, str]]:
    return [(len(part), part) for part in path.split(".")]
