"""What an agent pays to read anyrpg's FeaturesDemoZone from a running server."""

import json
from collections.abc import Iterator
from pathlib import Path

from benchmarks._harness import Figure, corpus_copy, session_with, warm_reads

SCENE = "Assets/AnyRPG/Core/Games/FeaturesDemoGame/Scenes/Content/FeaturesDemoZone/FeaturesDemoZone.unity"


def run(folder: Path) -> Iterator[Figure]:
    root = corpus_copy("anyrpg", folder)
    yield from warm_reads(root, SCENE, ["Transform", "Camera", "MeshRenderer"])
    with session_with(root) as session:
        listed = json.dumps(session.request("tools/list"), separators=(",", ":"), ensure_ascii=False)
    yield Figure("tools/list on /mcp", len(listed), unit=" characters", at_most=6000)
