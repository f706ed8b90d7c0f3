"""The form in which today's s&box editor saves, written after the engine's source without any of Scenewright's code."""

import json
import struct
import uuid
from pathlib import Path

from tests.projects import sbox_guid, sbox_project

_WITH_GUID = (".scene", ".prefab", ".vmat", ".vmdl", ".sound")


def blob_file(blobs):
    """A `_d` file of these contents by guid. See BlobDataSerializer.GetBlobData."""
    table, at = struct.pack("<ii", 1, len(blobs)), 8 + 32 * len(blobs)
    for id, content in blobs.items():
        table += uuid.UUID(id).bytes_le + struct.pack("<iqi", 1, at, len(content))
        at += len(content)
    return table + b"".join(blobs.values())


def sized(content):
    return struct.pack("<i", len(content)) + content


def mesh_blob(positions, faces, materials=(), version=1):
    """Each face lists its vertices. See PolygonMesh.MeshBlob.Serialize, and HalfEdgeMesh's Serialize."""
    edges, firsts = [], []
    for number, face in enumerate(faces):
        firsts.append(len(edges))
        edges += [(vertex, -1, firsts[-1] + (at + 1) % len(face), number) for at, vertex in enumerate(face)]
    topology = [len(positions), len(edges), len(faces), *[0] * len(positions), *sum(edges, ()), *firsts]
    sections = {
        b"collisiontolerance": struct.pack("<f", 0.5),
        b"topology": struct.pack(f"<{len(topology)}i", *topology),
        b"positions": b"".join(struct.pack("<3f", *each) for each in positions),
        b"blends": b"",
        b"texcoord": bytes(8 * len(edges)),
        b"materialindex": struct.pack(f"<{len(materials)}i", *materials),
    }
    return struct.pack("<ii", version, len(sections)) + b"".join(sized(k) + sized(v) for k, v in sections.items())


def saved_today(root):
    """Give a project's assets guids, name them by those, and give each scene the binary data that all have."""
    folder = next(each for each in Path(root).iterdir() if each.name.lower() == "assets")
    assets = [path for path in sorted(folder.rglob("*")) if path.suffix in _WITH_GUID]
    guids = {(name := path.relative_to(folder).as_posix().lower()): sbox_guid(name) for path in assets}

    def with_ids(value, key=None):
        if isinstance(value, dict):
            return {key: with_ids(member, key) for key, member in value.items()}
        if isinstance(value, list):
            return [with_ids(item, key) for item in value]
        # A GameObject property that holds a prefab still has only its path, and so do a mesh's materials.
        has_id = isinstance(value, str) and value in guids and key not in ("prefab", "Materials")
        return {"Id": guids[value], "Path": value} if has_id else value

    for path, guid in zip(assets, guids.values(), strict=True):
        path.with_name(f"{path.name.lower()}.meta").write_bytes(json.dumps({"guid": guid}, indent=2).encode())
        if path.suffix in (".scene", ".prefab"):
            data, blobs = with_ids(json.loads(path.read_bytes())), path.with_name(f"{path.name.lower()}_d")
            if "SceneProperties" in data and not blobs.exists():
                clutter = {"Storage": {"$blob": sbox_guid("clutter"), "$refs": []}}
                data["SceneProperties"]["GameObjectSystems"] = {"Sandbox.Clutter.ClutterGridSystem": clutter}
                blobs.write_bytes(blob_file({sbox_guid("clutter"): struct.pack("<ii", 1, 0)}))
            path.write_bytes(json.dumps(data, indent=2, ensure_ascii=False).encode())
    return Path(root)


def newest_sbox_project(folder):
    return saved_today(sbox_project(folder))
