"""The `ReferenceGraph` protocol on a Unity project's files."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import final

from scenewright.engines.common.asset_files import mentions_at
from scenewright.engines.unity.abilities.assets.asset_names import names_below, names_of, resource_paths
from scenewright.engines.unity.abilities.assets.details import part_of
from scenewright.engines.unity.abilities.assets.editor_assets import editor_roots, is_for_editor
from scenewright.engines.unity.abilities.assets.model_uses import ModelUses
from scenewright.engines.unity.abilities.assets.usages import Usages
from scenewright.engines.unity.documents.file import UnityFile
from scenewright.engines.unity.engine import UnityEngine
from scenewright.engines.unity.index.asset_index import META
from scenewright.engines.unity.index.kinds import kind_of
from scenewright.engines.unity.index.name_facts import BUNDLE, MODEL, ROOT, Fact, hashed, namings_in
from scenewright.engines.unity.index.naming import REWRITABLE
from scenewright.errors import ToolError, listing
from scenewright.regexes import regex
from scenewright.scene.abilities.assets import Dependencies, Reference, Unjudged
from scenewright.scene.abilities.graph import ReferenceGraph, Uses, WholeGraph
from scenewright.scene.records import AssetInfo
from scenewright.store.paths import folded, is_code

_BUILT_IN = "0" * 16
_NEEDS_NO_USER = regex(
    r"/(?:Resources|StreamingAssets|Plugins|AddressableAssetsData)/"
    r"|^Assets/WebGLTemplates/|\.(?:bundle|framework|xcframework|androidlib|androidpack)/"
    r"|/(?:package\.json|link\.xml)$|\.(?:ruleset|pdb|mdb|spriteatlas(?:v2)?)$",
    re.I,
)
_WITH_LIST = (
    "The search starts from the scenes in the build's list, the settings, code, Addressables and folders such as "
    "Resources."
)
_WITHOUT_LIST = (
    "The build's list has no scene, so every scene counts as used, and so does whatever another asset refers to. "
    "List the game's scenes with set_build_scenes to find more."
)
_UNREAD_LIST = (
    "The build's list cannot be read, so every scene counts as used, and so does whatever another asset refers to."
)
_COMPUTED = "code that works out what to load"
_SCRIPT = regex(rb"m_Script: \{fileID: -?\d+,\s+guid: (\w{32})")


@dataclass
class _Holders:
    """Who holds which name, by its hash. Files are as Unity shows them, and line 0 is data."""

    by_hash: dict[str, list[tuple[str, int]]] = field(default_factory=dict)
    by_start: dict[str, list[Unjudged]] = field(default_factory=dict)
    """What may hold any name that begins so."""
    unread: dict[tuple[str, ...], list[Unjudged]] = field(default_factory=dict)
    """By the types that such a file can use. Empty stands for all."""
    roots: set[str] = field(default_factory=set)
    bundled: set[str] = field(default_factory=set)

    def add(self, name: str, holder: str, line: int = 0) -> None:
        self.by_hash.setdefault(hashed(name), []).append((holder, line))

    def of(self, names: Collection[str]) -> set[tuple[str, int]]:
        if any(start.startswith("resource:") for start in self.by_start):  # Any string may be passed to that load.
            names = [name.replace("word:", "text:", 1) for name in names]
        return {each for name in names for each in self.by_hash.get(hashed(name), ())}

    def doubts(self, names: Collection[str]) -> set[Unjudged]:
        ordered, found = sorted(map(folded, names)), set()
        for start, doubts in self.by_start.items():
            at = bisect_left(ordered, start)
            while at < len(ordered) and ordered[at].startswith(start):
                # A folder's path in code is taken to reach the files in it, but not the folders in it.
                if not start.startswith("path:") or "/" not in ordered[at][len(start) + 1 :]:
                    found.update(doubts)
                    break
                at += 1
        types = {kind_of(name).type for name in names if name.startswith("path:")}
        for usable, doubts in self.unread.items() if types or any(each[:5] == "guid:" for each in names) else ():
            if not usable or not types.isdisjoint(usable):
                found.update(doubts)
        return found


@final
class UnityGraph(ReferenceGraph):
    def __init__(self, engine: UnityEngine) -> None:
        self._engine = engine
        self._project = engine.project
        self._index = engine.project.index
        self._files = engine.project.files
        self._models = ModelUses(engine.project)

    def names(self, path: str) -> set[str]:
        return names_below(self._project, self._index.on_disk(path).removesuffix(META))

    def uses(self, names: Collection[str]) -> Uses:
        holders = self._holders(names)
        found = holders.of(names)
        doubts = holders.doubts(names) | {each for name in names for each in self._loaded_by_package(name)}
        for place in (place for name in names for place in _with_folders(name) if place in holders.bundled):
            doubts.add(Unjudged(place + META, "puts it in an asset bundle, from which code loads by name"))
        lines = {(path, line) for path, line in found if line}
        # A guid in a script is found both as data and as a string. The line says more.
        users = {path for path, line in found if not line} - {path for path, _ in lines if is_code(path)}
        code = mentions_at(self._files, lines, self._index.on_disk)
        return Uses(sorted(users), code, sorted(each for each in doubts if (each.path, each.line) not in lines))

    def references(self, path: str, part: str | None, users: Sequence[str]) -> Sequence[Reference]:
        place = self._index.on_disk(path).removesuffix(META)
        guids = set(_guids(self.names(path), ("guid:",)))
        claimants = self._index.duplicates().get(self._index.guid_of(place) or "", ())
        if twins := [self._index.shown(each) for each in claimants if each != place]:
            self._project.warn(f"{listing(twins)} has the same guid as {path}, so a reference may mean either.")
        usages = Usages(self._engine, guids, None if part is None else {part_of(self._project, place, part).file_id})
        by_guid, found = set(self._index.users(guids)), []
        for user in users:
            files = [each for each in (self._index.on_disk(user), self._index.on_disk(user) + META) if each in by_guid]
            if files or kind_of(user).names or part is None:
                found += [each for file in files or [self._index.on_disk(user)] for each in usages.of(file)]
        return found

    def dependencies(self, path: str) -> Dependencies:
        place, paths = self._index.on_disk(path), {}
        try:
            for guid in self._index.dependencies(place):
                if not guid.startswith(_BUILT_IN):
                    paths[guid] = self._index.path_of(guid)
            for name in self._paths_held_by(place):
                found = self._project.names.existing(name)
                paths[name] = found and self._index.on_disk(found)
        except ToolError as error:
            self._project.warn(str(error))
        type_of, places = self._project.contents.type_of, dict.fromkeys(filter(None, paths.values()))
        infos = [AssetInfo(self._index.shown(each), type_of(each), self._index.guid_of(each)) for each in places]
        return Dependencies(infos, [name for name, each in paths.items() if not each])

    def whole(self) -> WholeGraph:
        holders = self._holders(None)
        users, unjudged, roots = {}, {}, set()
        for place in self._index.files():
            path, names = self._index.shown(place), set(names_of(self._project, place))
            users[path] = {user for user, _ in holders.of(names)}
            unjudged[path] = {each for each in holders.doubts(names) if each.path != path}
            is_bundled = not holders.bundled.isdisjoint(_with_folders(f"path:{path}"))
            if not is_for_editor(path) and (
                is_code(path) or _NEEDS_NO_USER.search(path) or path in holders.roots or is_bundled
            ):
                roots.add(path)
        for_editor = editor_roots(self._project, users)
        scenes = [path for path in users if kind_of(path).type == "Scene"]
        listed = ("ProjectSettings/EditorBuildSettings.asset", *holders.roots)
        if all(users[path].isdisjoint(listed) for path in scenes):
            # With no list, Unity builds whichever scene is open, and what a build will hold cannot be told.
            roots.update(path for path in scenes if path not in for_editor)
            rule = _WITHOUT_LIST if self._is_readable(listed[0]) else _UNREAD_LIST
            return WholeGraph(users, roots, unjudged, rule, for_editor, any_user_counts=True)
        return WholeGraph(users, roots, unjudged, _WITH_LIST, for_editor)

    def _is_readable(self, settings: str) -> bool:
        try:
            if self._files.stamp(settings):
                self._files.load(settings, UnityFile)
        except ToolError as error:
            self._project.warn(str(error))
            return False
        return True

    def _holders(self, names: Collection[str] | None) -> _Holders:
        """At least those of these names, or of all."""
        holders, shown = _Holders(), self._index.shown
        guids = None if names is None else set(_guids(names, ("guid:", "folder:", "atlas:")))
        for place, held in self._index.references(guids):
            path = shown(place.removesuffix(META))
            for guid in held:
                holders.add(f"guid:{guid}", path)
                # Editor windows remember folders too, but only these take what is in them.
                if ".spriteatlas" in place.lower():
                    holders.add(f"atlas:{guid}", path)
                elif place.lower().endswith(".asset") and not place.startswith("ProjectSettings/"):
                    holders.add(f"folder:{guid}", path)
        wanted = None if names is None else {hashed(name.replace("word:", "text:", 1)) for name in names}
        # Models are large, so they are searched only when the answer may be in one.
        needs_models = names is None or any(map(_is_looked_for, names))
        for place, fact in self._project.names.facts(wanted):
            if fact.form != MODEL:
                self._add(holders, place, fact)
            elif needs_models and self._files.stamp(model := place.removesuffix(META)):
                for name, doubt in self._models.of(model):
                    if doubt:
                        holders.by_start.setdefault(name, []).append(doubt)
                    else:
                        holders.add(name, shown(model))
        for each in self._project.names.unread():
            usable = kind_of(each.path).uses_only
            holders.unread.setdefault(usable, []).append(Unjudged(shown(each.path), each.reason))
        return holders

    def _add(self, holders: _Holders, place: str, fact: Fact) -> None:
        path = self._index.shown(place.removesuffix(META))
        if fact.form in ("data", "code"):
            holders.by_hash.setdefault(fact.text, []).append((path, fact.line))
        elif fact.form == "computed":
            holders.by_start.setdefault(folded(fact.text), []).append(Unjudged(path, _COMPUTED, fact.line))
        elif fact.form in (ROOT, BUNDLE):
            (holders.roots if fact.form == ROOT else holders.bundled).add(path)
        elif fact.form in REWRITABLE and (name := self._name_in(place, fact.form, fact.text)):
            holders.add(name, path)

    def _name_in(self, place: str, form: str, text: str) -> str | None:
        if form == "resource":
            return f"resource::{text}"
        if form == "file" and kind_of(text).type == "Texture2D":
            return self._models.texture(place, text)
        target = self._project.names.target(place, form, text)
        return target and f"path:{target}"

    def _paths_held_by(self, place: str) -> list[str]:
        kind, names = kind_of(place), []
        if kind.form in ("text", "opaque") and kind.names and self._files.stamp(place):
            found = (each for each, _ in namings_in(place, self._files.read(place)) if each.form in REWRITABLE)
            names = [self._name_in(place, each.form, each.text) or "" for each in found]
        if kind.type == "Model" and self._files.stamp(place):
            tried = (name for name, _ in self._models.of(place) if name.startswith("path:"))
            names += [name for name in tried if self._project.names.existing(name.removeprefix("path:"))]
        return [name.removeprefix("path:") for name in names if name.startswith("path:")]

    def _loaded_by_package(self, name: str) -> Iterator[Unjudged]:
        """Packages keep their settings in Resources and load them by name, as TextMesh Pro does."""
        path = name.removeprefix("path:")
        if path != name and path.lower().endswith(".asset") and any("/" not in each for each in resource_paths(path)):
            place = self._index.on_disk(path)
            script = _SCRIPT.search(self._files.read(place)) if self._files.stamp(place) else None
            source = (self._index.path_of(script[1].decode()) if script else None) or ""
            if script and not (source.startswith("Assets/") and source.lower().endswith(".cs")):
                yield Unjudged("Packages/manifest.json", f"the package or library of {path} may load it by name")


def _guids(names: Iterable[str], starts: tuple[str, ...]) -> Iterator[str]:
    return (name.partition(":")[2] for name in names if name.startswith(starts))


def _with_folders(name: str) -> list[str]:
    """The path in a name of that kind, and those of its folders."""
    path = PurePosixPath(name.removeprefix("path:"))
    return [str(each) for each in (path, *path.parents)] if name.startswith("path:") else []


def _is_looked_for(name: str) -> bool:
    return name.startswith("path:") and kind_of(name).type in ("Texture2D", "Material")
