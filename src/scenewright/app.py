"""Opening a project: finds its engine, and puts the editor together."""

from importlib import import_module
from os import PathLike
from pathlib import Path

from scenewright.editor.dispatch import Dispatcher
from scenewright.editor.editor import Editor
from scenewright.editor.options import Options
from scenewright.editor.project import Project
from scenewright.engines import sbox, unity
from scenewright.errors import NotFound
from scenewright.store.project_store import Store
from scenewright.tools import TOOLSETS


def open_project(folder: str | PathLike[str] = ".", options: Options | None = None) -> Editor:
    """Open the Unity or s&box project that a folder is in. Close the editor when done, or use it in `with`."""
    start = Path(folder).expanduser().resolve()
    if not start.exists():
        raise NotFound(f"{start} does not exist. Give the folder of a Unity or s&box project.")
    found = [(root, engine) for engine in (unity, sbox) if (root := engine.find_root(start))]
    if not found:
        raise NotFound(
            f"{start} is not in a Unity or s&box project. Give the folder that holds Assets/ and ProjectSettings/, "
            "or the one with the .sbproj file."
        )
    root, engine = max(found, key=lambda candidate: len(candidate[0].parts))
    toolsets = (import_module(f"scenewright.tools.{name}") for name in TOOLSETS)
    store = Store(root, engine.layout(root))
    return Editor(Dispatcher(Project(store, engine.open_engine, options or Options(), toolsets, Editor)))
