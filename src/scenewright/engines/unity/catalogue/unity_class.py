"""One of Unity's own classes, or a script of a common package."""

from collections.abc import Mapping
from dataclasses import field
from functools import cached_property

from scenewright.engines.unity.catalogue.dll import dll_file_id
from scenewright.engines.unity.catalogue.row_types import field_types, without_item_defaults
from scenewright.engines.unity.catalogue.tables import (
    UNKNOWN,
    Row,
    Version,
    has_type_tree,
    is_among,
    sheet,
    sheet_names,
    words,
    written_sheet,
)
from scenewright.engines.unity.catalogue.templates import item_row, new_members, new_value
from scenewright.engines.unity.documents.data import Raw, reference
from scenewright.engines.unity.values.field_types import FieldType
from scenewright.frozen import frozen

UGUI_ASSEMBLY = "UnityEngine.UI"
UGUI_DLL_GUIDS = ("f70555f144d8491a825f0804e09c671c", "f5f67c52d1564df4a8936ccd202a3bd8")
UGUI_IS_A_PACKAGE: Version = (2019, 2, 0)
SCRIPTS_ARE_NAMED: Version = (6000, 2, 0)


@frozen
class UnityClass:
    name: str
    namespace: str
    class_id: int
    bases: tuple[str, ...]
    """Short names, nearest first, up to `Object`."""
    script: tuple[str, int] | None = None
    """A script's guid and fileID."""
    assembly: str = ""
    """A script's assembly."""
    versions: str = field(default="..", kw_only=True)
    """The versions of Unity that have it."""

    @cached_property
    def fields(self) -> Mapping[str, FieldType]:
        """Every version's keys. A class that is known only by name has those of its nearest catalogued base."""
        fields = field_types(self._rows)
        if self.script or (self.has_defaults and "AssetImporter" not in self.bases):
            return fields
        return {key: without_item_defaults(type) for key, type in fields.items()}

    @property
    def requires(self) -> tuple[str, ...]:
        """The components that must be on the same object. An abstract one is met by any class derived from it."""
        return self._inherited("requires")

    @property
    def brings(self) -> tuple[str, ...]:
        """The components that are part of it: Unity adds them after it and removes them with it."""
        return self._inherited("brings")

    @property
    def is_shadowed_by_scripts(self) -> bool:
        """Whether its short name means a project's own script, if there is one of that name."""
        return self.script is not None or "shadowed by scripts" in self._facts

    @property
    def conflicts(self) -> tuple[str, ...]:
        """The classes, or their bases, that Unity refuses on the same object."""
        return self._inherited("conflicts")

    @property
    def unique(self) -> bool:
        """Whether an object can have only one."""
        return self._facts.get("unique") == "yes"

    @cached_property
    def aliases(self) -> Mapping[str, tuple[str, ...]]:
        """Names from the scripting API or another version, each with the serialized paths that it may mean."""
        facts = self._facts.items()
        return {fact.removeprefix("alias "): words(text) for fact, text in facts if fact.startswith("alias ")}

    @property
    def is_described(self) -> bool:
        """Whether its own fields are catalogued, and not only its name."""
        return _is_described(self.name)

    @property
    def has_defaults(self) -> bool:
        """Whether a native class's defaults were recorded. Otherwise its template has only the right shape."""
        return "evidence" in self._own_facts

    @property
    def saved_name(self) -> str:
        """What a native class's documents are headed with. A FlareLayer's says Behaviour."""
        return self._own_facts.get("saved as", self.name)

    @property
    def addable(self) -> bool:
        return not self.why_not_addable

    @property
    def why_not_addable(self) -> str:
        """A clause that can follow "because". Empty if the class can be added."""
        if "Component" not in self.bases:
            return "it is not a component"
        if reason := self._own_facts.get("not addable"):
            return reason
        if "abstract" in self._own_facts:
            return "it is abstract, so one of the classes derived from it must be named"
        return "" if self.name in sheet_names("classes") else "its default values are not in the catalogue"

    def why_not_in(self, version: Version) -> str:
        """A clause that can follow "because". Empty if that version of Unity has the class."""
        return "" if is_among(version, self.versions) else f"it is {_only_in(self.versions, version)}"

    def left_out(self, version: Version) -> list[str]:
        """The keys that a new document lacks, because their defaults are not known."""
        return [row.key for row in self._rows if row.default == UNKNOWN and row.written_by(version)]

    def make_room(self, body: dict[str, Raw], name: str) -> None:
        """Give a key that a document lacks its place in Unity's order."""
        order = [row.key for row in self._rows]
        if name not in body and name in order:
            body[name] = ""
            later = {*order} - {*order[: order.index(name) + 1]}
            for key in [key for key in body if key in later]:
                body[key] = body.pop(key)

    def why_not_saved(self, name: str, version: Version) -> str:
        """A sentence on why a document of a native class lacks one of its `fields`."""
        rows = [row for row in self._rows if row.key == name]
        if any(row.written_by(version) for row in rows):
            return f"It was saved by another version of Unity, which had no {name}. Save it in Unity first."
        return f"{name} is {_only_in(', '.join(row.versions for row in rows), version)}."

    def template(self, version: Version, like: Mapping[str, Raw] | None = None) -> dict[str, Raw]:
        """The body of a new document, shaped as `like` (a saved body of this class) or else as `version` writes it."""
        body = new_members(self._rows, version, like, {})
        if self.script:
            guid, file_id = self.script
            if self.assembly == UGUI_ASSEMBLY and version < UGUI_IS_A_PACKAGE:
                guid, file_id = UGUI_DLL_GUIDS[0], dll_file_id(self.namespace, self.name)
            body["m_Script"] = reference(file_id, guid)
            if version >= SCRIPTS_ARE_NAMED and "m_EditorClassIdentifier" in body:
                body["m_EditorClassIdentifier"] = f"{self.assembly}::{self.namespace}.{self.name}"
        return body

    def new_item(self, path: str, version: Version, like: Raw | None = None) -> Raw:
        """An item for one of its lists, shaped as `like` or else as `version` writes it. Dots lead into structs."""
        rows = self._rows
        for key in path.split("."):
            found = [row for row in rows if row.key == key]
            row = next((each for each in found if each.written_by(version)), found[-1])
            rows = row.members
        item = item_row(row)
        assert item is not None, f"{path} is no list"
        return new_value(item, version, like)

    @cached_property
    def _rows(self) -> list[Row]:
        described = next(filter(_is_described, (self.name, *self.bases)), None)
        return sheet("classes", described).rows if described else []

    @property
    def _own_facts(self) -> dict[str, str]:
        return sheet("classes", self.name).facts if self.is_described else {}

    @cached_property
    def _lineage_facts(self) -> list[dict[str, str]]:
        """The furthest base's first."""
        return [written_sheet("classes", name).facts for name in (*reversed(self.bases), self.name)]

    @cached_property
    def _facts(self) -> dict[str, str]:
        return {fact: text for facts in self._lineage_facts for fact, text in facts.items()}

    def _inherited(self, fact: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for facts in self._lineage_facts for name in words(facts.get(fact, ""))))


def _is_described(name: str) -> bool:
    return name in sheet_names("classes") or has_type_tree("classes", name)


def _only_in(versions: str, version: Version) -> str:
    """Such as `only in Unity from 2022.2 on, and this project is for 2021.3.5`."""
    first, last = versions.partition("..")[0], versions.rpartition("..")[2]
    span = f"from {first} until {last}" if first and last else f"from {first} on" if first else f"before {last}"
    span = span if versions.count("..") == 1 else f"versions {versions}"
    return f"only in Unity {span}, and this project is for {'.'.join(map(str, version))}"
