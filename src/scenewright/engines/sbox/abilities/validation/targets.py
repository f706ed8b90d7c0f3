"""Whether the assets and classes that files name exist, as far as a project's own files can tell."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import PurePosixPath

from scenewright.engines.sbox import catalogue
from scenewright.engines.sbox.abilities.validation.former import class_target
from scenewright.engines.sbox.project import Project
from scenewright.engines.sbox.project.blobs import blobs_of
from scenewright.engines.sbox.values.asset_paths import asset_type, folded, is_engine_content
from scenewright.engines.sbox.values.kinds import kind_of
from scenewright.errors import BadFile, ToolError
from scenewright.formats.text import decoded
from scenewright.regexes import regex
from scenewright.scene.abilities.validation import Dangling, Finding, Kind, Problem, Severity, Unverified
from scenewright.values import Json

_RESTORE = "Restore the file, or name another."
_FILE = regex(r"\.[a-z]\w*\Z")
_NO_PATH = regex(r"[\0-\x1f:*?<>|]|\.\./|^.{300}|^sandbox\.")
"""The last is how an action graph names a type, such as Sandbox.Game/Sandbox.Scene."""
_NOT_A_LETTER = regex(r"[\W_]")
# An [Alias] or [ClassName] keeps an old name working.
_DECLARED = regex(r"\b(?:class|record)\s+@?(\w+)|\b(?:Alias|ClassName)\s*\(([^)]*)")


def line_of(text: str, wanted: str) -> int:
    return text.count("\n", 0, max(text.find(wanted), 0)) + 1


def amended(finding: Finding, change: Callable[[Problem], Problem]) -> Finding:
    """With a change to each problem that it may turn out to be."""
    if isinstance(finding, Dangling):
        otherwise = change(finding.otherwise) if isinstance(finding.otherwise, Problem) else finding.otherwise
        return Dangling(finding.target, change(finding.if_former), otherwise)
    return change(finding) if isinstance(finding, Problem) else finding


def cloud_packages(data: Json) -> set[str]:
    """The names of those that a file uses, which it lists as `org.name#version`."""
    listed = data.get("__references")
    idents = map(str, listed) if isinstance(listed, list) else ()
    return {_NOT_A_LETTER.sub("", ident.partition("#")[0].rpartition(".")[2]).lower() for ident in idents}


class Targets:
    """Problems come without their line and object."""

    def __init__(self, project: Project) -> None:
        self._project = project

    @cached_property
    def _uses_packages(self) -> bool:
        settings = self._project.settings()
        metadata = settings.get("Metadata")
        has_parent = isinstance(metadata, dict) and metadata.get("ParentPackage")
        return bool(settings.get("PackageReferences") or settings.get("Mounts") or has_parent)

    @cached_property
    def _classes(self) -> set[str]:
        """The short names that the project's and its libraries' code declares."""
        files, names = self._project.files, set()
        for path in files.walk("", lambda name: name.startswith(".") or name in ("obj", "bin")):
            if path.lower().endswith(".razor"):
                names.add(PurePosixPath(path).stem.lower())
            if path.lower().endswith((".cs", ".razor")):
                with suppress(ToolError):
                    for name, old_names in _DECLARED.findall(decoded(files.read(path)).text):
                        names.update(re.findall(r"\w+", (name or old_names).lower()))
        return names

    @cached_property
    def prefab_ids(self) -> set[str]:
        """A reference in any file may lead to a prefab's root, or to a component there."""
        ids: set[str] = set()
        for path in self._project.assets.every(".prefab"):
            with suppress(ToolError):
                ids.add(self._project.library.tree(path).roots[0].id)
        return ids

    def asset(self, path: str, value: Json, cloud: Collection[str]) -> Finding | None:
        """What is wrong with a saved value, if it names an asset."""
        assets = self._project.assets
        name = folded(saved := assets.named_by(value) or "")
        is_path = "/" in name or name.endswith((".prefab", ".scene", ".vmdl", ".vmat"))
        if not _FILE.search(name) or _NO_PATH.search(name) or assets.resolve(name):
            return None
        if assets.resolve(f"{name}_c"):
            message = f"Of {saved} only the compiled file is left."
            return Dangling(name, Problem("missing-reference", "warning", path, message, _RESTORE, subject=name), None)
        if not is_path or not (asset_type(name) or kind_of(name).form == "mesh"):
            # Only its history tells a game's own kind of resource from any other text with a dot.
            message = f"{saved} is not in the project."
            return Dangling(name, Problem("missing-reference", "error", path, message, _RESTORE, subject=name), None)
        folder = name.rpartition("/")[0]
        is_in_own_folder = not folder or any(assets.find_folder(f"{mount}/{folder}") for mount in assets.mounts())
        may_be_cloud = bool(cloud) or self._uses_packages
        # A cloud package is usually named after its asset.
        is_cloud = _NOT_A_LETTER.sub("", PurePosixPath(name).stem) in cloud
        is_generated = ".generated." in name or name.startswith(("textures/generated/", "sbox_procedural_"))
        if is_generated or is_cloud or assets.is_downloaded(name):
            return Unverified(path, name)
        kind: Kind = "missing-prefab" if name.endswith(".prefab") else "missing-reference"
        message = f"{saved} is not in the project."
        # An animation graph names only the model that its editor shows.
        lost = Problem(
            kind, "warning" if path.lower().endswith(".vanmgrph") else "error", path, message, _RESTORE, subject=name
        )
        if is_engine_content(name) or (may_be_cloud and not is_in_own_folder):
            return Dangling(name, lost, Unverified(path, name))
        if not may_be_cloud and (is_in_own_folder or kind == "missing-prefab"):
            return Dangling(name, lost, lost)
        message += f" It could be {'cloud' if may_be_cloud else 'engine'} content."
        return Dangling(name, lost, replace(lost, severity="warning", message=message))

    def blob(self, path: str, id: Json) -> Problem | None:
        """What is wrong with the guid of some binary data. A `_d` file that cannot be read has a problem of its own."""
        with suppress(BadFile):
            if isinstance(id, str) and id.lower() not in blobs_of(self._project, path):
                companion = partial(self._project.assets.companion, path)
                message = f"Its binary data, such as geometry, is not in {companion('_d') or f'{path}_d'}."
                fix = "Restore that file, and keep it in version control."
                # With no such file at all, the engine falls back on the compiled one.
                severity: Severity = "warning" if companion("_c") and not companion("_d") else "error"
                return Problem("missing-reference", severity, path, message, fix, subject=id)
        return None

    def component(self, path: str, type: str, *, is_old: bool) -> Finding | None:
        """Old files save the engine's classes by bare names, and a game's own may be in the engine's namespace."""
        name = re.split(r"[.+]", type)[-1]  # The engine finds a class in any namespace.
        if catalogue.built_in(catalogue.aliases().get(type, name)) or name.lower() in self._classes:
            return None
        fix = f'Restore the class, give the one that replaced it [Alias("{type}")], or remove the component.'
        lost = Problem("missing-script", "error", path, f"No code declares the class {type}.", fix, subject=type)
        may_be_engines = type.startswith(catalogue.NAMESPACE) or (is_old and "." not in type)
        if may_be_engines or self._uses_packages:
            return Dangling(class_target(name, may_be_engines=may_be_engines), lost, Unverified(path, type))
        message = f"The class {type} is not the engine's, and the project has no code."
        return Dangling(
            class_target(name), lost, lost if self._classes else replace(lost, severity="warning", message=message)
        )
