"""The scene in which the self-test works, and the calls that it makes there."""

import secrets
from collections.abc import Callable
from operator import methodcaller
from typing import Any

from scenewright.cli.link.report import Skipped
from scenewright.editor.editor import Editor
from scenewright.errors import ToolError
from scenewright.scene.abilities.live import Linking, Live
from scenewright.values import Json

_COMPARED = {"BoxCollider": ("m_Size", "m_IsTrigger"), "SphereCollider": ("m_Radius",), "MeshFilter": ("m_Mesh",)}


class Scratch:
    def __init__(self, editor: Editor, linking: Linking) -> None:
        self.folder = f"Assets/ScenewrightSelfTest{secrets.token_hex(3)}"
        self.scene = f"{self.folder}/Scratch.unity"
        self.editor = editor
        self._linking = linking
        self._step: int | None = None
        self._displaced: list[str] = []
        """The person's scenes, while the scratch scene is open alone."""

    def call(self, tool: str, /, dry_run: bool = False, **arguments: Json) -> Any:
        return self.editor.call(tool, {"scene": self.scene, **arguments}, client="self-test", dry_run=dry_run).data

    def plain(self, tool: str, /, **arguments: Json) -> Any:
        return self.editor.call(tool, arguments, client="self-test").data

    def edit(self, tool: str, arguments: dict[str, Json]) -> None:
        self._step = self.call(tool, **arguments)["step"]
        if self._step is None:
            raise ToolError("The edit left no step to undo.")

    def undo(self) -> None:
        """Undo a step by number, so that it is never someone else's step."""
        self.plain("undo", step=self._step)

    def live(self, act: Callable[[Live], Any]) -> Any:
        return self.editor.main_thread(lambda: act(self._linking.required()))

    def build(self) -> None:
        self.plain("create_scene", path=self.scene, empty=True)
        self.call("create_game_object", name="Level", position=[1, 2, 3])
        self.call("create_game_object", name="Crate", parent="Level", primitive="cube")
        self.call("create_game_object", name="Lamp")
        self.call("create_game_object", name="Bulb", parent="Lamp", components=[{"type": "SphereCollider"}])
        self.call("create_prefab", target="Lamp", savePath=f"{self.folder}/Lamp.prefab")

    def state(self, *, ids: bool = False) -> list[str]:
        """A line for each object and component."""
        lines = []
        for found in self.call("find_game_objects")["gameObjects"]:
            shown = self.call("get_game_object", id=found["id"])
            parts = (shown["transform"][part] for part in ("position", "rotation", "localScale"))
            pose = [round(part[axis], 3) + 0.0 for part in parts for axis in "xyz"]
            lines.append(f"{shown['path']} {shown['activeSelf']} {shown.get('prefab')} {pose} {ids and shown['id']}")
            for component in shown["components"]:
                names = _COMPARED.get(component["type"], ())
                fields = self.call("get_component", id=component["id"])["fields"] if names else {}
                values = [fields.get(name, {}).get("value") for name in names]
                lines.append(f"{shown['path']} {component['type']} {values} {ids and component['id']}")
        return lines

    def expect(self, expected: list[str], when: str, *, ids: bool = False) -> None:
        found = self.state(ids=ids)
        if found != expected:
            lacks, has = ([line for line in a if line not in b][:2] for a, b in ((expected, found), (found, expected)))
            raise ToolError(f"{when}, Unity has {has} in place of {lacks}" if has or lacks else f"{when}: wrong order")

    def reopen(self) -> None:
        self.close()
        self.live(lambda live: live.open_beside(self.scene))

    def open_alone(self) -> None:
        if not self._displaced:
            self.close()
            scenes = self.editor.status()["link"]["scenes"]
            if any(each["isDirty"] or not each["path"].endswith(".unity") for each in scenes):
                raise Skipped("it would close your scenes, which are not all saved, or Prefab Mode")
            self._displaced = [each["path"] for each in scenes]
        self.live(lambda live: live.open_instead(self.scene))

    def restore_scenes(self) -> None:
        if not self._displaced:
            return self.close()
        self.live(lambda live: live.open_instead(self._displaced[0]))
        for path in self._displaced[1:]:
            self.live(methodcaller("open_beside", path))
        return None

    def close(self) -> None:
        if self.live(lambda live: live.is_open(self.scene)):
            self.live(lambda live: live.discard(self.scene))
