"""The shell guide as an agent skill."""

from pathlib import Path

from scenewright.clients import NAME
from scenewright.errors import Conflict, ToolError
from scenewright.store.durable import replace_file

_HEAD = f"""---
name: {NAME}
description: >-
  Read and edit this Unity or s&box project's scenes, prefabs and assets from the shell, with no engine running. Use it
  before touching a .unity, .prefab, .scene, .asset, .mat or .meta file, and to check, diff or undo such changes.
---

<!-- `scenewright connect --skill` writes this file again. Remove this line to keep your own changes. -->

The scene and the objects in these examples are those of a sample project.
"""
_MARK = b"`scenewright connect --skill` writes this file"


def install_skill(folder: Path) -> Path:
    """`folder` is where a client keeps its skills."""
    in_wheel = Path(__file__).with_name("shell.md")
    guide = in_wheel if in_wheel.is_file() else Path(__file__).parents[3] / "docs/running/shell.md"
    path = folder / NAME / "SKILL.md"
    try:
        if path.exists() and _MARK not in path.read_bytes():
            raise Conflict(f"{path} is someone's own, and is left as it is. Delete it to get ours.")
        replace_file(path, (_HEAD + guide.read_text("utf-8").partition("\n---\n")[2]).encode())
    except OSError as error:
        raise ToolError(f"{path} cannot be written: {error.strerror}.") from None
    return path
