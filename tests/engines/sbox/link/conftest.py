import json
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.projects import opened, sbox_project

PROGRAMS = {"sbox-dev": "editor_main", "bin/managed/sbox-cli": "cli_main"}


class RunningEditor:
    """A stand-in's process. Any other attribute is a function that steers it: see `Editor` in stand_in.py."""

    def __init__(self, engine, root):
        (root / ".sbox").mkdir(exist_ok=True)
        (root / ".sbox/cloud.db").touch()
        self._engine = engine
        self.process = subprocess.Popen([engine / "sbox-dev", "-project", root / "tiny.sbproj"], stdout=subprocess.PIPE)
        assert self.process.stdout.readline() == b"ready\n"

    def __getattr__(self, name):
        def steer(*arguments):
            request = {"id": 1, "method": "test", "params": {"name": name, "arguments": arguments}}
            with socket.socket(socket.AF_UNIX) as pipe, pipe.makefile() as wire:
                pipe.connect(str(self._engine / f"sbox-mcp-{self.process.pid}"))
                pipe.sendall(json.dumps(request).encode() + b"\n")
                return json.loads(wire.readline())["result"]["value"]

        return steer

    def person(self, tool, /, **arguments):
        return self.by_person(tool, arguments)

    def close(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


@pytest.fixture
def engine(monkeypatch):
    if sys.platform != "linux":
        pytest.skip("only Linux names a process after its script")
    with tempfile.TemporaryDirectory() as name:  # Shorter than tmp_path, as the name of a socket must be.
        monkeypatch.setenv("FACEPUNCH_ENGINE", name)
        for program, main in PROGRAMS.items():
            (path := Path(name, program)).parent.mkdir(parents=True, exist_ok=True)
            code = f"import runpy\nrunpy.run_path({str(Path(__file__).with_name('stand_in.py'))!r})[{main!r}]()\n"
            path.write_text(f"#!{sys.executable} -I\n{code}")
            path.chmod(0o755)
        yield Path(name)


@pytest.fixture
def root(tmp_path):
    return sbox_project(tmp_path / "game")


@pytest.fixture
def start_editor(engine, root):
    with ExitStack() as stack:

        def start(project=root):
            stack.callback((started := RunningEditor(engine, project)).close)
            return started

        yield start


@pytest.fixture
def sbox(start_editor):
    editor = start_editor()
    editor.person("open_scene", path="scenes/main.scene")
    return editor


@pytest.fixture
def call(sbox, root):
    with opened(root) as call:
        yield call
