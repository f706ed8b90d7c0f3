"""References that lead nowhere."""

from collections import Counter
from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

from scenewright.engines.unity import catalogue
from scenewright.engines.unity.abilities.assets.material_sheet import MaterialSheet
from scenewright.engines.unity.abilities.validation.hierarchy import STRUCTURE
from scenewright.engines.unity.abilities.validation.overrides import lacks, script_without
from scenewright.engines.unity.abilities.validation.packages import AbsentPackages, Content
from scenewright.engines.unity.abilities.validation.places import Places, is_hierarchy
from scenewright.engines.unity.catalogue import package_tables
from scenewright.engines.unity.catalogue.package_contents import holders
from scenewright.engines.unity.catalogue.unity_class import UGUI_DLL_GUIDS
from scenewright.engines.unity.documents.document import PREFAB_INSTANCE, Document
from scenewright.engines.unity.documents.file import UnityFile
from scenewright.engines.unity.hierarchy.source import Source
from scenewright.engines.unity.index.asset_index import META
from scenewright.engines.unity.index.kinds import TEXTURES, kind_of
from scenewright.engines.unity.index.packages import json_file
from scenewright.engines.unity.project import Project
from scenewright.engines.unity.values.overrides import field_of
from scenewright.errors import ToolError
from scenewright.regexes import regex
from scenewright.scene.abilities.validation import Dangling, Finding, Kind, Problem, Severity, Unverified
from scenewright.store.files import Files

# An override's target is judged with the override.
_PATTERN = r"\{fileID: (?=[-1-9])(?<!- target: \{fileID: )(-?[0-9]{1,19}+)(?:\}|,\s+guid: ([0-9a-fA-F]{32}))"
_REFERENCE, _SAVED_REFERENCE = regex(_PATTERN), regex(_PATTERN.encode())
_ADDRESSABLE = regex(rb"m_(?:AssetGUID: (?!0{16})([0-9a-f]{32})|GUID: ([0-9a-f]{32})\s+m_Address:)")
_KEY = regex(r"[ -]*([^\s:{-][^:{]*):")
_OVERRIDE = regex(r"- target: \{fileID: (-?[0-9]{1,19})[^}]*\}\s+propertyPath: '?([^\r\n']*)")
_PIXEL_PERFECT_CAMERA = "6a160d838ff8b4b4693ac20007e008c7"
"""Its own package's. The catalogue holds one class of a name, and has that of URP."""
_BUILT_IN = "0" * 16
_SCRIPT, _PREFAB = 11500000, 100100000
_IDS_PER_CLASS = 100_000
_FEW = 12
"""Looking for each of fewer texts than this is quicker than reading all of a document's references."""
_CONTENT_OF_CLASS = {
    115: Content.CODE,
    **dict.fromkeys((21, 28, 43, 48, 89, 128, 213), Content.LOOK),
    **dict.fromkeys((62, 74, 83, 90, 91, 112, 134, 156, 221, 238, 1001), Content.ART),
}
_INTO_OWN_PREFAB = ("m_CorrespondingSourceObject", "m_PrefabParentObject", "m_PrefabAsset")
_SOURCE_KEYS = ("m_SourcePrefab", "m_ParentPrefab")
_KEEP_STALE_REFERENCES = (
    # A scene's own settings name baked data, which many projects keep out of version control.
    *("OcclusionCullingSettings", "RenderSettings", "LightmapSettings", "NavMeshSettings"),
    *("PlayableDirector", "SpriteAtlas", "SpriteAtlasAsset", "Tilemap"),
)
_HASHED_IDS = 100_000_000
"""A sprite's id beyond this is listed in its texture's .meta. A smaller one may be implied."""
_BAKED = ("m_LightingDataAsset", "m_LightmapSnapshot", "m_NavMeshData", "m_OcclusionCullingData", "m_BakedTexture")
_MAY_BE_PACKAGED = "None of Unity's packages is known to have it, though one that is not on disk could."
_FIXES: dict[Kind, str] = {
    "missing-script": "Restore the script with its .meta, point at another with replace_references, or remove it.",
    "missing-prefab": "Restore the prefab with its .meta, or delete the instance.",
    "missing-reference": "Restore what it pointed at, or set the property to something else or to null.",
}


class References:
    def __init__(self, project: Project, twins: Container[str]) -> None:
        self.packages = AbsentPackages(project.files)
        self._project = project
        self._twins = twins
        self._path_of = cache(project.index.path_of)
        self._ids_in = cache(lambda path: set(UnityFile(path, project.files.read(path)).documents))
        self._is_gone = cache(self._is_gone_from)

    @cached_property
    def _common(self) -> set[str]:
        return {each.guid for each in catalogue.builtin_assets()} | {_PIXEL_PERFECT_CAMERA}

    @cached_property
    def _in_editor(self) -> Container[str]:
        """uGUI's libraries, from before it was a package."""
        return UGUI_DLL_GUIDS if self.packages.absent else ()

    @cached_property
    def _own_assemblies(self) -> set[str]:
        files, paths = self._project.files, self._project.index.paths()
        return {str(json_file(files, path).get("name")) for path in paths if path.endswith(".asmdef")}

    def in_meta(self, path: str) -> Iterator[Finding]:
        """Such as a model's remapped materials. An import goes on without them."""
        content = self._project.files.read(path)
        if b"{fileID: " not in content or not self._project.files.stamp(path.removesuffix(META)):
            return
        for found in _SAVED_REFERENCE.finditer(content):
            guid = (found[2] or b"").decode().lower()
            if not guid or guid.startswith(_BUILT_IN) or self._path_of(guid):
                continue
            message = f"Its import settings refer to the guid {guid}, which no asset has."
            fix, line = _FIXES["missing-reference"], content.count(b"\n", 0, found.start()) + 1
            problem = Problem("missing-reference", "warning", path, message, fix, line, subject=guid)
            is_remapped = content.endswith(b"second: ", 0, found.start())
            yield self.dangling(problem, guid, int(found[1]), "error" if is_remapped else "warning")

    def dangling(self, problem: Problem, guid: str, file_id: int, if_former: Severity) -> Finding:
        """For a guid that leads nowhere, in a place that says nothing of what it should lead to."""
        if self.packages.hold(guid):
            return Unverified(problem.path, guid)
        otherwise = self._without_evidence(problem, guid, file_id, Content.CODE)
        return Dangling(guid, replace(problem, severity=if_former), otherwise)

    def in_file(self, places: Places) -> Iterator[Finding]:
        file = places.file
        suspects = set()
        for (saved_id, saved_guid), count in Counter(_SAVED_REFERENCE.findall(places.content)).items():
            file_id, guid = int(saved_id), saved_guid.decode().lower()
            if not guid:
                is_suspect = file_id not in file.documents
            elif guid.startswith(_BUILT_IN):
                continue
            elif self._path_of(guid):
                is_suspect = self._is_gone(guid, file_id)
            elif not (is_suspect := not self.packages.hold(guid) and guid not in self._in_editor):
                yield Unverified(file.path, guid, count)
            if is_suspect:
                suspects.add((saved_id.decode(), saved_guid.decode()))
        signs = {guid or saved_id for saved_id, guid in suspects}
        for document in file.order if suspects else ():
            if document.stripped or (len(signs) < _FEW and not any(map(document.text.__contains__, signs))):
                continue
            spot = _Spot()
            for found in _REFERENCE.finditer(document.text):
                guid = found[2] or ""
                if (found[1], guid) in suspects:
                    spot = spot.moved(document.text, found.start())
                    yield from self._judge(places, document, spot, int(found[1]), guid.lower())
        if b"m_Script: {fileID: 0}" in places.content:
            yield from self._without_script(places)
        if b"GUID: " in places.content:
            yield from self._addressables(places)

    def _addressables(self, places: Places) -> Iterator[Finding]:
        """A group's entries and AssetReference fields hold a guid as plain text."""
        content, line, at = places.content, 1, 0
        for found in _ADDRESSABLE.finditer(content):
            if not self._path_of(guid := (found[1] or found[2]).decode()):
                line, at = line + content.count(b"\n", at, found.start()), found.start()
                message, fix = f"It refers to the guid {guid}, which no asset has.", _FIXES["missing-reference"]
                problem = Problem("missing-reference", "warning", places.file.path, message, fix, line, subject=guid)
                yield self.dangling(problem, guid, 0, "error")

    def _without_script(self, places: Places) -> Iterator[Problem]:
        for document in places.file.order:
            at = document.text.find("m_Script: {fileID: 0}")
            # A class with no file of its own is saved by its name.
            if at >= 0 and document.link("m_GameObject") and not document.get("m_EditorClassIdentifier"):
                message, fix = "A MonoBehaviour has no script.", "Give it its script, or remove the component."
                yield places.problem("missing-script", "error", document, at, "", message, fix)

    def _is_common(self, guid: str, file_id: int) -> bool:
        """Whether it is known to come with a package, and some package is not on disk."""
        return bool(self.packages.absent) and (
            guid in self._common or bool(catalogue.by_script(guid, file_id) or package_tables.with_script(guid))
        )

    def _is_gone_from(self, guid: str, file_id: int) -> bool:
        """Whether an asset certainly lacks an object. One that cannot be read has a problem of its own."""
        files, path = self._project.files, self._path_of(guid) or ""
        lower = path.lower()
        if files.stamp(path) is None:
            return lower.endswith(".prefab") and file_id == _PREFAB
        if guid in self._twins:
            return False
        try:
            if lower.endswith(".prefab") and file_id != _PREFAB:
                source = self._project.sources.get(guid)
                return isinstance(source, Source) and lacks(source, file_id, trust_models=False)
            if lower.endswith(TEXTURES) and not 0 < file_id < _HASHED_IDS:
                return str(file_id).encode() not in files.read(path + META)
            is_whole = lower.endswith(".asset") or (kind_of(path).form == "native" and kind_of(path).type != "")
            return is_whole and not _shows_main_object(files, path, file_id) and file_id not in self._ids_in(path)
        except ToolError:
            return False

    def _judge(self, places: Places, document: Document, spot: "_Spot", file_id: int, guid: str) -> Iterator[Finding]:
        project, at, key, part = self._project, spot.at, spot.key, None
        if key in _INTO_OWN_PREFAB or (key in STRUCTURE and is_hierarchy(document.path)):
            return
        if document.class_id == PREFAB_INSTANCE and key not in _SOURCE_KEYS:
            override = _OVERRIDE.match(document.text, max(document.text.rfind("- target:", 0, at), 0))
            part = (document.file_id, int(override[1])) if override else None
            if key != "objectReference" or not override or not part or not places.view.exists(part):
                return
            key = override[2]
        kind: Kind = "missing-prefab" if key in _SOURCE_KEYS else "missing-reference"
        kind = "missing-script" if key == "m_Script" else kind
        owner = places.view.origin(part) if part else document
        field = field_of(key) if part else spot.field
        is_unread = kind == "missing-reference" and script_without(project, owner, field)
        is_stale = is_unread or (kind == "missing-reference" and _is_harmless(owner, key))
        severity: Severity = "warning" if is_stale else "error"
        path = self._path_of(guid) if guid else None
        if not guid:
            message = f"refers to &{file_id}, which is not in the file."
        elif path:
            gone = "of which only the .meta is left" if file_id == _PREFAB else f"which has no object &{file_id}"
            message = f"refers to {self._project.index.shown(path)}, {gone}."
        else:
            message = f"refers to the guid {guid}, which no asset has."
        holder = project.scripts.class_of(owner).name if kind == "missing-reference" else owner.class_name
        name = document.get("m_EditorClassIdentifier") if kind == "missing-script" else None
        message = f"{key} of the {holder}{f' ({name})' if name else ''} {message}"
        subject = f"{part and part[1]} {key} {guid} {file_id}"
        problem = places.problem(kind, severity, document, at, subject, message, _FIXES[kind], part)
        if path or not guid:
            yield problem
            return
        content = self._content(document, kind, file_id)
        otherwise = self._without_evidence(problem, guid, file_id, content, self._is_packages_choice(document, key))
        is_loss = not is_stale or not (is_unread or self._is_never_used(owner, key, at))
        yield Dangling(guid, replace(problem, severity="error" if is_loss else "warning"), otherwise)

    def _without_evidence(
        self, problem: Problem, guid: str, file_id: int, content: Content | None, is_packages_choice: bool = False
    ) -> Problem | Unverified:
        """What a guid that leads nowhere amounts to, if nothing shows that it was the project's own."""
        packages, held = self.packages, holders(guid)
        may_be_packaged = content is not None and packages.may_hold(content)
        # A package's settings stay behind when it is removed.
        if problem.path.startswith("ProjectSettings/") if held else self._is_common(guid, file_id):
            return Unverified(problem.path, guid)
        # A script may have moved to one of the project's packages since the table of guids was made.
        if held and (moved := self._project.scripts.packages.by_script(guid, file_id)) and not moved.why_absent:
            return Unverified(problem.path, guid)
        if may_be_packaged and (is_packages_choice or not packages.are_unitys):
            return Unverified(problem.path, guid)
        if held:
            what = f"the script {held[0].script}" if held[0].script else "an asset"
            origin = f"It is {what} of {held[0].package}, which the project lacks or has in another version."
            problem = replace(problem, message=f"{problem.message} {origin}")
        elif may_be_packaged:
            problem = replace(problem, message=f"{problem.message} {_MAY_BE_PACKAGED}")
        return replace(problem, severity="warning") if may_be_packaged else problem

    def _content(self, document: Document, kind: Kind, file_id: int) -> Content | None:
        """What a reference should lead to; None if that can be in no package."""
        if not document.path.startswith(("Assets/", "Packages/")):
            return Content.CODE
        if kind == "missing-prefab":
            return Content.ART
        if kind == "missing-script":
            assembly = _assembly(document)
            if assembly.startswith("Assembly-CSharp") or (assembly and assembly in self._own_assemblies):
                return None
            is_component = file_id == _SCRIPT and document.link("m_GameObject") and not assembly.startswith("Unity")
            return Content.COMPONENT if is_component else Content.CODE
        return _CONTENT_OF_CLASS.get(file_id // _IDS_PER_CLASS, Content.DATA)

    def _is_packages_choice(self, document: Document, key: str) -> bool:
        """Whether a package whose contents are not all known saved this. They fill their assets with their own."""
        script = document.get("m_Script")
        if key == "m_Script":
            return _assembly(document).startswith(("Unity.", "UnityEngine.", "UnityEditor."))
        if is_hierarchy(document.path) or not isinstance(script, dict):
            return False
        guid = str(script.get("guid"))
        return self._path_of(guid) is None and not self.packages.is_described(guid)

    def _is_never_used(self, document: Document, key: str, at: int) -> bool:
        """Of the places where Unity leaves references behind, those where the game loses nothing with the asset."""
        if document.class_name == "Material":
            if key == "second":  # Before 2017.1 a slot is a pair, whose first half holds its name.
                key = document.text[:at].rpartition("name: ")[2].partition("\n")[0].strip()
            with suppress(ToolError):
                return key != "m_Parent" and MaterialSheet(self._project, document.path, document).shader.ignores(key)
        is_binding = document.class_name == "PlayableDirector" and key == "key"
        is_for_editor = document.class_name in ("PresetManager", "EditorSettings") or key == "m_Icon"
        return is_binding or is_for_editor or key in _BAKED or key.endswith("_EditorRef")


def _assembly(document: Document) -> str:
    """That of its script, which Unity 6.2 and later save."""
    return str(document.get("m_EditorClassIdentifier") or "").partition(":")[0]


class _Spot(NamedTuple):
    at: int = 0
    key: str = ""
    """The one on its line or, for an item of a list, the list's."""
    field: str = ""
    """The top-level one."""

    def moved(self, text: str, at: int) -> "_Spot":
        """A later spot. Only the text in between is read, since a list may hold thousands."""
        key = field = ""
        end = at
        while end > self.at and not field:
            start = text.rfind("\n", 0, end) + 1
            if found := _KEY.match(text, start, end):
                indent = found.start(1) - start
                is_slot = found[1] == "m_Texture" and indent > 4  # A material's, which is named on the line above.
                key = key or ("" if is_slot else found[1])
                field = found[1] if indent == 2 else ""
            end = start - 1
        return _Spot(at, key or self.key, field or self.field)


def _shows_main_object(files: Files, path: str, file_id: int) -> bool:
    """Most references are to a main object that is there, which needs no parsing to see."""
    class_id, rest = divmod(file_id, _IDS_PER_CLASS)
    header, content = b"\n--- !u!%d &%d" % (class_id, file_id), b"" if rest else files.read(path)
    return header + b"\n" in content or header + b"\r" in content


def _is_harmless(document: Document, key: str) -> bool:
    """Where Unity itself leaves references behind, and the game runs without them."""
    if document.class_name == "Material":
        return key != "m_Shader"
    is_for_editor = key == "m_Icon" or key.endswith("_EditorRef") or document.path.startswith("ProjectSettings/")
    return is_for_editor or document.class_name in _KEEP_STALE_REFERENCES
