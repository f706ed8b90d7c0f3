"""Undo, redo and the list of steps."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from functools import cache
from typing import TYPE_CHECKING

from scenewright.errors import Conflict, InvalidArgument, NotFound, listing
from scenewright.store.changes import Change, digest
from scenewright.store.overlay import Overlay
from scenewright.store.steps import FileRecord, Replay, Step, moves_in, reach, rebuild

if TYPE_CHECKING:
    from scenewright.store.journal import Journal
    from scenewright.store.project_store import Store

Watcher = Callable[[set[str], set[str]], None]
"""Is told which files a replay is about to write, and which to remove."""


class History:
    """Undo and redo write a step into the running transaction's overlay, as a tool would."""

    def __init__(
        self,
        store: "Store",
        journal: Callable[[], AbstractContextManager["Journal"]],
        replaying: Callable[[Replay], AbstractContextManager[Overlay]],
    ) -> None:
        self._store = store
        self._journal = journal
        self._replaying = replaying
        self.replay_elsewhere: Callable[[list[str], bool], None] | None = None
        """While the engine's editor is linked: has it undo, or else redo, the steps with these marks."""

    def steps(self, limit: int = 20, offset: int = 0) -> list[Step]:
        """The steps, newest first, with those that are undone and can be redone."""
        with self._journal() as journal:
            return journal.newest(max(limit, 0), max(offset, 0))

    def count(self) -> int:
        with self._journal() as journal:
            return journal.count()

    def step(self, number: int) -> Step:
        with self._journal() as journal:
            for found in journal.numbered(max(number, -1)):
                return found
        raise NotFound(f"There is no step {number} in the history. get_history lists the steps.")

    def changes(self, step: Step) -> list[Change]:
        """A step's files before and after it, rebuilt through the steps between it and a whole version."""

        def version(record: FileRecord, wanted: str | None) -> bytes | None:
            if wanted is None or not record.kept:
                return None
            # A large file that was only moved has its bytes in the other half of the move.
            twins = (each for each in records if each is not record and wanted in (each.old_hash, each.new_hash))
            for path in (each.path for each in (record, *twins)):
                present = self._store.read(path) if self._store.stamp(path) else None
                if (content := reach(wanted, present, journal.records_of(path), journal.whole)) is not None:
                    return content
            raise Conflict(f"Another program has changed {record.path} since, so the step cannot be shown.")

        with self._journal() as journal:
            records = journal.records(step.id)
            return [
                Change(r.path, version(r, r.old_hash), version(r, r.new_hash), unkept=None if r.kept else r.old_hash)
                for r in records
            ]

    def next_to_undo(self) -> Step | None:
        with self._journal() as journal:
            return next(iter(journal.to_undo(1)), None)

    def next_to_redo(self) -> Step | None:
        with self._journal() as journal:
            return next(iter(journal.to_redo(1)), None)

    def changed_since(self, steps: Iterable[Step]) -> dict[int, str]:
        """For each step that could not be undone or redone for that reason, a file that has changed since."""

        @cache
        def present(path: str) -> str | None:
            return digest(self._store.read(path)) if self._store.stamp(path) else None

        def is_changed(step: Step, record: FileRecord) -> bool:
            is_restored = step.trashed and not record.new_hash and present(record.path) == record.old_hash
            return not is_restored and present(record.path) != record.sides(not step.undone)[0]

        found = {}
        with self._journal() as journal:
            for step in (step for step in steps if not step.mark):
                changed = (each.path for each in journal.records(step.id) if each.kept and is_changed(step, each))
                if path := next(changed, None):
                    found[step.id] = path
        return found

    def undo(self, steps: int = 1, step: int | None = None, watcher: Watcher | None = None) -> list[Step]:
        """Take back the latest `steps` (as many as there are), or the one numbered `step`. Gives what it took back."""
        _check_count(steps)
        if step is not None and steps != 1:
            raise InvalidArgument("Give steps (how many of the latest) or step (one number), not both.")
        with self._journal() as journal:
            chosen = journal.to_undo(steps) if step is None else journal.numbered(max(step, -1))
            if not chosen and step is None:
                raise NotFound("There is nothing to undo.")
            if not chosen:
                raise NotFound(f"There is no step {step} in the history. get_history lists the steps.")
            if chosen[0].undone:
                raise InvalidArgument(f"Step {step} is already undone. redo brings it back.")
            return self._replay(journal, chosen, watcher, backwards=True)

    def redo(self, steps: int = 1, watcher: Watcher | None = None) -> list[Step]:
        """Apply again what was undone last. Gives what it applied."""
        _check_count(steps)
        with self._journal() as journal:
            chosen = journal.to_redo(steps)
            if not chosen:
                raise NotFound("There is nothing to redo. Only undone steps can be redone, until the next edit.")
            return self._replay(journal, chosen, watcher, backwards=False)

    def _replay(self, journal: "Journal", steps: list[Step], watcher: Watcher | None, *, backwards: bool) -> list[Step]:
        if watcher:
            records = (record for step in steps if not step.mark for record in journal.records(step.id))
            ends = [(record.path, record.sides(backwards)[1]) for record in records]
            watcher({path for path, end in ends if end}, {path for path, end in ends if not end})
        with self._replaying(Replay([step.id for step in steps], backwards)) as overlay:
            if any(step.mark for step in steps):
                return self._replay_marks(steps, backwards)
            for step in steps:
                self._replay_files(journal, overlay, step, backwards)
                made, removed = step.made_folders, step.removed_folders
                for folder in removed if backwards else made:
                    if not backwards or overlay.may_restore(folder, is_folder=True):  # Else its files are in the trash.
                        overlay.make_folder(folder)
                for folder in sorted(made if backwards else removed, reverse=True):
                    if overlay.is_folder(folder) and not overlay.listing(folder):  # Else it holds someone's files.
                        overlay.remove_folder(folder)
        return steps

    def _replay_marks(self, steps: list[Step], backwards: bool) -> list[Step]:
        alike = next((at for at, step in enumerate(steps) if bool(step.mark) != bool(steps[0].mark)), None)
        if alike:
            raise InvalidArgument(
                "Some of these steps were made in the open editor and some in files, and one call cannot take both. "
                f"Pass steps={alike} first."
            )
        if self.replay_elsewhere is None:
            raise Conflict(
                f"Step {steps[0].id} ({steps[0].tool}) was made in the open editor, which is no longer linked, so its "
                "undo history is out of reach. To undo an older one, pass its step."
            )
        self.replay_elsewhere([step.mark or "" for step in steps], backwards)
        return steps

    def _replay_files(self, journal: "Journal", overlay: Overlay, step: Step, backwards: bool) -> None:
        refusal = f"Step {step.id} ({step.tool}) cannot be {'undone' if backwards else 'redone'}"
        records = journal.records(step.id)
        if not step.undoable:
            lost = [record.path for record in records if not record.kept]
            raise Conflict(f"{refusal}: it deleted {listing(lost)} for good. To undo an older one, pass its step.")
        records = [record for record in records if record.kept]
        current = {r.path: self._store.read(r.path) if overlay.is_file(r.path) else None for r in records}
        if backwards and step.trashed:  # A person may have restored a sidecar from the trash already.
            records = [r for r in records if r.new_hash or digest(current[r.path]) != r.old_hash]
        if changed := [r.path for r in records if digest(current[r.path]) != r.sides(backwards)[0]]:
            raise Conflict(
                f"{refusal}: {listing(changed)} changed since, and that work would be lost. Nothing was changed. "
                "If a later step did it (see get_history), undo that first."
            )
        overlay.move(moves := moves_in(records, self._store.layout, backwards=backwards))
        moved = {*moves, *moves.values()}
        records = [record for record in records if record.path not in moved]
        contents = rebuild(records, current.get, journal.trash, backwards=backwards)
        for record, content in zip(records, contents, strict=True):
            if content is None:
                overlay.remove_file(record.path)
            else:
                overlay.write(record.path, content, record.mode)
        for path in () if backwards else filter(overlay.is_file, step.trashed):  # It has been restored since.
            overlay.trash(path)


def _check_count(steps: int) -> None:
    if steps < 1:
        raise InvalidArgument(f"steps must be 1 or more, not {steps}.")
