"""The few project settings that reading and editing a scene depend on."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

from scenewright.engines.unity.catalogue import Version
from scenewright.engines.unity.documents.data import Raw
from scenewright.engines.unity.documents.file import UnityFile
from scenewright.engines.unity.documents.writer import Style
from scenewright.engines.unity.index.meta import parse_meta
from scenewright.errors import InvalidArgument, ToolError, listing
from scenewright.store.files import Files
from scenewright.values.scalars import NUMBER, to_int

VERSION_FILE = "ProjectSettings/ProjectVersion.txt"
LAST_SCENES = "Library/LastSceneManagerSetup.txt"
BUILT_IN_TAGS = ("Untagged", "Respawn", "Finish", "EditorOnly", "MainCamera", "Player", "GameController")
_BUILT_IN_LAYERS = ("Default", "TransparentFX", "Ignore Raycast", "", "Water", "UI")
_LAYER_COUNT = 32
_ASSUMED_VERSION = (2022, 3, 62)
_NEVER_FOLDS_INLINE_MAPPINGS = (6000, 6, 0)


def _parse_version(_path: str, content: bytes) -> str:
    found = re.search(rb"m_EditorVersion: *([!-~]+)", content)
    return found[1].decode() if found else ""


class Settings:
    def __init__(self, files: Files, warn: Callable[[str], None]) -> None:
        self._files = files
        self._warn = warn
        self._layer_names: dict[int, str] = {}
        self._layers_version = -1

    def value(self, file_name: str, key: str) -> Raw | None:
        """None where it is not saved. A file that cannot be read gives that too, with a warning."""
        path = f"ProjectSettings/{file_name}.asset"
        try:
            documents = self._files.load(path, UnityFile).order if self._files.stamp(path) else []
            return documents[0].body.get(key) if documents else None
        except ToolError as error:
            self._warn(f"{error} Until then Unity's defaults stand in for it, and may be wrong.")
            return None

    @property
    def editor_version(self) -> str:
        return self._files.load(VERSION_FILE, _parse_version) if self._files.stamp(VERSION_FILE) else ""

    @property
    def version(self) -> Version:
        found = re.match(r"([0-9]{1,4})\.([0-9]{1,2})\.([0-9]{1,3})", self.editor_version)
        return (int(found[1]), int(found[2]), int(found[3])) if found else _ASSUMED_VERSION

    @property
    def style(self) -> Style:
        on_one_line = self.value("EditorSettings", "m_SerializeInlineMappingsOnOneLine") == "1"
        on_one_line |= self.version >= _NEVER_FOLDS_INLINE_MAPPINGS
        return Style(folds_flow=not on_one_line, quotes_brackets=self.version >= (6000, 0, 0))

    @property
    def product_name(self) -> str:
        return str(self.value("ProjectSettings", "productName") or self._files.root.name)

    @property
    def tags(self) -> list[str]:
        return [*BUILT_IN_TAGS, *map(str, self.value("TagManager", "tags") or ())]

    @property
    def layers(self) -> list[str]:
        """All 32, empty where unnamed."""
        names = [*map(str, self.value("TagManager", "layers") or _BUILT_IN_LAYERS), *[""] * _LAYER_COUNT]
        return names[:_LAYER_COUNT]

    def layer_name(self, layer: int) -> str:
        # Listings ask once for every object.
        if self._layers_version != self._files.version:
            self._layer_names, self._layers_version = dict(enumerate(self.layers)), self._files.version
        return self._layer_names.get(layer, "")

    def tag(self, name: str) -> str:
        tags = self.tags
        found = name if name in tags else next((tag for tag in tags if tag.casefold() == name.casefold()), None)
        if found is None:
            raise InvalidArgument(
                f"The project has no tag '{name}'. Its tags are: {listing(tags, 40)}. add_tag makes one."
            )
        return found

    def layer(self, layer: int | str) -> int:
        names = [name.casefold() for name in self.layers]
        if isinstance(layer, str) and layer and layer.casefold() in names:
            return names.index(layer.casefold())
        if NUMBER.fullmatch(str(layer).strip()) and 0 <= to_int(layer) < _LAYER_COUNT:
            return to_int(layer)
        named = ", ".join(f"{index} {name}" for index, name in enumerate(self.layers) if name)
        raise InvalidArgument(
            f"There is no layer '{layer}'. Give a number from 0 to 31, or a name: {named}. set_layer names a new one."
        )

    @property
    def build_entries(self) -> list[tuple[str, str]]:
        """The saved path and guid of each scene that the build has switched on."""
        scenes = self.value("EditorBuildSettings", "m_Scenes") or ()
        enabled = (each for each in scenes if isinstance(each, dict) and each.get("enabled") == "1")
        return [(str(each.get("path")), str(each.get("guid") or "")) for each in enabled]

    @property
    def last_open_scenes(self) -> list[str] | None:
        """What the editor had open when it last said so, the active one first; None if it never did."""
        try:
            setups = self._files.load(LAST_SCENES, parse_meta).get("sceneSetups") or []
        except ToolError:
            return None
        scenes = sorted(
            (each for each in setups if isinstance(each, dict)), key=lambda each: each.get("isActive") != "1"
        )
        return [PurePosixPath(str(each["path"])).as_posix() for each in scenes if each.get("path")]

    @property
    def is_2d(self) -> bool:
        return self.value("EditorSettings", "m_DefaultBehaviorMode") == "1"

    @property
    def render_pipeline(self) -> Raw | None:
        """A reference to the pipeline asset in use: the current quality level's, or else the project's."""
        levels = {str(at): each for at, each in enumerate(self.value("QualitySettings", "m_QualitySettings") or ())}
        level = levels.get(str(self.value("QualitySettings", "m_CurrentQuality")))
        own = level.get("customRenderPipeline") if isinstance(level, dict) else None
        is_set = isinstance(own, dict) and "guid" in own
        return own if is_set else self.value("GraphicsSettings", "m_CustomRenderPipeline")

    @property
    def has_render_pipeline(self) -> bool:
        levels = self.value("QualitySettings", "m_QualitySettings") or ()
        pipelines = [each.get("customRenderPipeline") for each in levels if isinstance(each, dict)]
        pipelines.append(self.value("GraphicsSettings", "m_CustomRenderPipeline"))
        return any(isinstance(each, dict) and "guid" in each for each in pipelines)
