"""Every name under which a file can be used, as `Holders` spells them."""

import io
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import PurePosixPath

from scenewright.engines.sbox.abilities.assets.mounted import mounted_path
from scenewright.engines.sbox.abilities.assets.paths_in_code import font_name, namings_in
from scenewright.engines.sbox.project import Project
from scenewright.engines.sbox.values.asset_paths import reference_below
from scenewright.engines.sbox.values.guids import GUID_PATTERN
from scenewright.engines.sbox.values.kinds import FONTS, extension_of, kind_of
from scenewright.errors import ToolError
from scenewright.regexes import regex

_ROOT_ID = regex(rb'"RootObject"\s*:\s*\{\s*"(?:__guid|Id)"\s*:\s*"(%s)"' % GUID_PATTERN.encode())


class AssetNames:
    """A name is a path, a bare name, or a word and a colon before a guid, a class or the like."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.resource_class = cache(project.classes.resource)

    def of(self, path: str) -> Iterator[str]:
        files = self._project.files
        if path.endswith("_d"):
            yield f"blobs:{path.removesuffix('_d').lower()}"
        if kind_of(path).form == "code":
            yield from (f"class:{name.lower()}" for name in self._classes_in(path))
        if not (own := mounted_path(path)) or path.endswith(("_d", ".meta")):
            return
        if path.endswith("_c"):
            if self._project.assets.companion(path.removesuffix("_c"), ""):
                return  # The editor compiles it again.
            own = own.removesuffix("_c")
        reference = reference_below("", own)
        yield from (own, reference, f"{reference}_c")
        yield from self._short_names(path, reference)
        yield from self._types(reference)
        if guid := self._project.assets.guid(path):
            yield f"guid:{guid}"
        with suppress(ToolError):
            if own.endswith(".prefab") and (root := _ROOT_ID.search(files.read(path))):
                yield f"guid:{root[1].decode().lower()}"

    def _short_names(self, path: str, reference: str) -> Iterator[str]:
        kind, extension = kind_of(reference), extension_of(reference)
        stem = reference.removesuffix(extension)
        if kind.form in ("json", "keyvalues", "unknown", "map"):
            yield _without_extension("file", stem)
        if kind.has_bare_name:
            yield PurePosixPath(stem).name
        if extension == ".vmat":
            yield f"material:{PurePosixPath(reference).name}"
        elif extension in (".shader", ".shdrgrph"):  # A graph is compiled to the shader of its name.
            for start in (stem, stem.removeprefix("shaders/")):
                yield _without_extension("shader", start)
                yield from (start + end for end in (".shader", ".shader_c", ".vfx"))
        elif extension in (".vmap", ".vpk"):
            yield from (_without_extension("file", stem), f"{stem}.vmap", f"{stem}.vpk")
        elif extension in FONTS and reference.startswith("fonts/"):
            yield font_name(PurePosixPath(stem).name.partition("-")[0])  # For a file that is gone, or a pointer.
            with suppress(ToolError):
                yield from self._project.files.load(path, font_names)

    def _types(self, reference: str) -> Iterator[str]:
        """What `ResourceLibrary.GetAll` finds it by: a class, and a folder or none."""
        kind = kind_of(reference)
        if kind.form == "json":
            classes = [kind.type] if kind.type else list(kind.other_names)
        else:
            own = self.resource_class(extension_of(reference)) if kind.form == "unknown" and not kind.type else None
            classes = [own.name, *own.bases] if own else []
        folders = ["", *map(str, PurePosixPath(reference).parents[:-1])]
        for name in (*classes, "GameResource") if classes else ():
            yield from (f"type:{name}:{folder}" for folder in folders)

    def _classes_in(self, path: str) -> Iterator[str]:
        if path.lower().endswith(".razor"):
            yield PurePosixPath(path).stem
        with suppress(ToolError):
            yield from (each.text for each in self._project.files.load(path, namings_in) if each.form == "class")


def _without_extension(kind: str, stem: str) -> str:
    return stem if "/" in stem else f"{kind}:{stem}"


def font_names(_path: str, content: bytes) -> list[str]:
    from PIL import ImageFont  # Only a question about a font pays for the import.

    try:
        family, style = ImageFont.truetype(io.BytesIO(content)).getname()
    except OSError:
        return []
    return [f"{family}".lower(), f"{family} {style}".lower()]
