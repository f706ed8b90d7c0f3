"""The history's database. docs/history.md describes its format."""

import json
import os
import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from scenewright.errors import Forbidden, ToolError
from scenewright.store.changes import ChangeSet
from scenewright.store.originals import Originals
from scenewright.store.steps import FileRecord, Replay, Step, record_files, seal_of
from scenewright.store.trash import Trash

T = TypeVar("T")

VERSION = 1
MAX_STEPS = 1000
MAX_BYTES = 1 << 30

_SCHEMA = f"""
PRAGMA auto_vacuum = FULL;
BEGIN;
CREATE TABLE project (root BLOB NOT NULL);
CREATE TABLE steps (
    id INTEGER PRIMARY KEY AUTOINCREMENT, state TEXT NOT NULL, undo_order INTEGER, size INTEGER NOT NULL,
    time REAL NOT NULL, tool TEXT NOT NULL, client TEXT NOT NULL, folders TEXT NOT NULL, replay TEXT,
    seal TEXT NOT NULL, mark TEXT
);
CREATE INDEX steps_by_state ON steps (state, undo_order);
CREATE TABLE files (
    step INTEGER NOT NULL REFERENCES steps ON DELETE CASCADE, path BLOB NOT NULL,
    old_hash TEXT, new_hash TEXT, mode INTEGER, kept INTEGER NOT NULL, patch BLOB
);
CREATE INDEX files_by_step ON files (step);
PRAGMA user_version = {VERSION};
"""
_LATEST_TIME = 2.0**34  # Every system can still show it as a date.
_MOST_ORIGINALS = 20
"""A step that changes more files than this keeps none of them whole."""
_REPLAY_ID = 0  # An undo or redo is a step only while it is pending, so it takes no number.
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)


class _Unusable(Exception):
    """The database is damaged, or is another project's."""


class Journal:
    """One call's connection to the history. Only a `writer`, who holds the project's lock, changes it."""

    def __init__(self, folder: Path, root: str, warn: Callable[[str], None], *, writer: bool) -> None:
        self.trash = Trash(folder / "trash")
        self.originals = Originals(folder / "originals")
        self._folder = folder
        self._file = folder / "history.sqlite"
        self._root = os.fsencode(root)
        self._warn = warn
        self._writer = writer
        self._connection: sqlite3.Connection | None = None

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def count(self) -> int:
        query = "SELECT count(*) FROM steps WHERE state IN ('done', 'undone')"
        return self._use(lambda db: int(db.execute(query).fetchone()[0])) or 0

    def newest(self, limit: int, offset: int) -> list[Step]:
        return self._steps("state IN ('done', 'undone') ORDER BY id DESC LIMIT ? OFFSET ?", limit, offset)

    def numbered(self, number: int) -> list[Step]:
        return self._steps("state IN ('done', 'undone') AND id = ?", number)

    def to_undo(self, limit: int) -> list[Step]:
        return self._steps("state = 'done' ORDER BY id DESC LIMIT ?", limit)

    def to_redo(self, limit: int) -> list[Step]:
        return self._steps("state = 'undone' ORDER BY undo_order DESC LIMIT ?", limit)

    def pending(self) -> Step | None:
        return next(iter(self._steps("state = 'pending'")), None)

    def records(self, step: int) -> list[FileRecord]:
        def select(db: sqlite3.Connection) -> list[FileRecord]:
            records = _records(db, step)
            if db.execute("SELECT seal FROM steps WHERE id = ?", (step,)).fetchone() != (seal_of(records),):
                raise _Unusable("is damaged")
            return records

        found = self._use(select)
        if found is None:
            raise ToolError(f"The history of step {step} is damaged. No file was changed.")
        return found

    def records_of(self, path: str) -> list[FileRecord]:
        """The records of one file, in every step."""
        query = "SELECT old_hash, new_hash, mode & 511, kept, CAST(patch AS BLOB) FROM files WHERE path = ?"
        return self._use(lambda db: [FileRecord(path, *row) for row in db.execute(query, (os.fsencode(path),))]) or []

    def begin(self, changes: ChangeSet, tool: str, client: str, replay: Replay | None) -> int:
        """Record a step as pending, and give its id."""
        records, wholes = record_files(changes.files)
        size = sum(len(record.patch or b"") + 200 for record in records) + sum(map(len, wholes.values()))
        folders = json.dumps([changes.made_folders, changes.removed_folders])
        replayed = replay and json.dumps([replay.steps, replay.backwards])
        row = (_REPLAY_ID if replay else None, size, time.time(), _text(tool), _text(client), folders, replayed)
        # Replacing one file is atomic by itself, so only other steps wait for their record to reach the disk.
        atomic = len(records) == 1 and changes.files[0].new is not None

        def insert(db: sqlite3.Connection) -> int:
            db.execute(f"PRAGMA synchronous = {'OFF' if atomic else 'FULL'}")
            for name, content in wholes.items():
                self.trash.put(name, content)
            if not replay and len(records) <= _MOST_ORIGINALS:
                self._keep_originals(db, changes, records)
            query = "INSERT INTO steps VALUES (?, 'pending', NULL, ?, ?, ?, ?, ?, ?, ?, NULL)"
            step = db.execute(query, (*row, seal_of(records))).lastrowid or 0
            db.executemany(
                "INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?)",
                [(step, os.fsencode(r.path), r.old_hash, r.new_hash, r.mode, r.kept, r.patch) for r in records],
            )
            return step

        step = self._use(insert, create=True)
        if step is None:  # The history was damaged, and is gone now.
            step = self._use(insert, create=True)
        if step is None:
            raise ToolError(f"No history can be kept in {self._folder}, so nothing was changed.")
        return step

    def note(self, mark: str, paths: list[str], tool: str, client: str) -> int:
        """Record a step that the engine's editor holds."""

        def insert(db: sqlite3.Connection) -> int:
            row = (time.time(), _text(tool), _text(client), mark)
            step = db.execute(
                "INSERT INTO steps VALUES (NULL, 'done', NULL, 200, ?, ?, ?, '[[], []]', NULL, '', ?)", row
            )
            files = [(step.lastrowid, os.fsencode(path)) for path in paths]
            db.executemany("INSERT INTO files VALUES (?, ?, NULL, NULL, NULL, 1, x'')", files)
            return step.lastrowid or 0

        step = self._use(insert, create=True) or self._use(insert, create=True)
        if step is None:
            raise ToolError(f"No history can be kept in {self._folder}.")
        self.finish(step)
        return step

    def finish(self, step: int) -> None:
        """Mark a pending step done."""

        def update(db: sqlite3.Connection) -> None:
            (replay,) = db.execute("SELECT replay FROM steps WHERE id = ?", (step,)).fetchone()
            if replay is None:
                db.execute("UPDATE steps SET state = 'done' WHERE id = ?", (step,))
                db.execute("DELETE FROM steps WHERE state = 'undone'")
                with suppress(OSError):  # Old steps stay until there is room for their deleted files.
                    self._prune(db, step)
                return
            steps, backwards = json.loads(replay)
            (latest,) = db.execute("SELECT coalesce(max(undo_order), 0) FROM steps WHERE state = 'undone'").fetchone()
            db.executemany(
                "UPDATE steps SET state = ?, undo_order = ? WHERE id = ?",
                [("undone" if backwards else "done", order, each) for order, each in enumerate(steps, latest + 1)],
            )
            db.execute("DELETE FROM steps WHERE id = ?", (step,))

        self._use(update)
        self._empty_trash()

    def drop(self, step: int) -> None:
        """Forget a pending step."""
        self._use(lambda db: db.execute("DELETE FROM steps WHERE id = ?", (step,)).rowcount)
        self._empty_trash()

    def _keep_originals(self, db: sqlite3.Connection, changes: ChangeSet, records: list[FileRecord]) -> None:
        """Keep each file that the steps so far do not lead to."""
        query = (
            "SELECT 1 FROM files CROSS JOIN steps ON id = step WHERE new_hash = ? AND state = 'done' "
            "ORDER BY files.rowid DESC LIMIT 1"
        )
        for change, record in zip(changes.files, records, strict=True):
            is_patched = change.old and change.new and record.patch is not None
            if is_patched and not db.execute(query, (record.old_hash,)).fetchone():
                self.originals.put(record.old_hash or "", change.old or b"")

    def whole(self, name: str) -> bytes | None:
        """The file with this hash, if it is kept whole."""
        return self.trash.get(name) or self.originals.get(name)

    def _prune(self, db: sqlite3.Connection, newest: int) -> None:
        """Forget the oldest steps until the rest are within the limits. The newest always stays."""
        count, size = db.execute("SELECT count(*), total(size) FROM steps").fetchone()
        while count > 1 and (count > MAX_STEPS or size > MAX_BYTES):
            query = "SELECT id, size FROM steps WHERE id != ? ORDER BY id LIMIT 1"
            oldest, freed = db.execute(query, (newest,)).fetchone()
            self._trash_deleted(db, oldest)
            db.execute("DELETE FROM steps WHERE id = ?", (oldest,))
            count, size = count - 1, size - freed

    def _trash_deleted(self, db: sqlite3.Connection, step: int) -> None:
        if db.execute("SELECT 1 FROM files WHERE step = ? AND new_hash IS NULL", (step,)).fetchone():
            from scenewright.store.forgetting import trash_deleted  # Few calls need zip files.

            if outcome := trash_deleted(step, _records(db, step), self.trash):
                self._warn(outcome)

    def _empty_trash(self) -> None:
        if self.trash.folder.is_dir():
            query = "SELECT old_hash, new_hash FROM files WHERE patch IS NULL"
            names = self._use(lambda db: {name for row in db.execute(query) for name in row})
            self.trash.keep_only(names or set())

    def _steps(self, condition: str, *values: int) -> list[Step]:
        query = f"SELECT id, time, tool, client, state, folders, mark FROM steps WHERE {condition}"
        bounded = [min(value, 1 << 62) for value in values]
        return self._use(lambda db: [_step(db, *row) for row in db.execute(query, bounded).fetchall()]) or []

    def _use(self, work: Callable[[sqlite3.Connection], T], *, create: bool = False) -> T | None:
        """Run one database transaction. None if there is no history, or none that can be used."""
        try:
            db = self._connection or self._connect(create)
            if db is None:
                return None
            with db:
                return work(db)
        except _Unusable as error:
            self._give_up(str(error))
        except (TypeError, ValueError):
            self._give_up("is damaged")
        except (sqlite3.Error, OSError) as error:
            if isinstance(error, OSError) or getattr(error, "sqlite_errorcode", _DAMAGE[0]) & 0xFF not in _DAMAGE:
                raise ToolError(f"The history in {self._folder} cannot be used: {error}.") from error
            self._give_up("is damaged")
        return None

    def _connect(self, create: bool) -> sqlite3.Connection | None:
        if not create and not self._file.exists():
            return None
        for path in (self._folder, self._file, self.trash.folder):
            if path.is_symlink():
                raise Forbidden(f"{path} is a link, and history is never kept behind one. Remove it.")
        if create:
            self._folder.mkdir(parents=True, exist_ok=True)
            with suppress(FileExistsError), (self._folder / ".gitignore").open("xb") as ignore:
                ignore.write(b"*\n")
        db = self._connection = sqlite3.connect(self._file, timeout=10, check_same_thread=False)
        db.executescript("PRAGMA foreign_keys = ON; PRAGMA trusted_schema = OFF; PRAGMA synchronous = OFF")
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if version == 0 and create:
            db.executescript(_SCHEMA)
            with db:
                db.execute("INSERT INTO project VALUES (?)", (self._root,))
        elif version == 0:
            self.close()
        elif version != VERSION:
            self.close()
            raise ToolError(f"A newer Scenewright wrote the history in {self._folder}. Upgrade, or delete that folder.")
        elif db.execute("SELECT root FROM project").fetchall() != [(self._root,)]:
            for (step,) in db.execute("SELECT id FROM steps WHERE state = 'done'").fetchall() if self._writer else ():
                self._trash_deleted(db, step)
            raise _Unusable("was made for a project in another folder")
        return self._connection

    def _give_up(self, fault: str) -> None:
        self.close()
        self._warn(f"The undo history {fault}, so it starts afresh. The project's files are not affected.")
        if self._writer:
            with suppress(OSError):
                self._file.unlink()
                self._file.with_name(f"{self._file.name}-journal").unlink()
            self.trash.keep_only(set())


def _step(
    db: sqlite3.Connection, number: int, when: float, tool: str, client: str, state: str, folders: str, mark: str | None
) -> Step:
    rows = db.execute("SELECT path, kept, patch IS NOT NULL FROM files WHERE step = ?", (number,)).fetchall()
    made, removed = ([str(path) for path in group] for group in json.loads(folders))
    files = [_path(path) for path, _, _ in rows]
    trashed = [_path(path) for path, kept, has_patch in rows if has_patch and not kept]
    undoable = all(kept or has_patch for _, kept, has_patch in rows)
    when = min(max(0.0, float(when)), _LATEST_TIME)
    return Step(number, when, str(tool), str(client), files, state == "undone", undoable, made, removed, mark, trashed)


def _records(db: sqlite3.Connection, step: int) -> list[FileRecord]:
    query = "SELECT path, old_hash, new_hash, mode & 511, kept, CAST(patch AS BLOB) FROM files WHERE step = ?"
    return [FileRecord(_path(row[0]), *row[1:]) for row in db.execute(query, (step,))]


def _path(stored: Any) -> str:
    return os.fsdecode(stored)


def _text(label: str) -> str:
    """A client names itself, so the name may be long or not valid Unicode."""
    return label[:200].encode(errors="replace").decode()
