"""The `Validation` protocol on an s&box project."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import final

from scenewright.engines.common.file_faults import checkout_fault
from scenewright.engines.sbox.abilities.assets.paths_in_text import is_json, may_refer, names_in, paths_in
from scenewright.engines.sbox.abilities.assets.users import PathIndex
from scenewright.engines.sbox.abilities.validation.across_files import across_files
from scenewright.engines.sbox.abilities.validation.code import missing_methods, names_in_code, unexcused
from scenewright.engines.sbox.abilities.validation.former import FormerAssets, inventory
from scenewright.engines.sbox.abilities.validation.objects import ObjectFaults
from scenewright.engines.sbox.abilities.validation.syntax import script_syntax_faults
from scenewright.engines.sbox.abilities.validation.targets import Targets, amended, cloud_packages, line_of
from scenewright.engines.sbox.documents.document import JsonDocument
from scenewright.engines.sbox.engine import SboxEngine
from scenewright.engines.sbox.folders import is_project_file
from scenewright.engines.sbox.project.blobs import blobs_of
from scenewright.engines.sbox.values.asset_paths import is_generated
from scenewright.engines.sbox.values.kinds import holds_data, kind_of
from scenewright.errors import BadFile
from scenewright.scene.abilities.validation import (
    Finding,
    Former,
    Inventory,
    Problem,
    Severity,
    Suspect,
    Validation,
)

_NOT_SOURCE = ("obj", "bin")


@final
class SboxValidation(Validation):
    def __init__(self, engine: SboxEngine) -> None:
        self._project = engine.project
        self._files = engine.project.files
        self._targets = Targets(engine.project)
        self._index = PathIndex(engine.project)
        self._former: FormerAssets | None = None
        self.baseline = Inventory()

    def files(self) -> Sequence[str]:
        self._targets, self._former = Targets(self._project), None
        found = [each.name for each in self._files.entries("") if is_project_file(each.name) and not each.is_folder]
        for each in self._files.entries(""):
            if each.name.lower() == "projectsettings":
                found += self._files.walk(each.name, is_generated)
        return list(dict.fromkeys([*found, *self._project.assets.every(), *self._code()]))

    def _code(self) -> Iterator[str]:
        every = self._files.walk("", lambda name: name.startswith(".") or name in _NOT_SOURCE)
        return (path for path in every if kind_of(path).form in ("code", "styles"))

    def check(self, path: str) -> Iterator[Finding]:
        if fault := checkout_fault(self._files, path, is_text=may_refer(path)):
            yield fault
        elif is_project_file(path):
            yield from self._startup_faults(self._files.load(path, JsonDocument))
        elif path.lower().endswith((".scene", ".prefab")):
            tree = self._project.library.tree(path)
            yield from ObjectFaults(self._targets, tree).all()
            yield from missing_methods(self._project, tree.file)
            yield from self._blob_faults(path)
        elif holds_data(path) and not path.lower().endswith(".json"):
            yield from self._resource_faults(path)
        elif path.lower().endswith(".cs"):
            yield from script_syntax_faults(self._project, path)
            yield from names_in_code(self._project, self._targets, path)

    def _startup_faults(self, file: JsonDocument) -> Iterator[Problem]:
        metadata = file.data.get("Metadata")
        for key, scene in metadata.items() if isinstance(metadata, dict) else ():
            if key.endswith("Scene") and isinstance(scene, str) and scene and not self._project.assets.resolve(scene):
                # A library, and a game that starts in a map, keep the template's value.
                is_needed = key == "StartupScene" and file.data.get("Type") == "game"
                message, fix = f"{key} is {scene}, which does not exist.", "Restore it, or use set_build_scenes."
                severity: Severity = "error" if is_needed else "warning"
                line = line_of(file.text, f'"{key}"')
                yield Problem("missing-build-scene", severity, file.path, message, fix, line, subject=key)

    def _blob_faults(self, path: str) -> Iterator[Problem]:
        try:
            blobs_of(self._project, path)
        except BadFile as error:
            companion = self._project.assets.companion(path, "_d") or path
            damaged = Problem("unreadable-file", "error", companion, str(error), "Restore it from version control.")
            yield checkout_fault(self._files, companion, is_text=False) or damaged

    def _repeated_guids(self) -> Iterator[Problem]:
        """A reference by such a guid may load either asset."""
        assets, firsts = self._project.assets, dict[str, str]()
        for path in assets.every():
            if (guid := assets.guid(path)) and (first := firsts.setdefault(guid, path)) != path:
                message, fix = f"It has the guid {guid}, as {first} does.", "Give the newer copy's .meta a new guid."
                yield Problem("duplicate-guid", "error", path, message, fix, subject=guid)

    def _resource_faults(self, path: str) -> Iterator[Finding]:
        content = self._files.read(path)
        file = self._files.load(path, JsonDocument) if is_json(content) else None
        cloud = cloud_packages(file.data if file else {})
        yield from missing_methods(self._project, file) if file else ()
        text = content.decode(errors="replace").lower()
        for name in sorted(names_in(self._project.assets, paths_in(path, content))):
            if finding := self._targets.asset(path, name, cloud):
                line = line_of(text, PurePosixPath(name).name)
                yield amended(finding, partial(replace, line=line))

    def across_files(self) -> Iterator[Finding]:
        yield from self._repeated_guids()
        yield from across_files(self._project, self._index, self._former_assets())

    def former(self, targets: Collection[str]) -> Mapping[str, Former]:
        return self._former_assets().among(targets)

    def confirmed(self, suspects: Sequence[Suspect]) -> Iterator[Problem]:
        return unexcused(self._project, suspects)

    def _former_assets(self) -> FormerAssets:
        self._former = self._former or FormerAssets(self._project, self.baseline)
        return self._former

    def inventory(self) -> Inventory:
        return inventory(self.files())

    def why_unverified(self) -> str:
        return "They may lead to the engine's own content or to cloud packages, which are not in the project."
