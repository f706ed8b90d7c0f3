"""An OBJ file as a `Model`: one top-level node for each `g` group that has faces.

`o` does not start a node, as it does not in Unity, which calls faces outside any group "default".
"""

import re
from dataclasses import dataclass, field
from itertools import chain

from scenewright.formats.faults import Corrupt
from scenewright.formats.models.model import Material, Model, Node
from scenewright.regexes import regex

_NAMING = regex(rb"\n[ \t]*+(g|usemtl|mtllib)(?!\S)([^\n]*)")
_FACE = regex(rb"\n[ \t]*+f[ \t]")
_VERTEX = regex(rb"\n[ \t]*+v[ \t]")


@dataclass
class Run:
    """A span of the file whose faces share a group and a material."""

    start: int
    end: int
    node: int
    slot: int


@dataclass
class Outline:
    text: bytes
    groups: dict[str, dict[str, int]] = field(default_factory=dict)
    """Each group's slots, by material name; "" is no material."""
    runs: list[Run] = field(default_factory=list)
    libraries: list[str] = field(default_factory=list)


def statements(data: bytes) -> bytes:
    """The file with one statement to a line, and a line feed before each."""
    if b"\0" in data.rstrip(b"\0"):
        raise Corrupt("it is not ASCII or UTF-8 text")
    lines = data.removeprefix(b"\xef\xbb\xbf").rstrip(b"\0").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return b"\n" + re.sub(rb"(?m)^[ \t]*+#.*", b"", lines).replace(b"\\\n", b" ")


def outline(data: bytes) -> Outline:
    found = Outline(statements(data))
    if not _VERTEX.search(found.text):
        raise Corrupt("it has no vertices")
    nodes: dict[str, int] = {}
    group, material, start = "default", "", 0
    for naming in chain(_NAMING.finditer(found.text), [None]):
        end = naming.start() if naming else len(found.text)
        if _FACE.search(found.text, start, end):
            slots = found.groups.setdefault(group, {})
            node, slot = nodes.setdefault(group, len(nodes)), slots.setdefault(material, len(slots))
            found.runs.append(Run(start, end, node, slot))
        if naming:
            start, name = end, naming[2].decode(errors="replace").strip()
            if naming[1] == b"g":
                group = name or "default"
            elif naming[1] == b"usemtl":
                material = name
            elif name:
                found.libraries += re.split(r"(?i)(?<=\.mtl)\s+", name.replace("\\", "/"))
    return found


def obj_model(data: bytes) -> Model:
    found = outline(data)
    materials = {name: index for index, name in enumerate(dict.fromkeys(chain(*found.groups.values())))}
    return Model(
        nodes=tuple(
            Node(
                group,
                None,
                "mesh",
                materials=tuple(materials[name] for name in slots),
                used_slots=tuple(slots.values()),
            )
            for group, slots in found.groups.items()
        ),
        materials=tuple(Material(name) for name in materials),
        material_libraries=tuple(dict.fromkeys(found.libraries)),
    )
