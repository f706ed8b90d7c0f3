"""The symbols of an assembly: Unity's own from its last run, and the project's as they are now."""

import re
import sys
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from scenewright.engines.unity.abilities.compiling.last_run import Model, Record
from scenewright.engines.unity.project import Project
from scenewright.engines.unity.scripts.assemblies import STANDALONE, Assembly
from scenewright.regexes import regex

_LIKE_UNITYS = regex(
    r"(UNITY|ENABLE|PLATFORM|NET|CSHARP|TEXTCORE|EDITOR_ONLY|GFXDEVICE|USE_SEARCH|USE_QUICK_SEARCH)_.*|NETSTANDARD.*|"
    r"DEBUG|TRACE|INCLUDE_DYNAMIC_GI|RENDER_SOFTWARE_CURSOR|USE_PROPERTY_DATABASE|SCENE_TEMPLATE_MODULE"
)
_BEFORE_THE_PROJECTS = regex(r"ENABLE_INPUT_SYSTEM|ENABLE_LEGACY_INPUT_MANAGER|TEXTCORE_.*_ENGINE_.*")
"""Unity lists the project's own symbols after these."""
_EDITOR_ONLY = "UNITY_EDITOR_ONLY_COMPILATION"
_INPUT = {"ENABLE_INPUT_SYSTEM", "ENABLE_LEGACY_INPUT_MANAGER"}
_TARGETS = {
    "UNITY_SERVER": ("Server",),
    "UNITY_STANDALONE": STANDALONE,
    "UNITY_ANDROID": ("Android", "7"),
    "UNITY_IOS": ("iPhone", "4"),
    "UNITY_WEBGL": ("WebGL", "13"),
    "UNITY_TVOS": ("tvOS", "25"),
    "UNITY_VISIONOS": ("VisionOS",),
    "UNITY_WSA": ("Windows Store Apps", "14"),
    "UNITY_PS4": ("PS4", "19"),
    "UNITY_PS5": ("PS5",),
    "UNITY_SWITCH": ("Nintendo Switch", "27"),
}
_SYSTEM = {"win32": "WIN", "darwin": "OSX"}.get(sys.platform, "LINUX")
_KNOWN_WITHOUT_A_RUN = regex(
    rf"UNITY_([2-5]|[0-9]{{4}})(_.*)?|UNITY_(EDITOR|STANDALONE)_(WIN|OSX|LINUX)|{'|'.join([*_TARGETS, *_INPUT])}"
)
PLAYER_SETTINGS = "ProjectSettings/ProjectSettings.asset"


class Symbols(NamedTuple):
    defined: set[str]
    target: tuple[str, ...]
    """The build target's keys in the player settings."""
    is_unknown: Callable[[str], bool] | None


class SymbolSource:
    def __init__(self, project: Project) -> None:
        self._project, self._assemblies = project, project.scripts.assemblies

    def estimated(self, assembly: Assembly) -> Symbols:
        """Those of a standalone target on this system, which is what Unity opens a fresh clone with."""
        defined = {*self._assemblies.built_in_symbols(), *self._assemblies.chosen_symbols(assembly)}
        defined |= {f"UNITY_EDITOR_{_SYSTEM}", f"UNITY_STANDALONE_{_SYSTEM}"}
        defined.add("UNITY_{}_{}_{}".format(*self._project.settings.version))
        decided = defined | _of_versions(assembly)

        def is_unknown(symbol: str) -> bool:
            return symbol not in decided and _is_like_unitys(symbol) and not _KNOWN_WITHOUT_A_RUN.fullmatch(symbol)

        return Symbols(defined, STANDALONE, is_unknown)

    def following(self, assembly: Assembly, model: Model) -> Symbols:
        had = model.record.values("define")
        target = next((keys for symbol, keys in _TARGETS.items() if symbol in had), ())
        chosen = set(self._assemblies.chosen_symbols(assembly, target))
        start = max((at + 1 for at, each in enumerate(had) if _BEFORE_THE_PROJECTS.fullmatch(each)), default=0)
        owners = set(self._assemblies.chosen_symbols(model.owner, target)) | _of_versions(model.owner)
        kept = {*had[:start], *(each for each in had[start:] if each not in owners)} - _INPUT
        if model.is_exact and not self._may_have_changed(assembly, model.record):
            return Symbols(kept | chosen, target, None)
        kept.discard(_EDITOR_ONLY)
        chosen.update([_EDITOR_ONLY] * (assembly.is_editor and self._project.settings.version >= (2022, 3)))
        late = {each for each in had[start:] if start and not each.startswith("CSHARP_7_")}
        stale = {each for each in kept - chosen if each in late or not _is_like_unitys(each)}
        # Another target's list, or a build profile's, may still hold one.
        unknown = {each for each in stale if not target or _is_like_unitys(each) or each in self._in_profiles}
        return Symbols(kept - stale | chosen, target, unknown.__contains__ if unknown else None)

    def _may_have_changed(self, assembly: Assembly, record: Record) -> bool:
        """Whether the project may have dropped a symbol. A deleted csc.rsp shows only in its folder's time."""
        folders = {"Assets", assembly.definition.rpartition("/")[0]}
        paths = [PLAYER_SETTINGS, assembly.definition, self._assemblies.options_file(assembly), *folders]
        return any(record.is_older_than(self._project.files.root / each) for each in paths if each)

    @cached_property
    def _in_profiles(self) -> set[str]:
        paths = (path for path in self._project.index.files() if "build profiles/" in path.lower())
        texts = (self._project.files.read(path).decode(errors="replace") for path in paths)
        return {word for text in texts for word in re.findall(r"\w+", text)}


def _is_like_unitys(symbol: str) -> bool:
    return bool(_LIKE_UNITYS.fullmatch(symbol))


def _of_versions(assembly: Assembly) -> set[str]:
    rules = assembly.said.get("versionDefines")
    return {str(each.get("define")) for each in rules if isinstance(each, dict)} if isinstance(rules, list) else set()
