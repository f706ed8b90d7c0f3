"""The reference assemblies and source generators of a Unity installation."""

from collections.abc import Collection, Iterator
from pathlib import Path

from scenewright.engines.unity.installation import Installation
from scenewright.regexes import regex

_IN_AN_INSTALLATION = regex(r".*/(?:Editor/Data|Unity\.app/Contents)/(.*)")
_STANDARD = (
    "NetStandard/ref/2.1.0/netstandard.dll",
    "NetStandard/compat/2.1.0/shims/*/*.dll",
    "NetStandard/Extensions/2.0.0/*.dll",
)
_FRAMEWORK_FOLDER = "UnityReferenceAssemblies/unity-4.8-api"
_FRAMEWORK = (
    "mscorlib System System.Core System.Runtime.Serialization System.Xml System.Xml.Linq System.Numerics "
    "System.Numerics.Vectors System.Net.Http System.IO.Compression System.IO.Compression.FileSystem Microsoft.CSharp "
    "System.Data System.Data.DataSetExtensions System.Drawing System.ComponentModel.Composition System.Transactions "
    "Facades/*"
)
_ENGINE_FILE = regex(r"(UnityEngine|UnityEditor)\b.*")
_MODULE = regex(r"UnityEngine\.(\w+)Module\.dll")


class Libraries:
    def __init__(self, installation: Installation) -> None:
        self._installation, self._scripting = installation, installation.scripting

    def here(self, recorded: str) -> Path | None:
        """This installation's copy of a file that Unity's last run named, perhaps on another machine."""
        recorded = recorded.replace("\\", "/")
        data, below = self._installation.data, _IN_AN_INSTALLATION.fullmatch(recorded)
        places = [data / below[1], self._scripting / below[1]] if below else []
        if Path(recorded).is_relative_to(data.parent.parent):  # On macOS, platforms lie beside the program.
            places.append(Path(recorded))
        inside = (each for each in places if ".." not in each.parts and each.is_relative_to(data.parent.parent))
        return next((each for each in inside if each.is_file()), None)

    def system(self, *, is_framework: bool, is_editor: bool) -> list[Path]:
        if is_framework and (found := self._matching(*(f"{_FRAMEWORK_FOLDER}/{x}.dll" for x in _FRAMEWORK.split()))):
            return found
        return self._matching(*_STANDARD, *["NetStandard/EditorExtensions/*.dll"] * is_editor)

    def system_file(self, name: str, *, is_framework: bool) -> Path | None:
        """What a csc.rsp means by a bare name such as System.Web.dll."""
        folders = (_FRAMEWORK_FOLDER, f"{_FRAMEWORK_FOLDER}/Facades") if is_framework else ()
        patterns = [f"{each}/*.dll" for each in (*folders, "NetStandard/EditorExtensions")]
        every = self._matching(*patterns, *(() if is_framework else _STANDARD))
        return next((each for each in every if each.name.lower() == name.lower()), None)

    def engine(self) -> list[Path]:
        beside = (self._installation.data, self._installation.data.parent.parent)
        patterns = ("PlaybackEngines/*/UnityEditor.*.dll", "PlaybackEngines/*/Unity.Android.*.dll")
        platforms = [each for top in beside for pattern in patterns for each in sorted(top.glob(pattern))]
        return self._matching("Managed/UnityEngine/*.dll", "Managed/UnityEditor.Graphs.dll") + platforms

    def modules(self, packages: Collection[str]) -> Iterator[Path]:
        """The engine's modules that these packages turn on."""
        for path in self._matching("Managed/UnityEngine/UnityEngine.*Module.dll"):
            if (named := _MODULE.fullmatch(path.name)) and f"com.unity.modules.{named[1].lower()}" in packages:
                yield path

    def for_code_generators(self) -> list[Path]:
        return self._matching("Managed/Unity.CompilationPipeline.Common.dll")

    def generators(self) -> list[Path]:
        return self._matching("Tools/Unity.SourceGenerators/*.dll", "Tools/BuildPipeline/Unity.SourceGenerators/*.dll")

    def _matching(self, *patterns: str) -> list[Path]:
        return [path for pattern in patterns for path in sorted(self._scripting.glob(pattern))]


def is_engines(path: Path) -> bool:
    return bool(_ENGINE_FILE.fullmatch(path.name))
