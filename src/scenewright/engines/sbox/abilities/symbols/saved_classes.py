"""The JSON files that name a class or a member, and writing new names into them."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import PurePosixPath

from scenewright.engines.common.class_renaming import retype
from scenewright.engines.common.code_symbols import CodeSymbols, unjudged_file
from scenewright.engines.common.field_renaming import rewrite_files
from scenewright.engines.common.type_names import TypeName
from scenewright.engines.sbox import catalogue
from scenewright.engines.sbox.abilities.assets.paths_in_text import is_json
from scenewright.engines.sbox.abilities.symbols.saved_names import retyped, saved_types, types_in
from scenewright.engines.sbox.documents.document import JsonDocument
from scenewright.engines.sbox.folders import code_folder
from scenewright.engines.sbox.hierarchy.nodes import Data
from scenewright.engines.sbox.project import Project
from scenewright.engines.sbox.scripts.code_files import tool_scripts
from scenewright.engines.sbox.values.kinds import kind_of
from scenewright.errors import ToolError
from scenewright.formats.faults import IS_LFS_POINTER, LFS_POINTER
from scenewright.scene.abilities.assets import Unjudged
from scenewright.scene.abilities.refactoring import Outcome, Progress


class SavedClasses:
    """For one call. What cannot be read is noted in `symbols.unjudged`."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.symbols = CodeSymbols(project.classes.code, project.classes.analysis.resolver, tool_scripts(project.files))
        self.written: list[str] = []

    def having(self, *words: str) -> dict[str, Data]:
        """The data of each JSON file that holds one of the words. It is shared, and not to be changed."""
        files, found = self._project.files, {}
        for path in self._project.assets.every() if words else ():
            if kind_of(path).form not in ("json", "unknown"):
                continue
            is_hierarchy = path.lower().endswith((".scene", ".prefab"))
            try:
                content = files.read(path)
                if content.startswith(LFS_POINTER) and kind_of(path).form == "json":
                    self.symbols.unjudged[path] = Unjudged(path, IS_LFS_POINTER)
                elif any(_has(content, word) for word in words) if is_json(content) else is_hierarchy:
                    found[path] = files.load(path, JsonDocument).data
            except ToolError as error:
                self.symbols.unjudged[path] = unjudged_file(path, error)
        return found

    def own_names(self, files: Mapping[str, Data]) -> set[TypeName]:
        every = (each for data in files.values() for each in saved_types(data) if each.kind != "reference")
        return {type for each in every for type in types_in(each.text) if not is_engines(type)}

    def namesakes(self, name: str) -> set[str]:
        paths = self.symbols.code.declaring(name, everywhere=False)
        declared = (part.declaration for path in paths for part in self.symbols.resolver.declared_in(path))
        return {each.full_name for each in declared if each.name == name}

    def razor_namespace(self, path: str) -> str:
        """What its `@namespace` says."""
        return next((part.declaration.namespace for part in self.symbols.resolver.declared_in(path)), "")

    def of_razor(self, files: Mapping[str, Data], path: str, new_path: str) -> dict[TypeName, TypeName]:
        """Each saved name of a Razor file's class, and what it is at a new path.

        Without `@namespace`, newer engines add the folders to the project's namespace, so the data has to tell.
        """
        name, new_name, said = PurePosixPath(path).stem, PurePosixPath(new_path).stem, self.razor_namespace(path)
        folders, new_folders = _as_namespace(path), _as_namespace(new_path)
        declaring = self.symbols.code.declaring(name, everywhere=False)
        is_unique = sum(each.endswith(".razor") for each in declaring) == 1 and len(self.namesakes(name)) == 1
        changes = {}
        for old in {type.with_outer()[-1] for type in self.own_names(files)}:
            if old.classes != (name,):
                continue
            if not said and old.namespace and old.namespace.endswith(folders) and (folders or is_unique):
                changes[old] = TypeName(old.namespace.removesuffix(folders) + new_folders, (new_name,))
            elif old.namespace == said if said and old.namespace else is_unique and not catalogue.saved_as(name):
                changes[old] = TypeName(old.namespace, (new_name,))
        return changes

    def write(self, files: Mapping[str, Data], changes: Mapping[TypeName, TypeName], progress: Progress) -> Outcome:
        """A reference saves a bare name, so it goes by the component that it leads to, where that is in its file."""
        words = {old.classes[-1]: new for old, new in changes.items()}
        unique = {word for word in words if TypeName("", (word,)) in changes}

        def rename(data: Data) -> Iterator[str]:
            saved = list(saved_types(data))
            targets = {each.spot.data.get("__guid"): each.text for each in saved if each.kind == "component"}
            for each in saved:
                text = retyped(each.text, partial(retype, changes))
                if each.kind == "reference" and "." not in each.text:
                    target = targets.get(each.spot.data.get("component_id") or "")
                    is_ours = TypeName.parse(target) in changes if target else each.text in unique
                    is_meant = is_ours and each.text in words
                    text = words[each.text].classes[-1] if is_meant else each.text
                if text != each.text:
                    each.write(text)
                    yield f"{each.kind}s"

        return self.rewrite(files if changes else {}, rename, progress)

    def rewrite(
        self, files: Mapping[str, Data], rename: Callable[[Data], Iterator[str]], progress: Progress
    ) -> Outcome:
        def rewritten(path: str, content: bytes) -> tuple[bytes, Mapping[str, int]]:
            document = JsonDocument(path, content)
            counts = Counter(rename(document.data))
            self.written += [path] * bool(counts)
            return document.to_bytes() if counts else content, counts

        outcome = rewrite_files(self._project.files, list(files), rewritten, progress)
        self.written = [path for path in self.written if path not in outcome.skipped]
        unjudged = self.symbols.unjudged.values()
        outcome.skipped |= {each.path: f"It was not judged ({each.reason})." for each in unjudged}
        return outcome


def is_engines(type: TypeName) -> bool:
    known = catalogue.saved_as(type.full_name)
    return (known is not None and known.full_name == type.full_name) or type.namespace.partition(".")[0] == "System"


def _as_namespace(path: str) -> str:
    """Such as `.UI.Menus` for Code/UI/Menus/Main.razor. The engine leaves out a folder that is no C# name."""
    folders = path.removeprefix(f"{code_folder(path)}/").split("/")[:-1]
    return "".join(f".{each}" for each in folders if not (each[0].isdigit() or " " in each or "-" in each))


def _has(content: bytes, word: str) -> bool:
    """Old files escape letters beyond ASCII."""
    return word.encode() in content or (not word.isascii() and b"\\u" in content)
