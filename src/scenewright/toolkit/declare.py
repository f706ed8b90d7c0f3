"""`@tool` and `@toolset`. They only leave a mark: all else about a tool is worked out when it is first needed."""

from collections.abc import Callable, Mapping
from dataclasses import field
from enum import Enum
from typing import Any, Final, Literal, TypedDict, TypeVar, Unpack, overload

from scenewright.frozen import frozen

F = TypeVar("F", bound=Callable[..., Any])
C = TypeVar("C", bound=type)

Access = Literal["read-only", "state", "edits"]
Place = Literal["main", "anywhere", "forwards"]
"""Where a tool runs: on the main thread, beside it, or nowhere because it only says which tools to run."""

TOOL_MARK = "__scenewright_tool__"
TOOLSET_MARK = "__scenewright_toolset__"


class Unset(Enum):
    """The type of `UNSET`, the default of a parameter for which null and absent differ."""

    UNSET = "UNSET"

    def __bool__(self) -> Literal[False]:
        return False


UNSET: Final = Unset.UNSET


class Traits(TypedDict, total=False):
    """What `@tool(...)` takes besides a name."""

    undoable: bool
    """False if it has effects that do not go through `editor`: it is then refused in dry runs and batches."""
    needs: Callable[..., object] | None
    """The protocol of an engine's optional ability, without which the tool is not offered."""
    scene: bool | None
    """Whether it takes the `scene` argument. By default it does if it takes an `Editor`, object or component."""
    command: bool
    """True if it runs only once a person has turned commands on."""
    by_name: bool
    """True if a search gives it only when asked for its name, as befits another name for some tool."""
    aliases: Mapping[str, str]
    """Names that are taken for arguments and not advertised, each with the argument that it means."""


@frozen
class Declaration:
    access: Access
    place: Place = "main"
    name: str | None = None
    undoable: bool = True
    needs: Callable[..., object] | None = None
    scene: bool | None = None
    command: bool = False
    by_name: bool = False
    aliases: Mapping[str, str] = field(default_factory=dict, hash=False)


@frozen
class OnlyIn:
    """In `Annotated`, marks a parameter that is offered only in the projects of one engine."""

    engine: str


class Marker:
    """A decorator that works bare, with a name, or with traits."""

    def __init__(self, access: Access, place: Place = "main") -> None:
        self._access = access
        self._place = place

    @overload
    def __call__(self, function: F, /) -> F: ...
    @overload
    def __call__(self, name: str | None = None, **traits: Unpack[Traits]) -> Callable[[F], F]: ...
    def __call__(self, name: Any = None, **traits: Any) -> Any:
        if name is not None and not isinstance(name, str):
            return self(**traits)(name)
        declaration = Declaration(self._access, self._place, name, **traits)

        def mark(function: F) -> F:
            if isinstance(function, type):
                raise TypeError(f"@tool goes on a function, and {function.__name__} is a class. Use @toolset.")
            # Above @staticmethod the decorator is handed the wrapper, below it the function.
            setattr(getattr(function, "__func__", function), TOOL_MARK, declaration)
            return function

        return mark


class _ToolMarker(Marker):
    """Makes a function, or a static method, a tool that may edit the project."""

    read_only = Marker("read-only")
    """A tool that changes nothing, so clients run it without asking."""
    state = Marker("state")
    """A tool that changes no file, only what belongs to the process, such as which scene is open."""


tool = _ToolMarker("edits")


@overload
def toolset(cls: C, /) -> C: ...
@overload
def toolset(name: str | None = None, description: str | None = None) -> Callable[[C], C]: ...
def toolset(name: Any = None, description: str | None = None) -> Any:
    """Names and describes the tools of a class. Without it, the class's own name and docstring do."""
    if isinstance(name, type):
        return name

    def mark(cls: C) -> C:
        setattr(cls, TOOLSET_MARK, (name, description))
        return cls

    return mark
