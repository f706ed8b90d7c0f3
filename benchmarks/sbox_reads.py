"""Open and read the largest s&box scene, sbox-sandbox's zoo.scene."""

import json
import statistics
from collections.abc import Iterator
from pathlib import Path

from benchmarks._harness import Figure, corpus_copy, ratio, seconds_of, warm_reads
from scenewright import open_project

SCENE = "Assets/scenes/zoo.scene"


def run(folder: Path) -> Iterator[Figure]:
    root = corpus_copy("sbox-sandbox", folder)
    content = (root / SCENE).read_bytes()

    def opening() -> float:
        # A new editor has read no scene or prefab. open_scene counts the objects, so it expands every instance.
        with open_project(root) as editor:
            return seconds_of(lambda: editor.call("open_scene", {"path": SCENE}))

    rounds = [(opening(), seconds_of(lambda: json.loads(content))) for _ in range(16)]
    opened, parsed = map(statistics.median, zip(*rounds[1:], strict=True))
    yield ratio("open_scene, prefabs included / json.loads of the scene", opened, parsed, at_most=25)
    yield from warm_reads(root, SCENE, ["ModelRenderer", "Rigidbody"])
