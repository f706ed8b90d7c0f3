"""The shapes of each kind of collider, and of a model's physics."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from scenewright.engines.sbox.abilities.drawing.asset_cache import AssetCache
from scenewright.engines.sbox.abilities.drawing.models import dev_mesh, imported, modifier, pieces, placement, root_node
from scenewright.engines.sbox.abilities.drawing.polygon_mesh import polygon_mesh
from scenewright.engines.sbox.abilities.field_reading import listed, model_nodes, number, numbers
from scenewright.engines.sbox.hierarchy.nodes import Node
from scenewright.engines.sbox.hierarchy.tree import Tree
from scenewright.engines.sbox.values.asset_paths import folded
from scenewright.errors import NotFound
from scenewright.formats import shapes
from scenewright.formats.models.mesh import Mesh
from scenewright.formats.models.space import pose_matrix
from scenewright.physics.shapes import Box, Capsule, Shape, Sphere, Surface
from scenewright.render.framing import looking
from scenewright.render.items import Array
from scenewright.values import Json, Pose, Vector3

_ZERO = np.zeros(3)
_NO_TRIANGLES = np.zeros((0, 3), np.int32)


def shapes_of(library: AssetCache, tree: Tree, component: Node, object_scale: Vector3) -> list[Shape]:
    data, scale = component.data, np.array([*object_scale], float)
    center = numbers(data.get("Center"), 0, 0, 0)
    match component.current_type:
        case "BoxCollider":
            return [_box(center, numbers(data.get("Scale"), 50, 50, 50), scale)]
        case "SphereCollider":
            return [_sphere(center, number(data.get("Radius"), 32), scale)]
        case "CapsuleCollider":
            start, end = numbers(data.get("Start"), 0, 0, 0), numbers(data.get("End"), 0, 0, 10)
            return [_capsule(start, end, number(data.get("Radius"), 16), scale)]
        case "PlaneCollider":
            normal, (length, width) = numbers(data.get("Normal"), 0, 0, 1), numbers(data.get("Scale"), 50, 50)
            right, up, _ = looking(-normal if normal.any() else np.array([0, 0, -1.0]), np.identity(3)[[1, 2, 0]])
            plane = shapes.rectangle(right * width, up * length)
            return [Surface((plane.positions + center) * scale, plane.triangles, convex=False)]
        case "HullCollider":
            return [_hull(data, center, scale)]
        case "MeshComponent":
            if data.get("Collision") == "None" or not data.get("Mesh"):
                return []
            return [_surface(polygon_mesh(library, tree, component), scale, data.get("Collision") == "Hull")]
        case "CharacterController" | "PlayerController":
            radius = number(data.get("Radius", data.get("BodyRadius")), 16)
            height = number(data.get("Height", data.get("BodyHeight")), 64 if "Height" in data else 72)
            return [_capsule(np.array([0, 0, radius]), np.array([0, 0, max(height - radius, radius)]), radius, scale)]
    if reference := model_of(library, component):
        return list(_of_model(library, reference, scale))
    raise NotFound(f"{component.label} has no model.")


def model_of(library: AssetCache, component: Node) -> str | None:
    models = (library.named_by(each.data.get("Model")) for each in (component, *component.object.components))
    return next(filter(None, models), None)


def _vector(values: Array) -> Vector3:
    return Vector3(*values.tolist())


def _box(center: Array, size: Array, scale: Array) -> Box:
    return Box(_vector(center * scale), _vector(np.abs(size * scale)))


def _sphere(center: Array, radius: float, scale: Array) -> Shape:
    if np.allclose(scale, scale[0], atol=1e-4):
        return Sphere(_vector(center * scale), abs(radius * float(scale[0])))
    ball = shapes.sphere(1)
    return Surface((ball.positions * radius + center) * scale, ball.triangles, convex=True)


def _capsule(start: Array, end: Array, radius: float, scale: Array) -> Capsule:
    return Capsule(_vector(start * scale), _vector(end * scale), abs(radius * float(scale[0])))


def _surface(mesh: Mesh, scale: Array, convex: bool) -> Surface:
    return Surface(mesh.positions * scale, mesh.triangles, convex)


def _rod(start: Array, end: Array, radii: tuple[float, float], scale: Array) -> Surface:
    """A cylinder, or a cone."""
    across = looking(end - start if (end - start).any() else np.ones(3), np.identity(3))[:2]
    ring = np.array([(math.cos(turn), math.sin(turn)) for turn in np.arange(16) * math.tau / 16]) @ across
    sides = [(each, (each + 1) % 16, each + 16) for each in range(16)]
    sides += [((each + 1) % 16, (each + 1) % 16 + 16, each + 16) for each in range(16)]
    points = np.concatenate([start + ring * radii[0], end + ring * radii[1]])
    return Surface(points * scale, np.array(sides, np.int32), convex=True)


def _hull(data: Mapping[str, Json], center: Array, scale: Array) -> Shape:
    kind, radius = data.get("Type"), number(data.get("Radius"), 25)
    if kind == "Points":
        points = np.array([numbers(each, 0, 0, 0) for each in listed(data.get("Points"))]).reshape(-1, 3)
        return Surface((points + center) * scale, _NO_TRIANGLES, convex=True)
    if kind in ("Cone", "Cylinder"):
        half = np.array([0, 0, number(data.get("Height"), 50) / 2])
        return _rod(
            center - half, center + half, (radius, number(data.get("Radius2"), 0) if kind == "Cone" else radius), scale
        )
    return _box(center, numbers(data.get("BoxSize"), 50, 50, 50), scale)


def _of_model(library: AssetCache, reference: str, scale: Array) -> Iterator[Shape]:
    if library.path(reference) is None and (mesh := dev_mesh(folded(reference))):
        if "box" in folded(reference):
            yield _box(_ZERO, np.full(3, 50), scale)
        else:
            yield _sphere(_ZERO, 32, scale) if "sphere" in folded(reference) else _surface(mesh, scale, False)
        return
    root = root_node(library, reference)
    scale = scale * np.diag(modifier(root))[:3]
    for node in model_nodes(root, "PhysicsShape", "PhysicsHull", "PhysicsMesh"):
        kind, radius = str(node["_class"]), number(node.get("radius"), 1)
        start, end = numbers(node.get("point0"), 0, 0, 0), numbers(node.get("point1"), 0, 0, 0)
        if kind == "PhysicsShapeBox":
            pose, size = placement(node), numbers(node.get("dimensions"), 1, 1, 1)
            stretch = np.linalg.norm(pose_matrix(Pose(rotation=pose.rotation))[:3, :3].T * scale, axis=1)
            yield Box(pose.position * _vector(scale), _vector(np.abs(size * stretch)), pose.rotation)
        elif kind == "PhysicsShapeSphere":
            yield _sphere(numbers(node.get("center"), 0, 0, 0), radius, scale)
        elif kind == "PhysicsShapeCapsule":
            yield _capsule(start, end, radius, scale)
        elif kind == "PhysicsShapeCylinder":
            yield _rod(start, end, (radius, radius), scale)
        elif kind.endswith("File"):
            yield from (_surface(each.mesh, scale, "Hull" in kind) for each in imported(library, node))
        elif kind.endswith("FromRender"):
            unmodified = scale / np.diag(modifier(root))[:3]
            yield from (_surface(each.mesh, unmodified, "Hull" in kind) for each in pieces(library, reference))
