"""The contract suite, on a scene that the editor has open, with script reloads in the middle of calls."""

import inspect
import zlib

import pytest

from tests.contract import (
    test_handles,
    test_objects,
    test_prefabs,
    test_properties,
    test_reading,
    test_scenes,
)
from tests.contract.conftest import Project
from tests.contract.links import faults
from tests.contract.test_handles import script  # noqa: F401
from tests.contract.test_prefabs import changed  # noqa: F401
from tests.projects import UNITY, opened

LEFT_OUT = {"files_only", "beyond_the_stand_in"}
"""The marks of the tests that do not run here. pyproject.toml explains them."""


def _tests():
    for module in (test_handles, test_objects, test_prefabs, test_properties, test_reading, test_scenes):
        for name, test in vars(module).items():
            marks = {mark.name for mark in getattr(test, "pytestmark", ())}
            is_wanted = name.startswith("test_") and not marks & LEFT_OUT
            if is_wanted and {"project", "call"}.intersection(inspect.signature(test).parameters):
                yield name, test


globals().update(_tests())


@pytest.fixture
def project(unity, request):
    """The contract looks at the file, so after each call that holds what the editor would save."""
    file = unity.root / UNITY.scene
    mirrored = file.read_bytes()
    unity("mirror")
    assert file.read_bytes() == mirrored
    # A reload takes longer than most tests, so one test in eight has one, at one of its first requests.
    chance = zlib.crc32(request.node.name.encode())
    unity("set", "ReloadIn", 1 + chance // 8 % 6 if chance % 8 == 0 else 0)
    with opened(unity.root) as linked:

        def call(tool, /, **arguments):
            nonlocal mirrored
            if file.read_bytes() != mirrored:  # The test has written a scene of its own.
                unity("open", UNITY.scene)
                mirrored = file.read_bytes()
            try:
                return linked(tool, **arguments)
            finally:
                assert file.read_bytes() == mirrored or tool == "save_scene"
                if not tool.startswith(("get_", "find_", "scene_tree")) and unity("dirty") == "True":
                    unity("mirror")
                    mirrored = file.read_bytes()

        call.editor = linked.editor
        yield Project("unity", unity.root, UNITY, call)
    assert not faults(file.read_bytes())
