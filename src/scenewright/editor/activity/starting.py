"""Turning the record on for an open project."""

from scenewright.editor.activity.recorder import Recorder
from scenewright.editor.editor import Editor


def record_activity(editor: Editor, *, is_server: bool) -> Recorder:
    """From now on, leave each call where the window finds it. A server also says that it is running."""
    project = editor._project  # This is no method of Editor, whose names are promised to tools.
    project.recorder = project.recorder or Recorder(editor.root, lambda: editor.preferences.flags, is_server=is_server)
    return project.recorder
