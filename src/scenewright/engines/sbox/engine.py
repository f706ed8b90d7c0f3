"""An s&box project as an `Engine`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import PurePosixPath
from typing import TypeVar

from scenewright.engines.common.abilities import Abilities
from scenewright.engines.common.first_scene import first_own_scene
from scenewright.engines.sbox.documents.spelling import Style
from scenewright.engines.sbox.fields.conversion import Converter
from scenewright.engines.sbox.fields.examples import saved_fields
from scenewright.engines.sbox.fields.properties import Properties
from scenewright.engines.sbox.fields.references import AssetReferences
from scenewright.engines.sbox.hierarchy.new_data import new_scene
from scenewright.engines.sbox.open_editor import held_by_editor
from scenewright.engines.sbox.project import Project
from scenewright.engines.sbox.scene import NO_LAYERS, SboxScene
from scenewright.engines.sbox.space import SboxSpace
from scenewright.engines.sbox.values.asset_paths import asset_type, is_engine_content
from scenewright.errors import InvalidArgument, NotFound, suggest, suggest_path
from scenewright.scene.lookup import scene_named
from scenewright.scene.protocols import Scene, Space
from scenewright.scene.records import AssetInfo, ComponentType, SceneEntry
from scenewright.store.files import Workspace
from scenewright.values import Json

A = TypeVar("A")

ABILITIES = {
    "Prefabs": "abilities.prefabs.ability:SboxPrefabs",
    "SavedValues": "abilities.prefabs.saved_values:SboxSavedValues",
    "SavedInstances": "abilities.prefabs.saved_instances:SboxSavedInstances",
    "AssetLibrary": "abilities.assets.library:SboxAssets",
    "ReferenceGraph": "abilities.assets.graph:SboxGraph",
    "ProjectSettings": "abilities.project_settings:SboxSettings",
    "Scripting": "abilities.scripting:SboxScripting",
    "EngineLog": "link.console:SboxConsole",
    "Attaching": "link.link:SboxLink",
    "Health": "link.health:SboxHealth",
    "ToolSupplier": "link.tools:SboxEditorTools",
    "Drawing": "abilities.drawing:SboxDrawing",
    "Comparing": "abilities.comparing:SboxComparing",
    "Merging": "abilities.merging.dialect:SboxMerging",
    "Bodies": "abilities.physics:SboxBodies",
    "Refactoring": "abilities.refactoring:SboxRefactoring",
    "Symbols": "abilities.symbols.ability:SboxSymbols",
    "Colliders": "abilities.physics.colliders:SboxColliders",
    "Compiling": "abilities.compiling.ability:SboxCompiling",
    "SboxTools": "abilities.sbox_tools:SboxServerTools",
    "Searching": "abilities.searching:SboxSearching",
    "Validation": "abilities.validation.ability:SboxValidation",
}


class SboxEngine:
    name = "sbox"
    default_port = 7269
    scene_extension, prefab_extension = ".scene", ".prefab"
    space: Space = SboxSpace()
    conventions = (
        'This is an s&box project. Ids are guids. Vectors are comma strings such as "0,0,64". Units are inches, '
        'with +x forward, +y left and +z up. Angles are "pitch,yaw,roll" in degrees: positive pitch looks down and '
        'positive yaw turns left. Colours are "r,g,b,a" from 0 to 1. An object has a set of lower-case tags, and no '
        "layer or Transform component. Asset paths match in any case, with or without Assets/; engine and cloud "
        "content is marked external. While the s&box editor is open its own tools are here too, with live_ before a "
        "name that is taken; ours read the saved files, and do not edit a tab that has unsaved changes."
    )

    def __init__(self, files: Workspace, warn: Callable[[str], None]) -> None:
        self.project = Project(files, warn)
        self._scenes: dict[str, SboxScene] = files.derived()
        self.abilities = Abilities(__package__, ABILITIES, self)

    def describe(self) -> Mapping[str, Json]:
        settings = self.project.settings()
        # A project does not record the version of the engine: it always runs on the current one.
        return {"projectName": settings.get("Title") or self.project.files.root.name, "engineVersion": None}

    def scenes(self) -> Sequence[SceneEntry]:
        startup = self._startup_scene()
        return [SceneEntry(path, 0 if path == startup else None) for path in self._scene_paths()]

    def start_scene(self) -> str | None:
        return self._startup_scene() or first_own_scene(self.project.files, self._scene_paths(), b"{")

    def _scene_paths(self) -> list[str]:
        return sorted(self.project.assets.every(".scene"))

    def _startup_scene(self) -> str | None:
        metadata = self.project.settings().get("Metadata")
        reference = metadata.get("StartupScene") if isinstance(metadata, dict) else None
        return self.project.assets.resolve(reference) if isinstance(reference, str) else None

    def scene(self, path: str) -> Scene:
        if path not in self._scenes or self.project.files.stamp(path) is None:
            path = self._scene_path(path)
        tree = self.project.library.tree(path)
        if path not in self._scenes or self._scenes[path].tree is not tree:
            self._scenes[path] = SboxScene(self.project, tree)
        return self._scenes[path]

    def _scene_path(self, given: str) -> str:
        name = self.project.files.normalize(given)
        ending = name if name.lower().endswith(".scene") else f"{name}.scene"
        path = self.project.assets.find(given) or scene_named(ending, self._scene_paths())
        if path is None:
            closest = suggest(given, self.project.assets.every(".scene", ".prefab"))
            raise NotFound(f"There is no scene or prefab {given}.{closest} list_scenes lists the scenes.")
        if not path.lower().endswith((".scene", ".prefab")):
            raise InvalidArgument(f"{path} is not a scene: its name would end in .scene or .prefab.")
        return path

    def create_scene(self, path: str, *, empty: bool = False) -> str:
        suffix = PurePosixPath(path).suffix
        if suffix.lower() not in ("", ".scene"):
            raise InvalidArgument(f"An s&box scene's name ends in .scene, not {suffix}.")
        path = self.project.assets.place(path if suffix else f"{path}.scene")
        if existing := self.project.assets.find(path):
            raise InvalidArgument(f"{existing} already exists. Choose another path, or open it with open_scene.")
        self.project.files.write(path, Style().value(new_scene(empty=empty), "\n").encode())
        return path

    def component_type(self, type: str) -> ComponentType:
        found = self.project.classes.named(type)
        types = found.fields or saved_fields(self.project, found.full_name, found.version)
        defaults = Properties(lambda: found.name, {}, types, Converter(AssetReferences(self.project)), _no_store)
        unknown = "Its source is not here, so these are only the properties that some file has saved, without defaults."
        notes: dict[str, Json] = {} if found.fields else {"note": unknown}
        if found.path:
            notes |= {"script": found.path, "addable": not found.is_abstract}
        if found.gap:
            notes["gap"] = found.gap
        return ComponentType(found.name, found.full_name, defaults.all(), found.requires, notes)

    def component_types(self) -> Sequence[str]:
        return [
            name.removeprefix("Sandbox.") if name.count(".") == 1 else name for name in self.project.classes.names()
        ]

    def layer(self, layer: int | str) -> int:
        raise InvalidArgument(NO_LAYERS)

    def asset(self, path: str) -> AssetInfo:
        found = self.project.assets.find(path)
        if found is not None:
            return _info(found)
        if folder := self.project.assets.find_folder(path):
            return AssetInfo(folder, "Folder")
        if self.project.assets.is_downloaded(path):
            raise NotFound(f"{path} is a cloud asset, so it can be referred to and measured in a scene, but not read.")
        if is_engine_content(path):
            raise NotFound(f"{path} is external: it ships with the engine, so it can be referred to but not read.")
        raise NotFound(f"The project has no asset {path}.{suggest_path(path, self.project.assets.every())}")

    def assets(self) -> Iterable[AssetInfo]:
        return map(_info, self.project.assets.every())

    def held_by_editor(self, paths: Sequence[str]) -> str | None:
        return held_by_editor(self.project.files.root, paths)

    def ability(self, protocol: Callable[..., A]) -> A | None:
        return self.abilities(protocol)


def _no_store(key: str, value: Json) -> None:
    raise InvalidArgument("A type's defaults cannot be changed.")


def _info(path: str) -> AssetInfo:
    return AssetInfo(path, asset_type(path) or PurePosixPath(path).suffix.lstrip(".").lower())
