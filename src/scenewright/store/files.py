"""How engines see a project's files. Every path is relative to the project's root, with forward slashes."""

from collections.abc import Callable, Generator, Hashable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeVar

from scenewright.frozen import frozen
from scenewright.store.cache import Cache

T = TypeVar("T")
UNREACHABLE = 1
"""What a scan gives as the stamp of a link that it may not follow, or of `*` in a folder that it cannot list."""


class Draft(Protocol):
    """A parsed file that is changed in place, so that many edits in one call cost one serialization."""

    def to_bytes(self) -> bytes:
        """The file as it is now. Raises, and so aborts the transaction, if the edits broke it."""


D = TypeVar("D", bound=Draft)


@frozen
class Entry:
    """One name in a folder."""

    name: str
    is_folder: bool


def _nowhere(_path: str) -> None:
    return None


@frozen
class Layout:
    """What the store must know of an engine's projects."""

    state_folder: str
    """Where history and the lock live, such as `Library/Scenewright`."""
    is_writable: Callable[[str], bool]
    """Whether a path is an asset, in an embedded package, or a project setting."""
    writable_hint: str
    """Those places in words, for a refusal."""
    outside_folders: Callable[[], list[Path]] = list
    """Folders outside the project that may be read: the packages that its manifest names."""
    script_area: Callable[[str], str | None] = _nowhere
    """In words, the area within which a script at a path may move, since the engine treats all of it alike."""


Extract = Callable[[str, bytes], bytes]
"""A fact from a file's name and bytes. It is a module's own function, so that it can be sent to another process."""

Extracted = tuple[bytes, int, bytes | None] | str
"""A fact, the number of bytes read, and their hash if they were the whole file; or why the file cannot be read."""


class Scanner(Protocol):
    """Many files at once, as they were before the running call wrote any. `store.survey` is built on it."""

    @property
    def commits(self) -> int:
        """How often this process has changed the files."""

    @property
    def cache(self) -> Cache: ...

    def identity(self, folder: str) -> str | None:
        """A folder's identity, whatever path leads to it; None if there is none. Ask before scanning it."""

    def folder_stamp(self, folder: str) -> int | None:
        """Changes when a name is added to the folder or taken from it."""

    def scan(self, folder: str, suffix: str) -> tuple[list[str], dict[str, int]]:
        """The names of its folders, and a stamp for each file whose name ends in `suffix`."""

    def extracted(
        self, files: Sequence[tuple[str, str]], extract: Extract
    ) -> Generator[tuple[tuple[str, str], Extracted], None, None]:
        """Of files that `scan` gave, each by folder and name, in any order. Raises if the call is cancelled.

        `extract` is given all of a text, and the first MiB of anything else.
        """


class Files(Protocol):
    """Reading: from the disk, an overlay or a git revision."""

    @property
    def root(self) -> Path: ...

    @property
    def epoch(self) -> int:
        """Changes when a call begins, is rolled back or moves a script. In one epoch the disk and code stand still."""

    def look_again(self) -> None:
        """Begin an epoch in the middle of a call, because the engine's editor has written files for it."""

    @property
    def version(self) -> int:
        """Changes with the epoch and with every write, so equal versions mean that nothing has changed."""

    @property
    def scanner(self) -> Scanner: ...

    def normalize(self, path: str) -> str:
        """A path as a user gave it (backslashes, `./`, absolute) as a project path; Forbidden if it leads outside."""

    def stamp(self, path: str) -> Hashable | None:
        """A value that changes when the file does; None if there is no such file. One stat an epoch."""

    def stamps_stand(self, stamps: Mapping[str, Hashable | None]) -> bool:
        """Whether these files all still have these stamps. For hundreds of them, quicker than `stamp`."""

    def is_folder(self, path: str) -> bool: ...

    def entries(self, folder: str) -> list[Entry]:
        """A folder's contents by name; empty if there is no such folder."""

    def listing(self, folder: str) -> Mapping[str, bool]:
        """Whether each name in a folder is a folder, in no order. For very many names, quicker than `entries`."""

    def walk(self, folder: str, skip: Callable[[str], bool]) -> Iterator[str]:
        """Every file below a folder, leaving out files and folders whose name `skip` accepts."""

    def read(self, path: str) -> bytes:
        """A file's bytes. NotFound if there is no such file; BadFile if it cannot be read or is past the size limit."""

    def load(self, path: str, parse: Callable[[str, bytes], T]) -> T:
        """`parse(path, bytes)`, cached: the very same object for as long as only `edit` has changed the file."""

    def derived(self) -> dict[str, Any]:
        """A new cache by path, for what is made of loaded files. Between calls, an entry goes when its file does."""


class Workspace(Files, Protocol):
    """Writing, into the running call's overlay. Each method raises Forbidden in a call that may not edit."""

    @property
    def touched(self) -> list[str]:
        """The paths that the running call has written, edited or deleted so far."""

    def edit(self, path: str, parse: Callable[[str, bytes], D]) -> D:
        """`load`, with notice that the caller is about to change the result in place.

        Call it before every change. If the call fails, the draft is thrown away and the next `load` parses afresh.
        """

    def write(self, path: str, content: bytes) -> None:
        """Create or replace a file. Its folders are made, and removed again by undo."""

    def delete(self, path: str, force: bool = False) -> None:
        """Delete a file, or a folder and all in it. To move a file, write the new one first.

        What undo could not bring back (code, links, more than the history takes) is refused unless `force`, and then
        goes to the system's trash.
        """

    def move_unwritable(self, path: str, new_path: str) -> None:
        """Move those files at or below a path that may only be moved: scripts, and what lies in a folder of code.

        Each keeps its bytes, its extension and its `Layout.script_area`. Other code and plugins are refused.
        """

    def make_folder(self, path: str) -> None: ...
