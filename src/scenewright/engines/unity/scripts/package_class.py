"""A package's script whose source is not on disk, as its table describes it."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, field
from functools import cached_property

from scenewright.engines.unity import catalogue
from scenewright.engines.unity.catalogue import Version
from scenewright.engines.unity.catalogue.package_tables import ENGINE, Record
from scenewright.engines.unity.documents.data import Raw
from scenewright.engines.unity.scripts import managed
from scenewright.engines.unity.scripts.package_types import PackageTypes, as_saved
from scenewright.engines.unity.scripts.script_class import BaseClasses, Contents, ScriptClass, ScriptMethod
from scenewright.engines.unity.values.managed_objects import REGISTRY
from scenewright.frozen import frozen


@frozen
class PackageClass(ScriptClass):
    _: KW_ONLY
    package: str
    why_absent: str
    """A clause that can follow "because", if the project cannot have it."""
    doubt: str
    """Why the project's version of it may have other fields."""
    record: Record = field(compare=False, repr=False)
    types: PackageTypes = field(repr=False)

    @cached_property
    def heritage(self) -> BaseClasses:
        return BaseClasses(tuple(self.record["bases"]), catalogue.required(self.record["catalogued"]))

    @cached_property
    def contents(self) -> Contents:
        record, fields = self.record, self.types.fields(self.record)
        defaults = [type.default for type in fields.values() if type.default_known]
        if "managed" in record and (registry := managed.registry(self.types.editor, defaults, self.types.data_type)):
            fields[REGISTRY] = registry
        return Contents(
            fields,
            untyped=record.get("untyped", {}),
            properties=record.get("properties", {}),
            requires=dict.fromkeys(record.get("requires", ())),
            unique_among=record.get("unique", ""),
            is_abstract="abstract" in record,
            has_reset="reset" in record,
            has_managed_references="managed" in record,
            gap=record.get("gap") or self.doubt,
        )

    @property
    def is_abstract(self) -> bool:
        return "abstract" in self.record

    @property
    def assembly(self) -> str:
        return str(self.record["assembly"])

    @property
    def is_editor_script(self) -> bool:
        return "editor" in self.record

    @property
    def why_not_addable(self) -> str:
        return self.why_absent or super().why_not_addable

    @property
    def caveats(self) -> list[str]:
        """Without `doubt`: another version reads the keys that it has, and gives the rest their defaults."""
        return [each for each in super().caveats if each != self.doubt]

    def methods(self) -> list[ScriptMethod]:
        """Those that return nothing and take at most one argument."""
        owner = f"{'.'.join(filter(None, (self.namespace, self.name)))}, {self.assembly}"
        signatures = (each.partition(":") for each in self.record.get("methods", "").split())
        return [ScriptMethod(name, "void", (takes,) if takes else (), owner) for name, _, takes in signatures]

    def template(self, version: Version, like: Mapping[str, Raw] | None = None) -> dict[str, Raw]:
        """With what is plainly assigned by the methods that the editor runs at once, such as Reset and OnValidate."""
        body = super().template(version, like)
        if self.package == ENGINE:
            body["m_Script"]["type"] = "0"
        for key, value in self.record.get("new", {}).items():
            self.make_room(body, key)
            body[key] = as_saved(value)
        return body
