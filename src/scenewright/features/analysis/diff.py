"""What differs between two versions of a project: the files, and in each its objects and properties."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import PurePosixPath

from scenewright.errors import NotFound, ToolError, listing
from scenewright.features.analysis import scene_diff
from scenewright.features.analysis.diff_text import lines, outline
from scenewright.features.results import Keys
from scenewright.scene.abilities.comparing import Comparing, FileVersion
from scenewright.scene.protocols import Engine
from scenewright.store import paths
from scenewright.store.changes import Change, digest
from scenewright.store.revision import versions
from scenewright.store.snapshot import Contents, Snapshot
from scenewright.values.secret_names import is_settings_file

_SUMMARY_LINES = 200
_RESPELLED_SHOWN = 50


class Diff:
    def __init__(self, present: Comparing, old: Contents, new: Contents, changed: Iterable[str] | None = None) -> None:
        """Each version is the present one, but for the files given. Only those `changed` may differ between the two."""
        self._old, self._new = (present.on(Snapshot(present.files, each)) if each else present for each in (old, new))
        self._changed: dict[str, list[str]] = {}
        """The files that may differ, by asset."""
        for path in sorted({*old, *new} if changed is None else changed):
            if (asset := present.asset_of(path)) and not paths.is_code(asset):
                self._changed.setdefault(asset, []).append(path)
        self.respelled: list[str] = []
        """The files so far that differ in their text, and in no object or property."""

    @property
    def assets(self) -> Collection[str]:
        return self._changed.keys()

    def spelling(self, path: str) -> str | None:
        """A path that the later version has, or a changed asset's in other letter case. The disk may lack both."""
        alike = (each for each in self._changed if each.casefold() == path.casefold())
        return path if self._new.files.stamp(path) and self._new.asset_of(path) == path else next(alike, None)

    def engines(self) -> tuple[Engine, Engine]:
        """The project before and after."""
        return self._old.opened(), self._new.opened()

    def changes(
        self, wanted: Callable[[str], bool] = bool, progress: Callable[[int, int], None] = lambda *_: None
    ) -> Iterator[Keys]:
        """The changes of the assets whose old or new path is wanted. A file is read only when its turn comes."""
        pairs = [pair for pair in self._pairs() if any(path and wanted(path) for path in pair)]
        for done, (old, new) in enumerate(pairs):
            progress(done, len(pairs))
            path = new or old
            try:
                yield from ({"path": path, **change} for change in self._asset_changes(old, new))
            except ToolError as error:
                yield {"path": path, "change": "unreadable", "message": str(error)}

    def _pairs(self) -> Iterator[tuple[str | None, str | None]]:
        """Each asset's old and new path."""
        was, now = (
            {asset for asset, files in self._changed.items() if any(map(side.files.stamp, (asset, *files)))}
            for side in (self._old, self._new)
        )
        came, gone = sorted(now - was), sorted(was - now)
        sources = {_mark(self._old, path): path for path in gone} if came else {}
        renamed: dict[str, str] = {}
        for path in came if gone else ():
            if (mark := _mark(self._new, path)) and mark in sources:
                renamed[sources.pop(mark)] = path
        old_paths = {new: old for old, new in renamed.items()}
        for path in sorted((was | now) - renamed.keys()):
            yield path if path in was else old_paths.get(path), path if path in now else None

    def _asset_changes(self, old: str | None, new: str | None) -> Iterator[Keys]:
        path = new or old or ""
        if old != new and (self._new if new else self._old).files.is_folder(path):
            return
        if old is None or new is None:
            yield {"change": "fileAdded" if new else "fileDeleted"}
            there = (self._new if new else self._old).files.stamp(path)
            if there and (sides := self._new.sides(new, self._old, old)):
                yield from (each for each in scene_diff.changes(*sides) if "id" in each)
            return
        if old != new:
            yield {"change": "fileRenamed", "old": old, "new": new}
        for ending in sorted({file[len(asset) :] for asset in (old, new) for file in self._changed[asset]}):
            yield from self._file_changes(old + ending, new + ending)

    def _file_changes(self, old: str, new: str) -> Iterator[Keys]:
        had, has = self._old.files.stamp(old), self._new.files.stamp(new)
        if not (had and has):
            if had or has:
                yield {"path": new, "change": "fileAdded" if has else "fileDeleted"}
            return
        before, after = self._old.files.read(old), self._new.files.read(new)
        if before == after or _with_plain_ends(before) == _with_plain_ends(after):
            return
        sides = self._new.sides(new, self._old, old)
        sides = sides and (_of_file(sides[0], old), _of_file(sides[1], new))
        found = scene_diff.changes(*sides, self._is_same_asset) if sides else iter([{"change": "fileChanged"}])
        if first := next(found, None):
            yield first
            yield from found
        else:
            self.respelled.append(new)

    def _is_same_asset(self, old: str, new: str) -> bool:
        """Whether one path of each version means the same asset, which may have been moved."""
        if old == new:
            return True
        # A copy may have the mark of its original.
        mark = _mark(self._old, old)
        return mark is not None and mark == _mark(self._new, new) and mark != _mark(self._new, old)


@contextmanager
def between(engine: Engine, revision: str, to: str | None, warn: Callable[[str], None]) -> Iterator[Diff]:
    """Two git revisions or a range, or one revision and the files as they are now."""
    present = _comparing(engine)
    with versions(present.files.root, revision, to, warn) as found:
        kinds = engine.scene_extension, engine.prefab_extension
        if outside := sorted(
            each for each in found.changed if each.lower().endswith(kinds) and not present.asset_of(each)
        ):
            warn(
                f"These have changed, but lie outside the project's assets and are not compared: {listing(outside, 5)}."
            )
        yield Diff(present, *found)


def report(engine: Engine, diff: Diff, path: str | None, progress: Callable[[int, int], None]) -> Keys:
    """What has changed in one asset or folder, or everywhere."""
    top = _comparing(engine).files.normalize(path or ".")
    if top and not any(paths.is_at_or_below(each, top) for each in diff.assets):
        top = diff.spelling(top) or (
            engine.asset(top).path if PurePosixPath(top).suffix else _folder_or_scene(engine, top)
        )
    changes = list(diff.changes(lambda each: f"/{each}/".startswith(f"/{top}".rstrip("/") + "/"), progress))
    result = {"changes": changes, "total": len(changes), "respelledFiles": len(diff.respelled)}
    return result | ({"respelled": diff.respelled[:_RESPELLED_SHOWN]} if diff.respelled else {})


def revision_keys(revision: str, to: str | None) -> Keys:
    return {"revision": revision} | ({} if to is None else {"toRevision": to})


def _folder_or_scene(engine: Engine, given: str) -> str:
    try:
        return engine.asset(given).path
    except NotFound:
        return engine.scene(given).path


def outline_of(engine: Engine, name: str, content: bytes) -> str | None:
    """Any version of a file as lines, with the names that the project now has. None if such files are not read."""
    present, path = _comparing(engine), f"Assets/.compared/{name}"
    version = present.on(Snapshot(present.files, {path: partial(bytes, content)}))
    sides = version.sides(path, version, None)
    return sides and "".join(f"{line}\n" for line in outline(_of_file(sides[1], name)))


def of_step(engine: Engine, changes: Sequence[Change]) -> Diff:
    """A step or a dry run. The files that it does not change are taken as they are now."""
    present = _comparing(engine)
    old = _replaced(present, ((each.path, each.old) for each in changes))
    new = _replaced(present, ((each.path, each.new) for each in changes))
    return Diff(present, old, new)


def engine_with(engine: Engine, contents: Mapping[str, bytes | None]) -> Engine:
    """The project with some files replaced, or for None taken out."""
    present = _comparing(engine)
    replaced = {path: None if each is None else partial(bytes, each) for path, each in contents.items()}
    return present.on(Snapshot(present.files, replaced)).opened()


def summary(engine: Engine, changes: Sequence[Change]) -> str:
    """A step or a dry run in a few lines."""
    shown = list(islice(lines(of_step(engine, changes).changes()), _SUMMARY_LINES + 1))
    shown[_SUMMARY_LINES:] = ["And more: see the diff."] * (len(shown) > _SUMMARY_LINES)
    return "\n".join(shown)


def _of_file(side: FileVersion, path: str) -> FileVersion:
    return replace(side, in_settings=is_settings_file(path))


def _comparing(engine: Engine) -> Comparing:
    found = engine.ability(Comparing)
    assert found is not None
    return found


def _replaced(present: Comparing, contents: Iterable[tuple[str, bytes | None]]) -> Contents:
    """The given contents, less those that the project holds now, which may be parsed already."""
    files = present.files
    return {
        path: None if content is None else partial(bytes, content)
        for path, content in contents
        if content != (files.read(path) if files.stamp(path) else None)
    }


def _mark(version: Comparing, path: str) -> str | None:
    """What a renamed file is known by: its identity, else its bytes."""
    try:
        return version.identity(path) or digest(_with_plain_ends(version.files.read(path)))
    except ToolError:
        return None


def _with_plain_ends(content: bytes) -> bytes:
    """git may check a text file out with other line endings than it stores."""
    return content if b"\0" in content[:8000] else content.replace(b"\r\n", b"\n")
