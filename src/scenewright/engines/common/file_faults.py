"""What version control leaves in a file of any engine."""

import re
from contextlib import suppress

from scenewright.formats.faults import LFS_POINTER
from scenewright.regexes import regex
from scenewright.scene.abilities.validation import Problem
from scenewright.store.files import Files

_LONGEST_POINTER = 1024
_CONFLICT = regex(rb"^<{7}(?: |\r?$)", re.M)
_CONFLICT_END = regex(rb"\n>{7}(?: |\r?\n|\Z)")
_PROSE = (".md", ".txt", ".html")
"""These may show conflict markers on purpose."""


def checkout_fault(files: Files, path: str, *, is_text: bool) -> Problem | None:
    """An LFS pointer or an unresolved merge. A large file that is no text is not read."""
    with suppress(OSError):
        if not is_text and (files.root / path).stat().st_size > _LONGEST_POINTER:
            return None
    content = files.read(path)
    if content.startswith(LFS_POINTER):
        fix = "Run `git lfs pull`. In CI, check out with LFS turned on."
        return Problem("lfs-pointer", "error", path, "It is a Git LFS pointer, not the file itself.", fix)
    if b"<<<<<<<" not in content or b"\0" in content[:1024] or path.lower().endswith(_PROSE):
        return None
    start = _CONFLICT.search(content)
    if start is None or not _CONFLICT_END.search(content, start.end()):
        return None
    fix = "For a scene or asset, use get_conflicts and resolve_conflicts. Else keep one side of each, without markers."
    line = content.count(b"\n", 0, start.start()) + 1
    return Problem("merge-conflict", "error", path, "It holds merge-conflict markers.", fix, line)
