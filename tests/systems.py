"""What differs on Windows. A test that needs what it, or Wine in its place, cannot do skips with the reason."""

import ctypes
import os
import signal
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import pytest

IS_WINDOWS = sys.platform == "win32"
IS_WINE = IS_WINDOWS and hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")

windows_only = pytest.mark.skipif(not IS_WINDOWS, reason="it is about Windows")

HEEDING_CTRL_C = (
    {"creationflags": subprocess.CREATE_NO_WINDOW}
    if IS_WINDOWS
    else {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
)
"""Options of `Popen`: a console of its own, or no inherited wish to ignore the signal."""

_CTRL_C = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1])) and kernel.SetConsoleCtrlHandler(None, True)
assert kernel.GenerateConsoleCtrlEvent(0, 0)
"""


def press_ctrl_c(process):
    if IS_WINDOWS:  # It goes to a whole console, so it is sent by a process that joins that one.
        subprocess.run([sys.executable, "-c", _CTRL_C, str(process.pid)], check=True)
    else:
        process.send_signal(signal.SIGINT)


@cache
def _can_symlink():
    with tempfile.TemporaryDirectory() as folder:
        try:
            Path(folder, "link").symlink_to(folder)
        except OSError:
            return False
        return Path(folder, "link").is_symlink()


@pytest.fixture(autouse=True)
def skip_what_windows_lacks(monkeypatch, request):
    if not IS_WINDOWS:
        return
    # Wine takes a second to list the connections. Servers in processes of their own, and that check's tests, still do.
    if IS_WINE and request.path.name != "test_other_users.py":
        monkeypatch.setattr("scenewright.server.peers.by_connection_table", lambda *_: True)
    monkeypatch.setattr(os, "mkfifo", lambda *_: pytest.skip("Windows has no named pipes among files"), raising=False)
    if not _can_symlink():
        monkeypatch.setattr(os, "symlink", _no_symlink)


def _no_symlink(_target, link, *_more, **_options):
    if not str(link).endswith("current"):  # Those are pytest's own, beside each temporary folder.
        pytest.skip("symbolic links cannot be made here")
