"""Broken references that only the graph shows: in UI files, shaders, assemblies, code and binary assets."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from scenewright.engines.unity.abilities.assets.asset_names import names_of
from scenewright.engines.unity.abilities.validation.former import FormerAssets, path_target
from scenewright.engines.unity.abilities.validation.metas import BUILD_SETTINGS
from scenewright.engines.unity.abilities.validation.references import References
from scenewright.engines.unity.index.asset_index import META
from scenewright.engines.unity.index.guids import is_binary_serialized
from scenewright.engines.unity.index.kinds import SERIALIZED, kind_of
from scenewright.engines.unity.index.name_facts import hashed
from scenewright.engines.unity.project import Project
from scenewright.errors import ToolError
from scenewright.regexes import regex
from scenewright.scene.abilities.validation import Dangling, Finding, Problem, Severity

_GRAPHS = (".shadergraph", ".shadersubgraph")
_BY_URL = (".uxml", ".uss", ".tss")
"""Unity falls back on a URL's path when its guid leads nowhere."""
_NEED_EVERY_GUID = (*_GRAPHS, ".asmdef", ".asmref", ".vfx", ".vfxoperator", ".vfxblock")
_IN_GRAPH = regex(rb'fileID[\\": ]+(-?[0-9]{1,19})[\\",\srn]+guid[\\": ]+(?!0{16})([0-9a-f]{32})')
_AFTER_FILE_ID = regex(rb"\{fileID: -?[0-9]+,\s+guid: \Z")
_NAMED = {
    "resource": "loads the resource",
    "scene": "names the scene",
    "shader": "names the shader",
    "assembly": "refers to the assembly",
}
_LOADED_BY = {"scene": b"LoadScene", "shader": b"Shader.Find"}
_FIX = "Restore the file with its .meta, or change what names it."


class AcrossFiles:
    def __init__(self, project: Project, references: References, former: FormerAssets) -> None:
        self._project, self._index, self._names = project, project.index, project.names
        self._references, self._former = references, former

    def findings(self) -> Iterator[Finding]:
        for each in self._names.unread():
            message = f"It is {each.reason}. What it refers to was not checked."
            yield Problem("unreadable-file", "warning", each.path, message, "Make it readable, and check again.")
        yield from self._by_path()
        yield from self._by_name()
        yield from self._by_guid()

    def _by_path(self) -> Iterator[Finding]:
        """URLs, includes and models' files. An include may be under an #if, and a model does without a texture."""
        broken = set(self._names.broken_paths())
        for path, (form, text, line) in self._names.facts():
            target = self._names.target(path, form, text) if form in ("url", "include", "file") else None
            if target is None:
                continue
            is_broken, place = (path, line, target) in broken, self._index.on_disk(target)
            if not is_broken and (place.casefold() not in self._former.paths or self._names.existing(target)):
                continue
            if self._project.files.stamp(place + META):  # That has a problem of its own.
                continue
            problem = _problem(path, line, f"It names {target}, which does not exist.", target, "warning")
            lost = problem if form == "file" else replace(problem, severity="error")
            yield Dangling(path_target(place), lost, (lost if form == "url" else problem) if is_broken else None)

    def _by_name(self) -> Iterator[Finding]:
        """Only a name that a deleted asset had is judged, since packages and downloads may bring any other."""
        lost = {
            hashed(name): (name, path)
            for path in self._former.paths.values()
            if _is_named(path)
            for name in self._former.names_of(path)
            if name.partition(":")[0] in (*_NAMED, "text")
        }
        for path, (form, text, line) in self._names.facts(lost):
            key = hashed(f"resource::{text}") if form == "resource" else text
            if key in lost and key not in self._live_names:
                name, old_path = lost[key]
                kind, _, bare = name.partition(":")
                if kind == "text":  # Any string in code, so it counts only where it is passed to a load.
                    kind = kind_of(old_path).type.lower()
                    source = self._read(path).split(b"\n")[line - 1 : line]
                    if kind not in _LOADED_BY or not any(_LOADED_BY[kind] in each for each in source):
                        continue
                bare = bare.partition(":")[2] if kind == "resource" else bare
                # Code may expect a load to fail, and the editor has shaders of its own.
                severity: Severity = "warning" if form == "code" or kind == "shader" else "error"
                message = f"It {_NAMED[kind]} {bare}, which does not exist."
                problem = _problem(path, line or self._line_of(path, bare), message, name, severity)
                yield Dangling(path_target(old_path), problem, None)

    @cached_property
    def _live_names(self) -> set[str]:
        named = filter(_is_named, self._index.files(cached_packages=True))
        return {hashed(name) for path in named for name in names_of(self._project, path)}

    def _by_guid(self) -> Iterator[Finding]:
        """Text is full of guids that are no asset's, so beyond Shader Graph only one that was the project's counts."""
        lost = self._former.guids
        suspects: dict[str, set[str]] = {}
        for path, guids in self._index.references(suffixes=_GRAPHS):
            if not all(map(self._index.path_of, guids)):
                suspects[path] = set()
        for path, guids in self._index.references(lost) if lost else ():
            suspects[path] = lost.keys() & guids
        bare = {hashed(f"guid:{guid}"): guid for guid in lost}
        for path, fact in self._names.facts(bare):
            if fact.text in bare:
                suspects.setdefault(path, set()).add(bare[fact.text])
        for path, held in suspects.items():
            if not path.lower().endswith(_BY_URL) and path != BUILD_SETTINGS:
                yield from self._guids_in(path, held)

    def _guids_in(self, path: str, lost: set[str]) -> Iterator[Finding]:
        content = self._read(path)

        def problem(guid: str, at: int, severity: Severity) -> Problem:
            message = f"It refers to the guid {guid}, which no asset has."
            return _problem(path, content.count(b"\n", 0, at) + 1, message, guid, severity)

        for found in _IN_GRAPH.finditer(content) if path.lower().endswith(_GRAPHS) else ():
            if not self._index.path_of(guid := found[2].decode()):
                lost.discard(guid)
                yield self._references.dangling(problem(guid, found.start(), "warning"), guid, int(found[1]), "error")
        is_parsed = kind_of(path).form in SERIALIZED or path.endswith(META)
        for guid in sorted(guid for guid in lost if not self._references.packages.hold(guid)):
            if is_binary_serialized(content):
                is_baked = "lightingdata" in path.lower() or "lightmapsnapshot" in path.lower()
                yield Dangling(guid, problem(guid, 0, "warning" if is_baked else "error"), None)
                continue
            places = [found.start() for found in re.finditer(guid.encode(), content, re.I)] or [0]
            # The check of each file has judged those that Unity saves as references.
            for at in places:
                if not is_parsed or not _AFTER_FILE_ID.search(content, max(at - 100, 0), at):
                    is_needed = path.lower().endswith(_NEED_EVERY_GUID)
                    yield Dangling(guid, problem(guid, at, "error" if is_needed else "warning"), None)

    def _line_of(self, path: str, text: str) -> int:
        content = self._read(path)
        return content.count(b"\n", 0, max(content.find(text.encode(errors="replace")), 0)) + 1

    def _read(self, path: str) -> bytes:
        try:
            return self._project.files.read(path)
        except ToolError:
            return b""


def _is_named(path: str) -> bool:
    """Whether other files can know it by a name that is not its path."""
    lower = path.lower()
    return "/resources/" in lower or lower.endswith((".unity", ".shader", ".asmdef"))


def _problem(path: str, line: int, message: str, subject: str, severity: Severity) -> Problem:
    return Problem("missing-reference", severity, path, message, _FIX, line, subject=subject)
