"""Files and .meta files that lack each other, guids that are claimed twice, and the build's list of scenes."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from scenewright.engines.unity.assets.index import META, is_ignored
from scenewright.engines.unity.project import Project
from scenewright.engines.unity.validation.places import Places
from scenewright.errors import listing
from scenewright.scene.abilities.validation import Problem, Severity
from scenewright.store.files import Files


def meta_faults(project: Project, path: str, twins: Mapping[str, list[str]]) -> Iterator[Problem]:
    files, index = project.files, project.index
    if not path.endswith(META):
        if files.stamp(path + META) is None and not _is_there(project, path + META):
            yield from _without_meta(project, path)
        return
    asset = path.removesuffix(META)
    if not _is_there(project, asset) and not is_ignored(asset.rpartition("/")[2]):
        fix = "Restore or commit it, or delete the .meta. Unity would delete the .meta, and references would break."
        if b"\nfolderAsset: yes" in files.read(path):
            fix = "Git keeps no empty folder: delete the .meta, or put a .gitkeep file in the folder."
        yield Problem("orphan-meta", "warning", path, f"There is no {asset.rpartition('/')[2]} beside it.", fix)
        return
    guid = index.guid_of(asset)
    if guid is None and not any(sign in files.read(path) for sign in (b"guid: ", b"git-lfs")):
        fix = "Restore it from version control, or delete it and let Unity make another."
        yield Problem("missing-meta", "error", path, "The .meta has no guid.", fix)
    others = [each for each in twins.get(guid or "", ()) if each != asset and _is_there(project, each)]
    if others:
        message = f"Its guid {guid} is also that of {listing(map(index.shown, others), 5)}."
        fix = "Delete the .meta of the copy, not of the original, and let Unity give it a new guid."
        yield Problem("duplicate-guid", "error", path, message, fix, 2, subject=str(guid))


def _is_there(project: Project, path: str) -> bool:
    """In any letter case, which is all the same to Windows and macOS."""
    files = project.files
    if files.stamp(path) is not None or files.is_folder(path):
        return True
    folder, _, name = path.rpartition("/")
    return name.casefold() in _folded_names(files, files.version, folder)


@lru_cache(maxsize=4)
def _folded_names(files: Files, _version: int, folder: str) -> set[str]:
    return {entry.name.casefold() for entry in files.entries(folder)}


def _without_meta(project: Project, path: str) -> Iterator[Problem]:
    fix = "Commit the .meta that Unity made for it, or restore that from version control."
    if not project.files.is_folder(path):
        yield Problem("missing-meta", "error", path, "It has no .meta, so each machine gives it another guid.", fix)
    elif any(project.files.walk(path, is_ignored)):
        yield Problem("missing-meta", "warning", path, "The folder has no .meta.", fix)


def build_scene_faults(places: Places) -> Iterator[Problem]:
    project = places.project
    for document in places.file.order[:1]:
        for entry in document.get("m_Scenes") or ():
            path = str(entry.get("path") or "") if isinstance(entry, dict) else ""
            if not path or _is_there(project, project.index.on_disk(path)):
                continue
            if (respelt := project.index.respell(path)) and project.files.stamp(respelt):
                continue
            moved = project.index.path_of(str(entry.get("guid")))
            severity: Severity = "error" if entry.get("enabled") == "1" else "warning"
            message = f"The build lists {path}, which does not exist."
            if moved and project.files.stamp(moved):
                severity, message = "warning", f"{message} Its guid is that of {moved}."
            elif path.startswith("Packages/") and not project.index.respell("/".join(path.split("/")[:2])):
                continue  # Its package is not on disk.
            fix = "Restore the scene, or correct the list with set_build_scenes."
            yield places.problem("missing-build-scene", severity, document, path, path, message, fix)
