"""What the store does for Windows. Elsewhere, the system's refusals are acted out."""

import errno
import os
import sys
from pathlib import Path

import pytest

from scenewright.errors import Conflict
from tests.store.projects import tree, write

A, B = "Assets/a.txt", "Assets/b.txt"


def test_a_rollback_waits_for_a_scanner_that_holds_what_was_just_written(store, root, monkeypatch):
    before, seen = tree(root), set()

    def scanned(act):
        def refusing_once(*paths):
            name = Path(paths[-1]).name
            if name == "b.txt" or (name in ("a.txt", "a2.txt") and "b.txt" in seen and name not in seen):
                seen.add(name)
                raise PermissionError(errno.EACCES, "Access is denied")
            act(*paths)

        return refusing_once

    with monkeypatch.context() as patch:
        patch.setattr("scenewright.store.commit.RETRY_SECONDS", (0,))
        patch.setattr(os, "replace", scanned(os.replace))
        patch.setattr(os, "unlink", scanned(os.unlink))
        with pytest.raises(Conflict, match=r"b\.txt could not be written"):
            write(store, {A: b"x", "Assets/a2.txt": b"new", B: b"x"})
    assert (tree(root), seen) == (before, {"a.txt", "a2.txt", "b.txt"})


def test_a_file_that_is_really_open_is_replaced_or_else_the_whole_step_is_refused(store, root):
    before = tree(root)
    with (root / B).open("rb"):
        if sys.platform == "win32":
            with pytest.raises(Conflict, match="Close the program that holds it"):
                write(store, {A: b"x", B: b"x"})
            assert tree(root) == before
        else:
            assert write(store, {A: b"x", B: b"x"}).files == [A, B]
