"""A project's own settings, as opposed to those of a scene or of Scenewright."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from scenewright.errors import Forbidden
from scenewright.scene.records import Change, Field, ListEdit
from scenewright.values import Json


class ProjectSettings(Protocol):
    sections: Mapping[str, str]
    """Each section's name, with the key that results give it. Two names may share a key."""

    def summary(self, section: str) -> Mapping[str, Json]:
        """A section's main values. Raises a ToolError if its file cannot be read."""

    def fields(self, section: str) -> Sequence[Field]:
        """Every field that a section's file holds."""

    def write(self, section: str, property: str, value: Json) -> Change: ...

    def edit_list(self, section: str, property: str, edit: ListEdit) -> Change: ...

    def info(self) -> Mapping[str, Json]:
        """`productName`, `companyName`, `version`, and what else the engine knows of the project."""

    def set_build_scenes(self, paths: Sequence[str]) -> Sequence[Mapping[str, Json]]:
        """`paths` are as `Scene.path` spells them. Returns the list as `summary` gives it."""


class TagsAndLayers(Protocol):
    """Tags and layers, for an engine in which they must be declared before an object can have them."""

    def layer_names(self) -> Sequence[str]:
        """By index; empty where a layer has no name."""

    def add_tag(self, name: str) -> bool:
        """Add a tag. Returns False if the project has it already."""

    def set_layer(self, index: int | None, name: str) -> tuple[int, str]:
        """Name a layer. Returns the index, which is the first free one if none is given, and the old name."""


def runs_code(setting: str) -> Forbidden:
    return Forbidden(
        f"{setting} decides what code the engine compiles, loads or runs, so no tool may change it. "
        "Ask a person to set it in the engine's editor."
    )
