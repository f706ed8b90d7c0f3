"""The clips and masks that a file's Animators use, and the objects that their paths lead to."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple
from zlib import crc32

from scenewright.engines.unity.documents.data import Raw
from scenewright.engines.unity.documents.document import (
    ANIMATION_CLIP,
    MONO_BEHAVIOUR,
    PREFAB_INSTANCE,
    Document,
    file_id_of,
    references_in,
)
from scenewright.engines.unity.documents.file import UnityFile
from scenewright.engines.unity.hierarchy.placeholder import is_nameless
from scenewright.engines.unity.hierarchy.source import Source
from scenewright.engines.unity.hierarchy.view import View
from scenewright.engines.unity.index.animated_names import HOLDS_PATHS, paths_in
from scenewright.engines.unity.project import Project
from scenewright.engines.unity.values.links import Key, Link
from scenewright.errors import ToolError
from scenewright.regexes import regex

ANIMATOR, _DIRECTOR = 95, 320
PLAYERS = {ANIMATOR: "m_Controller", 111: "m_Animations"}
"""Animator and Animation, and the field that says what each plays."""
_OVERRIDE_CONTROLLER = 221
_USES = ("m_Motion", "m_Mask", "m_SkeletonMask")
_USED = regex(rf"(?:{'|'.join(_USES)}): \{{fileID: (-?[1-9][0-9]{{0,18}})(?:,\s+guid: (\w{{32}}))?")
_NOT_TRANSFORMS = b"optimizeGameObjects: 1"

Address = tuple[str, int]
"""A guid and a fileID."""


class Lead(NamedTuple):
    """Where a path leads."""

    key: Key
    rest: str = ""
    """What is left of it, from its slash on, where it goes into objects that cannot be seen."""


def name_hash(name: str) -> int:
    return crc32(name.encode("utf-8", "surrogateescape"))


def has_players(file: UnityFile) -> bool:
    return any(each.class_id in PLAYERS or each.class_id == PREFAB_INSTANCE for each in file.order)


class Played:
    """For as long as no clip, controller or prefab changes."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._used = cache(self._used_through)
        self._inherited = cache(self._in_source)
        self.paths = cache(self._paths)
        self.class_of = cache(self._class_of)

    def components(self, view: View, *class_ids: int) -> list[Key]:
        """Those of these classes, in the file and in its instances."""
        found: list[Key] = [each.file_id for each in view.file.order if each.class_id in class_ids]
        for id, instance in view.instances.items():
            found += ((id, each) for each in self._inherited(instance.source, class_ids))
        return [each for each in found if view.exists(each) and view.exists(view.owner(each))]

    def _in_source(self, source: Source, class_ids: tuple[int, ...]) -> list[int]:
        return [source.address(each) for each in self.components(source.view, *class_ids)]

    def by_player(self, view: View, player: Key) -> set[Address]:
        """The clips and masks of an Animator's controller, or an Animation's clips."""
        played = view.get(player, PLAYERS[view.origin(player).class_id]) or ""
        return {each for address in addresses(played) for each in self._used(address)}

    def by_timelines(self, view: View) -> Iterator[tuple[Key, set[Address]]]:
        """Each object that a track is bound to, with the track's clips and masks."""
        for director in self.components(view, _DIRECTOR):
            for binding in view.get(director, "m_SceneBindings") or ():
                bound = binding.get("value") if isinstance(binding, dict) else None
                if isinstance(bound, Link) and view.exists(bound.key):
                    used = {each for track in addresses(binding.get("key", "")) for each in self._of_track(track)}
                    yield view.owner(bound.key), used

    def _of_track(self, track: Address) -> Iterator[Address]:
        pending = [track]
        for address in pending:
            document = self.document(address)
            if document is None or document.class_id != MONO_BEHAVIOUR:
                yield address
            elif address[0] == track[0]:
                parts = [value for key, value in document.body.items() if key not in ("m_Parent", "m_Script")]
                found = ((str(each.get("guid", track[0])), file_id_of(each)) for each in references_in(parts))
                pending += [each for each in dict.fromkeys(found) if each[1] and each not in pending]

    def document(self, address: Address) -> Document | None:
        """None for one that is in a model, or cannot be read."""
        file = self._file(address[0])
        return file.documents.get(address[1]) if file else None

    def _file(self, guid: str) -> UnityFile | None:
        path = self._project.index.path_of(guid) or ""
        try:
            return self._project.files.load(path, UnityFile) if path.lower().endswith(HOLDS_PATHS) else None
        except ToolError:
            return None

    def _used_through(self, address: Address, may_override: bool = True) -> set[Address]:
        """What a controller uses; of a clip, itself."""
        file, document = self._file(address[0]), self.document(address)
        if file is None or document is None or document.class_id == ANIMATION_CLIP:
            return {address}
        if document.class_id != _OVERRIDE_CONTROLLER:
            return {(guid or address[0], int(id)) for each in file.order for id, guid in _uses(file, each)}
        bases = addresses(document.get("m_Controller") or "") if may_override else []
        used = {each for base in bases for each in self._used(base, False)}
        pairs = (addresses(each) for each in document.get("m_Clips") or ())
        swaps = {pair[0]: pair[1] for pair in pairs if len(pair) == 2}
        return {swaps.get(each, each) for each in used}

    def _class_of(self, address: Address) -> int | None:
        document = self.document(address)
        return document.class_id if document else None

    def _paths(self, address: Address) -> set[str]:
        document = self.document(address)
        return paths_in(document) if document else set()


class Below:
    """The objects below one, by path. It is for as long as they do not change."""

    def __init__(self, project: Project, view: View, top: Key) -> None:
        self._project, self._view, self._top = project, view, top
        self._children = cache(self._by_name)
        self._hides = cache(self._hides_objects)

    def lead(self, path: str) -> Lead | None:
        """None for a dead path. Of namesakes it takes the first that has the rest. A name may hold a slash."""
        pending, hidden = [(self._top, f"{path}/")], None
        while pending:
            key, rest = pending.pop()
            if not rest:
                return Lead(key)
            if self._hides(key):
                hidden = Lead(key, f"/{rest[:-1]}")
            for slash in re.finditer("/", rest):
                named = self._children(key).get(rest[: slash.start()], ())
                pending += ((child, rest[slash.end() :]) for child in reversed(named))
        return hidden

    def path(self, key: Key) -> str | None:
        """None if the object is not below."""
        above = list(self._view.lineage(key))
        if self._top not in above:
            return None
        return "/".join(self._view.text(each, "m_Name") for each in above[: above.index(self._top)][::-1])

    def _by_name(self, key: Key) -> dict[str, list[Key]]:
        found: dict[str, list[Key]] = {}
        for child in self._view.children(key):
            found.setdefault(self._view.text(child, "m_Name"), []).append(child)
        return found

    def _hides_objects(self, key: Key) -> bool:
        view, files = self._view, self._project.files
        for child in view.children(key):
            if any(is_nameless(source, view.text(child, "m_Name")) for source, _ in view.sources(child)):
                return True
        if not (sources := [source for source, _ in view.sources(key)]):
            return False
        meta = f"{sources[-1].path}.meta"
        return bool(sources[-1].gap or (files.stamp(meta) and _NOT_TRANSFORMS in files.read(meta)))


def addresses(value: Raw) -> list[Address]:
    """In the order of the file."""
    return [(str(each["guid"]), file_id_of(each)) for each in references_in(value) if "guid" in each][::-1]


def _uses(file: UnityFile, document: Document) -> Iterator[tuple[str, str]]:
    if document.file_id not in file.changed_at:
        yield from _USED.findall(document.text)
        return
    pending: list[Raw] = [document.body]  # A draft's text lags behind its body.
    for part in pending:
        if isinstance(part, dict):
            used = (part[key] for key in _USES if file_id_of(part.get(key)))
            yield from ((each["fileID"], each.get("guid", "")) for each in used)
        pending += () if isinstance(part, str) else part.values() if isinstance(part, dict) else part
