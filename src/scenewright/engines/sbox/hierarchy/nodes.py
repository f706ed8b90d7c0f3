"""One object or component of an expanded hierarchy."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from scenewright.engines.sbox.catalogue import aliases
from scenewright.errors import InvalidArgument
from scenewright.values import Json

if TYPE_CHECKING:
    from scenewright.engines.sbox.hierarchy.instances import Instance

Data = dict[str, Json]

LISTS = ("Components", "Children")
OBJECT_KEYS = (
    *("__guid", "Id", "__version", "Flags", "Name", "Position", "Rotation", "Scale", "Tags", "Enabled", "NetworkMode"),
    *("NetworkFlags", "NetworkInterpolation", "NetworkOrphaned", "NetworkTransmit", "OwnerTransfer"),
    *("__Prefab", "__PrefabVariables", *LISTS, "__properties", "__variables"),
)
COMPONENT_HEADER = ("__type", "__guid", "__enabled", "Flags", "__version")


class Node:
    """An object or component: plain (saved in place), inherited from a prefab, or added to a prefab instance."""

    __slots__ = (
        *("_data", "children", "components", "gap", "has_saved_id", "id", "ignored"),
        *("instance", "is_component", "is_understood", "parent", "prefab", "prefab_id", "source"),
    )

    def __init__(self, id: str, data: Data | None, *, is_component: bool, has_saved_id: bool = True) -> None:
        self.id = id
        self._data = data
        self.is_component = is_component
        self.has_saved_id = has_saved_id
        """False if the id is ours alone, so that the engine would not find it in a reference or a patch."""
        self.parent: Node | None = None
        self.children: list[Node] = []
        self.components: list[Node] = []
        self.instance: Instance | None = None
        """The instance in this file that saves changes to it."""
        self.source: Node | None = None
        """What it is inherited from, in that instance's prefab."""
        self.prefab_id: str | None = None
        """What the patch calls it, if it is inherited. The root of a missing prefab has this but no source."""
        self.prefab: str | None = None
        self.gap: str | None = None
        self.ignored: str | None = None
        """What is saved for it that the engine does not load either."""
        self.is_understood = True
        """False if one of its structural keys has a form that is not known. Its `gap` says which."""

    def require_understood(self) -> None:
        if not self.is_understood:
            raise InvalidArgument(f"Cannot change or copy {self.label}. {self.gap} Do this in the s&box editor.")

    @property
    def data(self) -> Data:
        """The node's properties, with this file's ids in them. Their values are replaced, never changed in place.

        `Components` and `Children` in here may be out of date: the lists of nodes are the truth.
        """
        if self._data is None:
            assert self.instance is not None
            self._data = self.instance.inherit(self)
        return self._data

    @property
    def name(self) -> str:
        name = self.data.get("Name")
        return name if isinstance(name, str) else "GameObject"

    @property
    def full_type(self) -> str:
        return str(self.data.get("__type") or "MissingComponent")

    @property
    def type(self) -> str:
        return self.full_type.rpartition(".")[2] if self.is_component else "GameObject"

    @property
    def is_old(self) -> bool:
        """Whether it was saved before objects had versions, when a bare name could mean a class of the engine."""
        *_, original = self.sources()
        return "__version" not in original.object.data

    @property
    def current_type(self) -> str:
        """`type`, or today's name for a class of the engine that has been renamed since."""
        current = aliases().get(self.full_type)
        return current if current and ("." in self.full_type or self.is_old) else self.type

    @property
    def object(self) -> "Node":
        """This node, or the object that a component is on."""
        return self.parent if self.is_component and self.parent else self

    @property
    def is_instance_root(self) -> bool:
        return self.instance is not None and self.instance.root is self

    @property
    def label(self) -> str:
        """The node's name for messages."""
        path = "".join(f"/{node.name}" for node in reversed(list(self.object.lineage())))
        return f"{self.type} on {path}" if self.is_component else path

    def list_for(self, member: "Node") -> list["Node"]:
        return self.components if member.is_component else self.children

    def lineage(self) -> Iterator["Node"]:
        current: Node | None = self
        while current is not None:
            yield current
            current = current.parent

    def sources(self) -> Iterator["Node"]:
        """This node, and what it is in each prefab that it comes through."""
        current: Node | None = self
        while current is not None:
            yield current
            current = current.source

    def subtree(self, *, into_instances: bool = True) -> Iterator["Node"]:
        """This node and all below it, in the order of the file: an object, its components, then its children."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            if into_instances or not node.is_instance_root:
                pending += reversed(node.children)
                pending += reversed(node.components)


def put(data: Data, key: str, value: Json, *, is_component: bool) -> None:
    """Set a key. A new one goes where the engine would write it."""
    if key in data:
        data[key] = value
        return
    order = COMPONENT_HEADER if is_component else OBJECT_KEYS
    rank = key_rank(key, order)
    items = list(data.items())
    at = next((at for at, (other, _) in enumerate(items) if key_rank(other, order) > rank), len(items))
    data.clear()
    data.update([*items[:at], (key, value), *items[at:]])


def key_rank(key: str, first: Sequence[str]) -> tuple[int, str]:
    return (first.index(key), "") if key in first else (len(first), key.lower())
