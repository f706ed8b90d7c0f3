"""Project settings: player, quality, physics, time, audio, input, tags, layers and the scenes in the build."""

from scenewright import Editor, InvalidArgument, Json, NotFound, ToolError, tool
from scenewright.errors import suggest
from scenewright.features.results import Keys, change_keys
from scenewright.scene.abilities.settings import ProjectSettings, TagsAndLayers
from scenewright.scene.folding import fold_all, refuse_folded
from scenewright.scene.properties import match_member
from scenewright.tools._arguments import section_named


def _one_field(settings: ProjectSettings, names: list[str], property: str) -> Keys:
    if len(names) != 1:
        raise InvalidArgument("With property, name exactly one section in sections.")
    values = {field.name: field.shown for field in settings.fields(names[0])}
    if match_member(property, values) is None:
        values = {**settings.summary(names[0]), **values}
    if (found := match_member(property, values)) is None:
        raise NotFound(f"The {names[0]} section saves no '{property}'.{suggest(property, values)}")
    return {settings.sections[names[0]]: {found: values[found]}}


@tool.read_only(needs=ProjectSettings, scene=False)
def get_project_settings(
    editor: Editor, sections: list[str] | None = None, all_fields: bool = False, property: str | None = None
) -> Keys:
    """Read project settings: gravity, fixed timestep, quality levels, tags and layers, input axes, build scenes...

    Returns one key for each section. A value that the project's files do not hold is null. Change one with
    set_project_setting. For a scene's fog and lighting, use get_scene_settings.

    Args:
        sections: Any of player, quality, physics, physics2d, tags, layers, input, graphics, build, time and audio.
            s&box has collision and networking, and no quality, physics2d or graphics. All of them by default.
        all_fields: Give everything that each section's file holds, by its saved name, in place of the main values.
        property: Give only this field of one section, whole even if it is long.
    """
    settings = editor.ability(ProjectSettings)
    names = [section_named(settings, name) for name in sections or settings.sections]
    if property is not None:
        return _one_field(settings, names, property)
    result: Keys = {}
    for key, name in {settings.sections[name]: name for name in names}.items():
        try:
            if all_fields:
                fields = [field for field in settings.fields(name) if not field.hidden]
                values = fold_all([field.shown for field in fields])
                result[key] = {field.name: value for field, value in zip(fields, values, strict=True)}
            else:
                result[key] = dict(settings.summary(name))
        except ToolError as error:
            result[key] = {"gap": str(error)}
    return result


@tool.read_only(needs=ProjectSettings, scene=False)
def get_project_info(editor: Editor) -> Keys:
    """Say what this project is: its product name, company, version, engine version, folders and play state."""
    playing = editor.status()["playState"] != "stopped"
    info = editor.ability(ProjectSettings).info()
    return {**info, "engine": editor.engine.name, **editor.engine.describe(), "isPlaying": playing}


@tool(needs=ProjectSettings, scene=False)
def set_project_setting(editor: Editor, section: str, property: str, value: Json) -> Keys:
    """Change a project setting, such as gravity, the fixed timestep, the product name, vSync or an input key.

    Returns the old and the new value. Settings that decide what code is compiled or run are refused. For tags,
    layers and the build's scenes use add_tag, set_layer and set_build_scenes, and to add to another list edit_list.

    Args:
        section: As in get_project_settings, such as physics or player.
        property: A name from get_project_settings, such as gravity.y or axes[0].positiveButton. A quality setting
            is the current level's, unless it is written like levels[2].shadowDistance. Whether two layers collide is
            collisionMatrix.Player.Enemy. In s&box that is the list Pairs of the section collision.
        value: The new value.
    """
    settings = editor.ability(ProjectSettings)
    name = section_named(settings, section)
    refuse_folded(value, property)
    return {"success": True, "section": name, **change_keys(settings.write(name, property, value))}


@tool(needs=TagsAndLayers, scene=False)
def add_tag(editor: Editor, name: str) -> Keys:
    """Create a new tag in the project, so that objects can be given it.

    `added` is false if it was there already. To tag an object, use set_component_property on its GameObject.

    Args:
        name: The tag, such as Enemy.
    """
    return {"success": True, "tag": name, "added": editor.ability(TagsAndLayers).add_tag(name)}


@tool(needs=TagsAndLayers, scene=False)
def set_layer(editor: Editor, name: str, index: int | None = None) -> Keys:
    """Create, rename or clear one of the project's 32 layers. Returns its index and its old name.

    To put an object on a layer, use set_component_property on its GameObject.

    Args:
        name: The layer's name. An empty one clears it; objects keep their layer numbers.
        index: Which layer. By default, the one that has this name or else the first free one.
    """
    index, old = editor.ability(TagsAndLayers).set_layer(index, name)
    return {"success": True, "index": index, "name": name, "oldName": old}


@tool(needs=ProjectSettings, scene=False)
def set_build_scenes(editor: Editor, paths: list[str]) -> Keys:
    """Choose the scenes in the build and their order, or the startup scene that the game begins with.

    It replaces the list, so to add a scene pass those of get_project_settings too. Returns the new list.

    Args:
        paths: The scenes, the first to load first. s&box takes exactly one, its startup scene.
    """
    found = [editor.scene_at(path).path for path in paths]
    if len(set(found)) < len(found):
        raise InvalidArgument(f"{max(found, key=found.count)} is given twice. A scene can be in the build only once.")
    scenes = editor.ability(ProjectSettings).set_build_scenes(found)
    return {"success": True, "scenes": [dict(scene) for scene in scenes], "sceneCount": len(scenes)}
