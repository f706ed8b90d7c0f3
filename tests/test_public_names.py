import subprocess
import sys

import scenewright
from tests.projects import sbox_project

NAMES = """
Angles Asset Assets Axes Color Component Conflict Editor Field Forbidden GameObject InvalidArgument Json NotFound
Options Result Rotation SceneHandle ToolError UNSET Unset Vector2 Vector2Int Vector3 Vector3Int Vector4 open_project
tool toolset
"""
EDITOR = """
ability assets attached call call_async close console dry_run engine full_results live main_thread open_scene
open_scene_path options play preferences progress root scene scene_at select selection status store tools warn
"""


def test_the_public_names_are_these_and_all_exist():
    assert scenewright.__all__ == NAMES.split()
    assert all(getattr(scenewright, name) is not None for name in scenewright.__all__)
    assert [name for name in dir(scenewright.Editor) if not name.startswith("_")] == EDITOR.split()


def test_one_call_imports_nothing_heavy(tmp_path):
    script = """
import sys, scenewright
assert [name for name in sys.modules if name.startswith("scenewright.")] == []
with scenewright.open_project(sys.argv[1], scenewright.Options(allow_edits=True)) as editor:
    editor.call("set_transform", {"path": "/Player", "position": "1,2,3", "scene": "Assets/scenes/main.scene"})
print(*sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script, sbox_project(tmp_path)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert not {"PIL", "griffe", "mcp", "numpy", "pydantic", "rapidfuzz", "snowballstemmer"} & set(done.stdout.split())
