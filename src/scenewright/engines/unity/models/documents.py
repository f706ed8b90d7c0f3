"""A model's objects and components as the documents of a prefab, which exists only in memory."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import TYPE_CHECKING

from scenewright.engines.unity import catalogue
from scenewright.engines.unity.catalogue import Version
from scenewright.engines.unity.documents.data import Flow, Raw, reference
from scenewright.engines.unity.documents.document import Document
from scenewright.engines.unity.documents.file import UnityFile
from scenewright.engines.unity.documents.writer import Style, spell_float, write_file
from scenewright.engines.unity.models.ids import AVATAR, ModelIds
from scenewright.engines.unity.models.imported import ImportedModel
from scenewright.engines.unity.models.parts import ModelPart
from scenewright.formats.models.model import Material, Node
from scenewright.regexes import regex
from scenewright.values.rotation import Pose

if TYPE_CHECKING:
    from scenewright.formats.models.mesh import Mesh

_LOD_NAME = regex(r"_LOD0*([0-7])$", re.IGNORECASE)
_LAST_LOD_HEIGHT = 0.01
_LIGHT_TYPES = {"spot": "0", "directional": "1", "point": "2", "area": "3"}
_PLAIN = {0.0: "0", 1.0: "1"}
_NOISE = 1e-12
_MEASURED = ("m_AABB", "m_LocalReferencePoint", "m_Size")
_OPTIMIZED_AWAY = (
    "Its model has Optimize Game Objects on, so Unity makes no object of it, and it cannot be changed or referred to. "
    "List it under Extra Transforms to Expose, or turn that setting off."
)

Fields = dict[str, Raw]


@cache
def _template(class_name: str, version: Version) -> Fields:
    """Shared by every document of the class, which is safe because a source is never changed."""
    return catalogue.required(class_name).template(version)


def _spelt(number: float) -> str:
    return _PLAIN.get(0 if abs(number) < _NOISE else number) or spell_float(number)


def _flow(names: str, numbers: Iterable[float]) -> Flow:
    return Flow(zip(names, map(_spelt, numbers), strict=False))


class _Measured(Document):
    """A component with sizes that take reading the model's geometry, which waits until one is asked for."""

    def __init__(self, plain: Document, measure: Callable[[], Fields]) -> None:
        super().__init__(plain.path, plain.class_id, plain.file_id, False, plain.text)
        self.body = plain.body
        self._measure = cache(measure)

    def get(self, key: str) -> Raw | None:
        return self._measure().get(key) if key in _MEASURED else super().get(key)


class _OptimizedAway(Document):
    absence = _OPTIMIZED_AWAY

    def __init__(self, plain: Document) -> None:
        super().__init__(plain.path, plain.class_id, plain.file_id, False, plain.text)
        self.body = plain.body


class Documents:
    def __init__(
        self, imported: ImportedModel, material_of: Callable[[Material | None], Raw], mesh_of: Callable[[int], "Mesh"]
    ) -> None:
        """`mesh_of` takes a mesh's fileID."""
        self._mesh_of = mesh_of
        self._imported = imported
        self._settings = imported.settings
        self._material_of = material_of
        self._ids = ModelIds(imported.settings)
        self._given: dict[tuple[ModelPart, str], int] = {}

    def file(self, version: Version) -> UnityFile:
        file = UnityFile(self._imported.path, write_file((), Style()))
        measures = {"SkinnedMeshRenderer": self._skin_size, "LODGroup": self._group_size}

        def add(part: ModelPart, class_name: str, fields: Fields) -> None:
            body = _template(class_name, version) | fields
            added = file.add(catalogue.required(class_name).class_id, class_name, self._id(part, class_name), body)
            if class_name in measures:
                added = _Measured(added, partial(measures[class_name], part))
            elif self._is_optimized_away(part):
                added = _OptimizedAway(added)
            file.documents[added.file_id] = added

        for part in self._imported.root.walk():
            components = dict(self._components(part))
            listed = [{"component": self._link(part, class_name)} for class_name in components]
            add(part, "GameObject", {"m_Name": part.name, "m_Component": listed})
            for class_name, fields in components.items():
                add(part, class_name, fields | {"m_GameObject": self._link(part, "GameObject")})
        file.order[:] = [file.documents[each.file_id] for each in file.order]
        return file

    def _is_optimized_away(self, part: ModelPart) -> bool:
        node, exposed = self._node(part), self._settings.exposed_paths
        if exposed is None or part.parent is None or node is None or node.kind not in ("bone", "empty"):
            return False
        return part.path.removeprefix(f"{self._imported.root.path}/") not in exposed

    def _mesh(self, part: ModelPart) -> "Mesh":
        assert part.node is not None
        return self._mesh_of(self._imported.mesh_ids[part.node])

    def _root_bone(self, part: ModelPart) -> ModelPart | None:
        node = self._node(part)
        bones = [self._imported.parts[bone] for bone in self._imported.bones_of(node)] if node else []
        return min(reversed(bones), key=lambda bone: bone.depth, default=None)

    def _skin_size(self, part: ModelPart) -> Fields:
        from scenewright.engines.unity.models.extents import skin_box  # It loads numpy.

        center, extent = skin_box(self._mesh(part), self._root_bone(part))
        return {"m_AABB": {"m_Center": _flow("xyz", center), "m_Extent": _flow("xyz", extent)}}

    def _group_size(self, part: ModelPart) -> Fields:
        from scenewright.engines.unity.models.extents import group_box

        drawn = [
            each for _, child in self._levels(part) for each in child.walk() if each.node in self._imported.mesh_ids
        ]
        center, extent = group_box(self._imported, self._mesh, part, drawn)
        return {"m_LocalReferencePoint": _flow("xyz", center), "m_Size": _spelt(2 * max(extent))}

    def _id(self, part: ModelPart, class_name: str) -> int:
        if (part, class_name) not in self._given:
            self._given[part, class_name] = self._ids.of_part(class_name, part.id_name, part.path)
        return self._given[part, class_name]

    def _link(self, part: ModelPart | None, class_name: str = "Transform") -> Flow:
        return reference(self._id(part, class_name) if part else 0)

    def _asset(self, file_id: int) -> Flow:
        return reference(file_id, self._settings.guid)

    def _node(self, part: ModelPart) -> Node | None:
        return None if part.node is None else self._imported.model.nodes[part.node]

    def _components(self, part: ModelPart) -> Iterator[tuple[str, Fields]]:
        node, settings = self._node(part), self._settings
        pose = self._imported.axes.local_pose(node) if node else Pose()
        yield (
            "Transform",
            {
                "m_LocalRotation": _flow("xyzw", pose.rotation),
                "m_LocalPosition": _flow("xyz", pose.position),
                "m_LocalScale": _flow("xyz", pose.scale),
                "m_Children": [self._link(child) for child in part.children],
                "m_Father": self._link(part.parent),
            },
        )
        if node and node.kind == "mesh":
            yield from self._mesh_components(part, node)
        if node and (lens := node.lens) and settings.imports_cameras:
            scale = self._imported.axes.scale
            saved = {
                "field of view": lens.angle,
                "near clip plane": lens.near * scale,
                "far clip plane": lens.far * scale,
            }
            yield "Camera", {key: _spelt(number) for key, number in saved.items()}
        if node and (lamp := node.lamp) and settings.imports_lights:
            glow = {"m_Color": _flow("rgba", (*lamp.color, 1)), "m_Intensity": _spelt(lamp.intensity)}
            yield "Light", glow | {"m_Type": _LIGHT_TYPES[lamp.kind], "m_SpotAngle": _spelt(lamp.spot_angle)}
        if levels := self._lod_levels(part):
            yield "LODGroup", {"m_LODs": levels}
        if part.parent is None and settings.has_animator:
            yield "Animator", {"m_Avatar": settings.copied_avatar or self._asset(AVATAR)}
        if part.parent is None and settings.has_legacy_rig:
            clips = [self._asset(id) for id in self._imported.clips]
            yield "Animation", {"m_Animation": clips[0] if clips else reference(), "m_Animations": clips}

    def _blend_shapes(self, node: Node) -> tuple[str, ...]:
        return node.blend_shapes if self._settings.imports_blend_shapes else ()

    def _renderer_class(self, node: Node) -> str:
        return "SkinnedMeshRenderer" if self._imported.bones_of(node) or self._blend_shapes(node) else "MeshRenderer"

    def _mesh_components(self, part: ModelPart, node: Node) -> Iterator[tuple[str, Fields]]:
        assert part.node is not None
        mesh = {"m_Mesh": self._asset(self._imported.mesh_ids[part.node])}
        materials = [self._material_of(each) for each in self._imported.materials_of(node)]
        renderer = {"m_Enabled": "1" if part.visible else "0", "m_Materials": materials}
        if self._renderer_class(node) == "MeshRenderer":
            yield "MeshFilter", mesh
            yield "MeshRenderer", renderer
        else:
            bones = [self._imported.parts[bone] for bone in self._imported.bones_of(node)]
            skin = {
                "m_Bones": [self._link(bone) for bone in bones],
                "m_RootBone": self._link(self._root_bone(part)),
                "m_BlendShapeWeights": ["0"] * len(self._blend_shapes(node)),
            }
            yield "SkinnedMeshRenderer", renderer | mesh | skin
        if self._settings.adds_colliders:
            yield "MeshCollider", mesh

    def _levels(self, part: ModelPart) -> list[tuple[int, ModelPart]]:
        """Children named `..._LOD0`, `..._LOD1` and so on, or those of an FBX LOD group, are its levels."""
        node = self._node(part)
        if node and node.kind == "lod_group":
            return list(enumerate(sorted(part.children, key=lambda child: child.node or 0)))
        return [(int(found[1]), child) for child in part.children if (found := _LOD_NAME.search(child.name))]

    def _lod_levels(self, part: ModelPart) -> list[Fields]:
        numbered = self._levels(part)
        count = max((level + 1 for level, _ in numbered), default=0)
        renderers: list[list[Fields]] = [[] for _ in range(count)]
        for level, child in numbered:
            for each in child.walk():
                if (drawn := self._node(each)) and drawn.kind == "mesh":
                    renderers[level].append({"renderer": self._link(each, self._renderer_class(drawn))})
        heights = self._settings.lod_heights
        if len(heights) != count:
            heights = [*(0.5 ** (level + 1) for level in range(count - 1)), _LAST_LOD_HEIGHT]
        return [
            {"screenRelativeHeight": _spelt(height), "fadeTransitionWidth": "0", "renderers": drawn}
            for height, drawn in zip(heights, renderers, strict=False)
        ]
