"""Finding what is broken in a project."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import field
from typing import Literal, Protocol

from scenewright.frozen import frozen

Kind = Literal[
    "missing-script",
    "missing-reference",
    "missing-prefab",
    "duplicate-guid",
    "duplicate-id",
    "missing-meta",
    "orphan-meta",
    "broken-hierarchy",
    "merge-conflict",
    "lfs-pointer",
    "dead-override",
    "missing-build-scene",
    "dead-animation-path",
    "script-name-mismatch",
    "missing-method",
    "missing-class",
    "missing-name",
    "unreadable-file",
    "syntax-error",
    "compile-error",
    "unity-log",
    "unity-differs",
]
Severity = Literal["error", "warning"]


@frozen
class Problem:
    kind: Kind
    severity: Severity
    path: str
    message: str
    fix: str
    line: int = 1
    object: str | None = None
    """Its path in the hierarchy; outside a scene or prefab, its name."""
    subject: str = ""
    """What tells it from the file's other problems of its kind: saved ids, which outlast moved lines and renames."""


@frozen
class Unverified:
    """A file's references to something that may be in a package, the engine or the cloud."""

    path: str
    target: str
    count: int = 1


@frozen
class Dangling:
    """A reference that leads to nothing on disk. What that means depends on whether the project once had its target."""

    target: str
    if_former: Problem
    otherwise: Problem | Unverified | None

    @property
    def path(self) -> str:
        return self.if_former.path


@frozen
class Suspect:
    """A problem, unless something anywhere in the project accounts for it. That is judged anew on each run."""

    kind: str
    name: str
    """What the project would have to have, of that kind."""
    problem: Problem

    @property
    def path(self) -> str:
        return self.problem.path


Finding = Problem | Unverified | Dangling | Suspect


@frozen
class Former:
    """An asset that the project had."""

    path: str
    fate: str
    """How that is known, as a clause that follows the path."""
    doubt: str = ""
    """Where it may be now, as a sentence. With one, its loss is only a warning."""


@frozen
class Inventory:
    """What a project has, which a baseline keeps."""

    assets: Mapping[str, str] = field(default_factory=dict)
    """The path of each, by the `target` that a reference to it has."""
    packages: Sequence[str] = ()


class Validation(Protocol):
    baseline: Inventory
    """What the project is known to have had, apart from git's history."""

    def files(self) -> Sequence[str]:
        """The paths that `check` takes: the project's own files and folders."""

    def check(self, path: str) -> Iterator[Finding]:
        """What is wrong in one of them. A ToolError means that it cannot be read any further."""

    def across_files(self) -> Iterator[Finding]:
        """What only the reference graph shows, with the files that it cannot see into."""

    def former(self, targets: Collection[str]) -> Mapping[str, Former]:
        """Those targets of `Dangling` findings that git's history or the baseline shows were the project's own."""

    def confirmed(self, suspects: Sequence[Suspect]) -> Iterator[Problem]:
        """The problems of those that nothing accounts for."""

    def inventory(self) -> Inventory: ...

    def why_unverified(self) -> str:
        """Where the targets of `Unverified` findings may be, and how to have them checked."""
