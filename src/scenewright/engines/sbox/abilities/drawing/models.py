"""A model's meshes: the engine's dev shapes, or what a .vmdl builds from its source files."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import PurePosixPath

import numpy as np

from scenewright.engines.sbox.abilities.drawing.asset_cache import AssetCache
from scenewright.engines.sbox.abilities.field_reading import listed, members, model_nodes, number, numbers
from scenewright.engines.sbox.space import SboxSpace
from scenewright.engines.sbox.values.asset_paths import folded
from scenewright.errors import BadFile
from scenewright.features.viewing.sources import remembered
from scenewright.formats import shapes
from scenewright.formats.compiled_models import model_box
from scenewright.formats.keyvalues import read_keyvalues3
from scenewright.formats.models.files import read_meshes, read_model
from scenewright.formats.models.mesh import Mesh
from scenewright.formats.models.model import Model
from scenewright.formats.models.space import pose_matrix, world_matrices
from scenewright.frozen import frozen
from scenewright.render.items import Array
from scenewright.values import Angles, Json, Pose, Vector3

ModelNode = Mapping[str, Json]

_DEFAULT_MATERIAL = "materials/default.vmat"
_Y_TO_Z = np.array([[0.0, 0, 1, 0], [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 1]])


@frozen
class ModelMesh:
    mesh: Mesh
    """In the model's space."""
    materials: tuple[str, ...]


@lru_cache(maxsize=256)
def dev_mesh(reference: str) -> Mesh | None:
    """The shapes that ship with the engine, by their known sizes."""
    sides = {"models/dev/plane.vmdl": 100, "models/dev/plane_large.vmdl": 100_000}
    if side := sides.get(reference):
        return shapes.rectangle((0, side, 0), (side, 0, 0))
    if reference == "models/dev/box.vmdl":
        return shapes.transformed(shapes.box((50, 50, 50)), _Y_TO_Z)
    return shapes.transformed(shapes.sphere(32), _Y_TO_Z) if reference == "models/dev/sphere.vmdl" else None


def root_node(library: AssetCache, reference: str) -> ModelNode:
    return members(library.load(reference, _parse_vmdl).get("rootNode"))


def modifier(root: ModelNode) -> Array:
    """What the model's modifiers do to all that is in it."""
    scale = np.ones(4)
    for node in model_nodes(root, "ModelModifier_ScaleAndMirror"):
        scale[:3] *= [number(node.get("scale"), 1) * (-1 if node.get(f"mirror_{axis}") else 1) for axis in "xyz"]
    return np.diag(scale)


def placement(node: ModelNode, origin: str = "origin", angles: str = "angles", scale: float = 1) -> Pose:
    turn = SboxSpace().to_rotation(Angles(*numbers(node.get(angles), 0, 0, 0).tolist()))
    return Pose(Vector3(*numbers(node.get(origin), 0, 0, 0).tolist()), turn, Vector3(scale, scale, scale))


@remembered
def pieces(library: AssetCache, reference: str, group: str = "") -> list[ModelMesh]:
    """The first level of detail and the first choice of each body group, dressed by a material group."""
    if library.path(reference) is None and (mesh := dev_mesh(folded(reference))):
        return [ModelMesh(mesh, (_DEFAULT_MATERIAL,))]
    root = root_node(library, reference)
    unused: set[str] = set()
    for parent in model_nodes(root, "LODGroupList", "BodyGroup"):
        choices = [set(map(str, listed(members(each).get("meshes")))) for each in listed(parent.get("children"))]
        unused |= set().union(*choices[1:]).difference(*choices[:1])
    found = []
    for node in model_nodes(root, "RenderMeshFile", "RenderPrimitive"):
        if (node.get("name") or PurePosixPath(str(node.get("filename"))).stem) not in unused:
            for piece in imported(library, node) if "filename" in node else _primitive(node):
                materials = tuple(_remapped(root, group, name) for name in piece.materials)
                found.append(ModelMesh(shapes.transformed(piece.mesh, modifier(root)), materials))
    if not found:
        raise BadFile(f"{folded(reference)} has no mesh that can be read.")
    return found


@remembered
def compiled_box(library: AssetCache, reference: str) -> Mesh | None:
    """A box as large as a model whose source cannot be read."""
    corners = library.compiled(reference, model_box)
    if corners is None:
        return None
    middle = np.identity(4)
    middle[:3, 3] = corners.mean(axis=0)
    return shapes.transformed(shapes.box(corners[1] - corners[0]), middle)


def imported(library: AssetCache, node: ModelNode) -> Iterator[ModelMesh]:
    """The meshes that a node takes from a source file. The file's units count as inches."""
    model, meshes = library.load(str(node.get("filename")), _parse_source)
    right, up, front = (np.identity(4)["xyz".index(axis[1])] * (-1 if axis[0] == "-" else 1) for axis in model.axes)
    pose = placement(node, "import_translation", "import_rotation", number(node.get("import_scale"), 1))
    into_model = pose_matrix(pose) @ np.array([front, right, up, [0, 0, 0, 1]])
    choice, worlds = members(node.get("import_filter")), world_matrices(model)
    for index, mesh in meshes.items():
        source = model.nodes[index]
        if (source.name in listed(choice.get("exception_list"))) == (choice.get("exclude_by_default") is True):
            names = tuple(model.materials[each].name for each in source.materials) or (_DEFAULT_MATERIAL,)
            yield ModelMesh(shapes.transformed(mesh, into_model @ worlds[index] @ pose_matrix(source.geometric)), names)


def _primitive(node: ModelNode) -> Iterator[ModelMesh]:
    match node.get("_class"):
        case "RenderPrimitiveBox":
            mesh = shapes.box(numbers(node.get("dimensions"), 1, 1, 1))
        case "RenderPrimitiveSphere":
            mesh = shapes.sphere(number(node.get("radius"), 1))
        case "RenderPrimitivePlane":
            mesh = shapes.rectangle((0, number(node.get("height"), 1), 0), (number(node.get("width"), 1), 0, 0))
        case _:
            return
    material = str(node.get("material_name") or _DEFAULT_MATERIAL)
    yield ModelMesh(shapes.transformed(mesh, pose_matrix(placement(node))), (material,))


def _remapped(root: ModelNode, group: str, name: str) -> str:
    name = folded(name if name.lower().endswith(".vmat") else f"{name}.vmat")
    for node in model_nodes(root, "DefaultMaterialGroup", "MaterialGroup"):
        if node["_class"] == "DefaultMaterialGroup" or (group and node.get("name") == group):
            remaps = {
                folded(str(each.get("from"))): each.get("to") for each in map(members, listed(node.get("remaps")))
            }
            everywhere = node.get("global_default_material") if node.get("use_global_default") else None
            name = folded(str(everywhere or remaps.get(name) or name))
    return name


def _parse_vmdl(path: str, content: bytes) -> dict[str, Json]:
    return read_keyvalues3(content, path)


def _parse_source(path: str, content: bytes) -> tuple[Model, dict[int, Mesh]]:
    return read_model(content, path), read_meshes(content, path)
