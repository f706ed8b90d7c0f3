"""Finding the Unity Editor that is installed for a project's version. No file of the project has a say in where."""

import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from scenewright.errors import NotFound, listing
from scenewright.frozen import frozen
from scenewright.regexes import regex

_VERSION = regex(r"[0-9]+\.[0-9]+\.[0-9]+[a-z][0-9a-z]+")
_LAYOUTS = (
    ("Editor/Unity.exe", "Editor/Data"),
    ("Editor/Unity", "Editor/Data"),
    ("Unity.app/Contents/MacOS/Unity", "Unity.app/Contents"),
)


@frozen
class Installation:
    version: str
    program: Path
    data: Path
    """`Editor/Data`, or `Contents` on macOS."""

    @property
    def scripting(self) -> Path:
        """The folder of the compiler and the reference assemblies."""
        moved = self.data / "Resources/Scripting"
        return moved if moved.is_dir() else self.data

    def compiler(self) -> tuple[Path, Path] | None:
        """The dotnet program and csc.dll. Versions before 2021 have neither."""
        for host, compiler in (
            ("NetCoreRuntime", "DotNetSdkRoslyn/csc.dll"),
            ("DotNetSdk", "DotNetSdk/sdk/*/Roslyn/bincore/csc.dll"),
            ("DotNetSdk", "DotNetSdkRoslyn/csc.dll"),
        ):
            program = self.scripting / host / ("dotnet.exe" if os.name == "nt" else "dotnet")
            if program.is_file() and (found := max(self.scripting.glob(compiler), default=None)):
                return program, found
        return None


def find_installation(version: str, chosen: str | None) -> Installation:
    """The editor of exactly that version. `chosen` is the user's setting: an editor, or a folder of editors."""
    if not _VERSION.fullmatch(version):
        raise NotFound("ProjectSettings/ProjectVersion.txt names no version of Unity.")
    if chosen:
        return _chosen(version, Path(chosen))
    roots = list(_hub_roots())
    for place in (*(root / version for root in roots), *_located(version)):
        if found := _at(place, version):
            return found
    others = sorted({each.name for root in roots for each in root.glob("*") if _VERSION.fullmatch(each.name)})
    only = f" (only {listing(others)})" if others else ""
    raise NotFound(
        f"Unity {version} is not installed where Unity Hub keeps its editors, in {listing(map(str, roots))}{only}. "
        "A person can install it, or run `scenewright config engine-path FOLDER`."
    )


def _chosen(version: str, place: Path) -> Installation:
    found = _at(place / version, version) or _at(place, version)
    if found is None:
        raise NotFound(f"The setting engine-path is {place}, where there is no Unity {version}.")
    if (named := _VERSION.findall(str(found.data))) and named[-1] != version:
        raise NotFound(f"The setting engine-path names Unity {named[-1]}, and the project is of {version}.")
    return found


def _at(place: Path, version: str) -> Installation | None:
    """`place` is an editor's folder, its program, or anything between them."""
    for program, data in _LAYOUTS:
        ends = {*Path(program).parents, Path(program), Path(data)} - {Path()}
        for folder in [place, *(place.parents[len(end.parts) - 1] for end in ends if place.match(str(end)))]:
            is_other_systems = program == "Editor/Unity.exe" and os.name != "nt"
            if (folder / data).is_dir() and not is_other_systems:
                return Installation(version, folder / program, folder / data)
    return None


def _hub_folders() -> tuple[Path, Path]:
    """Where Unity Hub installs at first, and where it keeps its settings."""
    home = Path.home()
    if sys.platform == "win32":
        programs, settings = os.environ.get("PROGRAMFILES", "C:/Program Files"), os.environ.get("APPDATA", home)
        return Path(programs, "Unity/Hub/Editor"), Path(settings, "UnityHub")
    if sys.platform == "darwin":
        return Path("/Applications/Unity/Hub/Editor"), home / "Library/Application Support/UnityHub"
    return home / "Unity/Hub/Editor", Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config", "UnityHub")


def _hub_roots() -> Iterator[Path]:
    if isinstance(second := _hub_setting("secondaryInstallPath.json"), str) and second:
        yield Path(second)
    yield _hub_folders()[0]


def _located(version: str) -> Iterator[Path]:
    """The editors that a person has added to the Hub."""
    listed = _hub_setting("editors-v2.json")
    entries = listed.get("data") if isinstance(listed, dict) else None
    for entry in entries if isinstance(entries, list) else ():
        if isinstance(entry, dict) and entry.get("version") == version:
            places = entry.get("location")
            yield from (Path(each) for each in (places if isinstance(places, list) else [places]) if each)


def _hub_setting(name: str) -> Any:
    try:
        return json.loads((_hub_folders()[1] / name).read_bytes())
    except (OSError, ValueError):
        return None
