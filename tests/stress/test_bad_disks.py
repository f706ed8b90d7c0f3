"""A full disk, a read-only file and a ruined history, met by real tools that change several files."""

import errno
import itertools
import os
import random
import shutil
import sqlite3
from collections import Counter
from contextlib import closing, suppress

import pytest

from scenewright.editor.failures import Crashed
from scenewright.errors import Conflict, ToolError
from tests.projects import contents
from tests.store.projects import put
from tests.stress.damage import bytewise, seeds
from tests.stress.steps import history_of, states_of, steps_of


def fill_disk(patch, after, *, for_good):
    """Fail an operation that needs room, and `for_good` all that follow it, a rollback's too.

    Gives a function that says whether one has failed.
    """
    count = itertools.count()

    def cramped(function):
        def run(*arguments, **options):
            if (at := next(count)) == after or (for_good and at > after):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            return function(*arguments, **options)

        return run

    for name in ("fsync", "replace", "mkdir"):
        patch.setattr(os, name, cramped(getattr(os, name)))
    return lambda: next(count) > after


@pytest.mark.parametrize("for_good", [False, True])
def test_a_disk_that_fills_at_any_moment_leaves_each_step_whole_or_absent(project, for_good):
    states = states_of(project)
    project.call("undo", steps=len(states) - 1)
    for done, (tool, arguments) in enumerate(steps_of(project.paths)):
        for moment in itertools.count():
            with pytest.MonkeyPatch.context() as patch:
                has_failed, failure = fill_disk(patch, moment, for_good=for_good), None
                try:
                    project.call(tool, **arguments)
                except ToolError as error:
                    failure = error
            if not has_failed():
                break
            assert failure is None or ("No space left" in str(failure) and not isinstance(failure, Crashed))
            if failure is None or "failed midway" in str(failure):  # The step is whole, or the next edit completes it.
                assert project.call("undo")["undone"][0]["tool"] == tool
            assert contents(project.root) == states[done]
        assert moment > 2 and contents(project.root) == states[done + 1]


def test_one_read_only_file_stops_a_whole_step_and_its_undo(project):
    for tool, arguments in [step for each in steps_of(project.paths) for step in (each, ("undo", {}), ("redo", {}))]:
        diff = project.call.editor.call(tool, arguments, dry_run=True).data["diff"]
        for name in (name for name in contents(project.root) if f"a/{name} " in diff):
            (project.root / name).chmod(0o444)
            assert f"{name} is read-only" in project.refuses(tool, error=Conflict, **arguments)
            (project.root / name).chmod(0o644)
        assert "diff --git a/Assets/" in diff and project.call(tool, **arguments)["files"]


def ruin(history, chance):
    """Delete it, cut it short, garble its bytes, or put a value of the wrong kind in one of its columns."""
    content, way = history.read_bytes(), chance.randrange(8)
    if way == 0:
        shutil.rmtree(history.parent)
    elif way == 1:
        history.write_bytes(content[: chance.randrange(len(content))])
    elif way < 5:
        used = [at for at, byte in enumerate(content) if byte]
        garbled = bytearray(content)
        for at in chance.sample(used, chance.choice((1, 5, 40))):
            garbled[at] = chance.randrange(256)
        history.write_bytes(bytewise(bytes(garbled), chance) if way == 2 else garbled)
    else:
        with closing(sqlite3.connect(history)) as db, db, suppress(sqlite3.IntegrityError):
            table = chance.choice(("steps", "files"))
            column = chance.choice(db.execute(f"PRAGMA table_info({table})").fetchall())[1]
            value = chance.choice((None, -1, 1e300, 2**62, "", "pending", "undone", "[[1], [2]]", "{}", b"\0\xff" * 9))
            db.execute(f"UPDATE {table} SET {column} = ? WHERE rowid % 4 = ?", (value, chance.randrange(4)))


def combinations_of(states):
    """The project with any of its steps undone alone, where no later one has changed the same files."""
    yield from states
    for last, state in enumerate(states):
        for skipped in itertools.chain(*(itertools.combinations(range(last, 0, -1), count) for count in (1, 2, 3))):
            files = dict(state)
            for old, new in ((states[step - 1], states[step]) for step in skipped):
                changed = {name for name in old | new if old.get(name) != new.get(name)}
                if all(files.get(name) == new.get(name) for name in changed):
                    files = {name: content for name, content in files.items() if name not in changed}
                    files |= {name: old[name] for name in changed & old.keys()}
            yield files


def test_a_ruined_history_never_costs_project_data_or_the_next_edit(project):
    states, history, outcomes = states_of(project), history_of(project), Counter()
    whole, whole_steps = history.read_bytes(), list(combinations_of(states))
    for seed in seeds(25):
        for folder in (project.root / "Assets", history.parent):
            shutil.rmtree(folder)
        put(project.root, states[-1] | {history: whole})
        ruin(history, random.Random(seed))
        for tool, arguments in (("get_history", {}), ("undo", {"steps": 2}), ("undo", {"steps": 2}), ("redo", {})):
            try:
                project.call(tool, **arguments)
                outcomes[tool] += 1
            except ToolError as error:
                assert not isinstance(error, Crashed), seed
                outcomes["refused"] += 1
            assert contents(project.root) in whole_steps, seed
        before = contents(project.root)
        project.call("create_scene", path="Assets/After")
        project.call("undo")
        assert contents(project.root) == before, seed
    assert min(outcomes["undo"], outcomes["refused"]) > 5
