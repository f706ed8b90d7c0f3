"""What several toolsets ask of a whole project."""

from typing import TYPE_CHECKING

from scenewright import Editor
from scenewright.scene.abilities.compiling import Compilation, Compiling
from scenewright.scene.abilities.health import Health

if TYPE_CHECKING:
    from scenewright.features.analysis.per_file import PerFile


def per_file(editor: Editor) -> "PerFile":
    from scenewright.features.analysis.per_file import PerFile

    return PerFile(editor.store, editor.engine, editor.warn, editor.progress)


def project_faults(editor: Editor) -> list[str]:
    """What in the project's own settings keeps tools from working. From any thread, and quick."""
    health = editor.engine.ability(Health)
    return [text for state, text in health.project() if state == "fault"] if health else []


def compilation(editor: Editor) -> Compilation:
    """What the engine's own compiler says of the files on disk."""
    settings = editor.preferences.current
    return editor.ability(Compiling).compile(
        settings.engine_path, lambda: editor.progress(0, None, "Compiling"), runs_code=editor.options.allow_commands
    )
