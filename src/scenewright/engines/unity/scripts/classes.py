"""What every kind of class offers, and the questions that are asked of any."""

from collections.abc import Mapping
from dataclasses import field
from typing import Protocol

from scenewright.engines.unity import catalogue
from scenewright.engines.unity.catalogue import Version
from scenewright.engines.unity.documents.data import Raw, reference
from scenewright.engines.unity.documents.document import MONO_BEHAVIOUR
from scenewright.engines.unity.scripts.script_class import ScriptClass
from scenewright.engines.unity.values.field_types import FieldType
from scenewright.frozen import frozen

SCRIPT_FILE_ID = 11500000


class ObjectClass(Protocol):
    """A class of any kind. See `catalogue.UnityClass` for what each member means."""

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


@frozen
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
        """A new body, of only the header: an unsaved field keeps the default in the script's code."""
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
    if isinstance(known, ScriptClass):
        return is_script and not known.heritage.is_whole
    return isinstance(known, UnreadClass) and known.class_id == MONO_BEHAVIOUR and is_script


def is_open(known: ObjectClass) -> bool:
    """Whether it is a script that may have fields which are neither saved nor known."""
    if isinstance(known, ScriptClass):
        return known.is_open
    is_unread = not known.is_described if isinstance(known, catalogue.UnityClass) else isinstance(known, UnreadClass)
    return is_unread and known.script is not None
