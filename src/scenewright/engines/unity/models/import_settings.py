"""A ModelImporter's settings. A key that an older .meta lacks has the value that the editor of its day behaved as."""

from collections.abc import Iterator

from scenewright.engines.unity.documents.data import Raw, is_reference, maps_in
from scenewright.engines.unity.documents.document import file_id_of
from scenewright.engines.unity.documents.numbers import number, whole
from scenewright.engines.unity.index.meta import importer_settings

IDS_PER_CLASS = 100000
_NO_RIG, _LEGACY_RIG = "0", "1"


def _members(value: Raw) -> dict[str, Raw]:
    return value if isinstance(value, dict) else {}


class ImportSettings:
    def __init__(self, meta: dict[str, Raw]) -> None:
        importer = importer_settings(meta)
        groups = (_members(importer.get(name)) for name in ("materials", "animations", "meshes"))
        saved = self._saved = importer | {key: value for group in groups for key, value in group.items()}
        self.guid = str(meta.get("guid", "")).lower()
        self.scale = number(saved.get("globalScale"), 1)
        self.uses_file_scale = saved.get("useFileScale") != "0"
        self.bakes_axes = saved.get("bakeAxisConversion") == "1"
        self.keeps_hierarchy = saved.get("preserveHierarchy") == "1"
        self.sorts_children = saved.get("sortHierarchyByName") != "0"
        self.renames_only_siblings = saved.get("nodeNameCollisionStrategy") == "1"
        self.hashes_paths = saved.get("fileIdsGeneration") == "2"
        self.adds_colliders = saved.get("addColliders") == "1"
        self.imports_visibility = saved.get("importVisibility") == "1"
        self.imports_cameras = saved.get("importCameras") == "1"
        self.imports_lights = saved.get("importLights") == "1"
        self.imports_blend_shapes = saved.get("importBlendShapes") != "0"
        self.imports_materials = saved.get("materialImportMode", saved.get("importMaterials")) != "0"
        self.embeds_materials = saved.get("materialLocation") == "1"
        self.material_naming = saved.get("materialName", "0")
        self.material_search = saved.get("materialSearch", "1")
        rig = saved.get("animationType", "2")
        self.has_rig = rig != _NO_RIG
        self.imports_clips = self.has_rig and saved.get("importAnimation") != "0"
        self.has_legacy_rig = rig == _LEGACY_RIG
        self.has_animator = self.has_rig and not self.has_legacy_rig and saved.get("avatarSetup") != "0"
        exposed = saved.get("extraExposedTransformPaths")
        is_optimized = self.has_animator and saved.get("avatarSetup") != "2" and saved.get("optimizeGameObjects") == "1"
        self.exposed_paths = {*map(str, exposed or ())} if is_optimized else None
        """The bones that stay objects. None where all do."""
        avatar = saved.get("lastHumanDescriptionAvatarSource")
        is_copied = saved.get("avatarSetup") == "2" or saved.get("copyAvatar") == "1"
        self.copied_avatar: Raw | None = avatar if is_copied and is_reference(avatar) else None
        self.clips = maps_in(saved.get("clipAnimations"))
        heights = saved.get("lODScreenPercentages")
        self.lod_heights = [number(each, 0) for each in heights] if isinstance(heights, list) else []

    def remapped_material(self, name: str) -> Raw | None:
        for entry in maps_in(self._saved.get("externalObjects")):
            first, second = _members(entry.get("first")), entry.get("second")
            if (first.get("type"), first.get("name")) == ("UnityEngine:Material", name) and file_id_of(second):
                return second
        return None

    def named_ids(self) -> Iterator[tuple[int, str, int]]:
        """The class id, name and id of each object that the .meta remembers."""
        for text, name in _members(self._saved.get("fileIDToRecycleName")).items():
            yield whole(text) // IDS_PER_CLASS, str(name), whole(text)
        for entry in maps_in(self._saved.get("internalIDToNameTable")):
            for class_id, text in _members(entry.get("first")).items():
                yield whole(class_id), str(entry.get("second")), whole(text)
