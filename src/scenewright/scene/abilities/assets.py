"""Reading and changing a project's assets. Paths are as `Engine.asset` gives them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from scenewright.frozen import frozen
from scenewright.scene.records import AssetInfo, Change, Field, ListEdit
from scenewright.values import Json


@frozen
class SubAsset:
    """Something inside an asset, which `path#name` refers to."""

    name: str
    type: str
    id: str


@frozen
class Holder:
    """The object that a reference is saved on."""

    object: str | None = None
    """Its path in the hierarchy; outside a scene or prefab, its name."""
    id: str | None = None
    """Its id, if it is in a scene or prefab."""
    component_type: str | None = None


@frozen
class Reference:
    """One place where a file points at something."""

    path: str
    property: str | None
    """None in a file whose structure is not read."""
    holder: Callable[[], Holder] = field(default=Holder, repr=False, compare=False)
    """Put off until it is asked for, because it opens the scene."""


@frozen
class Dependencies:
    found: Sequence[AssetInfo]
    unresolved: Sequence[str]
    """The guids or paths that lead to no file: built in, in a package that is not on disk, or missing."""


@frozen
class Mention:
    """A line of code that names an asset, and that Scenewright does not change."""

    path: str
    line: int
    text: str


@dataclass(frozen=True, slots=True, order=True)
class Unjudged:
    """A file that could not be read, or a line of code that works out what to load as it runs."""

    path: str
    reason: str
    """A phrase without the path, such as "a Git LFS pointer: run `git lfs pull`"."""
    line: int = 0


@frozen
class Moved:
    """An engine gives the first two and what it could not judge, and the reference graph the rest."""

    path: str
    rewritten: Sequence[str]
    """The files whose references to it had to change."""
    named_in_code: Sequence[Mention] = ()
    broken: Sequence[str] = ()
    """The files that used it by its place or name, in a way that cannot be rewritten."""
    unjudged: Sequence[Unjudged] = ()


class AssetProperties(Protocol):
    """An asset's saved values. See `Scene` for what each method means."""

    def fields(self) -> Sequence[Field]: ...

    def read(self, property: str) -> Field: ...

    def write(self, property: str, value: Json, value_type: str | None) -> Change: ...

    def edit_list(self, property: str, edit: ListEdit) -> Change: ...


class AssetLibrary(Protocol):
    def paths(self, folder: str | None) -> Sequence[str]:
        """The files below a folder, or all the project's own, by path. None of them is opened."""

    def entries(self, folder: str) -> tuple[Sequence[str], int]:
        """The paths of a folder's folders, and how many files it holds itself."""

    def is_a(self, path: str, type: str) -> bool:
        """Whether it is of a type or a base of that, or has such an extension, in any letter case."""

    def labels(self, path: str) -> Sequence[str]: ...

    def location(self, path: str) -> str:
        """Where the store has it, which for a package's asset may be another path."""

    def details(self, path: str) -> Mapping[str, Json]:
        """`fullType`, what is particular to its type (such as `textureInfo`), and `gap` if that cannot be read."""

    def sub_assets(self, path: str) -> Sequence[SubAsset]: ...

    def properties(self, path: str, part: str | None) -> AssetProperties:
        """An asset's saved values, or those of a sub-asset; of an imported file, its import settings."""

    def create(self, path: str, type: str, shader: Json) -> str:
        """A new asset with default values. Returns its path, which gains the type's extension if it has none.

        `shader` is a material's, or None for the one that the project uses by default.
        """

    def copy(self, path: str, new_path: str) -> str: ...

    def move(self, path: str, new_path: str) -> Moved:
        """Rewrites the paths that data holds of it, and the relative ones that it holds itself."""

    def delete(self, path: str, *, force: bool) -> None:
        """Whether or not it is in use. `force` allows what undo could not bring back."""

    def create_part(self, path: str, part: str, type: str, given: Mapping[str, Json]) -> str:
        """A new sub-asset, which its owner lists. Returns its id.

        `part` is its name, perhaps after its owners'. `given` are the properties that will be set next, on which the
        defaults of others may depend.
        """

    def move_part(self, path: str, part: str, new_part: str) -> str:
        """Rename a sub-asset, or give it to another owner in its file. Returns its id, which stays."""

    def going_with(self, path: str, part: str) -> Sequence[str]:
        """The ids of a sub-asset and of all that deleting it would take along."""

    def delete_part(self, path: str, part: str, *, force: bool) -> None:
        """Whether or not other files use it. `force` allows emptying the references that its own file has to it."""

    def packages(self) -> Sequence[Mapping[str, Json]]:
        """The packages by name. Each has `name` and `source`, and what else its files say."""
