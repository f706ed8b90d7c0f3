"""The events of a PlayerInput, which has one for each action of its asset."""

from scenewright.engines.unity.project.actions_file import EXTENSION, Action, ActionsFile
from scenewright.engines.unity.scene import UnityScene
from scenewright.engines.unity.scripts import is_a
from scenewright.engines.unity.values.links import Key

EVENTS = "m_ActionEvents"
_INVOKE_UNITY_EVENTS = "2"


def actions_of(scene: UnityScene, key: Key) -> ActionsFile | None:
    """The asset that a component has, if it is a PlayerInput."""
    saved = scene.view.get(key, "m_Actions") if is_a(scene.class_of(key), "PlayerInput") else None
    path = scene.project.index.path_of(str(saved.get("guid"))) if isinstance(saved, dict) else None
    return scene.project.files.load(path, ActionsFile) if path and path.lower().endswith(EXTENSION) else None


def warn_if_silent(scene: UnityScene, key: Key, action: Action) -> None:
    if scene.view.text(key, "m_NotificationBehavior") != _INVOKE_UNITY_EVENTS:
        scene.project.warn(
            "The PlayerInput raises its events only once its notificationBehavior is InvokeUnityEvents. With "
            "SendMessages it calls its scripts' On<Action> methods with no listener, and the change would end that."
        )
    if not scene.view.text(key, "m_DefaultActionMap"):
        scene.project.warn(
            f"The PlayerInput has no defaultActionMap. Set it to {action.map.get('name')} to turn that on."
        )
