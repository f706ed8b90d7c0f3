"""Jobs across the whole project: check it, search every scene and prefab, compare with git, and refactor."""

from typing import Literal

from scenewright import Editor, tool
from scenewright.scene.results import Keys
from scenewright.tools._arguments import page


@tool.read_only
def validate_project(
    editor: Editor,
    folder: str | None = None,
    kind: str | None = None,
    severity: Literal["error", "warning"] | None = None,
    limit: int = 100,
    offset: int = 0,
) -> Keys:
    """Check the whole project for what is broken: missing scripts, references and prefabs, merge damage, bad metas.

    Each problem has its file, line, object and a fix; errors come first. References that may lead into a package,
    the engine or the cloud are counted under `unverified`, and are no problem.

    Args:
        folder: Check only the files below this folder, or this one file.
        kind: Only this kind, such as missing-script. `byKind` counts the kinds that were found.
        severity: Only errors, or only warnings.
        limit: How many problems to return.
        offset: How many to skip.
    """
    from scenewright.analysis.validation import report
    from scenewright.scene.abilities.validation import Validation

    limit, offset = page(limit, offset, limit)
    place = editor.store.normalize(folder or "")
    place = place and editor.assets.raw.location(editor.assets.get(place).path)
    found = report(editor.ability(Validation), place, kind, severity, editor.progress)
    shown = found["problems"][offset : offset + limit]
    return found | {"problems": shown, "offset": offset, "hasMore": offset + limit < found["total"]}
