"""What Packages/manifest.json names."""

import json
import posixpath

from scenewright.errors import ToolError
from scenewright.store.files import Files

MANIFEST = "Packages/manifest.json"


def parse_manifest(_path: str, content: bytes) -> dict[str, str]:
    """Each package's version or address. A manifest that does not parse names none."""
    try:
        return {str(name): str(where) for name, where in json.loads(content)["dependencies"].items()}
    except (ValueError, KeyError, TypeError, AttributeError):
        return {}


def dependencies(files: Files) -> dict[str, str]:
    return files.load(MANIFEST, parse_manifest) if files.stamp(MANIFEST) else {}


def folders_named(packages: dict[str, str]) -> list[str]:
    """The folders of `file:` packages, absolute or relative to the project."""
    places = (where.removeprefix("file:").replace("\\", "/") for where in packages.values() if where[:5] == "file:")
    return [posixpath.normpath(posixpath.join("Packages", place)) for place in places]


def local_packages(files: Files) -> list[str]:
    """Those of them that are there, and are not under Packages/ anyway."""
    found = []
    for folder in folders_named(dependencies(files)):
        try:
            path = files.normalize(folder)
        except ToolError:
            continue
        if not path.startswith("Packages/") and files.stamp(f"{path}/package.json"):
            found.append(path)
    return found
