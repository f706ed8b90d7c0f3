"""What, anywhere in the project, accounts for a `Suspect`. Nothing is read until a suspect calls for it."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import PurePosixPath

from scenewright.engines.common.code_symbols import CodeSymbols
from scenewright.engines.common.type_names import TypeName
from scenewright.engines.unity.abilities.assets.asset_names import resource_paths
from scenewright.engines.unity.abilities.validation.code.callables import turned_off_in
from scenewright.engines.unity.abilities.validation.code.classes import named_by
from scenewright.engines.unity.abilities.validation.code.scripts import PARAMETER
from scenewright.engines.unity.abilities.validation.packages import AbsentPackages
from scenewright.engines.unity.documents.file import UnityFile
from scenewright.engines.unity.index.kinds import SERIALIZED, kind_of
from scenewright.engines.unity.index.packages import CACHE
from scenewright.engines.unity.project import Project
from scenewright.errors import ToolError
from scenewright.formats.csharp.declarations import Attribute, Method, TypeDeclaration
from scenewright.formats.csharp.symbols import attributes
from scenewright.formats.csharp.syntax import Constant, Expression
from scenewright.formats.faults import LFS_POINTER
from scenewright.formats.text import decoded
from scenewright.regexes import regex
from scenewright.scene.abilities.validation import Suspect
from scenewright.store.paths import folded

_CONTROLLER = 91
_MAY_BRING_CONTROLLER = regex(rb"fileID: (?:9100000|22100000|100100000),\s+guid: (\w{32})")
_MOVED_FROM = ("autoUpdateAPI", "sourceNamespace", "sourceAssembly", "sourceClassName")
_RIVALS = {
    "tag": ("CompareTag", r"\bbool\s+CompareTag\s*\("),
    "scene": ("LoadScene", r"\bclass\s+SceneManager\b|\w SceneManager\s*(?:[{;]|=(?!\s*UnityEngine))"),
    "input axis": ("Input", r"\bclass\s+Input\b|\w Input\s*(?:[{;]|=(?!\s*UnityEngine))"),
    **dict.fromkeys(("resource", "resource folder"), ("Load", r"\bclass\s+Resources\b")),
}
"""A word and a pattern that show a class or member of the project's own, which may be meant instead of Unity's."""


class Excuses:
    def __init__(self, project: Project, packages: AbsentPackages) -> None:
        self._project, self._packages = project, packages
        self._having = cache(self._holding)
        self._has = cache(self._has_name)
        self._is_used = cache(self._is_saved_as_script)
        self._may_exist = cache(self._may_exist_after_all)
        self._receivers = cache(self._find_receivers)

    def cover(self, suspect: Suspect) -> bool:
        match suspect.kind:
            case "used script":
                return self._is_used(suspect.name)
            case "unused script":
                return not self._is_used(suspect.name)
            case "class" | "argument":
                type = named_by(suspect)
                return self._may_exist(type) or (suspect.kind == "class" and self._is_moved(type))
            case "declared method":
                return self._receivers(suspect.name) != []
            case "receiver":
                return self._may_be_received(suspect.name, suspect.path)
        kind, _, receiver = suspect.kind.partition(":")
        if self._has(kind, suspect.name):
            return True
        if receiver:
            return not self._having(receiver, rf"\b(?:Network)?Animator\s+{receiver}\b")
        return kind in _RIVALS and bool(self._having(*_RIVALS[kind]))

    # Names in code

    def _has_name(self, kind: str, name: str) -> bool:
        settings = self._project.settings
        if kind in ("tag", "layer"):
            is_unread = settings.value("TagManager", "layers") is None
            return is_unread or name in (settings.tags if kind == "tag" else settings.layers)
        if kind == "input axis":
            axes = settings.value("InputManager", "m_Axes")
            return axes is None or any(isinstance(each, dict) and each.get("m_Name") == name for each in axes)
        if kind == PARAMETER:
            return self._parameters is None or name in self._parameters or self._uses_unseen_controllers
        wanted = folded(name.replace("\\", "/").strip("/"))
        if kind == "scene":
            ending = f"/{wanted.removesuffix('.unity')}.unity"
            packaged = (path for path, _guid in settings.build_entries if path.startswith("Packages/"))
            return any(f"/{folded(path)}".endswith(ending) for path in (*self._assets((".unity",)), *packaged))
        folder = wanted.rpartition("/")[0]
        if not self._packages.are_unitys and not any(each.startswith(f"{folder}/") for each in self._resources):
            return True  # A package that is not on disk may have it.
        if kind == "resource folder" and any(each.startswith(f"{wanted}/") for each in self._resources):
            return True
        return wanted in self._resources

    @cached_property
    def _every_asset(self) -> set[str]:
        index = self._project.index
        return {*index.paths(), *index.own_files()}

    def _assets(self, endings: tuple[str, ...]) -> list[str]:
        return [path for path in self._every_asset if path.lower().endswith(endings)]

    @cached_property
    def _resources(self) -> set[str]:
        inside = (path for path in self._every_asset if "/resources/" in path.lower() and not path.endswith(".meta"))
        return {folded(name) for path in inside for name in resource_paths(path)}

    @cached_property
    def _parameters(self) -> set[str] | None:
        """Those of every controller. None if one cannot be read."""
        files, names = self._project.files, set[str]()
        try:
            for path in self._assets((".controller",)):
                for document in UnityFile(path, files.read(path)).order:
                    listed = document.get("m_AnimatorParameters") if document.class_id == _CONTROLLER else None
                    names.update(str(each.get("m_Name")) for each in listed or () if isinstance(each, dict))
        except ToolError:
            return None
        return names

    @cached_property
    def _uses_unseen_controllers(self) -> bool:
        """Whether a file refers to a controller or a prefab that may be in a package which is not on disk."""
        index, files = self._project.index, self._project.files
        every = index.references(suffixes=(".unity", ".prefab", ".asset")) if self._packages.unknown else ()
        for path, guids in every:
            lost = {guid.encode() for guid in guids if not index.path_of(guid)}
            if lost and not lost.isdisjoint(_MAY_BRING_CONTROLLER.findall(files.read(path))):
                return True
        return False

    # Scripts

    def _is_saved_as_script(self, script: str) -> bool:
        index, files = self._project.index, self._project.files
        guid = index.guid_of(script) or ""
        use = re.compile(rb"m_Script: \{fileID: 11500000,\s+guid: " + guid.encode())
        users = (path for path in index.users([guid]) if kind_of(path).form in SERIALIZED) if guid else ()
        return any(use.search(files.read(path)) for path in users)

    @cached_property
    def _sources(self) -> dict[str, str | None]:
        """The project's own C#, with None for a script that cannot be read."""
        files, sources = self._project.files, dict[str, str | None]()
        paths = [path for path in self._assets((".cs",)) if CACHE not in path and not files.is_folder(path)]
        there = list(filter(files.stamp, paths))
        # A few .meta files alone were left by deletions. Many show that the code is kept elsewhere.
        for path in there if len(there) * 2 >= len(paths) else paths:
            sources[path] = None
            with suppress(ToolError):
                if not (content := files.read(path)).startswith(LFS_POINTER):
                    sources[path] = decoded(content).text
        return sources

    def _holding(self, word: str, pattern: str = "") -> tuple[str, ...]:
        """The scripts that have a word and a pattern; without one, the word on its own."""
        sought = re.compile(pattern or rf"\b{re.escape(word)}\b")
        return tuple(path for path, text in self._sources.items() if text and word in text and sought.search(text))

    def _is_unclear(self, word: str) -> bool:
        """Whether it stands in code that is turned off or cannot be parsed."""
        project, pattern = self._project, rf"\b{re.escape(word)}\b"
        return any(
            project.scripts.code.parsed(path).problems or re.search(pattern, turned_off_in(project, path))
            for path in self._having(word)
        )

    # Classes

    def _may_exist_after_all(self, type: TypeName) -> bool:
        assembly_of = self._project.scripts.assemblies.of
        if any(assembly_of(path).name == type.assembly for path, text in self._sources.items() if text is None):
            return True
        if any(PurePosixPath(path).stem == type.assembly for path in self._assets((".dll",))):
            return True
        if self._is_unclear(type.classes[-1]):
            return True
        # An assembly without scripts says nothing, unless another has this very class.
        is_elsewhere = (
            each.full_name == type.full_name for _, each in self._declared_in(self._having(type.classes[-1]))
        )
        return not any(assembly_of(path).name == type.assembly for path in self._sources) and not any(is_elsewhere)

    def _declared_in(self, paths: Iterable[str]) -> Iterator[tuple[str, TypeDeclaration]]:
        return ((path, each) for path in paths for each in self._project.scripts.code.parsed(path).file.types)

    @cached_property
    def _moves(self) -> list[tuple[str | None, ...]]:
        """The namespace, assembly and name that each class with [MovedFrom] had. None stands for any."""
        scripts, files = self._project.scripts, self._project.files
        paths = list(self._having("MovedFrom", "MovedFrom"))
        if any(scripts.code.parsed(path).problems for path in paths):
            return [(None, None, None)]
        for path in scripts.code.downloaded.paths():
            with suppress(ToolError):
                paths += [path] if b"MovedFrom" in (text := files.read(path)) and b"Assembly-CSharp" in text else []
        return [
            _former(attribute, (type.namespace, scripts.assemblies.of(path).name, type.name))
            for path, type in self._declared_in(paths)
            for attribute in attributes(type, "MovedFrom")
        ]

    def _is_moved(self, type: TypeName) -> bool:
        """A class around it may carry the attribute."""
        return any(
            namespace in (None, type.namespace)
            and assembly in (None, type.assembly)
            and (name is None or re.split(r"[./+]", name.partition("`")[0])[-1] in type.classes)
            for namespace, assembly, name in self._moves
        )

    # Animation events

    def _may_be_received(self, method: str, holder: str) -> bool:
        """By a script that code adds, or that a file adds to its instance of the prefab."""
        scripts, index = self._receivers(method), self._project.index
        if not scripts:  # Where no class has it, the other suspect stands for it.
            return True
        if not holder.lower().endswith(".prefab"):
            return False
        users = index.users(list(filter(None, map(index.guid_of, scripts))))
        return not set(users).isdisjoint(index.users_through([holder], (".prefab",)))

    def _find_receivers(self, method: str) -> list[str] | None:
        """The scripts whose classes have a method. None if any object may come to have it."""
        if None in self._sources.values() or self._having("fireEvents") or self._is_unclear(method):
            return None
        code, resolver = self._project.scripts.code, self._project.scripts.analysis.resolver
        found = CodeSymbols(code, resolver).declarers(method) if self._having(method) else []
        owners = [type for type, member in found if isinstance(member, Method)]
        if not owners:
            return []
        heirs = code.derived_from({each.name for each in owners}.__contains__)
        names = "|".join({*(each.name for each in owners), *(name for _, name in heirs)})
        is_added = self._having("AddComponent", rf"AddComponent\s*(?:<|\(\s*typeof\s*\()\s*[\w.]*\b(?:{names})\b")
        if is_added or any(resolver.lineage(each)[-1].name == "StateMachineBehaviour" for each in owners):
            return None
        return [*(part.path for each in owners for part in each.parts), *(path for path, _ in heirs)]


def _former(attribute: Attribute, present: tuple[str, str, str]) -> tuple[str | None, ...]:
    first = attribute.arguments[0] if attribute.arguments else None
    is_short = len(attribute.arguments) == 1 and not (isinstance(first, Constant) and first.type == "bool")
    given: dict[str, Expression] = dict(zip(_MOVED_FROM[is_short:], attribute.arguments, strict=False))
    given |= dict(attribute.named)
    values = (given.get(name, Constant(None, "null")) for name in _MOVED_FROM[1:])
    return tuple(
        (now if value.value is None else str(value.value)) if isinstance(value, Constant) else None
        for value, now in zip(values, present, strict=True)
    )
