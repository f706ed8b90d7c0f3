"""One object or asset, as the inspector shows it."""

from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import replace

from scenewright.editor.editor import Editor
from scenewright.errors import ToolError
from scenewright.features.results import Keys, display_name
from scenewright.scene.abilities.prefabs import Override, Prefabs
from scenewright.scene.handles import Component, GameObject
from scenewright.scene.properties import plain_name
from scenewright.scene.records import Field, ObjectInfo
from scenewright.window.person import for_a_person
from scenewright.window.properties import Rows

_POSE = ("position", "rotation", "scale")
_EDITORS_OWN = ("m_LocalEulerAnglesHint", "m_ConstrainProportionsScale", "m_RootOrder")
_REMOVED = {"removedComponent": "component", "removedObject": "child"}


def inspect_object(editor: Editor, path: str, id: str, opened: Container[str]) -> Keys | None:
    """None if the object is not there."""
    scene = editor.scene_at(path)
    if (owner := scene.raw.owner(id)) is None:
        return None
    found, rows = GameObject(scene, owner), Rows(editor.engine, opened)
    info, own, components = found.info, found.fields(), found.components()
    overrides = _overrides(editor, found)
    added = {each.id for each in overrides if each.kind in ("addedComponent", "addedObject")}
    sections = [_section(editor, rows, each, at) | {"isAdded": each.id in added} for at, each in enumerate(components)]
    if not any(each.info.holds_pose for each in components):
        sections.insert(0, {"key": "pose", "title": "Transform", "rows": rows.of("pose", _posed(own), found.field)})
    if changed := [
        _with_layer_name(each, info) for each in own if "overridden" in each.notes and _pose_part(each) is None
    ]:
        sections.insert(0, {"key": "own", "title": "Game Object", "rows": rows.of("own", changed, found.field)})
    return {
        "name": info.name,
        "path": found.path,
        **info.labels,
        "isActive": found.active_in_hierarchy,
        "isStatic": info.flags.get("isStatic", False),
        "prefab": info.prefab,
        "gap": info.gap and for_a_person(editor, info.gap),
        "children": len(scene.raw.children(owner)),
        "components": [each.type for each in components],
        "isAdded": owner in added,
        "removed": [f"{_REMOVED[each.kind]} {each.name}" for each in overrides if each.kind in _REMOVED],
        "sections": sections,
    }


def inspect_asset(editor: Editor, path: str, opened: Container[str]) -> Keys:
    asset = editor.assets.get(path)
    section: Keys = {"key": "asset", "title": display_name(asset.type), "rows": []}
    try:
        section["rows"] = Rows(editor.engine, opened).of("asset", asset.fields(), asset.field)
    except ToolError as error:
        section["note"] = for_a_person(editor, str(error))
    return {"name": asset.name, "path": asset.path, "sections": [section]}


def _section(editor: Editor, rows: Rows, component: Component, place: int) -> Keys:
    info = component.info
    key = f"{place} {info.type}"
    section: Keys = {"key": key, "title": display_name(info.type), "enabled": info.enabled, "gap": info.gap, "rows": []}
    try:
        every = component.scene.raw.fields(component.id)
    except ToolError as error:
        return section | {"gap": for_a_person(editor, str(error))}
    switch = next((each for each in every if plain_name(each.name) == "enabled" and info.enabled is not None), None)
    shown = [each for each in every if not each.hidden and each is not switch]
    if switch and "overridden" in switch.notes:
        shown.insert(0, replace(switch, name="m_Enabled"))
    if info.holds_pose:
        rest = [each for each in shown if _pose_part(each) is None and each.name not in _EDITORS_OWN]
        shown = _on_a_canvas(rest, _posed(shown)) if rest else _posed(shown)
    return section | {"rows": rows.of(key, shown, component.field)}


def _with_layer_name(field: Field, info: ObjectInfo) -> Field:
    name = info.labels.get("layerName") if field.name == "m_Layer" else None
    return replace(field, type="string", kind="string", value=name) if name else field


def _pose_part(field: Field) -> int | None:
    name = plain_name(field.name).removeprefix("local")
    return _POSE.index(name) if name in _POSE else None


def _posed(fields: Sequence[Field]) -> list[Field]:
    return sorted((each for each in fields if _pose_part(each) is not None), key=lambda each: _pose_part(each) or 0)


def _on_a_canvas(layout: list[Field], pose: list[Field]) -> list[Field]:
    """A UI element is placed by its anchors, and of its saved position only the depth counts."""
    depth = [
        replace(each, name="Pos Z", type="float", kind="float", value=each.value.get("z"))
        for each in pose
        if _pose_part(each) == 0 and isinstance(each.value, dict)
    ]
    layout.sort(key=lambda each: each.name not in ("m_AnchoredPosition", "m_SizeDelta"))
    return [*layout[:1], *depth, *layout[1:], *(each for each in pose if _pose_part(each))]


def _overrides(editor: Editor, found: GameObject) -> list[Override]:
    """What an instance has added to this object or taken from it, which no property shows."""
    with suppress(ToolError):  # Its prefab may be missing, which its gap says.
        prefabs = editor.ability(Prefabs)
        if root := prefabs.root_above(found.scene.path, found.id):
            overrides = prefabs.differences(found.scene.path, root).overrides
            return [each for each in overrides if found.id in (each.object, each.id)]
    return []
