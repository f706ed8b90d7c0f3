"""`scenewright merge --install`: a clone's git configuration, and the attributes that send files to the drivers."""

import codecs
import os
import re
import shlex
import sys
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from scenewright.errors import NotFound, ToolError, listing
from scenewright.regexes import regex
from scenewright.store.durable import replace_file
from scenewright.store.revision import git, git_bytes

_NAME = "scenewright"
_ASSETS = "unity scene prefab mat controller overrideController anim asset physicMaterial physicsMaterial2D mask"
_MORE_ASSETS = "playable mixer preset lighting sbproj sound sndscape surface clothing decal"
_PATTERNS = (*(f"*.{each}" for each in f"{_ASSETS} {_MORE_ASSETS}".split()), "**/ProjectSettings/*.config")
_HEADING = "# Scenewright's drivers. Each clone needs `scenewright merge --install`, which writes these lines."
_END = "# The end of Scenewright's lines."
_OUR_LINES = regex(f"{re.escape(_HEADING)}.*?{re.escape(_END)}\r?\n?".encode(), re.S)
_STATES = {"set": "merge", "unset": "-merge"}


def install_drivers(folder: Path) -> Iterator[str]:
    """Set up the clone that a folder is in, and say what was done."""
    try:
        top = Path(git(folder, "rev-parse", "--show-toplevel").removesuffix("\n"))
    except NotFound:
        raise NotFound(f"{folder.resolve()} is not in a git repository. Run this in your project's clone.") from None
    # -P keeps a folder of the repository that is named scenewright from being run in our place.
    program = f"{shlex.quote(Path(sys.executable).as_posix())} -P -m scenewright"
    settings = {
        f"merge.{_NAME}.name": "Scenewright's merge by object and property",
        f"merge.{_NAME}.driver": f"{program.replace('%', '%%')} merge %O %A %B --marker-size %L --path=%P",
        f"diff.{_NAME}.textconv": f"{program} diff --textconv",
    }
    for key, value in settings.items():
        git(top, "config", "--local", key, value)
    clone_only = top / git(top, "rev-parse", "--git-path", "info/attributes").removesuffix("\n")
    _put_first(top / ".gitattributes", [f"{pattern} merge={_NAME} diff={_NAME}" for pattern in _PATTERNS])
    _put_first(clone_only, [])
    yield "This clone now merges and compares scenes, prefabs and assets with Scenewright."
    yield "Commit .gitattributes. Every other clone needs `scenewright merge --install` once, or merges by lines."
    drivers = _merge_drivers(top)
    replaced = {path for path, driver in drivers.items() if "unity" in driver.lower()}
    kept = {path: driver for path, driver in drivers.items() if driver != _NAME and path not in replaced}
    if patterns := [pattern for pattern in _PATTERNS if any(_matches(path, pattern) for path in replaced)]:
        lines = [f"{pattern} merge={_NAME}" for pattern in patterns]
        exceptions = (path for path in kept if any(_matches(path, pattern) for pattern in patterns))
        lines += (f"{_as_pattern(path)} {_STATES.get(kept[path], f'merge={kept[path]}')}" for path in exceptions)
        _put_first(clone_only, lines)
        yield f".gitattributes names Unity's merge tool for {', '.join(patterns)}. Only this clone overrides that."
    if kept:
        yield f"These stay with Git LFS, or with what else .gitattributes says: {listing(kept, 5)}."


def _put_first(file: Path, lines: Sequence[str]) -> None:
    """The last line that matches a path counts, so whatever the file already says goes before ours."""
    try:
        saved = file.read_bytes() if file.exists() else b""
        if b"\0" in saved:
            raise ToolError(f"{file} is not UTF-8 text, so git cannot read it. Save it as UTF-8, and run this again.")
        newline = "\r\n" if b"\r\n" in saved else "\n"
        ours = "".join(line + newline for line in (_HEADING, *lines, _END)) if lines else ""
        mark = codecs.BOM_UTF8 * saved.startswith(codecs.BOM_UTF8)
        if (content := mark + os.fsencode(ours) + _OUR_LINES.sub(b"", saved.removeprefix(mark))) != saved:
            replace_file(file, content)
    except OSError as error:
        raise ToolError(f"{file} cannot be changed: {error.strerror}.") from None


def _merge_drivers(top: Path) -> dict[str, str]:
    """What git would merge each of the files with that our patterns match."""
    tracked = git(top, "ls-files", "-z").split("\0")
    paths = list(filter(is_merged_by_object, tracked))
    # With -z, paths end in a null character, so the line break that ends the input is one more path.
    cells = os.fsdecode(git_bytes(top, "check-attr", "-z", "--stdin", "merge", lines=["\0".join([*paths, ""])]))
    return dict(zip(paths, cells.split("\0")[2::3], strict=False))


def is_merged_by_object(path: str) -> bool:
    return any(_matches(path, pattern) for pattern in _PATTERNS)


def _matches(path: str, pattern: str) -> bool:
    return fnmatchcase(f"/{path}", pattern)


def _as_pattern(path: str) -> str:
    return "/" + re.sub(r'[\s"]', "?", re.sub(r"[*?\[\\]", r"\\\g<0>", path))
