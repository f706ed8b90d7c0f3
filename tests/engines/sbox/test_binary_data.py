"""Meshes and other data in the `_d` file beside a scene or prefab."""

import base64
import json
from random import Random

import pytest

from scenewright import ToolError
from tests.engines.sbox.expander import Expander
from tests.engines.sbox.workshop import MAIN, guid, instance, workshop
from tests.pictures import extent, shoot, showing
from tests.projects import contents, opened, sbox_object, sbox_scene
from tests.sbox_newest import blob_file, mesh_blob, sized

CORNERS = [(0, -20, -10), (0, -20, 30), (0, 40, 30), (0, 40, -10)]
WALL = mesh_blob(CORNERS, [(0, 1, 2, 3)], [1])
BLOB = guid(801)
NAMED = {"$blob": BLOB}
POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n"
ACROSS = {"from": "0,30,20", "to": "500,30,20"}


def wall(data=NAMED, number=100, **keys):
    materials = ["materials/dev/black.vmat", "materials/dev/primary_white_emissive.vmat"]
    mesh = {"Collision": "Mesh", "Color": "1,0,0,1", "Mesh": {"Data": data, "Materials": materials}}
    return sbox_object(number, "Wall", components=[("Sandbox.MeshComponent", mesh)], **{"Position": "200,0,0"} | keys)


def eye():
    lens = {"BackgroundColor": "0,0,0,1", "Orthographic": True, "OrthographicHeight": 120}
    return sbox_object(10, "Eye", components=[("Sandbox.CameraComponent", lens)])


def in_scene(root, content=WALL):
    return workshop(root, [eye(), wall()], **{f"{MAIN}_d": blob_file({BLOB: content})})


def in_prefab(root):
    house = sbox_object(50, "House", [wall()])
    files = {"Assets/house.prefab_d": blob_file({BLOB: WALL})}
    return workshop(root, [eye(), instance(200, "house", (50, 100, 102))], house=house, **files)


def inline(root):
    return workshop(root, [eye(), wall(base64.b64encode(WALL).decode())])


def in_other_case(root):
    in_scene(root)
    (root / MAIN).rename(root / "Assets/Main.scene")


def blobs(path):
    return Expander.blobs(path)


@pytest.mark.parametrize("make", [in_scene, in_prefab, inline, in_other_case])
def test_a_binary_mesh_is_drawn_and_traced_where_its_corners_are(tmp_path, make):
    make(tmp_path)
    with opened(tmp_path) as call:
        # One unit to a pixel, with y to the left of the middle at 80, 60.
        assert extent(showing(shoot(call)[0], (255, 0, 0))) == pytest.approx((40, 30, 100, 70), abs=1)
        assert call("scene_trace", **ACROSS)["point"] == "200,30,20"
        assert not call("scene_trace", **{"from": "0,41,20", "to": "500,41,20"})["hit"]
        assert call("validate_project")["total"] == 0


def test_a_mesh_follows_a_change_of_the_binary_file_alone(tmp_path):
    in_scene(tmp_path)
    farther = mesh_blob([(50, y, z) for _, y, z in CORNERS], [(0, 1, 2, 3)])
    with opened(tmp_path) as call:
        call("scene_trace", **ACROSS)
        (tmp_path / f"{MAIN}_d").write_bytes(blob_file({BLOB: farther}))
        assert call("scene_trace", **ACROSS)["point"] == "250,30,20"


@pytest.mark.parametrize(
    ("content", "cause", "kind"),
    [
        (None, "missing from Assets/main.scene_d", "missing-reference"),
        (blob_file({guid(802): WALL}), "missing from Assets/main.scene_d", "missing-reference"),
        (POINTER, "git lfs pull", "lfs-pointer"),
        (blob_file({BLOB: WALL})[:-9], "does not understand", "unreadable-file"),
        (blob_file({BLOB: WALL[:-9]}), "corrupt mesh", None),
        (blob_file({BLOB: mesh_blob(CORNERS, [(0, 1, 2, 3)], version=2)}), "unsupported mesh", None),
    ],
    ids=["absent", "other blob", "pointer", "file cut short", "mesh cut short", "newer"],
)
def test_geometry_that_cannot_be_read_is_named_with_its_cause(tmp_path, content, cause, kind):
    workshop(tmp_path, [eye(), wall()], **({f"{MAIN}_d": content} if content else {}))
    with opened(tmp_path) as call:
        assert cause in str(shoot(call)[1]["causes"])
        assert cause in str(call("scene_trace", **ACROSS)["notTraced"])
        assert [each["kind"] for each in call("validate_project")["problems"]] == ([kind] if kind else [])
        call("duplicate_game_object", target="Wall")


def test_a_mesh_with_changed_bytes_never_fails_a_trace(tmp_path):
    in_scene(tmp_path)
    random, untraced = Random(22), 0
    with opened(tmp_path) as call:
        for size in range(60):
            damaged = bytearray(WALL)
            damaged[random.randrange(len(WALL))] = random.choice([0, 1, 127, 128, 255])
            (tmp_path / f"{MAIN}_d").write_bytes(blob_file({BLOB: bytes(damaged) + bytes(size)}))
            untraced += "notTraced" in call("scene_trace", **ACROSS)
    assert untraced > 10


def test_a_copy_of_part_of_an_instance_brings_its_geometry_into_the_scene(tmp_path):
    in_prefab(tmp_path)
    before = contents(tmp_path)
    with opened(tmp_path) as call:
        call("duplicate_game_object", target="House/Wall")
        assert blobs(tmp_path / f"{MAIN}_d") == {BLOB: WALL}
        call("undo")
    assert contents(tmp_path) == before


def test_a_mesh_that_is_written_in_another_scene_brings_its_geometry_to_the_file_that_is_there(tmp_path):
    other = sbox_scene([wall({"$blob": guid(802)}, 300)], 2).encode()
    files = {"Assets/Other.scene": other, "Assets/other.scene_d": blob_file({guid(802): b"its own"})}
    workshop(tmp_path, [wall()], **files, **{f"{MAIN}_d": blob_file({BLOB: WALL})})
    mesh = {"target": "Wall", "componentType": "MeshComponent"}
    with opened(tmp_path, scene=MAIN) as call:
        value = call("get_component", property="Mesh", **mesh)["fields"]["Mesh"]["value"]
        call("set_component_property", scene="Other.scene", propertyName="Mesh", value=value, **mesh)
    assert blobs(tmp_path / "Assets/other.scene_d") == {guid(802): b"its own", BLOB: WALL}


@pytest.mark.parametrize("tool", ["move_asset", "copy_asset"])
def test_companions_in_lower_case_go_with_their_scene(tmp_path, tool):
    in_other_case(tmp_path)
    (tmp_path / f"{MAIN}.meta").write_text(json.dumps({"guid": guid(900)}))
    with opened(tmp_path) as call:
        call(tool, path="Main.scene", newPath="Maps/Yard.scene")
    assert blobs(tmp_path / "Assets/Maps/Yard.scene_d") == {BLOB: WALL}
    kept_guid = json.loads((tmp_path / "Assets/Maps/Yard.scene.meta").read_bytes())["guid"] == guid(900)
    left = [(tmp_path / f"{MAIN}{ending}").exists() for ending in ("_d", ".meta")]
    assert (kept_guid, left) == ((True, [False] * 2) if tool == "move_asset" else (False, [True] * 2))


def test_a_model_that_only_painted_clutter_names_is_in_use_and_cannot_be_moved(tmp_path):
    clutter = b"\1\0\0\0" + sized(b"models/Grass.vmdl") + b"AB\x80?"
    workshop(tmp_path, **{f"{MAIN}_d": blob_file({BLOB: clutter}), "Assets/models/grass.vmdl": b"{}"})
    before = contents(tmp_path)
    with opened(tmp_path) as call:
        with pytest.raises(ToolError, match=r"main\.scene"):
            call("delete_asset", path="models/grass.vmdl")
        with pytest.raises(ToolError, match=r"main\.scene_d names .* but is binary"):
            call("move_asset", path="models/grass.vmdl", newPath="plants/grass.vmdl")
    assert contents(tmp_path) == before
