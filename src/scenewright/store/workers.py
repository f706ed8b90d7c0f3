"""A long job shared between this process and one more for each further core.

A worker is a new interpreter, on every system. Unlike those of `multiprocessing`, it never runs the main module of the
program that uses Scenewright.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from functools import cache, partial
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

P = TypeVar("P")
R = TypeVar("R")

_SECONDS_PER_WORKER = 0.75
"""Less work than this is done before a worker has started and can take a share."""
_MEMORY_PER_WORKER = 512 << 20
_IS_WORKER = "SCENEWRIGHT_WORKER"
_WAKE_SECONDS = 0.2


def _spare_cores(used_here: int) -> int:
    """Those that this process may use, less its own, as far as the free memory goes."""
    if _IS_WORKER in os.environ:
        return 0
    import psutil  # A small project never pays for the import.

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores - used_here, psutil.virtual_memory().available // _MEMORY_PER_WORKER)


def shared_out(
    parts: Sequence[P],
    work: Callable[[P], R],
    make_work: Callable[[], Callable[[P], R]],
    seconds: float,
    on_wait: Callable[[], None],
    *,
    only_in_workers: bool = False,
) -> Generator[tuple[P, R], None, None]:
    """Each part with its result, as they are finished. Close the iterator to stop the workers early.

    `seconds` is a guess at how long they all take, until the first few tell. `make_work` is pickled, and gives a worker
    its own `work`. What a worker fails at, for any reason, is done here. `only_in_workers` is for a job that would
    leave this process large: Python seldom gives freed memory back to the system, but a worker's ends with it.
    """
    waiting = deque(parts)
    answers: SimpleQueue[tuple[P, list[R]]] = SimpleQueue()
    hired: list[_Worker] = []
    setup = cache(partial(pickle.dumps, make_work, pickle.HIGHEST_PROTOCOL))
    room = cache(partial(_spare_cores, 0 if only_in_workers else 1))
    durations: list[float] = []

    def works_here() -> bool:
        return not only_in_workers or not any(worker.is_alive for worker in hired)

    try:
        for _ in parts:
            # The first part also pays for imports, so it says little about the rest.
            each = max(seconds / len(parts), sum(durations[1:]) / max(len(durations) - 1, 1))
            worthwhile = min(int(each * len(waiting) / _SECONDS_PER_WORKER), len(waiting) - 1)
            wanted = len(waiting) if only_in_workers else worthwhile
            with suppress(OSError, RuntimeError):  # The system has no room for another process or thread.
                while len(hired) < wanted and len(hired) < room():
                    hired.append(_Worker(setup(), waiting, answers))
            part, results = _next(waiting, answers, works_here, on_wait)
            if not results:
                start = time.monotonic()
                results = [work(part)]
                durations.append(time.monotonic() - start)
            yield part, results[0]
    finally:
        waiting.clear()
        for worker in hired:
            worker.stop()


def _next(
    waiting: deque[P],
    answers: "SimpleQueue[tuple[P, list[R]]]",
    works_here: Callable[[], bool],
    on_wait: Callable[[], None],
) -> tuple[P, list[R]]:
    """A part with a worker's result, or with none if it is still to do."""
    while True:
        with suppress(IndexError):
            if answers.empty() and works_here():
                return waiting.popleft(), []
        with suppress(Empty):
            return answers.get(timeout=_WAKE_SECONDS)
        on_wait()


class _Worker:
    def __init__(self, setup: bytes, waiting: deque[Any], answers: "SimpleQueue[tuple[Any, list[Any]]]") -> None:
        self._process = subprocess.Popen(
            # -P keeps the current folder, which may be the project's, off the import path.
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1", _IS_WORKER: "1"},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._feeder = threading.Thread(target=self._feed, args=(setup, waiting, answers), name="worker", daemon=True)
        self._feeder.start()

    @property
    def is_alive(self) -> bool:
        return self._feeder.is_alive()

    def stop(self) -> None:
        self._process.kill()
        self._feeder.join()

    def _feed(self, setup: bytes, waiting: deque[Any], answers: "SimpleQueue[tuple[Any, list[Any]]]") -> None:
        with suppress(Exception), self._process:
            self._ask(setup)  # No part is taken until the worker is ready, so nobody waits for one that starts slowly.
            while True:
                part, results = waiting.popleft(), []
                try:
                    results.append(self._ask(pickle.dumps(part)))
                finally:
                    answers.put((part, results))

    def _ask(self, request: bytes) -> Any:
        assert self._process.stdin
        assert self._process.stdout
        self._process.stdin.write(request)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)


def _serve() -> None:
    """It ends with its input, or at the first failure."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(500_000, 20, 20)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not get among the answers.
    work, answer = pickle.load(sys.stdin.buffer)(), None
    while True:
        answers.write(pickle.dumps(answer, pickle.HIGHEST_PROTOCOL))
        answers.flush()
        answer = work(pickle.load(sys.stdin.buffer))


if __name__ == "__main__":
    _serve()
