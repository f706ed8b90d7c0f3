"""The assembly that a script is compiled into, and the symbols that are defined for it in the editor."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import field
from itertools import chain

from scenewright.engines.unity.documents.data import Raw
from scenewright.engines.unity.index.asset_index import AssetIndex
from scenewright.engines.unity.index.packages import installed, json_file, package_folders
from scenewright.engines.unity.index.settings import Settings
from scenewright.formats.csharp.response_file import Argument, read_arguments, values_of
from scenewright.formats.text import decoded
from scenewright.frozen import frozen
from scenewright.store.files import Files
from scenewright.values import Json

_FIRST_PASS = ("assets/plugins/", "assets/standard assets/", "assets/pro standard assets/")
_RELEASES = [
    *((5, minor) for minor in range(3, 7)),
    *((year, minor) for year in range(2017, 2024) for minor in range(1, 5 if year < 2020 else 4)),
    *((major, minor) for major in (6000, 7000) for minor in range(10)),
]
_ALWAYS = (
    *("UNITY_EDITOR", "UNITY_STANDALONE", "DEBUG", "UNITY_ASSERTIONS", "ENABLE_MONO"),
    *("CSHARP_7_OR_LATER", "CSHARP_7_3_OR_NEWER", "TRACE", "UNITY_INCLUDE_TESTS"),
)
_INPUT = {"1": ["ENABLE_INPUT_SYSTEM"], "2": ["ENABLE_INPUT_SYSTEM", "ENABLE_LEGACY_INPUT_MANAGER"]}
_NOT_COMPILED = ("assets/streamingassets/", "assets/webgltemplates/")
STANDALONE = ("Standalone", "1")
"""A build target's keys in the player settings: its name, and the number that older versions save."""


@frozen
class Assembly:
    name: str
    is_editor: bool
    definition: str = ""
    """The path of its .asmdef. A predefined assembly has none."""
    said: Mapping[str, Json] = field(default_factory=dict, compare=False)
    """What that file holds."""

    def listed(self, key: str) -> list[str]:
        return [str(each) for each in found] if isinstance(found := self.said.get(key), list) else []

    @property
    def constraints(self) -> list[str]:
        old_test_mark = ["UNITY_INCLUDE_TESTS"] * bool(self.listed("optionalUnityReferences"))
        return [*filter(None, self.listed("defineConstraints")), *old_test_mark]

    def is_compiled_with(self, symbols: Collection[str]) -> bool:
        """Whether the editor compiles it."""
        is_for_editor = "Editor" in (self.listed("includePlatforms") or ["Editor"])
        return is_for_editor and "Editor" not in self.listed("excludePlatforms") and all_hold(self.constraints, symbols)


def all_hold(constraints: Iterable[str], symbols: Collection[str]) -> bool:
    """Define constraints, each of which is like `A || !B`."""
    choices = ([choice.strip() for choice in each.split("||")] for each in constraints)
    return all(any((one.lstrip("! ") in symbols) != one.startswith("!") for one in each) for each in choices)


class Assemblies:
    def __init__(self, files: Files, index: AssetIndex, settings: Settings) -> None:
        self._files = files
        self._index = index
        self._settings = settings
        self._epoch = -1
        self._definitions: dict[str, str | None] = {}
        self._symbols: dict[str, frozenset[str]] = {}
        self._versions: dict[str, str] | None = None

    def of(self, path: str) -> Assembly:
        if self._epoch != self._files.epoch:
            self._epoch, self._definitions, self._symbols, self._versions = self._files.epoch, {}, {}, None
        definition = self._definition(path.rpartition("/")[0])
        if definition and (name := (said := json_file(self._files, definition)).get("name")):
            return Assembly(str(name), said.get("includePlatforms") == ["Editor"], definition, said)
        is_editor = "/editor/" in path.lower()
        suffix = "-Editor" * is_editor + "-firstpass" * path.lower().startswith(_FIRST_PASS)
        return Assembly(f"Assembly-CSharp{suffix}", is_editor)

    def is_source(self, path: str) -> bool:
        """Whether a C# file is in any assembly. A package's is only if it has an assembly definition."""
        is_placed = path.startswith("Assets/") or bool(self.of(path).definition)
        return is_placed and not path.lower().startswith(_NOT_COMPILED)

    def is_compiled(self, path: str) -> bool:
        """Whether its assembly is one that the editor compiles. One with a damaged definition is not."""
        assembly = self.of(path)
        is_sound = bool(assembly.definition) or self._definition(path.rpartition("/")[0]) is None
        return is_sound and self.is_source(path) and assembly.is_compiled_with(self.symbols(path))

    def symbols(self, path: str) -> frozenset[str]:
        """The symbols of a standalone build target, since a project does not share which one is active."""
        assembly = self.of(path)
        if assembly.name not in self._symbols:
            self._symbols[assembly.name] = frozenset((*self.built_in_symbols(), *self.chosen_symbols(assembly)))
        return self._symbols[assembly.name]

    def built_in_symbols(self) -> list[str]:
        """Those of Unity's own that follow from its version."""
        year, minor, _ = self._settings.version
        symbols = [*_ALWAYS, f"UNITY_{year}", f"UNITY_{year}_{minor}"]
        return symbols + [f"UNITY_{each[0]}_{each[1]}_OR_NEWER" for each in _RELEASES if each <= (year, minor)]

    def chosen_symbols(self, assembly: Assembly, target: Sequence[str] = STANDALONE) -> list[str]:
        """Those that the project's settings, packages and compiler options give."""
        handler = self._settings.value("ProjectSettings", "activeInputHandler")
        lists = [str(self.for_target("scriptingDefineSymbols", target) or "")]
        lists += values_of("define", self.options(assembly, target))
        symbols = _INPUT.get(str(handler), ["ENABLE_LEGACY_INPUT_MANAGER"]) + re.findall(r"\w+", ";".join(lists))
        return symbols + self._version_symbols(assembly)

    def for_target(self, key: str, target: Sequence[str]) -> Raw | None:
        """A player setting that each build target has."""
        by_target = self._settings.value("ProjectSettings", key)
        return next(filter(None, map(by_target.get, target)), None) if isinstance(by_target, dict) else None

    def options_file(self, assembly: Assembly) -> str | None:
        """A csc.rsp beside the definition takes the place of the project's."""
        folders = [assembly.definition.rpartition("/")[0], "Assets"]
        return next((path for each in folders if each and self._files.stamp(path := f"{each}/csc.rsp")), None)

    def options(self, assembly: Assembly, target: Sequence[str]) -> list[Argument]:
        """The compiler options that the project adds."""
        added = self.for_target("additionalCompilerArguments", target)
        lines = list(map(str, added)) if isinstance(added, list) else []
        if path := self.options_file(assembly):
            lines.append(decoded(self._files.read(path)).text)
        return read_arguments("\n".join(lines))

    def _definition(self, folder: str) -> str | None:
        if folder and folder not in self._definitions:
            paths = [f"{folder}/{entry.name}" for entry in self._files.entries(folder)]
            found = next((path for path in paths if path.endswith((".asmdef", ".asmref"))), None)
            if found and found.endswith(".asmref"):
                found = self._referred(str(json_file(self._files, found).get("reference")))
            self._definitions[folder] = found or self._definition(folder.rpartition("/")[0])
        return self._definitions.get(folder)

    def _referred(self, reference: str) -> str | None:
        if reference.startswith("GUID:"):
            return self._index.path_of(reference.removeprefix("GUID:"))
        every = chain(self._index.paths(), self._index.files())  # A new one has no .meta yet.
        definitions = (path for path in every if path.endswith(".asmdef"))
        return next((path for path in definitions if json_file(self._files, path).get("name") == reference), None)

    def _version_symbols(self, assembly: Assembly) -> list[str]:
        if not isinstance(rules := assembly.said.get("versionDefines"), list) or not rules:
            return []
        if self._versions is None:
            self._versions = installed(self._files) | {"Unity": self._settings.editor_version}
            for name, folder in package_folders(self._files).items():
                is_used = name in self._versions or folder.startswith("Packages/")
                if is_used and (saved := json_file(self._files, f"{folder}/package.json").get("version")):
                    self._versions[name] = str(saved)
        versions = self._versions
        return [
            str(rule.get("define"))
            for rule in rules
            if isinstance(rule, dict) and (version := versions.get(str(rule.get("name"))))
            if _within(version_numbers(version), str(rule.get("expression") or "").strip())
        ]


def version_numbers(version: str) -> tuple[int, ...]:
    """A version's numbers, which are empty for a package that is named by its address."""
    found = re.match(r"\s*([0-9]{1,9})(?:\.([0-9]{1,9}))?(?:\.([0-9]{1,9}))?", version)
    return tuple(map(int, found.groups("0"))) if found else ()


def _within(version: tuple[int, ...], expression: str) -> bool:
    """An expression is a least version, or an interval such as `[1.2,2)`."""
    if not version or not expression.startswith(("[", "(")):
        return not version or version >= version_numbers(expression)
    bounds = [version_numbers(each) for each in expression[1:-1].split(",")]
    above = version > bounds[0] or (version == bounds[0] and expression[0] == "[")
    return above and (not bounds[-1] or version < bounds[-1] or (version == bounds[-1] and expression[-1] == "]"))
