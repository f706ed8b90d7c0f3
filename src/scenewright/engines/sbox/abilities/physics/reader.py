"""Rigid bodies, props and surfaces."""

from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from typing import cast

from scenewright.engines.sbox import catalogue
from scenewright.engines.sbox.abilities.field_reading import members, number, numbers
from scenewright.engines.sbox.abilities.physics.joints import JOINTS, joint_of
from scenewright.engines.sbox.abilities.physics.rules import METRE, TagRules, rules_of
from scenewright.engines.sbox.documents.document import JsonDocument
from scenewright.engines.sbox.engine import SboxEngine
from scenewright.engines.sbox.hierarchy.nodes import Node
from scenewright.engines.sbox.values.scalars import tags_in
from scenewright.errors import ToolError
from scenewright.physics.model import Body, Frozen, Joint, Material
from scenewright.scene.abilities.bodies import Omission, Relation, Script, Traits
from scenewright.scene.abilities.colliders import Collider, Colliders
from scenewright.scene.protocols import Scene
from scenewright.values import Json, Vector3

_DEFAULT_SURFACE = {"Friction": 0.8, "Elasticity": 0.05, "Density": 2000}
_UNREAD_GROUND = {
    "MapInstance": "A map is compiled, so nothing in it collides.",
    "Terrain": "A terrain's heights are not read, so it does not collide.",
}
_NOT_SIMULATED = {
    **_UNREAD_GROUND,
    "ModelPhysics": "A ragdoll is not simulated.",
    "NavMeshAgent": "A NavMeshAgent is not simulated.",
    "ParticleEffect": "Particles are not simulated.",
    "CharacterController": "Only scripts move it, so it stands still as a capsule.",
}


class SboxReader:
    def __init__(self, engine: SboxEngine, scene: Scene) -> None:
        self._engine, self._project, self._scene = engine, engine.project, scene
        self._tree = self._project.library.tree(scene.path)
        self._tags = TagRules(self._project)
        self.rules = rules_of(self._project, members(self._tree.file.data.get("SceneProperties")))

    def read(self, id: str) -> Iterator[Body | Joint | Omission | Script]:
        enabled = [each for each in self._tree[id].components if each.data.get("__enabled") is not False]
        by_type = {each.current_type: each for each in reversed(enabled)}
        if rigid := by_type.get("Rigidbody"):
            yield self._body(id, rigid.data, by_type.get("PlayerController"))
        elif player := by_type.get("PlayerController"):
            yield self._body(id, {}, player)
        elif "CharacterController" in by_type:
            yield Body(id, "kinematic")
        elif (prop := by_type.get("Prop")) and prop.data.get("IsStatic") is not True and self._has_shapes(id):
            yield self._body(id, prop.data, None)  # A prop makes its own, if its model has physics.
        for each in enabled:
            if each.current_type in JOINTS:
                yield from joint_of(self._tree, each)
            elif each.current_type in _NOT_SIMULATED:
                yield Omission(each.id, _NOT_SIMULATED[each.current_type], each.current_type in _UNREAD_GROUND)
            elif each.current_type.endswith("Joint"):
                yield Omission(each.id, "Of joints, only fixed and hinge joints are simulated.")
            elif not (
                each.current_type != each.type
                or catalogue.saved_as(each.full_type)
                or each.full_type.startswith("Sandbox.")
            ):
                yield Script(each.full_type)

    def _has_shapes(self, id: str) -> bool:
        colliders = self._engine.ability(Colliders)
        return colliders is not None and any(each.shapes for each in colliders.of(self._scene, id))

    def _body(self, id: str, data: Mapping[str, Json], player: Node | None) -> Body:
        def locked(*names: str) -> Frozen:
            x, y, z = (members(data.get("Locking")).get(name) is True for name in names)
            return x, y, z

        mass = number(player.data.get("BodyMass"), 500) if player else number(data.get("MassOverride"), 0)
        center = Vector3(*numbers(data.get("MassCenterOverride"), 0, 0, 0).tolist())
        return Body(
            id,
            "kinematic" if data.get("MotionEnabled") is False else "dynamic",
            mass=min(mass, 1e9) if mass > 0 else None,
            center_of_mass=center if data.get("OverrideMassCenter") is True else None,
            linear_damping=max(number(data.get("LinearDamping"), 0), 0),
            angular_damping=max(number(data.get("AngularDamping"), 0), 0),
            gravity_scale=0 if data.get("Gravity") is False else number(data.get("GravityScale"), 1),
            frozen_position=locked("X", "Y", "Z"),
            frozen_rotation=(True, True, True) if player else locked("Roll", "Pitch", "Yaw"),
            continuous=True,
            asleep=data.get("StartAsleep") is True,
        )

    def traits(self, id: str, collider: Collider) -> Traits:
        data = self._tree[collider.id].data if collider.id != id else {}
        surface = self._surface(self._project.assets.named_by(data.get("Surface")))
        friction, bounce = (
            max(number(data.get(name), number(surface[name], 0)), 0) for name in ("Friction", "Elasticity")
        )
        material = Material(friction, min(bounce, 1), density=max(number(surface["Density"], 2000), 1) / METRE**3)
        tags = {tag for each in self._tree[id].lineage() for tag in tags_in(each.data.get("Tags"))}
        return Traits(material, tuple(sorted(self._tags.known.intersection(map(str.lower, tags)))))

    def _surface(self, reference: str | None) -> Mapping[str, Json]:
        """One that ships with the engine cannot be read, and counts as the default."""
        with suppress(ToolError):
            if reference and (path := self._project.assets.resolve(reference)):
                return {**_DEFAULT_SURFACE, **members(self._project.files.load(path, JsonDocument).data)}
        return _DEFAULT_SURFACE

    def relation(self, first: Hashable, second: Hashable, is_2d: bool) -> Relation:
        return self._tags.deciding(cast(tuple[str, ...], first), cast(tuple[str, ...], second))[0]

    def why_apart(self, first: Hashable, second: Hashable) -> str:
        relation, *tags = self._tags.deciding(cast(tuple[str, ...], first), cast(tuple[str, ...], second))
        return (
            f"the project's collision rule for {' and '.join(tag or 'no tag' for tag in tags)} is {relation.title()}."
        )
