"""What every engine provides. Tools reach these through the handles, and never ask which engine they have.

Objects and components are named by string ids. A method that changes something checks all that it can first, so an
error leaves the scene as it was; a write that changes no value changes no byte. What is worth knowing but is no
error goes to the `warn` function that the engine was opened with.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Protocol, TypeVar

from scenewright.scene.records import (
    AssetInfo,
    Change,
    ComponentInfo,
    ComponentType,
    Field,
    ListEdit,
    ObjectInfo,
    SceneEntry,
)
from scenewright.values import Angles, Json, Pose, Rotation, Vector3
from scenewright.values.vectors import Numbers

MAX_DEPTH = 1_000
MAX_PREFAB_NESTING = 64
MAX_OBJECTS = 2_000_000

A = TypeVar("A")


class Space(Protocol):
    """An engine's axes, and how its results spell values."""

    def to_rotation(self, angles: Angles) -> Rotation: ...

    def to_angles(self, rotation: Rotation) -> Angles: ...

    def spell(self, value: Numbers) -> Json:
        """A vector, angles, rotation or colour for a result: an object in Unity, a comma string in s&box."""

    def instance_id(self, id: str) -> int | None:
        """The id as the integer `instanceID`, in an engine whose ids are numbers."""


class Scene(Protocol):
    """A scene, or a prefab (a scene with one root), with its prefab instances expanded."""

    @property
    def path(self) -> str: ...

    def gaps(self) -> Sequence[str]:
        """What the file holds that could not be read or placed, beyond each object's own `gap`."""

    def children(self, id: str | None) -> Sequence[str]:
        """An object's children in sibling order; of None, the roots."""

    def parent(self, id: str) -> str | None: ...

    def object(self, id: str) -> ObjectInfo: ...

    def owner(self, id: str) -> str | None:
        """The object that has this id or a component with it; None if the text is no id here."""

    def named(self, name: str, depth: int | None = None) -> Sequence[str]:
        """Every object with exactly this name, without a walk of the scene each time.

        With a `depth` (the roots' is 1), those at any other may be left out.
        """

    def components(self, id: str) -> Sequence[ComponentInfo]: ...

    def pose(self, id: str, *, world: bool = False) -> Pose: ...

    def fields(self, id: str) -> Sequence[Field]:
        """The top-level properties of a component, or an object's own."""

    def read(self, id: str, property: str) -> Field:
        """One property at any depth. See `scene.properties` for how it may be named."""

    def summary(self, id: str) -> Mapping[str, Json]:
        """What get_component adds for this kind of component, such as `rigidbodyData`.

        Of an object, what get_game_object adds, such as a UI element's `rect`.
        """

    def write(self, id: str, property: str, value: Json, value_type: str | None = None) -> Change:
        """Convert a value to the property's type and store it; inside a prefab instance, as an override.

        Every engine takes `name`, `active`, `tag` and `layer` on an object and `enabled` on a component, or says
        why it cannot. A reference is None, text (an object's id, path or name, or an asset's path), `{"id": ...}`,
        `{"path": <asset>}`, or what a read returned. `value_type` settles a type that is not otherwise known;
        "reference" also refuses a property that is known to be something else.
        """

    def edit_list(self, id: str, property: str, edit: ListEdit) -> Change:
        """Change a list's length or order."""

    def set_pose(
        self,
        id: str,
        position: Vector3 | None = None,
        rotation: Angles | Rotation | None = None,
        scale: Vector3 | None = None,
        *,
        world: bool = False,
    ) -> None:
        """Set the parts that are given. Scale is always local."""

    def create(self, name: str, parent: str | None, primitive: str | None = None) -> str:
        """A new last child at its parent's origin. In a prefab, no parent means under the root."""

    def delete(self, id: str, *, force: bool = False) -> int:
        """Delete an object and all below it, and clear what pointed at them. Returns how many references that was.

        In a prefab, what other files refer or attach to is refused with that list, unless forced.
        """

    def move(self, id: str, parent: str | None, index: int | None = None, *, keep_world: bool = True) -> None:
        """Put an object at a sibling index (last, if None or past the end) under a parent, or among the roots."""

    def duplicate(self, id: str) -> str:
        """Copy an object and all below it to be its parent's last child. References inside the copy stay inside."""

    def add_component(self, id: str, type: str) -> Sequence[str]:
        """The ids of the companions that had to be added too, and last the new component's."""

    def remove_component(self, id: str, *, force: bool = False) -> int:
        """Remove a component, as `delete` removes an object."""

    def settings(self) -> Mapping[str, Sequence[Field]]:
        """The scene's own settings, by section."""

    def write_setting(self, property: str, value: Json) -> Change:
        """Write a setting. `property` is `Section.name`, or just the name where only one section has it."""


class Engine(Protocol):
    """One open project. Made by `engines.<name>.open_engine(files, warn)`."""

    scene_extension: str
    prefab_extension: str

    @property
    def name(self) -> str:
        """`unity` or `sbox`. For showing, never for deciding."""

    @property
    def default_port(self) -> int: ...

    @property
    def space(self) -> Space: ...

    @property
    def conventions(self) -> str:
        """Ids, units, axes and spellings in a few sentences, for the server's instructions."""

    def describe(self) -> Mapping[str, Json]:
        """`projectName`, `engineVersion`, and the engine's own keys for /health, such as `unityVersion`."""

    def scenes(self) -> Sequence[SceneEntry]:
        """Every scene, by path."""

    def start_scene(self) -> str | None:
        """The first that exists of: the editor's last scene, the one the game starts with, one of its own."""

    def scene(self, path: str) -> Scene:
        """A scene or prefab as it is now, by its path in any letter case. Cheap when nothing has changed.

        Ask again rather than keep the answer: an edit to another file, such as a prefab, may replace it.
        """

    def create_scene(self, path: str, *, empty: bool = False) -> str:
        """Make a scene as the editor's New Scene does (a camera and a light, unless empty). Returns its path."""

    def component_type(self, type: str) -> ComponentType: ...

    def component_types(self) -> Sequence[str]:
        """The names that `add_component` takes."""

    def layer(self, layer: int | str) -> int:
        """The index of a layer, by number or name. An engine without layers says what it has instead."""

    def asset(self, path: str) -> AssetInfo:
        """An asset by its path in any letter case."""

    def assets(self) -> Iterable[AssetInfo]: ...

    def held_by_editor(self, paths: Sequence[str]) -> str | None:
        """Why changing these files now could cost someone their work in the engine's editor, if it could."""

    def ability(self, protocol: Callable[..., A]) -> A | None:
        """This engine's implementation of an optional protocol, if it has one."""
