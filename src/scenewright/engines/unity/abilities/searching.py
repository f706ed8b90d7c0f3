"""The `Searching` protocol: a prefab's documents are looked at once, however many instances it has."""

from collections.abc import Collection, Iterator
from functools import cache, partial
from typing import final

from scenewright.engines.unity.abilities.assets.material_sheet import may_have
from scenewright.engines.unity.documents.document import GAME_OBJECT, MONO_BEHAVIOUR, PREFAB_INSTANCE, Document
from scenewright.engines.unity.documents.file import UnityFile
from scenewright.engines.unity.engine import UnityEngine
from scenewright.engines.unity.hierarchy.source import Source
from scenewright.engines.unity.hierarchy.view import View
from scenewright.engines.unity.index.kinds import kind_of
from scenewright.engines.unity.project import Project
from scenewright.engines.unity.scene import UnityScene
from scenewright.engines.unity.scripts import ObjectClass, ScriptClass
from scenewright.engines.unity.scripts.classes import full_name
from scenewright.engines.unity.values.links import Key
from scenewright.regexes import regex
from scenewright.scene.abilities.searching import DataAsset, Searching, Sieve, Wanted
from scenewright.scene.properties import plain_name
from scenewright.scene.protocols import Scene
from scenewright.scene.records import ComponentInfo

_NOT_DATA = ("AnimationClip", "AnimatorController")
_NATIVE_MAIN_OBJECT = regex(rb"mainObjectFileID: (?!11400000\b)[1-9]")


@final
class UnitySearching(Searching):
    def __init__(self, engine: UnityEngine) -> None:
        self._project = engine.project

    def sieve(self, wanted: Wanted) -> Sieve:
        is_narrow = wanted.property or wanted.component or wanted.name or wanted.tag not in (None, "", "Untagged")
        return _Sieve(self._project, wanted).objects if is_narrow else lambda _scene: None

    def is_data(self, path: str) -> bool:
        kind = kind_of(path)
        return kind.form == "native" and kind.type not in _NOT_DATA

    def data_in(self, path: str, wanted: Wanted) -> Iterator[DataAsset]:
        project, path = self._project, self._project.index.on_disk(path)
        if self._is_baked(path):
            return
        documents = project.files.load(path, UnityFile).documents
        sieve = _Sieve(project, wanted)
        for each in project.contents.objects(path):
            document = documents[each.file_id]
            if wanted.property and document.class_name == "Material":
                is_likely = path in project.files.touched or may_have(project, document, wanted.property)
            else:
                is_likely = not wanted.property or sieve.may_match(document, path not in project.files.touched)
            if is_likely:
                known = each.find_class()
                bases = known.bases
                if document.class_id == MONO_BEHAVIOUR:
                    bases = (*(base for base in bases if base not in ("Component", "Behaviour")), "ScriptableObject")
                type = ComponentInfo("", known.name, full_name(known), None, partial(tuple, bases))
                yield DataAsset(each.name, None if each.is_main else str(each.file_id), type)

    def _is_baked(self, path: str) -> bool:
        """Terrain, lighting and navigation data are binary in any project, and have no values to search."""
        files, meta = self._project.files, f"{path}.meta"
        return (
            bool(files.stamp(meta) and _NATIVE_MAIN_OBJECT.search(files.read(meta))) and files.read(path)[:1] == b"\0"
        )


class _Sieve:
    """A test of documents by one filter: the property, else the component, the name or the tag."""

    def __init__(self, project: Project, wanted: Wanted) -> None:
        self._project = project
        self._wanted = wanted
        self._property = plain_name(wanted.property or "")
        self._label = "m_Name" if wanted.name else "m_TagString"
        self._in_source = cache(self._addresses)
        self._classes: dict[object, bool] = {}

    def objects(self, scene: Scene) -> dict[str, str] | None:
        if not isinstance(scene, UnityScene):
            return None
        view, id_of = scene.view, scene.ids.of
        owners = {key: view.owner(key) for key in self._keys(view)}
        return {
            id_of(key): id_of(owner)
            for key, owner in owners.items()
            if view.exists(owner) and view.origin(owner).class_id == GAME_OBJECT
        }

    def _addresses(self, source: Source) -> set[int]:
        return set(map(source.address, self._keys(source.view)))

    def _keys(self, view: View) -> Iterator[Key]:
        is_as_saved = not view.file.revision
        for id, document in view.file.documents.items():
            is_object = not document.stripped and document.class_id != PREFAB_INSTANCE
            if is_object and self.may_match(document, is_as_saved):
                yield id
        for id, instance in view.instances.items():
            overridden = {at for at, paths in instance.overrides.items() if self._may_matter(view, (id, at), paths)}
            yield from filter(view.exists, ((id, at) for at in overridden | self._in_source(instance.source)))

    def _may_matter(self, view: View, key: Key, overrides: Collection[str]) -> bool:
        wanted = self._wanted
        if wanted.property:
            return any(self._property in plain_name(each) for each in overrides)
        if wanted.component or self._label not in overrides or not view.exists(key):
            return False
        return self._is_label(view.text(key, self._label))

    def _is_label(self, text: str) -> bool:
        name = self._wanted.name
        return name.casefold() in text.casefold() if name else text == self._wanted.tag

    def may_match(self, document: Document, is_as_saved: bool) -> bool:
        wanted = self._wanted
        if wanted.property or wanted.component:
            known = self._project.scripts.class_of(document)
            if (key := (known.class_id, known.script, known.name)) not in self._classes:
                self._classes[key] = self._declares(known) if wanted.property else self._is_like(known)
            return self._classes[key] or bool(wanted.property and self._saves(document, is_as_saved))
        return document.class_id == GAME_OBJECT and self._is_label(str(document.get(self._label)))

    def _declares(self, known: ObjectClass) -> bool:
        names = (*known.fields, *known.aliases, *(known.contents.untyped if isinstance(known, ScriptClass) else ()))
        return self._property in map(plain_name, names)

    def _saves(self, document: Document, is_as_saved: bool) -> bool:
        # Looking through the text is quicker than parsing it, but other letters may be escaped there.
        if is_as_saved and self._property.isascii() and self._property not in _squeezed(document.text):
            return False
        return self._property in map(plain_name, document.body)

    def _is_like(self, known: ObjectClass) -> bool:
        part = (self._wanted.component or "").casefold()
        names = (full_name(known), *known.bases)
        return any(part in name.casefold() for name in names)


def _squeezed(text: str) -> str:
    return text.replace(" ", "").replace("_", "").lower()
