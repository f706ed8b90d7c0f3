"""The listeners and animation events that call a method."""

from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from scenewright.engines.common.code_symbols import CodeSymbols
from scenewright.engines.unity.abilities.symbols.data_files import DataFiles
from scenewright.engines.unity.abilities.validation.places import is_hierarchy
from scenewright.engines.unity.catalogue import UnityClass
from scenewright.engines.unity.index.asset_index import META
from scenewright.engines.unity.project.played import PLAYERS
from scenewright.engines.unity.project.saved_names import (
    TARGET_TYPE,
    Place,
    SavedAnimationEvent,
    SavedListener,
    imported_animation_events,
)
from scenewright.engines.unity.scripts import ObjectClass, ScriptClass
from scenewright.engines.unity.values.saved_types import types_in
from scenewright.formats.csharp.declarations import Method
from scenewright.formats.csharp.symbols import declaring
from scenewright.formats.csharp.usages import Sought

SETTER = "set_"
_RETARGETED = "].m_Target\n", "].m_Target\r"

Verdict = Literal["sure", "only", "shared", "unknown"]
"""It calls the method; no other class has such a method; it calls another class's too; or that cannot be told."""


class SavedCall(NamedTuple):
    kind: Literal["listener", "animationEvent"]
    place: Place
    """Where the method's name is saved."""
    saved: str
    verdict: Verdict


class SavedCalls:
    def __init__(self, data: DataFiles, symbols: CodeSymbols, sought: Sought, script: ObjectClass | None) -> None:
        """`script` stands for a class that has no source."""
        self._data, self._symbols, self._sought, self._script = data, symbols, sought, script
        self._project = data.project
        self._is_anyones = sought.owner is None and script is None
        self._rivals = cache(self._find_rivals)
        self._played = cache(self._verdict_by_players)

    def all(self) -> list[SavedCall]:
        paths = self._data.having(self._sought.name)
        return [
            *self._listeners([path for path in paths if not path.endswith(META)]),
            *self._data.each(paths, self._events),
        ]

    def _listeners(self, paths: list[str]) -> Iterator[SavedCall]:
        data, name = self._data, self._sought.name

        def named(word: str, path: str) -> Iterator[SavedListener]:
            return (each for each in data.names(path).listeners(word) if each.method in (name, SETTER + name))

        found = list(data.each(paths, lambda path: named(name, path)))
        # An instance may give a prefab's listener its target, or another one, and keep the method.
        if prefabs := {each.place.path for each in found if each.place.path.lower().endswith(".prefab")}:
            users = (path for path in self._project.index.users_through(prefabs, (".prefab",)) if is_hierarchy(path))
            found += data.each(filter(self._retargets, users), lambda path: named("].m_Target", path))
        by_place: dict[Place, list[SavedListener]] = {}
        for each in found:
            if each.method_place:
                by_place.setdefault(each.method_place, []).append(each)
        for place, listeners in by_place.items():
            reached = {self._reaches(each.receiver) for each in listeners if each.receiver}
            reached = reached or {self._reaches_named(str(each.call.get(TARGET_TYPE, ""))) for each in listeners}
            if reached != {False}:
                verdict: Verdict = "unknown" if True not in reached else "shared" if False in reached else "sure"
                yield SavedCall("listener", place, listeners[0].method, verdict)

    def _retargets(self, path: str) -> bool:
        content = self._project.files.read(path)
        return any(each.encode() in content for each in _RETARGETED)

    def _reaches(self, receiver: ObjectClass) -> bool | None:
        """None if it cannot be told."""
        if self._is_anyones:
            return None
        if self._script and receiver.script == self._script.script:
            return True
        if isinstance(receiver, UnityClass):
            return False
        symbol = self._project.scripts.analysis.symbol(receiver) if isinstance(receiver, ScriptClass) else None
        if symbol is None:
            return None
        lineage = self._symbols.resolver.lineage(symbol)
        if self._script and not declaring(lineage, self._sought.name):
            return lineage[-1].name == self._script.name
        return self._symbols.is_reached(self._sought, symbol)

    def _reaches_named(self, saved: str) -> bool | None:
        """For a listener with no target, by the class that Unity 2020 and later save beside it."""
        for type in types_in("qualified", saved)[:1] if not self._is_anyones else ():
            if symbol := self._symbols.resolver.by_full_name(type.full_name):
                return self._symbols.is_reached(self._sought, symbol)
            if self._script and type.classes == (self._script.name,):
                return True
            if type.assembly.startswith(("UnityEngine", "Unity.")):
                return False
        return None

    def _events(self, path: str) -> Iterator[SavedCall]:
        name = self._sought.name
        every: Iterator[SavedAnimationEvent]
        if path.endswith(META):
            every = imported_animation_events(self._project, path)
        else:
            every = self._data.names(path).animation_events(name)
        for event in (each for each in every if each.method == name):
            if self._is_anyones:
                yield SavedCall("animationEvent", event.place, name, "unknown")
            elif verdict := self._played(path.removesuffix(META)):
                yield SavedCall("animationEvent", event.place, name, verdict)

    def _find_rivals(self) -> bool:
        """Whether a class that is no heir of the owner has a method of this name."""
        symbols = self._symbols
        declarers = (type for type, member in symbols.declarers(self._sought.name) if isinstance(member, Method))
        return any(
            not symbols.resolver.lineage(type)[-1].parts and not symbols.is_reached(self._sought, type)
            for type in declarers
        )

    def _verdict_by_players(self, clip: str) -> Verdict | None:
        """An event goes to every script beside the Animator that plays its clip."""
        owner = self._sought.owner
        if owner and self._symbols.resolver.lineage(owner)[-1].parts:
            return None  # It is no MonoBehaviour.
        passing = (".controller", ".overridecontroller", ".asset", ".prefab")
        users = self._project.index.users_through({clip}, passing)
        guids = {self._project.index.guid_of(path) for path in (clip, *users) if not is_hierarchy(path)}
        reached = set()
        for known in self._data.each(filter(is_hierarchy, users), lambda path: self._beside_players(path, guids)):
            reaches = self._reaches(known)
            symbol = self._project.scripts.analysis.symbol(known) if isinstance(known, ScriptClass) else None
            if reaches or (symbol and declaring(self._symbols.resolver.lineage(symbol), self._sought.name)):
                reached.add(reaches)
        if not reached:
            return "unknown" if self._rivals() else "only"
        return None if True not in reached else "shared" if False in reached else "sure"

    def _beside_players(self, path: str, guids: set[str | None]) -> Iterator[ObjectClass]:
        view = self._data.view(path)
        for key in view.walk():
            components = {each: view.origin(each) for each in view.components(key)}
            for player, document in components.items():
                played = view.get(player, PLAYERS[document.class_id]) if document.class_id in PLAYERS else None
                references = played if isinstance(played, list) else [played]
                if any(isinstance(each, dict) and str(each.get("guid")) in guids for each in references):
                    yield from map(self._project.scripts.class_of, components.values())
