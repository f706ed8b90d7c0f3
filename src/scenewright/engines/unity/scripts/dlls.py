"""Scripts that are compiled into a DLL. A reference to one holds only a hash of the class's name."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from scenewright.engines.unity import catalogue
from scenewright.engines.unity.catalogue import dll_file_id
from scenewright.engines.unity.index.asset_index import AssetIndex
from scenewright.engines.unity.scripts.classes import SCRIPT_FILE_ID, UnreadClass, full_name
from scenewright.engines.unity.scripts.script_class import BEHAVIOUR_BASES
from scenewright.errors import InvalidArgument, ToolError, listing
from scenewright.regexes import regex
from scenewright.store.files import Files

_USE = regex(rb"m_Script: \{fileID: (-?[0-9]{1,10}),\s+guid: ([0-9a-f]{32})")


class Dlls:
    def __init__(self, files: Files, index: AssetIndex, warn: Callable[[str], None]) -> None:
        self._files = files
        self._index = index
        self._warn = warn
        self._learnt: dict[tuple[str, int], UnreadClass] = {}

    def class_of(self, guid: str, file_id: int, path: str | None) -> UnreadClass | None:
        known = (self._classes(path) or {}).get(file_id) if path else None
        return replace(known, script=(guid, file_id)) if known else self._learnt.get((guid, file_id))

    def answers_to(self, script: tuple[str, int], name: str) -> bool:
        """Whether a reference that has no name here is to this class. From then on it has that name."""
        guid, file_id = script
        namespace, _, short = name.rpartition(".")
        for each in [namespace] if namespace else self._likely_namespaces(self._index.path_of(guid)):
            if dll_file_id(each, short) == file_id:
                self._learnt[script] = UnreadClass(short, each, script=script)
                return True
        return False

    def find(self, name: str) -> UnreadClass | None:
        guids = {path: self._index.guid_of(path) or "" for path in self._index.paths() if path.lower().endswith(".dll")}
        unread = {path: guid for path, guid in guids.items() if self._classes(path) is None}
        found = [
            known
            for path, guid in guids.items()
            for file_id in self._classes(path) or ()
            if (known := self.class_of(guid, file_id, path))
            and name.casefold() in (known.name.casefold(), full_name(known).casefold())
        ]
        if not found and unread:
            uses = self._uses(set(unread.values()))
            found = [self._learnt[script] for script in sorted(uses) if self.answers_to(script, name)]
            used = {path: guid for path, guid in unread.items() if any(guid == each for each, _ in uses)}
            found = found or list(self._presumed(name, used))
        if len(found) > 1:
            choices = listing(
                f"{full_name(each)} in {self._index.path_of(each.script[0])}" for each in found if each.script
            )
            raise InvalidArgument(f"'{name}' could mean {choices}. Use the full name.")
        return next(iter(found), None)

    def _presumed(self, name: str, used: dict[str, str]) -> Iterator[UnreadClass]:
        """A class that nothing uses yet, where its full name points at a DLL that is in use."""
        namespace, _, short = name.rpartition(".")
        for path, guid in used.items():
            if short.isidentifier() and namespace and namespace.partition(".")[0] in self._likely_namespaces(path):
                self._warn(f"{path} cannot be read, so whether it has a class spelt exactly {name} was not checked.")
                script = guid, dll_file_id(namespace, short)
                yield self._learnt.setdefault(script, UnreadClass(short, namespace, script=script))

    def _uses(self, guids: set[str]) -> set[tuple[str, int]]:
        found = (use for path in self._index.users(guids) for use in _USE.findall(self._files.read(path)))
        uses = {(guid.decode(), int(file_id)) for file_id, guid in found}
        return {(guid, file_id) for guid, file_id in uses if guid in guids and file_id != SCRIPT_FILE_ID}

    def _likely_namespaces(self, path: str | None) -> list[str]:
        steps = PurePosixPath(path).stem.split(".") if path else []
        named_as_file = [".".join(steps[:length]) for length in range(len(steps) + 1)]
        return list(dict.fromkeys((*named_as_file, *(each.namespace for each in self._learnt.values()))))

    def _classes(self, path: str) -> dict[int, UnreadClass] | None:
        try:
            is_there = path.lower().endswith(".dll") and self._files.stamp(path)
            return self._files.load(path, _script_classes) if is_there else None
        except ToolError:
            return None


def _script_classes(path: str, content: bytes) -> dict[int, UnreadClass]:
    """The classes that Unity may take for scripts, by fileID."""
    from scenewright.formats.dotnet import read_classes

    found = {}
    for each in read_classes(content, path):
        last = each.bases[-1] if each.bases else "System.Object"
        if not last.startswith("System."):
            bases, root = tuple(base.rpartition(".")[2] for base in each.bases), catalogue.find(last)
            bases += root.bases if root else BEHAVIOUR_BASES
            why_not = "it is abstract" if each.is_abstract else "" if "Component" in bases else "it is not a component"
            known = UnreadClass(each.name, each.namespace, bases=bases, why_not_addable=why_not)
            found[dll_file_id(each.namespace, each.name)] = known
    return found
