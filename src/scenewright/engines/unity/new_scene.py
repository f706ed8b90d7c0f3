"""A new scene file, as File > New Scene makes it."""

from scenewright.engines.unity import catalogue, poses
from scenewright.engines.unity.assets.meta import create_asset
from scenewright.engines.unity.edits.creation import add_component, create
from scenewright.engines.unity.edits.placement import SCENE_ROOTS_ID
from scenewright.engines.unity.project import Project
from scenewright.engines.unity.scene import UnityScene
from scenewright.engines.unity.scene_settings import SECTIONS
from scenewright.engines.unity.yaml.data import Flow
from scenewright.engines.unity.yaml.document import SCENE_ROOTS
from scenewright.engines.unity.yaml.writer import write_file
from scenewright.values import Angles, Vector3


def write_empty_scene(project: Project, path: str) -> None:
    version = project.settings.version
    documents = [
        (class_id, file_id, name, catalogue.required(name).template(version))
        for file_id, (class_id, name) in enumerate(SECTIONS.items(), 1)
    ]
    if "m_RootOrder" not in catalogue.required("Transform").template(version):
        documents.append((SCENE_ROOTS, SCENE_ROOTS_ID, "SceneRoots", {"m_ObjectHideFlags": "0", "m_Roots": []}))
    create_asset(project.files, path, write_file(documents, project.settings.style), "DefaultImporter")


def add_camera_and_light(scene: UnityScene) -> None:
    with scene.editing():
        camera = create(scene, "Main Camera", None, None)
        add_component(scene, camera, catalogue.required("Camera"), {})
        add_component(scene, camera, catalogue.required("AudioListener"), {})
        poses.set_pose(scene.view, camera, Vector3(0, 1, -10), None, None, world=False)
        sun = create(scene, "Directional Light", None, None)
        warm_white = Flow(r="1", g="0.95686275", b="0.8392157", a="1")
        light = add_component(scene, sun, catalogue.required("Light"), {"m_Type": "1", "m_Color": warm_white})
        poses.set_pose(scene.view, sun, Vector3(0, 3, 0), Angles(50, -30, 0), None, world=False)
        scene.properties(camera).write("m_TagString", "MainCamera", None)
        scene.properties(light).write("m_Shadows.m_Type", 2, None)
