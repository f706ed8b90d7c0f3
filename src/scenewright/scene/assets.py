"""Handles on a project's assets."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from scenewright.errors import NotFound
from scenewright.scene.protocols import Engine
from scenewright.values import Json


@dataclass(frozen=True, slots=True)
class Asset:
    """A file of the project. Assign it to a property to refer to it."""

    path: str
    """As it is spelt on disk."""
    type: str
    guid: str | None = None
    _as_read: Json = field(default=None, repr=False, compare=False)
    """The reference that it was read from, which may point at one part of the file, such as a sprite in a sheet."""

    @property
    def name(self) -> str:
        """The file's name without its extension."""
        return PurePosixPath(self.path).stem

    def reference(self) -> Json:
        """What a property is given in order to point at this asset."""
        return self._as_read or {"path": self.path}


class Assets:
    """Every asset of the project: `editor.assets`."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def get(self, path: str) -> Asset:
        """The asset at a path, in any letter case. Raises NotFound if there is none."""
        info = self._engine.asset(path)
        return Asset(info.path, info.type, info.guid)

    def find_all(self, name: str = "", *, type: str | None = None) -> list[Asset]:
        """The assets whose path contains `name` and that are of `type`, both in any case, by path."""
        return [
            asset
            for asset in self
            if name.casefold() in asset.path.casefold() and (type is None or asset.type.casefold() == type.casefold())
        ]

    def __iter__(self) -> Iterator[Asset]:
        for info in sorted(self._engine.assets(), key=lambda info: info.path):
            yield Asset(info.path, info.type, info.guid)

    def __contains__(self, path: str) -> bool:
        try:
            self._engine.asset(path)
        except NotFound:
            return False
        return True
