"""Fixed and hinge joints, in 3D and 2D."""

import math
from collections.abc import Iterator

from scenewright.engines.unity import poses
from scenewright.engines.unity.drawing.saved import Fields
from scenewright.engines.unity.hierarchy.links import Key, Link
from scenewright.engines.unity.scene import UnityScene
from scenewright.physics.frames import facing
from scenewright.physics.model import Joint
from scenewright.scene.abilities.bodies import Omission
from scenewright.values import Pose, Vector3

JOINTS = ("FixedJoint", "HingeJoint", "FixedJoint2D", "HingeJoint2D")


def point(fields: Fields, name: str, *default: float) -> Vector3:
    return Vector3(*fields.vector(name, *(default or (0, 0, 0))).tolist())


def joint_of(scene: UnityScene, owner: Key, name: str, fields: Fields) -> Iterator[Joint | Omission]:
    view, id, is_2d = scene.view, scene.ids.of(fields.key), name.endswith("2D")
    link = fields.raw("m_ConnectedRigidBody" if is_2d else "m_ConnectedBody")
    other = view.owner(link.key) if isinstance(link, Link) and view.exists(link.key) else None
    own, others = poses.world_pose(view, owner), Pose() if other is None else poses.world_pose(view, other)
    turn = own.rotation.normalized * facing(point(fields, "m_Axis", 1, 0, 0))
    frame = Pose(_in_world(own, point(fields, "m_Anchor")), turn)
    is_automatic = fields.number("m_AutoConfigureConnectedAnchor", 1) != 0
    joint = Joint(
        id,
        "fixed" if name.startswith("Fixed") else "hinge",
        (scene.ids.of(owner), is_2d),
        None if other is None else (scene.ids.of(other), is_2d),
        frame,
        frame if is_automatic else Pose(_in_world(others, point(fields, "m_ConnectedAnchor")), turn),
        is_automatic,
        fields.number("m_EnableCollision") != 0,
    )

    def radians(path: str) -> float:
        # A 2D joint counts its angles clockwise.
        return math.radians(fields.number(path)) * (-1 if is_2d else 1)

    if fields.number("m_UseLimits"):
        names = (
            ("m_AngleLimits.m_LowerAngle", "m_AngleLimits.m_UpperAngle") if is_2d else ("m_Limits.min", "m_Limits.max")
        )
        low, high = sorted(map(radians, names))
        joint.limits = low, high
    if fields.number("m_UseMotor"):
        speed, force = ("m_MotorSpeed", "m_MaximumMotorForce") if is_2d else ("targetVelocity", "force")
        joint.motor = radians(f"m_Motor.{speed}"), max(fields.number(f"m_Motor.{force}", 1e30), 0)
    if fields.number("m_UseSpring"):
        stiffness, damping = (max(fields.number(f"m_Spring.{each}"), 0) for each in ("spring", "damper"))
        joint.spring = radians("m_Spring.targetPosition"), stiffness, damping
    yield joint
    if min(fields.number("m_BreakForce", math.inf), fields.number("m_BreakTorque", math.inf)) < 1e30:
        yield Omission(id, "It holds, but never breaks.")


def _in_world(pose: Pose, local: Vector3) -> Vector3:
    return pose.position + pose.rotation.normalized * (local * pose.scale)
