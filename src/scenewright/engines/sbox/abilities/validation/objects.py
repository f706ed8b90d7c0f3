"""What is wrong with the objects of one scene or prefab."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from scenewright.engines.sbox.abilities.validation.targets import Targets, amended, cloud_packages, line_of
from scenewright.engines.sbox.hierarchy.instances import PATCH, PREFAB, VARIABLES, Instance, PatchedInstance
from scenewright.engines.sbox.hierarchy.nodes import LISTS, Node
from scenewright.engines.sbox.hierarchy.patches import entries, id_in
from scenewright.engines.sbox.hierarchy.tree import Tree
from scenewright.engines.sbox.values.guids import GUID_PATTERN, is_link, is_resource_id
from scenewright.regexes import regex
from scenewright.scene.abilities.validation import Dangling, Finding, Problem, Unverified
from scenewright.values import Json

_DEFINED = regex(rf'"(?:__guid|Id)"\s*:\s*"({GUID_PATTERN})"')
_NO_GUID = "00000000-0000-0000-0000-000000000000"
_RESTORE = "Correct it in the file, or restore the file from version control."
_RESAVE = "Set it again where it now belongs, if it is wanted. Saving the file in the editor drops it."


def _has_stray(saved: Json) -> bool:
    return isinstance(saved, list) and not all(isinstance(each, dict) for each in saved)


class ObjectFaults:
    def __init__(self, targets: Targets, tree: Tree) -> None:
        self._targets = targets
        self._tree = tree
        self._path, self._text = tree.file.path, tree.file.text
        self._cloud = cloud_packages(tree.file.data)

    def all(self) -> Iterator[Finding]:
        yield from self._repeated()
        yield from self._of_settings()
        if _has_stray(self._tree.file.data.get("GameObjects")):
            yield replace(self._stray("GameObjects"), line=line_of(self._text, '"GameObjects"'))
        for node in self._tree.nodes.values():
            if not node.is_component and node.source is None:
                for key in LISTS:
                    if _has_stray(node.data.get(key)):
                        yield self._placed(self._stray(key), node, f'"{key}"')
            if not node.is_understood and node.gap and (node.source is None or node.source.is_understood):
                fix = "It was not checked. If the s&box editor does not load it either, restore the file."
                yield self._placed(Problem("broken-hierarchy", "warning", self._path, node.gap, fix), node, "")
            if node.instance is not None and node.is_instance_root:
                yield from self._of_instance(node, node.instance)
            elif node.is_component and node.source is None:
                type, is_old = node.full_type, "__version" not in node.object.data
                if finding := self._targets.component(self._path, type, is_old=is_old):
                    yield self._placed(finding, node, "")
                for key, value in node.data.items():
                    yield from self._of_value(node, key, value, node)

    @cached_property
    def _definitions(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for each in _DEFINED.finditer(self._text):
            found.setdefault(each[1].lower(), []).append(each.start())
        return found

    @cached_property
    def _line_ends(self) -> list[int]:
        return [each.start() for each in re.finditer("\n", self._text)]

    def _line(self, position: int) -> int:
        return bisect_left(self._line_ends, position) + 1

    def _placed(self, finding: Finding, node: Node, text: str, saved_in: Node | None = None) -> Finding:
        """At the first of some text after the guid of the node that saves it."""
        if isinstance(finding, Unverified):
            return finding
        holders = (self._definitions.get(each.id) for each in (saved_in or node).lineage())
        start = next(filter(None, holders), [0])[0]
        line = self._line(max(self._text.find(text, start), start))
        label = node.object.label
        return amended(
            finding, lambda each: replace(each, line=line, object=label, subject=f"{node.id} {each.subject}")
        )

    def _of_settings(self) -> Iterator[Finding]:
        """The scene's own settings name baked data and the like, which counts only if the project once had it."""
        pending = [self._tree.file.data.get("SceneProperties")]
        for part in pending:
            if isinstance(part, dict | list):
                pending += part.values() if isinstance(part, dict) else part
            elif isinstance(finding := self._targets.asset(self._path, part, self._cloud), Dangling):
                yield Dangling(finding.target, replace(finding.if_former, line=line_of(self._text, str(part))), None)

    def _stray(self, key: str) -> Problem:
        message = f"{key} holds something that is no object."
        return Problem("broken-hierarchy", "error", self._path, message, _RESTORE, subject=key)

    def _repeated(self) -> Iterator[Problem]:
        for id in self._tree.repeated:
            first = self._tree.nodes[id]
            if first.has_saved_id and id != _NO_GUID:
                line = self._line(max(self._definitions.get(id) or [self._text.rfind(id)]))
                message = f"The guid {id} of {first.label} is used again in the file."
                fix = "Delete the copy that a merge left, or give one of the two a new guid."
                yield Problem("duplicate-id", "error", self._path, message, fix, line, first.object.label, id)

    def _of_value(self, node: Node, key: str, value: Json, saved_in: Node) -> Iterator[Finding]:
        def of_property(problem: Problem) -> Problem:
            return replace(problem, kind="missing-reference", message=f"{key} of the {node.type}: {problem.message}")

        pending = [value]
        while pending:
            part = pending.pop()
            if isinstance(part, str) or is_resource_id(part):
                text = part if isinstance(part, str) else part["Path"] or ""
                if "." in text and (finding := self._targets.asset(self._path, part, self._cloud)):
                    yield self._placed(amended(finding, of_property), node, text, saved_in)
            elif is_link(part) and isinstance(part.get("go"), str):
                if target := self._dead_end(part, saved_in):
                    message = f"{key} of the {node.type} refers to {target}, which is not in the file."
                    fix = "Set the property to something else, or to null."
                    problem = Problem("missing-reference", "error", self._path, message, fix, subject=f"{key} {target}")
                    yield self._placed(problem, node, target, saved_in)
            elif isinstance(part, dict | list):
                pending += part.values() if isinstance(part, dict) else part
                if isinstance(part, dict) and (finding := self._targets.blob(self._path, part.get("$blob"))):
                    yield self._placed(amended(finding, of_property), node, part["$blob"], saved_in)

    def _dead_end(self, link: Json, saved_in: Node) -> str | None:
        """The guid that a reference fails to find."""
        ids = saved_in.instance.ids if saved_in.instance else {}
        own = {key: ids.get(value, value) if isinstance(value, str) else value for key, value in link.items()}
        target, component = own["go"].lower(), own.get("component_id")
        if target == _NO_GUID or self._tree.linked(own) or target in self._unseen:
            return None
        if (owner := self._tree.nodes.get(target)) is None:
            return None if target in self._targets.prefab_ids else str(link["go"])
        # Old files name a component only by a type, which may be a base of its own.
        is_named = isinstance(component, str) and all(each.has_saved_id for each in owner.components)
        return str(link["component_id"]) if is_named and component != _NO_GUID else None

    @cached_property
    def _unseen(self) -> set[str]:
        """The ids inside instances whose prefabs cannot be read."""
        instances = {node.instance for node in self._tree.nodes.values() if node.instance and node.gap}
        return {id for instance in instances for id in instance.ids.values()}

    def _of_instance(self, root: Node, instance: Instance) -> Iterator[Finding]:
        prefab = instance.saved.get(PREFAB)
        if instance.prefab_root is None:
            if finding := self._targets.asset(self._path, prefab, self._cloud):
                yield self._placed(finding, root, PREFAB)
            elif root.gap and ("form a cycle" in root.gap or "nested more than" in root.gap):
                yield self._placed(Problem("broken-hierarchy", "error", self._path, root.gap, _RESTORE), root, PREFAB)
            return
        if not isinstance(instance, PatchedInstance):
            yield from self._of_value(root, VARIABLES, instance.saved.get(VARIABLES), root)
            return
        parts = list(instance.prefab_root.subtree())
        inside = {part.id for part in parts}
        # Without a saved id a part gets a new one at each load, and an unread prefab may hold any.
        is_known_whole = all(part.has_saved_id and not part.gap for part in parts)
        patch = instance.saved[PATCH]
        inside.update(id_in(entry, "Id") for entry in entries(patch, "AddedObjects"))
        for name, key in (("PropertyOverrides", "Target"), ("AddedObjects", "Parent")):
            for entry in entries(patch, name):
                target = id_in(entry, key)
                if node := self._tree.nodes.get(instance.ids.get(target, "")):
                    if (property := str(entry.get("Property"))) not in LISTS and "Value" in entry:
                        yield from self._of_value(node, property, entry["Value"], root)
                elif is_known_whole and target not in inside:
                    what = f"overrides {entry.get('Property')} of" if key == "Target" else "adds to"
                    message = f"It {what} {target}, which is not in {root.prefab}."
                    problem = Problem("dead-override", "warning", self._path, message, _RESAVE, subject=target)
                    yield self._placed(problem, root, target)
