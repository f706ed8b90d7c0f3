"""What a 3D model file holds apart from its geometry, in the file's own units, axes and order."""

from dataclasses import field
from typing import Literal

from scenewright.formats.models.node_transform import NodeTransform
from scenewright.frozen import frozen
from scenewright.values.rotation import Pose

NodeKind = Literal["empty", "mesh", "bone", "camera", "light", "lod_group", "other"]
LampKind = Literal["point", "directional", "spot", "area"]
Rgb = tuple[float, float, float]


@frozen
class Lamp:
    kind: LampKind
    color: Rgb
    intensity: float
    spot_angle: float


@frozen
class Lens:
    angle: float
    """The vertical field of view, in degrees."""
    near: float
    far: float


@frozen
class Node:
    name: str
    parent: int | None
    """An earlier index into `Model.nodes`, or None at the top level."""
    kind: NodeKind
    transform: NodeTransform = field(default_factory=NodeTransform)
    geometric: Pose = field(default_factory=Pose)
    """Moves this node's mesh, but not its children."""
    materials: tuple[int, ...] = ()
    """For each material slot, an index into `Model.materials`."""
    visible: bool = True
    bones: tuple[int, ...] = ()
    """The nodes that move its mesh, in the order of the mesh's clusters."""
    blend_shapes: tuple[str, ...] = ()
    used_slots: tuple[int, ...] = (0,)
    """The material slots that have faces, in the order of their first ones."""
    geometry: int | None = None
    """The first node that has the same polygons, where the format can share them."""
    first_frame: NodeTransform | None = None
    """Where the first take starts it, if that moves it."""
    lamp: Lamp | None = None
    lens: Lens | None = None


@frozen
class Texture:
    use: str
    """The material property that it feeds, by its FBX name: DiffuseColor, NormalMap, Maya|baseColor..."""
    file: str
    """As the exporter wrote it, with forward slashes. It is often a path on the artist's machine."""


@frozen
class Material:
    name: str
    color: Rgb = (0.8, 0.8, 0.8)
    opacity: float = 1
    emission: Rgb = (0, 0, 0)
    textures: tuple[Texture, ...] = ()


@frozen
class Take:
    """An animation stack. Times are in seconds."""

    name: str
    start: float
    stop: float

    @property
    def length(self) -> float:
        return self.stop - self.start


@frozen
class Model:
    nodes: tuple[Node, ...]
    """Depth first, with siblings in the file's order."""
    materials: tuple[Material, ...] = ()
    takes: tuple[Take, ...] = ()
    frame_rate: float | None = None
    metres_per_unit: float = 1
    axes: tuple[str, str, str] = ("+x", "+y", "+z")
    """Which way is right, up and front."""
    material_libraries: tuple[str, ...] = ()
    """The .mtl files, relative to an OBJ, that describe its materials: the OBJ itself only names them."""
