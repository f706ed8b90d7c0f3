"""The class of a document: one of Unity's, a common package's script, or one of the project's own."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Protocol

from scenewright.engines.unity import catalogue
from scenewright.engines.unity.assets.index import AssetIndex
from scenewright.engines.unity.catalogue import Version
from scenewright.engines.unity.field_types import FieldType
from scenewright.engines.unity.yaml.data import Raw, reference
from scenewright.engines.unity.yaml.document import MONO_BEHAVIOUR, Document, file_id_of
from scenewright.errors import InvalidArgument, NotFound, listing, suggest

SCRIPT_FILE_ID = 11500000


class ObjectClass(Protocol):
    """See `catalogue.UnityClass` for what each member means."""

    @property
    def name(self) -> str: ...
    @property
    def namespace(self) -> str: ...
    @property
    def class_id(self) -> int: ...
    @property
    def script(self) -> tuple[str, int] | None: ...
    @property
    def bases(self) -> tuple[str, ...]: ...
    @property
    def fields(self) -> Mapping[str, FieldType]: ...
    @property
    def aliases(self) -> Mapping[str, tuple[str, ...]]: ...
    @property
    def requires(self) -> tuple[str, ...]: ...
    @property
    def conflicts(self) -> tuple[str, ...]: ...
    @property
    def unique(self) -> bool: ...
    @property
    def why_not_addable(self) -> str: ...
    def template(self, version: Version, like: Mapping[str, Raw] | None = None) -> dict[str, Raw]: ...


@dataclass(frozen=True)
class UnreadClass:
    """A class that is known only by name, so its bases and its fields' types are not."""

    name: str
    namespace: str = ""
    class_id: int = MONO_BEHAVIOUR
    script: tuple[str, int] | None = None
    gap: str | None = None
    bases: tuple[str, ...] = ("MonoBehaviour", "Behaviour", "Component", "Object")
    aliases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    requires: tuple[str, ...] = ()
    conflicts: tuple[str, ...] = ()
    unique: bool = False
    why_not_addable: str = ""

    @property
    def fields(self) -> Mapping[str, FieldType]:
        return catalogue.required("MonoBehaviour").fields

    def template(self, version: Version, like: Mapping[str, Raw] | None = None) -> dict[str, Raw]:
        """Only the header: a field that is not saved keeps the default in the script's code."""
        assert self.script is not None
        guid, file_id = self.script
        return catalogue.required("MonoBehaviour").template(version) | {"m_Script": reference(file_id, guid)}


def native_class(name: str) -> ObjectClass:
    return catalogue.native(name) or catalogue.find(name) or UnreadClass(name, class_id=0, bases=("Object",))


def full_name(known: ObjectClass) -> str:
    return f"{known.namespace}.{known.name}" if known.namespace else known.name


def is_a(known: ObjectClass, name: str) -> bool:
    return name == known.name or name in known.bases


def may_be(known: ObjectClass, name: str) -> bool:
    """Whether it is, or could be for all that is known of its bases."""
    if is_a(known, name):
        return True
    wanted = catalogue.find(name)
    is_script = wanted is None or wanted.class_id == MONO_BEHAVIOUR or name == "ScriptableObject"
    return isinstance(known, UnreadClass) and known.class_id == MONO_BEHAVIOUR and is_script


class Scripts:
    def __init__(self, index: AssetIndex) -> None:
        self._index = index

    def class_of(self, document: Document) -> ObjectClass:
        if document.class_id != MONO_BEHAVIOUR:
            return catalogue.by_class_id(document.class_id) or native_class(document.class_name)
        script = document.get("m_Script")
        guid = str(script.get("guid", "")) if isinstance(script, dict) else ""
        file_id = file_id_of(script)
        if known := catalogue.by_script(guid, file_id):
            return known
        # Unity 6.2 and later save `Assembly::Namespace.Class`, which names a script without its source.
        namespace, _, name = str(document.get("m_EditorClassIdentifier") or "").rpartition(":")[2].rpartition(".")
        path = self._index.path_of(guid) if guid else None
        if path and file_id == SCRIPT_FILE_ID:
            stem = PurePosixPath(path).stem
            return UnreadClass(stem, namespace if name == stem else "", script=(guid, file_id))
        if name:
            return UnreadClass(name, namespace, script=(guid, file_id))
        where = f"is in {path}" if path else f"(guid {guid or 'none'}) is missing, or in a package that is not on disk"
        return UnreadClass("MonoBehaviour", script=(guid, file_id), gap=f"Its script {where}, so it has no name here.")

    def find(self, name: str) -> ObjectClass:
        """A component's class by its short or full name in any case, or by its script's path."""
        known = catalogue.find(name)
        if known and known.addable and (known.script is None or "." in name):
            return known
        wanted = name.replace("\\", "/").casefold()
        stem = PurePosixPath(wanted).stem if wanted.endswith(".cs") else wanted.rpartition(".")[2]
        paths = [path for path in self._paths() if PurePosixPath(path).stem.casefold() == stem]
        paths = [path for path in paths if "/" not in wanted or path.casefold().endswith(wanted)]
        # The project's own Outline comes before uGUI's, which its full name still reaches.
        paths = [path for path in paths if not catalogue.by_script(self._index.guid_of(path) or "", SCRIPT_FILE_ID)]
        if known and not (paths and paths[0].startswith("Assets/")):
            return known
        if len(paths) > 1:
            raise InvalidArgument(f"Several scripts are named '{name}': {listing(paths)}. Pass the path of one.")
        if not paths:
            raise NotFound(f"Component type '{name}' not found.{suggest(name, self.names())}")
        return UnreadClass(PurePosixPath(paths[0]).stem, script=(self._index.guid_of(paths[0]) or "", SCRIPT_FILE_ID))

    def names(self) -> list[str]:
        return [*catalogue.names(), *sorted(PurePosixPath(path).stem for path in self._paths())]

    def _paths(self) -> list[str]:
        return [path for path in self._index.paths() if path.lower().endswith(".cs")]
