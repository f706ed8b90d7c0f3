"""Which asset has which guid, from the .meta files. Nothing is read until it is asked for."""

from collections.abc import Hashable, Iterator

from scenewright.engines.unity.assets.meta import guid_in
from scenewright.engines.unity.packages import local_packages
from scenewright.errors import NotFound, ToolError, suggest
from scenewright.store.files import Workspace

_META = ".meta"
_FOLDERS = ("Assets", "Packages", "Library/PackageCache")


def is_ignored(name: str) -> bool:
    """Unity does not import these."""
    return name.startswith(".") or name.endswith(("~", ".tmp")) or name.lower() == "cvs"


class AssetIndex:
    def __init__(self, files: Workspace) -> None:
        self._files = files
        self._guids: dict[str, tuple[Hashable, str | None]] = {}
        self._paths: dict[str, str] = {}
        self._swept_epoch = self._swept_version = -1

    def guid_of(self, path: str) -> str | None:
        stamp = self._files.stamp(path + _META)
        if stamp is None:
            self._guids.pop(path, None)
            return None
        known = self._guids.get(path)
        if known is None or known[0] != stamp:
            try:
                known = self._guids[path] = stamp, guid_in(self._files.read(path + _META))
            except ToolError:
                return None
        return known[1]

    def path_of(self, guid: str) -> str | None:
        """The asset's own file may be missing: a .meta is enough."""
        guid = guid.lower()
        path = self._paths.get(guid)
        if path is None or self.guid_of(path) != guid:
            self._sweep()
            path = self._paths.get(guid)
        return path

    def paths(self) -> list[str]:
        """Every asset and folder that has a .meta."""
        self._sweep()
        return list(self._paths.values())

    def files(self, *, cached_packages: bool = False) -> Iterator[str]:
        """Every asset's file, with a .meta or not."""
        return (path for path in self._walk(cached_packages) if not path.endswith(_META))

    def find(self, path: str) -> str:
        """A path as it is spelt on disk, given in any letter case and with or without `Assets/`."""
        wanted = self._files.normalize(path)
        for candidate in (wanted, f"Assets/{wanted}"):
            if found := self._respell(candidate):
                return found
        extension = wanted.rpartition(".")[2].lower()
        alike = [other for other in self.files() if other.lower().endswith(f".{extension}")] or self.files()
        raise NotFound(f"There is no asset {wanted}.{suggest(wanted, alike)}")

    def _respell(self, path: str) -> str | None:
        if path in self._guids and self._files.stamp(path) is not None:
            return path
        found = ""
        for part in path.split("/"):
            names = [entry.name for entry in self._files.entries(found)]
            names += [name.removesuffix(_META) for name in names if name.endswith(_META)]
            if part != ".." and part not in names:
                part = next((name for name in names if name.casefold() == part.casefold()), "")
            if not part:
                return None
            found = f"{found}/{part}" if found else part
        return found

    def _walk(self, cached_packages: bool) -> Iterator[str]:
        for folder in (*(_FOLDERS if cached_packages else _FOLDERS[:2]), *local_packages(self._files)):
            yield from self._files.walk(folder, is_ignored)

    def _sweep(self) -> None:
        files = self._files
        touched_meta = self._swept_version != files.version and any(path.endswith(_META) for path in files.touched)
        if self._swept_epoch != files.epoch or touched_meta:
            paths: dict[str, str] = {}
            for meta in self._walk(cached_packages=True):
                if meta.endswith(_META) and (guid := self.guid_of(meta.removesuffix(_META))):
                    paths.setdefault(guid, meta.removesuffix(_META))
            self._paths = paths
        self._swept_epoch, self._swept_version = files.epoch, files.version
