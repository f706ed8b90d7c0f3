"""The `Symbols` protocol on a Unity project's files."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import final

from scenewright.engines.common.class_renaming import ClassRenaming
from scenewright.engines.common.code_symbols import CodeSymbols, code_note
from scenewright.engines.common.field_renaming import MARK
from scenewright.engines.unity.abilities.assets.usages import Usages
from scenewright.engines.unity.abilities.refactoring.fields import FieldRenamer
from scenewright.engines.unity.abilities.symbols.classes import (
    in_other_texts,
    kind_of_saved,
    own_assemblies,
    saved_types,
    write_types,
)
from scenewright.engines.unity.abilities.symbols.data_files import DataFiles, NewValue
from scenewright.engines.unity.abilities.symbols.methods import SavedCalls
from scenewright.engines.unity.abilities.symbols.other_texts import Spelling, members_in
from scenewright.engines.unity.documents.document import ANIMATION_CLIP
from scenewright.engines.unity.documents.file import UnityFile
from scenewright.engines.unity.engine import UnityEngine
from scenewright.engines.unity.index.asset_index import META
from scenewright.engines.unity.project.saved_names import Place, overrides_in
from scenewright.engines.unity.scripts import ObjectClass, UnreadClass
from scenewright.errors import InvalidArgument, NotFound
from scenewright.formats.csharp.declarations import Method
from scenewright.formats.csharp.symbols import declaring
from scenewright.formats.csharp.usages import Sought
from scenewright.scene.abilities.refactoring import Outcome, Progress, Symbols, SymbolUsages, Usage

_LEFT = {
    "shared": "{kind} calls {old} on another class too, so it was left as it is. If both are to have the new "
    "name, change the C# of both and call again.",
    "unknown": "{kind} calls {old} on a class that cannot be told, so it was left as it is. If the C# has yet to "
    "follow a rename, change it and call again. find_usages gives the place.",
}


@final
class UnitySymbols(Symbols):
    def __init__(self, engine: UnityEngine) -> None:
        self._engine, self._project = engine, engine.project

    def usages(self, symbol: str) -> SymbolUsages:
        symbols, data = self._begin()
        sought = symbols.sought(symbol)
        outer = symbol.strip().rpartition(".")[0]
        found: list[Usage] = []
        if not sought.is_class:
            script = None if sought.owner else self._sourceless(outer)
            found += self._of_member(symbols, data, sought, script, outer)
        if sought.is_class or sought.owner is None:
            found += self._of_class(data, sought, symbol.strip())
        answer = symbols.answer(symbol, sought, found)
        return replace(answer, found=self._shown(answer.found))

    def in_code(self, symbol: str) -> Sequence[Usage]:
        symbols = self._begin()[0]
        return self._shown(list(symbols.uses(symbols.sought(symbol))))

    def rename_class(self, old: str, new: str, progress: Progress) -> Outcome:
        symbols, data = self._begin()
        scripts = self._project.scripts
        renaming = ClassRenaming(symbols, old, new, lambda path: scripts.assemblies.of(path).name)
        saved, own = saved_types(data, renaming.word), {*own_assemblies(self._project), renaming.old_assembly}
        names = {type for each in saved for type in each.types if type.assembly in own}
        changes = renaming.changes(names)
        code = self._shown(renaming.lines_to_change())
        outcome = write_types(data, [renaming.word], changes, progress)
        name, owner = renaming.new_name.rpartition(".")[2], renaming.sought.owner
        outcome.code = code
        outcome.note = code_note(renaming.word, renaming.new_name, len(code), "Unity next saves these files")
        for part in owner.parts if owner and name != renaming.word else ():
            if part.path.endswith(f"/{renaming.word}.cs"):
                outcome.note += f" Rename {part.path} to {name}.cs with move_asset, which keeps its components."
        return outcome

    def rename_method(self, type: str, old: str, new: str, progress: Progress) -> Outcome:
        symbols, data = self._begin()
        sought = symbols.method(type, old, new)
        script = None if sought.owner else self._sourceless(type)
        if not (sought.owner or script):
            known = self._project.scripts.find(type)
            raise InvalidArgument(f"{known.name} is not the project's own, so its methods keep their names.")
        calls = SavedCalls(data, symbols, sought, script).all()
        code = self._shown(list(symbols.uses(sought)))
        values = {
            each.place: NewValue(f"{each.kind}s", each.saved.removesuffix(old) + new)
            for each in calls
            if each.verdict not in _LEFT
        }
        outcome = data.write(values, progress)
        for each in (each for each in calls if each.verdict in _LEFT):
            kind = "A listener" if each.kind == "listener" else "An animation event"
            outcome.skipped[each.place.path] = _LEFT[each.verdict].format(kind=kind, old=old)
        for path, spelling in _in_graphs(symbols, data, sought):
            outcome.skipped.setdefault(path, spelling.as_reason(old))
        outcome.code, outcome.note = code, code_note(old, new, len(code), "the game next runs")
        return outcome

    def _begin(self) -> tuple[CodeSymbols, DataFiles]:
        scripts = self._project.scripts
        symbols = CodeSymbols(scripts.code, scripts.analysis.resolver)
        return symbols, DataFiles(self._engine, symbols.unjudged)

    def _shown(self, usages: Sequence[Usage]) -> list[Usage]:
        return [replace(each, path=self._project.index.shown(each.path)) if each.line else each for each in usages]

    def _sourceless(self, name: str) -> ObjectClass | None:
        """A script of which only the .meta is there."""
        with suppress(NotFound):
            if name and isinstance(known := self._project.scripts.find(name), UnreadClass):
                return known
        return None

    def _of_class(self, data: DataFiles, sought: Sought, given: str) -> Iterator[Usage]:
        project, owner = self._project, sought.owner
        scripts = [project.scripts.at(part.path) for part in owner.parts] if owner else [self._sourceless(given)]
        guids = [each.script[0] for each in scripts if each and each.script and each.name == sought.name]
        if guids := list(filter(None, guids)):
            usages = Usages(self._engine, guids, None)
            for each in (found for path in project.index.users(guids) for found in usages.of(path)):
                kind = "component" if each.property == "m_Script" else "reference"
                if kind == "component" and not each.path.lower().endswith((".unity", ".prefab")):
                    kind = "asset"
                yield Usage(
                    kind, each.path, property=None if kind != "reference" else each.property, holder=each.holder
                )
        assembly = project.scripts.assemblies.of(owner.parts[0].path).name if owner else ""
        for saved in saved_types(data, sought.name):
            names = [each for type in saved.types for each in type.with_outer()]
            names = [each for each in names if f".{each.full_name}".endswith(f".{owner.full_name if owner else given}")]
            names = [each for each in names if not owner or each.full_name == owner.full_name]
            if names and not (guids and saved.form == "identifier"):  # That is the component again.
                by_name = all(each.assembly != assembly for each in names)
                yield data.usage(kind_of_saved(saved), saved.place, by_name=by_name)
        for kind, path, line, name in in_other_texts(data, sought.name):
            if f"{name}.".startswith(f"{owner.full_name}.") if owner else f".{name}".endswith(f".{given}"):
                yield Usage(kind, path, kind == "text" or not owner, line)

    def _of_member(
        self, symbols: CodeSymbols, data: DataFiles, sought: Sought, script: ObjectClass | None, outer: str
    ) -> Iterator[Usage]:
        for call in SavedCalls(data, symbols, sought, script).all():
            yield data.usage(call.kind, call.place, by_name=call.verdict in ("only", "unknown"))
        yield from (Usage("text", path, True, each.line) for path, each in _in_graphs(symbols, data, sought))
        declared = declaring([sought.owner], sought.name) if sought.owner else None
        if (sought.owner or script) and not (declared and isinstance(declared[0], Method)):
            try:
                renamer = FieldRenamer(
                    self._project, sought.owner.full_name if sought.owner else outer, sought.name, MARK
                )
            except InvalidArgument:
                return  # It is Unity's own field.
            paths = (path for path in data.having(sought.name) if not path.endswith(META))
            yield from data.each(paths, partial(self._of_field, data, renamer, sought.name))

    def _of_field(self, data: DataFiles, renamer: FieldRenamer, name: str, path: str) -> Iterator[Usage]:
        copy = UnityFile(path, self._project.files.read(path))
        for document in renamer.renamed_in(copy, partial(data.view, path)):
            overrides = [place for place, _ in overrides_in(document) if MARK in place.property]
            for place in overrides:
                yield data.usage(
                    "prefabOverride" if place.target else "value",
                    place._replace(property=place.property.replace(MARK, name)),
                )
            if not overrides:
                kind = "curve" if document.class_id == ANIMATION_CLIP else "value"
                yield data.usage(kind, Place(path, document.file_id, (), name))


def _in_graphs(symbols: CodeSymbols, data: DataFiles, sought: Sought) -> Iterator[tuple[str, Spelling]]:
    for path, text in data.texts(sought.name):
        for each in members_in(text, sought.name):
            type = symbols.resolver.by_full_name(each.full_name)
            if sought.owner is None or (type and symbols.is_reached(sought, type)):
                yield path, each
