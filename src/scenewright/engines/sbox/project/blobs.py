"""Keeping each `{"$blob": guid}` with its data. The engine looks only in the `_d` file of the file that names it."""

from collections.abc import Mapping

from scenewright.engines.sbox.documents.blobs import Blob, packed_blobs, read_blobs
from scenewright.engines.sbox.project import Project
from scenewright.engines.sbox.values.guids import guids_in
from scenewright.errors import BadFile
from scenewright.values import Json


def blobs_of(project: Project, path: str) -> Mapping[str, Blob]:
    """The binary data of a scene or prefab, by guid."""
    companion = project.assets.companion(path, "_d")
    return project.files.load(companion, read_blobs) if companion else {}


def carry_blobs(project: Project, path: str, content: Json, saved_text: str = "") -> None:
    """Give a file the blobs that its new content names. A blob's guid means the same data in every file."""
    wanted = {id.lower() for id in guids_in(content, "$blob") if id not in saved_text}
    if not wanted:
        return
    blobs = dict(blobs_of(project, path))
    count, fault = len(blobs), None
    for other in project.assets.every(".scene", ".prefab"):
        if wanted <= blobs.keys():
            break
        try:
            blobs |= {id: blob for id, blob in blobs_of(project, other).items() if id in wanted and id not in blobs}
        except BadFile as error:
            fault = error
    if fault and not wanted <= blobs.keys():
        raise fault
    if len(blobs) > count:
        project.files.write(project.assets.companion(path, "_d") or f"{path}_d", packed_blobs(blobs))
