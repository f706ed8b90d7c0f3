"""The `ReferenceGraph` protocol on an s&box project's files."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import final

from scenewright.engines.common.asset_files import mentions_at
from scenewright.engines.sbox.abilities.assets.asset_names import AssetNames
from scenewright.engines.sbox.abilities.assets.holders import Holders
from scenewright.engines.sbox.abilities.assets.mounted import mounted_path
from scenewright.engines.sbox.abilities.assets.moving import files_with_compiled
from scenewright.engines.sbox.abilities.assets.usages import usages
from scenewright.engines.sbox.abilities.assets.users import PathIndex
from scenewright.engines.sbox.engine import SboxEngine
from scenewright.engines.sbox.folders import code_folder
from scenewright.engines.sbox.values.asset_paths import asset_type, folded, is_generated
from scenewright.engines.sbox.values.kinds import extension_of, holds_data, kind_of
from scenewright.errors import InvalidArgument, ToolError, listing
from scenewright.regexes import regex
from scenewright.scene.abilities.assets import Dependencies, Reference, Unjudged
from scenewright.scene.abilities.graph import ReferenceGraph, Uses, WholeGraph

_PUBLISHED = regex(rb'"publish"\s*:\s*\{[^{}]*"Enabled"\s*:\s*true', re.I)
_IN_MENU = regex(rb'"ShowInMenu"\s*:\s*true')


@final
class SboxGraph(ReferenceGraph):
    def __init__(self, engine: SboxEngine) -> None:
        self._engine = engine
        self._project = engine.project
        self._files = engine.project.files
        self._index = PathIndex(engine.project)

    def names(self, path: str) -> set[str]:
        names = AssetNames(self._project)
        return {name for each in files_with_compiled(self._project, path) for name in names.of(each)}

    def uses(self, names: Collection[str]) -> Uses:
        with_meshes = any(name.endswith(".vmat") for name in names)
        holders = Holders(self._project, self._index).gather(with_meshes=with_meshes)
        places = holders.of(names)
        lines = {(path, line) for path, line in places if line}
        doubts = sorted(each for each in holders.doubts(names) if (each.path, each.line) not in lines)
        return Uses(sorted(path for path, line in places if not line), mentions_at(self._files, lines), doubts)

    def references(self, path: str, part: str | None, users: Sequence[str]) -> Sequence[Reference]:
        if part is not None:
            raise InvalidArgument(f"An s&box asset has no sub-assets. Pass {path} alone.")
        paths = set(filter(extension_of, self.names(path)))
        found: list[Reference] = []
        for user in users:
            is_text = holds_data(user) and not user.endswith("_c")
            found += usages(self._engine, user, paths) if is_text else [Reference(user, None)]
        return found

    def dependencies(self, path: str) -> Dependencies:
        holders = Holders(self._project, self._index)
        try:
            held = holders.held_by(path) if self._files.stamp(path) else []
        except ToolError as error:
            self._project.warn(str(error))
            held = []
        names = sorted({each.name for each in held if extension_of(each.name)})
        paths = {name: self._file_named(name, holders) for name in names}
        found = [self._engine.asset(each) for each in dict.fromkeys(paths.values()) if each and each != path]
        missing = [name for name, each in paths.items() if not each and ":" not in name and asset_type(name)]
        return Dependencies(found, missing)

    def whole(self) -> WholeGraph:
        holders, names = Holders(self._project, self._index).gather(with_meshes=True), AssetNames(self._project)
        users, unjudged = {}, {}
        for path in holders.mounted.assets:
            if not is_generated(path.rpartition("/")[2]):
                own = set(names.of(path))
                users[path] = {user for user, _ in holders.of(own)}
                unjudged[path] = {each for each in holders.doubts(own) if each.path != path}
        for path in users:
            if not kind_of(path).extensions and path in holders.data and not names.resource_class(extension_of(path)):
                unjudged[path].add(Unjudged(path, "a resource whose class is not in the project's code"))
        return self._with_roots(users, unjudged)

    def _file_named(self, name: str, holders: Holders) -> str | None:
        if name.startswith("material:"):
            ending = f"/{name.removeprefix('material:')}"
            return next((each for each in holders.mounted.assets if each.lower().endswith(ending)), None)
        resolve = self._project.assets.resolve
        return resolve(name.removesuffix("_c")) or resolve(f"{name}_c") or holders.mounted.paths.get(name)

    def _with_roots(self, users: dict[str, set[str]], unjudged: dict[str, set[Unjudged]]) -> WholeGraph:
        settings = self._project.settings()
        if settings.get("Type", "game") != "game":
            rule = "The project is not a game, so every asset counts as used: they are there for other projects."
            return WholeGraph(users, list(users), unjudged, rule)
        metadata = settings.get("Metadata")
        start = self._project.assets.named_by(metadata.get("StartupScene")) if isinstance(metadata, dict) else None
        has_start = bool(start and self._project.assets.resolve(start))
        scenes = "the startup scene" if has_start else "every scene (there is no startup scene)"
        rule = f"The search starts from {scenes}, the settings, the game's code and what the engine loads by itself."
        lines = map(str.strip, str(settings.get("Resources") or "").split("\n"))
        patterns = [line for line in lines if line and not line.startswith("//")]
        globs = [folded(each).replace("[", "[[]") for each in patterns]
        shipped = [path for path in users if any(fnmatchcase(mounted_path(path) or "", each) for each in globs)]
        if shipped:
            rule += (
                f" The .sbproj's Resources ({listing(patterns, 5)}) ships "
                f"{'every asset' if len(shipped) == len(users) else f'{len(shipped)} of the assets'}, used or not. "
                "Those that nothing uses are under shippedButUnused, not under assets."
            )
        tools = {user for held in users.values() for user in held if code_folder(user) and not mounted_path(user)}
        return WholeGraph(
            users, [path for path in users if self._is_root(path, has_start)], unjudged, rule, tools, shipped
        )

    def _is_root(self, path: str, has_start: bool) -> bool:
        kind = kind_of(path)
        return (
            kind.needs_no_user
            or kind.form == "code"
            or (kind.type == "SceneFile" and not has_start)
            or (mounted_path(path) or "").startswith("fonts/")
            or self._holds(self._project.assets.companion(path, ".meta"), _PUBLISHED)
            or (kind.type == "PrefabFile" and self._holds(path, _IN_MENU))
        )

    def _holds(self, path: str | None, pattern: re.Pattern[bytes]) -> bool:
        with suppress(ToolError):
            return bool(path and self._files.stamp(path) and pattern.search(self._files.read(path)))
        return False
