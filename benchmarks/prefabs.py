"""A batch of instantiations takes time in proportion to its length."""

import statistics
from collections.abc import Iterator
from pathlib import Path

from benchmarks._harness import Figure, ratio, seconds_of
from tests.projects import SBOX, UNITY, opened, sbox_project, unity_project


def _seconds(root: Path, prefab: str, count: int) -> float:
    places = [{"position": [index, 0, 0]} for index in range(count)]
    calls = [{"name": "instantiate_prefab", "arguments": {"prefabPath": prefab, "parent": "Level"}, "each": places}]
    with opened(root) as call:
        return seconds_of(lambda: call("call_tools", calls=calls))


def run(folder: Path) -> Iterator[Figure]:
    for engine, make, paths in (("Unity", unity_project, UNITY), ("s&box", sbox_project, SBOX)):
        rounds = [
            [_seconds(make(folder / f"{engine}{n}-{turn}"), paths.prefab, n) for n in (250, 1000)] for turn in range(6)
        ]
        few, many = map(statistics.median, zip(*rounds[1:], strict=True))
        yield ratio(f"{engine}: 1,000 instances in a batch / 250", many, few, at_most=5)
