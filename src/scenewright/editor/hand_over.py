"""A call while the engine's editor is linked: what it has open is changed there, and it hears of all else."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from scenewright.editor.call import Call
from scenewright.editor.play.mode import NOT_SAVED
from scenewright.editor.project import Project
from scenewright.errors import ToolError, listing
from scenewright.scene.abilities.live import Live, UndoGroup
from scenewright.store.transaction import Transaction
from scenewright.toolkit.codec import reworded
from scenewright.values import Json
from scenewright.values.masking import masked_result


class HandOver:
    def __init__(self, project: Project, call: Call, live: Live, transaction: Transaction | None) -> None:
        self._project = project
        self._call = call
        self._live = live
        self._transaction = transaction
        claim = project.store.begin_live_edit if transaction else None
        self._group = live.begin(call.name, claim, dry_run=call.dry_run)
        self._replayed: list[tuple[Sequence[str], bool]] = []
        self._is_in_play = False

    @contextmanager
    def around(self) -> Iterator["HandOver"]:
        """A context for the tools, inside the store's transaction if they edit."""
        project, call, group = self._project, self._call, self._group
        if project.play.session:
            project.play.stop()
            call.warn("The editor is linked now, so the simulation that ran without it has stopped.")
        project.store.history.replay_elsewhere = self._replay
        try:
            yield self
            if not call.dry_run:
                self._keep(group)
        except BaseException as error:
            left = self._take_back(group)
            if left and isinstance(error, ToolError):
                raise reworded(error, f"{str(error).replace('; nothing changed.', '.')} {left}") from error.__cause__
            raise
        finally:
            project.store.history.replay_elsewhere = None
        if call.dry_run and (left := group.revert()):
            raise ToolError(left)

    def _keep(self, group: UndoGroup) -> None:
        if not group.scenes:
            return
        if self._call.selected:  # In the group, so that the first Ctrl+Z is not spent on it.
            self._live.select(self._call.selected)
        group.keep()
        self._is_in_play = self._live.player.state != "stopped"
        if group.scenes and not self._is_in_play:
            try:
                self._project.store.note_elsewhere(group.name, list(dict.fromkeys([*group.scenes, *group.written])))
            except ToolError as error:
                self._call.warn(f"The edit is made, but only the editor's own Undo can take it back. {error}")

    def _take_back(self, group: UndoGroup) -> str | None:
        for names, backwards in self._replayed:
            with suppress(ToolError):
                self._live.replay(names, backwards=not backwards, dry_run=False)
        return group.revert()

    def _replay(self, names: Sequence[str], backwards: bool) -> None:
        self._live.replay(names, backwards=backwards, dry_run=self._call.dry_run)
        if not self._call.dry_run:
            self._replayed.append((names, backwards))

    @property
    def changes(self) -> list[Json]:
        """What a dry run shows in place of a diff."""
        return [masked_result(change) for change in self._group.changes]

    def finish(self) -> dict[str, Json]:
        """Tell the editor of a call that succeeded, once its files are on disk. Returns keys for its result."""
        call, live, group, transaction = self._call, self._live, self._group, self._transaction
        notes: dict[str, Json] = {"files": changed} if (changed := [*group.scenes, *group.written]) else {}
        if call.dry_run:
            return notes
        if transaction and transaction.files:
            with self._warning(f"{listing(transaction.files, 3)} changed, but the editor has not imported that."):
                live.import_files(transaction.files)
        for path in dict.fromkeys(group.saves):
            try:
                live.save(path)
            except ToolError as error:
                kept = " This call's edits stay in the editor." if group.scenes else ""
                raise reworded(error, f"{path} was not saved. {error}{kept}") from None
        if group.scenes or self._replayed:
            notes["saved"] = bool(group.scenes) and set(group.scenes) <= set(group.saves)
            if self._is_in_play:
                notes["playMode"] = NOT_SAVED
            elif not notes["saved"]:
                notes["unsaved"] = "The open editor has this change. save_scene writes it to the file."
        if group.saves:
            notes["files"] = list(dict.fromkeys([*(transaction.files if transaction else ()), *changed, *group.saves]))
        with self._warning("The editor has not followed with its open scene or selection."):
            if call.opened and (refusal := live.open(call.opened)):
                call.warn(refusal)
            if call.opened:
                self._project.follow_editor()  # Or its scene would later be taken for a person's choice.
            if call.selected is not None and transaction is None:
                live.select(call.selected)
        return notes

    @contextmanager
    def _warning(self, what: str) -> Iterator[None]:
        try:
            yield
        except ToolError as error:
            self._call.warn(f"{what} {error}")
