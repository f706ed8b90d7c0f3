"""Where a file names C# by text: its listeners, its animation events, and the classes that it spells out."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from scenewright.engines.common.type_names import TypeName
from scenewright.engines.unity.documents.data import Raw, is_reference
from scenewright.engines.unity.documents.document import (
    ANIMATION_CLIP,
    MONO_BEHAVIOUR,
    PREFAB_INSTANCE,
    Document,
    file_id_of,
)
from scenewright.engines.unity.documents.file import UnityFile
from scenewright.engines.unity.hierarchy.view import View
from scenewright.engines.unity.index.meta import parse_meta
from scenewright.engines.unity.project import Project
from scenewright.engines.unity.scripts import ObjectClass
from scenewright.engines.unity.values.links import Key, Link
from scenewright.engines.unity.values.managed_objects import REGISTRY, registry_entries
from scenewright.engines.unity.values.overrides import BY_ID, field_of, property_path, steps_of
from scenewright.engines.unity.values.saved_types import OVERRIDE, PAIR, QUALIFIED, Form, types_in
from scenewright.frozen import frozen
from scenewright.regexes import regex
from scenewright.scene.properties import Step

METHOD, TARGET, TARGET_TYPE = "m_MethodName", "m_Target", "m_TargetAssemblyTypeName"
_PRESET = 181963792
_OVERRIDES: dict[int, tuple[Step, ...]] = {
    PREFAB_INSTANCE: ("m_Modification", "m_Modifications"),
    _PRESET: ("m_Properties",),
}
_IN_CALL = regex(r"(.*m_Calls\.Array\.data\[[0-9]+\])\.(.+)")

Steps = tuple[Step, ...]


class Place(NamedTuple):
    path: str
    file_id: int
    """The document's; 0 in a .meta."""
    steps: Steps
    """From the document's body, or the .meta's data, to the value."""
    property: str
    target: int | None = None
    """Of an override, the address of what it is on."""


@frozen
class SavedType:
    place: Place
    form: Form
    saved: Raw
    is_certain: bool = True
    """False for text that only has the look of a class's name."""

    @property
    def types(self) -> list[TypeName]:
        """The class, and then its type arguments."""
        return types_in(self.form, self.saved)


@frozen
class SavedListener:
    place: Place
    """The call in this file or, in an instance, the first override of one of its members."""
    method_place: Place | None
    """Where its method's name is saved, which may be in a prefab that the instance comes from."""
    call: dict[str, Raw]
    """Its members, with overrides applied."""
    receiver: ObjectClass | None
    """The class of its target. None if it has none, or that cannot be read."""
    is_loaded: bool = True
    """False for a preset's, and for overrides that lead to no call of the prefab. `call` then has only those."""

    @property
    def method(self) -> str:
        return str(self.call.get(METHOD, ""))


@frozen
class SavedAnimationEvent:
    place: Place
    """Of its functionName."""
    members: dict[str, Raw]

    @property
    def method(self) -> str:
        return str(self.members["functionName"])


class SavedNames:
    """One file's. Each walk parses only the documents whose text has `word`, and may raise BadFile."""

    def __init__(self, project: Project, file: UnityFile, view: Callable[[], View]) -> None:
        """`view` is called only for what lies in a prefab instance, and should keep its result."""
        self._project, self._file, self._view = project, file, view

    def listeners(self, word: str = "") -> Iterator[SavedListener]:
        """The calls of its own documents, and those of which an instance overrides any member."""
        for document in self._documents(word, MONO_BEHAVIOUR, *_OVERRIDES):
            if not document.is_parsed and "m_Calls" not in document.text:
                continue
            if document.class_id in _OVERRIDES:
                yield from self._overridden_listeners(document)
                continue
            for steps, call in _maps(document.body, ()):
                if METHOD in call and steps[-2:-1] == ("m_Calls",):
                    place, named = self._place(document, steps), self._place(document, (*steps, METHOD))
                    yield SavedListener(place, named, call, self._class_of(call.get(TARGET)))

    def animation_events(self, word: str = "") -> Iterator[SavedAnimationEvent]:
        for clip in self._documents(word, ANIMATION_CLIP):
            for steps, event in _maps(clip.get("m_Events"), ("m_Events",)):
                if event.get("functionName"):
                    yield SavedAnimationEvent(self._place(clip, (*steps, "functionName")), event)

    def types(self, word: str = "") -> Iterator[SavedType]:
        for document in self._documents(word, MONO_BEHAVIOUR, *_OVERRIDES):
            if document.class_id in _OVERRIDES:
                for place, entry in overrides_in(document):
                    if found := _type_in(place, entry.get("value"), is_override=True):
                        yield found
                continue
            for steps, members in _maps(document.body, ()):
                if steps[:1] == (REGISTRY,) and members.keys() == {"class", "ns", "asm"} and members["class"]:
                    yield SavedType(self._place(document, steps), "registry", members)
                if steps and all(isinstance(members.get(key), str) and members[key] for key in PAIR):
                    yield SavedType(self._place(document, steps), "pair", members, is_certain=False)
                    continue
                for key, value in members.items():
                    is_text = isinstance(value, str) and ("," in value or ":" in value)
                    if is_text and (found := _type_in(self._place(document, (*steps, key)), value)):
                        yield found

    def _documents(self, word: str, *class_ids: int) -> Iterator[Document]:
        word = word if word.isascii() else ""  # Unity escapes other letters.
        for document in self._file.order:
            # A draft's text lags behind its body.
            is_changed = document.file_id in self._file.changed_at
            if document.class_id in class_ids and (is_changed or word in document.text):
                yield document

    def _place(self, document: Document, steps: Steps) -> Place:
        return Place(self._file.path, document.file_id, steps, property_path(steps))

    def _overridden_listeners(self, document: Document) -> Iterator[SavedListener]:
        calls: dict[tuple[int | None, str], dict[str, tuple[Place, Raw]]] = {}
        for place, entry in overrides_in(document):
            if found := _IN_CALL.fullmatch(place.property):
                value = entry.get("objectReference" if found[2] == TARGET else "value")
                calls.setdefault((place.target, found[1]), {})[found[2]] = place, value
        for (target, path), members in calls.items():
            first = next(iter(members.values()))[0]._replace(property=path)
            named = members[METHOD][0] if METHOD in members else None
            key = self._key(document, target)
            if key and isinstance(call := _value_at(self._view(), key, path), dict):
                named = named or _saved_at(self._view(), key, f"{path}.{METHOD}")
                yield SavedListener(first, named, call, self._class_of(call.get(TARGET)))
            else:
                call = {name: value for name, (_, value) in members.items()}
                yield SavedListener(first, named, call, self._class_of(call.get(TARGET)), is_loaded=False)

    def _key(self, instance: Document, target: int | None) -> Key | None:
        if target is None or not self._view().exists((instance.file_id, target)):
            return None
        return instance.file_id, self._view().instances[instance.file_id].source.canonical(target)

    def _class_of(self, target: Raw) -> ObjectClass | None:
        project = self._project
        if is_reference(target) and target.get("guid"):
            path = project.index.path_of(str(target["guid"]))
            found = project.contents.object(path, file_id_of(target)) if path else None
            return found.find_class() if found else None
        if isinstance(target, Link):
            key = target.key
        elif not (document := self._file.documents.get(file_id_of(target))):
            return None
        elif document.stripped and not document.get("m_Script"):
            key = self._view().key_of(document.file_id)
        else:
            return project.scripts.class_of(document)
        view = self._view()
        if not view.exists(key) or any(source.gap for source, _ in view.sources(key)):
            return None
        return project.scripts.class_of(view.origin(key))


def imported_animation_events(project: Project, meta: str) -> Iterator[SavedAnimationEvent]:
    """The events that a model's .meta adds to its clips."""
    for steps, event in _maps(project.files.load(meta, parse_meta), ()):
        if steps[-2:-1] == ("events",) and event.get("functionName"):
            yield SavedAnimationEvent(Place(meta, 0, (*steps, "functionName"), property_path(steps[1:])), event)


def below(value: Raw, steps: Steps) -> Raw | None:
    for step in steps:
        if isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value


def _maps(value: Raw, steps: Steps) -> Iterator[tuple[Steps, dict[str, Raw]]]:
    if isinstance(value, dict) and "fileID" not in value:
        yield steps, value
        for key, member in value.items():
            if not isinstance(member, str):
                yield from _maps(member, (*steps, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            if not isinstance(item, str):
                yield from _maps(item, (*steps, index))


def overrides_in(document: Document) -> Iterator[tuple[Place, dict[str, Raw]]]:
    """The entries of a prefab instance or a preset, each with the place of its value."""
    above = _OVERRIDES.get(document.class_id)
    for index, entry in enumerate((above and below(document.body, above)) or ()):
        if isinstance(entry, dict):
            target = file_id_of(entry.get("target")) if document.class_id == PREFAB_INSTANCE else None
            steps = (*_OVERRIDES[document.class_id], index, "value")
            yield Place(document.path, document.file_id, steps, str(entry.get("propertyPath")), target), entry


def _type_in(place: Place, value: Raw, *, is_override: bool = False) -> SavedType | None:
    if not value or not isinstance(value, str):
        return None
    if place.property == "m_EditorClassIdentifier":
        return SavedType(place, "identifier", value)
    if QUALIFIED.fullmatch(value):
        return SavedType(place, "qualified", value, place.property.endswith("TypeName"))
    if is_override and OVERRIDE.fullmatch(value):  # Before Unity 2021.2 it stands as the field's own value.
        return SavedType(place, "override", value, bool(BY_ID.fullmatch(place.property)))
    return None


def _value_at(view: View, key: Key, path: str) -> Raw | None:
    value, steps = view.get(key, field_of(path)), tuple(steps_of(path)[1:])
    by_id = BY_ID.match(path)
    return below(registry_entries(value).get(by_id[1]), ("data", *steps)) if by_id else below(value, steps)


def _saved_at(view: View, key: Key, path: str) -> Place | None:
    """The nearest override of a property in the prefabs that an object comes through, or else its own document's."""
    for source, address in view.sources(key):
        inner, file = source.key(address), source.view.file
        if isinstance(inner, int):
            steps = tuple(steps_of(path))
            is_there = below(file.documents[inner].body, steps) is not None
            return Place(file.path, inner, steps, path) if is_there else None
        canonical = source.view.instances[inner[0]].source.canonical
        for place, _ in overrides_in(file.documents[inner[0]]):
            if place.property == path and canonical(place.target or 0) == inner[1]:
                return place
    return None
