"""The places that an object's fields are kept in."""

from typing import TYPE_CHECKING

from scenewright.engines.unity.catalogue import UnityClass
from scenewright.engines.unity.documents.data import Raw
from scenewright.engines.unity.edits.orphans import warn_of_changed_objects, warn_of_shifted_items
from scenewright.engines.unity.edits.storing import store, store_body
from scenewright.engines.unity.hierarchy.loading import OverrideOutcome
from scenewright.engines.unity.scripts import ObjectClass, ScriptClass
from scenewright.engines.unity.values.links import Key
from scenewright.engines.unity.values.managed_objects import REGISTRY, ManagedBody
from scenewright.engines.unity.values.overrides import field_of, is_within
from scenewright.errors import InvalidArgument
from scenewright.frozen import frozen
from scenewright.scene.lookup import path_of

if TYPE_CHECKING:
    from scenewright.engines.unity.scene import UnityScene


@frozen
class InScene:
    """An object, a component or a section of settings in a scene or prefab."""

    scene: "UnityScene"
    key: Key
    known: ObjectClass

    def label(self) -> str:
        view = self.scene.view
        owner = view.owner(self.key)
        if not view.exists(owner):
            return self.known.name
        path = path_of(self.scene, self.scene.ids.of(owner))
        return path if owner == self.key else f"{self.known.name} on {path}"

    def names(self) -> list[str]:
        return self.scene.view.field_names(self.key)

    def get(self, name: str, default: Raw | None) -> Raw | None:
        saved = self.scene.view.get(self.key, name)
        return default if saved is None else saved

    def put(self, name: str, old: Raw | None, new: Raw) -> None:
        if old is None and isinstance(self.key, tuple) and name not in (*self.known.fields, *self.names()):
            raise InvalidArgument("The prefab does not save this field, so set it there first.")
        with self.scene.editing():
            if isinstance(self.key, int) and isinstance(self.known, ScriptClass | UnityClass):
                file = self.scene.view.file
                self.known.make_room(file.change(file.documents[self.key]), name)
            store(self.scene.view, self.key, name, old, new)
        warn_of_shifted_items(self.scene.project, self.scene.view, self.key, name, old, new)

    def managed_body(self) -> ManagedBody | None:
        view = self.scene.view
        return ManagedBody(view.body(self.key), view.schema(self.key))

    def put_body(self, body: ManagedBody) -> None:
        view = self.scene.view
        old = ManagedBody(view.body(self.key), body.schema)
        with self.scene.editing():
            store_body(view, self.key, body)
        warn_of_changed_objects(self.scene.project, view, self.key, old, body)

    def is_overridden(self, path: str) -> bool:
        return any(is_within(fate.path, path) or (path == REGISTRY and fate.objects) for fate in self._fates())

    def is_taken_on_trust(self, name: str) -> bool:
        return any(fate.is_unsaved and field_of(fate.path) == name for fate in self._fates())

    def _fates(self) -> list[OverrideOutcome]:
        if isinstance(self.key, int):
            return []
        instance, address = self.scene.view.inside(self.key)
        fates = self.scene.view.loading(self.key).fates.values() if address in instance.overrides else ()
        return [each for each in fates if each.is_applied]


@frozen
class Defaults:
    """A component that exists nowhere yet."""

    known: ObjectClass
    body: dict[str, Raw]

    def label(self) -> str:
        return self.known.name

    def names(self) -> list[str]:
        return list(self.body)

    def get(self, name: str, default: Raw | None) -> Raw | None:
        return self.body.get(name, default)

    def put(self, name: str, old: Raw | None, new: Raw) -> None:
        self.body[name] = new
