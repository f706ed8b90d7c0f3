"""The places that an object's fields are kept in."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from scenewright.engines.unity.edits.storing import store
from scenewright.engines.unity.hierarchy.links import Key
from scenewright.engines.unity.scripts import ObjectClass, ScriptClass
from scenewright.engines.unity.yaml.data import Raw
from scenewright.errors import InvalidArgument
from scenewright.scene.lookup import path_of

if TYPE_CHECKING:
    from scenewright.engines.unity.scene import UnityScene


@dataclass(frozen=True, slots=True)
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
        return self.scene.view.get(self.key, name, default)

    def put(self, name: str, old: Raw | None, new: Raw) -> None:
        if old is None and isinstance(self.key, tuple) and name not in self.known.fields:
            raise InvalidArgument("The prefab does not save this field, so set it there first.")
        with self.scene.editing():
            if isinstance(self.key, int) and isinstance(self.known, ScriptClass):
                file = self.scene.view.file
                self.known.make_room(file.change(file.documents[self.key]), name)
            store(self.scene.view, self.key, name, old, new)

    def is_overridden(self, path: str) -> bool:
        if isinstance(self.key, int):
            return False
        instance, address = self.scene.view.inside(self.key)
        return any(each == path or each.startswith(f"{path}.") for each in instance.overrides.get(address, ()))


@dataclass(frozen=True, slots=True)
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

    def is_overridden(self, path: str) -> bool:
        return False
