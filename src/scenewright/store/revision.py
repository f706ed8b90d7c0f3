"""Git revisions of the project. Asking git changes nothing, its index included, and uses no network."""

import os
import re
import subprocess
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from scenewright.errors import BadFile, InvalidArgument, NotFound, ToolError
from scenewright.regexes import regex
from scenewright.store.disk import MAX_FILE_SIZE
from scenewright.store.snapshot import Contents

_LFS_POINTER = regex(rb"version https://git-lfs.*?oid sha256:(\w\w)(\w\w)(\w{60})\s", re.S)
_SUBMODULE, _PLAIN_FILE = "160000", "100"
_RANGE = regex(r"(.*?)(\.\.\.?)(.*)")
_CHUNK = 1 << 20


class Versions(NamedTuple):
    """Two versions of a project, each as the files in which it may differ from the disk."""

    old: Contents
    new: Contents
    changed: Collection[str]
    """The files that may differ between the two."""


@contextmanager
def versions(root: Path, old: str, new: str | None, warn: Callable[[str], None]) -> Iterator[Versions]:
    """Two revisions, or without `new` one and the disk. `old` may be a range. Ignored files count as unchanged."""
    prefix, common = git(root, "rev-parse", "--show-prefix", "--git-common-dir").split("\n")[:2]
    sides = _ends(root, old, new)
    status = git(root, "status", "-z", "--porcelain", "--untracked-files=all", "--no-renames", "--", ".").split("\0")

    def differing(*command: str, also: Iterable[str] = ()) -> set[str]:
        listed = git(root, command[0], "-z", "--name-only", "--no-renames", *command[1:], "--", ".").split("\0")
        return {path.removeprefix(prefix) for path in (*listed, *also) if path[-1:] not in "/"}

    unlike_disk = [differing("diff-index", "--cached", each, also=(line[3:] for line in status)) for _, each in sides]
    changed = differing("diff-tree", "-r", *(commit for _, commit in sides)) if sides[1:] else unlike_disk[0]
    found: list[Contents] = []
    submodules: set[str] = set()
    with _start(root, "cat-file", "--batch") as reader:
        for (name, commit), paths in zip(sides, unlike_disk, strict=True):
            replaced: dict[str, Callable[[], bytes] | None] = dict.fromkeys(paths | changed)
            for line in git(root, "ls-tree", "-r", "-z", commit).split("\0"):
                facts, _, path = line.partition("\t")
                if path in replaced and facts.startswith(_PLAIN_FILE):
                    label = f"{path} in {name}"
                    replaced[path] = partial(_blob, reader, root / common, facts.split()[2], label)
                elif path in replaced:
                    del replaced[path]
                    if facts.startswith(_SUBMODULE) and path in changed:
                        submodules.add(path)
                    changed = changed - {path}
            found.append(replaced)
        for path in sorted(submodules):
            warn(f"{path} is a submodule with changes, which are not shown.")
        yield Versions(found[0], found[1] if sides[1:] else {}, changed)


def _ends(root: Path, old: str, new: str | None) -> list[tuple[str, str]]:
    """The name and commit of each revision. As in git, A...B starts where B branched off A."""
    span = None if new is not None or old.startswith(":/") else _RANGE.fullmatch(old)
    names = [span[1] or "HEAD", span[3] or "HEAD"] if span else [old] if new is None else [old, new]
    sides = [(name, _commit(root, name)) for name in names]
    if span and span[2] == "...":
        try:
            base = git(root, "merge-base", sides[0][1], sides[1][1]).strip()
        except ToolError:
            raise NotFound(
                f"{names[0]} and {names[1]} have no commit in common here. In a shallow clone, run "
                "`git fetch --unshallow`; with actions/checkout, set `fetch-depth: 0`."
            ) from None
        sides[0] = base[:8], base
    return sides


def _commit(root: Path, revision: str) -> str:
    if not revision.strip() or revision.startswith("-") or not revision.isprintable():
        raise InvalidArgument(f"{revision!r} is not a revision. Give a branch, a tag or a commit, such as HEAD~1.")
    try:
        # In two steps, because a suffix would become part of a search such as `:/fix`.
        named = git(root, "rev-parse", "--verify", "--quiet", revision).strip()
        return git(root, "rev-parse", "--verify", "--quiet", f"{named.removeprefix('^')}^{{commit}}").strip()
    except ToolError:
        raise NotFound(
            f"git knows no revision '{revision}'. Give a branch, tag or commit, not a file or a folder. "
            "`git log --oneline` lists the commits."
        ) from None


def unmerged(root: Path) -> dict[str, dict[int, str]]:
    """The project's files with conflicts, each with its blob by stage: 1 is the base, 2 ours and 3 theirs."""
    stages: dict[str, dict[int, str]] = {}
    for line in git(root, "ls-files", "--unmerged", "-z").split("\0"):
        facts, _, path = line.partition("\t")
        if facts.startswith(_PLAIN_FILE):
            _, blob, stage = facts.split()
            stages.setdefault(path, {})[int(stage)] = blob
    return stages


def stages_of_last_merge(root: Path, path: str) -> dict[int, str]:
    """A file's blobs as `unmerged` gave them, if a merge commit is the last that changed it."""
    _, *parents = git(root, "log", "-1", "--format=%H %P", "--", path).split() or [""]
    if len(parents) != 2:
        return {}
    commits = enumerate((git(root, "merge-base", *parents).strip(), *parents), 1)
    found = {stage: git(root, "ls-tree", commit, "--", path).split() for stage, commit in commits}
    return {stage: facts[2] for stage, facts in found.items() if facts}


def with_markers(root: Path) -> list[str]:
    """The project's tracked files that have a line like the start of a conflict."""
    with suppress(ToolError):  # git also fails when it finds none.
        return git(root, "grep", "-lIz", "-E", "^<{7} ").split("\0")[:-1]
    return []


def blob(root: Path, name: str, label: str) -> bytes:
    """A blob's content. `label` names it in an error."""
    common = git(root, "rev-parse", "--git-common-dir").removesuffix("\n")
    with _start(root, "cat-file", "--batch") as reader:
        return _blob(reader, root / common, name, label)


def git(folder: Path, *arguments: str) -> str:
    return os.fsdecode(git_bytes(folder, *arguments))


def git_bytes(folder: Path, *arguments: str, lines: Iterable[str] = ()) -> bytes:
    """Run git and return its output. `lines` are its input."""
    with _start(folder, *arguments) as process:
        output, complaint = process.communicate(os.fsencode("".join(f"{line}\n" for line in lines)))
    if b"not a git repository" in complaint:
        raise NotFound(f"{folder} is not in a git repository, so it has no revisions. get_history lists recent edits.")
    if process.returncode:
        raise ToolError(f"git {arguments[0]} failed: {os.fsdecode(complaint).strip()}")
    return output


def _start(folder: Path, *arguments: str) -> "subprocess.Popen[bytes]":
    environment = os.environ | {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "LC_ALL": "C"}
    environment["GIT_LITERAL_PATHSPECS"] = "1"
    if "GIT_WORK_TREE" not in environment:
        # A hook in a linked worktree is given this, with which git would take `folder` for the top of the repository.
        environment.pop("GIT_DIR", None)
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(
            ["git", "-C", folder, *arguments], env=environment, stdin=pipe, stdout=pipe, stderr=pipe
        )
    except OSError as error:
        raise ToolError(f"git cannot be run: {error.strerror}. Install it, and put it on the PATH.") from None


def _blob(reader: "subprocess.Popen[bytes]", git_folder: Path, name: str, label: str) -> bytes:
    assert reader.stdin
    assert reader.stdout
    header: list[bytes] = []
    with suppress(OSError):
        os.write(reader.stdin.fileno(), f"{name}\n".encode())
        header = reader.stdout.readline().split()
    if header[1:2] != [b"blob"]:
        raise BadFile(f"git does not have {label}. Fetch that revision.")
    if (size := int(header[2])) > MAX_FILE_SIZE:
        for left in range(size + 1, 0, -_CHUNK):  # The next answer comes after it.
            reader.stdout.read(min(left, _CHUNK))
        raise BadFile(f"{label} is past the limit of 1 GiB for a file.")
    content: bytes = reader.stdout.read(size)
    reader.stdout.readline()
    if pointer := _LFS_POINTER.match(content, 0, 1024):
        first, second, rest = (part.decode() for part in pointer.groups())
        with suppress(OSError):  # If it was never downloaded, readers say that it is a pointer.
            return (git_folder / "lfs/objects" / first / second / f"{first}{second}{rest}").read_bytes()
    return content
