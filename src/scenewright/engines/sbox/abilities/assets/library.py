"""The `AssetLibrary` protocol on an s&box project's files."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import final

from scenewright.engines.common.asset_files import audio_info, mesh_info, texture_info
from scenewright.engines.sbox.abilities.assets import moving
from scenewright.engines.sbox.abilities.assets.json_resources import ResourceProperties, new_resource
from scenewright.engines.sbox.abilities.assets.materials import (
    DEFAULT_SHADER,
    MaterialProperties,
    new_material,
    shader_path,
)
from scenewright.engines.sbox.abilities.assets.paths_in_text import is_json, may_refer
from scenewright.engines.sbox.abilities.assets.users import PathIndex
from scenewright.engines.sbox.catalogue import ComponentClass
from scenewright.engines.sbox.documents.document import JsonDocument
from scenewright.engines.sbox.documents.spelling import Style
from scenewright.engines.sbox.engine import SboxEngine
from scenewright.engines.sbox.folders import code_folder, is_project_file
from scenewright.engines.sbox.hierarchy.new_data import new_object, new_prefab, new_scene
from scenewright.engines.sbox.values.asset_paths import asset_type, is_generated
from scenewright.engines.sbox.values.kinds import KINDS, RESOURCE_EXTENSIONS, extension_of, kind_of
from scenewright.errors import Forbidden, InvalidArgument, ToolError
from scenewright.scene.abilities.assets import AssetLibrary, AssetProperties, Moved, SubAsset
from scenewright.values import Json

_MADE = {kind.type: kind.extensions[0] for kind in KINDS if kind.type and kind.can_be_made}
_INFO = {"texture": texture_info, "audio": audio_info, "mesh": mesh_info}


@final
class SboxAssets(AssetLibrary):
    def __init__(self, engine: SboxEngine) -> None:
        self._engine = engine
        self._project = engine.project
        self._files = engine.project.files
        self.index = PathIndex(engine.project)
        self._asked: tuple[int, str, ComponentClass | None] = -1, "", None

    def location(self, path: str) -> str:
        return path

    def paths(self, folder: str | None) -> Sequence[str]:
        if folder and not self._files.is_folder(folder := self._engine.asset(folder).path):
            raise InvalidArgument(f"{folder} is a file, not a folder.")
        return sorted(moving.files_in(self._project, folder) if folder else self._project.assets.every())

    def entries(self, folder: str) -> tuple[Sequence[str], int]:
        entries = [each for each in self._files.entries(folder) if not is_generated(each.name)]
        folders = [f"{folder}/{each.name}" for each in entries if each.is_folder]
        return folders, len(entries) - len(folders)

    def is_a(self, path: str, type: str) -> bool:
        if _is_named(path, type):
            return True
        own = None if asset_type(path) or not may_refer(path) else self._resource_class(type)
        return own is not None and path.lower().endswith(f".{own.extension}")

    def _resource_class(self, type: str) -> ComponentClass | None:
        # A search asks once for every file.
        if self._asked[:2] != (self._files.version, type):
            self._asked = self._files.version, type, self._project.classes.resource(type)
        return self._asked[2]

    def labels(self, path: str) -> Sequence[str]:
        return []

    def details(self, path: str) -> Mapping[str, Json]:
        name, extension = asset_type(path), PurePosixPath(path).suffix.lower()
        keys: dict[str, Json] = {
            "fullType": f"Sandbox.{name}" if name else self._engine.asset(path).type,
            "resourcePath": self._project.assets.reference(path),
        }
        try:
            if media := kind_of(path).media:
                keys[f"{media}Info"] = _INFO[media](self._files, path)
            elif extension == ".vmat":
                keys["materialInfo"] = {"shader": MaterialProperties(self._project, path).read("shader").value}
            elif extension == ".prefab":
                scene = self._engine.scene(path)
                root = scene.children(None)[0]
                types = [each.type for each in scene.components(root)]
                children = len(scene.children(root))
                keys["prefabInfo"] = {"componentCount": len(types), "componentTypes": types, "childCount": children}
        except ToolError as error:
            keys["gap"] = str(error)
        return keys

    def sub_assets(self, path: str) -> Sequence[SubAsset]:
        return []

    def properties(self, path: str, part: str | None) -> AssetProperties:
        _refuse_part(path, part)
        if not self._project.assets.reference(path) or is_project_file(path):
            raise Forbidden(f"{path} is not an asset. Settings have get_project_settings and set_project_setting.")
        if path.lower().endswith((".scene", ".prefab")):
            raise InvalidArgument(
                f"{path} holds objects. Pass it as `scene` to scene_tree, get_component or set_component_property."
            )
        if path.lower().endswith(".vmat"):
            return MaterialProperties(self._project, path)
        if self._files.is_folder(path) or not may_refer(path):
            raise InvalidArgument(f"{path} has no values of its own to read or set. asset_info describes it.")
        content = self._files.read(path)
        return ResourceProperties(self._project, path, is_json=is_json(content) or b"<!--" not in content[:20])

    def create(self, path: str, type: str, shader: Json) -> str:
        if type.casefold() == "folder":
            self._files.make_folder(path := moving.free_path(self._project, path))
            return path
        extension = self._extension_of(type, PurePosixPath(path).suffix.lower())
        if path.endswith(("/", "\\")) or not PurePosixPath(path).stem.strip("."):
            raise InvalidArgument(f"'{path}' has no file name. Give a path such as Assets/new{extension}.")
        if (suffix := PurePosixPath(path).suffix.lower()) not in ("", extension):
            raise InvalidArgument(f"A {type}'s file name ends in {extension}, not {suffix}.")
        path = moving.free_path(self._project, path if suffix else path + extension)
        if extension == ".vmat":
            self._files.write(path, new_material(shader_path(self._project, shader or DEFAULT_SHADER)))
        elif extension in (".scene", ".prefab"):
            root = new_object(PurePosixPath(path).stem)
            data = new_prefab(root) if extension == ".prefab" else new_scene(empty=True)
            self._files.write(path, Style().value(data, "\n").encode())
        else:
            self._files.write(path, new_resource(self._project, path))
        return path

    def copy(self, path: str, new_path: str) -> str:
        return moving.copy(self._project, self.index, path, new_path)

    def move(self, path: str, new_path: str) -> Moved:
        if code_folder(path):
            from scenewright.engines.sbox.abilities.symbols.moved_scripts import move_code  # It loads the C# reader.

            return move_code(self._project, path, new_path)
        return moving.move(self._project, self.index, path, new_path)

    def delete(self, path: str, *, force: bool) -> None:
        moving.delete(self._project, path, force)

    def create_part(self, path: str, part: str, type: str, given: Mapping[str, Json]) -> str:
        raise _no_parts(path)

    def move_part(self, path: str, part: str, new_part: str) -> str:
        raise _no_parts(path)

    def going_with(self, path: str, part: str) -> Sequence[str]:
        raise _no_parts(path)

    def delete_part(self, path: str, part: str, *, force: bool) -> None:
        raise _no_parts(path)

    def packages(self) -> Sequence[Mapping[str, Json]]:
        named = self._project.settings().get("PackageReferences")
        cloud = (str(each).partition("#") for each in named) if isinstance(named, list) else ()
        packages: list[dict[str, Json]] = [
            {"name": name, "displayName": name, "version": version or None, "source": "cloud"}
            for name, _, version in cloud
        ]
        libraries = self._project.assets.find_folder("Libraries")
        for folder in self.entries(libraries)[0] if libraries and "/" not in libraries else ():
            file = next((each.name for each in self._files.entries(folder) if is_project_file(each.name)), None)
            try:
                settings = self._files.load(f"{folder}/{file}", JsonDocument).data if file else {}
            except ToolError as error:
                self._project.warn(str(error))
                settings = {}
            name = PurePosixPath(folder).name
            described = {"name": name, "displayName": settings.get("Title") or name, "version": None}
            packages.append(described | {"source": "library", "resolvedPath": str(self._files.root / folder)})
        return sorted(packages, key=lambda package: str(package["name"]))

    def _extension_of(self, type: str, suffix: str) -> str:
        for extension in (*_MADE.values(), ".prefab", ".scene"):
            if _is_named(extension, type):
                return extension
        if own := self._project.classes.resource(type):
            return f".{own.extension}"
        extension = f".{type.lstrip('.').lower()}"
        is_engines = any(_is_named(f"a{each[0]}", type) for each in RESOURCE_EXTENSIONS.values())
        is_own = re.fullmatch(r"\.\w{1,20}", extension) and may_refer(extension) and not asset_type(f"a{extension}")
        if is_engines or not is_own or not (suffix == extension or any(self._project.assets.every(extension))):
            raise InvalidArgument(
                f"create_asset cannot make a '{type}'. It makes a {', '.join(_MADE)}, Prefab, Scene or Folder. For "
                "a resource of the game's own, give its class, or its extension both as type and in path."
            )
        return extension


def _is_named(path: str, type: str) -> bool:
    name = asset_type(path) or ""
    names = (name, *kind_of(path).other_names, extension_of(path)[1:])
    return type.casefold().removeprefix("sandbox.").lstrip(".") in map(str.casefold, filter(None, names))


def _refuse_part(path: str, part: str | None) -> None:
    if part is not None:
        raise InvalidArgument(f"An s&box asset has no sub-assets. Pass {path} alone.")


def _no_parts(path: str) -> InvalidArgument:
    return InvalidArgument(f"s&box has no sub-assets, so {path} can only be made, moved or deleted as a whole.")
