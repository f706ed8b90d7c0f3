"""Walking a scene of any engine into a plan for the solvers."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from scenewright.frozen import frozen
from scenewright.physics.frames import placed, relative
from scenewright.physics.model import ORIGIN, Body, BodyPart, Group, Joint, Key, Plan
from scenewright.physics.shapes import Outline, Shape, Surface
from scenewright.physics.simulation import Simulation
from scenewright.scene.abilities.bodies import Bodies, Omission, Script
from scenewright.scene.abilities.colliders import Collider, Colliders
from scenewright.scene.protocols import Engine, Scene
from scenewright.values import Pose, Vector3

_MOST_GROUPS = 32
FARTHEST = 1e9
_CONCAVE = (
    "A concave mesh cannot collide as a trigger or as part of a dynamic body, so it collides with nothing. Make it "
    "convex, or use boxes, spheres and capsules."
)
_DEGENERATE = "Its shape has no size, or none that the solver can use, so it collides with nothing."
_FLAT = "It has no thickness, so a very thin box stands in for it."
HELD = "Its shape cannot be read, so its body is held still. Add a BoxCollider while playing to let it move."
_OUT_OF_RANGE = "Its position or size is not a number, or is past a billion units, so it is left out."


@frozen
class PartInfo:
    """What is known of a part besides its shapes."""

    owner: str
    body: Body
    part: BodyPart
    type: str
    category: Hashable


class _Ancestry(NamedTuple):
    rigid: Mapping[bool, Body]
    """The nearest rigid body, by whether it is 2D."""
    carrier: Key | None = None
    loose: Body | None = None


def _is_sound(numbers: Iterable[float]) -> bool:
    return all(abs(each) < FARTHEST for each in numbers)


def _is_sound_shape(shape: Shape) -> bool:
    if isinstance(shape, Surface | Outline):
        return bool((np.abs(shape.points) < FARTHEST).all())
    members = (getattr(shape, name) for name in shape.__match_args__)
    return all(_is_sound([each] if isinstance(each, int | float) else each) for each in members)


class Assembly:
    def __init__(
        self,
        engine: Engine,
        scene: Scene,
        loose: Mapping[str, Body] | None = None,
        stand_ins: Mapping[str, Collider] | None = None,
    ) -> None:
        """With `loose`, those bodies stand for their objects and all below them, and nothing else moves.

        `stand_ins` are more colliders, by object. Each has its object's id.
        """
        bodies, colliders = engine.ability(Bodies), engine.ability(Colliders)
        assert bodies is not None and colliders is not None
        self._scene, self._colliders, self._loose = scene, colliders, loose
        self._stand_ins = stand_ins or {}
        self.reader = bodies.reader(scene)
        self.bodies: dict[Key, Body] = {}
        self.pieces: dict[str, PartInfo] = {}
        self.omissions: list[Omission] = []
        self.held: set[Key] = set()
        """The dynamic bodies that are kept still, because they would fall through what they rest on in the engine."""
        self.scripts: dict[str, None] = {}
        self.holders: dict[Key, Body] = {}
        """The body that each object is, or is part of."""
        self._joints: list[Joint] = []
        self._unreadable: dict[str, Body] = {}
        """The objects with a solid collider that cannot be read, and their bodies."""
        self._hollow: dict[Hashable, list[PartInfo]] = {}
        pending = [(id, _Ancestry({})) for id in reversed(scene.children(None))]
        while pending:
            id, above = pending.pop()
            info = scene.object(id)
            if info.active:
                self.omissions += [Omission(id, info.gap, is_obstacle=True)] if info.gap else []
                below = self._visit(id, above)
                pending += [(child, below) for child in reversed(scene.children(id))]
        self._hollow_out()
        self._hold_unreadable()
        groups = {is_2d: self._groups(is_2d) for is_2d in (False, True)}
        self.plan = Plan(self.reader.rules, list(self.bodies.values()), list(self._joined()), groups)

    @property
    def shapeless(self) -> list[Omission]:
        return [each for each in self.omissions if each.is_obstacle]

    def load_into(self, simulation: Simulation) -> float:
        """Load the plan. Returns the least height of any solid collider that does not fall."""
        loaded = simulation.load(self.plan)
        self.omissions += [Omission(id, _FLAT) for id in loaded.flat]
        for id in loaded.degenerate:
            self._leave_out(Omission(id, _DEGENERATE))
            piece = self.pieces.pop(id)
            piece.body.parts.remove(piece.part)
        return loaded.lowest

    def _visit(self, id: str, above: _Ancestry) -> _Ancestry:
        own: list[Body] = []
        for found in self.reader.read(id):
            if isinstance(found, Script):
                self.scripts[found.type] = None
            elif isinstance(found, Omission):
                self.omissions.append(found)
            elif self._loose is None and isinstance(found, Body):
                own.append(found)
            elif self._loose is None and isinstance(found, Joint):
                self._joints.append(found)
        if self._loose and id in self._loose:
            own, above = [self._loose[id]], _Ancestry({}, loose=self._loose[id])
        colliders = [*self._colliders.of(self._scene, id), *([self._stand_ins[id]] if id in self._stand_ins else [])]
        if own or colliders:
            world = self._scene.pose(id, world=True)
            if not _is_sound((*world.position, *world.rotation)):
                self.omissions.append(Omission(id, _OUT_OF_RANGE))
                return above
            pose = Pose(world.position, world.rotation.normalized)
            for body in own:
                body.pose, body.carrier = pose, None if body.kind == "dynamic" else above.carrier
                self.bodies[body.key] = body
                carrier = body.key if body.kind == "dynamic" else above.carrier
                above = _Ancestry({**above.rigid, body.is_2d: body}, carrier, above.loose)
            for collider in colliders:
                self._add(id, pose, collider, above)
        for is_2d in (False, True):
            if holder := self.bodies.get((id, is_2d)) or above.rigid.get(is_2d):
                self.holders[id, is_2d] = holder
        return above

    def _add(self, id: str, pose: Pose, collider: Collider, above: _Ancestry) -> None:
        traits = Omission(collider.id, collider.gap) if collider.gap else self.reader.traits(id, collider)
        if isinstance(traits, Omission):
            self._leave_out(traits)
            if collider.is_unreadable and not collider.is_trigger and (rigid := above.rigid.get(collider.is_2d)):
                self._unreadable[id] = rigid
            return
        if above.loose and (collider.is_trigger or collider.is_2d != above.loose.is_2d):
            return
        rigid, shapes = above.rigid.get(collider.is_2d), list(collider.shapes)
        body = rigid if rigid and rigid.kind == "dynamic" else None
        if not all(map(_is_sound_shape, shapes)):
            self._leave_out(Omission(collider.id, _OUT_OF_RANGE))
            return
        if above.loose:
            shapes = [replace(each, convex=True) if isinstance(each, Surface) else each for each in shapes]
        elif (body or collider.is_trigger) and any(isinstance(each, Surface) and not each.convex for each in shapes):
            self._leave_out(Omission(collider.id, _CONCAVE))
            shapes = [each for each in shapes if not isinstance(each, Surface) or each.convex]
        if not shapes:
            return
        if body is None:
            # Each object on its own, so that an animation can move it.
            alone = Body(id, "kinematic" if rigid and rigid.kind == "kinematic" else "static", collider.is_2d, pose)
            alone.carrier = above.carrier
            if rigid:
                alone.whole, alone.senses = rigid.id, rigid.senses
            body = self.bodies.setdefault(alone.key, alone)
        local = ORIGIN if body.id == id else relative(body.pose, pose)
        one_way = pose.rotation * traits.one_way if isinstance(traits.one_way, Vector3) else None
        part = BodyPart(collider.id, shapes, traits.material, local, collider.is_trigger, one_way=one_way)
        body.parts.append(part)
        self.pieces[collider.id] = PartInfo(id, body, part, collider.type, traits.category)
        if traits.hollow_in is not None and self._loose is None:
            self._hollow.setdefault(traits.hollow_in, []).append(self.pieces[collider.id])

    def _hollow_out(self) -> None:
        for pieces in self._hollow.values():
            from scenewright.physics.regions import hollowed  # It loads Shapely.

            members = [(placed(each.body.pose, each.part.pose), each.part.shapes) for each in pieces]
            for piece, shapes in zip(pieces, hollowed(members), strict=True):
                piece.part.shapes = shapes

    def _leave_out(self, omission: Omission) -> None:
        self.omissions.append(omission._replace(is_obstacle=True))

    def _hold_unreadable(self) -> None:
        """Another collider on the same object stands in for one that cannot be read. One on a child does not."""
        solid = {piece.owner for piece in self.pieces.values() if not piece.part.is_trigger}
        for id, body in self._unreadable.items():
            if self._loose is None and body.kind == "dynamic" and id not in solid:
                body.kind = "kinematic"
                self.held.add(body.key)
                self.omissions.append(Omission(id, HELD))
        for body in self.bodies.values():
            body.carrier = None if body.carrier in self.held else body.carrier

    def _groups(self, is_2d: bool) -> list[Group]:
        """Categories that collide alike share one of the solver's bits."""
        pieces = [piece for piece in self.pieces.values() if piece.body.is_2d == is_2d]
        categories = list(dict.fromkeys(piece.category for piece in pieces))
        rows = {one: tuple(self.reader.relation(one, other, is_2d) for other in categories) for one in categories}
        alike = list(dict.fromkeys(rows.values()))
        bits = {category: alike.index(row) for category, row in rows.items()}
        for piece in pieces:
            piece.part.group = bits[piece.category] if bits[piece.category] < _MOST_GROUPS else 0
            if bits[piece.category] >= _MOST_GROUPS:
                reason = f"The scene has more than {_MOST_GROUPS} sets of collision rules, and its own are not applied."
                self.omissions.append(Omission(piece.part.id, reason))

        def mask(row: tuple[str, ...], *relations: str) -> int:
            found = {bits[category] for category, each in zip(categories, row, strict=True) if each in relations}
            return sum(1 << bit for bit in found if bit < _MOST_GROUPS)

        return [Group(mask(row, "collide", "trigger"), mask(row, "collide")) for row in alike[:_MOST_GROUPS]]

    def _joined(self) -> Iterator[Joint]:
        for joint in self._joints:
            body, other = self.holders.get(joint.body), self.holders.get(joint.other) if joint.other else None
            if body is other or body is None:
                self.omissions.append(Omission(joint.id, "It has no two different bodies to join."))
            elif not _is_sound(each for frame in (joint.frame, joint.other_frame) for each in frame.position):
                self.omissions.append(Omission(joint.id, _OUT_OF_RANGE))
            elif "dynamic" in (body.kind, other and other.kind):
                frames = relative(body.pose, joint.frame), relative(other.pose if other else ORIGIN, joint.other_frame)
                yield replace(
                    joint, body=body.key, other=other.key if other else None, frame=frames[0], other_frame=frames[1]
                )

    def is_trigger(self, first: PartInfo, second: PartInfo) -> bool:
        """Whether two parts that touch pass through each other."""
        if first.part.is_trigger or second.part.is_trigger:
            return True
        return not self.plan.groups[first.body.is_2d][first.part.group].blocks >> second.part.group & 1
