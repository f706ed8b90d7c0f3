"""Set one value in anyrpg's FeaturesDemoZone in a whole process, against two libraries that edit Unity's YAML."""

import itertools
import shutil
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks._harness import Figure, corpus_copy, ratio, seconds_of
from benchmarks.unity_reads import SCENE
from scenewright.cli.demo import SAMPLE
from tests.clients import COMMAND

_ROUNDS = 5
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
    root = corpus_copy("anyrpg", folder)
    original = Path(shutil.copyfile(root / SCENE, folder / "original.unity"))
    values = itertools.count(101)

    def ours() -> float:
        before = (root / SCENE).read_bytes()
        arguments = ["componentType=Transform", "propertyName=m_LocalPosition.x", f"value={next(values)}"]
        command = [*COMMAND, "call", "set_component_property", "target=/Directional Light", *arguments, "--allow-edits"]
        seconds = seconds_of(
            lambda: subprocess.run([*command, "--scene", SCENE], cwd=root, check=True, stdout=subprocess.DEVNULL)
        )
        if (root / SCENE).read_bytes() == before:
            raise RuntimeError("scenewright call changed nothing")
        return seconds

    def peer(requirement: str, script: str) -> float:
        scene = shutil.copyfile(original, folder / "peer.unity")
        return peer_seconds(requirement, script, str(scene))

    sample = shutil.copytree(SAMPLE, folder / "sample")
    compiling = [*COMMAND, "call", "set_transform", "target=Door", "position=1,2,3", "--allow-edits"]
    subprocess.run(compiling, cwd=sample, check=True, stdout=subprocess.DEVNULL)
    first = ours()
    rounds = [(ours(), peer("unityflow==0.11.4", _UNITYFLOW)) for _ in range(_ROUNDS)]
    call, unityflow = map(statistics.median, zip(*rounds, strict=True))
    yield ratio("unityflow 0.11.4 / scenewright call", unityflow, call, at_least=4)
    yield ratio("unityflow 0.11.4 / the first call in a project, with no cache or history yet", unityflow, first)
    yield ratio(
        "unityparser 4.0.0 (one run) / scenewright call", peer("unityparser==4.0.0", _UNITYPARSER), call, at_least=15
    )
