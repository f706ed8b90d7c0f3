"""Copying, moving and deleting assets with their companion files."""

from collections.abc import Collection
from pathlib import PurePosixPath

from scenewright.engines.common.asset_files import copy_tree, destination, move_trees, refuse_taken
from scenewright.engines.sbox.abilities.assets.paths_in_binaries import paths_in_blobs, strings_in
from scenewright.engines.sbox.abilities.assets.paths_in_text import replaced
from scenewright.engines.sbox.abilities.assets.relinking import relinked
from scenewright.engines.sbox.abilities.assets.users import PathIndex
from scenewright.engines.sbox.documents.document import JsonDocument
from scenewright.engines.sbox.hierarchy.copying import with_new_ids
from scenewright.engines.sbox.hierarchy.scene_file import SceneFile
from scenewright.engines.sbox.project import Project
from scenewright.engines.sbox.values.asset_paths import is_generated, reference_below
from scenewright.engines.sbox.values.guids import new_id
from scenewright.errors import BadFile, Forbidden, InvalidArgument, ToolError
from scenewright.scene.abilities.assets import Moved
from scenewright.store.paths import is_at_or_below

_COMPANIONS = ("_d", ".meta", "_c")
"""Its binary data, its editor settings and its compiled form."""


def free_path(project: Project, given: str) -> str:
    path = project.assets.place(given)
    if not project.assets.reference(path) and not path.startswith("Assets/"):
        raise Forbidden(f"An asset cannot go to '{given}'. Give a path under Assets/, or under a library's.")
    if is_generated(PurePosixPath(path).name):
        raise InvalidArgument(f"{path} would be taken for a file that the editor generates. Choose another name.")
    refuse_taken(path, project.assets.find(path) or project.assets.find_folder(path))
    return path


def files_in(project: Project, path: str) -> list[str]:
    return list(project.files.walk(path, is_generated)) if project.files.is_folder(path) else [path]


def files_with_compiled(project: Project, path: str) -> list[str]:
    """Also those compiled files that have no source, such as a scene's baked textures."""
    if not project.files.is_folder(path):
        return [path]
    every = list(project.files.walk(path, lambda name: is_generated(name) and not name.endswith("_c")))
    compiled = {f"{name}_c" for each in every for name in (each.lower(), reference_below("", each))}
    return [each for each in every if each.lower() not in compiled]


def copy(project: Project, index: PathIndex, path: str, given: str) -> str:
    new_path = _target(project, path, given)

    def renewed(old: str, new: str, content: bytes) -> bytes | None:
        if old.endswith("_c"):
            return None
        if old.endswith(".meta") and project.assets.guid(old.removesuffix(".meta")):
            meta = JsonDocument(old, content)
            meta.data["guid"] = new_id()
            return meta.to_bytes()
        if not old.lower().endswith((".scene", ".prefab")):
            return content
        # A prefab names its own root by its own path.
        own_paths = dict(zip(index.names_of(old), index.names_of(new), strict=True))
        file = SceneFile(old, replaced(content, own_paths, others=project.assets))
        file.data = with_new_ids(file.data)
        return file.to_bytes()

    for old, new in _pairs(project, path, new_path):
        copy_tree(project.files, old, new, renewed)
    return new_path


def move(project: Project, index: PathIndex, path: str, given: str) -> Moved:
    files = project.files
    _refuse_fixed(project, path)
    new_path = _target(project, path, given)
    new_paths = {
        old_name: new_name
        for each in files_with_compiled(project, path)
        if _is_meant(project, each)
        for old_name, new_name in zip(index.names_of(each), index.names_of(new_path + each[len(path) :]), strict=True)
        if old_name != new_name
    }
    users = index.users(new_paths)
    _refuse_binary_users(project, path, new_paths)
    sources = relinked(project, {path: new_path})
    move_trees(files, _pairs(project, path, new_path))
    users = [new_path + user[len(path) :] if is_at_or_below(user, path) else user for user in users]
    for user in users:
        if b"\0" in (content := files.read(user)):
            raise _binary_user(user, path)
        files.write(user, replaced(content, new_paths))
    for source, content in sources.items():
        files.write(source, content)
    return Moved(new_path, [*users, *sources])


def delete(project: Project, path: str, force: bool) -> None:
    _refuse_fixed(project, path)
    for old, _ in _pairs(project, path, path):
        project.files.delete(old, force)


def _refuse_binary_users(project: Project, path: str, old_names: Collection[str]) -> None:
    blobs = (project.assets.companion(each, "_d") for each in project.assets.every(".scene", ".prefab"))
    for user in (*project.assets.every(".vmap"), *filter(None, blobs)):
        try:
            held = project.files.load(user, paths_in_blobs if user.endswith("_d") else strings_in)
        except ToolError:
            continue  # The graph names it as not judged.
        if not held.isdisjoint(old_names):
            raise _binary_user(user, path)


def _binary_user(user: str, path: str) -> BadFile:
    return BadFile(f"{user} names {path} but is binary, so it cannot be rewritten. Move it in the editor.")


def _is_meant(project: Project, path: str) -> bool:
    """A library's asset is hidden by one of the same path in the project."""
    reference = project.assets.reference(path)
    return reference is not None and project.assets.resolve(reference) == path


def _target(project: Project, path: str, given: str) -> str:
    _refuse_fixed(project, path)
    into = None if project.files.is_folder(path) else project.assets.find_folder(given)
    placed = into or project.assets.place(given)
    if not into and given.endswith(("/", "\\")):
        placed += f"/{PurePosixPath(path).name}"
    return free_path(project, destination(project.files, path, placed))


def _refuse_fixed(project: Project, path: str) -> None:
    if not project.assets.reference(path):
        raise Forbidden(f"{path} is part of the project itself, not an asset, so it stays where it is.")


def _pairs(project: Project, path: str, new_path: str) -> list[tuple[str, str]]:
    companions = []
    for end in _COMPANIONS:
        if old := project.assets.companion(path, end):
            companions.append((old, new_path + end))
            if (taken := project.assets.companion(new_path, end)) != old:
                refuse_taken(new_path + end, taken)
    return [(path, new_path), *companions]
