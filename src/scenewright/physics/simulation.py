"""A world of bodies, run in a process of its own."""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, Any, cast

from scenewright.errors import ToolError
from scenewright.physics.model import Event, Hit, Key, Loaded, Overlap, Plan, Push, State, Tick
from scenewright.values import Vector3

_PATIENCE = 0.5
"""Seconds between looks at whether a call that waits for the solver is still wanted."""


class SolverFailed(ToolError):
    """The world is lost, and must be loaded again."""


class _Worker:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            # -P keeps the current folder, which may be the project's, off the import path.
            [sys.executable, "-P", "-m", "scenewright.physics.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._requests = cast(IO[bytes], self.process.stdin)
        self.answers: SimpleQueue[Any] = SimpleQueue()
        threading.Thread(target=self._listen, name="physics", daemon=True).start()

    def _listen(self) -> None:
        with cast(IO[bytes], self.process.stdout) as answers, suppress(EOFError, pickle.UnpicklingError):
            while True:
                self.answers.put(pickle.load(answers))
        self.answers.put(RuntimeError(f"its process ended with code {self.process.wait()}"))

    def send(self, method: str, *arguments: object) -> None:
        with suppress(OSError):  # It has ended, which its answer will say.
            self._requests.write(pickle.dumps((method, arguments), pickle.HIGHEST_PROTOCOL))
            self._requests.flush()

    def end(self) -> None:
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            self._requests.close()


_idle: SimpleQueue[_Worker] = SimpleQueue()
"""One is kept, because starting takes longer than most simulations."""


def _take() -> _Worker:
    with suppress(Empty):
        if (worker := _idle.get_nowait()).process.poll() is None:
            return worker
        worker.end()
    return _Worker()


@atexit.register
def _end_idle() -> None:
    while not _idle.empty():
        _idle.get().end()


class Simulation:
    def __init__(self, check_wanted: Callable[[], None]) -> None:
        """`check_wanted` raises to end a long wait. The worker starts now, to be ready once the plan is."""
        self._check_wanted = check_wanted
        self._worker: _Worker | None = _take()
        self.dynamic: list[Key] = []
        self.is_loaded = False

    def load(self, plan: Plan) -> Loaded:
        self._worker = self._worker or _take()
        loaded: Loaded = self._ask("load", plan)
        self.dynamic, self.is_loaded = [body.key for body in plan.bodies if body.kind == "dynamic"], True
        return loaded

    def run(self, ticks: Sequence[Tick | None], done: int = 0) -> list[Event]:
        """One step for each tick. Events count their steps on from `done`."""
        return cast(list[Event], self._ask("run", ticks, done))

    def film(self, ticks: Sequence[Tick | None], done: int, stops: Sequence[int]) -> tuple[list[Event], list[bytes]]:
        """`run`, which also gives the dynamic bodies' positions and rotations, as floats, after so many ticks."""
        return cast(tuple[list[Event], list[bytes]], self._ask("film", ticks, done, stops))

    def states(self) -> dict[Key, State]:
        """The states of the dynamic bodies. Fetching them costs more than a step does."""
        return dict(zip(self.dynamic, map(State._make, self._ask("states")), strict=True))

    def push(self, push: Push) -> State:
        return cast(State, self._ask("push", push))

    def hits(self, start: Vector3, end: Vector3) -> list[Hit]:
        """The parts that a line enters, nearest first."""
        return cast(list[Hit], self._ask("hits", start, end))

    def overlaps(self, key: Key) -> list[Overlap]:
        return cast(list[Overlap], self._ask("overlaps", key))

    def close(self) -> None:
        worker, self._worker, self.is_loaded = self._worker, None, False
        if worker and _idle.empty():
            worker.send("clear")
            _idle.put(worker)
        elif worker:
            worker.end()

    def _ask(self, method: str, *arguments: object) -> Any:
        worker = self._worker
        assert worker is not None
        try:
            worker.send(method, *arguments)
            answer = self._answer(worker)
            if isinstance(answer, RuntimeError):
                raise SolverFailed(
                    f"The physics solver failed ({answer}). No file has changed. Call again; if it fails again, look "
                    "for a collider, mass or joint with an extreme value."
                )
            if isinstance(answer, ToolError):
                raise answer
        except BaseException:
            self._worker, self.is_loaded = None, False
            worker.end()
            raise
        return answer

    def _answer(self, worker: _Worker) -> Any:
        while True:
            with suppress(Empty):
                return worker.answers.get(timeout=_PATIENCE)
            self._check_wanted()
