"""What get_component adds about size: a component's mesh, and a collider's box in the world."""

from typing import TYPE_CHECKING

from scenewright.engines.unity.documents.document import file_id_of
from scenewright.engines.unity.documents.numbers import number
from scenewright.engines.unity.edits.poses import world_pose
from scenewright.engines.unity.project.mesh_facts import Bounds, MeshFacts, referred_mesh, saved_mesh, saved_vector
from scenewright.engines.unity.values.links import Key, Link
from scenewright.errors import ToolError
from scenewright.values import Json, Pose, Vector3

if TYPE_CHECKING:
    from scenewright.engines.unity.scene import UnityScene

_AXES = (Vector3(x=1), Vector3(y=1), Vector3(z=1))
_WITH_MESH = ("MeshFilter", "SkinnedMeshRenderer", "MeshCollider")


def with_extents(scene: "UnityScene", key: Key, digests: dict[str, Json]) -> dict[str, Json]:
    class_name = scene.view.origin(key).class_name
    mesh = None
    try:
        if class_name in _WITH_MESH and (mesh := _mesh(scene, key)):
            digests["mesh"] = mesh.spelled()
    except ToolError as error:
        digests["mesh"] = {"gap": str(error)}
    if "colliderData" in digests and (bounds := _collider_bounds(scene, key, class_name, mesh)):
        digests["colliderData"]["bounds"] = bounds.spelled()
    return digests


def _mesh(scene: "UnityScene", key: Key) -> MeshFacts | None:
    saved = scene.view.get(key, "m_Mesh")
    if isinstance(saved, Link):
        return saved_mesh(scene.view.origin(saved.key) if scene.view.exists(saved.key) else None, scene.path)
    return referred_mesh(scene.project, str(saved["guid"]), file_id_of(saved)) if saved and file_id_of(saved) else None


def _collider_bounds(scene: "UnityScene", key: Key, class_name: str, mesh: MeshFacts | None) -> Bounds | None:
    view = scene.view
    pose = world_pose(view, view.owner(key))
    center = saved_vector(view.get(key, "m_Center"))
    if mesh:
        return _box(pose, mesh.bounds.center, mesh.bounds.extents)
    if class_name == "BoxCollider":
        return _box(pose, center, saved_vector(view.get(key, "m_Size")) / 2)
    if class_name not in ("SphereCollider", "CapsuleCollider", "CharacterController"):
        return None
    # Round shapes stay round: their radius grows by the largest scale across them.
    scales = list(_absolute(pose.scale))
    along = {"0": 0, "2": 2}.get(view.text(key, "m_Direction"), 1)
    half_height = number(view.get(key, "m_Height"), 0) / 2 * scales[along]
    if class_name != "SphereCollider":
        del scales[along]
    radius = abs(number(view.get(key, "m_Radius"), 0)) * max(scales)
    spine = _absolute(pose.rotation * _AXES[along]) * max(half_height - radius, 0)
    return Bounds(pose.placed(center), spine + Vector3(radius, radius, radius))


def _box(pose: Pose, center: Vector3, extents: Vector3) -> Bounds:
    reaches = (_absolute(pose.rotation * (axis * extents * pose.scale)) for axis in _AXES)
    return Bounds(pose.placed(center), sum(reaches, Vector3()))


def _absolute(vector: Vector3) -> Vector3:
    return Vector3(*map(abs, vector))
