"""One change across every scene, prefab and asset."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from scenewright.frozen import frozen
from scenewright.scene.abilities.assets import Holder, Unjudged

Progress = Callable[[int, int], None]


@frozen
class Usage:
    """One place where code or data uses a class, a method or a field."""

    kind: str
    path: str
    by_name: bool = False
    """Whether only the name is known to match."""
    line: int = 0
    text: str = ""
    """The line of code."""
    property: str | None = None
    holder: Callable[[], Holder] | None = field(default=None, repr=False, compare=False)
    """Put off until it is asked for, because it opens the scene."""


@frozen
class SymbolUsages:
    symbol: str
    kind: str
    found: Sequence[Usage]
    unjudged: Sequence[Unjudged]


@dataclass
class Outcome:
    counts: dict[str, int] = field(default_factory=dict)
    """How many places were changed, by their kind."""
    skipped: dict[str, str] = field(default_factory=dict)
    """By file, what was left as it is and why."""
    note: str = ""
    code: Sequence[Usage] = ()
    """The lines of C# that still have the old name."""
    member: str = ""
    """A renamed field as `Class.field` under its old name, if the class has a source."""

    def add(self, counts: Mapping[str, int]) -> None:
        for kind, count in counts.items():
            self.counts[kind] = self.counts.get(kind, 0) + count


class Refactoring(Protocol):
    """Project-wide changes. Nothing is written until every file is worked out, so a refusal changes none."""

    def rename_field(self, type: str, old: str, new: str, progress: Progress) -> Outcome:
        """`old` may be the path to a member of a field, such as `waypoints.wait`. `new` is its last name alone."""

    def replace_references(self, mapping: Mapping[str, str], folder: str | None, progress: Progress) -> Outcome:
        """Replace references all at once, so two assets can be swapped."""


class Symbols(Protocol):
    """Classes and their members, in the C# and in the saved data that names them."""

    def usages(self, symbol: str) -> SymbolUsages: ...

    def in_code(self, symbol: str) -> Sequence[Usage]:
        """Only the lines of C#, and none if nothing has that name."""

    def rename_class(self, old: str, new: str, progress: Progress) -> Outcome: ...

    def rename_method(self, type: str, old: str, new: str, progress: Progress) -> Outcome: ...
