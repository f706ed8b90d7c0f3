import struct
import subprocess
import sys
import zlib
from functools import partial

import numpy as np
import pytest

from scenewright.errors import BadFile
from scenewright.formats.models.files import read_meshes, read_model
from scenewright.formats.models.model import Material, Take, Texture
from scenewright.formats.models.obj.materials import read_material_library
from scenewright.formats.models.space import world_matrices
from scenewright.formats.polygons import triangulate
from tests.corpus import corpus
from tests.formats.samples import L_SHAPE, as_ascii, as_binary, checked_meshes, scene, survivors

SPELLINGS = [as_ascii, as_binary, partial(as_binary, version=7500)]
OBJ = b"""mtllib my set.mtl\no Ignored\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.5 1\nvn 0 0 1\nf 1 2 3
g Roof\nusemtl Red\nv 0 0 5\nf -1/1/1 2/1/1 \\\n3/1/1\ng Empty\ng Roof\nusemtl Blue\nf 2//1 3//1 4//1\n"""


@pytest.mark.parametrize("spell", SPELLINGS)
def test_every_spelling_of_fbx_gives_the_scene_that_was_written(spell):
    model = read_model(spell(scene()), "a.FBX")
    nodes = [(node.name, node.parent, node.kind, node.bones) for node in model.nodes]
    assert nodes == [("Arm", None, "bone", ()), ("手", 0, "mesh", (0,))]
    assert model.materials == (Material("Red", (1, 0, 0), textures=(Texture("DiffuseColor", "maps/red.png"),)),)
    assert (model.takes, model.metres_per_unit, model.axes[1]) == ((Take("Wave", 0, 2),), 0.0254, "+z")
    mesh = read_meshes(spell(scene()), "a.fbx")[1]
    assert [list(corner) for corner in mesh.bounds] == [[0, 0, 0], [2, 2, 0]]
    assert mesh.uvs.tolist() == [[[0.5, 0.25]] * 3] * 4
    (cluster,) = mesh.clusters
    assert (cluster.bone, cluster.weights.tolist(), cluster.mesh_to_bone[:3, 3].tolist()) == (0, [1, 0.5], [7, 8, 9])


@pytest.mark.parametrize(
    ("arm", "expected"),
    [
        ({"Lcl_Rotation": (0, 0, 90), "RotationPivot": (2, 0, 0)}, (2, -1, 0)),
        ({"Lcl_Scaling": (3, 1, 1), "ScalingPivot": (2, 0, 0)}, (-1, 0, 0)),
        ({"Lcl_Rotation": (90, 0, 90)}, (0, 1, 0)),
        ({"Lcl_Rotation": (90, 0, 90), "RotationOrder": (5,)}, (0, 0, 1)),
        ({"Lcl_Rotation": (0, 0, 90), "PreRotation": (90, 0, 0)}, (0, 0, 1)),
        ({"PostRotation": (0, 0, 90)}, (0, -1, 0)),
        ({"PreRotation": (0, 0, 90), "RotationActive": (0,)}, (1, 0, 0)),
    ],
)
def test_a_parents_pivots_and_rotations_move_its_child(arm, expected):
    assert world_matrices(read_model(as_binary(scene(**arm)), "a.fbx"))[1][:3, 3] == pytest.approx(expected)


@pytest.mark.parametrize("axis", range(3))
@pytest.mark.parametrize("direction", [1, -1])
def test_a_concave_polygon_keeps_its_area_and_winding(axis, direction):
    points = np.roll(np.reshape(L_SHAPE, (-1, 3)), axis + 1, axis=1)[::direction]
    a, b, c = points[triangulate(points, np.array([6]))[0].T]
    areas = np.cross(b - a, c - a)[:, axis] * direction / 2
    assert (areas >= 0).all() and areas.sum() == 3


def test_the_tree_is_read_without_numpy():
    code = "import sys, scenewright.formats.models.files as m; m.read_model(sys.stdin.buffer.read(), 'a.fbx');"
    code += "sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], input=as_binary(scene())).returncode == 0


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        (as_binary(scene(), 5800), "version 5800"),
        (as_binary(scene())[:-40], "cut short"),
        (as_ascii(scene())[:-40], "cut short"),
        (b"A: {" * 1000, "nested"),
        (as_binary(scene(links=((1, 2), (2, 1)))), "own ancestor"),
        (as_binary(scene(corners=(0, 1, ~6))), "outside its 6 vertices"),
        (as_binary(scene(vertices=b"d" + struct.pack("<III", 2**31, 1, 8) + zlib.compress(b""))), "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_fbx_is_refused_with_its_cause(data, cause):
    with pytest.raises(BadFile, match=f"a.fbx .*{cause}"):
        read_meshes(data, "a.fbx")


@pytest.mark.parametrize("data", [OBJ, b"\xef\xbb\xbf" + OBJ.replace(b"\n", b"\r\n")], ids=["clean", "windows"])
def test_an_obj_is_split_by_its_groups(data):
    model = read_model(data, "a.obj")
    slots = [(node.name, [model.materials[slot].name for slot in node.materials]) for node in model.nodes]
    assert slots == [("default", [""]), ("Roof", ["Red", "Blue"])]
    assert model.material_libraries == ("my set.mtl",)
    (roof,) = read_meshes(data, "a.obj", [1]).values()
    assert roof.positions[roof.triangles[0]].tolist() == [[0, 0, 5], [1, 0, 0], [0, 1, 0]]
    assert (roof.slots.tolist(), roof.uvs[:, 0].tolist()) == ([0, 1], [[0.5, 1], [0, 0]])


def test_a_material_library_gives_colours_and_textures():
    found = read_material_library(b"newmtl A b\nKd 1 0 0\nd .5\nmap_Kd -s 2 2 1 x\\my map.png\n", "a.mtl")
    assert found == (Material("A b", (1, 0, 0), 0.5, textures=(Texture("DiffuseColor", "x/my map.png"),)),)


@pytest.mark.parametrize(
    ("name", "data"), [*(("a.fbx", spell(scene())) for spell in SPELLINGS), ("a.obj", OBJ)], ids=range(4)
)
def test_a_damaged_model_is_refused_or_safe_to_draw(name, data):
    assert 0 < len(list(survivors(partial(checked_meshes, name=name), data, 600))) < 600


def test_every_real_model_reads():
    paths = [path for path in corpus().rglob("*") if path.suffix.lower() in (".fbx", ".obj")]
    assert sum(len(checked_meshes(path.read_bytes(), path.name)) for path in paths) >= len(paths) > 0
