"""Models of which only the compiled file can be had, and those of which nothing can."""

import struct
from random import Random

import lz4.block
import pytest

from scenewright.errors import BadFile
from scenewright.formats.compiled_models import model_box
from tests.engines.sbox.workshop import workshop
from tests.projects import opened, sbox_guid, sbox_object

CRATE = "models/props/crate.vmdl"


def key_values(root):
    """Version 2 of the binary form, with LZ4, as ValveResourceFormat documents it."""
    strings, fours, eights, types = [], [], [], []

    def add(value):
        if isinstance(value, dict | list):
            types.append(9 if isinstance(value, dict) else 8)
            fours.append(len(value))
            for key, member in value.items() if isinstance(value, dict) else ((None, each) for each in value):
                if key:
                    fours.append(len(strings))
                    strings.append(key)
                add(member)
        else:
            types.append(5 if isinstance(value, float) else 3)
            eights.append(struct.pack("<d" if isinstance(value, float) else "<q", value))

    add(root)
    text = "".join(f"{each}\0" for each in strings).encode() + bytes(types)
    data = struct.pack(f"<{len(fours) + 1}i", len(strings), *fours)
    data += bytes(-len(data) % 8) + b"".join(eights) + text + b"\0\xdd\xee\xff"
    packed = lz4.block.compress(data, store_size=False)
    sizes = (0, len(fours) + 1, len(eights), len(text), 0, len(data), len(packed), 0, 0)
    return b"\x023VK" + bytes(16) + struct.pack("<IHH9I", 1, 0, 16384, *sizes) + packed


def mesh(low, high):
    return key_values({"m_sceneObjects": [{"m_vMinBounds": [*map(float, low)], "m_vMaxBounds": [*map(float, high)]}]})


def compiled_crate():
    """Its second mesh is a farther level of detail, and its third another choice of a body group."""
    masks = {"m_refLODGroupMasks": [1, 2, 1], "m_refMeshGroupMasks": [1, 1, 2], "m_nDefaultMeshGroupMask": 1}
    meshes = [mesh((-10, -20, -5), (10, 20, 25)), *[mesh((-99, -99, -99), (99, 99, 99))] * 2]
    blocks = [*((b"MDAT", each) for each in meshes), (b"DATA", key_values(masks))]
    table, body = b"", b""
    for index, (name, content) in enumerate(blocks):
        table += struct.pack("<4sII", name, 12 * (len(blocks) - index) - 4 + len(body), len(content))
        body += content
    return struct.pack("<IHHII", 16 + len(table) + len(body), 12, 0, 8, len(blocks)) + table + body


def yard(root):
    def thing(number, name, type, position, **values):
        component = {"__type": f"Sandbox.{type}", "__guid": sbox_guid(number + 1), **values}
        return sbox_object(number, name, Position=position) | {"Components": [component]}

    floor = thing(10, "Floor", "BoxCollider", "0,0,-5", Scale="1000,1000,10")
    crate = thing(20, "Crate", "ModelRenderer", "100,0,80", Model=CRATE)
    workshop(root, [floor, crate, thing(30, "Box", "ModelRenderer", "-100,0,80", Model="models/dev/box.vmdl")])


@pytest.mark.parametrize("folder", ["game/.sbox/cloud", "game/Assets", "engine/addons/citizen/Assets"])
def test_a_compiled_model_gives_its_bounds_and_rests_on_them(tmp_path, monkeypatch, folder):
    monkeypatch.setenv("FACEPUNCH_ENGINE", str(tmp_path / "engine"))
    yard(tmp_path / "game")
    (file := tmp_path / folder / f"{CRATE}_c").parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(compiled_crate())
    with opened(tmp_path / "game") as call:
        bounds = call("get_bounds", target="Crate")
        assert (bounds["min"], bounds["max"]) == ("90,-20,75", "110,20,105")
        [crate] = call("settle_objects", targets=["Crate"])["objects"]
    assert (crate["shape"], float(crate["position"].split(",")[2])) == ("bounds", pytest.approx(5, abs=0.2))


def test_a_downloaded_cloud_model_can_be_placed_and_is_not_missing(tmp_path):
    workshop(tmp_path)
    (file := tmp_path / ".sbox/cloud/cloudy/bin.vmdl_c").parent.mkdir(parents=True)
    file.write_bytes(compiled_crate())
    with opened(tmp_path) as call:
        assert "warnings" not in call("spawn_model", model="cloudy/bin.vmdl")
        assert call("validate_project")["total"] == 0


def test_a_model_of_unknown_size_rests_on_its_pivot_and_the_others_still_settle(tmp_path):
    yard(tmp_path)
    with opened(tmp_path) as call:
        settled = call("settle_objects", targets=["Crate", "Box"])
    found = {each["shape"]: [float(axis) for axis in each["position"].split(",")] for each in settled["objects"]}
    assert found == {"pivot": pytest.approx([100, 0, 0], abs=0.2), "bounds": pytest.approx([-100, 0, 25], abs=0.2)}
    assert "pivot" in settled["note"]


def test_a_compiled_model_with_changed_bytes_gives_a_box_or_is_refused():
    whole, random, refused = compiled_crate(), Random(7), 0
    for _ in range(2000):
        damaged = bytearray(whole)
        damaged[random.randrange(len(whole))] = random.choice([0, 1, 127, 128, 255])
        try:
            assert model_box(CRATE, bytes(damaged)).shape == (2, 3)
        except BadFile:
            refused += 1
    assert refused > 200
