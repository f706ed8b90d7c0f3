"""The `ProjectSettings` and `TagsAndLayers` abilities of a Unity project."""

import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import final

from scenewright.engines.unity.abilities.project_settings import collision_matrix, quality_levels
from scenewright.engines.unity.abilities.project_settings.saved_settings import document_of, properties, saved_name
from scenewright.engines.unity.abilities.project_settings.sections import SECTIONS
from scenewright.engines.unity.abilities.project_settings.summaries import summary
from scenewright.engines.unity.documents.data import Raw, list_in
from scenewright.engines.unity.engine import UnityEngine
from scenewright.engines.unity.fields.properties import Properties
from scenewright.engines.unity.open_editor import editor_paths
from scenewright.errors import InvalidArgument, NotFound, suggest
from scenewright.regexes import regex
from scenewright.scene.abilities.settings import ProjectSettings, TagsAndLayers, runs_code
from scenewright.scene.masked_fields import write_unmasked
from scenewright.scene.records import Change, Field, ListEdit
from scenewright.values import Json

_CODE_SETTINGS = regex(
    r"Compiler(Arguments|Flags)|ScriptCompiler|Args$|DefineSymbols|UnsafeCode|Analyzers|Modules|Plugin|webGLTemplate|^useCustom"
)
_OWN_TOOLS = {"tags": "add_tag", "layers": "set_layer", "m_Scenes": "set_build_scenes"}
_BUILT_IN_LAYERS = (0, 1, 2, 4, 5)
_MORE_LAYERS_SINCE = (2020, 2, 0)
_FIRST_OLD_USER_LAYER = 8
_PLATFORMS = {"win32": "WindowsEditor", "darwin": "OSXEditor"}


@final
class UnitySettings(ProjectSettings, TagsAndLayers):
    def __init__(self, engine: UnityEngine) -> None:
        self._project = engine.project
        self.sections = {name: section.key for name, section in SECTIONS.items()}

    def summary(self, section: str) -> Mapping[str, Json]:
        return summary(self._project, SECTIONS[section])

    def fields(self, section: str) -> Sequence[Field]:
        return [replace(each, in_settings=True) for each in properties(self._project, SECTIONS[section]).fields()]

    def write(self, section: str, property: str, value: Json) -> Change:
        if collision_matrix.is_meant(SECTIONS[section], property, value):
            return collision_matrix.write(self._project, SECTIONS[section], property, value)
        property = saved_name(SECTIONS[section], property, value)
        saved = self._writable(section, property)
        return write_unmasked(property, value, saved.read, lambda whole: saved.write(property, whole, None), True)

    def edit_list(self, section: str, property: str, edit: ListEdit) -> Change:
        saved = self._writable(section, property)
        if saved.read(property).name == quality_levels.LEVELS:
            return quality_levels.edit(self._project, saved, edit)
        return saved.edit_list(property, edit)

    def _writable(self, section: str, property: str) -> Properties:
        """A section's properties, provided that a tool may change this one."""
        saved = properties(self._project, SECTIONS[section])
        key = saved.serialized_name(property)
        if key is None:
            names = [*SECTIONS[section].named, *(field.name for field in saved.fields() if not field.hidden)]
            others = (name for name in names if saved.serialized_name(name))
            raise NotFound(
                f"This project saves no {section} setting '{property}'.{suggest(property, others)} "
                "get_project_settings with allFields lists them all."
            )
        if _CODE_SETTINGS.search(key):
            raise runs_code(key)
        if key in _OWN_TOOLS:
            raise InvalidArgument(f"{key} is changed with {_OWN_TOOLS[key]}.")
        return saved

    def info(self) -> Mapping[str, Json]:
        settings = self._project.settings
        company, version = (settings.value("ProjectSettings", key) for key in ("companyName", "bundleVersion"))
        return {
            "productName": settings.product_name,
            "companyName": company,
            "version": version,
            "platform": _PLATFORMS.get(sys.platform, "LinuxEditor"),
            "dataPath": (self._project.files.root / "Assets").as_posix(),
            "persistentDataPath": f"{_saves_folder().as_posix()}/{company}/{settings.product_name}"
            if company
            else None,
            "isEditor": True,
            "buildGUID": "0" * 32,  # Only a built game has one.
            "systemLanguage": None,
            **editor_paths(self._project),
        }

    def set_build_scenes(self, paths: Sequence[str]) -> Sequence[Mapping[str, Json]]:
        """Scenes that are switched off stay in the list, after the others, unless they are named."""
        saved = document_of(self._project, SECTIONS["build"]).body.get("m_Scenes") or []
        entries = [self._build_entry(path) for path in paths]
        named = {entry["guid"] for entry in entries}
        kept = [each for each in saved if each.get("enabled") == "0" and each.get("guid") not in named]
        if entries != [each for each in saved if each not in kept]:
            self._change("build")["m_Scenes"] = entries + kept
        scenes: list[Mapping[str, Json]] = self.summary("build")["scenes"]
        return scenes

    def layer_names(self) -> Sequence[str]:
        return self._project.settings.layers

    def add_tag(self, name: str) -> bool:
        tags = self._project.settings.tags
        if name in tags:
            return False
        _check_name(name, "tag", tags)
        list_in(self._change("tags"), "tags").append(name)
        return True

    def set_layer(self, index: int | None, name: str) -> tuple[int, str]:
        layers = self._project.settings.layers
        is_old = self._project.settings.version < _MORE_LAYERS_SINCE
        reserved = range(_FIRST_OLD_USER_LAYER) if is_old else _BUILT_IN_LAYERS
        free = [at for at, other in enumerate(layers) if not other and at not in reserved]
        if index is None:
            index = layers.index(name) if name and name in layers else next(iter(free), None)
            if index is None or not name:
                raise InvalidArgument(
                    "Say which layer with index." if free else "All 32 layers are named. Pass an index."
                )
        if not 0 <= index < len(layers):
            raise InvalidArgument(f"index must be from 0 to 31, not {index}.")
        if layers[index] != name:
            if index in reserved:
                raise InvalidArgument(
                    f"Layer {index} is Unity's own. Free ones: {', '.join(map(str, free)) or 'none'}."
                )
            if name:
                _check_name(name, "layer", [*layers[:index], *layers[index + 1 :]])
            self._change("layers")["layers"] = [*layers[:index], name, *layers[index + 1 :]]
        return index, layers[index]

    def _build_entry(self, path: str) -> dict[str, Raw]:
        if not path.lower().endswith(".unity"):
            raise InvalidArgument(f"{path} is not a scene. list_scenes lists them.")
        guid = self._project.index.guid_of(path)
        if guid is None:
            raise InvalidArgument(f"{path} has no .meta file, so it cannot be in the build until it is imported.")
        return {"enabled": "1", "path": path, "guid": guid}

    def _change(self, section: str) -> dict[str, Raw]:
        document = document_of(self._project, SECTIONS[section])
        return self._project.edit(SECTIONS[section].path).change(document)


def _check_name(name: str, kind: str, others: Sequence[str]) -> None:
    if not name or name != name.strip() or not name.isprintable():
        raise InvalidArgument(f"A {kind}'s name must be one line of text with no space at either end.")
    if other := next((each for each in others if each.casefold() == name.casefold()), None):
        raise InvalidArgument(f"The project already has the {kind} '{other}'. Use that, or choose another name.")


def _saves_folder() -> Path:
    folders = {"win32": "AppData/LocalLow", "darwin": "Library/Application Support"}
    if sys.platform in folders:
        return Path.home() / folders[sys.platform]
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "unity3d")
