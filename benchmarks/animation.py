"""How the cost of one more keyframe grows with the clip."""

from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks._harness import Figure, medians, ratio, session_with
from tests.projects import unity_project

CURVE = {"type": "Transform", "propertyName": "localPosition.x"}


def run(folder: Path) -> Iterator[Figure]:
    with session_with(unity_project(folder / "animation"), "--allow-edits") as session:

        def add_key(clip: str, frames: Iterator[int]) -> None:
            session.call("add_animation_keyframe", clipPath=clip, **CURVE, time=(next(frames) + 0.5) / 60, value=1)

        actions = []
        for size in (10_000, 1_000):
            clip = session.call("create_animation_clip", name=f"Keys{size}")["clipPath"]
            keys = [{"time": frame / 60, "value": frame % 7} for frame in range(size)]
            session.call("set_animation_curve", clipPath=clip, **CURVE, keyframes=keys)
            actions.append(partial(add_key, clip, count(size // 2)))
        large, small = medians(*actions, rounds=5)
    yield ratio("adding a key to a clip of 10,000 keys / of 1,000", large, small, at_most=12)
