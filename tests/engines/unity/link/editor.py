"""The real package, compiled against the stand-in of Unity in stand_in/, and running in a process of its own."""

import json
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.corpus import program
from tests.projects import UNITY, step

PACKAGE = Path(__file__).parents[4] / "unity-package"
UNITY_6 = "UNITY_6000_0_OR_NEWER;UNITY_6000_4_OR_NEWER"
_MEANWHILE = """
from scenewright import Editor, tool

@tool
def meanwhile(editor: Editor) -> None:
    editor.console.meanwhile()
"""


def compiled(folder, symbols="UNITY_2022_3"):
    """The command that starts the editor. A warning in the package is an error."""
    editor, package = folder / "Unity.exe", folder / f"{symbols.rpartition(';')[2]}.dll"
    stand_in = ["-r:System.Numerics", *Path(__file__).with_name("stand_in").glob("*.cs")]
    link = ["-t:library", "-warnaserror", f"-d:{symbols}", f"-r:{editor}", *PACKAGE.rglob("*.cs")]
    for built, arguments in ((editor, stand_in), (package, link)):
        if not built.exists():
            done = subprocess.run([program("mcs"), f"-out:{built}", *arguments], capture_output=True, text=True)
            assert done.returncode == 0, done.stdout + done.stderr
    return [program("mono"), str(editor), str(package)]


def in_the_middle(call, act):
    """One of call_tools' calls, which runs a function of the test."""
    (call.editor.root / "McpTools").mkdir()
    (call.editor.root / "McpTools/meanwhile.py").write_text(_MEANWHILE)
    call.editor.console.meanwhile = act
    return step("meanwhile")


def add_probe(call):
    """Put the self-test's script on the Player."""
    shutil.copy(PACKAGE.parent / "src/scenewright/cli/link/probe/ScenewrightProbe.cs", call.editor.root / "Assets")
    call("compile_status", refresh=True)
    call("add_component", target="Player", componentType="ScenewrightProbe")


class StandIn:
    """Call it with a command of Host.Obey, to do what a person would or to see what the editor holds."""

    def __init__(self, command, root, role="main", **options):
        self.root = root
        self.descriptor = root / "Library/Scenewright/link.json"
        (root / "Library").mkdir(exist_ok=True)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        self.process = subprocess.Popen([*command, role, UNITY.scene], cwd=root, **pipes, **options)
        self("ready")

    def __call__(self, *words):
        (self.root / "Library/next").write_text("\t".join(map(str, words)), encoding="utf-8")
        (self.root / "Library/next").replace(self.root / "Library/command")
        return self._answer()

    def _answer(self):
        line = self.process.stdout.readline()
        assert line, "The stand-in has crashed."
        return line.removesuffix("\n")

    def __enter__(self):
        return self

    def __exit__(self, *_exception):
        self.process.kill()
        self.process.communicate()

    def listed(self, what):
        return list(filter(None, self(what).split("\t")))

    @property
    def described(self):
        return json.loads(self.descriptor.read_bytes())

    @contextmanager
    def misdescribed(self, text=None, **changes):
        true = self.descriptor.read_bytes()
        self.descriptor.write_text(text or json.dumps(self.described | changes))
        try:
            yield
        finally:
            self.descriptor.write_bytes(true)

    def reload(self):
        self("reload")
        self("ready")

    def start_over(self, make):
        """A fresh project in the same folder, which is much quicker than a new process."""
        for path in (*self.root.iterdir(), *self.descriptor.parent.iterdir()):
            if path.name not in ("Library", "link.json"):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        make(self.root)
        self("reset", UNITY.scene)

    @contextmanager
    def holding(self, *, reloads=True):
        """A reload, a dialog or a job that begins inside lasts until the end."""
        if not reloads:
            (self.root / "Library/hold no reloads").touch()
        (self.root / "Library/hold").touch()
        try:
            yield
        finally:
            for path in self.root.glob("Library/hold*"):
                path.unlink()

    @contextmanager
    def blocked(self):
        with self.holding():
            self("block")
            yield
        self._answer()
