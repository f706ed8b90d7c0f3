"""A script whose source is there. Its name costs no parsing; the rest is worked out when first asked for."""

from collections.abc import Mapping
from dataclasses import field
from typing import TYPE_CHECKING

from scenewright.engines.unity import catalogue
from scenewright.engines.unity.catalogue import UnityClass, Version
from scenewright.engines.unity.catalogue.unity_class import SCRIPTS_ARE_NAMED
from scenewright.engines.unity.documents.data import Raw, clone, reference
from scenewright.engines.unity.documents.document import MONO_BEHAVIOUR
from scenewright.engines.unity.scripts.managed import ids_in
from scenewright.engines.unity.values.field_types import FieldType
from scenewright.engines.unity.values.managed_objects import HAS_LASTING_IDS
from scenewright.frozen import frozen

if TYPE_CHECKING:
    from scenewright.engines.unity.scripts.finding import Scripts

BEHAVIOUR_BASES = ("MonoBehaviour", "Behaviour", "Component", "Object")
_INSPECTOR_NAMES = {name: {"profile": ("sharedProfile",)} for name in ("Volume", "PostProcessVolume")}


@frozen
class BaseClasses:
    bases: tuple[str, ...] = BEHAVIOUR_BASES
    catalogued: UnityClass | None = None
    """The nearest base that is known from the catalogue instead of its source."""
    is_whole: bool = True
    """False if the line of bases breaks off, and is only taken to end in MonoBehaviour."""


@frozen
class Contents:
    """What a class's source, and its bases', says."""

    fields: Mapping[str, FieldType] = field(default_factory=dict)
    untyped: Mapping[str, str] = field(default_factory=dict)
    """Fields of a type that is not known, so that Unity may or may not save them, each with that type's name."""
    properties: Mapping[str, str] = field(default_factory=dict)
    """Each public property that stands for a saved field of another name, with that field's path."""
    requires: Mapping[str, str | None] = field(default_factory=dict)
    """Each companion, with its script's path if it has one."""
    unique_among: str = ""
    """The class, itself or a base, of which an object can have only one."""
    is_abstract: bool = False
    has_reset: bool = False
    has_managed_references: bool = False
    gap: str = ""
    """Why it may have more fields than these."""


@frozen
class ScriptMethod:
    name: str
    returns: str
    parameters: tuple[str, ...]
    """Their types, as C# spells them without namespaces."""
    type_name: str
    """`Namespace.Class, Assembly`, of the class that declares it."""


@frozen
class ScriptClass:
    name: str
    namespace: str
    path: str
    script: tuple[str, int]
    """The guid is empty until the script has a .meta: see `Scripts.imported`."""
    first_base: str = field(compare=False)
    scripts: "Scripts" = field(compare=False, repr=False)
    class_id: int = MONO_BEHAVIOUR

    @property
    def heritage(self) -> BaseClasses:
        return BaseClasses() if self.first_base == "MonoBehaviour" else self.scripts.analysis.heritage(self)

    @property
    def contents(self) -> Contents:
        return self.scripts.analysis.contents(self)

    @property
    def bases(self) -> tuple[str, ...]:
        return self.heritage.bases

    @property
    def fields(self) -> Mapping[str, FieldType]:
        return {**self._saved_base.fields, **self.contents.fields}

    @property
    def aliases(self) -> Mapping[str, tuple[str, ...]]:
        own = self.contents.fields
        former = {old: (name,) for name in own for old in own[name].former}
        return {**self._saved_base.aliases, **_INSPECTOR_NAMES.get(self.name, {}), **former}

    @property
    def requires(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self._saved_base.requires, *self.contents.requires)))

    @property
    def conflicts(self) -> tuple[str, ...]:
        return self._saved_base.conflicts

    @property
    def unique(self) -> bool:
        return bool(self.contents.unique_among) or self._saved_base.unique

    @property
    def is_abstract(self) -> bool:
        return self.contents.is_abstract

    @property
    def has_managed_references(self) -> bool:
        return self.contents.has_managed_references

    @property
    def is_open(self) -> bool:
        return bool(self.contents.gap)

    @property
    def assembly(self) -> str:
        return self.scripts.assemblies.of(self.path).name

    @property
    def is_editor_script(self) -> bool:
        return self.scripts.assemblies.of(self.path).is_editor

    @property
    def why_not_addable(self) -> str:
        if "Component" not in self.bases:
            return "it does not derive from MonoBehaviour"
        if self.is_abstract:
            return "it is abstract or generic, so one of the classes derived from it must be named"
        return "it is an editor script" if self.is_editor_script else ""

    @property
    def caveats(self) -> list[str]:
        """How a new one may differ from what the editor would make."""
        reset = f"{self.name}.Reset(), which the editor runs on a new component, is not run here."
        return [*filter(None, [self.contents.gap]), *([reset] if self.contents.has_reset else [])]

    def methods(self) -> list[ScriptMethod]:
        """What a UnityEvent could call: public instance methods, and property setters as `set_name`."""
        return self.scripts.analysis.methods(self)

    def template(self, version: Version, like: Mapping[str, Raw] | None = None) -> dict[str, Raw]:
        """A field that is left out keeps the default in the code. `like` may be older than the code, so is not used."""
        body = self._saved_base.template(version) | {"m_Script": reference(self.script[1], self.script[0])}
        if version >= SCRIPTS_ARE_NAMED:
            body["m_EditorClassIdentifier"] = f"{self.assembly}::{'.'.join(filter(None, (self.namespace, self.name)))}"
        defaults = {name: type.default for name, type in self.contents.fields.items() if type.default_known}
        if self.namespace.startswith("UnityEngine.Rendering"):
            defaults |= _current_versions(self.contents.fields)
        # Before Unity 2021.2 even null needs a number, so a [SerializeReference] field is left to its default.
        is_numbered = version < HAS_LASTING_IDS
        return body | {name: clone(raw) for name, raw in defaults.items() if not (is_numbered and any(ids_in(raw)))}

    def make_room(self, body: dict[str, Raw], name: str) -> None:
        """Give a field that a document lacks its place in Unity's order, taking over from a former name."""
        order = list(self.contents.fields)
        if name in body or name not in order:
            return
        former = [old for old in self.contents.fields[name].former if old in body]
        later = {*former} or {*order[order.index(name) :]}
        keys = list(body)
        body[name] = body[former[0]] if former else ""
        for key in keys[next((at for at, key in enumerate(keys) if key in later), len(keys)) :]:
            value = body.pop(key)
            if key not in former:
                body[key] = value

    @property
    def _saved_base(self) -> UnityClass:
        base = self.heritage.catalogued
        return base if base and "Component" in base.bases else catalogue.required("MonoBehaviour")


def _current_versions(fields: Mapping[str, FieldType]) -> dict[str, Raw]:
    """A pipeline's object starts at its version enum's Count, and saves the one before. Loading Count migrates it."""
    counts = {key: fields[key].options.get("Count") for key in ("version", "m_Version") if key in fields}
    return {key: str(count - 1) for key, count in counts.items() if count and fields[key].default == str(count)}
