"""Reading a component's fields for drawing and physics, where what is absent or malformed takes its default."""

from typing import NamedTuple

import numpy as np

from scenewright.engines.unity.documents.data import Raw
from scenewright.engines.unity.documents.document import Document, file_id_of
from scenewright.engines.unity.documents.numbers import number
from scenewright.engines.unity.hierarchy.view import View
from scenewright.engines.unity.values.links import Key, Link
from scenewright.frozen import frozen
from scenewright.render.items import WHITE, Array, Rgba


class Address(NamedTuple):
    """An object in an asset."""

    guid: str
    file_id: int


Target = Address | Document
"""What a reference points at: something in an asset, or saved in the scene or prefab itself."""


def member(value: Raw, path: str) -> Raw | None:
    for name in path.split("."):
        value = value.get(name) if isinstance(value, dict) else None
    return value


def listed(value: Raw) -> list[Raw]:
    return value if isinstance(value, list) else []


def vector(value: Raw, *default: float) -> Array:
    return np.array([number(member(value, axis), each) for axis, each in zip("xyzw", default, strict=False)])


def points(value: Raw) -> Array:
    """A list of 2D points."""
    return np.array([vector(each, 0, 0) for each in listed(value)]).reshape(-1, 2)


def matrix(value: Raw) -> Array:
    return np.array(
        [[number(member(value, f"e{row}{column}"), row == column) for column in range(4)] for row in range(4)]
    )


def color(value: Raw, default: Rgba = WHITE) -> Rgba:
    if (packed := member(value, "rgba")) is not None:
        red, green, blue, alpha = (byte / 255 for byte in (int(number(packed, 0)) % 2**32).to_bytes(4, "little"))
    else:
        red, green, blue, alpha = (
            number(member(value, name), each) for name, each in zip("rgba", default, strict=True)
        )
    return red, green, blue, alpha


def address(value: Raw) -> Address | None:
    file_id = file_id_of(value)
    return Address(str(value["guid"]).lower(), file_id) if file_id and "guid" in value else None


@frozen
class Fields:
    view: View
    key: Key

    def raw(self, path: str) -> Raw | None:
        field, _, rest = path.partition(".")
        value = self.view.get(self.key, field)
        return member(value, rest) if rest else value

    def number(self, path: str, default: float = 0) -> float:
        return number(self.raw(path), default)

    def vector(self, path: str, *default: float) -> Array:
        return vector(self.raw(path), *default)

    def color(self, path: str, default: Rgba = WHITE) -> Rgba:
        return color(self.raw(path), default)

    def target(self, path: str) -> Target | None:
        return self.resolve(self.raw(path))

    def resolve(self, reference: Raw) -> Target | None:
        if isinstance(reference, Link):
            return self.view.origin(reference.key) if self.view.exists(reference.key) else None
        return address(reference)

    @property
    def enabled(self) -> bool:
        return self.number("m_Enabled", 1) != 0


class Components:
    """An object's components, by the class that saves them: every script is a MonoBehaviour."""

    def __init__(self, view: View, key: Key) -> None:
        self.every = [(view.origin(each).class_name, Fields(view, each)) for each in view.components(key)]
        self._first = dict(reversed(self.every))

    def first(self, class_name: str) -> Fields | None:
        return self._first.get(class_name)

    def enabled(self, class_name: str) -> Fields | None:
        found = self._first.get(class_name)
        return found if found and found.enabled else None
