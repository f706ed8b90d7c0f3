"""The scene to open in a project that names none."""

import re
from collections.abc import Iterable
from contextlib import suppress

from scenewright.errors import ToolError
from scenewright.regexes import regex
from scenewright.store.files import Files

_FOREIGN_FOLDER = regex(
    r"^(packages|libraries)/|/(plugins|third[ _-]?party|textmesh pro|standard assets|tests?|"
    r"(samples?|examples?|demos?)( (&|and) extras| scenes?)?)/",
    re.IGNORECASE,
)


def first_own_scene(files: Files, paths: Iterable[str], opening: bytes) -> str | None:
    """The first by path that is the project's own and can be read. A scene in text begins with `opening`."""

    def is_readable(path: str) -> bool:
        with suppress(ToolError):
            return files.read(path)[:64].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(opening)
        return False

    ranked = sorted(paths, key=lambda path: (bool(_FOREIGN_FOLDER.search(path)), path))
    return next(filter(is_readable, ranked), next(iter(ranked), None))
