"""A project's files, as calls read and change them."""

import time
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import closing, contextmanager, nullcontext, suppress
from itertools import filterfalse
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from scenewright.errors import Conflict, Forbidden, InvalidArgument, NotFound, ToolError
from scenewright.store import paths
from scenewright.store.cache import Cache
from scenewright.store.changes import digest
from scenewright.store.disk import Disk
from scenewright.store.files import D, Entry, Layout, T
from scenewright.store.history import History
from scenewright.store.lock import ProjectLock
from scenewright.store.models import ModelCache, Parsed
from scenewright.store.operations import none_half_done, note_change
from scenewright.store.overlay import DirtyFile, Overlay
from scenewright.store.play_copy import PlayCopy
from scenewright.store.scanner import DiskScanner
from scenewright.store.steps import Replay
from scenewright.store.transaction import Committer, Running, Transaction, unsettled

if TYPE_CHECKING:
    from scenewright.store.journal import Journal

_MOST_KEPT_UNPARSED = 16 << 20
_UNDO_ALONE = "undo and redo cannot share a call with other edits. Call each alone; steps takes several at once."
_NEVER_BOTH = (
    "One call can change the scenes that the editor has open, or files, but not both, because it could not be undone "
    "as one. Make two calls of it."
)


class Store:
    """The `Workspace` of a project on disk. One thread uses it at a time."""

    def __init__(self, root: Path, layout: Layout, *, lock_timeout: float = 20) -> None:
        self._disk = Disk(root, layout)
        self._cache = ModelCache(self._disk)
        self.scanner = DiskScanner(self._disk, Cache(self._disk.root, Path(self._disk.root, layout.state_folder)))
        self._root = Path(self._disk.root)
        self._state_folder = self._root / layout.state_folder
        self._committer = Committer(self._disk, self.scanner, self._state_folder)
        self._lock = ProjectLock(self._disk.root, self._state_folder)
        self._lock_timeout = lock_timeout
        self._running: Running | None = None
        self._play_copy: PlayCopy | None = None
        self._epoch = self._version = 0
        self._last_read: tuple[str, bytes] | None = None
        """A check asks several things of each file in turn."""
        self.layout = layout
        self.epoch_began = time.time_ns()
        self.history = History(self, self._journal, self._replaying)

    @property
    def root(self) -> Path:
        return self._root

    @property
    def epoch(self) -> int:
        return self._epoch

    @property
    def version(self) -> int:
        return self._version

    @property
    def touched(self) -> list[str]:
        return list(self._running.overlay.files) if self._running else []

    @property
    def is_as_on_disk(self) -> bool:
        """False while play mode, or an edit that is not yet saved, lies over the files."""
        running = self._running
        return not self._play_copy and not (running and (running.overlay.files or running.overlay.folders))

    @property
    def loaded_bytes(self) -> int:
        return self._cache.weight

    def is_loaded(self, path: str) -> bool:
        return path in self._cache

    def unload(self, path: str) -> None:
        """Let go of a parsed file, and of what was made from it, in the middle of a long read."""
        self._cache.evict(path)
        self._cache.release()

    def saw_change_since(self, moment: int) -> bool:
        """Whether any file or folder that was looked at since this was last asked had changed after a moment."""
        return self._disk.saw_change_since(moment)

    def moved_to(self, path: str) -> str | None:
        """Where the running call has moved a file, as far as its name and bytes tell."""
        return self._running.overlay.moved_to(path, replaying=bool(self._running.replay)) if self._running else None

    def lay_over(self, copy: PlayCopy | None) -> None:
        """From now on, read this copy in place of its file, and change nothing but it. None ends that."""
        self._play_copy = copy
        version = self._advance()
        if copy:
            copy.file.version = version

    def normalize(self, path: str) -> str:
        return self._disk.normalize(path)

    def stamp(self, path: str) -> Hashable | None:
        if self._play_copy and path == self._play_copy.path:
            return "playing", self._play_copy.file.version
        if dirty := self._dirty(path):
            return ("unsaved", self._epoch, dirty.version) if dirty.now else None
        return self._disk.stamp(path)

    def stamps_stand(self, stamps: Mapping[str, Hashable | None]) -> bool:
        is_playing = self._play_copy and self._play_copy.path in stamps
        if is_playing or (self._running and not stamps.keys().isdisjoint(self._running.overlay.files)):
            return all(self.stamp(path) == stamp for path, stamp in stamps.items())
        return self._disk.stamps_stand(stamps)

    def is_folder(self, path: str) -> bool:
        return self._view.is_folder(path)

    def entries(self, folder: str) -> list[Entry]:
        return [Entry(name, is_folder) for name, is_folder in sorted(self._view.listing(folder).items())]

    def listing(self, folder: str) -> Mapping[str, bool]:
        return self._view.listing(folder)

    def walk(self, folder: str, skip: Callable[[str], bool]) -> Iterator[str]:
        return self._walk(folder, skip, ())

    def read(self, path: str) -> bytes:
        parsed = self._known(path)
        return parsed.content if parsed else self._read_disk(path)

    def load(self, path: str, parse: Callable[[str, bytes], T]) -> T:
        dirty = self._dirty(path)
        if dirty and dirty.now and dirty.draft == parse:
            return cast(T, dirty.now.models[parse])
        parsed = self._known(path)
        if parsed is None:
            parsed = Parsed(self._read_disk(path))
            self._cache.put(path, parsed)
        return parsed.model(path, parse, self._epoch)

    def derived(self) -> dict[str, Any]:
        return self._cache.new_dependant()

    def edit(self, path: str, parse: Callable[[str, bytes], D]) -> D:
        if (copy := self._play_copy) and path == copy.path:
            if not copy.is_simulating:
                self._editing()
                copy.note_edit()
            draft, dirty = self.load(path, parse), copy.file
        else:
            overlay = self._writable()
            if path not in overlay.files:
                path = self.normalize(path)
            draft, dirty = self.load(path, parse), overlay.open(path)
        assert dirty.now is not None
        dirty.now = Parsed(dirty.now.content, {parse: draft})
        dirty.draft, dirty.lagging, dirty.version = parse, True, self._advance()
        note_change(draft)
        return draft

    def write(self, path: str, content: bytes) -> None:
        self._writable().write(self.normalize(path), content).version = self._advance()
        note_change()

    def delete(self, path: str, force: bool = False) -> None:
        self._writable().delete(self.normalize(path), force)
        self._advance()
        note_change()

    def move_unwritable(self, path: str, new_path: str) -> None:
        overlay, path, new_path = self._writable(), self.normalize(path), self.normalize(new_path)
        if moves := {each: new_path + each[len(path) :] for each in overlay.unwritable_below(path)}:
            note_change()
            overlay.move(moves)
            self._epoch += 1  # What is known of the code holds for an epoch.
            self._advance()

    def make_folder(self, path: str) -> None:
        self._writable().make_folder(self.normalize(path))
        self._advance()
        note_change()

    def look_again(self) -> None:
        self._begin_epoch()

    def begin_live_edit(self) -> None:
        """Announce a change that the running call is about to make in the engine's editor instead of a file."""
        overlay = self._editing()
        if overlay.files or overlay.folders:
            raise InvalidArgument(_NEVER_BOTH)
        cast(Running, self._running).has_live_edits = True
        self._advance()
        note_change()

    def note_elsewhere(self, mark: str, paths: list[str]) -> None:
        """Make those changes a step of the history, by the name under which the editor can undo them."""
        running = cast(Running, self._running)
        running.transaction.step = running.journal.note(
            mark, paths, running.transaction.tool, running.transaction.client
        )

    @contextmanager
    def reading(self) -> Iterator[None]:
        """A call that may not write. Inside a transaction it sees that transaction's edits."""
        running = self._running
        if running is None:
            self._begin_epoch()
            self._cache.release()
            yield
            return
        running.readers += 1
        try:
            yield
        finally:
            running.readers -= 1

    @contextmanager
    def transaction(
        self,
        *,
        tool: str,
        client: str = "",
        dry_run: bool = False,
        before_commit: Callable[[list[str]], None] | None = None,
    ) -> Iterator[Transaction]:
        """A call that may write. What it writes reaches the disk, as one step, if the block ends without an error.

        `before_commit` is given the changed files just before the first is written, and may raise.
        """
        if self._running:
            raise Conflict(f"{tool} cannot start while {self._running.transaction.tool} is still editing.")
        transaction = Transaction(tool, client, dry_run)
        with (
            self._lock.held(f"{tool} for {client}" if client else tool, self._lock_timeout),
            closing(self._open_journal(transaction.warnings.append, writer=not dry_run)) as journal,
        ):
            self._committer.settle(transaction, journal)
            self._begin_epoch()
            self._cache.release()
            running = self._running = Running(transaction, Overlay(self._disk, self._cache), journal)
            landed = False
            try:
                with none_half_done(tool):
                    yield transaction
                self._committer.conclude(running, self._play_copy.changes() if self._play_copy else [], before_commit)
                landed = not dry_run
            finally:
                self._running = None
                self._begin_epoch()
                self._hand_over(running.overlay, landed)

    def pending_warning(self) -> str | None:
        """What a reader should be told if a commit was interrupted. One stat when none was."""
        if self._running or not self._committer.may_be_pending:
            return None
        # A held lock means that the commit is alive, and will be over in a moment.
        with suppress(ToolError), self._lock.held("a read", timeout=0), self._journal() as journal:
            if step := journal.pending():
                return unsettled(step.tool, step.files)
        return None

    def close(self) -> None:
        """Let go of the parsed files. Between calls the store holds no file and no lock."""
        self._cache = ModelCache(self._disk)

    @property
    def _view(self) -> Overlay | Disk:
        return self._running.overlay if self._running else self._disk

    def _walk(self, folder: str, skip: Callable[[str], bool], above: tuple[str, ...]) -> Iterator[str]:
        names = self._view.listing(folder)
        if not names or (real_path := self._disk.real(folder)) in above:  # A link back to a folder above.
            return
        prefix = paths.join(folder, "")
        for name in filterfalse(skip, sorted(names)):
            if names[name]:
                yield from self._walk(prefix + name, skip, (*above, real_path))
            else:
                yield prefix + name

    def _dirty(self, path: str) -> DirtyFile | None:
        if self._play_copy and path == self._play_copy.path:
            return self._play_copy.file
        return self._running.overlay.files.get(path) if self._running else None

    def _known(self, path: str) -> Parsed | None:
        if dirty := self._dirty(path):
            if parsed := dirty.current():
                return parsed
            raise NotFound(f"There is no file {path}: this call deleted it.")
        return self._cache.get(path)

    def _read_disk(self, path: str) -> bytes:
        if not self._running and self._last_read and self._last_read[0] == path:
            return self._last_read[1]
        content = self._disk.read(path)
        if self._running:
            self._running.overlay.first_reads.setdefault(path, digest(content))
        elif len(content) <= _MOST_KEPT_UNPARSED:
            self._last_read = path, content
        return content

    def _advance(self) -> int:
        self._version += 1
        return self._version

    def _begin_epoch(self) -> None:
        self._epoch += 1
        self.epoch_began, self._last_read = time.time_ns(), None
        self._advance()
        self._disk.forget()
        self.scanner.forget()
        self._cache.trim()

    def _writable(self) -> Overlay:
        overlay = self._editing()
        if self._running and self._running.has_live_edits:
            raise InvalidArgument(_NEVER_BOTH)
        if self._play_copy:
            raise self._play_copy.refusal("no file can change, and undo and redo must wait")
        return overlay

    def _editing(self) -> Overlay:
        if self._running is None or self._running.readers:
            raise Forbidden(
                "A read-only tool cannot change the project. Declare it with @tool, not @tool.read_only. "
                "Outside a tool, edit through editor.call."
            )
        if self._running.replay:
            raise InvalidArgument(_UNDO_ALONE)
        return self._running.overlay

    @contextmanager
    def _replaying(self, replay: Replay) -> Iterator[Overlay]:
        overlay = self._writable()
        if overlay.files or overlay.folders:
            raise InvalidArgument(_UNDO_ALONE)
        running = cast(Running, self._running)
        try:
            yield overlay
            running.replay = replay
        except BaseException:  # A tool may catch the refusal, and half a replay must not be committed.
            running.overlay = Overlay(self._disk, self._cache)
            raise
        finally:
            self._advance()

    def _open_journal(self, warn: Callable[[str], None], *, writer: bool) -> "Journal":
        from scenewright.store.journal import Journal  # A call that only reads never imports SQLite.

        return Journal(self._state_folder, self._disk.root, warn, writer=writer)

    def _journal(self) -> "nullcontext[Journal] | closing[Journal]":
        if self._running:
            return nullcontext(self._running.journal)
        return closing(self._open_journal(lambda _warning: None, writer=False))

    def _hand_over(self, overlay: Overlay, landed: bool) -> None:
        """Cache the drafts that are now on disk under their new stamps, and throw away those that are not."""
        for path, dirty in overlay.files.items():
            unchanged = landed and dirty.draft and dirty.now and dirty.now.content == dirty.old
            if (dirty.old is not None or dirty.unkept) and not unchanged:
                self._cache.evict(path)
            elif not unchanged:
                self._cache.drop(path)  # A new file, of which something may have been made.
            if landed and dirty.now and dirty.now.models:
                self._cache.put(path, dirty.now)
                self._disk.expect(path, dirty.now.content)
