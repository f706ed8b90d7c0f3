"""From the name of a key or button to what each of Unity's two input systems calls it."""

from collections.abc import Sequence

from scenewright.engines.unity.abilities.input_actions.bindings import checked_path
from scenewright.engines.unity.project import Project
from scenewright.errors import InvalidArgument

_KEY_CODES = {
    "enter": "Return",
    **dict.fromkeys(("shift", "leftshift"), "LeftShift"),
    **dict.fromkeys(("ctrl", "leftctrl"), "LeftControl"),
    **dict.fromkeys(("alt", "leftalt"), "LeftAlt"),
    "rightctrl": "RightControl",
    "contextmenu": "Menu",
    "printscreen": "Print",
    **{str(digit): f"Alpha{digit}" for digit in range(10)},
}
"""Those that KeyCode names otherwise."""
_MOUSE_CODES = {"leftbutton": "Mouse0", "rightbutton": "Mouse1", "middlebutton": "Mouse2"}
_EITHER_SIDE = ("shift", "ctrl", "alt")


def controls_for(project: Project, names: Sequence[str]) -> dict[str, list[str]]:
    """The `paths` for the Input System and the `keys` for the Input Manager, as far as the project has each on."""
    handler = project.settings.value("ProjectSettings", "activeInputHandler") or "0"
    paths = [checked_path(_path(name.strip())) for name in names]
    keys = [_key_code(path) for path in paths]
    if handler == "0" and None in keys:
        raise InvalidArgument(
            "The project uses only the old Input Manager, for which only keys and the three mouse buttons can be "
            f"pressed, not {paths[keys.index(None)]}."
        )
    return {"paths": [] if handler == "0" else paths, "keys": [] if handler == "1" else list(filter(None, keys))}


def _path(name: str) -> str:
    if name.startswith("<"):
        return name
    return f"<Keyboard>/left{name.title()}" if name.lower() in _EITHER_SIDE else f"<Keyboard>/{name}"


def _key_code(path: str) -> str | None:
    device, _, control = path.lower().partition("/")
    if device == "<mouse>":
        return _MOUSE_CODES.get(control)
    return _KEY_CODES.get(control, control.replace("numpad", "keypad")) if device == "<keyboard>" else None
