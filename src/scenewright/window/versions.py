"""The scene that the viewport draws: as it is, around a step, at the last commit, or at a frame of the last run."""

from typing import Literal, cast

from pydantic import BaseModel, Field

from scenewright.editor.editor import Editor
from scenewright.errors import NotFound
from scenewright.features.analysis.diff import engine_with
from scenewright.features.results import Keys
from scenewright.scene.protocols import Engine, Scene
from scenewright.store import paths
from scenewright.store.revision import versions
from scenewright.window.activity import Activity
from scenewright.window.replay import SceneAtFrame

_MOST_KEPT = 2
"""So that flipping between before and after parses nothing."""


class Version(BaseModel, frozen=True):
    kind: Literal["before", "after", "committed", "frame"]
    number: int = Field(0, ge=0)
    """Of the step or the frame."""


class Versions:
    """For the main thread."""

    def __init__(self, editor: Editor, activity: Activity) -> None:
        self._editor = editor
        self._activity = activity
        self._engines: dict[tuple[Version, str], Engine] = {}
        self._run: tuple[str | None, Keys] | None = None

    def scene(self, path: str, version: Version | None, revision: str) -> tuple[Engine, Scene]:
        if version is None:
            return self._editor.engine, self._editor.scene_at(path).raw
        if version.kind == "frame":
            posed = SceneAtFrame(self._editor.scene_at(path).raw, self._last_run(), version.number)
            return self._editor.engine, cast(Scene, posed)
        key = version, revision
        engine = self._engines.pop(key, None) or engine_with(self._editor.engine, self._files_of(version))
        self._engines = dict([*self._engines.items(), (key, engine)][-_MOST_KEPT:])
        try:
            return engine, engine.scene(path)
        except NotFound:
            raise NotFound(f"{path} did not exist then.") from None

    def _last_run(self) -> Keys:
        if self._run is None or self._run[0] != self._activity.run:
            self._run = self._activity.run, self._activity.read_run()
        return self._run[1]

    def _files_of(self, version: Version) -> dict[str, bytes | None]:
        if version.kind == "committed":
            with versions(self._editor.root, "HEAD", None, lambda _warning: None) as found:
                return {path: read() if read else None for path, read in found.old.items() if not paths.is_code(path)}
        history = self._editor.store.history
        changes = history.changes(history.step(version.number))
        return {each.path: each.old if version.kind == "before" else each.new for each in changes}
