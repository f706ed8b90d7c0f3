"""Run the topics, print each figure beside its target, and exit with 1 if one is missed."""

import argparse
import os
import pkgutil
import platform
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import benchmarks
from scenewright.cli import collect_garbage_seldom
from scenewright.render.compiling import compile_in_background


def main() -> int:
    topics = [module.name for module in pkgutil.iter_modules(benchmarks.__path__) if not module.name.startswith("_")]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", epilog=f"Topics: {', '.join(topics)}.")
    parser.add_argument("names", metavar="NAME", nargs="*", help="run only the topics whose name holds this")
    names = parser.parse_args().names
    for name in names:
        if not any(name in topic for topic in topics):
            parser.error(f"no topic matches {name!r}; there are {', '.join(topics)}")
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    collect_garbage_seldom()  # As every scenewright process does.
    # Or each server would compile the renderer in the background, beside what is being timed.
    os.environ.setdefault("NUMBA_CACHE_DIR", str(Path(__file__).parent.parent / ".pytest_cache/kernels"))
    if compiler := compile_in_background():
        compiler.wait()
    missed = 0
    for topic in (topic for topic in topics if not names or any(name in topic for name in names)):
        module = import_module(f"benchmarks.{topic}")
        print(f"\n{topic}: {module.__doc__.splitlines()[0]}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            os.environ["SCENEWRIGHT_HOME"] = str(Path(folder, "home"))
            # An installed program has its bytecode cached, so all sides get that, whatever this shell says.
            os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
            os.environ["PYTHONPYCACHEPREFIX"] = str(Path(folder, "bytecode"))
            for figure in module.run(Path(folder)):
                print(f"  {figure}", flush=True)
                missed += not figure.is_met
    return 1 if missed else 0


sys.exit(main())
