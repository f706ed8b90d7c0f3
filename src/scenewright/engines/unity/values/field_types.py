"""The type of a serialized field, from the catalogue or from a script's C#."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import field
from typing import Literal

from scenewright.engines.unity.documents.data import Raw
from scenewright.frozen import frozen
from scenewright.values import Json


@frozen
class FieldType:
    kind: Literal["bool", "int", "float", "string", "enum", "reference", "struct", "list"]
    name: str
    """As C# calls it: `float`, `Vector3`, `Material[]`. Of a reference, the class that it takes, or `Object`."""
    size: int = 4
    """Bytes in a number or enum: 8 for `double` and `long`, 1 for `byte` and `bool`. Sets a hex array's stride."""
    signed: bool = True
    options: Mapping[str, int] = field(default_factory=dict)
    """An enum's members."""
    flags: bool = False
    """Whether an enum's members may be combined."""
    members: Mapping[str, "FieldType"] = field(default_factory=dict)
    """A struct's members. One that is saved but not listed is known only by its shape."""
    item: "FieldType | None" = None
    """A list's items, if their type is known."""
    default: Raw | None = None
    """A new value as it is saved. A struct needs one to be added to a list; the rest default to zero or empty."""
    default_in: Callable[[tuple[int, int, int]], Raw] | None = field(default=None, compare=False)
    """Of a catalogued list's items: a new one as a version of Unity saves it. `default` is the newest version's."""
    notes: Mapping[str, Json] = field(default_factory=dict)
    """`tooltip` and `range`, for descriptions."""
    default_known: bool = True
    """False where only running a script would tell. Such a field is left out of a new object."""
    former: tuple[str, ...] = ()
    """Names that it was saved under, which Unity still reads."""
    is_declared: bool = False
    """Whether it is a script's own struct, of which Unity reads whichever members are saved."""
    is_from_source: bool = False
    """Whether a declared struct's members were all read from its C#, and not from a table of some release."""
    untyped: Collection[str] = ()
    """A declared struct's other members, whose types are not known."""
    new_object: Callable[[str], str] | None = None
    """Of a [SerializeReference] field: gives the class that a name means as an override spells it, or refuses it."""
    variant: Callable[[Raw], "FieldType"] | None = None
    """Gives the exact type of a value that names its own class."""
