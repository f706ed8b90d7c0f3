"""One editing call, and how it ends: shown as a diff, or committed."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from scenewright.errors import ToolError, listing
from scenewright.store.changes import Change, ChangeSet
from scenewright.store.commit import Commit, HalfWritten
from scenewright.store.disk import Disk
from scenewright.store.overlay import Overlay
from scenewright.store.scanner import DiskScanner
from scenewright.store.steps import Replay

if TYPE_CHECKING:
    from scenewright.store.journal import Journal


@dataclass
class Transaction:
    """One editing call. Its outcome is filled in when the `with` block ends."""

    tool: str
    client: str
    dry_run: bool
    files: list[str] = field(default_factory=list)
    """The files whose bytes changed, or would have."""
    trashed: list[str] = field(default_factory=list)
    """Those of them that undo cannot bring back, which went to the system's trash, or would have."""
    step: int | None = None
    """Its number in the history (for undo and redo, the last step replayed); None if nothing was written."""
    changes: list[Change] = field(default_factory=list)
    """What a dry run would have changed."""
    diff: str = ""
    """The same as text."""
    warnings: list[str] = field(default_factory=list)


@dataclass
class Running:
    transaction: Transaction
    overlay: Overlay
    journal: "Journal"
    replay: Replay | None = None
    readers: int = 0
    has_live_edits: bool = False


class Committer:
    """Brings a transaction to the disk through the journal, and settles one that was interrupted."""

    def __init__(self, disk: Disk, scanner: DiskScanner, state_folder: Path) -> None:
        self._disk = disk
        self._scanner = scanner
        self._pending_flag = state_folder / "pending"

    @property
    def may_be_pending(self) -> bool:
        return os.path.lexists(self._pending_flag)

    def settle(self, transaction: Transaction, journal: "Journal") -> None:
        step = journal.pending()
        if step and transaction.dry_run:
            transaction.warnings.append(unsettled(step.tool, step.files))
        elif step:
            from scenewright.store.recovery import settle

            self._disk.forget()
            transaction.warnings.append(settle(self._disk, journal, step))
            self._flag_pending(False)

    def conclude(
        self, running: Running, unsaved: list[Change], before_commit: Callable[[list[str]], None] | None
    ) -> None:
        """`unsaved` are the changes of play mode, which a dry run shows and nothing writes."""
        transaction, changes = running.transaction, running.overlay.changes()
        commit = Commit(self._disk, changes)
        transaction.files = [change.path for change in changes.files]
        transaction.trashed = [change.path for change in changes.files if change.unkept]
        if transaction.trashed:
            transaction.warnings.append(
                f"{listing(transaction.trashed, 3)} {'would go' if transaction.dry_run else 'went'} to the system's "
                "trash, from which only a person can restore files. undo brings back the rest of this step."
            )
        if transaction.dry_run:
            from scenewright.store.diff import unified_diff

            transaction.changes = [*changes.files, *unsaved]
            transaction.diff = unified_diff(transaction.changes)
        elif changes or running.replay:
            if before_commit and changes:  # A replay in the engine's editor is past stopping.
                before_commit(transaction.files)
            self._commit(running, changes, commit)

    def _commit(self, running: Running, changes: ChangeSet, commit: Commit) -> None:
        transaction, journal = running.transaction, running.journal
        step = journal.begin(changes, transaction.tool, transaction.client, running.replay)
        self._flag_pending(True)
        self._scanner.commits += 1
        try:
            commit.write()
        except HalfWritten:
            raise
        except ToolError:
            with suppress(ToolError):  # If the step stays pending, the next call drops it.
                journal.drop(step)
                self._flag_pending(False)
            raise
        transaction.step = running.replay.steps[-1] if running.replay else step
        try:
            journal.finish(step)
        except ToolError as error:
            transaction.warnings.append(f"The files are saved, but the next edit must finish their record. {error}")
        self._flag_pending(False)

    def _flag_pending(self, pending: bool) -> None:
        """The flag only spares readers the database, so failing to set it is no reason to stop."""
        with suppress(OSError):
            if pending:
                self._pending_flag.touch(exist_ok=False)
            else:
                self._pending_flag.unlink()


def unsettled(tool: str, files: list[str]) -> str:
    return (
        f"An earlier {tool} was interrupted, so {listing(files)} may not agree with each other. "
        "The next editing call settles that."
    )
