"""The arguments that many tools share: which object, which component, which settings and which page."""

from typing import Annotated, TypedDict

from scenewright import Component, Editor, GameObject, InvalidArgument, NotFound, SceneHandle
from scenewright.errors import listing
from scenewright.scene import lookup
from scenewright.scene.abilities.settings import ProjectSettings
from scenewright.scene.component_lookup import no_such_component, of_type
from scenewright.scene.properties import match_member
from scenewright.toolkit.declare import OnlyIn

UNITY, SBOX = OnlyIn("unity"), OnlyIn("sbox")


class WhichObject(TypedDict, total=False):
    target: str
    """The object's id, path or name. Or say which it is with one of the next arguments."""
    id: str
    """The object's id, from scene_tree."""
    instance_id: Annotated[int, UNITY]
    """The object's id as a number."""
    path: str
    """The object's path in the hierarchy, such as /Canvas/Panel/Button."""
    name: str
    """The object's exact name."""


class WhichComponent(WhichObject, total=False):
    component_type: str
    """The component's class, such as Rigidbody, or its id, which is enough alone. GameObject is the object itself."""
    component_index: int
    """Which one, from 0, if the object has several of that class."""


def named_id(
    editor: Editor,
    scene: SceneHandle,
    *,
    instance_id: int | None = None,
    id: str | None = None,
    target: str | None = None,
    path: str | None = None,
    name: str | None = None,
) -> str | None:
    """The id of what the first argument that is given names: an object, or by its id a component."""
    raw = scene.raw
    if instance_id is not None:
        id = str(instance_id)
    for text in (id, target):
        if text is not None and raw.owner(text) is not None:
            return text
    if id is not None and lookup.matches(raw, id):
        raise NotFound(f"'{id}' is a name or a path, and no id. Pass it as target, or in the matching path argument.")
    if id is not None:
        return lookup.only(raw, id, [])
    if target is not None:
        return lookup.find_object(raw, target)
    if path is not None:
        return lookup.only(raw, path, lookup.at_path(raw, path))
    return None if name is None else lookup.only(raw, name, raw.named(name))


def _named_by(editor: Editor, scene: SceneHandle, which: WhichObject) -> str | None:
    return named_id(
        editor,
        scene,
        instance_id=which.get("instance_id"),
        id=which.get("id"),
        target=which.get("target"),
        path=which.get("path"),
        name=which.get("name"),
    )


def object_of(editor: Editor, scene: SceneHandle, which: WhichObject) -> GameObject:
    if (id := _named_by(editor, scene, which)) is None:
        raise InvalidArgument("Say which object, with target, id, path or name. scene_tree lists them.")
    return scene.find(id)


def parent_of(
    editor: Editor, scene: SceneHandle, instance_id: int | None, id: str | None, target: str | None, path: str | None
) -> GameObject | None:
    """The parent that the arguments name; None for the root, which is spelt "/" or not at all."""
    target, path = (None if text in ("", "/") else text for text in (target, path))
    found = named_id(editor, scene, instance_id=instance_id, id=id, target=target, path=path)
    return None if found is None else scene.find(found)


def holder_of(editor: Editor, scene: SceneHandle, which: WhichComponent) -> Component | GameObject:
    """What has the properties that a call is about: a component, or the object itself."""
    return holder_at(scene, _named_by(editor, scene, which), which.get("component_type"), which.get("component_index"))


def holder_at(scene: SceneHandle, id: str | None, type: str | None, index: int | None) -> Component | GameObject:
    raw, type = scene.raw, type or None
    if id is None and type is not None and raw.owner(type) is not None:
        id, type = type, None
    if id is None:
        raise InvalidArgument(
            "Say which object, with target, id, path or name; or give a component's id from get_game_object."
        )
    owner = scene.find(id)
    if type is not None and type.casefold() in ("gameobject", "unityengine.gameobject", "sandbox.gameobject"):
        return owner
    is_component_id = id != owner.id and index is None
    if is_component_id and (type is None or any(each.id == id for each in of_type(raw.components(owner.id), type))):
        return Component(scene, id)
    if type is None:
        has = ", ".join([*dict.fromkeys(each.type for each in raw.components(owner.id)), "GameObject"])
        raise InvalidArgument(f"Say which component of {owner.path} with componentType: {has}.")
    if (found := owner.component(type, index)) is None:
        raise no_such_component(raw, owner.id, type)
    return found


def component_of(editor: Editor, scene: SceneHandle, which: WhichComponent) -> Component:
    if not isinstance(found := holder_of(editor, scene, which), Component):
        raise InvalidArgument("This tool takes a component. Use set_game_object_active or delete_game_object.")
    return found


def section_named(settings: ProjectSettings, given: str) -> str:
    """A section of the project's settings, by its name or by its key in results."""
    names = {key: name for name, key in reversed(list(settings.sections.items()))}
    found = match_member(given, settings.sections) or names.get(match_member(given, names) or "")
    if found is None:
        raise NotFound(f"There is no section '{given}'. This project's are: {listing(settings.sections, 20)}.")
    return found


def page(limit: int, offset: int, most: int) -> tuple[int, int]:
    """A limit, clamped to the maximum, and an offset."""
    if limit < 1 or offset < 0:
        raise InvalidArgument(f"limit must be 1 or more and offset 0 or more, not {limit} and {offset}.")
    return min(limit, most), offset


def place_of(editor: Editor, folder: str | None) -> str | None:
    """A folder or file as the project spells it; None for the whole project."""
    return editor.assets.get(folder).path if folder and editor.store.normalize(folder) else None
