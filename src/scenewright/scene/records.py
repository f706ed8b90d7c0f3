"""The plain records that engines answer with."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import field
from typing import Literal

from scenewright.frozen import frozen
from scenewright.values import Json
from scenewright.values.masking import masked

FieldKind = Literal[
    "bool", "int", "float", "number", "string", "enum", "vector", "color", "reference", "struct", "list", "unknown"
]
ListOperation = Literal["append", "insert", "remove", "move"]
RIGID_BODY = "rigidbodyData"
"""The key of a rigid body's summary, in every engine."""


@frozen
class ObjectInfo:
    """One object of the hierarchy, as the engine's editor would show it."""

    id: str
    name: str
    active: bool
    """Its own switch, whatever its parents' are."""
    tags: tuple[str, ...]
    """Empty for Unity's `Untagged`."""
    layer: int | None
    """None in an engine without layers."""
    labels: Mapping[str, Json]
    """Tag and layer as listings spell them: `tag`, `layer` and `layerName` in Unity, `tags` in s&box."""
    flags: Mapping[str, Json]
    """What detailed results add, such as `isStatic` and `hideFlags`."""
    prefab: str | None = None
    """On the root of a prefab instance, the prefab's path."""
    in_prefab: bool = False
    """Whether it comes from a prefab, so that a change to it is an override."""
    gap: str | None = None
    """What could not be read of it and why, such as a missing prefab."""


@frozen
class ComponentInfo:
    id: str
    type: str
    full_type: str
    enabled: bool | None
    """None for a component that has no such switch."""
    find_bases: Callable[[], tuple[str, ...]] = field(default=tuple, compare=False, repr=False)
    """Put off until needed: a script's bases may take parsing its C#."""
    gap: str | None = None
    answers_to: Callable[[str], bool] | None = field(default=None, compare=False, repr=False)
    """For a class whose name is not saved, but can be checked."""
    holds_pose: bool = False
    """Whether it is where its object's position, rotation and scale are saved."""
    is_implied: bool = False
    """Whether every ordinary object has one, so that a listing need not name it."""

    @property
    def bases(self) -> tuple[str, ...]:
        """Short names of the classes that it is known to derive from."""
        return self.find_bases()


@frozen
class Field:
    """A saved property, or any member of one."""

    name: str
    """Its whole path as the engine serializes it."""
    type: str
    kind: FieldKind
    value: Json
    """Whole, never folded, and such that writing it back changes no byte."""
    type_known: bool = True
    """False if only the saved text's shape is known."""
    hidden: bool = False
    """Bookkeeping, which a listing of the fields leaves out."""
    notes: Mapping[str, Json] = field(default_factory=dict)
    """More keys for its description: `tooltip`, `range`, `overridden`."""
    in_settings: bool = False
    """Whether it is of a file of settings, where a plain `password` or `token` is a secret."""
    secret_name: str = ""
    """The name of the secret that it holds, where its own does not say, as for the `value` beside a `key`."""

    @property
    def shown(self) -> Json:
        """The field's value for a result or a search: with passwords, keys and tokens masked."""
        return masked(self.value, self.secret_name or self.name, self.in_settings)


@frozen
class Change:
    """A field before and after a write."""

    old: Field
    new: Field
    notes: Mapping[str, Json] = field(default_factory=dict)
    """More keys for its result: `newItems` says where the members that new list items were not given came from,
    `alsoSet` what was written along with it, and `needs` what must hold before the engine uses it."""


@frozen
class ListEdit:
    """append adds `values` at the end, and insert before `index`. remove takes `count` items from `index`, and move
    puts those back so that the first ends up at `to`."""

    operation: ListOperation
    index: int | None = None
    values: Sequence[Json] = ()
    to: int | None = None
    count: int = 1
    value_type: str | None = None


@frozen
class ComponentType:
    """A class of component, apart from any object."""

    type: str
    full_type: str
    fields: Sequence[Field]
    """Each with its default as the value."""
    requires: Sequence[str] = ()
    notes: Mapping[str, Json] = field(default_factory=dict)
    groups: Sequence[Field] = ()
    """The same fields as the engine's API groups and names them, where that is not how they are saved."""


@frozen
class SceneEntry:
    path: str
    build_index: int | None
    """Its place among the scenes that the game ships or starts with."""


@frozen
class AssetInfo:
    path: str
    """As it is spelt on disk."""
    type: str
    guid: str | None = None
