"""A prefab or model as the files that instantiate it see it: every object under one number, its address."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from scenewright.engines.unity.documents.data import Raw
from scenewright.engines.unity.documents.document import GAME_OBJECT, Document
from scenewright.engines.unity.hierarchy.view import View
from scenewright.engines.unity.values.links import Key, Link, map_references, nested_address
from scenewright.errors import BadFile

T = TypeVar("T")

_SIGN = 2**63


class _Answers(dict[int, T]):
    """Like `functools.cache`, which is slow to set up six times for each of a scene's prefabs."""

    def __init__(self, ask: Callable[[int], T]) -> None:
        self._ask = ask

    def __missing__(self, address: int) -> T:
        answer = self[address] = self._ask(address)
        return answer


class Source:
    """An expanded prefab or model. It is replaced once its file changes, so its answers can be kept."""

    def __init__(self, view: View, path: str, gap: str | None = None) -> None:
        self.view = view
        self.path = path
        self.gap = gap
        """Why this is only a placeholder for the real source."""
        self.revision = view.file.revision
        self.size = view.size
        self.nesting: int = 1 + max((each.source.nesting for each in view.instances.values()), default=0)
        self._keys: dict[int, Key | None] = {}
        self._values: dict[tuple[int, str], Raw | None] = {}
        roots = view.children(None)
        if not roots:
            raise BadFile(f"{path} has no root object. Restore it from version control.")
        self.root = self.address(roots[0])
        self.children = _Answers(self._children).__getitem__
        self.components = _Answers(self._components).__getitem__
        self.parent = _Answers(self._parent).__getitem__
        self.owner = _Answers(self._owner).__getitem__
        self.transform = _Answers(self._transform).__getitem__
        self.origin = _Answers(self._origin).__getitem__

    def address(self, key: Key) -> int:
        address = self.view.address(key)
        if address not in self._keys:
            self._keys[address] = key if self.view.exists(key) else None
        elif self._keys[address] not in (key, None) and self.view.exists(key):
            # Taking one for the other could make an object its own child.
            raise BadFile(
                f"Two objects of {self.path} and the prefabs in it have the id {address}. "
                "Delete the nested instance in that prefab, and add it again."
            )
        return address

    def key(self, address: int) -> Key:
        key = self._find(address)
        assert key is not None
        return key

    def has(self, address: int) -> bool:
        return self._find(address) is not None

    def canonical(self, address: int) -> int:
        """A prefab upgraded from before 2018.3 has two addresses for a nested object."""
        key = self._find(address)
        return address if key is None else self.address(key)

    def _find(self, address: int) -> Key | None:
        if address not in self._keys:
            self._keys[address] = next(filter(self.view.exists, self._candidates(address)), None)
        return self._keys[address]

    def _candidates(self, address: int) -> Iterator[Key]:
        yield self.view.key_of(address)
        for instance in self.view.instances.values():
            # Nesting clears the sign, and a model's ids may be negative.
            inner = nested_address(instance.id, address)
            yield instance.id, instance.source.canonical(inner)
            yield instance.id, inner - _SIGN

    def lineage(self, address: int) -> Iterator[int]:
        """A component or object, and the objects above it."""
        yield address
        current: int | None = self.owner(address)
        while current is not None and self.has(current):
            yield current
            current = self.parent(current) if self.origin(current).class_id == GAME_OBJECT else None

    def field_names(self, address: int) -> list[str]:
        return self.view.field_names(self.key(address))

    def get(self, address: int, field: str) -> Raw | None:
        """A field as `View.get` gives it, with addresses in the Links. It is not a copy."""
        if (address, field) in self._values:
            return self._values[address, field]
        key = self.key(address)
        value = map_references(self.view.get(key, field), self._addressed)
        if not self.view.rests_on_script(key, field):
            self._values[address, field] = value
        return value

    def _addressed(self, reference: Raw) -> Raw:
        return Link(self.address(reference.key)) if isinstance(reference, Link) else reference

    def _children(self, address: int) -> tuple[int, ...]:
        return tuple(map(self.address, self.view.children(self.key(address))))

    def _components(self, address: int) -> tuple[int, ...]:
        return tuple(map(self.address, self.view.components(self.key(address))))

    def _parent(self, address: int) -> int | None:
        parent = self.view.parent(self.key(address))
        return None if parent is None else self.address(parent)

    def _owner(self, address: int) -> int:
        return self.address(self.view.owner(self.key(address)))

    def _transform(self, address: int) -> int | None:
        transform = self.view.transform(self.key(address))
        return None if transform is None else self.address(transform)

    def _origin(self, address: int) -> Document:
        return self.view.origin(self.key(address))
