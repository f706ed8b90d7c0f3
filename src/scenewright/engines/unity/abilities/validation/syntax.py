"""Syntax errors in the scripts that the editor compiles."""

from collections.abc import Iterator

from scenewright.engines.common.syntax_faults import syntax_faults
from scenewright.engines.unity.project import Project
from scenewright.regexes import regex
from scenewright.scene.abilities.validation import Problem

_SETTLED = regex(r"UNITY_EDITOR|UNITY_[0-9]+_[0-9]+_OR_NEWER")
"""Any other symbol may depend on the machine or the build target."""


def script_syntax_faults(project: Project, path: str) -> Iterator[Problem]:
    assemblies = project.scripts.assemblies
    found = syntax_faults(
        project.files, path, lambda: assemblies.symbols(path), lambda symbol: bool(_SETTLED.fullmatch(symbol))
    )
    return (each for each in found if assemblies.is_compiled(path))
