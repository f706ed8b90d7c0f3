"""Which files hold which names of assets, and which might."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache, cached_property
from typing import NamedTuple

from scenewright.engines.sbox.abilities.assets.mounted import MountedFiles, mounted_path
from scenewright.engines.sbox.abilities.assets.paths_in_binaries import materials_in, paths_in_blobs, strings_in
from scenewright.engines.sbox.abilities.assets.paths_in_code import namings_in
from scenewright.engines.sbox.abilities.assets.paths_in_text import (
    OWN_BLOBS,
    hashed,
    ids_in,
    names_in,
    paths_in,
    texts_in,
    why_unread,
)
from scenewright.engines.sbox.abilities.assets.users import PathIndex
from scenewright.engines.sbox.project import Project
from scenewright.engines.sbox.values.asset_paths import folded
from scenewright.engines.sbox.values.kinds import MESHES, extension_of, holds_data, kind_of
from scenewright.errors import ToolError
from scenewright.regexes import regex
from scenewright.scene.abilities.assets import Unjudged

_REMAPPED = regex(r'\bfrom\s*=\s*"([^"]*)"')
_ONE_MATERIAL = regex(r"\buse_global_default\s*=\s*true")
_ANY_CLASS = regex(r"(?:Resource|GameResource|T|T[A-Z]\w*):")
_BUILT = "code that works out what to load"


class Held(NamedTuple):
    name: str
    line: int = 0
    """0 in data."""


class Doubt(NamedTuple):
    pattern: str
    """For the names that it may hold."""
    cause: Unjudged


class Holders:
    """Answers one question, on the files as they are when it is asked."""

    def __init__(self, project: Project, index: PathIndex) -> None:
        self._project = project
        self._index = index
        self._files = project.files
        self.mounted = MountedFiles(project)
        self._places: dict[str, list[tuple[str, int]]] = {}
        self._doubts: dict[str, list[Unjudged]] = {}
        self._compiled = cache(re.compile)

    @cached_property
    def data(self) -> Mapping[str, bytes]:
        return self._index.facts()

    def gather(self, *, with_meshes: bool) -> "Holders":
        """Mesh files are large, and name only materials."""
        for path, fact in self.data.items():
            self._add(path, self._in_data(path, fact, with_meshes))
        for path in (*self.mounted.assets, *self.mounted.others):
            if path not in self.data:
                self._add(path, self._in_other(path))
        for path, reason in self._index.unreadable().items():
            self._add(path, [_unread(path, reason)])
        return self

    def held_by(self, path: str) -> list[Held]:
        if holds_data(path) and not path.endswith("_c"):
            found = self._in_data(path, paths_in(path, self._files.read(path)), with_meshes=True)
        else:
            found = self._in_other(path)
        held = []
        for each in found:
            if isinstance(each, Held):
                held.append(each)
            else:
                self._project.warn(f"{each.cause.path} may use more than is listed ({each.cause.reason}).")
        return held

    def of(self, names: Collection[str]) -> set[tuple[str, int]]:
        """Each file with the line."""
        return {place for name in names for key in (name, hashed(name)) for place in self._places.get(key, ())}

    def doubts(self, names: Collection[str]) -> set[Unjudged]:
        doubted = [name for name in names if self._any_doubt.fullmatch(name)]
        return {
            cause
            for pattern, causes in (self._doubts.items() if doubted else ())
            if any(map(self._compiled(pattern).fullmatch, doubted))
            for cause in causes
        }

    @cached_property
    def _any_doubt(self) -> re.Pattern[str]:
        return re.compile("|".join(self._doubts))

    def _add(self, path: str, found: Iterable[Held | Doubt]) -> None:
        for each in found:
            if isinstance(each, Held):
                self._places.setdefault(each.name, []).append((path, each.line))
            else:
                self._doubts.setdefault(each.pattern, []).append(each.cause)

    def _in_data(self, path: str, fact: bytes, with_meshes: bool) -> Iterator[Held | Doubt]:
        if (reason := why_unread(fact)) and self._is_resource(path):
            yield _unread(path, reason)
        names = names_in(self._project.assets, fact)
        yield from map(Held, (*names, *(id + path.lower() if id == OWN_BLOBS else id for id in ids_in(fact))))
        if kind_of(path).type in ("SceneFile", "PrefabFile"):
            yield from self._in_blobs(path)
        yield from (Held(*each) for each in texts_in(fact))
        if with_meshes and kind_of(path).form == "keyvalues":
            yield from self._in_meshes(path, [name for name in names if kind_of(name).form == "mesh"])

    def _in_blobs(self, path: str) -> Iterator[Held | Doubt]:
        if companion := self._project.assets.companion(path, "_d"):
            try:
                yield from map(Held, self._files.load(companion, paths_in_blobs))
            except ToolError as error:
                yield Doubt(r"[^:]*\.(?:vmdl|prefab)", _unread(companion, str(error)).cause)

    def _is_resource(self, path: str) -> bool:
        """A file of an extension that nothing declares may as well be an archive or a painter's document."""
        extension = extension_of(path)
        if kind_of(path).extensions or self._project.classes.resource(extension):
            return True
        with_data = (each for each, fact in self.data.items() if names_in(self._project.assets, fact))
        return any(extension_of(each) == extension for each in with_data)

    def _in_meshes(self, model: str, meshes: list[str]) -> Iterator[Held | Doubt]:
        """A model takes the materials that its meshes name, unless it remaps them."""
        text = self._files.read(model).decode(errors="replace") if meshes else ""
        remapped = set(map(folded, _REMAPPED.findall(text)))
        for mesh in () if _ONE_MATERIAL.search(text) else filter(None, map(self._project.assets.resolve, meshes)):
            try:
                own = self._files.load(mesh, materials_in) - remapped
            except ToolError as error:
                yield Doubt(r"[^:]*\.vmat", _unread(mesh, str(error)).cause)
            else:
                yield from (Held(name if "/" in name else f"material:{name}") for name in own)

    def _in_other(self, path: str) -> Iterator[Held | Doubt]:
        form, own = kind_of(path).form, mounted_path(path)
        try:
            if form == "code" or (own and form in ("styles", "shader", "text") and not own.endswith(".md")):
                yield from self._in_source(path)
            elif not own:
                return
            elif form == "map" or (path.endswith("_c") and self._is_sourceless(own)):
                yield from map(Held, self._files.load(path, strings_in))
            elif own.endswith(".vpk") and f"{own.removesuffix('.vpk')}.vmap" not in self.mounted.paths:
                yield _unread(path, "a compiled map without its .vmap")
        except ToolError as error:
            yield _unread(path, str(error))

    def _is_sourceless(self, compiled: str) -> bool:
        """Textures, sounds and shaders are compiled from files of other names, and use no asset."""
        source = compiled.removesuffix("_c")
        return not source.endswith((".vtex", ".vsnd", ".shader")) and source not in self.mounted.paths

    def _in_source(self, path: str) -> Iterator[Held | Doubt]:
        own = mounted_path(path)
        if own and kind_of(path).form == "code" and f"{own}.scss" in self.mounted.paths:
            yield Held(f"{own}.scss", 1)  # A panel takes the style sheet of its own name.
        for form, text, _, _, line in self._files.load(path, namings_in):
            if form == "name":
                yield Held(text, line)
            elif form == "link":
                yield from (Held(each, line) for each in self.mounted.targets(path, text))
            elif form == "built":
                # What has neither a folder nor an extension can only be a bare name.
                hole = "[^:]*" if "/" in text or extension_of(text.rpartition("*")[2]) else "[^:/]*"
                yield Doubt(hole.join(map(re.escape, text.split("*"))), Unjudged(path, _BUILT, line))
            elif form == "type" and own and _ANY_CLASS.match(text):
                name = f"type:GameResource:{text.partition(':')[2]}"
                yield Doubt(re.escape(name), Unjudged(path, "code that goes through resources of every class", line))
            elif form == "type" and own:
                yield Held(f"type:{text}", line)


def _either(texts: Iterable[str]) -> str:
    return "|".join(map(re.escape, texts))


def _unread(path: str, reason: str) -> Doubt:
    kind = kind_of(path.removesuffix("_c"))
    if kind.uses_only:
        pattern = f"[^:]*(?:{_either(kind.uses_only)})"
    elif kind.form in ("keyvalues", "unknown", "map", "text"):
        pattern = "[^:]+|(?:guid|class):.*"
    else:  # A running game cannot load a mesh file.
        pattern = f"(?!.*(?:{_either(MESHES)})(?:_c)?$)[^:]+|(?:guid|class):.*"
    return Doubt(pattern, Unjudged(path, reason.removeprefix(f"{path} ").removeprefix("is ").rstrip(".")))
