"""Code that a move of scripts has put where it cannot see a class that it names."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from scenewright.engines.unity.abilities.compiling.graph import Graph
from scenewright.engines.unity.abilities.compiling.inventory import Inventory
from scenewright.engines.unity.abilities.compiling.last_run import LastRun
from scenewright.engines.unity.project import Project
from scenewright.errors import ToolError
from scenewright.formats.text import decoded
from scenewright.regexes import regex

_WORD_OR_PROSE = regex(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|(\w+)', re.S)


def parted_uses(project: Project, old_assemblies: Mapping[str, str]) -> Iterator[str]:
    """Each as a file and the class that it names. `old_assemblies` has the moved scripts, by their new paths."""
    inventory = Inventory(project)
    graph = Graph(project, inventory, LastRun(project.files.root, project.settings.editor_version or ""))
    now = {path: name for name in graph.compiled if inventory.is_own(name) for path in inventory.sources[name]}
    sees = {name: {name, *graph.uses(graph.compiled[name])} for name in set(now.values())}
    homes: dict[str, list[str]] = {}
    for path, names in project.scripts.code.own.outlines():
        for name in names if path in now else ():
            homes.setdefault(name.casefold(), []).append(path)

    def could_see(user: str, home: str) -> bool:
        was, other = (old_assemblies.get(path, now[path]) for path in (user, home))
        return was == other or other in sees.get(was, ())

    for user in sorted(now):
        with suppress(ToolError):
            words = set(_WORD_OR_PROSE.findall(decoded(project.files.read(user)).text))
            for word in sorted(word for word in words if word[:1].isupper()):
                paths = homes.get(word.casefold(), ())
                if not any(now[home] in sees[now[user]] for home in paths) and any(
                    could_see(user, home) for home in paths
                ):
                    yield f"{project.index.shown(user)} ({word})"
