"""What the saved components or resources of a class tell of its properties, when its source is not there."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from scenewright.engines.sbox.documents.document import JsonDocument
from scenewright.engines.sbox.hierarchy.new_data import version_of
from scenewright.engines.sbox.hierarchy.nodes import Data
from scenewright.engines.sbox.hierarchy.scene_file import SceneFile
from scenewright.engines.sbox.project import Project
from scenewright.engines.sbox.values.field_types import UNKNOWN, FieldType, shape_of
from scenewright.engines.sbox.values.guids import GUID_PATTERN
from scenewright.errors import ToolError
from scenewright.regexes import regex
from scenewright.values import Json

_GUID = regex(GUID_PATTERN)


def saved_fields(project: Project, full_name: str, version: int) -> dict[str, FieldType]:
    """Every property that some component of this class and version has saved, with the shape of its value."""
    if project.saved_fields[0] != project.files.epoch:
        project.saved_fields = project.files.epoch, {}
    found = project.saved_fields[1]
    if (full_name, version) not in found:
        found[full_name, version] = _shapes(_examples(project, full_name, version))
    return found[full_name, version]


def resource_fields(project: Project, extension: str, version: int) -> dict[str, FieldType]:
    """What the saved resources of one extension tell of their properties."""
    examples = []
    for path in project.assets.every(extension):
        with suppress(ToolError):
            examples.append(project.files.load(path, JsonDocument).data)
    return _shapes(each for each in examples if version_of(each) >= version)


def _examples(project: Project, full_name: str, version: int) -> Iterator[Data]:
    for path in project.files_that_hold(f'"{full_name}"'):
        with suppress(ToolError):
            saved = project.files.load(path, SceneFile).data
            yield from (each for each in _components(saved, full_name) if version_of(each) == version)
    # An instance may set a property that its prefab was saved without.
    for path in project.files_with_instances():
        with suppress(ToolError):
            for node in project.library.tree(path).nodes.values():
                own = node.instance.overrides(node) if node.instance and node.is_component else None
                if own and node.full_type == full_name and version_of(node.data) == version:
                    yield own


def _shapes(examples: Iterable[Data]) -> dict[str, FieldType]:
    types: dict[str, FieldType] = {}
    for example in examples:
        for key, value in example.items():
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
