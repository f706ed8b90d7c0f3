"""The meshes that the editor's mapping tools save: as JSON in older files, as binary sections in newer ones."""

import base64
import struct
import zlib
from collections.abc import Mapping

import numpy as np

from scenewright.engines.sbox.abilities.drawing.asset_cache import AssetCache
from scenewright.engines.sbox.abilities.field_reading import listed, members, number, numbers
from scenewright.engines.sbox.hierarchy.nodes import Node
from scenewright.engines.sbox.hierarchy.tree import Tree
from scenewright.features.viewing.sources import remembered
from scenewright.formats.faults import Corrupt, Unsupported, reading
from scenewright.formats.models.mesh import Mesh, within
from scenewright.formats.polygons import triangulate
from scenewright.render.items import Array
from scenewright.values import Json

_MOST_BYTES = 64 << 20
_GZIP = 31
_NAME = "A MeshComponent's Mesh"
_SECTIONS_VERSION = 1


def polygon_mesh(library: AssetCache, tree: Tree, component: Node) -> Mesh:
    saved = members(component.data.get("Mesh"))
    data = saved.get("Data")
    if isinstance(data, dict):
        return _from_sections(library, library.blob(tree, component, str(data.get("$blob"))))
    with reading(str(data or saved.get("Topology")).encode(errors="replace"), _NAME, "mesh"):
        return _from_sections(library, _decoded(data)) if data else _from_json(saved)


def _from_json(saved: Mapping[str, Json]) -> Mesh:
    try:
        topology = zlib.decompressobj(_GZIP).decompress(_decoded(saved.get("Topology")), _MOST_BYTES)
    except zlib.error:
        raise Corrupt("its topology cannot be decoded") from None
    return _mesh(
        topology,
        np.array([numbers(each, 0, 0, 0) for each in listed(saved.get("Positions"))]),
        np.array([numbers(each, 0, 0) for each in listed(saved.get("TextureCoord"))]),
        np.array([number(each, 0) for each in listed(saved.get("MaterialIndex"))]),
    )


def _decoded(text: Json) -> bytes:
    try:
        return base64.b64decode(str(text))
    except ValueError:
        raise Corrupt("its data cannot be decoded") from None


@remembered
def _from_sections(_library: AssetCache, content: bytes) -> Mesh:
    """A version, a count, and that many pairs of a name and bytes, each after its length."""
    with reading(content, _NAME, "mesh"):
        try:
            (version, count), at, parts = struct.unpack_from("<ii", content), 8, []
            if version != _SECTIONS_VERSION:
                raise Unsupported(f"it is saved in version {version} of its form, and only version 1 is read")
            for _ in range(2 * count):
                (size,) = struct.unpack_from("<I", content, at)
                parts.append(content[at + 4 : (at := at + 4 + size)])
            if at > len(content):
                raise Corrupt("it is cut short")
            sections = dict(zip(parts[::2], parts[1::2], strict=True))
            return _mesh(
                sections.get(b"topology", b""),
                np.frombuffer(sections.get(b"positions", b""), "<f4"),
                np.frombuffer(sections.get(b"texcoord", b""), "<f4"),
                np.frombuffer(sections.get(b"materialindex", b""), "<i4"),
            )
        except (struct.error, ValueError):
            raise Corrupt("its sections do not fit their sizes") from None


def _mesh(topology: bytes, positions: Array, uvs: Array, materials: Array) -> Mesh:
    """There is a position for each vertex, a texture coordinate for each half edge and a material for each face."""
    vertex_of, next_of, first_edges = _half_edges(topology)
    edges: list[int] = []
    sizes, faces = [], []
    for face, first in enumerate(first_edges):
        start, edge = len(edges), first
        while edge >= 0 and (len(edges) == start or edge != first):
            if edge >= len(next_of) or len(edges) >= len(next_of):
                raise Corrupt("the edges of a face do not close")
            edges.append(edge)
            edge = next_of[edge]
        if len(edges) > start:
            sizes.append(len(edges) - start)
            faces.append(face)
    positions, pairs = positions.astype(float).reshape(-1, 3), np.nan_to_num(uvs).astype(np.float32).reshape(-1, 2)
    if not np.isfinite(positions).all():
        raise Corrupt("a position is no number")
    vertices = within(np.array([vertex_of[edge] for edge in edges], np.int32), len(positions), "vertices")
    corners, polygons = triangulate(positions[vertices], np.array(sizes, np.int64))
    slots = np.concatenate([materials.clip(0, 1e6), np.zeros(len(first_edges))]).astype(np.int32)
    return Mesh(
        positions.astype(np.float32),
        vertices[corners],
        None,
        pairs[edges][corners] * np.array([1, -1], np.float32) if len(pairs) == len(next_of) else None,
        slots[faces][polygons],
    )


def _half_edges(topology: bytes) -> tuple[list[int], list[int], list[int]]:
    """Each half edge's vertex and next edge, and each face's first edge."""
    try:
        data = np.frombuffer(topology, "<i4")
        vertices, edges, faces = data[:3].tolist()
        half_edges = data[3 + vertices : 3 + vertices + 4 * edges].reshape(edges, 4)
    except ValueError:
        raise Corrupt("its topology cannot be decoded") from None
    return half_edges[:, 0].tolist(), half_edges[:, 2].tolist(), data[3 + vertices + 4 * edges :][:faces].tolist()
