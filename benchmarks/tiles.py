"""Paint 1,000 and 10,000 cells on an empty tilemap."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks._harness import Figure, corpus_copy, ratio, seconds_of
from scenewright import Options, open_project


def run(folder: Path) -> Iterator[Figure]:
    root = corpus_copy("2d-techdemos", folder)
    legend = {"#": next(root.rglob("TempleCarved_3.asset")).relative_to(root).as_posix()}
    with open_project(root, Options(allow_edits=True)) as editor:
        editor.call("create_scene", {"path": "Assets/Painted.unity"})
        editor.call("open_scene", {"path": "Assets/Painted.unity"})
        editor.call("create_game_object", {"name": "Map", "components": [{"type": "TilemapRenderer"}]})

        def painting(rows: int) -> float:
            arguments = {"target": "Map", "origin": [0, 0], "rows": ["#" * 100] * rows, "legend": legend}
            editor.call("get_tiles", {"target": "Map"})
            seconds = seconds_of(lambda: editor.call("set_tiles", arguments))
            editor.call("undo", {})
            return seconds

        few, many = map(min, zip(*((painting(10), painting(100)) for _ in range(4)), strict=True))
    yield ratio("set_tiles, 10,000 cells / 1,000", many, few, at_most=12)
