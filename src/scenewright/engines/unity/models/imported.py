"""One model under its import settings: its parts, and the meshes, materials, clips and avatar inside it."""

from functools import cached_property

from scenewright.engines.unity.documents.data import Raw
from scenewright.engines.unity.documents.numbers import number, whole
from scenewright.engines.unity.models.axes import Axes
from scenewright.engines.unity.models.ids import AVATAR, ModelIds, SubAsset
from scenewright.engines.unity.models.import_settings import ImportSettings
from scenewright.engines.unity.models.parts import parts_of
from scenewright.formats.models.model import Material, Model, Node
from scenewright.frozen import frozen

_USUAL_FRAME_RATE = 30


@frozen
class Clip:
    name: str
    length: float
    frame_rate: float
    loops: bool


class ImportedModel:
    """A model as imported. It is replaced, never changed, when the file or its .meta changes."""

    def __init__(self, path: str, model: Model, settings: ImportSettings) -> None:
        self.path = path
        self.model = model
        self.settings = settings
        self.axes = Axes(model, settings)
        self.root, self.parts = parts_of(path, model, settings)
        self._ids = ModelIds(settings)
        self.mesh_ids: dict[int, int] = {}
        """By node. Nodes that share their geometry share one mesh."""
        self.mesh_nodes: dict[int, int] = {}
        """By a mesh's id, the first node that has it."""
        self.material_ids: dict[str, int] = {}
        """By name, those that are embedded."""
        shared: dict[tuple[object, ...], int] = {}
        for index, node in enumerate(model.nodes):
            if node.kind != "mesh":
                continue
            first = index if node.geometry is None else node.geometry
            shape = (first, node.geometric, node.transform.rotation_pivot, node.used_slots)
            if shape not in shared:
                shared[shape] = self._ids.of_asset("Mesh", self.parts[index].node_name)
                self.mesh_nodes[shared[shape]] = index
            self.mesh_ids[index] = shared[shape]
            for material in self.materials_of(node):
                if material and material.name not in self.material_ids and self._embeds(material):
                    self.material_ids[material.name] = self._ids.of_asset("Material", material.name)

    def _embeds(self, material: Material) -> bool:
        return self.settings.embeds_materials and not self.settings.remapped_material(material.name)

    def materials_of(self, node: Node) -> list[Material | None]:
        """One for each sub-mesh. None stands for the default material."""
        if not (self.settings.imports_materials and node.materials):
            return [None] * len(node.used_slots)
        found = (self.model.materials[node.materials[slot]] for slot in node.used_slots)
        return [each if each.name else Material(f"{node.name}Mat") for each in found]

    def bones_of(self, node: Node) -> tuple[int, ...]:
        return node.bones if self.settings.has_rig else ()

    @cached_property
    def clips(self) -> dict[int, Clip]:
        if not (self.settings.imports_clips and self.model.takes):
            return {}
        rate = self.model.frame_rate or _USUAL_FRAME_RATE
        if not self.settings.clips:
            whole_takes = (Clip(take.name, take.length, rate, loops=False) for take in self.model.takes)
            return {self._ids.of_asset("AnimationClip", clip.name): clip for clip in whole_takes}
        return dict(self._cut(saved, rate) for saved in self.settings.clips)

    def _cut(self, saved: dict[str, Raw], rate: float) -> tuple[int, Clip]:
        frames = number(saved.get("lastFrame"), 0) - number(saved.get("firstFrame"), 0)
        clip = Clip(str(saved.get("name", "")), frames / rate, rate, saved.get("loopTime") == "1")
        return whole(saved.get("internalID")) or self._ids.of_asset("AnimationClip", clip.name), clip

    @cached_property
    def sub_assets(self) -> list[SubAsset]:
        has_avatar = self.settings.has_animator and not self.settings.copied_avatar
        return [
            *(SubAsset(self.parts[node].node_name, "Mesh", id) for id, node in self.mesh_nodes.items()),
            *(SubAsset(name, "Material", id) for name, id in self.material_ids.items()),
            *(SubAsset(clip.name, "AnimationClip", id) for id, clip in self.clips.items()),
            *[SubAsset(f"{self.root.name}Avatar", "Avatar", AVATAR)] * has_avatar,
        ]
