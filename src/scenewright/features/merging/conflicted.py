"""A project's file that a merge has left in conflict: its three versions, its conflicts as data, and settling them."""

import codecs
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from scenewright.errors import InvalidArgument, NotFound, ToolError, listing
from scenewright.features.merging.checks import Integrity
from scenewright.features.merging.file_merge import ABSENT, WHOLE_FILE, FileMerge, MergeConflict
from scenewright.features.merging.markers import has_markers, newline_of, unmarked, with_newline, without_markers
from scenewright.features.merging.parts import Choice, side_of
from scenewright.features.merging.words import shown_values, subject_of
from scenewright.formats.faults import LFS_POINTER
from scenewright.scene.abilities.merging import Merging, Side, Three
from scenewright.scene.folding import fold
from scenewright.store.files import Workspace
from scenewright.store.revision import blob, stages_of_last_merge, unmerged, with_markers
from scenewright.values import Json

_STAGES = Three(1, 2, 3)
_VALUE_CHARACTERS = 1_000


class Decision(NamedTuple):
    """For one conflict by its id, or for all of one object and of what is below it."""

    conflict: str | None
    object: str | None
    choice: Choice


def conflicted_paths(files: Workspace) -> dict[str, dict[int, str]]:
    with suppress(NotFound):  # Markers can be resolved outside a repository, too.
        return unmerged(files.root)
    return {}


def marked_paths(files: Workspace) -> Iterator[str]:
    """The engine's files whose markers were committed."""
    for path in with_markers(files.root):
        with suppress(ToolError):
            if files.read(path).lstrip(codecs.BOM_UTF8).startswith((b"%YAML", b"{")):
                yield path


class ConflictedFile:
    def __init__(self, files: Workspace, merging: Merging, path: str, stages: Mapping[int, str] | None) -> None:
        """Without `stages` from git's index, the versions are those of the merge that left the file's markers.

        If that cannot be found, they are read from the markers.
        """
        self._files, self._merging, self.path, self._stages = files, merging, path, stages
        self._saved = files.read(path) if files.stamp(path) else None
        if not stages and not has_markers(self._saved or b""):
            raise NotFound(
                f"{path} has no merge conflict, in git's index or as markers. get_conflicts lists those that do."
            )
        self._in_index = bool(stages)
        if not stages:
            with suppress(ToolError):
                self._stages = stages_of_last_merge(files.root, path)
            if len(self._stages or ()) < len(_STAGES) or any(map(has_markers, self._contents)):
                self._stages = None
                vars(self).pop("_contents", None)

    @property
    def is_settled(self) -> bool:
        """Whether all that is left to do is to stage it."""
        is_rewritten = self._saved not in (None, self._contents.ours) and not has_markers(self._saved or b"")
        return self._in_index and is_rewritten and not self._deleter

    @cached_property
    def _contents(self) -> Three[bytes]:
        if not self._stages:
            return unmarked(self.path, self._saved or b"")
        names = (self._stages.get(stage) for stage in _STAGES)
        contents = Three(*(blob(self._files.root, name, self.path) if name else b"" for name in names))
        # git may keep LF and check out CRLF.
        is_converted = self._saved is not None and newline_of(self._saved) != newline_of(contents.ours)
        return (
            Three(*(with_newline(each, newline_of(self._saved or b"")) for each in contents))
            if is_converted
            else contents
        )

    @cached_property
    def _deleter(self) -> Side | None:
        if not self._stages:
            return None
        return "ours" if _STAGES.ours not in self._stages else None if _STAGES.theirs in self._stages else "theirs"

    @cached_property
    def _merge(self) -> FileMerge:
        return FileMerge(self._merging.dialect(self.path), self._contents)

    @property
    def conflicts(self) -> list[MergeConflict]:
        if self._deleter:
            message = f"{self._deleter.title()} has no such file, and the other side has changed or moved it."
            return [MergeConflict(WHOLE_FILE, WHOLE_FILE, message)]
        return self._merge.conflicts

    def summary(self) -> dict[str, Json]:
        keys = {"path": self.path, "conflicts": len(self.conflicts), "hasMarkers": has_markers(self._saved or b"")}
        keys |= {"next": "It has been settled. Stage it with `git add`."} if self.is_settled else {}
        return keys | ({"notes": self._merge.notes[:10]} if not self._deleter and self._merge.notes else {})

    def described(self, conflict: MergeConflict) -> dict[str, Json]:
        keys: dict[str, Json] = {"path": self.path, "id": conflict.id, "kind": conflict.kind}
        if conflict.label:
            keys |= dict(zip(("object", "objectId", "component", "componentId"), conflict.label, strict=True))
        keys |= {"property": conflict.property, "message": conflict.message}
        values = shown_values(conflict, self.path)._asdict().items()
        given = {key: value for key, value in keys.items() if value is not None}
        return given | {name: fold(value, _VALUE_CHARACTERS) for name, value in values if value is not ABSENT}

    def resolve(self, decisions: Sequence[Decision], rest: Side | None, *, force: bool) -> int:
        """Write the file with every conflict settled, and return their number."""
        for decision in decisions:
            if not any(_concerns(decision, conflict) for conflict in self.conflicts) and not decision.conflict:
                raise NotFound(
                    f"No conflict in {self.path} is on {decision.object}. Use a path or id from get_conflicts."
                )
        undecided: dict[str, MergeConflict] = {}
        met: set[str] = set()

        def choose(conflict: MergeConflict) -> Choice:
            met.add(conflict.id)
            fitting = [each for each in decisions if _concerns(each, conflict)]
            # The narrowest counts: the conflict's own, else that of the nearest object.
            fitting.sort(key=lambda each: (each.conflict is not None, _depth(each, conflict)))
            if not fitting and rest is None:
                undecided[conflict.id] = conflict
            return fitting[-1].choice if fitting else rest or "ours"

        content = self._settled(choose)
        known = met.union(conflict.id for conflict in self.conflicts)
        if unknown := [each.conflict for each in decisions if each.conflict and each.conflict not in known]:
            raise NotFound(f"{self.path} has no conflict {listing(unknown)}. get_conflicts gives their ids.")
        if undecided:
            lines = (f"{id} ({subject_of(each) or 'the file'}: {each.message})" for id, each in undecided.items())
            raise InvalidArgument(
                f"Nothing was written, since these have no choice yet: {listing(lines, 20, '; ')}. "
                "Give each one, or pass `take` for all the rest."
            )
        if not force:
            self._refuse_to_lose_edits(content or b"")
            self._refuse_broken(content or b"")
        if content is not None:
            self._files.write(self.path, content)
        elif self._saved is not None:
            self._files.delete(self.path)
        return len(met)

    def _settled(self, choose: Callable[[MergeConflict], Choice]) -> bytes | None:
        if self._deleter:
            side = side_of(choose(self.conflicts[0]))
            content = None if side == self._deleter else self._contents.of(side)
        else:
            content = self._merge.resolved(choose)
        if content and content.startswith(LFS_POINTER):
            raise InvalidArgument(
                f"That version of {self.path} is in Git LFS, and not here. Run `git lfs fetch` first."
            )
        if content and has_markers(content):
            raise InvalidArgument(f"That version of {self.path} holds conflict markers itself. Take the other side.")
        return content

    def _refuse_broken(self, content: bytes) -> None:
        """Markers show only part of each side, so a side that is read from them may be no valid file itself."""
        if self._stages or any(conflict.kind == WHOLE_FILE for conflict in self.conflicts):
            return
        dialect = self._merging.dialect(self.path)
        if faults := list(Integrity(dialect, Three({}, {}, {})).faults(dialect.read(content))):
            raise InvalidArgument(
                f"The markers in {self.path} do not tell enough for a valid file: {listing(faults, 3, '; ')}. Nothing "
                "was written. Do the merge again, or take the file from one branch. With force it is written as it is."
            )

    def _refuse_to_lose_edits(self, content: bytes) -> None:
        """The file is made anew from git's versions, so a line that none of them has would be lost."""
        if not self._stages or self._saved is None:
            return
        lines = _lines(without_markers(self._saved))
        for each in (*self._contents, content):
            lines -= _lines(each)
        if lines and not self._deleter and lines - _lines(self._merge.content()):
            raise InvalidArgument(
                f"{self.path} has been edited since the merge stopped, and resolving it would drop those edits. If it "
                "is right as it is, `git add` it. Or pass force to make it anew from the three versions."
            )


def _lines(content: bytes) -> set[bytes]:
    return {line.strip(b" \t,") for line in content.splitlines()} - {b""}


def _concerns(decision: Decision, conflict: MergeConflict) -> bool:
    if decision.object is None or conflict.label is None:
        return decision.conflict == conflict.id
    path = f"/{conflict.label.object.strip('/')}/"
    return decision.object in (conflict.label.object_id, conflict.label.component_id) or path.startswith(
        f"/{decision.object.strip('/')}/"
    )


def _depth(decision: Decision, conflict: MergeConflict) -> float:
    is_by_id = conflict.label is not None and decision.object in (conflict.label.object_id, conflict.label.component_id)
    return float("inf") if is_by_id else len(decision.object or "")
