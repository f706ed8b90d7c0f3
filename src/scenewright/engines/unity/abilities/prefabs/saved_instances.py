"""The `SavedInstances` protocol on a Unity project."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from typing import Literal, final

from scenewright.engines.unity.abilities.prefabs.overriding import differences
from scenewright.engines.unity.abilities.prefabs.saved_values import shown_value
from scenewright.engines.unity.edits.cutting import STRUCTURE
from scenewright.engines.unity.edits.storing import drop_overrides
from scenewright.engines.unity.engine import UnityEngine
from scenewright.engines.unity.hierarchy.instance import Instance
from scenewright.engines.unity.hierarchy.loading import NO_SUCH_FIELD, OverrideOutcome
from scenewright.engines.unity.hierarchy.source import Source
from scenewright.engines.unity.scene.saved import SavedScene
from scenewright.engines.unity.scripts import ScriptClass, is_a
from scenewright.engines.unity.values.managed_objects import REGISTRY, Schema
from scenewright.engines.unity.values.overrides import BY_ID, SIZE, field_of, list_size, steps_of
from scenewright.errors import ToolError
from scenewright.formats.text import decoded
from scenewright.regexes import regex
from scenewright.scene.abilities.saved_instances import SavedInstance, SavedInstances, Unmatched
from scenewright.scene.protocols import Scene

_HIERARCHIES = (".unity", ".prefab")
_NO_SUCH_OBJECT = "The prefab has no such object."
_OF_EVERY_SCRIPT = frozenset(
    (
        *STRUCTURE,
        REGISTRY,
        "m_Enabled",
        "m_Script",
        "m_Name",
        "m_ObjectHideFlags",
        "m_EditorHideFlags",
        "m_EditorClassIdentifier",
    )
)
_TARGET = regex(r"target: \{fileID: (-?[0-9]{1,19}),\s+guid: (\w+)")
_ITEM = regex(r"\.Array\.data\[([0-9]{1,19})\]")
_NEVER_RESIZED = regex(r"(?:m_Materials|.*\.m_PersistentCalls\.m_Calls)\.Array\.data\[[0-9]+\]")
_ADDS_OBJECTS = regex(r"\b(?:AddComponent|Instantiate\w*|CreatePrimitive|new\s+GameObject)\b")


@final
class UnitySavedInstances(SavedInstances):
    def __init__(self, engine: UnityEngine) -> None:
        self._engine = engine
        self._project = engine.project

    def holders(self, prefabs: Collection[str] | None) -> Sequence[str]:
        index = self._project.index
        if prefabs is None:
            paths: Iterable[str] = index.files()
        else:
            users = index.users([guid for each in prefabs if (guid := index.guid_of(index.on_disk(each)))])
            paths = {*users, *(each.path for each in self._project.names.unread())}
        return sorted(index.shown(path) for path in paths if path.lower().endswith(_HIERARCHIES))

    def instances(self, scene: str, is_wanted: Callable[[str], bool]) -> tuple[Scene, Iterable[SavedInstance]]:
        opened = self._engine.saved_scene(scene)
        return opened, _Reader(opened).instances(is_wanted)

    def code(self) -> Iterator[str]:
        for path in self._project.index.files(cached_packages=True):
            if path.lower().endswith(".cs"):
                with suppress(ToolError):  # A class that cannot be read makes nothing dead.
                    yield decoded(self._project.files.read(path)).text

    def import_doubt(self) -> str:
        is_doubted = any("OnPostprocessPrefab" in text and _ADDS_OBJECTS.search(text) for text in self.code())
        return "A script's OnPostprocessPrefab may add to the prefab when Unity imports it." * is_doubted

    def remove(self, scene: str, dead: Sequence[Unmatched]) -> None:
        opened = self._engine.saved_scene(scene)
        view, paths = opened.view, dict[tuple[int, int], set[str]]()
        # Not `editing`: the view does not follow a removal that is taken back, so it has to be built again.
        self._project.edit(opened.path).refuse_unknown_forms()
        for id in {each.where[0][0] for each in dead}:
            view.instances[id].change()  # This refuses a damaged list.
        for key, path in (each.where for each in dead):
            if path is None:
                view.instances[key[0]].restore(key[1])
            else:
                paths.setdefault(key, set()).add(path)
        for key, each in paths.items():
            drop_overrides(view, key, each)


class _Reader:
    """For one file, while nothing changes."""

    def __init__(self, scene: SavedScene) -> None:
        self._scene, self._view, self._project = scene, scene.view, scene.project
        self._original = cache(lambda source: SavedScene(self._project, source.path, source.view))
        self._doubt = cache(self._doubt_of)

    def instances(self, is_wanted: Callable[[str], bool]) -> Iterator[SavedInstance]:
        for instance in self._view.instances.values():
            source = instance.source
            if is_wanted(prefab := self._project.index.shown(source.path)):
                original = None if source.gap else self._original(source)
                yield SavedInstance(
                    self._scene.ids.of(self._view.root_of(instance)),
                    prefab,
                    differences(self._scene, instance).overrides,
                    list(self._unmatched(instance)),
                    original,
                    partial(self._in_original, instance, original),
                )

    def _in_original(self, instance: Instance, original: SavedScene | None, id: str) -> str | None:
        key = self._scene.ids.key(id)
        if original is None or not isinstance(key, tuple) or key[0] != instance.id:
            return None
        return original.ids.of(instance.source.key(key[1]))

    def _unmatched(self, instance: Instance) -> Iterator[Unmatched]:
        view, source = self._view, instance.source
        foreign = {int(id) for id, guid in _TARGET.findall(instance.document.text) if guid != instance.guid}
        for address in instance.overrides:
            key = instance.id, address
            if not view.exists(key):
                doubt = "Its target is in another asset than the instance's prefab." * (address in foreign)
                status, reason = self._verdict_on_target(source, address, doubt)
                for each in view.overrides(key):
                    yield Unmatched(status, each.path, shown_value(each), reason, where=(key, each.path))
            elif not source.gap:
                yield from self._of_target(source, key)
        for address in sorted(instance.removed):
            if not source.has(address):
                status, reason = self._verdict_on_target(source, address, "")
                yield Unmatched(status, "removed", address, reason, where=((instance.id, address), None))
        for stray in filter(view.is_stray, view.components(view.root_of(instance))):
            reason = "It was added to an object that cannot be found in the prefab."
            yield Unmatched("orphaned", "addedComponent", self._scene.class_of(stray).name, reason)

    def _verdict_on_target(self, source: Source, address: int, doubt: str) -> tuple[Literal["dead", "unknown"], str]:
        if source.has(address) and not source.gap:
            doubt = self._twin_doubt(source)
            return ("unknown", doubt) if doubt else ("dead", "The instance removes its object.")
        # Unity itself saves 0 for a target that has gone.
        doubt = (self._doubt(source) or doubt) if address else ""
        return ("unknown", doubt) if doubt else ("dead", _NO_SUCH_OBJECT)

    def _of_target(self, source: Source, key: tuple[int, int]) -> Iterator[Unmatched]:
        fates, schema = self._view.loading(key).fates, self._view.schema(key)
        leftovers = {path for path, fate in fates.items() if fate.is_applied and _has_lost(schema, field_of(fate.path))}
        paths = leftovers | {path for path, fate in fates.items() if not (fate.is_applied or fate.is_bookkeeping)}
        for each in self._view.overrides(key, paths) if paths else ():
            fate, is_leftover = fates[each.path], each.path in leftovers
            dead = NO_SUCH_FIELD if is_leftover else fate.dead
            doubt = fate.doubt or self._doubt_of_field(source, key, fate)
            yield Unmatched(
                "dead" if dead and not doubt else "unknown",
                each.path,
                shown_value(each),
                f"{dead} {doubt}".strip(),
                self._scene.ids.of(key),
                rests_on_code=not fate.is_past_the_end,
                is_leftover=is_leftover,
                where=(key, each.path),
            )

    def _doubt_of_field(self, source: Source, key: tuple[int, int], fate: OverrideOutcome) -> str:
        if fate.is_placed and fate.dead:
            return "It still changes what is loaded."
        if not self._view.origin(key).path.lower().endswith(".prefab"):
            return "But it is in a model, whose values are only worked out here."
        if fate.objects or BY_ID.match(fate.path):
            return "But it is in a [SerializeReference] object, which a field that is not seen here may hold."
        if self._view.overrides(key, {"m_Script"}):
            return "But the instance gives the component another script."
        if fate.is_retyped:
            return "But Unity may still convert the value."
        if fate.is_past_the_end and not self._has_fixed_length(key, fate.path):
            return "But the engine, OnValidate or a serialization callback may lengthen it when the prefab is loaded."
        if not (fate.is_past_the_end or self._has_source(key, fate.path)):
            return "But not all of its class is known from a source here, so Unity may still read or convert the value."
        return self._twin_doubt(source)

    def _has_fixed_length(self, key: tuple[int, int], path: str) -> bool:
        """Whether the instance itself cuts a list off before this item, or it is one that loading leaves alone."""
        sizes = {each.path: list_size(each.value) for each in self._view.overrides(key) if each.path.endswith(SIZE)}
        lengths = ((sizes.get(path[: item.start()] + SIZE), int(item[1])) for item in _ITEM.finditer(path))
        if any(length is not None and length <= index for length, index in lengths):
            return True
        return path.count(".Array.") == 1 and bool(_NEVER_RESIZED.match(path))

    def _has_source(self, key: tuple[int, int], path: str) -> bool:
        """Whether C# declares a script's class, its bases and each struct along a propertyPath."""
        known = self._scene.class_of(key)
        if not isinstance(known, ScriptClass) or field_of(path) == REGISTRY:
            return False
        if not self._project.scripts.analysis.has_only_source(known):
            return False
        name, *steps = steps_of(path.removesuffix(SIZE))
        type = known.fields.get(str(name))
        if type is None and self._project.scripts.analysis.is_meant_to_be_saved(known, str(name)):
            return False
        for step in steps:
            if type is None:
                break
            if type.new_object or (type.kind == "struct" and not type.is_from_source):
                return False
            type = type.item if isinstance(step, int) else type.members.get(step)
        return True

    def _doubt_of(self, source: Source) -> str:
        """Why an object that cannot be found in a prefab may still be there."""
        for each in _with_nested(source):
            if each.gap:
                return each.gap if each is source else f"Its object may be in {each.path}, which cannot be read."
            if not each.path.lower().endswith(".prefab"):
                return "Its object cannot be found, but may be in a model, whose ids are only worked out here."
            if each.view.gaps or each.view.file.unknown_forms:
                return f"Its object may be in a part of {each.path} that cannot be read."
        return self._twin_doubt(source) or self._companion_doubt(source)

    def _companion_doubt(self, source: Source) -> str:
        """Unity adds a required component that a prefab lacks when it imports it, under an id that no file has."""
        original = self._original(source)
        for key in source.view.walk():
            classes = [original.class_of(each) for each in source.view.components(key)]
            for known in (each for each in classes if isinstance(each, ScriptClass)):
                for name in known.requires:
                    if not any(is_a(each, name) for each in classes):
                        return f"Its object may be the {name} that {known.name} requires, which Unity adds by itself."
        return ""

    def _twin_doubt(self, source: Source) -> str:
        twin = next((each.path for each in _with_nested(source) if each.path in self._twins), None)
        return f"Another file has the guid of {twin}, so it is not known which Unity loads." if twin else ""

    @cached_property
    def _twins(self) -> set[str]:
        return {path for paths in self._project.index.duplicates().values() for path in paths}


def _has_lost(schema: Schema, field: str) -> bool:
    """Whether a script's C# is all there, and has no such field."""
    type = schema.type
    is_known = field in type.members or field in type.untyped or field in _OF_EVERY_SCRIPT
    return schema.is_from_source and type.is_declared and not is_known


def _with_nested(source: Source) -> list[Source]:
    every = {source: None}
    pending = [source]
    for outer in pending:
        inner = dict.fromkeys(each.source for each in outer.view.instances.values() if each.source not in every)
        every |= inner
        pending += inner
    return pending
