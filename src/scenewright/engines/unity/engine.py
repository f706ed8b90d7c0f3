"""The `Engine` protocol on a Unity project's files."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import PurePosixPath
from typing import Protocol, TypeVar

from scenewright.engines.common.abilities import Abilities
from scenewright.engines.common.first_scene import first_own_scene
from scenewright.engines.unity.fields.api_names.properties import ApiProperties
from scenewright.engines.unity.fields.asset_references import AssetReferences
from scenewright.engines.unity.fields.pipeline import first_materials
from scenewright.engines.unity.fields.value_types import parse_value_type
from scenewright.engines.unity.open_editor import held_by_editor
from scenewright.engines.unity.project import Project
from scenewright.engines.unity.scene import UnityScene
from scenewright.engines.unity.scene.holders import Defaults
from scenewright.engines.unity.scene.new_scene import add_first_objects, write_empty_scene
from scenewright.engines.unity.scene.saved import SavedScene
from scenewright.engines.unity.scripts import PackageClass, ScriptClass, UnreadClass, full_name
from scenewright.engines.unity.space import UnitySpace
from scenewright.errors import InvalidArgument, NotFound, suggest
from scenewright.formats.logs import LogEntry
from scenewright.scene.abilities.live import Linking, Live
from scenewright.scene.lookup import scene_named
from scenewright.scene.records import AssetInfo, ComponentType, SceneEntry
from scenewright.store.files import Workspace
from scenewright.values import Json

A = TypeVar("A")

ABILITIES = {
    "OpenEditor": "link.linking:UnityLinking",
    "Linking": "link.linking:UnityLinking",
    "Health": "link.health:UnityHealth",
    "Resident": "link.resident.control:UnityResident",
    "Confirming": "link.confirming:UnityConfirming",
    "ToolSupplier": "link.tools.supplier:UnityEditorTools",
    "PrefabVariants": "link.prefabs:LivePrefabs",
    "Prefabs": "link.prefabs:LivePrefabs",
    "SavedValues": "abilities.prefabs.saved_values:UnitySavedValues",
    "SavedInstances": "abilities.prefabs.saved_instances:UnitySavedInstances",
    "ProjectSettings": "abilities.project_settings.manager:UnitySettings",
    "TagsAndLayers": "abilities.project_settings.manager:UnitySettings",
    "AssetLibrary": "abilities.assets.library:UnityAssets",
    "ReferenceGraph": "abilities.assets.graph:UnityGraph",
    "PrefabGraph": "abilities.assets.prefab_graph:UnityPrefabGraph",
    "Scripting": "abilities.scripting:UnityScripting",
    "Sprites": "abilities.sprites.art:UnitySprites",
    "Tilemaps": "abilities.sprites.tilemaps:UnityTilemaps",
    "Animation": "abilities.animation.ability:UnityAnimation",
    "EngineLog": "abilities.editor_log:UnityLog",
    "Drawing": "abilities.drawing:UnityDrawing",
    "Comparing": "abilities.comparing:UnityComparing",
    "Merging": "abilities.merging.dialect:UnityMerging",
    "Bodies": "abilities.physics:UnityBodies",
    "Refactoring": "abilities.refactoring:UnityRefactoring",
    "Symbols": "abilities.symbols.ability:UnitySymbols",
    "Colliders": "abilities.physics.colliders:UnityColliders",
    "UserInterface": "abilities.ui.interface:UnityInterface",
    "Timelines": "abilities.directors:UnityTimelines",
    "InputActions": "abilities.input_actions.ability:UnityInputActions",
    "Addressables": "abilities.addressables:UnityAddressables",
    "Inputs": "abilities.inputs:UnityInputs",
    "Compiling": "abilities.compiling.ability:UnityCompiling",
    "Searching": "abilities.searching:UnitySearching",
    "Validation": "abilities.validation.ability:UnityValidation",
}

_SCENES_KEPT = 8


class LinkedEditor(Live, Protocol):
    def scene(self, path: str) -> UnityScene | None:
        """The scene, if the editor has it open."""

    def is_open(self, path: str) -> bool: ...

    def held(self, paths: Sequence[str]) -> str | None: ...


class OpenEditor(Linking, Protocol):
    """What the engine itself asks of the link."""

    def live(self) -> LinkedEditor | None: ...

    def warn_if_gone(self) -> None: ...

    def turn_off(self) -> None:
        """From now on, act as if no editor were linked."""

    def console_news(self) -> Sequence[LogEntry] | None: ...


class UnityEngine:
    name = "unity"
    default_port = 6400
    scene_extension, prefab_extension = ".unity", ".prefab"
    space = UnitySpace()
    conventions = (
        "Units are metres and degrees. Axes are left-handed: +x right, +y up, +z forward. Vectors are {x,y,z}; "
        'arguments also take [x,y,z] and "x,y,z". Rotations are Euler angles {x,y,z}. Objects and components have '
        "string ids (the same number as instanceID) that survive restarts, renames and moves. Asset paths start "
        "with Assets/. A write inside a prefab instance becomes an override. While the Unity Editor is linked "
        "(see editor_status), an edit to a scene that it has open stays unsaved until save_scene, which may give new "
        "objects another id; the old one still works."
    )

    def __init__(self, files: Workspace, warn: Callable[[str], None]) -> None:
        self.project = Project(files, warn)
        self.abilities = Abilities(__package__, ABILITIES, self)
        self._scenes: dict[str, SavedScene] = {}

    @property
    def open_editor(self) -> OpenEditor:
        found = self.abilities(OpenEditor)
        assert found is not None
        return found

    def describe(self) -> Mapping[str, Json]:
        version = self.project.settings.editor_version or None
        return {"projectName": self.project.settings.product_name, "engineVersion": version, "unityVersion": version}

    def scenes(self) -> Sequence[SceneEntry]:
        index = self.project.index
        build = {index.on_disk(path).casefold(): place for place, path in enumerate(self.project.build_scenes())}
        paths = sorted(path for path in index.files() if path.lower().endswith(".unity"))
        return [SceneEntry(path, build.get(path.casefold())) for path in paths]

    def start_scene(self) -> str | None:
        project = self.project
        for path in map(project.index.on_disk, chain(project.settings.last_open_scenes or (), project.build_scenes())):
            if project.files.stamp(path) is not None:
                return path
        return first_own_scene(project.files, (entry.path for entry in self.scenes()), b"%YAML")

    def scene(self, path: str) -> UnityScene:
        if link := self.open_editor.live():
            return link.scene(path) or link.scene(path := self._scene_path(path)) or self.saved_scene(path)
        self.open_editor.warn_if_gone()
        return self.saved_scene(path)

    def saved_scene(self, path: str) -> SavedScene:
        """A scene as its file has it, whatever the editor has open."""
        path = path if path in self._scenes and self.project.files.stamp(path) else self._scene_path(path)
        scene = self._scenes.pop(path, None)
        if scene is None or not scene.is_current():
            scene = SavedScene(self.project, path)
        self._scenes[path] = scene
        if len(self._scenes) > _SCENES_KEPT:
            del self._scenes[next(iter(self._scenes))]
        return scene

    def close_scene(self, path: str) -> None:
        self._scenes.pop(path, None)

    def _scene_path(self, given: str) -> str:
        path = self.project.files.normalize(given)
        is_file_name = path.lower().endswith((".unity", ".prefab"))
        if is_file_name:
            with suppress(NotFound):
                return self.project.index.find(path)
        every = [entry.path for entry in self.scenes()]
        if named := scene_named(path if is_file_name else f"{path}.unity", every):
            return named
        if is_file_name:
            return self.project.index.find(path)  # For its error, which names the closest files.
        raise NotFound(
            f"'{given}' is not a .unity or .prefab file.{suggest(given, every)} list_scenes lists the scenes."
        )

    def create_scene(self, path: str, *, empty: bool = False) -> str:
        files = self.project.files
        path = files.normalize(path)
        if PurePosixPath(path).suffix.lower() in (".prefab", ".scene", ".asset") or not PurePosixPath(path).stem.strip(
            "."
        ):
            raise InvalidArgument(f"'{path}' cannot be a scene. Give a path such as Assets/Scenes/Level.unity.")
        path = path if path.lower().endswith(".unity") else f"{path}.unity"
        if not path.startswith(("Assets/", "Packages/")):
            raise InvalidArgument(f"A scene must be under Assets/, such as Assets/Scenes/{PurePosixPath(path).name}.")
        if files.stamp(path) or files.stamp(f"{path}.meta"):
            raise InvalidArgument(f"{path} already exists. Open it with open_scene, or choose another path.")
        write_empty_scene(self.project, path)
        if not empty:
            add_first_objects(self.scene(path))
        return path

    def component_type(self, type: str) -> ComponentType:
        known = self.project.scripts.find(type)
        defaults = Defaults(known, known.template(self.project.settings.version) | first_materials(self.project, known))
        parse_type = partial(parse_value_type, scripts=self.project.scripts)
        reason = self.project.scripts.why_not_addable(known)
        notes: dict[str, Json] = {"addable": not reason}
        if reason:
            notes["gap"] = f"It cannot be added, because {reason}."
        elif isinstance(known, UnreadClass):
            notes["gap"] = "Its source cannot be read, so only the fields that the project has saved for it are known."
        elif isinstance(known, ScriptClass) and known.caveats:
            notes["gap"] = " ".join(known.caveats)
        if isinstance(known, PackageClass):
            notes["package"] = known.package
        elif isinstance(known, ScriptClass):
            notes["script"] = self.project.index.shown(known.path)
        properties = ApiProperties(defaults, AssetReferences(self.project), parse_type)
        fields = properties.fields() + (properties.learned_fields() if isinstance(known, UnreadClass) else [])
        return ComponentType(known.name, full_name(known), fields, known.requires, notes, properties.groups())

    def component_types(self) -> Sequence[str]:
        return self.project.scripts.names()

    def layer(self, layer: int | str) -> int:
        return self.project.settings.layer(layer)

    def asset(self, path: str) -> AssetInfo:
        return self._asset(self.project.index.find(path))

    def assets(self) -> Iterable[AssetInfo]:
        return map(self._asset, sorted(self.project.index.files()))

    def _asset(self, path: str) -> AssetInfo:
        index = self.project.index
        return AssetInfo(index.shown(path), self.project.contents.type_of(path), index.guid_of(path))

    def held_by_editor(self, paths: Sequence[str]) -> str | None:
        link = self.open_editor.live()
        return link.held(paths) if link else held_by_editor(self.project, paths)

    def ability(self, protocol: Callable[..., A]) -> A | None:
        return self.abilities(protocol)
