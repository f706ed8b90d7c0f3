"""Where the page can go: the scenes and prefabs, and what a link leads to."""

from scenewright.editor.editor import Editor
from scenewright.features.results import Keys
from scenewright.scene import lookup


def has_objects(editor: Editor, path: str) -> bool:
    return path.lower().endswith((editor.engine.scene_extension, editor.engine.prefab_extension))


def scenes_and_prefabs(editor: Editor) -> list[Keys]:
    """The build's scenes in their order, the other scenes, and the prefabs."""
    engine = editor.engine
    scenes = sorted(engine.scenes(), key=lambda each: (each.build_index is None, each.build_index or 0, each.path))
    prefabs = sorted(path for path in editor.assets.paths() if path.lower().endswith(engine.prefab_extension))
    return [
        *({"path": each.path, "buildIndex": each.build_index} for each in scenes),
        *({"path": path, "isPrefab": True} for path in prefabs),
    ]


def locate(editor: Editor, path: str, object_path: str | None) -> Keys:
    """A scene or prefab with its objects at that path, or any other asset."""
    if not has_objects(editor, path):
        return {"asset": editor.assets.get(path.removesuffix(".meta")).path}
    scene = editor.scene_at(path).raw
    return {"scene": scene.path, "ids": lookup.at_path(scene, object_path) if object_path else []}
