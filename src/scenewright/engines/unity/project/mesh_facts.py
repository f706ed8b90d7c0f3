"""The size of any mesh that a reference can name: built in, saved in an asset, or inside a model."""

from scenewright.engines.unity import catalogue
from scenewright.engines.unity.documents.data import Raw
from scenewright.engines.unity.documents.document import Document
from scenewright.engines.unity.documents.file import UnityFile
from scenewright.engines.unity.documents.numbers import number, whole
from scenewright.engines.unity.index.kinds import MODELS
from scenewright.engines.unity.project import Project
from scenewright.errors import NotFound
from scenewright.frozen import frozen
from scenewright.values import Json, Vector3
from scenewright.values.scalars import shortest_single

_MESH = 43
# Vertices, triangles and extents.
_BUILT_IN = {
    "Cube": (24, 12, Vector3(0.5, 0.5, 0.5)),
    "Sphere": (515, 768, Vector3(0.5, 0.5, 0.5)),
    "Capsule": (550, 832, Vector3(0.5, 1, 0.5)),
    "Cylinder": (88, 80, Vector3(0.5, 1, 0.5)),
    "Plane": (121, 200, Vector3(5, 0, 5)),
    "Quad": (4, 2, Vector3(0.5, 0.5, 0)),
}


@frozen
class Bounds:
    center: Vector3
    extents: Vector3

    def spelled(self) -> dict[str, Json]:
        center, extents = self.center, self.extents
        vectors = {"center": center, "extents": extents, "size": extents * 2}
        return {
            name: {axis: shortest_single(round(value, 6)) + 0.0 for axis, value in zip("xyz", vector, strict=True)}
            for name, vector in (vectors | {"min": center - extents, "max": center + extents}).items()
        }


@frozen
class MeshFacts:
    name: str
    vertices: int
    triangles: int
    sub_meshes: int
    bounds: Bounds

    def spelled(self) -> dict[str, Json]:
        counts = {"vertexCount": self.vertices, "triangleCount": self.triangles, "subMeshCount": self.sub_meshes}
        return {"name": self.name, **counts, "bounds": self.bounds.spelled()}


def saved_vector(saved: Raw) -> Vector3:
    return Vector3(*(number(saved.get(axis), 0) for axis in "xyz")) if isinstance(saved, dict) else Vector3()


def referred_mesh(project: Project, guid: str, file_id: int) -> MeshFacts:
    """The mesh that a reference means. Raises a ToolError that says why if it cannot be read."""
    for asset in catalogue.builtin_assets():
        if (asset.guid, asset.file_id) == (guid, file_id) and asset.name in _BUILT_IN:
            vertices, triangles, extents = _BUILT_IN[asset.name]
            return MeshFacts(asset.name, vertices, triangles, 1, Bounds(Vector3(), extents))
    path = project.index.path_of(guid)
    if path is None:
        raise NotFound(f"The mesh's asset (guid {guid}) is missing, or in a package that is not on disk.")
    return mesh_in(project, path, file_id)


def mesh_in(project: Project, path: str, file_id: int) -> MeshFacts:
    if not path.lower().endswith(MODELS):
        return saved_mesh(project.files.load(path, UnityFile).documents.get(file_id), path)
    from scenewright.engines.unity.models.geometry import vertex_count  # It loads numpy.

    mesh, imported = project.models.mesh(path, file_id), project.models.imported(path)
    node = imported.mesh_nodes[file_id]
    low, high = mesh.bounds
    counts = vertex_count(mesh), len(mesh.triangles), len(imported.model.nodes[node].used_slots)
    return MeshFacts(imported.parts[node].node_name, *counts, Bounds((low + high) / 2, (high - low) / 2))


def saved_mesh(document: Document | None, path: str) -> MeshFacts:
    if document is None or document.class_id != _MESH:
        raise NotFound(f"The mesh is no longer in {path}.")
    sub_meshes = [each for each in document.get("m_SubMeshes") or () if isinstance(each, dict)]
    box = document.get("m_LocalAABB")
    center, extents = (saved_vector(isinstance(box, dict) and box.get(key)) for key in ("m_Center", "m_Extent"))
    return MeshFacts(
        str(document.get("m_Name") or ""),
        whole(document.get_below("m_VertexData", "m_VertexCount")),
        sum(whole(each.get("indexCount")) for each in sub_meshes) // 3,
        len(sub_meshes),
        Bounds(center, extents),
    )
