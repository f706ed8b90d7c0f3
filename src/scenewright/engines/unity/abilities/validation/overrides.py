"""Overrides that change nothing, because their prefab no longer has what they name."""

from collections.abc import Container, Iterator

from scenewright.engines.unity.abilities.validation.places import Places
from scenewright.engines.unity.documents.document import MONO_BEHAVIOUR, PREFAB_INSTANCE, Document
from scenewright.engines.unity.hierarchy.instance import Instance
from scenewright.engines.unity.hierarchy.source import Source
from scenewright.engines.unity.project import Project
from scenewright.engines.unity.scripts import ScriptClass
from scenewright.engines.unity.values.overrides import field_of
from scenewright.errors import listing
from scenewright.scene.abilities.validation import Problem

_FIX = "Set the value again where it now belongs, if it is wanted. remove_unused_overrides clears what is sure."


def dead_overrides(places: Places, twins: Container[str]) -> Iterator[Problem]:
    if not any(document.class_id == PREFAB_INSTANCE for document in places.file.order):
        return
    for instance in places.view.instances.values():
        source, document = instance.source, instance.document
        if source.gap and ("in a cycle" in source.gap or "nested more than" in source.gap):
            fix = "Delete one of the instances."
            yield places.problem("broken-hierarchy", "error", document, "m_SourcePrefab", "", source.gap, fix)
        if source.gap or instance.guid in twins:
            continue
        for target, paths in instance.overrides.items():
            at = f"target: {{fileID: {target},"
            if lacks(source, target, trust_models=True):
                message = f"It overrides {listing(paths, 3)} of &{target}, which is not in {source.path}"
                message += (
                    "." if lacks(source, target, trust_models=False) else ", as far as a model's ids can be told."
                )
                yield places.problem("dead-override", "warning", document, at, target, message, _FIX)
            elif source.has(target):
                origin = source.origin(target)
                for field in dict.fromkeys(map(field_of, paths)):
                    if script := script_without(places.project, origin, field):
                        message = f"It overrides {field}, which the script {script} does not have."
                        line, subject = _entry_of(instance, at, field), f"{target} {field}"
                        yield places.problem(
                            "dead-override", "warning", document, line, subject, message, _FIX, (instance.id, target)
                        )


def _entry_of(instance: Instance, target: str, field: str) -> int:
    text = instance.document.text
    return max(text.find(field, text.find(target)), 0)


def lacks(source: Source, address: int, *, trust_models: bool) -> bool:
    """Whether an object is certainly not in a prefab. A model's ids are worked out, so they make no error."""
    if source.has(address):
        return False
    every = {source}
    pending = [source]
    for outer in pending:
        inner = {each.source for each in outer.view.instances.values()} - every
        every |= inner
        pending += inner
    return all(not each.gap and (trust_models or each.view.file.is_prefab) for each in every)


def script_without(project: Project, document: Document, field: str) -> str | None:
    """The name of a document's script, if its C# is all there and has no such field."""
    if document.class_id != MONO_BEHAVIOUR or field == "references":
        return None
    known = project.scripts.class_of(document)
    if isinstance(known, ScriptClass) and not known.is_open and field not in (*known.fields, *known.aliases):
        return known.name
    return None
