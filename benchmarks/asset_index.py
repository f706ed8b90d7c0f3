"""find_references and the server's start on a generated project of 50,000 assets."""

import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks._harness import Figure, medians, ratio, seconds_of, session_with
from tests.projects import UNITY, unity_project

ASSETS = 50_000
_PER_FOLDER = 100
_TARGET = "Assets/Generated/0/0.png"
_SAMPLE = Path(__file__).parent.parent / "src/scenewright/cli/demo/sample/Assets"


def _guid(number: int) -> str:
    return f"{number * 0x9E3779B97F4A7C15F39CC0605CEDC835 + 1:064x}"[-32:]


def generate(root: Path) -> None:
    """A fifth are textures, two fifths materials that use them, and two fifths prefabs."""
    material, prefab = ((_SAMPLE / name).read_text() for name in ("Materials/Brick.mat", "Prefabs/Crate.prefab"))
    for number in range(ASSETS):
        folder = root / f"Assets/Generated/{number // _PER_FOLDER}"
        folder.mkdir(parents=True, exist_ok=True)
        texture = f"m_Texture: {{fileID: 2800000, guid: {_guid(number % (ASSETS // 10) // 5 * 5)}, type: 3}}"
        textured = material.replace("m_Texture: {fileID: 0}", texture, 1)
        extension, text = (("png", "\0" * 4096), *[("mat", textured), ("prefab", prefab)] * 2)[number % 5]
        (folder / f"{number}.{extension}").write_text(text)
        meta = f"fileFormatVersion: 2\nguid: {_guid(number)}\nDefaultImporter:\n  externalObjects: {{}}\n  userData: \n"
        (folder / f"{number}.{extension}.meta").write_text(meta)


def _stat_sweep(folder: str) -> None:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir():
                _stat_sweep(entry.path)
            else:
                entry.stat()


def _start(root: Path) -> None:
    with session_with(root):
        pass


def run(folder: Path) -> Iterator[Figure]:
    empty, root = unity_project(folder / "empty"), unity_project(folder / "large")
    generate(root)
    time.sleep(1)  # A file that has only just been written is read again, in case it is still changing.
    grep = ["grep", "-r", _guid(0), str(root / "Assets")]
    (grepping,) = medians(lambda: subprocess.run(grep, capture_output=True, check=True), rounds=3)
    colds = []
    for _ in range(3):
        shutil.rmtree(Path(os.environ["SCENEWRIGHT_HOME"], "cache"), ignore_errors=True)
        with session_with(root) as session:
            colds.append(seconds_of(lambda: session.call("find_references", path=_TARGET)))
    yield ratio("cold find_references / grep -r", sorted(colds)[1], grepping, at_most=6)
    with session_with(root, "--scene", UNITY.scene) as session:
        restarted = seconds_of(lambda: session.call("find_references", path=_TARGET))
        yield ratio("the first after a restart / grep -r", restarted, grepping)
        warm, sweeping = medians(
            lambda: session.call("find_references", path=_TARGET), lambda: _stat_sweep(str(root / "Assets")), rounds=9
        )
    yield ratio("warm find_references / a bare stat sweep", warm, sweeping, at_most=1.5)
    large, small = medians(lambda: _start(root), lambda: _start(empty), rounds=5)
    yield ratio("initialize / the same on a tiny project", large, small, at_most=1.1)
