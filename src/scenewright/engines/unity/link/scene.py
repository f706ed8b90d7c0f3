"""The `Scene` protocol on a scene or prefab that Unity has open."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from scenewright.engines.unity.documents.data import Raw, is_reference, reference
from scenewright.engines.unity.documents.document import file_id_of
from scenewright.engines.unity.edits import creation, deletion
from scenewright.engines.unity.edits.prefab_users import refuse_if_used
from scenewright.engines.unity.edits.storing import to_saved
from scenewright.engines.unity.fields.scalars import scalar_text
from scenewright.engines.unity.link.view import LiveView
from scenewright.engines.unity.scene import UnityScene
from scenewright.engines.unity.scene.holders import InScene
from scenewright.engines.unity.scene.references import SceneReferences
from scenewright.engines.unity.scripts import ObjectClass, full_name
from scenewright.engines.unity.values.field_types import FieldType
from scenewright.engines.unity.values.links import Key, Link
from scenewright.engines.unity.values.overrides import SIZE, differences
from scenewright.engines.unity.values.shapes import STRING
from scenewright.errors import InvalidArgument, listing
from scenewright.scene.folding import fold_all
from scenewright.scene.lookup import path_of
from scenewright.scene.records import Change, Field, ObjectInfo
from scenewright.values import Json
from scenewright.values.scalars import json_number

if TYPE_CHECKING:
    from scenewright.engines.unity.link.link import UnityLink

Leaves = dict[int, list[tuple[str, Raw]]]
"""By object, propertyPaths with their new text or reference."""


class _InEditor(InScene):
    scene: "LiveScene"

    def put(self, name: str, old: Raw | None, new: Raw) -> None:
        view = self.scene.view
        # Its items would move without what could not be read of them.
        if any(path.startswith(f"{name}.") and ".Array." in path for path in view.document(self.key).unread):
            raise InvalidArgument(f"{name} holds values that the link cannot read. Close the scene in Unity first.")
        with self.scene.editing():
            view.file.change(view.origin(self.key))[name] = to_saved(view, new)

    def managed_body(self) -> None:
        """The editor sends each [SerializeReference] object inside its field."""

    def is_overridden(self, path: str) -> bool:
        document = self.scene.view.document(self.key)
        paths = document.overridden if document.instance and document.body else ()
        return any(each == path or each.startswith(f"{path}.") for each in paths)


class _References(SceneReferences):
    _scene: "LiveScene"

    def show(self, raw: Raw, type: FieldType) -> Json:
        external = self._scene.view.external_objects.get(raw.saved_as) if isinstance(raw, Link) else None
        if external is None:
            return super().show(raw, type)
        return {"name": external[0], "type": external[1], "fileID": json_number(raw.saved_as)}


class LiveScene(UnityScene):
    """A scene that the editor has open, for one call. Every change is a request to the editor."""

    _holder_class = _InEditor
    view: LiveView

    def __init__(self, link: "UnityLink", view: LiveView) -> None:
        super().__init__(link.project, view.file.path, view, view.ids)
        self.references = _References(self)
        self.link = link
        self._links: dict[int, list[tuple[int, str]]] | None = None
        """What refers to each object, until a reference is written."""

    def object(self, id: str) -> ObjectInfo:
        key = self.key(id)
        facts, gap = self.view.facts.get(key), None
        if facts and facts.missing_scripts:
            gap = f"The scripts of {facts.missing_scripts} of its components are missing, so those are not listed."
        in_prefab = bool(self.view.document(key).instance)
        return replace(super().object(id), prefab=(facts and facts.prefab) or None, in_prefab=in_prefab, gap=gap)

    def _placing_prefab(self, key: Key) -> str | None:
        instance = self.view.document(key).instance
        return None if instance in (0, key) else str(self.view.facts[instance].prefab)

    # Values

    def fields(self, id: str) -> Sequence[Field]:
        found = super().fields(id)
        if unread := self.view.document(self.key(id)).unread:
            shown = listing(f"{path} ({kind})" for path, kind in unread.items())
            self.project.warn(f"The link cannot read {shown}, so that is left out. The saved file has it.")
        return found

    @contextmanager
    def editing(self) -> Iterator[None]:
        """What is changed in the documents goes to the editor, and they are then as the editor has them."""
        file, changed = self.view.file, {}
        try:
            yield
        finally:
            for handle, before in file.before.items():
                changed[handle], file.documents[handle].body = file.documents[handle].body, before
            file.before = {}
        leaves: Leaves = {}
        for handle, body in changed.items():
            for name, new in body.items():
                leaves.setdefault(handle, []).extend(differences(name, file.documents[handle].body.get(name), new))
        if any(is_reference(leaf) or path.endswith(SIZE) for pairs in leaves.values() for path, leaf in pairs):
            self._links = None
        self._set(leaves)

    def _set(self, leaves: Leaves) -> None:
        changes = [
            [handle, [[path, sent_leaf(leaf)] for path, leaf in pairs]] for handle, pairs in leaves.items() if pairs
        ]
        if not changes:
            return
        shown = self.link.group.is_dry_run
        fields = {(each, path.partition(".")[0]): None for each in leaves for path, _ in leaves[each] if shown}
        before = [self.properties(handle).read(name).value for handle, name in fields]
        handles = [handle for handle, pairs in leaves.items() if pairs]
        try:
            self.view.take(handles, self.link.group.edit(self.path, "set", changes=changes))
        except BaseException:
            self.view.unload(handles)
            raise
        for handle in handles:
            self.view.file.touch(handle)
        for (handle, name), old in zip(fields, before, strict=True):
            old, new = fold_all([old, self.properties(handle).read(name).value])
            self.note("set", handle, property=name, oldValue=old, newValue=new)

    def write(self, id: str, property: str, value: Json, value_type: str | None = None) -> Change:
        change = super().write(id, property, value, value_type)
        if change.new == change.old or value_type is not None:
            return change
        # OnValidate may have had other ideas.
        return replace(change, new=replace(change.new, value=self.read(id, change.new.name).value))

    def redirect(self, heirs: Mapping[Key, Key], skipped: Iterable[Key] = ()) -> int:
        """Point what refers to each object at its heir, or at nothing if that is 0. Returns how many did."""
        if self._links is None:
            self._links = {}
            for holder, path, target in self.link.connection.ask("links", scene=self.path):
                self._links.setdefault(target, []).append((holder, path))
        leaves: Leaves = {}
        left_out = set(skipped)
        for old, new in heirs.items():
            assert isinstance(old, int) and isinstance(new, int)
            for holder, path in self._links.pop(old, ()):
                if holder not in left_out and self.view.exists(holder):
                    leaves.setdefault(holder, []).append((path, reference(new)))
                    self._links.setdefault(new, []).append((holder, path))
        self._set(leaves)
        return sum(map(len, leaves.values()))

    # The hierarchy

    def restructure(self, op: str, **fields: Any) -> Any:
        self.view.stamp = ""
        self.view.file.revision += 1
        return self.link.group.edit(self.path, op, **fields)

    def note(self, change: str, key: Key, **more: Json) -> None:
        """Say what was done to an object or component, if this is a dry run."""
        if self.link.group.is_dry_run:
            owner = self.view.owner(key)
            where = (
                {"id": self.ids.of(key), "path": path_of(self, self.ids.of(owner))} if owner in self.view.placed else {}
            )
            what = {} if key in self.view.placed else {"componentType": self.class_of(key).name}
            self.link.group.changes.append({"change": change, "scene": self.path, **where, **what, **more})

    def made(self, op: str, **fields: Any) -> str:
        """A new object, by an operation that answers with its rows."""
        key = self.view.learn(self.restructure(op, scene=self.path, **fields))
        self._links = None if op != "create" else self._links
        self.note(op, key)
        return self.added(key)

    def create(self, name: str, parent: str | None, primitive: str | None = None) -> str:
        above = self.parent_key(parent)
        self.check_depth(above, 1)
        creation.check_primitive(primitive)
        return self.made("create", name=scalar_text(name, "", STRING), parent=above, primitive=primitive)

    def duplicate(self, id: str) -> str:
        self._check_not_root(self.key(id), "Copy the asset with copy_asset")
        return self.made("duplicate", object=self.key(id))

    def delete(self, id: str, *, force: bool = False) -> int:
        self._check_not_root(self.key(id), "Delete the asset")
        return self._destroy(list(self.view.members(self.key(id))), force)

    def remove_component(self, id: str, *, force: bool = False) -> int:
        deletion.check_removable(self, self.key(id))
        return self._destroy([self.key(id)], force)

    def _destroy(self, doomed: list[Key], force: bool) -> int:
        view, top = self.view, doomed[0]
        if not force:
            saved = [view.document(each).saved_key for each in doomed]
            refuse_if_used(self.project, view, saved, f"'{view.text(view.owner(top), 'm_Name')}'")
        cleared = self.redirect(dict.fromkeys(doomed, 0), doomed)
        self.note("delete", top)
        self.restructure("destroy", object=top)
        view.drop(doomed)
        return cleared

    def _move(self, key: Key, above: Key | None, index: int | None, keep_world: bool) -> None:
        view = self.view
        index = self.restructure("move", object=key, parent=above, index=index, keepWorld=keep_world)
        view.place(key, above, index)
        view.unload(view.components(key)[:1])
        self.note("move", key, siblingIndex=index)

    def add_class(self, key: Key, known: ObjectClass) -> Sequence[Key]:
        before = self.view.components(key)
        types = [full_name(each) for each in creation.with_companions(self, key, known)]
        self.view.learn(self.restructure("add", object=key, types=types))
        self._links = None
        added = [each for each in self.view.components(key) if each not in before]
        for each in added:
            self.note("add", each)
        # A RectTransform goes first among the components, and Reset may add more after the one that was asked for.
        return sorted(added, key=lambda each: self.class_of(each).name == known.name)

    def _check_not_root(self, key: Key, instead: str) -> None:
        if self.view.file.is_prefab and self.view.parent(key) is None:
            name = self.view.text(key, "m_Name")
            raise InvalidArgument(f"'{name}' is the root of {self.path}, and a prefab has just one. {instead} instead.")


def sent_leaf(leaf: Raw) -> Json:
    if not is_reference(leaf):
        return leaf
    return {"fileID": file_id_of(leaf), "guid": leaf.get("guid")}
