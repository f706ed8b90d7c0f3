"""Which assemblies the editor compiles, and which of them each one sees."""

import re
from collections.abc import Iterator
from functools import cache
from graphlib import CycleError, TopologicalSorter

from scenewright.engines.unity.abilities.compiling.inventory import Inventory
from scenewright.engines.unity.abilities.compiling.last_run import LastRun, Model
from scenewright.engines.unity.abilities.compiling.symbols import Symbols, SymbolSource
from scenewright.engines.unity.project import Project
from scenewright.engines.unity.scripts.assemblies import Assembly
from scenewright.regexes import regex
from scenewright.scene.abilities.compiling import Diagnostic

_FIRST_PASS, _GAME, _EDITOR_FIRST_PASS = (
    "Assembly-CSharp-firstpass",
    "Assembly-CSharp",
    "Assembly-CSharp-Editor-firstpass",
)
_PREDEFINED = {
    _FIRST_PASS: (),
    _GAME: (_FIRST_PASS,),
    _EDITOR_FIRST_PASS: (_FIRST_PASS,),
    "Assembly-CSharp-Editor": (_FIRST_PASS, _GAME, _EDITOR_FIRST_PASS),
}
_UI = ("UnityEngine.UI", "UnityEditor.UI")
_TEST_RUNNERS = ("UnityEngine.TestRunner", "UnityEditor.TestRunner")
_CODE_GENERATOR = regex(r"Unity\..*\.(CodeGen|Compiler)", re.IGNORECASE)


class Graph:
    """For one call."""

    def __init__(self, project: Project, inventory: Inventory, last_run: LastRun) -> None:
        self._project, self._inventory, self._last_run = project, inventory, last_run
        self._source = SymbolSource(project)
        self._record = cache(last_run.of)
        self._symbols: dict[str, Symbols] = {}
        self.compiled = {name: inventory.assemblies[name] for name in inventory.sources if self._is_compiled(name)}

    def model(self, assembly: Assembly) -> Model | None:
        """The last run of the assembly or, for a new one, of the most similar."""
        every = self._inventory.assemblies.values()
        for each in sorted(every, key=lambda each: (each != assembly, each.is_editor != assembly.is_editor)):
            if record := self._record(each.name):
                is_outdated = each.definition and record.is_older_than(self._project.files.root / each.definition)
                return Model(record, each, is_exact=each == assembly and not is_outdated)
        return None

    def symbols(self, assembly: Assembly) -> Symbols:
        if assembly.name not in self._symbols:
            model, source = self.model(assembly), self._source
            self._symbols[assembly.name] = source.following(assembly, model) if model else source.estimated(assembly)
        return self._symbols[assembly.name]

    def undecided(self, assembly: Assembly) -> Iterator[str]:
        """Of the assembly and those that it would use, the ones whose constraints name a symbol that is not known."""
        every = self._inventory.assemblies
        others = (
            self._named(assembly) if assembly.definition else filter(self._inventory.is_own, self._inventory.sources)
        )
        for each in map(every.__getitem__, dict.fromkeys((assembly.name, *others))):
            named = re.findall(r"\w+", " ".join(each.constraints))
            is_unknown = self.symbols(each).is_unknown if named and not self._last_run.is_loaded(each.name) else None
            if is_unknown and any(map(is_unknown, named)):
                yield each.name

    def _is_compiled(self, name: str) -> bool:
        assembly = self._inventory.assemblies[name]
        if not self._inventory.is_own(name):
            if self._last_run.is_loaded(name):
                return True
            if "UNITY_INCLUDE_TESTS" in assembly.constraints:
                return False
        return assembly.is_compiled_with(self.symbols(assembly).defined if assembly.constraints else ())

    def sees_tests(self, assembly: Assembly) -> bool:
        for_all = self._project.settings.value("ProjectSettings", "playModeTestRunnerEnabled") == "1"
        return assembly.is_editor or for_all or bool(assembly.listed("optionalUnityReferences"))

    def uses(self, assembly: Assembly) -> list[str]:
        names = [*self._named(assembly)]
        if not assembly.definition:
            names += _PREDEFINED.get(assembly.name, ())
            names += (name for name, each in self.compiled.items() if _is_auto_referenced(each))
        if assembly.name not in _TEST_RUNNERS and not is_code_generator(assembly):
            names += _UI if has_engine(assembly) and assembly.name not in _UI else ()
            names += _TEST_RUNNERS if self.sees_tests(assembly) else ()
        return [name for name in dict.fromkeys(names) if name in self.compiled and name != assembly.name]

    def reached(self, assembly: Assembly) -> set[str]:
        """The assembly, and all that it uses, however indirectly."""
        for name in (names := [assembly.name]):
            names += [each for each in self.uses(self.compiled[name]) if each not in names]
        return set(names)

    def _named(self, assembly: Assembly) -> Iterator[str]:
        return filter(None, map(self._inventory.named, assembly.listed("references")))

    def circles(self) -> Iterator[Diagnostic]:
        own = {name: each for name, each in self.compiled.items() if self._inventory.is_own(name)}
        try:
            TopologicalSorter({name: set(self._named(each)) - {name} for name, each in own.items()}).prepare()
        except CycleError as error:
            message = f"Assemblies may not refer to each other in a circle: {' > '.join(error.args[1][::-1])}."
            yield Diagnostic(own[error.args[1][0]].definition, 1, None, None, message)


def has_engine(assembly: Assembly) -> bool:
    return assembly.said.get("noEngineReferences") is not True


def is_code_generator(assembly: Assembly) -> bool:
    return bool(_CODE_GENERATOR.fullmatch(assembly.name))


def _is_auto_referenced(assembly: Assembly) -> bool:
    is_old_test = bool(assembly.listed("optionalUnityReferences"))
    return bool(assembly.definition) and assembly.said.get("autoReferenced") is not False and not is_old_test
