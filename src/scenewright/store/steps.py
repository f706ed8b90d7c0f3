"""A step as history keeps it, and how its files are rebuilt from that."""

import json
from collections.abc import Callable
from dataclasses import field

from scenewright.errors import BadFile
from scenewright.frozen import frozen
from scenewright.store import paths
from scenewright.store.changes import Change, digest
from scenewright.store.files import Layout
from scenewright.store.patches import apply_patch, make_patch
from scenewright.store.trash import Trash

_LARGEST_PATCH = 1 << 20


@frozen
class FileRecord:
    """One file of a step. A hash of None is no file."""

    path: str
    old_hash: str | None
    new_hash: str | None
    mode: int | None
    kept: bool
    """False for a deleted file whose bytes the history lacks. Its `old_hash` is a fingerprint."""
    patch: bytes | None
    """None if the bytes are in the history's trash, or in the other half of a move.

    Of a file that is not kept: empty if it went to the system's trash, None if an earlier release destroyed it.
    """

    def sides(self, backwards: bool) -> tuple[str | None, str | None]:
        """The hash that a replay starts from, and the one that it ends in."""
        return (self.new_hash, self.old_hash) if backwards else (self.old_hash, self.new_hash)


@frozen
class Step:
    """One call that changed the project."""

    id: int
    time: float
    """Seconds since 1970."""
    tool: str
    client: str
    files: list[str]
    undone: bool = False
    undoable: bool = True
    made_folders: list[str] = field(default_factory=list)
    removed_folders: list[str] = field(default_factory=list)
    mark: str | None = None
    """Of a step that was made in the engine's editor, its name in that one's undo history. It changed no file."""
    trashed: list[str] = field(default_factory=list)
    """The files that went to the system's trash, which undo leaves there."""


@frozen
class Replay:
    """What a transaction undoes or redoes, in order."""

    steps: list[int]
    backwards: bool


def record_files(changes: list[Change]) -> tuple[list[FileRecord], dict[str, bytes]]:
    """The records of some changes, and the whole files that they need in the trash."""
    hashes = [(change.unkept or digest(change.old), digest(change.new)) for change in changes]
    moved = {old for old, new in hashes if new is None} & {new for old, new in hashes if old is None}
    records = []
    wholes: dict[str, bytes] = {}
    for change, (old_hash, new_hash) in zip(changes, hashes, strict=True):
        patch = b"" if change.unkept else None
        is_move = None in (old_hash, new_hash) and (old_hash or new_hash) in moved
        if not change.unkept and not (is_move and len(change.old or change.new or b"") > _LARGEST_PATCH):
            patch = make_patch(change.old or b"", change.new or b"")
            if len(patch) > _LARGEST_PATCH:
                patch = None
                sides = ((old_hash, change.old), (new_hash, change.new))
                wholes |= {name: content for name, content in sides if name and content is not None}
        records.append(FileRecord(change.path, old_hash, new_hash, change.mode, not change.unkept, patch))
    return records, wholes


def seal_of(records: list[FileRecord]) -> str:
    """A checksum of which files a step has. With half of a move lost, a replay would only delete."""
    listed = sorted(json.dumps([each.path, each.old_hash, each.new_hash, bool(each.kept)]) for each in records)
    return digest("".join(listed).encode()) or ""


def moves_in(records: list[FileRecord], layout: Layout, *, backwards: bool) -> dict[str, str]:
    """Where a replay takes each file that may be moved but not written. Its bytes never come from the history."""
    leaving: dict[tuple[str | None, ...], list[str]] = {}
    arriving = []
    for record in (each for each in records if each.kept and paths.is_unwritable(each.path, layout)):
        (start, end), kind = record.sides(backwards), (paths.extension_of(record.path), layout.script_area(record.path))
        if start:
            leaving.setdefault((start, *kind), []).append(record.path)
        if end:
            arriving.append(((end, *kind), record.path))
    return {leaving[key].pop(0): path for key, path in arriving if leaving.get(key)}


def rebuild(
    records: list[FileRecord], current: Callable[[str], bytes | None], trash: Trash, *, backwards: bool
) -> list[bytes | None]:
    """What each file holds on the other side of a step. `current` reads the files on this side."""
    leaving = {record.sides(backwards)[0]: record.path for record in records if record.sides(backwards)[1] is None}
    contents = []
    for record in records:
        wanted = record.sides(backwards)[1]
        if wanted is None:
            content = None
        elif record.patch is not None:
            content = apply_patch(current(record.path) or b"", record.patch, backwards=backwards)
        else:
            content = current(leaving[wanted]) if wanted in leaving else trash.get(wanted)
        if digest(content) != wanted:
            raise BadFile(f"The history of {record.path} is damaged, so no file was changed. Use version control.")
        contents.append(content)
    return contents


def reach(
    wanted: str, present: bytes | None, records: list[FileRecord], whole: Callable[[str], bytes | None]
) -> bytes | None:
    """One version of a file, by the fewest of its patches from a version that is at hand. None if there is no way."""
    ways: dict[str | None, list[tuple[str | None, bytes, bool]]] = {}
    for record in records:
        for backwards in (False, True) if record.kept and record.patch is not None else ():
            start, end = record.sides(backwards)
            ways.setdefault(end, []).append((start, record.patch or b"", backwards))
    now = digest(present)
    onward: dict[str | None, tuple[str | None, bytes, bool] | None] = {wanted: None}
    queue: list[str | None] = [wanted]
    for name in queue:
        content = present or b"" if name == now else whole(name) if name else b""
        if content is not None:
            while way := onward[name]:
                name, patch, backwards = way
                content = apply_patch(content, patch, backwards=backwards)
            return content if digest(content) == wanted else None
        for start, patch, backwards in ways.get(name, ()):
            if start not in onward:
                onward[start] = name, patch, backwards
                queue.append(start)
    return None
