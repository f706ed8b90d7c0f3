"""What a scene looks like, as items for the renderer."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

from scenewright.frozen import frozen
from scenewright.scene.protocols import Scene

if TYPE_CHECKING:
    from scenewright.render.camera import Camera
    from scenewright.render.items import Array, Environment, Gradient, Item, Light


@frozen
class Gap:
    """Something that is not drawn as the engine would draw it."""

    kind: str
    """What the caption counts it among, such as `particle systems`."""
    cause: str = ""
    unsized: bool = False
    """Whether the size of its stand-in is a guess."""


@frozen
class GameCamera:
    id: str
    """Its object's."""
    camera: "Camera"
    rank: tuple[bool, bool, float]
    """Whether it is on, whether it is the main one, and its priority. The highest is the default."""
    background: "Gradient | None" = None
    """None for the scene's sky."""
    hidden: frozenset[str] = frozenset()
    """The objects that it leaves out."""
    layers: int = -1
    """A bit for each `Item.layer` that it shows."""


@frozen
class ClipPose:
    """An object posed by an animation clip."""

    target: str
    clip: str
    time: float


@dataclass(slots=True)
class Stage:
    axes: "Array"
    """Rows: the engine's right, up and forward."""
    metre: float
    """In the engine's units."""
    environment: "Environment"
    items: "list[Item]" = field(default_factory=list)
    lights: "list[Light]" = field(default_factory=list)
    cameras: list[GameCamera] = field(default_factory=list)
    gaps: list[tuple[str, Gap]] = field(default_factory=list)
    """Each with its object's id."""
    worlds: "dict[str, Array]" = field(default_factory=dict)
    """The matrix of every object that is shown."""


class Drawing(Protocol):
    def stage(
        self,
        scene: Scene,
        screen: tuple[int, int],
        shown: str | None = None,
        pose: ClipPose | None = None,
        only: set[str] | None = None,
    ) -> Stage:
        """A scene's active objects, with its UI laid out for a screen. `shown` counts as active, with all above it.

        Of a scene that wraps the engine's own, as one that is playing may, each local pose is asked afresh.
        With `only`, other objects and all below them are not even read.
        """

    def asset_stage(self, path: str, screen: tuple[int, int]) -> Stage:
        """A prefab, model, material or image alone."""
