"""Which files use which assets. Paths are as `Engine.asset` gives them."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal, Protocol

from scenewright.frozen import frozen
from scenewright.scene.abilities.assets import Dependencies, Mention, Reference, Unjudged
from scenewright.store.paths import is_at_or_below


@frozen
class Uses:
    """The answer to "is anything using this?"."""

    users: Sequence[str] = ()
    """The files whose data refers to it."""
    code: Sequence[Mention] = ()
    """The lines that name it in code, or in a string that only code gives a meaning."""
    unjudged: Sequence[Unjudged] = ()
    """What might use it. A destructive edit takes these for users."""

    @property
    def answer(self) -> Literal["yes", "no", "unknown"]:
        return "yes" if self.users or self.code else "unknown" if self.unjudged else "no"

    def outside(self, path: str) -> "Uses":
        """Without a file's uses of itself, or those from inside a folder."""

        def is_outside(other: str) -> bool:
            return not is_at_or_below(other, path)

        return Uses(
            list(filter(is_outside, self.users)),
            [each for each in self.code if is_outside(each.path)],
            [each for each in self.unjudged if is_outside(each.path)],
        )


@frozen
class WholeGraph:
    users: Mapping[str, Collection[str]]
    """For each of the project's asset files, the files that use it, code included."""
    roots: Collection[str]
    """The assets that need no user. So does every user that is not a key of `users`, such as a settings file."""
    unjudged: Mapping[str, Collection[Unjudged]]
    """By the asset that they might use."""
    rule: str
    """How `roots` were chosen in this project, in sentences."""
    for_editor: Collection[str] = ()
    """Assets and other users that only the editor takes up. These are no roots."""
    shipped: Collection[str] = ()
    """Assets that a setting puts in the build, whether or not anything uses them."""
    any_user_counts: bool = False
    """Whether what the build will hold cannot be told, so that what any other file uses is reached."""


class ReferenceGraph(Protocol):
    def names(self, path: str) -> set[str]:
        """Every way in which a file can name this asset, or this folder and all in it: its id, its path and so on.

        Only the engine reads them. Those that an edit takes away are what it breaks.
        """

    def uses(self, names: Collection[str]) -> Uses:
        """What holds any of these names now, with the running call's writes. No asset need have them any more."""

    def references(self, path: str, part: str | None, users: Sequence[str]) -> Sequence[Reference]:
        """The places in those of its users where it, or a sub-asset, is referred to."""

    def dependencies(self, path: str) -> Dependencies:
        """What it refers to directly."""

    def whole(self) -> WholeGraph:
        """What `uses` would say of every asset."""


class PrefabGraph(Protocol):
    """The same question about the objects and components inside a prefab."""

    def parts(self, path: str) -> set[str]:
        """The names by which other files refer to those. Empty if it is no prefab, or cannot be read."""

    def uses(self, path: str, parts: Collection[str]) -> Uses:
        """What refers or attaches to any of them. The prefab need not have them any more."""
