"""The names by which files and code can refer to a Unity asset. Each begins with what kind of name it is."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from scenewright.engines.unity.abilities.assets.shaders import shader_at
from scenewright.engines.unity.index.asset_index import META, is_ignored
from scenewright.engines.unity.index.kinds import kind_of
from scenewright.engines.unity.index.naming.in_code import RESOURCE_TYPES
from scenewright.engines.unity.index.packages import json_file
from scenewright.engines.unity.project import Project
from scenewright.errors import ToolError
from scenewright.regexes import regex
from scenewright.store.paths import folded

_STREAMING = "assets/streamingassets/"
_LOADED_BY_PATH = regex(r".*?/(?:StreamingAssets|Editor Default Resources|Gizmos)/(.+)", re.I)


def names_below(project: Project, path: str) -> set[str]:
    """Those of a file, or of a folder and all in it. `path` is where it lies."""
    inside = {each.removesuffix(META) for each in project.files.walk(path, is_ignored)}
    return {name for each in (path, *inside) for name in names_of(project, each)}


def resource_paths(path: str) -> list[str]:
    """What Resources.Load takes for it, from each Resources folder above it and the nearest first."""
    bare = path.removesuffix(PurePosixPath(path).suffix)
    return [bare[found.end() :] for found in re.finditer("(?<=/)Resources/", bare, re.I)][::-1]


def names_of(project: Project, place: str) -> Iterator[str]:
    index, kind = project.index, kind_of(place)
    path = index.shown(place)
    file, is_folder = PurePosixPath(path), project.files.is_folder(place)
    if guid := index.guid_of(place):
        yield from (f"guid:{guid}", f"text:{guid}")
    # Code joins a path to Application.dataPath, or the end of a path to a folder.
    spellings = {path, path.removesuffix(file.suffix), *_LOADED_BY_PATH.findall(path)}
    if not is_folder or path.count("/") > 1:
        spellings.add(path.removeprefix("Assets/"))
    yield from (f"text:{each}" for each in spellings)
    if is_folder:
        return
    yield f"path:{path}"
    yield from (f"text:{'/'.join(file.parts[depth:])}" for depth in range(1, len(file.parts)))
    if folded(path).startswith(_STREAMING):
        yield f"streaming:{path[len(_STREAMING) :]}"
    for folder in PurePosixPath(place).parents[:-2]:
        if above := index.guid_of(str(folder)):
            yield f"folder:{above}"
            if kind.type == "Texture2D":
                yield f"atlas:{above}"
    yield from _in_resources(path)
    if kind.type == "Scene":
        for name in {file.stem, *spellings, path.removeprefix("Assets/").removesuffix(file.suffix)}:
            yield from (f"scene:{name}", f"text:{name}")
    elif kind.type == "Texture2D":
        yield f"texture:{file.stem}"
    elif kind.type == "Material":
        yield f"material:{file.stem}"
    elif kind.type == "Shader":
        with suppress(ToolError):
            name = shader_at(project, place).name or ""
            yield from (f"shader:{name}", f"text:{name}")
    elif file.suffix.lower() == ".asmdef":
        with suppress(ToolError):
            yield f"assembly:{json_file(project.files, place).get('name')}"
    elif file.suffix.lower() == ".dll":
        yield f"assembly:{file.name}"


def _in_resources(path: str) -> Iterator[str]:
    own, every = kind_of(path).type, set(RESOURCE_TYPES.values())
    for name in resource_paths(path):
        # A word alone is too often something else, such as a tag.
        yield f"text:{name}" if "/" in name else f"word:{name}"
        folders = ["", *map(str, PurePosixPath(name).parents[:-1])]
        for type in ("", *([own] if own in every else every)):
            yield f"resource:{type}:{name}"
            yield from (f"resources:{type}:{folder}" for folder in folders)
        yield f"resource::{name}{PurePosixPath(path).suffix}"  # A style sheet may keep the extension.
