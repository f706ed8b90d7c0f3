"""The `Symbols` protocol on an s&box project's files."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import final

from scenewright.engines.common.class_renaming import ClassRenaming
from scenewright.engines.common.code_symbols import CodeSymbols, code_note
from scenewright.engines.common.field_renaming import MARK
from scenewright.engines.common.type_names import TypeName
from scenewright.engines.sbox import catalogue
from scenewright.engines.sbox.abilities.refactoring import FieldRenamer
from scenewright.engines.sbox.abilities.symbols.saved_classes import SavedClasses, is_engines
from scenewright.engines.sbox.abilities.symbols.saved_names import (
    Spot,
    graph_members,
    saved_types,
    spots,
    types_in,
)
from scenewright.engines.sbox.documents.document import JsonDocument
from scenewright.engines.sbox.engine import SboxEngine
from scenewright.engines.sbox.hierarchy.nodes import Data
from scenewright.errors import InvalidArgument, NotFound
from scenewright.formats.csharp.declarations import Method
from scenewright.formats.csharp.symbols import declaring
from scenewright.formats.csharp.usages import Sought
from scenewright.scene.abilities.refactoring import Outcome, Progress, Symbols, SymbolUsages, Usage


@final
class SboxSymbols(Symbols):
    def __init__(self, engine: SboxEngine) -> None:
        self._project = engine.project

    def usages(self, symbol: str) -> SymbolUsages:
        saved = SavedClasses(self._project)
        symbols = saved.symbols
        sought = symbols.sought(symbol)
        given, files = symbol.strip().replace("+", "."), saved.having(sought.name)
        found: list[Usage] = []
        if not sought.is_class:
            found += self._of_member(symbols, sought, given.rpartition(".")[0], files)
        if sought.is_class or sought.owner is None:
            found += self._of_class(saved, sought, given, files)
        return symbols.answer(symbol, sought, found)

    def in_code(self, symbol: str) -> Sequence[Usage]:
        symbols = SavedClasses(self._project).symbols
        return list(symbols.uses(symbols.sought(symbol)))

    def rename_class(self, old: str, new: str, progress: Progress) -> Outcome:
        if "," in old + new:
            raise InvalidArgument("s&box finds a class by its name alone. Leave the assembly out.")
        saved = SavedClasses(self._project)
        renaming = ClassRenaming(saved.symbols, old, new, lambda _path: "")
        files, word = saved.having(renaming.word), renaming.word
        names, namesakes = saved.own_names(files), saved.namesakes(word)
        # Old files save a class without its namespace.
        bare = TypeName("", (word,))
        is_qualified = any(each.namespace and word in each.classes for each in names)
        changes = renaming.changes(names - {bare} if is_qualified and word not in namesakes else names)
        new_word, razor = renaming.new_name.rpartition(".")[2], _razor_of(renaming.sought)
        is_razor_renamed = razor is not None and PurePosixPath(razor).stem == word != new_word
        if razor and is_razor_renamed and "." not in new:
            changes |= saved.of_razor(files, razor, str(PurePosixPath(razor).with_stem(new_word)))
        elif razor and "." not in new and not saved.razor_namespace(razor):
            changes = {each: each._replace(classes=(new_word,)) for each in changes}
        rivals = namesakes - {each.full_name for each in changes} - {renaming.new_name}
        if changes and not rivals and not catalogue.saved_as(word):
            changes.setdefault(bare, next(iter(changes.values())))
        code = renaming.lines_to_change()
        outcome = saved.write(files, changes, progress)
        outcome.code = code
        outcome.note = code_note(word, renaming.new_name, len(code), "the editor next saves these files")
        if is_razor_renamed:
            outcome.note += f" Rename {razor} to {new_word}.razor with move_asset: that names the class."
        return outcome

    def rename_method(self, type: str, old: str, new: str, progress: Progress) -> Outcome:
        saved = SavedClasses(self._project)
        symbols = saved.symbols
        sought = symbols.method(type, old, new)
        if sought.owner is None:
            type = self._project.classes.named(type).full_name
            if is_engines(TypeName.parse(type)):
                raise InvalidArgument(f"{type} is the engine's own, so its methods keep their names.")

        def rename(data: Data) -> Iterator[str]:
            for spot, _ in list(self._nodes(symbols, sought, type, data)):
                spot.data["_name"] = new
                yield "actionGraphs"

        code = list(symbols.uses(sought))
        outcome = saved.rewrite(saved.having(old), rename, progress)
        outcome.code, outcome.note = code, code_note(old, new, len(code), "the editor next opens these files")
        return outcome

    def _of_class(
        self, classes: SavedClasses, sought: Sought, given: str, files: Mapping[str, Data]
    ) -> Iterator[Usage]:
        full_name, razor = sought.owner.full_name if sought.owner else given, _razor_of(sought)
        ours = {full_name, *(each.full_name for each in (classes.of_razor(files, razor, razor) if razor else ()))}
        namesakes = classes.namesakes(sought.name) - {full_name}
        is_unique = not namesakes and not catalogue.saved_as(sought.name)
        for path, data in files.items():
            every = list(saved_types(data))
            components = {each.spot.data.get("__guid"): each.text for each in every if each.kind == "component"}
            for saved in every:
                names = {each.full_name for type in types_in(saved.text) for each in type.with_outer()}
                target = components.get(saved.spot.data.get("component_id", "")) if saved.kind == "reference" else None
                is_short = sought.name in names and (saved.kind == "reference" or sought.name not in namesakes)
                if ours & names and saved.kind != "reference":
                    yield _usage(saved.kind, path, saved.spot, by_name=False)
                elif is_short and sought.owner and target and target.endswith(f".{sought.name}"):
                    if target in ours:
                        yield _usage(saved.kind, path, saved.spot, by_name=False)
                elif is_short or (not sought.owner and any(each.endswith(f".{given}") for each in names)):
                    yield _usage(saved.kind, path, saved.spot, by_name=not (is_unique and sought.owner))
        known = self._project.classes.analysis.of(full_name)
        if known and known.extension:
            yield from (Usage("asset", path) for path in self._project.assets.every(f".{known.extension}"))

    def _of_member(
        self, symbols: CodeSymbols, sought: Sought, outer: str, files: Mapping[str, Data]
    ) -> Iterator[Usage]:
        declared = declaring([sought.owner], sought.name) if sought.owner else None
        renamer = None
        if (sought.owner or outer) and not (declared and isinstance(declared[0], Method)):
            with suppress(InvalidArgument, NotFound):  # It is the engine's own, or no class.
                renamer = FieldRenamer(
                    self._project, sought.owner.full_name if sought.owner else outer, sought.name, MARK
                )
        for path, data in files.items():
            for spot, by_name in self._nodes(symbols, sought, outer, data):
                yield _usage("actionGraph", path, spot, by_name=by_name)
            if renamer:
                renamer.rename_in(path, copy := JsonDocument(path, self._project.files.read(path)).data)
                for spot in spots(copy):
                    if MARK in spot.data or spot.data.get("Property") == MARK:
                        spot = spot._replace(
                            property=f"{spot.property}.{sought.name}".lstrip(".") if MARK in spot.data else sought.name
                        )
                        yield _usage("value" if MARK in spot.data else "prefabOverride", path, spot, by_name=False)

    def _nodes(self, symbols: CodeSymbols, sought: Sought, outer: str, data: Data) -> Iterator[tuple[Spot, bool]]:
        """The graph nodes that use a member, each with whether only the name is known to match."""
        for spot, type, name in graph_members(data):
            if name == sought.name and sought.owner:
                symbol = symbols.resolver.by_full_name(type.full_name)
                if symbol and symbols.is_reached(sought, symbol):
                    yield spot, False
            elif name == sought.name and (not outer or f".{type.full_name}".endswith(f".{outer}")):
                yield spot, not outer


def _razor_of(sought: Sought) -> str | None:
    """The Razor file that stands for the class."""
    owner = sought.owner
    return (
        next((each.path for each in owner.parts if each.path.endswith(f"/{owner.name}.razor")), None) if owner else None
    )


def _usage(kind: str, path: str, spot: Spot, *, by_name: bool) -> Usage:
    return Usage(kind, path, by_name, property=spot.property or None, holder=lambda: spot.holder)
