"""An open scene in the shape of a file's view, so that all which reads a file's objects can read the editor's.

Every key is the editor's handle. The tree comes whole; an object's fields come when they are first asked for.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NoReturn

from scenewright.engines.unity import catalogue
from scenewright.engines.unity.documents.data import Raw, clone, reference
from scenewright.engines.unity.documents.document import GAME_OBJECT, MONO_BEHAVIOUR, TRANSFORMS, Document
from scenewright.engines.unity.documents.file import UnityFile
from scenewright.engines.unity.hierarchy.ids import Ids, public_id
from scenewright.engines.unity.hierarchy.view import View
from scenewright.engines.unity.values.links import Key, nested_address
from scenewright.errors import BadFile, InvalidArgument, NotFound
from scenewright.frozen import frozen
from scenewright.scene.protocols import MAX_OBJECTS

_OBJECT_FIELDS = ("m_Name", "m_IsActive", "m_TagString", "m_Layer", "m_StaticEditorFlags", "m_ObjectHideFlags")
_CHANGEABLE = (*_OBJECT_FIELDS, "m_Enabled")
_SINGLE_READS = 4
"""After so many in one call, it is taken to be going through the scene, and gets a class at a time."""


class LiveDocument(Document):
    __slots__ = ("instance", "kind", "overridden", "owner", "saved_key", "tree_fields", "unread", "view")

    def __init__(
        self, view: "LiveView", handle: int, kind: str, tree_fields: dict[str, Raw], instance: int = 0
    ) -> None:
        """`kind` is a class of Unity's, or "Namespace.Name guid fileID" of a script."""
        name, *script = kind.split(" ")
        known = None if script else catalogue.native(name)
        class_id = MONO_BEHAVIOUR if script else GAME_OBJECT if name == "GameObject" else known.class_id if known else 0
        super().__init__(view.file.path, class_id, handle, False, f"\n{'MonoBehaviour' if script else name}:")
        self.view = view
        self.kind = kind
        self.tree_fields = tree_fields | {"m_Script": reference(script[1], script[0]) if script else None}
        """The fields that the tree tells."""
        if script:
            self.tree_fields["m_EditorClassIdentifier"] = name.removeprefix(".")
        self.instance = instance
        """The root of the outermost prefab instance that it comes from, or 0."""
        self.owner: int = handle
        self.saved_key: Key = 0
        """What the scene's file calls it, or 0."""
        self.overridden: list[str] = []
        self.unread: dict[str, str] = {}
        """The kinds of the properties that the package cannot read, by their paths."""

    @property
    def body(self) -> dict[str, Raw]:
        if self._body is None:
            self.view.fetch(self)
        if self._body is None:
            raise NotFound("An object was destroyed in Unity during the call. Call again.")
        return self._body

    @body.setter
    def body(self, body: dict[str, Raw]) -> None:
        self._body = body

    def forget(self) -> None:
        self._body = None

    def get(self, key: str) -> Raw | None:
        return self.tree_fields[key] if key in self.tree_fields else self.body.get(key)

    def field_names(self) -> list[str]:
        return list(self.body)


class LiveFile(UnityFile):
    """An open scene as a file with no text. It notes which documents were changed, to be sent as properties."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.is_prefab = path.lower().endswith(".prefab")
        self.revision = 0
        self.changed_at = {}
        self.documents = {}
        self.unknown_forms = {}  # The editor has read the file, and reports objects in one form.
        self.before: dict[int, dict[str, Raw]] = {}
        """The bodies that have been changed and not yet sent, as they were."""

    @property
    def order(self) -> list[Document]:  # type: ignore[override]
        return list(self.documents.values())

    def change(self, document: Document) -> dict[str, Raw]:
        if document.file_id not in self.before:
            self.before[document.file_id] = clone(document.body)
        self.touch(document.file_id)
        return document.body

    def touch(self, handle: int) -> None:
        self.revision += 1
        self.changed_at[handle] = self.revision

    def add(self, *_arguments: Any, **_more: Any) -> NoReturn:
        raise InvalidArgument(f"This cannot be done while Unity has {self.path} open. Close it there first.")

    remove = add


@frozen
class ObjectFacts:
    """What the tree tells of an object, beyond its fields."""

    components: list[Key]
    prefab: str | None
    missing_scripts: int


class LiveView(View):
    file: LiveFile

    def __init__(
        self, tree: Mapping[str, Any], identity: str, read: Callable[[list[int]], list[Any]], aliases: Mapping[int, Key]
    ) -> None:
        """`aliases` are the saved keys of the parts of prefab instances, by the ids that they have in play mode."""
        super().__init__(LiveFile(tree["path"]), _no_source)
        self.stamp: str = tree["stamp"]
        """The editor's name for the tree as it is here; empty once it has been changed."""
        self.facts: dict[Key, ObjectFacts] = {}
        self.external_objects: dict[int, tuple[str, str]] = {}
        """The name and type of what is referred to, but is neither in this scene nor an asset."""
        self.ids = LiveIds(self, identity)
        self._read = read
        self._aliases = aliases
        self._unread: dict[str, set[int]] = {}
        self._loaded: set[int] = set()
        self._reads = 0
        self._children[None] = []
        for name, handle in tree["settings"].items():
            self._add(LiveDocument(self, handle, name, {"m_GameObject": None}))
        self.learn(tree)
        self.ids.refuse_too_deep()

    def document(self, key: Key) -> LiveDocument:
        document = self.origin(key)
        assert isinstance(document, LiveDocument)
        return document

    def children(self, key: Key | None) -> list[Key]:
        return self._children.get(key, [])

    def components(self, key: Key) -> list[Key]:
        return list(self.facts[key].components) if key in self.facts else []

    def owner(self, key: Key) -> Key:
        return self.document(key).owner

    # The tree

    def learn(self, part: Mapping[str, Any]) -> Key:
        """Take in rows, parents first: a new object is its parent's last child. Returns the first one's key."""
        ids = iter(part["ids"])
        for handle, parent, name, active, *numbers, instance, prefab, missing, components in part["rows"]:
            if handle in self.facts:
                self.drop(set(self.components(handle)).difference(each[0] for each in components))
            else:
                self.place(handle, parent if parent in self.facts else None, None)
                self.size += 1
            fields = dict(zip(_OBJECT_FIELDS, map(str, (name, int(active), *numbers)), strict=True))
            self._add(LiveDocument(self, handle, "GameObject", fields, instance), next(ids))
            for key, kind, switch, within in components:
                tree_fields = {"m_GameObject": reference(handle), "m_Enabled": None if switch < 0 else str(switch)}
                component = LiveDocument(self, key, kind, tree_fields, within)
                component.owner = handle
                self._add(component, next(ids))
            self.facts[handle] = ObjectFacts([each[0] for each in components], prefab, missing)
            self._transforms[handle] = components[0][0]
        if self.size > MAX_OBJECTS:
            raise BadFile(f"{self.file.path} has more than {MAX_OBJECTS:,} objects, which is the limit.")
        return int(part["rows"][0][0]) if part["rows"] else 0

    def place(self, key: Key, parent: Key | None, index: int | None) -> None:
        if key in self.placed:
            self._children[self.placed[key]].remove(key)
        siblings = self._children.setdefault(parent, [])
        siblings.insert(len(siblings) if index is None else index, key)
        self.placed[key] = parent

    def drop(self, keys: Iterable[Key]) -> None:
        """Drop components, or objects with all that is on and below them, parents first."""
        for key in keys:
            owner, document = self.owner(key), self.document(key)
            if key == owner:
                self.size -= 1
                del self.facts[key]
                self._children.pop(key, None)
                if (parent := self.placed.pop(key)) in self._children:
                    self._children[parent].remove(key)
            elif owner in self.facts:
                self.facts[owner].components.remove(key)
            del self.file.documents[document.file_id]
            self._unread[document.kind].discard(document.file_id)
            self._loaded.discard(document.file_id)
            self.file.touch(document.file_id)

    def _add(self, document: LiveDocument, global_id: Sequence[int] = (0, 0)) -> None:
        instance, file_id = global_id
        document.saved_key = (instance, file_id) if instance else self._aliases.get(file_id, file_id)
        self.file.documents[document.file_id] = document
        self.file.revision += 1
        self._unread.setdefault(document.kind, set()).add(document.file_id)
        self.ids.assign(document.file_id, document.saved_key)

    # Fields

    def fetch(self, document: LiveDocument) -> None:
        self._reads += 1
        owner = self.owner(document.file_id)
        wanted = {document.file_id}
        if owner in self.placed and document.class_id != GAME_OBJECT:
            wanted.update(self._transforms[each] for each in self.lineage(owner))
        if self._reads > _SINGLE_READS:
            kinds = ("Transform", "RectTransform") if document.class_id in TRANSFORMS else (document.kind,)
            wanted.update(*(self._unread.get(kind, ()) for kind in kinds))
        handles = [each for each in wanted if not self.origin(each).is_parsed]
        self.take(handles, self._read(handles))

    def take(self, handles: Sequence[int], answers: Sequence[Any]) -> None:
        for handle, answer in zip(handles, answers, strict=True):
            if answer is None:
                continue
            document = self.document(handle)
            body = document.body = self._raw(answer["body"])
            document.overridden, document.unread = answer["overridden"], dict(answer["unread"])
            self._unread[document.kind].discard(handle)
            self._loaded.add(handle)
            for name in _CHANGEABLE:
                if name in document.tree_fields and document.tree_fields[name] != body.get(
                    name, document.tree_fields[name]
                ):
                    document.tree_fields[name], self.stamp = body[name], ""

    def unload(self, handles: Iterable[Key] | None = None) -> None:
        """Have fields read again: those of some objects, or all of them as a new call begins."""
        if handles is None:
            handles, self._reads, self.external_objects = list(self._loaded), 0, {}
        for document in map(self.document, handles):
            document.forget()
            self._loaded.discard(document.file_id)
            self._unread[document.kind].add(document.file_id)
            self.file.touch(document.file_id)

    def members(self, top: Key) -> Iterator[Key]:
        for key in self.walk(top):
            yield key
            yield from self.components(key)

    def _raw(self, value: Any) -> Raw:
        if isinstance(value, list):
            return [self._raw(item) for item in value]
        if not isinstance(value, dict):
            return value
        if not isinstance(handle := value.get("fileID"), int):
            return {name: self._raw(member) for name, member in value.items()}
        if "name" in value and handle not in self.file.documents:
            self.external_objects[handle] = value["name"], value["type"]
        return reference(handle, value.get("guid"), value.get("type", 3))


class LiveIds(Ids):
    """A saved object has the id that it has in its file. Any other has one for as long as the editor runs.

    That one goes on finding the object after a save has given it the other.
    """

    def __init__(self, view: View, file_identity: str) -> None:
        super().__init__(view, file_identity)
        self._ids: dict[Key, str] = {}
        self._knows_objects = self._knows_components = True
        self._knows_unsaved = False

    def assign(self, handle: int, saved_key: Key) -> None:
        id = public_id(self.file_identity, saved_key)
        # A copy that the game has made may carry its original's fileID.
        if saved_key == 0 or super().key(id) not in (None, handle):
            id = self._unsaved(handle)
        self._ids[handle], self._keys[id] = id, handle

    def key(self, id: str) -> Key | None:
        if id not in self._keys and id.isdigit() and not self._knows_unsaved:
            self._keys |= {self._unsaved(handle): handle for handle in self._ids}
            self._knows_unsaved = True
        return super().key(id)

    def _unsaved(self, handle: Key) -> str:
        return public_id(f"{self.file_identity}:unsaved", handle)

    def of(self, key: Key) -> str:
        return self._ids[key]


def nested_aliases(saved: View) -> dict[int, Key]:
    """The keys of the parts of a file's prefab instances, by the ids that a prefab gives its nested ones."""
    parts = (each for key in saved.walk() if isinstance(key, tuple) for each in (key, *saved.components(key)))
    return {nested_address(*each): each for each in parts if isinstance(each, tuple)}


def _no_source(_instance: object) -> NoReturn:
    raise AssertionError("The editor sends its instances expanded.")
