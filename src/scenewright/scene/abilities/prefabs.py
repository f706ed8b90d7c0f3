"""Making prefabs, placing them, and carrying changes between an instance and its prefab."""

from collections.abc import Mapping, Sequence
from dataclasses import field
from typing import Any, Literal, Protocol, TypeAlias

from scenewright.frozen import frozen

OverrideKind = Literal[
    "property", "addedObject", "addedComponent", "removedObject", "removedComponent", "moved", "reordered"
]
NewIds: TypeAlias = Mapping[str, str]
"""From old to new, for the objects and components whose id an operation changed."""


@frozen
class Override:
    """One way in which an instance differs from its prefab."""

    kind: OverrideKind
    id: str
    """The object or component that differs. For a removed one, the id that it would have."""
    object: str
    """The object that shows the difference: itself, a component's owner, or a removed object's parent."""
    name: str
    """An object's name or a component's type."""
    property: str = ""
    """A top-level property, as serialized."""
    parts: tuple[str, ...] = ()
    """The members of it that are overridden, in an engine that saves them one by one."""
    is_placement: bool = False
    """The root's name, position or rotation, which belong to the instance."""
    prefab_id: str | None = None
    """The id of what has the property in the prefab, if that can be opened as a scene."""
    where: Any = field(default=None, repr=False)
    """The engine's own name for it."""


@frozen
class Differences:
    prefab: str
    overrides: Sequence[Override]
    unmatched: int
    """How many saved overrides fit nothing that can be seen in the prefab. They are kept and ignored."""


@frozen
class Saved:
    """A new prefab."""

    path: str
    new_ids: NewIds
    scene_references: int
    """How many references led out of it. They are empty in the prefab, and overrides on the instance."""


@frozen
class Carried:
    """What became of an instance's overrides on the instance that replaces it."""

    heirs: NewIds
    """What takes the place of each object and component. An added object that was moved over needs no heir."""
    left: Sequence[Override]
    """The overrides that fit nothing in the new prefab."""


class PrefabVariants(Protocol):
    def create_variant(self, prefab: str, path: str) -> str: ...


class Prefabs(Protocol):
    """Prefab edits. `scene` is the path of a scene or prefab, and `root` the id of an instance that it holds.

    An edit inside a prefab that leaves overrides in other files with nothing to fit names those files in a warning.
    """

    def instantiate(self, scene: str, prefab: str, parent: str | None) -> str:
        """A new last child with the prefab's own name and pose."""

    def place_model(self, scene: str, model: str, parent: str | None) -> str:
        """A new last child that shows a model, as dragging that into the editor makes it."""

    def create(self, scene: str, id: str, path: str, *, connect: bool) -> Saved:
        """Save an object and all below it. `path` is a file or a folder, and is varied if it is taken."""

    def root_above(self, scene: str, id: str) -> str | None:
        """The instance that an object is part of, or was added to."""

    def differences(self, scene: str, root: str) -> Differences: ...

    def apply(self, scene: str, root: str, overrides: Sequence[Override], *, force: bool) -> NewIds:
        """Write overrides into the prefab. References to the rest of the scene stay on the instance."""

    def revert(self, scene: str, root: str, overrides: Sequence[Override], *, force: bool) -> None: ...

    def unpack(self, scene: str, root: str, *, completely: bool) -> NewIds: ...

    def carry_over(self, scene: str, overrides: Sequence[Override], heirs: NewIds) -> Carried:
        """Make an instance's overrides, additions and removals on the new instance that is about to replace it.

        `heirs` pairs the two trees by names and types, their roots first. Where both come from the same object of
        one prefab, as with a variant, that counts before a name.
        """

    def hand_over(self, scene: str, heirs: NewIds) -> None:
        """Point what refers to each object or component at its heir. The first pair are the tops of two trees."""
