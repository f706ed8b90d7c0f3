"""Listing and reading a project's C#."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Protocol

from scenewright.frozen import frozen
from scenewright.values import Json

if TYPE_CHECKING:
    from scenewright.formats.csharp.codebase import Codebase


@frozen
class ScriptEntry:
    name: str
    namespace: str
    path: str
    """As the engine shows it."""
    location: str
    """Where the file lies."""


class Scripting(Protocol):
    @property
    def code(self) -> "Codebase": ...

    def scripts(self, wanted: Callable[[str], bool]) -> Sequence[ScriptEntry]:
        """The classes of components and of custom assets whose short names are wanted, the project's own first."""

    def describe(self, entry: ScriptEntry) -> Mapping[str, Json]:
        """A script's base, saved fields and methods, as a tool's result has them."""

    def locate(self, path: str) -> tuple[str, str]:
        """A script's path as the engine shows it, and where it lies. NotFound for any file that is not a script."""

    def absence(self) -> str | None:
        """A sentence that says so, if the project's sources are not on disk."""

    def saved_members(self, location: str) -> set[tuple[str, str]]:
        """The full name of each type in a file, paired with the name of each of its members that the engine saves."""
