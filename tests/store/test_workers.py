"""Sharing a job between processes."""

import os
import struct
import time
from contextlib import suppress
from functools import partial

import psutil
import pytest

from scenewright.store import workers
from scenewright.store.change_times import times_in


@pytest.fixture(autouse=True)
def one_spare_core(monkeypatch):
    monkeypatch.setattr(workers, "_spare_cores", lambda used_here: 1)


def running():
    """The workers among this process's children. On Windows their consoles are children too."""
    found = set()
    for child in psutil.Process().children():
        with suppress(psutil.Error, OSError):
            if workers.__name__ in child.cmdline():
                found.add(child.pid)
    return found


def shared(parts, work, make_work, **how):
    return workers.shared_out(parts, work, make_work, 100, lambda: None, **how)


@pytest.mark.parametrize(
    ("make_work", "results"),
    [
        (partial(partial, str), {1: "1", 2: "2", 3: "3"}),
        (partial(partial, os._exit), {1: -1, 2: -2, 3: -3}),
        (partial(os._exit, 1), {1: -1, 2: -2, 3: -3}),
    ],
)
def test_a_job_for_workers_only_is_done_here_only_once_they_have_died(make_work, results):
    assert dict(shared([1, 2, 3], lambda part: -part, make_work, only_in_workers=True)) == results


def test_what_a_dying_worker_took_is_done_here():
    before = running()

    def after_its_death(part):
        while running() - before:
            time.sleep(0.01)
        return part * 2

    assert dict(shared([1, 2, 3, 4], after_its_death, partial(partial, os._exit))) == {1: 2, 2: 4, 3: 6, 4: 8}


def test_a_job_that_is_given_up_leaves_no_process():
    before = running()
    job = shared([600] * 4, lambda part: part, partial(partial, time.sleep))
    assert next(job) == (600, 600)
    assert running() - before
    job.close()
    assert not running() - before


def test_change_times_are_read_from_a_windows_listing_and_a_file_without_one_is_left_out():
    def entry(name, changed, step):
        # FILE_FULL_DIR_INFO: offset, index, four times, two sizes, attributes, the name's length, EaSize.
        fields = step, 0, 1, 2, 3, changed, 5, 6, 32, len(name) * 2, 0
        return (struct.pack("<IIqqqqqqIII", *fields) + name.encode("utf-16-le")).ljust(step, b"\0")

    one_second_into_1970 = (11_644_473_600 + 1) * 10_000_000
    listing = entry("Дом.prefab", one_second_into_1970, 96) + entry("fat", 0, 80) + entry("b", one_second_into_1970, 0)
    assert dict(times_in(listing + b"stale")) == {"Дом.prefab": 10**9, "b": 10**9}
