"""The allowed expressions, and what each answers."""

import time
from collections.abc import Callable
from dataclasses import field

from scenewright.editor.commands.parser import TEXT, parse
from scenewright.editor.editor import Editor
from scenewright.errors import InvalidArgument, suggest
from scenewright.frozen import frozen
from scenewright.scene import lookup
from scenewright.scene.abilities.settings import ProjectSettings
from scenewright.scene.handles import GameObject
from scenewright.values import Json

Answer = bool | int | float | str | None
_TYPE_NAMES = {bool: "Boolean", int: "Int32", float: "Double"}


@frozen
class _Run:
    editor: Editor
    text: str
    logs: list[str] = field(default_factory=list)

    @property
    def selected(self) -> list[GameObject]:
        return self.editor.selection

    def active(self, describe: Callable[[GameObject], str]) -> str | None:
        return next(map(describe, self.selected), None)

    def is_state(self, *states: str) -> bool:
        return self.editor.status()["playState"] in states

    def scene_count(self) -> int:
        return int(self.editor.open_scene_path is not None)

    def editor_path(self, key: str) -> str | None:
        path: str | None = self.editor.ability(ProjectSettings).info().get(key)
        if path is None:
            self.editor.warn("No Unity Editor has the project open, so there is no path to give.")
        return path

    def log(self, level: str, write: Callable[[str, str], None]) -> str:
        write(f"[MCP Command] {self.text}", "run_editor_command")
        self.logs.append(f"[{level}] [MCP Command] {self.text}")
        return f"Logged: {self.text}"

    def find(self) -> str:
        """The object that Unity would find: the first active object of that name, or whose path ends so."""
        scene = self.editor.scene
        named = map(scene.find, scene.raw.named(self.text.rpartition("/")[2]))
        ending = "/".join(map(lookup.escape, self.text.split("/")))
        fits = (each for each in named if each.path == ending or each.path.endswith(f"/{ending}"))
        return self._found(next((each for each in fits if each.active_in_hierarchy), None), f"'{self.text}'")

    def find_tagged(self) -> str:
        tagged = (each for each in self.editor.scene if self.text in each.tags)
        return self._found(next((each for each in tagged if each.active_in_hierarchy), None), f"with tag '{self.text}'")

    def _found(self, found: GameObject | None, wanted: str) -> str:
        return f"Found: {found.name} (ID: {found.id}, active: True)" if found else f"GameObject {wanted} not found"

    def find_assets(self) -> str:
        """The assets that match as in Unity: every name, and any one type and any one label."""
        words = self.text.split()
        types, labels = ([word[2:] for word in words if word[:2].lower() == mark] for mark in ("t:", "l:"))
        names = [word.casefold() for word in words if word[:2].lower() not in ("t:", "l:")]
        paths = {
            path
            for type in types or [""]
            for label in labels or [""]
            for path in self.editor.assets.paths(" ".join(names), type=type, label=label)
            if all(name in path.rpartition("/")[2].rsplit(".", 1)[0].casefold() for name in names)
        }
        return f"Found {len(paths)} assets matching '{self.text}'"


def _running_time() -> float:
    import psutil  # Slow to import.

    return round(time.time() - psutil.Process().create_time(), 3)


_COMMANDS: dict[str, Callable[[_Run], Answer]] = {
    "Selection.activeGameObject": lambda run: run.active(lambda each: f"GameObject: {each.name} (ID: {each.id})"),
    "Selection.activeGameObject.name": lambda run: run.active(lambda each: each.name),
    "Selection.activeObject": lambda run: run.active(lambda each: f"GameObject: {each.name}"),
    "Selection.gameObjects": lambda run: f"Selected {len(run.selected)} GameObjects",
    "Selection.gameObjects.Length": lambda run: len(run.selected),
    "Selection.objects": lambda run: f"Selected {len(run.selected)} Objects",
    "Selection.objects.Length": lambda run: len(run.selected),
    "Selection.instanceIDs": lambda run: ",".join(each.id for each in run.selected),
    "EditorApplication.isPlaying": lambda run: run.is_state("playing", "paused"),
    "EditorApplication.isPaused": lambda run: run.is_state("paused"),
    # Scenewright compiles nothing, and has no imports to wait for.
    "EditorApplication.isCompiling": lambda run: False,
    "EditorApplication.isUpdating": lambda run: False,
    "EditorApplication.applicationPath": lambda run: run.editor_path("applicationPath"),
    "EditorApplication.applicationContentsPath": lambda run: run.editor_path("applicationContentsPath"),
    "EditorApplication.timeSinceStartup": lambda run: _running_time(),
    "SceneManager.sceneCount": _Run.scene_count,
    "SceneManager.loadedSceneCount": _Run.scene_count,
    "SceneManager.GetActiveScene()": lambda run: f"Scene: {run.editor.scene.name} (path: {run.editor.scene.path})",
    "SceneManager.GetActiveScene().name": lambda run: run.editor.scene.name,
    "SceneManager.GetActiveScene().path": lambda run: run.editor.scene.path,
    f"Debug.Log({TEXT})": lambda run: run.log("Log", run.editor.console.info),
    f"Debug.LogWarning({TEXT})": lambda run: run.log("Warning", run.editor.console.warning),
    f"Debug.LogError({TEXT})": lambda run: run.log("Error", run.editor.console.error),
    f"GameObject.Find({TEXT})": _Run.find,
    f"GameObject.FindWithTag({TEXT})": _Run.find_tagged,
    f"GameObject.FindGameObjectWithTag({TEXT})": _Run.find_tagged,
    f"AssetDatabase.FindAssets({TEXT})": _Run.find_assets,
    # Every call sees the disk afresh, so there is nothing left to do.
    "AssetDatabase.Refresh()": lambda run: "AssetDatabase refreshed",
}


def available() -> list[dict[str, Json]]:
    categories: dict[str, list[str]] = {}
    for form in _COMMANDS:
        categories.setdefault(form.partition(".")[0], []).append(form)
    return [{"category": name, "expressions": forms} for name, forms in categories.items()]


def run_command(editor: Editor, code: str) -> dict[str, Json]:
    form, text = parse(code)
    if form not in _COMMANDS:
        raise InvalidArgument(
            f"{form[:200]} is not a command.{suggest(form, _COMMANDS)} get_available_commands lists them."
        )
    run = _Run(editor, text)
    answer = _COMMANDS[form](run)
    result = "null" if answer is None else str(answer)
    return {"success": True, "result": result, "resultType": _TYPE_NAMES.get(type(answer), "String"), "logs": run.logs}
