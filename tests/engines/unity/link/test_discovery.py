"""Finding a linked editor and running one, with no stand-in, so that these also run on Windows."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from scenewright import ToolError
from scenewright.engines.unity.link.descriptor import PROTOCOL, StaleDescriptor, read_descriptor
from tests.projects import opened, unity_project
from tests.systems import IS_WINDOWS


@pytest.fixture
def root(tmp_path):
    return unity_project(tmp_path / "my game é")


def describe(root, project, pid):
    (root / "Library/Scenewright").mkdir(parents=True, exist_ok=True)
    described = {"protocol": PROTOCOL, "pid": pid, "port": 1, "token": "t", "project": project, "state": "ready"}
    (root / "Library/Scenewright/link.json").write_text(json.dumps(described))


def test_the_project_is_known_however_unity_spells_its_folder(root):
    for spelling in (str(root), root.as_posix(), *[str(root).swapcase()] * IS_WINDOWS):
        describe(root, spelling, os.getpid())
        assert read_descriptor(root).pid == os.getpid()
    describe(root, str(root.parent), os.getpid())
    with pytest.raises(StaleDescriptor, match="another project"):
        read_descriptor(root)


def test_a_descriptor_is_stale_once_its_process_has_ended(root):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as process:
        describe(root, str(root), process.pid)
        assert read_descriptor(root).pid == process.pid
        process.communicate(b"\n")
    with pytest.raises(StaleDescriptor, match="has gone"):
        read_descriptor(root)


def test_the_installed_program_is_run_and_its_end_is_seen(root, tmp_path):
    editor = tmp_path / "2022.3.34f1/Editor"
    (editor / "Data").mkdir(parents=True)
    shutil.copy(sys.executable, editor / ("Unity.exe" if IS_WINDOWS else "Unity"))  # It refuses Unity's flags.
    with opened(root, allow_commands=True) as call:
        call.editor.preferences.override(engine_path=str(tmp_path))
        with pytest.raises(ToolError, match=r"ended by itself with exit code [1-9]"):
            call("start_unity")
