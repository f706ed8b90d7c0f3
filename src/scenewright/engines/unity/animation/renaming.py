"""Following a script field's new name into the clips that animate it."""

from collections.abc import Collection

from scenewright.engines.unity.animation.binding_constant import CONSTANT, hashed_of, name_hash
from scenewright.engines.unity.animation.locating import CLIP
from scenewright.engines.unity.animation.saved import items, part
from scenewright.engines.unity.animation.slots import EDITOR, FLOATS, REFERENCES, slot_of
from scenewright.engines.unity.project import Project
from scenewright.engines.unity.yaml.file import UnityFile


def rename_field(project: Project, path: str, script_guids: Collection[str], old: str, new: str) -> int:
    """Rename a field, and so its members, in every clip in a file. Returns how many curves that was."""
    renamed = 0
    for clip in project.files.load(path, UnityFile).order:
        if clip.class_id != CLIP or (old not in clip.text and not clip.is_parsed):
            continue
        entries = [
            (entry, slot)
            for field in (FLOATS, REFERENCES, EDITOR)
            for entry in items(clip.body, field)
            if (slot := slot_of(entry)).script
            and slot.script[1] in script_guids
            and f"{slot.attribute}.".startswith(f"{old}.")
        ]
        if not entries:
            continue
        body = project.edit(path).change(clip)
        hashes = {}
        for entry, slot in entries:
            entry["attribute"] = new + slot.attribute.removeprefix(old)
            hashes[name_hash(slot.path), name_hash(slot.attribute), slot.script] = name_hash(entry["attribute"])
        for binding in items(part(body, CONSTANT), "genericBindings"):
            if (key := hashed_of(binding)[:3]) in hashes:
                binding["attribute"] = str(hashes[key])
        renamed += len(hashes)
    return renamed
