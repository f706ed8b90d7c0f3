"""The project as it lies on disk, looked at once an epoch."""

import os
import posixpath
import stat
import sys
import time
from collections.abc import Hashable, Mapping
from contextlib import suppress
from pathlib import Path

from scenewright.errors import BadFile, Forbidden, NotFound
from scenewright.store import paths
from scenewright.store.changes import digest, digest_of_file
from scenewright.store.files import Layout
from scenewright.store.long_paths import extended, usual

MAX_FILE_SIZE = 1 << 30
STAGED_PREFIX = ".scenewright-"

_MOST_REMEMBERED = 20_000
_SECOND = 1_000_000_000
_FINE_TICK = _SECOND // 20
COARSE_TICK = 3 * _SECOND


def _signature(status: os.stat_result) -> tuple[int, ...]:
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def is_young(status: os.stat_result) -> bool:
    """Whether a rewrite at this moment could leave the file's timestamps as they are."""
    tick = _FINE_TICK if status.st_mtime_ns % _SECOND else COARSE_TICK
    now = time.time_ns()
    return abs(now - status.st_mtime_ns) < tick or abs(now - status.st_ctime_ns) < tick


def _may_be_link(status: os.stat_result) -> bool:
    return stat.S_ISLNK(status.st_mode) or bool(getattr(status, "st_reparse_tag", 0))  # Windows junctions too.


def _is_within(real_path: str, folder: str) -> bool:
    return os.path.normcase(usual(real_path) + os.sep).startswith(os.path.normcase(folder.rstrip(os.sep) + os.sep))


class Disk:
    """Finds, stats, lists and reads files, and keeps all of that inside the project and its packages."""

    def __init__(self, root: Path, layout: Layout) -> None:
        self.root = usual(os.path.realpath(root))
        self.layout = layout
        self._first_generation = 0
        self._generations: dict[str, int] = {}
        self._read_young: dict[str, tuple[tuple[int, ...], str | None]] = {}
        self.forget()

    def forget(self) -> None:
        """Begin an epoch."""
        if len(self._generations) + len(self._read_young) > _MOST_REMEMBERED:
            # A new stamp for every file does the work of all these notes.
            self._first_generation = max(self._generations.values(), default=self._first_generation) + 1
            self._generations, self._read_young = {}, {}
        self._found: dict[str, tuple[str | None, os.stat_result | None]] = {}
        self._stamps: dict[str, Hashable | None] = {}
        self._listings: dict[str, dict[str, bool]] = {}
        self._normalized: dict[str, str] = {}
        self._outside: list[str] | None = None

    def saw_change_since(self, moment: int) -> bool:
        """Whether anything that was looked at had changed between a moment and now. It is then looked at afresh."""
        now, state_folder = time.time_ns(), f"{self.layout.state_folder}/"
        seen, self._found = self._found, {}
        if len(self._stamps) > _MOST_REMEMBERED:
            self._stamps = {}
        return any(
            status
            and (moment < status.st_mtime_ns <= now or moment < status.st_ctime_ns <= now)
            and not state_folder.startswith(f"{path}/" if path else "")
            for path, (_, status) in seen.items()
        )

    def normalize(self, path: str) -> str:
        if path not in self._normalized:
            self._normalized[path] = self._respelled(self._relative(path))
        return self._normalized[path]

    def real(self, path: str) -> str:
        """Where a path leads, with every link followed."""
        real_path = self._find(path)[0]
        if real_path is None:
            raise self._leads_outside(path)
        return real_path

    def location(self, path: str) -> str:
        """A path as `real` gives it, but without following a last link: this is what a delete removes."""
        folder, name = paths.split(path)
        return os.path.join(self.real(folder), name)

    def is_link(self, path: str) -> bool:
        return self._find(path)[0] != self.location(path)

    def status(self, path: str) -> os.stat_result | None:
        """A file's status, or None unless it is a plain file that may be read."""
        status = self._find(path)[1]
        return status if status and stat.S_ISREG(status.st_mode) else None

    def is_folder(self, path: str) -> bool:
        status = self._find(path)[1]
        return status is not None and stat.S_ISDIR(status.st_mode)

    def stamp(self, path: str) -> Hashable | None:
        if path in self._stamps:
            return self._stamps[path]
        stamp = None
        status = self.status(path)
        if path in self._read_young:
            self._look_again(path, status)
        if status:
            stamp = (*_signature(status), self._generations.get(path, self._first_generation))
        self._stamps[path] = stamp
        return stamp

    def stamps_stand(self, stamps: Mapping[str, Hashable | None]) -> bool:
        prefix, generations = extended(self.root.rstrip(os.sep)) + os.sep, self._generations
        for path, stamp in stamps.items():
            if stamp is None or path in self._stamps or path in self._read_young:
                if self.stamp(path) != stamp:
                    return False
                continue
            # The same file as before needs no check of where its path leads, which is most of what `stamp` does.
            try:
                if (
                    *_signature(os.stat(prefix + path.replace("/", os.sep))),
                    generations.get(path, self._first_generation),
                ) != stamp:
                    return False
            except OSError:
                return False
            self._stamps[path] = stamp
        return True

    def restamp(self, path: str) -> None:
        """Give a file a new stamp though its timestamps stand, so that whatever was derived from it is dropped."""
        self._generations[path] = self._generations.get(path, self._first_generation) + 1
        self._stamps.pop(path, None)

    def read(self, path: str) -> bytes:
        real_path, status = self.real(path), self.status(path)
        if status is None:
            raise NotFound(f"{path} is a folder, not a file." if self.is_folder(path) else f"There is no file {path}.")
        if status.st_size > MAX_FILE_SIZE:
            raise BadFile(f"{path} is {status.st_size:,} bytes, past the limit of 1 GiB for a file.")
        if path in self._read_young:
            self.stamp(path)
        young = is_young(status)
        try:
            with open(real_path, "rb", buffering=0) as file:
                content = file.readall()
        except FileNotFoundError:
            raise NotFound(f"There is no file {path}.") from None
        except OSError as error:
            raise BadFile(f"{path} cannot be read: {error.strerror}.") from error
        if young and path not in self._read_young:
            self.expect(path, content)
        return content

    def expect(self, path: str, content: bytes) -> None:
        """Note what a file held while its timestamps were too fresh to trust. Its next stamp checks the bytes."""
        if status := self.status(path):
            self._read_young[path] = (_signature(status), digest(content))

    def listing(self, folder: str) -> dict[str, bool]:
        """Whether each name in a folder is a folder itself. Links that dangle or lead outside are left out."""
        if folder not in self._listings:
            self._listings[folder] = self._list(folder) if self.is_folder(folder) else {}
        return self._listings[folder]

    def note_listing(self, folder: str, names: dict[str, bool]) -> None:
        """From a scan, which spares `listing` another look in this epoch."""
        self._listings.setdefault(folder, names)

    def check_writable(self, path: str, *, deleting: bool = False) -> None:
        """Apply the path rules, both to the path and to where its links lead."""
        landing = self.landing(path, deleting=deleting)
        if not deleting:
            paths.check_not_code(path)
            paths.check_not_code(landing)

    def check_move(self, path: str, new_path: str) -> None:
        """The rules for a file that may be moved but not written."""
        landings = self.landing(path, deleting=True, moving=True), self.landing(new_path, moving=True)
        if os.path.islink(self.location(path)):
            raise Forbidden(f"{path} is a link, and a move would make a copy of code. Use your own file tools.")
        paths.check_move(path, new_path, self.layout)
        paths.check_move(*landings, self.layout)

    def check_folder(self, path: str) -> None:
        """Allow making or removing an empty folder wherever it could hold a file that tools may write or move."""
        self.landing(f"{path}/file.txt", moving=True)

    def landing(self, path: str, *, deleting: bool = False, moving: bool = False) -> str:
        """Where a path's links lead, after a check of both places."""
        paths.check_place(path, self.layout, moving=moving)
        target = self.location(path) if deleting else self.real(path)
        if not _is_within(target, self.root):
            raise Forbidden(f"{path} lies outside the project, so it can be read but not changed.")
        landing = usual(target)[len(self.root) :].replace(os.sep, "/").lstrip("/")
        if landing != path:
            paths.check_place(landing, self.layout, moving=moving)
        return landing

    def _relative(self, path: str) -> str:
        paths.check_shape(path)
        clean = posixpath.normpath(usual(path).replace("\\", "/"))
        if os.path.isabs(clean) or os.path.splitdrive(clean)[0] or clean.partition("/")[0] == "..":
            absolute = os.path.abspath(os.path.join(self.root, clean))
            if not _is_within(absolute, self.root):
                absolute = os.path.realpath(absolute)
            same_drive = os.path.splitdrive(absolute)[0].lower() == os.path.splitdrive(self.root)[0].lower()
            clean = (os.path.relpath(absolute, self.root) if same_drive else absolute).replace(os.sep, "/")
        clean = "" if clean == "." else clean
        if self._find(clean)[0] is None:
            raise self._leads_outside(path)
        return clean

    def _respelled(self, path: str) -> str:
        """Where the file system ignores case, the path as the disk spells it, or a save would rename the file."""
        folder, name = paths.split(path)
        if name in ("", "..") or os.path.isabs(path):
            return path
        folder = self._respelled(folder)
        real_path, status = self._find(paths.join(folder, name))
        may_vary = not name.isascii() or name != name.swapcase()
        if real_path and status and may_vary and self._find(paths.join(folder, name.swapcase()))[1]:
            with suppress(OSError, Forbidden):
                names = os.listdir(self.real(folder))
                if name not in names:
                    twins = (each for each in names if paths.folded(each) == paths.folded(name))
                    name = next(twins, os.path.basename(os.path.realpath(real_path)))  # Else a Windows short name.
        return paths.join(folder, name)

    def _list(self, folder: str) -> dict[str, bool]:
        names = {}
        try:
            with os.scandir(self.real(folder)) as entries:
                for entry in entries:
                    if entry.is_file(follow_symlinks=False):
                        if not entry.name.startswith(STAGED_PREFIX):
                            names[entry.name] = False
                    elif self.is_folder(path := paths.join(folder, entry.name)):
                        names[entry.name] = True
                    elif self.status(path):
                        names[entry.name] = False
        except OSError:
            pass  # One unreadable folder must not hide the rest of the project.
        return names

    def _look_again(self, path: str, status: os.stat_result | None) -> None:
        signature, known = self._read_young.pop(path)
        if status is None or _signature(status) != signature:
            return
        young = is_young(status)
        try:
            current = digest_of_file(self.real(path))
        except OSError:
            current = None
        if current != known:
            self.restamp(path)
        if young:
            self._read_young[path] = (signature, current)

    def _find(self, path: str) -> tuple[str | None, os.stat_result | None]:
        """The real path (None if it is out of bounds) and its status (None if nothing is there)."""
        found = self._found.get(path)
        if found is None:
            found = self._found[path] = self._look_up(path)
        return found

    def _look_up(self, path: str) -> tuple[str | None, os.stat_result | None]:
        folder, _, name = path.rpartition("/")
        if sys.platform == "win32" and folder and paths.is_no_file_on_windows(name):
            holder = self._find(folder)[0]
            return holder and holder + os.sep + name, None
        plain = name not in ("", ".", "..") and "\\" not in name and ":" not in name and path[0] != "/"
        parent = self._find(folder)[0] if plain and path.count("/") < paths.DEEPEST else None
        try:
            if parent is not None:
                real_path = parent + os.sep + name
                try:
                    status = os.lstat(real_path)
                except OSError:
                    return real_path, None
                if not _may_be_link(status):
                    return real_path, status
            place = os.path.join(self.root, path)
            # Windows folds `..` before it follows a link, and not at all in an extended path.
            real_path = os.path.realpath(extended(os.path.abspath(place)) if sys.platform == "win32" else place)
        except (OSError, ValueError):
            return None, None
        if not self._may_read(real_path):
            return None, None
        try:
            return real_path, os.stat(real_path)
        except OSError:
            return real_path, None

    def _may_read(self, real_path: str) -> bool:
        if _is_within(real_path, self.root):
            return True
        if self._outside is None:
            self._outside = []  # Finding them reads the manifest, which may come back here.
            self._outside = [os.path.realpath(folder) for folder in self.layout.outside_folders()]
        return any(_is_within(real_path, folder) for folder in self._outside)

    def _leads_outside(self, path: str) -> Forbidden:
        return Forbidden(f"The path {path!r} leads outside the project. Give one inside {self.root}.")
