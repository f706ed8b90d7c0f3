"""A file's objects and those of its instances as one tree. The documents stay the truth; this only indexes them."""

from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

from scenewright.engines.unity.documents.data import Flow, Raw
from scenewright.engines.unity.documents.document import (
    GAME_OBJECT,
    MONO_BEHAVIOUR,
    PREFAB_INSTANCE,
    SCENE_ROOTS,
    TRANSFORMS,
    Document,
    file_id_of,
    local_id,
)
from scenewright.engines.unity.documents.file import UnityFile
from scenewright.engines.unity.documents.integrity import lacks_scene_roots
from scenewright.engines.unity.hierarchy.instance import ADDED_COMPONENTS, ADDED_OBJECTS, Instance
from scenewright.engines.unity.hierarchy.loading import Loading
from scenewright.engines.unity.values.links import Key, Link, map_references, nested_address
from scenewright.engines.unity.values.managed_objects import Schema
from scenewright.engines.unity.values.overrides import Override, field_of, list_size, set_leaves
from scenewright.errors import BadFile
from scenewright.scene.protocols import MAX_OBJECTS

if TYPE_CHECKING:
    from scenewright.engines.unity.hierarchy.source import Source

_UNORDERED = 2**31
_LOADINGS_KEPT = 1_000
_SCRIPT_HEADER = frozenset(("m_GameObject", "m_Enabled", "m_Script", "m_Name", "m_ObjectHideFlags"))


class SchemaFinder(Protocol):
    @property
    def version(self) -> int: ...

    def of(self, document: Document) -> Schema: ...


class View:
    def __init__(
        self, file: UnityFile, source_of: Callable[[Instance], "Source"], schemas: SchemaFinder | None = None
    ) -> None:
        """Only a file with overrides needs `schemas`."""
        self._schemas = schemas
        self._loadings: dict[Key, Loading] = {}
        self._loadings_stamp = (0, 0)
        self.file = file
        self.instances: dict[int, Instance] = {}
        self.stand_ins: dict[Key, int] = {}
        """The stripped document by which this file refers to an object inside an instance."""
        self.placed: dict[Key, Key | None] = {}
        """The parent of each object whose place this file decides: its own, and its instances' roots."""
        self.added_components: dict[Key, list[int]] = {}
        self.gaps: list[str] = []
        self.layout: Callable[[], Any] | None = None
        """Set by an open scene, for `layout_of`."""
        self.size = 0
        self.scene_roots = next((each for each in reversed(file.order) if each.class_id == SCENE_ROOTS), None)
        self._source_of = source_of
        self._stripped_keys: dict[int, Key] = {}
        self._transforms: dict[Key, int] = {}
        self._placed_under: dict[Key | None, list[Key]] = {}
        self._children: dict[Key | None, list[Key]] = {}
        if self.scene_roots is None and file.order and lacks_scene_roots(file):
            self.gaps.append(f"{file.path} lacks its list of roots, so it may be cut short. Check version control.")
        if len(file.documents) < len(file.order):
            repeated = next(each for each in file.order if file.documents[each.file_id] is not each)
            self.gaps.append(f"{file.path} has two documents with the id &{repeated.file_id}; only the first is read.")
        self.register([each for each in file.order if file.documents[each.file_id] is each])

    # What there is

    def own(self, key: Key) -> Document | None:
        document = self.file.documents.get(key) if isinstance(key, int) else None
        return None if document is None or document.stripped else document

    def inside(self, key: Key) -> tuple[Instance, int]:
        assert isinstance(key, tuple)
        return self.instances[key[0]], key[1]

    def sources(self, key: Key) -> "Iterator[tuple[Source, int]]":
        """Each prefab that something comes through, outermost first, with its id there."""
        view = self
        while isinstance(key, tuple):
            source = view.inside(key)[0].source
            yield source, key[1]
            view, key = source.view, source.key(key[1])

    def key_of(self, file_id: int) -> Key:
        """What a local reference means."""
        return self._stripped_keys.get(file_id, file_id)

    def address(self, key: Key) -> int:
        """The fileID by which other files refer to an object of this prefab."""
        return key if isinstance(key, int) else self.stand_ins.get(key) or nested_address(*key)

    def root_of(self, instance: Instance) -> Key:
        return (instance.id, instance.source.root)

    def is_instance_root(self, key: Key) -> bool:
        return isinstance(key, tuple) and key in self.placed

    def exists(self, key: Key) -> bool:
        if isinstance(key, int):
            return self.own(key) is not None
        instance = self.instances.get(key[0])
        if instance is None or not instance.source.has(key[1]):
            return False
        return not instance.removed or instance.removed.isdisjoint(instance.source.lineage(key[1]))

    def origin(self, key: Key) -> Document:
        """The document that an object first comes from, however many prefabs deep. It gives the class."""
        if isinstance(key, int):
            return self.file.documents[key]
        return self.instances[key[0]].source.origin(key[1])

    # The tree

    def parent(self, key: Key) -> Key | None:
        if key in self.placed:
            return self.placed[key]
        instance, address = self.inside(key)
        parent = instance.source.parent(address)
        return None if parent is None else (instance.id, parent)

    def children(self, key: Key | None) -> list[Key]:
        """The list is the view's own: edits keep it in step, and nobody else changes it."""
        children = self._children.get(key)
        if children is None:
            children = self._ordered(key, self._placed_under.pop(key, []))
            if not isinstance(key, tuple) or any(child in self.placed for child in children):
                self._children[key] = children
        return children

    def inherited_children(self, key: Key) -> list[Key]:
        instance, address = self.inside(key)
        return [(instance.id, child) for child in instance.source.children(address) if child not in instance.removed]

    def walk(self, top: Key | None = None) -> Iterator[Key]:
        """`top` and all below it, or everything, parents first."""
        pending = self.children(None)[::-1] if top is None else [top]
        while pending:
            key = pending.pop()
            yield key
            pending.extend(reversed(self.children(key)))

    def lineage(self, key: Key | None) -> Iterator[Key]:
        while key is not None:
            yield key
            key = self.parent(key)

    def components(self, key: Key) -> list[Key]:
        if isinstance(key, int):
            return [each for each in self.file.documents[key].links("m_Component") if self.own(each)]
        instance, address = self.inside(key)
        inherited = instance.source.components(address)
        components: list[Key] = [(instance.id, each) for each in inherited if each not in instance.removed]
        added = self.added_components.get(key)
        return self._with_additions(components, list(added), instance, ADDED_COMPONENTS) if added else components

    def owner(self, key: Key) -> Key:
        """A component's object; an object itself."""
        if isinstance(key, tuple):
            return (key[0], self.instances[key[0]].source.owner(key[1]))
        document = self.file.documents[key]
        if document.class_id == GAME_OBJECT:
            return key
        owner = self.key_of(document.link("m_GameObject"))
        return self._mended_owner(key, owner) if isinstance(owner, int) else self._object_or_root(owner)

    def is_stray(self, key: Key) -> bool:
        """Whether it is a component that was added to an object which its readable prefab no longer has."""
        named = self.key_of(self.file.documents[key].link("m_GameObject")) if isinstance(key, int) else 0
        return isinstance(named, tuple) and not self.exists(named) and not self.inside(named)[0].source.gap

    def _mended_owner(self, component: int, named: int) -> int:
        """The object that a component names or, if that is none, the one whose m_Component lists it."""
        document = self.file.documents.get(named)
        is_object = document is not None and document.class_id == GAME_OBJECT
        return named if is_object else self._listed_by.get(component, named)

    @cached_property
    def _listed_by(self) -> dict[int, int]:
        objects = (each for each in self.file.documents.values() if each.class_id == GAME_OBJECT)
        return {member: each.file_id for each in objects for member in each.links("m_Component")}

    def transform(self, key: Key) -> Key | None:
        if isinstance(key, int):
            return self._transforms.get(key)
        address = self.instances[key[0]].source.transform(key[1])
        return None if address is None else (key[0], address)

    # Values

    def field_names(self, key: Key) -> list[str]:
        if isinstance(key, int):
            return list(self.file.documents[key].body)
        instance, address = self.inside(key)
        names, paths = instance.source.field_names(address), instance.overrides.get(address, ())
        if not paths or (not self.is_script(key) and set(map(field_of, paths)).issubset(names)):
            return names
        return list(self.loading(key).fields)

    def get(self, key: Key, field: str) -> Raw | None:
        """A field as the editor sees it: overrides applied, and a Link for each local reference. It is a copy."""
        if isinstance(key, int):
            return map_references(self.file.documents[key].get(field), self._linked)
        instance, address = self.inside(key)
        paths = instance.overrides.get(address, ())
        # Nearly every override sets a leaf that the prefab has, and for that no class has to be looked up.
        if not paths or not self.rests_on_script(key, field):
            own = [path for path in paths if field_of(path) == field]
            value = self._inherited(key, field)
            if not own:
                return value
            value, is_whole = set_leaves(value, self.overrides(key, own))
            if is_whole:
                return value
        return map_references(self.loading(key).fields.get(field), _copied)

    def body(self, key: Key) -> dict[str, Raw]:
        return {name: self.get(key, name) for name in self.field_names(key)}

    def rests_on_script(self, key: Key, field: str) -> bool:
        """Whether overrides of a field can mean something else once a script has changed."""
        return isinstance(key, tuple) and field not in _SCRIPT_HEADER and self.is_script(key)

    def is_script(self, key: Key) -> bool:
        return self.origin(key).class_id == MONO_BEHAVIOUR

    def overrides(self, key: Key, paths: Container[str] | None = None) -> list[Override]:
        """This file's overrides of an object inside an instance, with a Link for each local reference."""
        instance, address = self.inside(key)
        chosen = [path for path in instance.overrides.get(address, ()) if paths is None or path in paths]
        found = (instance.override(address, path) for path in chosen)
        return [replace(each, reference=self._linked(each.reference)) for each in found if each]

    def schema(self, key: Key) -> Schema:
        assert self._schemas is not None
        return self._schemas.of(self.origin(key))

    def loading(self, key: Key) -> Loading:
        """An object inside an instance with all of this file's overrides, and what became of each. It is not a copy."""
        assert self._schemas is not None
        stamp = self.file.revision, self._schemas.version
        if stamp != self._loadings_stamp or len(self._loadings) >= _LOADINGS_KEPT:
            self._loadings, self._loadings_stamp = {}, stamp
        if key not in self._loadings:
            instance, address = self.inside(key)
            body = {name: self._inherited(key, name) for name in instance.source.field_names(address)}
            self._loadings[key] = Loading(body, self.schema(key), self.overrides(key))
        return self._loadings[key]

    def _inherited(self, key: Key, field: str) -> Raw | None:
        instance, address = self.inside(key)
        value = instance.source.get(address, field)
        return value if isinstance(value, str) else map_references(value, lambda each: _lifted(each, instance.id))

    def text(self, key: Key, field: str) -> str:
        """A field that is one scalar. Listings ask this of every object, so it goes the short way where it can."""
        if isinstance(key, int):
            value = self.file.documents[key].get(field)
        elif field in (instance := self.instances[key[0]]).overrides.get(key[1], ()):
            value = self.get(key, field)
        else:
            value = instance.source.get(key[1], field)
        return value if isinstance(value, str) else ""

    def root_order(self, key: Key) -> int | None:
        """The sibling index that files before 2022.3 save with each object that they place."""
        transform = self.transform(key)
        if isinstance(transform, tuple):
            override = self.instances[transform[0]].override(transform[1], "m_RootOrder")
            return list_size(override.value) if override else None
        return list_size(self.text(transform, "m_RootOrder")) if transform else None

    def _linked(self, saved: Raw) -> Raw:
        file_id = local_id(saved)
        return Link(self.key_of(file_id), file_id) if file_id else Flow(saved)

    # The index

    def register(self, documents: list[Document], *, is_new: bool = False) -> None:
        """Index documents of the file. Of new objects, those without a father wait for `placement.attach`."""
        instances = [self._register_instance(each) for each in documents if _is_instance(each)]
        for document in documents:
            if document.stripped:
                self._register_stand_in(document)
        owns = [each for each in documents if not each.stripped]
        objects = [each.file_id for each in owns if each.class_id == GAME_OBJECT]
        self.size += len(objects) + sum(instance.source.size for instance in instances)
        if self.size > MAX_OBJECTS:
            raise BadFile(f"{self.file.path} expands to more than {MAX_OBJECTS:,} objects, which is the limit.")
        for document in owns:
            if document.class_id in TRANSFORMS:
                owner_id = self._mended_owner(document.file_id, document.link("m_GameObject"))
                self._transforms.setdefault(owner_id, document.file_id)
            elif self._stripped_keys and (owner := self._stripped_keys.get(document.link("m_GameObject"))):
                self.added_components.setdefault(self._object_or_root(owner), []).append(document.file_id)
        fathers: dict[Key, int] = {}
        for key in objects:
            transform = self._transforms.get(key)
            fathers[key] = self.file.documents[transform].link("m_Father") if transform else 0
        fathers.update((self.root_of(instance), instance.parent_id) for instance in instances)
        for child, father in fathers.items():
            self.placed[child] = self._object_of_transform(father) if father else None
        self._break_loops(fathers)
        for child, father in fathers.items():
            if father or not is_new:
                self._placed_under.setdefault(self.placed[child], []).append(child)

    def keep_children(self, key: Key | None) -> list[Key]:
        """`children`, as a list that an edit may change."""
        return self._children.setdefault(key, self.children(key))

    def forget(self, keys: Iterable[Key]) -> None:
        """Take objects, components, stand-ins and instances that have left the file out of the index."""
        for key in keys:
            for index in (self.placed, self.added_components, self._transforms, self._children, self._placed_under):
                index.pop(key, None)
            self.forget_stand_in(key)

    def forget_stand_in(self, key: Key) -> None:
        self._stripped_keys.pop(self.stand_ins.pop(key, 0), None)

    def stand_ins_of(self, instance_ids: Iterable[int]) -> dict[int, Key]:
        wanted = set(instance_ids)
        return {each: key for each, key in self._stripped_keys.items() if isinstance(key, tuple) and key[0] in wanted}

    def _register_instance(self, document: Document) -> Instance:
        instance = self.instances[document.file_id] = Instance(self.file, document)
        instance.source = self._source_of(instance)
        return instance

    def _register_stand_in(self, document: Document) -> None:
        instance = self.instances.get(document.link("m_PrefabInstance") or document.link("m_PrefabInternal"))
        if instance is not None:
            address = file_id_of(document.get("m_CorrespondingSourceObject") or document.get("m_PrefabParentObject"))
            key = self._stripped_keys[document.file_id] = (instance.id, instance.source.canonical(address))
            self.stand_ins.setdefault(key, document.file_id)

    def _or_root(self, key: Key) -> Key:
        """What is attached to a part of an instance that cannot be seen is shown on the instance's root."""
        return self.root_of(self.instances[key[0]]) if isinstance(key, tuple) and not self.exists(key) else key

    def _object_or_root(self, key: Key) -> Key:
        is_object = self.exists(key) and self.origin(key).class_id == GAME_OBJECT
        return key if is_object else self.root_of(self.inside(key)[0])

    def _object_of_transform(self, file_id: int) -> Key | None:
        key = self._or_root(self.key_of(file_id))
        owner = self.owner(key) if self.exists(key) else None
        if owner is not None and self.exists(owner) and self.origin(owner).class_id == GAME_OBJECT:
            return owner
        self.gaps.append(f"The parent &{file_id} is not in {self.file.path}, so its children are shown as roots.")
        return None

    def _break_loops(self, keys: Iterable[Key]) -> None:
        rooted: set[Key] = set()
        for key in keys:
            trail: set[Key] = set()
            current: Key | None = key
            while current is not None and current not in rooted:
                if current in trail:
                    self.gaps.append(f"An object in {self.file.path} is its own ancestor, so it is shown as a root.")
                    self.placed[current] = None
                    break
                trail.add(current)
                parent = self.placed.get(current)
                current = self.root_of(self.instances[parent[0]]) if isinstance(parent, tuple) else parent
            rooted |= trail

    def _ordered(self, parent: Key | None, placed: list[Key]) -> list[Key]:
        if isinstance(parent, tuple):
            inherited = self.inherited_children(parent)
            placed.sort(key=self._root_order_key)
            return self._with_additions(inherited, placed, self.instances[parent[0]], ADDED_OBJECTS)
        if len(placed) < 2:
            return placed
        if parent is not None:
            listed = self.file.documents[self._transforms[parent]].links("m_Children")
        elif self.scene_roots:
            listed = self.scene_roots.links("m_Roots")
        else:
            return sorted(placed, key=self._root_order_key)
        places = {self.listed_object(file_id): place for place, file_id in enumerate(listed)}
        return sorted(placed, key=lambda key: places.get(key, _UNORDERED))

    def _root_order_key(self, key: Key) -> int:
        order = self.root_order(key)
        return _UNORDERED if order is None else order

    def listed_object(self, file_id: int) -> Key | None:
        """The object that an entry of m_Children, m_Roots or m_AddedGameObjects stands for."""
        key = self.key_of(file_id)
        instance = self.instances.get(key if isinstance(key, int) else key[0])
        if instance is not None:
            return self.root_of(instance)
        return self.owner(key) if self.own(key) else None

    def _with_additions(self, inherited: list[Key], added: list[Key], instance: Instance, list_name: str) -> list[Key]:
        if not added:
            return inherited
        unlisted = dict.fromkeys(added)
        inserted: list[tuple[int, Key]] = []
        for entry in instance.listed(list_name):
            file_id = local_id(entry.get("addedObject"))
            key = self.listed_object(file_id) if list_name == ADDED_OBJECTS else file_id
            if key in unlisted:
                del unlisted[key]
                index = list_size(str(entry.get("insertIndex")))
                inserted.append((_UNORDERED if index is None else index, key))
        for index, key in sorted(inserted, key=lambda pair: pair[0]):
            inherited.insert(min(index, len(inherited)), key)
        return [*inherited, *unlisted]


def _is_instance(document: Document) -> bool:
    # Before 2018.3 a prefab asset described itself in a document of the same class.
    return document.class_id == PREFAB_INSTANCE and document.get("m_IsPrefabParent") != "1"


def _copied(value: Raw) -> Raw:
    return value if isinstance(value, Link) else Flow(value)


def _lifted(value: Raw, instance_id: int) -> Raw:
    if not isinstance(value, Link):
        return Flow(value)
    assert isinstance(value.key, int)
    return Link((instance_id, value.key))
