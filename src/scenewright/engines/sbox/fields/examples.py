"""What the saved components of a class tell of its properties, when its source is not there."""

import re
from collections.abc import Iterator
from dataclasses import replace

from scenewright.engines.sbox.fields.types import UNKNOWN, FieldType, shape_of
from scenewright.engines.sbox.hierarchy.ids import GUID_PATTERN
from scenewright.engines.sbox.hierarchy.nodes import Data
from scenewright.engines.sbox.hierarchy.scene_file import SceneFile
from scenewright.engines.sbox.new_data import version_of
from scenewright.engines.sbox.project import Project
from scenewright.errors import ToolError
from scenewright.values import Json

_GUID = re.compile(GUID_PATTERN)


def saved_fields(project: Project, full_name: str, version: int) -> dict[str, FieldType]:
    """Every property that some component of this class and version has saved, with the shape of its value."""
    if project.saved_fields[0] != project.files.epoch:
        project.saved_fields = project.files.epoch, {}
    found = project.saved_fields[1]
    if (full_name, version) not in found:
        found[full_name, version] = _search(project, full_name, version)
    return found[full_name, version]


def _search(project: Project, full_name: str, version: int) -> dict[str, FieldType]:
    types: dict[str, FieldType] = {}
    for path in project.files_that_hold(f'"{full_name}"'):
        try:
            saved = project.files.load(path, SceneFile).data
        except ToolError:
            continue
        for component in _components(saved, full_name):
            for key, value in component.items() if version_of(component) == version else ():
                if key[:2] != "__" and key not in ("Id", "Flags") and types.get(key, UNKNOWN).kind == "unknown":
                    types[key] = replace(_shape(value), default=None, default_known=False)
    return types


def _shape(value: Json) -> FieldType:
    """A struct's members, and whether a bare guid is a reference, cannot be told from one example."""
    type = shape_of(value)
    return UNKNOWN if type.kind == "struct" or (isinstance(value, str) and _GUID.fullmatch(value)) else type


def _components(saved: Data, full_name: str) -> Iterator[Data]:
    pending: list[Json] = [saved]
    for each in pending:
        if isinstance(each, dict) and each.get("__type") == full_name:
            yield each
        elif isinstance(each, dict | list):
            pending.extend(each.values() if isinstance(each, dict) else each)
