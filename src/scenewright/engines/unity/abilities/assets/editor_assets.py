"""The assets that the editor finds by their place or type, and that no build holds."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress

from scenewright.engines.unity.catalogue.package_contents import holders
from scenewright.engines.unity.project import Project
from scenewright.errors import ToolError
from scenewright.regexes import regex

_FOR_EDITOR = regex(
    r"/(?:Editor|Editor Default Resources|Gizmos)/|^Assets/ScriptTemplates/|\.(?:preset|scenetemplate|wlt)$", re.I
)
_SETTINGS = ("ProjectSettings/EditorSettings.asset", "ProjectSettings/PresetManager.asset")
_PALETTE = regex(rb"m_Script: \{fileID: 12395,|m_Name: Palette Settings\s")
_SCRIPT = regex(rb"m_Script: \{fileID: 11500000,\s+guid: (\w{32})")
_PAINTS_TILES = ("Brush", "TileTemplate")


def is_for_editor(path: str) -> bool:
    return _FOR_EDITOR.search(path) is not None


def editor_roots(project: Project, users: Mapping[str, Collection[str]]) -> set[str]:
    """`users` are those of each asset."""
    index, found = project.index, set(filter(is_for_editor, users))
    # The editor finds its tools' settings by their type.
    tools = {guid for path in found if path.endswith(".cs") and (guid := index.guid_of(index.on_disk(path)))}
    found.update(index.shown(each) for each in index.users(tools) if each.lower().endswith(".asset"))
    unreferenced = (path for path, held in users.items() if all(user == path for user in held))
    return {*found, *_SETTINGS, *(path for path in unreferenced if _paints_tiles(project, path))}


def _paints_tiles(project: Project, path: str) -> bool:
    """Whether it is a palette, a brush or a template, which the Tile Palette window offers."""
    with suppress(ToolError):
        if path.lower().endswith(".prefab"):
            return _PALETTE.search(project.files.read(project.index.on_disk(path))) is not None
        if path.lower().endswith(".asset") and (
            script := _SCRIPT.search(project.files.read(project.index.on_disk(path)))
        ):
            guid = script[1].decode()
            return any(each.script.endswith(_PAINTS_TILES) and ".tilemap" in each.package for each in holders(guid))
    return False
