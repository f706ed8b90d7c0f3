"""What `check --with-unity` adds to a report."""

from functools import partial
from typing import Any

from scenewright.cli.unity import resident_of, start_resident
from scenewright.editor.call import OnProgress
from scenewright.editor.editor import Editor
from scenewright.errors import ToolError
from scenewright.features.analysis.validation import with_problems
from scenewright.scene.abilities.resident import Confirming
from scenewright.scene.abilities.validation import Problem


def confirmed(editor: Editor, report: dict[str, Any], on_progress: OnProgress | None) -> dict[str, Any]:
    """It uses the linked Unity, or else starts one and stops it again."""
    resident = resident_of(editor)
    is_ours = resident.status()["state"] == "stopped"
    try:
        start_resident(editor)
        return _with_findings(editor, report, on_progress)
    except ToolError as error:
        raise ToolError(resident.status().get("problem") or str(error)) from None
    finally:
        if is_ours:
            resident.stop(force=True)


def _with_findings(editor: Editor, report: dict[str, Any], on_progress: OnProgress | None) -> dict[str, Any]:
    confirming = editor.ability(Confirming)
    problems: list[Problem] = []
    compared: list[int] = []
    left_out: list[str] = []

    def confirm(path: str) -> None:
        if (found := confirming.confirm(path)) is None:
            left_out.append(f"Unity has unsaved changes to {path}, so it was not compared.")
        else:
            problems.extend(found.problems)
            compared.append(found.values)

    paths = editor.main_thread(confirming.files)
    try:
        for done, path in enumerate(paths):
            if on_progress:
                on_progress(done, len(paths), "Loading in Unity")
            editor.main_thread(partial(confirm, path))
    finally:
        editor.main_thread(confirming.finish)
    warnings = {"warnings": [*report.get("warnings", ()), *left_out]} if left_out else {}
    return with_problems(report, problems) | {"unity": {"files": len(compared), "values": sum(compared)}} | warnings
