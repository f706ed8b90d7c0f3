"""What a move of scripts does to their assemblies, and to the saved names of their classes."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from scenewright.engines.common.type_names import TypeName
from scenewright.engines.unity.abilities.symbols.classes import saved_types, write_types
from scenewright.engines.unity.abilities.symbols.data_files import DataFiles
from scenewright.engines.unity.abilities.symbols.parted_code import parted_uses
from scenewright.engines.unity.engine import UnityEngine
from scenewright.engines.unity.index.asset_index import is_ignored
from scenewright.engines.unity.scripts.assemblies import Assembly
from scenewright.errors import Forbidden, InvalidArgument, listing
from scenewright.formats.text import decoded
from scenewright.regexes import regex
from scenewright.scene.abilities.assets import Unjudged
from scenewright.store.paths import is_at_or_below

_DEFINITIONS = (".asmdef", ".asmref")
_CONDITION = regex(r"^\s*#\s*(?:el)?if\b(.*)", re.MULTILINE)


class _Compilation(NamedTuple):
    assembly: Assembly
    is_compiled: bool
    symbols: frozenset[str]


class MovedScripts:
    """Made before the move, and followed after it."""

    def __init__(self, engine: UnityEngine, place: str, new_place: str) -> None:
        self._engine, self._project, self._place, self._new_place = engine, engine.project, place, new_place
        files, folder = self._project.files, new_place.rpartition("/")[0]
        reached = [place, *files.walk(place, is_ignored)]
        if place.endswith(_DEFINITIONS):
            beside = (f"{folder}/{each.name}" for each in files.entries(folder) if each.name.endswith(_DEFINITIONS))
            if other := next((each for each in beside if each != place), None):
                raise InvalidArgument(f"{folder} has {other} already, and Unity takes only one. Choose another folder.")
            reached = list(self._project.index.files())
        scripts = (each for each in reached if each.lower().endswith(".cs") and files.stamp(each))
        self._before = {each: self._compilation(each) for each in scripts}

    def follow(self) -> tuple[list[str], list[Unjudged]]:
        """Returns the files whose type names changed, and those that could not be judged or written."""
        changed: dict[str, tuple[str, Assembly]] = {}
        for old, was in self._before.items():
            path = self._new_place + old[len(self._place) :] if is_at_or_below(old, self._place) else old
            now = self._compilation(path)
            self._refuse_other_code(path, was, now)
            if was.assembly.name != now.assembly.name:
                changed[path] = was.assembly.name, now.assembly
                self._warn_of_editor_only(path, was.assembly, now.assembly)
        self._warn_of_name()
        if not changed:
            return [], []
        for old, new in sorted({(old, new.name) for old, new in changed.values()}):
            self._project.warn(f"Scripts went from the assembly {old} to {new}.")
        if parted := list(parted_uses(self._project, {path: old for path, (old, _) in changed.items()})):
            self._project.warn(
                f"These scripts name a class that their assembly no longer sees: {listing(parted, 10)}. Add the "
                "reference to their assembly definition, move them too, or undo this."
            )
        return self._retype(changed)

    def _compilation(self, path: str) -> _Compilation:
        assemblies = self._project.scripts.assemblies
        return _Compilation(assemblies.of(path), assemblies.is_compiled(path), assemblies.symbols(path))

    def _refuse_other_code(self, path: str, was: _Compilation, now: _Compilation) -> None:
        change = ""
        if was.is_compiled != now.is_compiled:
            change = f"the editor would {'begin' if now.is_compiled else 'cease'} to compile it"
        elif differing := was.symbols ^ now.symbols:
            conditions = " ".join(_CONDITION.findall(decoded(self._project.files.read(path)).text))
            if tested := differing.intersection(re.findall(r"\w+", conditions)):
                change = f"its #if {min(tested)} would turn out otherwise"
        if change:
            raise Forbidden(
                f"The move would change the assembly of {path}, and {change}. That changes what runs, and leave to "
                "edit is not leave to run code. Move it with your own file tools, with its .meta."
            )

    def _warn_of_editor_only(self, path: str, was: Assembly, now: Assembly) -> None:
        index = self._project.index
        if now.is_editor and not was.is_editor and (guid := index.guid_of(path)) and (users := index.users([guid])):
            self._project.warn(
                f"{index.shown(path)} is now for the editor alone, so {listing(map(index.shown, users), 3)} cannot "
                "load it in the game."
            )

    def _warn_of_name(self) -> None:
        old, new = PurePosixPath(self._place).stem, PurePosixPath(self._new_place).stem
        script = self._project.scripts.at(self._new_place) if old != new else None
        if script and script.name == old:
            self._project.warn(
                f"{new}.cs still declares the class {old}. If Unity should find it by its file's name, rename it in "
                "the C#, and call rename_class."
            )

    def _retype(self, changed: dict[str, tuple[str, Assembly]]) -> tuple[list[str], list[Unjudged]]:
        data = DataFiles(self._engine, {})
        scripts, olds = self._project.scripts, {old for old, _ in changed.values()}
        known = {type for each in saved_types(data, *olds) for type in each.types}
        for path, (old, _) in changed.items():
            known.update(
                TypeName.declared(each.declaration, old) for each in scripts.analysis.resolver.declared_in(path)
            )
        outermost = {type.with_outer()[-1] for type in known}
        changes = {type: new for type in outermost if (new := self._after(type, changed))}
        outcome, shown = write_types(data, olds, changes, lambda _done, _total: None), self._project.index.shown
        reasons = outcome.skipped | {path: each.reason for path, each in data.unjudged.items()}
        return list(map(shown, data.written)), [Unjudged(shown(path), why) for path, why in reasons.items()]

    def _after(self, type: TypeName, changed: dict[str, tuple[str, Assembly]]) -> TypeName | None:
        """A partial class follows once its last part has left."""
        paths, assemblies = list(self._declaring(type)), self._project.scripts.assemblies
        moved = [changed[path][1].name for path in paths if path in changed and changed[path][0] == type.assembly]
        is_left = any(assemblies.of(path).name == type.assembly for path in paths)
        return type._replace(assembly=moved[0]) if moved and not is_left else None

    def _declaring(self, type: TypeName) -> Iterator[str]:
        """A class that `#if` leaves out goes by its name alone."""
        scripts, name = self._project.scripts, type.classes[0]
        for path in scripts.code.declaring(name, everywhere=False):
            declared = [part.declaration for part in scripts.analysis.resolver.declared_in(path)]
            namesakes = [each.full_name for each in declared if each.name.casefold() == name.casefold()]
            if type.full_name in namesakes or not namesakes:
                yield path
