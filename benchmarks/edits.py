"""A warm edit of anyrpg's FeaturesDemoZone, and batches of creations in both engines."""

import itertools
import os
from collections.abc import Iterator
from pathlib import Path

from benchmarks._harness import Figure, corpus_copy, medians, ratio, seconds_of, session_with
from benchmarks.unity_reads import SCENE
from tests.projects import sbox_project, unity_project


def _write_durably(path: Path, content: bytes) -> None:
    staged = path.with_suffix(".staged")
    with staged.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    staged.replace(path)
    if os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        os.fsync(folder)
        os.close(folder)


def _warm_edit(root: Path, spare: Path) -> Figure:
    content, values = (root / SCENE).read_bytes(), itertools.count(2)
    with session_with(root, "--allow-edits", "--scene", SCENE) as session:
        light = {"target": "/Directional Light", "componentType": "Light", "propertyName": "intensity"}
        edit, ping, write = medians(
            lambda: session.call("set_component_property", **light, value=next(values)),
            lambda: session.request("ping"),
            lambda: _write_durably(spare, content),
            rounds=60,
        )
    return ratio("(a warm one-value edit - a ping) / a durable atomic write of the file", edit - ping, write, at_most=3)


def _creations(engine: str, root: Path) -> Figure:
    with session_with(root, "--allow-edits") as session:

        def creating(count: int) -> float:
            arguments = ({"name": f"Box {at}", "parent": "Level", "primitive": "cube"} for at in range(count))
            calls = [{"name": "create_game_object", "arguments": each} for each in arguments]
            session.call("scene_tree")
            seconds = seconds_of(lambda: session.call("call_tools", calls=calls))
            session.call("undo")
            return seconds

        few, many = map(min, zip(*((creating(100), creating(1000)) for _ in range(4)), strict=True))
    return ratio(f"{engine}: 1,000 creations in one call_tools / 100", many, few, at_most=12)


def run(folder: Path) -> Iterator[Figure]:
    yield _warm_edit(corpus_copy("anyrpg", folder), folder / "spare.unity")
    yield _creations("Unity", unity_project(folder / "unity"))
    yield _creations("s&box", sbox_project(folder / "sbox"))
