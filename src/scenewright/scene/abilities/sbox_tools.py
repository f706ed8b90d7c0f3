"""What the tools of s&box's own server need, beyond the contract."""

from collections.abc import Mapping
from typing import Protocol

from scenewright.values import Angles, Json, Vector3


class SboxTools(Protocol):
    editor_cameras: dict[str, tuple[Vector3, Angles]]
    """Where set_editor_camera has put the viewport of each scene."""

    def read_json(self, path: str) -> Json:
        """All that a scene, prefab or JSON resource saves."""

    def write_json(self, path: str, text: str) -> None:
        """Make a file say what the text does. Parts that are the same keep their bytes."""

    def asset_types(self) -> list[Mapping[str, Json]]: ...

    def is_input(self, path: str) -> bool:
        """Whether assets are built from such a file: a mesh, an image or a sound."""
