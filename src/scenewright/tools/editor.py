"""Compiling the C#, and what takes Unity itself: starting it, tests, builds, bakes and menu items."""

from scenewright import Editor, InvalidArgument, tool
from scenewright.features.results import Keys
from scenewright.scene.abilities.compiling import Compiling
from scenewright.scene.abilities.live import Bake, Jobs, Linking, TestMode
from scenewright.scene.abilities.resident import Launch, Resident
from scenewright.tools._analysis import compilation, per_file

_WAIT = 40
"""Many clients give up on a call after 60 seconds."""
_LONGEST_WAIT = 3_600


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


@tool.state(needs=Resident, scene=False, command=True, undoable=False)
def start_unity(editor: Editor, timeout: float = _WAIT) -> Keys:
    """Start the project's installed Unity with no window (headless, batch mode), for what only the engine can do.

    That is playing with scripts, tests, bakes, builds and C# tools. Edits to its open scene then need save_scene. It
    ends after 20 idle minutes. While `state` is `starting`, call this again: a first import takes minutes. It adds
    the link's package to Packages/ if that is missing.

    Args:
        timeout: Seconds to wait, at most 3600.
    """
    why_not = "" if editor.options.allow_edits else "That needs edits on, or a person who runs `scenewright link`."
    scene = editor.scene.path if editor.engine.scenes() else None
    launch = Launch(editor.preferences.current.engine_path, scene, why_no_edits=why_not)
    return editor.ability(Resident).start(launch, _checked(timeout))


@tool.state(needs=Resident, scene=False, command=True, undoable=False)
def stop_unity(editor: Editor, force: bool = False) -> Keys:
    """Stop (quit) the Unity that start_unity started, so that a person can open the project. It saves nothing.

    Args:
        force: Even if it is busy or has unsaved changes, which are then lost.
    """
    return editor.ability(Resident).stop(force=force)


@tool.state(needs=Linking, scene=False, command=True, undoable=False)
def run_tests(editor: Editor, mode: TestMode = "EditMode", filter: str | None = None, timeout: float = _WAIT) -> Keys:
    """Run the project's unit tests in Unity's Test Runner, with the latest code.

    Returns the counts, and each failure with its message; or `state: running` and a job for get_job.

    Args:
        mode: Which kind of tests.
        filter: Only the tests whose full name contains this, in any case.
        timeout: Seconds to wait, at most 3600.
    """
    seconds, jobs = _checked(timeout), _jobs(editor)
    return dict(jobs.outcome(jobs.start_tests(mode, filter), seconds))


@tool.state(needs=Linking, scene=False, command=True, undoable=False)
def build_player(
    editor: Editor,
    target: str | None = None,
    folder: str | None = None,
    development: bool = False,
    timeout: float = _WAIT,
) -> Keys:
    """Build (export) the game as an executable player, in Unity, from the scenes in the build settings.

    Returns success, the path and the errors; or `state: running` and a job for get_job.

    Args:
        target: windows, macos, linux, web, or any of Unity's BuildTarget names. Default: the active one.
        folder: In the project, outside Assets. An earlier build there is replaced. Default: Builds/<target>.
        development: Make a development build.
        timeout: Seconds to wait, at most 3600.
    """
    seconds, jobs = _checked(timeout), _jobs(editor)
    return dict(jobs.outcome(jobs.start_build(target, folder, development=development), seconds))


@tool(needs=Linking, scene=False, command=True, undoable=False)
def bake(editor: Editor, what: Bake, timeout: float = _WAIT) -> Keys:
    """Bake the NavMesh, or the lighting (lightmaps), of the scenes that Unity has open. Then call save_scene.

    Unity replaces the earlier baked data, and undo does not bring that back. A long bake returns `state: running` and
    a job for get_job.

    Args:
        what: navMesh bakes each active NavMeshSurface.
        timeout: Seconds to wait, at most 3600.
    """
    seconds, jobs = _checked(timeout), _jobs(editor)
    return dict(jobs.outcome(jobs.start_bake(what), seconds))


@tool.read_only(needs=Linking, scene=False)
def get_job(editor: Editor, job: str | None = None, timeout: float = _WAIT) -> Keys:
    """Wait for a test run, build or bake that is still running in Unity, and get its result. Poll it until it is done.

    Args:
        job: The id that its tool returned. Default: the latest.
        timeout: Seconds to wait, at most 3600. With 0 it only looks.
    """
    return dict(_jobs(editor).outcome(job, _checked(timeout)))


@tool.state(needs=Linking, scene=False, command=True, undoable=False)
def cancel_job(editor: Editor, job: str | None = None) -> Keys:
    """Give up a test run or bake in Unity, so that edits are taken again. A build cannot be broken off.

    Args:
        job: The id that its tool returned. Default: the latest.
    """
    return dict(_jobs(editor).cancel(job))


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


def _jobs(editor: Editor) -> Jobs:
    return editor.ability(Linking).required().jobs


def _checked(timeout: float) -> float:
    if not 0 <= timeout <= _LONGEST_WAIT:
        raise InvalidArgument(f"timeout must be from 0 to {_LONGEST_WAIT} seconds.")
    return timeout
