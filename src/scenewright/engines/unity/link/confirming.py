"""The `Confirming` protocol: Unity loads a file, and what it reads is compared with what we read."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, islice
from typing import Any, cast, final

from scenewright.engines.unity.engine import UnityEngine
from scenewright.engines.unity.link.connection import Refused
from scenewright.engines.unity.link.link import UnityLink
from scenewright.engines.unity.link.scene import LiveScene
from scenewright.engines.unity.link.view import LiveView, nested_aliases
from scenewright.engines.unity.scene import UnityScene
from scenewright.engines.unity.values.links import Key
from scenewright.errors import BadFile, Conflict
from scenewright.scene.abilities.resident import Confirmation, Confirming
from scenewright.scene.abilities.validation import Problem
from scenewright.scene.lookup import path_of
from scenewright.values import Json
from scenewright.values.masking import masked
from scenewright.values.scalars import quoted

_MOST_IN_A_FILE = 20
_LOG_FIX = "Open the file in Unity and mend what the message names."
_DIFFERENCE_FIX = (
    "Unless a script or a layout changes this as the file loads, Scenewright reads it wrongly. Trust Unity, and please "
    "report it."
)


@final
class UnityConfirming(Confirming):
    def __init__(self, engine: UnityEngine) -> None:
        self._engine = engine
        self._first_scene: str | None = None
        self._may_close_scenes = False
        self._last_log_entry = 0
        self._unsaved: Sequence[str] = ()
        """Those of before the run. A script may mark a scene as changed by being loaded."""

    @property
    def _link(self) -> UnityLink:
        return cast(UnityLink, self._engine.open_editor.required())

    def files(self) -> Sequence[str]:
        self._link.check_no_job()
        if self._link.player.state != "stopped":
            raise Conflict("Unity is playing. Stop it, and run this again.")
        self._link.import_files([])
        self._unsaved = self._link.unsaved_scenes()
        self._may_close_scenes = self._link.look()["resident"] and not self._unsaved
        every = self._engine.project.index.files()
        return sorted(path for path in every if path.lower().endswith((".unity", ".prefab")))

    def confirm(self, path: str) -> Confirmation | None:
        if path in self._unsaved:
            return None
        compared = count()
        return Confirmation(list(self._problems(path, compared)), next(compared))

    def _problems(self, path: str, compared: Iterator[int]) -> Iterator[Problem]:
        link = self._link
        was_open = link.is_open(path)
        self._new_log_entries()  # These are not about this file.
        # Beside another scene it logs faults that it does not have alone, but a person's scenes must stay open.
        is_alone = self._may_close_scenes
        try:
            saved = self._engine.saved_scene(path)
        except BadFile:  # The rest of the check says why.
            saved = None
        try:
            live = self._prefab(path, saved) if path.lower().endswith(".prefab") else self._scene(path, is_alone)
            if saved and live:
                yield from islice(_differences(saved, live, compared), _MOST_IN_A_FILE)
        except Refused as refusal:
            yield Problem("unity-log", "error", path, str(refusal), _LOG_FIX)
        finally:
            if not was_open and not is_alone and link.is_open(path):
                link.discard(path)
        for entry in self._new_log_entries():
            if entry["type"] != "Log":
                message = entry["message"].strip().partition("\n")[0]
                is_warning = entry["type"] == "Warning"
                yield Problem(
                    "unity-log", "warning" if is_warning else "error", path, message, _LOG_FIX, subject=message
                )

    def finish(self) -> None:
        if self._first_scene:
            self._link.open_instead(self._first_scene)

    def _new_log_entries(self) -> Any:
        entries = self._link.connection.ask("logs", after=self._last_log_entry)
        if entries:
            self._last_log_entry = entries[-1]["number"]
        return entries

    def _scene(self, path: str, is_alone: bool) -> LiveScene | None:
        link = self._link
        if is_alone and not self._first_scene and link.active_scene().lower().endswith(".unity"):
            self._first_scene = link.active_scene()
        if is_alone:
            link.open_instead(path)
        elif not link.is_open(path):
            link.open_beside(path)
        return link.scene(path)

    def _prefab(self, path: str, saved: UnityScene | None) -> LiveScene | None:
        link = self._link
        tree = link.connection.ask("prefab", prefab=path) | {"path": path, "stamp": "", "settings": {}}
        if saved is None:
            return None
        aliases = nested_aliases(saved.view)
        return LiveScene(link, LiveView(tree, saved.ids.file_identity, link.read_bodies, aliases))


def _differences(saved: UnityScene, live: LiveScene, compared: Iterator[int]) -> Iterator[Problem]:
    def problem(key: Key, what: str, message: str) -> Problem:
        shown = path_of(saved, saved.ids.of(saved.view.owner(key)))
        subject = f"{saved.ids.of(key)} {what}"
        return Problem("unity-differs", "warning", saved.path, message, _DIFFERENCE_FIX, object=shown, subject=subject)

    def shared(found: Sequence[str]) -> list[str]:
        return [each for each in found if saved.ids.key(each) is not None and live.ids.key(each) is not None]

    if shared(saved.children(None)) != shared(live.children(None)):
        yield Problem("unity-differs", "warning", saved.path, "Unity has the roots in another order.", _DIFFERENCE_FIX)
    for key in saved.view.walk():
        id = saved.ids.of(key)
        if live.ids.key(id) is None:
            if (parent := saved.parent(id)) is None or live.ids.key(parent) is not None:
                yield problem(key, "", "Unity does not have this object.")
            continue
        ours, theirs = saved.object(id), live.object(id)
        if shared(saved.children(id)) != shared(live.children(id)):
            yield problem(key, "children", "Unity gives it other children, or has them in another order.")
        if not ours.gap and (more := [each for each in live.children(id) if saved.ids.key(each) is None]):
            yield problem(key, "more", f"Unity also has '{live.object(more[0]).name}' below it.")
        for part in (key, *saved.view.components(key)):
            part_id, name = saved.ids.of(part), saved.class_of(part).name
            if live.ids.key(part_id) is None:
                # Of a missing script, Unity's log and the rest of the check both tell.
                if not theirs.gap and name != "MonoBehaviour":
                    yield problem(part, "", f"Unity does not have its {name}.")
                continue
            read = {each.name: each.value for each in live.fields(part_id) if not each.hidden}
            for field in saved.fields(part_id):
                # A field that the file lacks has no value if its type is not known.
                is_known = field.type_known or field.value is not None
                if is_known and field.name in read and not _is_set_on_load(saved, part, field.name):
                    for place, one, other in _unlike(field.name, field.value, read[field.name], compared):
                        yield problem(part, place, difference_text(f"{name}.{place}", one, other))


def difference_text(place: str, ours: Json, theirs: Json) -> str:
    in_file, in_unity = (quoted(masked(each, place)) for each in (ours, theirs))
    return f"{place} is {in_file} in the file, and {in_unity} in Unity."


def _is_set_on_load(scene: UnityScene, key: Key, field: str) -> bool:
    """Unity names a prefab's root after its file, and computes a RectTransform that a canvas or a layout drives."""
    is_root = scene.view.file.is_prefab and key in scene.view.placed and scene.view.parent(key) is None
    return field == "m_RootOrder" or (is_root and field == "m_Name") or scene.class_of(key).name == "RectTransform"


def _unlike(place: str, ours: Json, theirs: Json, compared: Iterator[int]) -> Iterator[tuple[str, Json, Json]]:
    """Members that only one side has are no difference: a file may lack new fields, and keep dead ones."""
    if isinstance(ours, Mapping) and isinstance(theirs, Mapping):
        identity = next((key for key in ("id", "guid") if key in ours and key in theirs), None)
        is_reference = identity and "type" in ours and "name" in ours
        for key in [identity] if identity and is_reference else (key for key in ours if key in theirs):
            yield from _unlike(f"{place}.{key}", ours[key], theirs[key], compared)
    elif isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        for index, (one, other) in enumerate(zip(ours, theirs, strict=True)):
            yield from _unlike(f"{place}[{index}]", one, other, compared)
    else:
        next(compared)
        are_numbers = isinstance(ours, int | float) and isinstance(theirs, int | float)
        is_close = (
            are_numbers
            and float in (type(ours), type(theirs))
            and math.isclose(ours, theirs, rel_tol=1e-5, abs_tol=1e-6)
        )
        if ours != theirs and not is_close:
            yield place, ours, theirs
