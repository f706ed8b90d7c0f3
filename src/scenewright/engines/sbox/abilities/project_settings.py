"""The `ProjectSettings` ability of an s&box project: its .sbproj and the files in ProjectSettings."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import final

from scenewright.engines.sbox import catalogue
from scenewright.engines.sbox.documents.document import JsonDocument
from scenewright.engines.sbox.documents.spelling import Style
from scenewright.engines.sbox.engine import SboxEngine
from scenewright.engines.sbox.fields.conversion import Converter
from scenewright.engines.sbox.fields.properties import Properties
from scenewright.engines.sbox.fields.references import AssetReferences
from scenewright.engines.sbox.folders import is_project_file
from scenewright.engines.sbox.hierarchy.nodes import Data
from scenewright.engines.sbox.values.field_types import BASIC_TYPES, FieldType
from scenewright.engines.sbox.values.guids import new_id
from scenewright.errors import InvalidArgument, NotFound, suggest
from scenewright.scene.abilities.settings import ProjectSettings, runs_code
from scenewright.scene.masked_fields import write_unmasked
from scenewright.scene.properties import match_member, parse_property
from scenewright.scene.records import Change, Field, ListEdit
from scenewright.values import Json
from scenewright.values.secret_names import is_settings_file

_SECTIONS = {
    "player": ("playerSettings", None),
    "physics": ("physicsSettings", "Physics"),
    "time": ("physicsSettings", "Physics"),
    "collision": ("collisionSettings", "Collision"),
    "tags": ("collisionSettings", "Collision"),
    "layers": ("collisionSettings", "Collision"),
    "input": ("inputSettings", "Input"),
    "build": ("buildSettings", None),
    "audio": ("audioSettings", "Mixer"),
    "networking": ("networkingSettings", "Networking"),
}
_CLASSES = {"Physics": "PhysicsSettings", "Networking": "NetworkingSettings"}
"""The files whose every default is known, so that one that is missing can be made."""
_SCENE_KEYS = ("StartupScene", "MapStartupScene", "SystemScene", "DedicatedServerStartupScene")
# The rest of an .sbproj names packages, compiler options and the like, and new keys keep coming.
_HARMLESS = {
    *("Title", "Org", "Ident", "MaxPlayers", "MinPlayers", "TickRate", "GameNetworkType", "MapSelect", "MapList"),
    *("RankType", "PerMapRanking", "LeaderboardType", "LaunchMode", "ControlModes"),
}
_TYPES = {
    **dict.fromkeys(("Title", "Org", "Ident"), BASIC_TYPES["string"]),
    **dict.fromkeys(("MaxPlayers", "MinPlayers", "TickRate"), BASIC_TYPES["int"]),
    "Actions": catalogue.required_type("List<InputAction>"),
    "Pairs": catalogue.required_type("List<CollisionPair>"),
    "Defaults": FieldType("struct", "struct", item=catalogue.required_type("CollisionResult")),
}
_ALIASES = {"productName": "Title", "companyName": "Org"}


@final
class SboxSettings(ProjectSettings):
    def __init__(self, engine: SboxEngine) -> None:
        self._engine = engine
        self._project = engine.project
        self.sections = {name: key for name, (key, _config) in _SECTIONS.items()}

    def summary(self, section: str) -> Mapping[str, Json]:
        values = self._values(section)
        if section != "build":
            return {field.name: field.shown for field in self.fields(section)}
        startup = values.get("StartupScene")
        path = self._project.assets.resolve(startup) or startup if isinstance(startup, str) else None
        scenes = [{"path": path, "enabled": True}] if path else []
        return {**values, "scenes": scenes, "sceneCount": len(scenes)}

    def fields(self, section: str) -> Sequence[Field]:
        in_settings = is_settings_file(self._path(section))
        return [replace(each, in_settings=in_settings) for each in self._properties(section).all()]

    def write(self, section: str, property: str, value: Json) -> Change:
        self._create_if_missing(_SECTIONS[section][1])
        property = self._writable(section, property)
        if section == "build":
            return self._set_scene(property, value)
        saved, in_settings = self._properties(section), is_settings_file(self._path(section))
        return write_unmasked(property, value, saved.read, partial(saved.write, property), in_settings)

    def edit_list(self, section: str, property: str, edit: ListEdit) -> Change:
        property = self._writable(section, property)
        if section == "build":
            raise InvalidArgument(f"{property} is one scene, not a list. Change it with set_project_setting.")
        return self._properties(section).edit_list(property, edit)

    def _create_if_missing(self, config: str | None) -> None:
        path = f"ProjectSettings/{config}.config"
        if config in _CLASSES and not self._project.assets.find(path):
            known = catalogue.settings(_CLASSES[config])
            data = {key: type.default for key, type in known.fields.items()}
            data |= {"__guid": new_id(), "__schema": "configdata", "__type": known.name, "__version": known.version}
            self._project.files.write(path, Style().value(data, "\n").encode())

    def _writable(self, section: str, property: str) -> str:
        """The name under which a property is saved, provided that a tool may change it."""
        names = list(_SCENE_KEYS if section == "build" else {**self._values(section), **_declared(section)})
        first = str(parse_property(property)[0])
        alias = _ALIASES.get(match_member(first, _ALIASES) or "") if section == "player" else None
        key = alias or match_member(first, names)
        if key is None and (scene_key := match_member(first, _SCENE_KEYS)):
            way = "Call set_build_scenes with the scene's path" if scene_key == "StartupScene" else "Pass that section"
            raise NotFound(f"{scene_key} is in the build section, not in {section}. {way}.")
        if key is None:
            raise NotFound(f"This project saves no {section} setting '{property}'.{suggest(property, names)}")
        if section == "player" and key not in _HARMLESS:
            raise runs_code(key)
        return key if section == "build" else alias or property

    def info(self) -> Mapping[str, Json]:
        saved, root = self._project.settings(), self._project.files.root
        mounts = self._project.assets.mounts()
        return {
            "productName": saved.get("Title") or root.name,
            "companyName": saved.get("Org"),
            "version": None,
            "ident": saved.get("Ident"),
            "type": saved.get("Type"),
            "dataPath": (root / (mounts[0] if mounts else "Assets")).as_posix(),
        }

    def set_build_scenes(self, paths: Sequence[str]) -> Sequence[Mapping[str, Json]]:
        if len(paths) != 1:
            raise InvalidArgument("An s&box game has one startup scene, and ships all its others. Give one path.")
        self._set_scene("StartupScene", paths[0])
        scenes: list[Mapping[str, Json]] = self.summary("build")["scenes"]
        return scenes

    def _set_scene(self, key: str, given: Json) -> Change:
        path = self._engine.scene(given).path if isinstance(given, str) and given else ""
        reference = self._project.assets.reference(path) if path.lower().endswith(".scene") else None
        if reference is None:
            raise InvalidArgument(f"{key} takes the path of a scene in Assets. list_scenes lists them.")
        old = self._values("build").get(key)
        is_same = isinstance(old, str) and self._project.assets.resolve(old) == path
        if not is_same:
            self._store("build", key, reference)
        before, after = (Field(key, "string", "string", each) for each in (old, old if is_same else reference))
        return Change(before, after)

    def _path(self, section: str) -> str:
        files, config = self._project.files, _SECTIONS[section][1]
        if config is None:
            found = (each.name for each in files.entries("") if is_project_file(each.name) and not each.is_folder)
            path = next(found, None)
        else:
            path = self._project.assets.find(f"ProjectSettings/{config}.config")
        if path is None:
            missing = f"ProjectSettings/{config}.config" if config else "The .sbproj file"
            raise NotFound(f"{missing} is missing, so the engine's defaults apply. The s&box editor writes it.")
        return path

    def _values(self, section: str) -> Data:
        """An .sbproj's Metadata are shown beside its other keys."""
        saved = self._project.files.load(self._path(section), JsonDocument).data
        if _SECTIONS[section][1] is not None:
            return {key: value for key, value in saved.items() if not key.startswith("__") and key != "Version"}
        merged = {key: value for key, value in saved.items() if key != "Metadata"} | _metadata(saved)
        return {key: value for key, value in merged.items() if (key in _SCENE_KEYS) == (section == "build")}

    def _properties(self, section: str) -> Properties:
        values = self._values(section)
        types = {key: type for key, type in _TYPES.items() if key in values} | _declared(section)
        converter = Converter(AssetReferences(self._project))
        return Properties(
            lambda: self._path(section), values, types, converter, lambda key, value: self._store(section, key, value)
        )

    def _store(self, section: str, key: str, value: Json) -> None:
        saved = self._project.files.edit(self._path(section), JsonDocument).data
        if key == "Pairs" and (repeated := _repeated_pairs(value) - _repeated_pairs(saved.get(key))):
            raise InvalidArgument(
                f"It would have two rules for {min(repeated)}, and the engine keeps the one that collides least. "
                "Change the r of the rule that is there."
            )
        if key in _metadata(saved) or section == "build":
            saved["Metadata"] = _metadata(saved) | {key: value}
        else:
            saved[key] = value


def _repeated_pairs(pairs: Json) -> set[str]:
    rules = (each for each in pairs or () if isinstance(each, dict))
    counts = Counter(" and ".join(sorted(str(each.get(side)).lower() for side in "ab")) for each in rules)
    return {tags for tags, count in counts.items() if count > 1}


def _declared(section: str) -> dict[str, FieldType]:
    name = _CLASSES.get(_SECTIONS[section][1] or "")
    return dict(catalogue.settings(name).fields) if name else {}


def _metadata(saved: Data) -> Data:
    metadata = saved.get("Metadata")
    return metadata if isinstance(metadata, dict) else {}
