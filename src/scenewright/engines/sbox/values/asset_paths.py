"""Asset paths. Files name an asset by its path below an Assets folder, in whatever letter case, or by its guid."""

from collections.abc import Iterator
from contextlib import suppress

from scenewright.engines.sbox.documents.document import JsonDocument
from scenewright.engines.sbox.values.guids import is_resource_id
from scenewright.engines.sbox.values.kinds import SOUND_SOURCES, kind_of
from scenewright.errors import ToolError
from scenewright.store.bounded import BoundedCache
from scenewright.store.files import Entry, Files
from scenewright.values import Json

_COMPILED_SOUND = ".vsnd"
"""Files name a sound by what it is compiled to."""

_SHIPPED = {
    "decals/": ("blood/", "circle.", "impact/", "facepunch", "sbox.", "scorchmarks/"),
    "materials/": (
        *("core/", "debug/", "default", "dev/", "editor/", "effects/lightcookies/", "error.", "gizmo/", "particles/"),
        *("postprocess/", "sky/", "skybox/", "startup_background", "sun/", "tools/", "water/"),
        *("black_matte.", "effects/black.", "models/editor/", "shine.", "tools_postprocess_volume.", "yuv_resolve."),
    ),
    "models/": ("arrow.", "citizen", "dev/", "editor/", "first_person/", "light_arrow.", "room.", "vr/"),
    "prefabs/": ("engine/", "surface/"),
    "sounds/": (
        *("ambience/", "audiostream.", "core.", "effects/", "error.", "footsteps/", "impacts/", "kenney/", "physics/"),
        *("player_use_fail.", "water/"),
    ),
    "textures/": ("beams/", "cubemaps/default", "dev/", "lightcookies/", "particles/", "shapes/"),
    "": ("animgraphs/tutorial/", "debug/", "dev/", "postprocess/", "shaders/", "styles/", "surfaces/", "templates/"),
}
_ENGINE_PREFIXES = tuple(folder + start for folder, starts in _SHIPPED.items() for start in starts)


def asset_type(path: str) -> str | None:
    return kind_of(path).type


def folded(reference: str) -> str:
    """A path as the engine compares and saves it."""
    return reference.replace("\\", "/").strip("/").lower()


def reference_below(mount: str, path: str) -> str:
    """How files name the asset at a project path, which lies in that Assets folder."""
    if path.lower().endswith(SOUND_SOURCES):
        path = path.rpartition(".")[0] + _COMPILED_SOUND
    return folded(path.removeprefix(mount))


def is_engine_content(reference: str) -> bool:
    """Whether a path lies where the engine ships content of its own."""
    return folded(reference).startswith(_ENGINE_PREFIXES)


def download_of(reference: str) -> str:
    return f".sbox/cloud/{folded(reference)}_c"


def is_generated(name: str) -> bool:
    return name.startswith(".") or name.endswith(("_c", ".scene_d", ".prefab_d", ".meta")) or ".generated." in name


class AssetPaths:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._found: dict[str, str] = BoundedCache(50_000)
        self._listings: dict[str, dict[str, list[Entry]]] = {}
        self._listed_at: int | None = None
        self._by_guid: tuple[int | None, dict[str, str]] = None, {}

    def mounts(self) -> list[str]:
        """The project's Assets folder, then its libraries'."""
        owners = [""]
        for libraries in self._below("", "libraries", folders=True):
            owners += [f"{libraries}/{entry.name}" for entry in self._files.entries(libraries) if entry.is_folder]
        return [mount for owner in owners for mount in self._below(owner, "assets", folders=True)]

    def every(self, *extensions: str) -> Iterator[str]:
        """The project paths of all assets, or of those with these extensions."""
        for mount in self.mounts():
            for path in self._files.walk(mount, is_generated):
                if not extensions or path.lower().endswith(extensions):
                    yield path

    def resolve(self, reference: str) -> str | None:
        """The project path of the file that a saved reference means."""
        known = self._found.get(reference)
        if known is not None and self._files.stamp(known) is not None:
            return known
        for mount in self.mounts():
            for path in self._below(mount, reference.replace("\\", "/").strip("/")):
                self._found[reference] = path
                return path
        if reference.lower().endswith(_COMPILED_SOUND):
            sources = (self.resolve(reference[: -len(_COMPILED_SOUND)] + each) for each in SOUND_SOURCES)
            return next(filter(None, sources), None)
        return None

    def named_by(self, saved: Json) -> str | None:
        """The reference that a saved path or `{"Id", "Path"}` means; None for any other value.

        The engine goes by the guid, so the path beside it may be where the asset once was.
        """
        if not is_resource_id(saved):
            return saved if isinstance(saved, str) else None
        guid, reference = saved["Id"].lower(), str(saved["Path"] or "")
        if (path := self.resolve(reference)) and self.guid(path) == guid:
            return reference
        if self._by_guid[0] != self._files.version:
            found = {id: path for path in reversed(list(self.every())) if (id := self.guid(path))}
            self._by_guid = self._files.version, found
        moved_to = self._by_guid[1].get(guid)
        return (moved_to and self.reference(moved_to)) or reference

    def guid(self, path: str) -> str | None:
        """The guid of the asset at a project path. Only newer editors give one."""
        with suppress(ToolError):
            if meta := self.companion(path, ".meta"):
                guid = self._files.load(meta, JsonDocument).data.get("guid")
                return guid.lower() if isinstance(guid, str) else None
        return None

    def is_downloaded(self, reference: str) -> bool:
        """Whether the editor has this asset of a cloud package."""
        with suppress(ToolError):
            return self._files.stamp(download_of(reference)) is not None
        return False

    def companion(self, path: str, ending: str) -> str | None:
        """The file of an asset's name and an ending. The editor saves those in lower case, whatever the asset's."""
        folder, _, name = path.rpartition("/")
        return next(self._below(folder, name + ending), None)

    def resource_id(self, reference: str) -> Json:
        """A reference as newer editors save it: with the asset's guid if it has one."""
        guid = (path := self.resolve(reference)) and self.guid(path)
        return {"Id": guid, "Path": reference} if guid else reference

    def find(self, given: str) -> str | None:
        """The file that a user means: by its path from the project's root, or as a reference."""
        path = self._files.normalize(given)
        return next(self._below("", path), None) or self.resolve(path)

    def find_folder(self, given: str) -> str | None:
        """The folder that a path means, found as `find` finds a file."""
        path = self._files.normalize(given)
        return next((each for top in ("", *self.mounts()) for each in self._below(top, path, folders=True)), None)

    def reference(self, path: str) -> str | None:
        """How files name the asset at a project path; None if it is in no Assets folder."""
        mount = next((mount for mount in self.mounts() if path.startswith(f"{mount}/")), None)
        return mount and reference_below(mount, path)

    def place(self, given: str) -> str:
        """The project path for a new asset, with the folders that exist spelled as they are on disk."""
        path = self._files.normalize(given)
        return self.respelled(path if path.lower().partition("/")[0] in ("assets", "libraries") else f"Assets/{path}")

    def respelled(self, given: str) -> str:
        """A project path with the folders that exist spelled as they are on disk."""
        steps = given.split("/")
        path = ""
        for step in steps[:-1]:
            path = next(self._below(path, step, folders=True), f"{path}/{step}".lstrip("/"))
        return f"{path}/{steps[-1]}"

    def _below(self, folder: str, path: str, *, folders: bool = False) -> Iterator[str]:
        """What matches a relative path in any letter case, the exact spelling first."""
        step, _, rest = path.partition("/")
        for entry in sorted(self._listing(folder).get(step.lower(), ()), key=lambda entry: entry.name != step):
            found = f"{folder}/{entry.name}" if folder else entry.name
            if rest and entry.is_folder:
                yield from self._below(found, rest, folders=folders)
            elif not rest and entry.is_folder == folders:
                yield found

    def _listing(self, folder: str) -> dict[str, list[Entry]]:
        if self._listed_at != self._files.version:
            self._listings, self._listed_at = {}, self._files.version
        if folder not in self._listings:
            listing: dict[str, list[Entry]] = {}
            for entry in self._files.entries(folder):
                listing.setdefault(entry.name.lower(), []).append(entry)
            self._listings[folder] = listing
        return self._listings[folder]
