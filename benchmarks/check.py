"""Check all of anyrpg in a whole process, against unityflow validating its scenes, prefabs and assets."""

import os
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks._harness import Figure, corpus_copy, ratio, seconds_of
from benchmarks.one_shot import peer_seconds
from tests.clients import COMMAND

_ROUNDS = 3
# What `unityflow validate FILES` runs. It exits with 1 when it finds errors, as check does.
_UNITYFLOW = """
import contextlib, io, sys
from pathlib import Path
from unityflow.cli import main
files = [str(path) for path in Path(sys.argv[1], "Assets").rglob("*") if path.suffix in sys.argv[2:]]
files = [file for file in files if Path(file).is_file() and open(file, "rb").read(5) == b"%YAML"]
with contextlib.redirect_stdout(io.StringIO()) as said, contextlib.suppress(SystemExit):
    main(["validate", *files])
assert files[-1] in said.getvalue(), "unityflow did not reach the last file"
"""
_SUFFIXES = (".unity", ".prefab", ".asset", ".mat", ".anim", ".controller")


def run(folder: Path) -> Iterator[Figure]:
    root = corpus_copy("anyrpg", folder)

    def ours(round: int) -> float:
        # As in CI, no earlier run has left an index.
        environment = os.environ | {"SCENEWRIGHT_HOME": str(folder / f"home-{round}")}
        outputs: list[bytes] = []
        command = [*COMMAND, "check", str(root)]
        seconds = seconds_of(
            lambda: outputs.append(subprocess.run(command, env=environment, capture_output=True).stdout)
        )
        if not outputs[0].rstrip().endswith(b"warnings."):
            raise RuntimeError("scenewright check did not finish")
        return seconds

    ours(-1)  # Compiles the bytecode.
    rounds = [(ours(at), peer_seconds("unityflow==0.11.4", _UNITYFLOW, str(root), *_SUFFIXES)) for at in range(_ROUNDS)]
    check, unityflow = map(statistics.median, zip(*rounds, strict=True))
    yield ratio("unityflow 0.11.4 validate / scenewright check", unityflow, check, at_least=5)
