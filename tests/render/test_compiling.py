"""When the kernels are compiled, and doing without them."""

import subprocess
import sys
import threading

from scenewright.render import compiling
from scenewright.render.renderer import load_kernels
from scenewright.server import running
from tests.clients import served
from tests.projects import unity_project


def run_python(program, *arguments):
    done = subprocess.run([sys.executable, "-c", program, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_server_compiles_in_a_process_that_ends_with_it(tmp_path, monkeypatch):
    started, processes = threading.Event(), []

    def start():
        processes.append(compiling.compile_in_background())
        started.set()
        return processes[0]

    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(compiling, "kernel_folder", compiling.kernel_folder.__wrapped__)
    monkeypatch.setattr(running, "compile_in_background", start)
    monkeypatch.setattr(running, "_SETTLING_SECONDS", 0)
    with served(unity_project(tmp_path / "game")) as server:
        assert started.wait(30)
        assert "result" in server.rpc("unity/editor_status")
        assert processes[0].poll() is None
    assert processes[0].poll() is not None


def test_once_the_cache_is_full_no_process_is_started():
    load_kernels()
    assert list(compiling.kernel_folder().rglob("*.nbc"))
    assert compiling.compile_in_background() is None


def test_without_numba_pictures_say_why_and_measuring_still_works(tmp_path):
    program = """
import sys
sys.modules["numba"] = None
from pathlib import Path
from scenewright import ToolError, open_project
with open_project(Path(sys.argv[1])) as editor:
    editor.call("search_tools", {"query": "screenshot"})
    print("numpy" in sys.modules, editor.call("get_bounds", {"target": "Level"}).data["center"]["x"])
    try:
        editor.call("viewport_screenshot")
    except ToolError as error:
        print(error)
"""
    measured, refusal = run_python(program, unity_project(tmp_path)).splitlines()
    assert measured == "False 10"
    assert "numba" in refusal and "Intel Macs" in refusal
