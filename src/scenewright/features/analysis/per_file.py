"""One question asked of many files. Answers are kept until their inputs change, and are worked out on every core.

They are worked out by an engine that is opened for the purpose. So nothing that an earlier call left in memory can get
into the cache, and nothing that was read for them stays in a server.
"""

import gc
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from scenewright.errors import CodeProblem
from scenewright.scene.abilities.inputs import Inputs, Trace
from scenewright.scene.protocols import Engine
from scenewright.store.changes import digest
from scenewright.store.files import Layout, Workspace
from scenewright.store.project_store import Store
from scenewright.store.survey import size_in
from scenewright.store.workers import shared_out

# Rough costs, which only decide how the work is divided.
_SECONDS_PER_FILE = 1e-4
_SECONDS_PER_BYTE = 3e-8
_SECONDS_PER_PART = 0.1
_WORTH_KEEPING = 0.1
_SMALL_PROJECT = 500
_WORTH_COLLECTING = 1
_WORTH_LEAVING_TO_WORKERS = 4
_MOST_LOADED = 48 << 20
"""An engine that holds more of the files that others share is replaced."""
_REPORT_EVERY = 200

Answer = Any
"""Made of tuples, lists, dicts and scalars, of exactly those classes."""
_Warning = tuple[str, bool]
"""Its text, and whether it is a `CodeProblem`."""


class Question(NamedTuple):
    answerer: Callable[..., Callable[[str], Answer]]
    """A module's own function. Given an engine and the arguments, it gives the function that answers for a path."""
    arguments: tuple[object, ...] = ()
    """Each can be pickled, and its `repr` says all about it."""
    asks_editor: bool = False
    """Whether a scene that a linked editor has open is read from there."""


@dataclass
class _Found:
    answers: dict[str, Answer] = field(default_factory=dict)
    warnings: dict[str, list[_Warning]] = field(default_factory=dict)
    traces: set[Trace] = field(default_factory=set)
    is_steady: bool = True
    """False if a file may have changed meanwhile. It could change back, so then nothing is kept."""

    def take(self, more: "_Found") -> None:
        self.answers |= more.answers
        self.warnings |= more.warnings
        self.traces |= more.traces
        self.is_steady &= more.is_steady

    @property
    def every_warning(self) -> set[_Warning]:
        return {each for warnings in self.warnings.values() for each in warnings}


@dataclass
class PerFile:
    """For one call."""

    store: Store
    engine: Engine
    warn: Callable[[str], None]
    progress: Callable[[int, int], None]

    def __post_init__(self) -> None:
        if inputs := self.engine.ability(Inputs):
            inputs.versions()  # Its sweep also lists every folder, which makes listing the paths quick.

    def answers(self, question: Question, paths: Sequence[str], scope: str = "") -> Mapping[str, Answer]:
        """By path, in no order. Answers are kept apart for each `scope`, such as the folder that was asked about."""
        inputs = self.engine.ability(Inputs)
        if inputs is None or not self.store.is_as_on_disk:
            return self._directly(question, paths)
        if question.asks_editor and (opened := inputs.open_in_editor(paths)):
            saved = self._kept(inputs, question, [path for path in paths if path not in opened], scope)
            return saved | self._directly(question, list(opened))
        return self._kept(inputs, question, paths, scope)

    def _directly(self, question: Question, paths: Sequence[str]) -> dict[str, Answer]:
        answer, answers = question.answerer(self.engine, *question.arguments), {}
        for done, path in enumerate(paths):
            if done % _REPORT_EVERY == 0 or question.asks_editor:
                self.progress(done, len(paths))
            is_needed = self.store.is_loaded(path) or path.lower().endswith(self.engine.prefab_extension)
            answers[path] = answer(path)
            if not is_needed and self.store.is_loaded(path) and self.store.is_as_on_disk:
                self.store.unload(path)
        return answers

    def _kept(self, inputs: Inputs, question: Question, paths: Sequence[str], scope: str) -> dict[str, Answer]:
        cache, versions = self.store.scanner.cache, inputs.versions()
        asked = ascii((question.answerer.__module__, question.answerer.__name__, question.arguments, scope))
        name = f"answers-{digest(asked.encode())}"
        found, earlier_warnings = _still_good(inputs, cache.get(name), versions, paths)
        missing = [path for path in paths if path not in found.answers]
        costs = _costs(inputs, versions, missing)
        start = time.monotonic()
        found.take(self._worked_out(inputs, question, costs))
        if not found.every_warning >= earlier_warnings and len(missing) < len(paths):
            # An engine gives some warnings only for the first file that meets their cause. Another may meet it too.
            found = self._worked_out(inputs, question, costs := _costs(inputs, versions, paths))
        # A small file may lead to many others, which its cost does not show.
        seconds = max(sum(costs.values()), (time.monotonic() - start) * (len(versions) > _SMALL_PROJECT))
        if found.is_steady and seconds >= _WORTH_KEEPING:
            cache.put(name, (versions, found.answers, found.warnings, found.traces))
        for text, is_about_code in sorted(found.every_warning):
            self.warn(CodeProblem(text) if is_about_code else text)
        return found.answers

    def _worked_out(self, inputs: Inputs, question: Question, costs: Mapping[str, float]) -> _Found:
        found, store = _Found(), self.store
        if not costs:
            return found
        make = partial(_Reader, store.root, store.layout, inputs.opener(), question, store.epoch_began)
        seconds = sum(costs.values())

        def report() -> None:
            self.progress(len(found.answers), len(costs))

        report()
        job = shared_out(
            _parts(costs), make(), make, seconds, report, only_in_workers=seconds > _WORTH_LEAVING_TO_WORKERS
        )
        with closing(job) as finished:
            for _part, more in finished:
                found.take(more)
                report()
        if seconds > _WORTH_COLLECTING:
            gc.collect()  # An engine's parts refer to each other, and a server collects seldom.
        return found


def _still_good(
    inputs: Inputs, kept: Any, versions: Mapping[str, bytes], paths: Sequence[str]
) -> tuple[_Found, set[_Warning]]:
    """The kept answers for these paths that no change has touched, and the warnings that came with all kept ones."""
    if kept is None:
        return _Found(), set()
    old_versions, answers, warnings, traces = kept
    changes = {path: old for path, now in versions.items() if (old := old_versions.pop(path, None)) != now}
    affected = inputs.affected(changes | old_versions, traces) if changes or old_versions else set()
    if affected is None:
        return _Found(), set()
    good = {}
    for path in paths:
        if path in answers:
            place = path if path in versions else inputs.location(path)
            if place not in affected and place in versions:
                good[path] = answers[path]
    found = _Found(good, {path: each for path, each in warnings.items() if path in good}, traces)
    return found, _Found(warnings=warnings).every_warning


def _costs(inputs: Inputs, versions: Mapping[str, bytes], paths: Sequence[str]) -> dict[str, float]:
    sizes = (size_in(versions.get(path) or versions.get(inputs.location(path), b"")) for path in paths)
    return {path: _SECONDS_PER_FILE + size * _SECONDS_PER_BYTE for path, size in zip(paths, sizes, strict=True)}


def _parts(costs: Mapping[str, float]) -> list[list[str]]:
    """Neighbours stay together, since they share prefabs. The longest come first, so that no core ends long alone."""

    def in_order() -> Iterator[tuple[float, list[str]]]:
        part, total = [], 0.0
        for path, cost in costs.items():
            part.append(path)
            if (total := total + cost) >= _SECONDS_PER_PART:
                yield total, part
                part, total = [], 0.0
        if part:
            yield total, part

    return [part for _, part in sorted(in_order(), key=lambda each: -int(each[0] / _SECONDS_PER_PART))]


class _Reader:
    """An engine of its own, in this process or in a worker."""

    def __init__(
        self,
        root: Path,
        layout: Layout,
        open_engine: Callable[[Workspace, Callable[[str], None]], Engine],
        question: Question,
        surveyed_at: int,
    ) -> None:
        self._root, self._layout, self._open_engine = root, layout, open_engine
        self._question, self._surveyed_at = question, surveyed_at
        self._warnings: list[str] = []
        self._open()

    def _open(self) -> None:
        self._store = Store(self._root, self._layout)
        engine = self._open_engine(self._store, self._warnings.append)
        inputs = engine.ability(Inputs)
        assert inputs is not None
        self._inputs, self._answer = inputs, self._question.answerer(engine, *self._question.arguments)

    def __call__(self, paths: Sequence[str]) -> _Found:
        if self._store.loaded_bytes > _MOST_LOADED:
            self._open()
            gc.collect()  # The old engine's parts refer to each other, and would stay beside the new one's.
        found, store = _Found(), self._store
        for path in paths:
            is_shared = store.is_loaded(path)
            found.answers[path] = self._answer(path)
            if self._warnings:
                found.warnings[path] = [(str(each), isinstance(each, CodeProblem)) for each in {*self._warnings}]
                self._warnings.clear()
            if not is_shared and store.is_loaded(path):
                self._inputs.close_file(path)
                store.unload(path)
        found.traces, found.is_steady = self._inputs.traces(), not store.saw_change_since(self._surveyed_at)
        gc.collect(0)  # Closed files hold cycles, which would pile up between the rare automatic collections.
        return found
