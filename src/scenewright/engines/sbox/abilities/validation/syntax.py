"""Syntax errors in the scripts that the engine compiles."""

from collections.abc import Iterator

from scenewright.engines.common.syntax_faults import syntax_faults
from scenewright.engines.sbox.project import Project
from scenewright.engines.sbox.scripts.code_files import SYMBOLS, is_in_library
from scenewright.regexes import regex
from scenewright.scene.abilities.validation import Problem
from scenewright.values import Json

_IN_CODE_FOLDER = regex(r"(libraries/[^/]+/)?(code|editor)/(.*)")


def script_syntax_faults(project: Project, path: str) -> Iterator[Problem]:
    if is_compiled(project, path):
        yield from syntax_faults(project.files, path, lambda: SYMBOLS, "SANDBOX".__eq__)


def code_folder(path: str) -> str:
    """The folder of the assembly that a compiled script is in."""
    return "/".join(path.split("/")[: 3 if is_in_library(path) else 1])


def is_compiled(project: Project, path: str) -> bool:
    if not (found := _IN_CODE_FOLDER.fullmatch(path.lower())):
        return False
    library, top, below = found.groups()
    ignored = {"obj"}
    if not library:
        said: Json = project.settings()
        for key in ("Metadata", "Compiler", "IgnoreFolders"):
            said = said.get(key) if isinstance(said, dict) else None
        ignored.update(str(each).lower() for each in (said if isinstance(said, list) else ()))
        ignored.update(("editor", "unittest") if top == "code" else ())
    return ignored.isdisjoint(below.split("/")[:-1])
