"""Pointing what refers to some assets at others."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache

from scenewright.engines.common.field_renaming import rewrite_files
from scenewright.engines.unity import catalogue
from scenewright.engines.unity.documents.data import Raw, reference
from scenewright.engines.unity.documents.document import (
    MONO_BEHAVIOUR,
    PREFAB_INSTANCE,
    Document,
    file_id_of,
    references_in,
)
from scenewright.engines.unity.documents.file import UnityFile
from scenewright.engines.unity.fields.asset_references import ANYTHING, BUILTIN, AssetReferences
from scenewright.engines.unity.index.asset_index import META
from scenewright.engines.unity.index.meta import MetaFile, importer_settings
from scenewright.engines.unity.project import Project
from scenewright.engines.unity.project.contents import AssetObject
from scenewright.engines.unity.scripts import ObjectClass, is_a, native_class
from scenewright.errors import InvalidArgument, NotFound, ToolError
from scenewright.frozen import frozen
from scenewright.regexes import regex
from scenewright.scene.abilities.refactoring import Outcome, Progress
from scenewright.store.paths import is_at_or_below

_GUID = regex(r"(?:guid[: ] ?)?([0-9a-fA-F]{32})")
_ORIGINS = ("m_CorrespondingSourceObject", "m_PrefabParentObject")
_FAMILIES = ("Texture", "RuntimeAnimatorController", "Motion")
_INSTANCES = "Instances of a prefab keep their prefab. replace_with_prefab swaps them."


@frozen
class _MappedAsset:
    """One side of a pair of the mapping."""

    given: str
    guid: str
    path: str | None = None
    object: AssetObject | None = None
    """What was named: a part, or the main object. None for a guid that no asset has."""
    is_part: bool = False


class Replacer:
    def __init__(self, project: Project, mapping: Mapping[str, str]) -> None:
        self._project = project
        self._references = AssetReferences(project)
        self._pairs: dict[str, list[tuple[_MappedAsset, _MappedAsset]]] = {}
        self._left: dict[str, str] = {}
        self._replacement = cache(self._find_replacement)
        for given, wanted in mapping.items():
            old = self._end(given, None)
            new = self._end(wanted, old.object.find_class().name if old.object and old.is_part else None)
            self._check(old, new)
            self._pairs.setdefault(old.guid, []).append((old, new))

    def run(self, folder: str | None, progress: Progress) -> Outcome:
        index = self._project.index
        paths = [path for path in index.users(self._pairs) if not folder or is_at_or_below(path, folder)]
        outcome = rewrite_files(self._project.files, paths, self._rewrite, progress)
        outcome.skipped |= self._left
        return outcome

    def _end(self, given: str, wanted: str | None) -> _MappedAsset:
        index, contents = self._project.index, self._project.contents
        if given.lower().startswith(BUILTIN):
            saved = self._references.by_path(given, wanted or ANYTHING)
            asset = next(each for each in catalogue.builtin_assets() if each.reference() == saved)
            known = native_class(asset.type)
            return _MappedAsset(given, asset.guid, None, AssetObject(asset.name, asset.file_id, 0, lambda: known), True)
        found = _GUID.fullmatch(given.strip())
        by_guid = index.path_of(found[1]) if found else None
        if found and not by_guid:
            return _MappedAsset(given, found[1].lower())
        path, part = (by_guid, None) if by_guid else self._references.split(given)
        guid = index.guid_of(path)
        if guid is None:
            raise InvalidArgument(f"{path} has no .meta file, so nothing can refer to it until it is imported.")
        if part is None:
            every = []
            with suppress(ToolError):  # It may be gone but for its .meta.
                every = contents.objects(path)
            return _MappedAsset(given, guid, path, next((each for each in every if each.is_main), None))
        saved = self._references.by_path(given, wanted or ANYTHING)
        return _MappedAsset(given, guid, path, contents.object(path, file_id_of(saved)), True)

    def _check(self, old: _MappedAsset, new: _MappedAsset) -> None:
        if new.path is None and new.object is None:
            raise NotFound(f"No asset has the guid {new.guid}. Give the path of what is to replace {old.given}.")
        if new.path and new.object is None and not self._project.contents.objects(new.path):
            raise InvalidArgument(f"What is inside {new.path} cannot be read, so nothing can be pointed at it.")
        if (old.guid, _id(old)) == (new.guid, _id(new)):
            raise InvalidArgument(f"{old.given} would be replaced by itself.")
        if any(old.is_part == other.is_part and _id(old) == _id(other) for other, _ in self._pairs.get(old.guid, ())):
            raise InvalidArgument(f"The mapping names {old.given} twice.")
        if old.object is None:
            return
        inside = self._project.contents.objects(old.path) if old.path and new.is_part and not old.is_part else []
        was, found = old.object.find_class(), self._counterpart(old.object, old, new)
        if found is None and not any(self._counterpart(each, old, new) for each in inside):
            raise InvalidArgument(f"{old.given} is a {was.name}, and {new.given} is none and holds no single one.")
        if found and was.name != found.find_class().name:
            self._project.warn(f"{new.given} is no {was.name}, so a field that takes only that class reads as empty.")

    def _counterpart(self, held: AssetObject, old: _MappedAsset, new: _MappedAsset) -> AssetObject | None:
        """What stands for an object of the old asset in the new one."""
        type = held.find_class()
        if new.object and (new.is_part or held.is_main) and _are_alike(type, new.object.find_class()):
            return new.object
        if new.is_part or new.path is None:
            return None
        contents = self._project.contents
        # A copy of an asset keeps its ids.
        every = [*filter(None, [contents.object(new.path, held.file_id)]), *contents.objects(new.path)]
        alike = {each.file_id: each for each in every if each.find_class().name == type.name}
        named = [each for each in alike.values() if each.name == held.name]
        if held.file_id in alike and alike[held.file_id] in named:
            return alike[held.file_id]
        siblings = (
            [each for each in contents.objects(old.path) if each.find_class().name == type.name] if old.path else []
        )
        is_only = old.is_part or [each.file_id for each in siblings] == [held.file_id]
        found = named or (list(alike.values()) if is_only else [])
        return found[0] if len(found) == 1 else None

    def _find_replacement(self, guid: str, file_id: int) -> tuple[_MappedAsset, Raw | None] | None:
        """The new asset, and the reference if it has one; None for what the mapping does not speak of."""
        pairs = sorted(self._pairs.get(guid, ()), key=lambda pair: not pair[0].is_part)
        for old, new in pairs:
            if old.is_part and _id(old) != file_id:
                continue
            contents = self._project.contents
            held = old.object if _id(old) == file_id else contents.object(old.path, file_id) if old.path else None
            if held:
                found = self._counterpart(held, old, new)
            else:
                # Of a missing asset only the id is left, which for most kinds says what it was.
                found = contents.object(new.path, file_id) if new.path and not new.is_part else None
                found = found or (
                    new.object if new.object and new.object.find_class().class_id == file_id // 100_000 else None
                )
            return new, found and reference(found.file_id, new.guid, found.reference_type)
        return None

    def _rewrite(self, path: str, content: bytes) -> tuple[bytes, dict[str, int]]:
        if path.endswith(META):
            meta = MetaFile(path, content)
            meta.project_style = self._project.settings.style
            count = self._replace(path, references_in(importer_settings(meta.data)))
            return meta.to_bytes(), {"references": count}
        if b"%YAML" not in content[:200]:
            if any(guid.strip("0") not in ("e", "f", "") for guid in self._pairs):
                self._left[path] = "It is not one of Unity's text files, so it is not changed here. Change it in Unity."
            return content, {}
        file = UnityFile(path, content)
        file.project_style = self._project.settings.style
        total = 0
        for document in file.order:
            if any(guid in document.text for guid in self._pairs) and (
                count := self._replace(path, self._held(document))
            ):
                file.change(document)
                total += count
        new = file.to_bytes()
        if any(re.search(rb"(?<!, guid)(?<!  guid): %s\b" % guid.encode(), new) for guid in self._pairs):
            self._left.setdefault(
                path, "It names the asset by a bare guid, as Addressables do, which is left as it is."
            )
        return new, {"references": total}

    def _held(self, document: Document) -> Iterator[Raw]:
        """A document's references, less those that tie an instance to its prefab."""
        body = document.body
        if document.class_id != PREFAB_INSTANCE:
            return references_in({key: value for key, value in body.items() if key not in _ORIGINS})
        source = body.get("m_SourcePrefab") or body.get("m_ParentPrefab")
        if isinstance(source, dict) and any(not old.is_part for old, _ in self._pairs.get(str(source.get("guid")), ())):
            self._left[document.path] = _INSTANCES
        entries = document.get_below("m_Modification", "m_Modifications") or ()
        return references_in([entry.get("objectReference", "") for entry in entries if isinstance(entry, dict)])

    def _replace(self, path: str, held: Iterator[Raw]) -> int:
        count = 0
        for saved in held:
            match self._replacement(str(saved.get("guid")), file_id_of(saved)):
                case (new, _) if new.path == path and not new.is_part:
                    self._left[path] = f"{new.given} would refer to itself."
                case (new, None):
                    self._left[path] = (
                        f"{new.given} has nothing to take the place of &{saved['fileID']}. Map it as path#name."
                    )
                case (_, replacement):
                    saved.update(replacement)
                    count += 1
        return count


def _id(end: _MappedAsset) -> int | None:
    return end.object.file_id if end.object else None


def _are_alike(old: ObjectClass, new: ObjectClass) -> bool:
    if old.name == new.name or old.class_id == new.class_id == MONO_BEHAVIOUR:
        return True
    return any(is_a(old, family) and is_a(new, family) for family in _FAMILIES)
