"""An object's components, read as the numbers that layout needs."""

from typing import NamedTuple

from scenewright.engines.unity.documents.data import Raw
from scenewright.engines.unity.documents.numbers import number
from scenewright.engines.unity.hierarchy.view import View
from scenewright.engines.unity.project.expanded_file import ExpandedFile
from scenewright.engines.unity.scripts import ObjectClass, is_a
from scenewright.engines.unity.values.links import Key, Link
from scenewright.frozen import frozen

X, Y = 0, 1
WIDTH_OR_HEIGHT = ("Width", "Height")


class Sizes(NamedTuple):
    """The room that an element asks for along one axis. A negative number is no opinion."""

    least: float
    preferred: float
    flexible: float


@frozen
class SavedComponent:
    view: View
    key: Key
    known: ObjectClass

    def raw(self, path: str) -> Raw | None:
        field, *members = path.split(".")
        value = self.view.get(self.key, field)
        for member in members:
            value = value.get(member) if isinstance(value, dict) else None
        return value

    def number(self, path: str, otherwise: float = 0) -> float:
        return number(self.raw(path), otherwise)

    def along(self, field: str, axis: int, otherwise: float = 0) -> float:
        return self.number(f"{field}.{'xy'[axis]}", otherwise)

    def object_at(self, field: str) -> Key | None:
        """The object of the component that a field refers to."""
        link = self.raw(field)
        return self.view.owner(link.key) if isinstance(link, Link) and self.view.exists(link.key) else None

    @property
    def is_enabled(self) -> bool:
        return self.raw("m_Enabled") != "0"


class Components:
    def __init__(self, scene: ExpandedFile) -> None:
        self._scene = scene
        self._of: dict[Key, list[SavedComponent]] = {}

    def all(self, key: Key, class_name: str = "Component") -> list[SavedComponent]:
        if key not in self._of:
            view = self._scene.view
            self._of[key] = [SavedComponent(view, each, self._scene.class_of(each)) for each in view.components(key)]
        return [each for each in self._of[key] if is_a(each.known, class_name)]

    def enabled(self, key: Key | None, class_name: str) -> SavedComponent | None:
        return None if key is None else next((each for each in self.all(key, class_name) if each.is_enabled), None)
