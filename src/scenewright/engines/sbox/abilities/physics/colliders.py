"""The `Colliders` ability: s&box's collider components as shapes."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, final

from scenewright.engines.sbox.engine import SboxEngine
from scenewright.errors import ToolError
from scenewright.scene.abilities.colliders import Collider, Colliders
from scenewright.scene.protocols import Scene
from scenewright.values import Json, Vector3

if TYPE_CHECKING:
    from scenewright.engines.sbox.abilities.drawing.asset_cache import AssetCache

_TYPES = (
    *("BoxCollider", "SphereCollider", "CapsuleCollider", "PlaneCollider", "HullCollider", "ModelCollider"),
    *("MeshComponent", "Prop", "CharacterController", "PlayerController"),
)


@final
class SboxColliders(Colliders):
    def __init__(self, engine: SboxEngine) -> None:
        self._project = engine.project
        self._library: AssetCache | None = None

    def of(self, scene: Scene, id: str) -> Sequence[Collider]:
        tree = self._project.library.tree(scene.path)
        node = tree[id]
        found = [
            each for each in node.components if each.current_type in _TYPES and each.data.get("__enabled") is not False
        ]
        # A Prop makes its own collider when it has none.
        if any(each.current_type == "ModelCollider" for each in node.components):
            found = [each for each in found if each.current_type != "Prop"]
        if not found:
            return []
        from scenewright.engines.sbox.abilities.drawing.asset_cache import AssetCache  # It loads numpy.
        from scenewright.engines.sbox.abilities.physics.collision import model_of, shapes_of

        library = self._library = self._library or AssetCache(self._project)
        library.refresh()
        scale, colliders = scene.pose(id, world=True).scale, []
        for each in found:
            try:
                shapes, gap = shapes_of(library, tree, each, scale), None
            except ToolError as error:
                shapes, gap = [], str(error)
            is_trigger, is_unreadable = each.data.get("IsTrigger") is True, bool(gap and model_of(library, each))
            colliders.append(
                Collider(each.id, each.current_type, shapes, is_trigger, gap=gap, is_unreadable=is_unreadable)
            )
        return colliders

    def box_type(self, *, flat: bool) -> str:
        return "BoxCollider"

    def fitting(self, type: str, center: Vector3, size: Vector3) -> Mapping[str, Json] | None:
        *across, length = sorted(size)
        if type == "BoxCollider":
            return {"Center": center, "Scale": size}
        if type == "SphereCollider":
            return {"Center": center, "Radius": length / 2}
        if type == "CapsuleCollider":
            longest = [*size].index(length)
            reach = Vector3(*((length - across[1]) / 2 * (axis == longest) for axis in range(3)))
            return {"Start": center - reach, "End": center + reach, "Radius": across[1] / 2}
        return None
