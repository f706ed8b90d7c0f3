"""Describes s&box's components, resources and settings: `uv run python -m scripts.sbox_classes FOLDER`.

FOLDER is a checkout of Facepunch/sbox-public. Its C# is read as a project's own is.
"""

import json
import re
import shutil
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from scenewright import open_project
from scenewright.engines.sbox.catalogue import CONFIG, GENERATED, RESOURCE
from scenewright.engines.sbox.scripts.serialization import Serialization
from scenewright.engines.sbox.values.field_types import BASIC_TYPES, UNKNOWN, FieldType
from scenewright.formats.csharp.declarations import Property
from scenewright.formats.csharp.evaluation import Evaluator
from scenewright.formats.csharp.symbols import attributes

_SOURCES = ("engine/Sandbox.Engine", "engine/Sandbox.System", "game/addons/base")
# Without their source, these are what they are to a project: known by name.
_LEFT_OUT = re.compile(
    rb"^public (?:\w+ )*(?:class|struct) (?:Component|GameResource|Vector[234]|Rotation|Angles|Color)\b(?!<)", re.M
)
_VERSIONS = ("ComponentVersion", "ResourceVersion", "Version")


class EngineClasses(Serialization):
    """Names each enum and struct that it meets, and keeps it for the table."""

    def __init__(self, classes):
        self.resolver = resolver = classes.analysis.resolver
        self.evaluator = Evaluator(resolver, lambda _name: None)
        super().__init__(resolver, self.evaluator)
        parts = [part for path in classes.code.own.paths() for part in resolver.declared_in(path)]
        # A generic class may share its name with the one that it derives from, which then stands for both.
        parts.sort(key=lambda part: not part.declaration.type_parameters)
        self.symbols = {part.declaration.full_name: resolver.symbol(part) for part in parts}
        self._namesakes = Counter(each.name for each in self.symbols.values())
        self._outer_namesakes = Counter(
            each.name for each in self.symbols.values() if not each.parts[0].declaration.outer
        )
        self.met = {}

    def type_of(self, type):
        if type.name in BASIC_TYPES and not (type.parts and type.parts[0].declaration.outer):
            return BASIC_TYPES[type.name]
        lineage = [each.name for each in self.resolver.lineage(type)]
        if "Component" in lineage:
            return FieldType("component", type.name, nullable=True)
        if {"Resource", RESOURCE} & set(lineage):
            return BASIC_TYPES["Resource"]
        if type.name in ("Doo", "Action", "Func") or (not type.parts and type.name.endswith("Delegate")):
            return BASIC_TYPES["Action"]
        found = super().type_of(type)
        if not type.parts:
            return found if type.arguments else replace(UNKNOWN, name=type.spelled(), default_known=False)
        if found.kind in ("enum", "struct"):
            found = replace(found, name=self._name(type))
            self.met[found.name] = found
        return found

    def _name(self, type):
        """Its short name, unless that could mean another."""
        outer = type.parts[0].declaration.outer
        if (self._namesakes if outer else self._outer_namesakes)[type.name] == 1 and not type.arguments:
            return type.name
        return type.spelled(in_full=True).removeprefix("Sandbox.")

    def entry(self, type):
        lineage = self.resolver.lineage(type)
        base = lineage[1]
        inherited = {each.key: each.type for each in self.members(base)} if base.parts else {}
        own = {each.key: each.type for each in self.members(type)}
        is_hidden = not type.has_modifier("public") or type.attributes("Obsolete") or type.attributes("Hide")
        required = (
            self.resolver.resolve(member.type, scope).name
            for member, scope in type.members()
            if isinstance(member, Property) and attributes(member, "RequireComponent")
        )
        entry = {
            "namespace": type.namespace,
            "base": base.name,
            "abstract": type.has_modifier("abstract") or type.is_generic,
            "hidden": bool(is_hidden),
            "aliases": [
                self.evaluator.constant(name, scope)
                for each, scope in type.attributes("Alias")
                for name in each.arguments
            ],
            "requires": list(required),
            "version": self._version(lineage),
            "extension": self.extension(type),
        }
        fields = {
            key: it for key, it in own.items() if key not in inherited or _spelled(inherited[key]) != _spelled(it)
        }
        return {key: value for key, value in entry.items() if value} | {"fields": _fields(fields)}

    def _version(self, lineage):
        for member, scope in (found for type in lineage for found in type.members()):
            is_version = member.name in _VERSIONS and member.modifiers & {"override", "virtual"}
            if is_version and isinstance(member, Property) and member.returned:
                return int(self.evaluator.number(member.returned, scope) or 0)
        return 0


def _spelled(type):
    return [type.name, type.default] if type.default_known else [type.name]


def _fields(types):
    return {key: _spelled(type) for key, type in types.items() if not key.startswith("__")}


def described(classes):
    engine = EngineClasses(classes)
    table = {"components": {}, "resources": {}, "settings": {}, "structs": {}, "enums": {}}
    for type in sorted(engine.symbols.values(), key=lambda each: (each.name, each.full_name)):
        bases = [each.name for each in engine.resolver.lineage(type)[1:]] if type.kind == "class" else []
        for root, group in (("Component", "components"), (RESOURCE, "resources"), (CONFIG, "settings")):
            if root in bases and not type.parts[0].declaration.outer:
                table[group].setdefault(type.name, engine.entry(type))
    for name, type in sorted(engine.met.items()):
        if type.kind == "enum":
            table["enums"][name] = {"options": type.options} | ({"flags": True} if type.flags else {})
        else:
            table["structs"][name] = ({"isClass": True} if type.nullable else {}) | {"fields": _fields(type.members)}
    return table


def main(folder):
    with tempfile.TemporaryDirectory() as root:
        Path(root, "engine.sbproj").write_text("{}")
        for path in (path for source in _SOURCES for path in (folder / source).rglob("*.cs")):
            if not _LEFT_OUT.search(path.read_bytes()):
                copy = Path(root, "Code", path.relative_to(folder))
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy)
        with open_project(Path(root)) as editor:
            table = editor.main_thread(lambda: described(editor.engine.project.classes))
    groups = (
        f'"{group}": {{\n' + ",\n".join(f"{json.dumps(name)}: {json.dumps(it)}" for name, it in entries.items()) + "\n}"
        for group, entries in table.items()
    )
    GENERATED.write_bytes(("{\n" + ",\n".join(groups) + "\n}\n").encode())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
