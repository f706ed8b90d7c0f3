"""Compiling the C#, and the open Unity Editor once `scenewright link` has linked it: tests and menu items."""

from scenewright import Editor, InvalidArgument, tool
from scenewright.features.results import Keys
from scenewright.scene.abilities.compiling import Compiling
from scenewright.scene.abilities.live import Linking, TestMode
from scenewright.tools._analysis import compilation, per_file

_LONGEST_RUN = 3_600


@tool.read_only(needs=Compiling, scene=False)
def compile_status(editor: Editor, refresh: bool = False) -> Keys:
    """Tell whether the C# scripts compile, with each compiler error's file and line. Call it after changing code.

    A linked editor answers if there is one. Otherwise the installed engine's compiler is run on what has changed, or
    failing that the syntax is checked. Then `notChecked` says what `failed: false` does not cover.

    Args:
        refresh: First have a linked editor notice the scripts that changed on disk, and wait until it has compiled
            them. Without one, the answer is always fresh.
    """
    from scenewright.features.analysis.compiling import status, with_syntax

    if linked := editor.live or editor.attached:
        return dict(linked.compile_status(refresh=refresh))
    return status(with_syntax(per_file(editor), compilation(editor)))


@tool.state(needs=Linking, scene=False, command=True, undoable=False)
def run_tests(editor: Editor, mode: TestMode = "EditMode", filter: str | None = None, timeout: float = 600) -> Keys:
    """Run the project's unit tests in the linked Unity Editor's Test Runner, and wait for the results.

    Returns the counts, and each failure with its message. A person must have turned commands on.

    Args:
        mode: Which kind of tests.
        filter: Only the tests whose full name contains this, in any case.
        timeout: Seconds to wait, at most 3600.
    """
    if not 0 < timeout <= _LONGEST_RUN:
        raise InvalidArgument(f"timeout must be above 0 and at most {_LONGEST_RUN} seconds.")
    return dict(editor.ability(Linking).required().run_tests(mode, filter, timeout))


@tool.state(needs=Linking, scene=False, command=True, undoable=False)
def execute_menu_item(editor: Editor, path: str) -> Keys:
    """Click a menu item in the linked Unity Editor, such as one that the project's editor scripts add.

    undo does not take it back, and an item that opens a dialog blocks Unity until a person closes that. A person must
    have turned commands on. read_console shows what it logged.

    Args:
        path: The whole path, such as Assets/Refresh.
    """
    editor.ability(Linking).required().execute_menu_item(path)
    return {"success": True, "path": path}
