"""A recorded run of play mode: its outline for the page, and a scene as it was at one of its frames."""

from array import array
from base64 import b64decode
from collections.abc import Iterator
from typing import Any

from scenewright.editor.editor import Editor
from scenewright.features.results import Keys
from scenewright.scene.protocols import Scene
from scenewright.values import Pose, Rotation, Vector3


def outline(editor: Editor, run: Keys) -> Keys:
    scene = editor.scene_at(run["scene"]).raw

    def named(id: str) -> Keys:
        return {"id": id, "name": scene.object(id).name} if scene.owner(id) else {"name": "an object that is gone"}

    return {
        **{key: run[key] for key in ("scene", "wasEdited", "contactCount")},
        "times": [frame["time"] for frame in run["frames"]],
        "contacts": [each | {"objects": list(map(named, each["ids"]))} for each in run["contacts"]],
    }


class SceneAtFrame:
    """A scene, but for the poses that play gave its objects."""

    def __init__(self, scene: Scene, run: Keys, number: int) -> None:
        frame = run["frames"][min(number, len(run["frames"]) - 1)]
        self._scene = scene
        self._bodies = {id: (Vector3(*row[:3]), Rotation(*row[3:])) for id, row in _rows(run, frame["bodies"], 7)}
        self._driven = {
            id: Pose(Vector3(*row[:3]), Rotation(*row[3:7]), Vector3(*row[7:]))
            for id, row in _rows(run, frame["driven"], 10)
        }

    def __getattr__(self, name: str) -> Any:
        return getattr(self._scene, name)

    def pose(self, id: str, *, world: bool = False) -> Pose:
        local = self._driven.get(id) or self._scene.pose(id)
        if not world and id not in self._bodies:
            return local
        parent = self._scene.parent(id)
        above = self.pose(parent, world=True) if parent else Pose()
        if id in self._bodies:
            (position, rotation), back = self._bodies[id], above.rotation.inverse
            offset = zip(back * (position - above.position), above.scale, strict=True)
            local = Pose(Vector3(*(axis / (scale or 1) for axis, scale in offset)), back * rotation, local.scale)
        if not world:
            return local
        position = above.placed(local.position)
        return Pose(position, above.rotation * local.rotation.normalized, above.scale * local.scale)


def _rows(run: Keys, part: tuple[int, str], width: int) -> Iterator[tuple[str, list[float]]]:
    cast, packed = part
    numbers = array("f", b64decode(packed)).tolist()
    return ((id, numbers[at * width : (at + 1) * width]) for at, id in enumerate(run["casts"][cast]))
