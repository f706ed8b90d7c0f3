"""The `Refactoring` protocol on an s&box project's files."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import PurePosixPath
from typing import final

from scenewright.engines.common.field_renaming import (
    Renaming,
    SavedFields,
    Shape,
    class_named,
    rewrite_files,
)
from scenewright.engines.sbox import catalogue
from scenewright.engines.sbox.abilities.assets.holders import Holders
from scenewright.engines.sbox.abilities.assets.paths_in_text import is_json, may_refer, replaced
from scenewright.engines.sbox.abilities.assets.users import PathIndex
from scenewright.engines.sbox.documents.document import JsonDocument
from scenewright.engines.sbox.engine import SboxEngine
from scenewright.engines.sbox.hierarchy import forms
from scenewright.engines.sbox.hierarchy.instances import PATCH, PREFAB, VARIABLES
from scenewright.engines.sbox.hierarchy.nodes import COMPONENT_HEADER, Data, Node
from scenewright.engines.sbox.hierarchy.patches import entries, id_in
from scenewright.engines.sbox.project import Project
from scenewright.engines.sbox.values.asset_paths import asset_type, folded, is_engine_content
from scenewright.errors import BadFile, InvalidArgument, NotFound, ToolError, suggest
from scenewright.formats.csharp.symbols import Symbol
from scenewright.regexes import regex
from scenewright.scene.abilities.refactoring import Outcome, Progress, Refactoring
from scenewright.store.paths import is_at_or_below
from scenewright.values import Json

_HIERARCHIES = (".scene", ".prefab")
_INSTANCE = regex(rb'"%s"\s*:\s*\Z' % PREFAB.encode())


@final
class SboxRefactoring(Refactoring):
    def __init__(self, engine: SboxEngine) -> None:
        self._project = engine.project
        self._index = PathIndex(engine.project)

    def rename_field(self, type: str, old: str, new: str, progress: Progress) -> Outcome:
        return FieldRenamer(self._project, type, old, new).run(progress)

    def replace_references(self, mapping: Mapping[str, str], folder: str | None, progress: Progress) -> Outcome:
        pairs = [pair for old, new in mapping.items() for pair in self._spellings(old, new).items()]
        new_paths, left = dict(pairs), dict[str, str]()
        if len(new_paths) < len(pairs):
            raise InvalidArgument("The mapping names one asset twice.")

        def rewrite(path: str, content: bytes) -> tuple[bytes, dict[str, int]]:
            if b"\0" in content:
                raise BadFile(f"{path} is binary, so it cannot be rewritten. Change it in the editor.")
            own, counts = self._index.names_of(path), {"references": 0}

            def allows(start: int, old: str) -> bool:
                if old in own:  # A prefab names its own root by its own path.
                    return False
                if _INSTANCE.search(content, max(start - 40, 0), start):
                    left[path] = "Instances of a prefab keep their prefab. replace_with_prefab swaps them."
                    return False
                if new_paths[old] in own:
                    left[path] = f"{path} would refer to itself."
                    return False
                counts["references"] += 1
                return True

            return replaced(content, new_paths, allows, self._project.assets), counts

        paths = [path for path in self._index.users(new_paths) if not folder or is_at_or_below(path, folder)]
        outcome = rewrite_files(self._project.files, paths, rewrite, progress)
        outcome.skipped |= left | self._out_of_reach(new_paths)
        return outcome

    def _out_of_reach(self, names: Collection[str]) -> dict[str, str]:
        """The files that may still name these, with the reason."""
        holders = Holders(self._project, self._index).gather(with_meshes=False)
        left = {each.path: f"It was not judged ({each.reason})." for each in holders.doubts(names)}
        for path, line in sorted(holders.of(names)):
            if line:
                left[path] = f"Line {line} names it in code or text, which is not rewritten."
            elif path not in holders.data:
                left[path] = f"{path} is binary, so it cannot be rewritten. Change it in the editor."
        return left

    def _spellings(self, old: str, new: str) -> dict[str, str]:
        before, after = self._names(old), self._names(new)
        kinds = [asset_type(names[0]) or PurePosixPath(names[0]).suffix for names in (before, after)]
        if kinds[0] != kinds[1]:
            raise InvalidArgument(f"{old} is a {kinds[0]} and {new} is a {kinds[1]}, so it would not fit.")
        if before == after:
            raise InvalidArgument(f"{old} would be replaced by itself.")
        return dict(zip(before, after, strict=True))

    def _names(self, given: str) -> list[str]:
        """An asset that is not in the project must be the engine's, or one that a file already names."""
        assets = self._project.assets
        if (path := assets.find(given)) and (names := self._index.names_of(path)):
            return names
        name = folded(self._project.files.normalize(given)).removeprefix("assets/")
        if not self._index.users([name]):
            if not is_engine_content(name):
                raise NotFound(
                    f"The project has no asset {given}, and no file names it.{suggest(given, assets.every())}"
                )
            self._project.warn(f"{name} is external (engine content), so it was not checked.")
        return [name, name, f"{name}_c"]


class FieldRenamer:
    def __init__(self, project: Project, type: str, old: str, new: str) -> None:
        self._project = project
        analysis = project.classes.analysis
        self._resolver, self._serialization = analysis.resolver, analysis.serialization()
        owner = class_named(project.classes.code, self._resolver, type)
        self._saved_as = "" if owner else self._sourceless(type)
        name = owner.name if owner else self._saved_as.rpartition(".")[2]
        self._renaming = renaming = Renaming(name, owner, old, new, self._resolver, self._fields)
        known = analysis.of(owner.full_name) if owner else None
        fixed = {*COMPONENT_HEADER, "__references"} if known or not owner else set()
        if owner and known:
            fixed |= known.fields.keys() - self._fields(owner).types.keys()
        if taken := fixed & ({renaming.above[0]} if renaming.above else {renaming.old, renaming.new}):
            raise InvalidArgument(f"{min(taken)} is the engine's own property on every {name}. Choose another.")
        self._shape = cache(self._shape_of)
        self._path = ""

    def run(self, progress: Progress) -> Outcome:
        every = self._project.assets.every()
        paths = [
            path for path in every if path.lower().endswith(_HIERARCHIES) or (may_refer(path) and not asset_type(path))
        ]
        return self._renaming.run(self._project.files, paths, self._rewrite, progress, self._project.warn)

    def _sourceless(self, type: str) -> str:
        """A component's `__type`, or a resource's extension with its dot."""
        extension = f".{type.lstrip('.').lower()}"
        try:
            name = self._project.classes.named(type).full_name
        except NotFound:
            if asset_type(f"a{extension}") or not any(self._project.assets.every(extension)):
                raise
            return extension
        if name.startswith(catalogue.NAMESPACE) and catalogue.saved_as(name):
            raise InvalidArgument(
                f"{name} is the engine's own, so its properties keep their names. Pass a class of yours."
            )
        return name

    def _fields(self, type: Symbol) -> SavedFields:
        # A reference's class says nothing of the keys below it.
        types = {
            each.key: Symbol("") if (each.type.item or each.type).kind == "component" else each.declared
            for each in self._serialization.members(type)
        }
        return SavedFields(types, {})

    def _shape_of(self, saved_as: str) -> Shape | None:
        classes = self._project.classes
        if saved_as == self._saved_as:
            return self._renaming.own_shape()
        if saved_as.startswith("."):
            known = classes.resource(saved_as)
        else:
            known = classes.of(Node("", {"__type": saved_as}, is_component=True))
        symbol = self._resolver.by_full_name(known.full_name.replace("+", ".")) if known else None
        return self._renaming.shape_of(symbol) if symbol else None

    def _rewrite(self, path: str, content: bytes) -> bytes:
        if not is_json(content) and not path.lower().endswith(_HIERARCHIES):
            return content
        document = JsonDocument(path, content)
        self.rename_in(path, document.data)
        return document.to_bytes() if self._renaming.counts else content

    def rename_in(self, path: str, whole: Data) -> None:
        self._path = path
        if not path.lower().endswith(_HIERARCHIES):
            self._renaming.in_data(whole, self._shape(PurePosixPath(path).suffix.lower()))
        for data in list(_objects_in(whole)):
            self._in_object(data)

    def _in_object(self, data: Data) -> None:
        renaming = self._renaming
        if isinstance(type := data.get("__type"), str):
            renaming.in_data(data, shape := self._shape(type))
            if shape is None and (renaming.above or [renaming.old])[0] in data and not catalogue.saved_as(type):
                self._renaming.unread.add(type)
        if isinstance(systems := data.get("GameObjectSystems"), dict):
            for type, values in systems.items():
                renaming.in_data(values, self._shape(type))
        if forms.is_instance(data):
            self._in_instance(data)
        for variable in entries(data, "__variables"):
            for target in entries(variable, "Targets"):
                self._in_override([target], self._node(self._path, str(target.get("Id"))))

    def _in_instance(self, data: Data) -> None:
        if key := forms.unknown_instance_key(data):
            self._renaming.left_alone[self._path] = f"An instance was left alone. {forms.unknown_form_gap(key)}"
            return
        reference = self._project.assets.named_by(data[PREFAB]) or ""
        prefab = self._project.assets.resolve(reference)
        root, values = self._node(prefab, None), data.get(VARIABLES)
        unread = next((part for part in root.subtree() if part.gap and part.prefab), None) if root else None
        is_unread = not is_engine_content(unread.prefab or "" if unread else reference) and (unread or root is None)
        by_target: dict[str, list[Data]] = {}
        for entry in entries(data[PATCH], "PropertyOverrides") if isinstance(data.get(PATCH), dict) else ():
            by_target.setdefault(id_in(entry, "Target"), []).append(entry)
        for id, overrides in by_target.items():
            node = self._node(prefab, id)
            if is_unread and node is None and any(entry.get("Property") == self._renaming.old for entry in overrides):
                self._renaming.left_alone[self._path] = (
                    f"An override was left alone: its prefab {reference} cannot be read whole."
                )
            self._in_override(overrides, node)
        for variable in entries(root.data, "__variables") if root and isinstance(values, dict) else ():
            for target in entries(variable, "Targets")[:1]:
                node = self._node(prefab, str(target.get("Id")))
                shape = self._shape(node.full_type) if node and node.is_component else None
                value = data[VARIABLES].get(str(variable.get("Id")))
                self._renaming.in_data(value, shape and shape.member(str(target.get("Property"))), "overrides")

    def _in_override(self, overrides: list[Data], node: Node | None) -> None:
        if node is None or not node.is_component or (shape := self._shape(node.full_type)) is None:
            return
        names = [str(entry.get("Property")) for entry in overrides]
        new_names = [self._renaming.in_path(name, shape) for name in names]
        self._renaming.refuse_clash(zip(names, new_names, strict=True))
        for entry, name, new_name in zip(overrides, names, new_names, strict=True):
            self._renaming.in_data(entry.get("Value"), shape.member(name), "overrides")
            if new_name != name:
                entry["Property"] = new_name
                self._renaming.counts["overrides"] += 1

    def _node(self, prefab: str | None, id: str | None) -> Node | None:
        """A prefab's node by its id. With no id, its root."""
        with suppress(ToolError):
            if prefab:
                tree = self._project.library.tree(prefab)
                return tree.roots[0] if id is None else tree.nodes.get(id.lower())
        return None


def _objects_in(value: Json) -> Iterator[Data]:
    pending = [value]
    while pending:
        current = pending.pop()
        if isinstance(current, dict):
            yield current
            pending += current.values()
        elif isinstance(current, list):
            pending += current
