"""Set one value in a whole process, against two YAML libraries: on AnyRPG and each large scene in SCENEWRIGHT_GAMES."""

import itertools
import shutil
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks._harness import Figure, copy_of_game, corpus_copy, games, ratio, seconds_of
from benchmarks.unity_reads import SCENE
from scenewright.cli.demo import SAMPLE
from tests.clients import COMMAND
from tests.projects import opened

_ROUNDS = 5
_LARGE = 2_000_000
_UNITYFLOW = """
import sys
from unityflow.parser import UnityYAMLDocument
scene = UnityYAMLDocument.load(sys.argv[1])
next(t for t in scene.get_transforms() if not t.stripped).get_content()["m_LocalPosition"]["x"] = 12.5
scene.save(sys.argv[1])
"""
_UNITYPARSER = """
import sys
from unityparser import UnityDocument
scene = UnityDocument.load_yaml(sys.argv[1])
next(entry for entry in scene.entries if hasattr(entry, "m_LocalPosition")).m_LocalPosition["x"] = "12.5"
scene.dump_yaml()
"""
# Run inside a peer's environment, so that neither uv's own work nor compiling the peer's bytecode is counted.
_STOPWATCH = """
import subprocess, sys, time
subprocess.run([sys.executable, "-c", "import " + sys.argv[1]], check=True)
start = time.perf_counter()
subprocess.run([sys.executable, "-c", *sys.argv[2:]], check=True)
print(time.perf_counter() - start)
"""


def _peer_python() -> str:
    """unityflow needs 3.12. uv finds or downloads that, but does not see a pyenv version that is not selected."""
    pyenv = shutil.which("pyenv")
    prefix = pyenv and subprocess.run([pyenv, "prefix", "3.12"], capture_output=True, text=True).stdout.strip()
    return prefix or "3.12"


def peer_seconds(requirement: str, script: str, *arguments: str) -> float:
    """How long a script takes, as a whole process, in an environment that has only this requirement."""
    uv = ["uv", "run", "--quiet", "--isolated", "--no-project", "--python", _peer_python(), "--with", requirement]
    command = [*uv, "python", "-c", _STOPWATCH, requirement.partition("=")[0], script, *arguments]
    return float(subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.split()[-1])


def run(folder: Path) -> Iterator[Figure]:
    sample = shutil.copytree(SAMPLE, folder / "sample")
    compiling = [*COMMAND, "call", "set_transform", "target=Door", "position=1,2,3", "--allow-edits"]
    subprocess.run(compiling, cwd=sample, check=True, stdout=subprocess.DEVNULL)
    root = corpus_copy("anyrpg", folder)
    first, call, unityflow = _times(root, SCENE, "/Directional Light", folder)
    yield ratio("unityflow 0.11.4 / scenewright call, on AnyRPG", unityflow, call, at_least=10)
    yield ratio("The same, on the first call in a project, with no cache or history yet", unityflow, first)
    unityparser = _peer("unityparser==4.0.0", _UNITYPARSER, root / SCENE, folder)
    yield ratio("unityparser 4.0.0 (one run) / scenewright call", unityparser, call, at_least=15)
    pairs = [(unityflow, call)]
    for game in games():
        for scene in (each for each in sorted(game.glob("Assets/**/*.unity")) if each.stat().st_size >= _LARGE):
            root, path = copy_of_game(game, folder), scene.relative_to(game).as_posix()
            name = f"{game.name}, {scene.stem} ({scene.stat().st_size / 1e6:.1f} MB)"
            try:
                _, call, unityflow = _times(root, path, _plain_root(root, path), folder)
            except subprocess.CalledProcessError as failed:
                if failed.cmd[0] != "uv":
                    raise
                print(f"  {name}: left out, since unityflow fails on it")
            else:
                yield ratio(name, unityflow, call)
                pairs.append((unityflow, call))
            shutil.rmtree(root)
    yield ratio(f"The worst of {len(pairs)} scenes", *min(pairs, key=lambda each: each[0] / each[1]), at_least=5)


def _plain_root(root: Path, scene: str) -> str:
    """The id of an object like the one that the peers change: it has a Transform, and is no prefab instance."""
    with opened(root) as call:
        ids = (each["id"] for each in call("get_scene_hierarchy", scene=scene)["scenes"][0]["rootGameObjects"])
        shown = (call("get_game_object", scene=scene, id=id) for id in ids)
        return next(
            each["id"] for each in shown if each["components"][0]["type"] == "Transform" and not each.get("prefab")
        )


def _peer(requirement: str, script: str, scene: Path, folder: Path) -> float:
    return peer_seconds(requirement, script, str(shutil.copyfile(scene, folder / "peer.unity")))


def _times(root: Path, scene: str, target: str, folder: Path) -> tuple[float, float, float]:
    """Our first call, our later ones and unityflow's."""
    values = itertools.count(101)

    def ours() -> float:
        before = (root / scene).read_bytes()
        arguments = [f"target={target}", "componentType=Transform", "propertyName=m_LocalPosition.x"]
        command = [*COMMAND, "call", "set_component_property", *arguments, f"value={next(values)}", "--allow-edits"]
        seconds = seconds_of(
            lambda: subprocess.run([*command, "--scene", scene], cwd=root, check=True, stdout=subprocess.DEVNULL)
        )
        if (root / scene).read_bytes() == before:
            raise RuntimeError("scenewright call changed nothing")
        return seconds

    first = ours()
    rounds = [(ours(), _peer("unityflow==0.11.4", _UNITYFLOW, root / scene, folder)) for _ in range(_ROUNDS)]
    call, unityflow = map(statistics.median, zip(*rounds, strict=True))
    return first, call, unityflow
